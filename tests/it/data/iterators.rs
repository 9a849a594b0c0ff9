//! Iterators, `${x}` and column A.

use serde_json::json;

use super::{Game, each, faces, manifest, sheet};

pub const ONE_ROW_DECK: &str = "\
card_bbox,$id,$type,$role,$rank,$suit,title
,${rank}-${suit},card,playing-card,*[ace 2 3 4 5 6 7 8 9 10 jack queen king],**[hearts diamonds clubs spades],${rank}
,@back,,,,,Back
";

fn row(cells: &[&str]) -> Game {
    let quoted: Vec<String> = cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
    sheet(format!("Name,{}\nx,{}\n", ["A", "B", "C"][..cells.len()].join(","), quoted.join(",")))
}

#[test]
fn every_form_of_list_gives_its_values() {
    let cases: [(&str, &[&str]); 12] = [
        ("*[a b,c , d]", &["a", "b", "c", "d"]),
        ("*[3..1]", &["3", "2", "1"]),
        ("*[-1..1 X]", &["-1", "0", "1", "X"]),
        ("*[a..c]", &["a", "b", "c"]),
        ("*[08..10]", &["08", "09", "10"]),
        ("*[2*x y]", &["x", "x", "y"]),
        ("*[2*1..2 2*\"a b\"]", &["1", "2", "1", "2", "a b", "a b"]),
        ("*[a \"\" b]", &["a", "", "b"]),
        ("*[\"x, y\" it's]", &["x, y", "it's"]),
        ("*[\"A 1\" \"B 2\"]", &["A 1", "B 2"]),
        ("*[“A 1” \"1..3\" \"]\"]", &["A 1", "1..3", "]"]),
        ("*[(royal fire) (common water)]", &["royal fire", "common water"]),
    ];
    for (cell, values) in cases {
        assert_eq!(row(&[cell]).shown("{{A}}"), values, "{cell}");
    }
}

#[test]
fn prose_is_left_alone() {
    let prose = [
        "**[Action]** Draw a card",
        "*[Fast]* or *[Slow]",
        "Pay $5 * 2",
        "#1 fan",
        "[brackets]",
        "*[]",
        "*[a",
        "$ {x}",
    ];
    let game = sheet(format!("Rules,Cost\n{},1\n", prose.join(",1\n")));
    assert_eq!(game.shown("{{Rules}}"), prose);
    game.warns(&[]);
}

#[test]
fn lists_of_one_level_advance_together() {
    let game = sheet("card_bbox,$rank,$strength,title\n,*[ace 2 3 king],*[14 2 3 13],*[Ace 2 3 King]\n");
    assert_eq!(game.shown("{{title}}"), ["Ace", "2", "3", "King"]);
    assert_eq!(game.each("/properties/rank"), json!(["ace", 2, 3, "king"]));
    assert_eq!(game.each("/properties/strength"), json!([14, 2, 3, 13]));
}

#[test]
fn a_shorter_list_cycles_with_a_warning() {
    let game = row(&["*[a b c]", "*[1 2]"]);
    assert_eq!(game.shown("{{A}}{{B}}"), ["a1", "b2", "c1"]);
    game.warns(&[("ITERATOR_CYCLES", "C2")]);
}

#[test]
fn levels_combine_and_fewer_stars_vary_faster() {
    let shown = row(&["****[x y]", "*[1 2]", "**[a b]"]).shown("{{A}}{{C}}{{B}}");
    assert_eq!(shown, ["xa1", "xa2", "xb1", "xb2", "ya1", "ya2", "yb1", "yb2"]);
    let deck = sheet(ONE_ROW_DECK).manifest();
    assert_eq!(deck["items"].as_array().unwrap().len(), 52);
    assert_eq!(
        (&deck["items"][12]["id"], &deck["items"][12]["source"]["variant"]),
        (&json!("king-hearts"), &json!(13))
    );
}

#[test]
fn a_filter_on_the_one_row_deck_keeps_backs_and_ids() {
    let game = sheet(ONE_ROW_DECK).drawing("{{title}}");
    let (all, hearts) = (game.render(), game.filter("$suit", "hearts").render());
    assert_eq!(manifest(&hearts)["items"].as_array().unwrap()[..], manifest(&all)["items"].as_array().unwrap()[..13]);
    assert!(faces(&hearts, "back") == vec![super::card_showing("Back"); 13]);
}

