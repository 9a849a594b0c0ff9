//! A block is an element with its properties filled in for one item. It has no box yet: its [`Placement`] says how it
//! lies in its parent, and its [`Flow`] how its children lie in it.

use std::sync::Arc;

use kurbo::{BezPath, Size};

use super::cards::CardContent;
use super::flow::Figure;
use super::images::ImageContent;
use super::shapes::{LineContent, ShapeContent};
use super::table::TableContent;
use super::texts::TextContent;
use crate::base::axes::Axes;
use crate::base::diagnostic::{CellRef, Pointer};
use crate::design::template::choices::{Blend, Flip, Kind, Mode};
use crate::design::template::fill::Fill;
use crate::design::template::values::art::Dash;
use crate::design::template::values::{Border, Length, Shadow, Sides};
use crate::paint::scene::Node;

pub struct Block {
    pub pointer: Pointer,
    /// None for a block that stands for no element, such as one repeat of a list.
    pub kind: Option<Kind>,
    pub cells: Vec<CellRef>,
    pub placement: Placement,
    pub flow: Flow,
    pub effects: Effects,
    pub background: Option<Fill>,
    pub content: BlockContent,
    pub children: Vec<Block>,
    pub measured: Vec<Measurement>,
    /// The face's cut line, handed down as blocks are painted. None in a design with no bleed, and inside an icon.
    pub cut: Option<Arc<BezPath>>,
}

/// The sides of a block that are settled already, in mm.
pub type KnownSize = Axes<Option<f64>>;

/// The size that a block asked for, and what it was offered.
pub struct Measurement {
    pub known: KnownSize,
    pub room: Size,
    pub size: Size,
}

/// How a block lies in its parent.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub size: Axes<Option<Length>>,
    pub margin: Sides,
    /// Set for a block that is out of the flow.
    pub pin: Option<Pin>,
    pub weight: Option<f64>,
    /// Its `AutoWeight`. None leaves it to the kind of content.
    pub by_content: Option<bool>,
    /// The part of its rotation that its cell in a figure gives it.
    pub turn_degrees: f64,
}

#[derive(Clone, Copy)]
pub struct Pin {
    /// The anchor's place in the parent: 0, 0.5 or 1.
    pub anchor: Axes<f64>,
    /// Inward from it.
    pub offset: Axes<Length>,
}

/// How a block's children lie.
#[derive(Clone, Copy)]
pub struct Flow {
    pub mode: Mode,
    pub columns: Option<usize>,
    pub spacing: Length,
    pub padding: Sides,
    /// The share of the spare room that lies before them.
    pub align: Axes<f64>,
    /// Set if the mode is a figure.
    pub figure: Option<Figure>,
}

#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub rotation_degrees: f64,
    pub border: Option<Border>,
    /// Of the border.
    pub dash: Dash,
    pub opacity: Option<f64>,
    pub shadow: Option<Shadow>,
    pub bleeds: bool,
    pub volatile: bool,
    /// Its children are cut to its [`Block::outline`].
    pub clip: bool,
    /// The width of the line along that outline, which its texts stay within. Known only if it clips.
    pub line_width: Option<Length>,
    /// How far texts stay from it.
    pub keep_clear: Option<Length>,
    pub blend: Option<Blend>,
    pub flip: Option<Flip>,
}

pub enum BlockContent {
    Nothing,
    Text(Box<TextContent>),
    Image(Box<ImageContent>),
    Shape(Box<ShapeContent>),
    Line(LineContent),
    Card(CardContent),
    Table(Box<TableContent>),
    /// What an SVG template drew.
    Drawn(Vec<Node>),
}

impl Flow {
    pub fn of(mode: Mode) -> Self {
        Self {
            mode,
            columns: None,
            spacing: Length::default(),
            padding: Sides::default(),
            align: Axes::splat(0.0),
            figure: None,
        }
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
            cut: None,
        }
    }

    pub fn has_text(&self) -> bool {
        matches!(self.content, BlockContent::Text(_) | BlockContent::Table(_))
            || self.children.iter().any(Self::has_text)
    }

    pub fn has_image(&self) -> bool {
        matches!(self.content, BlockContent::Image(_) | BlockContent::Card(_))
            || self.children.iter().any(Self::has_image)
    }
}
