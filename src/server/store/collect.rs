//! Giving disk back: old jobs, versions and trash expire, blobs that nothing refers to go, and the file shrinks.
//!
//! Every step that needs the writer is short, so that other work goes on meanwhile.

use std::time::Duration;

use sqlx::types::Json;
use sqlx::{ConnectOptions, Connection};

use super::open::options;
use super::{Result, Store};
use crate::base::content::Hash;

const BLOBS_AT_ONCE: usize = 64;
const LONG_LOG_BYTES: u64 = 192 << 20;

/// The parts of a composite that is itself garbage count as used. They go in the next round.
const GARBAGE: &str = "
    SELECT blob FROM chunks WHERE seq = 0 UNION SELECT blob FROM segments WHERE seq = 0
    EXCEPT SELECT part FROM segments
    EXCEPT SELECT hash FROM outputs
    EXCEPT SELECT hash FROM version_files
    EXCEPT SELECT hash FROM file_history
    EXCEPT SELECT value ->> 'hash' FROM versions, json_each(sheets)
    EXCEPT SELECT uids FROM versions
    EXCEPT SELECT hash FROM published
    EXCEPT SELECT hash FROM fetched
    EXCEPT SELECT hash FROM last_read
    EXCEPT SELECT uids FROM projects
    EXCEPT SELECT pieces FROM jobs
    EXCEPT SELECT catalog FROM jobs";

impl Store {
    /// Removes the trash, jobs and versions from before `time`, unless they are still needed, and then all that is unused.
    pub async fn collect(&self, time: i64) -> Result<()> {
        let _alone = self.0.collecting.lock().await;
        self.expire_trash(time).await?;
        while self.expire(time).await? > 0 {}
        self.thin_versions(time).await?;
        for _composites_then_their_parts in 0..2 {
            self.0.pins.start_sparing();
            let swept = self.sweep().await;
            self.0.pins.stop_sparing();
            swept?;
        }
        self.shrink().await
    }

    async fn expire(&self, time: i64) -> Result<u64> {
        let mut tx = self.write_unsynced().await?;
        let expire = sqlx::query(
            "DELETE FROM jobs WHERE seq IN (
                 SELECT seq FROM jobs WHERE (finished_at < ?1 OR seq IN replaced_jobs)
                 AND callback_status IS NOT 'pending' AND id NOT IN (
                     SELECT job FROM latest_jobs WHERE job NOT NULL
                     UNION SELECT job FROM snapshots
                     UNION SELECT job FROM pins WHERE job NOT NULL
                     UNION SELECT request ->> 'changed_since' AS base FROM jobs
                           WHERE status IN ('queued', 'running') AND base NOT NULL)
                 LIMIT 100);
             DELETE FROM hook_calls WHERE at < ?1;
             DELETE FROM fetched WHERE at < ?1;
             DELETE FROM version_files WHERE version IN (
                 SELECT version FROM version_files EXCEPT SELECT version FROM jobs EXCEPT SELECT version FROM pins
                 LIMIT 100)",
        );
        let expired = expire.bind(time).execute(&mut *tx).await?.rows_affected();
        tx.commit().await?;
        Ok(expired)
    }

    async fn sweep(&self) -> Result<()> {
        let garbage: Vec<Hash> = sqlx::query_scalar(GARBAGE).fetch_all(self.readers()).await?;
        for some in garbage.chunks(BLOBS_AT_ONCE) {
            // A lease that writes one of these after the check below writes it anew, once it has the writer.
            let mut tx = self.write_unsynced().await?;
            let _no_lookups = self.0.pins.gate.write().await;
            let unused: Vec<&Hash> = some.iter().filter(|hash| !self.0.pins.is_spared(hash)).collect();
            sqlx::query(
                "DELETE FROM reusable WHERE hash IN (SELECT value FROM json_each(?1));
                 DELETE FROM segments WHERE blob IN (SELECT value FROM json_each(?1));
                 DELETE FROM chunks WHERE blob IN (SELECT value FROM json_each(?1))",
            )
            .bind(Json(unused))
            .execute(&mut *tx)
            .await?;
            tx.commit().await?;
        }
        Ok(())
    }

    /// Moves used pages into the gaps. The file is cut short at the next checkpoint.
    async fn shrink(&self) -> Result<()> {
        loop {
            // Moved pages go through the log, so shrinking needs some disk before it gives any back.
            if self.0.folder.ensure_log_can_grow().is_err() {
                self.checkpoint(Duration::ZERO).await?;
            }
            let mut tx = self.write_unsynced().await?;
            let free: i64 = sqlx::query_scalar("PRAGMA freelist_count").fetch_one(&mut *tx).await?;
            if free == 0 || self.0.folder.ensure_log_can_grow().is_err() {
                return Ok(());
            }
            sqlx::raw_sql("PRAGMA incremental_vacuum(64)").execute(&mut *tx).await?;
            let left: i64 = sqlx::query_scalar("PRAGMA freelist_count").fetch_one(&mut *tx).await?;
            tx.commit().await?;
            if left >= free {
                return Ok(());
            }
        }
    }

    /// Folds the log into the database when it is long, and empties it too when nothing has been written for `quiet`.
    /// So a usual job never shares the machine with a checkpoint, and a huge one leaves the writer little to fold.
    pub async fn checkpoint(&self, quiet: Duration) -> Result<()> {
        let log = std::fs::metadata(self.0.folder.log())?;
        let is_quiet = !log.modified()?.elapsed().is_ok_and(|since| since < quiet);
        // The copying holds up neither readers nor the writer. Emptying the log does hold up the writer, so it waits
        // for nobody, and is left for the next time if the store is in use.
        let steps = match log.len() {
            1.. if is_quiet => "PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)",
            LONG_LOG_BYTES.. => "PRAGMA wal_checkpoint(PASSIVE)",
            _ => return Ok(()),
        };
        let mut connection = options(&self.0.folder).busy_timeout(Duration::ZERO).connect().await?;
        sqlx::raw_sql(steps).execute(&mut connection).await?;
        Ok(connection.close().await?)
    }
}
