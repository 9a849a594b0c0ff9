//! A dataset's headers, matched with the elements of the drawing to make its plans.
//!
//! Column A names the front's bounds. A `{NAME @back}` header names the back's, and the columns after it are the
//! back's.

use std::collections::HashSet;

use super::excerpt::id_of;
use super::languages::without_language;
use super::plan::{CardPlan, Column, PlanKey, Styled};
use super::{ElementId, SvgTemplate};
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Diagnostics, Severity, listing, quoted};
use crate::base::output::Side;
use crate::data::items::{Dataset, Item};
use crate::data::pnpink::header::Header;
use crate::data::pnpink::unsupported;
use crate::design::layout::Layout;
use crate::design::template::Template;

struct ColumnHeader<'a> {
    index: usize,
    typed: &'a str,
    header: Header<'a>,
    cell: Option<CellRef>,
}

impl<'a> ColumnHeader<'a> {
    /// Those after column A that can be read.
    fn all(dataset: &'a Dataset, faults: &mut Diagnostics) -> Vec<Self> {
        let mut columns = Vec::new();
        for (index, typed) in dataset.headers().iter().enumerate().skip(1) {
            let cell = dataset.header().map(|row| row.cell(index));
            if let Some(header) = faults.keep(Header::parse(typed).map_err(|fault| fault.at_cell(&cell))) {
                columns.push(Self { index, typed, header, cell });
            }
        }
        columns
    }

    fn starts_back(&self) -> bool {
        matches!(self.header, Header::Back(_))
    }
}

impl SvgTemplate {
    /// For the front and the back of an item's dataset, as far as its headers can be read.
    pub(super) fn plans(&self, item: &Item, layout: &Layout<'_>, faults: &mut Diagnostics) -> Vec<CardPlan> {
        let dataset = item.dataset();
        let columns = ColumnHeader::all(dataset, faults);
        let mut sides = columns.chunk_by(|_, next| !next.starts_back()).peekable();
        let front = sides.next_if(|side| !side[0].starts_back()).unwrap_or_default();

        let mut plans = Vec::new();
        let mut add_plan = |side: Side, bounds_name: &str, cell: &Option<CellRef>, control: Option<usize>, columns| {
            let found = self.bounds(bounds_name, &layout.assets).map_err(|fault| fault.at_cell(cell));
            let Some((bounds, area)) = faults.keep(found) else { return };
            let key = PlanKey { dataset: item.source.dataset, side };
            let mut plan = CardPlan { key, bounds, area, control, fillings: Vec::new(), styles: Vec::new() };
            self.read_columns(&mut plan, columns, layout.template(), faults);
            plans.push(plan);
        };
        let (name, cell) = dataset.bounds_id().unzip();
        add_plan(Side::Front, name.unwrap_or("card_bbox"), &cell, None, front);
        if let Some(back) = sides.next()
            && let Header::Back(name) = back[0].header
        {
            add_plan(Side::Back, name, &back[0].cell, Some(back[0].index), back);
        }
        for extra in sides {
            faults.push(unsupported("A second @back", "A card has one back.").at_cell(&extra[0].cell));
        }
        plans
    }

