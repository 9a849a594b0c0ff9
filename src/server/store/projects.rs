//! Stored projects: their files and published files.

use bytes::Bytes;
use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;

use super::{Condition, Download, Files, Lease, Result, Store, Time, Transaction, new_id};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;

#[derive(Clone, Debug, Serialize, ToSchema, FromRow)]
pub struct ProjectSummary {
    pub name: String,
    pub created_at: Time,
    pub updated_at: Time,
    /// The id of its newest successful full render.
    pub latest: Option<String>,
    /// The id of its newest job.
    pub last_job: Option<String>,
    /// The id of its newest full render, whatever became of it.
    pub last_full_job: Option<String>,
    /// Whether it has a webhook.
    pub webhook: bool,
    /// How often its sources are read again.
    pub poll_seconds: Option<u64>,
    /// When its linked sheets and Drive folders were last read. Of several times, the earliest.
    pub read_at: Option<Time>,
    /// Why one of them could not be read when it was last asked for.
    #[sqlx(json(nullable))]
    pub read_fault: Option<Diagnostic>,
}

/// What a project's next render starts from.
pub struct ProjectPast {
    pub uids: Bytes,
    pub salt: String,
}

/// A project that has `PollSeconds`, or whose files have changed since that was looked up.
#[derive(FromRow)]
pub struct Polled {
    pub name: String,
    pub revision: i64,
    pub is_stale: bool,
    pub poll_seconds: Option<u64>,
    pub sources: Option<Hash>,
}

impl Store {
    /// Every project by name, or just the one called `only`.
    pub(crate) async fn projects(&self, only: Option<&str>) -> Result<Vec<ProjectSummary>> {
        let query = sqlx::query_as(
            "SELECT name, created_at, updated_at, poll_seconds,
                    job AS latest, webhook_secret NOT NULL AS webhook,
                    (SELECT id FROM jobs WHERE project = name AND accepted ORDER BY seq DESC LIMIT 1) AS last_job,
                    (SELECT id FROM jobs WHERE project = name AND accepted AND is_full ORDER BY seq DESC LIMIT 1)
                        AS last_full_job,
                    (SELECT min(read_at) FROM last_read WHERE project_id = projects.id AND is_used) AS read_at,
                    (SELECT fault FROM last_read WHERE project_id = projects.id AND is_used AND fault NOT NULL
                     ORDER BY link DESC LIMIT 1) AS read_fault
             FROM projects JOIN latest_jobs ON project = name
             WHERE (?1 IS NULL OR name = ?1) AND name NOT GLOB '~*' ORDER BY name",
        );
        Ok(query.bind(only).fetch_all(self.readers()).await?)
    }

    /// The id of a project's newest successful full render.
    pub(crate) async fn latest_job(&self, project: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT job FROM latest_jobs WHERE project = ? AND job NOT NULL");
        Ok(query.bind(project).fetch_optional(self.readers()).await?)
    }

    pub async fn project_file(&self, project: &str, path: &str) -> Result<Option<Download>> {
        self.download("SELECT hash, size FROM project_files WHERE project = ? AND path = ?", &[project, path]).await
    }

    pub(crate) async fn project_past(&self, name: &str) -> Result<ProjectPast> {
        let uids = self.read_named("SELECT uids FROM projects WHERE name = ? AND uids NOT NULL", name).await?;
        let salt = sqlx::query_scalar("SELECT salt FROM projects WHERE name = ?").bind(name).fetch_one(self.readers());
        Ok(ProjectPast { uids: uids.unwrap_or_default(), salt: salt.await? })
    }

    pub(crate) async fn published(&self, name: &str) -> Result<Option<Download>> {
        self.download("SELECT hash, size FROM published WHERE name = ? AND project NOT GLOB '~*'", &[name]).await
    }

    /// The salt changes too, so that no later render brings a withdrawn address back.
    pub(crate) async fn withdraw_published(&self, project: &str, condition: &Condition) -> Result<()> {
        let (mut tx, _) = self.write_project(project, condition).await?;
        let withdraw =
            sqlx::query("DELETE FROM published WHERE project = ?1; UPDATE projects SET salt = ?2 WHERE name = ?1");
        withdraw.bind(project).bind(new_id()).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    pub(crate) async fn polled_projects(&self) -> Result<Vec<Polled>> {
        let query = sqlx::query_as(
            "SELECT name, revision, poll_revision != revision AS is_stale, poll_seconds, sources FROM projects
             WHERE (poll_seconds NOT NULL OR poll_revision != revision) AND name NOT GLOB '~*'",
        );
        Ok(query.fetch_all(self.readers()).await?)
    }

    /// Records the `PollSeconds` that was read from this revision, unless the project has moved on.
    pub(crate) async fn set_poll_seconds(&self, name: &str, revision: i64, seconds: Option<u64>) -> Result<()> {
        let mut tx = self.write_unsynced().await?;
        let update = sqlx::query(
            "UPDATE projects SET poll_seconds = ?, poll_revision = revision WHERE name = ? AND revision = ?",
        );
        update.bind(seconds.map(|seconds| seconds as i64)).bind(name).bind(revision).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}

impl Lease {
    /// A project's files as they are now. There are none if there is no such project.
    pub async fn project_files(&self, name: &str) -> Result<Files> {
        self.files("SELECT path, hash, size FROM project_files WHERE project = ?", name).await
    }
}

pub(super) async fn commit_if(tx: Transaction, rows_changed: u64) -> Result<bool> {
    if rows_changed > 0 {
        tx.commit().await?;
    }
    Ok(rows_changed > 0)
}
