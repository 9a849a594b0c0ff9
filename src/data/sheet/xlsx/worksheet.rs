//! One tab of an XLSX: its cells, and what is merged or hidden.

use std::collections::{BTreeMap, HashMap};
use std::io::BufRead;
use std::sync::Arc;

use ssfmt::DateSystem;

use super::formats::NumberStyle;
use super::results::Results;
use super::texts::{RichText, Style, unescaped};
use super::{Shared, rules};
use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::address::parse_address;
use crate::data::sheet::builder::{Builder, hide};
use crate::data::sheet::error_values::{UNCALCULATED, is_error_value};
use crate::data::sheet::formula::{Formula, shows_picture};
use crate::data::sheet::lengths::Lengths;
use crate::data::sheet::marks::{Address, Merge};
use crate::data::sheet::workbook::conditional::{Rule, Rules};
use crate::data::sheet::workbook::{Workbook, unreadable};
use crate::data::sheet::xml::{Element, Xml};

const USUAL_HEIGHT_PT: f64 = 15.0;
/// Columns are measured in digits of the usual font.
const USUAL_WIDTH_DIGITS: f64 = 9.14;
const PT_PER_DIGIT: f64 = 5.25;

pub struct Worksheet<'a, 'w, 'b> {
    shared: &'a Shared,
    workbook: &'a mut Workbook<'w>,
    cells: &'a mut Builder<'b>,
    heights: Lengths,
    widths: Lengths,
    /// The formulas for pictures that were filled down, each with the cell that it is written for.
    filled_down: HashMap<u32, (Arc<str>, Address)>,
    /// Google's own text for each cell. Unlike the workbook, it writes numbers and dates as the sheet's region does.
    shown: &'a [Vec<String>],
    /// No text has differed, so `shown` is of the same tab at the same time.
    agrees: bool,
    /// The numbers that wait for that to be known, as the workbook has them.
    numbers: Vec<(Address, f64, String)>,
    results: Results,
    /// Each with its priority. They come after the cells.
    rules: Vec<(u32, Rule<NumberStyle>)>,
    /// For the rules: each cell's number, unless it has a text, and its own format.
    values: Vec<(Address, Option<f64>, &'a NumberStyle)>,
}

impl<'a, 'w, 'b> Worksheet<'a, 'w, 'b> {
    pub fn new(
        shared: &'a Shared,
        shown: &'a [Vec<String>],
        workbook: &'a mut Workbook<'w>,
        cells: &'a mut Builder<'b>,
    ) -> Self {
        Self {
            shared,
            workbook,
            cells,
            heights: Lengths::new(USUAL_HEIGHT_PT),
            widths: Lengths::new(USUAL_WIDTH_DIGITS * PT_PER_DIGIT),
            filled_down: HashMap::new(),
            shown,
            agrees: !shown.is_empty(),
            numbers: Vec::new(),
            results: Results::default(),
            rules: Vec::new(),
            values: Vec::new(),
        }
    }

    pub fn read(&mut self, mut xml: Xml<impl BufRead>) -> Result<(), Diagnostic> {
        xml.root()?;
        while let Some(part) = xml.child()? {
            match part.name() {
                "sheetData" => self.rows(&mut xml)?,
                "sheetFormatPr" => self.usual_lengths(&xml.whole(part)?),
                "cols" => xml.whole(part)?.children().for_each(|columns| self.columns(columns)),
                "mergeCells" => xml.whole(part)?.children().try_for_each(|merge| self.merge(merge))?,
                "conditionalFormatting" => self.rules.extend(rules::read(&xml.whole(part)?, &self.shared.rule_styles)),
                "extLst" => {
                    for list in xml.whole(part)?.find_all("conditionalFormatting") {
                        self.rules.extend(rules::read(list, &self.shared.rule_styles));
                    }
                }
                _ => xml.skip(&part)?,
            }
        }
        Ok(())
    }

    /// Gives the heights of the rows and the widths of the columns.
    pub fn finish(mut self) -> Result<(Lengths, Lengths), Diagnostic> {
        for (at, value, formatted) in std::mem::take(&mut self.numbers) {
            let shown = self.shown_at(at).filter(|_| self.agrees);
            self.push_number(at, value, shown.unwrap_or(&formatted))?;
        }
        let mut changed = self.changed_by_rules()?;
        changed.extend(self.results.unsaved().into_iter().map(|at| (at, UNCALCULATED.to_owned())));
        self.cells.replace(&changed)?;
        Ok((self.heights, self.widths))
    }

