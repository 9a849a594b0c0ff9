//! The callbacks that ended jobs still owe.

use sqlx::FromRow;

use super::{CallbackStatus, Result, Store};

#[derive(FromRow)]
pub struct DueCallback {
    pub job: String,
    pub project: Option<String>,
    pub url: String,
    pub attempts: u32,
    pub due: i64,
}

impl Store {
    /// The next callbacks, soonest first. Some may not be due yet.
    pub async fn pending_callbacks(&self, most: u32) -> Result<Vec<DueCallback>> {
        let query = sqlx::query_as(
            "SELECT id AS job, project, request ->> 'callback' AS url,
                    callback_attempts AS attempts, callback_due AS due
             FROM shown_jobs WHERE callback_status = 'pending' AND accepted AND finished_at NOT NULL
             ORDER BY callback_due LIMIT ?",
        );
        Ok(query.bind(most).fetch_all(self.readers()).await?)
    }

    /// Records an attempt. A callback that stays pending is tried again at `due`.
    pub(crate) async fn callback_tried(
        &self,
        job: &str,
        status: CallbackStatus,
        error: Option<&str>,
        due: i64,
    ) -> Result<()> {
        let mut tx = self.write().await?;
        let update = sqlx::query(
            "UPDATE jobs SET callback_status = ?, callback_error = ?, callback_due = ?,
                             callback_attempts = callback_attempts + 1
             WHERE id = ?",
        );
        update.bind(status).bind(error).bind(due).bind(job).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}
