//! The signed history: what `verify` finds, what is not served, and where the key is kept.

use std::fs;
use std::os::unix::fs::PermissionsExt as _;

use api::*;
use model::Document;
use serde_json::json;
use testing::{draft_machine, rule, test};

use crate::support::{Database, Server, Store, TestApp, eventually, key, limit, limit_with, printed, run};

on_both_databases![
    verify_names_what_was_changed_removed_or_inserted,
    a_server_does_not_start_on_a_live_set_that_fails_its_seals,
    a_running_server_stops_deciding_until_the_store_is_mended,
    a_tampered_old_version_does_not_come_back,
    a_new_entry_does_not_cover_up_a_removed_one,
    a_checkpoint_shows_that_the_store_was_put_back,
    a_node_with_another_key_does_not_start,
    stripping_the_seals_does_not_get_a_history_sealed_anew,
];

const TABLES: [&str; 4] = ["versions", "audit", "seals", "chains"];
const LOOSEN: &str = r#"UPDATE versions SET document =
    '{"format": 1, "kind": "policy", "key": "' || key || '", "otherwise": {"outcome": "APPROVE"}}'"#;

/// Revisions 1 and 3 approve up to 50 and 100. Revision 2 outranks them, and rejects 13.
async fn publish_three(app: &TestApp) {
    let rules = [rule("unlucky", test("amount", "is", 13), "REJECT")];
    let block = limit_with(0, json!({"key": "block", "priority": 100, "rules": rules, "otherwise": null}));
    for document in [limit(50), block, limit(100)] {
        app.publish(document).await;
    }
}

async fn remember(store: &Store) {
    store.execute(&TABLES.map(|table| format!("CREATE TABLE old_{table} AS SELECT * FROM {table}")).join(";")).await;
}

async fn put_back(store: &Store) {
    let steps = TABLES.map(|table| format!("DELETE FROM {table}; INSERT INTO {table} SELECT * FROM old_{table}"));
    store.execute(&steps.join(";")).await;
}

/// With its seal.
fn remove(revision: u32) -> String {
    format!(
        "DELETE FROM versions WHERE revision = {revision};
         DELETE FROM seals WHERE chain = 'versions' AND number = {revision}"
    )
}

const FORGE: &str = "INSERT INTO versions (revision, key, kind, number, name, summary, retired, published_by,
        published_at, assessment)
    SELECT 4, key, kind, 2, name, summary, 1, published_by, published_at, assessment FROM versions WHERE revision = 2";

fn new_key(store: &Store, name: &str) -> String {
    let file = store.file(name);
    printed(run(&["key", "new", "--out", &file], ""), 0);
    file
}

/// The file that has the store's key.
fn key_file(store: &Store) -> String {
    if store.is_sqlite() {
        return format!("{}/signing-key.pem", store.place);
    }
    store.prints(&["key", "move", "--out", &store.file("moved.pem")], 0);
    store.file("moved.pem")
}

