//! The Image element. Its art is found when it is bound, and is scaled to its box, tinted, masked and clipped when it
//! is painted. Art that is missing is a warning, and a placeholder stands in for it.

mod fit;
mod placeholder;
mod slices;
mod warp;

use kurbo::{Insets, Rect, Size};

pub use self::placeholder::placeholder;
use self::slices::Edges;
use super::Pass;
use super::block::BlockContent;
use super::paint::Setting;
use super::resolver::Use;
use super::scope::Scope;
use super::shapes::{self, Form};
use crate::base::axes::Axes;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::units::{MM_PER_INCH, SizeMm, SizePx};
use crate::design::assets::{Art, Look, Miss};
use crate::design::template::choices::{Anchor, Fit, PieceShape};
use crate::design::template::element::Expression;
use crate::design::template::properties as props;
use crate::design::template::values::FromText;
use crate::paint::scene::{Color, Effect, Node, Origin, Picture, PictureSource};
use crate::paint::svg::{Colors, cropped};

pub struct ImageContent {
    source: String,
    origin: Origin,
    /// None where a placeholder stands in.
    art: Option<Art>,
    /// The resolution at which a bitmap has its natural size.
    dpi: f64,
    fit: Fit,
    align: Axes<f64>,
    /// Where its box lies in a row, column or grid.
    pub box_align: Axes<Option<f64>>,
    /// Takes the place of `align` on an axis where the art is cropped.
    crop_anchor: Option<Axes<f64>>,
    /// The point of the art that a crop keeps in the middle. It takes the place of `crop_anchor`.
    focus: Option<Axes<f64>>,
    zoom: f64,
    /// Set if it is sliced.
    edges: Option<Edges>,
    /// What a sliced image asks for inside its padding, once its children decide its size.
    least: Option<Size>,
    form: Form,
    mask: Option<Art>,
    tint: Option<(Color, f64)>,
}