    fn changed_by_rules(&mut self) -> Result<BTreeMap<Address, String>, Diagnostic> {
        let mut changed = BTreeMap::new();
        self.rules.sort_by_key(|(priority, _)| *priority);
        let rules = self.rules.drain(..).map(|(_, rule)| rule).collect();
        let Some(rules) = Rules::new(rules, self.values.len(), self.cells)? else { return Ok(changed) };
        for &(at, number, own) in &self.values {
            let Some(shown) = rules::shown(&rules, at, number, own, &self.shared.options) else { continue };
            number.map_or(Ok(()), |number| self.cells.note_number(at, &shown, number))?;
            changed.insert(at, shown);
        }
        Ok(changed)
    }

    fn usual_lengths(&mut self, usual: &Element) {
        let length = |name| usual.number::<f64>(name).filter(|length| length.is_finite() && *length > 0.0);
        self.heights = Lengths::new(length("defaultRowHeight").unwrap_or(USUAL_HEIGHT_PT));
        self.widths = Lengths::new(length("defaultColWidth").unwrap_or(USUAL_WIDTH_DIGITS) * PT_PER_DIGIT);
    }

    fn columns(&mut self, columns: &Element) {
        let first = columns.number::<u32>("min").unwrap_or(1).saturating_sub(1);
        let end = columns.number("max").unwrap_or(0).max(first);
        let width = columns.number::<f64>("width");
        self.widths.set(first, end - first, width.unwrap_or(0.0) * PT_PER_DIGIT);
        if columns.is("hidden") || width == Some(0.0) {
            hide(&mut self.cells.marks.hidden_columns, first..end);
        }
    }

    fn merge(&mut self, merge: &Element) -> Result<(), Diagnostic> {
        let corners = merge.get("ref").unwrap_or_default();
        let Some((first, last)) = corners.split_once(':') else { return Ok(()) };
        let first = address(first)?;
        let last = address(last)?;
        self.cells.merge(first.0..last.0 + 1, first.1..last.1 + 1)
    }

    fn rows(&mut self, xml: &mut Xml<impl BufRead>) -> Result<(), Diagnostic> {
        let mut row = 0u32;
        while let Some(tag) = xml.child()? {
            row = tag.number::<u32>("r").map_or(row, |number| number.saturating_sub(1));
            let height = tag.number::<f64>("ht");
            self.heights.set(row, 1, height.unwrap_or(0.0));
            // A filter and a closed group hide their rows in the same way.
            if tag.is("hidden") || height == Some(0.0) {
                hide(&mut self.cells.marks.hidden_rows, row..row.saturating_add(1));
            }
            let mut at = (row, 0);
            let mut centred_from = None;
            while let Some(cell) = xml.child()? {
                let cell = xml.whole(cell)?;
                at = cell.get("r").map_or(Ok(at), |given| address(&given))?;
                if !cell.parts.is_empty() {
                    self.cell(at, &cell)?;
                    centred_from = self.style(&cell).is_centred_across.then_some((at.1, at.1));
                } else if let Some((first, last)) = centred_from {
                    let goes_on = last.checked_add(1) == Some(at.1) && self.style(&cell).is_centred_across;
                    centred_from = goes_on.then_some((first, at.1));
                    if goes_on {
                        self.centre((at.0, first), at.1);
                    }
                }
                at.1 = at.1.saturating_add(1);
            }
            row = row.saturating_add(1).min(u32::MAX - 1);
        }
        Ok(())
    }

    /// The text at `origin` is centred as far as the column `last`.
    fn centre(&mut self, origin: Address, last: u32) {
        let centred = &mut self.cells.marks.centred;
        centred.pop_if(|shorter| shorter.origin() == origin);
        centred.push(Merge { rows: origin.0..origin.0 + 1, columns: origin.1..last.saturating_add(1) });
    }

