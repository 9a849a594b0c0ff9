//! From a template and an item to the scene of a face.
//!
//! `template` reads and checks the JSON once. `layout` fills its references in from an item, gives each element its
//! box, and makes scene nodes, with `text` for words and `assets` for art. `svg_template` does the same for a drawing
//! whose objects are filled in, on the same text and art code. A [`DeckDesign`] is whichever of the two a deck has.
//! `starter` writes a first template for a sheet.

pub mod assets;
mod deck;
pub mod layout;
pub mod starter;
pub mod svg_template;
pub mod template;
pub mod text;

pub use self::deck::DeckDesign;