#[test]
fn too_many_variants_are_refused_before_any_is_made() {
    let cases: [&[&str]; 4] = [
        &["*[1..100001]"],
        &["*[1..99999999999999999999999]"],
        &["*[99999999999999999999999*x]"],
        &["*[1..4000000000]", "**[1..400000000]", "***[1..400000000]"],
    ];
    for cells in cases {
        assert!(row(cells).fails("LIMIT_EXCEEDED", "B2").message.contains("limits.items"));
    }
    sheet("A\n*[1..60000]\n*[1..60000]\n").fails("LIMIT_EXCEEDED", "A3");
}

#[test]
fn column_a_is_the_total_of_its_row() {
    let game = sheet("card_bbox,title\n5,*[a b c]\n,*[d e]\n0,*[f g]\n1,*[h i]\n3,j\n");
    assert_eq!(game.each("/name"), json!(["a", "b", "c", "d", "e", "h", "j"]));
    assert_eq!(game.each("/copies"), json!([2, 2, 1, 1, 1, 1, 3]));
    game.root(json!({"Copies": 2})).fails("KEY_CONFLICT", None);
    sheet("card_bbox,title\nsome,a\n").fails("VALUE_INVALID", "A2");
    sheet("card_bbox,title\n#REF!,a\n").fails("CELL_ERROR", "A2");
}

#[test]
fn a_copies_column_does_not_replace_column_a() {
    let game = sheet("card_bbox,$copies\n2,5\n");
    assert_eq!(game.each("/copies"), json!([2]));
    game.warns(&[("COPIES_UNBOUND", "B1")]);
}

#[test]
fn a_row_that_starts_with_a_hash_is_a_comment_only_in_the_pnpink_dialect() {
    assert_eq!(sheet("# my deck\ncard_bbox,title\n#2,a\n,b\n").each("/name"), json!(["b"]));
    let game = sheet("N,title\n#2,a\n3,b\n");
    assert_eq!(game.each("/name"), json!(["a", "b"]));
    assert_eq!(game.root(json!({"Dialect": "pnpink"})).each("/copies"), json!([3]));
    assert_eq!(sheet("card_bbox,title\nx,a\n").root(json!({"Dialect": "Plain"})).shown("{{card_bbox}}"), ["x"]);
}

#[test]
fn braces_in_column_a_start_another_dataset() {
    let items = sheet("{{cards}},title,$cost\n,a,1\n,b,2\n\n{{t=chips}},$type,title\n4,chip,c\n").manifest();
    assert_eq!(each(&items, "/id"), json!(["cards-d1-r1-v1", "cards-d1-r2-v1", "cards-d2-r1-v1"]));
    assert_eq!(each(&items, "/properties"), json!([{"cost": 1}, {"cost": 2}, {}]));
    assert_eq!(each(&items, "/type"), json!(["card", "card", "chip"]));
}

#[test]
fn a_variable_prefers_the_semantic_column_and_may_chain() {
    let game = sheet("suit,$suit,$long,Text\ndrawn,hearts,of ${suit},King ${long}\n");
    assert_eq!(game.shown("{{suit}} ${suit} {{Text}}"), ["drawn hearts King of hearts"]);
    assert_eq!(game.each("/properties/long"), json!(["of hearts"]));
}

#[test]
fn an_unknown_variable_stays_with_a_warning_and_a_circle_is_an_error() {
    let game = row(&["a ${nope} b"]);
    assert_eq!(game.shown("{{A}}"), ["a ${nope} b"]);
    game.warns(&[("VARIABLE_UNKNOWN", "B2")]);
    row(&["${B}", "${A}"]).root(json!({"Group": "{{A}}"})).fails("REFERENCE_CYCLE", "B2");
}

#[test]
fn variables_that_double_at_each_step_are_refused() {
    let headers: Vec<String> = (0..50).map(|n| format!("c{n}")).collect();
    let cells: Vec<String> = (1..50).map(|n| format!("${{c{n}}}${{c{n}}}")).collect();
    let game = sheet(format!("{}\n{},{}\n", headers.join(","), cells.join(","), "x".repeat(50_000)));
    assert_eq!(game.root(json!({"Group": "{{c0}}"})).errors()[0].code.as_str(), "LIMIT_EXCEEDED");
}
