//! Which old versions go.

use sqlx::types::Json;

use super::{Result, Store};

/// For this long after `store.keep_days`, the last version of each day stays. Later, the last of each month.
const DAILY_MS: i64 = 90 * 86_400_000;
const VERSIONS_AT_ONCE: usize = 200;

/// The newest version is the last of its day and month, so it is never among these.
const SUPERSEDED: &str = "
    SELECT seq FROM (
        SELECT seq, at, row_number() OVER (
            PARTITION BY project_id, strftime(iif(at < ?2, '%Y-%m', '%Y-%m-%d'), at / 1000, 'unixepoch')
            ORDER BY revision DESC, seq DESC) AS from_last
        FROM versions)
    WHERE at < ?1 AND from_last > 1
      AND seq IN (SELECT seq FROM versions WHERE label IS NULL AND NOT is_played)";

impl Store {
    /// Thins out the versions from before `time`. A job keeps its version, and a snapshot keeps its job.
    pub(super) async fn thin_versions(&self, time: i64) -> Result<()> {
        let query = sqlx::query_scalar(SUPERSEDED).bind(time).bind(time.saturating_sub(DAILY_MS));
        let superseded: Vec<i64> = query.fetch_all(self.readers()).await?;
        for some in superseded.chunks(VERSIONS_AT_ONCE) {
            let mut tx = self.write_unsynced().await?;
            let delete = sqlx::query_scalar(
                "DELETE FROM versions WHERE seq IN (SELECT value FROM json_each(?))
                   AND label IS NULL AND NOT is_played
                   AND seq NOT IN (SELECT project_version FROM jobs WHERE project_version NOT NULL)
                   AND hash NOT IN (SELECT version FROM jobs WHERE status IN ('queued', 'running') AND version NOT NULL)
                 RETURNING project_id",
            );
            let projects: Vec<String> = delete.bind(Json(some)).fetch_all(&mut *tx).await?;
            sqlx::query(
                "DELETE FROM file_history WHERE project_id IN (SELECT value FROM json_each(?)) AND NOT EXISTS (
                     SELECT 1 FROM versions
                     WHERE project_id = file_history.project_id AND revision >= since AND revision < until)",
            )
            .bind(Json(projects))
            .execute(&mut *tx)
            .await?;
            tx.commit().await?;
        }
        Ok(())
    }
}
