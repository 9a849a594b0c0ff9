//! Font files that cannot be used, and whether a text needs one.
//!
//! Each face of such a file gets a stand-in with its family, weight and slope. The matching that chooses a text's font
//! then tells whether it would have been chosen, as when only a family's bold is cut short.

use std::sync::Arc;

use fontique::{Attributes, Blob, Collection, FontInfo, FontInfoOverride, FontStyle, FontWeight, FontWidth};
use skrifa::attribute::Style;
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider, Tag};

use super::file::Flaw;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::project::stem;

pub struct InvalidFont {
    pub warning: Diagnostic,
    /// The file's name in plain letters. It is all that is known of the family when the font's own names are lost.
    label: String,
    /// A font of which neither the contents nor another file tell the family, so it may be any that is missing.
    pub is_unidentified: bool,
    data: Blob<u8>,
    pub stand_in: Blob<u8>,
}

impl InvalidFont {
    pub fn new(path: &str, data: Blob<u8>, flaw: Flaw, stand_in: &'static [u8]) -> Self {
        Self {
            warning: flaw.warning(path),
            label: plain(stem(path)),
            is_unidentified: matches!(flaw, Flaw::CutShort | Flaw::Damaged),
            data,
            stand_in: Blob::new(Arc::new(stand_in)),
        }
    }

    /// `sound` are the families of the project's other files, and `paths` those files. A spare copy gets no stand-in.
    pub fn register(&mut self, collection: &mut Collection, sound: &[String], paths: &[&str]) {
        let has_namesake = paths.iter().any(|path| plain(stem(path)) == self.label);
        self.is_unidentified &= !has_namesake;
        let by_file_name = sound.iter().filter(|family| self.may_be_of(family)).max_by_key(|family| family.len());
        let mut faces: Vec<_> = self.faces().map(|face| (family_of(&face), look_of(&face))).collect();
        if faces.is_empty() {
            faces.push((None, None));
        }
        for (family, look) in faces {
            let Some(family) = family.as_ref().or(by_file_name) else { continue };
            self.is_unidentified = false;
            let Attributes { width, style, weight } = look.unwrap_or_else(|| self.look_by_file_name());
            let is_same = |face: &FontInfo| (face.width(), face.style(), face.weight()) == (width, style, weight);
            let has_face = collection.family_by_name(family).is_some_and(|family| family.fonts().iter().any(is_same));
            if has_face || (has_namesake && look.is_none()) {
                continue;
            }
            let info = FontInfoOverride {
                family_name: Some(family),
                width: Some(width),
                style: Some(style),
                weight: Some(weight),
                axes: None,
            };
            collection.register_fonts(self.stand_in.clone(), Some(info));
        }
    }

    pub fn is_stood_in_by(&self, font: &Blob<u8>) -> bool {
        self.stand_in.id() == font.id()
    }

    pub fn may_be_of(&self, family: &str) -> bool {
        let family = plain(family);
        let is_in_menus = |face: FontRef<'_>| {
            face.localized_strings(StringId::FAMILY_NAME).any(|name| plain(&name.to_string()) == family)
        };
        !family.is_empty() && (self.label.starts_with(&family) || self.faces().any(is_in_menus))
    }

    pub fn has(&self, letter: char) -> bool {
        self.faces().any(|face| face.charmap().map(letter).is_some())
    }

    /// For the hint about a family that is missing.
    pub fn suspicion(&self) -> String {
        format!("{} It may be this font.", self.warning.message)
    }

    /// For a text that needs it.
    pub fn error(&self) -> Diagnostic {
        let Diagnostic { code, message, hint, .. } = self.warning.clone();
        let fault = Diagnostic::new(code, format!("This text cannot be drawn in its font: {message}"));
        Diagnostic { hint, ..fault.with_severity(Severity::Error) }
    }

    fn faces(&self) -> impl Iterator<Item = FontRef<'_>> {
        FontRef::fonts(self.data.data()).flatten()
    }

    fn look_by_file_name(&self) -> Attributes {
        const WEIGHTS: [(&str, f32); 8] = [
            ("thin", 100.0),
            ("extralight", 200.0),
            ("light", 300.0),
            ("medium", 500.0),
            ("semibold", 600.0),
            ("extrabold", 800.0),
            ("bold", 700.0),
            ("black", 900.0),
        ];
        let upright = self.label.strip_suffix("italic").or(self.label.strip_suffix("oblique"));
        let label = upright.unwrap_or(&self.label);
        let is_named = |(word, weight): &&(&str, f32)| label.ends_with(word) || label.contains(&weight.to_string());
        Attributes {
            weight: WEIGHTS.iter().find(is_named).map_or(FontWeight::NORMAL, |(_, weight)| FontWeight::new(*weight)),
            style: if upright.is_some() { FontStyle::Italic } else { FontStyle::Normal },
            ..Attributes::default()
        }
    }
}

fn family_of(face: &FontRef<'_>) -> Option<String> {
    let names = [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME];
    names.into_iter().find_map(|id| face.localized_strings(id).english_or_first()).map(|name| name.to_string())
}

fn look_of(face: &FontRef<'_>) -> Option<Attributes> {
    face.table_data(Tag::new(b"OS/2"))?;
    let look = face.attributes();
    Some(Attributes {
        width: FontWidth::from_ratio(look.stretch.ratio()),
        style: if look.style == Style::Normal { FontStyle::Normal } else { FontStyle::Italic },
        weight: FontWeight::new(look.weight.value()),
    })
}

/// `ebgaramond12bold` of `EB Garamond 12-Bold`.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
