//! A paragraph as the pieces between which a line may break. parley finds them once, and breaks the lines once more
//! when it is settled which pieces share one.

use parley::{Alignment, Line};

use super::Seat;
use crate::design::text::Align;
use crate::design::text::shape::Block;

/// The height of the line of a divider.
const DIVIDER_EM: f64 = 0.9;

/// A word, a syllable, or a word with the icons that hold on to it. In points at full size.
pub struct Piece {
    letters: u32,
    /// With the spaces after it.
    pub advance: f64,
    /// How much of a line it takes as the last: without those spaces, but with its hyphen.
    pub at_end: f64,
    /// The width of the hyphen that shows if the line breaks after it.
    pub hyphen: Option<f64>,
    pub ends_word: bool,
    pub reach: Reach,
}

/// How far something reaches from its baseline.
#[derive(Clone, Copy, PartialEq)]
pub struct Reach {
    /// With the line spacing.
    pub over: f64,
    pub under: f64,
    /// Of the letters and icons.
    pub ascent: f64,
    pub descent: f64,
}

impl Reach {
    fn of(line: &Line<'_, u32>) -> Self {
        let metrics = line.metrics();
        Self {
            over: (metrics.baseline - metrics.block_min_coord).into(),
            under: (metrics.block_max_coord - metrics.baseline).into(),
            ascent: (metrics.baseline - metrics.content_block_min_coord).into(),
            descent: (metrics.content_block_max_coord - metrics.baseline).into(),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            over: self.over.max(other.over),
            under: self.under.max(other.under),
            ascent: self.ascent.max(other.ascent),
            descent: self.descent.max(other.descent),
        }
    }
}

impl Block {
    /// A paragraph that does not wrap is one piece.
    pub(super) fn cut_into_pieces(&mut self, width: Option<f32>) {
        self.layout.set_alignment(Alignment::Left, Default::default());
        // Each piece starts at the top, since a sum of thousands of heights would be too coarse to subtract from.
        let mut breaker = self.layout.break_lines();
        breaker.state_mut().set_layout_max_advance(width.unwrap_or(f32::MAX));
        breaker.state_mut().set_line_max_advance(width.unwrap_or(f32::MAX));
        while breaker.break_next().is_some() {
            breaker.state_mut().set_line_y(0.0);
        }
        breaker.finish();
        self.pieces = self.layout.lines().map(|line| self.piece(&line)).collect();
    }

    fn piece(&self, line: &Line<'_, u32>) -> Piece {
        let metrics = line.metrics();
        let hyphen = self.hyphen_after(line).map(|hyphen| f64::from(hyphen.layout.width()));
        let reach = match &self.divider {
            Some(style) => {
                let half = style.size_pt * DIVIDER_EM / 2.0;
                Reach { over: half, under: half, ascent: half / 4.0, descent: half / 4.0 }
            }
            None => Reach::of(line),
        };
        Piece {
            letters: self.text.get(line.text_range()).map_or(0, |text| text.chars().count() as u32),
            advance: metrics.advance.into(),
            at_end: f64::from(metrics.advance - metrics.hanging_advance) + hyphen.unwrap_or(0.0),
            hyphen,
            ends_word: metrics.hanging_advance > 0.0,
            reach,
        }
    }

    /// Gives the layout a line for each seat. `unit_mm` is the width of one of its points.
    pub fn break_at(&mut self, seats: &[Seat], unit_mm: f64, align: Align) {
        let alignment = if align == Align::Justify { Alignment::Justify } else { Alignment::Left };
        self.layout.set_alignment(alignment, Default::default());
        let mut breaker = self.layout.break_lines();
        breaker.state_mut().set_layout_max_advance(f32::INFINITY);
        for seat in seats {
            let pieces = &self.pieces[seat.pieces.clone()];
            let hyphen = pieces.last().and_then(|piece| piece.hyphen).unwrap_or(0.0);
            let width = (seat.span.end - seat.span.start) / unit_mm - hyphen;
            breaker.break_next_with_length(pieces.iter().map(|piece| piece.letters).sum());
            breaker.set_prior_line_width(width as f32);
        }
    }
}
