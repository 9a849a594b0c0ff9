//! Memory is counted in bytes before it is taken, in one budget for every job and preview of the process.
//!
//! Work on an image stays on one thread, and asks for more as it goes deeper: a canvas, a shadow on it, the file that
//! casts the shadow. One thread may come to hold `limits.memory_bytes`, and is refused beyond that. All the others
//! together may hold only a spare share, and wait for more. So the thread that holds most can always finish, and no
//! threads wait for each other in a ring.
//!
//! That holds only if a thread that [`holds_much`] never waits for another's work: not for rayon, nor for a cache.

use std::cell::Cell;
use std::marker::PhantomData;
use std::num::NonZero;
use std::sync::{Condvar, LazyLock, Mutex, PoisonError};
use std::thread::ThreadId;
use std::time::Duration;

use super::Painter;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::within;
use crate::base::panics::lock;
use crate::base::units::SizePx;

/// What a thread may hold without asking. An ordinary card needs less, and so takes no lock and never waits.
const FREE_BYTES: u64 = 24 << 20;
/// Enough that each core can decode a camera's photo.
const SPARE_BYTES_PER_CORE: u64 = 96 << 20;
/// How often a waiting thread looks whether its work is still wanted.
pub(super) const PATIENCE: Duration = Duration::from_millis(50);

static SPARE_BYTES: LazyLock<u64> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get) as u64 * SPARE_BYTES_PER_CORE);
/// What each thread holds beyond its free bytes.
static HOLDERS: Mutex<Vec<(ThreadId, u64)>> = Mutex::new(Vec::new());
static FREED: Condvar = Condvar::new();

thread_local! {
    static ACCOUNT: Cell<Account> = const { Cell::new(Account { taken: 0, reserved: 0 }) };
}

#[derive(Clone, Copy)]
struct Account {
    taken: u64,
    /// Held even while less is taken.
    reserved: u64,
}

impl Account {
    fn held(self) -> u64 {
        self.taken.max(self.reserved)
    }

    fn counted(self) -> u64 {
        self.held().saturating_sub(FREE_BYTES)
    }
}

/// Gives its bytes back when it is dropped.
#[must_use]
#[derive(Default)]
pub struct Permit {
    taken: u64,
    reserved: u64,
    stays_on_its_thread: PhantomData<*const ()>,
}

/// Whether others may be waiting for what this thread holds.
pub fn holds_much() -> bool {
    ACCOUNT.get().counted() > 0
}

impl Painter {
    /// Waits until there is room for `bytes` that the caller is about to allocate.
    pub fn take(&self, bytes: u64) -> Result<Permit, Diagnostic> {
        let mut permit = Permit::default();
        self.take_more(&mut permit, bytes)?;
        Ok(permit)
    }

    pub(super) fn take_more(&self, permit: &mut Permit, bytes: u64) -> Result<(), Diagnostic> {
        let account = ACCOUNT.get();
        self.grow(Account { taken: account.taken.saturating_add(bytes), ..account })?;
        permit.taken += bytes;
        Ok(())
    }

    /// Holds room for pixels that a call is about to return, and for what is then made of them. What that call takes
    /// comes out of this room first.
    pub fn reserve(&self, size: SizePx, bytes_per_px: u64) -> Result<Permit, Diagnostic> {
        self.allow(size)?;
        let account = ACCOUNT.get();
        let reserved = account.reserved.max(account.taken + size.area() * bytes_per_px);
        self.grow(Account { reserved, ..account })?;
        Ok(Permit { taken: 0, reserved: reserved - account.reserved, stays_on_its_thread: PhantomData })
    }

    /// Refuses what could never be taken.
    pub fn allow_bytes(&self, bytes: u64) -> Result<(), Diagnostic> {
        within(bytes, "memory_bytes", self.memory_bytes, "bytes of memory needed for one image")
    }

    fn grow(&self, account: Account) -> Result<(), Diagnostic> {
        self.allow_bytes(account.held())?;
        if account.counted() > ACCOUNT.get().counted() {
            let own = std::thread::current().id();
            let mut holders = lock(&HOLDERS);
            while !has_room(&holders, own, account.counted()) {
                self.monitor.proceed()?;
                holders = FREED.wait_timeout(holders, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
            }
            record(&mut holders, account.counted());
        }
        ACCOUNT.set(account);
        Ok(())
    }
}

fn has_room(holders: &[(ThreadId, u64)], own: ThreadId, bytes: u64) -> bool {
    let others = holders.iter().filter(|(thread, _)| *thread != own).map(|(_, bytes)| *bytes);
    fits_in_spare(others.chain([bytes]))
}

/// Whether all but the largest of these fit in the spare share.
pub(super) fn fits_in_spare(all: impl Iterator<Item = u64> + Clone) -> bool {
    all.clone().sum::<u64>() - all.max().unwrap_or(0) <= *SPARE_BYTES
}

fn record(holders: &mut Vec<(ThreadId, u64)>, bytes: u64) {
    let own = std::thread::current().id();
    holders.retain(|(thread, _)| *thread != own);
    if bytes > 0 {
        holders.push((own, bytes));
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let before = ACCOUNT.get();
        let after = Account { taken: before.taken - self.taken, reserved: before.reserved - self.reserved };
        ACCOUNT.set(after);
        if after.counted() < before.counted() {
            record(&mut lock(&HOLDERS), after.counted());
            FREED.notify_all();
        }
    }
}
