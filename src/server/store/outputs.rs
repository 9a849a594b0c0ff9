//! The store as the sink of a render.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::ops::Range;
use std::sync::Mutex;

use bytes::Bytes;
use serde::Serialize;
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Blob, BlobWriter, Claim, Lease, Result, Transaction};
use crate::base::content::{Content, Hash};
use crate::base::output::{OutputFile, Sink};
use crate::base::panics::lock;
use crate::base::project::extension;

/// When the store has no more reusable files than this, a job learns of them all in one query.
const FEW_REUSABLE: usize = 1000;

#[derive(Clone, Copy, Serialize)]
struct Output {
    #[serde(flatten)]
    blob: Blob,
    key: Option<Hash>,
}

#[derive(FromRow)]
struct KeyedBlob {
    key: Hash,
    #[sqlx(flatten)]
    blob: Blob,
}

/// Where a stored project's files are published.
pub struct Publisher {
    /// Ends in a slash.
    pub base_url: String,
    pub salt: String,
}

/// A job's files while it runs. Their blobs go to the store at once, and their names when it has succeeded.
pub struct Outputs {
    pub(super) lease: Lease,
    /// The files that the job is likely to reuse, by key.
    likely: HashMap<Hash, Blob>,
    /// Whether the store has reusable files beside those.
    has_others: bool,
    publisher: Option<Publisher>,
    files: Mutex<BTreeMap<String, Output>>,
    published: Mutex<BTreeMap<String, Blob>>,
}

impl Outputs {
    pub async fn new(lease: Lease, project: Option<&str>, publisher: Option<Publisher>) -> Result<Self> {
        let readers = lease.store.readers();
        let count = sqlx::query_scalar("SELECT count(*) FROM (SELECT 1 FROM reusable LIMIT ? + 1)");
        let count: i64 = count.bind(FEW_REUSABLE as i64).fetch_one(readers).await?;
        let has_others = count as usize > FEW_REUSABLE;
        let query = match has_others {
            false => sqlx::query_as("SELECT key, hash, size FROM reusable"),
            true => sqlx::query_as(
                "SELECT key, hash, size FROM outputs WHERE key NOT NULL AND job =
                 (SELECT max(seq) FROM jobs WHERE status = 'succeeded' AND project IS ?)",
            )
            .bind(project),
        };
        let likely = lease.hold(query.fetch_all(readers), |row: &KeyedBlob| row.blob.hash).await?;
        let likely = likely.into_iter().map(|row| (row.key, row.blob)).collect();
        Ok(Self { lease, likely, has_others, publisher, files: Mutex::default(), published: Mutex::default() })
    }

    fn find(&self, key: &Hash) -> io::Result<Option<Blob>> {
        if self.likely.contains_key(key) || !self.has_others {
            return Ok(self.likely.get(key).copied());
        }
        let store = &self.lease.store;
        let query =
            sqlx::query_as("SELECT hash, size FROM reusable WHERE key = ?").bind(key).fetch_all(store.readers());
        Ok(store.block_on(self.lease.hold(query, |blob: &Blob| blob.hash))?.pop())
    }

    fn add(&self, path: &str, blob: Blob, key: Option<Hash>) {
        lock(&self.files).insert(path.to_owned(), Output { blob, key });
    }

    pub(super) async fn record(&self, tx: &mut Transaction, claim: &Claim) -> Result<()> {
        let files = lock(&self.files).clone();
        let published = lock(&self.published).clone();
        sqlx::query(
            "INSERT INTO outputs SELECT ?1, key, value ->> 'hash', value ->> 'size', value ->> 'key' FROM json_each(?2);
             INSERT OR IGNORE INTO reusable SELECT key, hash, size FROM outputs WHERE job = ?1 AND key NOT NULL;
             INSERT OR IGNORE INTO published SELECT key, ?3, value ->> 'hash', value ->> 'size' FROM json_each(?4)
             WHERE ?5 = (SELECT salt FROM projects WHERE name = ?3)",
        )
        .bind(claim.seq)
        .bind(Json(files))
        .bind(&claim.project)
        .bind(Json(published))
        // A withdrawal while the job ran has changed the salt.
        .bind(self.publisher.as_ref().map(|publisher| &publisher.salt))
        .execute(&mut **tx)
        .await?;
        Ok(())
    }
}

impl Sink for Outputs {
    fn reuse(&self, path: &str, key: &Hash) -> io::Result<bool> {
        let Some(blob) = self.find(key)? else { return Ok(false) };
        self.add(path, blob, Some(*key));
        Ok(true)
    }

    fn create(&self, path: &str, key: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        Ok(Box::new(File { outputs: self, path: path.to_owned(), key, writer: self.lease.writer() }))
    }

    fn publish(&self, path: &str) -> io::Result<Option<String>> {
        let Some(Publisher { base_url, salt }) = &self.publisher else { return Ok(None) };
        let blob = lock(&self.files).get(path).map(|output| output.blob);
        let blob = blob.ok_or_else(|| io::Error::other(format!("{path} has not been written")))?;
        let name = format!("{:.40}.{}", Hash::of_parts([salt.as_bytes(), &blob.hash.0]), extension(path));
        let url = format!("{base_url}{name}");
        lock(&self.published).insert(name, blob);
        Ok(Some(url))
    }
}

struct File<'a> {
    outputs: &'a Outputs,
    path: String,
    key: Option<Hash>,
    writer: BlobWriter<'a>,
}

impl OutputFile for File<'_> {
    fn write(&mut self, part: Bytes) -> io::Result<()> {
        self.writer.write(part)
    }

    fn include(&mut self, content: &Content, parts: &[Range<usize>]) -> io::Result<()> {
        self.writer.include(content, parts)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.outputs.add(&self.path, self.writer.finish()?, self.key);
        Ok(())
    }
}
