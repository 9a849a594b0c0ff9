//! What `:name:` is in a text: an entry of `Icons`, a component, or an image.

use kurbo::{Affine, Rect, Size};

use super::Pass;
use super::paint::Setting;
use super::scope::Scope;
use crate::base::diagnostic::nearest;
use crate::base::units::MM_PER_PT;
use crate::design::template::element::Element;
use crate::design::template::properties as props;
use crate::design::text::markup::Icons;
use crate::design::text::{Icon, SpanStyle};
use crate::paint::scene::{Color, Origin};

/// The icons of one text.
pub struct FaceIcons<'t, 'a> {
    pub pass: &'t mut Pass<'a>,
    pub scope: &'t Scope<'t>,
    pub origin: &'t Origin,
}

impl Icons for FaceIcons<'_, '_> {
    fn has(&mut self, name: &str) -> bool {
        let layout = self.pass.layout;
        layout.template().icon(name).is_some() || layout.template().component(name).is_some() || layout.assets.has(name)
    }

    fn near(&mut self, name: &str) -> Option<String> {
        let layout = self.pass.layout;
        nearest(name, layout.template().icon_names().chain(layout.assets.near(name))).map(str::to_owned)
    }

    fn icon(&mut self, name: &str, style: &SpanStyle) -> Option<Icon> {
        self.pass.resolver.count_block().map_err(|limit| self.pass.report(self.origin.locate(limit))).ok()?;
        let (pass, em_mm) = (&mut *self.pass, style.size_pt * MM_PER_PT);
        let Some(entry) = pass.layout.template().icon(name) else {
            return pass.icon(name, self.origin, &[], self.scope, em_mm);
        };
        let scope = pass.resolver.enter(Scope::new(entry, Some(self.scope)));
        let (source, recolor) = (pass.source(&scope), pass.recolor(&scope));
        let (source, origin) = source.as_ref().map_or((name, self.origin), |(source, origin)| (source, origin));
        let height_em = pass.get(&scope, props::SCALE).map_or(1.0, |scale| scale.0);
        let mut icon = pass.icon(source, origin, &recolor, &scope, em_mm * height_em)?;
        if let Some(tint) = pass.get(&scope, props::TINT_COLOR) {
            icon.nodes = icon.nodes.into_iter().map(|node| node.tinted(tint, 1.0)).collect();
        }
        let shift_em = pass.get(&scope, props::SHIFT).map_or(0.0, |shift| shift.0);
        (height_em > 0.0).then_some(Icon { height_em, shift_em, ..icon })
    }
}

impl Pass<'_> {
    /// A component with no size of its own is laid out in a square of `side_mm`.
    fn icon(
        &mut self,
        source: &str,
        origin: &Origin,
        recolor: &[(Color, Color)],
        scope: &Scope<'_>,
        side_mm: f64,
    ) -> Option<Icon> {
        let square = Size::new(side_mm, side_mm);
        let (nodes, frame) = if self.layout.template().component(source).is_some() {
            let cells = self.resolver.cells.clone();
            let block = self.bind(&Element::instance(source, &origin.pointer), scope);
            self.resolver.cells = cells;
            let (mut block, mut nodes) = (block?, Vec::new());
            let [width, height] = block.placement.size.map(|side| side.map(|side| side.mm(side_mm)));
            let frame = Rect::new(0.0, 0.0, width.or(height).unwrap_or(side_mm), height.or(width).unwrap_or(side_mm));
            self.paint(
                &mut block,
                frame,
                Setting { transform: Affine::IDENTITY, opacity: 1.0, on_face: false },
                &mut nodes,
            );
            (nodes, frame)
        } else {
            match self.art(source, origin, recolor) {
                Some(art) => {
                    // In mm, because a tint or a PDF makes pixels by the size that a picture has in its own space.
                    let frame = Rect::new(0.0, 0.0, side_mm * art.frame.aspect_ratio_width(), side_mm);
                    (vec![art.placed(frame, frame)], frame)
                }
                None => (super::images::placeholder(source, square.to_rect()), square.to_rect()),
            }
        };
        (frame.area() > 0.0).then_some(Icon { nodes, frame, height_em: 1.0, shift_em: 0.0 })
    }
}
