//! Bold, italic and the like on a part of a cell. Each card is compared with one from a CSV that has tags.

use serde_json::{Value, json};

use super::book::{Cell, Tab};
use super::{books, sheet};

type Runs = &'static [(&'static str, &'static str)];

/// The cell is in two rows, since a workbook has two ways to store it.
fn tab(runs: Runs) -> Tab {
    Tab::new(0, "Cards", "Rules|N\n|5\n|5").with("A2", Cell::Runs(runs.into())).with("A3", Cell::Runs(runs.into()))
}

fn text(source: &str) -> Value {
    json!({"Children": [{"Type": "Text", "Source": source, "FontSize": 30}]})
}

#[track_caller]
fn draws_as(runs: Runs, root: Value, tagged: &str) {
    let expected = sheet("").drawing(tagged).root(json!({"SheetFile": null})).fronts().remove(0);
    for game in books(&[tab(runs)]) {
        assert!(
            game.drawing("{{Rules}}").root(root.clone()).fronts() == [expected.clone(), expected.clone()],
            "{tagged}"
        );
    }
}

#[test]
fn each_format_on_a_part_of_a_cell_is_drawn() {
    draws_as(&[("", "Deal "), ("s", "2"), ("", "3")], json!({}), "Deal <s>2</s>3");
    draws_as(&[("b", "Épée."), ("", " "), ("iu", "Hit")], json!({}), "<b>Épée.</b> <i><u>Hit</u></i>");
    draws_as(&[("", " H"), ("_", "2"), ("", "O x"), ("^", "2 ")], json!({}), "H<sub>2</sub>O x<sup>2</sup>");
}

#[test]
fn colour_and_what_the_whole_cell_has_are_not_drawn() {
    draws_as(&[("b", "All "), ("b", "bold")], json!({}), "All bold");
    draws_as(&[("b", "All"), ("", " "), ("bi", "bold")], json!({}), "All <i>bold</i>");
}

#[test]
fn cell_formatting_false_turns_it_off() {
    draws_as(&[("", "Deal "), ("s", "2")], json!({"CellFormatting": false}), "Deal 2");
}

#[test]
fn formatting_neither_makes_nor_breaks_markup() {
    draws_as(&[("", "2*"), ("b", "3 "), ("", "*4")], json!({}), r"2\*<b>3 </b>\*4");
    draws_as(&[("", "*a"), ("b", "b*c")], json!({}), "<i>a<b>b</b></i><b>c</b>");
    draws_as(&[("", "<"), ("b", "u>a\\"), ("", "nb</u>")], json!({}), "<u><b>a</b>\nb</u>");
}

#[test]
fn formatting_follows_its_words_through_all_that_changes_a_text() {
    const RUNS: Runs = &[("", "ß {x} "), ("b", "{x}, a"), ("", " b")];
    draws_as(RUNS, text("Do: {{Rules|upper}}!"), "Do: SS {X} <b>{X}, A</b> B!");
    draws_as(RUNS, json!({"Replace": {"{x}": "fire"}}), "ß fire <b>fire, a</b> b");
    let swap = json!({"Replace": [{"Find": "(a) (b)", "Replace": "$2-$1", "Match": "Regex"}]});
    draws_as(RUNS, swap, "ß {x} <b>{x}, </b>b<b>-a</b>");
    let list = json!({"Children": [{"Type": "Textlist", "Source": "{{Rules}}", "FontSize": 30}]});
    draws_as(RUNS, list, "ß {x} <b>{x}</b>\n<b>a</b> b");
    draws_as(&[("", "${N} or "), ("b", "${N}"), ("", " HP")], json!({}), "5 or <b>5</b> HP");
}

#[test]
fn an_iterator_s_values_keep_theirs() {
    let tab = Tab::new(0, "Cards", "Rules\nx").with("A2", Cell::Runs(vec![("", "*[a"), ("s", "2"), ("", ", b2]")]));
    let expected = sheet("Rules\na<s>2</s>\nb2\n").drawing("{{Rules}}").fronts();
    for game in books(&[tab]) {
        assert!(game.drawing("{{Rules}}").fronts() == expected);
    }
}

#[test]
fn a_lookup_s_cell_and_an_svg_template_s_text_have_it_too() {
    let bold = Cell::Runs(vec![("", "a"), ("b", "b")]);
    let terms = Tab::new(0, "Terms", "Key|Text\nx|").with("B2", bold.clone());
    for game in books(&[Tab::new(0, "Cards", "K\nx"), terms]) {
        let game = game.drawing("{{{T:Key={{K}}:Text}}}").root(json!({"Lookups": [{"Name": "T", "SheetId": "Terms"}]}));
        assert!(game.fronts() == [super::card_showing("a<b>b</b>")]);
    }
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='60mm' height='60mm' viewBox='0 0 60 60'><g>\
        <rect id='card_bbox' width='60' height='60' fill='white'/><text id='rules' y='30' font-size='20'>x</text></g></svg>";
    let drawn = |game: super::Game| {
        game.drawing("").file("c.svg", svg).root(json!({"Children": null, "SvgFile": "c.svg"})).fronts()
    };
    let expected = drawn(sheet("card_bbox,rules\n1,a<tspan font-weight='bold'>b</tspan>\n"));
    for game in books(&[Tab::new(0, "Cards", "card_bbox|rules\n1|").with("B2", bold)]) {
        assert!(drawn(game) == expected);
    }
}

#[test]
fn a_replacement_in_a_workbook_keeps_its_own() {
    let glossary = Tab::new(0, "Words", "{f}|").with("B1", Cell::Runs(vec![("bi", "Fly"), ("", " high")]));
    let game = sheet("Rules\n{f}!\n").file("words.xlsx", super::book::xlsx(&[glossary])).drawing("{{Rules}}");
    assert!(game.root(json!({"Replace": "words.xlsx"})).fronts() == [super::card_showing("<b><i>Fly</i></b> high!")]);
}

#[test]
fn ids_names_files_numbers_and_conditions_stay_plain() {
    let word = Cell::Runs(vec![("", "Im"), ("b", "p")]);
    let number = Cell::Runs(vec![("i", "1"), ("", "2")]);
    let tab = Tab::new(0, "Cards", "$id|Name|$hp\n||").with("A2", word.clone()).with("B2", word).with("C2", number);
    let root = json!({"Output": "{{Name}}", "Copies": "{{hp}}", "Filter": {"Name": "Imp"},
        "Children": [{"Type": "Text", "Source": "yes", "FontSize": 30, "Condition": "{{Name}} == Imp"}]});
    let expected = sheet("$id,Name,$hp\nImp,Imp,12\n").drawing("").root(root.clone());
    for game in books(&[tab]) {
        let game = game.drawing("").root(root.clone());
        for pointer in ["/id", "/name", "/copies", "/properties", "/front"] {
            assert_eq!(game.each(pointer), expected.each(pointer));
        }
        assert!(game.fronts() == [super::card_showing("yes")]);
    }
}

#[test]
fn a_count_whose_old_value_is_struck_through_is_not_read_as_both() {
    let count = Cell::Runs([("s", "2"), ("", "3")].into());
    for game in books(&[Tab::new(0, "Cards", "Name|Count\nImp|1").with("B2", count)]) {
        game.drawing("{{Name}}").root(json!({"Copies": "{{Count}}"})).fails("NUMBER_AMBIGUOUS", "B2");
    }
}
