//! The art beyond the trim, which keeps a cut that drifts from leaving a white rim.

use kurbo::{Affine, BezPath, ParamCurve, ParamCurveArclen, Point, Rect, Shape as _, Vec2};

use super::pdf::as_shapes;
use crate::diagnostic::Diagnostic;
use crate::scene::{Effect, FillRule, Group, Node, PictureSource, Scene, ShapeStyle};

/// The mirror stands this far inside the design's edge, so that no viewer shows a hairline between the two.
const MIRROR_INSET_MM: f64 = 0.1;

/// Some of a scene's nodes, reaching `bleed_mm` beyond the trim. Past the design's own bleed, its edges are mirrored.
pub fn extended(art: &[Node], scene: &Scene, bleed_mm: f64) -> Vec<Node> {
    if bleed_mm <= scene.bleed_mm {
        return art.to_vec();
    }
    let design = scene.size.rect().inflate(scene.bleed_mm, scene.bleed_mm);
    let (axes, whole) = (design.inset(-MIRROR_INSET_MM), scene.size.rect().inflate(bleed_mm, bleed_mm));
    // For one direction: each band's extent, and the scale and shift that mirror the design into it.
    let bands = |start: f64, near: f64, far: f64, end: f64| {
        [
            (start, near, -1.0, 2.0 * near),
            (design_side(near, -1.0), design_side(far, 1.0), 1.0, 0.0),
            (far, end, -1.0, 2.0 * far),
        ]
    };
    let mut nodes = Vec::new();
    for (x0, x1, scale_x, shift_x) in bands(whole.x0, axes.x0, axes.x1, whole.x1) {
        for (y0, y1, scale_y, shift_y) in bands(whole.y0, axes.y0, axes.y1, whole.y1) {
            let mirror = Affine::new([scale_x, 0.0, 0.0, scale_y, shift_x, shift_y]);
            if mirror != Affine::IDENTITY {
                let source = mirror.transform_rect_bbox(Rect::new(x0, y0, x1, y1)).intersect(design);
                let clip = Some((source.to_path(0.0), FillRule::NonZero));
                nodes.push(Node::Group(Group { transform: mirror, clip, ..Group::of(art_in(art, source)) }));
            }
        }
    }
    nodes.push(Node::clipped(design.to_path(0.0), art.to_vec()));
    nodes
}

fn design_side(axis: f64, outward: f64) -> f64 {
    axis + outward * MIRROR_INSET_MM
}

/// The nodes that reach into `area`, with text as shapes so that a search finds it only once.
fn art_in(nodes: &[Node], area: Rect) -> Vec<Node> {
    let reaching = nodes.iter().filter(|node| node.bounds().is_some_and(|bounds| bounds.overlaps(area)));
    let art = reaching.flat_map(|node| match node {
        Node::Text(run) => as_shapes(run),
        Node::Group(group) => {
            let nodes = art_in(&group.nodes, group.transform.inverse().transform_rect_bbox(area));
            vec![Node::Group(Group { nodes, clip: group.clip.clone(), ..*group })]
        }
        other => vec![other.clone()],
    });
    art.collect()
}

/// How near the cut art must come to count as meeting it.
const NEAR_MM: f64 = 0.3;
const PROBE_SPACING_MM: f64 = 2.0;
/// Art that only touches the cut, as a small circle does, is met by fewer probes than this.
const LEAST_PROBES: usize = 3;

/// `BLEED_EMPTY`, if the scene has bleed and its art stops at the trim. The caller adds the place.
pub fn empty_bleed(scene: &Scene) -> Option<Diagnostic> {
    if scene.bleed_mm <= 0.0 {
        return None;
    }
    let trim = scene.size.rect();
    let mut patches = Vec::new();
    gather(&scene.nodes, Affine::IDENTITY, &[], &mut patches);
    if scene.outline.is_none() {
        patches.retain(|patch| !trim.inset(-NEAR_MM).contains_rect(patch.bounds));
    }
    let cut = scene.outline.clone().unwrap_or_else(|| trim.to_path(0.0));
    let beyond = NEAR_MM.min(scene.bleed_mm / 2.0);
    let mut stops = vec![Vec::new(); patches.len()];
    for (point, outward) in probes(&cut) {
        let uppermost = patches.iter().rposition(|patch| patch.covers(point - outward * NEAR_MM));
        if let Some(index) = uppermost.filter(|&index| !patches[index].covers(point + outward * beyond)) {
            stops[index].push(outward);
        }
    }
    let outwards = stops.into_iter().find(|outwards| outwards.len() >= LEAST_PROBES)?;
    let sides = [("top", 0.0, -1.0), ("right", 1.0, 0.0), ("bottom", 0.0, 1.0), ("left", -1.0, 0.0)];
    let met = sides.into_iter().filter(|&(_, x, y)| outwards.iter().any(|way| way.dot(Vec2::new(x, y)) > 0.7));
    let met: Vec<&str> = met.map(|(name, ..)| name).collect();
    let message =
        format!("Art stops at the cut ({}), though the design has {} mm of bleed.", met.join(", "), scene.bleed_mm);
    let hint = "Give the element \"Bleed\": true, or make it reach past the edge. Else a cut that drifts leaves a rim.";
    Some(Diagnostic::warning("BLEED_EMPTY", message).hint(hint))
}

/// Points along a closed path, each with the direction that leads out of it.
fn probes(cut: &BezPath) -> impl Iterator<Item = (Point, Vec2)> {
    let turn = cut.area().signum();
    cut.segments().flat_map(move |segment| {
        let count = (segment.arclen(0.1) / PROBE_SPACING_MM).round().min(200.0);
        (0..count as u32).map(move |step| {
            let along = (f64::from(step) + 0.5) / count;
            let ahead = (segment.eval(along + 1e-3) - segment.eval(along)).normalize();
            (segment.eval(along), Vec2::new(ahead.y, -ahead.x) * turn)
        })
    })
}

/// A filled shape or an image, in the face's space: it lies where all of its paths overlap.
struct Patch {
    bounds: Rect,
    paths: Vec<BezPath>,
}

impl Patch {
    fn covers(&self, point: Point) -> bool {
        self.bounds.contains(point) && self.paths.iter().all(|path| path.contains(point))
    }
}

fn gather(nodes: &[Node], transform: Affine, clips: &[BezPath], patches: &mut Vec<Patch>) {
    for node in nodes {
        let path = match node {
            Node::Shape(shape) if matches!(shape.style, ShapeStyle::Fill(_)) => transform * &shape.path,
            Node::Image(image) => match image.picture.source {
                PictureSource::Effect { effect: Effect::Shadow { .. }, .. } => continue,
                _ => transform * image.visible.to_path(0.0),
            },
            // A picture is judged whole: that a hill within it ends near the cut is no fault.
            Node::Drawing(drawing) => transform * drawing.bounds.to_path(0.0),
            Node::Group(group) => {
                let transform = transform * group.transform;
                let own = group.clip.iter().map(|(path, _)| transform * path);
                gather(&group.nodes, transform, &clips.iter().cloned().chain(own).collect::<Vec<_>>(), patches);
                continue;
            }
            Node::Shape(_) | Node::Text(_) => continue,
        };
        patches.push(Patch { bounds: path.control_box(), paths: clips.iter().cloned().chain([path]).collect() });
    }
}
