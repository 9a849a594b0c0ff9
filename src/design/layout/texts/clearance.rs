//! `KeepClear`, and texts inside a shape with `Clip`: which shapes each text follows.
//!
//! A text must know of shapes that are painted after it. So a face that has any is first surveyed: its blocks go through
//! the steps of painting, but only note where they lie. A text that is as high as its lines may then need more of them,
//! which moves other blocks, and so the survey is repeated until none does.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect, Shape as _, Vec2};

use super::TextContent;
use crate::design::layout::Pass;
use crate::design::layout::block::{Block, BlockContent};
use crate::design::layout::paint::Setting;
use crate::design::layout::scope::Scope;
use crate::design::layout::shapes::rectangle;
use crate::design::template::choices::{Kind, Mode};
use crate::design::template::properties as props;
use crate::design::template::values::{Length, Sides};
use crate::design::text::{Contour, Side};
use crate::paint::scene::visit;

/// After these, a text that still lacks a line shrinks.
const MOST_SURVEYS: usize = 4;
/// A text that follows this many corners costs as much as an element.
const CORNERS_PER_ELEMENT: usize = 256;
/// What rounding may add to a length.
const SLACK_MM: f64 = 0.01;

/// An outline on the face, and how far texts stay from it.
struct Shape {
    path: BezPath,
    bounds: Rect,
    distance_mm: f64,
}

/// An element's `KeepClear`.
#[derive(Clone, Copy)]
struct Claim {
    /// The element's place in the order of painting.
    owner: usize,
    distance_mm: f64,
    /// The cells of a fan are meant to cover each other, so what is in one holds only there.
    fan_cell: Option<usize>,
}

struct Obstacle {
    shape: Shape,
    claim: Claim,
}

struct Clip {
    shape: Shape,
    /// It is a rounded box, out of which a text may stick on purpose.
    is_panel: bool,
}

/// What the blocks around a block mean for it.
#[derive(Clone, Default)]
struct Within {
    clips: Vec<Arc<Clip>>,
    /// Those with `KeepClear`, which their own texts do not avoid.
    owners: Vec<usize>,
    /// That of a group that has no shape but those of its children.
    handed_down: Option<Claim>,
    fan_cell: Option<usize>,
    is_fan: bool,
}

/// Where a text lies.
pub struct Spot {
    /// Its place in the order of painting.
    order: usize,
    frame: Rect,
    to_face: Affine,
    within: Within,
    /// Its own margin and padding, which it also keeps from the shapes that clip it.
    inset_mm: f64,
}

#[derive(Default)]
pub struct Survey {
    obstacles: Vec<Obstacle>,
    within: Within,
    blocks: usize,
}

