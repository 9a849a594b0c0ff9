//! The addresses that a browser downloads from.

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};

use super::{Access, Body, Call, Entry, State, Tab, XlsxOfAGid};
use crate::data::book::{Cell, xlsx_files};
use crate::support::zip;

const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
/// Stands for the size above which Google does not scan for viruses.
const LARGE: usize = 1000;

impl State {
    fn public(&self, id: &str, call: &Call) -> Result<&Entry, Box<Response>> {
        let page = Html("<!DOCTYPE html><title>Sign in</title>\nName,Rules\nEmail,Password");
        let Some(entry) = self.entries.get(id) else {
            return Err((StatusCode::NOT_FOUND, page).into_response().into());
        };
        Err(Box::new(match entry.access {
            Access::Link => return Ok(entry),
            Access::OldLink(key) if call.get("resourcekey") == Some(key) => return Ok(entry),
            Access::OldLink(_) | Access::ServiceAccount | Access::PrivateBy401 => {
                (StatusCode::UNAUTHORIZED, page).into_response()
            }
            Access::PrivateByRedirect => {
                (StatusCode::FOUND, [(header::LOCATION, "/ServiceLogin?continue=x")]).into_response()
            }
            Access::PrivateByPage => page.into_response(),
        }))
    }

    pub(super) fn export(&mut self, id: &str, format: &str, call: &Call, content_url: &str) -> Option<Response> {
        call.only(&[format, "gid"])?;
        let of_a_gid = self.xlsx_of_a_gid;
        let tabs = match self.public(id, call).map(|entry| &entry.body) {
            Ok(Body::Sheet(tabs)) => tabs,
            Ok(_) => return Some(StatusCode::NOT_FOUND.into_response()),
            Err(refusal) => return Some(*refusal),
        };
        let file = match (call.get(format)?, call.get("gid")) {
            ("xlsx", None) => (XLSX, export(tabs)),
            ("xlsx", Some(_)) if of_a_gid == XlsxOfAGid::AllTabs => (XLSX, export(tabs)),
            ("xlsx", Some(_)) if of_a_gid == XlsxOfAGid::Refused => {
                return Some(StatusCode::BAD_REQUEST.into_response());
            }
            ("xlsx", Some(gid)) => {
                let tab = tabs.iter().find(|tab| gid == tab.gid.to_string())?;
                (XLSX, export(std::slice::from_ref(tab)))
            }
            ("csv", gid) => match tabs.iter().find(|tab| gid.is_none_or(|gid| gid == tab.gid.to_string())) {
                Some(tab) => ("text/csv", csv(tab)),
                None => return Some((StatusCode::BAD_REQUEST, Html("Unable to open the file")).into_response()),
            },
            _ => return None,
        };
        let path = format!("/export/{}", rand::random::<u64>());
        self.exports.insert(path.clone(), file);
        Some(Redirect::temporary(&format!("{content_url}{path}")).into_response())
    }

    pub(super) fn download(&self, call: &Call) -> Option<Response> {
        call.only(&["id", "export", "confirm", "resourcekey"]).filter(|()| call.get("export") == Some("download"))?;
        Some(match self.public(call.get("id")?, call).map(|entry| &entry.body) {
            Ok(Body::File(bytes)) if bytes.len() > LARGE && call.get("confirm") != Some("t") => {
                Html("<title>Virus scan warning</title>").into_response()
            }
            Ok(Body::File(bytes)) => bytes.clone().into_response(),
            Ok(_) => return None,
            Err(refusal) => *refusal,
        })
    }
}

/// Titles are cut to 31 characters, and the bytes differ at each download.
fn export(tabs: &[Tab]) -> Vec<u8> {
    let cut = |tab: &Tab| Tab { title: tab.title.chars().take(31).collect(), ..tab.clone() };
    let mut files = xlsx_files(&tabs.iter().map(cut).collect::<Vec<_>>());
    let properties = format!("<Properties><TotalTime>{}</TotalTime></Properties>", rand::random::<u32>());
    files.push(("docProps/app.xml".into(), properties.into()));
    zip(files)
}

/// A full rectangle, with a byte order mark and CRLF.
fn csv(tab: &Tab) -> Vec<u8> {
    let width = tab.rows.iter().map(Vec::len).max().unwrap_or(0);
    let field = |cell: &str| {
        if cell.contains([',', '"', '\n']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.into() }
    };
    let line = |row: &Vec<Cell>| {
        (0..width).map(|at| field(&row.get(at).map(Cell::shown).unwrap_or_default())).collect::<Vec<_>>().join(",")
    };
    format!("\u{feff}{}", tab.rows.iter().map(line).collect::<Vec<_>>().join("\r\n")).into_bytes()
}
