//! `$` columns, ids and backs.

use serde_json::json;

use super::{card_showing, each, faces, manifest, sheet};

#[test]
fn the_king_of_hearts_comes_out_as_pnpink_exports_it() {
    let csv = "card_bbox,$id,$name,$type,$role,$tags,$suit,$rank,$strength,$points\n,a\n,b\n,c\n\
        104,${rank}-${suit},*[12*Other \"King of Hearts\"],card,playing-card,*[12*plain (royal fire)],\
        **[hearts diamonds clubs spades],*[ace 2..10 jack queen king],*[1..13],*[1..10 3*10]\n";
    let king = &sheet(csv).manifest()["items"][3 + 12];
    let expected = json!({
        "id": "king-hearts", "name": "King of Hearts", "label": "King of Hearts", "type": "card",
        "roles": ["playing-card"], "tags": ["royal", "fire"],
        "properties": {"suit": "hearts", "rank": "king", "strength": 13, "points": 10},
        "copies": 2, "source": {"dataset": 1, "row": 4, "variant": 13},
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&king[key], value, "{key}");
    }
}

#[test]
fn items_json_has_the_documented_shape() {
    let fields = json!({"card": [{"name": "cost", "type": "number", "default": 0}, {"name": "flying", "type": "boolean", "default": false}]});
    let game = sheet("card_bbox,$id,$role,$tags,$cost,title\n2,imp,unit,fire,1,Imp\n")
        .root(json!({"Tags": ["core"], "Fields": fields}));
    let items = game.manifest();
    let expected = json!({
        "schema": 2, "gameDataFields": fields,
        "decks": [{"name": "cards", "address": "cards", "tags": ["core"], "gameData": {}, "groups": []}],
        "items": [{
            "id": "imp", "uid": items["items"][0]["uid"].as_str().unwrap(), "address": "imp", "deck": "cards", "name": "Imp", "label": "Imp",
            "type": "card", "roles": ["unit"], "tags": ["core", "fire"], "properties": {"cost": 1, "flying": false},
            "gameData": {"cost": 1}, "front": null, "back": null, "sizeMM": [63, 88], "copies": 2,
            "source": {"dataset": 1, "row": 1, "variant": 1},
        }],
    });
    assert_eq!(items, expected);
}

#[test]
fn semantic_columns_describe_and_do_not_draw() {
    let csv = "card_bbox,$id,$type,$role,$tags,$suit,$rank,$strength,title\n,king-hearts,card,playing-card,royal scoring,hearts,king,13,King\n";
    let rendered = sheet(csv).drawing("{{title}}").render();
    assert!(faces(&rendered, "front") == [card_showing("King")]);
    assert_eq!(each(&manifest(&rendered), "/properties"), json!([{"suit": "hearts", "rank": "king", "strength": 13}]));
}

#[test]
fn values_have_their_json_types_and_codes_stay_text() {
    let cells = [
        "13",
        "+2",
        "-1",
        "1.50",
        "TRUE",
        "Yes",
        "false",
        "NO",
        "null",
        "None",
        "007",
        "1e3",
        "\"1,000\"",
        "NaN",
        "12345678901234567890",
    ];
    let values = json!([
        13,
        2,
        -1,
        1.5,
        true,
        true,
        false,
        false,
        null,
        null,
        "007",
        "1e3",
        "1,000",
        "NaN",
        "12345678901234567890"
    ]);
    let game = sheet(format!("Name,$v\nx,{}\n", cells.join("\nx,")));
    assert_eq!(
        game.each("/properties"),
        values.as_array().unwrap().iter().map(|v| json!({"v": v})).collect::<serde_json::Value>()
    );
    assert_eq!(game.shown("{{v}}")[1..4], ["+2", "-1", "1.50"]);
}

#[test]
fn keys_are_lower_case_and_blank_cells_are_left_out() {
    let game = sheet("$Hit Points,$move-speed,$Terrain,$No.,$\n1,2,,4,5\n");
    assert_eq!(game.each("/properties"), json!([{"hit_points": 1, "move_speed": 2, "no.": 4}]));
    assert_eq!(game.shown("{{hit-points}}{{MoveSpeed}}"), ["12"]);
    sheet("$Hit Points,$hit_points\n1,2\n").fails("COLUMN_REPEATED", "B1");
    sheet("$id,$ID\n1,2\n").fails("COLUMN_REPEATED", "B1");
}

#[test]
fn id_type_and_name_are_text_and_the_type_is_card_by_default() {
    let items = sheet("$id,$type,$name,Name,Title\n1,,true,n,t\n007,d6,,n,t\n3,Meeple,,,t\n4,chip,,,\n").manifest();
    assert_eq!(each(&items, "/id"), json!(["1", "007", "3", "4"]));
    assert_eq!(each(&items, "/type"), json!(["card", "d6", "meeple", "chip"]));
    assert_eq!(each(&items, "/name"), json!(["true", "n", "t", "4"]));
}

