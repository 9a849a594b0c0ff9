//! Webhook secrets, the calls received, and the jobs that changes to a project's sources start.

use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;

use super::queue::join_or_queue;
use super::{Admission, Cause, Condition, Result, Store, Time, now};

#[derive(Clone, Debug, Serialize, ToSchema, FromRow)]
pub struct HookCall {
    /// Its `webhook-id`.
    pub id: String,
    /// The job that it started or joined.
    pub job: String,
    pub at: Time,
}

impl Store {
    pub(crate) async fn webhook_secret(&self, project: &str) -> Result<Option<String>> {
        let query =
            sqlx::query_scalar("SELECT webhook_secret FROM projects WHERE name = ? AND webhook_secret NOT NULL");
        Ok(query.bind(project).fetch_optional(self.readers()).await?)
    }

    /// The name and secret of each project whose webhook has had the address of `name`.
    pub(crate) async fn webhooks_at(&self, name: &str) -> Result<Vec<(String, String)>> {
        let query = sqlx::query_as(
            "SELECT name, webhook_secret FROM projects
             WHERE (name = ?1 OR id IN (SELECT project_id FROM former_names WHERE name = ?1))
               AND webhook_secret NOT NULL AND name NOT GLOB '~*'",
        );
        Ok(query.bind(name).fetch_all(self.readers()).await?)
    }

    pub(crate) async fn set_webhook_secret(
        &self,
        project: &str,
        secret: Option<&str>,
        condition: &Condition,
    ) -> Result<()> {
        let (mut tx, head) = self.write_project(project, &Condition::default()).await?;
        let query = sqlx::query_scalar("SELECT webhook_secret NOT NULL FROM projects WHERE id = ?");
        let exists = query.bind(&head.id).fetch_one(&mut *tx).await?;
        condition.require_part(project, &[head.hash], exists)?;
        let update = sqlx::query("UPDATE projects SET webhook_secret = ? WHERE id = ?");
        update.bind(secret).bind(&head.id).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    /// Newest first.
    pub(crate) async fn hook_calls(&self, project: &str, most: u32) -> Result<Vec<HookCall>> {
        let query = sqlx::query_as("SELECT id, job, at FROM hook_calls WHERE project = ? ORDER BY at DESC LIMIT ?");
        Ok(query.bind(project).bind(most).fetch_all(self.readers()).await?)
    }

    /// Notes that a project's sources have changed, or may have. `call` is the id of a webhook's call. Gives the job
    /// that will show it.
    pub(crate) async fn sources_changed(
        &self,
        project: &str,
        cause: Cause,
        call: Option<&str>,
        most_queued: u64,
    ) -> Result<Result<String, Admission>> {
        let mut tx = self.write().await?;
        let earlier = sqlx::query_scalar("SELECT job FROM hook_calls WHERE project = ? AND id = ?");
        if let Some(job) = earlier.bind(project).bind(call).fetch_optional(&mut *tx).await? {
            return Ok(Ok(job));
        }
        let job = join_or_queue(&mut tx, project, cause, most_queued).await?;
        if let Ok(job) = &job
            && cause == Cause::Refresh
        {
            // The waiting job that it has joined must ask all that a refresh does.
            sqlx::query("UPDATE jobs SET cause = ? WHERE id = ?").bind(cause).bind(job).execute(&mut *tx).await?;
        }
        if let Ok(job) = &job
            && let Some(call) = call
        {
            let insert = sqlx::query("INSERT INTO hook_calls (project, id, job, at) VALUES (?, ?, ?, ?)");
            insert.bind(project).bind(call).bind(job).bind(now()).execute(&mut *tx).await?;
        }
        tx.commit().await?;
        Ok(job)
    }
}
