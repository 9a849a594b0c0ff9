//! Decks imposed on paper: `print.pdf`, and a PDF for each group.

mod booklet;
mod calibration;
mod faces;
mod grid;
mod ink_saver;
mod marks;
mod page_text;
mod setup;
mod sheets;

use std::collections::HashSet;

use indexmap::IndexMap;

use self::booklet::{Booklet, Sides};
use self::grid::Grid;
use self::setup::{Setup, Stock};
use super::settings::Backs;
use super::{Deck, Exported, Piece, Run, finished};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::units::SizeMm;

struct Layout<'a> {
    deck: &'a Deck<'a>,
    setup: Setup,
    grid: Grid,
}

/// Writes `print.pdf`, and a PDF for each group. With no pieces there is no file.
pub fn pdf(run: &Run) -> Exported {
    let mut found = Diagnostics::default();
    let (stock, layouts) = lay_out(run.decks, run.paper, &mut found);
    if found.has_errors() {
        return Err(found);
    }
    let mut files: IndexMap<String, Vec<(&Layout, &Piece)>> = IndexMap::new();
    for layout in &layouts {
        for piece in layout.deck.pieces.iter().filter(|piece| piece.copies > 0) {
            let group = piece.group_folder.as_ref().map(|group| format!("{}/{group}", layout.deck.name));
            for stem in ["print".to_owned()].into_iter().chain(group) {
                files.entry(stem).or_default().push((layout, piece));
            }
        }
    }
    let mut taken: HashSet<String> = files.keys().map(|stem| stem.to_lowercase()).collect();
    let written = files.iter().try_for_each(|(stem, pieces)| write(stem, pieces, stock, &mut taken, run));
    found.keep(written);
    finished(found)
}

/// What [`pdf`] would say of the decks' settings and sizes. The decks need no pieces.
pub fn check_pdf(decks: &[Deck], paper: Option<&str>) -> Diagnostics {
    let mut found = Diagnostics::default();
    lay_out(decks, paper, &mut found);
    found
}

fn lay_out<'a>(decks: &'a [Deck<'a>], paper: Option<&str>, found: &mut Diagnostics) -> (Stock, Vec<Layout<'a>>) {
    let stock = Stock::of(decks, paper, found);
    let layouts = decks.iter().filter_map(|deck| {
        let setup = Setup::of(deck, stock, found);
        let folded = stock.backs == Some(Backs::Fold) && deck.pieces.iter().any(|piece| piece.back.is_some());
        // A margin that a designer chose so large that it crowds a piece out is a slip, not a wish for tiles.
        let may_tile = |page: SizeMm| {
            let sides = |size: SizeMm| (size.width.min(size.height), size.width.max(size.height));
            let (piece, page) = (sides(deck.size), sides(page));
            deck.settings.pdf.margin.is_none() || piece.0 > page.0 || piece.1 > page.1
        };
        let grid = Grid::fit(&setup, stock, folded, may_tile).map_err(|fault| fault.at(&(deck.pointer_of)("Pdf")));
        Some(Layout { deck, grid: found.keep(grid)?, setup })
    });
    (stock, layouts.collect())
}

fn write(
    stem: &str,
    pieces: &[(&Layout, &Piece)],
    stock: Stock,
    taken: &mut HashSet<String>,
    run: &Run,
) -> Result<(), Diagnostic> {
    let file = |stem: &str, sides| Booklet::new(pieces, stock, sides, run)?.write(&format!("{stem}.pdf"), run);
    let has_reverse = pieces.iter().any(|(layout, piece)| piece.back.is_some() || layout.setup.calibration);
    match stock.backs {
        _ if !has_reverse || !stock.is_two_sided() => file(stem, Sides::Fronts),
        Some(Backs::Separate) => {
            let mut backs = format!("{stem}-backs");
            while !taken.insert(backs.to_lowercase()) {
                backs.push_str("-2");
            }
            file(stem, Sides::Fronts).and_then(|()| file(&backs, Sides::Backs))
        }
        _ => file(stem, Sides::Both),
    }
}
