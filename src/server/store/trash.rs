//! Deleted projects. One in the trash keeps all its rows, under a name that no request can give.

use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;

use super::names::rename;
use super::{Condition, Refusal, Result, Store, Time, Transaction, new_id, now};
use crate::base::content::Hash;

#[derive(Debug, Serialize, ToSchema, FromRow)]
pub struct TrashedProject {
    pub id: String,
    /// What it was called.
    pub name: String,
    pub deleted_at: Time,
}

impl Store {
    /// Moves a project to the trash, or with `purge` removes it for good. Gives the jobs that this has cancelled.
    pub(crate) async fn delete_project(&self, name: &str, purge: bool, condition: &Condition) -> Result<Vec<String>> {
        let (mut tx, head) = self.write_project(name, condition).await?;
        let cancel = sqlx::query_scalar(
            "UPDATE jobs SET status = 'cancelled', finished_at = ? WHERE project = ? AND finished_at IS NULL RETURNING id",
        );
        let cancelled = cancel.bind(now()).bind(name).fetch_all(&mut *tx).await?;
        if purge {
            remove(&mut tx, &head.id).await?;
        } else {
            // A repeated request must not be answered with a job that is out of sight.
            let trash = sqlx::query(
                "UPDATE jobs SET idempotency_key = NULL WHERE project = ?2;
                 INSERT INTO trash (id, name, deleted_at) VALUES (?1, ?2, ?3)",
            );
            trash.bind(&head.id).bind(name).bind(now()).execute(&mut *tx).await?;
            rename(&mut tx, &head.id, &format!("~{}", new_id())).await?;
        }
        tx.commit().await?;
        Ok(cancelled)
    }

    /// The last deleted first.
    pub(crate) async fn trash(&self) -> Result<Vec<TrashedProject>> {
        let query = sqlx::query_as("SELECT id, name, deleted_at FROM trash ORDER BY deleted_at DESC");
        Ok(query.fetch_all(self.readers()).await?)
    }

    /// Gives the name that it has again, which is its old one unless `new_name` is given.
    pub(crate) async fn untrash(&self, id: &str, new_name: Option<String>, condition: &Condition) -> Result<String> {
        let (mut tx, old_name) = self.write_trashed(id, condition).await?;
        let name = new_name.unwrap_or(old_name);
        rename(&mut tx, id, &name).await?;
        sqlx::query("DELETE FROM trash WHERE id = ?").bind(id).execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(name)
    }

    pub(crate) async fn purge_trashed(&self, id: &str, condition: &Condition) -> Result<()> {
        let (mut tx, _) = self.write_trashed(id, condition).await?;
        remove(&mut tx, id).await?;
        Ok(tx.commit().await?)
    }

    /// Removes the projects that were deleted before `time`.
    pub(super) async fn expire_trash(&self, time: i64) -> Result<()> {
        loop {
            let mut tx = self.write_unsynced().await?;
            let query = sqlx::query_scalar("SELECT id FROM trash WHERE deleted_at < ? LIMIT 1");
            let expired: Option<String> = query.bind(time).fetch_optional(&mut *tx).await?;
            let Some(id) = expired else { return Ok(()) };
            remove(&mut tx, &id).await?;
            tx.commit().await?;
        }
    }

    /// Takes the writer, if the project is in the trash and meets the condition. Also gives its old name.
    async fn write_trashed(&self, id: &str, condition: &Condition) -> Result<(Transaction, String)> {
        let mut tx = self.write().await?;
        let query = sqlx::query_as(
            "SELECT name, hash FROM trash JOIN versions ON project_id = id WHERE id = ? ORDER BY revision DESC LIMIT 1",
        );
        let found: Option<(String, Hash)> = query.bind(id).fetch_optional(&mut *tx).await?;
        let (name, hash) = found.ok_or_else(|| Refusal::TrashUnknown(id.into()))?;
        condition.require(&name, Some(hash))?;
        Ok((tx, name))
    }
}

/// Removes a project with its history and its jobs, but for those that are pinned.
async fn remove(tx: &mut Transaction, id: &str) -> Result<()> {
    let delete = sqlx::query(
        "DELETE FROM jobs WHERE project = (SELECT name FROM projects WHERE id = ?1)
           AND id NOT IN (SELECT job FROM pins WHERE job NOT NULL);
         DELETE FROM projects WHERE id = ?1",
    );
    delete.bind(id).execute(&mut **tx).await?;
    Ok(())
}
