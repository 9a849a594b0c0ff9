//! The store as the cache of fetched files.

use std::io;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Blob, Lease, Result, now};
use crate::base::content::{Content, Hash};
use crate::base::panics::lock;
use crate::fetch::saved::LastRead;
use crate::fetch::{Cache, Cached};

/// An entry that is used again this soon keeps its date, so that a series of previews writes nothing.
const RENEW_AFTER_MS: i64 = 3_600_000;

#[derive(FromRow)]
struct FetchedRow {
    validator: String,
    at: i64,
    #[sqlx(flatten)]
    blob: Blob,
}

/// One run's use of the cache. New entries wait for [`FetchCache::save`], since a row must not precede its blob.
pub struct FetchCache {
    lease: Lease,
    used: Mutex<Vec<(Hash, String, Hash, u64)>>,
}

impl FetchCache {
    pub fn new(lease: Lease) -> Self {
        Self { lease, used: Default::default() }
    }

    /// Records all that the run fetched or used, in one commit. An entry expires when no run has used it for a while.
    pub async fn save(&self) -> Result<()> {
        self.lease.save_links().await?;
        let used = std::mem::take(&mut *lock(&self.used));
        if used.is_empty() {
            return Ok(());
        }
        self.lease.flush().await?;
        let mut tx = self.lease.store.write_unsynced().await?;
        sqlx::query(
            "INSERT OR REPLACE INTO fetched
             SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, ? FROM json_each(?) ORDER BY key",
        )
        .bind(now())
        .bind(Json(used))
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }

    fn note(&self, key: &Hash, validator: &str, content: &Content) {
        lock(&self.used).push((*key, validator.to_owned(), content.hash, content.size));
    }
}

impl Cache for FetchCache {
    fn get(&self, key: &Hash) -> io::Result<Option<Cached>> {
        let store = &self.lease.store;
        let query = sqlx::query_as("SELECT validator, at, hash, size FROM fetched WHERE key = ?").bind(key);
        let found = self.lease.hold(query.fetch_all(store.readers()), |row: &FetchedRow| row.blob.hash);
        let Some(FetchedRow { validator, at, blob }) = store.block_on(found)?.pop() else { return Ok(None) };
        let content = store.content(blob);
        if now() - at > RENEW_AFTER_MS {
            self.note(key, &validator, &content);
        }
        Ok(Some(Cached { validator, content }))
    }

    fn keep(&self, key: &Hash, validator: &str, bytes: Bytes) -> io::Result<Content> {
        let content = self.lease.put_input(bytes)?;
        self.note(key, validator, &content);
        Ok(content)
    }

    fn renew(&self, key: &Hash, validator: &str, content: &Content) -> io::Result<()> {
        self.note(key, validator, content);
        Ok(())
    }

    fn last_read(&self) -> Arc<LastRead> {
        self.lease.last_read()
    }

    fn hold(&self, bytes: Bytes) -> io::Result<Content> {
        self.lease.put_input(bytes)
    }
}
