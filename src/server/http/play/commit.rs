//! Group commit: all that was queued while the disk was busy goes into the next transaction.

use std::sync::{Arc, Mutex};

use super::events::Notice;
use super::live::Table;
use crate::base::panics::lock;
use crate::server::store::{self, Files, Store, Transaction};

/// What one request changed.
pub struct Write {
    pub table: Arc<Table>,
    pub notices: Vec<Notice>,
    pub upheaval: Option<Upheaval>,
}

pub enum Upheaval {
    Update { files: Files, job: Option<String> },
    Deletion,
}

#[derive(Default)]
pub struct Committer(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    writes: Vec<Write>,
    is_draining: bool,
}

impl Committer {
    /// The commit runs in a task of its own, so that a caller who hangs up does not stop it.
    pub fn push(self: &Arc<Self>, store: &Store, write: Write) {
        let mut queue = lock(&self.0);
        queue.writes.push(write);
        if !std::mem::replace(&mut queue.is_draining, true) {
            tokio::spawn(self.clone().drain(store.clone()));
        }
    }

    async fn drain(self: Arc<Self>, store: Store) {
        loop {
            let tx = store.write().await;
            let mut batch = std::mem::take(&mut lock(&self.0).writes);
            // These were decided on top of changes that were never stored.
            batch.retain(|write| write.table.saved.borrow().failure.is_none());
            let outcome = commit(tx, &batch).await;
            batch.into_iter().for_each(|write| write.conclude(&outcome));
            let mut queue = lock(&self.0);
            if queue.writes.is_empty() {
                queue.is_draining = false;
                return;
            }
        }
    }
}

async fn commit(tx: store::Result<Transaction>, batch: &[Write]) -> store::Result<()> {
    let (mut tx, mut changes) = (tx?, Vec::new());
    for write in batch {
        changes.extend(write.notices.iter().map(|notice| (write.table.id.as_str(), &notice.change)));
    }
    store::play::save(&mut tx, &changes).await?;
    for Write { table, upheaval, .. } in batch {
        match upheaval {
            Some(Upheaval::Update { files, job }) => drop(store::pin(&mut tx, &table.id, files, job.as_deref()).await?),
            Some(Upheaval::Deletion) => store::play::delete(&mut tx, &table.id).await?,
            None => {}
        }
    }
    Ok(tx.commit().await?)
}

impl Write {
    fn conclude(self, outcome: &store::Result<()>) {
        if let Err(failure) = outcome {
            return self.table.saved.send_modify(|saved| saved.failure = Some(failure.clone()));
        }
        for notice in self.notices {
            // It fails only when nobody listens.
            self.table.notices.send(notice.into()).ok();
        }
        self.table.saved.send_modify(|saved| {
            saved.writes += 1;
            saved.is_deleted |= matches!(self.upheaval, Some(Upheaval::Deletion));
        });
    }
}
