//! Lines that are set one by one: in columns, round and inside shapes, evened out, or squeezed.
//!
//! A paragraph is cut into [`Piece`]s once. Trying a size or a place is then only a matter of adding up their widths.
//! The text goes down in rows, and a row has a [`Seat`] in each stretch that the shapes leave free.

mod columns;
mod even;
mod pieces;
mod row;

use std::ops::Range;

use kurbo::{Rect, Size, Vec2};

pub use self::pieces::Piece;
use self::pieces::Reach;
use self::row::Manner;
use super::contour::Contour;
use super::fit::SLACK_MM;
use super::shape::Block;
use super::{Shaped, Wrap};
use crate::base::units::MM_PER_PT;

/// More room than any text needs.
pub const ENDLESS_MM: f64 = 1e9;
/// How nearly the smallest band that holds a text is found.
const BAND_STEP_MM: f64 = 0.02;
/// A row that finds no room moves down by this much, or by more where the box would take too many such steps.
const STEP_DOWN_EM: f64 = 0.125;
const MOST_STEPS_DOWN: f64 = 256.0;

/// Where some pieces of a paragraph lie, in mm from the top left corner of the text's box.
pub struct Seat {
    pub block: usize,
    pub pieces: Range<usize>,
    column: usize,
    /// The stretch in which they are aligned.
    pub span: Range<f64>,
    pub baseline: f64,
    /// How much of the stretch they take.
    pub length: f64,
}

/// A text as it was set.
#[derive(Default)]
pub struct Lines {
    pub seats: Vec<Seat>,
    /// The bottom of the lowest row.
    pub bottom: f64,
    /// Some line is longer than its stretch.
    is_too_wide: bool,
}

impl Lines {
    pub fn fit_above(&self, floor: f64) -> bool {
        !self.is_too_wide && self.bottom <= floor + SLACK_MM
    }
}

/// What a text is set in.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    /// Its left edge is at 0.
    pub band: Rect,
    pub contours: &'a [Contour],
    /// Millimetres across and down for each point of the shaped text.
    pub unit: Vec2,
}

/// The top of the next row.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Cursor {
    column: usize,
    y: f64,
}

struct Setter<'a> {
    shaped: &'a Shaped,
    room: Room<'a>,
    cursor: Cursor,
    lines: Lines,
}

impl Shaped {
    /// Whether parley's own lines, all of one width, will do.
    pub(super) fn is_plain(&self) -> bool {
        self.contours.is_empty() && !self.needs_pieces()
    }

    pub(super) fn needs_pieces(&self) -> bool {
        let style = &self.style;
        style.columns > 1
            || style.wrap == Wrap::Even
            || style.min_scale_x < 1.0
            || style.arc.is_some()
            || style.hyphenation.is_some()
            || self.blocks.iter().any(|block| block.divider.is_some())
    }

    pub(super) fn cut_into_pieces(&mut self) {
        let width = self.style.wraps().then_some(0.0);
        self.blocks.iter_mut().filter(|block| block.pieces.is_empty()).for_each(|block| block.cut_into_pieces(width));
    }

    pub(super) fn unit(&self, size_pt: f64, scale_x: f64) -> Vec2 {
        Vec2::new(scale_x, 1.0) * (size_pt / self.size_pt() * MM_PER_PT)
    }

    /// Each line as full as it can be, from the top of the first column. What has no room runs on below the last.
    pub(super) fn set(&self, room: Room<'_>) -> Lines {
        self.set_by(room, |setter, block| setter.paragraph(block, Manner::FULL))
    }

