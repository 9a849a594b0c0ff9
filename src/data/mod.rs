//! From a spreadsheet to the items of a deck.
//!
//! `sheet` reads any kind of file into cells that know their address. `items` makes an item of each row, or of each
//! variant of a row, with its id, properties and number of copies. `pnpink` is the syntax that such cells may hold.
//! Nothing here knows how a card looks: what depends on the template is worked out by the caller and handed in.

pub mod items;
pub mod pnpink;
pub mod sheet;
