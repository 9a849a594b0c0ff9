//! A paragraph's spans as one string, with runs of styles and boxes for the icons.

use std::borrow::Cow;
use std::sync::LazyLock;

use parley::{InlineBox, InlineBoxKind, VerticalAlign};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::{CAPITALS_MIDDLE_EM, OBJECT};
use crate::design::text::{Icon, Span, SpanStyle, hyphens};

/// parley counts a paragraph's styles in 16 bits.
const MOST_STYLES: usize = 60_000;

/// Characters that are meant to be seen as coloured pictures, with what joins and modifies them.
static EMOJI: LazyLock<Regex> = LazyLock::new(|| {
    let one = r"(?:\p{Emoji}\x{fe0f}\x{20e3}?|\p{Emoji_Modifier_Base}\p{Emoji_Modifier}|\p{Emoji_Presentation})";
    Regex::new(&format!(r"(?:{one}(?:\x{{200d}}\p{{Emoji}}\x{{fe0f}}?|[\x{{e0020}}-\x{{e007f}}])*)+")).expect("valid")
});

/// A paragraph in the form that parley takes.
#[derive(Default)]
pub struct Flat {
    pub text: String,
    pub styles: Vec<SpanStyle>,
    /// Where each style ends, and whether its text is emoji.
    pub runs: Vec<(usize, bool)>,
    pub icons: Vec<Icon>,
    pub boxes: Vec<InlineBox>,
    /// The style that no line is lower than, if not the smallest.
    pub strut: Option<SpanStyle>,
}

impl Flat {
    pub fn of(spans: Vec<Span>, base: &SpanStyle) -> Self {
        let mut flat = Self::default();
        for span in spans {
            match span {
                Span::Text(text, style) if text.is_ascii() => flat.push(&printable(&text), &style, false),
                Span::Text(text, style) => {
                    let text: String = hyphens::without_ligatures(&printable(&text)).nfc().collect();
                    let mut start = 0;
                    // Compiling the pattern takes a while, so text with nothing from the symbol blocks goes round it.
                    let has_symbols = text.contains(
                        |letter| matches!(letter, '\u{231a}'..='\u{2b55}' | '\u{fe0f}' | '\u{1f000}'..='\u{1ffff}'),
                    );
                    for emoji in has_symbols.then(|| EMOJI.find_iter(&text)).into_iter().flatten() {
                        flat.push(&text[start..emoji.start()], &style, false);
                        flat.push(emoji.as_str(), &style, true);
                        start = emoji.end();
                    }
                    flat.push(&text[start..], &style, false);
                }
                Span::Icon(icon, style) => flat.push_icon(icon, &style),
            }
        }
        if flat.text.is_empty() {
            // An empty paragraph still takes a line.
            flat.push(" ", base, false);
        }
        flat
    }

    /// The letters that are meant as pictures, without what only joins or marks them.
    pub fn emoji(&self) -> impl Iterator<Item = char> {
        let starts = [0].into_iter().chain(self.runs.iter().map(|(end, _)| *end));
        let runs = starts.zip(&self.runs).filter(|(_, (_, is_emoji))| *is_emoji);
        let letters = runs.flat_map(|(start, (end, _))| self.text[start..*end].chars());
        letters.filter(|letter| !matches!(letter, '\u{200d}' | '\u{fe0f}'))
    }

    pub fn push(&mut self, text: &str, style: &SpanStyle, is_emoji: bool) {
        self.text.push_str(text);
        match self.runs.last_mut() {
            _ if text.is_empty() => {}
            Some(last)
                if (self.styles.last() == Some(style) && last.1 == is_emoji) || self.styles.len() >= MOST_STYLES =>
            {
                last.0 = self.text.len();
            }
            _ => {
                self.styles.push(style.clone());
                self.runs.push((self.text.len(), is_emoji));
            }
        }
    }

    pub fn push_icon(&mut self, icon: Icon, style: &SpanStyle) {
        let height = icon.height_em * style.size_pt;
        self.boxes.push(InlineBox {
            id: self.icons.len() as u64,
            kind: InlineBoxKind::InFlow,
            index: self.text.len(),
            width: (height * icon.frame.width() / icon.frame.height()) as f32,
            height: height as f32,
            baseline: Some((height / 2.0 + (CAPITALS_MIDDLE_EM - icon.shift_em) * style.size_pt) as f32),
            vertical_align: VerticalAlign::BASELINE,
        });
        self.icons.push(icon);
        self.push(OBJECT.encode_utf8(&mut [0; 3]), style, false);
    }
}

/// Control characters have no glyph.
fn printable(text: &str) -> Cow<'_, str> {
    let unprintable = |letter: char| letter.is_control() || matches!(letter, OBJECT | '\u{feff}');
    if text.contains(unprintable) { text.replace('\t', " ").replace(unprintable, "").into() } else { text.into() }
}
