//! Excel workbooks. They store a value and a number format, so the shown text has to be worked out.

mod effects;
mod empty_rows;
mod formats;
mod package;
mod pictures;
mod results;
mod rules;
mod texts;
mod worksheet;

use std::io::BufReader;

use ssfmt::{DateSystem, FormatOptions};

use self::empty_rows::WithoutEmptyRows;
use self::formats::NumberStyle;
use self::package::Relations;
use self::pictures::{Axis, CellPictures};
use self::texts::{RichText, Style};
use self::worksheet::Worksheet;
use super::builder::Builder;
use super::grid::Sheet;
use super::number::DecimalStyle;
use super::workbook::{Workbook, pick_tab, unreadable};
use super::xml::{Element, Xml};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::remote::{Tab, TabTitle};

/// The workbook's main file.
struct Index {
    root: Element,
    relations: Relations,
}

/// What the cells of all tabs refer to.
struct Shared {
    texts: Vec<RichText>,
    styles: Vec<Style>,
    /// The number format of each style that conditional formatting applies.
    rule_styles: Vec<Option<NumberStyle>>,
    is_by_script: bool,
    options: FormatOptions,
    pictures: Option<CellPictures>,
}

pub fn tabs(workbook: &mut Workbook) -> Result<Vec<TabTitle>, Diagnostic> {
    Ok(Index::read(workbook)?.tabs())
}

/// `shown` is `tab`, or else the first tab, as Google shows it, if that is known.
pub fn read(
    name: &str,
    workbook: &mut Workbook,
    tab: Option<&Tab>,
    shown: &[Vec<String>],
    limits: &Limits,
) -> Result<Sheet, Diagnostic> {
    let index = Index::read(workbook)?;
    let (position, tabs) = pick_tab(index.tabs(), tab)?;
    let own = &tabs.all[position];
    let is_shown = tab.is_some() || (position == 0 && (!own.is_hidden || tabs.all.len() == 1));
    let shown = if is_shown { shown } else { &[] };
    let id = index.root.list("sheets").nth(position).and_then(|entry| entry.get("id")).unwrap_or_default();
    let path = index.relations.path(&id).ok_or_else(|| unreadable("one of its tabs is missing"))?;
    let shared = index.shared(workbook, limits)?;
    let drawing = Relations::of(workbook, path)?;
    let drawing = drawing.only("drawing");

    let mut cells = Builder::new(name, Some(&own.title), limits);
    let mut own_copy = workbook.clone();
    let file = own_copy.file(path)?;
    let mut worksheet = Worksheet::new(&shared, shown, workbook, &mut cells);
    // Empty rows have heights, which matter only to what floats over them.
    match drawing {
        Some(_) => worksheet.read(Xml::new(BufReader::new(file)))?,
        None => worksheet.read(Xml::new(WithoutEmptyRows::new(file)))?,
    }
    let (heights, widths) = worksheet.finish()?;
    if let Some(drawing) = drawing {
        pictures::float(workbook, drawing, &Axis::both(&heights, &widths), &mut cells)?;
    }
    cells.tabs = tabs;
    cells.finish(DecimalStyle::Unsettled)
}

impl Index {
    fn read(workbook: &mut Workbook) -> Result<Self, Diagnostic> {
        let package = Relations::of(workbook, "")?;
        let path = package.only("officeDocument").unwrap_or("xl/workbook.xml");
        Ok(Self { root: workbook.xml(path)?, relations: Relations::of(workbook, path)? })
    }

    fn tabs(&self) -> Vec<TabTitle> {
        let tab = |entry: &Element| {
            let path = entry.get("id").and_then(|id| self.relations.path(&id)).unwrap_or_default();
            TabTitle {
                title: texts::unescaped(entry.get("name").unwrap_or_default().into_owned()),
                // A tab that is only a chart shows no cells either.
                is_hidden: entry.get("state").is_some_and(|state| state != "visible") || path.contains("chartsheets/"),
            }
        };
        self.root.list("sheets").map(tab).collect()
    }

    fn shared(&self, workbook: &mut Workbook, limits: &Limits) -> Result<Shared, Diagnostic> {
        let part = |kind, usual| Some(self.relations.only(kind).unwrap_or(usual)).filter(|path| workbook.has(path));
        let texts = part("sharedStrings", "xl/sharedStrings.xml");
        let styles = part("styles", "xl/styles.xml");
        let styles = styles.map(|path| workbook.xml(path)).transpose()?;
        let is_1904 = self.root.child("workbookPr").is_some_and(|properties| properties.is("date1904"));
        let date_system = if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Ok(Shared {
            texts: texts.map(|path| texts::shared_texts(workbook, path, limits)).transpose()?.unwrap_or_default(),
            styles: styles.as_ref().map(texts::styles).unwrap_or_default(),
            rule_styles: styles.iter().flat_map(|styles| styles.list("dxfs")).map(rules::number_style).collect(),
            is_by_script: results::is_by_script(&self.root),
            options: FormatOptions { date_system, ..FormatOptions::default() },
            pictures: CellPictures::read(workbook, &self.relations)?,
        })
    }
}
