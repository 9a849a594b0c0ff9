//! One tab of an ODS. Repeats are counted before they are made: a blank row can stand for a million.

use std::io::BufRead;
use std::ops::Range;
use std::sync::Arc;

use super::styles::{Styles, points};
use super::{rules, text};
use crate::base::diagnostic::Diagnostic;
use crate::base::formatting::Format;
use crate::base::limits::Limits;
use crate::data::sheet::builder::{Builder, hide};
use crate::data::sheet::error_values::UNSHOWN;
use crate::data::sheet::formula::{Formula, shows_picture};
use crate::data::sheet::lengths::Lengths;
use crate::data::sheet::marks::Address;
use crate::data::sheet::picture::{Flaw, Picture};
use crate::data::sheet::workbook::conditional::Rules;
use crate::data::sheet::workbook::{Workbook, unreadable};
use crate::data::sheet::xml::{Element, Part, Xml};

const USUAL_HEIGHT_PT: f64 = 12.8;
const USUAL_WIDTH_PT: f64 = 64.0;

pub struct Table<'a, 'b> {
    styles: &'a Styles,
    cells: &'a mut Builder<'b>,
    limits: &'a Limits,
    heights: Lengths,
    widths: Lengths,
    /// Where each stretch of columns ends, and the format of its cells that have no style.
    column_formats: Vec<(u32, Format)>,
    next_row: u32,
    /// Each with the cell that its position counts from.
    drawings: Vec<(Address, Element)>,
    /// For conditional formatting, which comes after the cells.
    numbers: Vec<(Address, f64)>,
}

impl<'a, 'b> Table<'a, 'b> {
    pub fn new(styles: &'a Styles, cells: &'a mut Builder<'b>, limits: &'a Limits) -> Self {
        Self {
            styles,
            cells,
            limits,
            heights: Lengths::new(USUAL_HEIGHT_PT),
            widths: Lengths::new(USUAL_WIDTH_PT),
            column_formats: Vec::new(),
            next_row: 0,
            drawings: Vec::new(),
            numbers: Vec::new(),
        }
    }

    pub fn read(mut self, xml: &mut Xml<impl BufRead>, workbook: &mut Workbook) -> Result<(), Diagnostic> {
        // For the tab and each group that is open, whether its rows or columns are folded away.
        let mut folded = vec![false];
        while let Some(&is_folded) = folded.last() {
            let Some(part) = xml.child()? else {
                folded.pop();
                continue;
            };
            let is_hidden = is_folded || part.get("visibility").is_some_and(|visibility| visibility != "visible");
            match part.name() {
                "table-row" => self.row(&part, is_hidden, xml)?,
                "table-column" => self.columns(&xml.whole(part)?, is_hidden)?,
                "shapes" => self.keep_drawings((0, 0), xml.whole(part)?)?,
                "conditional-formats" => self.apply_rules(&xml.whole(part)?)?,
                "table-row-group"
                | "table-column-group"
                | "table-rows"
                | "table-columns"
                | "table-header-rows"
                | "table-header-columns" => folded.push(is_folded || part.get("display").as_deref() == Some("false")),
                _ => xml.skip(&part)?,
            }
        }
        self.drawings.sort_by_key(|(_, drawing)| drawing.number::<u32>("z-index"));
        std::mem::take(&mut self.drawings).iter().try_for_each(|(from, drawing)| self.float(*from, drawing, workbook))
    }

    fn apply_rules(&mut self, lists: &Element) -> Result<(), Diagnostic> {
        let Some(rules) = Rules::new(rules::read(lists, self.styles), self.numbers.len(), self.cells)? else {
            return Ok(());
        };
        let changed = self.numbers.iter().filter(|&&(at, number)| !rules.applied(at, Some(number)).is_empty());
        self.cells.replace(&changed.map(|&(at, _)| (at, UNSHOWN.to_owned())).collect())
    }

    fn columns(&mut self, tag: &Element, is_hidden: bool) -> Result<(), Diagnostic> {
        let columns = span(self.column_formats.last().map_or(0, |(end, _)| *end), tag, "number-columns-repeated")?;
        let width = self.styles.of("table-column", tag).and_then(|style| style.length);
        self.widths.set(columns.start, columns.len() as u32, width.unwrap_or(0.0));
        let format = self.cell_format(tag, "default-cell-style-name").unwrap_or_default();
        self.column_formats.push((columns.end, format));
        if is_hidden {
            hide(&mut self.cells.marks.hidden_columns, columns);
        }
        Ok(())
    }

    fn cell_format(&self, tag: &Element, attribute: &str) -> Option<Format> {
        Some(self.styles.format("table-cell", Some(&tag.get(attribute)?), Format::PLAIN))
    }

