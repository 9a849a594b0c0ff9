//! The glyphs that a document shows, and the font subsets that hold them.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use indexmap::{IndexMap, IndexSet};
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::writers::{CidFont, FontDescriptor, Type0Font};
use pdf_writer::{Name, Rect, Ref, Str};
use rayon::prelude::*;
use skrifa::instance::Size;
use skrifa::string::StringId;
use skrifa::{GlyphId, MetadataProvider};
use subsetter::GlyphRemapper;

use super::file::{File, Ids, deflate};
use super::text::{Cluster, clusters};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Severity, quoted};
use crate::paint::fonts;
use crate::paint::scene::{Font, GlyphRun};

/// A PDF measures glyphs in thousandths of an em.
pub const EM: f32 = 1000.0;
pub const UNSEEN_WIDTH: f32 = EM / 2.0;
const IDENTITY: SystemInfo = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

#[derive(Default)]
pub struct Fonts {
    /// None for a font that cannot be embedded, such as one of bitmaps.
    used: IndexMap<Hash, Option<Used>>,
    /// A font that is never painted. Its codes, from 1, stand for the text of glyphs that are drawn in another way.
    unseen: Option<(Ref, IndexSet<String>)>,
}

pub struct Used {
    pub id: Ref,
    font: Arc<Font>,
    remapper: GlyphRemapper,
    /// By the glyph's id in the whole font.
    codes: Vec<Option<GlyphCode>>,
}

#[derive(Clone)]
pub struct GlyphCode {
    /// The glyph's id in the subset.
    pub cid: u16,
    pub width: f32,
    text: String,
    /// The glyph has stood for `text` on its own, so that meaning is fixed.
    sure: bool,
}

impl GlyphCode {
    pub fn means(&self, text: &str) -> bool {
        self.sure && self.text == text
    }
}

impl Fonts {
    pub fn add(&mut self, run: &GlyphRun, ids: &mut Ids) {
        let mut used = match run.color.a {
            0 => None,
            _ => self.used.entry(run.font.hash).or_insert_with(|| Used::new(&run.font, ids)).as_mut(),
        };
        for cluster in clusters(run) {
            match used.as_mut().filter(|_| cluster.can_be_glyphs()) {
                Some(used) => used.add(&cluster),
                None => {
                    let (_, texts) = self.unseen.get_or_insert_with(|| (ids.fresh(), IndexSet::new()));
                    let room = usize::from(u16::MAX) - texts.len();
                    texts.extend(cluster.parts().into_iter().take(room).map(str::to_owned));
                }
            }
        }
    }

    /// The font in which a run's glyphs are shown, if they can be.
    pub fn get(&self, run: &GlyphRun) -> Option<&Used> {
        self.used.get(&run.font.hash).filter(|_| run.color.a > 0)?.as_ref()
    }

    /// The unseen font, and its code for a text.
    pub fn unseen(&self, text: &str) -> Option<(Ref, u16)> {
        let (id, texts) = self.unseen.as_ref()?;
        Some((*id, texts.get_index_of(text)? as u16 + 1))
    }

    pub fn subsets(&self) -> Result<Vec<Subset>, Diagnostic> {
        let used: Vec<&Used> = self.used.values().flatten().collect();
        let mut subsets: Vec<_> = used.par_iter().map(|used| used.subset()).collect();
        if let Some((id, texts)) = &self.unseen
            && let Some(font) = fonts::Fonts::built_in().select(fonts::DEFAULT_FONT, 400.0, false)
        {
            let code =
                |(text, cid): (&String, u16)| GlyphCode { cid, width: UNSEEN_WIDTH, text: text.clone(), sure: true };
            let codes = texts.iter().zip(1..=u16::MAX).map(code).collect();
            subsets.push(Subset::new(*id, &font, &GlyphRemapper::new(), codes, true));
        }
        subsets.into_iter().collect()
    }
}

impl Used {
    fn new(font: &Arc<Font>, ids: &mut Ids) -> Option<Self> {
        let remapper = GlyphRemapper::new();
        cut(font, &remapper).ok()?;
        Some(Self { id: ids.fresh(), font: font.clone(), remapper, codes: Vec::new() })
    }

    pub fn code(&self, glyph: u32) -> &GlyphCode {
        self.codes[glyph as usize].as_ref().expect("every glyph is numbered before it is painted")
    }

    fn add(&mut self, cluster: &Cluster) {
        for (position, glyph) in cluster.glyphs.iter().enumerate() {
            let index = glyph.id as usize;
            if self.codes.len() <= index {
                self.codes.resize(index + 1, None);
            }
            let code = self.codes[index].get_or_insert_with(|| GlyphCode {
                cid: self.remapper.remap(glyph.id as u16),
                width: advance(&self.font, glyph.id).round(),
                text: String::new(),
                sure: false,
            });
            if !code.sure && position == 0 && !cluster.text.is_empty() {
                code.text = cluster.text.to_owned();
                code.sure = cluster.glyphs.len() == 1;
            }
        }
    }

    fn subset(&self) -> Result<Subset, Diagnostic> {
        let mut codes: Vec<GlyphCode> = self.codes.iter().flatten().cloned().collect();
        codes.sort_by_key(|code| code.cid);
        Subset::new(self.id, &self.font, &self.remapper, codes, false)
    }
}

