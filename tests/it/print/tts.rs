//! Tabletop Simulator's saved objects, read as the game reads them.

use std::collections::{HashMap, HashSet};

use deckpress::{Options, OutputKind};
use image::{ColorType, GenericImageView, RgbImage};
use serde_json::{Value, json};

use super::cards::{Game, Made, back, css, deck, front, one_without_a_back, only, two_sided};
use super::reader::{BLACK, Rgb};
use crate::support::TestApp;

const BASE: &str = "https://example.com/my%20game/";

fn export(game: &Game) -> (Made, Vec<Value>) {
    let options = Options { base_url: Some("https://example.com/my game".into()), ..only(OutputKind::Tts) };
    let made = game.try_with(&options).unwrap_or_else(|faults| panic!("{faults}"));
    let objects = made.json("tts/saved-object.json")["ObjectStates"].as_array().unwrap().clone();
    (made, objects)
}

fn load(made: &Made, url: &Value) -> image::DynamicImage {
    made.image(&format!("tts/{}", url.as_str().unwrap().strip_prefix(BASE).unwrap()))
}

/// The colour of each card's front and back, in the deck's order. Every pixel along a cell's edge must have it.
fn dealt(made: &Made, pile: &Value) -> Vec<[Rgb; 2]> {
    let cards = pile["ContainedObjects"].as_array().cloned().unwrap_or_else(|| vec![pile.clone()]);
    if pile["Name"] == "Deck" {
        assert_eq!(pile["DeckIDs"], cards.iter().map(|card| card["CardID"].clone()).collect::<Value>());
    }
    let mut images: HashMap<String, RgbImage> = HashMap::new();
    let colors = cards.iter().map(|card| {
        let id = card["CardID"].as_u64().unwrap() as u32;
        let sheet = &pile["CustomDeck"][(id / 100).to_string()];
        let [columns, rows] = ["NumWidth", "NumHeight"].map(|key| sheet[key].as_u64().unwrap() as u32);
        assert!(columns <= 10 && rows <= 7 && id % 100 < columns * rows && sheet["BackIsHidden"] == true);
        [("FaceURL", true), ("BackURL", sheet["UniqueBack"] == true)].map(|(key, is_grid)| {
            let image = images.entry(sheet[key].to_string()).or_insert_with(|| {
                let image = load(made, &sheet[key]);
                assert!(image.color() == ColorType::Rgb8 && image.width().max(image.height()) <= 4096);
                image.into_rgb8()
            });
            let (columns, rows, cell) = if is_grid { (columns, rows, id % 100) } else { (1, 1, 0) };
            assert_eq!((image.width() % columns, image.height() % rows), (0, 0));
            let (width, height) = (image.width() / columns, image.height() / rows);
            let cell = image.view(cell % columns * width, cell / columns * height, width, height);
            let level = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
            let edge = level.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)]));
            let colors: HashSet<Rgb> = edge.map(|(x, y)| cell.get_pixel(x, y).0).collect();
            assert_eq!(colors.len(), 1, "card {id} has a seam: {colors:?}");
            colors.into_iter().next().unwrap()
        })
    });
    colors.collect()
}

#[test]
fn every_card_id_points_to_its_own_picture_in_decks_around_a_full_sheet() {
    for count in [1, 69, 70, 71, 140] {
        // At this resolution a card is 29.8 x 41.6 pixels, which a cell must round.
        let (made, objects) = export(&Game::of(two_sided(count, json!({"OutputDPI": 12}))));
        assert_eq!(objects.len(), 1);
        assert_eq!(objects[0]["Name"], if count == 1 { "Card" } else { "Deck" });
        assert_eq!(objects[0]["CustomDeck"].as_object().unwrap().len(), count.div_ceil(70));
        assert_eq!(dealt(&made, &objects[0]), (0..count).map(|card| [front(card), back(card)]).collect::<Vec<_>>());
        assert!(made.warnings.is_empty());
    }
}

#[test]
fn large_faces_take_more_sheets_and_are_shrunk_only_when_one_alone_is_too_large() {
    for (height_mm, cell_px, sheets) in [(1500, 1500, 1), (3000, 3000, 2), (4500, 4096, 2)] {
        let (made, objects) = export(&Game::of(deck(11, json!({"SizeMM": [20, height_mm]}))));
        let sheet = &objects[0]["CustomDeck"]["1"];
        assert_eq!(u64::from(load(&made, &sheet["FaceURL"]).height()), cell_px * sheet["NumHeight"].as_u64().unwrap());
        assert_eq!(objects[0]["CustomDeck"].as_object().unwrap().len(), sheets);
        assert_eq!(objects[0]["SidewaysCard"], false);
    }
}

#[test]
fn a_landscape_card_is_a_sideways_one_whose_cells_are_turned_clockwise() {
    let (made, objects) = export(&Game::of(two_sided(2, json!({"SizeMM": [88, 63]}))));
    let pile = &objects[0];
    assert_eq!([&pile["SidewaysCard"], &pile["ContainedObjects"][0]["SidewaysCard"]], [true, true]);
    assert_eq!(pile["Transform"]["scaleX"], 1.0, "it is as large as a poker card");
    assert_eq!(dealt(&made, pile), [0, 1].map(|card| [front(card), back(card)]));
    for side in ["FaceURL", "BackURL"] {
        let sheet = load(&made, &pile["CustomDeck"]["1"][side]).into_rgb8();
        // The square at the design's top left is now at the cell's top right.
        assert_eq!((sheet.dimensions(), sheet.get_pixel(63 - 7, 7).0), ((2 * 63, 88), BLACK));
    }
}

