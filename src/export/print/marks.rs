//! What a page shows besides its pieces: where to cut, fold and join, and its line of text.

use std::f64::consts::FRAC_PI_2;

use kurbo::{Affine, BezPath, Line, Point, Rect, Shape as _, Stroke, Vec2};

use super::grid::{Grid, TEXT_ROOM_MM, Turn};
use crate::base::units::SizeMm;
use crate::design::text;
use crate::paint::scene::{Color, Node, Paint};

const LINE_MM: f64 = 0.1;
/// Between the art and a crop mark.
const CLEARANCE_MM: f64 = 1.0;
const CROP_MARK_MM: f64 = 5.0;
/// Light enough not to matter where a cut misses it, and visible on dark art too.
pub const GUIDE: Color = Color::rgb(128, 128, 128);
const TEXT_PT: f64 = 7.0;

pub fn lines(lines: impl IntoIterator<Item = Line>, color: Color) -> Node {
    hairline(lines.into_iter().flat_map(|line| line.path_elements(0.0)).collect(), color)
}

pub fn hairline(path: BezPath, color: Color) -> Node {
    Node::stroke(path, Paint::Solid(color), pen())
}

fn pen() -> Stroke {
    Stroke::new(LINE_MM).with_caps(kurbo::Cap::Butt)
}

/// Where the upright cuts and the level cuts lie, each once.
fn cuts(cells: &[Rect]) -> [Vec<f64>; 2] {
    [|cell: &Rect| [cell.x0, cell.x1], |cell: &Rect| [cell.y0, cell.y1]].map(|edges: fn(&Rect) -> [f64; 2]| {
        let mut cuts: Vec<f64> = cells.iter().flat_map(edges).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|one, other| (*one - *other).abs() < 1e-6);
        cuts
    })
}

/// Short lines that continue each cut outside `art`, as far as `room` goes.
pub fn crop(cells: &[Rect], art: Rect, room: Rect) -> Node {
    let near = art.inflate(CLEARANCE_MM, CLEARANCE_MM);
    let far = near.inflate(CROP_MARK_MM, CROP_MARK_MM).intersect(room);
    let [upright, level] = cuts(cells);
    let spans = |spans: [(f64, f64); 2]| spans.into_iter().filter(|(from, to)| from < to);
    let above_and_below = spans([(far.y0, near.y0), (near.y1, far.y1)])
        .flat_map(|(from, to)| upright.iter().map(move |&x| Line::new((x, from), (x, to))));
    let beside = spans([(far.x0, near.x0), (near.x1, far.x1)])
        .flat_map(|(from, to)| level.iter().map(move |&y| Line::new((from, y), (to, y))));
    lines(above_and_below.chain(beside), Color::BLACK)
}

/// Each cut, from one side of `room` to the other.
pub fn across(cells: &[Rect], room: Rect) -> Node {
    let [upright, level] = cuts(cells);
    let upright = upright.into_iter().map(|x| Line::new((x, room.y0), (x, room.y1)));
    lines(upright.chain(level.into_iter().map(|y| Line::new((room.x0, y), (room.x1, y)))), GUIDE)
}

pub fn fold(grid: &Grid, room: Rect) -> Node {
    let middle = grid.page.rect().center();
    let line = match grid.turn {
        Turn::LeftToRight => Line::new((middle.x, room.y0), (middle.x, room.y1)),
        Turn::TopToBottom => Line::new((room.x0, middle.y), (room.x1, middle.y)),
    };
    Node::stroke(line.to_path(0.0), Paint::Solid(Color::BLACK), pen().with_dashes(0.0, [2.0, 1.5]))
}

/// On each side where a tile meets another: a pointer at the middle of the join, and the names of the two tiles.
pub fn joins(grid: &Grid, tile: usize) -> Vec<Node> {
    let column = tile % grid.tiles.0;
    let row = tile / grid.tiles.0;
    let name = |(column, row): (usize, usize)| format!("row {} column {}", row + 1, column + 1);
    let neighbours = [
        row.checked_sub(1).map(|above| (column, above)),
        (column + 1 < grid.tiles.0).then_some((column + 1, row)),
        (row + 1 < grid.tiles.1).then_some((column, row + 1)),
        column.checked_sub(1).map(|left| (left, row)),
    ];
    let sides = (0u8..).zip(neighbours).filter_map(|(side, neighbour)| {
        // Each is drawn as if for the top side, and then turned about the cell's centre.
        let depth = if side % 2 == 0 { grid.cell.height } else { grid.cell.width } / 2.0 + grid.reach + 0.3;
        let corners = [(0.0, 0.0), (-1.2, -2.0), (1.2, -2.0)].map(Point::from);
        let pointer = kurbo::Triangle::new(corners[0], corners[1], corners[2]).to_path(0.0);
        let own = label(&format!("This is {}", name((column, row))), Point::new(-3.0, -0.4), 1.0, 6.0);
        let other = label(&format!("Join to {}", name(neighbour?)), Point::new(3.0, -0.4), 0.0, 6.0);
        let place = Affine::translate(grid.cell(0).center().to_vec2())
            * Affine::rotate(f64::from(side) * FRAC_PI_2)
            * Affine::translate((0.0, -depth));
        Some(Node::transformed(place, vec![Node::fill(pointer, Paint::Solid(Color::BLACK)), own, other]))
    });
    sides.collect()
}

/// One line whose baseline passes through `at`, with the share `before` of its width to the left of that.
pub fn label(text: &str, at: Point, before: f64, size_pt: f64) -> Node {
    let (nodes, width) = text::label(text, size_pt, Color::BLACK);
    Node::transformed(Affine::translate(at.to_vec2() - Vec2::new(before * width, 0.0)), nodes)
}

/// The text beneath `art`, or up its left side where that margin is the only one wide enough for a printer to reach.
/// Also gives the room that is left for marks.
pub fn page_text(text: &str, page: SizeMm, art: Rect) -> (Node, Rect) {
    /// Home printers leave about this much of the paper's edge blank.
    const UNPRINTABLE_MM: f64 = 5.0;
    let below = page.height - art.y1;
    let beside = art.x0;
    let is_below = below >= beside.min(UNPRINTABLE_MM + TEXT_ROOM_MM + 2.0 * CLEARANCE_MM);
    let (margin, length) = if is_below { (below, page.width) } else { (beside, page.height) };
    // From the paper's edge to the band that the text takes.
    let inset = (margin - TEXT_ROOM_MM - 2.0 * CLEARANCE_MM).clamp(0.0, UNPRINTABLE_MM);
    let (nodes, width) = text::label(text, TEXT_PT, Color::BLACK);
    let centred = Affine::scale((0.9 * length / width).min(1.0)) * Affine::translate((-width / 2.0, 0.0));
    let baseline = inset + 1.0;
    let taken = inset + TEXT_ROOM_MM;
    let (place, room) = if is_below {
        (Affine::translate((length / 2.0, page.height - baseline)), Rect { y1: page.height - taken, ..page.rect() })
    } else {
        (Affine::translate((baseline, length / 2.0)) * Affine::rotate(FRAC_PI_2), Rect { x0: taken, ..page.rect() })
    };
    (Node::transformed(place * centred, nodes), room)
}
