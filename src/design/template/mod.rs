//! JSON to a checked template, with its references parsed once.

mod check;
pub mod choices;
mod columns;
pub mod condition;
mod constants;
mod decks;
pub mod element;
pub mod export_settings;
pub mod fill;
pub mod glossary;
pub mod hexes;
pub mod properties;
mod read;
pub mod reference;
mod root;
mod schema;
mod shown;
pub mod table_values;
mod unused;
pub mod values;

use std::collections::HashSet;

use indexmap::IndexMap;

pub use self::check::no_ancestor;
use self::choices::{Kind, PieceShape};
pub use self::columns::{PICTURE_OF, is_picture_of};
pub use self::constants::{cycle, unknown_name};
pub use self::decks::{DECK_SUFFIX, SHARED_FILE, deck_names, is_deck, unknown_deck};
use self::element::{Element, Property};
use self::export_settings::ExportSettings;
use self::glossary::Replacements;
pub use self::read::{Library, Overrides};
use self::reference::Part;
pub use self::root::LookupSheet;
pub use self::schema::schema;
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, KeyPlaces, Pointer, quoted};
use crate::base::formatting::Formatting;
use crate::base::output::OutputKind;
use crate::base::units::SizeMm;
use crate::data::items;
use crate::data::sheet::Reading;

pub const DEFAULT_SIZE: SizeMm = SizeMm::new(63.0, 88.0);

/// The name under which an element's `Pattern` gives its match.
pub const PATTERN_MATCH: &str = "PatternMatch";

/// A project's decks as one of its `Variants` has them.
pub struct Edition {
    /// None in a project with no variants.
    pub name: Option<String>,
    pub decks: Vec<Template>,
    /// Those that the run does not make, but whose faces its decks show.
    pub only_shown: Vec<Template>,
    /// Of the constants and components that were fetched.
    pub fetched: Hash,
}

pub struct Template {
    pub name: String,
    /// Its `SizeMM`. Without one, an SVG template has the size that it was drawn at.
    pub size: Option<SizeMm>,
    /// The path of its drawing, if it is an SVG template.
    pub svg_file: Option<String>,
    pub dpi: f64,
    pub bleed_mm: f64,
    pub shape: PieceShape,
    pub outputs: Option<Vec<OutputKind>>,
    pub drive_folders: Vec<String>,
    pub language: Option<String>,
    pub fallback_language: Option<String>,
    pub poll_seconds: Option<u64>,
    pub data: items::Settings,
    pub export: ExportSettings,
    /// The Root, as the element that holds all others.
    pub front: Element,
    pub back: Option<Back>,
    /// The `Nickname` and `Description` of `Tts`.
    pub tabletop_labels: [Option<Property>; 2],
    pub lookups: Vec<LookupSheet>,
    pub replace: Vec<Replacements>,
    /// By name in lower case, with the name as typed.
    components: IndexMap<String, (String, Element)>,
    /// By name in lower case.
    icons: IndexMap<String, Element>,
    pub places: KeyPlaces,
    /// A warning for each property that has no effect in any edition.
    pub unused: Vec<Diagnostic>,
}

pub enum Back {
    Tree(Element),
    /// Gives the name of a component or an image.
    Named(Property),
}

