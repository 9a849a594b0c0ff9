//! An element with its properties filled in.

use kurbo::Size;

use super::images::ImageContent;
use super::shapes::{LineContent, ShapeContent};
use super::texts::TextContent;
use crate::base::diagnostic::{CellRef, Pointer};
use crate::design::template::choices::{Kind, Mode};
use crate::design::template::values::{Border, Length, Shadow, Sides};

pub struct Block {
    pub pointer: Pointer,
    /// None for a block that stands for no element, such as one repeat of a list.
    pub kind: Option<Kind>,
    pub cells: Vec<CellRef>,
    pub placement: Placement,
    pub flow: Flow,
    pub effects: Effects,
    pub background: Option<crate::design::template::fill::Fill>,
    pub content: BlockContent,
    pub children: Vec<Block>,
    /// The sizes that were measured, each with what it was measured for.
    pub measured: Vec<(Question, Size)>,
}

/// The sides that are already settled, and the room on offer.
type Question = ([Option<f64>; 2], Size);

/// How a block lies in its parent. Pairs are across and down.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub size: [Option<Length>; 2],
    pub margin: Sides,
    /// Set for a block that is out of the flow.
    pub pin: Option<Pin>,
    pub weight: Option<f64>,
    pub by_content: Option<bool>,
}

#[derive(Clone, Copy)]
pub struct Pin {
    /// The anchor's place in the parent: 0, 0.5 or 1.
    pub anchor: [f64; 2],
    /// Inward from it.
    pub offset: [Length; 2],
}

/// How a block's children lie.
#[derive(Clone, Copy)]
pub struct Flow {
    pub mode: Mode,
    pub columns: Option<usize>,
    pub spacing: Length,
    pub padding: Sides,
    /// The share of the spare room that lies before them.
    pub align: [f64; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub rotation_degrees: f64,
    pub border: Option<Border>,
    pub opacity: Option<f64>,
    pub shadow: Option<Shadow>,
    pub bleeds: bool,
    pub volatile: bool,
}

pub enum BlockContent {
    Nothing,
    Text(Box<TextContent>),
    Image(Box<ImageContent>),
    Shape(Box<ShapeContent>),
    Line(LineContent),
    /// What an SVG template drew.
    Drawn(Vec<crate::paint::scene::Node>),
}

impl Flow {
    pub fn of(mode: Mode) -> Self {
        Self { mode, columns: None, spacing: Length::default(), padding: Sides::default(), align: [0.0; 2] }
    }
}

impl Block {
    /// A plain stack of other blocks.
    pub fn around(children: impl IntoIterator<Item = Self>, pointer: &Pointer) -> Self {
        Self {
            pointer: pointer.clone(),
            kind: None,
            cells: Vec::new(),
            placement: Placement::default(),
            flow: Flow::of(Mode::Stack),
            effects: Effects::default(),
            background: None,
            content: BlockContent::Nothing,
            children: children.into_iter().collect(),
            measured: Vec::new(),
        }
    }
}
