//! Decks imposed on paper: `print.pdf`, and a PDF for each group.

mod booklet;
mod calibration;
mod faces;
mod first_sheet;
mod grid;
mod ink_saver;
mod marks;
mod page_text;
mod setup;
mod sheets;

use std::collections::HashSet;

use indexmap::IndexMap;

use self::booklet::{Booklet, Sides, Step};
pub use self::first_sheet::{FirstSheet, first_sheet};
use self::grid::Grid;
use self::setup::{PaperSetup, Setup};
use super::{Deck, Run, Section};
use crate::base::diagnostic::{Diagnostic, Diagnostics, KeyPlaces};
use crate::base::units::SizeMm;
use crate::data::pnpink::Pages;
use crate::design::template::export_settings::{Backs, ExportSettings};

pub struct Layout<'a> {
    deck: &'a Deck<'a>,
    setup: Setup,
    grid: Grid,
}

/// Writes `print.pdf`, and a PDF for each group. With no pieces there is no file.
pub fn pdf(run: &Run) -> Result<(), Diagnostics> {
    let mut found = Diagnostics::default();
    let (paper_setup, layouts) = lay_out(run.decks, run.paper, &mut found);
    found.into_result(())?;
    let all = all_steps(&layouts);
    let mut files: IndexMap<String, Vec<Step>> = IndexMap::new();
    for &step in &all {
        let Step::Piece(layout, piece) = step else { continue };
        files.entry("print".to_owned()).or_insert_with(|| all.clone());
        if let Some(group) = &piece.group_folder {
            files.entry(format!("{}/{group}", layout.deck.name)).or_default().push(step);
        }
    }
    let mut taken: HashSet<String> = files.keys().map(|stem| stem.to_lowercase()).collect();
    for (stem, steps) in &files {
        write(stem, steps, paper_setup, &mut taken, run)?;
    }
    Ok(())
}

/// What is wrong with the decks' settings and sizes. The decks need no pieces.
pub fn check_pdf(decks: &[Deck], paper: Option<&str>) -> Diagnostics {
    let mut found = Diagnostics::default();
    lay_out(decks, paper, &mut found);
    found
}

/// How many pieces of this size fill a page.
pub fn page_capacity(
    pages: Pages,
    size: SizeMm,
    settings: &ExportSettings,
    paper: Option<&str>,
) -> Result<u32, Diagnostic> {
    let section = Some(Section { pages, ..Section::default() });
    let places = &KeyPlaces::default();
    let deck = Deck { name: "", settings, places, size, bleed_mm: 0.0, dpi: 0.0, pieces: Vec::new(), section };
    // Faults in the `Pdf` keys are reported when the PDF is checked, where their place is known.
    let unplaced = &mut Diagnostics::default();
    let paper_setup = PaperSetup::of(std::slice::from_ref(&deck), paper, unplaced);
    let grid = Grid::fit(
        &Setup::of(&deck, paper_setup, unplaced),
        paper_setup,
        paper_setup.backs == Some(Backs::Fold),
        |_| true,
    )?;
    Ok(u32::try_from(grid.capacity()).unwrap_or(u32::MAX))
}

fn lay_out<'a>(decks: &'a [Deck<'a>], paper: Option<&str>, found: &mut Diagnostics) -> (PaperSetup, Vec<Layout<'a>>) {
    let paper_setup = PaperSetup::of(decks, paper, found);
    let layouts = decks.iter().filter_map(|deck| {
        let setup = Setup::of(deck, paper_setup, found);
        let folded = paper_setup.backs == Some(Backs::Fold) && deck.pieces.iter().any(|piece| piece.back.is_some());
        let section = deck.section.as_ref();
        let has_margin = deck.settings.pdf.margin.is_some() || section.is_some_and(|one| one.pages.margin.is_some());
        // A margin that a designer chose so large that it crowds a piece out is a slip, not a wish for tiles.
        let may_tile = |page: SizeMm| {
            let sides = |size: SizeMm| (size.width.min(size.height), size.width.max(size.height));
            let piece = sides(deck.size);
            let page = sides(page);
            !has_margin || piece.0 > page.0 || piece.1 > page.1
        };
        let grid = Grid::fit(&setup, paper_setup, folded, may_tile).map_err(|fault| {
            match section.and_then(|one| one.cell.as_ref()) {
                Some(cell) => fault.at_cell(cell),
                None => fault.at(&deck.places.of("Pdf")),
            }
        });
        Some(Layout { deck, grid: found.keep(grid)?, setup })
    });
    (paper_setup, layouts.collect())
}

fn all_steps<'a>(layouts: &'a [Layout<'a>]) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    for layout in layouts {
        let pieces = &layout.deck.pieces;
        let section = layout.deck.section.as_ref();
        steps.extend(section.filter(|section| section.new_page).map(|_| Step::NewPage));
        let mut gaps = section.iter().flat_map(|section| &section.gaps).peekable();
        for index in 0..=pieces.len() {
            while let Some(&(_, count)) = gaps.next_if(|(before, _)| *before <= index) {
                steps.push(Step::Gaps(count));
            }
            steps.extend(pieces.get(index).filter(|piece| piece.copies > 0).map(|piece| Step::Piece(layout, piece)));
        }
    }
    steps
}

fn has_reverse(steps: &[Step], paper_setup: PaperSetup) -> bool {
    let needs_one =
        |step: &Step| matches!(step, Step::Piece(layout, piece) if piece.back.is_some() || layout.setup.calibration);
    paper_setup.is_two_sided() && steps.iter().any(needs_one)
}

fn write(
    stem: &str,
    steps: &[Step],
    paper_setup: PaperSetup,
    taken: &mut HashSet<String>,
    run: &Run,
) -> Result<(), Diagnostic> {
    let file =
        |stem: &str, sides| Booklet::new(steps, paper_setup, sides, run.limits)?.write(&format!("{stem}.pdf"), run);
    match paper_setup.backs {
        _ if !has_reverse(steps, paper_setup) => file(stem, Sides::Fronts),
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
