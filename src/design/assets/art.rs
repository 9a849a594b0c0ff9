//! An image file, ready to be placed on faces.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use kurbo::{Affine, Rect, Shape as _};

use crate::base::cache::{Reusable, Shelf};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::within;
use crate::base::project;
use crate::paint::fonts::Fonts;
use crate::paint::raster::{self, Painter};
use crate::paint::scene::{Bitmap, Color, Drawing, Effect, Group, Image, Node, Origin, Picture};
use crate::paint::svg::{self, Colors, Document, Links, Source, Usage, strokes};

/// What was learnt from an image file, so that a second render need not read it again.
struct Header(Bitmap);

impl Reusable for Header {
    const SHELF: Shelf = Shelf::ImageFacts;

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

impl Reusable for Document {
    const SHELF: Shelf = Shelf::SvgArt;

    fn bytes(&self) -> usize {
        // A parsed tree is a few times the size of its text.
        self.text_bytes * 4 + self.copied_bytes as usize + 4096
    }
}

/// A drawing that is cropped by less than this share of its area is whole, but for rounding, and needs no clip.
const ROUNDING_SHARE: f64 = 0.0001;
/// Ordinary drawings grow by less, and a deck may have any number of them.
const NOTABLE_GROWTH_BYTES: u64 = 8 << 20;

#[derive(Clone, Debug)]
pub struct Art {
    pub look: Look,
    /// Its box: in pixels for a bitmap, in mm for a drawing.
    pub frame: Rect,
    pub warnings: Vec<Diagnostic>,
    /// As an icon, it has the colour of its text.
    pub takes_color: bool,
    has_fixed_strokes: bool,
}

#[derive(Clone, Debug)]
pub enum Look {
    Bitmap(Arc<Picture>),
    Drawing(Arc<Drawing>),
}

impl Art {
    pub fn of_drawing(drawing: Arc<Drawing>, frame: Rect, document: &Document, warnings: Vec<Diagnostic>) -> Self {
        let has_fixed_strokes = strokes::has_fixed(&drawing.nodes);
        Self { look: Look::Drawing(drawing), frame, warnings, takes_color: document.takes_color, has_fixed_strokes }
    }

    /// The art stretched over `rect`, of which `visible` shows.
    pub fn placed(&self, rect: Rect, visible: Rect) -> Node {
        let visible = visible.intersect(rect);
        match &self.look {
            Look::Bitmap(picture) => Node::Image(Image { picture: picture.clone(), rect, visible }),
            Look::Drawing(drawing) => {
                let transform = Affine::translate(rect.origin().to_vec2())
                    * Affine::scale_non_uniform(rect.width() / self.frame.width(), rect.height() / self.frame.height())
                    * Affine::translate(-self.frame.origin().to_vec2());
                let node = Node::transformed(transform, vec![Node::Drawing(drawing.clone())]);
                let node = if self.has_fixed_strokes { strokes::settled(node, Affine::IDENTITY) } else { node };
                if visible.area() < rect.area() * (1.0 - ROUNDING_SHARE) {
                    svg::cropped(visible.to_path(0.0), vec![node])
                } else {
                    node
                }
            }
        }
    }
}

impl Node {
    /// Moved towards a colour by an amount from 0 to 1. What is vector stays vector.
    pub fn tinted(self, color: Color, amount: f64) -> Self {
        let all = |nodes: Vec<Self>| nodes.into_iter().map(|node| node.tinted(color, amount)).collect();
        match self {
            Self::Shape(mut shape) => {
                shape.paint.map_colors(|own| own.tinted(color, amount));
                Self::Shape(shape)
            }
            Self::Text(mut run) => {
                run.color = run.color.tinted(color, amount);
                run.outline = run.outline.map(|(own, width)| (own.tinted(color, amount), width));
                Self::Text(run)
            }
            Self::Image(Image { visible, .. }) => Picture::effect(vec![self], visible, Effect::Tint { color, amount }),
            Self::Group(group) => Self::Group(Group { nodes: all(group.nodes), ..group }),
            Self::Drawing(drawing) => Self::Drawing(Drawing::new(all(drawing.nodes.clone()))),
        }
    }
}

pub struct File<'a> {
    pub name: &'a str,
    pub origin: &'a Origin,
    pub content: &'a Content,
    /// The id of the one object of an SVG that is wanted.
    pub object: Option<&'a str>,
    pub colors: Colors<'a>,
    /// What the deck's drawings have grown by so far.
    pub copied_bytes: &'a AtomicU64,
}

