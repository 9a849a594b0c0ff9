//! The `jobs` table as a queue: adding, claiming and ending.

use sqlx::FromRow;
use sqlx::types::Json;

use super::versions::freeze;
use super::{
    CallbackStatus, Cause, Files, Outputs, Progress, Reading, Request, Result, Status, Store, Transaction, names,
    new_id, now, readings,
};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::pipeline::{Sources, Stats};

/// A job that has been running at this many crashes is taken for their cause.
const MOST_ATTEMPTS: u32 = 3;

pub struct NewJob<'a> {
    pub id: &'a str,
    pub project: Option<&'a str>,
    pub files: &'a Files,
    pub request: &'a Request,
    pub idempotency_key: Option<&'a str>,
}

impl Request {
    /// Whether it is the render with which an open studio keeps up with the files. Its key says so.
    pub(crate) fn is_passing(&self, project: Option<&str>, idempotency_key: Option<&str>) -> bool {
        let Some((project, key)) = project.zip(idempotency_key) else { return false };
        let asks_for_more = !self.is_full() || self.snapshot.is_some() || self.callback.is_some();
        key.starts_with(&format!("studio {project} ")) && !asks_for_more
    }
}

pub enum Admission {
    New,
    /// This job stands for the request, which was made before.
    Repeat(String),
    /// The idempotency key was used for another request.
    KeyReused,
    QueueFull,
    ProjectUnknown,
}

/// A job that a worker has taken.
#[derive(Clone, FromRow)]
pub struct Claim {
    pub id: String,
    pub project: Option<String>,
    pub cause: Cause,
    /// `None` for a job that reads its project when it starts.
    pub version: Option<Hash>,
    #[sqlx(json)]
    pub request: Request,
    /// Nobody was promised it, so it goes when a newer render has succeeded.
    pub is_passing: bool,
    pub(super) seq: i64,
}

pub struct Ending {
    pub progress: Progress,
    pub diagnostics: Diagnostics,
    pub success: Option<Success>,
}

/// The hashes are of blobs that the lease of `outputs` holds.
pub struct Success {
    pub outputs: Outputs,
    pub stats: Stats,
    pub pieces: Hash,
    pub catalog: Hash,
    pub uids: Option<Hash>,
    pub sources: Sources,
    /// For a stored project.
    pub reading: Option<Reading>,
}

