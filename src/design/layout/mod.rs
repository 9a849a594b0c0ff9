//! A JSON template and an item to a scene.
//!
//! One [`Pass`] lays out one face, in three steps. `bind` walks the elements and makes a tree of blocks, with
//! conditions, lists and components worked out; it asks the `resolver` for each property. `flow` gives each block its
//! box. `paint` turns the blocks into scene nodes. A fault does not end the pass: it is noted, and the pass goes on to
//! find the rest.

mod alignment;
mod bind;
mod block;
mod cards;
mod cells;
mod collisions;
mod cover;
mod figures;
mod flow;
mod formulas;
mod hidden;
mod icons;
mod images;
mod lists;
mod paint;
mod placed;
mod replace;
mod resolver;
mod scope;
mod shadows;
mod shapes;
mod table;
mod tables;
mod texts;

use std::collections::HashMap;

use self::block::{Block, BlockContent};
use self::cards::Cost;
pub use self::cards::{Decks, FaceName, Showing, ShownFace, Within, no_back};
pub(super) use self::collisions::TextLines;
pub(super) use self::images::{low_resolution, placeholder};
pub use self::placed::{BoxMm, PlacedElement};
pub use self::resolver::References;
use self::resolver::Resolver;
pub use self::scope::Filled;
use self::scope::Scope;
pub use self::shapes::outside;
pub(super) use self::texts::fit_warning;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::limits::Limits;
use crate::base::units::SizeMm;
use crate::data::items::Item;
use crate::design::assets::Assets;
use crate::design::template::choices::PieceShape;
use crate::design::template::element::Property;
use crate::design::template::fill::Fill;
use crate::design::template::properties::{self as props, Prop};
use crate::design::template::values::FromText;
use crate::design::template::{Back, Template};
use crate::paint::scene::{Color, Node, Paint, Scene};

/// What all faces of a deck are laid out with.
pub struct Layout<'a> {
    pub references: References<'a>,
    pub assets: Assets<'a>,
    /// The output's, which decides whether an image is sharp enough.
    pub dpi: f64,
    pub item_count: usize,
}

/// The size in points that the texts of each `FitGroup` share. A group that is not here has no shared size yet.
pub type FitSizes = HashMap<String, f64>;

/// Whether a face lists where its elements ended up, as an editor needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trace {
    Off,
    Elements,
}

/// The face that is wanted.
#[derive(Clone, Copy)]
pub struct FaceRequest<'a> {
    /// The item whose cells it shows.
    pub item: &'a Item,
    pub size: SizeMm,
    pub fit_sizes: &'a FitSizes,
    pub trace: Trace,
    pub showing: Showing<'a>,
}

pub struct Face {
    pub scene: Scene,
    pub diagnostics: Diagnostics,
    /// Some art is still to be fetched, so the face must be laid out again.
    pub pending: bool,
    /// The size at which each text of a `FitGroup` fitted.
    pub fitted: Vec<(String, f64)>,
    pub elements: Vec<PlacedElement>,
    cost: Cost,
}

/// The state of laying out one face. Its public methods are what an SVG template shares with a JSON one.
pub struct Pass<'a> {
    pub layout: &'a Layout<'a>,
    resolver: Resolver<'a>,
    size: SizeMm,
    fit_sizes: &'a FitSizes,
    pending: bool,
    /// How many elements are around the one that is being bound.
    depth: u64,
    showing: Showing<'a>,
    /// What it will count on a face that shows it.
    cost: Cost,
    /// That of the text in which the component that is being bound is an icon.
    icon_color: Option<Color>,
    /// The texts so far, which are checked against each other at the end.
    lines: Vec<TextLines>,
    /// Set while the blocks are surveyed for the shapes that texts follow, and not yet painted.
    survey: Option<Box<texts::Survey>>,
    fitted: Vec<(String, f64)>,
    /// None unless the caller asked for them.
    elements: Option<Vec<PlacedElement>>,
}

impl<'a> Layout<'a> {
    pub fn template(&self) -> &'a Template {
        self.references.template
    }

    pub fn limits(&self) -> &'a Limits {
        self.references.limits
    }

    pub fn front(&self, request: FaceRequest<'_>) -> Face {
        Pass::new(self, request).finish_front(BlockContent::Nothing)
    }

    /// The template's `Back`, unless it has none for this item.
    pub fn back(&self, request: FaceRequest<'_>) -> Option<Face> {
        let mut pass = Pass::new(self, request);
        let root = pass.resolver.root_scope();
        let top = match self.template().back.as_ref()? {
            Back::Tree(tree) => pass.bind(tree, &root),
            Back::Named(name) => {
                let filled = pass.resolver.fill_property(name, &root).filter(|name| !name.text.trim().is_empty());
                filled.and_then(|filled| pass.named_back(name, &filled, &root))
            }
        };
        if top.is_none() && !pass.resolver.diagnostics.has_errors() {
            return None;
        }
        let background = pass.get(&root, props::BACKGROUND);
        Some(pass.finish(&root, Block::around(top, &self.template().front.pointer), background))
    }

    /// A property of the Root, such as `Output`, for one item.
    pub fn fill(&self, property: &Property, item: &Item) -> Result<Filled, Diagnostic> {
        Resolver::new(&self.references, item, Some(self.item_count)).root_property(property)
    }
}

