//! Hidden tabs and rows, merged cells and headings, alike in XLSX and ODS.

use serde_json::json;

use super::book::{Tab, xlsx, xlsx_files};
use super::{books, sheet, workbook};
use crate::support::zip;

fn cards(rows: &str) -> Tab {
    Tab::new(0, "Cards", rows)
}

#[test]
fn with_no_sheet_id_the_first_visible_tab_is_read() {
    let tab = |title| Tab::new(0, title, &format!("Name\n{title}"));
    for game in books(&[tab("Old").hidden(), tab("Older").hidden(), tab("New"), tab("Next")]) {
        assert_eq!(game.shown("{{Name}}"), ["New"]);
        assert_eq!(game.root(json!({"SheetId": 0})).shown("{{Name}}"), ["Old"]);
    }
}

#[test]
fn a_first_tab_that_lacks_a_column_gives_way_to_the_only_visible_one_that_has_them_all() {
    let first = Tab::new(0, "Credits", "Name\nAda");
    let full = |title| Tab::new(0, title, &format!("Name|Cost\n{title}|1"));
    for game in books(&[first.clone(), full("Old").hidden(), Tab::new(0, "Empty", ""), full("Cards")]) {
        assert_eq!(game.shown("{{RowIndex}} {{Name}} {{Cost}}"), ["1 Cards 1"]);
        assert_eq!(game.shown("{{Name}} {{Cost=free}}"), ["Ada free"]);
        game.root(json!({"SheetId": "Credits", "Group": "{{Cost}}"})).fails("COLUMN_UNKNOWN", None);
    }
    for game in books(&[first, full("Units"), full("Spells")]) {
        game.root(json!({"Group": "{{Cost}}"})).fails("COLUMN_UNKNOWN", None);
    }
}

#[test]
fn a_merged_cell_is_the_value_of_every_row_and_column_that_it_spans() {
    let tab = cards("Name|Faction|Attack|Defence\nImp|Fire|3|\nOrc|stale||\nElf|Wood|1|2").merged("B2:B3 C2:D3");
    for game in books(&[tab]) {
        assert_eq!(
            game.shown("{{Name}} {{Faction}} {{Attack}}/{{Defence}}"),
            ["Imp Fire 3/3", "Orc Fire 3/3", "Elf Wood 1/2"]
        );
        game.warns(&[]);
    }
}

#[test]
fn a_merge_makes_no_card_of_an_empty_row() {
    let tall = cards("Name|Set\nImp|Core\n|\nOrc|\n|").merged("A2:A3 A4:A5 B2:B1048576");
    for game in books(&[tall]) {
        assert_eq!(game.shown("{{Name}} {{Set}}"), ["Imp Core", "Orc Core"]);
    }
}

#[test]
fn a_header_of_two_rows_is_one_header() {
    for game in books(&[cards("Name|Stats||Note\n|Attack|Defence|\nImp|1|2|new").merged("A1:A2 B1:C1")]) {
        assert_eq!(game.shown("{{Name}}"), ["Imp"]);
        assert_eq!(game.shown("{{Name}} {{Attack}}/{{Defence}} {{Note}}"), ["Imp 1/2 new"]);
    }
}

#[test]
fn a_wide_column_is_one_column_and_a_second_value_under_its_header_is_reported() {
    for game in books(&[cards("Name|Rules||Cost\nImp|Fly||1\nOrc|Hit|Run|2").merged("B1:C1 B2:C2")]) {
        assert_eq!(game.shown("{{Rules}}{{Cost}}"), ["Fly1", "Hit2"]);
        game.warns(&[("CELL_BEYOND_HEADER", "C3")]);
    }
}

#[test]
fn a_heading_across_the_table_is_skipped_and_said() {
    let rows = "My game||\nName|Rules|Cost\nCreatures||\nImp|Fly|1\nSpells||4\nZap|Hit|";
    for game in books(&[cards(rows).merged("A1:C1 A3:E3 A5:B5 B6:C6")]) {
        let game = game.root(json!({"Group": "{{Name}}"}));
        assert_eq!(game.shown("{{RowIndex}} {{Name}}"), ["1 Imp", "2 Zap"]);
        game.warns(&[("HEADING_ROW", "A3"), ("HEADING_ROW", "A5")]);
    }
}

#[test]
fn hidden_rows_are_printed_with_a_warning_until_the_root_decides() {
    let tab = cards("Name|N\nImp|1\nOrc|1\nElf|1\nOld|0");
    for game in books(&[Tab { hidden_rows: vec![2, 3, 4], hidden_columns: vec![1], ..tab }]) {
        let game = game.root(json!({"Copies": "{{N}}"}));
        game.warns(&[("ROWS_HIDDEN", "A3")]);
        assert!(game.render().outcome.warnings[0].message.starts_with("Rows 3, 4 are"));
        game.clone().root(json!({"Filter": {"Name": "Imp"}})).warns(&[]);
        for (choice, names) in [("Print", json!(["Imp", "Orc", "Elf"])), ("Skip", json!(["Imp"]))] {
            let game = game.clone().root(json!({"HiddenRows": choice}));
            game.warns(&[]);
            assert_eq!(game.each("/name"), names);
        }
    }
}

