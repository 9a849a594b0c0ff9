//! A tab as the Sheets API describes it.

use serde::Deserialize;

use crate::base::formatting::Format;
use crate::base::remote::{CellMarks, FormattedCell};

/// All that is read here. Without a list, each cell would come with its borders and colours.
pub const FIELDS: &str = "sheets(merges,data(\
    rowMetadata(hiddenByUser,hiddenByFilter),columnMetadata(hiddenByUser,hiddenByFilter),\
    rowData(values(formattedValue,userEnteredValue(formulaValue),\
    textFormatRuns(startIndex,format(bold,italic,underline,strikethrough)),\
    userEnteredFormat(textFormat(bold,italic,underline,strikethrough))))))";

/// Google leaves out whatever is empty, zero or false.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Spreadsheet {
    sheets: Vec<Sheet>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sheet {
    merges: Vec<Merge>,
    data: Vec<Grid>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Merge {
    start_row_index: u32,
    end_row_index: u32,
    start_column_index: u32,
    end_column_index: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Grid {
    row_data: Vec<Row>,
    row_metadata: Vec<Visibility>,
    column_metadata: Vec<Visibility>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Visibility {
    hidden_by_user: bool,
    hidden_by_filter: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Row {
    values: Vec<Cell>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cell {
    formatted_value: String,
    user_entered_value: Entered,
    user_entered_format: CellFormat,
    text_format_runs: Vec<Run>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entered {
    formula_value: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CellFormat {
    text_format: TextFormat,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Run {
    start_index: usize,
    format: TextFormat,
}

/// What it does not say is as the cell has it.
#[derive(Default, Deserialize)]
struct TextFormat {
    bold: Option<bool>,
    italic: Option<bool>,
    underline: Option<bool>,
    strikethrough: Option<bool>,
}

impl TextFormat {
    fn over(&self, outer: Format) -> Format {
        outer.changed([
            (Format::BOLD, self.bold),
            (Format::ITALIC, self.italic),
            (Format::UNDERLINE, self.underline),
            (Format::STRIKE, self.strikethrough),
        ])
    }
}

impl Spreadsheet {
    /// The texts of the one tab that was asked for, and all else that it has.
    pub fn into_cells(self) -> (Vec<Vec<String>>, CellMarks) {
        let Sheet { merges, data } = self.sheets.into_iter().next().unwrap_or_default();
        let grid = data.into_iter().next().unwrap_or_default();
        let spans = |merge: &Merge| {
            (merge.start_row_index..merge.end_row_index, merge.start_column_index..merge.end_column_index)
        };
        let mut marks = CellMarks {
            merges: merges.iter().map(spans).collect(),
            hidden_rows: hidden(&grid.row_metadata),
            hidden_columns: hidden(&grid.column_metadata),
            lacks_pictures: true,
            ..CellMarks::default()
        };
        let mut rows: Vec<Vec<String>> = Vec::new();
        for (row, cells) in (0..).zip(grid.row_data) {
            let mut texts: Vec<_> =
                (0..).zip(cells.values).map(|(column, cell)| cell.read(row, column, &mut marks)).collect();
            while texts.pop_if(|text| text.is_empty()).is_some() {}
            rows.push(texts);
        }
        while rows.pop_if(|texts| texts.is_empty()).is_some() {}
        (rows, marks)
    }
}

impl Cell {
    fn read(self, row: u32, column: u32, marks: &mut CellMarks) -> String {
        if !self.text_format_runs.is_empty() {
            let own = self.user_entered_format.text_format.over(Format::PLAIN);
            let runs = self.text_format_runs.iter().map(|run| (run.start_index, run.format.over(own)));
            marks.formatted.push(FormattedCell { row, column, runs: [(0, own)].into_iter().chain(runs).collect() });
        }
        if self.formatted_value.is_empty() {
            marks.formulas.extend(self.user_entered_value.formula_value.map(|formula| (row, column, formula)));
        }
        self.formatted_value
    }
}

fn hidden(lines: &[Visibility]) -> Vec<u32> {
    (0..).zip(lines).filter(|(_, line)| line.hidden_by_user || line.hidden_by_filter).map(|(at, _)| at).collect()
}
