//! Scene nodes as a vector PDF. It knows nothing of cards or paper: `print` decides what goes where.
//!
//! A document is written in batches, so that its size does not decide the memory it takes. Each batch is first
//! read in order, to number its glyphs, images, drawings and gradients. It is then painted in parallel, with
//! those numbers fixed, and written in order. So the bytes never depend on which thread came first.
//!
//! Content streams keep the scene's space, millimetres with y down. Only a page turns that into points.

mod bent_text;
mod canvas;
mod crop;
mod file;
mod fonts;
mod form;
mod gradients;
mod images;
mod jpeg;
mod raster;
mod shared;
mod subpaths;
mod text;

use std::collections::HashMap;

use kurbo::{Affine, Rect};
use pdf_writer::writers::{Catalog, DocumentInfo, Pages};
use pdf_writer::{Name, Ref, TextStr};
use rayon::prelude::*;

use self::canvas::Canvas;
pub use self::crop::hide_unseen;
use self::file::File;
use self::form::Form;
use self::shared::SharedObjects;
pub use self::text::as_shapes;
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::output::{Monitor, OutputFile, write_failed};
use crate::base::units::{MM_PER_PT, SizeMm};
use crate::paint::raster::Painter;
use crate::paint::scene::Node;

/// A face, ready to be shown.
pub struct Artwork {
    pub nodes: Vec<Node>,
    /// Nothing shows outside this.
    pub area: Rect,
    /// For whatever has to become pixels.
    pub dpi: f64,
}

#[derive(Clone, Copy)]
pub struct ArtworkId(Ref);

pub enum Shown {
    /// Held once, however often it is shown.
    Stored(ArtworkId),
    /// Part of the page. Faces that are compressed together take a third of the room.
    Inline(Artwork),
}

pub struct Placement {
    pub artwork: Shown,
    pub transform: Affine,
    /// The part of the artwork that shows, if not all of it.
    pub window: Option<Rect>,
}

pub struct Page {
    pub size: SizeMm,
    /// Plain shapes, painted beneath the placements.
    pub grounds: Vec<Node>,
    pub placements: Vec<Placement>,
    /// Marks and text, painted over the placements.
    pub marks: Vec<Node>,
    /// The trim box and the bleed box.
    pub boxes: Option<[Rect; 2]>,
}

/// What the print dialog is asked to choose.
#[derive(Clone, Copy)]
pub enum Duplex {
    Simplex,
    LongEdge,
    ShortEdge,
}

pub struct Document<'a> {
    file: File<'a>,
    painter: &'a Painter,
    monitor: &'a Monitor,
    shared: SharedObjects,
    page_tree: Ref,
    pages: Vec<Ref>,
    /// The content streams of pages, so that pages which look alike share one.
    contents: HashMap<Hash, Ref>,
}

/// Marks and page text hold no pictures, so any resolution does for them.
const MARKS_DPI: f64 = 300.0;

impl<'a> Document<'a> {
    pub fn new(output: Box<dyn OutputFile + 'a>, painter: &'a Painter, monitor: &'a Monitor) -> Self {
        let mut file = File::new(output);
        let page_tree = file.ids.fresh();
        Self {
            file,
            painter,
            monitor,
            shared: SharedObjects::default(),
            page_tree,
            pages: vec![],
            contents: HashMap::new(),
        }
    }

    pub fn store(&mut self, batch: &[Artwork]) -> Result<Vec<ArtworkId>, Diagnostic> {
        for artwork in batch {
            self.shared.add(&artwork.nodes, artwork.dpi, &mut self.file.ids);
        }
        let forms = self.paint(batch, Canvas::artwork)?;
        let stored = forms.into_iter().map(|form| form.write_new(&mut self.file).map(ArtworkId));
        stored.collect::<Result<_, _>>().map_err(write_failed)
    }

    pub fn add_pages(&mut self, batch: &[Page]) -> Result<(), Diagnostic> {
        for page in batch {
            for placement in &page.placements {
                if let Shown::Inline(artwork) = &placement.artwork {
                    self.shared.add(&artwork.nodes, artwork.dpi, &mut self.file.ids);
                }
            }
            self.shared.add(&page.marks, MARKS_DPI, &mut self.file.ids);
        }
        let forms = self.paint(batch, Canvas::page)?;
        batch.iter().zip(forms).try_for_each(|(page, form)| self.write_page(page, form)).map_err(write_failed)
    }