    fn style(&self, cell: &Element) -> &'a Style {
        self.shared.styles.get(cell.number("s").unwrap_or(0)).unwrap_or(Style::PLAIN)
    }

    fn cell(&mut self, at: Address, cell: &Element) -> Result<(), Diagnostic> {
        let shared = self.shared;
        if let Some((pictures, number)) = shared.pictures.as_ref().zip(cell.number("vm"))
            && let Some(picture) = pictures.get(number, self.workbook)?
        {
            return self.cells.push_picture(at, picture);
        }
        let formula = cell.child("f");
        if let Some(formula) = formula.and_then(|formula| self.picture_formula(at, formula)) {
            self.cells.push_formula(at, formula)?;
        }
        let style = self.style(cell);
        if let Some(inline) = cell.child("is") {
            return self.text(at, &RichText::of(inline), style);
        }
        let value = cell.child("v").map(Element::text);
        if let Some((formula, saved)) = formula.zip(value.as_deref()).filter(|_| shared.is_by_script) {
            self.results.note(at, saved);
            if saved.is_empty()
                && cell.get("t").is_none_or(|kind| kind != "str")
                && self.results.admits_empty(at, &formula.text())
            {
                return Ok(());
            }
        }
        let shown = match (&*cell.get("t").unwrap_or_default(), value.as_deref().map(str::trim)) {
            ("str", Some(text)) => {
                self.values.extend((!text.is_empty()).then_some((at, None, &style.number)));
                style.number.text(&unescaped(value.unwrap_or_default()))
            }
            // Scripts write formulas without results. Those must not pass for blank cells.
            (_, None | Some("")) => formula.map_or("", |_| UNCALCULATED).to_owned(),
            ("s", Some(number)) => {
                let text = number.parse().ok().and_then(|number: usize| shared.texts.get(number));
                return self.text(at, text.ok_or_else(|| unreadable("one of its texts is missing"))?, style);
            }
            ("b", Some(value)) => if matches!(value, "0" | "false") { "FALSE" } else { "TRUE" }.to_owned(),
            ("e", Some(error)) => if is_error_value(error) { error } else { "#ERROR!" }.to_owned(),
            (kind, Some(value)) => {
                let number =
                    if kind == "d" { serial_date(value, shared.options.date_system) } else { value.parse().ok() };
                match number.filter(|number| number.is_finite()) {
                    Some(number) => return self.number(at, number, style),
                    None => value.to_owned(),
                }
            }
        };
        self.cells.push(at.0, at.1, &shown)
    }

    fn picture_formula(&mut self, at: Address, formula: &Element) -> Option<Formula> {
        let text = formula.text();
        let group = formula.number("si");
        if text.is_empty() {
            let (text, from) = self.filled_down.get(&group?)?;
            let moved = (i64::from(at.0) - i64::from(from.0), i64::from(at.1) - i64::from(from.1));
            return Some(Formula { text: text.clone(), moved });
        }
        let formula = shows_picture(&text).then(|| Formula::new(&text))?;
        self.filled_down.extend(group.map(|group| (group, (formula.text.clone(), at))));
        Some(formula)
    }

    fn text(&mut self, at: Address, rich: &RichText, style: &'a Style) -> Result<(), Diagnostic> {
        self.values.extend((!rich.text.is_empty()).then_some((at, None, &style.number)));
        let shown = style.number.text(&rich.text);
        if self.agrees {
            self.agrees = self.shown_at(at).unwrap_or_default().split_whitespace().eq(shown.split_whitespace());
        }
        self.cells.push_formatted(at, &shown, &rich.formatting(style.font).traced(&rich.text, &shown))
    }

    fn number(&mut self, at: Address, value: f64, style: &'a Style) -> Result<(), Diagnostic> {
        self.values.push((at, Some(value), &style.number));
        let formatted = style.number.number(value, &self.shared.options);
        if !self.agrees {
            return self.push_number(at, value, &formatted);
        }
        self.cells.make_room(self.numbers.len() as u64, 0)?;
        self.numbers.push((at, value, formatted));
        Ok(())
    }

    fn push_number(&mut self, at: Address, value: f64, shown: &str) -> Result<(), Diagnostic> {
        self.cells.note_number(at, shown, value)?;
        self.cells.push(at.0, at.1, shown)
    }

    fn shown_at(&self, (row, column): Address) -> Option<&'a str> {
        self.shown.get(row as usize)?.get(column as usize).map(String::as_str)
    }
}

fn address(given: &str) -> Result<Address, Diagnostic> {
    parse_address(given).map_err(|_| unreadable("one of its cells has no valid address"))
}

/// The day number of a date that a strict workbook stores as ISO 8601.
fn serial_date(text: &str, system: DateSystem) -> Option<f64> {
    let epoch = match system {
        DateSystem::Date1900 => jiff::civil::date(1899, 12, 30),
        DateSystem::Date1904 => jiff::civil::date(1904, 1, 1),
    };
    let moment: jiff::civil::DateTime = text.trim_end_matches('Z').parse().ok()?;
    Some(moment.duration_since(epoch.at(0, 0, 0, 0)).as_secs_f64() / 86_400.0)
}