impl<'a> Pass<'a> {
    pub fn new(layout: &'a Layout<'a>, request: FaceRequest<'a>) -> Self {
        let FaceRequest { item, size, fit_sizes, trace, showing } = request;
        let is_traced = trace == Trace::Elements;
        let mut resolver = Resolver::new(&layout.references, item, Some(layout.item_count));
        resolver.cells = is_traced.then(Vec::new);
        Self {
            layout,
            resolver,
            size,
            fit_sizes,
            pending: false,
            depth: 0,
            showing,
            cost: Cost::default(),
            icon_color: None,
            lines: Vec::new(),
            survey: None,
            fitted: Vec::new(),
            elements: is_traced.then(Vec::new),
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.resolver.report(diagnostic);
    }

    /// For what is wrong with the drawing, whichever item shows it.
    pub fn report_without_item(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            self.resolver.diagnostics.push(diagnostic.clone());
        }
    }

    /// The value, or else nothing, with the fault reported.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|fault| self.report(fault)).ok()
    }

    pub fn item(&self) -> &'a Item {
        self.resolver.item
    }

    /// A limit was passed, so nothing more is done.
    pub fn is_halted(&self) -> bool {
        self.resolver.halted
    }

    /// Counts text that is to be drawn against the face's limit.
    pub fn count_text(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.cost.text_bytes += bytes as u64;
        self.resolver.count_text(bytes)
    }

    /// Counts elements, or what costs as much, against the face's limit.
    pub fn count_blocks(&mut self, count: usize) -> Result<(), Diagnostic> {
        self.cost.elements += count as u64;
        self.resolver.count_blocks(count)
    }

    /// Has a text checked for running into others, or off the card.
    pub fn note_lines(&mut self, lines: TextLines) {
        self.lines.push(lines);
    }

    /// Lists an element, if the caller asked for them, and gives its place in the list.
    pub fn trace(&mut self, element: impl FnOnce() -> PlacedElement) -> Option<usize> {
        let elements = self.elements.as_mut()?;
        elements.push(element());
        Some(elements.len() - 1)
    }

    fn get<T: FromText>(&mut self, scope: &Scope<'_>, prop: Prop<T>) -> Option<T> {
        self.resolver.get(scope, prop)
    }

    /// The face with these nodes beneath the Root's children.
    pub fn finish_over(self, nodes: Vec<Node>) -> Face {
        self.finish_front(BlockContent::Drawn(nodes))
    }

    fn finish_front(mut self, content: BlockContent) -> Face {
        let root = self.resolver.root_scope();
        let top = Block { content, ..self.top(&root) };
        let background = self.get(&root, props::BACKGROUND);
        self.finish(&root, top, background)
    }

    fn finish(mut self, root: &Scope<'_>, mut top: Block, background: Option<Fill>) -> Face {
        let template = self.layout.template();
        let trim = self.size.rect();
        let mut nodes = Vec::new();

        // A scene's own background is one colour, so a gradient is its first node.
        let background = match background.map(|fill| fill.paint(trim)) {
            Some(Paint::Solid(color)) => color,
            Some(gradient) => {
                let with_bleed = trim.inflate(template.bleed_mm, template.bleed_mm);
                nodes.push(Node::fill(shapes::rectangle(with_bleed), gradient));
                Color::WHITE
            }
            None => Color::WHITE,
        };
        let outline = match template.shape {
            PieceShape::Rectangle => {
                self.get(root, props::CORNER_RADIUS).and_then(|radii| shapes::rounded(trim, radii))
            }
            PieceShape::Circle => Some(shapes::ellipse(trim)),
            PieceShape::Hex => Some(shapes::hexagon(trim)),
        };

        if !self.resolver.halted {
            self.paint_top(&mut top, trim, outline.as_ref(), &mut nodes);
        }

        // Only the painted face shows which texts collide or are covered.
        let scene = Scene { size: self.size, bleed_mm: template.bleed_mm, outline, background, nodes };
        if !self.resolver.halted {
            let hidden = hidden::hidden_texts(&scene, &self.lines, &self.layout.assets.painter);
            self.check_collisions(trim, scene.outline.as_ref());
            hidden.into_iter().for_each(|warning| self.report(warning));
        }
        Face {
            scene,
            cost: self.cost,
            diagnostics: self.resolver.diagnostics,
            pending: self.pending,
            fitted: self.fitted,
            elements: self.elements.unwrap_or_default(),
        }
    }
}
