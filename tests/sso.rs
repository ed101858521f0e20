//! Single sign-on, against a provider that says whatever a test wants. The browser's tests use a real one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use api::*;
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use ring::digest::{SHA256, digest};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair as _};
use serde_json::{Value, json};
use wire::{Account, Arrival, Departure, Result, Role};

use crate::support::{Client, Database, PASSWORD, Server, TestApp, limit, mock};

on_both_databases![an_account_follows_its_subject_and_its_groups, a_local_account_is_linked_only_by_its_password];

fn new_key() -> EcdsaKeyPair {
    let secret = EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new()).unwrap();
    EcdsaKeyPair::from_pkcs8(&ES256, secret.as_ref(), &SystemRandom::new()).unwrap()
}

fn signed(key: &EcdsaKeyPair, algorithm: &str, claims: &Value) -> String {
    let text = [&json!({"alg": algorithm}), claims].map(|part| BASE64.encode(part.to_string())).join(".");
    format!("{text}.{}", BASE64.encode(key.sign(&SystemRandom::new(), text.as_bytes()).unwrap()))
}

struct Company {
    issuer: String,
    key: EcdsaKeyPair,
    /// The ID token for each PKCE challenge.
    tokens: Arc<Mutex<HashMap<String, String>>>,
    server: Server,
}

impl Company {
    async fn start(app: &TestApp) -> Self {
        let (key, tokens) = (new_key(), Arc::new(Mutex::new(HashMap::new())));
        let [x, y] = [1..33, 33..65].map(|range| BASE64.encode(&key.public_key().as_ref()[range]));
        let (keys, issued) = (json!({"keys": [{"kty": "EC", "x": x, "y": y}]}), tokens.clone());
        let exchange = async move |Form(form): Form<HashMap<String, String>>| {
            let challenge = BASE64.encode(digest(&SHA256, form["code_verifier"].as_bytes()));
            Json(json!({"id_token": issued.lock().unwrap().remove(&challenge)}))
        };
        let issuer = mock(|url| {
            let [start, token, jwks] = ["start", "token", "keys"].map(|path| format!("{url}/{path}"));
            let metadata =
                json!({"issuer": url, "authorization_endpoint": start, "token_endpoint": token, "jwks_uri": jwks});
            Router::new()
                .route("/.well-known/openid-configuration", get(Json(metadata)))
                .route("/keys", get(Json(keys)))
                .route("/token", post(exchange))
        });
        let issuer = issuer.await;
        let roles = "cn=risk,dc=example=author; compliance=reviewer";
        let options = ["--oidc-issuer", &issuer, "--oidc-client-id", "canvas", "--oidc-role", roles];
        let server = app.store.serve(&[&options[..], &["--public-url", "https://canvas.example"]].concat());
        Self { issuer, key, tokens, server }
    }

    /// Signs in with a token that `make` makes of the right claims. Answers with the call that ends it.
    async fn visit(&self, browser: &Client, make: impl FnOnce(Value) -> String) -> FinishSso {
        let Departure { url, ticket } = browser.ok(BeginSso {}).await;
        let asked: HashMap<_, _> = reqwest::Url::parse(&url).unwrap().query_pairs().into_owned().collect();
        assert_eq!(asked["redirect_uri"], "https://canvas.example/sso");
        let exp = jiff::Timestamp::now().as_second() + 60;
        let claims = json!({"iss": self.issuer, "aud": "canvas", "exp": exp, "nonce": asked["nonce"], "sub": "1",
            "preferred_username": "member", "groups": ["cn=risk,dc=example", "compliance", "admin"]});
        self.tokens.lock().unwrap().insert(asked["code_challenge"].clone(), make(claims));
        FinishSso { ticket, query: format!("?code=c&state={}", asked["state"]) }
    }

    async fn sign_in(&self, replaced: Value) -> (Client, Result<Arrival>) {
        let browser = Client::browser(&self.server.url);
        let finish = self.visit(&browser, |mut claims| {
            claims.as_object_mut().unwrap().extend(replaced.as_object().unwrap().clone());
            signed(&self.key, "ES256", &claims)
        });
        let arrival = browser.call(finish.await).await;
        (browser, arrival)
    }
}

async fn account(browser: &Client) -> Option<Account> {
    browser.ok(GetSession {}).await.account
}

