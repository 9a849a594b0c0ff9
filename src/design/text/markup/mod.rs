//! The markup of templates and cells. Whatever is not markup prints as typed, and what looks like a slip also warns.

mod emphasis;
mod nesting;
mod tags;

use std::ops::Range;

use self::emphasis::Emphasis;
pub use self::nesting::{emphasis_as_tags, signs};
use self::tags::{Mark, Tag};
use super::{Formatted, Icon, Paragraph, Span, SpanStyle};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::formatting::{Format, Formatting};
use crate::base::limits;

/// What markup asks of the project.
pub trait Icons {
    /// Whether `:name:` is an icon.
    fn has(&mut self, name: &str) -> bool;

    /// An icon's name that `name` may be a slip for.
    fn near(&mut self, name: &str) -> Option<String>;

    /// Nothing if there is nothing to draw.
    fn icon(&mut self, name: &str, style: &SpanStyle) -> Option<Icon>;
}

/// The paragraphs of `source`, and what is wrong with it. Tags may lie `nesting` deep.
pub fn parse(source: Formatted<'_>, icons: &mut dyn Icons, nesting: u64) -> (Vec<Paragraph>, Vec<Diagnostic>) {
    let text = source.text;
    let mut faults = Vec::new();
    let mut marks = tags::scan(text, icons, &mut faults);
    let (switches, left_open) = emphasis::switches(text, marks.iter().map(|(bytes, _)| bytes.clone()));
    if left_open {
        faults.push(unresolved(&format!("A ** or ~~ in {} is not closed", quoted(text)), "Close it after the words."));
    }
    marks.extend(switches.into_iter().map(|switch| (switch.bytes, Mark::Emphasis(switch.emphasis, switch.on))));
    marks.sort_by_key(|(bytes, _)| bytes.start);

    let mut writer = Writer {
        source,
        style: source.base.clone(),
        tags: Vec::new(),
        emphases: [0; 3],
        done: Vec::new(),
        line: Paragraph::default(),
        after_block: false,
    };
    let mut at = 0;
    for (Range { start, end }, mark) in marks {
        writer.text(&text[at..start]);
        writer.mark(mark, icons);
        at = end;
        if writer.tags.len() as u64 > nesting {
            return (Vec::new(), vec![limits::exceeded("nesting", nesting, "tags inside each other")]);
        }
    }
    writer.text(&text[at..]);
    if !writer.line.spans.is_empty() {
        writer.done.push(writer.line);
    }
    (writer.done, faults)
}

/// `text` with tags in place of its formatting.
pub fn with_tags(text: &str, formatting: &Formatting) -> String {
    const TAGS: [(Format, &str); 6] = [
        (Format::BOLD, "b"),
        (Format::ITALIC, "i"),
        (Format::UNDERLINE, "u"),
        (Format::STRIKE, "s"),
        (Format::SUPERSCRIPT, "sup"),
        (Format::SUBSCRIPT, "sub"),
    ];
    let tagged = |(bytes, format): (Range<usize>, Format)| {
        let tags = TAGS.iter().filter(|(one, _)| format.has(*one));
        tags.fold(text[bytes].to_owned(), |inner, (_, tag)| format!("<{tag}>{inner}</{tag}>"))
    };
    formatting.runs(0..text.len()).map(tagged).collect()
}

fn unresolved(what: &str, hint: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::MarkupUnresolved, format!("{what}, so it prints as typed.")).hint(hint)
}

struct Writer<'a> {
    source: Formatted<'a>,
    style: SpanStyle,
    /// The open tags, outermost first. A list's tag counts its entries.
    tags: Vec<Tag<'a>>,
    /// How often each [`Emphasis`] is on.
    emphases: [u32; 3],
    done: Vec<Paragraph>,
    line: Paragraph,
    /// The last thing was a list's tag or a divider, so the white space that lays out the markup is not part of the text.
    after_block: bool,
}

