//! Where the cells lie on a page, and where their backs must lie.
//!
//! A piece is turned over from left to right. So a back lies at its front's place mirrored from left to right, and when
//! the paper turns from top to bottom instead, all of that is turned by 180 degrees. A fold is the same mirror, with
//! both halves on one page.

use kurbo::{Affine, Point, Rect, Vec2};

use super::setup::{PaperSetup, Setup};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paper::Orientation;
use crate::base::units::SizeMm;
use crate::design::template::export_settings::{Backs, Marks};
use crate::export::size_text;

/// What a size may be over by and still fit, since lengths in inches do not add up exactly.
const SLACK_MM: f64 = 1e-6;
/// The least room for a crop mark beyond the bleed.
const MARK_ROOM_MM: f64 = 2.0;
pub const TEXT_ROOM_MM: f64 = 4.0;
/// Between a fold and the art, so that the crease is cut away.
const GUTTER_MM: f64 = 2.0;
/// How far a tile's art runs on past a join, to be cut off or glued under.
const TILE_OVERLAP_MM: f64 = 3.0;
/// Around a tile, for its overlap and its joining marks.
const TILE_MARGIN_MM: f64 = 12.0;
const SMALLEST_TILE_MM: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    LeftToRight,
    TopToBottom,
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub page: SizeMm,
    pub columns: usize,
    pub rows: usize,
    /// Of a piece, or of one tile of it.
    pub cell: SizeMm,
    /// How many tiles a piece takes, across and down.
    pub tiles: (usize, usize),
    pub turn: Turn,
    pub folded: bool,
    /// How far art may run beyond a cell.
    pub reach: f64,
    origin: Point,
    spacing: Vec2,
}

impl Grid {
    /// The layout that holds the most. A piece that no page holds is tiled if `may_tile` says so.
    pub fn fit(
        setup: &Setup,
        paper_setup: PaperSetup,
        folded: bool,
        may_tile: impl Fn(SizeMm) -> bool,
    ) -> Result<Self, Diagnostic> {
        let pages = pages(setup, folded);
        let layouts = pages.iter().flat_map(|&page| {
            let turns =
                if folded { vec![Turn::LeftToRight, Turn::TopToBottom] } else { vec![flip(setup, paper_setup, page)] };
            turns.into_iter().filter_map(move |turn| Self::on(page, setup, turn, folded))
        });
        let whole = layouts.min_by_key(|grid| std::cmp::Reverse(grid.capacity()));
        let one_a_page = setup.columns.unwrap_or(1) == 1 && setup.rows.unwrap_or(1) == 1;
        let tiled = || {
            let pages = pages.iter().filter(|&&page| !folded && one_a_page && may_tile(page));
            pages
                .filter_map(|&page| Self::tiled(page, setup, flip(setup, paper_setup, page)))
                .min_by_key(Self::tiles_a_piece)
        };
        whole.or_else(tiled).ok_or_else(|| does_not_fit(setup, &pages, folded))
    }

    fn on(page: SizeMm, setup: &Setup, turn: Turn, folded: bool) -> Option<Self> {
        let cell = setup.size;
        let margin = margin(setup);
        let [across, down] = setup.spacing;
        // For one direction: how many cells there are, where the first one starts, and the gap between them.
        let lay = |length: f64, margin: f64, cell: f64, gap: Option<f64>, wanted: Option<u32>, halving: Turn| {
            let is_halved = folded && turn == halving;
            let end = if is_halved { length / 2.0 - gutter(setup) } else { length - margin };
            let room = end - margin;
            let least_gap = gap.unwrap_or(0.0);
            let most = ((room + least_gap + SLACK_MM) / (cell + least_gap)) as u32;
            let count = f64::from(Some(wanted.unwrap_or(most)).filter(|count| (1..=most).contains(count))?);
            let gap = gap.unwrap_or((room - count * cell).max(0.0) / (count - 1.0).max(1.0));
            let span = count * (cell + gap) - gap;
            Some((count as usize, if is_halved { end - span } else { (length - span) / 2.0 }, gap))
        };
        let (columns, x, across) = lay(page.width, margin.x, cell.width, across, setup.columns, Turn::LeftToRight)?;
        let (rows, y, down) = lay(page.height, margin.y, cell.height, down, setup.rows, Turn::TopToBottom)?;
        let origin = Point::new(x, y);
        let spacing = Vec2::new(across, down);
        Some(Self { page, columns, rows, cell, tiles: (1, 1), turn, folded, reach: setup.bleed, origin, spacing })
    }

    fn tiled(page: SizeMm, setup: &Setup, turn: Turn) -> Option<Self> {
        let margin = margin(setup);
        let count = |whole: f64, page: f64, margin: f64| {
            let room = page - 2.0 * margin.max(TILE_MARGIN_MM);
            (room >= SMALLEST_TILE_MM).then(|| (whole / room - SLACK_MM).ceil().max(1.0))
        };
        let across = count(setup.size.width, page.width, margin.x)?;
        let down = count(setup.size.height, page.height, margin.y)?;
        let cell = SizeMm::new(setup.size.width / across, setup.size.height / down);
        let origin = Point::new((page.width - cell.width) / 2.0, (page.height - cell.height) / 2.0);
        let tiles = (across as usize, down as usize);
        let reach = setup.bleed.max(TILE_OVERLAP_MM);
        Some(Self { page, columns: 1, rows: 1, cell, tiles, turn, folded: false, reach, origin, spacing: Vec2::ZERO })
    }

