//! Two people's changes to one template.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::TestApp;

const BASE: &str = r#"// Animals.
{
  "SizeMM": [60, 80], // small
  "Children": [
    /* The title. */
    { "Type": "Text", "Source": "{{Title}}", "Y": 5, "FontSize": 12 },
    { "Type": "Text", "Source": "{{Rules}}", "Y": 58, "FontSize": 9 },
    { "Type": "Rectangle", "Y": 72, "Height": 8 } // the band
  ]
}
"#;
const RULES: &str = "    { \"Type\": \"Text\", \"Source\": \"{{Rules}}\", \"Y\": 58, \"FontSize\": 9 },\n";

async fn merge(app: &TestApp, [base, mine, theirs]: [&str; 3], choices: &[&str]) -> Value {
    app.post("/merges").json(&json!({"base": base, "mine": mine, "theirs": theirs, "choices": choices})).await.json()
}

fn parsed(text: &Value) -> Value {
    deckpress::parse_json(text.as_str().unwrap().as_bytes(), "merged").unwrap()
}

#[tokio::test]
async fn changes_to_different_things_are_all_kept_with_their_comments_and_layout() {
    let changes = [
        ("\"FontSize\": 12", "\"FontSize\": 14"),
        ("\"Y\": 5,", "\"Y\": 6, \"Color\": \"red\","),
        ("{{Title}}", "{{Name}}"),
        ("  ]\n}", "  ],\n  // New.\n  \"Back\": { \"Background\": \"navy\" }\n}"),
        ("// small\n", "// small\n  \"OutputDPI\": 300,\n"),
        ("[60,", "[63,"),
        ("80]", "88]"),
        ("Animals", "Beasts"),
        ("The title.", "On top."),
        ("\"Children\": [\n", "\"Children\": [\n    { \"Type\": \"Circle\" },\n"),
        (RULES, ""),
        (" } // the band\n", " }, // the band\n    { \"Type\": \"Line\" }\n"),
        (", \"Height\": 8", ""),
    ];
    let app = TestApp::start().await;
    for (my_old, my_new) in changes {
        for (their_old, their_new) in changes.into_iter().filter(|(old, _)| *old != my_old) {
            let mine = BASE.replace(my_old, my_new);
            let theirs = BASE.replace(their_old, their_new);
            let both = mine.replace(their_old, their_new);
            assert!(both != mine && both != theirs);
            assert_eq!(merge(&app, [BASE, &mine, &theirs], &[]).await, json!({"text": both, "clashes": []}));
        }
    }
}

#[tokio::test]
async fn a_clash_has_both_values_and_either_choice_keeps_the_rest_from_both() {
    let app = TestApp::start().await;
    let mine = BASE.replace(": 12", ": 14").replace("[60,", "[63,");
    let theirs = BASE.replace(": 12", ": 16").replace("80]", "88]");
    let clash = json!({"place": "Title: FontSize", "mine": "14", "theirs": "16"});
    assert_eq!(merge(&app, [BASE, &mine, &theirs], &[]).await, json!({"text": null, "clashes": [clash]}));
    for (choice, size) in [("mine", ": 14"), ("theirs", ": 16")] {
        let expected = BASE.replace(": 12", size).replace("[60, 80]", "[63, 88]");
        assert_eq!(merge(&app, [BASE, &mine, &theirs], &[choice]).await["text"], expected);
    }
}

#[tokio::test]
async fn removing_what_the_other_has_changed_is_a_clash() {
    let app = TestApp::start().await;
    let mine = BASE.replace(RULES, "");
    let theirs = BASE.replace(": 9", ": 10");
    let kept = merge(&app, [BASE, &mine, &theirs], &["theirs"]).await;
    assert_eq!((&kept["clashes"][0]["place"], &kept["clashes"][0]["mine"]), (&json!("Rules"), &Value::Null));
    assert_eq!(kept["text"], theirs);
    assert_eq!(merge(&app, [BASE, &mine, &theirs], &["mine"]).await["text"], mine);
}

