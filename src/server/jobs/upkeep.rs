//! What keeps the store small, done when it is in nobody's way.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::{Jobs, logged};
use crate::server::store;

const QUIET: Duration = Duration::from_secs(2);
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

impl Jobs {
    /// Runs soon after the start, then at intervals, and soon after anything is deleted.
    pub(super) async fn collect_garbage(self) {
        let interval = Duration::from_secs(self.0.settings.store.collect_seconds.get());
        loop {
            sleep(QUIET.min(interval)).await;
            self.collect().await;
            timeout(interval.saturating_sub(QUIET), self.0.garbage.notified()).await.ok();
        }
    }

    /// For a caller who waits for the disk. What a stopping job still holds goes in the round after.
    pub(super) async fn free_disk(&self) {
        self.0.garbage.notify_one();
        self.collect().await;
        logged("a checkpoint", self.0.store.checkpoint(Duration::ZERO).await);
    }

    async fn collect(&self) {
        let kept = (self.0.settings.store.keep_days * MILLISECONDS_A_DAY) as i64;
        logged("collecting unused files", self.0.store.collect(store::now().saturating_sub(kept)).await);
    }

    pub(super) async fn checkpoint(self) {
        loop {
            sleep(QUIET / 10).await;
            logged("a checkpoint", self.0.store.checkpoint(QUIET).await);
        }
    }
}
