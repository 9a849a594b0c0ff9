//! The fonts that a project can use: its own first, then the built-in ones, and the system's last.

mod bundled;
mod families;
mod file;
mod invalid;
mod system;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use bytes::Bytes;
use fontique::{Attributes, Blob, Collection, CollectionOptions, QueryStatus, SourceCache, Synthesis};
use parley::{FontContext, FontData, FontStyle, FontWeight, LayoutContext};

pub use self::bundled::BUNDLED_FAMILIES;
pub use self::families::families;
use self::file::Flaw;
pub use self::file::is_font;
use self::invalid::InvalidFont;
pub use self::system::SystemFonts;
use self::system::{any_face, has_letter, is_named_for_emoji};
use crate::base::cache::{Caches, Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};
use crate::base::panics::lock;
use crate::base::project::{self, Project};
use crate::paint::scene::Font;

pub const DEFAULT_FONT: &str = "Lato";

const BUILT_IN: [&[u8]; 7] = [
    include_bytes!("../../../assets/fonts/Lato-Regular.ttf"),
    include_bytes!("../../../assets/fonts/Lato-Italic.ttf"),
    include_bytes!("../../../assets/fonts/Lato-Bold.ttf"),
    include_bytes!("../../../assets/fonts/Lato-BoldItalic.ttf"),
    include_bytes!("../../../assets/fonts/Lato-Light.ttf"),
    include_bytes!("../../../assets/fonts/Lato-Black.ttf"),
    include_bytes!("../../../assets/fonts/DejaVuSans-Symbols.ttf"),
];
/// The name under which the symbols are registered, so that they do not hide a whole DejaVu Sans.
const SYMBOLS: &str = "Deckpress Symbols";

static BUILT_IN_BLOBS: LazyLock<[Blob<u8>; 7]> = LazyLock::new(|| BUILT_IN.map(|bytes| Blob::new(Arc::new(bytes))));
static BUILT_IN_ALONE: LazyLock<Arc<Fonts>> = LazyLock::new(|| Arc::new(Fonts::new(Hash::of(&[]), Vec::new())));

pub struct Fonts {
    /// Of the project's font files.
    pub hash: Hash,
    /// A warning for each font file that cannot be used.
    pub unreadable: Vec<Diagnostic>,
    invalid: Vec<InvalidFont>,
    /// The other files, by path.
    sound: Vec<(String, Blob<u8>)>,
    bytes: usize,
    own: FontContext,
    /// `own` with the system's fonts behind it. Listing those is slow, so it waits until a text needs it.
    with_system: OnceLock<SystemFonts>,
    /// The families in which a missing letter is sought, and those in which an emoji is sought before them.
    pub fallbacks: Vec<String>,
    pub emoji: Vec<String>,
    /// By blob id.
    file_hashes: Mutex<HashMap<u64, Hash>>,
    faces: Mutex<HashMap<Instance, Arc<Font>>>,
    idle: Mutex<Vec<Shaper>>,
}

/// A blob id, a face in that blob, and the bits of each variation axis.
type Instance = (u64, u32, Vec<([u8; 4], u32)>);

/// What one thread needs to shape text.
pub struct Shaper {
    pub layouts: LayoutContext<u32>,
    pub own: FontContext,
    pub with_system: Option<FontContext>,
}

impl Reusable for Fonts {
    const SHELF: Shelf = Shelf::Fonts;

    fn bytes(&self) -> usize {
        // Each thread that shapes text holds some more.
        self.bytes + (1 << 20)
    }
}

impl Fonts {
    pub fn built_in() -> Arc<Self> {
        BUILT_IN_ALONE.clone()
    }

    pub fn of(project: &Project, caches: &Caches) -> Result<Arc<Self>, Diagnostic> {
        let files: Vec<_> = project.files().filter(|(path, _)| is_font(path)).collect();
        if files.is_empty() {
            return Ok(Self::built_in());
        }
        let hash = project::hash_of(files.iter().copied());
        let load = || {
            let read = files.iter().map(|&(path, content)| Ok((path, content.hash, project::read(content, path)?)));
            Ok(Self::new(hash, read.collect::<Result<_, Diagnostic>>()?))
        };
        caches.get_or_make(hash, load)
    }

