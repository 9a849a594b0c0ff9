//! Which row is the header, and which are cards.

use super::super::harness::assert_has;
use super::super::mock::Tab;
use super::Import;

#[test]
fn a_sheet_with_no_header_keeps_its_first_card() {
    let sheets = [
        "Ant;1825;10\nBee;1876;20\nCat;1969;30",
        "Ant,Draw a card at once.\nBee,Take one more turn.\nCat,Steal a coin now.",
        "Ant,Event,2\nBee,Item,1\nCat,Event,4",
        "Ant\nBee\nCat",
    ];
    for sheet in sheets {
        let import = Import::csv(sheet);
        assert_has(&import.plan, &["3 cards", "no header"]);
        assert_eq!(import.cards(), ["ant", "bee", "cat"], "{sheet}");
    }
}

#[test]
fn a_header_is_known_without_a_usual_word() {
    for sheet in ["Beast,Might\nAnt,1\nBee,2", "Who,What\nAnt,Hit\nBee,Run", "Beast,2023,Name\nx,1,Ant\ny,2,Bee"] {
        assert_eq!(Import::csv(sheet).cards(), ["ant", "bee"], "{sheet}");
    }
}

#[test]
fn a_list_of_words_has_a_header_if_its_first_stands_apart() {
    for sheet in ["Beasts\nant\nbee\ncat", "Beasts\n\nAnt\nBee\nCat", "Cards\nAnt\nBee\nCat"] {
        assert_eq!(Import::csv(sheet).cards(), ["ant", "bee", "cat"], "{sheet}");
    }
}

#[test]
fn a_header_is_found_under_titles_and_beside_helper_cells_and_may_move() {
    let import =
        Import::csv("My list,,,,,,,\nNo,Card,Words,,,,,\n1,Ant,Look at it.,,x,y,z,w\n2,Bee,Sting it.,,x,y,z,w");
    assert_has(&import.plan, &["Header: row 2", "row 1, \"My list\": it is above the header"]);
    assert_eq!(import.cards(), ["ant", "bee"]);
    import.edit("My list\nSecond draft\n\nNo,Card,Words\n1,Ant,Look at it.\n2,Cat,Purr.");
    assert_eq!(import.cards(), ["ant", "cat"]);
}

const SECTIONS: &str = "Name,Type,Rules,Qty\nCreatures,,,\nAnt,Bug,Bite.,2\nBee,Bug,Sting.,3\nSubtotal,,,5\n\
                        Spells,,,\nZap,Spell,Deal 1.,1\n,,,1\nTotal,,,6\n,,,1";

#[test]
fn sections_subtotals_and_nameless_rows_are_no_cards_and_each_is_told() {
    let import = Import::csv(SECTIONS);
    assert_has(&import.plan, &["3 cards, 6 in all", "it looks like a heading", "it looks like a total"]);
    assert_eq!(import.left_out(), [2, 5, 6, 8, 9, 10]);
    assert_eq!(import.cards(), ["ant-x2", "bee-x3", "zap"]);
}

#[test]
fn the_rules_stay_right_when_rows_are_added_and_moved() {
    let import = Import::csv(SECTIONS);
    import.edit(
        "Name,Type,Rules,Qty\nZap,Spell,Deal 1.,1\nTotal War,Spell,Deal 9.,2\nItems,,,\n,,,1\nAxe,Item,Chop.,1\n\
         Items subtotal,,,1\nTotal,,,4\nAnt,Bug,Bite.,2",
    );
    assert_eq!(import.cards(), ["ant-x2", "axe", "total-war-x2", "zap"]);
}

#[test]
fn a_total_is_known_with_no_column_of_counts() {
    for last in ["Total,3,", "TOTAL:,3,", "Average,1.5,", ",3,", "Total cost,3,"] {
        let import = Import::csv(&format!("Name,Cost,Rules\nAnt,1,Bite.\nBee,2,Sting.\n{last}"));
        assert_eq!(import.cards(), ["ant", "bee"], "{last}");
    }
}

#[test]
fn a_heading_with_its_subtotal_is_no_card() {
    let sheet = "Name,Type,Rules,Qty\nBugs,,,5\nAnt,Bug,Bite.,2\nBee,Bug,Sting.,3\n\
                 Pets,,,2\nCat,Pet,Purr.,1\nDog,Pet,Bark.,1";
    assert_eq!(Import::csv(sheet).cards(), ["ant-x2", "bee-x3", "cat", "dog"]);
}