    pub fn capacity(&self) -> usize {
        self.columns * self.rows
    }

    pub fn tiles_a_piece(&self) -> usize {
        self.tiles.0.saturating_mul(self.tiles.1)
    }

    /// A front's place. Cells count along the rows.
    pub fn cell(&self, index: usize) -> Rect {
        let column = (index % self.columns) as f64;
        let row = (index / self.columns) as f64;
        let step = Vec2::new(self.cell.width, self.cell.height) + self.spacing;
        self.cell.rect() + self.origin.to_vec2() + Vec2::new(column * step.x, row * step.y)
    }

    /// A cell with its bleed, on a page whose first `filled` cells are in use. Neighbours share the gap between them.
    pub fn cell_with_bleed(&self, index: usize, filled: usize) -> Rect {
        let reach = |has_neighbour: bool, gap: f64| if has_neighbour { self.reach.min(gap / 2.0) } else { self.reach };
        let column = index % self.columns;
        let cell = self.cell(index);
        Rect::new(
            cell.x0 - reach(column > 0, self.spacing.x),
            cell.y0 - reach(index >= self.columns, self.spacing.y),
            cell.x1 + reach(column + 1 < self.columns && index + 1 < filled, self.spacing.x),
            cell.y1 + reach(index + self.columns < filled, self.spacing.y),
        )
    }

    /// A box around all the fronts of a full page.
    pub fn block(&self) -> Rect {
        self.cell(0).union(self.cell(self.capacity() - 1))
    }

    /// The part of a front that one of its tiles shows. Tiles count along the rows.
    pub fn tile(&self, index: usize) -> Rect {
        let column = (index % self.tiles.0) as f64;
        let row = (index / self.tiles.0) as f64;
        self.cell.rect() + Vec2::new(column * self.cell.width, row * self.cell.height)
    }

    /// From a place among the fronts to the place behind it.
    pub fn behind(&self) -> Affine {
        match self.turn {
            Turn::LeftToRight => mirror(self.page.width),
            Turn::TopToBottom => Affine::new([1.0, 0.0, 0.0, -1.0, 0.0, self.page.height]),
        }
    }
}

/// Swaps left and right in something of this width.
pub fn mirror(width: f64) -> Affine {
    Affine::new([-1.0, 0.0, 0.0, 1.0, width, 0.0])
}

fn flip(setup: &Setup, paper_setup: PaperSetup, page: SizeMm) -> Turn {
    let long_edge_is_upright = page.height >= page.width;
    match paper_setup.backs {
        None if setup.paper.is_none() => Turn::LeftToRight,
        backs if (backs == Some(Backs::ShortEdge)) == long_edge_is_upright => Turn::TopToBottom,
        _ => Turn::LeftToRight,
    }
}

/// The margin, or what the bleed, the marks and the page text need if that is more.
fn margin(setup: &Setup) -> Vec2 {
    let for_marks = if setup.marks == Marks::Crop && setup.bleed > 0.0 { MARK_ROOM_MM } else { 0.0 };
    let for_text = if setup.page_text.is_some() { TEXT_ROOM_MM } else { 0.0 };
    let needed = setup.bleed + for_marks + for_text;
    Vec2::new(setup.margin.x.max(needed), setup.margin.y.max(needed))
}

fn gutter(setup: &Setup) -> f64 {
    setup.bleed + GUTTER_MM
}

/// The pages to choose from, the preferred one first.
fn pages(setup: &Setup, folded: bool) -> Vec<SizeMm> {
    let Some(paper) = setup.paper else {
        let width = if folded { 2.0 * (setup.size.width + gutter(setup)) } else { setup.size.width };
        return vec![SizeMm::new(width + 2.0 * margin(setup).x, setup.size.height + 2.0 * margin(setup).y)];
    };
    let short = paper.width.min(paper.height);
    let long = paper.width.max(paper.height);
    match setup.orientation {
        Some(Orientation::Portrait) => vec![SizeMm::new(short, long)],
        Some(Orientation::Landscape) => vec![SizeMm::new(long, short)],
        None => vec![paper, SizeMm::new(paper.height, paper.width)],
    }
}

fn does_not_fit(setup: &Setup, pages: &[SizeMm], folded: bool) -> Diagnostic {
    let columns = setup.columns.unwrap_or(1);
    let rows = setup.rows.unwrap_or(1);
    let span =
        |count: u32, cell: f64, gap: Option<f64>| cell + f64::from(count.max(1) - 1) * (cell + gap.unwrap_or(0.0));
    let width = span(columns, setup.size.width, setup.spacing[0]);
    let block = SizeMm::new(width, span(rows, setup.size.height, setup.spacing[1]));
    let page = pages[0];
    let margin = margin(setup);
    let room = SizeMm::new((page.width - 2.0 * margin.x).max(0.0), (page.height - 2.0 * margin.y).max(0.0));
    let message = format!(
        "{columns} x {rows} pieces of {} take {}{}, but paper of {} has {} inside its margins.",
        size_text(setup.size),
        size_text(block),
        if folded { ", and their backs as much again beyond the fold" } else { "" },
        size_text(page),
        size_text(room),
    );
    Diagnostic::new(Code::PdfDoesNotFit, message)
        .hint("Use fewer Columns or Rows, less Margin, Spacing or Bleed, or larger Paper.")
}
