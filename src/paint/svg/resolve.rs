//! The fonts and images that usvg asks for. Left to itself, it would read any file on the machine and only log a miss.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use image::ImageFormat;
use image::metadata::Orientation;
use kurbo::Rect;
use resvg::usvg::{self, FontFamily, FontKey, ImageHrefResolver, ImageKind, Options, Resolvers};

use super::expansion::Expansion;
use super::guard::{too_large, with_xml};
use super::reading::{self, Usage};
use super::{Links, convert, glyphs};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::panics::lock;
use crate::base::project;
use crate::paint::fonts::{DEFAULT_FONT, Fonts};
use crate::paint::raster::Painter;
use crate::paint::scene::{Bitmap, Color, Font, Picture};

/// Of drawings inside drawings. The parser recurses for each.
const DEEPEST: usize = 8;
/// An image's file is held by the parser and by the scene.
const COPIES_OF_IMAGE: f64 = 2.0;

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
    /// The files inside it that usvg was given in another form, so that the same text no longer means the same.
    pub redone: Vec<Hash>,
    /// Of the drawing with all that it has drawn in so far. A file is read again each time that it is shown.
    pub expansion: Expansion,
    /// It has grown too large, or is no longer wanted, so nothing more is read.
    is_stopped: bool,
    depth: usize,
    /// The files that have been shown, each of which is free the first time.
    shown: HashSet<Hash>,
}

pub struct Resolver<'a> {
    name: &'a str,
    fonts: &'a Fonts,
    links: &'a Links<'a>,
    painter: &'a Painter,
    /// The bitmaps that are to be turned into sRGB at once.
    to_convert: &'a HashSet<Hash>,
    found: Mutex<Found>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        name: &'a str,
        expansion: Expansion,
        fonts: &'a Fonts,
        links: &'a Links<'a>,
        painter: &'a Painter,
        to_convert: &'a HashSet<Hash>,
    ) -> Self {
        Self { name, fonts, links, painter, to_convert, found: Mutex::new(Found { expansion, ..Found::default() }) }
    }

    pub fn resolvers(&self) -> Resolvers<'_> {
        let resolve_data = Box::new(|_: &str, data, options: &Options, resolvers: &Resolvers<'_>| {
            self.proceed()?;
            self.image(&format!("inside {}", self.name), data, options, resolvers)
        });
        let resolve_string = Box::new(|href: &str, options: &Options, resolvers: &Resolvers<'_>| {
            self.proceed()?;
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

    /// The parser cannot be interrupted, but it soon ends when it gets no more images and fonts.
    fn proceed(&self) -> Option<()> {
        let mut found = self.found();
        if !found.is_stopped {
            let allowed = found.expansion.allow().map_err(|cause| too_large(self.name, cause));
            let fault = allowed.and_then(|()| self.painter.monitor.proceed()).err();
            found.is_stopped = fault.is_some();
            found.faults.extend(fault);
        }
        (!found.is_stopped).then_some(())
    }

    fn add(&self, more: Expansion) -> Option<()> {
        self.found().expansion += more;
        self.proceed()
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
        let report = |fault| self.found().faults.push(fault);
        let hash = Hash::of(&data);
        let is_repeat = !self.found().shown.insert(hash);
        self.add(Expansion::copy_of(if is_repeat { COPIES_OF_IMAGE * data.len() as f64 } else { 0.0 }))?;
        if !super::is_svg(&data) {
            return self.bitmap(name, data, hash).map_err(report).ok();
        }
        if self.found().depth == DEEPEST {
            report(too_large(self.name, &format!("it has drawings over {DEEPEST} deep inside each other")));
            return None;
        }
        let (rewritten, mut expansion) = self
            .read(name, &String::from_utf8_lossy(&data))
            .map_err(|fault| {
                self.found().is_stopped = true;
                report(fault);
            })
            .ok()?;
        expansion.copied_bytes = expansion.bytes;
        self.add(expansion)?;
        self.found().depth += 1;
        self.found().redone.extend(rewritten.is_some().then_some(hash));
        let text = rewritten.as_ref().map_or(&data[..], String::as_bytes);
        let tree = usvg::Tree::from_data_nested(text, options, resolvers);
        self.found().depth -= 1;
        tree.map(ImageKind::SVG).map_err(|error| report(super::invalid(name, &error.to_string()))).ok()
    }

    /// A drawing inside this one: its text if usvg needs another, and what it grows to.
    fn read(&self, name: &str, text: &str) -> Result<(Option<String>, Expansion), Diagnostic> {
        let usage = Usage { is_nested: true, ..Usage::default() };
        let (reading, expansion) = with_xml(name, text, |xml, expansion| {
            Ok((reading::read(name, xml, usage, Color::BLACK, self.fonts)?, expansion))
        })?;
        let called = format!("The drawing {name}");
        self.found().faults.extend(reading.unsupported.iter().map(|part| part.warning(&called)));
        let expansion = reading.rewritten.as_ref().map_or(Ok(expansion), |text| super::guard(name, text))?;
        Ok((reading.rewritten, expansion))
    }

    fn bitmap(&self, name: &str, data: Arc<Vec<u8>>, hash: Hash) -> Result<ImageKind, Diagnostic> {
        let (bitmap, warning) = Bitmap::inspect(name, &Content::in_memory(Vec::clone(&data)), &data)?;
        self.found().faults.extend(warning);
        self.painter.allow(bitmap.size)?;
        let format = image::guess_format(&data).ok();
        let is_converted = self.to_convert.contains(&hash);
        self.found().redone.extend(is_converted.then_some(hash));
        // usvg reads no TIFF or BMP. It knows nothing of EXIF, and would fit the picture by its sides as they are stored.
        if matches!(format, None | Some(ImageFormat::Tiff | ImageFormat::Bmp))
            || bitmap.orientation != Orientation::NoTransforms
            || is_converted
        {
            let upright =
                self.painter.picture(&Picture::bitmap(bitmap.clone()), Rect::new(0.0, 0.0, 1.0, 1.0), bitmap.size)?;
            let png = upright.png(96.0);
            self.found().expansion += Expansion::copy_of(png.len() as f64);
            return Ok(ImageKind::PNG(Arc::new(png.into())));
        }
        Ok(match format {
            Some(ImageFormat::Jpeg) => ImageKind::JPEG(data),
            Some(ImageFormat::Gif) => ImageKind::GIF(data),
            Some(ImageFormat::WebP) => ImageKind::WEBP(data),
            _ => ImageKind::PNG(data),
        })
    }

    fn key(&self, font: Arc<Font>) -> FontKey {
        self.found().faults.extend(self.fonts.fault_of(&font.data));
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
        self.proceed()?;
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
        self.proceed()?;
        let face = self.fonts.fallback(letter, convert::font_attributes(font));
        if face.is_none() {
            self.found().faults.push(crate::paint::fonts::no_glyph(letter));
        }
        face.map(|face| self.key(face)).filter(|key| !used.contains(key))
    }

    fn load(&self, key: FontKey) -> Option<usvg::FontData> {
        let font = self.found().fonts.get(key.0 as usize)?.clone();
        let per_letter = glyphs::copied_bytes(&font, &self.painter.caches);
        let per_letter = per_letter.map_err(|fault| self.found().faults.push(fault)).ok()?;
        let letters = self.found().expansion.letters;
        self.add(Expansion::copy_of(per_letter * letters))?;
        Some(usvg::FontData { data: Arc::new(font.data.data.clone()), index: font.data.index })
    }
}
