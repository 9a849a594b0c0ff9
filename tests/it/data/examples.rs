//! The example games and the examples in the manual.

use std::path::Path;

use deckpress::{Options, OutputKind};
use serde_json::{Value, json};

use super::{each, manifest, sheet};
use crate::support::{project, render};

/// The `items.json` of an example that is drawn without a warning, checked against the schema.
fn example(name: &str, filter: &[(&str, &str)]) -> Value {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name);
    let paths =
        walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let files = paths.map(|path| {
        (path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/"), std::fs::read(&path).unwrap())
    });
    let filter = filter.iter().map(|&(column, value)| (column.into(), value.into())).collect();
    let options =
        Options { outputs: vec![OutputKind::Png], dpi: Some(20.0), strict: true, filter, ..Options::default() };
    let items = manifest(&render(&project(files), &options).unwrap());
    jsonschema::validate(&deckpress::items_schema(), &items).unwrap();
    items
}

#[test]
fn the_playing_cards_have_every_rank_of_a_suit() {
    let hearts = example("playing-cards", &[("$suit", "hearts")]);
    assert_eq!(each(&hearts, "/properties/strength"), (1..=13).collect::<Value>());
    assert_eq!(
        (&hearts["items"][12]["id"], &hearts["items"][12]["tags"]),
        (&json!("king-hearts"), &json!(["court", "royal"]))
    );
}

#[test]
fn the_ships_have_the_numbers_of_the_balance_table() {
    let ships = example("balance", &[]);
    assert_eq!(each(&ships, "/properties/cost"), json!([1, 3, 4, 5, 7, 9]));
    assert_eq!(each(&ships, "/components/Hull/Shield"), json!([0, 0, 2, 1, 3, 4]));
    let bursts = json!([[1, 1], [2, 1, 1], [2, 2], [4], [3, 3, 2], [3, 3, 3, 2]]);
    assert_eq!(each(&ships, "/children/Gun/components/Weapon/Bursts"), bursts);
}

/// Whether `whole` is `part` with further keys in its objects. An empty object stands for itself.
fn has(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(_), Value::Object(keys)) if !keys.is_empty() => {
            keys.iter().all(|(key, inner)| has(&whole[key], inner))
        }
        (Value::Array(all), Value::Array(parts)) => {
            all.len() == parts.len() && all.iter().zip(parts).all(|(a, b)| has(a, b))
        }
        _ => whole == part,
    }
}

/// A block's first line names its file. The blocks up to an `items.json` are one project, and that is its result,
/// with any warnings as `CODE@CELL`.
#[test]
fn the_examples_in_the_manual_give_what_it_shows() {
    let pages = [include_str!("../../../docs/sheets.md"), include_str!("../../../docs/game-data.md")];
    let (mut game, mut checked) = (sheet(""), 0);
    for block in pages.iter().flat_map(|page| page.split("```").skip(1).step_by(2)) {
        let (info, text) = block.split_once('\n').unwrap();
        game = match info.split_whitespace().nth(1).unwrap() {
            "items.json" => {
                let items = game.manifest();
                assert!(has(&items, &serde_json::from_str(text).unwrap()), "{text}\n{items:#}");
                let warned: Vec<_> = info.split_whitespace().skip(2).filter_map(|it| it.split_once('@')).collect();
                game.warns(&warned);
                checked += 1;
                sheet("")
            }
            path => game.file(path, text),
        };
    }
    assert_eq!(checked, 7);
}
