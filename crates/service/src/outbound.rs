//! Calling other servers.

use std::error::Error;
use std::sync::LazyLock;
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Url};

/// How long a call may take, from connecting to the end of the answer.
pub const TIMEOUT: Duration = Duration::from_secs(10);

/// It trusts the system's certificates. It follows no redirect, so nothing goes anywhere but where it was sent.
pub fn client() -> Result<Client, String> {
    static CLIENT: LazyLock<Result<Client, String>> = LazyLock::new(|| {
        let name = concat!("policy-canvas/", env!("CARGO_PKG_VERSION"));
        builder().user_agent(name).timeout(TIMEOUT).redirect(Policy::none()).build().map_err(cause)
    });
    CLIENT.clone()
}

/// reqwest panics unless it has been given cryptography first.
pub fn builder() -> ClientBuilder {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but the alternative needs a long C build")]
    let provider = rustls::crypto::ring::default_provider();
    // It fails only if there is one already.
    let _ = provider.install_default();
    Client::builder()
}

/// What lies at the bottom of a failure. It leaves out the address, which may hold a secret.
pub fn cause(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return format!("no answer within {} seconds", TIMEOUT.as_secs());
    }
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

pub fn web_address(text: &str) -> Result<Url, String> {
    let url = Url::parse(text.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.ok_or_else(|| "expected an address that begins with https:// or http://".into())
}
