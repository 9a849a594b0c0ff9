//! The widths of a table's columns, the heights of its rows, and the one size at which all its texts fit.
//!
//! A column is at least as wide as its longest word. What is left goes to those that would otherwise wrap, and then to
//! all, by how much they hold.

use kurbo::{Insets, Size};

use super::TableContent;
use crate::base::units::{LONGEST_MM, MM_PER_PT};
use crate::design::layout::texts::TextContent;
use crate::design::template::values::Length;
use crate::design::text::STEP_PT;

/// What rounding may add to a length.
const SLACK_MM: f64 = 0.001;

pub struct Grid {
    pub widths: Vec<f64>,
    pub heights: Vec<f64>,
    pub padding: Insets,
    /// What it would take if no text wrapped.
    widest: f64,
    /// No column is narrower than its longest word.
    holds_words: bool,
}

/// What a column asks for, with its padding.
#[derive(Clone, Copy)]
struct Column {
    least: f64,
    most: f64,
    given: Option<f64>,
}

impl Grid {
    pub fn size(&self) -> Size {
        Size::new(self.widths.iter().sum(), self.heights.iter().sum())
    }

    pub fn fits(&self, room: Size) -> bool {
        self.holds_words && (self.size() - room).max_side() <= SLACK_MM
    }
}

impl TableContent {
    pub fn measure(&mut self, width_mm: f64) -> Size {
        // Only its width can make it shrink, until it has a box.
        let scale = self.scale();
        let grid = self.fit(Size::new(width_mm, f64::INFINITY));
        self.set_scale(scale);
        Size::new(grid.widest.min(width_mm), grid.size().height)
    }

    /// Shrinks all its texts together, as little as is needed and no further than they may.
    pub(super) fn fit(&mut self, room: Size) -> Grid {
        let start_pt = self.size_pt();
        let grid = self.grid(room.width);
        if grid.fits(room) {
            return grid;
        }
        let mut too_large = 0;
        let mut fitting = ((start_pt - self.least_pt) / STEP_PT).ceil() as u32;
        let mut after = |steps: u32| {
            self.set_scale((start_pt - f64::from(steps) * STEP_PT) / self.full_pt);
            self.grid(room.width)
        };
        while fitting - too_large > 1 {
            let middle = too_large.midpoint(fitting);
            if after(middle).fits(room) { fitting = middle } else { too_large = middle }
        }
        after(fitting)
    }

    /// That of its texts. A column that is too full sets their scale, as it does that of any other.
    pub(super) fn size_pt(&mut self) -> f64 {
        let steps = (self.full_pt * (1.0 - self.scale()) / STEP_PT - 1e-6).ceil();
        (self.full_pt - steps * STEP_PT).max(self.least_pt)
    }

    fn scale(&mut self) -> f64 {
        self.texts().next().map_or(1.0, |text| text.scale)
    }

    fn set_scale(&mut self, scale: f64) {
        self.texts().for_each(|text| text.scale = scale);
    }

    fn grid(&mut self, width: f64) -> Grid {
        let em_mm = self.size_pt() * MM_PER_PT;
        let [top, right, bottom, left] = self.padding.0.map(|side| side.mm(em_mm).max(0.0));
        let padding = Insets::new(left, top, right, bottom);
        let beside = padding.x_value();

        let empty =
            |given: &Option<Length>| Column { least: beside, most: beside, given: given.map(|given| given.mm(width)) };
        let mut columns: Vec<Column> = self.widths.iter().map(empty).collect();
        for row in self.cells.chunks_mut(columns.len()) {
            for (text, column) in row.iter_mut().zip(&mut columns) {
                let Some(text) = text else { continue };
                column.least = column.least.max(text.measure(0.0).width + beside);
                column.most = column.most.max(text.measure(LONGEST_MM).width + beside);
            }
        }
        let widths = share_out(&columns, width);

        let height = |row: &mut [Option<Box<TextContent>>]| {
            let texts = row.iter_mut().zip(&widths);
            let heights =
                texts.filter_map(|(text, width)| Some(text.as_mut()?.measure((width - beside).max(0.0)).height));
            heights.fold(em_mm, f64::max) + padding.y_value()
        };
        Grid {
            heights: self.cells.chunks_mut(columns.len()).map(height).collect(),
            padding,
            widest: columns.iter().map(|column| column.given.unwrap_or(column.most)).sum(),
            holds_words: columns.iter().zip(&widths).all(|(column, width)| column.least <= width + SLACK_MM),
            widths,
        }
    }
}

fn share_out(columns: &[Column], width: f64) -> Vec<f64> {
    let free = || columns.iter().filter(|column| column.given.is_none());
    let room = width - columns.iter().filter_map(|column| column.given).sum::<f64>();
    let least: f64 = free().map(|column| column.least).sum();
    let most: f64 = free().map(|column| column.most).sum();
    let own = |column: &Column| {
        if room >= most {
            column.most * room / most.max(f64::MIN_POSITIVE)
        } else if room > least {
            column.least + (column.most - column.least) * (room - least) / (most - least)
        } else {
            column.least
        }
    };
    columns.iter().map(|column| column.given.unwrap_or_else(|| own(column))).collect()
}
