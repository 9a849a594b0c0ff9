//! Lays out a card for columns whose roles are known. Only the frame is coloured and all else is ink, paper or white,
//! so that one value changes the look of a card.

use serde_json::{Value, json};

use super::columns::{Column, MOST_COLOURS, Role};
use super::writer::COMMENT;
use crate::base::project::extension;

/// White text on each of these has a contrast of at least 4.5 to 1.
const FRAMES: [(&str, &str); MOST_COLOURS] = [
    ("blue", "#28598c"),
    ("red", "#a3352d"),
    ("green", "#2f6f47"),
    ("purple", "#62428f"),
    ("orange", "#a85415"),
    ("teal", "#1c6d73"),
    ("pink", "#a03567"),
    ("yellow", "#87690a"),
    ("brown", "#6b4a32"),
    ("black", "#2b2f38"),
];
const SUITS: [(&str, &str, &str); 4] =
    [("spade", "♠", "black"), ("heart", "♥", "red"), ("diamond", "♦", "red"), ("club", "♣", "black")];

pub struct Card<'a> {
    pub columns: &'a [Column<'a>],
    /// The column that names the picture, which may be the title's.
    pub art: Option<&'a Column<'a>>,
}

impl Card<'_> {
    fn all(&self, role: Role) -> impl Iterator<Item = &Column<'_>> {
        self.columns.iter().filter(move |column| column.role == Some(role))
    }

    fn first(&self, role: Role) -> Option<&Column<'_>> {
        self.all(role).next()
    }

    fn texts(&self) -> impl Iterator<Item = &Column<'_>> {
        self.all(Role::Rules).chain(self.all(Role::Detail)).chain(self.all(Role::Flavour))
    }

    /// The title fills the card when there is nothing else to show, or when it is a whole question or prompt.
    fn is_headline(&self) -> bool {
        let is_long = self.first(Role::Name).is_some_and(|name| name.usual_length() > 40);
        self.art.is_none() && (self.texts().next().is_none() || (is_long && self.text_length() < 100))
    }

    pub fn children(&self) -> Value {
        let parts = if self.is_headline() {
            vec![self.heading(self.kind_line(), 11), self.headline(), self.text_panel(), self.stats()]
        } else {
            let title = self.first(Role::Name).map(reference);
            vec![self.heading(title, 13), self.picture(), self.kind_band(), self.text_panel(), self.stats()]
        };
        let parts: Vec<Value> = parts.into_iter().flatten().collect();
        let small_print =
            self.all(Role::SmallPrint).map(reference).reduce(|first, second| format!("{second}  {first}"));
        let small_print = small_print.map(|source| {
            json!({"Type": "Text", "Source": source, "Anchor": "BottomRight", "X": 5, "Y": 2.8,
                "Width": 50, "Height": 2.8, "FontSize": 6, "Color": "white", "Align": "Right", "VAlign": "Middle"})
        });
        let foot = if small_print.is_some() { 6 } else { 4 };
        let layers = [
            self.frame(),
            self.shade(),
            json!({COMMENT: "From top to bottom.", "Mode": "Column", "Padding": [4, 4, foot, 4], "Spacing": 1.6,
                "Children": parts}),
        ];
        layers.into_iter().chain(small_print).collect()
    }

    fn frame(&self) -> Value {
        let mut frame = json!({COMMENT: "The frame.", "Type": "Rectangle", "FillColor": FRAMES[0].1});
        let colour = self.first(Role::Colour);
        if let Some(colour) = colour.filter(|colour| colour.mostly(|cell| cell.starts_with('#'))) {
            frame["FillColor"] = format!("{{{{{}={}}}}}", colour.header, FRAMES[0].1).into();
        } else if let Some(column) = colour
            .into_iter()
            .chain(self.all(Role::Kind))
            .find(|column| (2..=MOST_COLOURS).contains(&column.values().len()))
        {
            let named = |value: &str| {
                let name = suit(value).map_or(value, |(_, colour)| colour);
                FRAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, code)| *code)
            };
            let values = column.values();
            let mut free = FRAMES
                .iter()
                .map(|(_, code)| *code)
                .filter(|code| !values.iter().any(|value| named(value) == Some(code)));
            let case = |value: &&str| {
                Some(json!({"Condition": equals(column, value)?, "FillColor": named(value).or_else(|| free.next())?}))
            };
            frame[COMMENT] = "The frame. The first case that holds gives its colour.".into();
            frame["Cases"] = values.iter().filter_map(case).collect();
        }
        frame
    }

    /// A sheet's own colours may be too light to carry white text.
    fn shade(&self) -> Value {
        let is_light = |cell: &&str| {
            cell.starts_with('#') && csscolorparser::parse(cell).is_ok_and(|colour| colour.to_oklaba()[0] > 0.6)
        };
        let darken = self.all(Role::Colour).any(|column| column.cells.iter().any(is_light));
        let stops = if darken { "#00000073, #0000008c" } else { "#ffffff14, #00000047" };
        json!({COMMENT: "A shade over the frame.", "Type": "Rectangle",
            "FillColor": format!("linear-gradient({stops})")})
    }

    fn heading(&self, title: Option<String>, size: u32) -> Option<Value> {
        let title = title.map(|title| {
            json!({"Type": "Text", "Source": title, "RelativeWeight": 1, "Margin": [0, 1], "FontSize": size,
                "Style": "Bold", "Color": "white", "VAlign": "Middle", "LineHeight": 1.05})
        });
        let cost = self.first(Role::Cost).map(|cost| {
            let number = json!({"Type": "Text", "Source": reference(cost), "Margin": 1, "FontSize": 13, "Style": "Bold",
                "Color": "[[Ink]]", "Align": "Center", "VAlign": "Middle", "Wrap": false});
            unless_blank(
                cost,
                json!({"Type": "Circle", "Width": 8, "Height": 8, "FillColor": "[[Paper]]", "Children": [number]}),
            )
        });
        // With no title, an empty box keeps the cost in its corner.
        let title = title.or_else(|| cost.as_ref().map(|_| json!({"RelativeWeight": 1})));
        let parts: Vec<Value> = title.into_iter().chain(cost).collect();
        (!parts.is_empty()).then(|| json!({"Mode": "Row", "Height": 8, "Spacing": 1, "Children": parts}))
    }

    fn picture(&self) -> Option<Value> {
        let art = self.art?;
        let mut image = json!({"Type": "Image", "Source": reference(art), "Fit": "Cover", "CornerRadius": 2});
        // A symbol must not be cropped as a scene can be.
        if art.key() == "icon" || (art.mostly(|cell| extension(cell) == "svg")) {
            image = json!({"Type": "Image", "Source": reference(art), "Fit": "Contain", "Margin": 2});
        }
        let weight = if self.text_length() > 220 { 0.8 } else { 1.25 };
        let window = json!({"Type": "Rectangle", "RelativeWeight": weight, "FillColor": "[[Paper]]",
            "CornerRadius": 2, "Children": [image]});
        Some(if self.texts().next().is_some() { unless_blank(art, window) } else { window })
    }

    /// Dots part the types, unless one may be blank and leave a dot dangling.
    fn kind_line(&self) -> Option<String> {
        let mut line = String::new();
        for kind in self.all(Role::Kind) {
            let gap = if line.is_empty() {
                ""
            } else if self.all(Role::Kind).any(|kind| kind.has_blanks) {
                "  "
            } else {
                " · "
            };
            line += &format!("{gap}{{{{{}|upper}}}}", kind.header);
        }
        Some(line).filter(|line| !line.is_empty())
    }

    fn kind_band(&self) -> Option<Value> {
        Some(json!({"Type": "Text", "Source": self.kind_line()?, "Height": 3.6, "Margin": [0, 1], "FontSize": 7.5,
            "Style": "Bold", "Color": "white", "VAlign": "Middle", "Wrap": false}))
    }

    fn text_length(&self) -> usize {
        self.texts().map(Column::usual_length).sum()
    }

    fn text_panel(&self) -> Option<Value> {
        self.texts().next()?;
        let room = if self.art.is_some() || self.is_headline() { 1 } else { 3 };
        let size = match self.text_length() / room {
            0..25 => 13,
            25..50 => 11,
            50..130 => 9,
            _ => 8,
        };
        let align =
            if self.text_length() <= 140 && self.all(Role::Detail).nth(1).is_none() { "Center" } else { "Left" };
        let mut paragraphs = Vec::new();
        for column in self.texts() {
            let (source, size, style) = match column.role {
                Some(Role::Detail) => {
                    (format!("<b>{}:</b> {}", label(column), reference(column)), (size - 1).min(9), "Normal")
                }
                Some(Role::Flavour) => (reference(column), (size - 1).min(9), "Italic"),
                _ => (reference(column), size, "Normal"),
            };
            let text = json!({"Type": "Text", "Source": source, "FontSize": size, "MinFontSize": 5, "Style": style,
                "Color": "[[Ink]]", "Align": align, "VAlign": "Middle"});
            paragraphs.push((column, text));
        }
        let single = paragraphs.len() == 1;
        let paragraphs: Vec<Value> = paragraphs
            .into_iter()
            .map(|(column, mut text)| {
                if single {
                    return text;
                }
                // Each gets room for its usual length, and shrinks within that.
                text["RelativeWeight"] = (column.usual_length().div_ceil(35) + 1).into();
                unless_blank(column, text)
            })
            .collect();
        let mut panel = panel(paragraphs, 1);
        if !single {
            (panel["Mode"], panel["Spacing"]) = ("Column".into(), 0.8.into());
        }
        Some(panel)
    }

    fn headline(&self) -> Option<Value> {
        let Some(name) = self.first(Role::Name) else { return Some(panel(Vec::new(), 1)) };
        let size = match name.usual_length() {
            0..=3 => 64,
            4..=16 => 24,
            17..=45 => 19,
            _ => 16,
        };
        let mut text = json!({"Type": "Text", "Source": reference(name), "FontSize": size, "MinFontSize": 7,
            "Style": "Bold",
            "Color": "[[Ink]]", "Align": "Center", "VAlign": "Middle"});
        if let Some(suits) = self.all(Role::Kind).find(|kind| kind.mostly(|cell| suit(cell).is_some())) {
            let case = |value: &&str| {
                let (symbol, colour) = suit(value)?;
                let colour = FRAMES.iter().find(|(known, _)| *known == colour)?.1;
                Some(json!({"Condition": equals(suits, value)?, "Source": format!("{}<br>{symbol}", reference(name)),
                        "Color": colour}))
            };
            text["Cases"] = suits.values().iter().filter_map(case).collect();
        }
        Some(panel(vec![text], 3))
    }

    fn stats(&self) -> Option<Value> {
        let chip = |stat: &Column| {
            let line = |source: String, size: u32, height: f64| {
                json!({"Type": "Text", "Source": source, "Height": height, "FontSize": size, "Style": "Bold",
                    "Color": "white", "Align": "Center", "VAlign": "Middle", "Wrap": false})
            };
            let caption = abbreviate(&label(stat).to_uppercase(), 40 / self.all(Role::Stat).count());
            let lines = [line(reference(stat), 12, 5.4), line(caption, 6, 2.8)];
            unless_blank(
                stat,
                json!({"Type": "Rectangle", "RelativeWeight": 1, "Mode": "Column", "Padding": 0.4,
                "FillColor": "#00000052", "CornerRadius": 2, "Children": lines}),
            )
        };
        let chips: Vec<Value> = self.all(Role::Stat).map(chip).collect();
        (!chips.is_empty()).then(|| json!({"Mode": "Row", "Height": 9.4, "Spacing": 1.2, "Children": chips}))
    }
}

