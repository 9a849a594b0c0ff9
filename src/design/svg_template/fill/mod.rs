//! An SVG template and an item to a scene.
//!
//! The item's style cells decide which cut of the card's group is used. A [`Filler`] then walks that cut, copies what
//! is the same on every card, and puts the item's `text` or `art` into each hole. It works through a layout [`Pass`],
//! so fonts, art, limits and warnings are those of JSON templates.

mod art;
mod effects;
mod glossary;
mod length;
mod text;

use kurbo::{Affine, Rect, Shape as _};

use super::holes::{Hole, Part, TextLook};
use super::plan::{CardPlan, Column, Filling, Styled};
use super::style::{self, Override, Overrides};
use super::{ElementId, SvgDeck, SvgTemplate};
use crate::base::diagnostic::{CellRef, Diagnostic};
use crate::base::formatting::Formatting;
use crate::base::output::Side;
use crate::data::pnpink::unsupported;
use crate::design::layout::{Face, FaceRequest, Filled, Layout, Pass, PlacedElement};
use crate::paint::scene::{Group, Node, Origin};
use crate::paint::svg::strokes;

/// Fills the holes of one face.
struct Filler<'a> {
    pass: Pass<'a>,
    deck: &'a SvgDeck,
    template: &'a SvgTemplate,
    plan: &'a CardPlan,
    /// From the drawing's page to the face.
    to_face: Affine,
    /// What the item's style cells have set.
    overrides: Overrides,
}

/// A cell, or its column's default if it is blank.
#[derive(Clone)]
struct Cell {
    text: String,
    formatting: Formatting,
    /// What draws the picture in or over it.
    picture: Option<String>,
    origin: Origin,
}

/// Where what was put into a hole ended up.
struct Placed {
    /// On the page, in mm.
    area: Rect,
    /// Of a text, after shrinking.
    size_pt: Option<f64>,
}

impl SvgDeck {
    /// The front that a row describes, or the back that its `{… @back}` columns do. Nothing if it has no such back.
    pub fn face(&self, side: Side, layout: &Layout<'_>, request: FaceRequest<'_>) -> Option<Face> {
        let plan = self.plan(request.item, side)?;
        let mut filler = Filler {
            pass: Pass::new(layout, request),
            deck: self,
            template: &self.template,
            plan,
            to_face: plan.onto(request.size),
            overrides: Overrides::new(),
        };
        if filler.is_switched_off() {
            return None;
        }
        let card = filler.card();
        let nodes = filler.pass.keep(card).unwrap_or_default();
        Some(filler.pass.finish_over(nodes))
    }
}

