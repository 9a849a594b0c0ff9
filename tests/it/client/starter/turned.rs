//! Sheets with a card in each column.

use super::super::harness::assert_has;
use super::super::mock::Tab;
use super::Import;

const TURNED: &str =
    "Name|Ant|Bee|Cat|Total\nCost|1|2|4|\nRules|Bite a rival.|Sting a rival.|Purr at a rival.|\nQty|2|3|1|6";

#[test]
fn headers_down_the_first_column_give_a_card_for_each_other() {
    let in_csv = [",", ";"].map(|separator| Import::csv(&TURNED.replace('|', separator)));
    for import in in_csv.into_iter().chain([Import::workbook(&[Tab::new(0, "Cards", TURNED)], "")]) {
        assert_has(&import.plan, &["3 cards, 6 in all", "one in each column"]);
        assert_eq!(import.roles(), ["title", "cost", "rules", "count"]);
        assert_eq!(import.cards(), ["ant-x2", "bee-x3", "cat"]);
    }
}

#[test]
fn cards_that_are_called_as_headers_are_stay_rows() {
    let sheets = [
        "Name,Bonus,Use\nAttack,1,Hit the next player.\nDefense,2,Block the next hit.\nPower,3,Draw two more cards.",
        "Move,Cost,Reach\nAttack,1,2\nDefense,2,1\nPower,3,1",
    ];
    for sheet in sheets {
        assert_eq!(Import::csv(sheet).cards(), ["attack", "defense", "power"]);
    }
}

#[test]
fn the_guess_can_be_corrected_either_way() {
    let unusual = "Beast,Ant,Bee,Cat\nLegs,6,6,4";
    assert_eq!(
        Import::csv_with(unusual, "--cards-in columns --role Legs:count").cards(),
        ["ant-x6", "bee-x6", "cat-x4"]
    );
    let import = Import::csv_with("Name,Ant,Bee\nType,Bug,Bug\nColor,Red,Tan", "--cards-in rows --header-row 1");
    assert_eq!(import.cards(), ["color", "type"]);
}
