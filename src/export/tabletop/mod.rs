//! Decks for virtual tabletops: their images, and a file that says which piece shows which.

mod addresses;
mod foundry;
mod gallery;
mod playing_cards;
mod screentop;
mod tts;

use serde::Serialize;
use url::Url;

use self::addresses::Addresses;
pub use self::addresses::check_base_url;
use self::gallery::Gallery;
use super::{Deck, Piece, Run};
use crate::base::diagnostic::Diagnostic;
use crate::base::output::write_failed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tabletop {
    Tts,
    Screentop,
    PlayingCards,
    Foundry,
}

impl Tabletop {
    /// Gives a warning if other players could not open the images.
    pub fn export(self, run: &Run) -> Result<Option<Diagnostic>, Diagnostic> {
        let base = run.base_url.map(check_base_url).transpose()?;
        let folder = |name| Folder { name, run, base };
        match self {
            Self::Tts => tts::export(&folder("tts")),
            Self::Screentop => screentop::export(&folder("screentop")).map(|()| None),
            Self::PlayingCards => playing_cards::export(&folder("playingcards")),
            Self::Foundry => foundry::export(&folder("foundry")),
        }
    }
}

/// Where one export's files go.
struct Folder<'a> {
    name: &'static str,
    run: &'a Run<'a>,
    base: Option<Url>,
}

impl<'a> Folder<'a> {
    fn decks(&self) -> impl Iterator<Item = &'a Deck<'a>> + use<'a> {
        self.run.decks.iter().filter(|deck| !deck.pieces.is_empty())
    }

    /// Writes the images, and gives their addresses.
    fn show(&self, gallery: &Gallery) -> Result<Addresses, Diagnostic> {
        gallery.write(self.name, self.run)?;
        Addresses::of(gallery, self.name, self.base.as_ref(), self.run)
    }

    fn put(&self, file: &str, bytes: std::io::Result<Vec<u8>>) -> Result<(), Diagnostic> {
        bytes
            .and_then(|bytes| self.run.sink.put(&format!("{}/{file}", self.name), None, bytes.into()))
            .map_err(write_failed)
    }

    fn put_json(&self, file: &str, value: &impl Serialize) -> Result<(), Diagnostic> {
        self.put(file, serde_json::to_vec_pretty(value).map_err(Into::into))
    }
}

impl Piece<'_> {
    /// What players call it.
    fn label(&self) -> &str {
        self.nickname.as_deref().unwrap_or(&self.item.name)
    }
}
