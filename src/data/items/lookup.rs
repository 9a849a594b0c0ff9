//! What a name in a reference gives for an item. `${x}` in a cell is filled in when the cell is read, so it shows what
//! defaults and balance tables have made of `x`.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value as Json;

use super::item::Item;
use super::rows::{Column, Line, Role};
use super::values::{FieldType, Locator, Step, fold, is_unset, tree};
use crate::base::diagnostic::{CellRef, Code, Diagnostic, quoted};
use crate::base::formatting::Formatting;
use crate::base::json::scalar_text;
use crate::base::limits::within;
use crate::data::pnpink::Variable;
use crate::data::sheet::{DecimalStyle, Picture};

#[derive(Clone, Copy, Debug, Default)]
pub struct Lookup {
    /// `$suit` wins over `suit`, as in `${suit}`.
    pub semantic_first: bool,
    /// Reads this one of the merged rows, from 0.
    pub merged_row: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Value<'a> {
    pub text: Cow<'a, str>,
    pub cell: Option<CellRef>,
    pub decimals: DecimalStyle,
    pub formatting: Formatting,
    /// The one in or over its cell.
    pub picture: Option<Arc<Picture>>,
}

/// A text while it is being filled in.
#[derive(Default)]
struct Written {
    text: String,
    formatting: Formatting,
}

impl Written {
    fn push(&mut self, text: &str, formatting: &Formatting) {
        self.formatting.append(self.text.len(), formatting);
        self.text.push_str(text);
    }
}

/// The state of one cell's filling in.
#[derive(Default)]
struct Filling {
    /// The columns that wait for it.
    open: Vec<usize>,
    references: u64,
    unknown: Vec<(String, Option<CellRef>)>,
}