impl Store {
    /// Queues a job. A worker may start on it while its files are still being written, but it is not promised, and
    /// no crash is survived, until [`Store::accept`].
    pub async fn enqueue(&self, job: &NewJob<'_>, most_queued: u64) -> Result<Admission> {
        let request = serde_json::to_string(job.request).map_err(std::io::Error::from)?;
        let subject = job.project.map_or_else(|| job.files.project.hash().to_string(), |name| format!("/{name}"));
        let fingerprint = Hash::of_parts([&subject, &request]);
        let mut tx = self.write_unsynced().await?;
        if let Some(key) = job.idempotency_key {
            let query = sqlx::query_as("SELECT id, fingerprint = ? FROM jobs WHERE idempotency_key = ?");
            match query.bind(fingerprint).bind(key).fetch_optional(&mut *tx).await? {
                Some((first, true)) => return Ok(Admission::Repeat(first)),
                Some((_, false)) => return Ok(Admission::KeyReused),
                None => {}
            }
        }
        if let Some(refusal) = refusal(&mut tx, job.project, most_queued).await? {
            return Ok(refusal);
        }
        let version = freeze(&mut tx, job.files).await?;
        sqlx::query(
            "INSERT INTO jobs (id, project, cause, accepted, request, is_full, version, idempotency_key, fingerprint,
                               created_at, callback_status, stats, is_passing)
             VALUES (?, ?, 'request', 0, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(job.id)
        .bind(job.project)
        .bind(request)
        .bind(job.request.is_full())
        .bind(version)
        .bind(job.idempotency_key)
        .bind(fingerprint)
        .bind(now())
        .bind(job.request.callback.as_ref().map(|_| CallbackStatus::Pending))
        .bind(Json(Stats::default()))
        .bind(job.request.is_passing(job.project, job.idempotency_key))
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(Admission::New)
    }

    pub(crate) async fn knows_key(&self, idempotency_key: &str) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM jobs WHERE idempotency_key = ?)");
        Ok(query.bind(idempotency_key).fetch_one(self.readers()).await?)
    }

    /// Makes a job durable, once its files have been flushed.
    pub async fn accept(&self, id: &str) -> Result<()> {
        let mut tx = self.write().await?;
        sqlx::query("UPDATE jobs SET accepted = 1 WHERE id = ?").bind(id).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    /// Takes the oldest job that may start. A project's jobs run one at a time, in order. So do jobs on their last
    /// attempt, so that one which crashes the server is not the end of those that ran beside it.
    ///
    /// `taken` is called before anybody else can see the claim, so that no cancellation falls between the two.
    pub async fn claim<T>(&self, taken: impl FnOnce(Claim) -> T) -> Result<Option<T>> {
        let mut tx = self.write_unsynced().await?;
        let claim = sqlx::query_as(
            "UPDATE jobs SET status = 'running', attempts = attempts + 1, started_at = ?1
             WHERE seq = (
                 SELECT min(seq) FROM (
                     SELECT min(seq) AS seq FROM jobs WHERE status = 'queued' AND project IS NULL
                     UNION ALL
                     SELECT min(seq) FROM jobs WHERE status = 'queued' AND project NOT NULL GROUP BY project
                 ) JOIN jobs AS next USING (seq)
                 WHERE not_before <= ?1
                   AND NOT EXISTS (SELECT 1 FROM jobs WHERE status = 'running' AND project = next.project)
                   AND (attempts + 1 < ?2
                        OR NOT EXISTS (SELECT 1 FROM jobs WHERE status = 'running' AND attempts >= ?2)))
             RETURNING seq, id, project, cause, version, request, is_passing",
        );
        let claim = claim.bind(now()).bind(MOST_ATTEMPTS).fetch_all(&mut *tx).await?.pop();
        let taken = claim.map(taken);
        tx.commit().await?;
        Ok(taken)
    }

    /// When the next job that was held back past `time` may start.
    pub(crate) async fn next_release(&self, time: i64) -> Result<Option<i64>> {
        let query = sqlx::query_scalar("SELECT min(not_before) FROM jobs WHERE status = 'queued' AND not_before > ?");
        Ok(query.bind(time).fetch_one(self.readers()).await?)
    }

    /// Stores a job's result, all at once. Nothing is stored if it was cancelled or deleted meanwhile.
    pub async fn finish(&self, claim: &Claim, ending: &Ending) -> Result<()> {
        let success = ending.success.as_ref();
        if let Some(success) = success {
            success.outputs.lease.flush().await?;
        }
        let mut tx = self.write().await?;
        let update = sqlx::query(
            "UPDATE jobs SET status = ?, finished_at = ?, done = ?, total = ?, diagnostics = ?, stats = ?, pieces = ?,
                             catalog = ?
             WHERE seq = ? AND status = 'running'",
        )
        .bind(if success.is_some() { Status::Succeeded } else { Status::Failed })
        .bind(now())
        .bind(ending.progress.done as i64)
        .bind(ending.progress.total as i64)
        .bind(Json(&ending.diagnostics[..]))
        .bind(Json(success.map(|success| success.stats).unwrap_or_default()))
        .bind(success.map(|success| success.pieces))
        .bind(success.map(|success| success.catalog))
        .bind(claim.seq);
        let was_running = update.execute(&mut *tx).await?.rows_affected() == 1;
        if was_running && let Some(success) = success {
            let claim = &names::follow(&mut tx, claim).await?;
            readings::record(&mut tx, claim, success).await?;
            success.outputs.record(&mut tx, claim).await?;
            advance_project(&mut tx, claim, success).await?;
            if let (Some(project), Some(name)) = (&claim.project, &claim.request.snapshot) {
                self.take_snapshot(&mut tx, project, name, &claim.id).await?;
            }
        }
        Ok(tx.commit().await?)
    }

    /// Puts back a job that the server stopped on purpose, which does not count against it.
    pub async fn release(&self, claim: &Claim) -> Result<()> {
        let mut tx = self.write().await?;
        sqlx::query(
            "UPDATE jobs SET status = 'queued', attempts = attempts - 1, started_at = NULL
             WHERE seq = ? AND status = 'running'",
        )
        .bind(claim.seq)
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }

    /// Tidies up after a server that was cut off. Call it before any worker starts.
    pub async fn recover(&self) -> Result<()> {
        let message = format!("The server stopped {MOST_ATTEMPTS} times while it ran this job, so it was given up.");
        let given_up =
            Diagnostic::new(Code::JobInterrupted, message).hint("It may need more memory than the server has.");
        let mut tx = self.write().await?;
        sqlx::query(
            "DELETE FROM jobs WHERE NOT accepted AND status != 'succeeded';
             UPDATE jobs SET accepted = 1 WHERE NOT accepted;
             UPDATE jobs SET status = 'failed', finished_at = ?, diagnostics = ?
             WHERE status = 'running' AND attempts >= ?;
             UPDATE jobs SET status = 'queued', started_at = NULL WHERE status = 'running';
             UPDATE jobs SET callback_due = 0 WHERE callback_status = 'pending'",
        )
        .bind(now())
        .bind(Json([given_up]))
        .bind(MOST_ATTEMPTS)
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }
}

