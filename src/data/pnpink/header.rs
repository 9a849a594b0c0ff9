//! What a column's header says to do with its cells.

use super::{enclosed, style_properties, unsupported};
use crate::base::diagnostic::Diagnostic;

#[derive(Debug, PartialEq)]
pub enum Header<'a> {
    /// Not drawn.
    Data,
    /// The columns after it fill the template with this bounding element, as the back.
    Back(&'a str),
    Fill {
        /// Ids, or prefixes that end in `*`. None means those of the column before.
        targets: Vec<&'a str>,
        /// The style property that it sets, in place of the text or art.
        property: Option<&'static str>,
        keeps_visible: bool,
        /// The value of a blank cell, and for art the fit that its objects start from.
        default: &'a str,
    },
}

impl<'a> Header<'a> {
    pub fn parse(typed: &'a str) -> Result<Self, Diagnostic> {
        if typed.is_empty() || typed.starts_with(['_', '$']) {
            return Ok(Self::Data);
        }
        if typed.starts_with('{') {
            let inner = enclosed(typed, '{', '}').filter(|(_, rest)| rest.is_empty()).map(|(inner, _)| inner.trim());
            let bounds =
                inner.and_then(|inner| inner.strip_suffix("@back")).map(|name| name.trim().trim_start_matches("t="));
            let hint = "Only {NAME @back} is read. Overlays and @page templates are not.";
            return bounds
                .filter(|name| !name.contains('@') && !name.is_empty())
                .map(Self::Back)
                .ok_or_else(|| unsupported(typed, hint));
        }
        let (names, default) = typed.find(['=', '~']).map_or((typed, ""), |at| typed.split_at(at));
        let keeps_visible = names.contains('+');
        let names = names.trim_end_matches([' ', '+']);
        let (names, property) = match names.strip_suffix(']').and_then(|open| open.rsplit_once('[')) {
            Some((names, "text" | "xml")) => (names, None),
            Some((names, property)) => (names, Some(style_properties::named(property.trim())?)),
            None => (names, None),
        };
        if names.contains(['[', ']', '{', '}', '@']) || (names.trim().is_empty() && property.is_none()) {
            return Err(unsupported(typed, "A header is an id, as in title, art+, frame[fill] or art=sword~m."));
        }
        let targets = names.split_whitespace().map(|name| name.trim_end_matches('+')).collect();
        Ok(Self::Fill {
            targets,
            property,
            keeps_visible,
            default: default.strip_prefix('=').unwrap_or(default).trim(),
        })
    }
}