impl Item {
    /// The cell under the header `name`, else the property at that path. `None` if there is no such thing.
    pub fn value(&self, name: &str, lookup: Lookup) -> Result<Option<Value<'_>>, Diagnostic> {
        self.find(name, lookup, &mut Filling::default())
    }

    /// As [`Self::value`], for the column at a position.
    pub fn value_at(&self, column: usize) -> Result<Value<'_>, Diagnostic> {
        self.shown(column, None, &mut Filling::default())
    }

    /// A cell with `${x}` filled in, whatever its field's default or a table says.
    pub(super) fn own_value(&self, column: usize) -> Result<Value<'_>, Diagnostic> {
        self.filled(column, None, &mut Filling::default())
    }

    pub(super) fn has_variables(&self, column: usize) -> bool {
        self.line_for(column, None).is_some_and(|line| self.dataset.text(line, column).contains("${"))
    }

    /// A warning for each `${x}` in its cells that names nothing.
    pub(super) fn unknown_variables(&self) -> Vec<Diagnostic> {
        let mut unknown = Vec::new();
        for (at, line) in self.lines.iter().enumerate() {
            let cells = self.dataset.row(line).into_iter().flat_map(|row| row.filled());
            for (column, _) in cells.filter(|(_, text)| text.contains("${")) {
                let mut filling = Filling::default();
                // Any other fault in the cell is reported if the cell is used.
                if self.filled(column, Some(at), &mut filling).is_ok() {
                    unknown.append(&mut filling.unknown);
                }
            }
        }
        let warn = |(name, cell): (String, Option<CellRef>)| {
            let message = format!("{} names no column, so it stays as typed.", quoted(&format!("${{{name}}}")));
            let known = self.columns().map(|header| header.trim_start_matches('$'));
            Diagnostic::new(Code::VariableUnknown, message).suggest(&name, known).at_cell(&cell)
        };
        unknown.into_iter().map(warn).collect()
    }

    fn find(&self, name: &str, lookup: Lookup, filling: &mut Filling) -> Result<Option<Value<'_>>, Diagnostic> {
        let headers = &self.dataset.index;
        if let Some(column) = if lookup.semantic_first { headers.semantic_column(name) } else { headers.column(name) }?
        {
            return self.shown(column, lookup.merged_row, filling).map(Some);
        }
        if let Some(column) = self.dataset.marked_column(name) {
            return self.shown(column, lookup.merged_row, filling).map(Some);
        }
        let Ok(locator) = Locator::parse(name.trim().trim_start_matches('$')) else { return Ok(None) };
        let Some(spot) = self.locate(&locator, &locator.steps)? else { return Ok(None) };
        let label = fold(&spot.to_string());
        match self.dataset.column_of(&label) {
            Some(column) => self.shown(column, lookup.merged_row, filling).map(Some),
            None => Ok(Some(self.result(&label, self.at(&spot)))),
        }
    }

    /// A cell as it is typed, unless its property has come to be something else.
    fn shown(&self, column: usize, row: Option<usize>, filling: &mut Filling) -> Result<Value<'_>, Diagnostic> {
        let Some(Column { role: Role::Property(property), .. }) = self.dataset.columns.get(column) else {
            return self.filled(column, row, filling);
        };
        let is_first_row = row.unwrap_or(0) == 0;
        let in_array = || property.steps.iter().any(|step| !matches!(step, Step::Key(_)));
        if is_first_row && self.tuned.as_ref().is_some_and(|tuned| tuned.contains_key(&property.label) || in_array()) {
            return Ok(self.result(&property.label, tree::get(&self.properties, &property.steps)));
        }
        let mut value = self.filled(column, row, filling)?;
        if let Some(declared) = self.dataset.fields.get(&self.kind, &property.label) {
            if is_unset(&value.text) {
                value.text = declared.field.default.as_ref().map(text_of).unwrap_or_default().into();
                value.decimals = DecimalStyle::Point;
                value.formatting = Formatting::default();
            } else if declared.field.kind == FieldType::Enum {
                value.text =
                    declared.field.read(&value.text, value.decimals).map_or(value.text, |e| text_of(&e).into());
                value.formatting = Formatting::default();
            }
        }
        Ok(value)
    }

    /// A finished property, as the table that set it has it if one did.
    fn result(&self, label: &str, property: Option<&Json>) -> Value<'_> {
        match (self.tuned.as_ref().and_then(|tuned| tuned.get(label)), property) {
            (Some(tuned), Some(_)) => Value {
                text: tuned.text.as_str().into(),
                cell: Some(tuned.cell.clone()),
                decimals: tuned.decimals,
                formatting: tuned.formatting.clone(),
                picture: None,
            },
            _ => Value {
                text: property.map(text_of).unwrap_or_default().into(),
                decimals: DecimalStyle::Point,
                ..Value::default()
            },
        }
    }

    /// A card that was split off takes what its own first row leaves blank from the card it continues.
    fn line_for(&self, column: usize, row: Option<usize>) -> Option<&Line> {
        let own = self.lines.get(row.unwrap_or(0))?;
        match &self.split {
            Some(first) if row.is_none() && self.dataset.text(own, column).is_empty() => Some(first),
            _ => Some(own),
        }
    }

    fn filled(&self, column: usize, row: Option<usize>, filling: &mut Filling) -> Result<Value<'_>, Diagnostic> {
        let found = self.line_for(column, row).and_then(|line| Some((line, self.dataset.row(line)?)));
        let Some((line, cells)) = found else { return Ok(Value::default()) };
        let text = line.chosen(column).map_or_else(|| cells.checked(column), Ok)?;
        let mut value = Value {
            text: text.into(),
            cell: Some(cells.cell(column)),
            decimals: self.dataset.decimals(),
            formatting: cells.formatting(column).traced(cells.text(column), text),
            picture: cells.picture(column).cloned(),
        };
        if text.contains("${") {
            if filling.open.contains(&column) {
                let fault = Diagnostic::new(Code::ReferenceCycle, "This cell is filled in from itself.");
                return Err(fault.hint("Remove one ${…} of the circle.").at_cell(&value.cell));
            }
            filling.open.push(column);
            let mut filled = Written::default();
            let lookup = Lookup { semantic_first: true, merged_row: row };
            self.fill(text, &value, lookup, filling, &mut filled).map_err(|fault| fault.at_cell(&value.cell))?;
            value.formatting = filled.formatting.of_part(&filled.text, filled.text.trim());
            value.text = filled.text.trim().to_owned().into();
            filling.open.pop();
        }
        Ok(value)
    }

    /// `text` is a slice of the text of `whole`.
    fn fill(
        &self,
        text: &str,
        whole: &Value,
        lookup: Lookup,
        filling: &mut Filling,
        filled: &mut Written,
    ) -> Result<(), Diagnostic> {
        let limits = &self.dataset.limits;
        within(filling.open.len() as u64, "nesting", limits.nesting, "levels of ${…} in a cell")?;
        let own = |part: &str| whole.formatting.of_part(&whole.text, part);
        let mut rest = text;
        while let Some(variable) = Variable::first(rest) {
            filling.references += 1;
            within(filling.references, "face_elements", limits.face_elements, "${…} in a cell")?;
            filled.push(variable.before, &own(variable.before));
            match self.find(variable.name, lookup, filling)? {
                Some(value) if let Some(picked) = variable.pick(&value.text, &mut filled.text) => {
                    self.fill(picked, whole, lookup, filling, filled)?
                }
                Some(mut value) => {
                    value.formatting.set(0..value.text.len(), own(variable.typed).at(0));
                    filled.push(&value.text, &value.formatting);
                }
                None => {
                    filled.push(variable.typed, &own(variable.typed));
                    filling.unknown.push((variable.name.to_owned(), whole.cell.clone()));
                }
            }
            within(filled.text.len() as u64, "face_text_bytes", limits.face_text_bytes, "bytes of text in a cell")?;
            rest = variable.after;
        }
        filled.push(rest, &own(rest));
        Ok(())
    }
}

/// A property as a card prints it. An array is a list with commas, as a List element reads it.
fn text_of(property: &Json) -> String {
    match property {
        Json::Null => String::new(),
        Json::Array(entries) => entries.iter().map(text_of).collect::<Vec<_>>().join(", "),
        other => scalar_text(other).unwrap_or_else(|| other.to_string()),
    }
}
