//! A usvg tree to scene nodes, in the tree's own units.

use std::sync::Arc;

use fontique::{Attributes, FontStyle, FontWeight, FontWidth};
use kurbo::{Affine, BezPath, Cap, Join, Point, Rect, Shape as _, Stroke};
use resvg::tiny_skia::{self, PathSegment};
use resvg::usvg::{self, ImageKind};

use super::blending::unframed;
use super::blocky::{is_blocky, is_pixel_art};
use super::{cropped, strokes};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::Diagnostic;
use crate::paint::raster;
pub use crate::paint::raster::affine;
use crate::paint::scene::{
    Color, FillRule, Gradient, GradientGeometry, Group, Image, Mix, Node, Paint, Picture, PictureSource, Shape,
    ShapeStyle, blends,
};

pub struct Converter {
    file: Arc<str>,
    /// Of the document. With a count, it identifies each part that is left to resvg.
    hash: Hash,
    pictures: u64,
}

impl Converter {
    pub fn new(file: &str, hash: Hash) -> Self {
        Self { file: file.into(), hash, pictures: 0 }
    }

    /// The tree, cut to its page where it reaches beyond.
    pub fn page(&mut self, tree: &usvg::Tree) -> Result<Vec<Node>, Diagnostic> {
        let page = Rect::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into());
        let root = tree.root();
        let nodes = if is_pixel_art(root) { vec![self.group(root)?] } else { unframed(self.children(root)?) };
        let slack = page.size().max_side() / 1000.0;
        let reach = tree.root().layer_bounding_box().map(|bounds| rect(bounds.to_rect()));
        let inside = reach.is_none_or(|reach| page.inflate(slack, slack).contains_rect(reach));
        Ok(if inside && !strokes::has_fixed(&nodes) { nodes } else { vec![cropped(page.to_path(0.0), nodes)] })
    }

    /// One node, where it lies on the page.
    pub fn object(&mut self, node: &usvg::Node) -> Result<Vec<Node>, Diagnostic> {
        let mut nodes = Vec::new();
        self.node(node, &mut nodes)?;
        let own = if let usvg::Node::Group(group) = node { affine(group.transform()) } else { Affine::IDENTITY };
        Ok(vec![Node::transformed(affine(node.abs_transform()) * own.inverse(), unframed(nodes))])
    }

    fn children(&mut self, group: &usvg::Group) -> Result<Vec<Node>, Diagnostic> {
        let mut nodes = Vec::new();
        group.children().iter().try_for_each(|child| self.node(child, &mut nodes))?;
        Ok(nodes)
    }

    pub fn node(&mut self, node: &usvg::Node, out: &mut Vec<Node>) -> Result<(), Diagnostic> {
        match node {
            usvg::Node::Group(group) => out.push(self.group(group)?),
            usvg::Node::Text(text) => out.push(self.group(text.flattened())?),
            usvg::Node::Path(path) if path.is_visible() => match shapes(path) {
                Some(shapes) => out.extend(shapes),
                None => out.extend(path.stroke_bounding_box().map(|bounds| self.picture(node.clone(), rect(bounds)))),
            },
            usvg::Node::Image(image) if image.is_visible() && is_blocky(image) => {
                out.push(self.picture(node.clone(), area_of(image)));
            }
            usvg::Node::Image(image) if image.is_visible() => out.extend(self.image(image)?),
            usvg::Node::Path(_) | usvg::Node::Image(_) => {}
        }
        Ok(())
    }

    fn group(&mut self, group: &usvg::Group) -> Result<Node, Diagnostic> {
        let (transform, blend) = match shell(group) {
            (whole, true) if !is_pixel_art(group) => {
                return Ok(Node::Group(Group { nodes: self.children(group)?, ..whole }));
            }
            (partial, _) => (partial.transform, partial.blend),
        };
        let area = group.layer_bounding_box().map(|bounds| transform.transform_rect_bbox(rect(bounds.to_rect())));
        let picture = area.map(|area| self.picture(usvg::Node::Group(Box::new(group.clone())), area));
        Ok(Node::Group(Group { blend, ..Group::of(picture.into_iter().collect()) }))
    }

    fn picture(&mut self, node: usvg::Node, area: Rect) -> Node {
        self.pictures += 1;
        let hash = Hash::of_parts([self.hash.as_ref(), &self.pictures.to_le_bytes()]);
        let source = PictureSource::Svg { file: self.file.clone(), node: Box::new(node), area };
        let picture = Arc::new(Picture { hash, source, shadow_depth: 0 });
        Node::Image(Image { picture, rect: area, visible: area })
    }

    fn image(&mut self, image: &usvg::Image) -> Result<Vec<Node>, Diagnostic> {
        if let ImageKind::SVG(tree) = image.kind() {
            // As in a browser, a drawing inside another blends only with its own parts.
            let nodes = self.page(tree)?;
            return Ok(if blends(&nodes) {
                vec![Node::Group(Group { isolated: true, ..Group::of(nodes) })]
            } else {
                nodes
            });
        }
        let bytes = file_of(image.kind()).unwrap_or_default();
        let bitmap = raster::inspect(&format!("inside {}", self.file), &Content::in_memory(bytes.to_vec()), bytes)?;
        let area = area_of(image);
        Ok(vec![Node::Image(Image { picture: Picture::bitmap(bitmap), rect: area, visible: area })])
    }
}

