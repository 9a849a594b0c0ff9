//! Rich text: from markup, through shaping and fitting, to glyph runs.
//!
//! Text is shaped once, in points, at its full size. Everything in it scales together, so trying a smaller size only
//! breaks the same shaped paragraphs into wider lines. parley breaks those of a plain text, and `lines` all others.

mod arc;
mod contour;
mod draw;
mod fit;
mod formatted;
mod hyphens;
mod lines;
pub mod markup;
mod quotes;
mod shape;
mod syllables;

use std::sync::Arc;

use kurbo::Rect;
pub use parley::{FontFeature, Language};

pub use self::arc::Radius;
pub use self::contour::{Contour, Side};
pub use self::fit::{Fit, STEP_PT};
pub use self::formatted::Formatted;
pub use self::quotes::Quotes;
pub use self::shape::Shaped;
pub use self::syllables::Hyphenation;
use crate::paint::fonts::{DEFAULT_FONT, Fonts};
use crate::paint::scene::{Color, Node, Paint};

/// How far superscripts and subscripts lie above the baseline.
pub const SUPERSCRIPT_EM: f64 = 0.35;
pub const SUBSCRIPT_EM: f64 = -0.2;
/// How far an outline with no width of its own reaches beyond the letters.
pub const OUTLINE_EM: f64 = 0.06;

#[derive(Clone, Debug, PartialEq)]
pub struct SpanStyle {
    /// A family, or several parted by commas.
    pub font: Arc<str>,
    pub size_pt: f64,
    /// From 1 to 1000; 400 is regular and 700 bold.
    pub weight: f32,
    pub italic: bool,
    /// 1 is normal, and 0.75 condensed.
    pub width: f32,
    pub small_caps: bool,
    pub color: Color,
    /// The letters are filled with [`BlockStyle::gradient`]. `color` then stands for that, as in an icon.
    pub has_gradient: bool,
    /// Its colour, and how far it reaches beyond the glyph in ems.
    pub outline: Option<(Color, f64)>,
    pub underline: bool,
    pub strike: bool,
    /// Its underline and strike-through are those of letters this many times as large.
    pub rule_scale: f32,
    pub letter_spacing_pt: f64,
    pub word_spacing_pt: f64,
    /// Above the baseline, for superscripts.
    pub rise_pt: f64,
}

pub const WEIGHT_NAMES: [&str; 9] =
    ["Thin", "ExtraLight", "Light", "Regular", "Medium", "SemiBold", "Bold", "ExtraBold", "Black"];

/// 100 for `Thin` up to 900 for `Black`, in any letter case.
pub fn weight_named(name: &str) -> Option<f32> {
    let name = if name.eq_ignore_ascii_case("normal") { "Regular".to_owned() } else { name.replace([' ', '-'], "") };
    WEIGHT_NAMES.iter().position(|known| known.eq_ignore_ascii_case(&name)).map(|place| (place + 1) as f32 * 100.0)
}

impl Default for SpanStyle {
    fn default() -> Self {
        Self {
            font: DEFAULT_FONT.into(),
            size_pt: 12.0,
            weight: 400.0,
            italic: false,
            width: 1.0,
            small_caps: false,
            color: Color::BLACK,
            has_gradient: false,
            outline: None,
            underline: false,
            strike: false,
            rule_scale: 1.0,
            letter_spacing_pt: 0.0,
            word_spacing_pt: 0.0,
            rise_pt: 0.0,
        }
    }
}

/// Art that stands in a line of text.
#[derive(Clone, Debug)]
pub struct Icon {
    pub nodes: Vec<Node>,
    /// The box around the nodes that is fitted into the line.
    pub frame: Rect,
    pub height_em: f64,
    /// Down from its usual place, which is centred on the capital letters.
    pub shift_em: f64,
}

#[derive(Clone, Debug)]
pub enum Span {
    Text(String, SpanStyle),
    Icon(Icon, SpanStyle),
}

