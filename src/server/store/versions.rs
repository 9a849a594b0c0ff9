//! Sets of input files, and the immutable versions that jobs and campaigns keep of them.

use sqlx::FromRow;
use sqlx::types::Json;

use super::{Blob, Lease, Result, Store, Transaction};
use crate::base::content::Hash;
use crate::base::project::Project;

/// A project whose files are in the store, and stay there for as long as this lasts.
#[derive(Clone)]
pub struct Files {
    pub project: Project,
    pub lease: Lease,
}

#[derive(FromRow)]
pub(super) struct FileRow {
    pub path: String,
    #[sqlx(flatten)]
    pub blob: Blob,
}

impl Files {
    /// With `changes` in place of the files that they share a path with. Their lease must outlast the result.
    pub(crate) fn with(mut self, changes: &Self) -> Self {
        for (path, content) in changes.project.entries() {
            self.project.insert(path.to_owned(), content.clone());
        }
        self
    }

    /// Path, hash and size of each file, for `json_each`: one statement then writes them all.
    pub(super) fn rows(&self) -> Json<Vec<(&str, Hash, u64)>> {
        Json(self.project.entries().map(|(path, content)| (path, content.hash, content.size)).collect())
    }
}

impl Lease {
    /// The files that `query` finds for `owner`.
    pub(super) async fn files(&self, query: &'static str, owner: &str) -> Result<Files> {
        let query = sqlx::query_as(query).bind(owner).fetch_all(self.store.readers());
        let rows = self.hold(query, |row: &FileRow| row.blob.hash).await?;
        let project = rows.into_iter().map(|row| (row.path, self.store.content(row.blob))).collect();
        Ok(Files { project, lease: self.clone() })
    }
}

impl Store {
    /// The files of a version that a job or a pin keeps.
    pub(crate) async fn version(&self, version: Hash) -> Result<Files> {
        self.lease().files("SELECT path, hash, size FROM version_files WHERE version = ?", &version.to_string()).await
    }
}

/// Records the files as a version. It lasts while a job or a pin refers to it.
pub(super) async fn freeze(tx: &mut Transaction, files: &Files) -> Result<Hash> {
    let version = files.project.hash();
    sqlx::query(
        "INSERT INTO version_files SELECT ?1, value ->> 0, value ->> 1, value ->> 2 FROM json_each(?2)
         WHERE NOT EXISTS (SELECT 1 FROM version_files WHERE version = ?1)",
    )
    .bind(version)
    .bind(files.rows())
    .execute(&mut **tx)
    .await?;
    Ok(version)
}

/// Keeps the files, and the job with its outputs, for `owner`, in place of what it had pinned. Gives their version.
pub async fn pin(tx: &mut Transaction, owner: &str, files: &Files, job: Option<&str>) -> Result<Hash> {
    let version = freeze(tx, files).await?;
    let replace = sqlx::query("INSERT OR REPLACE INTO pins (owner, version, job) VALUES (?, ?, ?)");
    replace.bind(owner).bind(version).bind(job).execute(&mut **tx).await?;
    // The rules and the cards may be of two versions of the project. Both stay in its history.
    let played = sqlx::query(
        "UPDATE versions SET is_played = 1 WHERE seq IN (
             (SELECT project_version FROM jobs WHERE id = ?3),
             (SELECT seq FROM versions WHERE project_id = (SELECT project_id FROM campaigns WHERE id = ?1) AND hash = ?2
              ORDER BY revision DESC, seq DESC LIMIT 1))",
    );
    played.bind(owner).bind(version).bind(job).execute(&mut **tx).await?;
    Ok(version)
}

pub async fn unpin(tx: &mut Transaction, owner: &str) -> Result<()> {
    sqlx::query("DELETE FROM pins WHERE owner = ?").bind(owner).execute(&mut **tx).await?;
    Ok(())
}
