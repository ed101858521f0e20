//! Verifying an ID token against its provider's keys.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use jiff::Timestamp;
use ring::signature::{
    ECDSA_P256_SHA256_FIXED, RSA_PKCS1_2048_8192_SHA256, RSA_PSS_2048_8192_SHA256, RsaPublicKeyComponents,
    UnparsedPublicKey,
};
use serde_json::Value;

/// How far two clocks may be apart.
const LEEWAY_SECONDS: f64 = 60.0;

pub struct Expected<'a> {
    pub issuer: &'a str,
    pub client_id: &'a str,
    pub nonce: &'a str,
}

/// The token's claims, or what is wrong with it. `keys` is a JSON Web Key Set.
pub fn verify(token: &str, keys: &Value, expected: &Expected) -> Result<Value, &'static str> {
    let read = || {
        let (signed, signature) = token.rsplit_once('.')?;
        let (header, claims) = signed.split_once('.')?;
        let json = |part| serde_json::from_slice::<Value>(&BASE64.decode(part).ok()?).ok();
        Some((signed, BASE64.decode(signature).ok()?, json(header)?, json(claims)?))
    };
    let (signed, signature, header, claims) = read().ok_or("is unreadable")?;
    let mut keys = keys["keys"].as_array().into_iter().flatten();
    let (now, audiences) = (Timestamp::now().as_second() as f64, &claims["aud"]);
    let audiences = audiences.as_array().map_or(std::slice::from_ref(audiences), Vec::as_slice);
    // A token for several clients names the one that it was given to.
    let holder = claims.get("azp").or(audiences.first().filter(|_| audiences.len() == 1));
    let is_ours = |client: &Value| client == expected.client_id;
    let checks = [
        (
            keys.any(|key| signs(key, &header["alg"], signed.as_bytes(), &signature).is_some()),
            "is not signed with RS256, PS256 or ES256 by one of its keys",
        ),
        (claims["iss"] == expected.issuer, "names another issuer"),
        (audiences.iter().any(is_ours) && holder.is_some_and(is_ours), "is meant for another client"),
        (claims["exp"].as_f64().is_some_and(|end| now < end + LEEWAY_SECONDS), "has expired"),
        (claims["nbf"].as_f64().is_none_or(|start| start <= now + LEEWAY_SECONDS), "is not valid yet"),
        (claims["nonce"] == expected.nonce, "belongs to another sign-in"),
        (claims["sub"].as_str().is_some_and(|subject| !subject.is_empty()), "names nobody"),
    ];
    checks.into_iter().find(|(holds, _)| !holds).map_or(Ok(claims), |(_, fault)| Err(fault))
}

fn signs(key: &Value, algorithm: &Value, signed: &[u8], signature: &[u8]) -> Option<()> {
    let part = |name| BASE64.decode(key[name].as_str()?.trim_end_matches('=')).ok();
    let rsa = |padding| {
        // Some providers put a zero before the modulus, which ring refuses.
        let n = part("n")?.into_iter().skip_while(|byte| *byte == 0).collect();
        RsaPublicKeyComponents::<Vec<u8>> { n, e: part("e")? }.verify(padding, signed, signature).ok()
    };
    match algorithm.as_str().filter(|_| key["use"] != "enc")? {
        "RS256" => rsa(&RSA_PKCS1_2048_8192_SHA256),
        "PS256" => rsa(&RSA_PSS_2048_8192_SHA256),
        "ES256" => {
            let point = [vec![4], part("x")?, part("y")?].concat();
            UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, point).verify(signed, signature).ok()
        }
        _ => None,
    }
}
