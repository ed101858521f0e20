//! The pages, from inside the binary.

use axum::extract::Path;
use axum::http::{HeaderMap, Method, Uri, header};
use axum::response::{Html, IntoResponse};
use wire::ApiError;

use super::guard::text;
use super::problem::{Result, no_route};

struct Asset {
    name: &'static str,
    plain: &'static [u8],
    /// Its content encodings, the smallest first.
    packed: &'static [(&'static str, &'static [u8])],
}

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// Below these, an unknown address is a mistake and not a page.
const NOT_PAGES: [&str; 4] = ["api", "assets", "bundles", "fn"];

/// Every page is the same document. The router in the browser takes it from there.
pub async fn page(method: Method, uri: Uri) -> Result<impl IntoResponse> {
    let first = uri.path().split('/').nth(1).unwrap_or_default();
    if ![Method::GET, Method::HEAD].contains(&method) || NOT_PAGES.contains(&first) {
        return Err(no_route());
    }
    html("index.html")
}

/// The OpenAPI document, for people.
pub async fn reference() -> Result<impl IntoResponse> {
    html("api.html")
}

fn html(name: &'static str) -> Result<impl IntoResponse> {
    let index = find(name).ok_or_else(|| ApiError::not_found("page in this build"))?;
    let html = String::from_utf8_lossy(index.plain).replace("{assets}", &format!("/assets/{FINGERPRINT}"));
    Ok(([(header::CACHE_CONTROL, "no-cache")], Html(html)))
}

/// An address holds the fingerprint of the build, so what it names never changes.
pub async fn file(Path((fingerprint, name)): Path<(String, String)>, headers: HeaderMap) -> Result<impl IntoResponse> {
    let asset = find(&name).filter(|_| fingerprint == FINGERPRINT).ok_or_else(no_route)?;
    let accepted = text(&headers, header::ACCEPT_ENCODING).unwrap_or_default();
    let (encoding, bytes) = asset.packed.iter().copied().find(|(encoding, _)| accepts(accepted, encoding)).unzip();
    let headers = [
        (header::CONTENT_TYPE, content_type(&name)),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        (header::VARY, "accept-encoding"),
    ];
    Ok((headers, encoding.map(|encoding| [(header::CONTENT_ENCODING, encoding)]), bytes.unwrap_or(asset.plain)))
}

fn find(name: &str) -> Option<&'static Asset> {
    ASSETS.iter().find(|asset| asset.name == name)
}

fn accepts(encodings: &str, wanted: &str) -> bool {
    encodings.split(',').any(|encoding| {
        let (name, weight) = encoding.split_once(';').unwrap_or((encoding, ""));
        name.trim() == wanted && weight.trim().strip_prefix("q=").and_then(|weight| weight.parse().ok()) != Some(0.0)
    })
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}