#[test]
fn copies_repeat_an_id_and_decks_share_no_sheet_number_or_guid() {
    let shared_back = json!({"Copies": 2, "Back": {"Children": [{"Type": "Rectangle", "FillColor": css(back(5))}]}});
    let (made, objects) = export(&Game::of(deck(2, shared_back)).deck("more", deck(2, json!({}))));
    assert_eq!([&objects[0]["DeckIDs"], &objects[1]["DeckIDs"]], [&json!([100, 100, 101, 101]), &json!([200, 201])]);
    assert_eq!(objects[0]["CustomDeck"]["1"]["UniqueBack"], false);
    assert_eq!(dealt(&made, &objects[0]), [0, 0, 1, 1].map(|card| [front(card), back(5)]));
    let plain = dealt(&made, &objects[1]);
    assert!(plain[0][1] == plain[1][1] && plain[0][1] != plain[0][0], "a deck with no back gets a plain one");

    let all = objects.iter().flat_map(|pile| pile["ContainedObjects"].as_array().unwrap()).chain(&objects);
    assert_eq!(all.map(|object| object["GUID"].as_str().unwrap()).collect::<HashSet<_>>().len(), 8);
}

#[test]
fn a_card_with_no_back_moves_no_other_back() {
    let (made, objects) = export(&Game::of(one_without_a_back(json!({}))));
    let cards = dealt(&made, &objects[0]);
    assert_eq!([cards[0], cards[2]], [[front(0), back(0)], [front(2), back(2)]]);
    assert!(![front(1), back(0), back(2)].contains(&cards[1][1]));
}

#[test]
fn tiles_and_tokens_are_objects_of_their_own_with_their_game_data() {
    let piece = |kind, shape| {
        let row = json!({"Name": "Moor", "$type": kind, "$tags": "land wet", "$cost": "2", "Front": css(front(0)), "Rear": css(back(0))});
        let patterns = json!({"Nickname": "{{Name}} ({{cost}})", "Description": "Costs {{cost}}"});
        export(&Game::of(two_sided(
            0,
            json!({"Rows": [row], "SizeMM": [40, 40], "Shape": shape, "Copies": 2, "Tts": patterns}),
        )))
    };
    for (shape, number) in [("Rectangle", 0), ("Hex", 1), ("Circle", 2)] {
        let (made, objects) = piece("tile", shape);
        let (tile, image) = (&objects[0], &objects[0]["CustomImage"]);
        assert_eq!(
            (objects.len(), &tile["Name"], &image["CustomTile"]["Type"]),
            (2, &json!("Custom_Tile"), &json!(number))
        );
        let sides =
            ["ImageURL", "ImageSecondaryURL"].map(|key| load(&made, &image[key]).into_rgb8().get_pixel(20, 20).0);
        assert_eq!(sides, [front(0), back(0)]);
        assert_eq!(
            [&tile["Nickname"], &tile["Description"], &tile["Tags"]],
            [&json!("Moor (2)"), &json!("Costs 2"), &json!(["land", "wet"])]
        );
        assert_eq!(serde_json::from_str::<Value>(tile["GMNotes"].as_str().unwrap()).unwrap()["properties"]["cost"], 2);
    }
    let (made, objects) = piece("token", "Circle");
    assert_eq!(objects[0]["Name"], "Custom_Token");
    assert_eq!(
        load(&made, &objects[0]["CustomImage"]["ImageURL"]).get_pixel(0, 0)[3],
        0,
        "the game cuts it by its alpha"
    );
}

#[test]
fn an_image_gets_a_new_url_exactly_when_it_changes() {
    let urls = |template| {
        let sheet = export(&Game::of(template)).1[0]["CustomDeck"]["1"].clone();
        (sheet["FaceURL"].clone(), sheet["BackURL"].clone())
    };
    let (before, after) = (urls(deck(2, json!({}))), urls(deck(2, json!({"Children": super::cards::face("Rear")}))));
    assert!(before.0 != after.0 && before.1 == after.1);
}

#[test]
fn urls_that_others_cannot_open_are_reported_with_the_folder_to_upload() {
    let game = Game::of(deck(1, json!({})));
    let with_base =
        |base: Option<&str>| game.try_with(&Options { base_url: base.map(str::to_owned), ..only(OutputKind::Tts) });
    for base in [None, Some("http://localhost:8080/x"), Some("http://127.0.0.1/"), Some("file:///games/")] {
        let made = with_base(base).unwrap();
        assert_eq!(made.codes(), ["TTS_URL_LOCAL"], "{base:?}");
        assert!(made.warnings[0].message.contains("tts/"));
    }
    assert_eq!(with_base(Some("example.com/game")).err().unwrap()[0].code.as_str(), "OPTION_INVALID");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stored_project_s_sheets_are_published_and_a_one_off_job_s_are_not() {
    let (app, template) = (TestApp::start().await, two_sided(2, json!({})));
    let face_url = async |job: Value| {
        let saved = app.get(&format!("/jobs/{}/files/tts/saved-object.json", job["id"].as_str().unwrap())).await.json();
        assert_eq!(job["diagnostics"][0]["code"], "TTS_URL_LOCAL");
        saved["ObjectStates"][0]["CustomDeck"]["1"]["FaceURL"].as_str().unwrap().to_owned()
    };
    app.put_project("game", [("cards.deck.json", template.to_string())]).await;
    let url = face_url(app.render_project("game", "outputs=tts").await).await;
    let sheet = image::load_from_memory(&app.get(url.strip_prefix(&app.url).unwrap()).await.body).unwrap().into_rgb8();
    assert_eq!([sheet.get_pixel(30, 40).0, sheet.get_pixel(93, 40).0], [front(0), front(1)]);

    let one_off = app.post("/render?outputs=tts&wait=60").json(&template).await.succeeded();
    assert!(face_url(one_off).await.starts_with("tts/"));
}
