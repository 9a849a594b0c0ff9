//! One PDF file: its sheets in order, and which of their sides it holds.

use rayon::prelude::*;

use super::faces::{BATCH, Faces};
use super::page_text::Position;
use super::setup::Stock;
use super::sheets::{Pair, Section};
use super::{Layout, calibration};
use crate::content::Hash;
use crate::diagnostic::Diagnostic;
use crate::export::pdf::{Document, Duplex};
use crate::export::settings::Backs;
use crate::export::{Piece, Run, reuse_key};
use crate::limits::within;
use crate::output::write_failed;
use crate::project::file_name;

/// The sides of each sheet that a file holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sides {
    Fronts,
    Backs,
    Both,
}

pub struct Booklet<'a> {
    faces: Faces<'a>,
    sections: Vec<Section<'a>>,
    stock: Stock,
    sides: Sides,
}

#[derive(Clone, Copy)]
enum Sheet<'a> {
    Pieces(&'a Section<'a>, usize),
    Calibration(&'a Section<'a>),
}

impl<'a> Booklet<'a> {
    pub fn new(pieces: &[(&'a Layout, &'a Piece)], stock: Stock, sides: Sides, run: &Run) -> Result<Self, Diagnostic> {
        let (mut faces, mut sections) = (Faces::default(), Vec::<Section>::new());
        let mut placed = 0u64;
        for &(layout, piece) in pieces {
            let Layout { deck, setup, grid } = layout;
            let uses = (grid.tiles_a_piece() as u64).saturating_mul(piece.copies.into());
            placed = placed.saturating_add(uses);
            within(placed, "copies", run.limits.copies, "copies and tiles in the PDF")?;
            let back = piece.back.as_ref().filter(|_| sides != Sides::Fronts || grid.folded);
            let back = back.map(|face| faces.add(face, uses, deck, setup));
            let front = (sides != Sides::Backs).then(|| faces.add(&piece.front, uses, deck, setup));
            let copies = std::iter::repeat_n(Pair { front, back }, piece.copies as usize);
            match sections.iter_mut().find(|section| section.setup == setup && section.grid.folded == grid.folded) {
                Some(section) => section.copies.extend(copies),
                None => {
                    let has_boxes = stock.paper.is_none() && !grid.folded;
                    sections.push(Section { setup, grid: *grid, copies: copies.collect(), has_boxes });
                }
            }
        }
        Ok(Self { faces, sections, stock, sides })
    }

    pub fn write(&self, path: &str, run: &Run) -> Result<(), Diagnostic> {
        let key = self.key(path);
        if run.sink.reuse(path, &key).map_err(write_failed)? {
            return Ok(());
        }
        let output = run.sink.create(path, Some(key)).map_err(write_failed)?;
        let mut document = Document::new(output, run.painter, run.monitor);
        let faces = self.faces.store(&mut document, run.monitor)?;

        let sheets = self.sheets();
        let sides: &[bool] = match self.sides {
            Sides::Fronts => &[false],
            Sides::Backs => &[true],
            Sides::Both => &[false, true],
        };
        let pages = sheets.len() * sides.len();
        let page = |index: usize| {
            let (sheet, is_back) = (index / sides.len(), sides[index % sides.len()]);
            let position =
                Position { page: (index + 1, pages), sheet: (sheet + 1, sheets.len()), is_back, file: file_name(path) };
            match sheets[sheet] {
                Sheet::Pieces(section, sheet) => section.page(sheet, &position, &faces),
                Sheet::Calibration(section) => {
                    Ok(calibration::page(section.grid.page, section.setup.back_offset, is_back))
                }
            }
        };
        let fullest = self.sections.iter().map(|section| section.grid.capacity()).max().unwrap_or(1);
        let at_once = BATCH.div_ceil(fullest);
        for first in (0..pages).step_by(at_once) {
            run.monitor.proceed()?;
            let batch: Vec<_> = (first..pages.min(first + at_once)).into_par_iter().map(page).collect();
            document.add_pages(&batch.into_iter().collect::<Result<Vec<_>, _>>()?)?;
        }
        document.finish(file_name(path), self.duplex())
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
        match (self.sides, self.stock.backs) {
            (_, None) if self.stock.paper.is_none() => None,
            (Sides::Both, Some(Backs::ShortEdge)) => Some(Duplex::ShortEdge),
            (Sides::Both, _) => Some(Duplex::LongEdge),
            _ => Some(Duplex::Simplex),
        }
    }

    fn key(&self, path: &str) -> Hash {
        let layout = format!("{:?}", (file_name(path), self.stock, self.sides, &self.sections));
        reuse_key("pdf", [self.faces.hash(), Hash::of(layout.as_bytes())])
    }
}
