//! One PDF file: its sheets in order, and which of their sides it holds.

use std::iter::repeat_n;
use std::ops::Range;

use rayon::prelude::*;

use super::faces::{BATCH, Faces, Stored};
use super::page_text::Position;
use super::setup::PaperSetup;
use super::sheets::{Pair, Section};
use super::{Layout, calibration};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::{Limits, within};
use crate::base::output::{Side, write_failed};
use crate::base::project::file_name;
use crate::design::template::export_settings::Backs;
use crate::export::pdf::{Document, Duplex, Page};
use crate::export::{Piece, Run, reuse_key};
use crate::paint::raster::Painter;

/// Raised when only PDFs would have other bytes. Raising the exports' own version renames every tabletop image.
const PDF_VERSION: u32 = 2;

/// The sides of each sheet that a file holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sides {
    Fronts,
    Backs,
    Both,
}

impl Sides {
    /// One for each page of a sheet.
    fn in_order(self) -> &'static [Side] {
        match self {
            Self::Fronts => &[Side::Front],
            Self::Backs => &[Side::Back],
            Self::Both => &[Side::Front, Side::Back],
        }
    }
}

/// What is dealt onto the sheets next.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Piece(&'a Layout<'a>, &'a Piece<'a>),
    Gaps(u32),
    NewPage,
}

pub struct Booklet<'a> {
    faces: Faces<'a>,
    sections: Vec<Section<'a>>,
    paper_setup: PaperSetup,
    sides: Sides,
}

#[derive(Clone, Copy)]
enum Sheet<'a> {
    Pieces(&'a Section<'a>, usize),
    Calibration(&'a Section<'a>),
}

impl<'a> Booklet<'a> {
    pub fn new(steps: &[Step<'a>], paper_setup: PaperSetup, sides: Sides, limits: &Limits) -> Result<Self, Diagnostic> {
        let mut faces = Faces::default();
        let mut sections = Vec::<Section>::new();
        // Gaps wait for a piece to follow them, so that they make no empty sheet at the end.
        let mut placed = 0u64;
        let mut closed = 0;
        let mut gaps = 0u64;
        for step in steps {
            let (Layout { deck, setup, grid }, piece) = match *step {
                Step::Piece(layout, piece) => (layout, piece),
                Step::Gaps(count) => {
                    gaps += u64::from(count);
                    continue;
                }
                Step::NewPage => {
                    closed = sections.len();
                    gaps = 0;
                    continue;
                }
            };
            let gaps = if grid.tiles_a_piece() == 1 { std::mem::take(&mut gaps) } else { 0 };
            let uses = (grid.tiles_a_piece() as u64).saturating_mul(piece.copies.into());
            placed = placed.saturating_add(uses).saturating_add(gaps);
            within(placed, "copies", limits.copies, "copies and tiles in the PDF")?;
            let back = piece.back.as_ref().filter(|_| sides != Sides::Fronts || grid.folded);
            let back = back.map(|face| faces.add(face, uses, deck, setup));
            let front = (sides != Sides::Backs).then(|| faces.add(&piece.front, uses, deck, setup));
            let copies =
                repeat_n(Pair::default(), gaps as usize).chain(repeat_n(Pair { front, back }, piece.copies as usize));
            match sections[closed..].iter_mut().find(|open| open.setup == setup && open.grid.folded == grid.folded) {
                Some(section) => section.copies.extend(copies),
                None => sections.push(Section { setup, grid: *grid, copies: copies.collect() }),
            }
        }
        Ok(Self { faces, sections, paper_setup, sides })
    }

    pub fn write(&self, path: &str, run: &Run) -> Result<(), Diagnostic> {
        let key = self.key(path);
        let file = file_name(path);
        if run.sink.reuse(path, &key).map_err(write_failed)? {
            return Ok(());
        }
        let output = run.sink.create(path, Some(key)).map_err(write_failed)?;
        let mut document = Document::new(output, run.painter, run.monitor);
        let faces = self.faces.store(&mut document, run.painter)?;
        let sheets = self.sheets();
        let pages = sheets.len() * self.sides.in_order().len();
        let fullest = self.sections.iter().map(|section| section.grid.capacity()).max().unwrap_or(1);
        let at_once = BATCH.div_ceil(fullest) * self.sides.in_order().len();
        for first in (0..pages).step_by(at_once) {
            run.monitor.proceed()?;
            document.add_pages(&self.pages(first..pages.min(first + at_once), &sheets, file, &faces)?)?;
        }
        document.finish(file, self.duplex())
    }

    /// The pages of the first sheet, with every face inline, and the number of sheets.
    pub fn first_sheet(&self, file: &str, painter: &Painter) -> Result<(Vec<Page>, usize), Diagnostic> {
        let sheets = self.sheets();
        let pages = 0..sheets.len().min(1) * self.sides.in_order().len();
        Ok((self.pages(pages, &sheets, file, &self.faces.unstored(painter))?, sheets.len()))
    }

    fn pages(
        &self,
        range: Range<usize>,
        sheets: &[Sheet],
        file: &str,
        faces: &Stored,
    ) -> Result<Vec<Page>, Diagnostic> {
        let sides = self.sides.in_order();
        let page = |index: usize| {
            let sheet = index / sides.len();
            let side = sides[index % sides.len()];
            let page = (index + 1, sheets.len() * sides.len());
            let position = Position { page, sheet: (sheet + 1, sheets.len()), side, file };
            match sheets[sheet] {
                Sheet::Pieces(section, sheet) => section.page(sheet, &position, faces),
                Sheet::Calibration(Section { grid, setup, .. }) => {
                    Ok(calibration::page(grid.page, setup.back_offset, side))
                }
            }
        };
        range.into_par_iter().map(page).collect::<Vec<_>>().into_iter().collect()
    }

    /// Calibration sheets come last, so that they change no other sheet's number. A printer can drift differently in
    /// each orientation, so each has its own.
    fn sheets(&self) -> Vec<Sheet<'_>> {
        let mut calibrated: Vec<&Section> = Vec::new();
        for section in self.sections.iter().filter(|section| section.setup.calibration) {
            if calibrated.iter().all(|other| other.grid.page != section.grid.page) {
                calibrated.push(section);
            }
        }
        let sections = self.sections.iter();
        let pieces = sections.flat_map(|section| (0..section.sheets()).map(move |sheet| Sheet::Pieces(section, sheet)));
        pieces.chain(calibrated.into_iter().map(Sheet::Calibration)).collect()
    }

    fn duplex(&self) -> Option<Duplex> {
        match (self.sides, self.paper_setup.backs) {
            (_, None) if self.paper_setup.paper.is_none() => None,
            (Sides::Both, Some(Backs::ShortEdge)) => Some(Duplex::ShortEdge),
            (Sides::Both, _) => Some(Duplex::LongEdge),
            _ => Some(Duplex::Simplex),
        }
    }

    fn key(&self, path: &str) -> Hash {
        let layout = format!("{:?}", (file_name(path), self.paper_setup, self.sides, &self.sections));
        reuse_key(&format!("pdf {PDF_VERSION}"), [self.faces.hash(), Hash::of(layout.as_bytes())])
    }
}
