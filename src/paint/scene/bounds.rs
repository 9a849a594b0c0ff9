//! Where a scene's nodes lie.

use kurbo::{Affine, BezPath, ParamCurveNearest, Point, Rect, Shape as _};
use skrifa::instance::Size;
use skrifa::{GlyphId, MetadataProvider};

use super::{FillRule, GlyphRun, Node, Shape, ShapeStyle};
use crate::paint::polygon;

/// A box around all that `nodes` paint.
pub fn bounds(nodes: &[Node]) -> Option<Rect> {
    nodes.iter().filter_map(Node::bounds).reduce(|all, one| all.union(one))
}

/// Calls `see` with each shape, text and image, and the transform from its space to that of `nodes`.
pub fn visit<'a>(nodes: &'a [Node], transform: Affine, see: &mut impl FnMut(&'a Node, Affine)) {
    for node in nodes {
        match node {
            Node::Group(group) => visit(&group.nodes, transform * group.transform, see),
            Node::Drawing(drawing) => visit(&drawing.nodes, transform, see),
            leaf => see(leaf, transform),
        }
    }
}

pub fn encloses(path: &BezPath, rule: FillRule, point: Point) -> bool {
    let winding = polygon::winding(path, point);
    match rule {
        FillRule::NonZero => winding != 0,
        FillRule::EvenOdd => winding % 2 != 0,
    }
}

impl Shape {
    /// Whether it paints at a point. A line is taken to have no dashes, and round joins.
    pub fn covers(&self, point: Point) -> bool {
        match &self.style {
            _ if matches!(self.paint, super::Paint::Solid(color) if color.a == 0) => false,
            ShapeStyle::Fill(rule) => encloses(&self.path, *rule, point),
            ShapeStyle::Stroke(stroke) => {
                self.path.segments().any(|part| part.nearest(point, 0.01).distance_sq.sqrt() <= stroke.width / 2.0)
            }
        }
    }
}

impl Node {
    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Shape(shape) => {
                let reach = match &shape.style {
                    ShapeStyle::Fill(_) => 0.0,
                    ShapeStyle::Stroke(stroke) if stroke.join == kurbo::Join::Miter => {
                        stroke.width / 2.0 * stroke.miter_limit.max(1.0)
                    }
                    ShapeStyle::Stroke(stroke) => stroke.width / 2.0,
                };
                (!shape.path.is_empty()).then(|| shape.path.bounding_box().inflate(reach, reach))
            }
            Self::Text(run) => run.ink(),
            Self::Image(image) => Some(image.visible),
            Self::Drawing(drawing) => Some(drawing.bounds),
            Self::Group(group) => {
                let inner = bounds(&group.nodes)?;
                let shown = group.clip.as_ref().map_or(inner, |(clip, _)| inner.intersect(clip.bounding_box()));
                Some(group.transform.transform_rect_bbox(shown))
            }
        }
    }
}

impl GlyphRun {
    /// A box around the glyphs' outlines.
    pub fn ink(&self) -> Option<Rect> {
        let face = self.font.face()?;
        let metrics = face.glyph_metrics(Size::new(super::outline::EM), self.font.location());
        let reach = self.outline.map_or(0.0, |(_, width)| width / 2.0);
        let boxes = self.glyphs.iter().filter_map(|glyph| {
            let id = GlyphId::new(glyph.id);
            let ink = if self.font.is_color {
                // A picture has no outline to measure.
                Rect::new(-100.0, -400.0, f64::from(metrics.advance_width(id)?) + 100.0, 1100.0)
            } else {
                let ink = metrics.bounds(id).filter(|ink| ink.x_min < ink.x_max)?;
                Rect::new(ink.x_min.into(), ink.y_min.into(), ink.x_max.into(), ink.y_max.into())
            };
            Some(self.place(glyph).transform_rect_bbox(ink))
        });
        boxes.reduce(|all, one| all.union(one)).map(|ink| ink.inflate(reach, reach))
    }
}