    fn new(hash: Hash, mut files: Vec<(&str, Hash, Bytes)>) -> Self {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let mut fallbacks = Vec::new();
        let mut emoji = Vec::new();
        let mut invalid = Vec::new();
        let mut sound = Vec::new();
        let mut file_hashes = HashMap::new();
        let mut bytes = 0;
        // A font's web version often has fewer letters and features than the file beside it.
        files.sort_by_key(|(.., file)| file::is_packed(file));
        for (path, file_hash, file) in files {
            let (blob, flaw) = file::read(file);
            bytes += blob.len();
            let mut families = if flaw.is_none() { collection.register_fonts(blob.clone(), None) } else { Vec::new() };
            if families.is_empty() {
                invalid.push(InvalidFont::new(path, blob, flaw.unwrap_or(Flaw::NoFont), BUILT_IN[0]));
                continue;
            }
            families.sort_by_key(|(_, faces)| faces.iter().map(fontique::FontInfo::index).min());
            let is_color = Font::new(file_hash, FontData::new(blob.clone(), 0), Vec::new()).is_color;
            let list: &mut Vec<String> = if is_color { &mut emoji } else { &mut fallbacks };
            for (family, _) in families {
                let name = collection.family_name(family).map(str::to_owned);
                list.extend(name.filter(|name| !list.contains(name)));
            }
            file_hashes.insert(blob.id(), file_hash);
            sound.push((path.to_owned(), blob));
        }
        let families = [&fallbacks[..], &emoji].concat();
        let [lato @ .., symbols] = &*BUILT_IN_BLOBS;
        for blob in lato {
            // Of two equal faces the first is taken, so a project's own Lato wins.
            collection.register_fonts(blob.clone(), None);
        }
        bundled::register(&mut collection);
        let renamed = fontique::FontInfoOverride { family_name: Some(SYMBOLS), ..Default::default() };
        collection.register_fonts(symbols.clone(), Some(renamed));
        let paths: Vec<&str> = sound.iter().map(|(path, _)| path.as_str()).collect();
        for font in &mut invalid {
            font.register(&mut collection, &families, &paths);
        }
        // One who brings black emoji wants those, and not the system's.
        emoji.extend(fallbacks.iter().filter(|family| is_named_for_emoji(family)).cloned());
        fallbacks.extend([DEFAULT_FONT, SYMBOLS].map(str::to_owned));
        Self {
            hash,
            unreadable: invalid.iter().map(|font| font.warning.clone()).collect(),
            invalid,
            sound,
            bytes,
            own: FontContext { collection, source_cache: SourceCache::new_shared() },
            with_system: OnceLock::new(),
            fallbacks,
            emoji,
            file_hashes: Mutex::new(file_hashes),
            faces: Mutex::default(),
            idle: Mutex::default(),
        }
    }

    pub fn with_shaper<T>(&self, work: impl FnOnce(&mut Shaper) -> T) -> T {
        let idle = lock(&self.idle).pop();
        let mut shaper =
            idle.unwrap_or_else(|| Shaper { layouts: LayoutContext::new(), own: self.own.clone(), with_system: None });
        let result = work(&mut shaper);
        lock(&self.idle).push(shaper);
        result
    }

