//! Refuses XML that would exhaust the stack or the memory of the parser, before that sees it.

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::{arcs, clones};
use crate::base::diagnostic::{Code, Diagnostic};

/// The parser recurses once for each level. Drawing programs stay far below this.
const DEEPEST: usize = 200;
/// Illustrator names its namespaces and styles with entities, so small ones are allowed.
const MOST_EXPANDED_BYTES: usize = 16 << 20;

pub fn guard(name: &str, text: &str) -> Result<(), Diagnostic> {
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
    loop {
        match reader.read_event().map_err(|error| invalid(name, &error.to_string()))? {
            Event::Start(_) if depth == DEEPEST => {
                return Err(invalid(name, &format!("its groups lie over {DEEPEST} deep")));
            }
            Event::Start(tag) | Event::Empty(tag) if has_vast_arc(&tag) => {
                let line = text.as_bytes()[..reader.buffer_position() as usize].split(|&byte| byte == b'\n').count();
                return Err(invalid(name, &format!("an arc on line {line} is far larger than any page")));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if clones::copy_too_much(text) => {
                return Err(invalid(name, "its clones add up to too many shapes"));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn has_vast_arc(tag: &BytesStart<'_>) -> bool {
    tag.attributes().with_checks(false).flatten().any(|attribute| {
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
        arcs::is_vast(attribute.key.local_name().as_ref(), &value)
    })
}

pub fn invalid(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(Code::ImageInvalid, format!("The drawing {name} cannot be read: {cause}."))
        .hint("Save it again as plain SVG.")
}
