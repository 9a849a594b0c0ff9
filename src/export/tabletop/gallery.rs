//! The images of a tabletop export, each painted once and named for what it shows.
//!
//! A tabletop keeps an image by its URL for ever, so an image that changes must get another name.

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::output::write_failed;
use crate::base::units::{MM_PER_INCH, SizePx};
use crate::export::{Deck, Face, Run, on_white, reuse_key};
use crate::paint::raster::Pixels;
use crate::paint::scene::Color;

/// The largest texture that every graphics card takes.
pub const LONGEST_SIDE_PX: u32 = 4096;
/// The back of a piece that has none.
const PLAIN_BACK: Color = Color::rgb(58, 63, 74);
/// A full sheet takes about 100 MB while it is made, so only this many are made at once, each on several threads.
const SHEETS_AT_ONCE: usize = 4;

/// How a face lies in its cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framing {
    /// It is clear outside its outline.
    Cut,
    /// Its corners keep their art, for a tabletop that cuts the shape itself. The image has no alpha.
    Filled,
    /// Filled, and turned a quarter clockwise.
    Sideways,
}

impl Framing {
    /// From a face's size to its cell's, and back.
    fn turn(self, size: SizePx) -> SizePx {
        if self == Self::Sideways { SizePx { width: size.height, height: size.width } } else { size }
    }
}

/// A gapless grid of faces. A single face is a grid of one.
pub struct Image<'a> {
    pub file: String,
    pub columns: u32,
    pub rows: u32,
    pub cell: SizePx,
    /// None is a plain back.
    faces: Vec<Option<&'a Face<'a>>>,
    dpi: f64,
    framing: Framing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageId(pub usize);

#[derive(Default)]
pub struct Gallery<'a>(IndexMap<Hash, Image<'a>>);

/// The deck's own resolution, unless one face would then be too large.
fn dpi(deck: &Deck) -> f64 {
    deck.dpi.min(f64::from(LONGEST_SIDE_PX) * MM_PER_INCH / deck.size.width.max(deck.size.height))
}

/// The columns and rows of a full sheet. Cells are never shrunk to make more of them fit.
pub fn full_grid(deck: &Deck, framing: Framing, most: (u32, u32)) -> (u32, u32) {
    let cell = framing.turn(deck.size.at_dpi(dpi(deck)));
    ((LONGEST_SIDE_PX / cell.width).clamp(1, most.0), (LONGEST_SIDE_PX / cell.height).clamp(1, most.1))
}

impl<'a> Gallery<'a> {
    pub fn single(&mut self, deck: &Deck, face: Option<&'a Face<'a>>, framing: Framing) -> ImageId {
        self.sheet(deck, vec![face], 1, framing)
    }

    /// A sheet that is no larger than its faces need.
    pub fn sheet(&mut self, deck: &Deck, faces: Vec<Option<&'a Face<'a>>>, columns: u32, framing: Framing) -> ImageId {
        let rows = (faces.len() as u32).div_ceil(columns);
        let columns = (faces.len() as u32).div_ceil(rows);
        let dpi = dpi(deck);
        let cell = framing.turn(deck.size.at_dpi(dpi));
        let hashes = faces.iter().map(|face| face.map_or(Hash([0; 32]), |face| face.hash));
        let key = reuse_key(&format!("sheet {columns} {cell:?} {dpi} {framing:?}"), hashes);
        // Only letters that no URL and no upload form changes.
        let name: String = deck.name.chars().filter(|c| c.is_ascii_alphanumeric() || "-_".contains(*c)).collect();
        let file = format!("{}-{key:.12}.png", if name.is_empty() { "deck" } else { &name });
        let entry = self.0.entry(key);
        let id = ImageId(entry.index());
        entry.or_insert(Image { file, columns, rows, cell, faces, dpi, framing });
        id
    }

    pub fn get(&self, id: ImageId) -> &Image<'a> {
        &self.0[id.0]
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|image| image.file.as_str())
    }

    pub fn write(&self, folder: &str, run: &Run) -> Result<(), Diagnostic> {
        let write = |&(key, image): &(&Hash, &Image), spare: &mut Vec<u8>| {
            let path = format!("{folder}/{}", image.file);
            if run.sink.reuse(&path, key).map_err(write_failed)? {
                return Ok(());
            }
            let pixels = image.paint(std::mem::take(spare), run)?;
            let png = pixels.png(image.dpi);
            *spare = pixels.data;
            run.sink.put(&path, Some(*key), png).map_err(write_failed)
        };
        let (singles, sheets): (Vec<_>, Vec<_>) = self.0.iter().partition(|(_, image)| image.faces.len() == 1);
        let lanes = sheets
            .par_chunks(sheets.len().div_ceil(SHEETS_AT_ONCE.min(rayon::current_num_threads())).max(1))
            .chain(singles.par_chunks(1));
        let written = lanes.map(|lane| {
            let mut spare = Vec::new();
            lane.iter().try_for_each(|image| write(image, &mut spare))
        });
        written.collect::<Vec<_>>().into_iter().collect()
    }
}

impl Image<'_> {
    /// A sheet is painted into `spare`, since getting that much fresh memory takes a quarter of its time.
    fn paint(&self, mut spare: Vec<u8>, run: &Run) -> Result<Pixels, Diagnostic> {
        if let [face] = self.faces[..] {
            return self.face(face, run);
        }
        let size = SizePx { width: self.columns * self.cell.width, height: self.rows * self.cell.height };
        let line = size.width as usize * 4;
        let cell_line = self.cell.width as usize * 4;
        spare.resize(line * size.height as usize, 0);
        let bands = spare.par_chunks_mut(line * self.cell.height as usize);
        let painted = bands.zip(self.faces.par_chunks(self.columns as usize)).map(|(band, faces)| {
            band.chunks_exact_mut(line).for_each(|row| row[faces.len() * cell_line..].fill(u8::MAX));
            faces.iter().enumerate().try_fold(true, |opaque, (column, face)| {
                let cell = self.face(*face, run)?;
                for (to, from) in band.chunks_exact_mut(line).zip(cell.data.chunks_exact(cell_line)) {
                    to[column * cell_line..][..cell_line].copy_from_slice(from);
                }
                Ok(opaque && cell.opaque)
            })
        });
        let mut opaque = true;
        for band in painted.collect::<Vec<Result<bool, Diagnostic>>>() {
            opaque &= band?;
        }
        Ok(Pixels { size, data: spare, opaque })
    }

    fn face(&self, face: Option<&Face>, run: &Run) -> Result<Pixels, Diagnostic> {
        run.monitor.proceed()?;
        let Some(face) = face else { return Ok(Pixels::filled(self.cell, PLAIN_BACK)) };
        let scene = face.scene()?;
        let size = self.framing.turn(self.cell);
        let filled = || run.painter.nodes(&scene.nodes, scene.size.rect(), size, on_white(scene.background));
        match self.framing {
            Framing::Cut => run.painter.face(&scene, self.dpi),
            Framing::Filled => filled(),
            Framing::Sideways => {
                filled().map(|face| Pixels { size: self.cell, opaque: face.opaque, data: clockwise(face) })
            }
        }
    }
}

fn clockwise(face: Pixels) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(face.size.width, face.size.height, face.data).unwrap_or_default();
    image::imageops::rotate90(&image).into_raw()
}
