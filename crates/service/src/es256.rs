//! Signatures with ECDSA on P-256.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use pem::{EncodeConfig, LineEnding, Pem};
use ring::rand::SystemRandom;
use ring::signature::{
    ECDSA_P256_SHA256_FIXED, ECDSA_P256_SHA256_FIXED_SIGNING as SIGNING, EcdsaKeyPair, KeyPair as _, UnparsedPublicKey,
};
use serde::Serialize;
use serde_json::json;
use wire::Result;

use crate::fault;

pub const ALGORITHM: &str = "ES256";
const PKCS8: &str = "PRIVATE KEY";
/// What `openssl ecparam -genkey` writes. On this curve the secret and the point are at fixed places in it.
const SEC1: &str = "EC PRIVATE KEY";
/// What comes before the point in the SubjectPublicKeyInfo of any key on this curve.
const PUBLIC_PREFIX: &[u8] =
    b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";

pub struct KeyPair {
    pair: EcdsaKeyPair,
    private: Pem,
}

impl KeyPair {
    pub fn generate() -> Result<Self> {
        let secret = EcdsaKeyPair::generate_pkcs8(&SIGNING, &SystemRandom::new()).map_err(fault)?;
        Self::from_block(Pem::new(PKCS8, secret.as_ref())).ok_or_else(|| fault("a new key is unusable"))
    }

    pub fn from_pem(text: impl AsRef<[u8]>) -> Option<Self> {
        pem::parse_many(text).ok()?.into_iter().find_map(Self::from_block)
    }

    fn from_block(private: Pem) -> Option<Self> {
        let (der, random) = (private.contents(), SystemRandom::new());
        let pair = match private.tag() {
            PKCS8 => EcdsaKeyPair::from_pkcs8(&SIGNING, der, &random),
            SEC1 => EcdsaKeyPair::from_private_key_and_public_key(&SIGNING, der.get(7..39)?, der.get(56..)?, &random),
            _ => return None,
        };
        Some(Self { pair: pair.ok()?, private })
    }

    pub fn private_pem(&self) -> String {
        encode(&self.private)
    }

    pub fn public_pem(&self) -> String {
        encode(&Pem::new("PUBLIC KEY", [PUBLIC_PREFIX, self.point()].concat()))
    }

    /// The public half: a tag byte, then x and y.
    pub(crate) fn point(&self) -> &[u8] {
        self.pair.public_key().as_ref()
    }

    pub(crate) fn jwt(&self, key_id: &str, claims: &impl Serialize) -> Result<String> {
        let parts = [json!({"alg": ALGORITHM, "typ": "JWT", "kid": key_id}), json!(claims)];
        let signed = parts.map(|part| BASE64.encode(part.to_string())).join(".");
        Ok(format!("{signed}.{}", self.sign(&signed)?))
    }

    /// A signature on `text` that holds for this purpose alone.
    pub(crate) fn seal(&self, purpose: &str, text: &str) -> Result<String> {
        self.sign(&sealed(purpose, text))
    }

    pub(crate) fn has_sealed(&self, purpose: &str, text: &str, seal: &str) -> bool {
        verifies(self.point(), &sealed(purpose, text), seal)
    }

    fn sign(&self, text: &str) -> Result<String> {
        Ok(BASE64.encode(self.pair.sign(&SystemRandom::new(), text.as_bytes()).map_err(fault)?))
    }
}

pub fn verifies(point: &[u8], text: &str, signature: &str) -> bool {
    let key = UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, point);
    BASE64.decode(signature).is_ok_and(|signature| key.verify(text.as_bytes(), &signature).is_ok())
}

/// A JWT has no spaces, so no seal passes for the signature of one.
fn sealed(purpose: &str, text: &str) -> String {
    format!("seal {purpose:?} {text}")
}

fn encode(block: &Pem) -> String {
    pem::encode_config(block, EncodeConfig::new().set_line_ending(LineEnding::LF))
}
