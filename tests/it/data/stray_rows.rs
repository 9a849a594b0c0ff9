//! Rows that are no cards.

use serde_json::json;

use super::sheet;

#[test]
fn a_row_of_which_nothing_is_read_stops_an_order() {
    let mut game = sheet("Word,Length\nImp,3\n,0\n").drawing("{{Word}}");
    game.warns(&[("CARD_BLANK", "B3")]);
    game.options.outputs = vec![serde_json::from_value(json!("gamecrafter")).unwrap()];
    game.fails("CARD_BLANK", "B3");
    sheet("Word,,\nImp,,\n,,ask Bo\n").drawing("{{Word}}").warns(&[("CELL_BEYOND_HEADER", "C3"), ("CARD_BLANK", "C3")]);
}

#[test]
fn a_count_or_an_id_keeps_a_blank_card_without_a_warning() {
    let games = [
        sheet("Word,N\nImp,\n,1\n").root(json!({"Copies": "{{N}}"})),
        sheet("Word,$id\nImp,imp\n,spare\n"),
        sheet("Word,Code\nImp,imp\n,spare\n").root(json!({"Key": "{{Code}}"})),
        sheet("card_bbox,Word,Note\n,Imp,\n1,,spare\n"),
        sheet("Word,$a[*],\nImp,,\n,,2\n"),
    ];
    for game in games {
        game.clone().drawing("{{Word}}").warns(&[]);
        assert_eq!(game.shown("{{Word}}"), ["Imp", ""]);
    }
}

#[test]
fn a_row_is_not_called_blank_if_it_is_not_printed_or_no_column_is_read() {
    let game = sheet("Word,Set\nImp,Core\n,Promo\n");
    game.clone().drawing("{{ItemIndex}}").warns(&[]);
    game.drawing("{{Word}}").root(json!({"Filter": {"Set": "Core"}})).warns(&[]);
}

#[test]
fn a_row_that_repeats_the_header_is_skipped_with_a_warning() {
    for again in ["Name,Rules,N", "NAME,rules,n", "Name,Rules,"] {
        let game = sheet(format!("Name,Rules,N\nImp,a,1\n{again}\nName,b,1\nRules,,\n"));
        let game = game.root(json!({"Copies": "{{N}}"}));
        game.warns(&[("HEADING_ROW", "A3")]);
        assert_eq!(game.shown("{{Name}}"), ["Imp", "Name", "Rules"]);
    }
    assert_eq!(sheet("Word\nword\nWord\nImp\n").shown("{{Word}}"), ["word", "Imp"]);
}
