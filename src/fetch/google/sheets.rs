//! One tab of a Google Sheet.

use std::sync::Arc;

use bytes::Bytes;
use reqwest::StatusCode;
use serde::Deserialize;

use super::{GoogleLink, IfSheet, Refusal, grid, needs_sign_in};
use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};
use crate::base::limits::Limits;
use crate::base::project;
use crate::base::remote::{Link, Remote, RemoteSheet, Tab, TabTitle};
use crate::data::sheet;
use crate::fetch::session::Session;
use crate::fetch::transport::{Reply, Request};

/// A workbook's tab titles are at most this long, so Google cuts them in an export.
const WORKBOOK_TITLE_CHARS: usize = 31;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TabInfo {
    #[serde(default)]
    sheet_id: u64,
    #[serde(default)]
    index: usize,
    title: String,
    #[serde(default)]
    hidden: bool,
}

impl Session {
    /// A `tab` from the template wins over the `gid` of a link, which every copied link has.
    pub(in crate::fetch) fn google_sheet(
        &self,
        link: GoogleLink,
        tab: Option<&Tab>,
    ) -> Result<RemoteSheet, Diagnostic> {
        let (id, gid) = match link {
            GoogleLink::File(id) => return self.uploaded_sheet(&id, tab),
            GoogleLink::Id(id) => (id, None),
            GoogleLink::Sheet { id, gid } => (id, gid),
            GoogleLink::Published { id, gid } => return self.published_sheet(&id, gid, tab),
            GoogleLink::Folder(id) => {
                return Err(Diagnostic::new(Code::UrlInvalid, format!("{id} is a Drive folder, not a sheet."))
                    .hint("Open the sheet, and copy its address."));
            }
        };
        let native = if self.account().has_credentials() {
            self.api_sheet(&id, gid, tab)?
        } else {
            let base = &self.account().settings.docs_url;
            let export =
                |format: &str| Request::under(base, &["spreadsheets", "d", &id, "export"]).query("format", format);
            self.exported_sheet(&id, gid, tab, export)?
        };
        native.map_or_else(|| self.uploaded_sheet(&id, tab), Ok)
    }

    /// A CSV or Excel file that lies in Drive as it was uploaded.
    fn uploaded_sheet(&self, id: &str, tab: Option<&Tab>) -> Result<RemoteSheet, Diagnostic> {
        let content = match self.file(&Link::Drive(id.to_owned())) {
            Err(fault) if fault.code == Code::FileMissing => Err(not_found(id)),
            Err(fault) if fault.code == Code::FileNotShared => Err(self.not_shared(id)),
            other => other,
        }?;
        Ok(RemoteSheet::File { name: id.to_owned(), bytes: project::read(&content, id)?, tab: tab.cloned() })
    }

    fn published_sheet(&self, id: &str, gid: Option<u64>, tab: Option<&Tab>) -> Result<RemoteSheet, Diagnostic> {
        if self.follows_an_edit {
            let message = "A \"Publish to web\" link lags up to five minutes, so this deck may lack the last edit.";
            let hint = "Share the sheet by link, and use the address from the browser's bar.";
            self.warn(Diagnostic::new(Code::SheetStale, message).hint(hint).in_file(id));
        }
        let base = &self.account().settings.docs_url;
        let export =
            |format: &str| Request::under(base, &["spreadsheets", "d", "e", id, "pub"]).query("output", format);
        self.exported_sheet(id, gid, tab, export)?.ok_or_else(|| not_found(id))
    }

    /// With no credentials, the sheet is read as a workbook, which has its merges, formats and pictures. That does not
    /// write numbers as the sheet's region does. CSV does, but can be had only for the first tab, or for one by its gid.
    fn exported_sheet(
        &self,
        id: &str,
        gid: Option<u64>,
        tab: Option<&Tab>,
        export: impl Fn(&str) -> Request,
    ) -> IfSheet<RemoteSheet> {
        let workbook = |request: Request| {
            self.google.workbooks.get(request.url.clone(), || self.export_body(id, self.get(&request)?, &request))
        };
        let in_workbook = match (tab, gid) {
            (Some(Tab::Title(title)), _) => Tab::Title(workbook_title(title)),
            (Some(position), _) => position.clone(),
            (None, _) => {
                let of_tab = |format| gid.iter().fold(export(format), |all, gid| all.query("gid", &gid.to_string()));
                let request = of_tab("csv");
                match (self.get(&request)?, gid) {
                    // No title has a colon, so the workbook's reader will refuse this one and list those that it has.
                    (reply, Some(gid)) if reply.status == StatusCode::BAD_REQUEST => Tab::Title(format!("gid: {gid}")),
                    (reply, _) => {
                        let Some(csv) = self.export_body(id, reply, &request)? else { return Ok(None) };
                        let shown = rows(&csv);
                        let Some(bytes) = workbook(of_tab("xlsx"))? else {
                            return Ok(Some(self.texts_alone(id, shown)));
                        };
                        let position = gid.and_then(|_| position_of(&shown, &bytes));
                        return Ok(Some(RemoteSheet::Export { name: id.into(), bytes, position, shown }));
                    }
                }
            }
        };
        let workbook = workbook(export("xlsx"))?;
        if let (Some(workbook), Some(Tab::Title(title))) = (&workbook, tab) {
            ensure_distinct(title, workbook).map_err(|fault| fault.in_file(id))?;
        }
        Ok(workbook.map(|bytes| RemoteSheet::File { name: id.to_owned(), bytes, tab: Some(in_workbook) }))
    }

