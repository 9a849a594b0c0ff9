//! An SVG template and an item to a scene. It shares text, art and warnings with JSON templates.

mod art;
mod cut;
mod effects;
mod plan;
mod text;

use kurbo::{Affine, Shape as _};

pub use self::plan::SvgDeck;
use self::plan::{CardPlan, Filling};
use crate::base::diagnostic::{CellRef, Diagnostic};
use crate::base::output::Side;
use crate::base::units::SizeMm;
use crate::data::pnpink::unsupported;
use crate::design::layout::{Face, FaceRequest, Layout, Pass, PlacedElement};
use crate::design::svg_template::ElementId;
use crate::design::svg_template::holes::{Hole, Part};
use crate::design::svg_template::style::{self, Overrides};
use crate::paint::scene::{Group, Node, Origin};

/// What filling the holes of one face needs.
struct Card<'a> {
    deck: &'a SvgDeck,
    plan: &'a CardPlan,
    overrides: &'a Overrides,
    /// From the drawing's page to the face.
    to_face: Affine,
}

/// A cell, or its column's default if it is blank.
struct Cell {
    text: String,
    origin: Origin,
}

impl SvgDeck {
    /// The front that a row describes, or the back that its `{… @back}` columns do. Nothing if it has no such back.
    pub fn face(&self, side: Side, layout: &Layout<'_>, request: FaceRequest<'_>) -> Option<Face> {
        let plan = self.plan(request.item, side)?;
        let mut pass = Pass::new(layout, request);
        if let Some(control) = plan.control.and_then(|column| pass.cell_at(self, column, "", plan.bounds)) {
            match control.text.as_str() {
                "0" | "-" => return None,
                // Marks on the back follow those on the front.
                "" | ".M{}" => {}
                other => {
                    let fault = unsupported(other, "Leave it blank, or write 0 or - for no back.");
                    pass.report(control.origin.locate(fault));
                }
            }
        }
        let nodes = pass.card(self, plan, request.size).map_err(|fault| pass.report(fault)).unwrap_or_default();
        Some(pass.finish_over(nodes))
    }
}

impl Pass<'_> {
    fn card(&mut self, deck: &SvgDeck, plan: &CardPlan, size: SizeMm) -> Result<Vec<Node>, Diagnostic> {
        let mut overrides = Overrides::new();
        for styled in &plan.styles {
            let Some(cell) = self.cell_at(deck, styled.column, &styled.default, styled.element) else { continue };
            if !cell.text.is_empty() {
                let decimals = self.resolver.item.value_at(styled.column)?.decimals;
                let value = style::value(&deck.template, styled.property, &cell.text, decimals);
                overrides.retain(|(element, property, _)| (*element, *property) != (styled.element, styled.property));
                overrides.push((styled.element, styled.property, value.map_err(|fault| cell.origin.locate(fault))?));
            }
        }
        let cut = deck.cut(plan, &overrides, self.layout)?;
        cut.warnings.iter().for_each(|warning| self.resolver.diagnostics.push(warning.clone()));
        let card = Card { deck, plan, overrides: &overrides, to_face: plan.onto(size) };
        Ok(vec![Node::transformed(card.to_face, self.parts(&cut.parts, &card))])
    }

    fn parts(&mut self, parts: &[Part], card: &Card<'_>) -> Vec<Node> {
        let mut nodes = Vec::new();
        for part in parts {
            match part {
                Part::Fixed(node) => nodes.push(node.clone()),
                Part::Around(shell, inner) => {
                    nodes.push(Node::Group(Group { nodes: self.parts(inner, card), ..shell.clone() }))
                }
                Part::Through(id, inner) => {
                    let shown = effects::applied(id, self.parts(inner, card), card, self.layout);
                    let path = &card.deck.template.path;
                    nodes.extend(shown.map_err(|fault| self.report(fault.in_file(path))).unwrap_or_default());
                }
                Part::Hole(hole) if !self.resolver.halted => {
                    self.hole(hole, &card.plan.fillings[hole.index], card, &mut nodes)
                }
                Part::Hole(_) => {}
            }
        }
        nodes
    }

    fn hole(&mut self, hole: &Hole, filling: &Filling, card: &Card<'_>, out: &mut Vec<Node>) {
        let (template, element) = (&card.deck.template, filling.element);
        let cells: Vec<Cell> = (filling.columns.iter())
            .filter_map(|(column, default)| {
                let value = if template[element].is_text() { default } else { "" };
                self.cell_at(card.deck, *column, value, element)
            })
            .collect();
        let (mut area, mut font_size) = (hole.outline.bounding_box(), None);
        if let Some(look) = &hole.text {
            // Flowed text that no column names is drawn here as well, because usvg does not know it.
            let own = || Cell {
                text: template.says(element),
                origin: Origin { pointer: card.deck.pointer(element), cell: None },
            };
            let last = cells.iter().rfind(|cell| !cell.text.is_empty()).or(cells.last());
            let unnamed = last.is_none().then(own);
            if let Some(cell) = last.or(unnamed.as_ref()) {
                let drawn = self.svg_text(cell, hole, look, element, card, out);
                (area, font_size) =
                    drawn.map_err(|fault| self.report(cell.origin.locate(fault))).unwrap_or((area, None));
            }
        } else {
            out.extend(hole.original.iter().filter(|_| filling.keeps_visible).cloned());
            let mut art = Vec::new();
            for (cell, (_, default)) in cells.iter().zip(&filling.columns) {
                let placed = self.svg_art(cell, default, &hole.outline, card);
                art.extend(placed.map_err(|fault| self.report(cell.origin.locate(fault))).unwrap_or_default());
            }
            out.push(Node::transformed(hole.to_page.inverse(), art));
        }
        if let Some(elements) = &mut self.elements {
            let (pointer, area) = (card.deck.pointer(element), card.to_face.transform_rect_bbox(area));
            elements.push(PlacedElement {
                file: pointer.file.to_string(),
                pointer: pointer.path.to_string(),
                kind: if hole.text.is_some() { "Text" } else { "Image" }.to_owned(),
                box_mm: [area.x0, area.y0, area.width(), area.height()],
                cells: cells.iter().filter_map(|cell| cell.origin.cell.as_ref()).map(CellRef::address).collect(),
                font_size,
            });
        }
    }

    fn cell_at(&mut self, deck: &SvgDeck, column: usize, default: &str, element: ElementId) -> Option<Cell> {
        let item = self.resolver.item;
        let value = item.value_at(column).map_err(|fault| self.report(fault)).ok()?;
        let origin = Origin { pointer: deck.pointer(element), cell: value.cell };
        let text = if value.text.is_empty() { default.to_owned() } else { value.text.into_owned() };
        self.resolver.count_text(text.len()).map_err(|limit| self.report(origin.locate(limit))).ok()?;
        Some(Cell { text, origin })
    }
}
