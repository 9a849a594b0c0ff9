//! An element where it stands, with every value that its properties may have there.

use crate::base::axes::Axis;
use crate::design::template::Template;
use crate::design::template::choices::{Kind, Mode};
use crate::design::template::element::{Element, Property, named};
use crate::design::template::properties::{self as props, Prop};
use crate::design::template::values::FromText;

/// An element with more cases and instances than this is not judged, as each of its properties is held against them all.
const MOST_LAYERS: usize = 256;

/// How the element around it lays it out.
#[derive(Clone, Copy)]
pub struct Parent {
    /// None if that depends on the card.
    pub mode: Option<Mode>,
    /// It is one repeat of a list, whose own size follows from the weights of its children.
    pub is_repeat: bool,
}

impl Parent {
    pub const FACE: Self = Self { mode: Some(Mode::Stack), is_repeat: false };
    const UNKNOWN: Self = Self { mode: None, is_repeat: false };
}

#[derive(Clone)]
pub struct Site<'a> {
    pub template: &'a Template,
    pub element: &'a Element,
    pub parent: Parent,
    /// It is the top element of a component.
    pub is_component: bool,
    /// The siblings that follow it.
    later: &'a [Element],
    /// The element, then the components that it is an instance of. The first that has a property gives it.
    layers: Vec<&'a Element>,
    /// Cases and instances, which override those on some cards or in some places.
    overrides: Vec<&'a Element>,
    /// None if it depends on the card, or if too little is known of the element to judge it.
    kind: Option<Kind>,
}

impl<'a> Site<'a> {
    pub fn new(template: &'a Template, element: &'a Element, parent: Parent, later: &'a [Element]) -> Self {
        let component = |layer: &&'a Element| template.component(layer.literal(props::TYPE.name)?);
        let layers: Vec<&Element> = std::iter::successors(Some(element), component).take(MOST_LAYERS).collect();
        let overrides: Vec<&Element> = layers.iter().flat_map(|layer| &layer.cases).take(MOST_LAYERS).collect();
        let kind = match layers.last().and_then(|last| last.property(props::TYPE.name)) {
            _ if overrides.len() == MOST_LAYERS => None,
            _ if overrides.iter().any(|case| case.property(props::TYPE.name).is_some()) => None,
            Some(typed) => typed.literal().and_then(Kind::named),
            None => Some(Kind::None),
        };
        Self { template, element, parent, is_component: false, later, layers, overrides, kind }
    }

    pub fn root(template: &'a Template) -> Self {
        let root = Self::new(template, &template.front, Parent::UNKNOWN, &[]);
        Self { kind: (root.overrides.len() < MOST_LAYERS).then_some(Kind::None), ..root }
    }

    /// A component's top element, which any instance of it may add to.
    pub fn component(template: &'a Template, name: &str, top: &'a Element) -> Self {
        let mut site = Self { is_component: true, ..Self::new(template, top, Parent::UNKNOWN, &[]) };
        let may_name_it = |typed: &Property| {
            typed.literal().is_none_or(|typed| typed.trim().to_lowercase() == name.trim().to_lowercase())
        };
        // One in another file may have instances in other decks.
        let mut is_known = top.pointer.file == template.front.pointer.file;
        let mut waiting: Vec<&Element> = template.trees().collect();
        while let Some(element) = waiting.pop().filter(|_| is_known) {
            let layers = || [element].into_iter().chain(&element.cases);
            if layers().filter_map(|layer| layer.property(props::TYPE.name)).any(may_name_it) {
                site.overrides.extend(layers());
                // A component that is built on it has instances of its own.
                let is_top = template.components.values().any(|(_, other)| std::ptr::eq(other, element));
                is_known = !is_top && site.overrides.len() < MOST_LAYERS;
            }
            waiting.extend(layers().flat_map(|layer| &layer.children));
        }
        Self { kind: site.kind.filter(|_| is_known), ..site }
    }

    /// The element on the cards where one of its cases holds.
    pub fn in_case(&self, case: &'a Element) -> Self {
        let mut site = self.clone();
        site.layers.insert(0, case);
        site.overrides.retain(|other| !self.element.cases.as_ptr_range().contains(&std::ptr::from_ref(*other)));
        site
    }

    pub fn is_root(&self) -> bool {
        std::ptr::eq(self.element, &self.template.front)
    }

    pub fn is_unknown(&self) -> bool {
        self.kind.is_none()
    }

    pub fn is(&self, kinds: &[Kind]) -> bool {
        self.kind.is_some_and(|kind| kinds.contains(&kind))
    }

