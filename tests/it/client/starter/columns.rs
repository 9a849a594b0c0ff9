//! The role of each column.

use super::super::harness::{assert_has, pdf_words};
use super::Import;

#[test]
fn columns_are_known_by_their_headers_in_any_case_and_under_a_title() {
    let sheet = "My game;;;;;;\n\nQTY;Effect;Card Name;Mana;Power;Notes;Effect de\n2;Draw, then go;Orc;1;3;nerf?;Zieh";
    let import = Import::csv(sheet);
    assert_eq!(import.roles(), ["count", "rules", "title", "cost", "stat", "unused", "unused"]);
    assert_has(&import.plan, &["it looks like your own notes", "it is a translation"]);
}

#[test]
fn columns_with_other_headers_are_known_by_their_cells() {
    let rows = (1..=4).map(|n| format!("K{n},Bestia {n},b{n}.png,Roba una carta y descarta otra {n},Fuego\n"));
    let sheet = format!("A,B,C,D,E\n{}", rows.collect::<String>());
    assert_eq!(Import::csv(&sheet).roles(), ["small-print", "title", "art", "rules", "type"]);
}

#[test]
fn a_name_is_the_title_though_several_cards_share_it() {
    let rows = (0..24).map(|n| format!("gg{n}x,Beast {},Free\n", n / 2));
    let import = Import::csv(&format!("Yield,Front Name,Cost\n{}", rows.collect::<String>()));
    assert_eq!(import.roles()[1], "title");
}

#[test]
fn a_count_has_many_names() {
    for header in ["Amount", "Number", "No. of copies", "#", "Copies in deck", "item-count", "Anzahl"] {
        let import = Import::csv(&format!("Name,{header}\nAnt,4\nBee,2\nCat,2"));
        assert_has(&import.plan, &["3 cards, 8 in all"]);
    }
}

#[test]
fn a_serial_number_a_rank_and_a_sum_of_money_are_no_counts() {
    let sheets = [
        "Number,Name\n1,Ant\n2,Bee\n3,Cat\n4,Dog",
        "Number,Name\n004,Ant\n002,Bee\n009,Cat\n002,Dog",
        "Suit,Number\nHearts,2\nHearts,9\nClubs,2\nClubs,9",
        "Name,Amount\nAnt,200\nBee,50\nCat,100\nDog,50",
    ];
    for sheet in sheets {
        assert_has(&Import::csv(sheet).plan, &["4 cards, 4 in all"]);
    }
}

#[test]
fn a_column_with_no_header_is_listed_and_can_be_the_count() {
    let sheet = ",Name,Text\n20,Bread,Heal one wound.\n10,Rope,Cross one gap.";
    assert_has(&Import::csv(sheet).plan, &["(no header)", "as the count, it would give 30 cards"]);
    assert_eq!(Import::csv_with(sheet, "--role A:count").cards(), ["bread-x20", "rope-x10"]);
}

#[test]
fn numbers_with_no_header_are_printed_unless_they_are_a_programs_index() {
    let rows = (0..8).map(|n| format!("{n},City {n},{},{}\n", n + 1, 37_400_068 - n * 999));
    let import = Import::csv(&format!(",Name,,\n{}", rows.collect::<String>()));
    assert_eq!(import.roles(), ["unused", "title", "stat", "stat"]);
}

#[test]
fn a_template_does_not_read_another_column_that_has_moved_to_its_letter() {
    let import = Import::csv_with(",Name\n2,Ant", "--role A:count");
    import.edit("Cost,,Name\n9,2,Ant");
    assert_has(&import.desk.fails("check game"), &["COLUMN_UNKNOWN", "Column A"]);
}

#[test_with::executable(pdftotext)]
#[test]
fn a_header_may_be_blank_repeated_or_full_of_signs() {
    let import = Import::csv("Name,Text,Text,Cost [gold],a=b|c,{x},\nOrc,first,second,71,72,73,and third");
    import.desk.ok("render game --strict --outputs pdf");
    let words = pdf_words(&import.desk.read("game/out/print.pdf")).join(" ");
    assert_has(&words, &["first", "second", "third", "71", "72", "73"]);
}

