//! Threads for blocking work, which no caller waits for once the work is cancelled or out of time.
//!
//! Each call has a pool to itself, with a thread for every core. One call so uses the whole machine, the system shares
//! the cores out among several, and a light call never finds itself beneath a heavy one on a thread's stack.
//!
//! Work looks at its monitor between steps, but a step inside a library cannot be interrupted. If it has not ended soon
//! after it should, its caller is answered and its turn is passed on. It then ends by itself, unheard.

use std::io;
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{Semaphore, oneshot};

use super::{Error, Result};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::STACK_BYTES;
use crate::base::output::Monitor;
use crate::base::panics::{self, lock};

/// How often a monitor is looked at, and how long work then has to end by itself.
const PATIENCE: Duration = Duration::from_millis(250);
/// Work that was left behind still has threads, so there may be only this many pools for each turn.
const POOLS_PER_TURN: usize = 3;

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

pub(super) struct Pools {
    name: &'static str,
    turns: Semaphore,
    busy: Arc<Semaphore>,
    /// The last one used comes first, as its threads have the warmest caches.
    idle: Arc<Mutex<Vec<Arc<ThreadPool>>>>,
}

/// Stops work whose caller has gone.
struct CancelOnDrop<'a>(&'a Monitor);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Pools {
    pub fn new(name: &'static str, at_once: usize) -> Self {
        let busy = Arc::new(Semaphore::new(at_once * POOLS_PER_TURN));
        Self { name, turns: Semaphore::new(at_once), busy, idle: Arc::default() }
    }

    /// Runs `work`, for as long as `monitor` lets it. A panic in it fails this call alone.
    pub async fn run<T: Send + 'static>(
        &self,
        monitor: &Monitor,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let _cancel = CancelOnDrop(monitor);
        tokio::select! {
            biased;
            answer = self.in_turn(work) => answer.map_err(|panic| Error::Panicked(panicked(&panic))),
            reason = overdue(monitor) => Err(reason.into()),
        }
    }

    async fn in_turn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, String> {
        let _turn = self.turns.acquire().await;
        let busy = self.busy.clone().acquire_owned().await;
        let known = lock(&self.idle).pop();
        let pool = known.map_or_else(|| self.new_pool(), Ok).map_err(|error| error.to_string())?;
        let (answer, answered) = oneshot::channel();
        let idle = self.idle.clone();
        pool.clone().spawn(move || {
            let outcome = panics::caught(work);
            lock(&idle).push(pool);
            drop(busy);
            drop(answer.send(outcome));
        });
        answered.await.unwrap_or_else(|closed| Err(closed.to_string()))
    }

    fn new_pool(&self) -> io::Result<Arc<ThreadPool>> {
        let name = self.name;
        let builder = ThreadPoolBuilder::new().num_threads(cores()).stack_size(STACK_BYTES);
        // Without a handler, a panic in detached work would abort the process.
        let pool = builder.thread_name(move |_| name.to_owned()).panic_handler(drop).build();
        pool.map(Arc::new).map_err(io::Error::other)
    }
}

/// Why the work had to stop, a moment after it had to.
async fn overdue(monitor: &Monitor) -> Diagnostic {
    loop {
        let verdict = monitor.proceed();
        tokio::time::sleep(PATIENCE).await;
        if let Err(reason) = verdict {
            return reason;
        }
    }
}

fn panicked(panic: &str) -> Diagnostic {
    let message = format!("Deckpress itself failed on this input: {}.", panic.trim_end_matches('.'));
    Diagnostic::new(Code::Internal, message)
        .hint("A damaged font or image can cause this: try without the newest one. Please report it, with the project.")
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[tokio::test]
    async fn a_panic_on_any_thread_fails_its_call_and_leaves_the_pool_working() {
        let pools = Pools::new("test", 1);
        let cards = || (0..64).into_par_iter().for_each(|card| assert!(card != 40, "bad decoder"));
        let failed = pools.run(&Monitor::default(), cards).await;
        assert!(matches!(failed, Err(Error::Panicked(fault)) if fault.message.contains("bad decoder")));
        assert_eq!(pools.run(&Monitor::default(), || (1..=4).into_par_iter().sum::<i32>()).await.unwrap(), 10);
    }

    #[tokio::test]
    async fn work_that_does_not_heed_its_cancel_is_left_behind_and_the_next_has_its_turn() {
        let pools = Pools::new("test", 1);
        let (release, released) = std::sync::mpsc::channel::<()>();
        let monitor = Monitor::default();
        let own = monitor.clone();
        let stuck = move || {
            own.cancel();
            released.recv().ok();
        };
        let left = pools.run(&monitor, stuck).await;
        assert!(matches!(left, Err(Error::Invalid(faults)) if faults.iter().all(|one| one.code == Code::Cancelled)));
        assert_eq!(pools.run(&Monitor::default(), || 7).await.unwrap(), 7);
        release.send(()).unwrap();
    }
}
