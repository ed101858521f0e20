//! Passwords, and random secrets.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher as _, PasswordVerifier as _};
use sha2::{Digest as _, Sha256};
use wire::{ApiError, MIN_PASSWORD_CHARS, Result};

use crate::work::Lane;
use crate::{ensure, fault};

const MAX_PASSWORD_CHARS: usize = 1000;

/// 256 random bits.
pub fn random() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(fault)?;
    Ok(hex::encode(bytes))
}

/// A quick hash: safe for a random secret, which cannot be guessed, and not for a password.
pub fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// argon2id. Each run takes 19 MiB, so only a few run at a time.
pub struct Passwords(Lane);

impl Passwords {
    pub fn new() -> Self {
        Self(Lane::sparing_a_core())
    }

    pub async fn hash(&self, password: String) -> Result<String> {
        ensure((MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()), || {
            ApiError::invalid(format!("A password has from {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters."))
        })?;
        self.0.run(move || hash_password(&password)).await
    }

    /// Takes as long without a stored hash as with one, so the time does not tell whether an account exists.
    pub async fn verify(&self, password: String, stored: Option<String>) -> Result<bool> {
        let verify = move || match stored {
            Some(stored) => {
                let stored = PasswordHash::new(&stored).map_err(fault)?;
                Ok(Argon2::default().verify_password(password.as_bytes(), &stored).is_ok())
            }
            None => hash_password(&password).map(|_| false),
        };
        self.0.run(verify).await
    }
}

fn hash_password(password: &str) -> Result<String> {
    Ok(Argon2::default().hash_password(password.as_bytes()).map_err(fault)?.to_string())
}
