//! How the page directives of an SVG template's sheet part its cards into sections of the PDF.

use super::prepare::PreparedDeck;
use crate::base::units::SizeMm;
use crate::data::items::Slot;
use crate::export::{Piece, Section};

/// Pieces of one size that follow each other under the same directives.
pub struct SectionPieces<'a> {
    pub size: SizeMm,
    pub section: Section,
    pub pieces: Vec<Piece<'a>>,
}

/// Whether the PDF has all the copies that the sheet asks for. If not, they are printed with no gaps and page breaks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Printing {
    WholeDeck,
    Reprint,
}

/// `pieces` are the deck's items, each with the copies that are to be printed.
pub fn of<'a>(deck: &PreparedDeck<'_>, mut pieces: Vec<Piece<'a>>, printing: Printing) -> Vec<SectionPieces<'a>> {
    let is_whole = printing == Printing::WholeDeck;
    let mut sections: Vec<SectionPieces<'a>> = Vec::new();
    // The section that a card would start here, and whether the next card must start it.
    let mut next = Section::default();
    let mut is_due = true;
    for slot in deck.data.flow() {
        match slot {
            Slot::Directive(directive) => {
                next.new_page |= (is_whole && directive.breaks_page()) || next.pages != directive.pages;
                next.pages = directive.pages;
                next.cell = Some(directive.cell);
                is_due = true;
            }
            Slot::Gap(count) if is_whole => match sections.last_mut().filter(|_| !is_due) {
                Some(last) => last.section.gaps.push((last.pieces.len(), count)),
                None => next.gaps.push((0, count)),
            },
            Slot::Gap(_) => {}
            Slot::Card { item, copies } => {
                let piece = &mut pieces[item];
                let copies = copies.min(piece.copies);
                piece.copies -= copies;
                if copies == 0 {
                    continue;
                }
                let size = deck.design.size_of(piece.item);
                let piece = Piece { copies, ..piece.clone() };
                match sections.last_mut().filter(|last| !is_due && last.size == size) {
                    Some(last) => last.pieces.push(piece),
                    None => {
                        sections.push(SectionPieces { size, section: next.clone(), pieces: vec![piece] });
                        next.new_page = false;
                        next.gaps.clear();
                        is_due = false;
                    }
                }
            }
        }
    }
    sections
}