async fn refusal(tx: &mut Transaction, project: Option<&str>, most_queued: u64) -> Result<Option<Admission>> {
    let query = sqlx::query_as(
        "SELECT (SELECT count(*) FROM jobs WHERE status = 'queued'),
                ?1 IS NULL OR EXISTS (SELECT 1 FROM projects WHERE name = ?1)",
    );
    let (queued, project_known): (u64, bool) = query.bind(project).fetch_one(&mut **tx).await?;
    Ok(match project_known {
        true => (queued >= most_queued).then_some(Admission::QueueFull),
        false => Some(Admission::ProjectUnknown),
    })
}

/// The job that will show a change to a project's sources: its last one if that is waiting to read them,
/// else a new one.
pub(super) async fn join_or_queue(
    tx: &mut Transaction,
    project: &str,
    cause: Cause,
    most_queued: u64,
) -> Result<Result<String, Admission>> {
    /// Such jobs start at least this far apart, so that a burst of edits costs few renders however quick they are.
    const PAUSE_MS: i64 = 1000;
    // A webhook's caller is told the job's id, and may come for it later.
    let is_passing = cause != Cause::Hook;
    let query = sqlx::query_as(
        "SELECT id, status, started_at, version IS NULL FROM jobs WHERE project = ? ORDER BY seq DESC LIMIT 1",
    );
    let last: Option<(String, Status, Option<i64>, bool)> = query.bind(project).fetch_optional(&mut **tx).await?;
    let not_before = match last {
        Some((id, Status::Queued, _, true)) => {
            let promise = sqlx::query("UPDATE jobs SET is_passing = is_passing AND ? WHERE id = ?");
            promise.bind(is_passing).bind(&id).execute(&mut **tx).await?;
            return Ok(Ok(id));
        }
        Some((_, _, Some(started_at), true)) => started_at.min(now()) + PAUSE_MS,
        _ => 0,
    };
    if let Some(refusal) = refusal(tx, Some(project), most_queued).await? {
        return Ok(Err(refusal));
    }
    let id = new_id();
    sqlx::query(
        "INSERT INTO jobs (id, project, cause, accepted, request, is_full, not_before, created_at, stats, is_passing)
         VALUES (?, ?, ?, 1, '{}', 1, ?, ?, ?, ?)",
    )
    .bind(&id)
    .bind(project)
    .bind(cause)
    .bind(not_before)
    .bind(now())
    .bind(Json(Stats::default()))
    .bind(is_passing)
    .execute(&mut **tx)
    .await?;
    Ok(Ok(id))
}

async fn advance_project(tx: &mut Transaction, claim: &Claim, success: &Success) -> Result<()> {
    let Some(project) = &claim.project else { return Ok(()) };
    if claim.request.is_full() {
        let update = sqlx::query("UPDATE projects SET uids = coalesce(?, uids), sources = ? WHERE name = ?");
        update.bind(success.uids).bind(success.sources.hash).bind(project).execute(&mut **tx).await?;
    }
    Ok(())
}
