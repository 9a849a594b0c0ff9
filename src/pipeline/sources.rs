//! Whether anything that a project reads from elsewhere has changed.

use serde::{Deserialize, Serialize};

use super::Build;
use super::prepare::Inputs;
use super::templates::poll_seconds;
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostics;

/// The state of all that a project reads from elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    /// Of the cells of every sheet, the constants and components fetched, and the listings of Drive folders.
    pub hash: Hash,
    /// The smallest `PollSeconds` of any deck.
    pub poll_seconds: Option<u64>,
}

impl Build<'_> {
    /// Reads the sheets again, to see whether a render is due.
    pub fn sources(&self) -> Result<Sources, Diagnostics> {
        let inputs = Inputs::new(*self, self.editions()?);
        let mut faults = Diagnostics::default();
        for edition in &inputs.editions {
            inputs.read_decks(edition, &mut faults);
            inputs.showcase(edition);
        }
        faults.into_result(inputs.sources())
    }
}

impl Inputs<'_> {
    /// Of all that has been read so far.
    pub fn sources(&self) -> Sources {
        let fetched = self.editions.iter().map(|edition| edition.fetched);
        let hash = Hash::of_parts(fetched.chain([self.loader.hash(), self.build.remote.folders_hash()]));
        Sources { hash, poll_seconds: poll_seconds(&self.editions) }
    }
}