async fn an_account_follows_its_subject_and_its_groups(app: TestApp) {
    let company = Company::start(&app).await;
    let (first, _) = company.sign_in(json!({})).await;
    let made = account(&first).await.unwrap();
    assert_eq!((made.name.as_str(), &made.roles), ("member", &[Role::Author, Role::Reviewer].into()));
    let sent = first.post("/api/v1/changes", json!({"document": limit(1), "summary": "Mine"})).await.expect(201);

    let (renamed, _) = company.sign_in(json!({"preferred_username": "admin", "groups": "compliance"})).await;
    assert_eq!(account(&renamed).await, Some(Account { roles: [Role::Reviewer].into(), ..made.clone() }));
    renamed.post(&format!("/api/v1/changes/{}/approve", sent["id"]), "").await.expect(403);
    let (namesake, arrival) = company.sign_in(json!({"sub": "2"})).await;
    assert_eq!(arrival, Ok(Arrival::NameTaken("member".into())));
    refused!(namesake.call(LinkAccount { password: String::new() }).await, WrongPassword);

    refused!(company.sign_in(json!({"groups": []})).await.1, Forbidden, "None of your groups");
    refused!(renamed.call(ListDocuments {}).await, Forbidden);
    app.admin.ok(SetDisabled { id: made.id, disabled: true }).await;
    refused!(company.sign_in(json!({})).await.1, Forbidden, "disabled");
    refused!(company.sign_in(json!({"sub": "3", "preferred_username": "new", "groups": null})).await.1, Forbidden);
    assert!(app.admin.ok(ListAccounts {}).await.iter().all(|listed| listed.account.name != "new"));
}

async fn a_local_account_is_linked_only_by_its_password(app: TestApp) {
    let (company, id) = (Company::start(&app).await, app.propose(limit(1)).await);
    let (before, link) = (app.signed_in("author").await, |password: &str| LinkAccount { password: password.into() });
    let (browser, arrival) = company.sign_in(json!({"preferred_username": "Author"})).await;
    assert_eq!((arrival, account(&browser).await), (Ok(Arrival::NameTaken("Author".into())), None));
    refused!(browser.call(link("not the password")).await, WrongPassword);
    refused!(Client::browser(&company.server.url).call(link(PASSWORD)).await, Forbidden);

    assert_eq!(browser.ok(link(PASSWORD)).await.account.unwrap().id, app.id_of("author").await);
    refused!(app.approve(&browser, id).await, Forbidden, "had a hand");
    assert_eq!(account(&before).await, None);
    refused!(app.browser().call(SignIn { name: "author".into(), password: PASSWORD.into() }).await, WrongPassword);
    assert_eq!(account(&company.sign_in(json!({})).await.0).await.unwrap().name, "author");
}

#[tokio::test]
async fn a_token_or_a_return_that_is_not_right_signs_nobody_in() {
    let app = TestApp::start(Database::Sqlite).await;
    let company = Company::start(&app).await;
    for (replaced, words) in [
        (json!({"iss": "https://elsewhere.example"}), "another issuer"),
        (json!({"aud": "other"}), "another client"),
        (json!({"aud": ["canvas", "other"]}), "another client"),
        (json!({"azp": "other"}), "another client"),
        (json!({"exp": 1}), "expired"),
        (json!({"exp": null}), "expired"),
        (json!({"nbf": 1_u64 << 40}), "not valid yet"),
        (json!({"nonce": "other"}), "another sign-in"),
        (json!({"sub": ""}), "nobody"),
    ] {
        refused!(company.sign_in(replaced).await.1, Forbidden, words);
    }
    let browser = Client::browser(&company.server.url);
    for (key, algorithm) in [(&new_key(), "ES256"), (&company.key, "none"), (&company.key, "HS256")] {
        let finish = company.visit(&browser, |claims| signed(key, algorithm, &claims)).await;
        refused!(browser.call(finish).await, Forbidden, "not signed");
    }
    let right = company.visit(&browser, |claims| signed(&company.key, "ES256", &claims)).await;
    let ticket = browser.ok(BeginSso {}).await.ticket;
    refused!(browser.call(FinishSso { ticket, ..right.clone() }).await, Forbidden, "did not begin in this tab");
    let query = right.query.replace("code=c", "error=access_denied");
    refused!(browser.call(FinishSso { query, ..right.clone() }).await, Forbidden, "access_denied");
    assert_eq!(account(&browser).await, None);
    assert!(matches!(browser.ok(right).await, Arrival::SignedIn(_)));
    refused!(app.browser().call(BeginSso {}).await, NotFound);
}

#[test]
fn options_that_cannot_work_stop_the_start() {
    for (issuer, role, words) in [
        ("http://id.example", "risk=author", "must use HTTPS"),
        ("https://id.example", "robots=agent", "cannot sign in"),
        ("https://id.example", "author", "such as"),
    ] {
        let options = ["--oidc-issuer", issuer, "--oidc-role", role, "--public-url", "https://canvas.example"];
        let ended = crate::support::run(&[&["serve", "--oidc-client-id", "canvas"], &options[..]].concat(), "");
        let said = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.code() == Some(2) && said.contains(words), "{said}");
    }
}
