//! Finds the boxes that reach an area without trying each, so that a board of thousands of cells is checked in linear
//! time.
//!
//! What is painted one after another mostly lies close together. So the box round each run of boxes is kept, and the
//! box round each run of those.

use kurbo::Rect;

const RUN: usize = 8;
const LEVELS: usize = 5;

#[derive(Default)]
pub struct Runs {
    /// The boxes themselves, and then those round each full run of the level before.
    levels: [Vec<Rect>; LEVELS],
}

impl Runs {
    pub fn push(&mut self, mut area: Rect) {
        for level in &mut self.levels {
            level.push(area);
            if !level.len().is_multiple_of(RUN) {
                return;
            }
            area = level[level.len() - RUN..].iter().fold(area, |all, one| all.union(*one));
        }
    }

    /// Calls `see` with the position of each box that overlaps `area`, and gives how many boxes were tried.
    pub fn overlapping(&self, area: Rect, see: &mut impl FnMut(usize)) -> usize {
        let mut tried = 0;
        let mut covered = 0;
        for level in (0..LEVELS).rev() {
            for index in covered..self.levels[level].len() {
                tried += self.search(level, index, area, see);
            }
            covered = self.levels[level].len() * RUN;
        }
        tried
    }

    fn search(&self, level: usize, index: usize, area: Rect, see: &mut impl FnMut(usize)) -> usize {
        if !self.levels[level][index].overlaps(area) {
            return 1;
        }
        if level == 0 {
            see(index);
            return 1;
        }
        1 + (index * RUN..(index + 1) * RUN).map(|inner| self.search(level - 1, inner, area, see)).sum::<usize>()
    }
}
