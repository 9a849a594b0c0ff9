//! Prefabs and balance tables.

use serde_json::{Value, json};

use super::{Game, card_showing, faces, sheet};

const CLIP: &str = "/items/0/children/Gun/components/Clip";

fn prefabs() -> Value {
    json!({
        "Player": {
            "Components": {"Health": {"Armor Class": 1, "Alive": true, "Motto": "Go"}},
            "Children": {"Gun": {"Components": {"Clip": {
                "Ammo": 6, "Delays": [7, 8, 9, 10], "Grid": [[1, 2], [3, 4]],
                "Bursts": [{"Pellet Count": 1, "Offset": {"X": 0}}],
            }}}},
        },
        "Boss": {
            "Components": {"Health": {"Armor Class": 10}},
            "Children": {"Arm": {"Children": {"Rocket Launcher": {"Components": {"Health": {"Armor Class": 4}}}}}},
        },
        "Cluster Mine": {"Components": {"Spreading Spawner": {"Targets": [{"Offset": {"X": 0, "Y": 0}}]}}},
    })
}

fn tuned(cards: &str, table: &str) -> Game {
    sheet(cards)
        .file("balance.csv", table)
        .root(json!({"Prefabs": prefabs(), "Tables": [{"SheetFile": "balance.csv"}]}))
}

fn table(table: &str) -> Game {
    tuned("Name,$Price.Gold,$Price.Gems\nPlayer,,\nBoss,,\nSword,5,\n", table)
}

#[track_caller]
fn at(game: &Game, pointer: &str) -> Value {
    game.manifest().pointer(pointer).cloned().unwrap_or_else(|| panic!("no {pointer}"))
}

#[test]
fn the_three_spellings_of_a_path_set_the_same_value() {
    let spellings = [
        ("Player / Gun / <Clip> Bursts[0]", "Pellet Count"),
        ("Player / Gun / <Clip>", "Bursts[0].Pellet Count"),
        ("Player", "Gun / <Clip> Bursts[0].Pellet Count"),
    ];
    let [first, second, third] = spellings.map(|(row, column)| table(&format!(",{column}\n{row},5\n")).manifest());
    assert_eq!(first.pointer(&format!("{CLIP}/Bursts/0/Pellet Count")), Some(&json!(5)));
    assert!(first == second && second == third);
}

#[test]
fn parts_may_be_left_out_while_the_path_means_one_thing() {
    let spellings = [
        ("Player", "Ammo"),
        ("Player", "<Clip> Ammo"),
        ("Player / Gun", "Ammo"),
        ("Player / <Clip>", "Ammo"),
        ("Player / Gun /", "<Clip> ammo"),
    ];
    for (row, column) in spellings {
        assert_eq!(at(&table(&format!("Name,{column}\n{row},9\n")), &format!("{CLIP}/Ammo")), 9, "{row} {column}");
    }
    assert_eq!(at(&table(",Offset.X\nPlayer,2\n"), &format!("{CLIP}/Bursts/0/Offset/X")), 2);
}

#[test]
fn an_object_is_sought_at_any_depth_from_the_root_on() {
    let game = table(",<Health> Armor Class\nBoss / Rocket Launcher,6\nBoss / Boss,12\n");
    assert_eq!(at(&game, "/items/1/children/Arm/children/Rocket Launcher/components/Health/Armor Class"), 6);
    assert_eq!(at(&game, "/items/1/components"), json!({"Health": {"Armor Class": 12}}));
}

#[test]
fn case_and_whitespace_do_not_count_and_an_untaken_prefab_is_an_object() {
    for (row, column) in [
        ("Cluster Mine / <Spreading Spawner>", "Targets [ 0 ] . Offset . X"),
        ("clustermine/<spreadingspawner>targets[0].offset", "x"),
        ("cluster_mine", "X"),
    ] {
        let spawner = json!({"Spreading Spawner": {"Targets": [{"Offset": {"X": 1.5, "Y": 0}}]}});
        assert_eq!(
            at(&table(&format!(",{column}\n{row},1.5\n")), "/objects"),
            json!({"Cluster Mine": {"components": spawner, "children": {}}})
        );
    }
}

