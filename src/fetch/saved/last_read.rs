//! What each of a stored project's links gave when it was last asked.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Copied, Json, Stem, not_copied};
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::panics::lock;

/// How new a run's sheets and files must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Freshness {
    /// What was read last will do. Only a link that was never read is asked.
    LastRead,
    /// Every link is asked, but for an image whose `Cache-Control` says that it still holds.
    #[default]
    Current,
    /// Every link is asked.
    Revalidated,
}

/// A link that is remembered.
#[derive(Default)]
pub struct KnownLink {
    /// The last answer that it gave, as a note and the bytes.
    pub copy: Option<(String, Content)>,
    /// Why it failed, if that was only a moment ago.
    pub recent_fault: Option<Diagnostic>,
}

/// What came of a run's need for a link.
#[derive(Clone)]
pub enum Attempt {
    /// It was not asked.
    Recalled,
    Read {
        note: String,
        bytes: Bytes,
    },
    Failed(Diagnostic),
}

/// By id, the Drive images that no folder's listing gives a checksum for: those with a link of their own, or behind a
/// shortcut. Only laying the cards out finds them, so a poll asks about those of the last render.
pub type LinkedImages = BTreeMap<String, LinkedImage>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LinkedImage {
    pub checksum: String,
    pub resource_key: Option<String>,
}

/// One run's use of that memory. It answers from it or asks anew, as its [`Freshness`] says, and notes each attempt.
/// The default is for a run of no stored project, and makes no copies.
#[derive(Default)]
pub struct LastRead {
    pub freshness: Freshness,
    known: Option<HashMap<String, KnownLink>>,
    attempts: Mutex<BTreeMap<String, Attempt>>,
    /// Those that the run has used.
    pub(in crate::fetch) images: Mutex<LinkedImages>,
}

impl LastRead {
    pub fn new(freshness: Freshness, known: HashMap<String, KnownLink>) -> Self {
        Self { freshness, known: Some(known), ..Self::default() }
    }

    /// Makes the images that this run has used the ones that are polled. It blocks.
    pub fn poll_its_images(&self) -> Result<(), Diagnostic> {
        let images = lock(&self.images).clone();
        if !images.is_empty() {
            let is_recalled = self.freshness == Freshness::LastRead && self.polled_images() == images;
            let attempt = if is_recalled { Attempt::Recalled } else { Self::copy(&Json(images), "images")? };
            self.note(&Stem::of_images(), attempt);
        }
        Ok(())
    }

    pub(in crate::fetch) fn polled_images(&self) -> LinkedImages {
        self.recall(&Stem::of_images()).and_then(Result::ok).map(|Json(images)| images).unwrap_or_default()
    }

    /// Whether a link could not be read.
    pub fn has_failed(&self) -> bool {
        lock(&self.attempts).values().any(|attempt| matches!(attempt, Attempt::Failed(_)))
    }

    /// By link.
    pub fn attempts(&self) -> BTreeMap<String, Attempt> {
        lock(&self.attempts).clone()
    }

    pub(in crate::fetch) fn answer<T: Copied>(
        &self,
        stem: &Stem,
        name: &str,
        fetch: impl FnOnce() -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        if self.known.is_none() {
            return fetch();
        }
        if self.freshness == Freshness::LastRead
            && let Some(answer) = self.just_read(stem)
        {
            return Ok(answer);
        }
        if self.freshness == Freshness::LastRead
            && let Some(recalled) = self.recall(stem)
        {
            self.note(stem, Attempt::Recalled);
            return recalled;
        }
        let answer = fetch();
        match &answer {
            Ok(answer) => self.note(stem, Self::copy(answer, name)?),
            // That says nothing of the link.
            Err(fault) if fault.code == Code::Cancelled => {}
            Err(fault) => self.note(stem, Attempt::Failed(fault.clone())),
        }
        answer
    }

    /// What the link has given since this memory was lent.
    fn just_read<T: Copied>(&self, stem: &Stem) -> Option<T> {
        let Attempt::Read { note, bytes } = lock(&self.attempts).get(&stem.key)?.clone() else { return None };
        T::from_copy(serde_json::from_str(&note).ok()?, bytes).ok()
    }

    /// `None` if the link has to be asked. A copy that cannot be read is as good as none.
    fn recall<T: Copied>(&self, stem: &Stem) -> Option<Result<T, Diagnostic>> {
        let known = self.known.as_ref()?.get(&stem.key)?;
        let Some((note, content)) = &known.copy else { return known.recent_fault.clone().map(Err) };
        T::from_copy(serde_json::from_str(note).ok()?, content.read().ok()?).ok().map(Ok)
    }

    fn copy(answer: &impl Copied, name: &str) -> Result<Attempt, Diagnostic> {
        let (note, bytes) = answer.to_copy(name)?;
        let note = serde_json::to_string(&note).map_err(|error| not_copied(name, &error))?;
        Ok(Attempt::Read { note, bytes })
    }

    fn note(&self, stem: &Stem, attempt: Attempt) {
        lock(&self.attempts).insert(stem.key.clone(), attempt);
    }
}