impl<'a> Writer<'a> {
    fn text(&mut self, text: &str) {
        let text = if self.after_block { text.trim_start() } else { text };
        self.after_block &= text.is_empty();
        self.source.write(text, &self.style, &mut self.line);
    }

    fn mark(&mut self, mark: Mark<'a>, icons: &mut dyn Icons) {
        match mark {
            Mark::Break { continues } if self.after_block && !continues => {}
            Mark::Break { continues } => {
                self.end_line(continues);
                self.after_block = false;
            }
            Mark::Icon(name) => {
                self.line.spans.extend(icons.icon(name, &self.style).map(|icon| Span::Icon(icon, self.style.clone())));
                self.after_block = false;
            }
            Mark::Emphasis(emphasis, on) => {
                let count = &mut self.emphases[emphasis as usize];
                *count = if on { *count + 1 } else { count.saturating_sub(1) };
                self.restyle();
            }
            Mark::Entry => {
                self.end_block();
                let sign = match self.tags.iter_mut().rev().find(|tag| tag.is_list()) {
                    Some(Tag::Numbered(count)) => {
                        *count += 1;
                        format!("{count}.")
                    }
                    _ => "•".to_owned(),
                };
                self.line.depth = self.line.depth.max(1);
                self.line.marker = Some((sign, SpanStyle { underline: false, strike: false, ..self.style.clone() }));
            }
            Mark::Divider => {
                self.end_block();
                let divider = Some(self.style.clone());
                self.done.push(Paragraph { depth: self.line.depth, divider, ..Paragraph::default() });
                self.line.continues = false;
            }
            Mark::Escaped(sign) => self.text(sign),
            Mark::EntryEnd => self.end_block(),
            Mark::Open(tag) => {
                self.tags.push(tag);
                self.changed(tag);
            }
            Mark::Close(tag) => {
                if let Some(innermost) = self.tags.iter().rposition(|open| open.is_like(tag)) {
                    self.tags.remove(innermost);
                }
                self.changed(tag);
            }
        }
    }

    fn changed(&mut self, tag: Tag<'_>) {
        if tag.is_list() { self.end_block() } else { self.restyle() }
    }

    fn end_line(&mut self, continues: bool) {
        let next = Paragraph { depth: self.line.depth, continues, ..Paragraph::default() };
        self.done.push(std::mem::replace(&mut self.line, next));
    }

    fn end_block(&mut self) {
        if !self.line.spans.is_empty() {
            self.end_line(false);
        }
        self.line.depth = self.tags.iter().filter(|tag| tag.is_list()).count();
        self.line.marker = None;
        self.after_block = true;
    }

