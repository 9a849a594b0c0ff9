//! Which of the rows that an import leaves out a render goes on naming.

use super::super::harness::assert_has;
use super::super::mock::Tab;
use super::Import;

const TOP: &str = "Name,Type,Rules,Qty\nCreatures,,,\nAnt,Bug,Bite.,2\nBee,Bug,Sting.,3\n";

fn assert_quiet(import: &Import) {
    let ran = import.desk.run("check game --strict");
    assert_eq!(ran.code, Some(0), "{}{}", import.plan, ran.err);
}

#[test]
fn totals_and_headings_that_were_accepted_give_no_warning() {
    let ends = [
        "Total,,,5",
        ",,,5",
        "Subtotal,,,5\nSpells,,,\nZap,Spell,Deal 1.,1\nTotal,,,6",
        "Spells,,,\nRare,,,\nZap,Spell,Deal 1.,1\nItems,,,",
        "Name,Type,Rules,Qty\nZap,Spell,Deal 1.,1",
        "Total,,,5\nAsk the printer about these.,,,",
    ];
    for end in ends {
        assert_quiet(&Import::csv(&format!("{TOP}{end}")));
    }
    assert_quiet(&Import::csv("Name,Cost,Rules,Qty\nAnt,1,Bite.,2\nBee,2,Sting.,3\n,3,,5"));
    let merged = Tab::new(0, "Cards", "Name|Type|Rules\nBugs||\nAnt|Bug|Bite.\nBee|Bug|Sting.").merged("A2:C2");
    assert_quiet(&Import::workbook(&[merged], ""));
}

#[test]
fn a_section_that_is_added_later_gives_none_either() {
    let import = Import::csv(&format!("{TOP}Total,,,5"));
    import.edit(&format!("{TOP}Pets,,,\nCat,Pet,Purr.,1\nTotal,,,6"));
    assert_quiet(&import);
    assert_eq!(import.cards(), ["ant-x2", "bee-x3", "cat"]);
}

#[test]
fn a_skipped_row_that_may_be_a_card_is_named_alone() {
    let import = Import::csv(&format!("{TOP},Bug,Buzz.,1\nFly,Bug,Hum.,TBD\nTotal,,,6"));
    for row in [",Pet,Purr.,1", "Cat,Pet,Purr.,TBD", "Cat,,,TBD", "Cat,,,", ",,Purr.,", ",4,2,1"] {
        import.edit(&format!("{TOP}{row}\nTotal,,,5"));
        assert_has(&import.desk.fails("check game --strict"), &["ROWS_SKIPPED", "Row 5 ("]);
    }
}

#[test]
fn a_count_that_is_no_number_is_named_in_the_first_column_too() {
    let import = Import::csv("Qty,Name,Type,Rules\n2,Ant,Bug,Bite.\n3,Bee,Bug,Sting.\nTBD,Cat,,");
    assert_has(&import.desk.run("check game").err, &["ROWS_SKIPPED", "Row 4 ("]);
}

#[test]
fn among_cards_of_two_cells_a_new_lone_name_is_named() {
    let import = Import::csv("Name,Rules\nBUGS,\nAnt,Bite.\nBee,Sting.");
    assert_quiet(&import);
    import.edit("Name,Rules\nBUGS,\nAnt,Bite.\nFly,\nBee,Sting.");
    assert_has(&import.desk.run("check game").err, &["Row 4 (\"Fly\")"]);
}
