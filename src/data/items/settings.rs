//! The keys of a template's Root that say what its items are.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::values::{Field, Prefab};
use crate::base::remote::Tab;
use crate::data::sheet::{InlineRow, Orientation, RowRule};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "PascalCase")]
pub struct Settings {
    /// The sheet: a CSV, TSV, XLSX or ODS file of the project, a URL, or a Google Sheet's id or link.
    pub sheet_file: Option<String>,
    /// The workbook's tab: its position from 0, or its title. The first visible one that has the columns if not given.
    pub sheet_id: Option<SheetId>,
    /// In place of SheetFile: a file of the project, a URL, or a Google Drive file's id or link.
    pub csv_file: Option<String>,
    /// The character between the cells of a CSV. It is detected if not given.
    pub csv_separator: Option<String>,
    /// The encoding of CSV files that are not Unicode, such as windows-1252 or macintosh. It is guessed if not given.
    pub encoding: Option<String>,
    /// Whether hidden and filtered rows make cards. If not given they do, with a warning that stops an order.
    pub hidden_rows: Option<HiddenRows>,
    /// With false, bold, italic and the like on a part of a cell are not drawn.
    pub cell_formatting: Option<bool>,
    /// In place of SheetFile: one object for each row.
    pub rows: Option<Vec<InlineRow>>,
    /// The row that holds the headers, from 1, or 0 if there is none. It is found if not given.
    pub header_row: Option<u32>,
    /// Rows that are no cards: Totals, Headings, those with certain cells such as {"Name": ""}, or a row's number.
    pub skip_rows: Vec<RowRule>,
    /// Rows that are cards although they look like a total or a heading, or SkipRows names them.
    pub keep_rows: Vec<RowRule>,
    pub orientation: Orientation,
    /// Told from the first header if not given.
    pub dialect: Option<Dialect>,
    /// Keeps the items whose columns have these values, such as {"Set": "Core"}.
    pub filter: Option<OneOrMany<IndexMap<String, OneOrMany<String>>>>,
    /// Rows with the same value in this column make one card.
    pub merge_rows: Option<String>,
    /// The most merged rows on one card. Further rows make further cards.
    pub merge_rows_max: Option<usize>,
    /// Typed properties with defaults, by item type. The types "deck" and "group" declare GameData.
    pub fields: IndexMap<String, Vec<Field>>,
    /// Tags of every item in the deck.
    pub tags: Option<OneOrMany<String>>,
    /// Tags of every item in a group, by the group's name.
    pub group_tags: IndexMap<String, OneOrMany<String>>,
    /// The deck's own values for the fields of the type "deck".
    pub game_data: IndexMap<String, Value>,
    /// A group's values for the fields of the type "group", by the group's name.
    pub group_game_data: IndexMap<String, IndexMap<String, Value>>,
    /// The deck's address in items.json, in place of one made from its name.
    pub address: Option<String>,
    /// A group's address in items.json, by the group's name.
    pub group_addresses: IndexMap<String, String>,
    /// Objects with components and children that items start from, or the JSON file that holds them.
    pub prefabs: Option<Prefabs>,
    /// Balance tables, whose cells set the properties that their row and column headers locate.
    pub tables: Vec<TableSource>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum SheetId {
    Position(usize),
    Title(String),
}

impl SheetId {
    pub fn tab(&self) -> Tab {
        match self {
            Self::Position(position) => Tab::Position(*position),
            // A constant is filled in as text, and the first tab is the only one that a CSV has.
            Self::Title(title) if title.trim() == "0" => Tab::Position(0),
            Self::Title(title) => Tab::Title(title.clone()),
        }
    }
}

/// What becomes of the rows that a spreadsheet hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum HiddenRows {
    Print,
    Skip,
}

/// In a PnPInk dataset column A is the count, and a row that starts with # is a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Dialect {
    Plain,
    PnPInk,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> OneOrMany<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::Many(many) => many,
            Self::One(one) => std::slice::from_ref(one),
        }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Prefabs {
    File(String),
    Inline(IndexMap<String, Prefab>),
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub struct TableSource {
    /// A file of the project, a URL, or a Google Sheet's id or link. The deck's own SheetFile if not given.
    pub sheet_file: Option<String>,
    /// The workbook's tab: its position from 0, or its title.
    pub sheet_id: Option<SheetId>,
    #[serde(default)]
    pub orientation: Orientation,
}
