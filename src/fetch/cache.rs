//! Where fetched files wait for the next run, which then only asks whether they have changed.

use std::io;

use bytes::Bytes;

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
