//! The ready-made designs, and how one becomes the look of a deck.
//!
//! A design is data: `assets/designs/NAME.json` is a template that names roles where a deck's names columns. `slots`
//! says which columns stand for each role, `fill` prunes the design and puts them in, and `colours` adds a colour for
//! each type. What comes out is an ordinary template.

mod artwork;
mod colours;
mod fill;
mod playing;
mod slots;
mod suggest;

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::artwork::Artwork;
use self::fill::Filler;
use self::slots::Slots;
use super::SAMPLE_SHEET;
use super::columns::Column;
use crate::base::content::Content;
use crate::base::json;
use crate::base::project::{Project, file_name, stem};
use crate::base::units::SizeMm;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/designs");

/// How sheets that were made for other programs write a line break.
const OTHER_BREAKS: [&str; 2] = ["%n", "</br>"];

/// The keys of a look in the order in which they are written, each with its comment.
const ROOT_KEYS: [(&str, &str); 11] = [
    ("SizeMM", "Lengths are in mm, and font sizes in points."),
    ("Shape", ""),
    ("Replace", "How the sheet writes a line break."),
    ("Constants", "The design's settings, used below as [[Name]]."),
    ("Color", "The card's own colour, used below as [[[Color]]]."),
    ("Source", "The card's suit, used below as [[[Source]]]."),
    ("Cases", "The first case that holds wins."),
    ("Background", ""),
    ("Border", ""),
    ("Children", "Later elements paint over earlier ones."),
    ("Back", ""),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    Playtest,
    Trading,
    FullArt,
    Landscape,
    Party,
    Playing,
    Spell,
    Token,
    Counter,
    Hex,
    Images,
}

/// A design, fitted to the columns of one sheet.
pub struct Look {
    /// Keys of the Root, as `writer::root` takes them.
    pub entries: Vec<(&'static str, &'static str, Value)>,
    /// The positions, among the given columns, of those with a printed role for which the design has no place.
    pub unplaced: Vec<usize>,
}

impl Design {
    pub const ALL: [Self; 11] = [
        Self::Playtest,
        Self::Trading,
        Self::FullArt,
        Self::Landscape,
        Self::Party,
        Self::Playing,
        Self::Spell,
        Self::Token,
        Self::Counter,
        Self::Hex,
        Self::Images,
    ];

    /// Its name, label and size.
    fn facts(self) -> (&'static str, &'static str, SizeMm) {
        const POKER: SizeMm = SizeMm::new(63.0, 88.0);
        match self {
            Self::Playtest => ("playtest", "Playtest card", POKER),
            Self::Trading => ("trading", "Trading card", POKER),
            Self::FullArt => ("full-art", "Full art", POKER),
            Self::Landscape => ("landscape", "Landscape card", SizeMm::new(88.0, 63.0)),
            Self::Party => ("party", "Party card", POKER),
            Self::Playing => ("playing", "Playing card", POKER),
            Self::Spell => ("spell", "Spell or item", POKER),
            Self::Token => ("token", "Round token", SizeMm::new(30.0, 30.0)),
            Self::Counter => ("counter", "Square counter", SizeMm::new(25.0, 25.0)),
            Self::Hex => ("hex", "Hex tile", SizeMm::new(60.0, 51.96)),
            Self::Images => ("images", "Finished images", POKER),
        }
    }

    /// As it is typed, and as serde has it.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub fn label(self) -> &'static str {
        self.facts().1
    }

    /// The size that it was drawn for.
    pub fn size_mm(self) -> SizeMm {
        self.facts().2
    }

    /// The size to offer first. Finished images keep their own shape.
    pub fn size_for(self, artwork: &Artwork) -> SizeMm {
        artwork.card_size().filter(|_| self == Self::Images).unwrap_or(self.size_mm())
    }

    /// A sheet that shows the design at its best, as `SAMPLE_SHEET`, and the art that it names.
    pub fn sample(self) -> Project {
        let sheet = text(&format!("samples/{}.csv", self.name()));
        let cells: Vec<&str> = sheet.split([',', '\n']).collect();
        let mut files = Project::from_iter([(SAMPLE_SHEET.to_owned(), Content::in_memory(sheet))]);
        for picture in FILES.get_dir("art").into_iter().flat_map(Dir::files) {
            let path = picture.path().to_string_lossy().replace('\\', "/");
            if cells.contains(&stem(&path)) || cells.contains(&file_name(&path)) {
                files.insert(path, Content::in_memory(picture.contents()));
            }
        }
        files
    }

    /// All of a template but its data. `Artwork::examine` finds out what the pictures are like.
    pub fn look(self, size: SizeMm, columns: &[Column], artwork: &Artwork) -> Look {
        let design = parsed(&format!("{}.json", self.name()));
        let parts = parsed("parts.json");
        let scale = scale(self.size_mm(), size);
        let slots = Slots::new(self, &design["@room"], scale, columns, artwork);
        let mut filler = Filler::new(&slots, &parts, size, scale);
        let mut root = filler.root(&design);
        let mut placed = filler.placed();

        let palette = design.get("@palette").unwrap_or(&parts["palette"]);
        placed.extend(colours::add(&mut root, &slots, palette));
        drop_unused_constants(&mut root);
        root["SizeMM"] = json!([fill::number(size.width), fill::number(size.height)]);
        let is_typed = |sign: &&str| placed.iter().any(|&at| columns[at].cells.iter().any(|cell| cell.contains(sign)));
        for sign in OTHER_BREAKS.into_iter().filter(is_typed) {
            root["Replace"][sign] = "
"
            .into();
        }

        let entry = |&(key, comment): &(&'static str, &'static str)| Some((comment, key, root.get(key)?.clone()));
        let is_unplaced = |at: &usize| slots::is_printed(&columns[*at]) && !placed.contains(at);
        Look {
            entries: ROOT_KEYS.iter().filter_map(entry).collect(),
            unplaced: (0..columns.len()).filter(is_unplaced).collect(),
        }
    }
}

fn text(path: &str) -> &'static str {
    FILES.get_file(path).and_then(|file| file.contents_utf8()).expect("each design has its files")
}

fn parsed(path: &str) -> Value {
    json::parse(text(path).as_bytes(), path).expect("a design is JSON")
}

/// By how much a design's lengths change at another size. A card that is only turned keeps them.
fn scale(own: SizeMm, wanted: SizeMm) -> f64 {
    let short = wanted.width.min(wanted.height) / own.width.min(own.height);
    let long = wanted.width.max(wanted.height) / own.width.max(own.height);
    short.min(long)
}

/// The editor offers every constant as a setting, so none may be idle.
fn drop_unused_constants(root: &mut Value) {
    let template = root.to_string();
    if let Some(constants) = root["Constants"].as_object_mut() {
        let spelt = |name: &str| Value::from(format!("[[{name}]]")).to_string();
        constants.retain(|name, _| template.contains(spelt(name).trim_matches('"')));
    }
}