impl Filler<'_> {
    /// Whether the item's cell under `{… @back}` says that it has no back.
    fn is_switched_off(&mut self) -> bool {
        let Some(column) = self.plan.control else { return false };
        let column = Column { index: column, translated: None, default: String::new() };
        let Some(control) = self.cell(&column, "", self.plan.bounds) else { return false };
        match control.text.as_str() {
            "0" | "-" => true,
            // Marks on the back follow those on the front.
            "" | ".M{}" => false,
            other => {
                let fault = unsupported(other, "Leave it blank, or write 0 or - for no back.");
                self.pass.report(control.origin.locate(fault));
                false
            }
        }
    }

    fn card(&mut self) -> Result<Vec<Node>, Diagnostic> {
        self.overrides = self.read_styles()?;
        let cut = self.deck.cut(self.plan, &self.overrides, &self.pass.layout.assets)?;
        self.pass.report_without_item(&cut.warnings);
        let card = Node::transformed(self.to_face, self.parts(&cut.parts));
        Ok(vec![if cut.has_fixed_strokes { strokes::settled(card, Affine::IDENTITY) } else { card }])
    }

    /// Of two cells for one property, the later wins unless it is blank.
    fn read_styles(&mut self) -> Result<Overrides, Diagnostic> {
        let mut overrides = Overrides::new();
        for &Styled { element, property, ref column } in &self.plan.styles {
            let Some(cell) = self.cell(column, &column.default, element) else { continue };
            if cell.text.is_empty() {
                continue;
            }
            let decimals = self.pass.item().value_at(column.index)?.decimals;
            let value = style::value(self.template, property, &cell.text, decimals);
            let value = value.map_err(|fault| cell.origin.locate(fault))?;
            overrides.retain(|earlier| !earlier.sets(element, property));
            overrides.push(Override { element, property, value });
        }
        Ok(overrides)
    }

    fn parts(&mut self, parts: &[Part]) -> Vec<Node> {
        let mut nodes = Vec::new();
        for part in parts {
            match part {
                Part::Fixed(node) => nodes.push(node.clone()),
                Part::Around(shell, inner) => {
                    nodes.push(Node::Group(Group { nodes: self.parts(inner), ..shell.clone() }))
                }
                Part::Through(id, inner) => {
                    let content = self.parts(inner);
                    match self.through_effects(id, content) {
                        Ok(shown) => nodes.extend(shown),
                        Err(fault) => self.pass.report(fault.in_file(&self.template.path)),
                    }
                }
                Part::Hole(_) if self.pass.is_halted() => {}
                Part::Hole(hole) => self.hole(hole, &mut nodes),
            }
        }
        nodes
    }

    fn hole(&mut self, hole: &Hole, out: &mut Vec<Node>) {
        let filling = &self.plan.fillings[hole.index];
        let element = filling.element;
        let mut cells = Vec::new();
        for column in &filling.columns {
            // For art, a default is merged with the cell's objects later.
            let default = if self.template[element].is_text() { &column.default } else { "" };
            cells.extend(self.cell(column, default, element));
        }

        let text = match &hole.text {
            Some(look) => self.fill_text(hole, look, element, &cells, out),
            None => {
                self.fill_art(hole, filling, &cells, out);
                None
            }
        };

        self.pass.trace(|| {
            let pointer = self.template.pointer(element);
            let placed = text.unwrap_or(Placed { area: hole.outline.bounding_box(), size_pt: None });
            PlacedElement {
                file: pointer.file.to_string(),
                pointer: pointer.path.to_string(),
                kind: if hole.text.is_some() { "Text" } else { "Image" }.to_owned(),
                box_mm: self.to_face.transform_rect_bbox(placed.area).into(),
                cells: cells.iter().filter_map(|cell| cell.origin.cell.as_ref()).map(CellRef::address).collect(),
                font_size: placed.size_pt,
            }
        });
    }

    /// A text shows the last of its cells that is not blank. Flowed text that no column names shows its own words.
    fn fill_text(
        &mut self,
        hole: &Hole,
        look: &TextLook,
        element: ElementId,
        cells: &[Cell],
        out: &mut Vec<Node>,
    ) -> Option<Placed> {
        let cell = match cells.iter().rfind(|cell| !cell.text.is_empty()).or(cells.last()) {
            Some(cell) => &self.with_glossary(cell),
            None => &Cell {
                text: self.template.says(element),
                formatting: Formatting::default(),
                picture: None,
                origin: Origin { pointer: self.template.pointer(element), cell: None },
            },
        };
        let placed = self.text(cell, hole, look, element, out);
        self.pass.keep(placed.map_err(|fault| cell.origin.locate(fault)))
    }

    /// A placeholder shows the objects of all its cells, one over another.
    fn fill_art(&mut self, hole: &Hole, filling: &Filling, cells: &[Cell], out: &mut Vec<Node>) {
        if filling.keeps_visible {
            out.extend_from_slice(&hole.original);
        }
        let mut art = Vec::new();
        for (cell, column) in cells.iter().zip(&filling.columns) {
            match self.objects(cell, &column.default, &hole.outline) {
                Ok(nodes) => art.extend(nodes),
                Err(fault) => self.pass.report(cell.origin.locate(fault)),
            }
        }
        out.push(Node::transformed(hole.to_page.inverse(), art));
    }

    /// Nothing if it cannot be read, which is reported.
    fn cell(&mut self, column: &Column, default: &str, element: ElementId) -> Option<Cell> {
        let value = match &column.translated {
            Some(name) => self.pass.translated_cell(name).map_err(|fault| fault.at(&self.template.pointer(element))),
            None => self.pass.item().value_at(column.index).map(Filled::from),
        };
        let value = self.pass.keep(value)?;
        let origin = Origin { pointer: self.template.pointer(element), cell: value.cell };
        let text = if value.text.is_empty() { default.to_owned() } else { value.text };
        if let Err(limit) = self.pass.count_text(text.len()) {
            self.pass.report(origin.locate(limit));
            return None;
        }
        let picture = value.picture.map(|picture| picture.source.clone()).filter(|source| !source.is_empty());
        Some(Cell { text, formatting: value.formatting, picture, origin })
    }
}