impl Pass<'_> {
    pub(in crate::design::layout) fn line_width(&mut self, scope: &Scope<'_>) -> Option<Length> {
        [props::STROKE, props::STROKE_MM].into_iter().find_map(|prop| Some(self.get(scope, prop)?.0))
    }

    /// Gives each text in `top` the shapes that it follows when `top` is painted in `area`.
    pub(in crate::design::layout) fn clear_texts(&mut self, top: &mut Block, area: Rect) {
        if !has_shapes_to_follow(top) {
            return;
        }
        for round in 1..=MOST_SURVEYS {
            self.survey = Some(Box::default());
            let setting = Setting { transform: Affine::IDENTITY, opacity: 1.0, on_face: false };
            self.paint(top, area, setting, &mut Vec::new());
            let mut obstacles = self.survey.take().map(|survey| survey.obstacles).unwrap_or_default();
            let mut texts = Vec::new();
            collect_texts(top, &mut texts);

            // A text that keeps others clear is set before them.
            texts.sort_by_key(|text| text.spot.as_ref().is_none_or(|spot| spot.within.handed_down.is_none()));
            let mut has_grown = false;
            for text in texts {
                let Some(spot) = text.spot.take() else { continue };
                text.shaped.contours = spot.contours(&obstacles);
                let corners: usize = text.shaped.contours.iter().map(Contour::corners).sum();
                if let Err(limit) = self.count_blocks(corners / CORNERS_PER_ELEMENT) {
                    return self.report(text.origin.locate(limit));
                }
                has_grown |= round < MOST_SURVEYS && text.grow(spot.frame);
                obstacles.extend(text.as_obstacle(&spot));
                // The flow starts anew, and so comes to the same boxes.
                text.scale = 1.0;
            }
            if !has_grown {
                return;
            }
        }
    }

    /// In place of painting a block.
    pub(in crate::design::layout) fn survey(&mut self, block: &mut Block, area: Rect, setting: Setting) {
        let Some(survey) = &mut self.survey else { return };
        let to_face = setting.transform;
        let order = survey.blocks;
        survey.blocks += 1;
        let outer = survey.within.clone();
        let within = &mut survey.within;
        if within.is_fan && block.is_in_flow() {
            within.fan_cell = Some(order);
        }
        within.is_fan = block.flow.mode == Mode::Fan;

        if let Some(distance) = block.effects.keep_clear {
            let distance_mm = distance.mm(area.width()) * scale_of(to_face);
            within.handed_down = Some(Claim { owner: order, distance_mm, fan_cell: within.fan_cell });
            within.owners.push(order);
        }
        if let Some(claim) = within.handed_down.take_if(|_| has_own_shape(block)) {
            survey
                .obstacles
                .push(Obstacle { shape: Shape::new(to_face * block.outline(area), claim.distance_mm), claim });
        }

        let frame = block.inner(area);
        let inset_mm = (least(block.placement.margin, area) + least(block.flow.padding, area)) * scale_of(to_face);
        if let BlockContent::Text(text) = &mut block.content {
            text.spot = Some(Box::new(Spot { order, frame, to_face, within: within.clone(), inset_mm }));
        }
        if block.effects.clip {
            within.clips.extend(clip_of(block, area, to_face).map(Arc::new));
        }

        self.paint_children(block, area, setting, &mut Vec::new());
        if let Some(survey) = &mut self.survey {
            survey.within = outer;
        }
    }
}

impl Shape {
    fn new(path: BezPath, distance_mm: f64) -> Self {
        Self { bounds: path.bounding_box(), path, distance_mm }
    }

    /// Whether a box is no larger than it, and has its middle well inside.
    fn holds(&self, area: Rect) -> bool {
        let around = [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0)];
        let is_inside = |(x, y): (f64, f64)| {
            self.path.contains(area.center() + Vec2::new(x * area.width(), y * area.height()) / 8.0)
        };
        self.surrounds(area) && around.into_iter().all(is_inside)
    }

    fn surrounds(&self, area: Rect) -> bool {
        self.bounds.inflate(SLACK_MM, SLACK_MM).contains_rect(area)
    }
}

impl Spot {
    fn contours(&self, obstacles: &[Obstacle]) -> Vec<Contour> {
        let scale = scale_of(self.to_face);
        let on_face = self.to_face.transform_rect_bbox(self.frame);
        let from_face = self.to_face.inverse().then_translate(-self.frame.origin().to_vec2());
        let contour = |shape: &Shape, side: Side, distance_mm: f64| {
            Contour::new(shape.path.iter().map(|element| from_face * element), side, distance_mm / scale)
        };
        let is_in_the_way = |Obstacle { shape, claim }: &&Obstacle| {
            let is_label = || self.order > claim.owner && shape.holds(on_face);
            shape.bounds.inflate(shape.distance_mm, shape.distance_mm).overlaps(on_face)
                && !self.within.owners.contains(&claim.owner)
                && claim.fan_cell.is_none_or(|cell| self.within.fan_cell == Some(cell))
                && !is_label()
        };
        let avoided = obstacles.iter().filter(is_in_the_way).map(|obstacle| &obstacle.shape);
        let followed = self.within.clips.iter().filter(|clip| !clip.is_panel || clip.shape.surrounds(on_face));
        let outside = avoided.map(|shape| contour(shape, Side::Outside, shape.distance_mm));
        let inside = followed.map(|clip| contour(&clip.shape, Side::Inside, clip.shape.distance_mm + self.inset_mm));
        outside.chain(inside).collect()
    }
}

