//! A drawing stretched by slices. Its outlines are moved point by point and stay whole, since cells that were cut apart
//! would show a hairline wherever two meet.

use kurbo::{Affine, BezPath, Line, ParamCurve, PathSeg, Rect, Shape as _, StrokeOpts};

use super::slices::Grid;
use crate::design::layout::shapes::{closed_parts, rectangle};
use crate::paint::scene::{Effect, FillRule, Gradient, Group, Image, Node, Paint, Picture, Shape, ShapeStyle};

/// How far a cell of a gradient reaches beneath the next. It is more than a pixel of a screen.
const OVERLAP_MM: f64 = 0.5;

/// `transform` leads from the nodes' space to the grid's.
pub fn nodes(nodes: &[Node], transform: Affine, grid: &Grid) -> Vec<Node> {
    nodes.iter().filter_map(|one| node(one, transform, grid)).collect()
}

fn node(node: &Node, transform: Affine, grid: &Grid) -> Option<Node> {
    let bounds = transform.transform_rect_bbox(node.bounds()?);
    let stretch = grid.transform_at(bounds.origin());
    if stretch == grid.transform_at((bounds.x1, bounds.y1).into()) && stretch.determinant().is_normal() {
        return Some(Node::transformed(stretch * transform, vec![node.clone()]));
    }
    match node {
        Node::Drawing(drawing) => Some(Node::Group(Group::of(nodes(&drawing.nodes, transform, grid)))),
        Node::Group(group) => {
            let transform = transform * group.transform;
            let clip = group.clip.as_ref().map(|(outline, rule)| (path(&(transform * outline), grid), *rule));
            let nodes = nodes(&group.nodes, transform, grid);
            Some(Node::Group(Group { transform: Affine::IDENTITY, clip, nodes, ..*group }))
        }
        Node::Text(run) if !run.font.is_color && run.outline.is_none() => {
            Some(Node::fill(path(&(transform * run.path()), grid), Paint::Solid(run.color)))
        }
        Node::Shape(own) => shape(own, transform, grid).or_else(|| pixels(node, transform, bounds, grid)),
        Node::Text(_) | Node::Image(_) => pixels(node, transform, bounds, grid),
    }
}

/// Nothing for a gradient that lets something through, whose cells can neither overlap nor meet unseen.
fn shape(shape: &Shape, transform: Affine, grid: &Grid) -> Option<Node> {
    let (outline, rule) = match &shape.style {
        ShapeStyle::Fill(rule) => (transform * &shape.path, *rule),
        ShapeStyle::Stroke(line) => {
            let band = kurbo::stroke(&shape.path, line, &StrokeOpts::default(), line.width.max(1e-3) / 200.0);
            (transform * band, FillRule::NonZero)
        }
    };
    let path = path(&outline, grid);
    let gradient = match &shape.paint {
        Paint::Solid(_) => {
            return Some(Node::Shape(Shape { path, paint: shape.paint.clone(), style: ShapeStyle::Fill(rule) }));
        }
        Paint::Gradient(gradient) if gradient.stops.iter().all(|stop| stop.1.a == u8::MAX) => gradient,
        Paint::Gradient(_) => return None,
    };
    let cell = |(from, to): (Rect, Rect)| {
        let transform = grid.transform_at(from.center()) * transform * gradient.transform;
        let paint = Paint::Gradient(Box::new(Gradient { transform, ..Gradient::clone(gradient) }));
        Node::fill(rectangle(to.with_size(to.size() + (OVERLAP_MM, OVERLAP_MM).into())), paint)
    };
    Some(Node::Group(Group { clip: Some((path, rule)), ..Group::of(grid.cells().map(cell).collect()) }))
}

/// One picture, in which the cells meet between two pixels.
fn pixels(node: &Node, transform: Affine, bounds: Rect, grid: &Grid) -> Option<Node> {
    let upright = vec![Node::transformed(transform, vec![node.clone()])];
    let Node::Image(whole) = Picture::effect(upright, bounds, Effect::Flatten) else { return None };
    let cell = |(from, to): (Rect, Rect)| {
        let rect = grid.transform_at(from.center()).transform_rect_bbox(bounds);
        let visible = rect.intersect(to);
        (visible.area() > 0.0).then(|| Node::Image(Image { picture: whole.picture.clone(), rect, visible }))
    };
    let cells: Vec<Node> = grid.cells().filter_map(cell).collect();
    let area = crate::paint::scene::bounds(&cells)?;
    Some(Picture::effect(cells, area, Effect::Flatten))
}

/// The outline of a filled path. Each curve is cut where it crosses into another cell.
fn path(outline: &BezPath, grid: &Grid) -> BezPath {
    let mut warped = BezPath::new();
    for part in closed_parts(outline) {
        warped.move_to(grid.transform_at(part[0].start()) * part[0].start());
        warped.extend(part.into_iter().flat_map(|segment| pieces(segment, grid)).map(|piece| piece.as_path_el()));
        warped.close_path();
    }
    warped
}

fn pieces(segment: PathSeg, grid: &Grid) -> Vec<PathSeg> {
    let around = segment.bounding_box().inflate(1.0, 1.0);
    let upright = grid.from.x[1..3].iter().map(|&x| Line::new((x, around.y0), (x, around.y1)));
    let level = grid.from.y[1..3].iter().map(|&y| Line::new((around.x0, y), (around.x1, y)));
    let crossings = upright.chain(level).flat_map(|line| segment.intersect_line(line));
    let inner = crossings.map(|crossing| crossing.segment_t).filter(|t| (1e-9..1.0 - 1e-9).contains(t));
    let mut cuts: Vec<f64> = inner.chain([0.0, 1.0]).collect();
    cuts.sort_by(f64::total_cmp);
    let pieces = cuts.windows(2).map(|ends| segment.subsegment(ends[0]..ends[1]));
    pieces.map(|piece| grid.transform_at(piece.eval(0.5)) * piece).collect()
}
