//! Hashes, random secrets, the signing key and JSON Web Tokens.

mod digest;
pub mod jwt;
mod key_pair;

pub use self::digest::{hash, hash_bytes, hash_json, random_secret};
pub use self::key_pair::KeyPair;