fn panel(children: Vec<Value>, weight: u32) -> Value {
    json!({"Type": "Rectangle", "RelativeWeight": weight, "Padding": [2, 3], "FillColor": "[[Paper]]",
        "CornerRadius": 2, "Children": children})
}

pub fn reference(column: &Column) -> String {
    format!("{{{{{}}}}}", column.header)
}

/// A header as words to print.
fn label(column: &Column) -> String {
    column.header.trim_start_matches('$').replace(['_', '*', '<', '\n'], " ").trim().to_owned()
}

fn abbreviate(words: &str, most_chars: usize) -> String {
    if words.chars().count() <= most_chars {
        return words.to_owned();
    }
    format!("{}.", words.chars().take(most_chars - 1).collect::<String>().trim_end())
}

/// A bare reference would not do as the condition, since `0` and `no` are false but must be printed.
fn unless_blank(column: &Column, mut element: Value) -> Value {
    element["Condition"] = format!("{} != ''", reference(column)).into();
    element
}

/// `None` for a value that would not stay text inside a condition.
fn equals(column: &Column, value: &str) -> Option<String> {
    (!value.contains(['\'', '{', '[', '\n'])).then(|| format!("{} = '{value}'", reference(column)))
}

/// The symbol and the colour of a playing card's suit.
fn suit(value: &str) -> Option<(&'static str, &'static str)> {
    let value = value.to_lowercase();
    SUITS.iter().find(|(name, ..)| value.trim_end_matches('s') == *name).map(|&(_, symbol, colour)| (symbol, colour))
}
