//! Finding art that stops at the cut, in a design that has bleed for it to run into.

use kurbo::{Affine, BezPath, ParamCurveArclen, Point, Rect, Shape as _, Vec2};

use super::rim;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::paint::scene::{Effect, FillRule, Node, PictureSource, Scene, Shape, ShapeStyle, encloses};

/// How near the cut art must come to count as meeting it.
const NEAR_MM: f64 = 0.3;
const PROBE_SPACING_MM: f64 = 2.0;
/// Art that only touches the cut, as a small circle does, is met by fewer probes than this.
const LEAST_PROBES: usize = 3;

/// `BLEED_EMPTY` and the art's box, if the scene has bleed and that art stops at the trim. The caller adds the place.
pub fn empty_bleed(scene: &Scene) -> Option<(Diagnostic, Rect)> {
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
    // The further one is past the small gap that a round corner leaves.
    let beyond = [(0.9 * NEAR_MM).min(scene.bleed_mm / 2.0), 0.9 * scene.bleed_mm];
    let mut stops = vec![Vec::new(); patches.len()];
    for (point, outward) in probes(&cut) {
        let uppermost = patches.iter().rposition(|patch| patch.covers(point - outward * NEAR_MM));
        let bleeds = |patch: &Patch<'_>| beyond.iter().any(|&mm| patch.covers(point + outward * mm));
        if let Some(index) = uppermost.filter(|&index| !patches[index..].iter().any(bleeds)) {
            stops[index].push(outward);
        }
    }
    let (outwards, patch) = stops.into_iter().zip(&patches).find(|(outwards, _)| outwards.len() >= LEAST_PROBES)?;
    let sides = [("top", 0.0, -1.0), ("right", 1.0, 0.0), ("bottom", 0.0, 1.0), ("left", -1.0, 0.0)];
    let met = sides.into_iter().filter(|&(_, x, y)| outwards.iter().any(|way| way.dot(Vec2::new(x, y)) > 0.7));
    let met: Vec<&str> = met.map(|(name, ..)| name).collect();
    let message =
        format!("Art stops at the cut ({}), though the design has {} mm of bleed.", met.join(", "), scene.bleed_mm);
    let hint = "Give the element \"Bleed\": true, or make it reach past the edge. Else a cut that drifts leaves a rim.";
    Some((Diagnostic::new(Code::BleedEmpty, message).hint(hint), patch.bounds))
}

/// Points along a closed path, each with the direction that leads out of it.
fn probes(cut: &BezPath) -> impl Iterator<Item = (Point, Vec2)> {
    let turn = cut.area().signum();
    cut.segments().flat_map(move |segment| {
        let count = (segment.arclen(0.1) / PROBE_SPACING_MM).round().min(200.0);
        rim::probes(segment, count as usize, turn)
    })
}

type Clip = (BezPath, FillRule);

/// A shape, a line or an image.
struct Patch<'a> {
    /// In the face's space, as the clips are.
    bounds: Rect,
    clips: Vec<Clip>,
    from_face: Affine,
    /// In its own space.
    area: Rect,
    /// Nothing for a picture, which fills its area.
    shape: Option<&'a Shape>,
}

impl Patch<'_> {
    fn covers(&self, point: Point) -> bool {
        let own = self.from_face * point;
        self.area.contains(own)
            && self.shape.is_none_or(|shape| shape.covers(own))
            && self.clips.iter().all(|(path, rule)| encloses(path, *rule, point))
    }
}

fn gather<'a>(nodes: &'a [Node], transform: Affine, clips: &[Clip], patches: &mut Vec<Patch<'a>>) {
    for node in nodes {
        let (area, shape) = match node {
            Node::Shape(shape) => {
                let reach = match &shape.style {
                    ShapeStyle::Fill(_) => 0.0,
                    ShapeStyle::Stroke(stroke) => stroke.width / 2.0,
                };
                (shape.path.control_box().inflate(reach, reach), Some(shape))
            }
            Node::Image(image) => match image.picture.source {
                PictureSource::Effect { effect: Effect::Shadow { .. }, .. } => continue,
                _ => (image.visible, None),
            },
            // A picture is judged whole: that a hill within it ends near the cut is no fault.
            Node::Drawing(drawing) => (drawing.bounds, None),
            Node::Group(group) => {
                let transform = transform * group.transform;
                let own = group.clip.iter().map(|(path, rule)| (transform * path, *rule));
                gather(&group.nodes, transform, &clips.iter().cloned().chain(own).collect::<Vec<_>>(), patches);
                continue;
            }
            Node::Text(_) => continue,
        };
        let bounds = transform.transform_rect_bbox(area);
        patches.push(Patch { bounds, clips: clips.to_vec(), from_face: transform.inverse(), area, shape });
    }
}
