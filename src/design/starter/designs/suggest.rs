//! The first guess at a design.

use super::slots::Slots;
use super::{Artwork, Design, playing};
use crate::design::starter::columns::Column;

impl Design {
    /// The best design for columns that have their roles. Only `Images` may leave one off: the name of a finished card.
    pub fn suggest(columns: &[Column], artwork: &Artwork) -> Self {
        let slots = Slots::new(Self::Trading, &serde_json::Value::Null, 1.0, columns, artwork);
        let has_any = |facts: &[&str]| facts.iter().any(|fact| slots.holds(fact));
        let has_numbers = has_any(&["cost", "stat"]);
        let has_suits = columns.iter().any(|column| super::slots::is_printed(column) && playing::has_suits(column));
        let is_numbered = slots.first("title").is_none_or(playing::has_ranks) && has_any(&["title", "cost", "stat"]);

        if slots.holds("art") {
            let is_bare = !has_numbers && !has_any(&["text", "type", "colour", "small-print"]);
            let is_finished = !slots.holds("title") || artwork.is_upright_card();
            let is_symbol = slots.holds("symbols") && !artwork.is_upright_card();
            if is_bare && is_finished && !is_symbol {
                return Self::Images;
            }
            if slots.holds("very-long") {
                return Self::Spell;
            }
            let fills_card = artwork.is_upright_card() && !slots.holds("symbols") && !slots.holds("long");
            return if fills_card { Self::FullArt } else { Self::Trading };
        }
        if (has_suits && !slots.holds("long")) || (is_numbered && !slots.holds("text")) {
            return Self::Playing;
        }
        let is_prompt = slots.holds("long-title") || !slots.holds("title") || !slots.holds("rules");
        if slots.holds("long") {
            return Self::Spell;
        }
        if is_prompt && !has_numbers { Self::Party } else { Self::Trading }
    }
}