#[test]
fn roles_and_tags_split_on_spaces_and_commas_respect_quotes_and_drop_repeats() {
    let game =
        sheet("$role,$tags\nplaying-card scoring-card playing-card,\"victory-points, \"\"victory points\"\",a a\"\n");
    assert_eq!(game.each("/roles"), json!([["playing-card", "scoring-card"]]));
    assert_eq!(game.each("/tags"), json!([["victory-points", "victory points", "a"]]));
    let game = sheet("Name,$tags\nx,\"*[(royal fire) (common,\"\"deep water\"\") \"\"one tag\"\"]\"\n");
    assert_eq!(game.each("/tags"), json!([["royal", "fire"], ["common", "deep water"], ["one tag"]]));
    assert_eq!(game.filter("$tags", "fire").each("/source/variant"), json!([1]));
}

#[test]
fn without_an_id_column_the_id_is_the_key_or_the_position() {
    let game = sheet("Set,Name\nCore,Imp\nCore,*[Orc Elf]\n");
    assert_eq!(game.each("/id"), json!(["cards-d1-r1-v1", "cards-d1-r2-v1", "cards-d1-r2-v2"]));
    assert_eq!(game.root(json!({"Key": "{{Set}}-{{Name}}"})).each("/id"), json!(["Core-Imp", "Core-Orc", "Core-Elf"]));
}

#[test]
fn a_row_with_a_blank_id_is_printed_and_not_exported() {
    let rendered = sheet("$id,title\nimp,Imp\n,Help\n").drawing("{{title}}").render();
    assert_eq!(each(&manifest(&rendered), "/id"), json!(["imp"]));
    assert!(rendered.files.values().any(|file| *file == card_showing("Help")));
}

#[test]
fn a_repeated_id_names_both_cells() {
    assert!(sheet("Name,$id\na,imp\nb,orc\nc,imp\n").fails("ID_REPEATED", "B4").message.contains("B2 and B4"));
    assert!(sheet("$id,$n\nimp,*[1 2]\n").fails("ID_REPEATED", "A2").hint.unwrap().contains("${"));
    let keyed = sheet("Cost,Name\n1,Imp\n2,Imp\n").root(json!({"Key": "{{Name}}"}));
    assert!(keyed.fails("ID_REPEATED", "B3").message.contains("B2 and B3"));
}

#[test]
fn the_exact_back_wins_then_the_longest_prefix_then_the_template_s() {
    let csv = "card_bbox,$id,title\n,unit-01,A\n,unit-02,B\n,unit-03,C\n,urn,D\n,spell,E\n\
        ,unit-02@back,Own\n,u@back,U\n,unit@back,Unit\n";
    let back = json!({"Back": {"Children": [{"Type": "Text", "Source": "Any", "FontSize": 30}]}});
    let rendered = sheet(csv).drawing("{{title}}").root(back).render();
    assert!(faces(&rendered, "front") == ["A", "B", "C", "D", "E"].map(card_showing));
    assert!(faces(&rendered, "back") == ["Unit", "Own", "Unit", "U", "Any"].map(card_showing));
    let paths = each(&manifest(&rendered), "/back");
    assert_eq!(paths[0], paths[2]);
    assert_eq!(rendered.files.keys().filter(|path| path.ends_with(".png")).count(), 5 + 4);
}

#[test]
fn a_back_that_nothing_uses_is_a_warning() {
    sheet("$id,title\nimp,A\nimp@back,B\norc@back,C\n").warns(&[("BACK_UNUSED", "A4")]);
}

#[test]
fn headers_nest_index_and_run_under_blank_headers() {
    let csv = "$Price.Gold,$price . Gems,$Bursts[0].Count,$Bursts[1].Count,$Delays[*],,,Name,$Path[*]\n5,1,2,3,1,2,3,a,\"x, y\",z\n6,,,,4,,,b\n";
    let game = sheet(csv);
    let first = json!({"price": {"gold": 5, "gems": 1}, "bursts": [{"count": 2}, {"count": 3}], "delays": [1, 2, 3], "path": ["x, y", "z"]});
    assert_eq!(game.each("/properties"), json!([first, {"price": {"gold": 6}, "delays": [4]}]));
    assert_eq!(
        game.shown("{{Gold}}|{{Gems}}|{{bursts[1].count}}|{{Delays}}|{{Delays[2]}}"),
        ["5|1|3|1, 2, 3|3", "6|||4|"]
    );
    game.warns(&[]);
}

#[test]
fn a_short_path_must_fit_one_column_whichever_cells_are_blank() {
    let fault =
        sheet("$Price.Gold,$Loot.Gold\n5,\n").root(json!({"Group": "{{Gold}}"})).fails("TARGET_AMBIGUOUS", None);
    assert!(fault.message.contains("price.gold") && fault.message.contains("loot.gold"), "{fault}");
}

#[test]
fn headers_that_cannot_both_hold_are_an_error() {
    sheet("$Price,$Price.Gold\n1,2\n").fails("HEADER_CONFLICT", "A1");
    sheet("Name,$Slots[4000000000]\na,2\n").fails("HEADER_CONFLICT", "B1");
}
