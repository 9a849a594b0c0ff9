//! Keeping blobs from the collector while they are in use.
//!
//! Every new reference to a blob comes through a lease. The collector spares all that was leased at any moment since
//! it began to look for garbage, so it cannot take a blob that was referred to after it looked.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use tokio::sync::RwLock;

use super::last_read::Links;
use super::{Error, Result, Store};
use crate::base::content::Hash;
use crate::base::panics::lock;

#[derive(Default)]
pub(super) struct Pins {
    state: Mutex<PinState>,
    /// Shared from looking a hash up until it is leased. The collector has it alone while it deletes.
    pub gate: RwLock<()>,
}

#[derive(Default)]
struct PinState {
    leases: HashMap<Hash, usize>,
    spared: Option<HashSet<Hash>>,
}

impl Pins {
    pub fn start_sparing(&self) {
        let mut state = lock(&self.state);
        state.spared = Some(state.leases.keys().copied().collect());
    }

    pub fn is_spared(&self, hash: &Hash) -> bool {
        lock(&self.state).spared.as_ref().is_none_or(|spared| spared.contains(hash))
    }

    pub fn stop_sparing(&self) {
        lock(&self.state).spared = None;
    }
}

/// A lease's queued rows share this, so they too keep their blobs.
pub(super) struct LeasedBlobs {
    pins: Arc<Pins>,
    hashes: Mutex<HashSet<Hash>>,
    failure: OnceLock<Error>,
}

impl LeasedBlobs {
    /// False if it was held already.
    pub fn add(&self, hash: Hash) -> bool {
        let mut hashes = lock(&self.hashes);
        let new = hashes.insert(hash);
        if new {
            let mut state = lock(&self.pins.state);
            *state.leases.entry(hash).or_default() += 1;
            if let Some(spared) = &mut state.spared {
                spared.insert(hash);
            }
        }
        new
    }

    pub fn has(&self, hash: &Hash) -> bool {
        lock(&self.hashes).contains(hash)
    }

    pub fn fail(&self, error: &Error) {
        self.failure.get_or_init(|| error.clone());
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}

impl Drop for LeasedBlobs {
    fn drop(&mut self) {
        let hashes = lock(&self.hashes);
        let mut state = lock(&self.pins.state);
        for hash in hashes.iter() {
            if let Some(leases @ 2..) = state.leases.remove(hash) {
                state.leases.insert(*hash, leases - 1);
            }
        }
    }
}

/// What is written or found through a lease stays in the store until its last clone is dropped.
#[derive(Clone)]
pub struct Lease {
    pub(super) store: Store,
    pub(super) blobs: Arc<LeasedBlobs>,
    /// The copies that it holds of what a project's links last gave.
    pub(super) links: Option<Arc<Links>>,
}

impl Store {
    pub fn lease(&self) -> Lease {
        let blobs = LeasedBlobs { pins: self.0.pins.clone(), hashes: Mutex::default(), failure: OnceLock::new() };
        Lease { store: self.clone(), blobs: Arc::new(blobs), links: None }
    }
}

impl Lease {
    /// Waits until all that was put is in the database. The next [`Store::write`] makes it durable.
    pub(crate) async fn flush(&self) -> Result<()> {
        self.store.0.blob_queue.flush().await?;
        self.blobs.check()
    }

    /// Runs a query, and holds the blob that each row of its answer names.
    pub(super) async fn hold<R>(
        &self,
        query: impl Future<Output = sqlx::Result<Vec<R>>>,
        blob_of: fn(&R) -> Hash,
    ) -> Result<Vec<R>> {
        let _no_deletion = self.store.0.pins.gate.read().await;
        let rows = query.await?;
        for row in &rows {
            self.blobs.add(blob_of(row));
        }
        Ok(rows)
    }
}
