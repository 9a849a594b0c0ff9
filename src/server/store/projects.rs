//! Stored projects: their files and published files.

use bytes::Bytes;
use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;

use super::{Download, Files, Lease, Result, Store, Time, Transaction, new_id, now};
use crate::base::content::{Content, Hash};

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
    #[serde(skip)]
    pub(crate) revision: i64,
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

pub enum FileChange {
    Done {
        existed: bool,
    },
    /// The file was not as the caller expected, and is as it was.
    Refused,
    ProjectUnknown,
}

impl Store {
    /// Every project by name, or just the one called `only`.
    pub(crate) async fn projects(&self, only: Option<&str>) -> Result<Vec<ProjectSummary>> {
        let query = sqlx::query_as(
            "SELECT name, created_at, updated_at, poll_seconds, revision,
                    job AS latest, webhook_secret NOT NULL AS webhook,
                    (SELECT id FROM jobs WHERE project = name AND accepted ORDER BY seq DESC LIMIT 1) AS last_job,
                    (SELECT id FROM jobs WHERE project = name AND accepted AND is_full ORDER BY seq DESC LIMIT 1)
                        AS last_full_job
             FROM projects JOIN latest_jobs ON project = name WHERE ?1 IS NULL OR name = ?1 ORDER BY name",
        );
        Ok(query.bind(only).fetch_all(self.readers()).await?)
    }

    /// The id of a project's newest successful full render.
    pub(crate) async fn latest_job(&self, project: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT job FROM latest_jobs WHERE project = ? AND job NOT NULL");
        Ok(query.bind(project).fetch_optional(self.readers()).await?)
    }

    /// Creates a project or replaces its files. With a `revision`, only if it is still at that one. Gives the new
    /// revision, which is 1 for a new project.
    pub async fn save_project(
        &self,
        name: &str,
        files: &Files,
        poll_seconds: Option<u64>,
        revision: Option<i64>,
    ) -> Result<Option<i64>> {
        files.lease.flush().await?;
        let mut tx = self.write().await?;
        let upsert = sqlx::query_scalar(
            "INSERT INTO projects (name, created_at, updated_at, salt, poll_seconds, poll_revision)
             VALUES (?1, ?2, ?2, ?3, ?4, 1)
             ON CONFLICT DO UPDATE SET updated_at = ?2, poll_seconds = ?4, revision = revision + 1,
                 poll_revision = revision + 1
             RETURNING revision",
        );
        let upsert = upsert.bind(name).bind(now()).bind(new_id()).bind(poll_seconds.map(|seconds| seconds as i64));
        let saved: i64 = upsert.fetch_one(&mut *tx).await?;
        if revision.is_some_and(|revision| saved != revision + 1) {
            return Ok(None);
        }
        sqlx::query(
            "DELETE FROM project_files WHERE project = ?1;
             INSERT INTO project_files SELECT ?1, value ->> 0, value ->> 1, value ->> 2 FROM json_each(?2)",
        )
        .bind(name)
        .bind(files.rows())
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(Some(saved))
    }

    /// Writes one file, whose lease has been flushed, or with no `content` removes it. `expected` judges the hash that
    /// it has now.
    pub(crate) async fn change_file(
        &self,
        project: &str,
        path: &str,
        content: Option<&Content>,
        expected: impl FnOnce(Option<Hash>) -> bool,
    ) -> Result<FileChange> {
        let mut tx = self.write().await?;
        let touch = sqlx::query("UPDATE projects SET updated_at = ?, revision = revision + 1 WHERE name = ?");
        let touched = touch.bind(now()).bind(project).execute(&mut *tx).await?;
        if touched.rows_affected() == 0 {
            return Ok(FileChange::ProjectUnknown);
        }
        let remove = sqlx::query_scalar("DELETE FROM project_files WHERE project = ? AND path = ? RETURNING hash");
        let old: Option<Hash> = remove.bind(project).bind(path).fetch_all(&mut *tx).await?.pop();
        if !expected(old) {
            return Ok(FileChange::Refused);
        }
        if let Some(content) = content {
            let insert = sqlx::query("INSERT INTO project_files VALUES (?, ?, ?, ?)").bind(project).bind(path);
            insert.bind(content.hash).bind(content.size as i64).execute(&mut *tx).await?;
        }
        tx.commit().await?;
        Ok(FileChange::Done { existed: old.is_some() })
    }

    pub async fn project_file(&self, project: &str, path: &str) -> Result<Option<Download>> {
        self.download("SELECT hash, size FROM project_files WHERE project = ? AND path = ?", &[project, path]).await
    }

    /// Removes a project with its jobs, but for those that are pinned. Gives the jobs that had not ended, or `None` if
    /// there is no such project.
    pub(crate) async fn delete_project(&self, name: &str) -> Result<Option<Vec<String>>> {
        let mut tx = self.write().await?;
        let delete = sqlx::query_as(
            "DELETE FROM jobs WHERE project = ? AND id NOT IN (SELECT job FROM pins WHERE job NOT NULL)
             RETURNING id, finished_at IS NULL",
        );
        let jobs: Vec<(String, bool)> = delete.bind(name).fetch_all(&mut *tx).await?;
        let deleted = sqlx::query("DELETE FROM projects WHERE name = ?").bind(name).execute(&mut *tx).await?;
        let unfinished = jobs.into_iter().filter_map(|(id, unfinished)| unfinished.then_some(id)).collect();
        Ok(commit_if(tx, deleted.rows_affected()).await?.then_some(unfinished))
    }

    pub(crate) async fn project_past(&self, name: &str) -> Result<ProjectPast> {
        let uids = self.read_named("SELECT uids FROM projects WHERE name = ? AND uids NOT NULL", name).await?;
        let salt = sqlx::query_scalar("SELECT salt FROM projects WHERE name = ?").bind(name).fetch_one(self.readers());
        Ok(ProjectPast { uids: uids.unwrap_or_default(), salt: salt.await? })
    }

    pub(crate) async fn published(&self, name: &str) -> Result<Option<Download>> {
        self.download("SELECT hash, size FROM published WHERE name = ?", &[name]).await
    }

    /// The salt changes too, so that no later render brings a withdrawn address back. False if there is no
    /// such project.
    pub(crate) async fn withdraw_published(&self, project: &str) -> Result<bool> {
        let mut tx = self.write().await?;
        let withdraw =
            sqlx::query("DELETE FROM published WHERE project = ?1; UPDATE projects SET salt = ?2 WHERE name = ?1");
        let changed = withdraw.bind(project).bind(new_id()).execute(&mut *tx).await?;
        commit_if(tx, changed.rows_affected()).await
    }

    pub(crate) async fn polled_projects(&self) -> Result<Vec<Polled>> {
        let query = sqlx::query_as(
            "SELECT name, revision, poll_revision != revision AS is_stale, poll_seconds, sources FROM projects
             WHERE poll_seconds NOT NULL OR poll_revision != revision",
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