    /// For a sheet of which Google gives the CSV but no workbook.
    fn texts_alone(&self, id: &str, rows: Vec<Vec<String>>) -> RemoteSheet {
        let message =
            "Google gives only this sheet's texts, so its merges, hidden rows, formats and pictures are not known.";
        let hint = "Share the whole sheet by link, or download it as XLSX.";
        self.warn(Diagnostic::new(Code::SheetPartial, message).hint(hint).in_file(id));
        RemoteSheet::Cells { name: id.into(), tab: String::new(), rows, marks: Box::default() }
    }

    fn export_body(&self, id: &str, reply: Reply, request: &Request) -> IfSheet<Bytes> {
        match reply.status {
            _ if needs_sign_in(&reply) => Err(self.not_shared(id)),
            StatusCode::OK => Ok(Some(reply.body)),
            StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND | StatusCode::GONE => Ok(None),
            _ => Err(reply.unexpected(&request.url)),
        }
    }

    fn api_sheet(&self, id: &str, gid: Option<u64>, tab: Option<&Tab>) -> IfSheet<RemoteSheet> {
        let Some(tabs) = self.google.tabs.get(id.to_owned(), || self.api_tabs(id))? else { return Ok(None) };
        let title = &pick(&tabs, gid, tab).map_err(|fault| fault.in_file(id))?.title;
        let range = format!("'{}'", title.replace('\'', "''"));
        let request = Request::under(&self.account().settings.sheets_url, &["v4", "spreadsheets", id]);
        let request = request.query("ranges", &range).query("includeGridData", "true").query("fields", grid::FIELDS);
        let (reply, url) = self.call_api(request)?;
        let (rows, mut marks) = self.api_json::<grid::Spreadsheet>(&reply, &url)?.into_cells();
        marks.tabs = titles(&tabs);
        marks.is_by_default = gid.is_none() && tab.is_none();
        Ok(Some(RemoteSheet::Cells { name: id.to_owned(), tab: title.clone(), rows, marks: Box::new(marks) }))
    }

    fn api_tabs(&self, id: &str) -> IfSheet<Arc<[TabInfo]>> {
        #[derive(Deserialize)]
        struct Spreadsheet {
            sheets: Vec<ApiSheet>,
        }
        #[derive(Deserialize)]
        struct ApiSheet {
            properties: TabInfo,
        }
        let request = Request::under(&self.account().settings.sheets_url, &["v4", "spreadsheets", id]);
        let (reply, url) = self.call_api(request.query("fields", "sheets.properties"))?;
        match reply.status {
            StatusCode::FORBIDDEN => Err(self.not_shared(id)),
            StatusCode::NOT_FOUND => Err(not_found(id)),
            StatusCode::BAD_REQUEST
                if matches!(&*Refusal::of(&reply).status, "FAILED_PRECONDITION" | "INVALID_ARGUMENT") =>
            {
                Ok(None)
            }
            _ => {
                let Spreadsheet { mut sheets } = self.api_json(&reply, &url)?;
                sheets.sort_by_key(|entry| entry.properties.index);
                Ok(Some(sheets.into_iter().map(|entry| entry.properties).collect()))
            }
        }
    }

    fn not_shared(&self, id: &str) -> Diagnostic {
        Diagnostic::new(Code::SheetNotShared, format!("The Google Sheet {id} is not shared with Deckpress."))
            .hint(self.account().how_to_share())
    }
}

fn not_found(id: &str) -> Diagnostic {
    Diagnostic::new(Code::FileMissing, format!("Google has no sheet with the id {id}."))
        .hint("Open the sheet, and copy the whole address from the browser's bar.")
}

fn titles(tabs: &[TabInfo]) -> Vec<TabTitle> {
    tabs.iter().map(|tab| TabTitle { title: tab.title.clone(), is_hidden: tab.hidden }).collect()
}