/// Text up to a forced line break.
#[derive(Clone, Debug, Default)]
pub struct Paragraph {
    pub spans: Vec<Span>,
    /// How many lists it is inside.
    pub depth: usize,
    /// The bullet or number of a list's entry.
    pub marker: Option<(String, SpanStyle)>,
    /// It follows a `<br>`, so no paragraph spacing comes before it.
    pub continues: bool,
    /// It is an `<hr>`, and has no spans.
    pub divider: Option<SpanStyle>,
}

impl Paragraph {
    pub fn push_text(&mut self, text: &str, style: &SpanStyle) {
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some(Span::Text(last, last_style)) if last_style == style => last.push_str(text),
            _ => self.spans.push(Span::Text(text.to_owned(), style.clone())),
        }
    }
}

/// Text with no markup: a paragraph for each line.
pub fn plain(text: &str, style: &SpanStyle) -> Vec<Paragraph> {
    let paragraph = |line| {
        let mut paragraph = Paragraph::default();
        paragraph.push_text(line, style);
        paragraph
    };
    text.lines().map(paragraph).collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// Left, or right in a right-to-left paragraph.
    #[default]
    Start,
    Left,
    Center,
    Right,
    Justify,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Never,
    /// Each line takes all the words that it can.
    Full,
    Even,
}

/// How a whole text lies in its box.
#[derive(Clone)]
pub struct BlockStyle {
    /// The style where no markup says otherwise.
    pub base: SpanStyle,
    pub align: Align,
    /// The share of the spare height that lies above the text: 0, 0.5 or 1.
    pub valign: f64,
    /// A multiple of the font size. The font's own spacing if none is given.
    pub line_height: Option<f64>,
    pub paragraph_spacing_mm: f64,
    pub wrap: Wrap,
    pub min_size_pt: f64,
    /// How far it is squeezed before it shrinks. 1 is not at all.
    pub min_scale_x: f64,
    pub columns: usize,
    pub column_gap_mm: f64,
    pub arc: Option<Radius>,
    pub features: Vec<FontFeature>,
    /// Small capitals are made where the font has none.
    pub makes_small_caps: bool,
    /// Gives the paint for the box around the letters.
    pub gradient: Option<Arc<dyn Fn(Rect) -> Paint + Send + Sync>>,
    pub hyphenation: Option<Hyphenation>,
    pub quotes: Option<Quotes>,
    /// Picks the forms of the letters that languages share but draw differently, as Chinese and Japanese do.
    pub language: Option<Language>,
}

impl BlockStyle {
    pub fn new(base: SpanStyle) -> Self {
        let min_size_pt = base.size_pt / 2.0;
        Self {
            base,
            align: Align::Start,
            valign: 0.0,
            line_height: None,
            paragraph_spacing_mm: 0.0,
            wrap: Wrap::Full,
            min_size_pt,
            min_scale_x: 1.0,
            columns: 1,
            column_gap_mm: 0.0,
            arc: None,
            features: Vec::new(),
            makes_small_caps: false,
            gradient: None,
            hyphenation: None,
            quotes: None,
            language: None,
        }
    }

    pub fn wraps(&self) -> bool {
        self.wrap != Wrap::Never && self.arc.is_none()
    }
}

/// One line in the built-in font with its baseline at the origin, and its width in mm.
pub fn label(text: &str, size_pt: f64, color: Color) -> (Vec<Node>, f64) {
    let style =
        BlockStyle { wrap: Wrap::Never, ..BlockStyle::new(SpanStyle { size_pt, color, ..SpanStyle::default() }) };
    let mut shaped = Fonts::built_in().shape(plain(&text.replace('\n', " "), &style.base), style);
    let size = shaped.measure(None, size_pt);
    let top = -shaped.first_baseline_mm();
    (shaped.draw(Rect::from_origin_size((0.0, top), size), size_pt, None).nodes, size.width)
}
