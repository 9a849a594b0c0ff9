//! Rows to items: the cards, tiles and tokens of a deck, with all that is known about each.
//!
//! A run calls [`read`] for each deck, then [`identify`] and [`narrow`] for all of them, and [`write`] once their faces
//! have paths. A [`Catalog`] answers questions about a finished run.

mod backs;
mod catalog;
mod counts;
mod deck;
mod describe;
mod filter;
mod groups;
mod identity;
mod item;
mod lookup;
mod manifest;
mod rows;
mod settings;
mod values;
mod variables;

pub use self::catalog::{
    Accepts, Catalog, CellChange, Change, Changes, Criteria, ItemFilter, ItemPage, Match, MatchKind,
};
pub use self::counts::is_count_column;
pub use self::deck::{Deck, DeckSpec, Filled, Formula, Formulas, NoFormulas, read};
pub use self::filter::narrow;
pub use self::identity::{Extent, identify, slug};
pub use self::item::{Item, Source};
pub use self::lookup::{Lookup, Value};
pub use self::manifest::{Drawn, FacePaths, Record, Written, schema, write};
pub use self::rows::{Dataset, Directive, Pageful, Slot, sheet};
pub use self::settings::{Settings, SheetId};
pub use self::values::{Object, fold};
