//! What a render of a stored project leaves in its history: which version it rendered, and the linked sheets that it read.

use sqlx::FromRow;
use sqlx::types::Json;

use super::{Claim, Result, Sheets, Success, Transaction, now};
use crate::base::content::Hash;

pub struct Reading {
    /// The hash of the files.
    pub files: Hash,
    /// The lease of the job's outputs holds them.
    pub sheets: Sheets,
}

/// The last version with the files that were rendered.
#[derive(FromRow)]
struct Base {
    seq: i64,
    #[sqlx(json)]
    sheets: Sheets,
    /// The hash of all cells, when those sheets were read.
    cells: Option<Hash>,
}

pub(super) async fn record(tx: &mut Transaction, claim: &Claim, success: &Success) -> Result<()> {
    let Some(reading) = &success.reading else { return Ok(()) };
    let query = sqlx::query_as(
        "SELECT seq, sheets, cells FROM versions WHERE project_id = (SELECT id FROM projects WHERE name = ?) AND hash = ?
         ORDER BY revision DESC, seq DESC LIMIT 1",
    );
    let base: Option<Base> = query.bind(&claim.project).bind(reading.files).fetch_optional(&mut **tx).await?;
    let Some(base) = base else { return Ok(()) };

    let is_full = claim.request.is_full();
    let cells = success.sources.hash;
    // A render of some decks says nothing of the sheets of the others.
    let mut sheets = if is_full { Sheets::new() } else { base.sheets.clone() };
    sheets.extend(reading.sheets.clone());
    // A workbook may arrive with other bytes each time, although no cell has changed.
    if base.cells == Some(cells) && sheets.keys().eq(base.sheets.keys()) {
        sheets = base.sheets.clone();
    }
    // Sheets that a version had no copy of become its own.
    let differs = base.sheets.iter().any(|(path, old)| sheets.get(path).is_some_and(|new| new != old));
    let seq = if differs { add_after(tx, base.seq).await? } else { base.seq };
    sqlx::query(
        "UPDATE versions SET sheets = ?2, cells = coalesce(?3, cells), uids = coalesce(?4, uids) WHERE seq = ?1;
         UPDATE jobs SET project_version = ?1 WHERE seq = ?5",
    )
    .bind(seq)
    .bind(Json(sheets))
    .bind(is_full.then_some(cells))
    .bind(success.uids.filter(|_| is_full))
    .bind(claim.seq)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// A version with the same files. If the project was edited while the job ran, it comes before that edit.
async fn add_after(tx: &mut Transaction, seq: i64) -> Result<i64> {
    let insert = sqlx::query(
        "INSERT INTO versions (project_id, revision, hash, at)
         SELECT project_id, revision, hash,
                coalesce((SELECT min(at) FROM versions WHERE project_id = base.project_id AND revision > base.revision), ?)
         FROM versions AS base WHERE seq = ?",
    );
    Ok(insert.bind(now()).bind(seq).execute(&mut **tx).await?.last_insert_rowid())
}