async fn verify_names_what_was_changed_removed_or_inserted(app: TestApp) {
    publish_three(&app).await;
    remember(&app.store).await;
    assert!(app.store.prints(&["verify"], 0).contains("intact up to revision 3"));
    let entries = "DELETE FROM audit WHERE id > 5; DELETE FROM seals WHERE chain = 'audit' AND number > 5";
    let mut cases = vec![
        ("DELETE FROM versions WHERE revision = 2".into(), "Revision 2 (block) of the version history was removed"),
        (remove(1), "Revision 1 of the version history was removed"),
        (remove(3), "Revision 3 of the version history was removed"),
        (format!("{}; UPDATE chains SET last = 2 WHERE chain = 'versions'", remove(3)), "rows after 2 may have been"),
        (FORGE.into(), "Revision 4 (block) of the version history was inserted"),
        ("DELETE FROM audit WHERE id = 3".into(), "Entry 3 of the audit trail was removed"),
        (entries.into(), "Entry 6 of the audit trail was removed, and all after it"),
        (
            "INSERT INTO audit VALUES (999, '', '', '', NULL, NULL, '', NULL)".into(),
            "Entry 999 of the audit trail was inserted",
        ),
        (
            "INSERT INTO audit VALUES (-1, '', '', '', NULL, NULL, '', NULL)".into(),
            "Entry -1 of the audit trail was inserted",
        ),
        ("UPDATE seals SET signature = '' WHERE number = 5".into(), "Entry 5 of the audit trail was changed"),
        ("DELETE FROM chains".into(), "The end of the audit trail is not signed"),
    ];
    if app.store.is_sqlite() {
        cases.push(("UPDATE audit SET detail = CAST(detail AS BLOB)".into(), "Entry 1 of the audit trail was changed"));
    }
    // A column that is added later must be sealed too, or be left out here for a reason.
    let tables = app.store.tables().await;
    for (table, id, named) in [("versions", "revision", "Revision 2 ("), ("audit", "id", "Entry 2 of")] {
        for column in tables[table].first().unwrap().keys() {
            let value = match column.as_str() {
                "change_id" => "CASE WHEN change_id IS NULL THEN 1 END",
                "published_by" => "'author'",
                _ => "'77'",
            };
            cases.push((format!("UPDATE {table} SET {column} = {value} WHERE {id} = 2"), named));
        }
    }
    for (tampering, finding) in cases {
        app.store.execute(&tampering).await;
        let said = app.store.prints(&["verify"], 1);
        assert!(said.contains(finding), "{tampering}: {said}");
        put_back(&app.store).await;
    }
    app.store.prints(&["verify"], 0);
}

async fn a_server_does_not_start_on_a_live_set_that_fails_its_seals(mut app: TestApp) {
    publish_three(&app).await;
    app.server.kill();
    remember(&app.store).await;
    let hide = "UPDATE versions SET key = 'limit', number = 9 WHERE revision = 2";
    for (tampering, finding) in [
        (LOOSEN, "Revision 2 (block) of the version history was changed"),
        (hide, "Revision 2 (block) of the version history was changed"),
        (&format!("{hide}; UPDATE seals SET key = 'limit' WHERE number = 2"), "lost or changed rows"),
        ("DELETE FROM versions WHERE revision = 2", "Revision 2 (block) of the version history was removed"),
        (&remove(2), "lost or changed rows"),
        (&remove(3), "lost or changed rows"),
        (FORGE, "Revision 4 of the version history was inserted"),
    ] {
        app.store.execute(tampering).await;
        let said = app.store.refusal(&[]);
        assert!(said.contains(finding), "{tampering}: {said}");
        put_back(&app.store).await;
    }
    app.restart();
    assert!(app.approves(12).await && !app.approves(13).await);
}

async fn a_running_server_stops_deciding_until_the_store_is_mended(app: TestApp) {
    publish_three(&app).await;
    remember(&app.store).await;
    app.store.execute(LOOSEN).await;
    assert!(!app.approves(13).await, "it decides by what it had checked");
    app.store.execute(FORGE).await;
    let decides_with = async |status| app.agent.post("/decide", json!({"amount": 13})).await.status == status;
    eventually("it refuses to decide", async || decides_with(503).await).await;
    app.browser().get("/readyz").await.expect(503);
    put_back(&app.store).await;
    eventually("it decides again", async || decides_with(200).await).await;
    assert!(!app.approves(13).await);
}

