//! What stands in for art that is missing.

use kurbo::{Rect, Stroke};

use crate::base::project::file_name;
use crate::design::layout::shapes;
use crate::design::text::{self, Align, BlockStyle, SpanStyle};
use crate::paint::fonts::Fonts;
use crate::paint::scene::{Color, Node, Paint};

/// A box that no one could take for art, with the name of what is missing.
pub fn placeholder(source: &str, area: Rect) -> Vec<Node> {
    let ink = Color::rgb(0xb0, 0x1e, 0x5a);
    let line = (area.size().min_side() / 20.0).min(0.4);
    let frame = shapes::rectangle(area.inflate(-line / 2.0, -line / 2.0));
    let base = SpanStyle { size_pt: 8.0, color: ink, ..SpanStyle::default() };
    let name: String = file_name(source).chars().filter(|&letter| letter < '\u{250}').take(60).collect();
    let style = BlockStyle { align: Align::Center, valign: 0.5, min_size_pt: 0.25, ..BlockStyle::new(base.clone()) };
    let mut label = Fonts::built_in().shape(text::plain(&format!("Missing\n{name}"), &base), style);
    let room = area.inflate(-2.0 * line, -2.0 * line);
    let size_pt = label.fit(room.size(), base.size_pt).size_pt;
    let dashed = Stroke::new(line).with_dashes(0.0, [4.0 * line, 3.0 * line]);
    let mut nodes = vec![
        Node::fill(shapes::rectangle(area), Paint::Solid(Color::rgb(0xfd, 0xe8, 0xf1))),
        Node::stroke(frame, Paint::Solid(ink), if line < 0.01 { Stroke::new(line) } else { dashed }),
    ];
    nodes.extend(label.draw(room, size_pt, None).nodes);
    nodes
}