    fn row(&mut self, tag: &Element, is_hidden: bool, xml: &mut Xml<impl BufRead>) -> Result<(), Diagnostic> {
        let rows = span(self.next_row, tag, "number-rows-repeated")?;
        self.next_row = rows.end;
        let height = self.styles.of("table-row", tag).and_then(|style| style.length);
        self.heights.set(rows.start, rows.len() as u32, height.unwrap_or(0.0));
        if is_hidden {
            hide(&mut self.cells.marks.hidden_rows, rows.clone());
        }
        let row_format = self.cell_format(tag, "default-cell-style-name");
        let mut column = 0;
        while let Some(cell) = xml.child()? {
            let cell = xml.whole(cell)?;
            let columns = span(column, &cell, "number-columns-repeated")?;
            let at = (rows.start, std::mem::replace(&mut column, columns.end));
            if cell.name() == "table-cell" {
                self.cell(&cell, rows.clone(), columns, row_format)?;
            }
            self.keep_drawings(at, cell)?;
        }
        Ok(())
    }

    fn cell(
        &mut self,
        cell: &Element,
        rows: Range<u32>,
        columns: Range<u32>,
        row_format: Option<Format>,
    ) -> Result<(), Diagnostic> {
        let of_column = self.column_formats.get(self.column_formats.partition_point(|(end, _)| *end <= columns.start));
        let format = self.cell_format(cell, "style-name").or(row_format).or(of_column.map(|(_, format)| *format));
        let (text, formatting) = text::shown(cell, format.unwrap_or_default(), self.styles, self.limits)?;
        let formula = cell.get("formula").filter(|formula| shows_picture(formula)).map(|text| Formula::new(&text));
        let number = cell.number::<f64>("value");
        // A blank merge can still have a picture on it, but is not worth repeating.
        let is_blank = text.trim().is_empty() && formula.is_none() && number.is_none();
        let most = if is_blank { 1 } else { usize::MAX };
        if !is_blank {
            self.cells.make_room(rows.len() as u64 * columns.len() as u64, text.len())?;
        }
        let spanned = (count(cell, "number-rows-spanned")?, count(cell, "number-columns-spanned")?);
        let rows = rows.take(if columns.is_empty() { 0 } else { most });
        for at in rows.flat_map(|row| columns.clone().take(most).map(move |column| (row, column))) {
            self.cells.push_formatted(at, &text, &formatting)?;
            self.cells.merge(at.0..at.0.saturating_add(spanned.0), at.1..at.1.saturating_add(spanned.1))?;
            if let Some(number) = number {
                self.cells.note_number(at, &text, number)?;
                self.numbers.push((at, number));
            }
            if let Some(formula) = &formula {
                self.cells.push_formula(at, Formula { text: formula.text.clone(), moved: (0, 0) })?;
            }
        }
        Ok(())
    }

    /// They wait until the heights of all rows are known.
    fn keep_drawings(&mut self, from: Address, holder: Element) -> Result<(), Diagnostic> {
        for part in holder.parts {
            if let Part::Element(drawing) = part
                && !matches!(drawing.name(), "p" | "h" | "annotation" | "detective" | "control")
            {
                self.cells.make_room(self.drawings.len() as u64, 0)?;
                self.drawings.push((from, drawing));
            }
        }
        Ok(())
    }

    fn float(&mut self, from: Address, drawing: &Element, workbook: &mut Workbook) -> Result<(), Diagnostic> {
        if drawing.get("display").is_some_and(|shown_on| matches!(&*shown_on, "none" | "printer")) {
            return Ok(());
        }
        // A group or a link holds its frames.
        if matches!(drawing.name(), "g" | "a") {
            return drawing.children().try_for_each(|inner| self.float(from, inner, workbook));
        }
        let under = |lengths: &Lengths, index: u32, position: &str, extent: &str| {
            let length = |name| drawing.get(name).and_then(|length| points(&length)).unwrap_or(0.0);
            let start = lengths.start_of(index) + length(position);
            lengths.under(start, start + length(extent))
        };
        let at = (under(&self.heights, from.0, "y", "height"), under(&self.widths, from.1, "x", "width"));
        // A chart comes with a picture of itself.
        let picture = match drawing.child("image").filter(|_| drawing.child("object").is_none()) {
            None => Arc::new(Picture::unreadable(Flaw::Shape)),
            Some(image) => match image.get("href").unwrap_or_default().trim_start_matches("./") {
                link if link.contains("://") || link.starts_with("../") => Arc::new(Picture::linked(link)),
                path => workbook.picture(path)?,
            },
        };
        let is_altered = self.styles.of("graphic", drawing).is_some_and(|style| style.is_altered)
            || drawing
                .get("transform")
                .is_some_and(|transform| transform.contains("rotate") || transform.contains("skew"));
        let is_altered = is_altered || drawing.child("contour-polygon").or(drawing.child("contour-path")).is_some();
        self.cells.float(at, Arc::new(picture.with_flaw(is_altered.then_some(Flaw::Altered))))
    }
}

fn count(tag: &Element, name: &str) -> Result<u32, Diagnostic> {
    tag.get(name).map_or(Ok(1), |count| count.parse().map_err(unreadable))
}

/// The rows or columns that a tag stands for.
fn span(first: u32, tag: &Element, repeats: &str) -> Result<Range<u32>, Diagnostic> {
    Ok(first..first.saturating_add(count(tag, repeats)?))
}
