//! SHA-256 and random secrets, both in hex.

use serde::Serialize;
use sha2::{Digest as _, Sha256};
use wire::Result;

use crate::error::fault;

/// 256 random bits.
pub fn random_secret() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(fault)?;
    Ok(hex::encode(bytes))
}

/// A quick hash: safe for a random secret, which cannot be guessed, and not for a password.
pub fn hash(text: &str) -> String {
    hash_bytes(text.as_bytes())
}

pub fn hash_bytes(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The hash of a value's JSON.
pub fn hash_json(value: &impl Serialize) -> Result<String> {
    Ok(hash_bytes(&serde_json::to_vec(value).map_err(fault)?))
}
