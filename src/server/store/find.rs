//! Content by its hash alone, for a client that says which state of a file it has read.

use super::{Blob, Lease, Result};
use crate::base::content::{Content, Hash};

impl Lease {
    /// None if the store never had it, or has freed it.
    pub(crate) async fn find(&self, hash: Hash) -> Result<Option<Content>> {
        let query =
            sqlx::query_as("SELECT blob AS hash, sum(length(data)) AS size FROM chunks WHERE blob = ? GROUP BY blob");
        let mut found = self.hold(query.bind(hash).fetch_all(self.store.readers()), |blob: &Blob| blob.hash).await?;
        Ok(found.pop().map(|blob| self.store.content(blob)))
    }
}
