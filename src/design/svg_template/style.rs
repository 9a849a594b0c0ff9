//! A cell as the value of a style property.

use svgtypes::Length;

use super::{ElementId, ROOT, SvgTemplate, tree};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::data::pnpink::style_properties::{COLORS, GEOMETRY, LENGTHS};
use crate::data::sheet::{self, DecimalStyle};
use crate::design::template::values::{FromText, invalid};
use crate::paint::scene::Color;

const KEYWORDS: [(&str, &str); 10] = [
    ("display", "none inline block"),
    ("visibility", "visible hidden"),
    ("stroke-linecap", "butt round square"),
    ("stroke-linejoin", "miter round bevel"),
    ("fill-rule", "nonzero evenodd"),
    ("font-weight", "normal bold 100 200 300 400 500 600 700 800 900"),
    ("font-style", "normal italic oblique"),
    ("text-anchor", "start middle end"),
    ("text-align", "start left center end right justify"),
    ("text-decoration", "none underline line-through"),
];

/// A style property of an element, set from outside the element.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Override {
    pub element: ElementId,
    pub property: &'static str,
    pub value: String,
}

/// What the cells of one card have set.
pub type Overrides = Vec<Override>;

impl Override {
    pub fn sets(&self, element: ElementId, property: &str) -> bool {
        self.element == element && self.property == property
    }
}

pub fn declarations(style: &str) -> impl Iterator<Item = (&str, &str)> {
    style
        .split(';')
        .filter_map(|declaration| declaration.split_once(':'))
        .map(|(key, value)| (key.trim(), value.trim()))
}

/// A cell as the value of a property. usvg passes over a value that it cannot read, so it is checked here.
pub fn value(
    template: &SvgTemplate,
    property: &str,
    typed: &str,
    decimals: DecimalStyle,
) -> Result<String, Diagnostic> {
    if let Some(id) = tree::urls(typed).find(|id| template.by_id(id).is_none()) {
        return Err(Diagnostic::new(Code::ValueInvalid, format!("The drawing has no {}.", quoted(id)))
            .suggest(id, template.ids(ROOT)));
    }
    if typed.contains([';', '{', '}']) {
        return Err(invalid(typed, &format!("one value for {property}"), "Give each property a column of its own."));
    }
    if COLORS.contains(&property) && !typed.starts_with("url(#") && typed != "none" {
        let is_hex = matches!(typed.len(), 3 | 4 | 6 | 8) && typed.bytes().all(|byte| byte.is_ascii_hexdigit());
        let Color { r, g, b, a } =
            Color::from_text(&if is_hex { format!("#{typed}") } else { typed.to_owned() }, decimals)?;
        return Ok(format!("#{r:02x}{g:02x}{b:02x}{a:02x}"));
    }
    if LENGTHS.contains(&property) || GEOMETRY.contains(&property) {
        let digits = typed.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
        let length = format!("{}{}", sheet::number(digits.trim(), decimals)?, &typed[digits.len()..]);
        return length
            .parse::<Length>()
            .map(|_| length.clone())
            .map_err(|_| invalid(typed, "a length", "Write 2, 2mm or 9pt."));
    }
    let Some((_, words)) = KEYWORDS.iter().find(|(name, _)| *name == property) else { return Ok(typed.to_owned()) };
    let word = typed.to_lowercase();
    let as_switch = |[off, on]: [&str; 2]| {
        bool::from_text(typed, decimals).ok().map(|shown| if shown { on } else { off }.to_owned())
    };
    let read = match property {
        _ if words.split(' ').any(|known| known == word) => Some(word),
        "display" => as_switch(["none", "inline"]),
        "visibility" => as_switch(["hidden", "visible"]),
        _ => None,
    };
    read.ok_or_else(|| invalid(typed, &format!("a value for {property}"), "").suggest(typed, words.split(' ')))
}
