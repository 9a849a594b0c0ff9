//! Finding art that stops at the cut, in a design that has bleed for it to run into.

use kurbo::{Affine, BezPath, ParamCurveArclen, Point, Rect, Shape as _, Vec2};

use super::rim;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::paint::scene::{Effect, Node, PictureSource, Scene, ShapeStyle};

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
    let beyond = NEAR_MM.min(scene.bleed_mm / 2.0);
    let mut stops = vec![Vec::new(); patches.len()];
    for (point, outward) in probes(&cut) {
        let uppermost = patches.iter().rposition(|patch| patch.covers(point - outward * NEAR_MM));
        if let Some(index) = uppermost.filter(|&index| !patches[index].covers(point + outward * beyond)) {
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