/// The group with no nodes in it, and whether that has all of its effects.
pub fn shell(group: &usvg::Group) -> (Group, bool) {
    let transform = affine(group.transform());
    let blend = mix(group.blend_mode());
    let clip = group.clip_path().map(simple_clip);
    let is_whole = group.mask().is_none() && group.filters().is_empty() && !matches!(clip, Some(None));
    (
        Group {
            transform,
            clip: clip.flatten(),
            opacity: group.opacity().get(),
            isolated: group.isolate(),
            blend,
            ..Group::of(Vec::new())
        },
        is_whole,
    )
}

/// Nothing if a paint is one that a scene cannot express.
fn shapes(path: &usvg::Path) -> Option<Vec<Node>> {
    let outline = bez_path(path.data());
    let mut shapes = Vec::new();
    if let Some(fill) = path.fill() {
        let paint = paint(fill.paint(), fill.opacity().get())?;
        let style = ShapeStyle::Fill(rule(fill.rule()));
        shapes.push(Node::Shape(Shape { path: outline.clone(), paint, style }));
    }
    if let Some(line) = path.stroke() {
        shapes.push(Node::stroke(outline, paint(line.paint(), line.opacity().get())?, stroke(line)));
    }
    if path.paint_order() == usvg::PaintOrder::StrokeAndFill {
        shapes.reverse();
    }
    Some(shapes)
}

pub fn stroke(line: &usvg::Stroke) -> Stroke {
    let cap = match line.linecap() {
        usvg::LineCap::Butt => Cap::Butt,
        usvg::LineCap::Round => Cap::Round,
        usvg::LineCap::Square => Cap::Square,
    };
    let join = match line.linejoin() {
        usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => Join::Miter,
        usvg::LineJoin::Round => Join::Round,
        usvg::LineJoin::Bevel => Join::Bevel,
    };
    let dashes = line.dasharray().unwrap_or_default().iter().map(|&dash| f64::from(dash));
    let solid = Stroke::new(line.width().get().into()).with_caps(cap).with_join(join);
    solid.with_miter_limit(line.miterlimit().get().into()).with_dashes(line.dashoffset().into(), dashes)
}

