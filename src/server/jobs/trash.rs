//! Deleting a project, and taking that back.

use super::{Jobs, Result, check_name};
use crate::server::store::Condition;

impl Jobs {
    /// Moves a project to the trash, or with `purge` removes it for good. Its jobs stop.
    pub async fn delete_project(&self, name: &str, purge: bool, condition: &Condition) -> Result<()> {
        for job in self.0.store.delete_project(name, purge, condition).await? {
            self.interrupt(&job);
        }
        if purge {
            self.free_disk().await;
        }
        Ok(())
    }

    /// Gives the name that the project has again.
    pub async fn untrash(&self, id: &str, new_name: Option<String>, condition: &Condition) -> Result<String> {
        if let Some(name) = &new_name {
            check_name("project", name)?;
        }
        let name = self.0.store.untrash(id, new_name, condition).await?;
        self.0.callback_due.notify_one();
        Ok(name)
    }

    pub async fn purge_trashed(&self, id: &str, condition: &Condition) -> Result<()> {
        self.0.store.purge_trashed(id, condition).await?;
        self.free_disk().await;
        Ok(())
    }
}
