//! Across and down, by name. What is the same for a row and a column is written once, for an [`Axis`].

use std::ops::{Index, IndexMut};

use kurbo::{Size, Vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Across, to the right.
    X,
    /// Down.
    Y,
}

impl Axis {
    pub fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }

    /// The width or the height.
    pub fn of(self, size: Size) -> f64 {
        match self {
            Self::X => size.width,
            Self::Y => size.height,
        }
    }
}

/// A value for each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axes<T> {
    pub x: T,
    pub y: T,
}

impl<T> Axes<T> {
    pub const fn new(x: T, y: T) -> Self {
        Self { x, y }
    }

    pub const fn splat(both: T) -> Self
    where
        T: Copy,
    {
        Self { x: both, y: both }
    }

    pub fn from_fn(mut value: impl FnMut(Axis) -> T) -> Self {
        Self { x: value(Axis::X), y: value(Axis::Y) }
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Axes<U> {
        Axes { x: change(self.x), y: change(self.y) }
    }
}

impl<T> Axes<Option<T>> {
    pub const NONE: Self = Self { x: None, y: None };

    pub fn has_any(&self) -> bool {
        self.x.is_some() || self.y.is_some()
    }
}

impl Axes<f64> {
    pub fn to_size(self) -> Size {
        Size::new(self.x, self.y)
    }

    pub fn to_vec2(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}

impl From<Size> for Axes<f64> {
    fn from(size: Size) -> Self {
        Self::new(size.width, size.height)
    }
}

impl<T> Index<Axis> for Axes<T> {
    type Output = T;

    fn index(&self, axis: Axis) -> &T {
        match axis {
            Axis::X => &self.x,
            Axis::Y => &self.y,
        }
    }
}

impl<T> IndexMut<Axis> for Axes<T> {
    fn index_mut(&mut self, axis: Axis) -> &mut T {
        match axis {
            Axis::X => &mut self.x,
            Axis::Y => &mut self.y,
        }
    }
}

/// X, then Y.
impl<T> IntoIterator for Axes<T> {
    type Item = T;
    type IntoIter = std::array::IntoIter<T, 2>;

    fn into_iter(self) -> Self::IntoIter {
        [self.x, self.y].into_iter()
    }
}
