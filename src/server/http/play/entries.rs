//! Reading the log and the ledger.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::seat::CampaignPath;
use crate::play::campaign::{LedgerEntry, LogEntry};
use crate::server::campaigns::Seat;
use crate::server::http::Problem;
use crate::server::http::extract::{Json, Query};
use crate::server::store::play::{BookEntry, Order};

const USUAL_PAGE: u32 = 100;
const LARGEST_PAGE: u32 = 1_000;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub struct EntryPaging {
    /// Which end to start from.
    #[serde(default)]
    #[param(inline)]
    order: Order,
    /// The `next` of the page before.
    after: Option<i64>,
    /// 100 by default, and at most 1000.
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct Entries<T> {
    entries: Vec<T>,
    /// Null on the last page.
    next: Option<i64>,
}

/// Read the log
#[utoipa::path(get, path = "/campaigns/{campaign}/log", tag = "Play", params(CampaignPath, EntryPaging),
    responses((status = OK, description = "The rolls and log lines that the caller may see", body = Entries<LogEntry>)))]
pub async fn read_log(seat: Seat, Query(paging): Query<EntryPaging>) -> Result<Json<Entries<LogEntry>>, Problem> {
    page(&seat, &paging).await
}

/// Read the ledger
#[utoipa::path(get, path = "/campaigns/{campaign}/ledger", tag = "Play", params(CampaignPath, EntryPaging),
    responses((status = OK, description = "The changes that the caller may see", body = Entries<LedgerEntry>)))]
pub async fn read_ledger(seat: Seat, Query(paging): Query<EntryPaging>) -> Result<Json<Entries<LedgerEntry>>, Problem> {
    page(&seat, &paging).await
}

async fn page<T: BookEntry>(seat: &Seat, paging: &EntryPaging) -> Result<Json<Entries<T>>, Problem> {
    let limit = paging.limit.unwrap_or(USUAL_PAGE).clamp(1, LARGEST_PAGE);
    let (entries, has_more) = seat.entries(paging.order, paging.after, limit).await?;
    let next = entries.last().filter(|_| has_more).map(T::id);
    Ok(Json(Entries { entries, next }))
}
