//! Campaigns: what they consist of now, and their log and ledger.

mod entries;

use serde::Serialize;
use sqlx::FromRow;
use sqlx::types::Json;
use utoipa::ToSchema;

pub use self::entries::{BookEntry, Order};
use super::{Files, Result, Store, Time, Transaction, now, pin, unpin};
use crate::base::content::Hash;
use crate::play::campaign::{Change, RollState};

#[derive(Debug, FromRow, Serialize, ToSchema)]
pub struct CampaignSummary {
    pub id: String,
    pub project: String,
    pub created_at: Time,
    /// The hash of the project's files that it plays by.
    #[schema(value_type = String)]
    pub version: Hash,
    /// The render that its items come from.
    pub job: Option<String>,
}

impl Store {
    pub(crate) async fn campaign(&self, id: &str) -> Result<Option<CampaignSummary>> {
        let query = "SELECT id, project, created_at, version, job FROM campaigns JOIN pins ON owner = id WHERE id = ?";
        Ok(sqlx::query_as(query).bind(id).fetch_optional(self.readers()).await?)
    }

    /// Whether the project called `project` now is the one that the campaign began with.
    pub(crate) async fn campaign_is_of(&self, campaign: &str, project: &str) -> Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT EXISTS (SELECT 1 FROM campaigns JOIN projects ON projects.id = project_id
                            WHERE campaigns.id = ? AND name = ?)",
        );
        Ok(query.bind(campaign).bind(project).fetch_one(self.readers()).await?)
    }

    /// Newest first.
    pub(crate) async fn campaigns(&self, project: Option<&str>) -> Result<Vec<CampaignSummary>> {
        let query = sqlx::query_as(
            "SELECT id, project, created_at, version, job FROM campaigns JOIN pins ON owner = id
             WHERE ?1 IS NULL OR project = ?1 ORDER BY campaigns.rowid DESC",
        );
        Ok(query.bind(project).fetch_all(self.readers()).await?)
    }

    /// The changes that bring an empty campaign to where this one is. Their number does not grow with its history.
    pub(crate) async fn campaign_state(&self, id: &str) -> Result<Vec<Change>> {
        let query = sqlx::query_scalar("SELECT body FROM campaign_records WHERE campaign = ? AND is_live ORDER BY seq");
        let records: Vec<Json<Change>> = query.bind(id).fetch_all(self.readers()).await?;
        Ok(records.into_iter().map(|record| record.0).chain(self.last_entries(id).await?).collect())
    }

    /// A member, element, area or roll, even one that is spent or voided.
    pub(crate) async fn campaign_record(&self, campaign: &str, id: &str) -> Result<Option<Change>> {
        let query = sqlx::query_scalar("SELECT body FROM campaign_records WHERE campaign = ? AND id = ?");
        let record: Option<Json<Change>> = query.bind(campaign).bind(id).fetch_optional(self.readers()).await?;
        Ok(record.map(|record| record.0))
    }
}

pub async fn create(tx: &mut Transaction, id: &str, project: &str, files: &Files, job: Option<&str>) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO campaigns (id, project, created_at, project_id)
         VALUES (?1, ?2, ?3, (SELECT id FROM projects WHERE name = ?2))",
    );
    insert.bind(id).bind(project).bind(now()).execute(&mut **tx).await?;
    pin(tx, id, files, job).await.map(drop)
}

pub async fn delete(tx: &mut Transaction, id: &str) -> Result<()> {
    sqlx::query("DELETE FROM campaigns WHERE id = ?").bind(id).execute(&mut **tx).await?;
    unpin(tx, id).await
}

/// Writes changes, each with its campaign's id, in two statements however many there are.
pub async fn save(tx: &mut Transaction, changes: &[(&str, &Change)]) -> Result<()> {
    let records = changes.iter().filter_map(|&(campaign, change)| {
        let (id, is_live) = match change {
            Change::Member(member) => (&member.view.id, true),
            Change::Element(element) => (&element.id, true),
            Change::Area(area) => (&area.id, true),
            Change::Roll(roll) => (&roll.id, roll.state == RollState::Open),
            Change::Log(..) | Change::Ledger(..) => return None,
        };
        Some((campaign, id, is_live, change))
    });
    let records: Vec<_> = records.collect();
    if !records.is_empty() {
        let upsert = sqlx::query(
            "INSERT INTO campaign_records (campaign, id, is_live, body)
             SELECT value ->> 0, value ->> 1, value ->> 2, value -> 3 FROM json_each(?) WHERE true
             ON CONFLICT DO UPDATE SET is_live = excluded.is_live, body = excluded.body",
        );
        upsert.bind(Json(records)).execute(&mut **tx).await?;
    }
    entries::append(tx, changes).await
}
