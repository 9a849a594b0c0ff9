//! The objects that a cell places over its target. Each is first loaded at its own size, from the drawing or the
//! project, and then fitted to the target's box.

use kurbo::{Affine, BezPath, Rect, Shape as _, Size};

use super::{Cell, Filler};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::data::pnpink::fit::{Clip, Fit};
use crate::data::pnpink::objects::{self, Array, Object, What};
use crate::data::pnpink::unsupported;
use crate::design::assets::{Art, Look};
use crate::design::layout::{low_resolution, placeholder};
use crate::paint::scene::{Color, Node, Origin};
use crate::paint::svg::{Colors, MM_PER_PX, cropped};

/// An object at its own size.
pub struct Loaded {
    pub size: Size,
    body: Body,
}

enum Body {
    Art {
        art: Art,
        source: String,
    },
    Missing {
        source: String,
    },
    /// In a box from the origin.
    Nodes(Vec<Node>),
}

impl Filler<'_> {
    /// On the page, in mm. `default` is the column's object and fit.
    pub(super) fn objects(&mut self, cell: &Cell, default: &str, target: &BezPath) -> Result<Vec<Node>, Diagnostic> {
        let limits = self.pass.layout.limits();
        let defaults = objects::parse(default, limits)?;
        let own = match &cell.picture {
            Some(picture) => vec![Object { what: What::Source(picture), fit: Fit::parse("")? }],
            None => objects::parse(&cell.text, limits)?,
        };
        let default = defaults.first();
        let mut nodes = Vec::new();
        for object in if own.is_empty() { &defaults } else { &own } {
            let fit = default.map_or(object.fit, |default| object.fit.over(default.fit));
            let what = match (&object.what, default) {
                (What::Default, Some(default)) => &default.what,
                (What::Default, None) => continue,
                (what, _) => what,
            };
            if let Some(loaded) = self.load(what, None, &cell.origin)? {
                nodes.push(self.fitted(loaded, fit, target, &cell.origin));
            }
        }
        Ok(nodes)
    }

    pub(super) fn fitted(&mut self, loaded: Loaded, fit: Fit, target: &BezPath, origin: &Origin) -> Node {
        let placed = fit.place(loaded.size, target.bounding_box());
        let nodes = match loaded.body {
            _ if !placed.rect.area().is_normal() => Vec::new(),
            Body::Art { art, source } => {
                if let Some(warning) = low_resolution(&art, &source, placed.rect, self.pass.layout.dpi) {
                    self.pass.report(origin.locate(warning));
                }
                vec![art.placed(placed.rect, placed.rect)]
            }
            Body::Missing { source } => placeholder(&source, placed.rect),
            Body::Nodes(nodes) => {
                let stretch = Affine::scale_non_uniform(
                    placed.rect.width() / loaded.size.width,
                    placed.rect.height() / loaded.size.height,
                );
                vec![Node::transformed(stretch.then_translate(placed.rect.origin().to_vec2()), nodes)]
            }
        };
        let node = Node::transformed(placed.transform.then_translate(placed.shift), nodes);
        match fit.clip {
            None => node,
            Some(Clip::AfterShift) => cut_to(node, target.clone()),
            Some(Clip::BeforeShift) => cut_to(node, Affine::translate(placed.shift) * target.clone()),
        }
    }

    /// Nothing if there is nothing to draw. An icon has the `current` colour of its text.
    pub(super) fn load(
        &mut self,
        what: &What<'_>,
        current: Option<Color>,
        origin: &Origin,
    ) -> Result<Option<Loaded>, Diagnostic> {
        self.pass.count_blocks(1)?;
        let template = self.template;
        let (source, art) = match what {
            What::Default => return Ok(None),
            What::Array(array) => return self.array(array, origin),
            What::Named(name) if let Some(element) = template.by_id(name) => {
                let assets = &self.pass.layout.assets;
                let art = match self.deck.object(element, None, assets)? {
                    Some(art) if art.takes_color => self.deck.object(element, current, assets)?,
                    plain => plain,
                };
                let Some(art) = art else { return Ok(None) };
                self.pass.report_without_item(&art.warnings);
                (name, Some(art))
            }
            What::Named(name)
                if !self.pass.layout.assets.has(name)
                    && let Some(near) = template.near(name) =>
            {
                let warning = Diagnostic::new(Code::ImageMissing, format!("There is no object or image \"{name}\"."));
                self.pass.report(origin.locate(warning.hint(format!("Did you mean \"{near}\"?"))));
                (name, None)
            }
            What::Named(source) | What::Source(source) => {
                (source, self.pass.art_in_text(source, origin, Colors { current, ..Colors::default() }))
            }
        };
        let source = (*source).to_owned();
        let Some(art) = art else {
            return Ok(Some(Loaded { size: Size::new(10.0, 10.0), body: Body::Missing { source } }));
        };
        // As in Inkscape, a bitmap's own size is that at 96 DPI.
        let mm_per_unit = if matches!(art.look, Look::Bitmap(_)) { MM_PER_PX } else { 1.0 };
        Ok(Some(Loaded { size: art.frame.size() * mm_per_unit, body: Body::Art { art, source } }))
    }

    /// A grid whose cells have the size of its largest object. With no layout it is one row.
    fn array(&mut self, array: &Array<'_>, origin: &Origin) -> Result<Option<Loaded>, Diagnostic> {
        let mut slots = Vec::new();
        for (count, object) in &array.entries {
            for _ in 0..*count {
                self.pass.count_blocks(1)?;
                // A gap takes a slot, and so does an object that draws nothing.
                let slot = match object {
                    Some(object) => self.load(&object.what, None, origin)?.map(|loaded| (loaded, object.fit)),
                    None => None,
                };
                slots.push(slot);
            }
        }

        let Some(cell) = slots.iter().flatten().map(|(loaded, _)| loaded.size).reduce(Size::max) else {
            return Ok(None);
        };
        let count = slots.len() as u64;
        let columns = array.columns.or(array.rows.map(|rows| count.div_ceil(rows))).unwrap_or(count);
        let rows = array.rows.unwrap_or(count.div_ceil(columns));
        if columns.saturating_mul(rows) < count {
            let hint = "Give the array a grid with room for all of them.";
            return Err(unsupported(&format!("{count} objects in {columns}x{rows}"), hint));
        }

        let gap = Size::new(array.gap.x.of(cell.width), array.gap.y.of(cell.height));
        let step = cell + gap;
        let mut nodes = Vec::new();
        for (index, slot) in (0..count).zip(slots) {
            let Some((loaded, fit)) = slot else { continue };
            let x = (index % columns) as f64 * step.width;
            let y = (index / columns) as f64 * step.height;
            nodes.push(self.fitted(loaded, fit, &Rect::from_origin_size((x, y), cell).to_path(0.0), origin));
        }
        let size = Size::new(columns as f64 * step.width, rows as f64 * step.height) - gap;
        Ok((size.min_side() > 0.0).then_some(Loaded { size, body: Body::Nodes(nodes) }))
    }
}

/// Clipped to `path`. An upright image under an upright rectangle is cropped instead, which both painters do faster.
fn cut_to(mut node: Node, path: BezPath) -> Node {
    let bounds = path.bounding_box();
    let is_rectangle = (path.area().abs() - bounds.area()).abs() <= bounds.area() * 1e-6;
    if is_rectangle
        && let Node::Group(group) = &mut node
        && let [Node::Image(image)] = &mut group.nodes[..]
        && let [_, 0.0, 0.0, ..] = group.transform.as_coeffs()
    {
        image.visible = image.visible.intersect(group.transform.inverse().transform_rect_bbox(bounds));
        return node;
    }
    cropped(path, vec![node])
}
