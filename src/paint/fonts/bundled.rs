//! The fonts that the designs use. A text gets one only by naming it.
//!
//! Their names are their own and Lato has all their letters, so they never stand in for a project's font or the system's.

use std::sync::{Arc, LazyLock};

use fontique::{Blob, Collection};

pub const BUNDLED_FAMILIES: [&str; 4] =
    ["Deckpress Book", "Deckpress Capitals", "Deckpress Condensed", "Deckpress Round"];

const FILES: [&[u8]; 7] = [
    include_bytes!("../../../assets/fonts/DeckpressBook-Regular.otf"),
    include_bytes!("../../../assets/fonts/DeckpressBook-Italic.otf"),
    include_bytes!("../../../assets/fonts/DeckpressBook-Bold.otf"),
    include_bytes!("../../../assets/fonts/DeckpressBook-BoldItalic.otf"),
    include_bytes!("../../../assets/fonts/DeckpressCapitals-Bold.ttf"),
    include_bytes!("../../../assets/fonts/DeckpressCondensed-Bold.otf"),
    include_bytes!("../../../assets/fonts/DeckpressRound-Bold.otf"),
];

/// Made once, since a blob's id is the key of what is cached of it.
static BLOBS: LazyLock<[Blob<u8>; 7]> = LazyLock::new(|| FILES.map(|bytes| Blob::new(Arc::new(bytes))));

pub fn register(collection: &mut Collection) {
    for blob in &*BLOBS {
        collection.register_fonts(blob.clone(), None);
    }
}
