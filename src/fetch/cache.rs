//! Where fetched files wait for the next run, which then only asks whether they have changed.

use std::io;
use std::sync::Arc;

use bytes::Bytes;

use super::saved::LastRead;
use crate::base::content::{Content, Hash};

#[derive(Clone, Debug)]
pub struct Cached {
    /// What tells whether the file has changed, such as its `ETag`. Only `fetch` reads it.
    pub validator: String,
    pub content: Content,
}

/// Calls block, and come from several threads outside the runtime. A cache may forget an entry between runs, but the
/// [`Content`] that it has given out stays readable until the run ends.
pub trait Cache: Send + Sync {
    fn get(&self, key: &Hash) -> io::Result<Option<Cached>>;

    /// Replaces the entry. The answer reads from where the bytes are now kept, so that they can leave memory.
    fn keep(&self, key: &Hash, validator: &str, bytes: Bytes) -> io::Result<Content>;

    /// Gives an entry another validator.
    fn renew(&self, key: &Hash, validator: &str, content: &Content) -> io::Result<()> {
        self.keep(key, validator, content.read()?).map(drop)
    }

    /// For bytes that may be kept only until the run ends.
    fn hold(&self, bytes: Bytes) -> io::Result<Content> {
        Ok(Content::in_memory(bytes))
    }

    /// Sheets and folders are not kept by address, as files are, but by the stored project that reads them.
    fn last_read(&self) -> Arc<LastRead> {
        Arc::default()
    }
}

/// Keeps nothing from one run to the next.
pub struct NoCache;

impl Cache for NoCache {
    fn get(&self, _: &Hash) -> io::Result<Option<Cached>> {
        Ok(None)
    }

    fn keep(&self, _: &Hash, _: &str, bytes: Bytes) -> io::Result<Content> {
        Ok(Content::in_memory(bytes))
    }
}
