//! A sheet that measures how far a printer's second side drifts from its first.
//!
//! The front has a cross and the back has rulers. Against the light, the cross passes through the rulers at the
//! `BackOffset` to set: the rulers are numbered so that the offset in force is already counted.

use kurbo::{Affine, Line, Point, Stroke, Vec2};

use super::marks::{label, lines};
use crate::base::output::Side;
use crate::base::units::SizeMm;
use crate::export::pdf::Page;
use crate::paint::scene::{Color, Node, Paint};

const RULER_MM: i32 = 8;
/// From the page's centre to each ruler, so that the two do not cross.
const APART_MM: f64 = 20.0;
const BAR_MM: f64 = 100.0;

pub fn page(size: SizeMm, offset: Vec2, side: Side) -> Page {
    let nodes = match side {
        Side::Front => front(),
        Side::Back => back(offset),
    };
    let marks = vec![Node::transformed(Affine::translate(size.rect().center().to_vec2()), nodes)];
    Page { size, grounds: Vec::new(), placements: Vec::new(), marks, boxes: None }
}

fn front() -> Vec<Node> {
    let arm = APART_MM + 12.0;
    let cross = [Line::new((-arm, 0.0), (arm, 0.0)), Line::new((0.0, -arm), (0.0, arm))];
    let cross = cross.iter().flat_map(|line| kurbo::Shape::path_elements(line, 0.0)).collect();
    let end = BAR_MM / 2.0;
    let y = 42.0;
    let ends = [-end, end].map(|x| Line::new((x, y - 2.0), (x, y + 2.0)));
    let mut nodes = vec![
        Node::stroke(cross, Paint::Solid(Color::BLACK), Stroke::new(0.25)),
        lines(ends.into_iter().chain([Line::new((-end, y), (end, y))]), Color::BLACK),
    ];
    nodes.extend(paragraph(-50.0, &["Calibration sheet", "Print both sides, then read the other side."]));
    nodes.extend(paragraph(y + 7.0, &["This bar is 100 mm long. If it is not, print at actual size."]));
    nodes
}

fn back(offset: Vec2) -> Vec<Node> {
    let mut nodes = paragraph(
        -55.0,
        &[
            "Hold this side towards you, against a light.",
            "Read x and y where the cross passes through the rulers.",
            "Then set \"BackOffset\": [x, y] under \"Pdf\".",
            &format!("It is now [{}, {}].", offset.x, offset.y),
        ],
    );
    let steps = |centre: f64| (-2 * RULER_MM..=2 * RULER_MM).map(move |step| step + 2 * centre.round() as i32);
    let tick = |half_mm: i32| if half_mm % 2 == 0 { 3.0 } else { 1.5 };
    let across = steps(offset.x).map(|step| (f64::from(step) / 2.0, tick(step)));
    let down = steps(offset.y).map(|step| (f64::from(step) / 2.0, tick(step)));
    let ticks = across.map(|(x, length)| Line::new((x, -APART_MM), (x, length - APART_MM)));
    let ticks = ticks.chain(down.map(|(y, length)| Line::new((APART_MM - length, y), (APART_MM, y))));
    nodes.push(lines(ticks, Color::BLACK));
    let numbered = |centre: f64| steps(centre).filter(|step| step % 4 == 0).map(|step| f64::from(step / 2));
    nodes.extend(numbered(offset.x).map(|x| label(&x.to_string(), Point::new(x, -APART_MM - 1.0), 0.5, 4.5)));
    nodes.extend(numbered(offset.y).map(|y| label(&y.to_string(), Point::new(APART_MM + 1.0, y + 0.5), 0.0, 4.5)));
    nodes.push(label("x", Point::new(offset.x, -APART_MM - 5.0), 0.5, 9.0));
    nodes.push(label("y", Point::new(APART_MM + 6.0, offset.y + 1.0), 0.0, 9.0));
    nodes
}

fn paragraph(top: f64, texts: &[&str]) -> Vec<Node> {
    (0u8..).zip(texts).map(|(line, text)| label(text, Point::new(0.0, top + 5.0 * f64::from(line)), 0.5, 9.0)).collect()
}
