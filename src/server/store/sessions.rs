//! The sessions of those who have signed in, so that they outlast a restart.

use super::{Result, Store, now};
use crate::base::content::Hash;

impl Store {
    /// Each that has not expired, with the time at which it will.
    pub(crate) async fn sessions(&self) -> Result<Vec<(Hash, i64)>> {
        let query = sqlx::query_as("SELECT token, expires_at FROM sessions WHERE expires_at > ?").bind(now());
        Ok(query.fetch_all(self.readers()).await?)
    }

    /// Also removes those that have expired.
    pub(crate) async fn add_session(&self, token: Hash, expires_at: i64) -> Result<()> {
        let mut tx = self.write().await?;
        sqlx::query("DELETE FROM sessions WHERE expires_at <= ?").bind(now()).execute(&mut *tx).await?;
        sqlx::query("INSERT INTO sessions VALUES (?, ?)").bind(token).bind(expires_at).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    pub(crate) async fn remove_session(&self, token: Hash) -> Result<()> {
        let mut tx = self.write().await?;
        sqlx::query("DELETE FROM sessions WHERE token = ?").bind(token).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}