    pub fn system<'a>(&self, slot: &'a mut Option<FontContext>) -> &'a mut FontContext {
        slot.get_or_insert_with(|| self.system_fonts().context.clone())
    }

    pub fn system_fonts(&self) -> &SystemFonts {
        self.with_system.get_or_init(|| SystemFonts::behind(&self.own))
    }

    /// Whether one of the project's emoji fonts has `letter`.
    pub fn has_emoji(&self, letter: char, own: &mut FontContext) -> bool {
        self.emoji.iter().any(|family| any_face(own, family, |font| has_letter(font, letter)))
    }

    /// The paths of the project's files that hold this font.
    pub fn files_of(&self, font: &Font) -> impl Iterator<Item = &str> {
        self.sound.iter().filter(|(_, blob)| blob.data() == font.data.data.data()).map(|(path, _)| path.as_str())
    }

    /// The error for a text that would be set in `font`, if that only stands in for an invalid file.
    pub fn fault_of(&self, font: &FontData) -> Option<Diagnostic> {
        self.invalid.iter().find(|invalid| invalid.is_stood_in_by(&font.data)).map(InvalidFont::error)
    }

    /// The error for a letter that only an invalid file of the project has.
    pub fn fault_of_letter(&self, letter: char) -> Option<Diagnostic> {
        self.invalid.iter().find(|invalid| invalid.has(letter)).map(InvalidFont::error)
    }

    /// The scene's font for a face that parley chose.
    pub fn face(&self, data: &FontData, synthesis: &Synthesis) -> Arc<Font> {
        let variations = synthesis.variation_settings().iter().map(|(tag, value)| (tag.to_be_bytes(), *value));
        let key = (data.data.id(), data.index, variations.clone().map(|(tag, value)| (tag, value.to_bits())).collect());
        let mut faces = lock(&self.faces);
        let face = faces.entry(key).or_insert_with(|| {
            let file = *lock(&self.file_hashes).entry(data.data.id()).or_insert_with(|| Hash::of(data.data.data()));
            Arc::new(Font::new(file, data.clone(), variations.collect()))
        });
        face.clone()
    }

    /// As [`Self::nearest`], at the normal width.
    pub fn select(&self, family: &str, weight: f32, italic: bool) -> Option<Arc<Font>> {
        let style = if italic { FontStyle::Italic } else { FontStyle::Normal };
        self.nearest(family, Attributes { weight: FontWeight::new(weight), style, ..Attributes::default() })
    }

    /// The face of a family that comes nearest to a weight, width and slope. A family that is known only by the name of
    /// an invalid file gives that file's stand-in, so that the next of a list is not taken in silence.
    pub fn nearest(&self, family: &str, look: Attributes) -> Option<Arc<Font>> {
        self.query(&[family], look, None).or_else(|| {
            let invalid = self.invalid.iter().find(|invalid| invalid.may_be_of(family))?;
            Some(self.face(&FontData::new(invalid.stand_in.clone(), 0), &Synthesis::default()))
        })
    }

    /// A face that has `letter`, for text that is not shaped here.
    pub fn fallback(&self, letter: char, look: Attributes) -> Option<Arc<Font>> {
        let families: Vec<&str> = self.fallbacks.iter().chain(&self.emoji).map(String::as_str).collect();
        self.query(&families, look, Some(letter)).or_else(|| {
            let search =
                |shaper: &mut Shaper| self.system_fonts().family_with(letter, self.system(&mut shaper.with_system));
            self.query(&[&self.with_shaper(search)?], look, Some(letter))
        })
    }

    fn query(&self, families: &[&str], look: Attributes, letter: Option<char>) -> Option<Arc<Font>> {
        let search = |context: &mut FontContext| {
            let mut query = context.collection.query(&mut context.source_cache);
            query.set_families(families.iter().copied());
            query.set_attributes(look);
            let mut found = None;
            query.matches_with(|font| {
                if letter.is_some_and(|letter| !has_letter(font, letter)) {
                    return QueryStatus::Continue;
                }
                found = Some(self.face(&FontData::new(font.blob.clone(), font.index), &font.synthesis));
                QueryStatus::Stop
            });
            found
        };
        self.with_shaper(|shaper| search(&mut shaper.own).or_else(|| search(self.system(&mut shaper.with_system))))
    }

    /// The warning for a family that is nowhere to be found, or the error if its file is there but invalid.
    pub fn missing(&self, family: &str) -> Diagnostic {
        if let Some(invalid) = self.invalid.iter().find(|invalid| invalid.may_be_of(family)) {
            return invalid.error();
        }
        let color_emoji = self.emoji.iter().filter(|name| !self.fallbacks.contains(name));
        let known = self.fallbacks.iter().chain(color_emoji).filter(|name| *name != SYMBOLS).map(String::as_str);
        let known: Vec<&str> = known.collect();
        let message = format!("There is no font {}, so {DEFAULT_FONT} stands in.", quoted(family));
        let mut hint = format!("Put its .ttf or .otf file in the project, which has {}.", listing(&known));
        if let Some(invalid) = self.unidentified().or(self.invalid.first()) {
            hint = format!("{} {hint}", invalid.suspicion());
        }
        Diagnostic::new(Code::FontMissing, message)
            .hint(hint)
            .correct(family, known.into_iter().chain(BUNDLED_FAMILIES))
    }

    /// The warning for an absent family that has another after it in a list, if an invalid file may be its own.
    pub fn passed_over(&self, family: &str) -> Option<Diagnostic> {
        let hint = format!("{} Replace or remove that file.", self.unidentified()?.suspicion());
        let message = format!("There is no font {}, so the next in the list stands in.", quoted(family));
        Some(Diagnostic::new(Code::FontMissing, message).hint(hint))
    }

    fn unidentified(&self) -> Option<&InvalidFont> {
        self.invalid.iter().find(|invalid| invalid.is_unidentified)
    }
}

pub fn no_glyph(letter: char) -> Diagnostic {
    Diagnostic::new(Code::GlyphMissing, format!("No font has \"{letter}\" (U+{:04X}).", u32::from(letter)))
        .hint("Put a font that has it in the project. Noto has one for every script, and one for emoji.")
}