    fn read_columns(
        &self,
        plan: &mut CardPlan,
        columns: &[ColumnHeader<'_>],
        deck: &Template,
        faults: &mut Diagnostics,
    ) {
        let card = self.card_around(plan.bounds);
        let mut elements = Vec::new();
        let names: Vec<_> = columns.iter().map(|column| self.translated_name(column, card, deck)).collect();
        let mut taken = HashSet::new();
        for (ColumnHeader { index, typed, header, cell }, name) in columns.iter().zip(&names) {
            let name = name.or_else(|| names.iter().flatten().copied().find(|name| name.eq_ignore_ascii_case(typed)));
            let shortened = name.and_then(|name| Header::parse(name).ok());
            let header = shortened.as_ref().unwrap_or(header);
            let Header::Fill { targets, property, keeps_visible, default } = header else { continue };
            let at_header = |fault: Diagnostic| fault.at_cell(cell);
            // A header that names no target has those of the column before.
            if !targets.is_empty() {
                elements.clear();
                for target in targets {
                    elements.extend(faults.keep(self.targets(target, card).map_err(at_header)).unwrap_or_default());
                }
            }
            // The first column of a text in several languages stands for them all, and for the one with no language.
            if name.is_some_and(|name| !taken.insert(name.to_lowercase())) {
                continue;
            }
            for &element in &elements {
                let column =
                    Column { index: *index, translated: name.map(str::to_owned), default: (*default).to_owned() };
                if let Some(property) = *property {
                    plan.styles.push(Styled { element, property, column });
                } else if let Some(element) = faults.keep(self.fillable(element, plan).map_err(at_header)) {
                    let filling = plan.filling_of(element);
                    filling.columns.push(column);
                    filling.keeps_visible |= keeps_visible;
                }
            }
        }

        // A placeholder that cells style is meant to be seen.
        for filling in &mut plan.fillings {
            filling.keeps_visible |= plan.styles.iter().any(|styled| styled.element == filling.element);
        }
        // usvg does not know flowed text, so that is filled in even if no column names it.
        for element in card..self[card].end {
            if self[element].tag == "flowRoot" {
                plan.filling_of(element);
            }
        }
    }

    /// A header without the language that it ends in, unless that is an object's id, or the end of one.
    fn translated_name<'h>(&self, column: &ColumnHeader<'h>, card: ElementId, deck: &Template) -> Option<&'h str> {
        let Header::Fill { targets, property: None, default: "", .. } = &column.header else { return None };
        let last = targets.last()?;
        without_language(column.typed, deck).filter(|_| self.targets(last, card).is_err())
    }

    /// What a column that names `element` replaces. A span stands for its text if it is all of that.
    fn fillable(&self, element: ElementId, plan: &CardPlan) -> Result<ElementId, Diagnostic> {
        let name = id_of(self, element);
        let text = self.outwards(element).find(|&outer| self[outer].is_text());
        if text.is_some_and(|text| self.says(text).trim() != self.says(element).trim()) {
            let hint = "Name the whole text, and use <tspan> in the cell.";
            return Err(unsupported(&format!("Replacing the span {name}"), hint));
        }
        let element = text.unwrap_or(element);
        let is_nested =
            |other: ElementId| other != element && (self.contains(other, element) || self.contains(element, other));
        if plan.fillings.iter().any(|filling| is_nested(filling.element)) {
            let hint = "Move one out of the other.";
            return Err(unsupported(&format!("Filling {name} and a group around or inside it"), hint));
        }
        Ok(element)
    }

    /// The elements of a card that an id, or a prefix with `*`, means.
    fn targets(&self, name: &str, card: ElementId) -> Result<Vec<ElementId>, Diagnostic> {
        let inside = || card..self[card].end;
        let fits = |id: &str| name.strip_suffix('*').map_or(id == name, |prefix| id.starts_with(prefix));
        let mut found: Vec<_> = inside().filter(|&element| self[element].id().is_some_and(fits)).collect();
        if found.is_empty() {
            // Inkscape's Objects panel renames the label, and a spreadsheet capitalises its headers.
            let is_alike = |other: Option<&str>| other.is_some_and(|other| other.eq_ignore_ascii_case(name));
            found.extend(inside().filter(|&at| is_alike(self[at].id()) || is_alike(self[at].label.as_deref())));
            // A gradient's stop, or a text's box, lies among the definitions.
            let is_definition = |element: &ElementId| self.outwards(*element).any(|outer| self[outer].tag == "defs");
            found.extend(self.by_id(name).filter(is_definition));
        }
        if found.is_empty() { Err(self.unknown_target(name, card)) } else { Ok(found) }
    }

    fn unknown_target(&self, name: &str, card: ElementId) -> Diagnostic {
        let ids = self.ids(card);
        let message = format!("The card has no object {}, so this column is not drawn.", quoted(name));
        let hint = format!("Start the header with _ if it is only data. The card has {}.", listing(&ids));
        Diagnostic::new(Code::TargetUnknown, message).with_severity(Severity::Warning).hint(hint).correct(name, ids)
    }
}
