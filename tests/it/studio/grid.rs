//! Changing a whole sheet, as the Data view does.

use serde_json::{Value, json};

use super::{TEMPLATE, game};
use crate::data::book::{Cell, Tab, xlsx};
use crate::support::TestApp;

const COUNTED: &str = r#"{"SizeMM": [30, 40], "SheetFile": "cards.csv", "Copies": "{{Count}}", "Key": "{{Name}}",
    "Children": [{"Type": "Text", "Source": "{{Name}}", "Color": "{{Ink=black}}"}]}"#;

async fn read(app: &TestApp, query: &str) -> Value {
    app.get(&format!("/projects/game/sheet?{query}")).await.json()
}

/// A change to the file as it is now. What it does not name stays in its place.
async fn change(app: &TestApp, file: &str, parts: Value) -> Value {
    let sheet = read(app, &format!("file={file}")).await;
    let all = |count: usize| (0..count).collect::<Vec<_>>();
    let mut change = json!({"file": file, "hash": sheet["hash"], "is_turned": sheet["is_turned"], "cells": [],
        "rows": all(sheet["rows"].as_array().unwrap().len()), "columns": all(sheet["width"].as_u64().unwrap() as usize)});
    change.as_object_mut().unwrap().extend(parts.as_object().unwrap().clone());
    change
}

async fn send(app: &TestApp, change: &Value) -> Value {
    app.post("/projects/game/sheet").json(change).await.json()
}

async fn save(app: &TestApp, parts: Value) -> Value {
    send(app, &change(app, "cards.csv", parts).await).await
}

async fn stored(app: &TestApp, path: &str) -> String {
    app.get(&format!("/projects/game/files/{path}")).await.text()
}

async fn project(files: &[(&str, &str)]) -> TestApp {
    let app = TestApp::start().await;
    app.put_project("game", files.iter().copied()).await;
    app
}

async fn versions(app: &TestApp) -> usize {
    app.get("/projects/game/versions").await.json()["versions"].as_array().unwrap().len()
}

