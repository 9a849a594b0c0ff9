//! Refuses XML that would exhaust the stack or the memory of the parser, before that sees it.

use quick_xml::events::Event;
use roxmltree::{Document, ParsingOptions};

use super::arcs;
use super::expansion::Expansion;
use super::outline::Outline;
use crate::base::diagnostic::{Code, Diagnostic};

/// The parser recurses once for each level. Drawing programs stay far below this.
const DEEPEST: usize = 200;
/// Illustrator names its namespaces and styles with entities, so small ones are allowed.
const MOST_EXPANDED_BYTES: usize = 16 << 20;
/// Each takes over a hundred bytes before anything is known of it.
const MOST_ELEMENTS: usize = 1_000_000;

/// What the drawing grows to once it is parsed.
pub fn guard(name: &str, text: &str) -> Result<Expansion, Diagnostic> {
    with_xml(name, text, |_, expansion| Ok(expansion))
}

pub(super) fn with_xml<T>(
    name: &str,
    text: &str,
    read: impl FnOnce(&Document<'_>, Expansion) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    allow_xml(name, text)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let xml = Document::parse_with_options(text, options).map_err(|error| {
        invalid(name, &error.to_string()).at_line(error.pos().row as usize, error.pos().col as usize)
    })?;
    let mut attributes = xml.descendants().flat_map(|node| node.attributes());
    if let Some(arc) = attributes.find(|attribute| arcs::is_vast(attribute.name(), attribute.value())) {
        let line = xml.text_pos_at(arc.range().start).row;
        return Err(invalid(name, &format!("an arc on line {line} is far larger than any page")));
    }
    let expansion = Outline::of(&xml).and_then(|outline| Expansion::of(&xml, &outline));
    read(&xml, expansion.map_err(|cause| too_large(name, cause))?)
}

fn allow_xml(name: &str, text: &str) -> Result<(), Diagnostic> {
    let mut longest = 0;
    for declaration in text.split("<!ENTITY").skip(1) {
        let quote = declaration.find(['"', '\'']).unwrap_or(0);
        let value = declaration.get(quote..=quote).and_then(|sign| declaration.split(sign).nth(1)).unwrap_or_default();
        if value.contains(['&', '<', '%'])
            || ["SYSTEM", "PUBLIC"].iter().any(|word| declaration[..quote].contains(word))
        {
            return Err(invalid(name, "it defines an entity by other entities, markup or a file"));
        }
        longest = longest.max(value.len());
    }
    if longest > 0 && longest.saturating_mul(text.matches('&').count()) > MOST_EXPANDED_BYTES {
        return Err(invalid(name, "its entities expand to too much text"));
    }
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0usize;
    let mut elements = 0;
    loop {
        match reader.read_event().map_err(|error| invalid(name, &error.to_string()))? {
            Event::Start(_) if depth == DEEPEST => {
                return Err(invalid(name, &format!("its groups lie over {DEEPEST} deep")));
            }
            Event::Start(_) | Event::Empty(_) if elements == MOST_ELEMENTS => {
                return Err(too_large(name, &format!("it has over {MOST_ELEMENTS} elements")));
            }
            Event::Empty(_) => elements += 1,
            Event::Start(_) => {
                elements += 1;
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

pub(super) fn too_large(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(Code::LimitExceeded, format!("The drawing {name} is too large: {cause}."))
        .hint("Simplify it, or export it as a PNG.")
}

pub fn invalid(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(Code::ImageInvalid, format!("The drawing {name} cannot be read: {cause}."))
        .hint("Save it again as plain SVG.")
}
