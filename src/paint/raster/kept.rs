//! Memory that outlasts one step: a drawing stays parsed for as long as its run lasts.
//!
//! The rule is the [`budget`](super::budget)'s, with runs in the place of threads. The run that keeps most never waits.

use std::sync::{Condvar, Mutex, PoisonError};

use super::Painter;
use super::budget::{PATIENCE, fits_in_spare};
use crate::base::diagnostic::Diagnostic;
use crate::base::output::Monitor;
use crate::base::panics::lock;

/// What one drawing may grow by without asking.
const FREE_BYTES: u64 = 8 << 20;

static RUNS: Mutex<Vec<(Monitor, u64)>> = Mutex::new(Vec::new());
static FREED: Condvar = Condvar::new();

/// What a painter and its clones keep, by file. It is given back with the last of them.
pub(super) struct Kept {
    run: Monitor,
    files: Mutex<Vec<(String, u64)>>,
}

impl Kept {
    pub fn new(run: &Monitor) -> Self {
        Self { run: run.clone(), files: Mutex::default() }
    }
}

impl Painter {
    /// Waits until `file` may grow by `bytes` for the rest of the run. The thread must hold no permit.
    pub fn keep(&self, file: &str, bytes: u64) -> Result<(), Diagnostic> {
        if bytes <= FREE_BYTES {
            return Ok(());
        }
        let mut runs = lock(&RUNS);
        loop {
            let mut files = lock(&self.kept.files);
            // A template is read again for each of its styles, and counts once.
            let known: u64 = files.iter().filter(|(name, _)| name == file).map(|(_, bytes)| bytes).sum();
            let more = bytes.saturating_sub(known);
            if more == 0 {
                return Ok(());
            }
            let total = more + runs.iter().find(|(run, _)| *run == self.monitor).map_or(0, |(_, bytes)| *bytes);
            let others = runs.iter().filter(|(run, _)| *run != self.monitor).map(|(_, bytes)| *bytes);
            if fits_in_spare(others.chain([total])) {
                runs.retain(|(run, _)| *run != self.monitor);
                runs.push((self.monitor.clone(), total));
                files.push((file.to_owned(), more));
                return Ok(());
            }
            drop(files);
            self.monitor.proceed()?;
            runs = FREED.wait_timeout(runs, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        let freed: u64 = lock(&self.files).iter().map(|(_, bytes)| bytes).sum();
        if freed > 0 {
            let mut runs = lock(&RUNS);
            runs.iter_mut().filter(|(run, _)| *run == self.run).for_each(|(_, bytes)| *bytes -= freed);
            runs.retain(|(_, bytes)| *bytes > 0);
            FREED.notify_all();
        }
    }
}
