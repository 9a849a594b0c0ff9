//! Lists. A list's `Source` is cut into entries, at a separator or by merged row, and its children are bound once for
//! each entry.

use super::Pass;
use super::block::{Block, Flow, Placement};
use super::resolver::Use;
use super::scope::{Filled, Repeat, Scope};
use crate::base::axes::Axes;
use crate::base::diagnostic::CellRef;
use crate::design::template::choices::Mode;
use crate::design::template::element::{Element, Expression, Property};
use crate::design::template::properties as props;
use crate::design::template::reference::Part;

pub struct ListEntry {
    pub value: Filled,
    /// The merged row that it comes from.
    merged_row: Option<usize>,
}

impl ListEntry {
    fn of(value: Filled) -> Self {
        Self { value, merged_row: None }
    }
}

impl Pass<'_> {
    /// The children of a list, once for each entry, and the cell that says how many there are.
    pub(super) fn repeats(&mut self, list: &Scope<'_>, align: Axes<f64>) -> (Vec<Block>, Option<CellRef>) {
        let name = self.get(list, props::NAME).unwrap_or_else(|| "List".to_owned());
        let is_grouped = self.get(list, props::LIST_GROUP_CHILDREN).unwrap_or(true);
        let group_mode = self.get(list, props::CHILD_GROUP_MODE).unwrap_or(Mode::Column);
        let group_height = self.get(list, props::CHILD_GROUP_HEIGHT).map(|height| height.0);
        // A count may be far beyond the limit, so its entries are made only as they are needed.
        let entries: Box<dyn Iterator<Item = ListEntry>> = match self.get(list, props::COUNT) {
            Some(count) => Box::new((1..=count.0).map(|number| ListEntry::of(Filled::plain(number.to_string())))),
            None => Box::new(self.list_entries(list).into_iter()),
        };

        let mut cell = self.resolver.text(list, props::COUNT.name, Use::Value).and_then(|(count, _)| count.cell);
        let no_element = Element::default();
        let mut blocks = Vec::new();
        for (index, ListEntry { value, merged_row }) in entries.enumerate() {
            if let Err(limit) = self.resolver.count_block() {
                self.report(limit.at(&list.element.pointer));
            }
            if self.resolver.halted {
                break;
            }
            cell = cell.or_else(|| value.cell.clone());
            let repeat = Some(Repeat { name: &name, value, index });
            let scope = Scope { repeat, merged_row, ..Scope::new(&no_element, Some(list)) };
            let children = self.layered_children(list, &scope);
            if is_grouped && !children.is_empty() {
                // It is no element itself, so its faults are laid at its first child.
                let pointer = children[0].pointer.clone();
                blocks.push(Block {
                    placement: Placement { size: Axes::new(None, group_height), ..Placement::default() },
                    flow: Flow { align, ..Flow::of(group_mode) },
                    ..Block::around(children, &pointer)
                });
            } else {
                blocks.extend(children);
            }
        }
        (blocks, cell)
    }

    /// The entries of a list's `Source` that are not blank.
    pub(super) fn list_entries(&mut self, list: &Scope<'_>) -> Vec<ListEntry> {
        let Some((source, owner)) = list_source(list, self.layout.limits().nesting) else { return Vec::new() };
        let is_one_cell =
            matches!(&source.value, Expression::Text(pattern) if matches!(pattern.0[..], [Part::Cell { .. }]));
        let has_merged_rows = self.layout.template().data.merge_rows.is_some() && list.row_in_force().is_none();
        let mut entries = if is_one_cell && has_merged_rows {
            self.entries_by_row(source, owner)
        } else if let Some(whole) = self.resolver.fill_property(source, owner) {
            self.entries_by_separator(&whole, list)
        } else {
            Vec::new()
        };
        // A merged row counts even where this column is blank, since its other columns may be shown.
        let is_alone = entries.len() == 1;
        entries.retain(|entry| !entry.value.text.is_empty() || (entry.merged_row.is_some() && !is_alone));
        entries
    }

    fn entries_by_row(&mut self, source: &Property, owner: &Scope<'_>) -> Vec<ListEntry> {
        let mut entries = Vec::new();
        for row in 0..self.item().merged_rows().max(1) {
            let merged_row = Some(row);
            let in_row = Scope { merged_row, ..Scope::new(owner.element, Some(owner)) };
            if let Some(value) = self.resolver.fill_property(source, &in_row) {
                entries.push(ListEntry { value, merged_row });
            }
        }
        entries
    }

    fn entries_by_separator(&mut self, whole: &Filled, list: &Scope<'_>) -> Vec<ListEntry> {
        // A line break in a cell may be real or typed, and so may the separator.
        let separator = match self.resolver.text(list, props::SEPARATOR.name, Use::Value) {
            Some((separator, _)) if !separator.text.is_empty() => separator.text.replace("\\n", "\n"),
            _ => ",".to_owned(),
        };
        let with_breaks = |text: &str| text.replace("\\n", "\n");
        let mut whole = whole.clone();
        whole.set_text(with_breaks(&whole.text), with_breaks);
        whole.text.split(&separator).map(|text| ListEntry::of(whole.part(text.trim()))).collect()
    }
}

/// A list's `Source` and its scope. A component's list is over the column that its instance names, so a source that
/// only names another property is followed.
fn list_source<'s>(list: &'s Scope<'s>, most_steps: u64) -> Option<(&'s Property, &'s Scope<'s>)> {
    let mut found = list.find(props::SOURCE.name)?;
    for _ in 0..most_steps {
        let (source, owner) = found;
        let Expression::Text(pattern) = &source.value else { break };
        let named = match &pattern.0[..] {
            [Part::Own(name)] => owner.find(name),
            [Part::Inherited(name)] => owner.inherited(name),
            _ => None,
        };
        let Some(named) = named else { break };
        found = named;
    }
    Some(found)
}
