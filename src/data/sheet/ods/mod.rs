//! OpenDocument spreadsheets. They store each cell's shown text beside its value, and that text is what is read.

mod rules;
mod styles;
mod table;
mod text;

use std::io::{BufRead, BufReader};

use self::styles::Styles;
use self::table::Table;
use super::builder::Builder;
use super::grid::Sheet;
use super::number::DecimalStyle;
use super::workbook::{Workbook, pick_tab};
use super::xml::{Element, Xml};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::remote::{Tab, TabTitle};

pub fn tabs(workbook: &mut Workbook) -> Result<Vec<TabTitle>, Diagnostic> {
    let mut xml = Xml::new(BufReader::new(workbook.file("content.xml")?));
    let mut styles = Styles::default();
    let mut tabs = Vec::new();
    enter_spreadsheet(&mut xml, &mut styles)?;
    while let Some(tab) = next_tab(&mut xml)? {
        let is_hidden = styles.of("table", &tab).is_some_and(|style| style.is_hidden);
        tabs.push(TabTitle { title: tab.get("name").unwrap_or_default().into_owned(), is_hidden });
        xml.skip(&tab)?;
    }
    Ok(tabs)
}

pub fn read(name: &str, workbook: &mut Workbook, tab: Option<&Tab>, limits: &Limits) -> Result<Sheet, Diagnostic> {
    let (position, tabs) = pick_tab(tabs(workbook)?, tab)?;
    let mut styles = Styles::default();
    if workbook.has("styles.xml") {
        workbook.xml("styles.xml")?.child("styles").into_iter().for_each(|list| styles.add(list));
    }
    let mut own_copy = workbook.clone();
    let mut xml = Xml::new(BufReader::new(own_copy.file("content.xml")?));
    enter_spreadsheet(&mut xml, &mut styles)?;
    for _ in 0..position {
        next_tab(&mut xml)?.map_or(Ok(()), |tab| xml.skip(&tab))?;
    }
    next_tab(&mut xml)?;
    let mut cells = Builder::new(name, Some(&tabs.all[position].title), limits);
    Table::new(&styles, &mut cells, limits).read(&mut xml, workbook)?;
    cells.tabs = tabs;
    cells.finish(DecimalStyle::Unsettled)
}

/// Reads up to the list of tabs, and takes the styles on the way.
fn enter_spreadsheet(xml: &mut Xml<impl BufRead>, styles: &mut Styles) -> Result<(), Diagnostic> {
    xml.root()?;
    loop {
        let part = xml.root()?;
        match part.name() {
            "spreadsheet" => return Ok(()),
            "body" => {}
            "automatic-styles" => styles.add(&xml.whole(part)?),
            _ => xml.skip(&part)?,
        }
    }
}

fn next_tab(xml: &mut Xml<impl BufRead>) -> Result<Option<Element>, Diagnostic> {
    while let Some(part) = xml.child()? {
        if part.name() == "table" {
            return Ok(Some(part));
        }
        xml.skip(&part)?;
    }
    Ok(None)
}
