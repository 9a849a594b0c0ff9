//! What XLSX and ODS share: a zip archive, and tabs.

use std::fmt::Display;
use std::io::{self, Read};

use zip::ZipArchive;

use super::source::Source;
use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};
use crate::base::limits::{Limits, within};
use crate::base::remote::Tab;

/// How `.xls` files, and workbooks with a password, begin.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub enum Workbook {
    Xlsx,
    Ods,
}

impl Workbook {
    /// The kind of workbook that `source` holds, once it is known to unpack within the limit. `None` is text.
    pub fn open(source: &Source<'_>, limits: &Limits) -> Result<Option<Self>, Diagnostic> {
        let bytes = source.bytes();
        if bytes.starts_with(COMPOUND_FILE) {
            return Err(unreadable("it is an old .xls workbook, or has a password"));
        }
        if !bytes.starts_with(b"PK\x03\x04") {
            return Ok(None);
        }
        let mut archive = archive(source)?;
        let mut total = 0u64;
        for index in 0..archive.len() {
            total = total.saturating_add(archive.by_index_raw(index).map_err(unreadable)?.size());
        }
        within(total, "unzipped_bytes", limits.unzipped_bytes, "bytes in the unzipped workbook")?;
        // The readers take all that an entry unpacks to, whatever size it states.
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(unreadable)?;
            let stated = entry.size();
            if io::copy(&mut entry.take(stated.saturating_add(1)), &mut io::sink()).map_err(unreadable)? > stated {
                return Err(unreadable("a part of it is larger than the archive states"));
            }
        }
        Ok(Some(if archive.index_for_name("content.xml").is_some() { Self::Ods } else { Self::Xlsx }))
    }
}

pub fn archive<'a>(source: &Source<'a>) -> Result<ZipArchive<Source<'a>>, Diagnostic> {
    ZipArchive::new(source.clone()).map_err(unreadable)
}

/// The position of `tab` among `titles`. A position in quotes counts when no tab has it as its title.
pub fn pick_tab(titles: &[String], tab: Option<&Tab>) -> Result<usize, Diagnostic> {
    let (found, asked) = match tab.unwrap_or(&Tab::Position(0)) {
        Tab::Position(position) => (Some(*position), position.to_string()),
        Tab::Title(title) => {
            let wanted = title.trim().to_lowercase();
            let titled = titles.iter().position(|known| known.trim().to_lowercase() == wanted);
            (titled.or(wanted.parse().ok()), quoted(title))
        }
    };
    found.filter(|&position| position < titles.len()).ok_or_else(|| {
        Diagnostic::new(Code::TabUnknown, format!("The workbook has no tab {asked}."))
            .hint(format!("Its tabs, counted from 0, are {}.", listing(titles)))
    })
}

pub fn unreadable(cause: impl Display) -> Diagnostic {
    Diagnostic::new(Code::SheetInvalid, format!("The file cannot be read as a sheet: {cause}."))
        .hint("Save it again as XLSX, ODS or UTF-8 CSV.")
}
