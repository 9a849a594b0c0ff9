//! An element among its ancestors, which decides where each of its properties is found.
//!
//! A property is looked for in the instance of a component, then in the element's case, in the element itself, and last
//! in the component's `Params`. Scopes live on the stack, each pointing to the one around it.

use std::sync::Arc;

use crate::base::diagnostic::CellRef;
use crate::base::formatting::Formatting;
use crate::data::sheet::{DecimalStyle, Picture};
use crate::design::template::element::{Element, Expression, Property, named};
use crate::design::template::hexes::{Coordinate, HexCell};
use crate::design::template::reference::Filter;

/// An element among its ancestors.
pub struct Scope<'a> {
    pub element: &'a Element,
    pub parent: Option<&'a Scope<'a>>,
    /// The first of its `Cases` that holds.
    pub case: Option<&'a Element>,
    /// It is a component's top element, and `parent` is the instance, whose properties override its own.
    pub is_top: bool,
    /// The `Params` of the component that it is an instance of.
    pub params: &'a [Property],
    /// What its `Pattern` matched.
    pub matched: Option<Filled>,
    /// The repeat of a list that it stands for.
    pub repeat: Option<Repeat<'a>>,
    /// The merged row that every column reads inside it.
    pub merged_row: Option<usize>,
    /// A lookup table's name, and the row that is read inside it where several have the key.
    pub lookup_row: Option<(&'a str, usize)>,
    /// The cell of a figure that it stands for.
    pub seat: Option<Seat>,
}

#[derive(Clone, Copy)]
pub enum Seat {
    /// In a ring or track.
    Plain,
    Hex(HexCell),
}

pub struct Repeat<'a> {
    pub name: &'a str,
    pub value: Filled,
    pub index: usize,
}

/// A text with its references filled in.
#[derive(Clone, Debug)]
pub struct Filled {
    pub text: String,
    /// The cell that gave most of it.
    pub cell: Option<CellRef>,
    pub decimals: DecimalStyle,
    pub formatting: Formatting,
    /// That of the cell which it stands for.
    pub picture: Option<Arc<Picture>>,
}

impl Default for Filled {
    fn default() -> Self {
        Self::plain(String::new())
    }
}

impl Filled {
    pub fn plain(text: String) -> Self {
        Self { text, cell: None, decimals: DecimalStyle::Point, formatting: Formatting::default(), picture: None }
    }

    /// What is left of it in `part`, which is a slice of its text.
    pub fn part(&self, part: &str) -> Self {
        Self {
            text: part.to_owned(),
            cell: self.cell.clone(),
            decimals: self.decimals,
            formatting: self.formatting.of_part(&self.text, part),
            picture: None,
        }
    }

    /// Gives it the text that `rewrite` has made of its own.
    pub fn set_text(&mut self, text: String, rewrite: impl Fn(&str) -> String) {
        self.formatting = self.formatting.rewritten(&self.text, &text, rewrite);
        self.text = text;
    }

    pub fn apply(&mut self, filters: &[Filter]) {
        for filter in filters {
            self.set_text(filter.apply(&self.text), |text| filter.apply(text));
        }
    }

    pub fn push(&mut self, piece: &Self) {
        self.formatting.append(self.text.len(), &piece.formatting);
        self.text.push_str(&piece.text);
    }
}

impl<'a> Scope<'a> {
    pub fn new(element: &'a Element, parent: Option<&'a Self>) -> Self {
        Self {
            element,
            parent,
            case: None,
            is_top: false,
            params: &[],
            matched: None,
            repeat: None,
            merged_row: None,
            lookup_row: None,
            seat: None,
        }
    }

    /// A property, and the scope in which its references are filled in.
    pub fn find(&self, name: &str) -> Option<(&'a Property, &Self)> {
        if self.is_top
            && let Some(from_instance) = self.parent.and_then(|instance| instance.find(name))
        {
            return Some(from_instance);
        }
        let property = self.own(name).or_else(|| named(self.params, name))?;
        Some((property, self))
    }

    /// The property of the nearest ancestor that has it.
    pub fn inherited(&self, name: &str) -> Option<(&'a Property, &Self)> {
        self.outwards().skip(1).find_map(|outer| outer.find(name))
    }

    /// A property of the element itself, or of its case.
    pub fn own(&self, name: &str) -> Option<&'a Property> {
        let in_case = self.case.and_then(|case| case.property(name));
        in_case
            .filter(|property| !matches!(property.value, Expression::Condition(_)))
            .or_else(|| self.element.property(name))
    }

    /// Those of its case, if that has any.
    pub fn children(&self) -> &'a [Element] {
        match self.case {
            Some(case) if !case.children.is_empty() => &case.children,
            _ => &self.element.children,
        }
    }

    /// The merged row that its columns read, if a list around it has picked one.
    pub fn row_in_force(&self) -> Option<usize> {
        self.outwards().find_map(|outer| outer.merged_row)
    }

    /// The row of a lookup table that a Table around it has picked.
    pub fn row_in(&self, table: &str) -> Option<usize> {
        let mut picked = self.outwards().filter_map(|outer| outer.lookup_row);
        picked.find(|(name, _)| name.eq_ignore_ascii_case(table)).map(|(_, row)| row)
    }

    /// `{{HexColumn}}` and the like, of the innermost hex that it lies in.
    pub fn coordinate(&self, name: &str) -> Option<Filled> {
        let cell =
            self.outwards().find_map(|outer| if let Some(Seat::Hex(cell)) = outer.seat { Some(cell) } else { None })?;
        Some(Filled::plain(Coordinate::named(name)?.of(cell)))
    }

    /// From a component's top element out to the instance, which is what the designer placed. Any other is alone.
    pub fn layers(&self) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(self), |layer| layer.parent.filter(|_| layer.is_top))
    }

    /// The outermost of its [`Self::layers`].
    pub fn instance(&self) -> &Self {
        self.layers().last().unwrap_or(self)
    }

    pub fn is_root(&self) -> bool {
        self.parent.is_none()
    }

    /// This scope and those around it, innermost first.
    pub fn outwards(&self) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(self), |scope| scope.parent)
    }
}
