//! A campaign in memory, and how much of it is on disk.

use std::sync::Arc;

use tokio::sync::{Mutex, broadcast, watch};

use super::error::unknown_campaign;
use super::events::Notice;
use super::{Campaigns, Result};
use crate::base::panics::lock;
use crate::play::campaign::Campaign;
use crate::server::store;

/// Past this many campaigns, those that nobody is using leave memory.
const MOST_KEPT: usize = 128;
/// How many events a listener may fall behind.
const EVENT_BACKLOG: usize = 1024;

pub(super) struct LiveCampaign {
    pub id: String,
    pub state: Mutex<State>,
    pub saved: watch::Sender<Saved>,
    pub notices: broadcast::Sender<Arc<Notice>>,
}

pub(super) struct State {
    pub campaign: Campaign,
    /// How many writes have been queued.
    pub writes: u64,
    pub is_deleted: bool,
}

#[derive(Default)]
pub(super) struct Saved {
    /// How many writes are on disk.
    pub writes: u64,
    /// Why no more will be.
    pub failure: Option<store::Error>,
    pub is_deleted: bool,
}

impl Saved {
    pub fn is_over(&self) -> bool {
        self.failure.is_some() || self.is_deleted
    }
}

impl LiveCampaign {
    /// Waits until this many writes are on disk.
    pub async fn wait_until_saved(&self, writes: u64) -> store::Result<()> {
        let mut saved = self.saved.subscribe();
        let saved = saved.wait_for(|saved| saved.writes >= writes || saved.failure.is_some()).await;
        match saved.as_deref() {
            Ok(Saved { writes: on_disk, failure: Some(failure), .. }) if *on_disk < writes => Err(failure.clone()),
            _ => Ok(()),
        }
    }
}

impl Campaigns {
    pub(super) async fn open(&self, id: &str) -> Result<Arc<LiveCampaign>> {
        if let Some(live) = self.in_memory(id) {
            return Ok(live);
        }
        let _loading = self.0.loading.lock().await;
        if let Some(live) = self.in_memory(id) {
            return Ok(live);
        }
        let live = Arc::new(self.load(id).await?);
        let mut kept = lock(&self.0.live);
        if kept.len() >= MOST_KEPT {
            // Each seat, listener and queued write holds its campaign.
            kept.retain(|_, live| Arc::strong_count(live) > 1);
        }
        kept.insert(id.to_owned(), live.clone());
        Ok(live)
    }

    fn in_memory(&self, id: &str) -> Option<Arc<LiveCampaign>> {
        lock(&self.0.live).get(id).filter(|live| !live.saved.borrow().is_over()).cloned()
    }

    async fn load(&self, id: &str) -> Result<LiveCampaign> {
        let store = &self.0.store;
        let stored = store.campaign(id).await?.ok_or_else(|| unknown_campaign(id))?;
        let files = store.version(stored.version).await?;
        let game = self.game(&files, stored.job).await?;
        let mut campaign = Campaign::new(stored.id, game);
        for change in &store.campaign_state(id).await? {
            campaign.apply(change);
        }
        Ok(LiveCampaign {
            id: id.to_owned(),
            state: Mutex::new(State { campaign, writes: 0, is_deleted: false }),
            saved: watch::Sender::default(),
            notices: broadcast::Sender::new(EVENT_BACKLOG),
        })
    }
}
