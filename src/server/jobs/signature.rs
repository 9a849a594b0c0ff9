//! Signatures of webhooks and callbacks, as the Standard Webhooks specification defines them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

const PREFIX: &str = "whsec_";
/// How far a message's time may be from this machine's, in seconds.
pub const TOLERANCE_SECONDS: u64 = 300;

/// The signed parts of a call.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub id: &'a str,
    /// Seconds since 1970, as the header has them.
    pub timestamp: &'a str,
    pub body: &'a [u8],
}

pub struct Key(Hmac<Sha256>);

pub fn new_secret() -> String {
    format!("{PREFIX}{}", BASE64.encode(rand::random::<[u8; 32]>()))
}

impl Key {
    pub fn parse(secret: &str) -> Option<Self> {
        let bytes = BASE64.decode(secret.strip_prefix(PREFIX)?).ok().filter(|bytes| !bytes.is_empty())?;
        Hmac::new_from_slice(&bytes).ok().map(Self)
    }

    /// The value of `webhook-signature`.
    pub fn sign(&self, message: Message<'_>) -> String {
        format!("v1,{}", BASE64.encode(self.digest(message).finalize().into_bytes()))
    }

    /// Whether any of the signatures in a `webhook-signature` header is this key's.
    pub fn has_signed(&self, message: Message<'_>, signatures: &str) -> bool {
        let digest = self.digest(message);
        let mut tags = signatures.split_whitespace().filter_map(|one| BASE64.decode(one.strip_prefix("v1,")?).ok());
        tags.any(|tag| digest.clone().verify_slice(&tag).is_ok())
    }

    fn digest(&self, Message { id, timestamp, body }: Message<'_>) -> Hmac<Sha256> {
        self.0.clone().chain_update(format!("{id}.{timestamp}.")).chain_update(body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_message_gets_its_known_signature() {
        let key = Key::parse(&format!("whsec_{}", BASE64.encode(Vec::from_iter(0..32u8)))).unwrap();
        let message = Message { id: "msg_1", timestamp: "1700000000", body: r#"{"tab":"Héros"}"#.as_bytes() };
        let signature = "v1,YmB+JI5rq1X5W5TuqmkHu6+2flp1jhDl986nZGkwBLY=";
        assert_eq!(key.sign(message), signature);
        assert!(key.has_signed(message, &format!("v1a,AAAA v1,AAAA {signature}")));
        assert!(!key.has_signed(Message { id: "msg_2", ..message }, signature));
        assert!(!key.has_signed(message, "v1, v1,YmB+"));
    }
}
