//! What an element's properties are for one item: where each is found, and its references filled in.

use super::Pass;
use crate::diagnostic::{CellRef, Diagnostic};
use crate::limits::within;
use crate::scene::Origin;
use crate::sheet::{self, DecimalStyle};
use crate::template::condition::{Condition, Operator, is_true};
use crate::template::element::{Element, Expression, Property, named};
use crate::template::properties::{self as props, Prop};
use crate::template::reference::{Part, Pattern};
use crate::template::values::FromText;
use crate::template::{self, PATTERN_MATCH};

/// An element among its ancestors.
pub struct Scope<'a> {
    pub element: &'a Element,
    pub parent: Option<&'a Scope<'a>>,
    /// The first of its `Cases` that holds.
    pub case: Option<&'a Element>,
    /// It is a component's top element, and `parent` is the instance, whose properties override its own.
    pub is_top: bool,
    /// The `Params` of the component that it is an instance of.
    pub params: &'a [Property],
    pub matched: Option<Filled>,
    /// The repeat of a list that it stands for.
    pub repeat: Option<Repeat<'a>>,
}

pub struct Repeat<'a> {
    pub name: &'a str,
    pub value: Filled,
    pub index: usize,
    /// The merged row that every column reads inside it.
    pub row: Option<usize>,
}

/// A text with its references filled in.
#[derive(Clone, Debug)]
pub struct Filled {
    pub text: String,
    /// The cell that gave most of it.
    pub cell: Option<CellRef>,
    pub decimals: DecimalStyle,
}

impl Default for Filled {
    fn default() -> Self {
        Self::plain(String::new())
    }
}

impl Filled {
    pub fn plain(text: String) -> Self {
        Self { text, cell: None, decimals: DecimalStyle::Point }
    }
}

impl<'a> Scope<'a> {
    pub fn new(element: &'a Element, parent: Option<&'a Self>) -> Self {
        Self { element, parent, case: None, is_top: false, params: &[], matched: None, repeat: None }
    }

    /// A property, and the scope in which its references are filled in.
    pub fn find(&self, name: &str) -> Option<(&'a Property, &Self)> {
        let from_instance = self.parent.filter(|_| self.is_top).and_then(|instance| instance.find(name));
        from_instance.or_else(|| Some((self.own(name).or_else(|| named(self.params, name))?, self)))
    }

    /// The property of the nearest ancestor that has it.
    pub fn inherited(&self, name: &str) -> Option<(&'a Property, &Self)> {
        self.outwards().skip(1).find_map(|outer| outer.find(name))
    }

    /// A property of the element itself, or of its case.
    pub fn own(&self, name: &str) -> Option<&'a Property> {
        let in_case = self.case.and_then(|case| case.property(name));
        in_case
            .filter(|property| !matches!(property.value, Expression::Condition(_)))
            .or_else(|| self.element.property(name))
    }

    pub fn children(&self) -> &'a [Element] {
        self.case.map(|case| &case.children).filter(|children| !children.is_empty()).unwrap_or(&self.element.children)
    }

    /// This scope and those around it, innermost first.
    pub fn outwards(&self) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(self), |scope| scope.parent)
    }
}

/// What a text is filled in for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Value,
    /// It will be read as markup, so `Replace` applies to its cells.
    Markup,
}

