//! A check: a render that paints nothing, and a reading of the rules of play.

use std::io;

use bytes::Bytes;

use super::{Build, Outcome, Past};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostics};
use crate::base::output::{OutputFile, Sink};
use crate::play;

impl Build<'_> {
    /// Every diagnostic that a render after `past` would give, and those of the Frameworks and Frames. `publish_url` is
    /// where that render's sink would publish images, if it does.
    ///
    /// Only painting finds that a picture or a font is damaged past its header.
    pub fn check(&self, past: &Past, publish_url: Option<&str>) -> Diagnostics {
        let mut found = match self.render(past, &NoFiles { publish_url }) {
            Ok(outcome) => outcome.warnings,
            Err(faults) if self.is_game_without_cards(&faults) => Diagnostics::default(),
            Err(faults) => faults,
        };
        found.extend(play::check(self.project));
        found
    }

    /// What a render after `past` would give, with nothing painted or written.
    pub(crate) fn rehearse(&self, past: &Past) -> Result<Outcome, Diagnostics> {
        self.render(past, &NoFiles { publish_url: None })
    }

    /// A project of only Frameworks has nothing to render, and nothing wrong with it.
    fn is_game_without_cards(&self, faults: &Diagnostics) -> bool {
        faults.iter().all(|fault| fault.code == Code::NoDeck) && play::has_frameworks(self.project)
    }
}

/// Claims to have every file already, so that none is painted, and drops those that are written regardless.
struct NoFiles<'a> {
    publish_url: Option<&'a str>,
}

impl Sink for NoFiles<'_> {
    fn reuse(&self, _: &str, _: &Hash) -> io::Result<bool> {
        Ok(true)
    }

    fn create(&self, _: &str, _: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        Ok(Box::new(Dropped))
    }

    fn publish(&self, path: &str) -> io::Result<Option<String>> {
        Ok(self.publish_url.map(|url| format!("{url}{path}")))
    }
}

/// A file that nobody wants.
pub struct Dropped;

impl OutputFile for Dropped {
    fn write(&mut self, _: Bytes) -> io::Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}
