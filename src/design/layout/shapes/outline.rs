//! A block's real shape, which cuts its children and which its border follows.

use kurbo::{BezPath, Insets, Rect};

use super::{Bleed, Form, Pen, rectangle};
use crate::design::layout::Pass;
use crate::design::layout::block::{Block, BlockContent};
use crate::design::layout::hidden::clipped_texts;
use crate::design::layout::paint::Setting;
use crate::paint::scene::{FillRule, Group, Node};
use crate::paint::svg::pervious;

impl Block {
    /// Its shape when its box is `area`, to be filled by the non-zero rule. [`Effects::turn`] is not yet applied.
    ///
    /// [`Effects::turn`]: crate::design::layout::block::Effects::turn
    pub fn outline(&self, area: Rect) -> BezPath {
        match &self.content {
            BlockContent::Shape(shape) => shape.form.path(area),
            BlockContent::Image(image) => image.outline(area, self.inner(area), Insets::ZERO),
            BlockContent::Line(line) => rectangle(line.bar(area)),
            BlockContent::Card(card) => card.outline(self.inner(area)),
            _ => rectangle(area),
        }
    }

    pub fn border(&self, area: Rect, bleed: Option<&Bleed>) -> Option<Node> {
        let border = self.effects.border?;
        let form = self.form();
        let bled = bleed.and_then(|bleed| match (&self.content, form) {
            // An image is fitted to the larger box, so its own corners are gone.
            (BlockContent::Image(_), Form::Rectangle(_)) => Some(rectangle(bleed.area)),
            _ => bleed.outline(form, area),
        });
        form.edge(area, bled, &Pen { width: border.width, color: border.color, dash: self.effects.dash })
    }

    fn form(&self) -> &Form {
        match &self.content {
            BlockContent::Shape(shape) => &shape.form,
            BlockContent::Image(image) => image.form(),
            _ => &Form::BOX,
        }
    }
}

impl Pass<'_> {
    /// A block's children, cut to its shape. `bleed` is the block's own.
    pub(in crate::design::layout) fn clipped(
        &mut self,
        block: &Block,
        children: Vec<Node>,
        area: Rect,
        bleed: Option<&Bleed>,
        setting: Setting,
    ) -> Vec<Node> {
        // Children may bleed though it does not, so where its edge is the cut, nothing is clipped.
        let beyond = self.bled_box(area, setting);
        let cut = block.cut.as_deref().filter(|_| setting.on_face && beyond != area);
        let open = cut.map(|cut| Bleed { area: beyond, cut: setting.transform.inverse() * cut });
        let opened = open.and_then(|open| open.outline(block.form(), area));
        let reach = bleed.map_or(Insets::ZERO, |bleed| bleed.area - area);
        let inset = if let BlockContent::Shape(shape) = &block.content { shape.beneath_line(area) } else { None };
        let (clip, rule) = match (&block.content, opened) {
            (BlockContent::Image(image), _) => (image.outline(area, block.inner(area), reach), FillRule::NonZero),
            (BlockContent::Line(_), _) => (block.outline(area + reach), FillRule::NonZero),
            (_, Some(opened)) => (opened, block.form().bled_rule()),
            (_, None) => (inset.unwrap_or_else(|| block.outline(area)), FillRule::NonZero),
        };
        if setting.on_face && setting.opacity >= 0.5 {
            clipped_texts(&children, &clip, rule).into_iter().for_each(|warning| self.report(warning));
        }

        let mut nodes = Vec::new();
        if !children.is_empty() {
            let node = pervious(Group { clip: Some((clip, rule)), ..Group::of(children) });
            nodes.push(match &block.content {
                BlockContent::Image(image) => {
                    let own = image.own_box(area, block.inner(area)) + reach;
                    self.masked(image, node, own, own)
                }
                _ => node,
            });
        }
        if let BlockContent::Shape(shape) = &block.content {
            nodes.extend(shape.line(area, bleed.and_then(|bleed| bleed.outline(&shape.form, area))));
        }
        nodes
    }
}
