//! Blocks to scene nodes, with the effects that any element can have.

use kurbo::{Affine, BezPath, Rect, Vec2};

use super::block::{Block, BlockContent, Effects};
use super::{Pass, PlacedElement, shapes};
use crate::base::diagnostic::{CellRef, Code, Diagnostic};
use crate::design::template::choices::{Kind, Mode};
use crate::design::template::values::Shadow;
use crate::paint::scene::{self, Color, Effect, Group, Node, Paint, Picture, PictureSource};

/// An element this near to an edge of the card touches it.
const TOUCH_MM: f64 = 0.01;

/// A list is scaled no further than this, as a text shrinks to no less than half its size.
const SMALLEST_LIST: f64 = 0.5;

/// What a block inherits from those around it.
#[derive(Clone, Copy)]
pub struct Setting {
    /// From its space to the face's.
    pub transform: Affine,
    pub opacity: f64,
    /// False inside an icon, whose parts are neither listed nor checked against the rest of the face.
    pub on_face: bool,
}

impl Pass<'_> {
    pub(super) fn paint_top(&mut self, top: &mut Block, trim: Rect, outline: Option<&BezPath>, out: &mut Vec<Node>) {
        let border = top.effects.border.take();
        self.paint(top, trim, Setting { transform: Affine::IDENTITY, opacity: 1.0, on_face: true }, out);
        if let Some(border) = border {
            // The card's border goes on into the bleed, so that a cut that is off shows no rim.
            let (bleed, width) = (self.layout.template().bleed_mm, border.width.mm(trim.width()));
            let edge = outline.cloned().unwrap_or_else(|| shapes::rectangle(trim));
            let paint = Paint::Solid(border.color);
            out.push(shapes::outside(&edge, trim.inflate(bleed, bleed), paint.clone()));
            out.push(Node::stroke(edge, paint, shapes::mitred(2.0 * width)));
        }
    }

    pub(super) fn paint(&mut self, block: &mut Block, area: Rect, outer: Setting, out: &mut Vec<Node>) {
        let Effects { rotation_degrees, border, opacity, shadow, bleeds, volatile } = block.effects;
        let (turn, opacity) =
            (Affine::rotate_about(rotation_degrees.to_radians(), area.center()), opacity.unwrap_or(1.0));
        let turn = if rotation_degrees == 0.0 { Affine::IDENTITY } else { turn };
        let setting = Setting { transform: outer.transform * turn, opacity: outer.opacity * opacity, ..outer };
        let painted = if bleeds && outer.on_face { self.reach_bleed(area) } else { area };
        let listed = self.list(block, area, outer);

        let (mut nodes, inner) = (Vec::new(), block.inner(area));
        nodes.extend(block.background.as_ref().map(|fill| Node::fill(shapes::rectangle(painted), fill.paint(area))));
        match &mut block.content {
            BlockContent::Nothing => {}
            BlockContent::Drawn(drawn) => nodes.append(drawn),
            BlockContent::Text(text) => {
                let size_pt = self.paint_text(text, inner, setting, &mut nodes);
                if let Some(element) = self.elements.as_mut().zip(listed).and_then(|(all, at)| all.get_mut(at)) {
                    element.font_size = Some(size_pt);
                }
            }
            BlockContent::Image(image) => self.paint_image(image, inner + (painted - area), setting, &mut nodes),
            BlockContent::Shape(shape) => shape.paint(area, painted, &mut nodes),
            BlockContent::Line(line) => line.paint(painted, &mut nodes),
        }
        self.paint_children(block, area, setting, &mut nodes);
        if let Some(border) = border {
            let width = border.width.mm(area.width());
            let form = match &block.content {
                BlockContent::Shape(shape) => shape.form(),
                BlockContent::Image(image) => image.form(),
                _ => &shapes::Form::default(),
            };
            nodes.extend(form.edge(area, painted, width, Paint::Solid(border.color)));
        }

        if turn != Affine::IDENTITY {
            nodes = vec![Node::transformed(turn, nodes)];
        }
        if let Some(shadow) = shadow.and_then(|shadow| cast(shadow, &nodes, area)) {
            nodes.insert(0, shadow);
        }
        if opacity < 1.0 || volatile {
            nodes = vec![Node::Group(Group { opacity: opacity as f32, volatile, ..Group::of(nodes) })];
        }
        out.append(&mut nodes);
    }

    /// A list that is too long for its box is scaled down, as a text shrinks.
    fn paint_children(&mut self, block: &mut Block, area: Rect, mut setting: Setting, out: &mut Vec<Node>) {
        let (mut boxes, inner) = (block.arrange(area), block.inner(area));
        let reach = boxes.iter().fold(inner, |reach, one| reach.union(*one));
        let needed = match block.flow.mode {
            Mode::Row => inner.width() / reach.width(),
            Mode::Column | Mode::Grid => inner.height() / reach.height(),
            Mode::Stack => 1.0,
        };
        let is_shown = setting.on_face && self.size.rect().contains(setting.transform * area.center());
        let mut shrink = Affine::IDENTITY;
        if block.kind == Some(Kind::List) && needed < 0.999 {
            shrink = Affine::scale_about(needed.max(SMALLEST_LIST), inner.origin());
            boxes = block.arrange(shrink.inverse().transform_rect_bbox(inner) + (area - inner));
            setting.transform *= shrink;
            let room = inner.inflate(TOUCH_MM, TOUCH_MM);
            let sticks_out = |one: &Rect| !room.contains(shrink * one.center());
            if is_shown && needed < SMALLEST_LIST && boxes.iter().any(sticks_out) {
                let warning =
                    Diagnostic::new(Code::ListOverflow, "A list does not fit its box, even at half its size.");
                let hint = "Shorten it, enlarge the box, or make its children smaller.";
                self.report(warning.hint(hint).at(&block.pointer).at_cell(block.cells.first()));
            }
        }
        let (mut nodes, card) = (Vec::new(), self.size.rect().inflate(TOUCH_MM, TOUCH_MM));
        for (child_area, child) in boxes.into_iter().zip(&mut block.children) {
            let shown = setting.transform.transform_rect_bbox(child_area);
            let is_lost =
                !card.contains(shown.center()) && child.placement.pin.is_none() && block.flow.mode != Mode::Stack;
            if is_shown && is_lost && !child.has_text() {
                let warning =
                    Diagnostic::new(Code::ElementOffCard, "An element is pushed off the card by those before it.");
                self.report(
                    warning.hint("Make them smaller or fewer.").at(&child.pointer).at_cell(block.cells.first()),
                );
            }
            let is_unsized = child.placement.size.iter().flatten().all(|side| side.mm(1.0) > 0.0);
            if is_shown && is_unsized && child_area.is_zero_area() && matches!(child.content, BlockContent::Image(_)) {
                let warning = Diagnostic::new(Code::ElementOffCard, "An image has no room left by those beside it.");
                self.report(warning.hint("Make them smaller, or give it a size.").at(&child.pointer));
            }
            self.paint(child, child_area, setting, &mut nodes);
        }
        out.extend(if shrink == Affine::IDENTITY { nodes } else { vec![Node::transformed(shrink, nodes)] });
    }

    /// Adds the block to the face's elements, if they are wanted, and gives its place among them.
    fn list(&mut self, block: &Block, area: Rect, setting: Setting) -> Option<usize> {
        let (kind, elements) = (block.kind?, self.elements.as_mut().filter(|_| setting.on_face)?);
        elements.push(PlacedElement {
            file: block.pointer.file.to_string(),
            pointer: block.pointer.path.to_string(),
            kind: format!("{kind:?}"),
            box_mm: [area.x0, area.y0, area.width(), area.height()],
            cells: block.cells.iter().map(CellRef::address).collect(),
            font_size: None,
        });
        Some(elements.len() - 1)
    }

    /// `area`, reaching into the bleed at each edge of the card that it touches.
    fn reach_bleed(&self, area: Rect) -> Rect {
        let (size, bleed) = (self.size, self.layout.template().bleed_mm);
        let low = |edge: f64| if edge <= TOUCH_MM { edge.min(-bleed) } else { edge };
        let high = |edge: f64, trim: f64| if edge >= trim - TOUCH_MM { edge.max(trim + bleed) } else { edge };
        Rect::new(low(area.x0), low(area.y0), high(area.x1, size.width), high(area.y1, size.height))
    }
}

