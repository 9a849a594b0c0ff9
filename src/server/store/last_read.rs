//! What a project's links gave when they were last asked: lending that to a run, and keeping what the run has learnt.

use std::sync::Arc;

use sqlx::FromRow;
use sqlx::types::Json;

use super::{Blob, Files, Lease, Result, Store, Time, Transaction, now};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::fetch::saved::{Attempt, Freshness, KnownLink, LastRead};

/// A link that has never been read is not asked again this soon, however many previews need it.
const FAULT_STANDS_MS: i64 = 20_000;

/// How much of its project a run reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// A full render or a poll. It shows which links the project uses, and ends with [`Files::settle_links`].
    Whole,
    Part,
    /// Files that are no project yet. Nothing is kept beyond their lease.
    Unstored,
}

/// Whether such a run got as far as every link.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    AllLinks,
    SomeLinks,
}

/// A project's links, lent to the runs that use one lease.
pub(super) struct Links {
    project_id: String,
    scope: Scope,
    lent_at: i64,
    had_any: bool,
    pub last_read: Arc<LastRead>,
}

/// What the studio needs beside a project's summary.
#[derive(serde::Serialize, FromRow)]
pub struct LinkState {
    pub reread_at: Option<Time>,
    /// When a link last gave other bytes.
    pub links_changed_at: Option<Time>,
    pub has_linked_sheet: bool,
}

#[derive(FromRow)]
struct LinkRow {
    link: String,
    note: Option<String>,
    hash: Option<Hash>,
    size: Option<u64>,
    tried_at: i64,
    #[sqlx(json(nullable))]
    fault: Option<Diagnostic>,
}

impl Store {
    pub(crate) async fn link_state(&self, project: &str) -> Result<LinkState> {
        let query = sqlx::query_as(
            "SELECT reread_at, max(changed_at) AS links_changed_at,
                    coalesce(max(link GLOB 'sheet *'), 0) AS has_linked_sheet
             FROM projects LEFT JOIN last_read ON project_id = id AND is_used WHERE name = ?",
        );
        Ok(query.bind(project).fetch_one(self.readers()).await?)
    }
}

impl Files {
    /// Runs on these files then know what `project`'s links last gave, and add to it.
    pub(crate) async fn with_links(mut self, project: &str, freshness: Freshness, scope: Scope) -> Result<Self> {
        let Lease { store, blobs, .. } = &self.lease;
        let query = sqlx::query_scalar("SELECT id FROM projects WHERE name = ?").bind(project);
        let Some(project_id): Option<String> = query.fetch_optional(store.readers()).await? else { return Ok(self) };
        let lent_at = now();
        let no_deletion = store.0.pins.gate.read().await;
        let query = sqlx::query_as("SELECT * FROM last_read WHERE project_id = ?").bind(&project_id);
        let rows: Vec<LinkRow> = query.fetch_all(store.readers()).await?;
        for hash in rows.iter().filter_map(|row| row.hash) {
            blobs.add(hash);
        }
        drop(no_deletion);
        let had_any = !rows.is_empty();
        let known = rows.into_iter().map(|row| {
            let content = row.hash.zip(row.size).map(|(hash, size)| store.content(Blob { hash, size }));
            let recent_fault = row.fault.filter(|_| lent_at - row.tried_at < FAULT_STANDS_MS);
            (row.link, KnownLink { copy: row.note.zip(content), recent_fault })
        });
        let last_read = Arc::new(LastRead::new(freshness, known.collect()));
        self.lease.links = Some(Arc::new(Links { project_id, scope, lent_at, had_any, last_read }));
        Ok(self)
    }

    /// Runs on these files then ask each link only once between them.
    pub(crate) fn remembering_links(mut self) -> Self {
        let last_read = Arc::new(LastRead::new(Freshness::LastRead, Default::default()));
        let links =
            Links { project_id: String::new(), scope: Scope::Unstored, lent_at: now(), had_any: false, last_read };
        self.lease.links = Some(Arc::new(links));
        self
    }

    pub(crate) fn last_read(&self) -> Arc<LastRead> {
        self.lease.last_read()
    }