#[test]
fn headers_that_are_repeated_under_groups_are_told_apart() {
    let import = Import::csv(",,Gives,,Needs,\nName,Qty,Wood,Ore,Wood,Ore\nMill,1,2,0,0,1\nMine,2,0,2,1,0");
    assert_has(&import.plan, &["Gives Wood", "Gives Ore", "Needs Wood", "Needs Ore"]);
}

#[test]
fn a_small_table_beside_the_cards_stays_off_them() {
    let cards = ["Cat", "Dog", "Eel", "Fox"].map(|name| format!("{name},Go.,,,\n")).concat();
    let import = Import::csv(&format!("Name,Rules,,Spread,\nAnt,Bite.,,Bugs,2\nBee,Sting.,,Pets,4\n{cards}"));
    assert_eq!(import.roles(), ["title", "rules", "unused", "unused"]);
}

#[test]
fn a_column_that_the_design_cannot_show_is_told() {
    let import = Import::csv_with("Name,Rules,Art\nAnt,Bite.,ant.png", "--design images");
    assert_has(&import.plan, &["this design has no place for it"]);
}

#[test]
fn a_cell_that_will_fail_the_render_is_told_at_once() {
    let desk = super::Desk::with(&[("cards.csv", "Name,Cost\nAnt,1\nBee,#REF!\nCat,2")]);
    assert_has(&desk.run("new game --from cards.csv").err, &["CELL_ERROR", "B3"]);
}

#[test]
fn numbers_with_no_header_are_the_count_if_the_sheet_shows_it() {
    for sheet in ["Name,Text,\nAnt,Bite.,2\nBee,Sting.,3\nTotal,,5", "Name,Text,\nAnt,Bite.,x2\nBee,Sting.,3x"] {
        assert_eq!(Import::csv(sheet).cards(), ["ant-x2", "bee-x3"], "{sheet}");
    }
    for sheet in ["Name,Text,,\nAnt,Bite.,2,1\nBee,Sting.,3,1\nTotal,,5,2", "Name,Text,\nAnt,Bite.,2\nBee,Sting.,3"] {
        assert_eq!(Import::csv(sheet).cards(), ["ant", "bee"], "{sheet}");
    }
}

#[test]
fn what_is_only_for_a_program_is_left_off() {
    let rows = (1..=5).map(|n| format!("Ant {n},one,Bite {n} of your rivals.,TRUE,end,\"{{id: \"\"a{n}\"\"}},\"\n"));
    let import =
        Import::csv(&format!("Name,Target rule,Description template,Live,End,Script\n{}", rows.collect::<String>()));
    assert_eq!(import.roles(), ["title", "stat", "rules", "unused", "unused", "unused"]);
}

#[test]
fn a_number_stays_beside_the_line_that_it_belongs_to() {
    let sheet = "Name,Speed,Move 1,Dice 1,Move 2,Dice 2,Rules\nAnt,3,Crawl under,1,Carry a leaf,2,Bite.\n\
                 Bee,5,Fly around,2,Dance about,4,Sting.";
    assert_eq!(Import::csv(sheet).roles(), ["title", "stat", "detail", "detail", "detail", "detail", "rules"]);
}

#[test]
fn short_names_are_no_ranks() {
    for sheet in ["Name\nOrc\nElf\nImp", "Name,Power\nOrc,2\nElf,1\nOx,3"] {
        assert!(!Import::csv(sheet).plan.contains("Design: playing"), "{sheet}");
    }
}

#[test]
fn two_texts_keep_the_labels_that_tell_them_apart() {
    let sheet = "Name,Speed,Day Text,Day Cost,Night Text,Night Cost\nOwl,3,Sleep in a tree.,0,Catch one small mouse.,2\n\
                 Bat,5,Hang in a cave.,1,Catch two large moths.,3";
    assert_eq!(Import::csv(sheet).roles(), ["title", "stat", "detail", "detail", "detail", "detail"]);
}

#[test]
fn one_of_many_costs_is_not_the_cards_own_and_a_coordinate_is_no_count() {
    let import = Import::csv("Name,Cost,Cost,Cost,X\nAnt,1,2,3,2\nBee,2,1,0,-1\nCat,0,1,1,2");
    assert_eq!(import.roles(), ["title", "stat", "stat", "stat", "stat"]);
}
