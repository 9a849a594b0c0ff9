//! The stages in order, from a project's files to its outputs. Every front calls these same functions.
//!
//! They block, and spread their work over the rayon pool that they are called in.

mod options;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::options::{Options, OutputKind, name_and_value};
use crate::content::Hash;
use crate::diagnostic::Diagnostics;
use crate::limits::Limits;
use crate::output::{Monitor, Sink};
use crate::project::Project;
use crate::remote::Remote;

/// One run over one project.
#[derive(Clone, Copy)]
pub struct Build<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub limits: &'a Limits,
    pub remote: &'a dyn Remote,
    pub monitor: &'a Monitor,
}

/// What earlier renders of a stored project or a local folder left for this one.
#[derive(Clone, Debug, Default)]
pub struct Past {
    /// The last [`Outcome::uids`]: empty before the first render, and `None` for a one-off render, which has no past.
    pub uids: Option<Bytes>,
    /// The [`Outcome::pieces`] of the render that `changed_since` names.
    pub owned: Option<Bytes>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Stats {
    pub items: u64,
    /// Physical pieces.
    pub copies: u64,
    /// PNG faces that were painted.
    pub rendered: u64,
    /// PNG faces that were taken from an earlier render.
    pub reused: u64,
}

/// A render that succeeded.
#[derive(Debug)]
pub struct Outcome {
    pub stats: Stats,
    pub warnings: Diagnostics,
    /// The text of `ids.json`, when the render had a past. Keep it only after a full render.
    pub uids: Option<Bytes>,
    /// What the owner of this render has, for a later `changed_since`. A snapshot keeps this.
    pub pieces: Bytes,
    /// What `items::Catalog::from_bytes` reads, to answer questions about the items.
    pub catalog: Bytes,
    /// As [`Build::sources`] gives it.
    pub sources: Sources,
}

/// The state of all that a project reads from elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    /// Of the cells of every sheet, and of the constants and components fetched.
    pub hash: Hash,
    /// The smallest `PollSeconds` of any deck.
    pub poll_seconds: Option<u64>,
}

/// What is known of a project whose templates are sound.
#[derive(Debug)]
pub struct Templates {
    pub decks: Vec<String>,
    /// The smallest `PollSeconds` of any deck.
    pub poll_seconds: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    #[default]
    Front,
    Back,
}

/// The face that a preview shows.
#[derive(Clone, Debug, Default)]
pub struct Pick {
    /// An id, or a position from 1. The first item if none is given.
    pub item: Option<String>,
    pub side: Side,
    /// Shows the bleed too, and draws the trim and the safe zone.
    pub guides: bool,
}

#[derive(Debug)]
pub struct Preview {
    pub png: Bytes,
    pub warnings: Diagnostics,
    pub deck: String,
    pub item: String,
    /// The part of the face that the image shows, in mm: x, y, width and height.
    pub area_mm: [f64; 4],
    pub elements: Vec<PlacedElement>,
}

/// Where an element of the template ended up on a face.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PlacedElement {
    pub file: String,
    pub pointer: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// In mm from the face's top left corner, before rotation: x, y, width and height.
    #[serde(rename = "box")]
    pub box_mm: [f64; 4],
    /// The addresses of the cells that it shows.
    pub cells: Vec<String>,
    /// In points, after shrinking.
    pub font_size: Option<f64>,
}

impl Build<'_> {
    /// Checks the templates alone, reading no sheet. A project with no deck passes, with no `decks`.
    pub fn templates(&self) -> Result<Templates, Diagnostics> {
        unimplemented!()
    }

    /// Every diagnostic that a render would give, with no output.
    pub fn check(&self) -> Diagnostics {
        unimplemented!()
    }

    /// Reads the sheets again, to see whether a render is due.
    pub fn sources(&self) -> Result<Sources, Diagnostics> {
        unimplemented!()
    }

    pub fn preview(&self, _pick: &Pick) -> Result<Preview, Diagnostics> {
        unimplemented!()
    }

    /// Writes every output to `sink`. On failure the diagnostics include the warnings.
    pub fn render(&self, _past: &Past, _sink: &dyn Sink) -> Result<Outcome, Diagnostics> {
        unimplemented!()
    }
}
