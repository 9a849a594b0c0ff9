//! What an element's properties are for one item.
//!
//! A property is a pattern of text and references. A reference reads a cell (see `cells`), or another property, which
//! is filled in in its own scope. The result is read as the property's type only at the end. The resolver also counts a
//! face's work against the limits, since references and components can multiply it.

use std::sync::Arc;

use super::formulas::{Room, ends_in_tag};
use super::replace::Progress;
use super::scope::{Filled, Scope};
use super::tables::Tables;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Diagnostics, Pointer};
use crate::base::limits::{Limits, within};
use crate::base::output::Monitor;
use crate::data::items::Item;
use crate::data::sheet::{self, Loader, Picture};
use crate::design::template::condition::{Condition, Operator, is_true};
use crate::design::template::element::{Expression, Property, named};
use crate::design::template::properties::{self as props, Prop};
use crate::design::template::reference::{Part, Pattern};
use crate::design::template::values::FromText;
use crate::design::template::{self, PATTERN_MATCH, Template};
use crate::paint::scene::Origin;

/// All that a template's references can read, but for the item. It needs no deck, so it can help to make one.
pub struct References<'a> {
    pub template: &'a Template,
    pub limits: &'a Limits,
    pub monitor: &'a Monitor,
    pub(super) tables: Tables,
}

/// Fills in references for one item, and keeps the faults and the work of its face.
pub struct Resolver<'a> {
    pub(super) references: &'a References<'a>,
    pub item: &'a Item,
    /// None while the deck's rows are still being made into items.
    pub(super) item_count: Option<usize>,
    pub diagnostics: Diagnostics,
    /// A limit was passed, so nothing more is done.
    pub halted: bool,
    /// The cells read since the last element began. None unless somebody wants to know.
    pub(super) cells: Option<Vec<CellRef>>,
    blocks: u64,
    text_bytes: u64,
    pub(super) glossary: Progress,
    /// None until the first formula.
    pub(super) repeat_room: Option<Room>,
    /// What is being filled in lands inside a tag of markup.
    pub(super) is_in_tag: bool,
    /// The properties that are being filled in, outermost first.
    filling: Vec<*const Property>,
    /// The place of the outermost of those, which a warning from within it is given.
    asking: Option<Pointer>,
}

/// What a text is filled in for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Value,
    /// It will be printed, but is first parted into the cells of a table.
    Cells,
    /// It will be read as markup, so `Replace` applies to its cells.
    Markup,
}

impl<'a> References<'a> {
    pub fn load(
        template: &'a Template,
        loader: &Loader<'_>,
        limits: &'a Limits,
        monitor: &'a Monitor,
    ) -> Result<Self, Diagnostics> {
        Ok(Self { template, limits, monitor, tables: Tables::load(template, loader)? })
    }

