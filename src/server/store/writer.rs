//! The task that writes blobs in batches, while their makers go on working.
//!
//! Its commits do not wait for the disk. A second task keeps pushing the log out instead, so that the commit which
//! acknowledges the work finds little left to sync.

use std::fs::OpenOptions;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use sqlx::types::Json;
use sqlx::{QueryBuilder, SqlitePool};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

use super::blobs::Segment;
use super::disk::Folder;
use super::lease::LeasedBlobs;
use super::{Error, Result, Transaction};
use crate::base::content::Hash;

/// With this much waiting to be written, its makers wait too.
const QUEUE_BYTES: usize = 32 << 20;
/// What a queued row counts as at least, which bounds the number of rows in the queue and in a statement.
const ROW_BYTES: usize = 4 << 10;
/// Some milliseconds of writing: other writes get their turn between two batches.
const BATCH_BYTES: usize = 4 << 20;
/// A commit rewrites some whole pages however little it adds, so rows wait this long for company. A flush
/// does not wait.
const GATHERING: Duration = Duration::from_millis(60);
const STATEMENT_BYTES: usize = 1 << 20;

pub(super) enum Row {
    Chunk { blob: Hash, seq: i64, data: Bytes },
    Segments { blob: Hash, segments: Vec<Segment> },
}

impl Row {
    fn weight(&self) -> usize {
        match self {
            Self::Chunk { data, .. } => data.len().max(ROW_BYTES),
            Self::Segments { .. } => ROW_BYTES,
        }
    }
}

/// What a row keeps until it is written.
struct Ticket {
    blobs: Arc<LeasedBlobs>,
    _room: OwnedSemaphorePermit,
}

enum Message {
    Write(Row, Ticket),
    Flush(oneshot::Sender<()>),
}

pub(super) struct Queue {
    messages: mpsc::UnboundedSender<Message>,
    room: Arc<Semaphore>,
}

impl Queue {
    pub fn start(writer: SqlitePool, folder: Folder) -> Self {
        let (messages, inbox) = mpsc::unbounded_channel();
        let (written, to_sync) = mpsc::channel(1);
        tokio::spawn(sync_log(folder.log(), to_sync));
        tokio::spawn(write_batches(writer, folder, inbox, written));
        Self { messages, room: Arc::new(Semaphore::new(QUEUE_BYTES)) }
    }

    /// A failure to write the row is told to `blobs`.
    pub async fn push(&self, row: Row, blobs: Arc<LeasedBlobs>) -> Result<()> {
        let _room = self.room.clone().acquire_many_owned(row.weight() as u32).await.map_err(closed)?;
        self.messages.send(Message::Write(row, Ticket { blobs, _room })).map_err(closed)
    }

    /// Waits until all rows pushed so far are committed, or have failed.
    pub async fn flush(&self) -> Result<()> {
        let (done, flushed) = oneshot::channel();
        self.messages.send(Message::Flush(done)).map_err(closed)?;
        flushed.await.map_err(closed)
    }
}

fn closed<E>(_: E) -> Error {
    Error::Failed("the store is closed".into())
}

pub(super) async fn begin_unsynced(writer: &SqlitePool) -> Result<Transaction> {
    Ok(writer.begin_with("PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE").await?)
}

async fn write_batches(
    writer: SqlitePool,
    folder: Folder,
    mut inbox: mpsc::UnboundedReceiver<Message>,
    written: mpsc::Sender<()>,
) {
    while let Some(first) = inbox.recv().await {
        let mut rows = Vec::new();
        let mut tickets = Vec::new();
        let mut bytes = 0;
        let mut next = Some(first);
        let deadline = Instant::now() + GATHERING;
        let flush = loop {
            match next {
                Some(Message::Write(row, ticket)) => {
                    bytes += row.weight();
                    rows.push(row);
                    tickets.push(ticket);
                }
                Some(Message::Flush(done)) => break Some(done),
                None => break None,
            }
            next = if bytes < BATCH_BYTES { timeout_at(deadline, inbox.recv()).await.ok().flatten() } else { None };
        };
        if !rows.is_empty() {
            if let Err(error) = commit(&writer, &folder, rows).await {
                tickets.iter().for_each(|ticket| ticket.blobs.fail(&error));
            }
            // A full channel means that a sync is already due.
            written.try_send(()).ok();
        }
        drop(tickets);
        if let Some(done) = flush {
            done.send(()).ok();
        }
    }
}

async fn commit(writer: &SqlitePool, folder: &Folder, rows: Vec<Row>) -> Result<()> {
    folder.ensure_log_can_grow()?;
    let mut tx = begin_unsynced(writer).await?;
    let mut chunks = Vec::new();
    let mut bytes = 0;
    for row in rows {
        bytes += row.weight();
        match row {
            Row::Chunk { blob, seq, data } => chunks.push((blob, seq, data)),
            Row::Segments { blob, segments } => {
                sqlx::query(
                    "INSERT OR IGNORE INTO segments
                     SELECT ?, key, value ->> 'part', value ->> 'start', value ->> 'size' FROM json_each(?)",
                )
                .bind(blob)
                .bind(Json(segments))
                .execute(&mut *tx)
                .await?;
            }
        }
        if bytes >= STATEMENT_BYTES {
            insert_chunks(&mut tx, std::mem::take(&mut chunks)).await?;
            bytes = 0;
        }
    }
    insert_chunks(&mut tx, chunks).await?;
    Ok(tx.commit().await?)
}

async fn insert_chunks(tx: &mut Transaction, chunks: Vec<(Hash, i64, Bytes)>) -> Result<()> {
    if !chunks.is_empty() {
        let mut insert = QueryBuilder::new("INSERT OR IGNORE INTO chunks (blob, seq, data) ");
        insert.push_values(chunks, |mut values, (blob, seq, data)| {
            // Bytes that nobody else holds, such as a PNG's, become a vector without a copy.
            values.push_bind(blob).push_bind(seq).push_bind(Vec::from(data));
        });
        // A kept statement would keep its copy of the chunks.
        insert.build().persistent(false).execute(&mut **tx).await?;
    }
    Ok(())
}

/// Only a head start: the next durable commit syncs the log itself, and reports what goes wrong. SQLite holds no lock
/// on this file, so closing it here releases none.
async fn sync_log(log: PathBuf, mut written: mpsc::Receiver<()>) {
    while written.recv().await.is_some() {
        let log = log.clone();
        tokio::task::spawn_blocking(move || OpenOptions::new().write(true).open(log)?.sync_data()).await.ok();
    }
}
