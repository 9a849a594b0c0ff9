//! Lists. A list's `Source` is cut into entries, at a separator or by merged row, and its children are bound once for
//! each entry.

use super::Pass;
use super::block::{Block, Flow, Placement};
use super::figures::{Seats, flowing_elements};
use super::resolver::Use;
use super::scope::{Filled, Repeat, Scope};
use crate::base::axes::Axes;
use crate::base::diagnostic::CellRef;
use crate::design::template::choices::Mode;
use crate::design::template::element::{Element, Expression, Property};
use crate::design::template::hexes::HexOutline;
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
    /// The children of a list, once for each entry, and the cell that says how many there are. The list's figure, if
    /// it has one, is settled here.
    pub(super) fn repeats(&mut self, list: &Scope<'_>, flow: &mut Flow) -> (Vec<Block>, Option<CellRef>) {
        let name = self.get(list, props::NAME).unwrap_or_else(|| "List".to_owned());
        let is_grouped = self.get(list, props::LIST_GROUP_CHILDREN).unwrap_or(true);
        let group_mode = self.get(list, props::CHILD_GROUP_MODE).unwrap_or(flow.mode.of_repeats());
        let group_height = self.get(list, props::CHILD_GROUP_HEIGHT).map(|height| height.0);
        let (listed, count) = self.entries_or_count(list, flow.mode);
        let cells_per_entry = if is_grouped { 1 } else { flowing_elements(list) };
        flow.figure = self.figure(list, flow.mode, listed.len().max(count).saturating_mul(cells_per_entry));
        // A count may be far beyond the limit, so its entries are made only as they are needed.
        let numbered = (1..=count).map(|number| ListEntry::of(Filled::plain(number.to_string())));

        let mut cell = self.resolver.text(list, props::COUNT.name, Use::Value).and_then(|(count, _)| count.cell);
        let no_element = Element::default();
        let mut seats = Seats::of(flow.figure);
        let mut blocks = Vec::new();
        for (index, ListEntry { value, merged_row }) in listed.into_iter().chain(numbered).enumerate() {
            if let Err(limit) = self.count_blocks(1) {
                self.report(limit.at(&list.element.pointer));
            }
            if self.resolver.halted {
                break;
            }
            cell = cell.or_else(|| value.cell.clone());
            let is_hole = value.text.is_empty() && merged_row.is_none();
            let repeat = Some(Repeat { name: &name, value, index });
            let seat = seats.next().filter(|_| is_grouped);
            let scope = Scope { repeat, merged_row, seat, ..Scope::new(&no_element, Some(list)) };
            let children = match (is_hole, is_grouped) {
                (true, _) => Vec::new(),
                (false, true) => self.layered_children(list, &scope),
                (false, false) => {
                    blocks.extend(self.seat_children(list, &scope, &mut seats));
                    continue;
                }
            };
            // A board keeps the place of a hex that shows nothing.
            if children.is_empty() && flow.mode != Mode::HexGrid {
                continue;
            }
            seats.take();
            // It is no element itself, so its faults are laid at its first child.
            let pointer = children.first().map_or(&list.element.pointer, |first| &first.pointer).clone();
            let align = if flow.figure.is_some() { Axes::splat(0.5) } else { flow.align };
            let figure = self.figure(list, group_mode, children.len());
            self.check_seats(list, figure, &children);
            blocks.push(Block {
                placement: Placement { size: Axes::new(None, group_height), ..Placement::default() },
                flow: Flow { align, figure, ..Flow::of(group_mode) },
                ..Block::around(children, &pointer)
            });
        }
        self.check_seats(list, flow.figure, &blocks);
        (blocks, cell)
    }

    /// What a list repeats for: its entries, or else a number of times.
    fn entries_or_count(&mut self, list: &Scope<'_>, mode: Mode) -> (Vec<ListEntry>, usize) {
        let count = self.get(list, props::COUNT).map(|count| count.0);
        if let Some(ids) = self.ids_of_deck(list) {
            let first = ids.into_iter().take(count.unwrap_or(usize::MAX));
            return (first.map(|id| ListEntry::of(Filled::plain(id.to_owned()))).collect(), 0);
        }
        if let Some(count) = count {
            return (Vec::new(), count);
        }
        if mode != Mode::HexGrid {
            return (self.list_entries(list), 0);
        }
        if list.find(props::SOURCE.name).is_none() {
            return (Vec::new(), self.hexagon(list).and_then(HexOutline::cell_count).unwrap_or(0));
        }
        // On a board, a blank entry is a hole.
        let mut entries = self.all_entries(list);
        let last = entries.iter().rposition(|entry| !entry.value.text.is_empty());
        entries.truncate(last.map_or(0, |last| last + 1));
        (entries, 0)
    }

    /// The entries of a list's `Source` that are not blank.
    pub(super) fn list_entries(&mut self, list: &Scope<'_>) -> Vec<ListEntry> {
        let mut entries = self.all_entries(list);
        // A merged row counts even where this column is blank, since its other columns may be shown.
        let is_alone = entries.len() == 1;
        entries.retain(|entry| !entry.value.text.is_empty() || (entry.merged_row.is_some() && !is_alone));
        entries
    }

    fn all_entries(&mut self, list: &Scope<'_>) -> Vec<ListEntry> {
        let Some((source, owner)) = list_source(list, self.layout.limits().nesting) else { return Vec::new() };
        let is_one_cell =
            matches!(&source.value, Expression::Text(pattern) if matches!(pattern.0[..], [Part::Cell { .. }]));
        let has_merged_rows = self.layout.template().data.merge_rows.is_some() && list.row_in_force().is_none();
        if is_one_cell && has_merged_rows {
            self.entries_by_row(source, owner)
        } else if let Some(whole) = self.resolver.fill_property(source, owner) {
            self.entries_by_separator(&whole, list)
        } else {
            Vec::new()
        }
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
pub fn list_source<'s>(list: &'s Scope<'s>, most_steps: u64) -> Option<(&'s Property, &'s Scope<'s>)> {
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