    fn set_by(&self, room: Room<'_>, paragraph: impl Fn(&mut Setter<'_>, usize)) -> Lines {
        let top = room.band.y0;
        let lines = Lines { bottom: top, ..Lines::default() };
        let mut setter = Setter { shaped: self, room, cursor: Cursor { column: 0, y: top }, lines };
        for block in 0..self.blocks.len() {
            if !setter.is_at_column_break() {
                setter.cursor.y += self.gap_before(block) * room.unit.y;
            }
            let first_seat = setter.lines.seats.len();
            paragraph(&mut setter, block);
            setter.drop_last_divider(first_seat);
        }
        setter.lines
    }

    /// The lines as they are drawn: aligned in the height of the room, and evened out.
    pub(super) fn set_finally(&self, room: Room<'_>) -> Lines {
        let room = self.tightest(room, self.style.valign);
        if self.style.wrap == Wrap::Even {
            self.set_by(room, |setter, block| setter.even_paragraph(block))
        } else {
            self.set(room)
        }
    }

    /// The room that it takes with no shapes around it.
    pub(super) fn measure_lines(&self, width_mm: f64, unit: Vec2) -> Size {
        let endless = Room { band: Rect::new(0.0, 0.0, width_mm, ENDLESS_MM), contours: &[], unit };
        let mut lines = self.set(endless);
        let columns = self.style.columns as f64;
        let with_indent = |seat: &Seat| seat.length + self.blocks[seat.block].indent_pt * unit.x;
        let longest = lines.seats.iter().map(with_indent).fold(0.0, f64::max);
        let width = longest * columns + self.style.column_gap_mm * (columns - 1.0);
        if columns > 1.0 {
            lines = self.set(self.tightest(Room { band: Rect { y1: lines.bottom, ..endless.band }, ..endless }, 0.0));
        }
        Size::new(width, lines.bottom)
    }

    /// The lowest band of the room that holds the text, with the share `above` of the spare height above it. That both
    /// aligns the text, wherever shapes leave it room, and makes its columns equally long.
    pub(super) fn tightest<'a>(&self, room: Room<'a>, above: f64) -> Room<'a> {
        let Rect { y0, y1, .. } = room.band;
        let without = |spare: f64| Room {
            band: Rect { y0: y0 + spare * above, y1: y1 - spare * (1.0 - above), ..room.band },
            ..room
        };
        if self.style.columns == 1 && above == 0.0 {
            return room;
        }
        let full = self.set(room);
        if self.style.columns == 1 && room.contours.is_empty() {
            return without((y1 - full.bottom).max(0.0));
        }
        let holds =
            |lines: Lines, floor: f64| lines.bottom <= floor + SLACK_MM && lines.is_too_wide <= full.is_too_wide;
        let mut possible = 0.0;
        let mut too_much = y1 - y0;
        while too_much - possible > BAND_STEP_MM {
            let middle = f64::midpoint(possible, too_much);
            let smaller = without(middle);
            if holds(self.set(smaller), smaller.band.y1) { possible = middle } else { too_much = middle }
        }
        without(possible)
    }
}

impl<'a> Setter<'a> {
    fn block(&self, index: usize) -> &'a Block {
        &self.shaped.blocks[index]
    }

    fn em_mm(&self) -> f64 {
        self.shaped.size_pt() * self.room.unit.y
    }

    fn paragraph(&mut self, block: usize, manner: Manner) {
        let pieces = &self.block(block).pieces;
        let Room { band, unit, .. } = self.room;
        let columns = self.shaped.style.columns;
        let mut next = 0;
        let mut taller: Option<Reach> = None;
        while let Some(first) = pieces.get(next) {
            let reach = taller.take().unwrap_or(first.reach);
            let bottom = self.cursor.y + (reach.over + reach.under) * unit.y;
            if bottom > band.y1 + SLACK_MM && self.cursor.column + 1 < columns {
                self.next_column();
                continue;
            }
            // The gap between two columns is divider enough.
            if self.block(block).divider.is_some() && self.is_at_column_break() {
                return;
            }
            let row = self.row(block, next, reach, manner);
            let Some(end) = row.last().map(|seat| seat.pieces.end) else {
                self.cursor.y += (STEP_DOWN_EM * self.em_mm()).max(band.height() * columns as f64 / MOST_STEPS_DOWN);
                continue;
            };

            // A row that turns out taller may meet other shapes, or the end of its column.
            let needed = pieces[next..end].iter().map(|piece| piece.reach).fold(reach, Reach::union);
            if needed != reach {
                taller = Some(needed);
                continue;
            }
            if next == 0 && self.is_stranded(block, end, bottom) {
                self.next_column();
                continue;
            }
            self.lines.is_too_wide |= row.iter().any(|seat| seat.length > seat.span.end - seat.span.start + SLACK_MM);
            self.lines.seats.extend(row);
            self.lines.bottom = self.lines.bottom.max(bottom);
            self.cursor.y = bottom;
            next = end;
        }
    }
}
