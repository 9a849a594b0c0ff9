//! The letters of a deck that no font has.

use std::collections::HashSet;
use std::sync::Arc;

use fontique::Attributes;
use skrifa::MetadataProvider;

use super::role::Role;
use super::understood::Understood;
use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::Loader;
use crate::paint::fonts::{Fonts, no_glyph};
use crate::paint::scene::Font;

/// These show which font is lacking, and each search of the system's fonts is slow.
const MOST_NAMED: usize = 3;

/// A warning for each of the first, at its cell. Fonts are sought as a render seeks them.
pub fn missing(tab: &Understood, loader: &Loader) -> Vec<Diagnostic> {
    let unprinted = [Role::Unused, Role::Count, Role::Art, Role::Colour];
    let printed = || tab.columns.iter().filter(|column| !unprinted.iter().any(|&role| column.has(role)));
    let labels = printed().filter(|it| it.has(Role::Stat) || it.has(Role::Detail));
    let labels = labels.map(|column| (tab.table.header(), column.index));
    let cells = labels.chain(tab.cards.iter().flat_map(|&row| printed().map(move |column| (row, column.index))));
    let letters = cells.flat_map(|(row, column)| row.text(column).chars().map(move |letter| (letter, row, column)));
    let mut seen = HashSet::new();
    let mut letters = letters.filter(|&(letter, ..)| needs_search(letter) && seen.insert(letter)).peekable();
    if letters.peek().is_none() {
        return Vec::new();
    }
    let fonts = match Fonts::of(loader.project(), loader.caches()) {
        Ok(fonts) => fonts,
        Err(fault) => return vec![fault],
    };

    // The font of one letter has most of the others.
    let mut found: Vec<Arc<Font>> = Vec::new();
    let mut has_font = |letter: char| {
        let has_letter = |font: &Arc<Font>| font.face().is_some_and(|face| face.charmap().map(letter).is_some());
        found.iter().any(has_letter)
            || fonts.fallback(letter, Attributes::default()).map(|font| found.push(font)).is_some()
    };
    let lacking = letters.filter(|&(letter, ..)| !has_font(letter)).take(MOST_NAMED);
    lacking.map(|(letter, row, column)| no_glyph(letter).at_cell(&row.cell(column))).collect()
}

/// Latin-1 is built in. Spaces, joiners, and the marks of direction, variant and flag are not drawn.
fn needs_search(letter: char) -> bool {
    let is_unseen = matches!(
        letter,
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' | '\u{e0000}'..='\u{e0fff}'
    );
    letter > '\u{ff}' && !letter.is_whitespace() && !is_unseen
}
