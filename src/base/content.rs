//! Bytes known by their hash, wherever they are kept.

use std::sync::Arc;
use std::{fmt, io};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

/// A BLAKE3 hash, written as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hash(pub [u8; 32]);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// The hash of several values. Each is preceded by its length, so `ab, c` differs from `a, bc`.
    pub(crate) fn of_parts<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
        }
        hasher.finalize().into()
    }
}

impl From<blake3::Hash> for Hash {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.into())
    }
}

impl TryFrom<String> for Hash {
    type Error = blake3::HexError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        blake3::Hash::from_hex(hex).map(Self::from)
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        hash.to_string()
    }
}

impl AsRef<[u8]> for Hash {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from(self.0).to_hex())
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:.10}")
    }
}

/// Where the bytes of a [`Content`] are kept: the store, a folder or memory. Reading blocks.
pub trait Source: Send + Sync {
    fn read(&self, hash: &Hash) -> io::Result<Bytes>;
}

impl Source for Bytes {
    fn read(&self, _: &Hash) -> io::Result<Bytes> {
        Ok(self.clone())
    }
}

/// A file's bytes, read only when they are needed.
#[derive(Clone)]
pub struct Content {
    pub hash: Hash,
    pub size: u64,
    source: Arc<dyn Source>,
}

impl Content {
    pub fn new(hash: Hash, size: u64, source: Arc<dyn Source>) -> Self {
        Self { hash, size, source }
    }

    pub fn in_memory(bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        Self::new(Hash::of(&bytes), bytes.len() as u64, Arc::new(bytes))
    }

    pub fn read(&self) -> io::Result<Bytes> {
        self.source.read(&self.hash)
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({} bytes)", self.hash, self.size)
    }
}