    /// Each property that may give the value of this name. None stands for its default.
    fn candidates(&self, name: &str) -> impl Iterator<Item = Option<&'a Property>> {
        let in_layer = move |layer: &&'a Element| layer.property(name).or_else(|| named(&layer.params, name));
        [self.layers.iter().find_map(in_layer)].into_iter().chain(self.overrides.iter().filter_map(in_layer).map(Some))
    }

    /// Whether `test` holds for every value that the property may have. A value from a cell may be anything.
    pub fn always<T: FromText>(&self, prop: Prop<T>, test: impl Fn(Option<T>) -> bool) -> bool {
        self.candidates(prop.name).all(|property| match property.map(|property| property.literal().map(str::trim)) {
            None | Some(Some("")) => test(None),
            Some(Some(text)) => T::from_text(text, Default::default()).is_ok_and(|value| test(Some(value))),
            Some(None) => false,
        })
    }

    pub fn has<T: FromText>(&self, prop: Prop<T>) -> bool {
        self.always(prop, |value| value.is_some())
    }

    pub fn lacks<T: FromText>(&self, prop: Prop<T>) -> bool {
        self.always(prop, |value| value.is_none())
    }

    pub fn has_size(&self, axis: Axis) -> bool {
        self.has(if axis == Axis::X { props::WIDTH } else { props::HEIGHT })
    }

    pub fn lacks_size(&self, axis: Axis) -> bool {
        self.lacks(if axis == Axis::X { props::WIDTH } else { props::HEIGHT })
    }

    pub fn is_pinned(&self) -> bool {
        self.has(props::X) || self.has(props::Y) || self.has(props::ANCHOR)
    }

    pub fn is_in_flow(&self) -> bool {
        self.lacks(props::X) && self.lacks(props::Y) && self.lacks(props::ANCHOR)
    }

    /// Whether it takes a place in its parent's flow on every card.
    pub fn always_flows(&self) -> bool {
        let lacks = |name| self.candidates(name).all(|property| property.is_none());
        !self.is_unknown() && self.is_in_flow() && lacks(props::CONDITION.name) && lacks(props::NOT_CONDITION.name)
    }

    pub fn may_be_last(&self) -> bool {
        let mut later = self.later.iter().take(MOST_LAYERS);
        !later.any(|sibling| Self::new(self.template, sibling, self.parent, &[]).always_flows())
    }

    /// The axis of the row or column that it always lies in.
    pub fn line_axis(&self) -> Option<Axis> {
        self.parent.mode?.axis().filter(|_| self.is_in_flow())
    }

    /// Its own `Mode`, if that is the same on every card.
    pub fn mode(&self) -> Option<Mode> {
        self.only_mode(|| props::MODE, if self.is(&[Kind::List]) { Mode::Column } else { Mode::Stack })
    }

    fn only_mode(&self, prop: impl Fn() -> Prop<Mode>, default: Mode) -> Option<Mode> {
        let mut modes = Mode::WORDS.iter().filter_map(|word| Mode::named(word));
        modes.find(|&mode| self.always(prop(), |given| given.unwrap_or(default) == mode))
    }

    pub fn as_parent(&self) -> Parent {
        if self.is_unknown() {
            Parent::UNKNOWN
        } else if !self.is(&[Kind::List]) || self.always(props::LIST_GROUP_CHILDREN, |given| given == Some(false)) {
            Parent { mode: self.mode(), is_repeat: false }
        } else if self.always(props::LIST_GROUP_CHILDREN, |given| given != Some(false)) {
            let may_be_figure = !self.always(props::MODE, |mode| !mode.is_some_and(Mode::is_figure));
            let usual = if may_be_figure { self.mode().map(Mode::of_repeats) } else { Some(Mode::Column) };
            Parent { mode: usual.and_then(|usual| self.only_mode(|| props::CHILD_GROUP_MODE, usual)), is_repeat: true }
        } else {
            Parent::UNKNOWN
        }
    }

    /// An empty `Children` counts, since an editor leaves one behind to be filled again.
    pub fn is_childless(&self) -> bool {
        !self.layers.iter().chain(&self.overrides).any(|layer| layer.lists_children)
    }

    /// Every child that it may have.
    pub fn children(&self) -> impl Iterator<Item = Self> {
        let parent = self.as_parent();
        let elements = self.layers.iter().chain(&self.overrides).flat_map(|layer| &layer.children);
        elements.map(move |child| Self::new(self.template, child, parent, &[]))
    }

    /// Whether it has the same children on every card.
    pub fn has_fixed_children(&self) -> bool {
        self.overrides.iter().all(|layer| layer.children.is_empty())
    }
}
