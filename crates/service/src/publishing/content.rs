//! A document as the store keeps it.

use messages::Message;
use messages::msg;
use model::{Document, DocumentError, Key, Kind, json, limits};
use wire::{ApiError, Result};

use crate::contents::{ContentRef, PackedText};
use crate::error::{ensure, fault};
use crate::input::KEY_BYTES;
use crate::workers::blocking;

/// Room for the defaults that a stored document spells out.
const DEFAULTS_BYTES: usize = 1024;

/// A document in the form that the store keeps.
pub struct StoredContent {
    pub key: Key,
    pub kind: Kind,
    pub name: String,
    /// `None` for a retirement.
    pub text: Option<PackedText>,
}

impl StoredContent {
    pub fn new(document: &Document) -> Result<Self> {
        Self::with_json(document, &serde_json::to_string(document).map_err(fault)?)
    }

    fn with_json(document: &Document, json: &str) -> Result<Self> {
        ensure(document.key().as_str().len() <= KEY_BYTES, || {
            ApiError::invalid(msg!("draft-key-too-long", limit = KEY_BYTES))
        })?;
        let text = PackedText::new(json)?;
        Ok(Self { key: document.key().clone(), kind: document.kind(), name: document.name().into(), text: Some(text) })
    }

    pub fn retiring(key: Key, kind: Kind, name: String) -> Self {
        Self { key, kind, name, text: None }
    }

    /// What a row holds for it.
    pub fn reference(&self) -> Option<&ContentRef> {
        self.text.as_ref().map(|text| &text.reference)
    }

    /// Also checks the limits that reading a file enforces, which a document that was built in a page has not passed.
    pub async fn within_limits(document: Document) -> Result<Self> {
        blocking(move || {
            let text = serde_json::to_string(&document).map_err(fault)?;
            let bytes = text.as_bytes();
            ensure(bytes.len() <= limits::DOCUMENT_BYTES + DEFAULTS_BYTES, || {
                ApiError::too_large(DocumentError::TooLarge.message())
            })?;
            json::parse(bytes, limits::DOCUMENT_LEVELS)
                .map_err(|cause| ApiError::invalid(Message::verbatim(cause.to_string())))?;
            Self::with_json(&document, &text)
        })
        .await
    }
}
