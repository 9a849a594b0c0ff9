//! The catalogs of finished jobs, kept in memory while they are being asked about.

use std::sync::Arc;

use bytes::Bytes;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;

use super::{Jobs, Result, unknown_job};
use crate::content::Hash;
use crate::items::Catalog;

const MEMORY_BYTES: u32 = 256 << 20;
const SLOW_TO_READ_BYTES: usize = 4 << 20;

/// Each with its size.
pub(super) type Catalogs = Cache<Hash, (Arc<Catalog>, usize)>;

pub(super) fn cache() -> Catalogs {
    // One that is larger than the bound displaces all others, rather than being read again for each question.
    let weight = |_: &Hash, &(_, bytes): &(_, usize)| bytes.min(MEMORY_BYTES as usize) as u32;
    Cache::builder().max_capacity(MEMORY_BYTES.into()).weigher(weight).eviction_policy(EvictionPolicy::lru()).build()
}

/// Keeps the catalog of a render that has just ended, if it is so large that the first question would wait for it.
pub(super) fn prepare(catalogs: &Catalogs, hash: Hash, bytes: Bytes) {
    let size = bytes.len();
    if size > SLOW_TO_READ_BYTES
        && let Ok(catalog) = Catalog::from_bytes(bytes)
    {
        catalogs.insert(hash, (Arc::new(catalog), size));
    }
}

impl Jobs {
    /// What answers questions about the items of a job that succeeded.
    pub async fn catalog(&self, job: &str) -> Result<Arc<Catalog>> {
        let Some(hash) = self.0.store.catalog_hash(job).await? else {
            self.require_success(job).await?;
            // It has succeeded between the two questions.
            return Box::pin(self.catalog(job)).await;
        };
        if let Some((catalog, _)) = self.0.catalogs.get(&hash) {
            return Ok(catalog);
        }
        let bytes = self.0.store.catalog(job).await?.ok_or_else(|| unknown_job(job))?;
        let size = bytes.len();
        let catalog = Arc::new(self.compute(|_| Catalog::from_bytes(bytes)).await??);
        self.0.catalogs.insert(hash, (catalog.clone(), size));
        Ok(catalog)
    }

    /// The catalog of a snapshot of `job`'s project, or of another job.
    pub async fn earlier_catalog(&self, job: &str, since: &str) -> Result<Arc<Catalog>> {
        let project = self.job_summary(job).await?.project;
        self.catalog(&self.earlier_render(project.as_deref(), since).await?).await
    }
}
