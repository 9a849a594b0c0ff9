//! A Table's `Source` to rows of cells.
//!
//! What the template itself parts into cells stays so, whatever its references hold. Such a line is repeated for each
//! merged row, and for each row that a lookup in it finds. A reference that is alone on its line is parted once it is
//! filled in, so one cell can hold a whole table.

use std::collections::HashSet;

use crate::design::layout::Pass;
use crate::design::layout::lists::list_source;
use crate::design::layout::resolver::Use;
use crate::design::layout::scope::{Filled, Scope};
use crate::design::layout::tables::asks_for_every_row;
use crate::design::template::element::{Expression, Property};
use crate::design::template::properties as props;
use crate::design::template::reference::{Part, Pattern};
use crate::design::template::table_values::Heading;

pub type Row = Vec<Filled>;

#[derive(Default)]
pub struct Rows {
    pub all: Vec<Row>,
    /// The first of them is the header.
    pub has_header: bool,
}

struct Separators {
    row: String,
    /// None is a tab where there is one, and otherwise a bar.
    cell: Option<String>,
}

impl Pass<'_> {
    pub(super) fn table_rows(&mut self, table: &Scope<'_>) -> Rows {
        let Some((source, owner)) = list_source(table, self.layout.limits().nesting) else { return Rows::default() };
        let Expression::Text(pattern) = &source.value else { return Rows::default() };
        let separators = Separators {
            row: self.separator(table, props::ROW_SEPARATOR.name).unwrap_or_else(|| "\n".to_owned()),
            cell: self.separator(table, props::SEPARATOR.name),
        };
        let lines = split_pattern(&with_real_breaks(pattern), &separators.row);
        let lines: Vec<Vec<Pattern>> = lines.iter().map(|line| separators.cells_of_pattern(line)).collect();

        let mut all = Vec::new();
        if let Some(sheet) = pattern.literal().and_then(|name| self.layout.references.tables.whole(name)) {
            for row in sheet {
                let Some(row) = self.keep(row.map_err(|fault| fault.at(&source.pointer))) else { continue };
                self.add_row(row, source, &mut all);
                if self.is_halted() {
                    break;
                }
            }
        } else {
            lines.iter().for_each(|line| self.add_line(line, source, owner, &separators, &mut all));
        }
        if all.is_empty() {
            return Rows::default();
        }

        // One line of several references gives only data, so their columns' names are its header.
        let names = match &lines[..] {
            [line] if line.len() > 1 && pattern.literal().is_none() => Some(line.iter().map(heading).collect()),
            _ => None,
        };
        let (header, is_first_row) = match self.get(table, props::HEADER) {
            Some(Heading::Given) => {
                let given = self.resolver.text(table, props::HEADER.name, Use::Value);
                (given.map(|(given, _)| separators.cells_of(&given)), false)
            }
            Some(heading) => (None, heading == Heading::FirstRow),
            None => (names, all.len() > 1),
        };
        let has_header = is_first_row || header.is_some();
        all.splice(..0, header);
        Rows { all, has_header }
    }

    fn separator(&mut self, table: &Scope<'_>, name: &str) -> Option<String> {
        let (separator, _) = self.resolver.text(table, name, Use::Value)?;
        Some(separator.text.replace("\\n", "\n")).filter(|separator| !separator.is_empty())
    }

    fn add_line(
        &mut self,
        line: &[Pattern],
        source: &Property,
        owner: &Scope<'_>,
        separators: &Separators,
        all: &mut Vec<Row>,
    ) {
        for merged_row in self.merged_rows_of(line, owner) {
            let in_row = Scope { merged_row, is_top: true, ..Scope::new(owner.element, Some(owner)) };
            for lookup_row in self.lookup_rows_of(line, &in_row) {
                if self.is_halted() {
                    return;
                }
                let scope = Scope { lookup_row, is_top: true, ..Scope::new(owner.element, Some(&in_row)) };
                let mut fill = |cell| self.resolver.fill_at(cell, source, &scope, Use::Cells).unwrap_or_default();
                if let [only] = line {
                    let mut whole = fill(only);
                    let with_breaks = |text: &str| text.replace("\\n", "\n");
                    whole.set_text(with_breaks(&whole.text), with_breaks);
                    for text in whole.text.split(&separators.row) {
                        self.add_row(separators.cells_of(&whole.part(text)), source, all);
                    }
                } else {
                    let row = line.iter().map(|cell| trimmed(&fill(cell))).collect();
                    self.add_row(row, source, all);
                }
            }
        }
    }

    /// A row that is all blank is left out.
    fn add_row(&mut self, row: Row, source: &Property, all: &mut Vec<Row>) {
        if let Err(limit) = self.count_blocks(row.len()) {
            self.report(limit.at(&source.pointer));
        } else if row.iter().any(|cell| !cell.text.is_empty()) {
            all.push(row);
        }
    }

    /// The merged rows that have something in a column that the line reads. If there are none, it is shown once.
    fn merged_rows_of(&mut self, line: &[Pattern], owner: &Scope<'_>) -> Vec<Option<usize>> {
        if self.item().merged_rows() < 2 || owner.row_in_force().is_some() {
            return vec![None];
        }
        let bare = |part: &Part| {
            let Part::Cell { column, semantic, .. } = part else { return None };
            let fallback = Some(Pattern::default());
            Some(Pattern(vec![Part::Cell {
                column: column.clone(),
                semantic: *semantic,
                fallback,
                filters: Vec::new(),
            }]))
        };
        let columns: Vec<Pattern> = parts(line).into_iter().filter_map(bare).collect();
        // A line that reads its columns only as the keys of lookups is shown once for each key.
        let is_only_lookups = !line.iter().flat_map(|cell| &cell.0).any(|part| matches!(part, Part::Cell { .. }));
        let mut keys = HashSet::new();
        let rows = (0..self.item().merged_rows()).map(Some).filter(|&merged_row| {
            let scope = Scope { merged_row, is_top: true, ..Scope::new(owner.element, Some(owner)) };
            let cells = columns.iter().map(|column| self.resolver.fill(column, &scope, Use::Value));
            // A fault is reported when the line is filled in.
            let Ok(cells) = cells.collect::<Result<Vec<_>, _>>() else { return true };
            let is_filled = cells.iter().any(|cell| cell.cell.is_some() && !cell.text.is_empty());
            is_filled && (!is_only_lookups || keys.insert(Vec::from_iter(cells.into_iter().map(|cell| cell.text))))
        });
        let rows: Vec<_> = rows.collect();
        if rows.is_empty() { vec![None] } else { rows }
    }

    /// The rows of the first lookup in the line that finds several, each with the name of its table.
    fn lookup_rows_of<'l>(&mut self, line: &'l [Pattern], scope: &Scope<'_>) -> Vec<Option<(&'l str, usize)>> {
        for part in parts(line) {
            let Part::Lookup(lookup) = part else { continue };
            let Ok(key) = self.resolver.fill(&lookup.key, scope, Use::Value) else { continue };
            let rows = self.layout.references.tables.rows_with(lookup, &key);
            if rows.len() > 1 || (rows.len() == 1 && asks_for_every_row(lookup)) {
                return rows.into_iter().map(|row| Some((lookup.table.as_str(), row))).collect();
            }
        }
        vec![None]
    }
}

