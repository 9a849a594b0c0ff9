//! The keys of the modes that set children out in a figure, and the binding of children into its cells.

use kurbo::{Affine, Rect};

use super::Pass;
use super::block::Block;
use super::flow::{Fan, Figure, Ring, Track};
use super::paint::Setting;
use super::resolver::Use;
use super::scope::{Scope, Seat};
use crate::base::diagnostic::{Code, Diagnostic, counted};
use crate::design::template::choices::{Corner, Facing, HexTop, Mode};
use crate::design::template::element::Element;
use crate::design::template::hexes::{HexBoard, HexCell, HexOutline};
use crate::design::template::properties as props;
use crate::paint::scene::Node;

/// Hands out the cells of a figure, in the order in which it is filled.
pub struct Seats {
    /// None outside a HexGrid.
    hexes: Option<Box<dyn Iterator<Item = HexCell>>>,
    /// The next to be taken.
    next: Option<Seat>,
}

impl Seats {
    pub fn of(figure: Option<Figure>) -> Self {
        let mut hexes = if let Some(Figure::Hexes(board)) = figure { Some(board.cells()) } else { None };
        let next = match figure {
            Some(Figure::Ring(_) | Figure::Track(_)) => Some(Seat::Plain),
            _ => hexes.as_mut().and_then(Iterator::next).map(Seat::Hex),
        };
        Self { hexes, next }
    }

    pub fn next(&self) -> Option<Seat> {
        self.next
    }

    pub fn take(&mut self) {
        if let Some(hexes) = &mut self.hexes {
            // What a hexagon has no cell for is an error, which is reported once all is bound.
            self.next = hexes.next().map(Seat::Hex).or(self.next);
        }
    }
}

impl Pass<'_> {
    /// `count` is about how many cells there will be.
    pub(super) fn figure(&mut self, scope: &Scope<'_>, mode: Mode, count: usize) -> Option<Figure> {
        Some(match mode {
            Mode::Stack | Mode::Column | Mode::Row | Mode::Grid => return None,
            Mode::HexGrid => Figure::Hexes(self.hex_board(scope, count)),
            Mode::Ring => {
                let sweep = self.get(scope, props::SWEEP).map_or(360.0, |degrees| degrees.0);
                Figure::Ring(Ring {
                    start_degrees: self.get(scope, props::START_ANGLE).map_or(0.0, |degrees| degrees.0),
                    sweep_degrees: if self.get(scope, props::CLOCKWISE) == Some(false) { -sweep } else { sweep },
                    facing: self.get(scope, props::FACING).unwrap_or(Facing::Up),
                })
            }
            Mode::Fan => Figure::Fan(Fan {
                sweep_degrees: self.get(scope, props::SWEEP).map(|degrees| degrees.0),
                spacing: self.get(scope, props::SPACING),
            }),
            Mode::Track => Figure::Track(Track {
                start: self.get(scope, props::START_CORNER).unwrap_or(Corner::TopLeft),
                is_clockwise: self.get(scope, props::CLOCKWISE).unwrap_or(true),
                columns: self.get(scope, props::COLUMNS).map(|columns| columns.0),
                facing: self.get(scope, props::FACING).unwrap_or(Facing::Up),
            }),
        })
    }

    fn hex_board(&mut self, scope: &Scope<'_>, count: usize) -> HexBoard {
        let columns = self.get(scope, props::COLUMNS).map(|columns| HexOutline::Rectangle(small(columns.0)));
        let outline = self.hexagon(scope).or(columns).unwrap_or_else(|| HexOutline::square(count));
        // A hexagon's cells are all worked out, however few are filled.
        if let Some(cells) = outline.cell_count()
            && let Err(limit) = self.count_blocks(small(cells) as usize)
        {
            self.report_at_rings(scope, limit);
        }
        HexBoard { top: self.get(scope, props::HEX_TOP).unwrap_or(HexTop::Pointed), outline }
    }

    pub(super) fn hexagon(&mut self, scope: &Scope<'_>) -> Option<HexOutline> {
        self.get(scope, props::RINGS).map(|rings| HexOutline::Hexagon(small(rings.0)))
    }

    /// The children of a block that is no list. Its figure, if it has one, is settled here.
    pub(super) fn seated_children(&mut self, scope: &Scope<'_>, mode: Mode) -> (Vec<Block>, Option<Figure>) {
        if !mode.is_figure() {
            return (self.layered_children(scope, scope), None);
        }
        let figure = self.figure(scope, mode, flowing_elements(scope));
        let blocks = self.seat_children(scope, scope, &mut Seats::of(figure));
        self.check_seats(scope, figure, &blocks);
        (blocks, figure)
    }

    /// As [`Self::layered_children`], with a cell for each child that is in the flow.
    pub(super) fn seat_children(&mut self, scope: &Scope<'_>, parent: &Scope<'_>, seats: &mut Seats) -> Vec<Block> {
        let no_element = Element::default();
        let mut blocks = Vec::new();
        for element in scope.layers().flat_map(Scope::children) {
            let cell = Scope { seat: seats.next(), ..Scope::new(&no_element, Some(parent)) };
            let has_cell = cell.seat.is_some() && !is_pinned(element);
            let block = self.bind(element, if has_cell { &cell } else { parent });
            if block.as_ref().is_some_and(Block::is_in_flow) {
                seats.take();
            }
            blocks.extend(block);
        }
        blocks
    }

    pub(super) fn check_seats(&mut self, scope: &Scope<'_>, figure: Option<Figure>, blocks: &[Block]) {
        let Some(Figure::Hexes(board)) = figure else { return };
        let count = blocks.iter().filter(|block| block.is_in_flow()).count();
        if let Some(cells) = board.outline.cell_count().filter(|&cells| cells < count) {
            let message = format!("The hexagon has {}, and there are {count} to place.", counted(cells as u64, "cell"));
            self.report_at_rings(scope, Diagnostic::new(Code::ValueInvalid, message).hint("Give it more Rings."));
        }
    }

    fn report_at_rings(&mut self, scope: &Scope<'_>, fault: Diagnostic) {
        if let Some((_, origin)) = self.resolver.text(scope, props::RINGS.name, Use::Value) {
            self.report(origin.locate(fault));
        }
    }

    /// Paints one child of a figure.
    pub(super) fn paint_cell(&mut self, child: &mut Block, area: Rect, figure: Figure, setting: Setting) -> Node {
        let mut nodes = Vec::new();
        if matches!(figure, Figure::Fan(_)) {
            // A fan's cells are meant to cover each other, so the texts of each are checked by themselves.
            let others = std::mem::take(&mut self.lines);
            self.paint(child, area, setting, &mut nodes);
            self.check_collisions(self.size.rect(), None);
            self.lines = others;
            super::hidden::exempt(&mut nodes);
        } else {
            self.paint(child, area, setting, &mut nodes);
        }
        // In a group of its own, what a cell paints is not compared with all that its siblings do.
        Node::transformed(Affine::IDENTITY, nodes)
    }
}

/// How many of a scope's children take a place in its flow, if all are shown.
pub fn flowing_elements(scope: &Scope<'_>) -> usize {
    scope.layers().flat_map(Scope::children).filter(|element| !is_pinned(element)).count()
}

fn is_pinned(element: &Element) -> bool {
    [props::X.name, props::Y.name, props::ANCHOR.name].iter().any(|name| element.literal(name).is_some())
}

/// Far beyond any limit, but safe to calculate with.
fn small(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}
