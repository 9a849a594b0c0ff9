//! What makes the faces of one deck, whichever kind of template it has.

use std::collections::HashMap;
use std::sync::Arc;

use super::layout::{Face, FaceRequest, Layout};
use super::svg_template::{SvgDeck, SvgTemplate};
use super::template::DEFAULT_SIZE;
use crate::base::diagnostic::Diagnostics;
use crate::base::output::Side;
use crate::base::units::SizeMm;
use crate::data::items::{Deck, Item};

pub struct DeckDesign<'a> {
    pub layout: Layout<'a>,
    svg: Option<SvgDeck>,
    /// By item index, where the sheet of an SVG template gives another size than the deck's.
    directed_sizes: HashMap<usize, SizeMm>,
}

impl<'a> DeckDesign<'a> {
    pub fn new(layout: Layout<'a>, svg: Option<Arc<SvgTemplate>>, deck: &Deck, faults: &mut Diagnostics) -> Self {
        let svg = svg.map(|template| SvgDeck::new(template, deck, &layout, faults));
        Self { layout, svg, directed_sizes: deck.directed_sizes() }
    }

    pub fn size_of(&self, item: &Item) -> SizeMm {
        let directed = self.directed_sizes.get(&item.index).copied();
        let drawn = || self.svg.as_ref()?.drawn_size(item);
        directed.or(self.layout.template().size).or_else(drawn).unwrap_or(DEFAULT_SIZE)
    }

    pub fn front(&self, request: FaceRequest<'_>) -> Face {
        let drawn = self.svg.as_ref().and_then(|svg| svg.face(Side::Front, &self.layout, request));
        drawn.unwrap_or_else(|| self.layout.front(request))
    }

    /// Nothing if the template has no back for this item.
    pub fn back(&self, request: FaceRequest<'_>) -> Option<Face> {
        match &self.svg {
            Some(svg) if svg.draws(request.item, Side::Back) => svg.face(Side::Back, &self.layout, request),
            _ => self.layout.back(request),
        }
    }
}
