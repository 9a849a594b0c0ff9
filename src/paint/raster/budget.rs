//! Makes large images take turns, so that memory does not grow with the number of threads.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::panics::lock;
use crate::base::units::SizePx;

/// Images up to this size never wait.
const SMALL_PX: u64 = 16_000_000;
/// Larger ones share this much. One that is larger still runs alone.
const SHARED_PX: u64 = 128_000_000;

/// Decoding has a budget of its own, because it happens while a canvas is held.
pub(super) static DECODING: Budget = Budget::new();
static CANVASES: Budget = Budget::new();

/// Waits until there is room for a canvas of this size. Hold one permit at a time, and start no parallel work under it.
pub fn reserve(size: SizePx) -> Permit {
    CANVASES.reserve(size)
}

pub(super) struct Budget {
    used_px: Mutex<u64>,
    freed: Condvar,
}

#[must_use]
pub struct Permit {
    budget: &'static Budget,
    px: u64,
}

impl Budget {
    const fn new() -> Self {
        Self { used_px: Mutex::new(0), freed: Condvar::new() }
    }

    pub(super) fn reserve(&'static self, size: SizePx) -> Permit {
        let px = if size.area() > SMALL_PX { size.area() } else { 0 };
        if px > 0 {
            let used = lock(&self.used_px);
            let waited = self.freed.wait_while(used, |used| *used > 0 && *used + px > SHARED_PX);
            *waited.unwrap_or_else(PoisonError::into_inner) += px;
        }
        Permit { budget: self, px }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        if self.px > 0 {
            *lock(&self.budget.used_px) -= self.px;
            self.budget.freed.notify_all();
        }
    }
}