impl TextContent {
    /// Has it ask for the height that its shapes cost it in `frame`. Says whether that is more than before.
    fn grow(&mut self, frame: Rect) -> bool {
        if self.shaped.contours.is_empty() || !self.shaped.style().wraps() {
            return false;
        }
        let needed = self.shaped.height_among_contours(frame.width(), self.most_pt(), self.scale_x());
        let lacking = needed - self.measure(frame.width()).height;
        let grows = lacking > SLACK_MM && needed > frame.height() + SLACK_MM;
        if grows {
            self.extra_mm_per_pt += lacking / self.most_pt();
        }
        grows
    }

    /// The boxes around its words and icons, if other texts keep clear of them.
    fn as_obstacle(&mut self, spot: &Spot) -> Option<Obstacle> {
        let claim = spot.within.handed_down?;
        let size_pt = self.shaped.fit(spot.frame.size(), self.most_pt()).size_pt;
        let mut path = BezPath::new();
        visit(&self.shaped.draw(spot.frame, size_pt, None).nodes, spot.to_face, &mut |node, to_face| {
            // All run the same way round, or two that overlap would leave a hole.
            let ink = node.bounds().map(|ink| to_face * rectangle(ink)).unwrap_or_default();
            path.extend(if to_face.determinant() < 0.0 { ink.reverse_subpaths() } else { ink });
        });
        (!path.is_empty()).then(|| Obstacle { shape: Shape::new(path, claim.distance_mm), claim })
    }
}

fn has_shapes_to_follow(block: &Block) -> bool {
    block.effects.keep_clear.is_some()
        || (block.effects.clip && block.has_text())
        || block.children.iter().any(has_shapes_to_follow)
}

/// Also forgets what was measured, as the texts may come to ask for more.
fn collect_texts<'b>(block: &'b mut Block, texts: &mut Vec<&'b mut TextContent>) {
    block.measured.clear();
    if let BlockContent::Text(text) = &mut block.content {
        texts.push(text);
    }
    block.children.iter_mut().for_each(|child| collect_texts(child, texts));
}

/// Whether its outline is what texts avoid. An unsized text or group that paints no box is only what it holds.
fn has_own_shape(block: &Block) -> bool {
    let is_sized = block.placement.size.x.is_some() && block.placement.size.y.is_some();
    let is_empty_group = block.kind == Some(Kind::None) && block.children.is_empty();
    block.background.is_some()
        || block.effects.border.is_some()
        || match &block.content {
            BlockContent::Text(text) => is_sized && !text.is_blank(),
            BlockContent::Nothing => is_empty_group || (is_sized && !block.children.is_empty()),
            _ => true,
        }
}

/// Nothing for a plain box, whose children are in it as it is.
fn clip_of(block: &Block, area: Rect, to_face: Affine) -> Option<Clip> {
    let outline = block.outline(area);
    let is_box = outline.bounding_box().area() - outline.area().abs() < SLACK_MM;
    let lines = [block.effects.border.map(|border| border.width), block.effects.line_width].into_iter().flatten();
    let distance_mm =
        lines.map(|width| width.mm(area.width())).fold(least(block.flow.padding, area), f64::max) * scale_of(to_face);
    let is_panel = matches!(block.kind, Some(Kind::Rectangle | Kind::Image));
    (!is_box).then(|| Clip { shape: Shape::new(to_face * outline, distance_mm), is_panel })
}

fn least(sides: Sides, area: Rect) -> f64 {
    sides.0.iter().map(|side| side.mm(area.size().min_side())).fold(f64::MAX, f64::min).max(0.0)
}

fn scale_of(transform: Affine) -> f64 {
    transform.determinant().abs().sqrt()
}
