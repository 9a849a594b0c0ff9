//! Elements to blocks: conditions, components and lists are worked out here.

use super::Pass;
use super::block::{Block, BlockContent, Effects, Flow, Pin, Placement};
use super::resolver::Use;
use super::scope::{Filled, Repeat, Scope};
use crate::base::limits::within;
use crate::base::remote::is_url;
use crate::design::assets::is_image;
use crate::design::template::choices::{Anchor, Kind, Mode};
use crate::design::template::element::{Element, Expression, Property};
use crate::design::template::properties as props;
use crate::design::template::reference::Part;
use crate::paint::scene::Origin;

impl Pass<'_> {
    /// The Root as a block.
    pub(super) fn top(&mut self, root: &Scope<'_>) -> Block {
        let mut top = Block::around(self.children(root.children(), root), &root.element.pointer);
        top.flow = self.flow(root, Kind::None);
        top.effects.border = self.get(root, props::BORDER);
        top
    }

    /// A back that is given by the name of a component or an image.
    pub(super) fn named_back(&mut self, property: &Property, name: &Filled, root: &Scope<'_>) -> Option<Block> {
        let (template, text) = (self.layout.template(), name.text.trim());
        let origin = Origin { pointer: property.pointer.clone(), cell: name.cell.clone() };
        if template.component(text).is_some() {
            return self.bind(&Element::instance(text, &property.pointer), root);
        }
        if !(self.layout.assets.has(text) || is_image(text) || is_url(text)) {
            self.report(origin.locate(template.unknown_component(text)));
            return None;
        }
        let mut block = Block::around([], &property.pointer);
        (block.content, block.effects.bleeds) = (self.cover(text, origin), true);
        Some(block)
    }

    /// The block of an element, unless it is hidden.
    pub(super) fn bind(&mut self, element: &Element, parent: &Scope<'_>) -> Option<Block> {
        self.resolve(Scope::new(element, Some(parent)))
    }

    fn children(&mut self, elements: &[Element], parent: &Scope<'_>) -> Vec<Block> {
        elements.iter().filter_map(|element| self.bind(element, parent)).collect()
    }

    /// Follows an element's `Type` through components to a built-in kind, and makes the block of that.
    fn resolve(&mut self, scope: Scope<'_>) -> Option<Block> {
        let nested = within(self.depth, "nesting", self.layout.limits().nesting, "elements inside each other");
        if let Err(limit) = nested.and_then(|()| self.resolver.count_block()) {
            self.report(limit.at(&scope.element.pointer));
        }
        if self.resolver.halted {
            return None;
        }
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
        let typed = scope.own(props::TYPE.name);
        let name = match typed {
            Some(typed) => self.resolver.fill_property(typed, &scope)?,
            None => Filled::default(),
        };
        self.depth += 1;
        let block = match (template.component(&name.text), name.text.trim()) {
            (Some(top), _) => {
                scope.params = &top.params;
                self.resolve(Scope { is_top: true, ..Scope::new(top, Some(&scope)) })
            }
            (None, text) => match Kind::named(if text.is_empty() { "None" } else { text }) {
                Some(kind) => Some(self.block(&scope, kind)),
                None => {
                    let pointer = typed.map_or(&scope.element.pointer, |typed| &typed.pointer);
                    self.report(template.unknown_component(text).at(pointer).at_cell(&name.cell));
                    None
                }
            },
        };
        self.depth -= 1;
        block
    }

    fn block(&mut self, scope: &Scope<'_>, kind: Kind) -> Block {
        let placement = self.placement(scope);
        let anchor = placement.pin.map(|pin| pin.anchor);
        let content = match kind {
            Kind::None | Kind::List => BlockContent::Nothing,
            Kind::Text | Kind::Textlist => self.text_content(scope, kind, anchor),
            Kind::Image => self.image_content(scope),
            Kind::Rectangle | Kind::Circle | Kind::Polygon => self.shape_content(scope, kind),
            Kind::Line => self.line_content(scope),
        };
        // From the component's top element out to the instance, which is what the designer placed.
        let layers = || scope.outwards().take(1 + scope.outwards().take_while(|layer| layer.is_top).count());
        let instance = layers().last().unwrap_or(scope);
        let on_face = instance.parent.is_none_or(|parent| parent.parent.is_none() || Self::fills_face(parent));
        let background = self.get(scope, props::BACKGROUND);
        let is_ground = background.is_some() || matches!(kind, Kind::Rectangle | Kind::Image);
        let fills = is_ground && placement.size.iter().all(Option::is_none);
        let effects = Effects {
            rotation_degrees: self.get(scope, props::ROTATION).map_or(0.0, |degrees| degrees.0),
            border: self.get(scope, props::BORDER),
            opacity: self.get(scope, props::OPACITY).map(|opacity| opacity.0),
            shadow: self.get(scope, props::SHADOW),
            bleeds: self.get(scope, props::BLEED).unwrap_or(fills && on_face),
            volatile: self.get(scope, props::VOLATILE).unwrap_or(false),
        };
        let (flow, cells) = (self.flow(scope, kind), self.resolver.take_cells());
        let children_in = |pass: &mut Self, parent: &Scope<'_>| -> Vec<Block> {
            layers().flat_map(|layer| pass.children(layer.children(), parent)).collect()
        };
        let children =
            if kind == Kind::List { self.repeats(scope, flow.align, children_in) } else { children_in(self, scope) };
        let pointer = instance.element.pointer.clone();
        Block {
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
        }
    }

    /// Whether a scope stands for the whole face, as a back or a per-row layout does.
    fn fills_face(scope: &Scope<'_>) -> bool {
        let instance = scope.outwards().find(|layer| !layer.is_top).unwrap_or(scope);
        let unsized_group = [props::WIDTH.name, props::HEIGHT.name].iter().all(|name| scope.find(name).is_none());
        unsized_group && instance.parent.is_some_and(|parent| parent.parent.is_none())
    }

    fn placement(&mut self, scope: &Scope<'_>) -> Placement {
        let (offset, anchor) = ([self.get(scope, props::X), self.get(scope, props::Y)], self.get(scope, props::ANCHOR));
        let pinned = anchor.is_some() || offset.iter().any(Option::is_some);
        let pin =
            Pin { anchor: anchor.unwrap_or(Anchor::TopLeft).shares(), offset: offset.map(Option::unwrap_or_default) };
        Placement {
            size: [self.get(scope, props::WIDTH), self.get(scope, props::HEIGHT)].map(|side| side.map(|side| side.0)),
            margin: self.get(scope, props::MARGIN).unwrap_or_default(),
            pin: pinned.then_some(pin),
            weight: self.get(scope, props::RELATIVE_WEIGHT).map(|weight| weight.0),
            by_content: self.get(scope, props::AUTO_WEIGHT),
        }
    }

    fn flow(&mut self, scope: &Scope<'_>, kind: Kind) -> Flow {
        let mut flow = Flow {
            columns: self.get(scope, props::COLUMNS).map(|columns| columns.0),
            spacing: self.get(scope, props::SPACING).unwrap_or_default(),
            padding: self.get(scope, props::PADDING).unwrap_or_default(),
            ..Flow::of(self.get(scope, props::MODE).unwrap_or(if kind == Kind::List {
                Mode::Column
            } else {
                Mode::Stack
            }))
        };
        if matches!(kind, Kind::None | Kind::List) {
            flow.align[0] = self.get(scope, props::GROUP_ALIGN).map_or(0.0, |align| align.share());
            flow.align[1] = self.get(scope, props::GROUP_VALIGN).map_or(0.0, |align| align.share());
        }
        flow
    }

    /// The children of a list, once for each piece.
    fn repeats(
        &mut self,
        list: &Scope<'_>,
        align: [f64; 2],
        children_in: impl Fn(&mut Self, &Scope<'_>) -> Vec<Block>,
    ) -> Vec<Block> {
        let name = self.get(list, props::NAME).unwrap_or_else(|| "List".to_owned());
        let grouped = self.get(list, props::LIST_GROUP_CHILDREN).unwrap_or(true);
        let mode = self.get(list, props::CHILD_GROUP_MODE).unwrap_or(Mode::Column);
        let height = self.get(list, props::CHILD_GROUP_HEIGHT).map(|height| height.0);
        let pieces: Box<dyn Iterator<Item = _>> = match self.get(list, props::COUNT) {
            Some(count) => Box::new((1..=count.0).map(|number| (Filled::plain(number.to_string()), None))),
            None => Box::new(self.pieces(list).into_iter()),
        };
        let (nothing, mut blocks) = (Element::default(), Vec::new());
        for (index, (value, row)) in pieces.enumerate() {
            if let Err(limit) = self.resolver.count_block() {
                self.report(limit.at(&list.element.pointer));
            }
            if self.resolver.halted {
                break;
            }
            let repeat = Some(Repeat { name: &name, value, index, row });
            let children = children_in(self, &Scope { repeat, ..Scope::new(&nothing, Some(list)) });
            if grouped && !children.is_empty() {
                let placement = Placement { size: [None, height], ..Placement::default() };
                blocks.push(Block {
                    placement,
                    flow: Flow { align, ..Flow::of(mode) },
                    ..Block::around(children, &list.element.pointer)
                });
            } else {
                blocks.extend(children);
            }
        }
        blocks
    }

    /// The pieces of a list's `Source` that are not blank, each with the merged row that it comes from.
    pub(super) fn pieces(&mut self, list: &Scope<'_>) -> Vec<(Filled, Option<usize>)> {
        let Some((mut source, mut owner)) = list.find(props::SOURCE.name) else { return Vec::new() };
        // A component's list is over the column that its instance names.
        for _ in 0..self.layout.limits().nesting {
            let Expression::Text(pattern) = &source.value else { break };
            let Some(passed) = (match &pattern.0[..] {
                [Part::Own(name)] => owner.find(name),
                [Part::Inherited(name)] => owner.inherited(name),
                _ => None,
            }) else {
                break;
            };
            (source, owner) = passed;
        }
        let is_one_cell =
            matches!(&source.value, Expression::Text(pattern) if matches!(pattern.0[..], [Part::Cell { .. }]));
        let in_a_row = list.outwards().any(|outer| outer.repeat.as_ref().is_some_and(|repeat| repeat.row.is_some()));
        let mut pieces = Vec::new();
        if is_one_cell && !in_a_row && self.layout.template().data.merge_rows.is_some() {
            for row in (0..self.resolver.item.merged_rows().max(1)).map(Some) {
                let repeat = Some(Repeat { name: "\0", value: Filled::default(), index: 0, row });
                let in_row = Scope { repeat, ..Scope::new(owner.element, Some(owner)) };
                pieces.extend(self.resolver.fill_property(source, &in_row).map(|piece| (piece, row)));
            }
        } else if let Some(whole) = self.resolver.fill_property(source, owner) {
            let separator =
                self.resolver.text(list, props::SEPARATOR.name, Use::Value).map(|(separator, _)| separator.text);
            let separator = separator.filter(|separator| !separator.is_empty()).unwrap_or_else(|| ",".to_owned());
            // A line break in a cell may be real or typed, and so may the separator.
            let (text, separator) = (whole.text.replace("\\n", "\n"), separator.replace("\\n", "\n"));
            let piece = |text: &str| Filled {
                text: text.trim().to_owned(),
                cell: whole.cell.clone(),
                decimals: whole.decimals,
            };
            pieces.extend(text.split(&separator).map(|text| (piece(text), None)));
        }
        // A merged row counts even where this column is blank, since its other columns may be shown.
        let is_alone = pieces.len() == 1;
        pieces.retain(|(piece, row)| !piece.text.is_empty() || (row.is_some() && !is_alone));
        pieces
    }
}
