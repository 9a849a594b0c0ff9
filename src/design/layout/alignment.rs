//! Where an element's children lie that do not fill it, and where a text lies that does not say.

use super::Pass;
use super::scope::Scope;
use crate::base::axes::Axes;
use crate::design::template::choices::{HorizontalAlign, Kind, Mode};
use crate::design::template::element::Element;
use crate::design::template::properties::{self as props, Prop};
use crate::design::template::values::FromText;

impl Pass<'_> {
    /// The share of the spare room that lies before the children.
    pub(super) fn children_align(&mut self, scope: &Scope<'_>, kind: Kind, mode: Mode) -> Axes<f64> {
        let given = match kind {
            Kind::None | Kind::List => Axes::new(
                self.get(scope, props::GROUP_ALIGN).map(HorizontalAlign::share),
                self.get(scope, props::GROUP_VALIGN).map(|align| align.share()),
            ),
            Kind::Text | Kind::Textlist | Kind::Table => Axes::NONE,
            _ if scope.layers().all(|layer| layer.children().is_empty()) => Axes::NONE,
            // Alone, their Align is for the picture or the line.
            Kind::Image | Kind::Line => match self.unless_passed_on(scope, props::GROUP_VALIGN) {
                Some(down) => {
                    Axes::new(self.get(scope, props::IMAGE_ALIGN).map(|anchor| anchor.shares().x), Some(down.share()))
                }
                None => Axes::NONE,
            },
            _ => Axes::new(
                self.unless_passed_on(scope, props::GROUP_ALIGN).map(HorizontalAlign::share),
                self.unless_passed_on(scope, props::GROUP_VALIGN).map(|align| align.share()),
            ),
        };
        given.map(|share| share.unwrap_or(if mode.is_figure() { 0.5 } else { 0.0 }))
    }

    /// A property, unless the element only carries it: for a reference inside it, or for another Type that it may have.
    fn unless_passed_on<T: FromText>(&mut self, scope: &Scope<'_>, prop: Prop<T>) -> Option<T> {
        let (_, owner) = scope.find(prop.name)?;
        let template = self.layout.template();
        let may_change_type = |layer: &Scope<'_>| {
            let has_type = |element: &Element| element.property(props::TYPE.name).is_some();
            let element = layer.element;
            (has_type(element) && element.literal(props::TYPE.name).is_none()) || element.cases.iter().any(has_type)
        };
        let is_carried = owner.own(prop.name).is_none()
            || may_change_type(owner)
            || template.is_read_within(owner.element, prop.name);
        if is_carried { None } else { self.get(scope, prop) }
    }
}

/// The middle, for a text in the cell of a hex grid, ring or track, or directly in an element that is.
pub fn anchor_in_cell(text: &Scope<'_>) -> Option<Axes<f64>> {
    let parent = text.instance().parent?;
    let is_seated = parent.seat.is_some() || parent.instance().parent.is_some_and(|outer| outer.seat.is_some());
    is_seated.then_some(Axes::splat(0.5))
}
