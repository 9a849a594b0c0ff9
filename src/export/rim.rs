//! Bleed that follows a piece's outline, where mirroring its square would show what lies off the piece.

use kurbo::{Affine, BezPath, ParamCurve, ParamCurveArclen, PathSeg, Point, Rect, Shape as _, Vec2};

use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizePx;
use crate::design::layout::outside;
use crate::paint::raster::Painter;
use crate::paint::scene::{Color, FillRule, Group, Node, Paint, Scene, Shape, ShapeStyle, blends};

/// Between two looks at the edge's colour.
const STEP_MM: f64 = 0.25;
const MOST_STEPS: f64 = 500.0;
/// How far inside the outline the edge is looked for. A picture's own round corners seldom match the card's exactly.
const DEPTHS_MM: [f64; 4] = [0.1, 0.18, 0.26, 0.35];
const FRINGE_MM: f64 = 0.08;
const PX_PER_MM: f64 = 16.0;
const MOST_PX: f64 = 1500.0;

/// The scene with its own edge carried on for `reach_mm` beyond the trim, as far as a mirror cannot do that.
/// Nothing if a mirror can do it all.
pub fn continued(scene: &Scene, reach_mm: f64, painter: &Painter) -> Result<Option<Scene>, Diagnostic> {
    if reach_mm <= scene.bleed_mm {
        return Ok(None);
    }
    let trim = scene.size.rect();
    let whole = trim.inflate(reach_mm, reach_mm);
    let with = |bleed_mm, nodes| Some(Scene { bleed_mm, nodes, outline: scene.outline.clone(), ..*scene });

    if let Some((cut, color)) = border(scene) {
        let beyond = outside(cut, whole, Paint::Solid(color));
        return Ok(with(reach_mm, [&scene.nodes[..], &[beyond]].concat()));
    }
    let Some(outline) = &scene.outline else { return Ok(None) };
    if !is_rounded_rectangle(outline) {
        let edge = grown(outline, scene.bleed_mm);
        return Ok(with(reach_mm, surrounded(scene, &edge, edge.segments(), whole, painter)?));
    }
    if scene.bleed_mm > 0.0 {
        return Ok(None);
    }
    // With its corners filled it is a rectangle, whose sides are mirrored like any other's.
    let corners = outline.segments().filter(|segment| !matches!(segment, PathSeg::Line(_)));
    Ok(with(0.0, surrounded(scene, outline, corners, trim, painter)?))
}

/// A circle fills 79% of its box, and a hexagon 75%.
pub fn is_rounded_rectangle(outline: &BezPath) -> bool {
    outline.area().abs() > 0.9 * outline.bounding_box().area()
}

/// The outline of a convex piece, `by_mm` further out.
pub fn grown(outline: &BezPath, by_mm: f64) -> BezPath {
    let bounds = outline.bounding_box();
    let growth = |side: f64| 1.0 + 2.0 * by_mm / side;
    Affine::translate(bounds.center().to_vec2())
        * Affine::scale_non_uniform(growth(bounds.width()), growth(bounds.height()))
        * Affine::translate(-bounds.center().to_vec2())
        * outline
}

/// The cut line and its colour, if the uppermost thing on the face is a plain line along it.
fn border(scene: &Scene) -> Option<(&BezPath, Color)> {
    let Node::Shape(Shape { path, paint: Paint::Solid(color), style: ShapeStyle::Stroke(stroke) }) =
        scene.nodes.last()?
    else {
        return None;
    };
    let trim = scene.size.rect();
    let follows_cut = match &scene.outline {
        Some(outline) => path == outline,
        None => path.bounding_box() == trim && (path.area().abs() - trim.area()).abs() < 1e-6,
    };
    (follows_cut && color.a == u8::MAX && stroke.dash_pattern.is_empty()).then_some((path, *color))
}

