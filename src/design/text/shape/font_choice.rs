//! Which fonts a paragraph is set in, and what it asks for that none has.

use fontique::Attributes;
use parley::{BaseDirection, FontContext, FontFeature, FontStyle, FontWeight, FontWidth, Layout};
use skrifa::Tag;

use super::{Flat, Missing, Shaped};
use crate::base::diagnostic::Diagnostic;
use crate::design::text::{DEFAULT_FONT, Fonts, SpanStyle, weight_named};
use crate::paint::fonts::Shaper;

/// These ask for what most fonts do unasked, and so do not list.
const USUAL_FEATURES: [&[u8; 4]; 6] = [b"kern", b"liga", b"clig", b"calt", b"lnum", b"tnum"];

/// The system's families that a text may use, besides those that it names and those for its scripts.
#[derive(Default)]
pub(super) struct Borrowed<'a> {
    pub emoji: &'a [String],
    pub symbols: Vec<String>,
}

impl Shaped {
    /// In the project's and the built-in fonts if they will do, as listing the system's is slow.
    pub(super) fn layout_in_any_fonts(
        &mut self,
        flat: &Flat,
        direction: Option<BaseDirection>,
        shaper: &mut Shaper,
    ) -> Layout<u32> {
        let fonts = self.fonts.clone();
        if flat.styles.iter().all(|style| has_family(&mut shaper.own, style)) {
            let layout = self.layout(flat, direction, &Borrowed::default(), &mut shaper.layouts, &mut shaper.own);
            let lacking = missing_letters(&layout, &flat.text);
            if lacking.is_empty() && flat.emoji().all(|emoji| fonts.has_emoji(emoji, &mut shaper.own)) {
                return layout;
            }
            let invalid = lacking.into_iter().find_map(|letter| fonts.fault_of_letter(letter));
            self.missing.extend(invalid.map(|fault| Missing::Invalid(fault.into())));
        }

        let system = fonts.system_fonts();
        let context = fonts.system(&mut shaper.with_system);
        let absent = flat.styles.iter().filter(|style| !has_family(context, style));
        self.missing.extend(absent.map(|style| Missing::Family(style.font.clone())));
        let mut borrowed = Borrowed { emoji: &system.emoji, symbols: Vec::new() };
        let mut layout = self.layout(flat, direction, &borrowed, &mut shaper.layouts, context);
        let lacking = missing_letters(&layout, &flat.text);
        borrowed.symbols.extend(lacking.into_iter().filter_map(|letter| system.family_with(letter, context)));
        if !borrowed.symbols.is_empty() {
            layout = self.layout(flat, direction, &borrowed, &mut shaper.layouts, context);
        }
        self.missing.extend(missing_letters(&layout, &flat.text).into_iter().take(5).map(Missing::Glyph));
        layout
    }

    /// The first feature that is turned on, but that none of the fonts of its letters and digits has.
    pub fn lacking_feature(&self) -> Option<Tag> {
        let mut turned_on = self.style.features.iter().filter(|feature| feature.value > 0);
        let has = |tag: Tag| {
            let mut faces = self.blocks.iter().flat_map(|block| {
                let runs = block.layout.lines().flat_map(|line| line.runs());
                let lettered = runs.filter(|run| block.text[run.text_range()].contains(char::is_alphanumeric));
                lettered.map(|run| self.fonts.face(run.font(), &run.synthesis()))
            });
            faces.next().is_none_or(|first| first.has_feature(tag) || faces.any(|face| face.has_feature(tag)))
        };
        let lacking = |feature: &FontFeature| {
            let name = feature.tag.to_bytes();
            Some(Tag::new(&name)).filter(|tag| !USUAL_FEATURES.contains(&&name) && !has(*tag))
        };
        turned_on.find_map(lacking)
    }
}

pub(super) fn families(style: &SpanStyle) -> impl Iterator<Item = &str> {
    style.font.split(',').map(|name| name.trim().trim_matches(['"', '\''])).chain([DEFAULT_FONT])
}

pub(super) fn look_of(style: &SpanStyle) -> Attributes {
    let slope = if style.italic { FontStyle::Italic } else { FontStyle::Normal };
    Attributes::new(FontWidth::from_ratio(style.width), slope, FontWeight::new(style.weight))
}

/// The error for a text that asks for an invalid font, or that has a letter from the stand-in for one.
pub(super) fn invalid_font(fonts: &Fonts, flat: &Flat, layout: &Layout<u32>) -> Option<Diagnostic> {
    let fault = |style: &SpanStyle| {
        let find = |(place, family)| Some((place, fonts.nearest(family, look_of(style))?));
        let (place, font) = families(style).enumerate().find_map(find)?;
        let named = style.font.split(',').count();
        // If the list has no font at all, the family is reported as missing.
        let first = families(style).next().filter(|_| (1..named).contains(&place));
        fonts.fault_of(&font.data).or_else(|| fonts.passed_over(first?))
    };
    let asked_for = flat.styles.iter().find_map(fault);
    asked_for.or_else(|| layout.lines().flat_map(|line| line.runs()).find_map(|run| fonts.fault_of(run.font())))
}

fn has_family(context: &mut FontContext, style: &SpanStyle) -> bool {
    let named = style.font.split(',').count();
    families(style).take(named).any(|name| context.collection.family_id(name).is_some())
}

/// Font menus list a face as `Lato Black Italic`. That is the family Lato, with a weight and a slope.
pub(super) fn read_face_name(context: &mut FontContext, style: &mut SpanStyle) {
    let mut face = style.clone();
    while let Some((family, word)) = face.font.clone().rsplit_once([' ', '-']).filter(|_| !has_family(context, &face)) {
        let upright = word.strip_suffix("Italic").or(word.strip_suffix("italic"));
        match (weight_named(upright.unwrap_or(word)), upright) {
            // Bold that is asked for besides, as by `**` in Lato Light, still shows.
            (Some(weight), _) => face.weight = if style.weight >= 700.0 { weight.max(style.weight) } else { weight },
            (None, Some("")) => {}
            _ => return,
        }
        face.font = family.into();
        face.italic |= upright.is_some();
    }
    if has_family(context, &face) {
        *style = face;
    }
}

fn missing_letters(layout: &Layout<u32>, text: &str) -> Vec<char> {
    let mut missing = Vec::new();
    for run in layout.lines().flat_map(|line| line.runs()) {
        for cluster in run.clusters().filter(|cluster| cluster.glyphs().any(|glyph| glyph.id == 0)) {
            missing.extend(text[cluster.text_range()].chars().next().filter(|letter| !missing.contains(letter)));
            if missing.len() > 16 {
                return missing;
            }
        }
    }
    missing
}