#[tokio::test]
async fn a_change_does_not_go_to_another_entry_that_has_taken_the_place_of_its_own() {
    let app = TestApp::start().await;
    let base = r#"{"Rows": [{"Card": "Imp", "Cost": 2, "Rules": "Flies"}]}"#;
    let replaced = base.replace("Imp", "Ogre").replace("Flies", "Stomps");
    let answer = merge(&app, [base, &base.replace('2', "3"), &replaced], &[]).await;
    assert_eq!((&answer["text"], &answer["clashes"][0]["theirs"]), (&Value::Null, &Value::Null));
    assert!(answer["clashes"][0]["mine"].as_str().unwrap().contains("Imp"));
}

#[tokio::test]
async fn what_both_have_added_is_put_together() {
    let cases = [
        ["{}", r#"{"Pdf": {"A": 1}}"#, r#"{"pdf": {"B": 2}}"#, r#"{"pdf": {"B": 2, "A": 1}}"#],
        ["[]", r#"[{"A": 1}, {"B": 1}]"#, r#"[{"A": 1}, {"C": 1}]"#, r#"[{"A": 1}, {"C": 1}, {"B": 1}]"#],
        [r#"["png"]"#, r#"["png", "tts"]"#, r#"["png", "pdf"]"#, r#"["png", "pdf", "tts"]"#],
        [r#"{"A": 1}"#, "{\"A\": 1 // one\n}", r#"{"A": 1, "B": 2}"#, r#"{"A": 1, "B": 2}"#],
        // Of two equal elements, each has changed another.
        [
            r#"[{"X": 0, "Y": 1}, {"X": 0, "Y": 1}]"#,
            r#"[{"X": 0, "Y": 2}, {"X": 0, "Y": 1}]"#,
            r#"[{"X": 0, "Y": 1}, {"X": 0, "Y": 3}]"#,
            r#"[{"X": 0, "Y": 2}, {"X": 0, "Y": 3}]"#,
        ],
    ];
    let app = TestApp::start().await;
    for [base, mine, theirs, both] in cases {
        assert_eq!(parsed(&merge(&app, [base, mine, theirs], &[]).await["text"]), parsed(&json!(both)), "{mine}");
    }
}

#[tokio::test]
async fn two_rearrangements_clash_only_if_they_contradict_each_other() {
    let app = TestApp::start().await;
    let list = |names: &str| json!({"Children": Vec::from_iter(names.chars().map(|name| json!({"Source": name})))});
    let texts = ["abcd", "bacd", "abdc", "acbd"].map(|names| list(names).to_string());
    let [base, first_two, last_two, middle] = texts.each_ref().map(String::as_str);
    assert_eq!(parsed(&merge(&app, [base, first_two, last_two], &[]).await["text"]), list("badc"));
    let chosen = merge(&app, [base, first_two, middle], &["mine"]).await;
    let clash = json!({"place": "The order of Children", "mine": "b, a, c, d", "theirs": "a, c, b, d"});
    assert_eq!((&chosen["clashes"], parsed(&chosen["text"])), (&json!([clash]), list("bacd")));
}

#[tokio::test]
async fn comments_and_texts_that_are_not_json_merge_by_line() {
    let app = TestApp::start().await;
    let base = "<svg>\n<a/>\n<b/>\n<c/>\n</svg>";
    let mine = base.replace("<a/>", "<x/>\n<y/>");
    let merged = merge(&app, [base, &mine, &base.replace("<c/>\n", "")], &[]).await;
    assert_eq!(merged["text"], "<svg>\n<x/>\n<y/>\n<b/>\n</svg>");
    let clashing = merge(&app, [base, &mine, &base.replace("<a/>", "<z/>")], &[]).await;
    assert_eq!(clashing["clashes"], json!([{"place": "Line 2", "mine": "<x/>\n<y/>", "theirs": "<z/>"}]));

    let comment = merge(&app, [BASE, &BASE.replace("small", "tiny"), &BASE.replace("small", "wee")], &[]).await;
    assert_eq!(comment["clashes"], json!([{"place": "SizeMM: a comment", "mine": "// tiny", "theirs": "// wee"}]));
}

const PROPERTIES: [&str; 4] = ["X", "Y", "Width", "FontSize"];

#[derive(Clone, Debug)]
enum Change {
    Set { source: usize, property: &'static str, value: u32 },
    Remove { source: usize },
    Add { source: usize, at: usize },
    Move { source: usize, to: usize },
}

fn element(source: usize) -> Value {
    json!({"Type": "Text", "Source": source, "X": 1, "Y": 1})
}

fn changed<'a>(mut list: Vec<Value>, changes: impl IntoIterator<Item = &'a Change>) -> Vec<Value> {
    for change in changes {
        let find = |source: usize| list.iter().position(|element| element["Source"] == source);
        match *change {
            Change::Add { source, at } => list.insert(at.min(list.len()), json!({"Type": "Image", "Source": source})),
            Change::Remove { source } => list.retain(|element| element["Source"] != source),
            Change::Set { source, property, value } => {
                let at = find(source).unwrap();
                list[at][property] = value.into();
            }
            Change::Move { source, to } => {
                let Some(at) = find(source) else { continue };
                let moved = list.remove(at);
                list.insert(to.min(list.len()), moved);
            }
        }
    }
    list
}

/// Each property and each removal is given to one person, so nothing clashes. Only the first rearranges.
fn random_changes(random: &mut StdRng, count: usize) -> [Vec<Change>; 2] {
    let mut changes = [Vec::new(), Vec::new()];
    for source in 0..count {
        if random.random_bool(0.2) {
            changes[random.random_range(0..2)].push(Change::Remove { source });
            continue;
        }
        for property in PROPERTIES {
            if random.random_bool(0.3) {
                let value = random.random_range(2..5);
                changes[random.random_range(0..2)].push(Change::Set { source, property, value });
            }
        }
    }
    for source in count..count + random.random_range(0..4) {
        let at = random.random_range(0..=count);
        changes[random.random_range(0..2)].push(Change::Add { source, at });
    }
    for _ in 0..random.random_range(0..3) {
        changes[0].push(Change::Move { source: random.random_range(0..count), to: random.random_range(0..count) });
    }
    changes
}

fn text_of(list: &[Value], style: usize) -> String {
    let entries: Vec<String> = list.iter().map(Value::to_string).collect();
    match style {
        0 => format!("{{\"Children\": [{}]}}", entries.join(", ")),
        1 => format!(
            "{{\"Children\": [\n{}]}}",
            entries.iter().map(|entry| format!("{entry}, // a, b\n")).collect::<Vec<_>>().concat()
        ),
        _ => serde_json::to_string_pretty(&json!({"Children": list})).unwrap(),
    }
}

#[tokio::test]
async fn random_changes_to_different_things_all_arrive() {
    let app = TestApp::start().await;
    for seed in 0..400 {
        let mut random = StdRng::seed_from_u64(seed);
        let count = random.random_range(1..8);
        let base: Vec<Value> = (0..count).map(element).collect();
        let [first, second] = random_changes(&mut random, count);
        let rearranged = changed(base.clone(), &first);
        let other = changed(base.clone(), &second);
        let mut expected = changed(rearranged.clone(), &second);
        let style = random.random_range(0..3);
        let mut texts = [&base, &rearranged, &other].map(|list| text_of(list, style));
        if random.random_bool(0.5) {
            texts.swap(1, 2);
        }

        let answer = merge(&app, texts.each_ref().map(String::as_str), &[]).await;
        assert_eq!(answer["clashes"], json!([]), "seed {seed}: {texts:#?}");
        let mut merged = parsed(&answer["text"])["Children"].as_array().unwrap().clone();
        let sources = |list: &[Value]| Vec::from_iter(list.iter().map(|element| element["Source"].as_u64().unwrap()));
        let old_ones = |list: &[Value]| Vec::from_iter(sources(list).into_iter().filter(|&at| at < count as u64));
        assert_eq!(old_ones(&merged), old_ones(&expected), "seed {seed}: {texts:#?}");
        for list in [&mut merged, &mut expected] {
            list.sort_by_key(|element| element["Source"].as_u64());
        }
        assert_eq!(merged, expected, "seed {seed}: {texts:#?}");
    }
}