impl Separators {
    fn between_cells(&self, has_tab: bool) -> &str {
        self.cell.as_deref().unwrap_or(if has_tab { "\t" } else { "|" })
    }

    fn cells_of(&self, line: &Filled) -> Row {
        let separator = self.between_cells(line.text.contains('\t'));
        let unescaped = |text: &str| unescaped(text, separator);
        let cell = |text: &str| {
            let mut cell = line.part(text.trim());
            cell.set_text(unescaped(&cell.text), unescaped);
            cell
        };
        split(&line.text, separator).into_iter().map(cell).collect()
    }

    /// A line with no reference is parted later, as one from a cell is.
    fn cells_of_pattern(&self, line: &Pattern) -> Vec<Pattern> {
        if line.literal().is_some() {
            return vec![line.clone()];
        }
        let has_tab = line.0.iter().any(|part| matches!(part, Part::Text(text) if text.contains('\t')));
        split_pattern(line, self.between_cells(has_tab))
    }
}

/// At each separator that has no backslash before it.
fn split<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, _) in text.match_indices(separator).filter(|&(at, _)| !text[..at].ends_with('\\')) {
        pieces.push(&text[start..at]);
        start = at + separator.len();
    }
    pieces.push(&text[start..]);
    pieces
}

fn unescaped(text: &str, separator: &str) -> String {
    text.replace(&format!("\\{separator}"), separator)
}

/// At the separators that are typed between its references.
fn split_pattern(pattern: &Pattern, separator: &str) -> Vec<Pattern> {
    let mut done = Vec::new();
    let mut open = Pattern::default();
    for part in &pattern.0 {
        let Part::Text(text) = part else {
            open.0.push(part.clone());
            continue;
        };
        for (index, piece) in split(text, separator).into_iter().enumerate() {
            if index > 0 {
                done.push(std::mem::take(&mut open));
            }
            open.0.extend((!piece.is_empty()).then(|| Part::Text(unescaped(piece, separator))));
        }
    }
    done.push(open);
    done
}

fn with_real_breaks(pattern: &Pattern) -> Pattern {
    let real =
        |part: &Part| if let Part::Text(text) = part { Part::Text(text.replace("\\n", "\n")) } else { part.clone() };
    Pattern(pattern.0.iter().map(real).collect())
}

fn trimmed(cell: &Filled) -> Filled {
    cell.part(cell.text.trim())
}

fn parts(line: &[Pattern]) -> Vec<&Part> {
    let mut all = Vec::new();
    line.iter().for_each(|cell| cell.walk(&mut |part| all.push(part)));
    all
}

/// The name of the first column that a cell shows.
fn heading(cell: &Pattern) -> Filled {
    let name = cell.0.iter().find_map(|part| match part {
        Part::Cell { column, .. } => column.literal(),
        Part::Lookup(lookup) => lookup.target.literal(),
        _ => None,
    });
    Filled::plain(name.unwrap_or_default().trim().trim_start_matches('$').to_owned())
}