async fn a_tampered_old_version_does_not_come_back(mut app: TestApp) {
    publish_three(&app).await;
    for state in ["first", "second"] {
        let machine = draft_machine(json!({"key": "steps", "states": [state], "transitions": []}));
        app.publish(Document::Machine(machine)).await;
    }
    let start = async |app: &TestApp| app.agent.post("/api/v1/instances", json!({"machine": "steps"})).await;
    remember(&app.store).await;
    app.store.execute("DELETE FROM versions WHERE revision = 5").await;
    start(&app).await.expect(503);
    put_back(&app.store).await;

    app.store.execute(&format!("{LOOSEN} WHERE revision = 1")).await;
    app.kill_and_restart();
    let undo = UndoPublish { key: key(), number: 2, reason: "Back".into() };
    refused!(app.admin.call(undo).await, Conflict, "Revision 1 (limit) of the version history was changed");
    app.assert_limit(100).await;
    assert_eq!(start(&app).await.expect(201)["state"], "second");
}

async fn a_new_entry_does_not_cover_up_a_removed_one(app: TestApp) {
    let add_entry = |code| app.store.prints(&["token", "add", "agent"], code);
    let last = app.admin.ok(ListAudit { before: None }).await.items[0].id;
    app.store.execute(&format!("DELETE FROM audit WHERE id = {last}; DELETE FROM seals WHERE number = {last}")).await;
    add_entry(0);
    assert!(app.store.prints(&["verify"], 1).contains(&format!("Entry {last} of the audit trail was removed")));
    app.store.execute("UPDATE chains SET link = 'forged' WHERE chain = 'audit'").await;
    assert!(add_entry(2).contains("not signed"));

    app.store.prints(&["seal"], 0);
    add_entry(0);
    app.store.prints(&["verify"], 0);
    assert_eq!(app.admin.ok(ListAudit { before: None }).await.items[1].event, wire::Event::Sealed);
}

async fn a_checkpoint_shows_that_the_store_was_put_back(app: TestApp) {
    let checkpoint = || {
        let said = app.store.prints(&["verify"], 0);
        said.lines().find_map(|line| line.strip_prefix("Checkpoint: ")).unwrap().to_owned()
    };
    let early = checkpoint();
    remember(&app.store).await;
    app.publish(limit(100)).await;
    let late = checkpoint();
    put_back(&app.store).await;
    app.store.prints(&["verify", "--since", &early], 0);
    assert!(app.store.prints(&["verify", "--since", &late], 1).contains("cut short or rewritten"));
    eventually("the server notices", async || app.agent.post("/decide", "{}").await.status == 503).await;
}

async fn a_node_with_another_key_does_not_start(mut app: TestApp) {
    app.publish(limit(100)).await;
    let other = new_key(&app.store, "other.pem");
    let with_other = ["--signing-key-file", &other];
    assert!(app.store.refusal(&with_other).contains("not the one with which the store is sealed"));
    app.store.prints(&["verify", "--signing-key-file", &other], 1);

    app.server.kill();
    app.store.prints(&["seal", "--signing-key-file", &other], 0);
    assert!(app.store.refusal(&[]).contains("signing key"));
    let on_one_line = fs::read_to_string(&other).unwrap().replace('\n', "\\n");
    assert!(!app.store.refusal(&["--signing-key-file", &format!(" {on_one_line}")]).contains("PRIVATE"));
    let server = Server::spawn(app.store.command(&["serve"]).env("POLICY_CANVAS_SIGNING_KEY", on_one_line));
    app.switch_to(server);
    app.assert_limit(100).await;
    app.publish(limit(200)).await;
    assert!(!app.store.prints(&["verify", "--signing-key-file", &other], 0).contains("warning"));
}

async fn stripping_the_seals_does_not_get_a_history_sealed_anew(mut app: TestApp) {
    publish_three(&app).await;
    app.server.kill();
    let file = key_file(&app.store);
    let options = if app.store.is_sqlite() { vec![] } else { vec!["--signing-key-file", &file] };
    let strip = "DROP TABLE installation; DROP TABLE seals; DROP TABLE chains;
                 DELETE FROM _sqlx_migrations WHERE description = 'seals'";
    app.store.execute(&format!("{LOOSEN}; {strip}")).await;
    assert!(app.store.prints(&[&["verify"], &options[..]].concat(), 1).contains("no seals"));
    assert!(app.store.refusal(&options).contains("no seals"));
    if app.store.is_sqlite() {
        assert!(app.store.prints(&["backup", "--out", &app.store.file("copy")], 2).contains("no seals"));
    }
}

