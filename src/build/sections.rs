//! What the page directives of an SVG template's sheet do to its cards' sizes and to the PDF.

use std::collections::HashMap;

use crate::diagnostic::Diagnostic;
use crate::export::{Pages, Piece, Section};
use crate::items::{Deck, Directive, Slot};
use crate::layout::Layout;
use crate::units::SizeMm;

/// Pieces of one size that follow each other under the same directives.
pub struct Stretch<'a> {
    pub size: SizeMm,
    pub section: Section,
    pub pieces: Vec<Piece<'a>>,
}

pub fn apply(pages: &mut Pages, directive: &Directive) -> Result<(), Diagnostic> {
    pages.apply(&directive.text).map_err(|fault| fault.at_cell(&directive.cell))
}

/// The size that a directive gives each item, by its index.
pub fn sizes(deck: &Deck) -> Result<HashMap<usize, SizeMm>, Diagnostic> {
    let (mut pages, mut sizes) = (Pages::default(), HashMap::new());
    for slot in deck.flow() {
        match slot {
            Slot::Directive(directive) => apply(&mut pages, &directive)?,
            Slot::Card { item, .. } => sizes.extend(pages.shape().map(|size| (deck.items[item].index, size))),
            Slot::Gap(_) => {}
        }
    }
    Ok(sizes)
}

/// `pieces` are the deck's items, each with the copies that are to be printed. Unless those are `all` that the sheet
/// asks for, they are printed with no gaps and page breaks between them.
pub fn of<'a>(
    layout: &Layout<'_>,
    deck: &Deck,
    mut pieces: Vec<Piece<'a>>,
    all: bool,
) -> Result<Vec<Stretch<'a>>, Diagnostic> {
    let mut stretches: Vec<Stretch<'a>> = Vec::new();
    // What the next card starts, if that is not the last stretch going on.
    let (mut next, mut is_due) = (Section::default(), true);
    for slot in deck.flow() {
        match slot {
            Slot::Directive(directive) => {
                let before = next.pages.clone();
                apply(&mut next.pages, &directive)?;
                next.new_page |= (all && directive.text.trim_start().starts_with(['{', 'P'])) || next.pages != before;
                (next.cell, is_due) = (Some(directive.cell), true);
            }
            Slot::Gap(count) if all => match stretches.last_mut().filter(|_| !is_due) {
                Some(last) => last.section.gaps.push((last.pieces.len(), count)),
                None => next.gaps.push((0, count)),
            },
            Slot::Gap(_) => {}
            Slot::Card { item, copies } => {
                let (size, copies) = (layout.size_of(pieces[item].item), copies.min(pieces[item].copies));
                pieces[item].copies -= copies;
                if copies == 0 {
                    continue;
                }
                if std::mem::take(&mut is_due) || stretches.last().is_none_or(|last| last.size != size) {
                    stretches.push(Stretch { size, section: next.clone(), pieces: Vec::new() });
                    (next.new_page, next.gaps) = (false, Vec::new());
                }
                stretches
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.pieces.push(Piece { copies, ..pieces[item].clone() }));
            }
        }
    }
    Ok(stretches)
}
