//! Paragraphs to parley layouts.

mod font_choice;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use parley::{
    BaseDirection, FontContext, FontFamily, FontFamilyName, FontFeatures, InlineBox, InlineBoxKind, Layout,
    LayoutContext, LineBreakContext, LineHeight, TextStyle, VerticalAlign,
};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use self::font_choice::{Borrowed, families, invalid_font, look_of, read_face_name};
use super::hyphens::{self, SOFT_HYPHEN};
use super::{BlockStyle, Fonts, Icon, Paragraph, Span, SpanStyle};
use crate::base::diagnostic::Diagnostic;
use crate::paint::fonts::no_glyph;
use crate::paint::scene::Color;

/// What stands for an icon in a paragraph's text.
const OBJECT: char = '\u{fffc}';
/// Half the height of a capital letter, on which icons are centred.
const ICON_MIDDLE_EM: f64 = 0.35;
/// parley counts a paragraph's styles in 16 bits.
const MOST_STYLES: usize = 60_000;

/// Characters that are meant to be seen as coloured pictures, with what joins and modifies them.
static EMOJI: LazyLock<Regex> = LazyLock::new(|| {
    let one = r"(?:\p{Emoji}\x{fe0f}\x{20e3}?|\p{Emoji_Modifier_Base}\p{Emoji_Modifier}|\p{Emoji_Presentation})";
    Regex::new(&format!(r"(?:{one}(?:\x{{200d}}\p{{Emoji}}\x{{fe0f}}?|[\x{{e0020}}-\x{{e007f}}])*)+")).expect("valid")
});

/// A text that is ready to be measured, fitted and drawn.
pub struct Shaped {
    pub(super) fonts: Arc<Fonts>,
    pub(super) style: BlockStyle,
    pub(super) blocks: Vec<Block>,
    /// In the order of the text.
    pub missing: Vec<Missing>,
}

/// What a text asks for, and no font has.
pub enum Missing {
    /// As [`SpanStyle::font`] names it.
    Family(Arc<str>),
    Glyph(char),
    /// Its font is in the project, but cannot be used.
    Invalid(Box<Diagnostic>),
}

impl Missing {
    pub fn is_family(&self, name: &str) -> bool {
        matches!(self, Self::Family(family) if **family == *name)
    }

    pub fn warning(&self, fonts: &Fonts) -> Diagnostic {
        match self {
            Self::Family(family) => fonts.missing(family),
            Self::Glyph(letter) => no_glyph(*letter),
            Self::Invalid(fault) => Diagnostic::clone(fault),
        }
    }
}

/// One paragraph, in points at full size.
pub(super) struct Block {
    pub layout: Layout<u32>,
    pub text: Arc<str>,
    /// By the brush of a run.
    pub styles: Vec<SpanStyle>,
    /// By the id of an inline box.
    pub icons: Vec<Icon>,
    pub indent_pt: f64,
    pub marker: Option<Box<Block>>,
    pub continues: bool,
    /// For each style that has a soft hyphen: where its text ends, and the hyphen that shows at a break.
    pub hyphens: Vec<(usize, Block)>,
    /// By line, the room that wrapping kept for a hyphen.
    pub kept_free: Vec<f32>,
}

/// A paragraph in the form that parley takes.
#[derive(Default)]
struct Flat {
    text: String,
    styles: Vec<SpanStyle>,
    /// Where each style ends, and whether its text is emoji.
    runs: Vec<(usize, bool)>,
    icons: Vec<Icon>,
    boxes: Vec<InlineBox>,
}

impl Fonts {
    pub fn shape(self: &Arc<Self>, paragraphs: Vec<Paragraph>, style: BlockStyle) -> Shaped {
        let mut shaped = Shaped { fonts: self.clone(), style, blocks: Vec::new(), missing: Vec::new() };
        for Paragraph { spans, depth, marker, continues } in paragraphs {
            let block = shaped.block(spans, None);
            let direction = if block.layout.is_rtl() { BaseDirection::Rtl } else { BaseDirection::Ltr };
            let marker =
                marker.map(|(text, style)| Box::new(shaped.block(vec![Span::Text(text, style)], Some(direction))));
            let indent_pt = depth as f64 * 1.5 * shaped.style.base.size_pt;
            shaped.blocks.push(Block { marker, indent_pt, continues, ..block });
        }
        shaped
    }
}

impl Shaped {
    pub fn size_pt(&self) -> f64 {
        self.style.base.size_pt
    }

    pub fn color(&self) -> Color {
        self.style.base.color
    }

    fn block(&mut self, spans: Vec<Span>, direction: Option<BaseDirection>) -> Block {
        let mut flat = Flat::of(spans, &self.style.base);
        let fonts = self.fonts.clone();
        let layout = fonts.with_shaper(|shaper| {
            flat.styles.iter_mut().for_each(|style| read_face_name(&mut shaper.own, style));
            self.layout_in_any_fonts(&flat, direction, shaper)
        });
        if !fonts.unreadable.is_empty() {
            self.missing.extend(invalid_font(&fonts, &flat, &layout).map(|fault| Missing::Invalid(fault.into())));
        }
        let Flat { text, styles, runs, icons, .. } = flat;
        let mut hyphens = Vec::new();
        let mut start = 0;
        for (style, &(end, _)) in styles.iter().zip(&runs) {
            if text[std::mem::replace(&mut start, end)..end].contains(SOFT_HYPHEN) {
                hyphens.push((end, self.block(vec![Span::Text("-".into(), style.clone())], None)));
            }
        }
        let text = text.into();
        let kept_free = Vec::new();
        Block { layout, text, styles, icons, indent_pt: 0.0, marker: None, continues: false, hyphens, kept_free }
    }

