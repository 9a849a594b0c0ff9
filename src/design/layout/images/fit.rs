//! How large an image is, and where its art lies in its box.

use std::ops::Range;

use kurbo::{BezPath, Insets, Rect, Size};

use super::ImageContent;
use crate::base::axes::{Axes, Axis};
use crate::base::units::MM_PER_INCH;
use crate::design::assets::Look;
use crate::design::layout::block::{Block, BlockContent};
use crate::design::layout::shapes::Form;
use crate::design::template::choices::Fit;
use crate::paint::scene::Origin;

/// A frame drawn for 2.5 x 3.5 in leaves so much of a 63 x 88 mm card bare, which prints as a line along the cut. It is
/// stretched instead. Less than half a dot does not show.
const SLIVER_MM: Range<f64> = 0.04..0.5;

impl Block {
    /// A sliced image is as large as the texts in it, on each side that has no size. It is never less than its edges.
    pub fn grow_with_text(&mut self) {
        let BlockContent::Image(image) = &self.content else { return };
        let Some(edges) = image.edges.filter(|_| self.children.iter().any(Self::is_in_flow)) else { return };
        let taken = (edges.size() * image.zoom).to_rect();
        let least = self.inner(taken).size();
        if let BlockContent::Image(image) = &mut self.content {
            image.least = Some(least);
        }
        if self.children.iter().any(|child| child.is_in_flow() && child.has_text()) {
            self.placement.by_content.get_or_insert(true);
        }
    }
}

impl ImageContent {
    /// What it asks for, in mm.
    pub fn natural_size(&self) -> Option<Size> {
        self.least.or_else(|| self.art_size())
    }

    pub(super) fn art_size(&self) -> Option<Size> {
        let art = self.art.as_ref()?;
        let mm_per_unit = if matches!(art.look, Look::Bitmap(..)) { MM_PER_INCH / self.dpi } else { 1.0 };
        Some(art.frame.size() * mm_per_unit)
    }

    /// Where the whole art lies, which may be beyond the box.
    pub(super) fn art_rect(&self, natural: Size, own: Rect, reach: Insets, face: Option<Rect>) -> Rect {
        let area = own + reach;
        let scale = Axes::from_fn(|axis| axis.of(area.size()) / axis.of(natural));
        let contained = natural * scale.x.min(scale.y);
        let spans_face = face.is_some_and(|face| area.inflate(1e-6, 1e-6).contains_rect(face));
        let fitted = match self.fit {
            Fit::Contain if spans_face && SLIVER_MM.contains(&(area.size() - contained).max_side()) => area.size(),
            Fit::Contain => contained,
            Fit::Cover => natural * scale.x.max(scale.y),
            Fit::Fill => area.size(),
            Fit::None => natural,
        };
        let size = fitted * self.zoom;
        // The middle is that of what is left after the cut.
        let middle = (own.center() - area.origin()).to_size();
        let offset = |axis: Axis| {
            let spare = axis.of(area.size()) - axis.of(size);
            match (self.focus, self.crop_anchor) {
                (Some(focus), _) if spare < 0.0 => (axis.of(middle) - focus[axis] * axis.of(size)).clamp(spare, 0.0),
                (_, Some(anchor)) if spare < 0.0 => spare * anchor[axis],
                _ => spare * self.align[axis],
            }
        };
        Rect::from_origin_size(area.origin() + Axes::from_fn(offset).to_vec2(), size)
    }

    /// The padding of a sliced image is for its children alone.
    pub fn own_box(&self, area: Rect, inner: Rect) -> Rect {
        if self.edges.is_some() { area } else { inner }
    }

    /// The shape of what shows of it.
    pub fn outline(&self, area: Rect, inner: Rect, reach: Insets) -> BezPath {
        let own = self.own_box(area, inner);
        let natural = self.art_size().filter(|_| self.edges.is_none());
        let rect = natural.map_or(own + reach, |natural| self.art_rect(natural, own, reach, None));
        self.form.path(rect.intersect(own + reach))
    }

    /// A placeholder is square.
    pub fn aspect(&self) -> Option<f64> {
        matches!(self.fit, Fit::Contain | Fit::None)
            .then(|| self.art_size().map_or(1.0, |size| size.width / size.height))
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn form(&self) -> &Form {
        &self.form
    }
}
