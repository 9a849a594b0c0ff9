//! The objects that a cell places over its target.

use kurbo::{Affine, BezPath, Rect, Shape as _, Size};

use super::{Card, Cell};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::data::pnpink::fit::Clip;
use crate::data::pnpink::objects::{self, Array, Object, What};
use crate::data::pnpink::unsupported;
use crate::design::assets::{Art, Look};
use crate::design::layout::Pass;
use crate::design::layout::images::{low_resolution, placeholder};
use crate::paint::scene::{Node, Origin};
use crate::paint::svg::MM_PER_PX;

/// An object at its own size.
pub struct Loaded {
    pub size: Size,
    pub(super) body: Body,
}

pub(super) enum Body {
    Art(Art, String),
    Missing(String),
    /// In a box from the origin.
    Nodes(Vec<Node>),
}

impl Pass<'_> {
    /// On the page, in mm. `default` is the column's object and fit.
    pub(super) fn svg_art(
        &mut self,
        cell: &Cell,
        default: &str,
        target: &BezPath,
        card: &Card<'_>,
    ) -> Result<Vec<Node>, Diagnostic> {
        let limits = self.layout.limits();
        let (defaults, own) = (objects::parse(default, limits)?, objects::parse(&cell.text, limits)?);
        let mut nodes = Vec::new();
        for object in if own.is_empty() { &defaults } else { &own } {
            let fit = defaults.first().map_or(object.fit, |default| object.fit.over(default.fit));
            let what = if object.what == What::Default {
                defaults.first().map(|default| &default.what)
            } else {
                Some(&object.what)
            };
            if let Some(loaded) = what.map(|what| self.load(what, &cell.origin, card)).transpose()?.flatten() {
                nodes.push(self.fitted(loaded, &Object { what: What::Default, fit }, target, &cell.origin));
            }
        }
        Ok(nodes)
    }

    pub(super) fn fitted(&mut self, loaded: Loaded, object: &Object<'_>, target: &BezPath, origin: &Origin) -> Node {
        let placed = object.fit.place(loaded.size, target.bounding_box());
        let nodes = match loaded.body {
            _ if !placed.rect.area().is_normal() => Vec::new(),
            Body::Art(art, source) => {
                let blurred = low_resolution(&art, &source, placed.rect, self.layout.dpi);
                blurred.into_iter().for_each(|warning| self.report(origin.locate(warning)));
                vec![art.placed(placed.rect, placed.rect)]
            }
            Body::Missing(source) => placeholder(&source, placed.rect),
            Body::Nodes(nodes) => {
                let stretch = Affine::scale_non_uniform(
                    placed.rect.width() / loaded.size.width,
                    placed.rect.height() / loaded.size.height,
                );
                vec![Node::transformed(stretch.then_translate(placed.rect.origin().to_vec2()), nodes)]
            }
        };
        let node = Node::transformed(placed.transform.then_translate(placed.shift), nodes);
        match object.fit.clip {
            None => node,
            Some(Clip::AfterShift) => node.cut_to(target.clone()),
            Some(Clip::BeforeShift) => node.cut_to(Affine::translate(placed.shift) * target.clone()),
        }
    }

    /// Nothing if there is nothing to draw.
    pub(super) fn load(
        &mut self,
        what: &What<'_>,
        origin: &Origin,
        card: &Card<'_>,
    ) -> Result<Option<Loaded>, Diagnostic> {
        self.resolver.count_block()?;
        let template = &card.deck.template;
        let (source, art) = match what {
            What::Default => return Ok(None),
            What::Array(array) => return self.array(array, origin, card),
            What::Named(name) if let Some(element) = template.by_id(name) => {
                let Some(art) = card.deck.object(element, self.layout)? else { return Ok(None) };
                art.warnings.iter().for_each(|warning| self.resolver.diagnostics.push(warning.clone()));
                (name, Some(art))
            }
            What::Named(name)
                if !self.layout.assets.has(name)
                    && let Some(near) = template.near(name) =>
            {
                let warning = Diagnostic::new(Code::ImageMissing, format!("There is no object or image \"{name}\"."));
                self.report(origin.locate(warning.hint(format!("Did you mean \"{near}\"?"))));
                (name, None)
            }
            What::Named(source) | What::Source(source) => (source, self.art(source, origin, &[])),
        };
        Ok(Some(match art {
            // As in Inkscape, a bitmap's own size is that at 96 DPI.
            Some(art) => Loaded {
                size: art.frame.size() * if matches!(art.look, Look::Bitmap(_)) { MM_PER_PX } else { 1.0 },
                body: Body::Art(art, (*source).to_owned()),
            },
            None => Loaded { size: Size::new(10.0, 10.0), body: Body::Missing((*source).to_owned()) },
        }))
    }

    /// A grid whose cells have the size of its largest object. With no layout it is one row.
    fn array(&mut self, array: &Array<'_>, origin: &Origin, card: &Card<'_>) -> Result<Option<Loaded>, Diagnostic> {
        let mut slots = Vec::new();
        for (count, object) in &array.entries {
            for _ in 0..*count {
                self.resolver.count_block()?;
                slots.push(
                    object
                        .as_ref()
                        .map(|object| self.load(&object.what, origin, card))
                        .transpose()?
                        .flatten()
                        .zip(object.as_ref()),
                );
            }
        }
        let Some(cell) = slots.iter().flatten().map(|(loaded, _)| loaded.size).reduce(Size::max) else {
            return Ok(None);
        };
        let count = slots.len() as u64;
        let columns = array.columns.or(array.rows.map(|rows| count.div_ceil(rows))).unwrap_or(count);
        let rows = array.rows.unwrap_or(count.div_ceil(columns));
        if columns.saturating_mul(rows) < count {
            return Err(unsupported(
                &format!("{count} objects in {columns}x{rows}"),
                "Give the array a grid with room for all of them.",
            ));
        }
        let gap = Size::new(array.gap[0].of(cell.width), array.gap[1].of(cell.height));
        let mut nodes = Vec::new();
        for (place, (loaded, object)) in (0..).zip(slots).filter_map(|(place, slot): (u64, _)| Some((place, slot?))) {
            let corner =
                ((place % columns) as f64 * (cell + gap).width, (place / columns) as f64 * (cell + gap).height);
            nodes.push(self.fitted(loaded, object, &Rect::from_origin_size(corner, cell).to_path(0.0), origin));
        }
        let size = Size::new(columns as f64 * (cell + gap).width, rows as f64 * (cell + gap).height) - gap;
        Ok((size.min_side() > 0.0).then_some(Loaded { size, body: Body::Nodes(nodes) }))
    }
}

impl Node {
    /// Clipped to `path`. An upright image under an upright rectangle is cropped instead, which both painters do faster.
    fn cut_to(mut self, path: BezPath) -> Self {
        let bounds = path.bounding_box();
        let is_rectangle = (path.area().abs() - bounds.area()).abs() <= bounds.area() * 1e-6;
        if let Self::Group(group) = &mut self
            && let ([Self::Image(image)], [_, 0.0, 0.0, ..], true) =
                (&mut group.nodes[..], group.transform.as_coeffs(), is_rectangle)
        {
            image.visible = image.visible.intersect(group.transform.inverse().transform_rect_bbox(bounds));
            return self;
        }
        Self::clipped(path, vec![self])
    }
}