#[test]
fn a_card_is_not_lost_for_its_name_or_for_having_no_text() {
    let sheets: [(&str, &[&str]); 4] = [
        ("Card,Qty\nAnt,1\nSale. Total $90,3", &["ant", "sale-total-90-x3"]),
        ("Name,Rules,Qty\nAnt,Bite.,2\nBee,Sting.,2\nGold,,4", &["ant-x2", "bee-x2", "gold-x4"]),
        ("Word,Qty\nAnt,1\nSum,1\nBee,", &["ant", "bee", "sum"]),
        ("Name,Rules\nAnt,Bite.\nBee,\nCat,Purr.", &["ant", "bee", "cat"]),
    ];
    for (sheet, cards) in sheets {
        assert_eq!(Import::csv(sheet).cards(), cards);
    }
}

#[test]
fn a_row_whose_count_is_no_number_waits_until_it_is_one() {
    let import = Import::csv("Name,Qty\nAnt,2\nBee,TBD\nCat,0\nDog,1");
    assert_has(&import.plan, &["its count, \"TBD\", is not a number", "its count is 0"]);
    assert_eq!(import.cards(), ["ant-x2", "dog"]);
    import.edit("Name,Qty\nAnt,2\nBee,3");
    assert_eq!(import.cards(), ["ant-x2", "bee-x3"]);
}

const MERGED: &str = "Name|Type|Cost|Rules|Qty\nBugs||||\nAnt|Bug|1|Bite.|2\nPets||||7\nCat|Pet|2|Purr.|1";

#[test]
fn a_heading_is_no_card_however_far_it_is_merged() {
    for merges in ["A2:E2 A4:D4", "A2:B2 A4:B4"] {
        let import = Import::workbook(&[Tab::new(0, "Cards", MERGED).merged(merges)], "");
        assert_eq!(import.left_out(), [2, 4]);
        assert_eq!(import.cards(), ["ant-x2", "cat"]);
    }
    let import = Import::workbook(&[Tab::new(0, "Cards", MERGED).merged("A2:E2 A4:D4")], "--keep-row 2");
    assert_eq!(import.cards(), ["ant-x2", "bugs", "cat"]);
}

#[test]
fn hidden_rows_are_left_out_unless_they_are_kept() {
    let tabs = [Tab { hidden_rows: vec![2, 3], ..Tab::new(0, "Cards", "Name\nAnt\nBee\nCat") }];
    assert_eq!(Import::workbook(&tabs, "").cards(), ["ant"]);
    assert_eq!(Import::workbook(&tabs, "--keep-row 4").cards(), ["ant", "cat"]);
}

#[test]
fn a_row_that_is_kept_or_skipped_is_known_again_where_it_has_moved() {
    let import = Import::csv_with(SECTIONS, "--keep-row 6,9 --skip-row 3");
    assert_eq!(import.cards(), ["bee-x3", "spells", "total-x6", "zap"]);
    import.edit("Name,Type,Rules,Qty\nSpells,,,\nBee,Bug,Sting.,3\nCreatures,,,\nAnt,Bug,Bite.,2\nCat,Pet,Purr.,1");
    assert_eq!(import.cards(), ["bee-x3", "cat", "spells"]);
}

#[test]
fn of_rows_with_one_name_only_the_chosen_one_is_skipped() {
    let sheet = "Name,Qty\nAnt,2\nAnt,3\nAnt,3";
    assert_eq!(Import::csv_with(sheet, "--skip-row 2").cards(), ["001-ant-x3", "002-ant-x3"]);
    assert_eq!(Import::csv_with(sheet, "--skip-row 4").cards(), ["001-ant-x2", "002-ant-x3"]);
}

#[test]
fn a_rule_that_names_nothing_is_refused_with_its_place() {
    let import = Import::csv("Name\nAnt");
    for (rule, code) in [(r#"{"Nmae": ""}"#, "COLUMN_UNKNOWN"), ("{}", "VALUE_INVALID"), ("0", "VALUE_INVALID")] {
        import.desk.write("game/cards.deck.json", format!(r#"{{"SheetFile": "cards.csv", "SkipRows": [{rule}]}}"#));
        assert_has(&import.desk.fails("check game"), &[code, "SkipRows"]);
    }
}