pub fn paint(paint: &usvg::Paint, opacity: f32) -> Option<Paint> {
    let color = |color: usvg::Color, opacity: f32| Color::rgb(color.red, color.green, color.blue).faded(opacity.into());
    let (base, geometry): (&usvg::BaseGradient, _) = match paint {
        usvg::Paint::Color(solid) => return Some(Paint::Solid(color(*solid, opacity))),
        usvg::Paint::LinearGradient(line) => {
            (line, GradientGeometry::Linear { start: point(line.x1(), line.y1()), end: point(line.x2(), line.y2()) })
        }
        usvg::Paint::RadialGradient(ring) if ring.fr().get() == 0.0 => {
            let focus = point(ring.fx(), ring.fy());
            let center = point(ring.cx(), ring.cy());
            (ring, GradientGeometry::Radial { focus, center, radius: ring.r().get().into() })
        }
        usvg::Paint::RadialGradient(_) | usvg::Paint::Pattern(_) => return None,
    };
    let stops =
        base.stops().iter().map(|stop| (stop.offset().get(), color(stop.color(), stop.opacity().get() * opacity)));
    let plain =
        base.spread_method() == usvg::SpreadMethod::Pad && base.color_interpolation() == usvg::ColorInterpolation::SRGB;
    plain.then(|| Gradient::paint(geometry, affine(base.transform()), stops.collect()))
}

pub fn font_attributes(font: &usvg::Font) -> Attributes {
    /// From `ultra-condensed` to `ultra-expanded`.
    const WIDTHS: [f32; 9] = [0.5, 0.625, 0.75, 0.875, 1.0, 1.125, 1.25, 1.5, 2.0];
    Attributes {
        width: FontWidth::from_ratio(WIDTHS[font.stretch() as usize]),
        style: if font.style() == usvg::FontStyle::Normal { FontStyle::Normal } else { FontStyle::Italic },
        weight: FontWeight::new(font.weight().into()),
    }
}

/// The clip as one path, if it is one.
fn simple_clip(clip: &usvg::ClipPath) -> Option<(BezPath, FillRule)> {
    let mut group = clip.root();
    let mut transform = affine(clip.transform());
    while clip.clip_path().is_none() && group.clip_path().is_none() {
        transform *= affine(group.transform());
        match group.children() {
            [usvg::Node::Group(inner)] => group = inner,
            [usvg::Node::Path(path)] => return Some((transform * bez_path(path.data()), rule(path.fill()?.rule()))),
            _ => break,
        }
    }
    None
}

pub fn bez_path(path: &tiny_skia::Path) -> BezPath {
    let at = |p: tiny_skia::Point| point(p.x, p.y);
    let elements = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(a) => kurbo::PathEl::MoveTo(at(a)),
        PathSegment::LineTo(a) => kurbo::PathEl::LineTo(at(a)),
        PathSegment::QuadTo(a, b) => kurbo::PathEl::QuadTo(at(a), at(b)),
        PathSegment::CubicTo(a, b, c) => kurbo::PathEl::CurveTo(at(a), at(b), at(c)),
        PathSegment::Close => kurbo::PathEl::ClosePath,
    });
    elements.collect()
}

fn mix(mode: usvg::BlendMode) -> Mix {
    macro_rules! alike {
        ($($name:ident)*) => {
            match mode {
                $(usvg::BlendMode::$name => Mix::$name,)*
                // PDF has no additive mode, and this one is the nearest.
                usvg::BlendMode::PlusLighter => Mix::Screen,
            }
        };
    }
    alike!(Normal Multiply Screen Overlay Darken Lighten ColorDodge ColorBurn HardLight SoftLight Difference Exclusion
        Hue Saturation Color Luminosity)
}

fn rule(rule: usvg::FillRule) -> FillRule {
    if rule == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero }
}

fn point(x: f32, y: f32) -> Point {
    Point::new(x.into(), y.into())
}

pub fn rect(rect: usvg::Rect) -> Rect {
    Rect::from_points(point(rect.left(), rect.top()), point(rect.right(), rect.bottom()))
}

fn area_of(image: &usvg::Image) -> Rect {
    Rect::new(0.0, 0.0, image.size().width().into(), image.size().height().into())
}

/// The file of a bitmap.
pub fn file_of(kind: &ImageKind) -> Option<&[u8]> {
    match kind {
        ImageKind::SVG(_) => None,
        ImageKind::JPEG(bytes) | ImageKind::PNG(bytes) | ImageKind::GIF(bytes) | ImageKind::WEBP(bytes) => Some(bytes),
    }
}
