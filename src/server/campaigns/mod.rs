//! Games in progress, whichever front asks.
//!
//! A campaign that is being played lives in memory, and a member reaches it through a [`Seat`]. Rules run on it one
//! call at a time, and their changes queue up to be committed together. No answer or event leaves before all that it
//! has seen is on disk. If a commit fails, the campaign in memory is ahead of the store, so it is given up and the next
//! call loads it again.

mod actions;
mod commit;
mod error;
mod events;
mod games;
mod lifecycle;
mod live;
mod seat;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use self::commit::Committer;
pub use self::error::{Error, Result};
use self::live::LiveCampaign;
pub use self::seat::Seat;
use crate::play::campaign::{Edition, Game};
use crate::server::jobs::Jobs;
use crate::server::store::Store;

/// Cheap to clone.
#[derive(Clone)]
pub struct Campaigns(Arc<Shared>);

struct Shared {
    store: Store,
    jobs: Jobs,
    /// By id.
    live: Mutex<HashMap<String, Arc<LiveCampaign>>>,
    games: Mutex<HashMap<Edition, Weak<Game>>>,
    /// Two copies of one campaign would each let a roll be spent.
    loading: tokio::sync::Mutex<()>,
    committer: Arc<Committer>,
}

impl Campaigns {
    pub fn new(store: Store, jobs: Jobs) -> Self {
        Self(Arc::new(Shared {
            store,
            jobs,
            live: Mutex::default(),
            games: Mutex::default(),
            loading: tokio::sync::Mutex::default(),
            committer: Arc::default(),
        }))
    }
}
