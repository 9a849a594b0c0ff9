//! Blocks to scene nodes. A block paints its background, its content, its children and its border, in that order. All
//! of that is then flipped, turned, given its shadow, faded and blended, as one.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect};

use super::block::{Block, BlockContent, Effects};
use super::shapes::Bleed;
use super::{Pass, PlacedElement, shadows, shapes};
use crate::base::diagnostic::{CellRef, Code, Diagnostic};
use crate::design::template::choices::{Kind, Mode};
use crate::paint::scene::{Group, Node, Paint, blends};

/// An element this near to an edge of the card touches it.
const TOUCH_MM: f64 = 0.01;
use crate::paint::svg;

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
        let bleed = self.layout.template().bleed_mm;
        let cut = || outline.cloned().unwrap_or_else(|| shapes::rectangle(trim));
        top.cut = (bleed > 0.0).then(|| Arc::new(cut()));
        let border = top.effects.border.take();
        self.clear_texts(top, trim);
        self.paint(top, trim, Setting { transform: Affine::IDENTITY, opacity: 1.0, on_face: true }, out);
        if let Some(border) = border {
            // The card's border goes on into the bleed, so that a cut that is off shows no rim.
            let width = border.width.mm(trim.width());
            let edge = cut();
            let paint = Paint::Solid(border.color);
            out.push(shapes::outside(&edge, trim.inflate(bleed, bleed), paint.clone()));
            out.push(Node::stroke(edge, paint, shapes::mitred(2.0 * width)));
        }
    }

    pub(super) fn paint(&mut self, block: &mut Block, area: Rect, outer: Setting, out: &mut Vec<Node>) {
        let Effects { opacity, shadow, bleeds, volatile, .. } = block.effects;
        let opacity = opacity.unwrap_or(1.0);
        let turn = block.effects.turn(area);
        let setting = Setting { transform: outer.transform * turn, opacity: outer.opacity * opacity, ..outer };
        if self.survey.is_some() {
            return self.survey(block, area, setting);
        }
        let painted = if bleeds && outer.on_face { self.bled_box(area, setting) } else { area };
        let cut = block.cut.as_deref().filter(|_| painted != area);
        let bleed = cut.map(|cut| Bleed { area: painted, cut: setting.transform.inverse() * cut });
        let traced = if outer.on_face { self.trace_block(block, area) } else { None };

        // The block itself, from the bottom up.
        let mut nodes = Vec::new();
        let inner = block.inner(area);
        if let Some(fill) = &block.background {
            nodes.push(Node::fill(shapes::rectangle(painted), fill.paint(area)));
        }
        match &mut block.content {
            BlockContent::Nothing => {}
            BlockContent::Drawn(drawn) => nodes.append(drawn),
            BlockContent::Text(text) => {
                let size_pt = self.paint_text(text, inner, setting, &mut nodes);
                self.trace_font_size(traced, size_pt);
            }
            BlockContent::Table(table) => {
                let size_pt = self.paint_table(table, inner, setting, &mut nodes);
                self.trace_font_size(traced, size_pt);
            }
            BlockContent::Image(image) => {
                self.paint_image(image, image.own_box(area, inner), painted - area, setting, &mut nodes);
            }
            BlockContent::Shape(shape) => self.paint_shape(shape, area, bleed.as_ref(), setting, &mut nodes),
            BlockContent::Card(card) => card.paint(inner, &mut nodes),
            BlockContent::Line(line) => line.paint(painted, &mut nodes),
        }
        let first_child = nodes.len();
        self.paint_children(block, area, setting, &mut nodes);
        if block.effects.clip {
            let children = nodes.split_off(first_child);
            nodes.extend(self.clipped(block, children, area, bleed.as_ref(), setting));
        }
        nodes.extend(match &block.content {
            BlockContent::Card(card) => block.effects.border.map(|border| card.border(inner, border)),
            _ => block.border(area, bleed.as_ref()),
        });

        // The effects on all of it. The shadow comes after the turn, so that it always falls the same way.
        if turn != Affine::IDENTITY {
            nodes = vec![Node::transformed(turn, nodes)];
        }
        if let Some(shadow) = shadow.and_then(|shadow| shadows::cast(shadow, &nodes, area)) {
            // What blends would otherwise blend with its own shadow.
            if blends(&nodes) {
                nodes = vec![Node::Group(Group { isolated: true, ..Group::of(nodes) })];
            }
            nodes.insert(0, shadow);
        }
        if opacity < 1.0 || volatile {
            let group = Group { opacity: opacity as f32, volatile, ..Group::of(nodes) };
            let is_image = matches!(block.content, BlockContent::Image(_));
            nodes = vec![if is_image { svg::pervious(group) } else { Node::Group(group) }];
        }
        out.append(&mut block.effects.blended(nodes));
    }

    /// Paints each child in the box that the flow gives it.
    pub(super) fn paint_children(&mut self, block: &mut Block, area: Rect, mut setting: Setting, out: &mut Vec<Node>) {
        let mut boxes = block.arrange(area);
        let inner = block.inner(area);
        // A block that is itself off the card has been warned of, and its children need not be.
        let is_shown = setting.on_face && self.size.rect().contains(setting.transform * area.center());

        // A list that is too long for its box is scaled down, as a text shrinks.
        let needed_scale = match block.flow.figure {
            Some(figure) => block.figure_scale(figure, inner.size()),
            None => scale_to_fit(&boxes, inner, block.flow.mode),
        };
        let mut shrink = Affine::IDENTITY;
        if block.kind == Some(Kind::List) && needed_scale < 0.999 {
            shrink = Affine::scale_about(needed_scale.max(SMALLEST_LIST), inner.origin());
            let padding = area - inner;
            boxes = block.arrange(shrink.inverse().transform_rect_bbox(inner) + padding);
            setting.transform *= shrink;
            let room = inner.inflate(TOUCH_MM, TOUCH_MM);
            let sticks_out = |one: &Rect| !room.contains(shrink * one.center());
            if is_shown && needed_scale < SMALLEST_LIST && boxes.iter().any(sticks_out) {
                let warning =
                    Diagnostic::new(Code::ListOverflow, "A list does not fit its box, even at half its size.");
                let hint = "Shorten it, enlarge the box, or make its children smaller.";
                self.report(warning.hint(hint).at(&block.pointer).at_cell(block.cells.first()));
            }
        }

        let mut nodes = Vec::new();
        for (index, child_area) in boxes.into_iter().enumerate() {
            if is_shown {
                self.check_room(&block.children[index], block, child_area, setting);
            }
            block.children[index].cut = block.cut.clone();
            let child = &mut block.children[index];
            match block.flow.figure.filter(|_| child.is_in_flow()) {
                Some(figure) => nodes.push(self.paint_cell(child, child_area, figure, setting)),
                None => self.paint(child, child_area, setting, &mut nodes),
            }
        }
        if shrink == Affine::IDENTITY {
            out.append(&mut nodes);
        } else {
            out.push(Node::transformed(shrink, nodes));
        }
    }

    /// Warns of a child that its siblings push off the card or leave no room. A text has warnings of its own.
    fn check_room(&mut self, child: &Block, parent: &Block, area: Rect, setting: Setting) {
        let card = self.size.rect().inflate(TOUCH_MM, TOUCH_MM);
        let is_off_card = !card.contains(setting.transform.transform_rect_bbox(area).center());
        let follows_siblings = child.is_in_flow() && parent.flow.mode != Mode::Stack;
        if is_off_card && follows_siblings && !child.has_text() {
            let warning =
                Diagnostic::new(Code::ElementOffCard, "An element is pushed off the card by those before it.");
            self.report(warning.hint("Make them smaller or fewer.").at(&child.pointer).at_cell(parent.cells.first()));
        }
        let wants_room = child.placement.size.into_iter().flatten().all(|side| side.mm(1.0) > 0.0);
        if wants_room
            && area.is_zero_area()
            && let BlockContent::Image(image) = &child.content
        {
            let warning = Diagnostic::new(Code::ElementOffCard, "An image has no room left by those beside it.");
            self.report(
                warning.hint("Make them smaller, or give it a size.").at(&child.pointer).at_cell(&image.origin().cell),
            );
        }
    }

    /// As [`Self::trace`], for a block that stands for an element.
    fn trace_block(&mut self, block: &Block, area: Rect) -> Option<usize> {
        let kind = block.kind?;
        self.trace(|| PlacedElement {
            file: block.pointer.file.to_string(),
            pointer: block.pointer.path.to_string(),
            kind: format!("{kind:?}"),
            box_mm: area.into(),
            cells: block.cells.iter().map(CellRef::address).collect(),
            font_size: None,
        })
    }

    fn trace_font_size(&mut self, traced: Option<usize>, size_pt: f64) {
        if let Some((index, elements)) = traced.zip(self.elements.as_mut()) {
            elements[index].font_size = Some(size_pt);
        }
    }

    /// `area`, reaching into the bleed at each edge of the card that it touches.
    pub(super) fn reach_bleed(&self, area: Rect) -> Rect {
        let size = self.size;
        let bleed = self.layout.template().bleed_mm;
        let low = |edge: f64| if edge <= TOUCH_MM { edge.min(-bleed) } else { edge };
        let high = |edge: f64, trim: f64| if edge >= trim - TOUCH_MM { edge.max(trim + bleed) } else { edge };
        Rect::new(low(area.x0), low(area.y0), high(area.x1, size.width), high(area.y1, size.height))
    }
}

/// The scale at which all the boxes of a line or grid would lie within `inner`.
fn scale_to_fit(boxes: &[Rect], inner: Rect, mode: Mode) -> f64 {
    let reach = boxes.iter().fold(inner, |reach, one| reach.union(*one));
    match mode {
        Mode::Row => inner.width() / reach.width(),
        Mode::Column | Mode::Grid => inner.height() / reach.height(),
        _ => 1.0,
    }
}
