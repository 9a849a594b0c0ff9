//! Which pieces go into one row.

use std::ops::Range;

use kurbo::Rect;

use super::pieces::{Piece, Reach};
use super::{Seat, Setter};
use crate::design::text::contour::free_spans;
use crate::design::text::fit::SLACK_MM;
use crate::design::text::shape::Block;
use crate::design::text::{Align, Side};

/// Beside a wider stretch, one that is shorter than this stays empty. Its stray words would be read out of turn.
const NARROWEST_EM: f64 = 5.0;

/// Where a paragraph's lines had better break. A line that cannot do so breaks where it can.
#[derive(Clone, Copy)]
pub struct Manner {
    /// How much of its stretch a line may fill.
    pub share: f64,
    pub hyphenates: bool,
    /// From this piece on, the paragraph stays on one line.
    pub tail: usize,
}

impl Manner {
    pub const FULL: Self = Self { share: 1.0, hyphenates: true, tail: usize::MAX };
}

impl Setter<'_> {
    /// The seats at the cursor for the pieces from `first` on. None if the shapes leave no room for that piece.
    pub(super) fn row(&self, block: usize, first: usize, reach: Reach, manner: Manner) -> Vec<Seat> {
        let paragraph = self.block(block);
        let unit = self.room.unit;
        let baseline = self.cursor.y + reach.over * unit.y;
        let column = self.column();
        let indent = paragraph.indent_pt * unit.x;

        // What not even a whole column holds would wait in vain for more room.
        let is_hopeless = indent + paragraph.pieces[first].at_end * unit.x > length(&column) + SLACK_MM / 2.0;
        let band =
            Rect::new(column.start, baseline - reach.ascent * unit.y, column.end, baseline + reach.descent * unit.y);
        let mut spans = self.spans(band);
        if paragraph.layout.is_rtl() {
            spans.reverse();
        }

        let mut row = Vec::new();
        let mut next = first;
        for mut span in spans {
            if row.is_empty() {
                span = paragraph.indented(span, unit.x);
            }
            let width = (length(&span) + SLACK_MM / 2.0) / unit.x;
            let forced = (is_hopeless && row.is_empty()).then_some((first + 1, paragraph.pieces[first].at_end));
            if let Some((end, taken)) = line_end(&paragraph.pieces, next, width, manner).or(forced) {
                let length = taken * unit.x;
                if self.shaped.style.align == Align::Center && paragraph.divider.is_none() {
                    span = self.nearest_to_middle(paragraph, span, length, band);
                }
                row.push(Seat { block, pieces: next..end, column: self.cursor.column, span, baseline, length });
                // A divider is drawn in every stretch.
                if paragraph.divider.is_none() {
                    next = end;
                }
            }
        }
        row
    }

    /// The part of `span` in which a centred line is as near as it can be to where it would lie with no `KeepClear`.
    fn nearest_to_middle(&self, paragraph: &Block, span: Range<f64>, line_mm: f64, band: Rect) -> Range<f64> {
        let contours = self.room.contours;
        if line_mm >= length(&span) || contours.iter().all(|contour| contour.side() == Side::Inside) {
            return span;
        }
        let around = contours.iter().filter(|contour| contour.side() == Side::Inside);
        let whole = free_spans(around, band, 0.0).into_iter().find(|whole| whole.contains(&middle(&span)));
        let Some(whole) = whole else { return span };
        let wanted = middle(&paragraph.indented(whole, self.room.unit.x)) - line_mm / 2.0;
        let start = wanted.min(span.end - line_mm).max(span.start);
        start..start + line_mm
    }

    /// What has run out of the bottom of the room has the whole column, so that every text comes to an end.
    fn spans(&self, band: Rect) -> Vec<Range<f64>> {
        let contours = if self.cursor.y < self.room.band.y1 { self.room.contours } else { &[] };
        let mut spans = free_spans(contours, band, self.em_mm() / 4.0);
        let widest = spans.iter().map(length).fold(0.0, f64::max);
        spans.retain(|span| length(span) >= widest.min(NARROWEST_EM * self.em_mm()));
        spans
    }
}

fn length(span: &Range<f64>) -> f64 {
    span.end - span.start
}

fn middle(span: &Range<f64>) -> f64 {
    span.start.midpoint(span.end)
}

/// The piece before which a line of this width breaks, and the line's length.
fn line_end(pieces: &[Piece], first: usize, width: f64, manner: Manner) -> Option<(usize, f64)> {
    let mut wanted = None;
    let mut possible = None;
    let mut before = 0.0;
    for (index, piece) in pieces.iter().enumerate().skip(first) {
        let taken = before + piece.at_end;
        if taken <= width {
            possible = Some((index + 1, taken));
            let may_break =
                index + 1 == pieces.len() || (index < manner.tail && (manner.hyphenates || piece.hyphen.is_none()));
            if may_break && (taken <= width * manner.share || wanted.is_none()) {
                wanted = possible;
            }
        } else if piece.hyphen.is_none() {
            break;
        }
        before += piece.advance;
        if before > width {
            break;
        }
    }
    wanted.or(possible)
}