impl Template {
    /// The size of its pieces, unless a drawing or its sheet gives them another.
    pub fn nominal_size(&self) -> SizeMm {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    /// The place of a Root key, or of the Root if the key is not given.
    pub fn pointer_of(&self, key: &str) -> Pointer {
        self.places.of(key)
    }

    pub fn component(&self, name: &str) -> Option<&Element> {
        if self.components.is_empty() {
            None
        } else {
            self.components.get(&name.trim().to_lowercase()).map(|(_, top)| top)
        }
    }

    pub fn icon(&self, name: &str) -> Option<&Element> {
        self.icons.get(&name.to_lowercase())
    }

    /// The names of the components and of the entries of `Icons`.
    pub fn icon_names(&self) -> impl Iterator<Item = &str> {
        self.icons.keys().chain(self.components.keys()).map(String::as_str)
    }

    pub fn unknown_component(&self, name: &str) -> Diagnostic {
        let known = self.components.values().map(|(name, _)| name.as_str()).chain(Kind::WORDS.iter().copied());
        let message = format!("{} is neither a type of element nor a component.", quoted(name));
        Diagnostic::new(Code::ComponentUnknown, message).suggest(name, known)
    }

    /// What it says of its data. `used_columns` are those of [`Self::used_columns`].
    pub fn data_spec<'a>(&'a self, used_columns: &'a items::UsedColumns) -> items::DeckSpec<'a> {
        items::DeckSpec {
            name: &self.name,
            settings: &self.data,
            places: &self.places,
            used_columns,
            language: self.language.as_deref(),
            has_svg_template: self.svg_file.is_some(),
            has_copies: self.front.property(properties::COPIES.name).is_some(),
        }
    }

    /// What holds for every sheet that it reads.
    pub fn any_sheet(&self) -> Result<Reading, Diagnostic> {
        self.data_spec(&items::UsedColumns::default()).any_sheet()
    }

    /// A cell's formatting, unless the Root turns that off.
    pub fn drawn<'a>(&self, formatting: &'a Formatting) -> &'a Formatting {
        if self.data.cell_formatting == Some(false) { Formatting::PLAIN } else { formatting }
    }

    /// Whether a Table may show the whole of the lookup table of this name.
    pub fn shows_sheet(&self, name: &str) -> bool {
        let mut has_table = false;
        let mut is_named = false;
        self.properties(&mut |property| {
            let Some(text) = property.literal() else { return };
            let is_table = || Kind::named(text) == Some(Kind::Table) && self.component(text).is_none();
            has_table |= property.name == properties::TYPE.name && is_table();
            is_named |= text.trim().eq_ignore_ascii_case(name);
        });
        has_table && is_named
    }

    /// Whether any element has this property.
    pub fn has_property(&self, name: &str) -> bool {
        let mut is_found = false;
        self.properties(&mut |property| is_found |= property.name == name);
        is_found
    }

    /// The properties that some reference reads, in lower case.
    fn names_read(&self) -> HashSet<String> {
        let mut read = HashSet::new();
        self.parts(&mut |part| {
            if let Part::Own(name) | Part::Inherited(name) = part {
                read.insert(name.to_lowercase());
            }
        });
        read
    }

    /// Whether a reference inside an element may read its property of this name.
    pub fn is_read_within(&self, element: &Element, name: &str) -> bool {
        let reads = |element: &Element| {
            let mut is_read = false;
            let mut see = |part: &Part| {
                is_read |= matches!(part, Part::Own(read) | Part::Inherited(read) if read.eq_ignore_ascii_case(name));
            };
            element.walk(&mut |property| property.patterns().into_iter().for_each(|pattern| pattern.walk(&mut see)));
            is_read
        };
        let mut has_instance = false;
        element.walk(&mut |property| {
            let is_component = || property.literal().is_none_or(|typed| self.component(typed).is_some());
            has_instance |= property.name == properties::TYPE.name && is_component();
        });
        reads(element) || (has_instance && self.components.values().any(|(_, top)| reads(top)))
    }

    /// The top elements of the front, the back and each component.
    fn trees(&self) -> impl Iterator<Item = &Element> {
        let back = if let Some(Back::Tree(back)) = &self.back { Some(back) } else { None };
        [&self.front].into_iter().chain(back).chain(self.components.values().map(|(_, top)| top))
    }

    /// Calls `see` with every property of the template.
    pub fn properties<'a>(&'a self, see: &mut impl FnMut(&'a Property)) {
        let parts = self.components.values().map(|(_, top)| top).chain(self.icons.values());
        [&self.front].into_iter().chain(parts).for_each(|element| element.walk(see));
        self.tabletop_labels.iter().flatten().for_each(&mut *see);
        match &self.back {
            Some(Back::Tree(back)) => back.walk(see),
            Some(Back::Named(name)) => see(name),
            None => {}
        }
    }

    /// Calls `see` with every part of every property.
    pub fn parts<'a>(&'a self, see: &mut impl FnMut(&'a Part)) {
        self.properties(&mut |property| property.patterns().into_iter().for_each(|pattern| pattern.walk(see)));
    }
}

/// The headers under which a column's translation may stand.
pub fn in_language(column: &str, language: &str) -> [String; 5] {
    [" ", ":", "_", "-", " ("].map(|sign| format!("{column}{sign}{language}{}", if sign == " (" { ")" } else { "" }))
}