    /// Keeps what a run of the whole project has read, and forgets the links that the project no longer has.
    pub(crate) async fn settle_links(&self, reach: Reach) -> Result<()> {
        let Some(links) = self.lease.links.as_ref().filter(|links| links.scope == Scope::Whole) else { return Ok(()) };
        let needed = Vec::from_iter(links.last_read.attempts().into_keys());
        if needed.is_empty() && !links.had_any {
            return Ok(());
        }
        let mut tx = self.lease.record_attempts(links).await?;
        // A run that stopped early cannot tell which copies are of no more use. It drops only the faults.
        let statements = [
            "UPDATE last_read SET is_used = 1 WHERE project_id = ?1 AND link IN (SELECT value FROM json_each(?2))",
            "DELETE FROM last_read WHERE project_id = ?1 AND link NOT IN (SELECT value FROM json_each(?2))
             AND tried_at <= ?3 AND (?4 OR hash IS NULL)",
            "UPDATE last_read SET fault = NULL WHERE project_id = ?1 AND link NOT IN (SELECT value FROM json_each(?2))
             AND tried_at <= ?3 AND json_array_length(?2) > 0",
        ];
        for statement in statements {
            let query = sqlx::query(statement).bind(&links.project_id).bind(Json(&needed));
            query.bind(links.lent_at).bind(reach == Reach::AllLinks).execute(&mut *tx).await?;
        }
        Ok(tx.commit().await?)
    }
}

impl Lease {
    pub(super) fn last_read(&self) -> Arc<LastRead> {
        self.links.as_ref().map(|links| links.last_read.clone()).unwrap_or_default()
    }

    /// Keeps what a run of a part of the project has read. A preview that asked no link writes nothing.
    pub(super) async fn save_links(&self) -> Result<()> {
        let Some(links) = self.links.as_ref().filter(|links| links.scope == Scope::Part) else { return Ok(()) };
        if links.last_read.attempts().values().all(|attempt| matches!(attempt, Attempt::Recalled)) {
            return Ok(());
        }
        Ok(self.record_attempts(links).await?.commit().await?)
    }

    async fn record_attempts(&self, links: &Links) -> Result<Transaction> {
        let attempts = links.last_read.attempts();
        let lease = self.clone();
        let stored = tokio::task::spawn_blocking(move || {
            let store = |(link, attempt)| match attempt {
                Attempt::Recalled => None,
                Attempt::Read { note, bytes } => Some(lease.put(bytes).map(|blob| (link, Ok((note, blob))))),
                Attempt::Failed(fault) => Some(Ok((link, Err(fault)))),
            };
            attempts.into_iter().filter_map(store).collect::<std::io::Result<Vec<_>>>()
        });
        let stored = stored.await.map_err(std::io::Error::from)??;
        self.flush().await?;
        let mut tx = self.store.write_unsynced().await?;
        for (link, outcome) in stored {
            links.record(&mut tx, &link, outcome).await?;
        }
        Ok(tx)
    }
}

impl Links {
    /// A run that began earlier and ended later leaves the newer answer alone.
    async fn record(
        &self,
        tx: &mut Transaction,
        link: &str,
        outcome: Result<(String, Blob), Diagnostic>,
    ) -> Result<()> {
        let insert = sqlx::query(
            "INSERT OR IGNORE INTO last_read (project_id, link, tried_at) SELECT id, ?2, ?3 FROM projects WHERE id = ?1",
        );
        insert.bind(&self.project_id).bind(link).bind(self.lent_at).execute(&mut **tx).await?;
        let (note, blob) = match outcome {
            Ok(copy) => copy,
            Err(fault) => {
                let update = sqlx::query(
                    "UPDATE last_read SET tried_at = ?3, fault = ?4 WHERE project_id = ?1 AND link = ?2 AND tried_at <= ?3",
                );
                update
                    .bind(&self.project_id)
                    .bind(link)
                    .bind(self.lent_at)
                    .bind(Json(fault))
                    .execute(&mut **tx)
                    .await?;
                return Ok(());
            }
        };
        if self.scope == Scope::Part {
            let update = sqlx::query(
                "UPDATE projects SET reread_at = ?4 WHERE id = ?1 AND EXISTS (
                     SELECT 1 FROM last_read
                     WHERE project_id = ?1 AND link = ?2 AND is_used AND (hash IS NOT ?3 OR fault NOT NULL))",
            );
            update.bind(&self.project_id).bind(link).bind(blob.hash).bind(now()).execute(&mut **tx).await?;
        }
        sqlx::query(
            "UPDATE last_read SET tried_at = ?3, read_at = ?3, changed_at = iif(hash IS ?4, changed_at, ?3), hash = ?4,
                                  size = ?5, note = ?6, fault = NULL
             WHERE project_id = ?1 AND link = ?2 AND tried_at <= ?3",
        )
        .bind(&self.project_id)
        .bind(link)
        .bind(self.lent_at)
        .bind(blob.hash)
        .bind(blob.size as i64)
        .bind(note)
        .execute(&mut **tx)
        .await?;
        Ok(())
    }
}
