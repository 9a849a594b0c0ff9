//! The Card element: another face of the project, cut to its shape and scaled into a box.
//!
//! The face is laid out by its own deck, through [`Decks`], and all that it took counts against the limits of the face
//! that shows it. Its errors end the face that shows it, and what makes it a wrong card makes that a wrong one too.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect, Size};

use super::block::BlockContent;
use super::resolver::Use;
use super::scope::{Filled, Scope};
use super::{Face, Pass, hidden, shapes};
use crate::base::axes::{Axes, Axis};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Severity, quoted};
use crate::base::limits::within;
use crate::base::output::Side;
use crate::design::template::choices::CardSide;
use crate::design::template::properties::{self as props, Prop};
use crate::design::template::values::Border;
use crate::paint::scene::{Drawing, FillRule, Group, Node, Origin, Paint, Scene, blends};

/// The decks of an edition that Card elements may show. A deck is known by its place among them.
pub trait Decks: Sync {
    /// The error may also be what kept that deck from being read.
    fn deck(&self, name: &str) -> Result<usize, Diagnostics>;

    fn ids(&self, deck: usize) -> Vec<&str>;

    /// The place of an item in its deck: the first one's if there is no `id`.
    fn item(&self, deck: usize, id: Option<&str>) -> Result<usize, Diagnostic>;

    /// Nothing for a back that the item does not have.
    fn face(&self, within: &Within<'_>) -> Option<Arc<ShownFace>>;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FaceName {
    pub deck: usize,
    pub item: usize,
    pub side: Side,
}

/// A face that is being laid out to be shown on another.
pub struct Within<'a> {
    pub face: FaceName,
    /// How many elements are around it, on all the faces together.
    depth: u64,
    outer: Option<&'a Within<'a>>,
}

/// What a face needs in order to show others.
#[derive(Clone, Copy, Default)]
pub struct Showing<'a> {
    /// None in a project with no Card.
    pub decks: Option<&'a dyn Decks>,
    /// Set if it is itself being shown.
    pub within: Option<&'a Within<'a>>,
}

/// What laying out a face has counted against the limits.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub elements: u64,
    pub text_bytes: u64,
    /// How many elements are around the innermost card on it.
    pub depth: u64,
}

/// A face, ready to be placed on others.
pub struct ShownFace {
    size: Size,
    outline: BezPath,
    node: Node,
    pub cost: Cost,
    errors: Vec<Diagnostic>,
    /// Those that stop an order. They must be heard also when its own deck is not in the run.
    warnings: Vec<Diagnostic>,
    pending: bool,
}

pub struct CardContent {
    face: Arc<ShownFace>,
    /// Where it lies in a box that it does not fill, if it says.
    pub align: Axes<Option<f64>>,
}

impl ShownFace {
    pub fn of(Face { scene, diagnostics, pending, cost, .. }: Face) -> Self {
        let Scene { size, outline, background, mut nodes, .. } = scene;
        let trim = size.rect();
        let outline = outline.unwrap_or_else(|| shapes::rectangle(trim));
        let isolated = background.a < u8::MAX && blends(&nodes);
        nodes.insert(0, Node::fill(shapes::rectangle(trim.inflate(1.0, 1.0)), Paint::Solid(background)));
        hidden::exempt(&mut nodes);

        // A PDF holds a drawing once. But `changed_since` does not look into one for what is volatile.
        let is_volatile = nodes.iter().any(holds_volatile);
        let cut = Node::Group(Group { clip: Some((outline.clone(), FillRule::NonZero)), isolated, ..Group::of(nodes) });
        let node = if is_volatile { cut } else { Node::Drawing(Drawing::new(vec![cut])) };
        let (errors, mut warnings): (Vec<_>, Vec<_>) = diagnostics.into_iter().partition(Diagnostic::is_error);
        warnings.retain(|warning| warning.code.stops_order());
        Self { size: trim.size(), outline, node, cost, errors, warnings, pending }
    }

    /// Its size, with nothing on it.
    pub fn blank(trim: Rect) -> Self {
        Self {
            size: trim.size(),
            outline: shapes::rectangle(trim),
            node: Node::Group(Group::of(Vec::new())),
            cost: Cost::default(),
            errors: Vec::new(),
            warnings: Vec::new(),
            pending: false,
        }
    }

    /// Whether it is the same whenever and wherever it is asked for.
    pub fn is_final(&self) -> bool {
        self.errors.is_empty() && !self.pending
    }
}

impl CardContent {
    pub fn size(&self) -> Size {
        self.face.size
    }

    pub fn paint(&self, area: Rect, out: &mut Vec<Node>) {
        if area.area() > 0.0 {
            out.push(Node::transformed(self.placing(area), vec![self.face.node.clone()]));
        }
    }

    pub fn outline(&self, area: Rect) -> BezPath {
        self.placing(area) * &self.face.outline
    }

    /// A line along the inside of the cut.
    pub fn border(&self, area: Rect, border: Border) -> Node {
        let doubled = shapes::mitred(2.0 * border.width.mm(area.width()));
        Node::clipped(self.outline(area), vec![Node::stroke(self.outline(area), Paint::Solid(border.color), doubled)])
    }