impl File<'_> {
    pub fn load(&self, fonts: &Fonts, links: &Links<'_>, painter: &Painter) -> Result<Art, Diagnostic> {
        let mut art = self.read(fonts, links, painter)?;
        if !self.colors.recolor.is_empty()
            && let Look::Drawing(plain) =
                (File { colors: Colors::default(), ..*self }).read(fonts, links, painter)?.look
        {
            art.warnings.extend(svg::idle_recolor(self.name, &plain, self.colors.recolor, self.origin.cell.is_none()));
        }
        Ok(art)
    }

    fn read(&self, fonts: &Fonts, links: &Links<'_>, painter: &Painter) -> Result<Art, Diagnostic> {
        if let Some(header) = painter.caches.get::<Header>(self.content.hash) {
            return self.bitmap(header.0.clone(), painter);
        }
        let colors = self.colors.recolor.iter().flat_map(|(from, to)| [from, to]).chain(&self.colors.current);
        let colors = colors.flat_map(|c| [c.r, c.g, c.b, c.a]);
        let key = [self.content.hash.as_ref(), fonts.hash.as_ref(), self.name.as_bytes(), &colors.collect::<Vec<u8>>()]
            .map(<[u8]>::to_vec);
        let key = Hash::of_parts(key);
        let shown_key = Hash::of_parts([key.as_ref(), b"shown", self.object.unwrap_or_default().as_bytes()]);
        let is_current =
            |link: &svg::Linked| links(&link.href).is_ok_and(|now| now.map(|file| file.hash) == link.found);
        let known = |key| painter.caches.get::<Document>(key).filter(|document| document.links.iter().all(is_current));
        let whole = known(key);
        if let Some(whole) = &whole {
            let shown = if whole.faults().is_empty() { Some(whole.clone()) } else { known(shown_key) };
            if let Some(shown) = shown {
                return self.drawing(whole, shown.faults(), painter);
            }
        }
        let bytes = project::read(self.content, self.name)?;
        if !svg::is_svg(&bytes) {
            let (header, warning) = Bitmap::inspect(self.name, self.content, &bytes)?;
            if warning.is_none() {
                // Without its content, which may hold the bytes or a store.
                let facts = Header(Bitmap { content: Content::in_memory(""), ..header.clone() });
                painter.caches.keep(self.content.hash, facts);
            }
            let mut art = self.bitmap(header, painter)?;
            art.warnings.extend(warning);
            return Ok(art);
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let source = Source { name: self.name, text: &text, colors: self.colors, usage: Usage::default() };
        let parse = || Document::parse(source, fonts, links, painter).map(|whole| painter.caches.keep(key, whole));

        // A fault counts only if it is still there when all that does not show is left out.
        let shown = || {
            let parse = || Document::parse_shown(source, self.object, fonts, links, painter).ok();
            known(shown_key).or_else(|| Some(painter.caches.keep(shown_key, parse()?)))
        };
        match whole.map_or_else(parse, Ok) {
            Ok(whole) if whole.faults().is_empty() => self.drawing(&whole, Vec::new(), painter),
            Ok(whole) => self.drawing(&whole, shown().as_ref().unwrap_or(&whole).faults(), painter),
            Err(fault) if fault.code == Code::LimitExceeded => Err(fault),
            Err(fault) => shown().ok_or(fault).and_then(|shown| self.drawing(&shown, shown.faults(), painter)),
        }
    }

    fn bitmap(&self, header: Bitmap, painter: &Painter) -> Result<Art, Diagnostic> {
        let size = header.size;
        painter
            .allow(size)
            .map_err(|fault| Diagnostic { message: format!("{}: {}", self.name, fault.message), ..fault })?;
        // A PDF holds a plain JPEG without decoding it.
        if header.jpeg.is_none() {
            painter.allow_bytes(raster::decoding_bytes(&header)).map_err(|fault| fault.caused_by(self.name))?;
        }
        let origin = Some(Arc::new(self.origin.clone()));
        let picture =
            Picture::bitmap(Bitmap { name: self.name.to_owned(), origin, content: self.content.clone(), ..header });
        let frame = Rect::new(0.0, 0.0, size.width.into(), size.height.into());
        let ignored = (!self.colors.recolor.is_empty()).then(|| {
            Diagnostic::new(Code::RecolorIgnored, format!("{} is not an SVG, so Recolor cannot change it.", self.name))
                .hint("Use TintColor for a bitmap.")
        });
        Ok(Art {
            look: Look::Bitmap(picture),
            frame,
            warnings: ignored.into_iter().collect(),
            takes_color: false,
            has_fixed_strokes: false,
        })
    }

    fn drawing(&self, document: &Document, warnings: Vec<Diagnostic>, painter: &Painter) -> Result<Art, Diagnostic> {
        if self.object.is_none() && document.copied_bytes > NOTABLE_GROWTH_BYTES {
            let total = self.copied_bytes.fetch_add(document.copied_bytes, Relaxed) + document.copied_bytes;
            within(total, "memory_bytes", painter.memory_bytes, "bytes of clones and markers in the deck's drawings")
                .map_err(|fault| fault.caused_by(self.name))?;
        }
        let (drawing, frame) = self.object.map_or_else(|| document.page(), |id| document.object(id))?;
        Ok(Art::of_drawing(drawing, frame, document, warnings))
    }
}
