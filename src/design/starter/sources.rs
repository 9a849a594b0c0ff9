//! Every tab of a sheet, read.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::choices::{Choices, TabChoices};
use super::columns::words::usual_headers;
use super::draft::Entry;
use super::one_column;
use super::tabs::Place;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::project::stem;
use crate::base::remote::{Tab, TabTitle};
use crate::data::sheet::{self, Loader, Reading, Sheet, named_encoding};

use super::Context;

pub struct Source<'a> {
    /// What a `SheetFile` may be.
    pub sheet: &'a str,
    pub title: Option<String>,
    pub place: Place,
    pub read: Result<Arc<Sheet>, Diagnostic>,
    /// As the designer has named it.
    pub encoding: Option<&'static Encoding>,
    /// Its `SheetId`, in a workbook of several, unless the link names it.
    id: Option<Tab>,
    is_remote: bool,
}

impl<'a> Source<'a> {
    /// A sheet that cannot be opened is one tab, with the fault.
    pub fn all_of(sheet: &'a str, choices: &Choices, context: &Context) -> Result<Vec<Self>, Diagnostic> {
        let loader: &Loader = context.loader;
        let named = choices.tabs.iter().filter(|tab| tab.sheet == sheet).find_map(|tab| tab.encoding.as_deref());
        let encoding = named.map(named_encoding).transpose()?;
        let is_remote = loader.project().get(sheet).is_none();
        let has_gid = is_remote && sheet.contains("gid=");
        let first =
            one_column::load(sheet, loader, &Reading { columns: usual_headers(), encoding, ..Reading::default() });
        let tabs = match &first {
            // Every link that is copied from a browser has a gid, for which Google may hand over only that tab.
            Ok(first) if first.tabs().len() < 2 && has_gid => {
                let whole = loader.load(sheet, "", Some(&Tab::Position(0)), None);
                whole.as_ref().unwrap_or(first).tabs().to_vec()
            }
            Ok(first) => first.tabs().to_vec(),
            // The first tab alone may be at fault.
            Err(_) => loader
                .project()
                .read(sheet)
                .and_then(|bytes| sheet::tabs(sheet, &bytes, context.limits))
                .unwrap_or_default(),
        };
        if tabs.len() < 2 {
            let title = tabs.first().map(|tab| tab.title.clone());
            return Ok(vec![Self { sheet, title, place: Place::Alone, read: first, encoding, id: None, is_remote }]);
        }
        let of_tab = |(position, tab): (usize, &TabTitle)| {
            // Asked for by its gid, a tab has its numbers as the sheet's region writes them.
            let linked = first.as_ref().ok().filter(|first| has_gid && first.name().tab.as_ref() == Some(&tab.title));
            let id = linked.is_none().then(|| id_of(position, &tabs));
            Self {
                sheet,
                title: Some(tab.title.clone()),
                place: if tab.is_hidden { Place::Hidden } else { Place::AmongOthers },
                read: linked.cloned().map_or_else(|| loader.load(sheet, "", id.as_ref(), None), Ok),
                encoding: None,
                id,
                is_remote,
            }
        };
        Ok(tabs.iter().enumerate().map(of_tab).collect())
    }

    /// What its file is called, without the extension. A link says nothing of that.
    pub fn file_name(&self) -> &str {
        if self.is_remote { "" } else { stem(self.sheet) }
    }

    /// Its title, where that tells it from others.
    pub fn name(&self) -> &str {
        self.title.as_deref().filter(|_| self.place != Place::Alone).unwrap_or(self.file_name())
    }

    pub fn is_named_by(&self, choices: &TabChoices) -> bool {
        choices.sheet == self.sheet
            && (choices.tab == self.title || (choices.tab.is_none() && self.place == Place::Alone))
    }

    /// The keys of the Root that name it.
    pub fn keys(&self, encoding: Option<&str>) -> Vec<Entry> {
        let mut keys =
            vec![("Each row is a card, and {{Header}} below stands for its cell.", "SheetFile", self.sheet.into())];
        match &self.id {
            Some(Tab::Title(title)) => keys.push(("", "SheetId", title.as_str().into())),
            Some(Tab::Position(position)) => keys.push(("", "SheetId", (*position).into())),
            None => {}
        }
        keys.extend(encoding.map(|name| ("", "Encoding", name.into())));
        if self.is_remote {
            keys.push(("How often a server or `render --watch` looks for edits.", "PollSeconds", 30.into()));
        }
        keys
    }
}

/// A title stays right when tabs move, but a template cannot name every tab by it.
fn id_of(position: usize, tabs: &[TabTitle]) -> Tab {
    let title = &tabs[position].title;
    let is_alike = |other: &TabTitle| other.title.trim().to_lowercase() == title.trim().to_lowercase();
    let is_usable = title.trim() != "0" && !title.contains("[[") && !tabs[..position].iter().any(is_alike);
    if is_usable { Tab::Title(title.clone()) } else { Tab::Position(position) }
}

/// Refuses the choices that name no tab, or one twice.
pub fn check(choices: &Choices, sources: &[Source]) -> Result<(), Diagnostics> {
    let mut faults = Diagnostics::default();
    for (at, choice) in choices.tabs.iter().enumerate() {
        let of_sheet = || sources.iter().filter(|source| source.sheet == choice.sheet);
        let tab = choice.tab.as_deref().unwrap_or_default();
        let fault = match sources.iter().find(|source| source.is_named_by(choice)) {
            Some(source) if choices.tabs[..at].iter().any(|earlier| source.is_named_by(earlier)) => Diagnostic::new(
                Code::OptionInvalid,
                format!("There are two sets of choices for {}.", quoted(source.name())),
            )
            .hint("Put them into one."),
            Some(_) => continue,
            None if of_sheet().next().is_none() => {
                let mut sheets: Vec<&str> = sources.iter().map(|source| source.sheet).collect();
                sheets.dedup();
                Diagnostic::new(Code::FileMissing, format!("There is no sheet {}.", quoted(&choice.sheet)))
                    .suggest(&choice.sheet, sheets)
            }
            None => unknown_tab(tab, of_sheet().filter_map(|source| source.title.as_deref())).in_file(&choice.sheet),
        };
        faults.push(fault);
    }
    faults.into_result(())
}

pub fn unknown_tab<'a>(typed: &str, titles: impl Iterator<Item = &'a str>) -> Diagnostic {
    Diagnostic::new(Code::TabUnknown, format!("The sheet has no tab {}.", quoted(typed)))
        .hint("A CSV or TSV file has no tabs.")
        .suggest(typed, titles)
}
