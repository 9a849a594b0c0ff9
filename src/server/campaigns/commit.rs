//! Group commit: all that was queued while the disk was busy goes into the next transaction.

use std::mem;
use std::sync::{Arc, Mutex};

use super::events::Notice;
use super::live::LiveCampaign;
use crate::base::panics::lock;
use crate::server::store::{self, Files, Store, Transaction};

/// What one call changed.
pub(super) struct Write {
    pub live: Arc<LiveCampaign>,
    pub notices: Vec<Notice>,
    pub lifecycle: Option<LifecycleChange>,
}

pub(super) enum LifecycleChange {
    Update { files: Files, job: Option<String> },
    Deletion,
}

#[derive(Default)]
pub(super) struct Committer(Mutex<Queue>);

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
        if !queue.is_draining {
            queue.is_draining = true;
            tokio::spawn(self.clone().drain(store.clone()));
        }
    }

    async fn drain(self: Arc<Self>, store: Store) {
        loop {
            let tx = store.write().await;
            let mut batch = mem::take(&mut lock(&self.0).writes);
            // These were decided on top of changes that were never stored.
            batch.retain(|write| write.live.saved.borrow().failure.is_none());
            let outcome = commit(tx, &batch).await;
            for write in batch {
                write.conclude(&outcome);
            }
            let mut queue = lock(&self.0);
            if queue.writes.is_empty() {
                queue.is_draining = false;
                return;
            }
        }
    }
}

async fn commit(tx: store::Result<Transaction>, batch: &[Write]) -> store::Result<()> {
    let mut tx = tx?;
    let mut changes = Vec::new();
    for write in batch {
        changes.extend(write.notices.iter().map(|notice| (write.live.id.as_str(), &notice.change)));
    }
    store::play::save(&mut tx, &changes).await?;
    for Write { live, lifecycle, .. } in batch {
        match lifecycle {
            Some(LifecycleChange::Update { files, job }) => {
                store::pin(&mut tx, &live.id, files, job.as_deref()).await?;
            }
            Some(LifecycleChange::Deletion) => store::play::delete(&mut tx, &live.id).await?,
            None => {}
        }
    }
    Ok(tx.commit().await?)
}

impl Write {
    fn conclude(self, outcome: &store::Result<()>) {
        if let Err(failure) = outcome {
            return self.live.saved.send_modify(|saved| saved.failure = Some(failure.clone()));
        }
        for notice in self.notices {
            // It fails only when nobody listens.
            self.live.notices.send(notice.into()).ok();
        }
        self.live.saved.send_modify(|saved| {
            saved.writes += 1;
            saved.is_deleted |= matches!(self.lifecycle, Some(LifecycleChange::Deletion));
        });
    }
}
