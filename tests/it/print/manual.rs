//! The manual's examples work.

use deckpress::Options;
use serde_json::{Value, json};

use super::cards::{Game, css, front, two_sided};

#[test]
fn every_json_example_renders_without_a_warning() {
    let pages = [
        (include_str!("../../../docs/printing.md"), "print.pdf"),
        (include_str!("../../../docs/vendors.md"), "drivethru/cards/001back.jpg"),
        (include_str!("../../../docs/tabletops.md"), "foundry/cards.json"),
        (include_str!("../../../docs/tabletops-tts.md"), "tts/saved-object.json"),
    ];
    let row = json!({"Name": "Orc", "Cost": 2, "Rules": "Rush", "Front": css(front(0)), "Rear": css(front(1))});
    let options = Options { strict: true, base_url: Some("https://example.com/".into()), ..Options::default() };
    for (page, path) in pages {
        let examples: Vec<&str> = page.split("```json").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let mut root: Value = serde_json::from_str(example).unwrap();
            root["Rows"] = json!([row]);
            let made =
                Game::of(two_sided(0, root)).try_with(&options).unwrap_or_else(|faults| panic!("{example}: {faults}"));
            assert!(!made.file(path).is_empty());
        }
    }
}
