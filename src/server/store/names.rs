//! A project under another name: renamed, or copied.

use super::revisions::Head;
use super::{Claim, Condition, Refusal, Result, Store, Transaction};
use crate::base::project::Project;

impl Store {
    pub(crate) async fn rename_project(&self, name: &str, new_name: &str, condition: &Condition) -> Result<()> {
        let (mut tx, head) = self.write_project(name, condition).await?;
        if name != new_name {
            rename(&mut tx, &head.id, new_name).await?;
        }
        Ok(tx.commit().await?)
    }

    /// The copy has the files, the uids and the linked sheets as last read. Its history starts there.
    pub(crate) async fn copy_project(&self, name: &str, new_name: &str, condition: &Condition) -> Result<()> {
        let (mut tx, original) = self.write_project(name, condition).await?;
        require_free(&mut tx, new_name).await?;
        let files = self.revision(&mut tx, &original.id, original.revision).await?;
        let copy = Head::create(&mut tx, new_name).await?;
        self.revise(&mut tx, &copy, &Project::default(), &files).await?;
        sqlx::query(
            "UPDATE projects SET uids = (SELECT uids FROM projects WHERE id = ?1) WHERE id = ?2;
             UPDATE versions SET sheets =
                 (SELECT sheets FROM versions WHERE project_id = ?1 ORDER BY revision DESC, seq DESC LIMIT 1)
             WHERE project_id = ?2",
        )
        .bind(&original.id)
        .bind(&copy.id)
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }

    /// What a job's project is called now.
    pub(crate) async fn project_of(&self, claim: &Claim) -> Result<Option<String>> {
        project_of(self.readers(), claim).await
    }
}

/// The claim, with the name that its project has now.
pub(super) async fn follow(tx: &mut Transaction, claim: &Claim) -> Result<Claim> {
    Ok(Claim { project: project_of(&mut **tx, claim).await?, ..claim.clone() })
}

async fn project_of(db: impl sqlx::SqliteExecutor<'_>, claim: &Claim) -> Result<Option<String>> {
    let query = sqlx::query_scalar("SELECT project FROM jobs WHERE seq = ? AND project NOT NULL");
    Ok(query.bind(claim.seq).fetch_optional(db).await?)
}

async fn require_free(tx: &mut Transaction, name: &str) -> Result<()> {
    match Head::find(tx, name).await? {
        Some(_) => Err(Refusal::ProjectExists(name.into()).into()),
        None => Ok(()),
    }
}

/// Every table that knows a project by name is listed here. The commit fails if one is left out.
pub(super) async fn rename(tx: &mut Transaction, id: &str, new_name: &str) -> Result<()> {
    require_free(tx, new_name).await?;
    let query = sqlx::query_scalar("SELECT name FROM projects WHERE id = ?");
    let name: String = query.bind(id).fetch_one(&mut **tx).await?;
    // It acts when it is prepared, so it cannot be a kept statement.
    sqlx::raw_sql("PRAGMA defer_foreign_keys = ON").execute(&mut **tx).await?;
    let by_name = sqlx::query(
        "UPDATE projects SET name = ?2 WHERE name = ?1;
         UPDATE jobs SET project = ?2 WHERE project = ?1;
         UPDATE snapshots SET project = ?2 WHERE project = ?1;
         UPDATE published SET project = ?2 WHERE project = ?1;
         UPDATE hook_calls SET project = ?2 WHERE project = ?1",
    );
    by_name.bind(&name).bind(new_name).execute(&mut **tx).await?;
    let campaigns = sqlx::query("UPDATE campaigns SET project = ?2 WHERE project_id = ?1 AND ?2 NOT GLOB '~*'");
    campaigns.bind(id).bind(new_name).execute(&mut **tx).await?;
    let former =
        sqlx::query("INSERT OR IGNORE INTO former_names (project_id, name) SELECT ?1, ?2 WHERE ?2 NOT GLOB '~*'");
    former.bind(id).bind(&name).execute(&mut **tx).await?;
    Ok(())
}