    fn placing(&self, area: Rect) -> Affine {
        let size = self.size();
        let scale = (area.width() / size.width).min(area.height() / size.height);
        let offset = |axis: Axis| (axis.of(area.size()) - axis.of(size) * scale) * self.align[axis].unwrap_or(0.5);
        Affine::translate(area.origin().to_vec2() + Axes::from_fn(offset).to_vec2()) * Affine::scale(scale)
    }
}

impl<'a> Pass<'a> {
    pub(super) fn card_content(&mut self, scope: &Scope<'_>) -> BlockContent {
        let align = Axes::new(
            self.get(scope, props::GROUP_ALIGN).map(|align| align.share()),
            self.get(scope, props::GROUP_VALIGN).map(|align| align.share()),
        );
        self.shown_face(scope).map_or(BlockContent::Nothing, |face| BlockContent::Card(CardContent { face, align }))
    }

    /// The ids of the cards of a list's `Deck`, if it has one.
    pub(super) fn ids_of_deck(&mut self, list: &Scope<'_>) -> Option<Vec<&'a str>> {
        let decks = self.showing.decks.filter(|_| list.find(props::SOURCE.name).is_none())?;
        let (name, origin) = self.named(list, props::DECK).filter(|(name, _)| !name.is_empty())?;
        Some(self.deck(decks, &name, &origin).map(|deck| decks.ids(deck)).unwrap_or_default())
    }

    fn shown_face(&mut self, scope: &Scope<'_>) -> Option<Arc<ShownFace>> {
        let here = Origin { pointer: scope.instance().element.pointer.clone(), cell: None };
        let Some(decks) = self.showing.decks else {
            let fault = Diagnostic::new(Code::KeyMissing, "A Card needs a Deck or an Id.");
            self.report(here.locate(fault.hint("Write it beside the Type.")));
            return None;
        };

        // As with an image, a blank cell shows nothing.
        let id = self.named(scope, props::ID);
        if scope.find(props::ID.name).is_some() && id.as_ref().is_none_or(|(id, _)| id.is_empty()) {
            return None;
        }
        let own_deck = (self.layout.template().name.clone(), here);
        let (name, origin) = self.named(scope, props::DECK).filter(|(name, _)| !name.is_empty()).unwrap_or(own_deck);
        let deck = self.deck(decks, &name, &origin)?;
        let origin = id.as_ref().map_or(&origin, |(_, origin)| origin);
        let item = decks.item(deck, id.as_ref().map(|(id, _)| id.as_str()));
        let item = self.keep(item.map_err(|fault| origin.locate(fault)))?;
        let side = if self.get(scope, props::SIDE) == Some(CardSide::Back) { Side::Back } else { Side::Front };

        match self.lay_out_shown(decks, FaceName { deck, item, side }) {
            Ok(face) if face.errors.is_empty() => {
                self.report_without_item(&face.warnings);
                return Some(face);
            }
            Ok(face) => face.errors.iter().for_each(|error| self.report(error.clone())),
            Err(fault) => self.report(origin.locate(fault)),
        }
        // Each further card could take as long to fail, and so could each card on that.
        self.resolver.halted = true;
        None
    }

    fn lay_out_shown(&mut self, decks: &dyn Decks, name: FaceName) -> Result<Arc<ShownFace>, Diagnostic> {
        let outer = self.showing.within;
        let id = || quoted(decks.ids(name.deck)[name.item]);
        if std::iter::successors(outer, |within| within.outer).any(|within| within.face == name) {
            let fault = Diagnostic::new(Code::ReferenceCycle, format!("The card {} shows itself.", id()));
            return Err(fault.hint("Show another card, or leave this one out with a Condition."));
        }
        let nesting = self.layout.limits().nesting;
        let allow = |depth: u64| within(depth, "nesting", nesting, "elements and cards inside each other");
        let depth = outer.map_or(0, |outer| outer.depth) + self.depth;
        allow(depth)?;
        self.layout.references.monitor.proceed()?;

        let face = decks.face(&Within { face: name, depth, outer }).ok_or_else(|| no_back(&id()))?;
        self.pending |= face.pending;
        if face.errors.is_empty() {
            self.cost.depth = self.cost.depth.max(self.depth + face.cost.depth);
            allow(depth + face.cost.depth)?;
            self.count_blocks(face.cost.elements as usize)?;
            self.count_text(face.cost.text_bytes as usize)?;
        }
        Ok(face)
    }

    fn deck(&mut self, decks: &dyn Decks, name: &str, origin: &Origin) -> Option<usize> {
        let locate = |fault: Diagnostic| if fault.code == Code::DeckUnknown { origin.locate(fault) } else { fault };
        decks.deck(name).map_err(|faults| faults.into_iter().for_each(|fault| self.report(locate(fault)))).ok()
    }

    fn named(&mut self, scope: &Scope<'_>, prop: Prop<String>) -> Option<(String, Origin)> {
        let (Filled { text, .. }, origin) = self.resolver.text(scope, prop.name, Use::Value)?;
        Some((text.trim().to_owned(), origin))
    }
}

/// The error for asking for the back of a card that has none. `id` is in quotes.
pub fn no_back(id: &str) -> Diagnostic {
    Diagnostic::new(Code::BackMissing, format!("{id} has no back."))
        .with_severity(Severity::Error)
        .hint("Give its template a Back.")
}

fn holds_volatile(node: &Node) -> bool {
    matches!(node, Node::Group(group) if group.volatile || group.nodes.iter().any(holds_volatile))
}