#[test]
fn an_item_with_no_prefab_has_its_properties_set_blank_ones_too() {
    for (row, columns) in [("Sword", "Price.Gold,Price.Gems"), ("Sword", "Gold,Gems"), ("Sword / Price", "Gold,Gems")] {
        assert_eq!(
            at(&table(&format!(",{columns}\n{row},8,2\n")), "/items/2/properties"),
            json!({"price": {"gold": 8, "gems": 2}})
        );
    }
    table(",<Health> Gold\nSword,8\n").fails("TARGET_UNKNOWN", "B2");
    table(",Blade / Gold\nSword,8\n").fails("TARGET_UNKNOWN", "B2");
}

#[test]
fn a_table_changes_the_printed_card_as_well_as_the_data() {
    let game = tuned("Name\nBoss\n", ",Rocket Launcher / <Health> Armor Class\nBoss,6\n");
    assert!(
        faces(&game.drawing("{{Rocket Launcher / <Health> Armor Class}}").render(), "front") == [card_showing("6")]
    );

    let fields = json!({"card": [{"name": "damage", "type": "number", "default": 1}]});
    let game = tuned("Name,$count,$text\nAxe,1,Deal ${damage}\nBow,1,Deal ${damage}\n", ",Damage,Count\nAxe,+4,3\n");
    let game = game.root(json!({"Fields": fields, "Copies": "{{count}}"}));
    assert_eq!(game.shown("{{text}}"), ["Deal +4", "Deal 1"]);
    assert_eq!(game.each("/properties/text"), json!(["Deal +4", "Deal 1"]));
    assert_eq!((game.each("/gameData"), game.each("/copies")), (json!([{"damage": 4}, {}]), json!([3, 1])));
}

#[test]
fn each_item_has_its_own_copy_and_a_prefab_s_row_reaches_all() {
    let game = tuned("$id,$prefab\nann,player\nbob,Player\n", ",Ammo,Armor Class\nbob,1,-\nPlayer,3,2\n");
    assert_eq!(game.shown("{{Ammo}} {{Armor Class}}"), ["3 2", "1 2"]);
    tuned("$id,$prefab\nann,Playr\n", ",Ammo\nPlayer,1\n").fails("TARGET_UNKNOWN", "B2");
}

#[test]
fn a_semantic_header_can_name_a_part_of_the_prefab() {
    let game =
        sheet("Name,$Gun / <Clip> Ammo,$<Clip> Delays[*],,\nPlayer,2,1,-,3\n").root(json!({"Prefabs": "prefabs.json"}));
    let game = game.file("prefabs.json", prefabs().to_string());
    assert_eq!(game.shown("{{Ammo}}: {{Delays}}"), ["2: 1, 8, 3"]);
}

#[test]
fn a_value_is_read_by_the_type_it_replaces() {
    let game = table(",Armor Class,Alive,Motto\nPlayer,\"2,5\",no,007\n");
    assert_eq!(at(&game, "/items/0/components/Health"), json!({"Armor Class": 2.5, "Alive": false, "Motto": "007"}));
    for column in ["Ammo", "Alive", "Delays", "Bursts[0]"] {
        table(&format!(",{column}\nPlayer,lots\n")).fails("VALUE_INVALID", "B2");
    }
}

#[test]
fn a_run_replaces_the_array_from_its_start_and_a_dash_keeps_a_slot() {
    let delays = |header, cells| at(&table(&format!(",{header},,,,Ammo\nPlayer,{cells}\n")), &format!("{CLIP}/Delays"));
    assert_eq!(delays("Delays[*]", "1,-,3,,5"), json!([1, 8, 3]));
    assert_eq!(delays("Delays[2*]", "1,2,3,4,5"), json!([7, 8, 1, 2, 3, 4]));
    assert_eq!(at(&table(",Delays[*],Ammo\nPlayer,,1\n"), &format!("{CLIP}/Delays")), json!([7, 8, 9, 10]));
    table(",Delays[4*],\nPlayer,1,-\n").fails("VALUE_INVALID", "C2");
}

#[test]
fn runs_go_down_the_rows_too_and_on_both_axes_at_once() {
    let bursts = table(",Pellet Count,X\nPlayer / <Clip> Bursts[*],2,-\n,3,1\n");
    let expected = json!([{"Pellet Count": 2, "Offset": {"X": 0}}, {"Pellet Count": 3, "Offset": {"X": 1}}]);
    assert_eq!(at(&bursts, &format!("{CLIP}/Bursts")), expected);
    let grid = table(",[*],,\nPlayer / Grid[*],5,-,6\n,7,,\n,8,9,\n");
    assert_eq!(at(&grid, &format!("{CLIP}/Grid")), json!([[5, 2, 6], [7], [8, 9]]));
}

