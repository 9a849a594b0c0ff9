//! Declared fields, tags and addresses.

use serde_json::{Value, json};

use super::{Game, card_showing, each, faces, sheet};

fn declared(csv: &str, cost: u32) -> Game {
    sheet(csv).root(json!({"Fields": {
        "card": [
            {"name": "cost", "type": "number", "default": cost, "purpose": "Gold to play it"},
            {"name": "flying", "type": "boolean", "default": true},
            {"name": "rarity", "type": "enum", "values": ["Common", "Rare"], "default": "Common"},
            {"name": "code", "type": "text"},
            {"name": "Flavor Text", "type": "multiline"},
        ],
        "token": [{"name": "worth", "type": "number", "default": 1}],
    }}))
}

#[test]
fn a_field_is_read_by_its_type_from_a_column_with_or_without_a_dollar() {
    let game = declared("$cost,Flying,$rarity,$code,Flavor Text\n\"1,5\",No,rARE,13,\"a\nb\"\n", 2);
    assert_eq!(
        game.each("/properties"),
        json!([{"cost": 1.5, "flying": false, "rarity": "Rare", "code": "13", "flavor_text": "a\nb"}])
    );
    assert_eq!(game.shown("{{rarity}}"), ["Rare"]);
}

#[test]
fn every_wrong_value_is_an_error_at_its_cell() {
    let errors = declared("$cost,$flying,$rarity,$code\nfree,maybe,Epic,\"a\nb\"\n", 2).errors();
    assert_eq!(super::places(&errors), ["A2", "B2", "C2", "D2"].map(|cell| ("VALUE_INVALID", Some(cell))));
    assert_eq!(errors[2].hint.as_deref(), Some("Choose from \"Common\", \"Rare\"."));
}

#[test]
fn game_data_holds_only_what_differs_and_0_and_false_override() {
    let game = declared("Name,$cost,$flying,$free\na,,-,x\nb,0,false,\nc,2,yes,\n", 2);
    assert_eq!(game.each("/gameData"), json!([{}, {"cost": 0, "flying": false}, {}]));
    assert_eq!(game.each("/properties/cost"), json!([2, 0, 2]));
    assert_eq!(
        game.manifest()["gameDataFields"]["card"][0],
        json!({"name": "cost", "type": "number", "default": 2, "purpose": "Gold to play it"})
    );
}

#[test]
fn changing_a_default_changes_every_item_that_did_not_override_it_and_no_game_data() {
    let [before, after] = [2, 3].map(|cost| declared("Name,$cost\na,\nb,7\nc,-\n", cost).drawing("{{cost}}"));
    assert_eq!([&before, &after].map(|game| game.each("/properties/cost")), [json!([2, 7, 2]), json!([3, 7, 3])]);
    assert_eq!(before.each("/gameData"), after.each("/gameData"));
    assert!(faces(&after.render(), "front") == ["3", "7", "3"].map(card_showing));
}

#[test]
fn each_type_has_its_own_fields_which_templates_see_without_a_column() {
    let game = declared("$type,Rules\ncard,Pay ${cost}\nchip,Gain ${worth}\n", 2);
    assert_eq!(game.each("/properties/worth"), json!([null, 1]));
    assert_eq!(game.shown("{{Rules}}|{{rarity}}|{{code}}"), ["Pay 2|Common|", "Gain 1||"]);
}

#[test]
fn a_wrong_definition_is_reported_at_its_pointer() {
    let pointer = |fields: Value| {
        sheet("A\n1\n").root(json!({"Fields": {"card": fields}})).errors()[0].place.pointer.clone().unwrap()
    };
    assert_eq!(pointer(json!([{"name": "a", "type": "number", "default": "x"}])), "/Fields/card/0/default");
    assert_eq!(pointer(json!([{"name": "a", "type": "enum"}])), "/Fields/card/0");
    assert_eq!(pointer(json!([{"name": "a", "type": "colour"}])), "/Fields/card/0/type");
    assert_eq!(pointer(json!([{"name": "a", "type": "text"}, {"name": "A", "type": "text"}])), "/Fields/card/1");
}

