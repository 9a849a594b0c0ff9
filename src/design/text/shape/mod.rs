//! Paragraphs to parley layouts.

mod flat;
mod font_choice;
mod small_caps;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use parley::setting::Tag;
use parley::{
    BaseDirection, FontContext, FontFamily, FontFamilyName, FontFeature, FontFeatures, Layout, LayoutContext,
    LineBreakContext, LineHeight, TextStyle,
};

use self::flat::Flat;
use self::font_choice::{Borrowed, families, invalid_font, look_of, read_face_name};
use super::hyphens::SOFT_HYPHEN;
use super::lines::Piece;
use super::syllables::with_soft_hyphens;
use super::{BlockStyle, Contour, Fonts, Icon, Paragraph, Span, SpanStyle};
use crate::base::diagnostic::Diagnostic;
use crate::paint::fonts::no_glyph;
use crate::paint::scene::Color;

/// What stands for an icon in a paragraph's text.
const OBJECT: char = '\u{fffc}';
/// Half the height of a capital letter, on which icons are centred.
pub(super) const CAPITALS_MIDDLE_EM: f64 = 0.35;

/// A text that is ready to be measured, fitted and drawn.
pub struct Shaped {
    pub(super) fonts: Arc<Fonts>,
    pub(super) style: BlockStyle,
    pub(super) blocks: Vec<Block>,
    /// The shapes that it follows, from the top left corner of its box.
    pub contours: Vec<Contour>,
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
    pub divider: Option<SpanStyle>,
    /// Empty until its lines are to be set one by one.
    pub pieces: Vec<Piece>,
}

impl Block {
    /// What its indent leaves of a stretch in mm. `unit_mm` is the width of one of its points.
    pub fn indented(&self, span: Range<f64>, unit_mm: f64) -> Range<f64> {
        let indent = self.indent_pt * unit_mm;
        if self.layout.is_rtl() { span.start..span.end - indent } else { span.start + indent..span.end }
    }
}

impl Fonts {
    pub fn shape(self: &Arc<Self>, mut paragraphs: Vec<Paragraph>, style: BlockStyle) -> Shaped {
        if let Some(quotes) = style.quotes {
            quotes.apply(&mut paragraphs);
        }
        if let Some(language) = style.hyphenation.filter(|_| style.wraps()) {
            for span in paragraphs.iter_mut().flat_map(|paragraph| &mut paragraph.spans) {
                if let Span::Text(text, _) = span {
                    *text = with_soft_hyphens(text, language);
                }
            }
        }
        let mut shaped =
            Shaped { fonts: self.clone(), style, blocks: Vec::new(), contours: Vec::new(), missing: Vec::new() };
        for Paragraph { spans, depth, marker, continues, divider } in paragraphs {
            let block = shaped.block(spans, None);
            let direction = if block.layout.is_rtl() { BaseDirection::Rtl } else { BaseDirection::Ltr };
            let marker =
                marker.map(|(text, style)| Box::new(shaped.block(vec![Span::Text(text, style)], Some(direction))));
            let indent_pt = depth as f64 * 1.5 * shaped.style.base.size_pt;
            shaped.blocks.push(Block { marker, indent_pt, continues, divider, ..block });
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
        let missing_before = self.missing.len();
        let mut layout = fonts.with_shaper(|shaper| {
            flat.styles.iter_mut().for_each(|style| read_face_name(&mut shaper.own, style));
            self.layout_in_any_fonts(&flat, direction, shaper)
        });
        let lacking =
            if self.style.makes_small_caps { small_caps::lacking(&layout, &flat.text, &fonts) } else { Vec::new() };
        if !lacking.is_empty() {
            let typed;
            (flat, typed) = flat.with_made_capitals(&lacking, self.style.language.as_ref().map(|tag| tag.language()));
            self.missing.truncate(missing_before);
            layout = fonts.with_shaper(|shaper| self.layout_in_any_fonts(&flat, direction, shaper));
            flat.text = typed;
        }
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
        Block {
            layout,
            text: text.into(),
            styles,
            icons,
            indent_pt: 0.0,
            marker: None,
            continues: false,
            hyphens,
            kept_free: Vec::new(),
            divider: None,
            pieces: Vec::new(),
        }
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
        if let Some(strut) = &flat.strut {
            builder.push_style(self.text_style(strut, borrowed, false, 0));
        } else if let Some((index @ 1.., style)) = smallest {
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
        let mut features = Cow::from(&self.style.features);
        if style.small_caps {
            features.to_mut().push(FontFeature::new(Tag::new(&small_caps::FEATURE.to_be_bytes()), 1));
        }
        TextStyle {
            font_family: FontFamily::List(names.into_iter().map(|name| FontFamilyName::Named(name.into())).collect()),
            font_size: style.size_pt as f32,
            font_weight: look.weight,
            font_style: look.style,
            font_width: look.width,
            font_features: FontFeatures::List(features),
            locale: self.style.language,
            brush: index as u32,
            line_height: line_height.unwrap_or_default(),
            letter_spacing: style.letter_spacing_pt as f32,
            word_spacing: style.word_spacing_pt as f32,
            ..TextStyle::default()
        }
    }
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
