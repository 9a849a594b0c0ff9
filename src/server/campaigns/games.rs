//! The rules and items that campaigns play by, read once for all that share them.

use std::sync::{Arc, Weak};

use super::Campaigns;
use crate::base::panics::lock;
use crate::play::Rules;
use crate::play::campaign::{Edition, Game, RenderedItems};
use crate::server::jobs;
use crate::server::store::Files;

impl Campaigns {
    /// A project's files as they are now, and the game that they make with its latest render.
    pub(super) async fn newest_game(&self, project: &str) -> jobs::Result<(Files, Arc<Game>)> {
        let files = self.0.jobs.project(project).await?;
        let job = self.0.store.latest_job(project).await?;
        let game = self.game(&files, job).await?;
        Ok((files, game))
    }

    /// The rules in `files`, with the items that `job` rendered.
    pub(super) async fn game(&self, files: &Files, job: Option<String>) -> jobs::Result<Arc<Game>> {
        let edition = Edition { version: files.project.hash(), job };
        if let Some(game) = lock(&self.0.games).get(&edition).and_then(Weak::upgrade) {
            return Ok(game);
        }
        let catalog = match &edition.job {
            Some(job) => Some(self.0.jobs.catalog(job).await?),
            None => None,
        };
        let files = files.clone();
        let read = self.0.jobs.compute(move |_| (Rules::read(&files.project), catalog.map(RenderedItems::new)));
        let (rules, items) = read.await?;
        let game = Arc::new(Game { edition: edition.clone(), rules: rules?, items });

        let mut games = lock(&self.0.games);
        games.retain(|_, game| game.strong_count() > 0);
        games.insert(edition, Arc::downgrade(&game));
        Ok(game)
    }
}
