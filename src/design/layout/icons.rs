//! What `:name:` is in a text: an entry of `Icons`, a component, or an image.

use kurbo::{Affine, Rect, Size};

use super::Pass;
use super::images::placeholder;
use super::paint::Setting;
use super::scope::Scope;
use crate::base::diagnostic::nearest;
use crate::base::units::MM_PER_PT;
use crate::design::assets::{Art, Miss};
use crate::design::template::element::Element;
use crate::design::template::properties as props;
use crate::design::text::markup::Icons;
use crate::design::text::{Icon, SpanStyle};
use crate::paint::scene::{Node, Origin};
use crate::paint::svg::Colors;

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
        if let Err(limit) = self.pass.count_blocks(1) {
            self.pass.report(self.origin.locate(limit));
            return None;
        }
        let pass = &mut *self.pass;
        let em_mm = style.size_pt * MM_PER_PT;
        let current = Some(style.color);
        let Some(entry) = pass.layout.template().icon(name) else {
            return pass.icon(name, self.origin, Colors { recolor: &[], current }, self.scope, em_mm);
        };

        // An entry of `Icons` may give another source, and a size, a tint and a shift.
        let scope = pass.resolver.enter(Scope::new(entry, Some(self.scope)));
        let source = pass.source(&scope);
        let recolor = pass.recolor(&scope);
        let (source, origin) = source.as_ref().map_or((name, self.origin), |(source, origin)| (source, origin));
        let height_em = pass.get(&scope, props::SCALE).map_or(1.0, |scale| scale.0);
        let mut icon = pass.icon(source, origin, Colors { recolor: &recolor, current }, &scope, em_mm * height_em)?;
        if let Some(tint) = pass.get(&scope, props::TINT_COLOR) {
            icon.nodes = icon.nodes.into_iter().map(|node| node.tinted(tint, 1.0)).collect();
        }
        let shift_em = pass.get(&scope, props::SHIFT).map_or(0.0, |shift| shift.0);
        (height_em > 0.0).then_some(Icon { height_em, shift_em, ..icon })
    }
}

impl Pass<'_> {
    /// As [`Self::art`]. A drawing is read again for the colour of its text only if it paints with that.
    pub fn art_in_text(&mut self, source: &str, origin: &Origin, colors: Colors<'_>) -> Option<Art> {
        let art = self.art(source, origin, colors.recolor)?;
        // Letters that have only an outline would make the icon vanish.
        if !art.takes_color || colors.current.is_none_or(|color| color.a == 0) {
            return Some(art);
        }
        match self.layout.assets.colored_art(source, origin, colors) {
            Ok(colored) => return Some(colored),
            Err(Miss::Fault(fault)) => self.report(origin.locate(fault)),
            Err(Miss::Pending) => self.pending = true,
        }
        None
    }

    /// A component or an image, `side_mm` high unless the component has a size of its own.
    fn icon(
        &mut self,
        source: &str,
        origin: &Origin,
        colors: Colors<'_>,
        scope: &Scope<'_>,
        side_mm: f64,
    ) -> Option<Icon> {
        let (nodes, frame) = if self.layout.template().component(source).is_some() {
            let outer_color = std::mem::replace(&mut self.icon_color, colors.current);
            let component = self.component_icon(source, origin, scope, side_mm);
            self.icon_color = outer_color;
            component?
        } else if let Some(art) = self.art_in_text(source, origin, colors) {
            // In mm, because a tint or a PDF makes pixels by the size that a picture has in its own space.
            let frame = Rect::new(0.0, 0.0, side_mm * art.frame.aspect_ratio_width(), side_mm);
            (vec![art.placed(frame, frame)], frame)
        } else {
            let square = Size::new(side_mm, side_mm).to_rect();
            (placeholder(source, square), square)
        };
        (frame.area() > 0.0).then_some(Icon { nodes, frame, height_em: 1.0, shift_em: 0.0 })
    }

    /// The component's nodes, and the box around them.
    fn component_icon(
        &mut self,
        name: &str,
        origin: &Origin,
        scope: &Scope<'_>,
        side_mm: f64,
    ) -> Option<(Vec<Node>, Rect)> {
        // Binding starts a new list of cells, and the text around the icon still needs its own.
        let text_cells = self.resolver.cells.clone();
        let block = self.bind(&Element::instance(name, &origin.pointer), scope);
        self.resolver.cells = text_cells;
        let mut block = block?;

        // It is square unless it gives both sides.
        let given = block.placement.size.map(|side| side.map(|side| side.mm(side_mm)));
        let width = given.x.or(given.y).unwrap_or(side_mm);
        let height = given.y.or(given.x).unwrap_or(side_mm);
        let frame = Rect::new(0.0, 0.0, width, height);
        let setting = Setting { transform: Affine::IDENTITY, opacity: 1.0, on_face: false };
        let mut nodes = Vec::new();
        self.clear_texts(&mut block, frame);
        self.paint(&mut block, frame, setting, &mut nodes);
        Some((nodes, frame))
    }
}
