//! Screentop, PlayingCards.io and Foundry.

use deckpress::{Options, OutputKind};
use serde_json::{Value, json};

use super::cards::{Game, Made, back, css, deck, front, one_without_a_back, only, two_sided};
use super::reader::Rgb;

fn middle(made: &Made, path: &str) -> Rgb {
    made.image(path).into_rgb8().get_pixel(30, 40).0
}

#[test]
fn screentop_lists_each_item_s_cells_from_1() {
    // At 1400 x 1400 pixels a sheet holds four faces, so five faces take two.
    let made = Game::of(one_without_a_back(json!({"SizeMM": [1400, 1400]}))).make(OutputKind::Screentop);
    let listed = &made.json("screentop/screentop.json")["decks"][0];
    let sheets = listed["sheets"].as_array().unwrap();
    assert_eq!(
        sheets.iter().map(|sheet| json!([sheet["columns"], sheet["rows"]])).collect::<Value>(),
        json!([[2, 2], [1, 1]])
    );
    let images: Vec<_> = sheets
        .iter()
        .map(|sheet| made.image(&format!("screentop/{}", sheet["file"].as_str().unwrap())).into_rgb8())
        .collect();
    let color = |place: &Value| {
        let cell = place["cell"].as_u64()? as u32 - 1;
        let sheet = sheets.iter().position(|sheet| sheet["file"] == place["file"]).unwrap();
        Some(images[sheet].get_pixel(cell % 2 * 1400, cell / 2 * 1400).0)
    };
    let colors: Vec<_> = listed["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| (color(&item["front"]).unwrap(), color(&item["back"])))
        .collect();
    assert_eq!(colors, [(front(0), Some(back(0))), (front(1), None), (front(2), Some(back(2)))]);
}

fn playing_cards(template: Value) -> (Made, Vec<Vec<String>>) {
    let options =
        Options { base_url: Some("https://example.com/playingcards/".into()), ..only(OutputKind::PlayingCards) };
    let made = Game::of(template).try_with(&options).unwrap();
    let table = csv::ReaderBuilder::new().has_headers(false).from_reader(&made.file("playingcards/cards.csv")[..]);
    let rows = table.into_deserialize().map(Result::unwrap).collect();
    (made, rows)
}

fn path(url: &str) -> &str {
    url.trim().strip_prefix("https://example.com/").unwrap()
}

#[test]
fn playing_cards_gets_a_csv_whose_text_stays_text() {
    let row = |id, name, n| json!({"$id": id, "Name": name, "Front": css(front(n)), "Rear": css(back(0))});
    let (made, rows) = playing_cards(two_sided(
        0,
        json!({"Rows": [row("orc", "Orc, \"big\"", 0), row("sum", "=1+1", 1)], "Copies": 3}),
    ));
    assert_eq!(rows[0], ["image", "label", "item-count", "item-key"]);
    assert_eq!([&rows[1][1..], &rows[2][1..]], [["Orc, \"big\"", "3", "orc"], ["'=1+1", "3", "sum"]]);
    assert_eq!([1, 2].map(|row| middle(&made, path(&rows[row][0]))), [front(0), front(1)]);
    assert_eq!(middle(&made, path(str::from_utf8(made.file("playingcards/cards.back.txt")).unwrap())), back(0));
}

#[test]
fn playing_cards_gets_a_column_of_backs_when_they_differ() {
    let (made, rows) = playing_cards(two_sided(2, json!({})));
    assert_eq!(rows[0][4], "back");
    assert_eq!([1, 2].map(|row| middle(&made, path(&rows[row][4]))), [back(0), back(1)]);
}

#[test]
fn foundry_repeats_copies_and_escapes_descriptions() {
    let row =
        json!({"Name": "Ace", "$suit": "spades", "$value": "14", "Rules": "HP < 3 & <script>", "Front": css(front(0))});
    let root = json!({"Rows": [row], "Copies": 2, "Tts": {"Description": "{{Rules}}"}});
    let made = Game::of(deck(0, root)).make(OutputKind::Foundry);
    let stack = made.json("foundry/cards.json");
    assert_eq!((&stack["name"], &stack["type"]), (&json!("cards"), &json!("deck")));
    assert_eq!(stack["cards"].as_array().unwrap().len(), 2);
    let card = &stack["cards"][1];
    assert_eq!(
        json!([card["name"], card["suit"], card["value"], card["back"]["name"]]),
        json!(["Ace", "spades", 14, "cards"])
    );
    assert_eq!(card["faces"][0]["text"], "<p>HP &lt; 3 &amp; &lt;script&gt;</p>");
    assert_eq!(middle(&made, card["faces"][0]["img"].as_str().unwrap()), front(0));
    assert_ne!(middle(&made, card["back"]["img"].as_str().unwrap()), front(0));
    assert!(made.warnings.is_empty());
}
