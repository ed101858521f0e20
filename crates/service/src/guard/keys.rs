//! Signing and verifying JSON Web Tokens with ES256.
//!
//! Each node makes its own key and stores only the public half, so no copy of the store can sign anything.

use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use uuid::Uuid;
use wire::{ApiError, Event, Result, Role, SigningKey};

use super::TOKEN_LIFE;
use crate::es256::{self, ALGORITHM, KeyPair};
use crate::{Caller, Service, fault};

const KEY_LIFE: SignedDuration = SignedDuration::from_hours(24);

/// This node's key, once it has needed one.
#[derive(Default)]
pub struct Signer(Mutex<Option<Arc<Own>>>);

struct Own {
    id: String,
    pair: KeyPair,
}

#[derive(Deserialize)]
struct Public {
    id: String,
    /// In hex: a tag byte, then x and y.
    point: String,
}

impl Service {
    /// `now` is the time from which the token's life is counted.
    pub(super) async fn sign(&self, claims: &impl Serialize, now: Timestamp) -> Result<String> {
        let key = self.own_key(now).await?;
        key.pair.jwt(&key.id, claims)
    }

    /// The header only picks the key. The algorithm is never the sender's to choose.
    pub(super) async fn verify<T: DeserializeOwned>(&self, token: &str) -> Result<T> {
        let keys: Vec<Public> = self.public_keys().await?;
        let verified = || {
            let (signed, signature) = token.rsplit_once('.')?;
            let (header, claims) = signed.split_once('.')?;
            let header: Value = serde_json::from_slice(&BASE64.decode(header).ok()?).ok()?;
            let point = hex::decode(&keys.iter().find(|key| header["kid"] == key.id)?.point).ok()?;
            es256::verifies(&point, signed, signature).then_some(())?;
            serde_json::from_slice(&BASE64.decode(claims).ok()?).ok()
        };
        verified().ok_or_else(|| ApiError::malformed("the token is forged, damaged or expired"))
    }

    /// Anybody may have these. They include the key with which this node will sign next.
    pub async fn jwks(&self) -> Result<Value> {
        self.own_key(Timestamp::now()).await?;
        let jwk = |Public { id, point }| {
            let point = hex::decode(point).map_err(fault)?;
            let (x, y) =
                point.get(1..).and_then(|both| both.split_at_checked(32)).ok_or_else(|| fault("a short key"))?;
            let [x, y] = [x, y].map(|coordinate| BASE64.encode(coordinate));
            Ok(json!({"kty": "EC", "crv": "P-256", "use": "sig", "alg": ALGORITHM, "kid": id, "x": x, "y": y}))
        };
        Ok(json!({"keys": self.public_keys().await?.into_iter().map(jwk).collect::<Result<Vec<_>>>()?}))
    }

    pub async fn list_keys(&self, caller: &Caller) -> Result<Vec<SigningKey>> {
        caller.require(Role::Admin)?;
        self.own_key(Timestamp::now()).await?;
        self.public_keys().await
    }

    pub async fn rotate_keys(&self, caller: &Caller) -> Result<()> {
        let mut write = self.write(caller.require(Role::Admin)?).await?;
        sql!("UPDATE signing_keys SET signs_until = $1 WHERE signs_until > $1", write.now).run(&mut write).await?;
        write.record(Event::KeysRotated, "").await?;
        write.commit().await
    }

    /// Those whose tokens may still be alive, newest first.
    async fn public_keys<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let query =
            sql!("SELECT * FROM signing_keys WHERE signs_until > $1 ORDER BY id DESC", Timestamp::now() - TOKEN_LIFE);
        query.all(&mut *self.store.read().await?).await
    }

    /// It asks the store each time, since the keys may have been rotated on another node.
    async fn own_key(&self, now: Timestamp) -> Result<Arc<Own>> {
        let held = self.signer.0.lock().await.clone();
        if let Some(key) = &held {
            let signs = sql!("SELECT id FROM signing_keys WHERE id = $1 AND signs_until > $2", key.id, now);
            if signs.exists(&mut *self.store.read_to_decide().await?).await? {
                return Ok(key.clone());
            }
        }
        let mut own = self.signer.0.lock().await;
        // Another request may have made the next key meanwhile.
        if let Some(newer) = own.as_ref().filter(|own| held.as_ref().is_none_or(|held| held.id != own.id)) {
            return Ok(newer.clone());
        }
        let key = Own { id: Uuid::now_v7().to_string(), pair: KeyPair::generate()? };
        let insert = "INSERT INTO signing_keys (id, point, created_at, signs_until) VALUES ($1, $2, $3, $4)";
        let insert = sql!(insert, key.id, hex::encode(key.pair.point()), now, now + KEY_LIFE);
        insert.run(&mut *self.store.write_alone().await?).await?;
        Ok(own.insert(Arc::new(key)).clone())
    }
}
