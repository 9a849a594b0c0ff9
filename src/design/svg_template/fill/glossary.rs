//! The Root's `Replace`, in the cells of an SVG template.

use std::sync::LazyLock;

use regex::Regex;

use super::{Cell, Filler};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::design::layout::Filled;

/// What would print as typed: the markup of JSON templates, and snippets, which are expanded as the sheet is read.
static UNREAD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\*\S|~~|__|</?(?i:[a-su-z]|t[^s])|:\w+\(").expect("valid"));

impl Filler<'_> {
    /// A project's rules may be meant for its JSON decks. A cell to which they add markup of those stays as it is.
    pub(super) fn with_glossary(&mut self, cell: &Cell) -> Cell {
        let typed = Filled {
            cell: cell.origin.cell.clone(),
            formatting: cell.formatting.clone(),
            ..Filled::plain(cell.text.clone())
        };
        let Filled { text, formatting, .. } = self.pass.replaced(typed);
        if text != cell.text && UNREAD.find_iter(&text).count() > UNREAD.find_iter(&cell.text).count() {
            let message = format!("Replace has no effect here, as an SVG template cannot draw {}.", quoted(&text));
            let hint =
                "Give this deck a rule with the same Find, and <tspan font-weight='bold'> or :icon: as its markup.";
            self.pass.report(cell.origin.locate(Diagnostic::new(Code::KeyUnused, message).hint(hint)));
            return cell.clone();
        }
        if let Err(limit) = self.pass.count_text(text.len().saturating_sub(cell.text.len())) {
            self.pass.report(cell.origin.locate(limit));
            return cell.clone();
        }
        Cell { text, formatting, picture: cell.picture.clone(), origin: cell.origin.clone() }
    }
}