#[tokio::test]
async fn a_first_sealing_that_ends_just_before_or_after_its_commit_is_finished_by_the_next_start() {
    let mut app = TestApp::start(Database::Sqlite).await;
    app.publish(limit(100)).await;
    app.server.kill();
    let file = key_file(&app.store);
    fs::remove_file(&file).unwrap();
    // A deferred constraint fails at the commit itself, when all else has been done.
    let unsealed = "DELETE FROM installation; DELETE FROM seals; DELETE FROM chains;
        CREATE TABLE trap (id BIGINT REFERENCES accounts (id) DEFERRABLE INITIALLY DEFERRED);
        CREATE TRIGGER spring AFTER INSERT ON installation BEGIN INSERT INTO trap VALUES (-1); END";
    app.store.execute(unsealed).await;
    assert!(app.store.refusal(&[]).contains("FOREIGN KEY"));
    app.store.execute("DROP TRIGGER spring").await;
    app.restart();
    app.assert_limit(100).await;

    app.server.kill();
    let pending = format!("{file}.pending");
    fs::rename(&file, &pending).unwrap();
    app.store.prints(&["verify"], 0);
    app.restart();
    app.assert_limit(100).await;
    assert!(fs::exists(&file).unwrap() && !fs::exists(pending).unwrap());
}

#[tokio::test]
async fn a_key_in_the_database_is_warned_of_until_it_is_moved_to_a_file() {
    let app = TestApp::start(Database::Postgres).await;
    let log = app.store.file("log");
    let file = app.store.file("moved.pem");
    let mut serve = app.store.command(&["serve", "--log-level", "warn"]);
    drop(Server::spawn(serve.stderr(fs::File::create(&log).unwrap())));
    for said in [fs::read_to_string(&log).unwrap(), app.store.prints(&["verify"], 0)] {
        assert!(said.contains("can rewrite the history unnoticed"), "{said}");
    }
    app.store.prints(&["key", "move", "--out", &log], 2);
    assert_eq!(fs::metadata(key_file(&app.store)).unwrap().permissions().mode() & 0o077, 0);
    assert!(!format!("{:?}", app.store.tables().await).contains("PRIVATE KEY"));
    app.publish(limit(100)).await;
    assert!(app.store.refusal(&[]).contains("a signing key that is not here"));
    assert!(!app.store.prints(&["verify", "--signing-key-file", &file], 0).contains("warning"));
}

#[tokio::test]
async fn a_given_key_may_be_one_of_openssl_and_is_never_copied_to_the_store() {
    for (arguments, is_usable) in [
        (["genpkey", "-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256"].as_slice(), true),
        (&["ecparam", "-genkey", "-name", "prime256v1"], true),
        (&["ecparam", "-genkey", "-name", "secp384r1"], false),
        (&["genpkey", "-algorithm", "ed25519"], false),
    ] {
        let store = Store::new(Database::Sqlite).await;
        let file = store.file("key.pem");
        fs::write(&file, testing::tool("openssl", arguments, ".").replace('\n', "\r\n")).unwrap();
        let add = ["user", "add", "agent", "--role", "agent", "--signing-key-file", &file];
        if !is_usable {
            assert!(store.prints(&add, 2).contains("key.pem is not a private key on the curve P-256"));
            continue;
        }
        store.prints(&add, 0);
        let stored = store.tables().await["installation"].first().unwrap().clone();
        let public = testing::tool("openssl", &["pkey", "-pubout", "-in", &file], ".");
        assert_eq!((&stored["public_key"], &stored["private_key"]), (&Some(public), &None));
        assert!(!fs::exists(key_file(&store)).unwrap());
    }
}
