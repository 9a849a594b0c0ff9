//! A block's real shape, which cuts its children and which its border follows.

use kurbo::{BezPath, Rect};

use super::{Bleed, Form, rectangle};
use crate::design::layout::block::{Block, BlockContent};
use crate::paint::scene::{FillRule, Group, Node, Paint};
use crate::paint::svg::pervious;

impl Block {
    /// Its shape when its box is `area`, to be filled by the non-zero rule. [`Effects::turn`] is not yet applied.
    ///
    /// [`Effects::turn`]: crate::design::layout::block::Effects::turn
    pub fn outline(&self, area: Rect) -> BezPath {
        match &self.content {
            BlockContent::Shape(shape) => shape.form.path(area),
            BlockContent::Image(image) => image.outline(if image.is_sliced() { area } else { self.inner(area) }),
            BlockContent::Line(line) => rectangle(line.bar(area)),
            _ => rectangle(area),
        }
    }

    /// Cuts the nodes from `first_child` on. A shape's line then lies over them, as they would hide it.
    pub fn clip_children(&self, first_child: usize, area: Rect, bleed: Option<&Bleed>, nodes: &mut Vec<Node>) {
        let children = nodes.split_off(first_child);
        if children.is_empty() {
            return;
        }
        let clip = match (bleed, &self.content) {
            (Some(bleed), BlockContent::Image(_) | BlockContent::Line(_)) => {
                (self.outline(bleed.area), FillRule::NonZero)
            }
            _ => match bleed.and_then(|bleed| bleed.outline(self.form(), area)) {
                Some(bled) => (bled, FillRule::EvenOdd),
                None => (self.outline(area), FillRule::NonZero),
            },
        };
        nodes.push(pervious(Group { clip: Some(clip), ..Group::of(children) }));
    }

    pub fn border(&self, area: Rect, bleed: Option<&Bleed>) -> Option<Node> {
        let border = self.effects.border?;
        let form = self.form();
        let bled = bleed.and_then(|bleed| match (&self.content, form) {
            // An image is fitted to the larger box, so its own corners are gone.
            (BlockContent::Image(_), Form::Rectangle(_)) => Some(rectangle(bleed.area)),
            _ => bleed.outline(form, area),
        });
        form.edge(area, bled, border.width.mm(area.width()), Paint::Solid(border.color))
    }

    fn form(&self) -> &Form {
        match &self.content {
            BlockContent::Shape(shape) => &shape.form,
            BlockContent::Image(image) => image.form(),
            _ => &Form::BOX,
        }
    }
}