#[test]
fn a_doubt_about_the_sheet_stops_an_order() {
    let hidden = workbook(xlsx(&[Tab { hidden_rows: vec![1], ..cards("Name\nImp") }]));
    let stray = workbook(xlsx(&[cards("Name\nImp").picture("C2", [0, 0, 0])]));
    let guessed = sheet(b"Name\n\xA35\n");
    for (game, code, cell) in
        [(hidden, "ROWS_HIDDEN", "A2"), (stray, "ART_UNSUPPORTED", "C2"), (guessed, "ENCODING_GUESSED", "A2")]
    {
        let mut game = game.drawing("{{Name}}");
        game.options.outputs = vec![serde_json::from_value(json!("gamecrafter")).unwrap()];
        game.fails(code, cell);
    }
}

#[test]
fn a_skipped_row_still_gives_its_merged_value_and_may_stay_in_a_balance_table() {
    let tab = Tab { hidden_rows: vec![1], ..cards("Name|Faction|$hp\nImp|Fire|1\nOrc||1").merged("B2:B3") };
    for game in books(&[tab]) {
        let root = json!({"HiddenRows": "Skip", "Tables": [{"SheetFile": "t.csv"}]});
        assert_eq!(game.file("t.csv", "Unit,hp\nImp,2\nOrc,3\n").root(root).shown("{{Faction}} {{hp}}"), ["Fire 3"]);
    }
}

#[test]
fn in_a_turned_sheet_columns_are_what_is_hidden_and_merged() {
    let tab = cards("Name|Imp|Orc|Spells|Zap\nFaction|Fire|||Air").merged("B2:C2 D1:D2");
    for game in books(&[Tab { hidden_rows: vec![1], hidden_columns: vec![4], ..tab }]) {
        let game = game.root(json!({"Orientation": "ObjectPerColumn", "Group": "{{Name}}"}));
        assert_eq!(game.shown("{{Name}} {{Faction}}"), ["Imp Fire", "Orc Fire", "Zap Air"]);
        game.warns(&[("HEADING_ROW", "D1"), ("ROWS_HIDDEN", "E1")]);
    }
}

#[test]
fn lookups_and_balance_tables_have_their_merges_filled() {
    let kinds = Tab::new(0, "Kinds", "Kind|Colour\nimp|red\norc|").merged("B2:B3");
    let balance = Tab::new(0, "Balance", "Unit|hp\nImp|7\nOrc|").merged("B2:B3");
    for game in books(&[cards("Name|$hp\nImp|1\nOrc|1"), kinds, balance]) {
        let root = json!({"Lookups": [{"Name": "K", "SheetFile": "book"}], "Tables": [{"SheetId": "Balance"}]});
        assert_eq!(game.root(root).shown("{{{K:Kind={{Name}}:Colour}}} {{hp}}"), ["red 7", "red 7"]);
    }
}

#[test]
fn formatted_empty_rows_count_against_no_limit_and_hide_no_row_below_them() {
    let mut files = xlsx_files(&[cards("Name\nImp")]);
    let (_, tab) = files.iter_mut().find(|(path, _)| path.ends_with("sheet1.xml")).unwrap();
    let empty = |row| format!("<row r=\"{row}\"><c r=\"A{row}\" s=\"0\"/><c r=\"B{row}\" s=\"0\"/></row>");
    let last = "<row r=\"20000\"><c t='inlineStr'><is><t>Orc</t></is></c></row>".to_owned();
    let rows: String = (3..20_000).map(empty).chain([last]).chain((20_001..40_000).map(empty)).collect();
    *tab = str::from_utf8(tab).unwrap().replace("</sheetData>", &(rows + "</sheetData>")).into();
    let bytes = zip(files);
    let limits = deckpress::Limits { cells: 3, ..Default::default() };
    assert_eq!(deckpress::read_sheet("book", &bytes, None, None, &limits).unwrap().text(19_999, 0), "Orc");
    assert_eq!(workbook(bytes).shown("{{Name}}"), ["Imp", "Orc"]);
}

#[test]
fn row_index_in_a_merged_list_is_that_row_s() {
    let list =
        |source: &str| json!([{"Type": "List", "Source": "{{N}}", "Children": [{"Type": "Text", "Source": source}]}]);
    let game = sheet("G,N,Own\nx,a,1\ny,b,2\nx,c,3\nx,d,4\n").drawing("").root(json!({"MergeRows": "G"}));
    let [counted, typed] =
        ["{{RowIndex}}", "{{Own}}"].map(|source| game.clone().root(json!({"Children": list(source)})).fronts());
    assert!(counted == typed);
}
