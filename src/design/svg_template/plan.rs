//! What a dataset does to one side of a card: which element gives its bounds, which elements its cells replace, and
//! which styles they set. A plan is made once from the headers, and serves every row.

use kurbo::{Affine, Rect, Size};

use super::ElementId;
use crate::base::output::Side;
use crate::base::units::SizeMm;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PlanKey {
    pub dataset: usize,
    pub side: Side,
}

pub struct CardPlan {
    pub key: PlanKey,
    pub bounds: ElementId,
    /// On the page, in mm.
    pub area: Rect,
    /// The column that says whether a row has this back.
    pub control: Option<usize>,
    pub fillings: Vec<Filling>,
    pub styles: Vec<Styled>,
}

/// An element that cells replace or cover.
pub struct Filling {
    pub element: ElementId,
    pub columns: Vec<Column>,
    /// It stays beneath what is placed over it.
    pub keeps_visible: bool,
}

/// A style property of an element that a column sets.
pub struct Styled {
    pub element: ElementId,
    pub property: &'static str,
    pub column: Column,
}

pub struct Column {
    pub index: usize,
    /// Set if it stands for all the columns of this name, of which the deck's `Language` picks one.
    pub translated: Option<String>,
    /// The value of a blank cell, and for art the fit that its objects start from.
    pub default: String,
}

impl CardPlan {
    /// The filling of an element, which is added if it has none yet.
    pub fn filling_of(&mut self, element: ElementId) -> &mut Filling {
        let known = self.fillings.iter().position(|filling| filling.element == element);
        let index = known.unwrap_or_else(|| {
            self.fillings.push(Filling { element, columns: Vec::new(), keeps_visible: false });
            self.fillings.len() - 1
        });
        &mut self.fillings[index]
    }

    /// Stretches the bounds over a face. As in PnPInk, a card is first turned if that distorts it less.
    pub fn onto(&self, size: SizeMm) -> Affine {
        let Size { width, height } = self.area.size();
        let is_turned = (width - height) * (size.width - size.height) < 0.0;
        let degrees = match (is_turned, width > height) {
            (false, _) => 0.0,
            (true, true) => 90.0,
            (true, false) => -90.0,
        };
        let turned = if is_turned { Size::new(height, width) } else { Size::new(width, height) };
        Affine::translate(size.rect().center().to_vec2())
            * Affine::scale_non_uniform(size.width / turned.width, size.height / turned.height)
            * Affine::rotate(f64::to_radians(degrees))
            * Affine::translate(-self.area.center().to_vec2())
    }
}

/// To a thousandth of a millimetre, which hides the rounding of usvg's single precision.
pub fn size_of(area: Rect) -> SizeMm {
    let round = |mm: f64| (mm * 1000.0).round() / 1000.0;
    SizeMm::new(round(area.width()), round(area.height()))
}
