//! A request's body, which a handler reads only once it knows who sends it and how much they may send.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::{BodyDataStream, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use futures::StreamExt as _;
use tokio::time::timeout;
use wire::ApiError;

use super::problem::{Problem, Result};

const MIB: usize = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// The longest pause within a body.
const PAUSE: Duration = Duration::from_secs(30);
/// How long the rest of a refused body is read and thrown away.
const LINGER: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Limit {
    pub of: &'static str,
    pub bytes: usize,
    /// Room for the JSON around what is limited.
    pub wrapping: usize,
}

impl Limit {
    pub const REQUEST: Self = Self { of: "request", bytes: model::limits::REQUEST_BYTES, wrapping: 0 };
    pub const DOCUMENT: Self = Self { of: "document", bytes: model::limits::DOCUMENT_BYTES, wrapping: MIB / 8 };
}

/// `None` once it has been read to its end.
pub struct Upload(Option<BodyDataStream>);

impl Upload {
    pub fn new(body: axum::body::Body) -> Self {
        Self(Some(body.into_data_stream()))
    }

    pub async fn read(mut self, limit: Limit) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while let Some(stream) = &mut self.0 {
            if bytes.len() as u64 + HttpBody::size_hint(stream).lower() > (limit.bytes + limit.wrapping) as u64 {
                let message = format!("the {} is larger than the limit of {} MiB", limit.of, limit.bytes / MIB);
                return Err(ApiError::TooLarge { message }.into());
            }
            let slow = |_| Problem::plain(StatusCode::REQUEST_TIMEOUT, "The body stopped arriving.");
            match timeout(PAUSE, stream.next()).await.map_err(slow)? {
                Some(chunk) => bytes.extend_from_slice(&chunk.map_err(ApiError::malformed)?),
                None => self.0 = None,
            }
        }
        // Windows programs put one before a file's JSON.
        if bytes.starts_with(BYTE_ORDER_MARK) {
            bytes.drain(..BYTE_ORDER_MARK.len());
        }
        Ok(bytes)
    }
}

/// Many clients send a whole body before they read. Closing on them would show a broken pipe in place of the refusal.
impl Drop for Upload {
    fn drop(&mut self) {
        if let Some(mut rest) = self.0.take().filter(|rest| !rest.is_end_stream()) {
            tokio::spawn(timeout(LINGER, async move { while let Some(Ok(_)) = rest.next().await {} }));
        }
    }
}

impl<S: Sync> FromRequest<S> for Upload {
    type Rejection = Infallible;

    async fn from_request(request: Request, _: &S) -> std::result::Result<Self, Infallible> {
        Ok(Self::new(request.into_body()))
    }
}