    /// Of the sheets that it reads beside the deck's own.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.tables.warnings
    }

    /// A property of the Root, such as `Key`, for an item whose deck is still being made.
    pub fn fill(&self, property: &Property, item: &Item) -> Result<Filled, Diagnostic> {
        Resolver::new(self, item, None).root_property(property)
    }

    /// The cell that a key of the Root reads, if it reads just one and has no formula. It may be a blank one that a
    /// fallback stands in for.
    pub fn only_cell(&self, property: &Property, item: &Item) -> Option<CellRef> {
        let mut resolver = Resolver::new(self, item, None);
        let root = resolver.root_scope();
        resolver.cells = Some(Vec::new());
        resolver.fill_property(property, &root);
        let mut cells = resolver.take_cells();
        let is_worked_out = resolver.repeat_room.is_some();
        cells.pop().filter(|last| !is_worked_out && cells.iter().all(|cell| cell == last))
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn new(references: &'a References<'a>, item: &'a Item, item_count: Option<usize>) -> Self {
        Self {
            references,
            item,
            item_count,
            diagnostics: Diagnostics::default(),
            halted: false,
            cells: None,
            blocks: 0,
            text_bytes: 0,
            glossary: Progress::default(),
            repeat_room: None,
            is_in_tag: false,
            filling: Vec::new(),
            asking: None,
        }
    }

    pub(super) fn root_property(mut self, property: &Property) -> Result<Filled, Diagnostic> {
        let root = self.root_scope();
        let filled = self.fill_property(property, &root).unwrap_or_default();
        self.diagnostics.into_iter().find(Diagnostic::is_error).map_or(Ok(filled), Err)
    }

    pub(super) fn root_scope(&mut self) -> Scope<'a> {
        self.enter(Scope::new(&self.references.template.front, None))
    }

    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        if let Some(pointer) = &self.asking {
            diagnostic = diagnostic.at(pointer);
        }
        if !self.halted {
            self.halted = matches!(diagnostic.code, Code::LimitExceeded | Code::Cancelled);
            self.diagnostics.push(if self.item.id.is_empty() { diagnostic } else { diagnostic.of_item(&self.item.id) });
        }
    }

    /// The cells read since this was last called.
    pub(super) fn take_cells(&mut self) -> Vec<CellRef> {
        self.cells.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn note_cell(&mut self, cell: Option<&CellRef>) {
        if let Some(cells) = &mut self.cells {
            cells.extend(cell.cloned());
        }
    }

    /// Completes a scope with its pattern's match and its case, and begins its element.
    pub fn enter<'s>(&mut self, mut scope: Scope<'s>) -> Scope<'s> {
        scope.matched = self.matched(&scope);
        scope.case =
            scope.element.cases.iter().find(|case| self.conditions_hold(|name| Some((case.property(name)?, &scope))));
        if scope.case.is_some_and(|case| case.property(props::PATTERN.name).is_some()) {
            scope.matched = self.matched(&scope);
        }
        self.begin_replacing(&scope);
        scope
    }

    fn matched(&mut self, scope: &Scope<'_>) -> Option<Filled> {
        let (property, owner) = scope.find(props::PATTERN.name)?;
        let Expression::Match { source, regex } = &property.value else { return None };
        let source = self.fill_at(source, property, owner, Use::Value).unwrap_or_default();
        let found = match regex.captures(&source.text) {
            // A pattern that has groups gives its first.
            Some(groups) if groups.len() > 1 => groups.get(1),
            Some(whole) => whole.get(0),
            None => None,
        };
        let text = found.map_or("", |found| found.as_str());
        Some(source.part(text))
    }

    /// Whether a `Condition` holds and a `NotCondition` does not, as far as `find` has them.
    pub fn conditions_hold<'s>(&mut self, find: impl Fn(&str) -> Option<(&'s Property, &'s Scope<'s>)>) -> bool {
        let mut outcome = |name: &str| {
            let (property, scope) = find(name)?;
            let Expression::Condition(condition) = &property.value else { return None };
            Some(self.holds(condition, property, scope))
        };
        outcome(props::CONDITION.name) != Some(false) && outcome(props::NOT_CONDITION.name) != Some(true)
    }

    fn holds(&mut self, condition: &Condition, property: &Property, scope: &Scope<'_>) -> bool {
        let (left, operator, right) = match condition {
            Condition::Any(inner) => return inner.iter().any(|inner| self.holds(inner, property, scope)),
            Condition::All(inner) => return inner.iter().all(|inner| self.holds(inner, property, scope)),
            Condition::Not(inner) => return !self.holds(inner, property, scope),
            Condition::Bare(value) => {
                return self.fill_at(value, property, scope, Use::Value).is_some_and(|value| is_true(&value.text));
            }
            Condition::Compare(left, operator, right) => (left, operator, right),
        };
        let left = self.fill_at(left, property, scope, Use::Value).unwrap_or_default();
        let right = self.fill_at(right, property, scope, Use::Value).unwrap_or_default();

        // Two numbers are compared as numbers. One that can be read in two ways is not guessed at.
        let numbers = [&left, &right]
            .map(|side| sheet::number(side.text.trim(), side.decimals).map_err(|fault| fault.at_cell(&side.cell)));
        let order = match numbers {
            [Ok(left), Ok(right)] => left.partial_cmp(&right),
            [Err(fault), Ok(_)] | [Ok(_), Err(fault)]
                if fault.code == Code::NumberAmbiguous && *operator != Operator::Contains =>
            {
                self.report(fault.at(&property.pointer));
                None
            }
            _ => None,
        };
        operator.holds(&left.text, &right.text, order)
    }

    /// A property's value. Nothing if it is absent or blank, or wrong, which is reported.
    pub fn get<T: FromText>(&mut self, scope: &Scope<'_>, prop: Prop<T>) -> Option<T> {
        let (filled, origin) = self.text(scope, prop.name, Use::Value)?;
        let text = Some(filled.text.trim()).filter(|text| !text.is_empty())?;
        T::from_text(text, filled.decimals).map_err(|fault| self.report(origin.locate(fault))).ok()
    }

    /// A property's text as it is, and where that came from.
    pub fn text(&mut self, scope: &Scope<'_>, name: &str, purpose: Use) -> Option<(Filled, Origin)> {
        let (property, owner) = scope.find(name)?;
        let Expression::Text(pattern) = &property.value else { return None };
        let filled = self.fill_at(pattern, property, owner, purpose)?;
        let origin = Origin { pointer: property.pointer.clone(), cell: filled.cell.clone() };
        Some((filled, origin))
    }

    pub fn fill_property(&mut self, property: &Property, scope: &Scope<'_>) -> Option<Filled> {
        let Expression::Text(pattern) = &property.value else { return None };
        self.fill_at(pattern, property, scope, Use::Value)
    }

    /// Fills in a pattern of `property`, and reports a fault there.
    pub fn fill_at(
        &mut self,
        pattern: &Pattern,
        property: &Property,
        scope: &Scope<'_>,
        purpose: Use,
    ) -> Option<Filled> {
        if let Some(text) = pattern.literal() {
            return Some(Filled::plain(text.to_owned()));
        }
        self.filling.push(property);
        self.asking = Some(property.pointer.clone());
        let filled = self.fill(pattern, scope, purpose);
        self.asking = None;
        self.filling.pop();
        filled.map_err(|fault| self.report(fault.at(&property.pointer))).ok()
    }

    pub fn fill(&mut self, pattern: &Pattern, scope: &Scope<'_>, purpose: Use) -> Result<Filled, Diagnostic> {
        let mut all = Filled::default();
        let mut longest_cell = None;
        let mut dropped_sign = "";
        for (index, part) in pattern.0.iter().enumerate() {
            let piece = match part {
                Part::Text(text) => {
                    let closing_sign = std::mem::take(&mut dropped_sign);
                    Filled::plain(text[closing_sign.len()..].to_owned())
                }
                reference => {
                    let was_in_tag = self.is_in_tag;
                    self.is_in_tag |= purpose != Use::Value && ends_in_tag(&all.text);
                    let piece = self.reference(reference, scope, purpose);
                    self.is_in_tag = was_in_tag;
                    piece?
                }
            };
            // `**{{Keyword}}**` around a blank cell leaves no stars behind.
            if purpose == Use::Markup
                && piece.text.is_empty()
                && let Some(Part::Text(next)) = pattern.0.get(index + 1)
            {
                dropped_sign = emphasis_between(&all.text, next).unwrap_or_default();
                all.text.truncate(all.text.len() - dropped_sign.len());
            }
            all.push(&piece);
            // A picture is the whole of `art/{{Art}}.png`, but not of `frames/{{Faction}}.png` where it lies over a word.
            let is_whole = |picture: &Arc<Picture>| pattern.0.len() == 1 || picture.source == piece.text;
            all.picture = piece.picture.filter(is_whole).or(all.picture);
            self.allow_text(all.text.len() as u64)?;

            // The whole is taken to come from the cell that gave most of it.
            if piece.cell.is_some() && longest_cell < Some(piece.text.len()) {
                longest_cell = Some(piece.text.len());
                all.cell = piece.cell;
                all.decimals = piece.decimals;
            }
        }
        Ok(all)
    }

    fn reference(&mut self, part: &Part, scope: &Scope<'_>, purpose: Use) -> Result<Filled, Diagnostic> {
        let (name, found) = match part {
            Part::Own(name) if name.eq_ignore_ascii_case(PATTERN_MATCH) => {
                let matched = scope.outwards().find_map(|outer| outer.matched.clone());
                let matched =
                    matched.ok_or_else(|| template::unknown_name(name, []).hint("Give the element a Pattern."))?;
                return Ok(self.as_cell(matched, purpose));
            }
            Part::Own(name) => (name, scope.find(name).ok_or_else(|| template::unknown_name(name, []))?),
            Part::Inherited(name) => (name, scope.inherited(name).ok_or_else(|| template::no_ancestor(name))?),
            Part::Formula(formula) => return self.formula(formula, scope, purpose),
            cell => return self.cell(cell, scope, purpose),
        };
        let (property, owner) = found;
        let Expression::Text(pattern) = &property.value else { return Ok(Filled::default()) };
        let limits = self.references.limits;

        // A component that holds itself fills in one property at each level, so only a third visit proves a circle.
        let visits = || self.filling.iter().filter(|&&other| std::ptr::eq(other, property)).count();
        if self.filling.len() as u64 >= limits.nesting && visits() > 2 {
            return Err(template::cycle(name));
        }
        within(self.filling.len() as u64, "nesting", limits.nesting, "references inside each other")?;
        self.count_block()?;

        // A parameter that an instance leaves blank has its default.
        self.filling.push(property);
        let default = named(owner.params, name).map(|param| &param.value);
        let filled = match (self.fill(pattern, owner, purpose), default) {
            (Ok(blank), Some(Expression::Text(default))) if blank.text.is_empty() && default != pattern => {
                self.fill(default, owner, purpose)
            }
            (filled, _) => filled,
        };
        self.filling.pop();
        filled.map_err(|fault| fault.at(&property.pointer))
    }

    /// Counts text that is to be drawn against the limit.
    pub fn count_text(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.text_bytes += bytes as u64;
        self.allow_text(self.text_bytes)
    }

    pub(super) fn allow_text(&self, bytes: u64) -> Result<(), Diagnostic> {
        within(bytes, "face_text_bytes", self.references.limits.face_text_bytes, "bytes of text on a face")
    }

    /// Counts a step of expansion against the limits.
    pub fn count_block(&mut self) -> Result<(), Diagnostic> {
        self.count_blocks(1)
    }

    pub fn count_blocks(&mut self, count: usize) -> Result<(), Diagnostic> {
        self.blocks += count as u64;
        if self.blocks.is_multiple_of(256) {
            self.references.monitor.proceed()?;
        }
        within(self.blocks, "face_elements", self.references.limits.face_elements, "elements on a face")
    }
}

/// The sign of emphasis that `before` opens at its end, and `after` closes at once.
fn emphasis_between(before: &str, after: &str) -> Option<&'static str> {
    let opens = |sign: &str| before.strip_suffix(sign).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
    ["***", "**", "__", "~~", "*", "_"].into_iter().find(|sign| opens(sign) && after.starts_with(sign))
}