impl Pass<'_> {
    /// Completes a scope with its pattern's match and its case.
    pub(super) fn enter<'s>(&mut self, mut scope: Scope<'s>) -> Scope<'s> {
        scope.matched = self.matched(&scope);
        scope.case =
            scope.element.cases.iter().find(|case| self.conditions_hold(|name| Some((case.property(name)?, &scope))));
        if scope.case.is_some_and(|case| case.property(props::PATTERN.name).is_some()) {
            scope.matched = self.matched(&scope);
        }
        scope
    }

    fn matched(&mut self, scope: &Scope<'_>) -> Option<Filled> {
        let (property, owner) = scope.find(props::PATTERN.name)?;
        let Expression::Match { source, regex } = &property.value else { return None };
        let source = self.fill_at(source, property, owner, Use::Value).unwrap_or_default();
        let groups = regex.captures(&source.text);
        let text =
            groups.and_then(|groups| groups.get(usize::from(groups.len() > 1))).map_or("", |found| found.as_str());
        Some(Filled { text: text.to_owned(), ..source })
    }

    pub(super) fn conditions_hold<'s>(&mut self, find: impl Fn(&str) -> Option<(&'s Property, &'s Scope<'s>)>) -> bool {
        [(props::CONDITION.name, true), (props::NOT_CONDITION.name, false)].into_iter().all(|(name, wanted)| {
            let Some((property, scope)) = find(name) else { return true };
            let Expression::Condition(condition) = &property.value else { return true };
            self.holds(condition, property, scope) == wanted
        })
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
        let numbers = [&left, &right]
            .map(|side| sheet::number(side.text.trim(), side.decimals).map_err(|fault| fault.at_cell(&side.cell)));
        let order = match numbers {
            [Ok(left), Ok(right)] => left.partial_cmp(&right),
            [Err(fault), Ok(_)] | [Ok(_), Err(fault)]
                if fault.code == "NUMBER_AMBIGUOUS" && *operator != Operator::Contains =>
            {
                self.report(fault.at(&property.pointer));
                None
            }
            _ => None,
        };
        operator.holds(&left.text, &right.text, order)
    }

    /// A property's value. Nothing if it is absent or blank, or wrong, which is reported.
    pub(super) fn get<T: FromText>(&mut self, scope: &Scope<'_>, prop: Prop<T>) -> Option<T> {
        let (filled, origin) = self.text(scope, prop.name, Use::Value)?;
        let text = Some(filled.text.trim()).filter(|text| !text.is_empty())?;
        T::from_text(text, filled.decimals).map_err(|fault| self.report(origin.locate(fault))).ok()
    }

    /// A property's text as it is, and where that came from.
    pub(super) fn text(&mut self, scope: &Scope<'_>, name: &str, purpose: Use) -> Option<(Filled, Origin)> {
        let (property, owner) = scope.find(name)?;
        let Expression::Text(pattern) = &property.value else { return None };
        let filled = self.fill_at(pattern, property, owner, purpose)?;
        let origin = Origin { pointer: property.pointer.clone(), cell: filled.cell.clone() };
        Some((filled, origin))
    }

    pub(super) fn fill_property(&mut self, property: &Property, scope: &Scope<'_>) -> Option<Filled> {
        let Expression::Text(pattern) = &property.value else { return None };
        self.fill_at(pattern, property, scope, Use::Value)
    }

    /// Fills in a pattern of `property`, and reports a fault there.
    pub(super) fn fill_at(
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
        let filled = self.fill(pattern, scope, purpose);
        self.filling.pop();
        filled.map_err(|fault| self.report(fault.at(&property.pointer))).ok()
    }

    pub(super) fn fill(&mut self, pattern: &Pattern, scope: &Scope<'_>, purpose: Use) -> Result<Filled, Diagnostic> {
        let (mut all, mut longest) = (Filled::default(), None);
        let mut drop_next = "";
        for (place, part) in pattern.0.iter().enumerate() {
            let piece = match part {
                Part::Text(text) => Filled::plain(text[std::mem::take(&mut drop_next).len()..].to_owned()),
                reference => self.reference(reference, scope, purpose)?,
            };
            if let (Use::Markup, "", Some(Part::Text(next))) = (purpose, &*piece.text, pattern.0.get(place + 1)) {
                // `**{{Keyword}}**` around a blank cell leaves no stars behind.
                let signs = ["***", "**", "__", "~~", "*", "_"];
                let opens = |sign: &&str| {
                    all.text.strip_suffix(sign).is_some_and(|before| !before.ends_with(char::is_alphanumeric))
                };
                drop_next = signs.into_iter().find(|sign| opens(sign) && next.starts_with(sign)).unwrap_or_default();
                all.text.truncate(all.text.len() - drop_next.len());
            }
            all.text.push_str(&piece.text);
            self.allow_text(all.text.len() as u64)?;
            if piece.cell.is_some() && longest < Some(piece.text.len()) {
                (longest, all.cell, all.decimals) = (Some(piece.text.len()), piece.cell, piece.decimals);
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
            cell => return self.cell(cell, scope, purpose),
        };
        let (property, owner) = found;
        let Expression::Text(pattern) = &property.value else { return Ok(Filled::default()) };
        let limits = self.layout.limits;
        // A component that holds itself fills in one property at each level, so only a third visit is a circle for sure.
        if self.filling.len() as u64 >= limits.nesting
            && self.filling.iter().filter(|&&other| std::ptr::eq(other, property)).count() > 2
        {
            return Err(template::cycle(name));
        }
        within(self.filling.len() as u64, "nesting", limits.nesting, "references inside each other")?;
        self.count_block()?;
        self.filling.push(property);
        let filled = match (self.fill(pattern, owner, purpose), named(owner.params, name).map(|param| &param.value)) {
            (Ok(blank), Some(Expression::Text(default))) if blank.text.is_empty() && default != pattern => {
                self.fill(default, owner, purpose)
            }
            (filled, _) => filled,
        };
        self.filling.pop();
        filled.map_err(|fault| fault.at(&property.pointer))
    }

    /// Counts text that is to be drawn against the limit.
    pub(super) fn count_text(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.text_bytes += bytes as u64;
        self.allow_text(self.text_bytes)
    }

    fn allow_text(&self, bytes: u64) -> Result<(), Diagnostic> {
        within(bytes, "face_text_bytes", self.layout.limits.face_text_bytes, "bytes of text on a face")
    }

    /// Counts a step of expansion against the limits.
    pub(super) fn count_block(&mut self) -> Result<(), Diagnostic> {
        self.count_blocks(1)
    }

    pub(super) fn count_blocks(&mut self, count: usize) -> Result<(), Diagnostic> {
        self.blocks += count as u64;
        if self.blocks.is_multiple_of(256) {
            self.layout.monitor.proceed()?;
        }
        within(self.blocks, "face_elements", self.layout.limits.face_elements, "elements on a face")
    }
}
