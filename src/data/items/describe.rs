//! What an item's `$` columns and declared fields say about it.

use std::ops::Range;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;
use serde_json::Value as Json;

use super::item::{Item, ItemSource};
use super::lookup::Value;
use super::rows::Role;
use super::steps::FilledKey;
use super::values::{Locator, Slot, Step, TableCell, infer, is_unset, tree};
use crate::base::diagnostic::Diagnostic;
use crate::base::formatting::Formatting;
use crate::data::pnpink::tags;

/// A name is the words of a title without their styling.
static SPAN: LazyLock<Regex> = LazyLock::new(|| Regex::new("</?tspan[^>]*>").expect("a valid pattern"));

/// A cell with `${x}` waits until tables have been applied, since `x` may be one of the things they set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    BeforeTables,
    AfterTables,
}

impl Item {
    /// The text of a core column, unless it is blank or absent.
    fn core(&self, column: Option<usize>) -> Result<Option<String>, Diagnostic> {
        let value = column.map(|column| self.value_at(column)).transpose()?;
        Ok(value.map(|value| value.text.into_owned()).filter(|text| !text.is_empty()))
    }

    pub(super) fn read_type(&mut self) -> Result<(), Diagnostic> {
        self.kind = self.core(self.dataset.core.kind)?.map_or_else(|| "card".to_owned(), |kind| kind.to_lowercase());
        self.properties = self.dataset.fields.defaults(&self.kind);
        Ok(())
    }

    /// Its id until it has a better one.
    pub(super) fn read_position(&mut self, deck: &str) {
        let ItemSource { dataset, row, variant } = self.source;
        self.id = format!("{deck}-d{dataset}-r{row}-v{variant}");
    }

    /// `key` is what the Root's `Key` gives for it. A `$id` column comes before that.
    pub(super) fn read_id(&mut self, key: Option<&Result<FilledKey, Diagnostic>>) -> Result<(), Diagnostic> {
        let id = match (self.dataset.core.id, key) {
            (Some(column), _) => self.core(Some(column))?,
            (None, Some(key)) => {
                let FilledKey { text, cell, .. } = key.clone()?;
                self.key_cell = cell;
                Some(text.trim().to_owned()).filter(|id| !id.is_empty())
            }
            (None, None) => None,
        };
        self.keyed = id.is_some();
        self.exported = self.keyed || self.dataset.core.id.is_none();
        if let Some(id) = id {
            self.id = id;
        }
        Ok(())
    }

    pub(super) fn read_name(&mut self) -> Result<(), Diagnostic> {
        let mut names = self.dataset.core.names.into_iter().map(|column| self.core(column));
        let name = names.find_map(Result::transpose).transpose()?;
        let name = name.map(|name| if self.dataset.is_for_svg { SPAN.replace_all(&name, "").into() } else { name });
        self.named = name.is_some();
        self.name = name.unwrap_or_else(|| self.id.clone());
        Ok(())
    }

    /// Its roles, its own tags, and the uid and address that it pins.
    pub(super) fn read_labels(&mut self) -> Result<(), Diagnostic> {
        let core = &self.dataset.core;
        let list = |column| -> Result<Vec<String>, Diagnostic> {
            let text = self.core(column)?.unwrap_or_default();
            Ok(tags(&text).into_iter().collect::<IndexSet<_>>().into_iter().map(Into::into).collect())
        };
        let roles = list(core.role)?;
        let own_tags = list(core.tags)?;
        let uid = self.core(core.uid)?;
        let address = self.core(core.address)?;
        (self.roles, self.tags) = (roles, own_tags);
        // The first of a split card's parts has them.
        if self.split.is_none() {
            (self.uid, self.address) = (uid, address.unwrap_or_default());
        }
        Ok(())
    }

    pub(super) fn read_properties(&mut self, pass: Pass, faults: &mut Vec<Diagnostic>) {
        let dataset = self.dataset.clone();
        for (at, column) in dataset.columns.iter().enumerate() {
            let is_due = |mut span: Range<usize>| span.any(|at| self.has_variables(at)) == (pass == Pass::AfterTables);
            let read = match &column.role {
                Role::Property(property) if is_due(at..at + 1) => {
                    let declared = dataset.fields.get(&self.kind, &property.label);
                    let is_tuned = self.tuned.as_ref().is_some_and(|tuned| tuned.contains_key(&property.label));
                    if is_tuned || (declared.is_none() && !property.is_semantic) {
                        continue;
                    }
                    let value = self.own_value(at).and_then(|Value { text, cell, decimals, .. }| match declared {
                        Some(_) if is_unset(&text) => Ok(None),
                        Some(declared) => declared.field.read(&text, decimals).map(Some).map_err(|e| e.at_cell(&cell)),
                        None => Ok((!text.is_empty()).then(|| infer(&text))),
                    });
                    value.map(|value| {
                        value.into_iter().for_each(|value| tree::set(&mut self.properties, &property.steps, value))
                    })
                }
                Role::Run(steps, span) if is_due(span.clone()) => self.read_run(steps, span.clone()),
                _ => Ok(()),
            };
            faults.extend(read.err());
        }
    }

    /// The filled cells of a run, with their places in it.
    fn run_cells(&self, span: Range<usize>) -> Result<Vec<(usize, Value<'_>)>, Diagnostic> {
        let values: Vec<Value> = span.map(|column| self.own_value(column)).collect::<Result<_, _>>()?;
        Ok(values.into_iter().enumerate().filter(|(_, value)| !value.text.is_empty()).collect())
    }

    fn read_run(&mut self, steps: &[Step], span: Range<usize>) -> Result<(), Diagnostic> {
        let read = |(slot, value): (usize, Value)| (slot, (!is_unset(&value.text)).then(|| infer(&value.text)));
        let cells: Vec<(usize, Option<Json>)> = self.run_cells(span)?.into_iter().map(read).collect();
        // Blank cells close up in a list of values. In a list of objects they keep parallel runs in step.
        let closes_up = steps.last().is_some_and(Step::is_run);
        for (count, (slot, value)) in cells.into_iter().enumerate() {
            let place = tree::entry(&mut self.properties, &Step::at_slot(steps, if closes_up { count } else { slot }));
            if let Some((place, value)) = place.zip(value) {
                *place = value;
            }
        }
        Ok(())
    }

    /// Applies the `$` columns that name a part of its prefab.
    pub(super) fn read_prefab_columns(&mut self, faults: &mut Vec<Diagnostic>) {
        let dataset = self.dataset.clone();
        for column in &dataset.columns {
            if let Role::Prefab(path, span) = &column.role {
                faults.extend(self.read_prefab_column(path, span.clone()).err());
            }
        }
    }

    fn read_prefab_column(&mut self, path: &Locator, span: Range<usize>) -> Result<(), Diagnostic> {
        let own = |(offset, value): (usize, Value)| Some((offset, value.text.into_owned(), value.cell?));
        let cells: Vec<_> = self.run_cells(span)?.into_iter().filter_map(own).collect();
        let length = cells.last().map_or(0, |(last, ..)| last + 1);
        let is_run = path.steps.iter().any(Step::is_run);
        for (offset, text, cell) in cells.into_iter().filter(|(_, text, _)| is_run || !is_unset(text)) {
            let entry = TableCell {
                text: &text,
                formatting: Formatting::PLAIN,
                cell,
                decimals: self.dataset.decimals(),
                slots: vec![Slot { offset, length }],
            };
            self.tune(path, &entry).map_err(|fault| fault.at_cell(&entry.cell))?;
        }
        Ok(())
    }
}
