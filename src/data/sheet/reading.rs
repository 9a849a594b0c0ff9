//! What a template says of how its sheet is to be read.

use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::remote::Tab;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reading {
    pub tab: Option<Tab>,
    pub orientation: Orientation,
    /// Counted from 1.
    pub header_row: Option<u32>,
    pub separator: Option<char>,
    /// Of a file that is not Unicode.
    pub encoding: Option<&'static Encoding>,
    /// The deck's, which is a hint at the encoding.
    pub language: Option<String>,
    /// The columns in use, which tell the header and the separator.
    pub columns: Vec<String>,
    /// The columns that a tab must have, each under one of several names.
    pub needed: Vec<Vec<String>>,
}

/// Whether the headers are a row or a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Orientation {
    #[default]
    ObjectPerRow,
    ObjectPerColumn,
}

impl Reading {
    pub fn of_tab(tab: Option<&Tab>) -> Self {
        Self { tab: tab.cloned(), ..Self::default() }
    }
}