#[test]
fn decks_that_disagree_on_a_default_still_read_back_right() {
    let other =
        json!({"Rows": [{"Name": "x"}], "Fields": {"card": [{"name": "cost", "type": "number", "default": 9}]}});
    let items = declared("Name\na\n", 2).file("other.deck.json", other.to_string()).manifest();
    assert_eq!(items["gameDataFields"]["card"][0]["default"], 2);
    assert_eq!(each(&items, "/gameData"), json!([{}, {"cost": 9}]));
}

#[test]
fn tags_gather_outermost_first_without_repeats() {
    let game = sheet("Place,$tags\nInn,barked act1\n,\"\"\"two words\"\"\"\n")
        .file("project.json", r#"{"Tags": ["act1"]}"#)
        .root(json!({"Tags": ["hub"], "Group": "{{Place}}", "GroupTags": {"inn": ["intro", "hub"]}}));
    let items = game.manifest();
    assert_eq!(each(&items, "/tags"), json!([["act1", "hub", "intro", "barked"], ["act1", "hub", "two words"]]));
    assert_eq!(items["decks"][0]["tags"], json!(["act1", "hub"]));
    assert_eq!(items["decks"][0]["groups"][0]["tags"], json!(["act1", "hub", "intro"]));
    assert_eq!(
        game.root(json!({"GroupTags": {"Inne": ["x"]}})).render().outcome.warnings[0].code.as_str(),
        "GROUP_UNKNOWN"
    );
}

#[test]
fn decks_and_groups_have_sparse_game_data_and_addresses() {
    let music = json!([{"name": "music", "type": "text", "default": "calm"}, {"name": "dark", "type": "boolean", "default": false}]);
    let game = sheet("Act\nAct One\nAct Two\n").root(json!({
        "Group": "{{Act}}", "Fields": {"deck": music, "group": music}, "Address": "main",
        "GameData": {"music": "calm", "dark": true}, "GroupGameData": {"Act Two": {"Music": "war"}}, "GroupAddresses": {"Act Two": "finale"},
    }));
    let groups = json!([
        {"name": "Act One", "address": "act-one", "tags": [], "gameData": {}},
        {"name": "Act Two", "address": "finale", "tags": [], "gameData": {"music": "war"}},
    ]);
    assert_eq!(
        game.manifest()["decks"],
        json!([{"name": "cards", "address": "main", "tags": [], "gameData": {"dark": true}, "groups": groups}])
    );
    game.clone().root(json!({"GameData": {"musik": "x"}})).fails("KEY_UNKNOWN", None);
    game.file("other.deck.json", r#"{"Address": "main"}"#).fails("ADDRESS_REPEATED", None);
}

#[test]
fn an_address_is_the_slug_of_the_name_until_it_is_pinned() {
    let game = sheet("Name,$address\nThe King’s  Guard!,\nImp,\nimp,\nImp 2,\nÉpée,\n???,\nOrc,boss\nBoss,\n");
    assert_eq!(
        game.each("/address"),
        json!(["the-kings-guard", "imp", "imp-3", "imp-2", "épée", "item", "boss", "boss-2"])
    );
    assert!(sheet("Name,$address\na,x\nb,x\n").fails("ADDRESS_REPEATED", "B3").message.contains("B2 and B3"));
}

#[test]
fn a_filter_changes_no_address() {
    let game = sheet("Name,Set\nImp,Core\nImp,Promo\n");
    assert_eq!(game.clone().root(json!({"Filter": {"Set": "Promo"}})).each("/address"), json!(["imp-2"]));
    assert_eq!(game.filter("Set", "Promo").each("/address"), json!(["imp-2"]));
}
