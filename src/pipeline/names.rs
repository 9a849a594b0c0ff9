//! The names of output files: safe on every file system, and never the same twice.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::prepare::PreparedDeck;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::project::extension;
use crate::data::items::Item;
use crate::design::template::properties as props;

/// Leaves room for suffixes within the 255 bytes that file systems allow.
const LONGEST_BYTES: usize = 120;

#[derive(Clone, Debug)]
pub struct FileName {
    pub folder: Option<String>,
    pub stem: String,
}

impl FileName {
    /// From the deck's folder.
    pub fn png(&self, copies: u32) -> String {
        let folder = self.folder.as_ref().map_or(String::new(), |folder| format!("{folder}/"));
        if copies > 1 { format!("{folder}{}-x{copies}.png", self.stem) } else { format!("{folder}{}.png", self.stem) }
    }
}

/// Hands out names that differ in more than letter case.
#[derive(Default)]
pub struct UniqueNames {
    names: HashSet<String>,
    /// The last number given to each name, so that many clashes of one name stay quick.
    numbers: HashMap<String, u32>,
}

impl UniqueNames {
    /// `stem`, or that with the first free number. It is free if none of its `paths` is taken.
    pub fn claim<const N: usize>(&mut self, stem: &str, paths: impl Fn(&str) -> [String; N]) -> String {
        let number = self.numbers.entry(paths(stem)[0].to_lowercase()).or_default();
        loop {
            *number += 1;
            let candidate = if *number == 1 { stem.to_owned() } else { format!("{stem}-{number}") };
            let wanted = paths(&candidate).map(|path| path.to_lowercase());
            if !wanted.iter().any(|path| self.names.contains(path)) {
                self.names.extend(wanted);
                return candidate;
            }
        }
    }

    pub fn folder(&mut self, name: &str) -> String {
        self.claim(&safe(name), |name| [name.to_owned()])
    }
}

/// The name of each item's file, and what is wrong with the Root's `Output`.
pub fn of_items(deck: &PreparedDeck<'_>) -> (Vec<FileName>, Diagnostics) {
    let layout = &deck.design.layout;
    let pattern = deck.template().front.property(props::OUTPUT.name);
    let mut faults = Diagnostics::default();
    let mut files = UniqueNames::default();
    let mut folders = UniqueNames::default();
    let mut groups = HashMap::new();
    let name = |item: &Item| {
        let filled = pattern.and_then(|pattern| faults.keep(layout.fill(pattern, item))).unwrap_or_default();
        let typed = filled.text.trim();
        let wanted = if typed.is_empty() {
            format!("image{}", item.row_index)
        } else {
            safe(typed.strip_suffix(".png").unwrap_or(typed))
        };
        let folder = item
            .group
            .as_ref()
            .map(|group| groups.entry(group.clone()).or_insert_with(|| folders.folder(group)).clone());
        let named = |stem: &str| FileName { folder: folder.clone(), stem: stem.to_owned() };
        let stem = files.claim(&wanted, |stem| [named(stem).png(1), named(stem).png(item.copies)]);
        if let Some(pattern) = pattern.filter(|_| stem != wanted && !typed.is_empty()) {
            let message = format!("Another card's file is called {} too, so this one gets a number.", quoted(&wanted));
            let warning = Diagnostic::new(Code::OutputClash, message)
                .hint("Make Output different for every card, as {{Name}}-{{RowIndex}} is.");
            faults.push(warning.at(&pattern.pointer).at_cell(&filled.cell).of_item(&item.id));
        }
        named(&stem)
    };
    let names = deck.data.items.iter().map(name).collect();
    (names, faults)
}

/// One part of a path that Windows, macOS and Linux all take, and that is neither hidden nor another output's name.
pub fn safe(typed: &str) -> String {
    let forbidden = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let name: String = typed.nfc().map(|letter| if forbidden(letter) { '-' } else { letter }).collect();
    let mut name = name[..name.floor_char_boundary(LONGEST_BYTES)].trim_matches([' ', '.']).to_owned();
    if matches!(&*extension(&name), "png" | "pdf" | "json" | "csv") {
        name = name.replace('.', "-");
    }
    let device = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let numbered = device.strip_prefix("COM").or(device.strip_prefix("LPT"));
    let reserved = matches!(&*device, "" | "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || numbered.is_some_and(|digit| digit.chars().count() == 1 && digit.chars().all(char::is_numeric));
    if reserved { format!("_{name}") } else { name }
}
