//! What the gallery lists, and its thumbnails.

use serde_json::{Value, json};

use super::{TEMPLATE, game};
use crate::support::TestApp;

async fn render(app: &TestApp) -> String {
    app.render_project("game", "").await["id"].as_str().unwrap().to_owned()
}

async fn names(app: &TestApp, job: &str, query: &str, key: &str) -> Value {
    let page = app.get(&format!("/jobs/{job}/cards?limit=9&{query}")).await.json();
    page["entries"].as_array().unwrap().iter().map(|entry| entry[key]["name"].clone()).collect()
}

#[tokio::test]
async fn every_card_with_a_warning_is_flagged_though_the_diagnostics_fold_them() {
    let template = TEMPLATE.replace(r#"{"Type": "Text""#, r#"{"Type": "Image", "Source": "{{Art}}"}, {"Type": "Text""#);
    let app = game(&template, "Name,Rules,Art\nFox,a,lost\nOwl,b,\nEel,c,lost\n").await;
    let job = render(&app).await;
    assert_eq!(names(&app, &job, "warned=true", "now").await, json!(["Fox", "Eel"]));
    assert_eq!(names(&app, &job, "warned=true&q=EEL", "now").await, json!(["Eel"]));
}

#[tokio::test]
async fn a_card_that_items_json_leaves_out_is_listed_too() {
    let app = game(TEMPLATE, "$id,Name,Rules\nfox,Fox,a\n,Rules card,b\n").await;
    let job = render(&app).await;
    let page = app.get(&format!("/jobs/{job}/cards?limit=9")).await.json();
    let card = &page["entries"][1]["now"];
    assert_eq!((&page["total"], &card["name"]), (&json!(2), &json!("Rules card")));
    let address =
        format!("/projects/game/thumbnail?deck=cards&item={}&side=front&size=20", card["id"].as_str().unwrap());
    assert_eq!(image::load_from_memory(&app.get(&address).await.body).unwrap().height(), 20);
}

#[tokio::test]
async fn a_comparison_goes_by_looks_and_pairs_each_card_with_its_earlier_self() {
    let app = game(TEMPLATE, "Name,Rules,Note\nFox,runs,\nOwl,hoots,\nEel,swims,\n").await;
    let printed = render(&app).await;
    let sheet = "Name,Rules,Note\nBee,stings,new\nOwl,hoots,unseen\nFox,hides,\n";
    app.put("/projects/game/files/cards.csv").body(sheet).await;
    let (job, since) = (render(&app).await, format!("since={printed}"));
    assert_eq!(names(&app, &job, &since, "now").await, json!(["Bee", "Fox", null]));
    assert_eq!(names(&app, &job, &since, "before").await, json!([null, "Fox", "Eel"]));
    let page = app.get(&format!("/jobs/{job}/cards?{since}")).await.json();
    assert_eq!((&page["to_print"], &page["to_discard"]), (&json!(2), &json!(2)));

    app.put("/projects/game/files/cards.deck.json").body(TEMPLATE.replacen('{', r#"{"Background": "red","#, 1)).await;
    let restyled = render(&app).await;
    assert_eq!(names(&app, &restyled, &format!("since={job}"), "now").await, json!(["Bee", "Owl", "Fox"]));
}

#[tokio::test]
async fn a_thumbnail_keeps_the_pieces_shape_and_is_never_enlarged() {
    for (shape, kind) in [("Rectangle", "image/jpeg"), ("Circle", "image/png")] {
        let template = json!({"SizeMM": [25.4, 50.8], "OutputDPI": 40, "Shape": shape, "Background": "blue"});
        let app = game(&template.to_string(), "").await;
        let job = render(&app).await;
        for (size, wanted) in [(40, (20, 40)), (5000, (40, 80))] {
            let reply = app.get(&format!("/jobs/{job}/thumbnails/cards/image1.png?size={size}")).await;
            let picture = image::load_from_memory(&reply.body).unwrap().into_rgba8();
            assert_eq!((reply.header("content-type"), picture.dimensions()), (kind, wanted));
            assert!(picture.get_pixel(wanted.0 / 2, wanted.1 / 2)[2] > 245);
            assert_eq!(picture.get_pixel(0, 0)[3] == 0, shape == "Circle");
        }
        assert_eq!(app.get(&format!("/jobs/{job}/thumbnails/print.pdf?size=9")).await.status, 404);
    }
}