/// The design cut to `edge`, over rays that carry the colours along `segments` out to the sides of `area`.
fn surrounded(
    scene: &Scene,
    edge: &BezPath,
    segments: impl Iterator<Item = PathSeg>,
    area: Rect,
    painter: &Painter,
) -> Result<Vec<Node>, Diagnostic> {
    let mut design = scene.nodes.clone();
    if blends(&design) {
        // Nothing blends with what lies outside a clip.
        design.insert(0, Node::fill(area.to_path(0.0), Paint::Solid(scene.background)));
    }
    let mut all_rays = Vec::new();
    for segment in segments {
        let steps = (segment.arclen(0.01) / STEP_MM).ceil().clamp(1.0, MOST_STEPS) as usize;
        let swatch = Swatch::around(segment, &design, painter)?;
        let looks = probes(segment, steps, edge.area().signum());
        let colors: Vec<Color> = looks.map(|(point, outward)| swatch.edge_color(point, outward, scene)).collect();
        all_rays.extend(rays(segment, &colors, area));
    }
    let from_depth = |depth_mm: f64| {
        let ring = area.to_path(0.0).into_iter().chain(grown(edge, -depth_mm)).collect();
        Node::Group(Group { clip: Some((ring, FillRule::EvenOdd)), ..Group::of(all_rays.clone()) })
    };
    // They start beneath the design, so that no paper shows, and lie on its very edge, where its layers leave a fringe.
    Ok(vec![from_depth(DEPTHS_MM[DEPTHS_MM.len() - 1]), Node::clipped(edge.clone(), design), from_depth(FRINGE_MM)])
}

/// Evenly spread points of a segment, each with the direction that leads out. `turn` is the sign of the path's area.
pub fn probes(segment: PathSeg, count: usize, turn: f64) -> impl Iterator<Item = (Point, Vec2)> {
    (0..count).map(move |step| {
        let along = (step as f64 + 0.5) / count as f64;
        let ahead = (segment.eval(along + 1e-3) - segment.eval(along)).normalize();
        (segment.eval(along), Vec2::new(ahead.y, -ahead.x) * turn)
    })
}

/// A wedge from the middle of `area` for each stretch of one colour.
fn rays(segment: PathSeg, colors: &[Color], area: Rect) -> Vec<Node> {
    let middle = area.center();
    let length = area.size().max_side();
    let tip = |step: f64| middle + (segment.eval(step / colors.len() as f64) - middle).normalize() * length;
    let mut wedges = Vec::new();
    let mut start = 0;
    for stretch in colors.chunk_by(Color::eq) {
        let end = start + stretch.len();
        let mut path = BezPath::new();
        path.move_to(middle);
        // It reaches on beneath the next, as two that only touch would show a hairline.
        (start..=end + 1).for_each(|step| path.line_to(tip(step as f64 - 0.25)));
        path.close_path();
        wedges.push(Node::fill(path, Paint::Solid(stretch[0])));
        start = end;
    }
    wedges
}

/// A part of a design as pixels, without its background.
struct Swatch {
    area: Rect,
    size: SizePx,
    rgba: Vec<u8>,
}

impl Swatch {
    fn around(segment: PathSeg, design: &[Node], painter: &Painter) -> Result<Self, Diagnostic> {
        let area = segment.bounding_box().inflate(0.5, 0.5);
        let pixels = (area.size() * PX_PER_MM.min(MOST_PX / area.size().max_side())).ceil();
        let size = SizePx { width: pixels.width as u32, height: pixels.height as u32 };
        Ok(Self { area, size, rgba: painter.nodes(design, area, size, Color::TRANSPARENT)?.rgba() })
    }

    /// That of the first solid art on the way in from `point`, or else what shows at the edge itself.
    fn edge_color(&self, point: Point, outward: Vec2, scene: &Scene) -> Color {
        let inwards = DEPTHS_MM.map(|depth| self.at(point - outward * depth));
        let solid = inwards.into_iter().find(|color| color.a == u8::MAX);
        solid.unwrap_or_else(|| super::on_white(scene.background).tinted(inwards[0], 1.0))
    }

    fn at(&self, point: Point) -> Color {
        let place = |offset: f64, side: f64, pixels: u32| ((offset / side * f64::from(pixels)) as u32).min(pixels - 1);
        let column = place(point.x - self.area.x0, self.area.width(), self.size.width);
        let row = place(point.y - self.area.y0, self.area.height(), self.size.height);
        let [r, g, b, a] = self.rgba.as_chunks().0[(row * self.size.width + column) as usize];
        Color { r, g, b, a }
    }
}
