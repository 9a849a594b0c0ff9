//! A Frame: the sheet or card through which a player sees an element and uses its actions.

mod file;
mod read;
mod template;
mod view;

use self::file::{BoxStyle, Layout, Metadata, TextStyle};
pub use self::view::FrameView;
use super::phrase::{BoundFormula, Phrase};

#[derive(Debug)]
pub struct Frame {
    metadata: Metadata,
    root: Node,
}

#[derive(Debug)]
enum Node {
    Container { layout: Layout, style: BoxStyle, children: Vec<Node> },
    Text { spans: Vec<Span>, style: TextStyle },
    Button { label: Phrase, alias: String, action: String, style: BoxStyle },
}

#[derive(Debug)]
enum Span {
    Text(Phrase),
    Dice(BoundFormula),
}