    /// Paints a batch whose shared objects are numbered, and writes the drawings and images that were new in it.
    fn paint<T: Sync>(&mut self, batch: &[T], paint: fn(&SharedObjects, &T) -> Form) -> Result<Vec<Form>, Diagnostic> {
        let drawings = self.shared.take_new_drawings();
        let images = self.shared.images.take_settled();
        let shared = &self.shared;
        // Decoding one large image can take as long as all the faces, so it starts first.
        let (written, (forms, drawn)): (_, (Vec<_>, Vec<_>)) = rayon::join(
            || images::write(&images, &mut self.file, self.painter, self.monitor),
            || {
                let forms = batch.par_iter().map(|one| paint(shared, one)).collect();
                (forms, drawings.par_iter().map(|(_, drawing)| Canvas::drawing(shared, drawing)).collect())
            },
        );
        written?;
        for ((id, _), form) in drawings.iter().zip(drawn) {
            form.write(*id, &mut self.file).map_err(write_failed)?;
        }
        Ok(forms)
    }

    fn write_page(&mut self, page: &Page, mut form: Form) -> std::io::Result<()> {
        let layers = form.write_layers(&mut self.file)?;
        let hash = Hash::of(&form.content);
        let content = match self.contents.get(&hash) {
            Some(&id) => id,
            None => {
                let id = self.file.ids.fresh();
                self.file.deflated(id, form.content, |_| {})?;
                *self.contents.entry(hash).or_insert(id)
            }
        };
        let id = self.file.ids.fresh();
        self.pages.push(id);
        let in_points = |area: Rect| form::rect(to_points(page.size).transform_rect_bbox(area));
        self.file.packed(id, |object| {
            let mut entry = object.start::<pdf_writer::writers::Page>();
            entry.parent(self.page_tree).media_box(in_points(page.size.rect())).contents(content);
            if let Some([trim, bleed]) = page.boxes {
                entry.trim_box(in_points(trim)).bleed_box(in_points(bleed));
            }
            // Without this, some viewers blend translucent colours as CMYK.
            entry.group().transparency().color_space().device_rgb();
            form.uses.write(&layers, entry.resources());
        })
    }

    pub fn finish(mut self, title: &str, duplex: Option<Duplex>) -> Result<(), Diagnostic> {
        let images = self.shared.images.take_rest();
        let fonts = &self.shared.fonts;
        let (written, subsets) =
            rayon::join(|| images::write(&images, &mut self.file, self.painter, self.monitor), || fonts.subsets());
        written?;
        for subset in subsets? {
            subset.write(&mut self.file).map_err(write_failed)?;
        }
        self.shared.gradients.write(&mut self.file).map_err(write_failed)?;

        self.file.object(self.page_tree, |object| {
            object.start::<Pages>().count(self.pages.len() as i32).kids(self.pages.iter().copied());
        });
        let catalog = self.file.ids.fresh();
        let info = self.file.ids.fresh();
        self.file.object(catalog, |object| {
            let mut catalog = object.start::<Catalog>();
            let mut preferences = catalog.pages(self.page_tree).viewer_preferences();
            preferences.pair(Name(b"PrintScaling"), Name(b"None"));
            if let Some(duplex) = duplex {
                let name: &[u8] = match duplex {
                    Duplex::Simplex => b"Simplex",
                    Duplex::LongEdge => b"DuplexFlipLongEdge",
                    Duplex::ShortEdge => b"DuplexFlipShortEdge",
                };
                preferences.pair(Name(b"Duplex"), Name(name));
            }
        });
        self.file.object(info, |object| {
            object.start::<DocumentInfo>().title(TextStr(title)).producer(TextStr("Deckpress"));
        });
        self.file.finish(catalog, info).map_err(write_failed)
    }
}

/// From millimetres down from a page's top to points up from its bottom.
fn to_points(page: SizeMm) -> Affine {
    Affine::new([1.0, 0.0, 0.0, -1.0, 0.0, page.height]).then_scale(1.0 / MM_PER_PT)
}
