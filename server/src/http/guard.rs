//! What every request and response passes through.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::Extension;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{self, AsHeaderName, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::Response;
use futures::FutureExt as _;
use service::{Service, Sessions};
use tower::{Layer as _, ServiceExt as _};
use tower_sessions::{Session, SessionManagerLayer};
use wire::ApiError;

use super::problem::Result;

/// Pages set styles through attributes and the CSSOM, but have no inline script or style sheet.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
    connect-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self' data:; font-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

#[derive(Clone)]
pub struct Doors {
    pub service: Service,
    pub sessions: Arc<SessionManagerLayer<Sessions>>,
}

/// Finds out who is calling, by token or else by cookie, and hands the `Caller` on. Only the second needs the layers
/// that keep a session.
pub async fn identify(State(doors): State<Doors>, mut request: Request, next: Next) -> Result<Response> {
    let credentials = text(request.headers(), header::AUTHORIZATION).and_then(|value| value.split_once(' '));
    let Some((_, token)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
        let layers = (from_fn(secure_cookies), &*doors.sessions, from_fn_with_state(doors.service, identify_browser));
        let Ok(response) = layers.layer(next).oneshot(request).boxed().await;
        return Ok(response);
    };
    let caller = doors.service.token_caller(token.trim()).await?;
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

async fn identify_browser(
    State(service): State<Service>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Extension(session): Extension<Session>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let caller = service.browser_caller(session, address(peer.ip(), request.headers())).await?;
    // Another site must not act for somebody who is signed in, nor sign them in as somebody else.
    let at_stake = caller.is_known() || request.uri().path().starts_with("/fn/session/");
    if at_stake && !request.method().is_safe() && !is_same_origin(request.headers()) {
        return Err(ApiError::forbidden("This request did not come from Policy Canvas's own pages.").into());
    }
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

/// A proxy on this machine is believed about whom it speaks for. It adds that address at the end of the header.
fn address(peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let header = headers.get_all("x-forwarded-for").iter().next_back();
    let forwarded = header.and_then(|header| header.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    forwarded.filter(|_| peer.to_canonical().is_loopback()).unwrap_or(peer)
}

/// Browsers set both headers and pages cannot. They send the first to HTTPS and loopback only, and it holds even where
/// a proxy rewrites `Host`.
fn is_same_origin(headers: &HeaderMap) -> bool {
    if let Some(site) = text(headers, "sec-fetch-site") {
        return site == "same-origin";
    }
    let origin = text(headers, header::ORIGIN).and_then(|origin| origin.split_once("://"));
    origin.zip(text(headers, header::HOST)).is_some_and(|((_, origin), host)| origin.eq_ignore_ascii_case(host))
}

/// A cookie is only ever set in answer to a POST, whose `Origin` says whether the browser is on HTTPS.
async fn secure_cookies(request: Request, next: Next) -> Response {
    let https = text(request.headers(), header::ORIGIN).is_some_and(|origin| origin.starts_with("https://"));
    let mut response = next.run(request).await;
    if let Some(cookie) = response.headers_mut().get_mut(header::SET_COOKIE).filter(|_| https)
        && let Ok(secure) = HeaderValue::from_bytes(&[cookie.as_bytes(), b"; Secure"].concat())
    {
        *cookie = secure;
    }
    response
}

/// A site can point its own name at 127.0.0.1, and would then count as the demo's origin.
pub async fn loopback_only(request: Request, next: Next) -> Result<Response> {
    let authority = text(request.headers(), header::HOST).and_then(|host| host.parse::<Authority>().ok());
    let is_loopback = |host: &str| {
        host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
    };
    match authority.is_some_and(|authority| is_loopback(authority.host())) {
        true => Ok(next.run(request).await),
        false => Err(ApiError::forbidden("The demo answers only at localhost or a loopback address.").into()),
    }
}

pub async fn harden(mut response: Response) -> Response {
    let defaults = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in defaults {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

pub fn text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
