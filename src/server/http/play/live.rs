//! The campaigns that are in memory.
//!
//! Rules run on a campaign in memory, one request at a time, and their changes queue up to be committed together. No
//! answer or event leaves before all that it has seen is on disk. If a commit fails, the campaign in memory is ahead of
//! the store, so it is given up and the next request loads it again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{broadcast, watch};

use super::commit::Committer;
use super::events::Notice;
use super::refusal::{campaign_unknown, refuse};
use crate::base::panics::lock;
use crate::play::Rules;
use crate::play::campaign::{Campaign, Edition, Game, Stock};
use crate::server::http::{App, Problem};
use crate::server::store::{self, Files};

/// Past this many campaigns, those that nobody is using leave memory.
const MOST_KEPT: usize = 128;
/// How many events a listener may fall behind.
const EVENT_BACKLOG: usize = 1024;

#[derive(Default)]
pub struct Tables {
    tables: Mutex<HashMap<String, Arc<Table>>>,
    games: Mutex<HashMap<Edition, Weak<Game>>>,
    /// Two copies of one campaign would each let a roll be spent.
    loading: tokio::sync::Mutex<()>,
    pub committer: Arc<Committer>,
}

/// One campaign.
pub struct Table {
    pub id: String,
    pub state: tokio::sync::Mutex<State>,
    pub saved: watch::Sender<Saved>,
    pub notices: broadcast::Sender<Arc<Notice>>,
}

pub struct State {
    pub campaign: Campaign,
    /// How many writes have been queued.
    pub writes: u64,
    pub is_deleted: bool,
}

#[derive(Default)]
pub struct Saved {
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

impl Table {
    /// Waits until this many writes are on disk.
    pub async fn settle(&self, writes: u64) -> store::Result<()> {
        let mut saved = self.saved.subscribe();
        let saved = saved.wait_for(|saved| saved.writes >= writes || saved.failure.is_some()).await;
        saved.ok().filter(|saved| saved.writes < writes).and_then(|saved| saved.failure.clone()).map_or(Ok(()), Err)
    }
}

impl Tables {
    pub async fn open(&self, app: &App, id: &str) -> Result<Arc<Table>, Problem> {
        let kept = || lock(&self.tables).get(id).filter(|table| !table.saved.borrow().is_over()).cloned();
        if let Some(table) = kept() {
            return Ok(table);
        }
        let _loading = self.loading.lock().await;
        if let Some(table) = kept() {
            return Ok(table);
        }
        let stored = app.store.campaign(id).await?.ok_or_else(|| refuse(campaign_unknown(id)))?;
        let game = self.game(app, &app.store.version(stored.version).await?, stored.job).await?;
        let mut campaign = Campaign::new(stored.id, game);
        app.store.campaign_state(id).await?.iter().for_each(|change| campaign.apply(change));
        let table = Arc::new(Table {
            id: id.to_owned(),
            state: State { campaign, writes: 0, is_deleted: false }.into(),
            saved: watch::Sender::default(),
            notices: broadcast::Sender::new(EVENT_BACKLOG),
        });
        let mut tables = lock(&self.tables);
        if tables.len() >= MOST_KEPT {
            // Each request, listener and queued write holds its table.
            tables.retain(|_, table| Arc::strong_count(table) > 1);
        }
        tables.insert(id.to_owned(), table.clone());
        Ok(table)
    }

    /// The rules in `files`, with the items that `job` rendered.
    pub async fn game(&self, app: &App, files: &Files, job: Option<String>) -> Result<Arc<Game>, Problem> {
        let edition = Edition { version: files.version(), job };
        if let Some(game) = lock(&self.games).get(&edition).and_then(Weak::upgrade) {
            return Ok(game);
        }
        let catalog = match &edition.job {
            Some(job) => Some(app.jobs.catalog(job).await?),
            None => None,
        };
        let files = files.clone();
        let read = app.jobs.compute(move |_| (Rules::read(&files.project), catalog.map(Stock::new)));
        let (rules, stock) = read.await?;
        let game = Arc::new(Game { edition: edition.clone(), rules: rules?, stock });
        let mut games = lock(&self.games);
        games.retain(|_, game| game.strong_count() > 0);
        games.insert(edition, Arc::downgrade(&game));
        Ok(game)
    }
}