    fn layout(
        &self,
        flat: &Flat,
        direction: Option<BaseDirection>,
        borrowed: &Borrowed<'_>,
        layouts: &mut LayoutContext<u32>,
        context: &mut FontContext,
    ) -> Layout<u32> {
        let mut builder = layouts.style_run_builder(context, &flat.text, 1.0, false);
        builder.set_line_break_override(Some(&may_break));
        if let Some(direction) = direction {
            builder.set_base_direction(direction);
        }
        // No line is lower than the first style, so a large initial must not be that.
        let smallest =
            flat.styles.iter().enumerate().min_by(|(_, one), (_, other)| one.size_pt.total_cmp(&other.size_pt));
        if let Some((index @ 1.., style)) = smallest {
            builder.push_style(self.text_style(style, borrowed, false, index));
        }
        let mut start = 0;
        for (index, (style, &(end, is_emoji))) in flat.styles.iter().zip(&flat.runs).enumerate() {
            let pushed = builder.push_style(self.text_style(style, borrowed, is_emoji, index));
            builder.push_style_run(pushed, start..end);
            start = end;
        }
        flat.boxes.iter().for_each(|icon| builder.push_inline_box(icon.clone()));
        let mut layout = builder.build(&flat.text);
        layout.break_all_lines(None);
        layout
    }

    fn text_style<'a>(
        &'a self,
        style: &'a SpanStyle,
        borrowed: &'a Borrowed<'_>,
        is_emoji: bool,
        index: usize,
    ) -> TextStyle<'a, 'a, u32> {
        let emoji = self.fonts.emoji.iter().chain(borrowed.emoji).map(String::as_str);
        let letters = families(style).chain(self.fonts.fallbacks.iter().map(String::as_str));
        let mut names: Vec<&str> =
            if is_emoji { emoji.chain(letters).collect() } else { letters.chain(emoji).collect() };
        names.extend(borrowed.symbols.iter().map(String::as_str));
        let line_height = self.style.line_height.map(|multiple| LineHeight::FontSizeRelative(multiple as f32));
        let look = look_of(style);
        TextStyle {
            font_family: FontFamily::List(names.into_iter().map(|name| FontFamilyName::Named(name.into())).collect()),
            font_size: style.size_pt as f32,
            font_weight: look.weight,
            font_style: look.style,
            font_width: look.width,
            font_features: if style.small_caps { FontFeatures::Source("'smcp'".into()) } else { FontFeatures::empty() },
            locale: self.style.language,
            brush: index as u32,
            line_height: line_height.unwrap_or_default(),
            letter_spacing: style.letter_spacing_pt as f32,
            word_spacing: style.word_spacing_pt as f32,
            ..TextStyle::default()
        }
    }
}

impl Flat {
    fn of(spans: Vec<Span>, base: &SpanStyle) -> Self {
        let mut flat = Self::default();
        for span in spans {
            match span {
                Span::Text(text, style) if text.is_ascii() => flat.push(&printable(&text), &style, false),
                Span::Text(text, style) => {
                    let text: String = hyphens::without_ligatures(&printable(&text)).nfc().collect();
                    let mut start = 0;
                    // Compiling the pattern takes a while, so text with nothing from the symbol blocks goes round it.
                    let has_symbols =
                        text.contains(|letter| matches!(letter, '\u{231a}'..='\u{2b55}' | '\u{fe0f}' | '\u{1f000}'..));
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
    fn emoji(&self) -> impl Iterator<Item = char> {
        let starts = [0].into_iter().chain(self.runs.iter().map(|(end, _)| *end));
        let runs = starts.zip(&self.runs).filter(|(_, (_, is_emoji))| *is_emoji);
        let letters = runs.flat_map(|(start, (end, _))| self.text[start..*end].chars());
        letters.filter(|letter| !matches!(letter, '\u{200d}' | '\u{fe0f}'))
    }

    fn push(&mut self, text: &str, style: &SpanStyle, is_emoji: bool) {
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

    fn push_icon(&mut self, icon: Icon, style: &SpanStyle) {
        let height = icon.height_em * style.size_pt;
        self.boxes.push(InlineBox {
            id: self.icons.len() as u64,
            kind: InlineBoxKind::InFlow,
            index: self.text.len(),
            width: (height * icon.frame.width() / icon.frame.height()) as f32,
            height: height as f32,
            baseline: Some((height / 2.0 + (ICON_MIDDLE_EM - icon.shift_em) * style.size_pt) as f32),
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

/// An icon holds on to the word or icon that it touches and the number before it, and `+1/+1` stays whole. So does the
/// punctuation that French sets off with a space.
fn may_break(at: LineBreakContext) -> Option<bool> {
    let is_word = |letter: char| letter == OBJECT || (letter < '\u{2e80}' && !letter.is_whitespace());
    let counts_icon =
        at.after == OBJECT && at.before == ' ' && at.before_before.is_some_and(|digit| digit.is_ascii_digit());
    let is_set_off = at.before == ' ' && (at.before_before == Some('«') || ":;!?»%".contains(at.after));
    if counts_icon
        || is_set_off
        || (at.before == OBJECT && is_word(at.after))
        || (at.after == OBJECT && is_word(at.before))
    {
        return Some(false);
    }
    parley::CHROMIUM_LINE_BREAK_OVERRIDE(at)
}
