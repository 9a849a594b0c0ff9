//! A tab as `spreadsheets.get` describes it. Pictures that were inserted are not in it.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::Tab;
use crate::data::book::Cell;

/// With only the `fields` that were asked for.
pub fn describe(tab: &Tab, fields: &str) -> Value {
    let merges = tab.merges.iter().map(|[top, left, bottom, right]| {
        json!({"sheetId": tab.gid, "startRowIndex": top, "endRowIndex": bottom + 1,
            "startColumnIndex": left, "endColumnIndex": right + 1})
    });
    let lines = |hidden: &[usize]| -> Value {
        let line = |at: usize| {
            let reason = if at.is_multiple_of(2) { "hiddenByUser" } else { "hiddenByFilter" };
            if hidden.contains(&at) { json!({reason: true, "pixelSize": 21}) } else { json!({"pixelSize": 21}) }
        };
        (0..26).map(line).collect()
    };
    let rows = tab.rows.iter().map(|row| json!({"values": Value::from_iter(row.iter().map(cell))}));
    let data = json!({"rowData": Value::from_iter(rows), "rowMetadata": lines(&tab.hidden_rows),
        "columnMetadata": lines(&tab.hidden_columns)});
    let all = json!({"sheets": [{"merges": Value::from_iter(merges), "data": [data]}]});
    masked(all, &fields.split([',', '(', ')', '.']).collect())
}

fn cell(cell: &Cell) -> Value {
    let format = |letters: &str, outer: &str| -> Value {
        let names = [('b', "bold"), ('i', "italic"), ('u', "underline"), ('s', "strikethrough")];
        let changed = names.into_iter().filter(|(letter, _)| letters.contains(*letter) != outer.contains(*letter));
        changed.map(|(letter, name)| (name, letters.contains(letter))).collect()
    };
    match cell {
        Cell::Formula(formula) => json!({"userEnteredValue": {"formulaValue": format!("={formula}")}}),
        Cell::Runs(runs) => {
            let own = runs[0].0;
            let mut start = 0;
            let run = |(letters, text): &(&str, &str)| {
                start += text.encode_utf16().count();
                json!({"startIndex": start - text.encode_utf16().count(), "format": format(letters, own)})
            };
            json!({"formattedValue": cell.shown(), "userEnteredFormat": {"textFormat": format(own, "")},
                "textFormatRuns": Value::from_iter(runs.iter().map(run))})
        }
        _ => json!({"formattedValue": cell.shown()}),
    }
}

/// Zeros and empty texts are left out too.
fn masked(value: Value, fields: &HashSet<&str>) -> Value {
    match value {
        Value::Array(all) => all.into_iter().map(|entry| masked(entry, fields)).collect(),
        Value::Object(all) => {
            let kept = all.into_iter().filter(|(key, _)| fields.contains(&**key) || key.ends_with("Index"));
            let kept = kept.filter(|(_, value)| *value != 0 && *value != "");
            Map::from_iter(kept.map(|(key, value)| (key, masked(value, fields)))).into()
        }
        other => other,
    }
}
