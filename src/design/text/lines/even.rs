//! `"Wrap": "Even"`. A paragraph keeps its number of lines, so evening it out never makes a text shrink.

use super::Setter;
use super::pieces::Piece;
use super::row::Manner;
use crate::design::text::Align;

/// How nearly the shortest lines are found, as a share of their room.
const SHARE_STEP: f64 = 0.005;

impl Setter<'_> {
    pub(super) fn even_paragraph(&mut self, block: usize) {
        let start = self.cursor;
        let earlier_seats = self.lines.seats.len();
        let earlier_bottom = self.lines.bottom;
        let set = |setter: &mut Self, manner: Manner| {
            setter.cursor = start;
            setter.lines.seats.truncate(earlier_seats);
            setter.lines.bottom = earlier_bottom;
            setter.paragraph(block, manner);
            (setter.lines.seats.len(), setter.cursor)
        };
        let (seats, end) = set(self, Manner::FULL);
        if seats - earlier_seats < 2 {
            return;
        }
        let tail = tail(&self.block(block).pieces);
        let is_justified = self.shaped.style.align == Align::Justify;
        let mut is_as_short = |manner: Manner| {
            let (tried_seats, tried_end) = set(self, manner);
            tried_seats <= seats && tried_end <= end
        };

        // Each wish is granted if it costs no line. Justified lines need their hyphens, or their spaces would gape.
        let mut manner = Manner::FULL;
        if !is_justified && is_as_short(Manner { hyphenates: false, ..manner }) {
            manner.hyphenates = false;
        }
        if is_as_short(Manner { tail, ..manner }) {
            manner.tail = tail;
        }
        // Justified lines are even already, and shorter ones would only have wider spaces.
        let mut too_short = if is_justified { 1.0 } else { 0.0 };
        while manner.share - too_short > SHARE_STEP {
            let share = manner.share.midpoint(too_short);
            if is_as_short(Manner { share, ..manner }) { manner.share = share } else { too_short = share }
        }
        set(self, manner);
    }
}

/// The last piece of the last word but one. In a script with no spaces, every piece counts as a word.
fn tail(pieces: &[Piece]) -> usize {
    let before_last = &pieces[..pieces.len().saturating_sub(1)];
    before_last.iter().rposition(|piece| piece.ends_word).unwrap_or(before_last.len().saturating_sub(1))
}
