//! The Root's `Language` and `Replace`.

use super::*;

fn with_root(mut root: Value, inside: &str, csv: &str) -> Project {
    root["SvgFile"] = json!("cards.svg");
    root["SheetFile"] = json!("cards.csv");
    deck(&root, &[("cards.svg", drawing(inside).as_bytes()), ("cards.csv", csv.as_bytes())])
}

fn titled(title: &str) -> Project {
    stencil(TITLE, &format!("card_bbox,title\n,{title}"))
}

#[test]
fn the_language_picks_its_column() {
    for headers in ["title en,title de", "title_en,title (de)", "title,title:de", "title-en,title-de"] {
        for (language, title) in [("en", "Well"), ("de", "Brunnen")] {
            let csv = format!("card_bbox,{headers}\n,Well,Brunnen");
            assert_same_cards(&with_root(json!({"Language": language}), TITLE, &csv), &titled(title));
        }
    }
}

#[test]
fn a_missing_translation_is_a_warning_at_its_cell() {
    let root = json!({"Language": "de", "FallbackLanguage": "en"});
    let project = with_root(root, TITLE, "card_bbox,title en,title de\n,Well,");
    let warning = only(&project);
    assert_eq!((warning.code.as_str(), warning.place.cell.as_deref()), ("TRANSLATION_MISSING", Some("C2")));
    assert!(preview_of(&project, 1).png == preview_of(&titled("Well"), 1).png);
}

#[test]
fn an_id_that_ends_like_a_language_is_still_an_id() {
    let project = with_root(json!({"Language": "de"}), &TITLE.replace("title", "max_hp"), "card_bbox,max_hp\n,7");
    assert_same_cards(&project, &titled("7"));
}

#[test]
fn replace_applies_to_the_cells_of_texts() {
    let rules = json!([
        {"Find": "{R}", "Replace": ":red:"},
        {"Find": "Armor (\\d)", "Replace": "<tspan font-weight='bold'>Armor $1</tspan>", "Match": "Regex"},
    ]);
    let project = with_root(json!({"Replace": rules}), TITLE, "card_bbox,title\n,Pay {R} for Armor 2");
    assert_same_cards(&project, &titled("Pay :red: for :TB(\"Armor 2\")"));
}

#[test]
fn a_replacement_in_the_markup_of_json_templates_is_not_made() {
    for markup in ["**Swift**", "<b>Swift</b>", ":TB(Swift)"] {
        let project = with_root(json!({"Replace": {"Swift": markup}}), TITLE, "card_bbox,title\n,Swift");
        assert_eq!(only(&project).code.as_str(), "KEY_UNUSED");
        assert!(preview_of(&project, 1).png == preview_of(&titled("Swift"), 1).png);
    }
}