/// The id and copies of each item.
async fn items(app: &TestApp) -> Vec<String> {
    let job = app.render_project("game", "outputs=items").await;
    let file = job["files"].as_array().unwrap().iter().find(|file| file["path"] == "items.json").unwrap();
    let items = app.get(file["url"].as_str().unwrap()).await.json();
    items["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| format!("{} {}", item["id"].as_str().unwrap(), item["copies"]))
        .collect()
}

fn refused_at(answer: &Value) -> Vec<Value> {
    assert_eq!(answer["outcome"], "refused", "{answer}");
    answer["refusals"].as_array().unwrap().iter().map(|refusal| refusal["at"].clone()).collect()
}

#[tokio::test]
async fn rows_and_columns_move_with_their_own_bytes() {
    let cases = [
        (
            "\u{feff}Name;Rules\r\n\"Fox\"; a \r\nOwl;\"b;\r\nc\"",
            json!({"rows": [0, 2, null, 1], "cells": [[2, 0, "Eel;"]]}),
            "\u{feff}Name;Rules\r\nOwl;\"b;\r\nc\"\r\n\"Eel;\";\r\n\"Fox\"; a ",
        ),
        (
            "Title\n\nName,Rules,Cost\nFox\nOwl, b,2\n\x1a",
            json!({"columns": [0, 2, null, 1], "cells": [[2, 2, "Art"]]}),
            "Title\n\nName,Cost,Art,Rules\nFox\nOwl,2,, b\n\x1a",
        ),
        ("Name,Note,Rules\rFox,x,a\rOwl,y,b\r", json!({"rows": [0, 2], "columns": [0, 2]}), "Name,Rules\rOwl,b\r"),
        (
            "Name,Rules\nFox,a\n```\n",
            json!({"rows": [0, 1, null], "cells": [[2, 1, "b"]]}),
            "Name,Rules\nFox,a\n,b\n```\n",
        ),
    ];
    for (before, parts, after) in cases {
        let app = game(TEMPLATE, before).await;
        assert_eq!(save(&app, parts).await["outcome"], "saved", "{before}");
        assert_eq!(app.get("/projects/game/files/cards.csv").await.body, after.as_bytes());
    }
}

#[tokio::test]
async fn a_sheet_of_one_column_gains_a_separator_and_a_turned_one_gains_a_column_for_a_card() {
    let app = game(&TEMPLATE.replace(" {{Rules}}", ""), "Name\nFox, the quick\nOwl\n").await;
    save(&app, json!({"columns": [0, null], "cells": [[0, 1, "Cost"]]})).await;
    assert_eq!(stored(&app, "cards.csv").await, "Name,Cost\n\"Fox, the quick\",\nOwl,\n");

    let app = game(&TEMPLATE.replacen('{', r#"{"Orientation": "ObjectPerColumn","#, 1), "Name,Fox\nRules,a\n").await;
    assert_eq!(read(&app, "").await["rows"], json!([["Name", "Rules"], ["Fox", "a"]]));
    save(&app, json!({"rows": [0, null, 1], "cells": [[1, 0, "Owl"]]})).await;
    assert_eq!(stored(&app, "cards.csv").await, "Name,Owl,Fox\nRules,,a\n");
}

#[tokio::test]
async fn a_change_is_made_once_and_only_on_the_file_that_was_seen() {
    let app = game(TEMPLATE, "Name,Rules\nFox,a\n").await;
    let mut mine = change(&app, "cards.csv", json!({"rows": [0, 1, null], "cells": [[2, 0, "Owl"]]})).await;
    let mut theirs = change(&app, "cards.csv", json!({"cells": [[1, 1, "b"]]})).await;
    let answer = send(&app, &mine).await;
    save(&app, json!({"rows": [0, 2, 1]})).await;

    // The same change from another tab is a second change, and is not taken for the first.
    assert_eq!(send(&app, &mine).await["outcome"], "outdated");
    (mine["is_repeated"], theirs["is_repeated"]) = (true.into(), true.into());
    assert_eq!(send(&app, &mine).await, answer);
    assert_eq!(send(&app, &theirs).await["outcome"], "outdated");
    assert_eq!(stored(&app, "cards.csv").await, "Name,Rules\nOwl,\nFox,a\n");
    let since = format!("since={}", theirs["hash"].as_str().unwrap());
    assert_eq!(read(&app, &since).await["pairs"]["rows"], json!([[0, 0], [1, 2]]));
}

#[tokio::test]
async fn a_value_that_would_fail_the_render_is_refused_at_its_cell() {
    let sheet = "Name,Count,Ink\nFox,1,red\nOwl,2,blue\n";
    let app = game(COUNTED, sheet).await;
    for (cells, refused) in [
        (json!([[1, 1, "many"], [2, 2, "green"]]), json!([[1, 1]])),
        (json!([[1, 2, "rde"], [2, 2, "rde"]]), json!([[1, 2], [2, 2]])),
        (json!([[1, 0, "Owl"]]), json!([[1, 0]])),
        (json!([[0, 2, "count"]]), json!([[0, 2]])),
    ] {
        assert_eq!(json!(refused_at(&save(&app, json!({"cells": cells})).await)), refused, "{cells}");
    }
    for parts in [json!({"rows": [1, 2]}), json!({"cells": [[9, 0, "x"]]})] {
        assert_eq!(refused_at(&save(&app, parts).await), [Value::Null]);
    }
    let hash = read(&app, "").await["hash"].clone();
    let one = json!({"file": "cards.csv", "hash": hash, "cell": "B2", "text": "many", "checked": true});
    assert_eq!(app.post("/projects/game/cells").json(&one).await.code(), "VALUE_INVALID");
    assert_eq!(stored(&app, "cards.csv").await, sheet);
}

#[tokio::test]
async fn a_sheet_with_errors_can_be_mended_one_cell_at_a_time() {
    let app = game(COUNTED, "Name,Count,Ink\nFox,few,red\nOwl,many,rde\n").await;
    for cell in [json!([1, 1, "1"]), json!([2, 1, "2"]), json!([2, 0, "Eel"]), json!([2, 2, "red"])] {
        assert_eq!(save(&app, json!({"cells": [cell]})).await["outcome"], "saved", "{cell}");
    }
    assert_eq!(items(&app).await, ["Fox 1", "Eel 2"]);
}

#[tokio::test]
async fn a_letter_that_the_encoding_lacks_is_refused_and_the_others_are_written_in_it() {
    let app = game(&TEMPLATE.replacen('{', r#"{"Encoding": "windows-1252","#, 1), b"Name,Rules\n\xc9p\xe9e,a\n").await;
    assert_eq!(refused_at(&save(&app, json!({"cells": [[1, 0, "à"], [1, 1, "Ж"]]})).await), [json!([1, 1])]);
    save(&app, json!({"rows": [0, 1, null], "cells": [[2, 0, "à"]]})).await;
    assert_eq!(app.get("/projects/game/files/cards.csv").await.body, b"Name,Rules\n\xc9p\xe9e,a\n\xe0,\n"[..]);
}

#[tokio::test]
async fn a_total_never_becomes_a_card() {
    for label in ["Total", ""] {
        let app = game(COUNTED, format!("Name,Count\nFox,1\nOwl,2\n{label},3\n")).await;
        assert_eq!(read(&app, "").await["total"], 3);
        save(&app, json!({"rows": [0, 1, 2, null, 3], "cells": [[3, 0, "Eel"], [3, 1, "9"]], "total": 4})).await;
        assert_eq!(items(&app).await, ["Fox 1", "Owl 2", "Eel 9"]);
        save(&app, json!({"rows": [0, 1, 4], "total": 2})).await;
        assert_eq!(items(&app).await, ["Fox 1"]);
    }
}

#[tokio::test]
async fn every_template_follows_a_renamed_column_in_one_version() {
    let deck = r#"{"SheetFile": "cards.csv", "HeaderRow": 2, "Language": "de", "Components": "parts.json", // {{Name}}
        "MergeRows": "OLD", "Filter": [{"OLD": ["Fox", "Owl"]}], "Key": "{{OLD}}",
        "Fields": {"card": [{"name": "OLD", "type": "text"}]},
        "Children": [{"Type": "Text", "Source": "{{OLD|upper}} Name {{Rules}} {{= repeat(OLD, 2)}}", "Condition": "{{OLD}} != Name"},
                     {"Type": "Text", "RawText": true, "Source": "{{Name}}"}, {"Type": "Label"}]}"#;
    let files = [
        ("cards.deck.json", deck),
        ("parts.json", r#"{"Label": {"Type": "Text", "Source": "{{OLD=none}}"}}"#),
        ("twin.deck.json", r#"{"SheetFile": "cards.csv", "Filter": {"Column": "OLD", "Value": "Fox"}}"#),
        (
            "other.deck.json",
            r#"{"SheetFile": "other.csv", "Lookups": [{"Name": "T", "SheetFile": "cards.csv"}],
                "Children": [{"Type": "Text", "Source": "{{{T:OLD={{Name}}:OLD}}}"}]}"#,
        ),
        ("other.csv", "Name\nFox\n"),
        ("cards.csv", "Notes\nOLD,OLD:de,Rules\nFox,Fuchs,${OLD} runs\nOwl,Eule,b\n"),
    ];
    let named = |name: &str| files.map(|(path, text)| (path, text.replace("OLD", name)));
    let app = TestApp::start().await;
    app.put_project("game", named("Name")).await;
    let before = items(&app).await;

    let answer = save(&app, json!({"cells": [[1, 0, "Hero"]]})).await;
    assert_eq!(answer["also"], json!([[1, 1, "Hero:de"], [2, 2, "${Hero} runs"]]), "{answer}");
    for (path, text) in named("Hero") {
        assert_eq!(stored(&app, path).await, text);
    }
    assert_eq!((versions(&app).await, items(&app).await), (2, before));

    save(&app, json!({"rows": [1, 2, 3]})).await;
    assert!(stored(&app, "cards.deck.json").await.contains(r#""HeaderRow": 1,"#));
}

#[tokio::test]
async fn a_template_follows_the_letters_of_columns_and_the_numbers_of_rows() {
    let deck = |skipped: &str, name: &str, count: &str| {
        let keys =
            format!(r#""HeaderRow": 0, "SkipRows": [{skipped}], "Key": "{{{{{name}}}}}", "Copies": "{{{{{count}}}}}""#);
        format!(r#"{{"SheetFile": "cards.csv", {keys}}}"#)
    };
    let app = game(&deck("1, 3", "Column A", "Column B"), "Note,9\nFox,2\nOld,5\nOwl,3\n").await;
    assert_eq!(read(&app, "").await["header"], Value::Null);
    assert_eq!(read(&app, "").await["idle"], json!([0, 2]));

    save(&app, json!({"rows": [null, 1, 2, 3], "columns": [1, 0], "cells": [[0, 0, "4"], [0, 1, "Eel"]]})).await;
    assert_eq!(stored(&app, "cards.deck.json").await, deck("3", "Column B", "Column A"));
    assert_eq!(items(&app).await, ["Eel 4", "Fox 2", "Owl 3"]);

    save(&app, json!({"rows": [2, 0], "columns": [1]})).await;
    assert_eq!(stored(&app, "cards.deck.json").await, deck("1", "Column A", "Column A (removed)"));
    save(&app, json!({"columns": [null, 0], "cells": [[1, 0, "4"]]})).await;
    assert_eq!(items(&app).await, ["Eel 4"]);
}

#[tokio::test]
async fn a_template_follows_a_header_that_is_cleared_repeated_or_has_signs() {
    let app = game(&TEMPLATE.replace("Rules", "Text (2)"), "Name,Text,Text\nFox,a,b\n").await;
    for (column, header, reference) in
        [(1, "Note", "Text"), (2, "Cost [gold]", "Cost gold"), (2, "", "Column C"), (2, "Rules", "Rules")]
    {
        assert_eq!(save(&app, json!({"cells": [[0, column, header]]})).await["outcome"], "saved", "{header}");
        assert_eq!(stored(&app, "cards.deck.json").await, TEMPLATE.replace("Rules", reference));
    }
}

#[tokio::test]
async fn two_headers_can_be_swapped() {
    let app = game(TEMPLATE, "Name,Rules\nFox,a\n").await;
    save(&app, json!({"cells": [[0, 0, "Rules"], [0, 1, "Name"]]})).await;
    assert_eq!(stored(&app, "cards.deck.json").await, TEMPLATE.replace("{{Name}} {{Rules}}", "{{Rules}} {{Name}}"));
}

#[tokio::test]
async fn a_column_that_decks_of_two_sheets_read_in_one_place_keeps_its_name() {
    let app = project(&[
        ("project.json", r#"{"Children": [{"Type": "Text", "Source": "{{Name}}"}]}"#),
        ("cards.deck.json", r#"{"SheetFile": "cards.csv"}"#),
        ("other.deck.json", r#"{"SheetFile": "other.csv"}"#),
        ("cards.csv", "Name,Note\nFox,a\n"),
        ("other.csv", "Name\nOwl\n"),
    ])
    .await;
    assert_eq!(read(&app, "").await["uses"][0]["decks"], json!(["cards"]));
    assert_eq!(read(&app, "").await["uses"][1]["decks"], json!([]));
    assert_eq!(refused_at(&save(&app, json!({"cells": [[0, 0, "Hero"]]})).await), [json!([0, 0])]);
    assert_eq!(versions(&app).await, 1);
}

#[tokio::test]
async fn a_tab_becomes_a_csv_with_the_same_cards() {
    let cards = Tab::new(0, "My cards", "Name|Rules|Kind|Art\nFox||beast|\nOwl|Hidden|beast|\nEel|Swims, \"fast\"||");
    let cards = cards.merged("C3:C4").with("B2", Cell::Runs(vec![("", "Runs "), ("b", "fast")]));
    let cards = Tab { hidden_rows: vec![2], ..cards.picture("D2", [255, 0, 0]) };
    let costs = Tab::new(1, "Costs", "Kind|Cost\nbeast|2");
    let deck = r#"{"SheetFile": "data/book.xlsx", "SheetId": "My cards", "HiddenRows": "Skip",
        "Lookups": [{"Name": "T", "SheetId": "Costs"}],
        "Children": [{"Type": "Text", "Source": "{{Name}} {{Rules}} {{{T:Kind={{Kind}}:Cost}}}"},
                     {"Type": "Image", "Source": "{{Art}}"}]}"#;
    let app = TestApp::start().await;
    app.put_project("game", [("cards.deck.json", deck.into()), ("data/book.xlsx", xlsx(&[cards, costs]))]).await;
    let before = items(&app).await;

    let mut request = json!({"file": "data/book.xlsx", "tab": "My cards"});
    let plan = app.post("/projects/game/sheet/csv").json(&request).await.json();
    let notes = plan["notes"].to_string();
    assert!(["Formulas", "Pictures", "Hidden rows", "Bold"].iter().all(|word| notes.contains(word)), "{plan}");
    assert!(!notes.contains("look different"), "{notes}");
    assert_eq!((&plan["path"], versions(&app).await), (&json!("data/my-cards.csv"), 1));

    request["path"] = plan["path"].clone();
    for _ in 0..2 {
        assert_eq!(app.post("/projects/game/sheet/csv").json(&request).await.json()["path"], plan["path"]);
    }
    let sheet = read(&app, "").await;
    assert_eq!((&sheet["file"], &sheet["rows"][1][1]), (&plan["path"], &json!("Runs <b>fast</b>")));
    assert_eq!((versions(&app).await, items(&app).await), (2, before));
}
