//! The cells that may not be drawn as their author sees them.

use super::encoding;
use super::grid::{Row, Sheet};
use crate::base::diagnostic::Diagnostic;

impl Sheet {
    /// The warning for a text from this sheet whose letters depend on a guess at its encoding.
    pub(crate) fn guessed_word(&self, text: &str) -> Option<Diagnostic> {
        encoding::doubt(text, self.marks.guessed?)
    }

    /// The warning for the first of `cells` whose letters are a guess, and one for each picture that cannot be drawn.
    pub(crate) fn doubts<'a>(&self, cells: impl Iterator<Item = (Row<'a>, usize)>) -> Vec<Diagnostic> {
        let mut guessed = None;
        let mut doubts = Vec::new();
        for (row, column) in cells.take_while(|_| !self.is_plain()) {
            let at_cell = |doubt: Diagnostic| doubt.at_cell(&row.cell(column));
            guessed = guessed.or_else(|| self.guessed_word(row.text(column)).map(at_cell));
            doubts.extend(row.picture(column).and_then(|picture| picture.flaw).map(|flaw| at_cell(flaw.warning())));
        }
        guessed.into_iter().chain(doubts).collect()
    }

    /// As [`Self::doubts`], for a sheet of which every cell is used.
    pub(crate) fn all_doubts(&self) -> Vec<Diagnostic> {
        self.doubts(self.rows().flat_map(|row| row.filled().map(move |(column, _)| (row, column))))
    }
}
