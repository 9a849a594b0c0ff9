//! Elements to blocks. An element whose conditions fail is dropped, an instance of a component gives way to that
//! component's top element, and what is left has a built-in kind and all its properties filled in.

use super::Pass;
use super::alignment::anchor_in_cell;
use super::block::{Block, BlockContent, Effects, Flow, Pin, Placement};
use super::scope::{Filled, Scope};
use crate::base::axes::Axes;
use crate::base::limits::within;
use crate::base::remote::is_url;
use crate::design::assets::is_image;
use crate::design::template::choices::{Anchor, Kind, Mode};
use crate::design::template::element::{Element, Property};
use crate::design::template::properties as props;
use crate::paint::scene::Origin;

impl Pass<'_> {
    /// The Root as a block.
    pub(super) fn top(&mut self, root: &Scope<'_>) -> Block {
        let flow = self.flow(root, Kind::None);
        let (children, figure) = self.seated_children(root, flow.mode);
        let mut top = Block { flow: Flow { figure, ..flow }, ..Block::around(children, &root.element.pointer) };
        top.effects.border = self.get(root, props::BORDER);
        top
    }

    /// A back that is given by the name of a component or an image.
    pub(super) fn named_back(&mut self, property: &Property, name: &Filled, root: &Scope<'_>) -> Option<Block> {
        let template = self.layout.template();
        let text = name.text.trim();
        let origin = Origin { pointer: property.pointer.clone(), cell: name.cell.clone() };
        if template.component(text).is_some() {
            return self.bind(&Element::instance(text, &property.pointer), root);
        }
        if !(self.layout.assets.has(text) || is_image(text) || is_url(text)) {
            self.report(origin.locate(template.unknown_component(text)));
            return None;
        }
        let mut block = Block::around([], &property.pointer);
        block.content = self.cover(text, origin);
        block.effects.bleeds = true;
        Some(block)
    }

    /// The block of an element, unless it is hidden.
    pub(super) fn bind(&mut self, element: &Element, parent: &Scope<'_>) -> Option<Block> {
        self.resolve(Scope::new(element, Some(parent)))
    }

    fn children(&mut self, elements: &[Element], parent: &Scope<'_>) -> Vec<Block> {
        elements.iter().filter_map(|element| self.bind(element, parent)).collect()
    }

    /// The children that a scope has from all its layers, bound inside `parent`.
    pub(super) fn layered_children(&mut self, scope: &Scope<'_>, parent: &Scope<'_>) -> Vec<Block> {
        scope.layers().flat_map(|layer| self.children(layer.children(), parent)).collect()
    }

    /// Follows an element's `Type` through components to a built-in kind, and makes the block of that.
    fn resolve(&mut self, scope: Scope<'_>) -> Option<Block> {
        let nested = within(self.depth, "nesting", self.layout.limits().nesting, "elements inside each other");
        if let Err(limit) = nested.and_then(|()| self.count_blocks(1)) {
            self.report(limit.at(&scope.element.pointer));
        }
        if self.resolver.halted {
            return None;
        }

        // The cells that an instance has read count as its top element's.
        let template = self.layout.template();
        if !scope.is_top {
            self.resolver.take_cells();
        }

        // Its conditions may read its component's defaults, so a fixed type is looked up before them.
        let fixed = scope.element.literal(props::TYPE.name).and_then(|name| template.component(name));
        let mut scope = self.resolver.enter(Scope { params: fixed.map_or(&[], |top| &top.params), ..scope });
        if !self.resolver.conditions_hold(|name| scope.find(name)) {
            return None;
        }

        // Its type may come from a cell.
        let type_property = scope.own(props::TYPE.name);
        let type_name = match type_property {
            Some(property) => self.resolver.fill_property(property, &scope)?,
            None => Filled::default(),
        };
        let name = type_name.text.trim();
        self.depth += 1;
        let block = if let Some(top) = template.component(&type_name.text) {
            scope.params = &top.params;
            self.resolve(Scope { is_top: true, ..Scope::new(top, Some(&scope)) })
        } else if name.is_empty() {
            Some(self.block(&scope, Kind::None))
        } else if let Some(kind) = Kind::named(name) {
            Some(self.block(&scope, kind))
        } else {
            let pointer = type_property.map_or(&scope.element.pointer, |property| &property.pointer);
            self.report(template.unknown_component(name).at(pointer).at_cell(&type_name.cell));
            None
        };
        self.depth -= 1;
        block
    }

    fn block(&mut self, scope: &Scope<'_>, kind: Kind) -> Block {
        let placement = self.placement(scope);
        let anchor = placement.pin.map(|pin| pin.anchor);
        let content = match kind {
            Kind::None | Kind::List => BlockContent::Nothing,
            Kind::Table => self.table_content(scope),
            Kind::Card => self.card_content(scope),
            Kind::Text | Kind::Textlist => self.text_content(scope, kind, anchor.or_else(|| anchor_in_cell(scope))),
            Kind::Image => self.image_content(scope),
            Kind::Rectangle | Kind::Circle | Kind::Polygon | Kind::Path => self.shape_content(scope, kind),
            Kind::Line => self.line_content(scope),
            Kind::QR => self.qr_content(scope),
        };

        // An unsized ground that lies directly on the face reaches into the bleed, unless it says otherwise.
        let instance = scope.instance();
        let background = self.get(scope, props::BACKGROUND);
        let border = self.get(scope, props::BORDER);
        let is_ground = background.is_some()
            || match kind {
                Kind::Rectangle | Kind::Circle | Kind::Polygon | Kind::Path | Kind::Image => true,
                Kind::Line | Kind::Card => false,
                _ => border.is_some(),
            };
        let is_face = |parent: &Scope<'_>| parent.seat.is_none() && (parent.is_root() || Self::fills_face(parent));
        let is_on_face = instance.parent.is_none_or(is_face);
        let bleeds_by_default = is_ground && is_on_face && !placement.size.has_any();
        let clip = self.get(scope, props::CLIP).unwrap_or(false);
        let effects = Effects {
            rotation_degrees: self.get(scope, props::ROTATION).map_or(0.0, |degrees| degrees.0),
            border,
            dash: border.and_then(|_| self.get(scope, props::DASH)).unwrap_or_default(),
            opacity: self.get(scope, props::OPACITY).map(|opacity| opacity.0),
            shadow: self.get(scope, props::SHADOW),
            bleeds: self.get(scope, props::BLEED).unwrap_or(bleeds_by_default),
            volatile: self.get(scope, props::VOLATILE).unwrap_or(false),
            clip,
            line_width: if clip { self.line_width(scope) } else { None },
            keep_clear: self.get(scope, props::KEEP_CLEAR).map(|distance| distance.0),
            blend: self.get(scope, props::BLEND),
            flip: self.get(scope, props::FLIP),
        };
        let mut flow = self.flow(scope, kind);

        // Its own cells are taken before its children read theirs.
        let mut cells = self.resolver.take_cells();
        let children = match kind {
            Kind::List => {
                let (repeats, cell) = self.repeats(scope, &mut flow);
                cells.splice(..0, cell);
                repeats
            }
            _ => {
                let (children, figure) = self.seated_children(scope, flow.mode);
                flow.figure = figure;
                children
            }
        };
        let pointer = instance.element.pointer.clone();
        let mut block = Block {
            pointer,
            kind: Some(kind),
            cells,
            placement,
            flow,
            effects,
            background,
            content,
            children,
            measured: Vec::new(),
            cut: None,
        };
        block.grow_with_text();
        block
    }

    /// Whether a scope stands for the whole face, as a back or a per-row layout does.
    fn fills_face(scope: &Scope<'_>) -> bool {
        let is_unsized = scope.find(props::WIDTH.name).is_none() && scope.find(props::HEIGHT.name).is_none();
        is_unsized && scope.instance().parent.is_some_and(Scope::is_root)
    }

    fn placement(&mut self, scope: &Scope<'_>) -> Placement {
        let offset = Axes::new(self.get(scope, props::X), self.get(scope, props::Y));
        let anchor = self.get(scope, props::ANCHOR);
        let is_pinned = anchor.is_some() || offset.has_any();
        let pin =
            Pin { anchor: anchor.unwrap_or(Anchor::TopLeft).shares(), offset: offset.map(Option::unwrap_or_default) };
        let width = self.get(scope, props::WIDTH).map(|width| width.0);
        let height = self.get(scope, props::HEIGHT).map(|height| height.0);
        Placement {
            size: Axes::new(width, height),
            margin: self.get(scope, props::MARGIN).unwrap_or_default(),
            pin: is_pinned.then_some(pin),
            weight: self.get(scope, props::RELATIVE_WEIGHT).map(|weight| weight.0),
            by_content: self.get(scope, props::AUTO_WEIGHT),
            turn_degrees: 0.0,
        }
    }

    fn flow(&mut self, scope: &Scope<'_>, kind: Kind) -> Flow {
        let default_mode = if kind == Kind::List { Mode::Column } else { Mode::Stack };
        let mode = self.get(scope, props::MODE).unwrap_or(default_mode);
        Flow {
            columns: self.get(scope, props::COLUMNS).map(|columns| columns.0),
            spacing: self.get(scope, props::SPACING).unwrap_or_default(),
            padding: self.get(scope, props::PADDING).unwrap_or_default(),
            align: self.children_align(scope, kind, mode),
            ..Flow::of(mode)
        }
    }
}
