//! The catalogs of finished jobs, kept in memory while they are being asked about.

use std::sync::Arc;

use bytes::Bytes;

use super::{Jobs, Result, unknown_job};
use crate::base::cache::{Caches, Reusable, Shelf};
use crate::base::content::Hash;
use crate::data::items::Catalog;

const SLOW_TO_READ_BYTES: usize = 4 << 20;

impl Reusable for Catalog {
    const SHELF: Shelf = Shelf::Catalogs;

    fn bytes(&self) -> usize {
        self.stored_bytes()
    }
}

/// Keeps the catalog of a render that has just ended, if it is so large that the first question would wait for it.
pub(super) fn prepare(caches: &Caches, hash: Hash, bytes: Bytes) {
    if bytes.len() > SLOW_TO_READ_BYTES
        && let Ok(catalog) = Catalog::from_bytes(bytes)
    {
        caches.keep(hash, catalog);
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
        if let Some(catalog) = self.0.caches.get(hash) {
            return Ok(catalog);
        }
        let bytes = self.0.store.catalog(job).await?.ok_or_else(|| unknown_job(job))?;
        let catalog = self.compute(|_| Catalog::from_bytes(bytes)).await??;
        Ok(self.0.caches.keep(hash, catalog))
    }

    /// The catalog of a snapshot of `job`'s project, or of another job.
    pub async fn earlier_catalog(&self, job: &str, since: &str) -> Result<Arc<Catalog>> {
        let project = self.job_summary(job).await?.project;
        self.catalog(&self.earlier_render(project.as_deref(), since).await?).await
    }
}
