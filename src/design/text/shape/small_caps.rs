//! Small capitals that are made from a font's capitals, where it has none of its own.

use std::ops::Range;

use parley::Layout;
use skrifa::{MetadataProvider, Tag};

use super::{Flat, OBJECT};
use crate::design::text::SpanStyle;
use crate::design::text::hyphens::{NON_JOINER, SOFT_HYPHEN};
use crate::paint::fonts::Fonts;

pub const FEATURE: Tag = Tag::new(b"smcp");
/// Of the capitals' size. They are then a little higher than the small letters, as drawn ones are.
const SCALE: f64 = 0.78;

/// The bytes of the small letters that came out as such, in order.
pub fn lacking(layout: &Layout<u32>, text: &str, fonts: &Fonts) -> Vec<Range<usize>> {
    let mut lacking = Vec::new();
    for run in layout.lines().flat_map(|line| line.runs()) {
        let font = fonts.face(run.font(), &run.synthesis());
        let Some(face) = font.face() else { continue };
        let has_some = font.has_feature(FEATURE);
        let usual_glyphs = face.charmap();
        for cluster in run.clusters() {
            let letter = text[cluster.text_range()].chars().next().filter(|letter| letter.is_lowercase());
            let Some(letter) = letter else { continue };
            // A font may have them for one script and not for another.
            let usual = usual_glyphs.map(letter).map(|id| id.to_u32());
            if !has_some || cluster.glyphs().any(|glyph| Some(glyph.id) == usual) {
                lacking.push(cluster.text_range());
            }
        }
    }
    lacking.sort_by_key(|bytes| bytes.start);
    lacking
}

impl Flat {
    /// With smaller capitals at these bytes. Also gives the text to be found in a PDF, which has the same bytes for each
    /// letter, and keeps the small ones where it can.
    pub(super) fn with_made_capitals(self, lacking: &[Range<usize>], language: Option<&str>) -> (Self, String) {
        let strut = self.styles.iter().min_by(|one, other| one.size_pt.total_cmp(&other.size_pt)).cloned();
        let mut made = Self { strut, ..Self::default() };
        let mut typed = String::new();
        let mut icons = self.icons.into_iter();
        let mut lacking = lacking.iter().peekable();
        let mut start = 0;
        for (style, &(end, is_emoji)) in self.styles.iter().zip(&self.runs) {
            let smaller = smaller(style);
            let mut is_made = false;
            for (offset, letter) in self.text[start..end].char_indices() {
                let at = start + offset;
                let as_typed = &self.text[at..at + letter.len_utf8()];
                while lacking.next_if(|bytes| bytes.end <= at).is_some() {}
                // What is unseen keeps the size before it, or the letters around it would not be kerned.
                if !matches!(letter, NON_JOINER | SOFT_HYPHEN) {
                    is_made = lacking.peek().is_some_and(|bytes| bytes.contains(&at));
                }
                if is_made {
                    let capital = capital(letter, language);
                    let is_alike = capital.len() == as_typed.len() && capital.chars().count() == 1;
                    typed.push_str(if is_alike { as_typed } else { &capital });
                    made.push(&capital, &smaller, is_emoji);
                    continue;
                }
                typed.push(letter);
                match (letter == OBJECT).then(|| icons.next()).flatten() {
                    Some(icon) => made.push_icon(icon, style),
                    None => made.push(as_typed, style, is_emoji),
                }
            }
            start = end;
        }
        (made, typed)
    }
}

fn smaller(style: &SpanStyle) -> SpanStyle {
    let outline = style.outline.map(|(color, reach_em)| (color, reach_em / SCALE));
    SpanStyle {
        size_pt: style.size_pt * SCALE,
        outline,
        rule_scale: SCALE.recip() as f32,
        small_caps: false,
        ..style.clone()
    }
}

fn capital(letter: char, language: Option<&str>) -> String {
    match (letter, language) {
        ('i', Some("tr" | "az")) => "İ".to_owned(),
        _ => letter.to_uppercase().collect(),
    }
}