    fn restyle(&mut self) {
        let on = |emphasis: Emphasis| self.emphases[emphasis as usize] > 0;
        let emphases = [(Emphasis::Bold, Tag::Bold), (Emphasis::Italic, Tag::Italic), (Emphasis::Strike, Tag::Strike)];
        let mut style = self.source.base.clone();
        let emphasised = emphases.into_iter().filter(|(emphasis, _)| on(*emphasis)).map(|(_, tag)| tag);
        // Bold inside bold is no bolder.
        let is_bold = |tag: &Tag<'_>| matches!(tag, Tag::Bold);
        let tags = self.tags.iter().copied().chain(emphasised);
        let bold = tags.clone().find(is_bold);
        tags.filter(|tag| !is_bold(tag)).chain(bold).for_each(|tag| tag.apply(&mut style));
        self.style = style;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Stamina;

    impl Icons for Stamina {
        fn has(&mut self, name: &str) -> bool {
            name == "stamina"
        }

        fn near(&mut self, name: &str) -> Option<String> {
            crate::base::diagnostic::nearest(name, ["stamina"]).map(str::to_owned)
        }

        fn icon(&mut self, _: &str, _: &SpanStyle) -> Option<Icon> {
            Some(Icon { nodes: Vec::new(), frame: kurbo::Rect::new(0.0, 0.0, 1.0, 1.0), height_em: 1.0, shift_em: 0.0 })
        }
    }

    /// The text with each span's style written before it, and the number of warnings.
    fn read(text: &str) -> (String, usize) {
        let source = Formatted { text, formatting: &Default::default(), base: &SpanStyle::default() };
        let (paragraphs, faults) = parse(source, &mut Stamina, 64);
        let span = |span: &Span| match span {
            Span::Icon(..) => "◆".to_owned(),
            Span::Text(text, style) if *style == SpanStyle::default() => text.clone(),
            Span::Text(text, style) => {
                let flags =
                    [(style.weight > 400.0, "b"), (style.italic, "i"), (style.underline, "u"), (style.strike, "s")];
                let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
                let size = if style.size_pt == 12.0 { String::new() } else { style.size_pt.to_string() };
                format!("[{flags}{size}:{text}]")
            }
        };
        let line = |paragraph: &Paragraph| {
            let marker = paragraph.marker.as_ref().map_or("", |(sign, _)| sign);
            format!("{}{marker}{}", ">".repeat(paragraph.depth), paragraph.spans.iter().map(span).collect::<String>())
        };
        (paragraphs.iter().map(line).collect::<Vec<_>>().join("|"), faults.len())
    }

    #[test]
    fn markup_styles_the_words_between_its_signs() {
        for (typed, expected) in [
            ("**Guard.** Draw *one*", "[b:Guard.] Draw [i:one]"),
            ("__a__ _b_ ~~c~~", "[b:a] [i:b] [s:c]"),
            ("***a*** **b *c* d**", "[bi:a] [b:b ][bi:c][b: d]"),
            (r"\*a\* <strong>b</strong>", "*a* [b:b]"),
            ("**a*b*c**", "[b:a][bi:b][b:c]"),
            ("<B>a<i>b</b>c</I><u>d</u>", "[b:a][bi:b][i:c][u:d]"),
            ("<size=20>a<size=-2>b</size></size>", "[20:a][18:b]"),
            ("2:stamina::stamina:.<img=x>", "2◆◆.◆"),
            ("a<br>b<br/>c\\nd\r\ne\n\nf", "a|b|c|d|e||f"),
            ("Pick:\n<ol>\n <li>a</li>\n <li>b<ul><li>c</ul></ol>\nEnd", "Pick:|>1.a|>2.b|>>•c|End"),
        ] {
            assert_eq!(read(typed), (expected.to_owned(), 0), "{typed}");
        }
    }

    #[test]
    fn prose_prints_as_typed() {
        for typed in [
            "HP < 3 & 2 * 3",
            "Deal <3 & \"draw\" 2 * 2",
            "a_b_c",
            "10:30:00",
            "1. Draw",
            "# 4",
            "2*3*4",
            "Power */* and 5* or 6*",
            "I love ____ and ____.",
            "<Name> says: hello: a<b and c>d",
            "~3 or ~4",
            "Toughness 3*. Flying* and a:bcd:e",
        ] {
            assert_eq!(read(typed), (typed.to_owned(), 0));
        }
    }

    #[test]
    fn a_slip_prints_as_typed_and_warns() {
        for typed in
            [":stamnia:", "1 :gold:", "a&nbsp;b", "<p>", "<b>open", "shut</i>", "{{x}}", "**Guard* it", "<colour=red>a"]
        {
            let (shown, warnings) = read(typed);
            assert!(warnings > 0 && (shown == typed || typed.starts_with("**")), "{typed} gave {shown}");
        }
        assert_eq!(read("<color=redd>a</color>").0, "<color=redd>a</color>");
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn no_markup_loses_a_letter(text in r"([*_~:<>/ é\n]|<b>|</b>|<ul>|</ul>|<li>|\{\{|\}\}){0,24}") {
            proptest::prop_assert_eq!(read(&text).0.matches('é').count(), text.matches('é').count());
        }
    }
}
