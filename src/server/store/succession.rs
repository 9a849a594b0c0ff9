//! What became of a file, for a client that never heard the answer to its change.

use sqlx::FromRow;

use super::history::VersionId;
use super::{Result, Store};
use crate::base::content::Hash;

#[derive(FromRow)]
pub struct Succession {
    /// The last version that had the file as it was.
    #[sqlx(flatten)]
    pub before: VersionId,
    /// Of the file that took its place.
    pub next: Hash,
}

impl Store {
    /// None if `path` never had this `hash`, or has it now.
    pub(crate) async fn succession(&self, project: &str, path: &str, hash: Hash) -> Result<Option<Succession>> {
        let query = sqlx::query_as(
            "SELECT versions.revision, versions.seq, later.hash AS next FROM projects
             JOIN file_history AS later ON later.project_id = projects.id AND later.path = ?2 AND later.since = (
                 SELECT max(until) FROM file_history WHERE project_id = projects.id AND path = ?2 AND hash = ?3)
             JOIN versions ON versions.project_id = projects.id AND versions.revision = later.since - 1
             WHERE projects.name = ?1 ORDER BY versions.seq DESC LIMIT 1",
        );
        Ok(query.bind(project).bind(path).bind(hash).fetch_optional(self.readers()).await?)
    }
}
