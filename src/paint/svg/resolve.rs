//! The fonts and images that usvg asks for. Left to itself, it would read any file on the machine and only log a miss.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use image::ImageFormat;
use image::metadata::Orientation;
use kurbo::Rect;
use resvg::usvg::{self, FontFamily, FontKey, ImageHrefResolver, ImageKind, Options, Resolvers};

use super::{Links, convert};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::panics::lock;
use crate::base::project;
use crate::paint::fonts::{DEFAULT_FONT, Fonts};
use crate::paint::raster::{self, Painter};
use crate::paint::scene::{Font, Picture};

/// A link of an SVG, and the file that it led to.
#[derive(Clone, Debug)]
pub struct Linked {
    pub href: String,
    pub found: Option<Hash>,
}

#[derive(Default)]
pub struct Found {
    /// By [`FontKey`].
    pub fonts: Vec<Arc<Font>>,
    pub links: Vec<Linked>,
    pub faults: Vec<Diagnostic>,
}

pub struct Resolver<'a> {
    fonts: &'a Fonts,
    links: &'a Links<'a>,
    painter: &'a Painter,
    found: Mutex<Found>,
}

impl<'a> Resolver<'a> {
    pub fn new(fonts: &'a Fonts, links: &'a Links<'a>, painter: &'a Painter) -> Self {
        Self { fonts, links, painter, found: Mutex::default() }
    }

    pub fn resolvers(&self) -> Resolvers<'_> {
        let resolve_data = Box::new(|_: &str, data, options: &Options, resolvers: &Resolvers<'_>| {
            self.image("inside a drawing", data, options, resolvers)
        });
        let resolve_string = Box::new(|href: &str, options: &Options, resolvers: &Resolvers<'_>| {
            let data = self.linked(href).map_err(|fault| self.found().faults.push(fault)).ok()?;
            self.image(href, data, options, resolvers)
        });
        Resolvers { image_href: ImageHrefResolver { resolve_data, resolve_string }, font: self }
    }

    pub fn finish(self) -> Found {
        self.found.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn found(&self) -> MutexGuard<'_, Found> {
        lock(&self.found)
    }

    fn linked(&self, href: &str) -> Result<Arc<Vec<u8>>, Diagnostic> {
        let content = (self.links)(href)?;
        self.found().links.push(Linked { href: href.to_owned(), found: content.as_ref().map(|content| content.hash) });
        let content = content.ok_or_else(|| {
            Diagnostic::new(Code::ImageMissing, format!("A drawing links to {}, which is missing.", quoted(href)))
                .hint("Add the file to the project, or embed it in the drawing.")
        })?;
        Ok(Arc::new(project::read(&content, href)?.into()))
    }

    fn image(&self, name: &str, data: Arc<Vec<u8>>, options: &Options, resolvers: &Resolvers<'_>) -> Option<ImageKind> {
        let read = || {
            if !super::is_svg(&data) {
                return self.bitmap(name, data);
            }
            super::guard(name, &String::from_utf8_lossy(&data))?;
            let tree = usvg::Tree::from_data_nested(&data, options, resolvers);
            tree.map(ImageKind::SVG).map_err(|error| super::invalid(name, &error.to_string()))
        };
        read().map_err(|fault| self.found().faults.push(fault)).ok()
    }

    fn bitmap(&self, name: &str, data: Arc<Vec<u8>>) -> Result<ImageKind, Diagnostic> {
        let bitmap = raster::inspect(name, &Content::in_memory(Vec::clone(&data)), &data)?;
        self.painter.allow(bitmap.size)?;
        if bitmap.orientation != Orientation::NoTransforms {
            // usvg knows nothing of EXIF, and would fit the picture by its sides as they are stored.
            let upright =
                self.painter.picture(&Picture::bitmap(bitmap.clone()), Rect::new(0.0, 0.0, 1.0, 1.0), bitmap.size)?;
            return Ok(ImageKind::PNG(Arc::new(upright.png(96.0).into())));
        }
        Ok(match image::guess_format(&data) {
            Ok(ImageFormat::Jpeg) => ImageKind::JPEG(data),
            Ok(ImageFormat::Gif) => ImageKind::GIF(data),
            Ok(ImageFormat::WebP) => ImageKind::WEBP(data),
            _ => ImageKind::PNG(data),
        })
    }

    fn key(&self, font: Arc<Font>) -> FontKey {
        let fonts = &mut self.found().fonts;
        let known = fonts.iter().position(|known| known.hash == font.hash);
        FontKey(known.unwrap_or_else(|| {
            fonts.push(font);
            fonts.len() - 1
        }) as u64)
    }
}

impl usvg::FontResolver for Resolver<'_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let select = |family: &str| self.fonts.nearest(family, convert::font_attributes(font));
        let mut named = font.families().iter().filter_map(|family| match family {
            FontFamily::Named(name) => Some(name.as_str()),
            _ => None,
        });
        let face = named.clone().find_map(select).or_else(|| {
            // The built-in font is a sans-serif, but no serif or monospace.
            let generic = font.families().first().filter(|family| **family != FontFamily::SansSerif);
            let wanted = named.next().map(str::to_owned).or(generic.map(FontFamily::to_string));
            self.found().faults.extend(wanted.map(|family| self.fonts.missing(&family)));
            select(DEFAULT_FONT)
        });
        face.map(|face| self.key(face))
    }

    fn select_fallback(&self, letter: char, font: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        let face = self.fonts.fallback(letter, convert::font_attributes(font));
        if face.is_none() {
            self.found().faults.push(crate::paint::fonts::no_glyph(letter));
        }
        face.map(|face| self.key(face)).filter(|key| !used.contains(key))
    }

    fn load(&self, key: FontKey) -> Option<usvg::FontData> {
        let font = self.found().fonts.get(key.0 as usize)?.data.clone();
        Some(usvg::FontData { data: Arc::new(font.data), index: font.index })
    }
}