/// In thousandths of an em.
pub fn advance(font: &Font, glyph: u32) -> f32 {
    let metrics = font.face().map(|face| face.glyph_metrics(Size::new(EM), font.location()));
    metrics.and_then(|metrics| metrics.advance_width(GlyphId::new(glyph))).unwrap_or_default()
}

fn cut(font: &Font, glyphs: &GlyphRemapper) -> Result<Vec<u8>, subsetter::Error> {
    let axes: Vec<_> = font.variations.iter().map(|(tag, value)| (subsetter::Tag::new(tag), *value)).collect();
    subsetter::subset_with_variations(font.data.data.data(), font.data.index, &axes, glyphs)
}

/// A font that is ready to be written. Its streams are deflated.
pub struct Subset {
    id: Ref,
    name: String,
    metrics: skrifa::metrics::Metrics,
    codes: Vec<GlyphCode>,
    program: Bytes,
    /// Before it was deflated.
    program_bytes: usize,
    is_cff: bool,
    /// Every code shows the one glyph that the subset has.
    is_unseen: bool,
    to_unicode: Bytes,
}

impl Subset {
    fn new(
        id: Ref,
        font: &Font,
        glyphs: &GlyphRemapper,
        codes: Vec<GlyphCode>,
        is_unseen: bool,
    ) -> Result<Self, Diagnostic> {
        let face = font.face();
        let named = face.as_ref().and_then(|face| face.localized_strings(StringId::POSTSCRIPT_NAME).english_or_first());
        let letters = named.iter().flat_map(|name| name.chars());
        let name: String = letters.filter(|&c| c.is_ascii_alphanumeric() || c == '-').take(63).collect();
        let whole = cut(font, glyphs).map_err(|error| {
            Diagnostic::new(Code::FontInvalid, format!("The font {} cannot go in a PDF: {error}.", quoted(&name)))
                .with_severity(Severity::Error)
                .hint("The file is damaged. Use another copy of the font.")
        })?;
        let cff = skrifa::FontRef::new(&whole).ok().and_then(|subset| subset.table_data(skrifa::Tag::new(b"CFF ")));
        // Two subsets of one font must differ in name, or a program that merges files mixes them up.
        let tag: String = Hash::of(&whole).0[..6].iter().map(|byte| char::from(b'A' + byte % 26)).collect();
        let mut cmap = UnicodeCmap::new(Name(b"Deckpress"), IDENTITY);
        for code in codes.iter().filter(|code| !code.text.is_empty()) {
            cmap.pair_with_multiple(code.cid, code.text.chars().take(64));
        }
        let program = cff.map_or(&whole[..], |table| table.as_bytes());
        Ok(Self {
            id,
            name: format!("{tag}+{name}"),
            metrics: face.map(|face| face.metrics(Size::new(EM), font.location())).unwrap_or_default(),
            codes,
            program: deflate(program),
            program_bytes: program.len(),
            is_cff: cff.is_some(),
            is_unseen,
            to_unicode: deflate(cmap.finish().as_slice()),
        })
    }

    pub fn write(self, file: &mut File) -> io::Result<()> {
        let [descendant, descriptor, program, to_unicode] = [(); 4].map(|()| file.ids.fresh());
        let name = Name(self.name.as_bytes());
        file.object(self.id, |object| {
            let mut font = object.start::<Type0Font>();
            font.base_font(name).encoding_predefined(Name(b"Identity-H"));
            font.descendant_font(descendant).to_unicode(to_unicode);
        });
        let glyph_map = self.is_unseen.then(|| file.ids.fresh());
        if let Some(id) = glyph_map {
            file.deflated(id, deflate(&vec![0; 2 * (self.codes.len() + 1)]), |_| {})?;
        }
        file.object(descendant, |object| {
            let mut font = object.start::<CidFont>();
            font.subtype(if self.is_cff { CidFontType::Type0 } else { CidFontType::Type2 });
            font.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
            match glyph_map {
                Some(id) => _ = font.cid_to_gid_map_stream(id),
                None if self.is_cff => {}
                None => _ = font.cid_to_gid_map_predefined(Name(b"Identity")),
            }
            if let Some(first) = self.codes.first() {
                font.widths().consecutive(first.cid, self.codes.iter().map(|code| code.width));
            }
        });
        file.object(descriptor, |object| {
            let metrics = &self.metrics;
            let mut entry = object.start::<FontDescriptor>();
            let bounds = metrics.bounds.unwrap_or_default();
            entry.name(name).flags(FontFlags::SYMBOLIC).italic_angle(metrics.italic_angle);
            entry.bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max));
            entry.ascent(metrics.ascent).descent(metrics.descent);
            // The stem width is required, but it only matters for choosing a substitute for a font that is left out.
            entry.cap_height(metrics.cap_height.unwrap_or(metrics.ascent)).stem_v(80.0);
            if self.is_cff {
                entry.font_file3(program)
            } else {
                entry.font_file2(program)
            };
        });
        file.deflated(program, self.program, |dict| {
            if self.is_cff {
                dict.pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
            } else {
                dict.pair(Name(b"Length1"), self.program_bytes as i32);
            }
        })?;
        file.deflated(to_unicode, self.to_unicode, |_| {})
    }
}