/// As in CSS, the blur is twice the standard deviation.
fn cast(shadow: Shadow, nodes: &[Node], area: Rect) -> Option<Node> {
    let sigma_mm = shadow.blur.mm(area.width()) / 2.0;
    let reach = 3.0 * sigma_mm + 0.1;
    let blurred = scene::bounds(nodes)?.inflate(reach, reach);
    let effect = Effect::Shadow { color: shadow.color, sigma_mm };
    let offset = Vec2::new(shadow.offset[0].mm(area.width()), shadow.offset[1].mm(area.height()));
    Some(Node::transformed(Affine::translate(offset), vec![Picture::effect(silhouette(nodes), blurred, effect)]))
}

/// The nodes with what does not change their outline taken out, so that cards with different art share one shadow.
fn silhouette(nodes: &[Node]) -> Vec<Node> {
    let solid = |rect| Node::fill(shapes::rectangle(rect), Paint::Solid(Color::BLACK));
    let mut plain: Vec<Node> = Vec::new();
    let mut covered: Option<Rect> = None;
    for node in nodes {
        if covered.zip(node.bounds()).is_some_and(|(covered, bounds)| covered.contains_rect(bounds)) {
            continue;
        }
        plain.push(match node {
            Node::Image(image) if matches!(&image.picture.source, PictureSource::Bitmap(file) if file.jpeg.is_some()) =>
            {
                covered = Some(image.visible);
                solid(image.visible)
            }
            Node::Group(group) => {
                Node::Group(Group { nodes: silhouette(&group.nodes), clip: group.clip.clone(), ..*group })
            }
            other => other.clone(),
        });
    }
    plain
}
