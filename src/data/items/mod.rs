//! Rows to items: the cards, tiles and tokens of a deck, with all that is known about each.
//!
//! Each deck goes through the steps that start with [`Rows`]. [`identify`] then gives uids and addresses across all
//! decks, and [`write`] makes `items.json` once their faces have paths. A [`Catalog`] answers questions about a finished run.

mod backs;
mod blank_rows;
mod catalog;
mod counts;
mod deck;
mod describe;
mod doubts;
mod filter;
mod groups;
mod identity;
mod item;
mod lookup;
mod manifest;
mod repeats;
mod rows;
mod settings;
mod steps;
mod values;

pub use self::catalog::{Accepts, Catalog, CellChange, Changes, ItemFilter, ItemPage, Match};
pub use self::counts::is_count_column;
pub use self::deck::{Deck, DeckSpec, UsedColumns};
pub use self::filter::matches;
pub use self::identity::{Extent, UIDS_FILE, identify, merge_uids, slug};
pub use self::item::{Item, ItemSource};
pub use self::lookup::{Lookup, Value as CellValue};
pub use self::manifest::{Drawn, FacePaths, Record, schema, write};
pub use self::rows::{Dataset, FullPage, Slot, reading, sheet};
pub use self::settings::{HiddenRows, Settings, SheetId};
pub use self::steps::{FilledKey, FilledKeys, Rows};
pub use self::values::fold;
