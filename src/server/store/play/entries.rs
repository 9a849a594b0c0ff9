//! The log and the ledger, which only grow.

use std::io;

use futures_util::TryStreamExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use utoipa::ToSchema;

use crate::play::campaign::{Change, LedgerEntry, LogEntry, Member, Scope};
use crate::play::framework::Audience;
use crate::server::store::{Result, Store, Transaction};

/// A page ends early past this size, since one roll can list thousands of dice.
const PAGE_BYTES: usize = 2 << 20;

/// An entry of one of a campaign's two books, the log and the ledger.
pub trait BookEntry: DeserializeOwned + Send + Unpin + 'static {
    const BOOK: &str;

    fn id(&self) -> i64;
}

impl BookEntry for LogEntry {
    const BOOK: &str = "log";

    fn id(&self) -> i64 {
        self.id
    }
}

impl BookEntry for LedgerEntry {
    const BOOK: &str = "ledger";

    fn id(&self) -> i64 {
        self.id
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = EntryOrder)]
pub enum Order {
    #[default]
    Oldest,
    Newest,
}

impl Store {
    /// The entries that `member` may see and that come after the one with the id `after` in this order, and whether
    /// there are more of them.
    pub(crate) async fn entries<T: BookEntry>(
        &self,
        campaign: &str,
        member: &Member,
        order: Order,
        after: Option<i64>,
        limit: u32,
    ) -> Result<(Vec<T>, bool)> {
        let (query, start) = match order {
            Order::Oldest => (
                "SELECT body FROM campaign_entries WHERE campaign = ? AND book = ? AND id > ?
                 AND (audience >= ? OR confidant = ?) ORDER BY id LIMIT ?",
                0,
            ),
            Order::Newest => (
                "SELECT body FROM campaign_entries WHERE campaign = ? AND book = ? AND id < ?
                 AND (audience >= ? OR confidant = ?) ORDER BY id DESC LIMIT ?",
                i64::MAX,
            ),
        };
        let query = sqlx::query_scalar::<_, String>(query).bind(campaign).bind(T::BOOK).bind(after.unwrap_or(start));
        let query = query.bind(member.overhears() as u8).bind(&member.view.id).bind(limit + 1);
        let mut bodies = query.fetch(self.readers());
        let mut entries = Vec::new();
        let mut bytes = 0;
        while let Some(body) = bodies.try_next().await? {
            if entries.len() == limit as usize || bytes > PAGE_BYTES {
                return Ok((entries, true));
            }
            bytes += body.len();
            entries.push(serde_json::from_str(&body).map_err(io::Error::from)?);
        }
        Ok((entries, false))
    }

    /// The newest entry with an id up to `id`, whoever may see it.
    pub(crate) async fn entry_up_to<T: BookEntry>(&self, campaign: &str, id: i64) -> Result<Option<T>> {
        let query = sqlx::query_scalar(
            "SELECT body FROM campaign_entries WHERE campaign = ? AND book = ? AND id <= ? ORDER BY id DESC LIMIT 1",
        );
        let entry: Option<Json<T>> = query.bind(campaign).bind(T::BOOK).bind(id).fetch_optional(self.readers()).await?;
        Ok(entry.map(|entry| entry.0))
    }

    /// They tell a campaign that is being loaded where its books end, and are shown to nobody.
    pub(super) async fn last_entries(&self, campaign: &str) -> Result<impl Iterator<Item = Change> + use<>> {
        let nobody = || Scope { audience: Audience::Oneself, confidant: String::new() };
        let log = self.entry_up_to(campaign, i64::MAX).await?.map(|entry| Change::Log(nobody(), entry));
        let ledger = self.entry_up_to(campaign, i64::MAX).await?.map(|entry| Change::Ledger(nobody(), entry));
        Ok(log.into_iter().chain(ledger))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a> {
    Log(&'a LogEntry),
    Ledger(&'a LedgerEntry),
}

pub(super) async fn append(tx: &mut Transaction, changes: &[(&str, &Change)]) -> Result<()> {
    let rows = changes.iter().filter_map(|&(campaign, change)| {
        let (book, id, scope, body) = match change {
            Change::Log(scope, entry) => (LogEntry::BOOK, entry.id, scope, Body::Log(entry)),
            Change::Ledger(scope, entry) => (LedgerEntry::BOOK, entry.id, scope, Body::Ledger(entry)),
            _ => return None,
        };
        Some((campaign, book, id, scope.audience as u8, &scope.confidant, body))
    });
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        let insert = sqlx::query(
            "INSERT INTO campaign_entries (campaign, book, id, audience, confidant, body)
             SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value -> 5 FROM json_each(?)",
        );
        insert.bind(Json(rows)).execute(&mut **tx).await?;
    }
    Ok(())
}
