//! What is kept in memory from one run to the next, so that an edit reads and scales only what it touched.
//!
//! Everything is kept under a hash of all that went into it, so nothing is ever out of date. One setting,
//! `cache.bytes`, is shared out among the shelves, and so a flood of one kind cannot push out another.

use std::any::{Any, TypeId};
use std::sync::Arc;

use moka::policy::EvictionPolicy;

use super::content::Hash;
use super::diagnostic::Diagnostic;

/// What an entry costs beyond its value.
const ENTRY_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Sheets,
    Fonts,
    SvgTemplates,
    SvgArt,
    ImageFacts,
    Pictures,
    PdfImages,
    Thumbnails,
    Galleries,
    Catalogs,
}

/// Each shelf's share of the whole, in percent and in the order of [`Shelf`].
const SHARES: [(Shelf, u64); 10] = [
    (Shelf::Sheets, 8),
    (Shelf::Fonts, 14),
    (Shelf::SvgTemplates, 12),
    (Shelf::SvgArt, 8),
    (Shelf::ImageFacts, 2),
    (Shelf::Pictures, 9),
    (Shelf::PdfImages, 8),
    (Shelf::Thumbnails, 4),
    (Shelf::Galleries, 8),
    (Shelf::Catalogs, 27),
];

/// A kind of value that is worth keeping.
pub trait Reusable: Any + Send + Sync {
    const SHELF: Shelf;

    /// About how much memory it holds.
    fn bytes(&self) -> usize;
}

#[derive(Clone)]
struct Kept {
    value: Arc<dyn Any + Send + Sync>,
    bytes: u32,
}

type Lru = moka::sync::Cache<(TypeId, Hash), Kept>;

/// A server has one, and so has a command. Cheap to clone.
#[derive(Clone)]
pub struct Caches(Arc<[Lru; SHARES.len()]>);

impl Caches {
    pub fn new(total_bytes: u64) -> Self {
        let shelf = |(_, percent): (Shelf, u64)| {
            Lru::builder()
                .max_capacity(total_bytes / 100 * percent)
                .weigher(|_, kept| kept.bytes)
                .eviction_policy(EvictionPolicy::lru())
                .build()
        };
        Self(Arc::new(SHARES.map(shelf)))
    }

    pub fn get<T: Reusable>(&self, key: Hash) -> Option<Arc<T>> {
        self.shelf::<T>().get(&(TypeId::of::<T>(), key)).map(Kept::into_value)
    }

    /// Gives the value back, to be shared.
    pub(crate) fn keep<T: Reusable>(&self, key: Hash, value: T) -> Arc<T> {
        let kept = Kept::new(value);
        self.shelf::<T>().insert((TypeId::of::<T>(), key), kept.clone());
        self.make_room::<T>();
        kept.into_value()
    }

    /// Threads that want the same value wait for the first to make it, so `make` must start no parallel work.
    pub(crate) fn get_or_make<T: Reusable>(
        &self,
        key: Hash,
        make: impl FnOnce() -> Result<T, Diagnostic>,
    ) -> Result<Arc<T>, Diagnostic> {
        let mut make = Some(make);
        let entry = loop {
            let entry = self.shelf::<T>().entry((TypeId::of::<T>(), key));
            match entry.or_try_insert_with(|| make.take().expect("a maker that failed has returned")().map(Kept::new)) {
                Ok(entry) => break entry,
                Err(fault) if make.is_none() => return Err(Arc::unwrap_or_clone(fault)),
                // Another thread failed, perhaps only because its own job was cancelled.
                Err(_) => {}
            }
        };
        if entry.is_fresh() {
            self.make_room::<T>();
        }
        Ok(entry.into_value().into_value())
    }

    fn shelf<T: Reusable>(&self) -> &Lru {
        &self.0[T::SHELF as usize]
    }

    /// Left to itself, moka evicts only after many writes, and one entry can be large.
    fn make_room<T: Reusable>(&self) {
        self.shelf::<T>().run_pending_tasks();
    }
}

impl Kept {
    fn new<T: Reusable>(value: T) -> Self {
        let bytes = u32::try_from(value.bytes() + ENTRY_BYTES).unwrap_or(u32::MAX);
        Self { value: Arc::new(value), bytes }
    }

    fn into_value<T: Reusable>(self) -> Arc<T> {
        self.value.downcast().expect("a value's type is part of its key")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Picture(usize);
    struct Font;

    impl Reusable for Picture {
        const SHELF: Shelf = Shelf::Pictures;

        fn bytes(&self) -> usize {
            self.0
        }
    }

    impl Reusable for Font {
        const SHELF: Shelf = Shelf::Fonts;

        fn bytes(&self) -> usize {
            1000
        }
    }

    #[test]
    fn the_shelves_share_out_the_whole_setting() {
        assert!(SHARES.iter().enumerate().all(|(place, (shelf, _))| *shelf as usize == place));
        assert_eq!(SHARES.iter().map(|(_, percent)| percent).sum::<u64>(), 100);
    }

    #[test]
    fn a_full_shelf_drops_its_oldest_and_leaves_the_others_alone() {
        // Pictures have 9% of this, which holds four of them.
        let caches = Caches::new(1_000_000);
        let key = |number: u8| Hash::of(&[number]);
        caches.keep(key(0), Font);
        for number in 0..10 {
            caches.keep(key(number), Picture(20_000));
        }
        let kept: Vec<u8> = (0..10).filter(|&number| caches.get::<Picture>(key(number)).is_some()).collect();
        assert_eq!(kept, [6, 7, 8, 9]);
        assert!(caches.get::<Font>(key(0)).is_some());
    }

    #[test]
    fn with_no_room_a_value_is_still_made_but_not_kept() {
        let caches = Caches::new(0);
        assert_eq!(caches.get_or_make(Hash::of(&[]), || Ok(Picture(7))).unwrap().0, 7);
        assert!(caches.get::<Picture>(Hash::of(&[])).is_none());
    }
}