fn pick<'a>(tabs: &'a [TabInfo], gid: Option<u64>, tab: Option<&Tab>) -> Result<&'a TabInfo, Diagnostic> {
    let (found, wanted) = match (tab, gid) {
        (Some(Tab::Title(title)), _) => {
            let alike = |tab: &&TabInfo| tab.title.trim().to_lowercase() == title.trim().to_lowercase();
            (tabs.iter().find(|tab| tab.title == *title).or_else(|| tabs.iter().find(alike)), quoted(title))
        }
        (Some(&Tab::Position(position)), _) => (tabs.get(position), format!("{position}, counting from 0")),
        (None, Some(gid)) => (tabs.iter().find(|tab| tab.sheet_id == gid), format!("with the link's gid {gid}")),
        (None, None) => (tabs.get(TabTitle::first_visible(&titles(tabs))), "at all".into()),
    };
    found.ok_or_else(|| {
        let titles: Vec<&str> = tabs.iter().map(|tab| tab.title.as_str()).collect();
        Diagnostic::new(Code::TabUnknown, format!("The sheet has no tab {wanted}."))
            .hint(format!("Its tabs are {}.", listing(&titles)))
    })
}

/// What a tab is called in an exported workbook, whose titles are short and lack some punctuation.
fn workbook_title(title: &str) -> String {
    title.chars().filter(|&c| !r"[]:*?/\".contains(c)).take(WORKBOOK_TITLE_CHARS).collect()
}

/// Refuses a title that the export has cut, if another tab's begins alike: the first of them would stand for both.
fn ensure_distinct(title: &str, workbook: &[u8]) -> Result<(), Diagnostic> {
    /// A workbook's titles must differ, so an export may put a number in place of the last letters of one.
    const KEPT_CHARS: usize = WORKBOOK_TITLE_CHARS - 3;
    if title.chars().count() <= WORKBOOK_TITLE_CHARS {
        return Ok(());
    }
    let start = workbook_title(title).chars().take(KEPT_CHARS).collect::<String>().to_lowercase();
    // A workbook that cannot be read is reported when its cells are.
    let tabs = sheet::tabs("", workbook, &Limits::default()).unwrap_or_default();
    if tabs.iter().filter(|known| known.title.to_lowercase().starts_with(&start)).count() < 2 {
        return Ok(());
    }
    let message = format!("Google's export cuts titles short, and several tabs begin as {} does.", quoted(title));
    Err(Diagnostic::new(Code::TabAmbiguous, message)
        .hint("Open the tab, use its address as SheetFile, and take SheetId out. Or give the tab a shorter title."))
}

/// The tab whose cells are most like `shown`, in a workbook that has several. Google does not promise that a gid
/// narrows an XLSX export to its tab, and a workbook knows no gids.
fn position_of(shown: &[Vec<String>], workbook: &[u8]) -> Option<usize> {
    let limits = Limits::default();
    let count = sheet::tabs("", workbook, &limits).ok().map(|tabs| tabs.len()).filter(|&count| count > 1)?;
    let differences = |&position: &usize| {
        let Ok(tab) = sheet::read("", workbook, Some(&Tab::Position(position)), None, &limits) else {
            return usize::MAX;
        };
        let row_of = |row: u32| shown.get(row as usize).map_or(&[][..], Vec::as_slice);
        let unread =
            |row: u32| row_of(row).iter().enumerate().filter(|(at, text)| tab.text(row, *at) != text.trim()).count();
        let unshown = |row: sheet::Row| row.filled().filter(|(at, _)| *at >= row_of(row.number()).len()).count();
        (0..shown.len() as u32).map(unread).chain(tab.rows().map(unshown)).sum()
    };
    (0..count).min_by_key(differences)
}

/// Google's CSV is always UTF-8 with commas, so nothing is guessed, and the cells equal those that the API gives.
fn rows(export: &[u8]) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(export);
    let mut rows = Vec::new();
    // Reading bytes from memory, with rows of any length, cannot fail.
    for record in reader.byte_records().flatten() {
        // The reader skips the empty lines of a one-column sheet, which would shift the addresses below them.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let breaks = export[start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
        rows.extend(breaks.filter(|&&byte| byte == b'\r').map(|_| Vec::new()));
        rows.push(record.iter().map(|cell| String::from_utf8_lossy(cell).into_owned()).collect());
    }
    rows
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_export_keeps_its_empty_rows_and_loses_its_byte_order_mark() {
        let rows = super::rows("\u{feff}Text\r\n\"a;b\nc\"\r\n\r\n\r\nd;e".as_bytes());
        assert_eq!(rows, [vec!["Text"], vec!["a;b\nc"], vec![], vec![], vec!["d;e"]]);
    }
}
