//! The cells that may not be drawn as their author sees them.

use super::encoding;
use super::grid::{Row, Sheet};
use crate::base::diagnostic::Diagnostic;

impl Sheet {
    /// The warning for a text from this sheet whose letters depend on a guess at its encoding, or could not be read.
    pub(crate) fn doubtful_word(&self, text: &str) -> Option<Diagnostic> {
        match self.marks.guessed {
            Some(guessed) => encoding::doubt(text, guessed),
            None => self.has_lost_letters.then(|| encoding::loss(text))?,
        }
    }

    /// The warning for the first of `cells` with a [`Self::doubtful_word`].
    pub(crate) fn first_doubtful_word<'a>(
        &self,
        mut cells: impl Iterator<Item = (Row<'a>, usize)>,
    ) -> Option<Diagnostic> {
        cells.find_map(|(row, column)| Some(self.doubtful_word(row.text(column))?.at_cell(&row.cell(column))))
    }

    /// The warning for the first of `cells` whose letters are a guess, and one for each lost letter and each picture
    /// that cannot be drawn.
    pub(crate) fn doubts<'a>(&self, cells: impl Iterator<Item = (Row<'a>, usize)>) -> Vec<Diagnostic> {
        let mut guessed = None;
        let mut doubts = Vec::new();
        for (row, column) in cells.take_while(|_| !self.is_plain()) {
            let at_cell = |doubt: Diagnostic| doubt.at_cell(&row.cell(column));
            let word = || self.doubtful_word(row.text(column)).map(at_cell);
            match self.marks.guessed {
                Some(_) => guessed = guessed.or_else(word),
                None => doubts.extend(word()),
            }
            doubts.extend(row.picture(column).and_then(|picture| picture.flaw).map(|flaw| at_cell(flaw.warning())));
        }
        guessed.into_iter().chain(doubts).collect()
    }

    /// As [`Self::doubts`], for a sheet of which every cell is used.
    pub(crate) fn all_doubts(&self) -> Vec<Diagnostic> {
        self.doubts(self.rows().flat_map(|row| row.filled().map(move |(column, _)| (row, column))))
    }
}
