//! Jobs as their owners see them.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, FromRow};
use utoipa::ToSchema;

use super::versions::FileRow;
use super::{Blob, Download, Result, Store, Time, now};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::project::url_path;
use crate::pipeline::{Options, Stats};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Running,
    Succeeded,
    Failed,
    Cancelled,
}

impl Status {
    pub(crate) fn is_final(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }
}

/// What started a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Cause {
    Request,
    Hook,
    Poll,
    Refresh,
}

/// What a job was asked to do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub options: Options,
    pub snapshot: Option<String>,
    pub changed_since: Option<String>,
    pub callback: Option<String>,
}

impl Request {
    /// Whether it gives the outputs that the project itself asks for, and so may become its latest render.
    pub(crate) fn is_full(&self) -> bool {
        self.options.is_full() && self.changed_since.is_none()
    }
}

#[derive(Clone, Debug, Serialize, ToSchema, FromRow)]
pub struct Job {
    pub id: String,
    pub status: Status,
    /// The stored project that it renders.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    pub cause: Cause,
    #[sqlx(flatten)]
    pub progress: Progress,
    #[sqlx(json)]
    pub stats: Stats,
    #[sqlx(json)]
    pub diagnostics: Vec<Diagnostic>,
    /// Empty until it has succeeded. Lists of jobs leave it out.
    #[sqlx(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<JobFile>>,
    pub created_at: Time,
    pub started_at: Option<Time>,
    pub finished_at: Option<Time>,
    #[sqlx(json(nullable))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callback: Option<CallbackState>,
    #[serde(skip)]
    pub(crate) seq: i64,
}

/// Counted in items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema, FromRow)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct JobFile {
    pub path: String,
    pub url: String,
    pub bytes: u64,
}

impl JobFile {
    /// The file at `path` below the route `folder`.
    pub fn new(folder: &str, path: String, bytes: u64) -> Self {
        Self { url: format!("{folder}/{}", url_path(&path)), path, bytes }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CallbackState {
    pub status: CallbackStatus,
    pub attempts: u32,
    /// Why the last attempt failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum CallbackStatus {
    Pending,
    Delivered,
    Failed,
}

const SELECT_JOB: &str = "
    SELECT seq, id, status, cause, done, total, stats, diagnostics, created_at, started_at, finished_at,
           iif(project GLOB '~*', NULL, project) AS project,
           iif(callback_status IS NULL, NULL,
               json_object('status', callback_status, 'attempts', callback_attempts, 'error', callback_error))
                   AS callback
    FROM shown_jobs WHERE accepted";

impl Store {
    /// Without its files.
    pub async fn job(&self, id: &str) -> Result<Option<Job>> {
        let query = sqlx::query_as(AssertSqlSafe(format!("{SELECT_JOB} AND id = ?")));
        Ok(query.bind(id).fetch_optional(self.readers()).await?)
    }

    /// Ordered by path.
    pub(crate) async fn job_files(&self, job: &Job) -> Result<Vec<JobFile>> {
        if job.status != Status::Succeeded {
            return Ok(Vec::new());
        }
        // As one value, because each row would cross between threads on its own.
        let query = sqlx::query_scalar(
            "SELECT json_group_array(json_array(path, size) ORDER BY path) FROM outputs WHERE job = ?",
        );
        let Json(files): Json<Vec<(String, u64)>> = query.bind(job.seq).fetch_one(self.readers()).await?;
        let folder = format!("/jobs/{}/files", job.id);
        Ok(files.into_iter().map(|(path, size)| JobFile::new(&folder, path, size)).collect())
    }

    /// Newest first, from just below the position `before`.
    pub(crate) async fn jobs(
        &self,
        project: Option<&str>,
        status: Option<Status>,
        before: i64,
        most: u32,
    ) -> Result<Vec<Job>> {
        let of_project = if project.is_some() { "project = ?1" } else { "?1 IS NULL" };
        let query = format!(
            "{SELECT_JOB} AND {of_project} AND (?2 IS NULL OR status = ?2) AND seq < ?3 ORDER BY seq DESC LIMIT ?4"
        );
        let query = sqlx::query_as(AssertSqlSafe(query)).bind(project).bind(status).bind(before).bind(most);
        Ok(query.fetch_all(self.readers()).await?)
    }

    pub async fn job_status(&self, id: &str) -> Result<Option<Status>> {
        let query = sqlx::query_scalar("SELECT status FROM shown_jobs WHERE id = ?");
        Ok(query.bind(id).fetch_optional(self.readers()).await?)
    }

    /// Whether a job was given other files than its project has now. An edit may land while the job is being queued.
    pub(crate) async fn has_other_files(&self, job: &str) -> Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT EXISTS (SELECT 1 FROM jobs JOIN projects ON name = project
                            JOIN versions ON project_id = projects.id AND versions.revision = projects.revision
                            WHERE jobs.id = ? AND jobs.version != versions.hash)",
        );
        Ok(query.bind(job).fetch_one(self.readers()).await?)
    }

