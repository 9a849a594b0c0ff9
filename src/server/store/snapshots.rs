//! A project's snapshots. One that was replaced is a row like any other, under the name `NAME~1`.

use bytes::Bytes;
use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;

use super::projects::commit_if;
use super::{Condition, Result, Store, Time, Transaction};
use crate::base::content::Hash;
use crate::pipeline::{SnapshotUpdate, name_and_age};

#[derive(Clone, Debug, Serialize, ToSchema, FromRow)]
pub struct Snapshot {
    /// That of one which was replaced ends in `~1`, `~2` and so on, newest first.
    pub name: String,
    pub job: String,
    pub created_at: Time,
}

/// The blobs that say what a job made.
#[derive(PartialEq, FromRow)]
struct Made {
    pieces: Hash,
    catalog: Hash,
}

#[derive(FromRow)]
struct Row {
    #[sqlx(flatten)]
    made: Made,
    merged: Option<Vec<u8>>,
}

impl Store {
    /// By name, and then newest first.
    pub(crate) async fn snapshots(&self, project: &str) -> Result<Vec<Snapshot>> {
        let query = sqlx::query_as(
            "SELECT name, job, finished_at AS created_at FROM snapshots JOIN jobs ON id = job
             WHERE snapshots.project = ?",
        );
        let mut snapshots: Vec<Snapshot> = query.bind(project).fetch_all(self.readers()).await?;
        snapshots.sort_by(|one, other| name_and_age(&one.name).cmp(&name_and_age(&other.name)));
        Ok(snapshots)
    }

    /// What the owner of a snapshot's deck has.
    pub(crate) async fn snapshot_pieces(&self, project: &str, name: &str) -> Result<Option<Bytes>> {
        let query = sqlx::query_as("SELECT job, merged FROM snapshots WHERE project = ? AND name = ?");
        let row: Option<(String, Option<Vec<u8>>)> =
            query.bind(project).bind(name).fetch_optional(self.readers()).await?;
        match row {
            Some((_, Some(merged))) => Ok(Some(merged.into())),
            Some((job, None)) => self.pieces(&job).await,
            None => Ok(None),
        }
    }

    /// All cards of the snapshot that this job took, if the job drew only some of them.
    pub(crate) async fn merged_pieces(&self, job: &str) -> Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT merged FROM snapshots WHERE job = ? AND merged NOT NULL ORDER BY name");
        Ok(query.bind(job).fetch_optional(self.readers()).await?)
    }

    /// The name of a snapshot that this job took.
    pub(crate) async fn snapshot_of(&self, job: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT name FROM snapshots WHERE job = ? ORDER BY name");
        Ok(query.bind(job).fetch_optional(self.readers()).await?)
    }

    /// Whether a job that has not ended is to take this snapshot.
    pub(crate) async fn snapshot_is_coming(&self, project: &str, name: &str) -> Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT EXISTS (SELECT 1 FROM jobs
                            WHERE status IN ('queued', 'running') AND project = ? AND request ->> 'snapshot' = ?)",
        );
        Ok(query.bind(project).bind(name).fetch_one(self.readers()).await?)
    }

    /// False unless `job` is a render of this project that succeeded.
    pub(crate) async fn save_snapshot(
        &self,
        project: &str,
        name: &str,
        job: &str,
        condition: &Condition,
    ) -> Result<bool> {
        let mut tx = self.write_snapshot(project, name, condition).await?;
        let is_taken = self.take_snapshot(&mut tx, project, name, job).await?;
        tx.commit().await?;
        Ok(is_taken)
    }

    /// As [`Self::save_snapshot`]. The blobs that it reads need no lease, as the collector would need the writer.
    pub(super) async fn take_snapshot(
        &self,
        tx: &mut Transaction,
        project: &str,
        name: &str,
        job: &str,
    ) -> Result<bool> {
        let query =
            sqlx::query_as("SELECT pieces, catalog FROM jobs WHERE id = ? AND project = ? AND status = 'succeeded'");
        let made: Option<Made> = query.bind(job).bind(project).fetch_optional(&mut **tx).await?;
        let Some(made) = made else { return Ok(false) };
        let query = sqlx::query_as(
            "SELECT pieces, catalog, merged FROM snapshots JOIN jobs ON id = job
             WHERE snapshots.project = ? AND name = ?",
        );
        let present: Option<Row> = query.bind(project).bind(name).fetch_optional(&mut **tx).await?;
        let merged = match present {
            None => None,
            Some(present) if present.made == made => present.merged,
            Some(present) => self.make_way(tx, project, name, present, made.pieces).await?,
        };
        let replace = sqlx::query("INSERT OR REPLACE INTO snapshots (project, name, job, merged) VALUES (?, ?, ?, ?)");
        replace.bind(project).bind(name).bind(job).bind(merged).execute(&mut **tx).await?;
        Ok(true)
    }

    /// Moves the `present` snapshot aside for a render with these `pieces`. Gives the new row's `merged`.
    async fn make_way(
        &self,
        tx: &mut Transaction,
        project: &str,
        name: &str,
        present: Row,
        pieces: Hash,
    ) -> Result<Option<Vec<u8>>> {
        let present = match present.merged {
            Some(merged) => merged.into(),
            None => self.read_plain(present.made.pieces).await?,
        };
        let render = self.read_plain(pieces).await?;
        let query = sqlx::query_scalar("SELECT name FROM snapshots WHERE project = ?");
        let names: Vec<String> = query.bind(project).fetch_all(&mut **tx).await?;
        let name = name.to_owned();
        let exists = move |name: &str| names.iter().any(|known| known == name);
        let update = tokio::task::spawn_blocking(move || SnapshotUpdate::new(&name, render, Some(&present), exists));
        let SnapshotUpdate { moves, record } = update.await.map_err(std::io::Error::from)?;
        for (from, to) in moves {
            let rename = sqlx::query("UPDATE snapshots SET name = ? WHERE project = ? AND name = ?");
            rename.bind(to).bind(project).bind(from).execute(&mut **tx).await?;
        }
        Ok((Hash::of(&record) != pieces).then(|| record.into()))
    }

    /// False if there was none.
    pub(crate) async fn delete_snapshot(&self, project: &str, name: &str, condition: &Condition) -> Result<bool> {
        let mut tx = self.write_snapshot(project, name, condition).await?;
        let delete = sqlx::query("DELETE FROM snapshots WHERE project = ? AND name = ?").bind(project).bind(name);
        let deleted = delete.execute(&mut *tx).await?;
        commit_if(tx, deleted.rows_affected()).await
    }

    /// Takes the writer, if the project and this snapshot of it meet the condition.
    pub(super) async fn write_snapshot(&self, project: &str, name: &str, condition: &Condition) -> Result<Transaction> {
        let (mut tx, head) = self.write_project(project, &Condition::default()).await?;
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM snapshots WHERE project = ? AND name = ?)");
        let exists = query.bind(project).bind(name).fetch_one(&mut *tx).await?;
        condition.require_part(name, &[head.hash], exists)?;
        Ok(tx)
    }
}