#[test]
fn object_per_column_swaps_the_headers() {
    let turned = json!({"Tables": [{"SheetFile": "balance.csv", "Orientation": "ObjectPerColumn"}]});
    assert_eq!(
        table(",Player,Sword\nAmmo,2,\nGold,,9\n").root(turned.clone()).manifest(),
        table(",Ammo,Gold\nPlayer,2,\nSword,,9\n").manifest()
    );
    table(",Player\nAmmo,2\nAlive,x\n").root(turned).fails("VALUE_INVALID", "B3");
}

#[test]
fn a_sheet_holds_several_tables_with_titles_and_stray_blank_rows() {
    let game = table(
        "Balance,,,,\n\nGuns,Ammo,,Shop,Gold\nPlayer,2,,Sword,9\n,,,Boss,4\n\nArmour\n,Motto\nPlayer,Run\n\n,Gems\nSword,1\n\nBoss,3\n",
    );
    assert_eq!(game.shown("{{Ammo=}} {{Motto=}} {{Gold}} {{Gems}}"), ["2 Run  ", "  4 3", "  9 1"]);
}

#[test]
fn each_of_the_five_errors_names_its_cell() {
    let cases = [
        ("Player / <Clip>", "<Clip> Ammo", "HEADER_CONFLICT", "B2"),
        ("Player / Gun", "Gun / Ammo", "HEADER_CONFLICT", "B2"),
        ("Player / <Clip>", "Gun / Ammo", "HEADER_ORDER", "B2"),
        ("Player / Bursts[0]", "<Clip> Pellet Count", "HEADER_ORDER", "B2"),
        ("Player", "<Clip> Gun / Ammo", "HEADER_ORDER", "B1"),
        ("Playr", "Ammo", "TARGET_UNKNOWN", "A2"),
        ("Player / Bow", "<Clip> Ammo", "TARGET_UNKNOWN", "B2"),
        ("Player", "<Clip>", "TARGET_UNKNOWN", "B2"),
        ("Player", "Bursts[1].Pellet Count", "TARGET_UNKNOWN", "B2"),
        ("Player", "Ammo[*]", "TARGET_UNKNOWN", "B2"),
        ("Boss", "<Health> Armor Class", "TARGET_AMBIGUOUS", "B2"),
        ("Player", "Alive", "VALUE_INVALID", "B2"),
    ];
    for (row, column, code, cell) in cases {
        let fault = table(&format!(",{column}\n{row},5\n")).fails(code, cell);
        assert_eq!(fault.place.file.as_deref(), Some("balance.csv"));
    }
    table(",Ammo,\nPlayer,5,6\n").fails("TARGET_UNKNOWN", "C2");
}

#[test]
fn an_ambiguous_path_or_name_lists_its_candidates() {
    let message = table(",Armor Class\nBoss,5\n").fails("TARGET_AMBIGUOUS", "B2").message;
    assert!(
        message.contains("\"Boss / <Health> Armor Class\", \"Arm / Rocket Launcher / <Health> Armor Class\""),
        "{message}"
    );
    let message = tuned("$id,Name,$hp\na,Imp,1\nb,Imp,1\n", ",hp\nImp,5\n").fails("TARGET_AMBIGUOUS", "A2").message;
    assert!(message.contains("\"a\", \"b\""), "{message}");
}

#[test]
fn decks_share_a_table_and_it_may_list_rows_that_are_switched_off() {
    let game = sheet("card_bbox,$id,$hp\n,imp,1\n0,old,1\n")
        .file("other.deck.json", r#"{"Rows": [{"$id": "orc", "$hp": 1}]}"#)
        .file("project.json", r#"{"Tables": [{"SheetFile": "balance.csv"}]}"#);
    assert_eq!(game.clone().file("balance.csv", ",hp\nimp,2\norc,3\nold,4\n").each("/properties/hp"), json!([2, 3]));
    game.file("balance.csv", ",hp\nimp,2\nelf,3\n").fails("TARGET_UNKNOWN", "A3");
}