    pub(crate) async fn job_counts(&self) -> Result<Vec<(String, i64)>> {
        Ok(sqlx::query_as("SELECT status, count(*) FROM jobs GROUP BY status").fetch_all(self.readers()).await?)
    }

    pub async fn output(&self, job: &str, path: &str) -> Result<Option<Download>> {
        let query = "SELECT hash, size FROM outputs JOIN shown_jobs ON job = seq WHERE id = ? AND path = ?";
        self.download(query, &[job, path]).await
    }

    /// Every output of a job, ordered by path.
    pub(crate) async fn outputs(&self, job: &str) -> Result<Vec<(String, Download)>> {
        let lease = self.lease();
        let query =
            sqlx::query_as("SELECT path, hash, size FROM outputs JOIN jobs ON job = seq WHERE id = ? ORDER BY path");
        let rows = lease.hold(query.bind(job).fetch_all(self.readers()), |row: &FileRow| row.blob.hash).await?;
        Ok(rows.into_iter().map(|row| (row.path, Download::new(lease.clone(), row.blob))).collect())
    }

    /// The hash of the catalog of a job that succeeded.
    pub(crate) async fn catalog_hash(&self, job: &str) -> Result<Option<Hash>> {
        let query = sqlx::query_scalar("SELECT catalog FROM shown_jobs WHERE id = ? AND catalog NOT NULL");
        Ok(query.bind(job).fetch_optional(self.readers()).await?)
    }

    pub(crate) async fn catalog(&self, job: &str) -> Result<Option<Bytes>> {
        self.read_named("SELECT catalog FROM jobs WHERE id = ? AND catalog NOT NULL", job).await
    }

    /// What the owner of a job's deck has.
    pub(crate) async fn pieces(&self, job: &str) -> Result<Option<Bytes>> {
        self.read_named("SELECT pieces FROM jobs WHERE id = ? AND pieces NOT NULL", job).await
    }

    /// Ends a job that has not ended. Its worker can no longer store a result.
    pub(crate) async fn cancel_job(&self, id: &str) -> Result<()> {
        let mut tx = self.write().await?;
        sqlx::query("UPDATE jobs SET status = 'cancelled', finished_at = ? WHERE id = ? AND finished_at IS NULL")
            .bind(now())
            .bind(id)
            .execute(&mut *tx)
            .await?;
        Ok(tx.commit().await?)
    }

    /// False if there is no such job, or if it is pinned or a snapshot's.
    pub async fn delete_job(&self, id: &str) -> Result<bool> {
        let mut tx = self.write().await?;
        let delete = sqlx::query(
            "DELETE FROM jobs WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM pins WHERE job = ?1)
                                            AND NOT EXISTS (SELECT 1 FROM snapshots WHERE job = ?1)",
        );
        let deleted = delete.bind(id).execute(&mut *tx).await?.rows_affected();
        tx.commit().await?;
        Ok(deleted > 0)
    }

    /// The blob whose hash and size `query` finds.
    pub(super) async fn download(&self, query: &'static str, arguments: &[&str]) -> Result<Option<Download>> {
        let lease = self.lease();
        let query = arguments.iter().fold(sqlx::query_as(query), |query, argument| query.bind(*argument));
        let found = lease.hold(query.fetch_all(self.readers()), |blob: &Blob| blob.hash).await?;
        Ok(found.first().map(|&blob| Download::new(lease, blob)))
    }

    /// The bytes of the plain blob whose hash `query` finds.
    pub(super) async fn read_named(&self, query: &'static str, owner: &str) -> Result<Option<Bytes>> {
        let lease = self.lease();
        let query = sqlx::query_scalar(query).bind(owner).fetch_all(self.readers());
        match lease.hold(query, |hash: &Hash| *hash).await?.pop() {
            Some(hash) => Ok(Some(self.read_plain(hash).await?)),
            None => Ok(None),
        }
    }
}
