//! The machine's own fonts, behind those of a project.

use std::collections::HashMap;
use std::sync::Mutex;

use fontique::{GenericFamily, QueryFont, QueryStatus, Script};
use parley::{FontContext, FontData};

use crate::base::content::Hash;
use crate::base::panics::lock;
use crate::paint::scene::Font;

/// For these scripts fontconfig offers the Noto family that comes first by name, which for Hebrew is the Rashi script
/// of commentaries.
const PLAIN_FALLBACKS: [(&[u8; 4], &str); 3] =
    [(b"Hebr", "Noto Sans Hebrew"), (b"Thai", "Noto Sans Thai"), (b"Laoo", "Noto Sans Lao")];

pub struct SystemFonts {
    pub(super) context: FontContext,
    /// The families of colour emoji.
    pub emoji: Vec<String>,
    /// Every family, the likeliest first.
    families: Vec<String>,
    by_letter: Mutex<HashMap<char, Option<String>>>,
}

impl SystemFonts {
    pub(super) fn behind(own: &FontContext) -> Self {
        let mut context = own.clone();
        let collection = &mut context.collection;
        collection.load_system_fonts();
        for (script, family) in PLAIN_FALLBACKS {
            if let Some(family) = collection.family_id(family) {
                collection.set_fallbacks(Script::from_bytes(*script), [family].into_iter());
            }
        }
        let mut by_name: Vec<String> = collection.family_names().map(str::to_owned).collect();
        by_name.sort();
        let mut offered = |generic| {
            let families: Vec<_> = collection.generic_families(generic).collect();
            families.into_iter().filter_map(|id| collection.family_name(id).map(str::to_owned)).collect::<Vec<_>>()
        };

        // A system offers some font for emoji even if it has none, and may have one without offering it.
        let mut emoji = offered(GenericFamily::Emoji);
        emoji.truncate(1);
        let families = [offered(GenericFamily::SansSerif), by_name].concat();
        for family in families.iter().filter(|family| is_named_for_emoji(family)) {
            if !emoji.contains(family) {
                emoji.push(family.clone());
            }
        }
        emoji.retain(|family| {
            any_face(&mut context, family, |font| {
                Font::new(Hash::of(&[]), FontData::new(font.blob.clone(), font.index), Vec::new()).is_color
            })
        });
        Self { context, emoji, families, by_letter: Mutex::default() }
    }

    /// The system offers fonts by script, and a symbol has none. So every family is asked, which is slow.
    pub fn family_with(&self, letter: char, context: &mut FontContext) -> Option<String> {
        // What a private code stands for differs from font to font.
        if matches!(letter, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..) {
            return None;
        }
        let search = || {
            let mut families = self.emoji.iter().chain(&self.families);
            families.find(|family| any_face(context, family, |font| has_letter(font, letter))).cloned()
        };
        lock(&self.by_letter).entry(letter).or_insert_with(search).clone()
    }
}

pub(super) fn is_named_for_emoji(family: &str) -> bool {
    family.to_lowercase().contains("moji")
}

pub(super) fn has_letter(font: &QueryFont, letter: char) -> bool {
    font.charmap().and_then(|map| map.map(letter)).is_some_and(|glyph| glyph != 0)
}

pub(super) fn any_face(context: &mut FontContext, family: &str, is_wanted: impl Fn(&QueryFont) -> bool) -> bool {
    let mut query = context.collection.query(&mut context.source_cache);
    query.set_families([family]);
    let mut is_found = false;
    query.matches_with(|font| {
        is_found = is_wanted(font);
        if is_found { QueryStatus::Stop } else { QueryStatus::Continue }
    });
    is_found
}
