//! The keys of the Root that choose, count, filter and merge rows.

use serde_json::{Value, json};

use super::{Game, card_showing, each, faces, manifest, sheet};
use crate::support::TestApp;

const SETS: &str = "Name,Set,Cost\nImp,Core,1\nOrc,Promo,2\nElf,Core,2\nAnt,Extra,1\n";
const ABILITIES: &str = "Hero,Ability,Class\nAda,Dash,Rogue\nBo,Heal,Monk\nAda,Hide,\n,Rest,\nAda,Stab,\n,Wait,\n";

fn inline(rows: Value) -> Game {
    sheet("").root(json!({"SheetFile": null, "Rows": rows}))
}

#[test]
fn the_headers_of_sheet_file_are_references_in_child_elements() {
    assert_eq!(
        faces(&sheet("Name\nImp\nOrc\n").drawing("{{Name}}").render(), "front"),
        ["Imp", "Orc"].map(card_showing)
    );
}

#[test]
fn csv_file_is_an_alternative_to_sheet_file_and_not_an_addition() {
    let both = sheet(SETS).file("more.tsv", "Name\nBat, large\n").root(json!({"CsvFile": "more.tsv"}));
    assert_eq!(both.clone().root(json!({"SheetFile": null})).shown("{{Name}}"), ["Bat, large"]);
    both.fails("KEY_CONFLICT", None);
}

