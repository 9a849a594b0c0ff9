//! Where a text's columns lie, and what may not end one.

use std::ops::Range;

use super::{Cursor, Setter};
use crate::design::text::fit::SLACK_MM;

impl Setter<'_> {
    /// From left to right. A text that runs leftwards starts in the column at the right.
    pub(super) fn column(&self) -> Range<f64> {
        let style = &self.shaped.style;
        let pitch = (self.room.band.width() + style.column_gap_mm) / style.columns as f64;
        let place =
            if self.block(0).layout.is_rtl() { style.columns - 1 - self.cursor.column } else { self.cursor.column };
        let left = pitch * place as f64;
        left..left + (pitch - style.column_gap_mm).max(0.0)
    }

    pub(super) fn next_column(&mut self) {
        self.cursor = Cursor { column: self.cursor.column + 1, y: self.room.band.y0 };
    }

    pub(super) fn is_at_column_break(&self) -> bool {
        self.cursor.column > 0 && self.cursor.y == self.room.band.y0
    }

    /// Whether a block's first row, which ends before the piece `end`, would be all of its paragraph at a column's foot.
    pub(super) fn is_stranded(&self, block: usize, end: usize, bottom: f64) -> bool {
        let column = self.cursor.column;
        let is_below_others = self.lines.seats.last().is_some_and(|seat| seat.column == column);
        if column + 1 == self.shaped.style.columns || !is_below_others || self.block(block).continues {
            return false;
        }
        let continuation = self.shaped.blocks.get(block + 1).filter(|next| next.continues);
        let following = self.block(block).pieces.get(end).or_else(|| continuation?.pieces.first());
        following.is_some_and(|piece| {
            bottom + (piece.reach.over + piece.reach.under) * self.room.unit.y > self.room.band.y1 + SLACK_MM
        })
    }

    /// Takes away a divider that ends the column before the paragraph which has just been set from `first_seat` on.
    pub(super) fn drop_last_divider(&mut self, first_seat: usize) {
        let seats = &self.lines.seats;
        let Some(first) = seats.get(first_seat) else { return };
        let earlier = seats[..first_seat].iter().rev();
        let dangling =
            earlier.take_while(|seat| seat.column < first.column && self.block(seat.block).divider.is_some());
        let count = dangling.count();
        self.lines.seats.drain(first_seat - count..first_seat);
    }
}
