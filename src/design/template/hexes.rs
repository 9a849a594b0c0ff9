//! The cells of a `HexGrid`, and the names under which a template reads their coordinates.
//!
//! Hexes lie in straight lines: rows if they are pointed, and columns if they are flat. Every second line is moved
//! along by half a cell.

use super::choices::HexTop;
use crate::base::axes::{Axes, Axis};
use crate::base::diagnostic::column_letters;

#[derive(Clone, Copy, Debug)]
pub struct HexBoard {
    pub top: HexTop,
    pub outline: HexOutline,
}

#[derive(Clone, Copy, Debug)]
pub enum HexOutline {
    /// With this many columns, and as many rows as it needs.
    Rectangle(u32),
    /// With this many rings round its middle cell.
    Hexagon(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct HexCell {
    /// Its column and row, from 0.
    place: Axes<i64>,
    /// Q and R, from a rectangle's first cell or a hexagon's middle one.
    axial: Axes<i64>,
    /// From the board's left and top, in cells.
    pub steps: Axes<f64>,
}

#[derive(Clone, Copy)]
pub enum Coordinate {
    Column,
    Row,
    Name,
    Q,
    R,
    Ring,
}

impl HexTop {
    /// The axis along which its cells lie in straight lines.
    pub fn line_axis(self) -> Axis {
        match self {
            Self::Pointed => Axis::X,
            Self::Flat => Axis::Y,
        }
    }

    fn axes<T>(self, along: T, across: T) -> Axes<T> {
        match self {
            Self::Pointed => Axes::new(along, across),
            Self::Flat => Axes::new(across, along),
        }
    }
}

impl HexOutline {
    /// About as many columns as rows.
    pub fn square(count: usize) -> Self {
        Self::Rectangle((count as f64).sqrt().ceil().max(1.0) as u32)
    }

    /// Nothing for a rectangle, which has no end.
    pub fn cell_count(self) -> Option<usize> {
        let Self::Hexagon(rings) = self else { return None };
        let rings = rings as usize;
        Some(rings.saturating_mul(rings.saturating_add(1)).saturating_mul(3).saturating_add(1))
    }
}

impl HexBoard {
    /// A rectangle is filled row after row, and a hexagon line after line.
    pub fn cells(self) -> Box<dyn Iterator<Item = HexCell>> {
        match self.outline {
            HexOutline::Rectangle(columns) => {
                let columns = i64::from(columns);
                Box::new((0..).map(move |index| self.in_rectangle(Axes::new(index % columns, index / columns))))
            }
            HexOutline::Hexagon(rings) => {
                let rings = i64::from(rings);
                Box::new((-rings..=rings).flat_map(move |line| {
                    let along = (-rings).max(-rings - line)..=rings.min(rings - line);
                    along.map(move |along| self.in_hexagon(along, line, rings))
                }))
            }
        }
    }

    fn in_rectangle(self, place: Axes<i64>) -> HexCell {
        let along = place[self.top.line_axis()];
        let line = place[self.top.line_axis().other()];
        HexCell {
            place,
            axial: self.top.axes(along - line / 2, line),
            steps: self.top.axes(along as f64 + (line % 2) as f64 / 2.0, line as f64),
        }
    }

    fn in_hexagon(self, along: i64, line: i64, rings: i64) -> HexCell {
        let half_steps = 2 * (along + rings) + line;
        HexCell {
            place: self.top.axes(half_steps / 2, line + rings),
            axial: self.top.axes(along, line),
            steps: self.top.axes(half_steps as f64 / 2.0, (line + rings) as f64),
        }
    }
}

impl Coordinate {
    pub fn named(name: &str) -> Option<Self> {
        let all = [
            ("HexColumn", Self::Column),
            ("HexRow", Self::Row),
            ("HexName", Self::Name),
            ("HexQ", Self::Q),
            ("HexR", Self::R),
            ("HexRing", Self::Ring),
        ];
        all.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, coordinate)| coordinate)
    }

    pub fn of(self, HexCell { place, axial, .. }: HexCell) -> String {
        match self {
            Self::Column => place.x.to_string(),
            Self::Row => place.y.to_string(),
            Self::Name => format!("{}{}", column_letters(place.x as usize), place.y + 1),
            Self::Q => axial.x.to_string(),
            Self::R => axial.y.to_string(),
            Self::Ring => axial.x.abs().max(axial.y.abs()).max((axial.x + axial.y).abs()).to_string(),
        }
    }
}