impl Pass<'_> {
    pub(super) fn image_content(&mut self, scope: &Scope<'_>) -> BlockContent {
        let Some((source, origin)) = self.source(scope) else { return BlockContent::Nothing };
        let recolor = self.recolor(scope);
        let mut image = self.image(&source, origin, &recolor);
        image.fit = self.get(scope, props::FIT).unwrap_or(Fit::Contain);
        if let Some(align) = self.get(scope, props::IMAGE_ALIGN) {
            image.align = align.shares();
            // `Top` on a cropped image is about the crop, and does not centre its box.
            image.box_align = if image.fit == Fit::Cover { align.named_shares() } else { image.align.map(Some) };
        }
        image.crop_anchor = self.get(scope, props::IMAGE_ANCHOR).map(Anchor::shares);
        image.focus = self.get(scope, props::FOCUS).map(|focus| focus.0);
        image.zoom = self.get(scope, props::ZOOM).map_or(1.0, |zoom| zoom.0);
        self.slice(&mut image, scope);
        image.form = Form::Rectangle(self.get(scope, props::CORNER_RADIUS).unwrap_or_default());
        let amount = self.get(scope, props::IMAGE_TINT).map_or(1.0, |amount| amount.0);
        image.tint = self.get(scope, props::TINT_COLOR).map(|color| (color, amount));
        if let Some((mask, origin)) = self.resolver.text(scope, props::MASK.name, Use::Value) {
            match (PieceShape::named(&mask.text), mask.text.trim()) {
                (Some(PieceShape::Circle), _) => image.form = Form::Circle,
                (Some(PieceShape::Hex), _) => image.form = Form::Regular(6),
                (Some(PieceShape::Rectangle), _) | (None, "") => {}
                (None, file) => image.mask = self.art(file, &origin, &[]),
            }
        }
        BlockContent::Image(Box::new(image))
    }

    fn slice(&mut self, image: &mut ImageContent, scope: &Scope<'_>) {
        let Some(slice) = self.get(scope, props::SLICE) else { return };
        image.fit = Fit::Fill;
        // A placeholder takes the box that the art would.
        let Some(natural) = image.art_size() else { return image.edges = Some(Edges::default()) };
        match Edges::new(slice, natural, &image.source) {
            Ok(edges) => image.edges = Some(edges),
            Err(fault) => {
                let Some((_, origin)) = self.resolver.text(scope, props::SLICE.name, Use::Value) else { return };
                image.art = None;
                let cell = origin.cell.or_else(|| image.origin.cell.clone());
                self.report(fault.at(&origin.pointer).at_cell(&cell));
            }
        }
    }

    /// An image that covers its whole box.
    pub(super) fn cover(&mut self, source: &str, origin: Origin) -> BlockContent {
        BlockContent::Image(Box::new(ImageContent { fit: Fit::Cover, ..self.image(source, origin, &[]) }))
    }

    fn image(&mut self, source: &str, origin: Origin, recolor: &[(Color, Color)]) -> ImageContent {
        let art = self.art_in_text(source, &origin, Colors { recolor, current: self.icon_color });
        let dpi = self.layout.template().dpi;
        let form = Form::default();
        let source = source.to_owned();
        ImageContent {
            source,
            origin,
            art,
            dpi,
            fit: Fit::Contain,
            align: Axes::splat(0.5),
            box_align: Axes::NONE,
            crop_anchor: None,
            focus: None,
            zoom: 1.0,
            edges: None,
            least: None,
            form,
            mask: None,
            tint: None,
        }
    }

    /// The `Source` of an image or icon, unless it is blank.
    pub(super) fn source(&mut self, scope: &Scope<'_>) -> Option<(String, Origin)> {
        let (source, origin) = self.resolver.text(scope, props::SOURCE.name, Use::Value)?;
        let picture = source.picture.as_ref().map(|picture| picture.source.as_str()).filter(|name| !name.is_empty());
        Some((picture.unwrap_or(source.text.trim()).to_owned(), origin)).filter(|(source, _)| !source.is_empty())
    }

    pub(super) fn recolor(&mut self, scope: &Scope<'_>) -> Vec<(Color, Color)> {
        let Some((property, owner)) = scope.find(props::RECOLOR.name) else { return Vec::new() };
        let Expression::Colors(pairs) = &property.value else { return Vec::new() };
        let mut color = |pattern| {
            let filled = self
                .resolver
                .fill_at(pattern, property, owner, Use::Value)
                .filter(|filled| !filled.text.trim().is_empty())?;
            let color = Color::from_text(filled.text.trim(), filled.decimals);
            color.map_err(|fault| self.report(fault.at(&property.pointer).at_cell(&filled.cell))).ok()
        };
        pairs.iter().filter_map(|[from, to]| Some((color(from)?, color(to)?))).collect()
    }

    /// Nothing if the art is not there, which is reported, or not there yet.
    pub fn art(&mut self, source: &str, origin: &Origin, recolor: &[(Color, Color)]) -> Option<Art> {
        match self.layout.assets.art(source, origin, recolor) {
            Ok(art) => {
                for warning in &art.warnings {
                    self.report(origin.locate(warning.clone()));
                }
                return Some(art);
            }
            Err(Miss::Fault(fault)) => self.report(origin.locate(fault)),
            Err(Miss::Pending) => self.pending = true,
        }
        None
    }

    /// `own` is its box, which it passes by `reach` to fill the bleed.
    pub(super) fn paint_image(
        &mut self,
        image: &ImageContent,
        own: Rect,
        reach: Insets,
        setting: Setting,
        out: &mut Vec<Node>,
    ) {
        let area = own + reach;
        if area.area() <= 0.0 {
            return;
        }
        let (Some(art), Some(natural)) = (&image.art, image.art_size()) else {
            out.extend(placeholder(&image.source, area));
            return;
        };

        // The middle of a sliced image is meant to be stretched, so its resolution is that of its corners.
        let (mut node, shown, unstretched) = if let Some(edges) = &image.edges {
            let scale = edges.scale_in(area.size(), image.zoom);
            let node = self.sliced((art, &image.origin), edges, area, scale, setting);
            (node, area, (natural * scale).to_rect())
        } else {
            let face = setting.on_face.then(|| self.size.rect());
            let rect = image.art_rect(natural, own, reach, face);
            (art.placed(rect, area), rect.intersect(area), rect)
        };
        if setting.on_face
            && let Some(warning) = low_resolution(art, &image.source, unstretched, self.layout.dpi)
        {
            self.report(image.origin.locate(warning));
        }

        // What shows of it is tinted, masked, and clipped to its form.
        if let Some((color, amount)) = image.tint {
            node = node.tinted(color, amount);
        }
        let node = self.masked(image, node, area, shown);
        out.push(match &image.form {
            Form::Rectangle(radii) => match shapes::rounded(shown, *radii) {
                Some(rounded) => cropped(rounded, vec![node]),
                None => node,
            },
            form => cropped(form.path(shown), vec![node]),
        });
    }

    /// The part `shown` of a node, through the image's mask when that is stretched over `area`.
    pub(super) fn masked(&self, image: &ImageContent, node: Node, area: Rect, shown: Rect) -> Node {
        let Some(mask) = &image.mask else { return node };
        let effect = Effect::Mask { mask: vec![mask.placed(area, area)], by_lightness: self.is_opaque(mask) };
        Picture::effect(vec![node], shown, effect)
    }

    /// A mask with no transparency is one of black and white.
    fn is_opaque(&self, mask: &Art) -> bool {
        let painter = &self.layout.assets.painter;
        let size = SizePx { width: 64, height: 64 };
        let unit = Rect::new(0.0, 0.0, 1.0, 1.0);
        let sample = Picture::effect(vec![mask.placed(unit, unit)], unit, Effect::Flatten);
        painter.nodes(&[sample], unit, size, Color::TRANSPARENT).is_ok_and(|pixels| pixels.opaque)
    }
}

/// The warning for a bitmap that has under half the output's resolution when it is stretched over `rect`.
pub fn low_resolution(art: &Art, source: &str, rect: Rect, output_dpi: f64) -> Option<Diagnostic> {
    let Look::Bitmap(picture) = &art.look else { return None };
    let PictureSource::Bitmap(file) = &picture.source else { return None };
    let dpi =
        (f64::from(file.size.width) / rect.width()).min(f64::from(file.size.height) / rect.height()) * MM_PER_INCH;
    let needed = SizeMm::new(rect.width(), rect.height()).at_dpi(output_dpi);
    (dpi < output_dpi / 2.0).then(|| {
        Diagnostic::new(
            Code::ImageLowResolution,
            format!("{source} prints at only {dpi:.0} DPI, and will look blurred."),
        )
        .hint(format!("Use an image of {} x {} px.", needed.width, needed.height))
    })
}