#[test]
fn a_deck_s_own_rows_win_over_the_project_s_sheet() {
    let game = inline(json!([{"Name": "Bat"}])).file("project.json", r#"{"SheetFile": "cards.csv"}"#);
    assert_eq!(game.shown("{{Name}}"), ["Bat"]);
}

#[test]
fn a_missing_sheet_is_named_with_the_nearest_file() {
    let fault = sheet(SETS).root(json!({"SheetFile": "card.csv"})).fails("FILE_MISSING", None);
    assert_eq!(
        (fault.place.pointer.as_deref(), fault.hint.as_deref()),
        (Some("/SheetFile"), Some("Did you mean \"cards.csv\"?"))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_csv_url_is_fetched_at_each_render() {
    let count = std::sync::Arc::new(std::sync::atomic::AtomicU32::new(1));
    let answer =
        move || std::future::ready(format!("Name\nv{}\n", count.fetch_add(1, std::sync::atomic::Ordering::SeqCst)));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/cards.csv", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, axum::Router::new().route("/cards.csv", axum::routing::get(answer))).into_future(),
    );
    let app = TestApp::with(|settings| settings.fetch.allow_hosts = vec!["127.0.0.1".into()]).await;
    for (key, name) in [("SheetFile", "v1"), ("CsvFile", "v2")] {
        let job = app.post("/render?outputs=items&wait=60").json(&json!({key: url})).await.succeeded();
        let items = app.get(&format!("/jobs/{}/files/items.json", job["id"].as_str().unwrap())).await.json();
        assert_eq!(each(&items, "/name"), json!([name]));
    }
}

#[test]
fn csv_separator_overrides_what_the_file_looks_like() {
    let game = |text: &str, separator| sheet(text).root(json!({"CsvSeparator": separator}));
    assert_eq!(game("A,B;C\n1,2;3\n", ";").shown("{{A,B}}"), ["1,2"]);
    assert_eq!(game("A,B;C\n1,2;3\n", ",").shown("{{B;C}}"), ["2;3"]);
    for tab in ["\t", "\\t"] {
        assert_eq!(game("A\tB\n1\t2\n", tab).shown("{{B}}"), ["2"]);
    }
    assert_eq!(game(SETS, ";;").fails("VALUE_INVALID", None).place.pointer.as_deref(), Some("/CsvSeparator"));
}

#[test]
fn inline_rows_are_cells_and_no_data_is_one_card() {
    let game =
        inline(json!([{"Name": "Imp", "Cost": 1.5, "Icons": ["a", "b"]}, {"name": "Orc", "Rare": true, "Cost": null}]));
    assert_eq!(game.shown("{{Name}}|{{Cost}}|{{Icons}}|{{Rare}}"), ["Imp|1.5|a, b|", "Orc|||true"]);
    assert_eq!(inline(Value::Null).each("/id"), json!(["cards-d1-r1-v1"]));
    inline(json!([])).fails("SHEET_EMPTY", None);
    assert_eq!(
        inline(json!([{"A": {"b": 1}}])).fails("VALUE_INVALID", None).place.pointer.as_deref(),
        Some("/Rows/0/A")
    );
}

#[test]
fn object_per_column_reads_the_sheet_turned_and_keeps_its_addresses() {
    let turned = |csv| sheet(csv).root(json!({"Orientation": "ObjectPerColumn", "Copies": "{{N}}"}));
    assert_eq!(turned("Name,Imp,Orc\nN,1,2\n").shown("{{Name}}{{N}}"), ["Imp1", "Orc2"]);
    turned("Name,Imp,Orc\nN,1,x\n").fails("VALUE_INVALID", "C2");
}

#[test]
fn copies_is_1_by_default_and_above_that_a_suffix_of_the_file() {
    let fronts =
        |copies| sheet("Name\nImp\n").drawing("").root(json!({"Output": "{{Name}}", "Copies": copies})).each("/front");
    assert_eq!(fronts(Value::Null), json!(["cards/Imp.png"]));
    assert_eq!(fronts(json!(1)), json!(["cards/Imp.png"]));
    assert_eq!(fronts(json!(3)), json!(["cards/Imp-x3.png"]));
}

#[test]
fn a_blank_count_is_1_and_0_drops_the_item() {
    let game = sheet("Name,Qty\nImp,2\nOrc,0\nElf,\nAnt,3.0\n").root(json!({"Copies": "{{Qty}}"}));
    let rendered = game.render();
    assert_eq!(each(&manifest(&rendered), "/copies"), json!([2, 1, 3]));
    assert_eq!((rendered.outcome.stats.items, rendered.outcome.stats.copies), (3, 6));
    let numbered = game.drawing("{{RowIndex}} {{ItemIndex}}/{{ItemCount}}").render();
    assert!(faces(&numbered, "front") == ["1 1/3", "3 2/3", "4 3/3"].map(card_showing));
}

#[test]
fn every_wrong_count_is_reported_at_its_cell() {
    let errors = sheet("N\n-1\n1.5\nlots\n2000000\n").root(json!({"Copies": "{{N}}"})).errors();
    let expected =
        [("VALUE_INVALID", "A2"), ("VALUE_INVALID", "A3"), ("VALUE_INVALID", "A4"), ("LIMIT_EXCEEDED", "A5")];
    assert_eq!(super::places(&errors), expected.map(|(code, cell)| (code, Some(cell))));
}

#[test]
fn a_sum_under_the_counts_is_not_a_card() {
    let game = |last| sheet(format!("Name,N\nImp,2\nOrc,3\n{last}\n")).root(json!({"Copies": "{{N}}"}));
    // A sum is too small when it is stale, or leaves out blank counts.
    for total in ["Total:,5", ",5", "Total,4"] {
        assert_eq!(game(total).each("/copies"), json!([2, 3]));
        game(total).warns(&[("TOTAL_ROW", "A4")]);
    }
    assert_eq!(game("Total War,5").each("/copies"), json!([2, 3, 5]));
    assert_eq!(game("Total,2").each("/copies"), json!([2, 3, 2]));
}

#[test]
fn all_counts_0_is_a_clear_error() {
    for game in [sheet("Name,N\nImp,0\nOrc,0\n").root(json!({"Copies": "{{N}}"})), sheet("card_bbox,title\n0,Imp\n")] {
        assert!(game.fails("NO_ITEMS", None).message.contains("All counts are 0"));
    }
}

#[test]
fn a_count_column_that_copies_does_not_read_is_pointed_out() {
    for header in ["Count", "qty", "QUANTITY", "Copies"] {
        let game = sheet(format!("Name,{header}\nImp,2\n"));
        game.warns(&[("COPIES_UNBOUND", "B1")]);
        game.root(json!({"Copies": 1})).warns(&[]);
    }
}

#[test]
fn a_filter_in_any_form_keeps_the_rows_whose_column_matches() {
    let forms = [json!([{"Set": "Core"}]), json!([{"Column": "Set", "Value": "Core"}]), json!({"set": "core"})];
    for filter in forms {
        assert_eq!(sheet(SETS).root(json!({"Filter": filter})).shown("{{Name}}{{RowIndex}}"), ["Imp1", "Elf3"]);
    }
}

#[test]
fn filter_columns_combine_with_and_and_values_with_or() {
    for filter in
        [json!([{"Set": "Core"}, {"Set": "Promo"}, {"Cost": 2}]), json!({"Set": ["Core", "Promo"], "Cost": "2.0"})]
    {
        assert_eq!(sheet(SETS).root(json!({"Filter": filter})).each("/name"), json!(["Orc", "Elf"]));
    }
}

#[test]
fn a_filter_that_matches_nothing_names_the_cause() {
    let filtered = |filter| sheet(SETS).root(json!({"Filter": filter}));
    assert_eq!(filtered(json!({"Set": "Cor"})).fails("FILTER_EMPTY", None).hint.unwrap(), "Did you mean \"Core\"?");
    assert_eq!(filtered(json!({"Sets": "Core"})).fails("COLUMN_UNKNOWN", None).hint.unwrap(), "Did you mean \"Set\"?");
    assert_eq!(sheet(SETS).filter("Set", "Promo").filter("Cost", "1").errors()[0].code.as_str(), "FILTER_EMPTY");
}

#[test]
fn a_run_s_filter_narrows_the_template_s_and_changes_no_number() {
    let game = sheet(SETS).root(json!({"Filter": {"Set": "Core"}})).filter("Cost", "2");
    let numbered = game.clone().drawing("{{RowIndex}} {{ItemIndex}}/{{ItemCount}}").render();
    assert!(faces(&numbered, "front") == [card_showing("3 2/2")]);
    let two_decks = game.file("other.deck.json", r#"{"Rows": [{"Name": "Coin"}]}"#);
    assert_eq!(two_decks.each("/id"), json!(["cards-d1-r3-v1"]));
}

#[test]
fn rows_with_one_key_merge_though_apart_and_a_blank_key_merges_with_nothing() {
    let game = sheet(ABILITIES).root(json!({"MergeRows": "Hero"}));
    assert_eq!(game.shown("{{Hero}}:{{Ability}}"), ["Ada:Dash", "Bo:Heal", ":Rest", ":Wait"]);
    game.root(json!({"MergeRows": "Heros"})).fails("COLUMN_UNKNOWN", None);
}

/// The first cards of a deck whose List shows each merged row, and those of one that lists the same words from a cell.
fn listed(keys: Value, expected: &str) -> [Vec<bytes::Bytes>; 2] {
    let list = |inner| json!({"Children": [{"Type": "List", "Source": "{{Ability}}", "Children": [{"Type": "Text", "Source": inner}]}]});
    let merged = sheet(ABILITIES).drawing("").root(list("{{Ability}}{{Class}}")).root(keys).filter("Hero", "Ada");
    [merged, sheet(expected).drawing("").root(list("{{ListValue}}"))].map(|game| faces(&game.render(), "front"))
}

#[test]
fn a_list_repeats_for_each_merged_row_and_reads_that_row() {
    let [merged, expected] = listed(json!({"MergeRows": "Hero"}), "Ability\n\"DashRogue,Hide,Stab\"\n");
    assert!(merged == expected);
}

#[test]
fn rows_past_merge_rows_max_make_further_cards() {
    let keys = json!({"MergeRows": "Hero", "MergeRowsMax": 2});
    let [merged, expected] = listed(keys.clone(), "Ability\n\"DashRogue,Hide\"\nStab\n");
    assert!(merged == expected);
    let game = sheet(ABILITIES).root(keys).root(json!({"Key": "{{Hero}}", "MergeRowsMax": 1})).filter("Hero", "Ada");
    assert_eq!(game.each("/id"), json!(["Ada", "Ada-2", "Ada-3"]));
    assert_eq!(game.shown("{{Class}} {{Ability}}"), ["Rogue Dash", "Rogue Hide", "Rogue Stab"]);
    game.clone().root(json!({"MergeRowsMax": 0})).fails("VALUE_INVALID", None);
    game.root(json!({"MergeRows": null})).fails("VALUE_INVALID", None);
}
