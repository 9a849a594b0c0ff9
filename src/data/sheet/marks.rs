//! What a spreadsheet shows of a tab besides the text of its cells.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::picture::Picture;
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::formatting::Formatting;

/// A row and a column, both from 0.
pub type Address = (u32, u32);

#[derive(Clone, Debug)]
pub struct Merge {
    pub rows: Range<u32>,
    pub columns: Range<u32>,
}

impl Merge {
    /// The cell whose value it shows.
    pub fn origin(&self) -> Address {
        (self.rows.start, self.columns.start)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// By where a cell's text starts in that of the sheet.
    pub formatting: BTreeMap<usize, Formatting>,
    pub pictures: BTreeMap<Address, Arc<Picture>>,
    /// The whole numbers that a format hides, or shows with words or as a dash.
    pub counts: BTreeMap<Address, u32>,
    /// In order.
    pub hidden_rows: Vec<Range<u32>>,
    pub hidden_columns: Vec<Range<u32>>,
    /// What these three mean depends on the header, so they wait for it.
    pub merges: Vec<Merge>,
    /// Texts that are centred across the blank cells after them, which are not merged.
    pub centred: Vec<Merge>,
    pub floating: BTreeMap<Address, Arc<Picture>>,
    /// Once the header is known: the rows in which a cell is merged over several columns, and the headings that were
    /// taken out, each with its words.
    pub merged_rows: BTreeSet<u32>,
    pub headings: Vec<(Address, String)>,
    /// What was left out once the header was known.
    pub warnings: Vec<Diagnostic>,
    /// The encoding of a file that is not Unicode, and whose encoding nobody has named.
    pub guessed: Option<&'static Encoding>,
    /// It came through Google's API, where a cell with a pasted picture is a blank one.
    pub lacks_pictures: bool,
}

impl Marks {
    pub fn transposed(&self) -> Self {
        let turn = |pictures: &BTreeMap<Address, Arc<Picture>>| {
            pictures.iter().map(|(&(row, column), picture)| ((column, row), picture.clone())).collect()
        };
        let turned = |merge: &Merge| Merge { rows: merge.columns.clone(), columns: merge.rows.clone() };
        Self {
            pictures: turn(&self.pictures),
            floating: turn(&self.floating),
            counts: self.counts.iter().map(|(&(row, column), &count)| ((column, row), count)).collect(),
            centred: self.centred.iter().map(turned).collect(),
            hidden_rows: self.hidden_columns.clone(),
            hidden_columns: self.hidden_rows.clone(),
            merges: self.merges.iter().map(turned).collect(),
            ..self.clone()
        }
    }

    pub fn all_pictures(&self) -> impl Iterator<Item = &Arc<Picture>> {
        self.pictures.values().chain(self.floating.values())
    }

    pub fn hash(&self) -> Hash {
        let Self { hidden_rows, hidden_columns, merges, centred, pictures, floating, counts, .. } = self;
        let mut hasher = blake3::Hasher::new();
        hasher.update(
            format!("{:?}", (hidden_rows, hidden_columns, merges, centred, pictures, floating, counts)).as_bytes(),
        );
        for (start, formatting) in &self.formatting {
            hasher.update(&start.to_le_bytes());
            hasher.update(&formatting.as_bytes().collect::<Vec<u8>>());
        }
        hasher.finalize().into()
    }

    pub fn bytes_held(&self) -> usize {
        let files = self.all_pictures().filter_map(|picture| picture.content.as_ref());
        let sizes: BTreeMap<Hash, usize> = files.map(|file| (file.hash, file.size as usize)).collect();
        let formatting: usize = self.formatting.values().map(|formatting| formatting.as_bytes().len()).sum();
        sizes.values().sum::<usize>()
            + formatting
            + size_of_val(&*self.merges)
            + size_of_val(&*self.centred)
            + self.counts.len() * size_of::<(Address, u32)>()
    }
}
