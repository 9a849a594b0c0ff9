//! The stages in order, from a project's files to its outputs. Every front calls these same functions.
//!
//! There is one way through. `templates` reads and checks every edition's templates. `prepare` adds the sheets, and
//! gives a [`prepare::PreparedDeck`] for each: its items, and what can lay out any face of them. A `preview` and the
//! studio's `inspect` take the faces that they need from that. A `render` has all of them `laid_out`, so that every
//! fault comes before anything is painted, and hands them to the `outputs`. A `check` is a render whose sink wants
//! no file.
//!
//! All of it blocks, and spreads its work over the rayon pool that it is called in.

mod check;
mod deck_sheets;
mod faces;
pub mod frames;
mod inspect;
mod items;
mod laid_out;
mod names;
mod open_sheet;
mod options;
mod outputs;
mod pngs;
mod prepare;
mod preview;
mod render;
mod reprint;
mod sections;
mod snapshot;
mod sources;
mod templates;
mod titles;
mod trial;
mod usage;
mod writer;

pub use self::deck_sheets::{DeckSheet, SheetCopy};
pub use self::inspect::DeckOutline;
pub use self::open_sheet::OpenSheet;
pub use self::options::{Options, name_and_value};
pub use self::preview::{Pick, Preview};
pub use self::render::{Outcome, Past, Stats};
pub use self::reprint::{PrintedDeck, PrintedPiece, copies_lacking, is_discard_list};
pub use self::snapshot::{SnapshotUpdate, name_and_age};
pub use self::sources::Sources;
pub use self::templates::allow_project_file;
pub(crate) use self::trial::{Reader, Trial, TriedCard};
pub use self::usage::Usage;
use crate::base::cache::Caches;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::limits::Limits;
use crate::base::output::Monitor;
pub use crate::base::output::{OutputKind, Side};
use crate::base::project::Project;
use crate::base::remote::Remote;
use crate::data::sheet::Loader;
pub use crate::design::layout::PlacedElement;
use crate::paint::raster::Painter;

/// One run over one project.
#[derive(Clone, Copy)]
pub struct Build<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub limits: &'a Limits,
    pub caches: &'a Caches,
    pub remote: &'a dyn Remote,
    pub monitor: &'a Monitor,
}

impl<'a> Build<'a> {
    pub(crate) fn loader(&self) -> Loader<'a> {
        Loader::new(self.project, self.remote, self.limits, self.caches).watched_by(self.monitor)
    }

    pub(crate) fn painter(&self) -> Painter {
        Painter::new(self.limits, self.caches, self.monitor)
    }

    /// `faults` as an error if it holds one, or under `strict` if it holds anything.
    fn verdict(&self, faults: &mut Diagnostics) -> Result<(), Diagnostics> {
        faults.extend(self.remote.take_warnings());
        if self.options.strict && !faults.is_empty() && !faults.has_errors() {
            let fault = Diagnostic::new(Code::Strict, "There are warnings, and strict is on.");
            faults.push(fault.hint("Mend them, or render without strict."));
        }
        if faults.has_errors() { Err(std::mem::take(faults)) } else { Ok(()) }
    }
}
