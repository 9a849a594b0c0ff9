//! Which tabs are cards.

use super::super::harness::{Desk, assert_has};
use super::super::mock::{Google, SHEET, Tab};
use super::{Import, with_workbook};

const HEROES: &str = "Name|Type|Rules|Qty\nAnt|Bug|Bite a rival.|2\nCat|Pet|Purr at a rival.|1";

fn decks(desk: &Desk) -> Vec<String> {
    desk.list("game").iter().filter_map(|path| path.strip_suffix(".deck.json")).map(str::to_owned).collect()
}

#[test]
fn a_tab_is_cards_by_its_contents_and_every_other_is_named_with_its_reason() {
    let tabs = [
        Tab::new(0, "Read me", "How to use this file\nEach tab is a deck, and each row a card.\nAsk before you edit."),
        Tab::new(1, "Heroes", HEROES),
        Tab::new(2, "Events", "Event|Effect|Count\nRain|Nobody moves this turn.|3"),
        Tab::new(3, "Blank", ""),
        Tab::new(4, "Secret", HEROES).hidden(),
        Tab::new(5, "Prompts", "Prompt\nWhy?\nWho?"),
    ];
    let import = Import::workbook(&tabs, "");
    assert_eq!(decks(&import.desk), ["events", "heroes", "prompts"]);
    assert_has(&import.plan, &["\"Read me\": not taken", "\"Blank\": not taken: it is empty", "it is hidden", "--tab"]);
    assert_eq!(import.cards(), ["rain-x3", "ant-x2", "cat", "who", "why"]);
}

#[test]
fn covers_logs_and_summaries_are_known_under_any_name() {
    let others = [
        "Bug Wars\nA game for two to four players, by us.\nPrint on thick paper.",
        "Title|Bug Wars\nVersion|0.3\nDesigner|Us\nPlayers|2-4",
        "When|Who|What\n2024-03-01|Al|Made the ant cheaper than it was.\n2024-03-08|Bo|Added a cat to the game.",
        "Type|Count\nBug|2\nPet|1",
        "Printer|Price\nAcme|$9\nBest|$12\nCheap|$4",
    ];
    for other in others {
        let import = Import::workbook(&[Tab::new(0, "Sheet1", other), Tab::new(1, "Sheet2", HEROES)], "");
        assert_has(&import.plan, &["\"Sheet1\": not taken", "\"Sheet2\": 2 cards"]);
        assert_eq!(decks(&import.desk), ["all"]);
    }
}

#[test]
fn of_several_versions_the_newest_is_taken() {
    let tabs = ["Cards v0.9", "Cards v0.10", "Version 0.2"].map(|title| Tab::new(0, title, HEROES));
    assert_has(&Import::workbook(&tabs, "").plan, &["v0.9\": not taken", "v0.10\": 2 cards", "0.2\": not taken"]);
}

#[test]
fn the_tabs_that_are_named_are_taken_and_no_other() {
    let tabs = [Tab::new(0, "Heroes", HEROES), Tab::new(1, "Notes", "Idea\nBee"), Tab::new(2, "Old", HEROES).hidden()];
    assert_eq!(decks(&Import::workbook(&tabs, "--tab notes --tab Old").desk), ["notes", "old"]);
    let desk = with_workbook(&[Tab::new(0, "Heroes", HEROES), Tab::new(1, "Blank", "")]);
    assert_has(&desk.fails("new game --from all.xlsx --tab Heros"), &["TAB_UNKNOWN", "Did you mean \"Heroes\""]);
    assert_has(&desk.fails("new game --from all.xlsx --tab Heroes --tab Blank"), &["SHEET_EMPTY", "it is empty"]);
    assert!(!desk.path("game").exists());
}

#[test]
fn a_link_that_was_copied_from_one_tab_gives_them_all() {
    let google = Google::with_tabs([Tab::new(0, "Heroes", HEROES), Tab::new(7, "Events", "Event|Count\nRain|3")]);
    for has_key in [false, true] {
        let mut desk = Desk::with(&[]);
        desk.environment = google.environment();
        desk.environment
            .extend(has_key.then(|| ("DECKPRESS_GOOGLE__API_KEY".into(), super::super::mock::API_KEY.into())));
        let import = Import::of(desk, &format!("https://docs.google.com/spreadsheets/d/{SHEET}/edit?gid=7#gid=7"));
        assert_eq!(import.cards(), ["rain-x3", "ant-x2", "cat"], "{has_key}");
    }
}

const BEASTS: &str = "Name|Clan|Move|Rules|Wood|Clay|Wool\nAnt|Hill|Crawl|Bite a rival. ★|1|0|2\n\
                      Bee|Hive|Fly|Sting a rival. ♥|0|1|1\nCat|Home|Leap|Purr at a rival. ♣|2|2|0\n\
                      Dog|Home|Run|Bark at a rival.|1|1|1";

#[test]
fn a_tab_that_serves_another_is_no_deck() {
    let others = [
        (
            "Name|Meaning\nWood|It is cut in the forest.\nClay|It is dug by the river.\nWool|It is shorn in May.",
            "columns",
        ),
        ("Sign|Name|Text\n★|Fame|Score one point.\n♥|Life|Heal one wound.\n♣|Luck|Roll once more.", "symbols"),
        ("Name|Text\nBite|Bite a rival. ★\nSting|Sting a rival. ♥\nPurr|Purr at a rival. ♣", "the same texts"),
        ("Name\nCrawl\nFly\nLeap\nRun", "only lists"),
        ("Roll|Effect\n1|Nothing happens at all.\n2|Lose your next turn.\n3|Draw one more card.", "table of results"),
    ];
    for (other, reason) in others {
        let import = Import::workbook(&[Tab::new(0, "Sheet1", BEASTS), Tab::new(1, "Sheet2", other)], "");
        assert_has(&import.plan, &["\"Sheet1\": 4 cards", "\"Sheet2\": not taken", reason]);
    }
    let ideas = Tab::new(1, "Beast ideas", "Name|Text\nEel|Shock a rival.\nFox|Hide.");
    assert_eq!(decks(&Import::workbook(&[Tab::new(0, "Beasts", BEASTS), ideas], "").desk), ["all"]);
}

#[test]
fn a_deck_that_another_refers_to_is_still_one() {
    let others = [
        "Name|Rules\nHill|Your ants carry twice as much.\nHive|Your bees never tire.\nHome|Your pets sleep well.",
        "Name|Qty\nWood|12\nClay|12\nWool|8",
        "Round|Name|Effect\n1|Dawn|Draw one more card.\n2|Noon|Lose your next turn.\n3|Dusk|Discard a card.",
    ];
    for other in others {
        let import = Import::workbook(&[Tab::new(0, "Sheet1", BEASTS), Tab::new(1, "Sheet2", other)], "");
        assert_eq!(decks(&import.desk), ["sheet1", "sheet2"], "{}", import.plan);
    }
}

#[test]
fn a_tab_of_numbers_that_is_called_cards_is_taken_though_another_has_its_names() {
    let tabs = [Tab::new(0, "Cards", "Name|Speed|Size\nAnt|1|1\nBee|3|1\nCat|4|5"), Tab::new(1, "Beasts", BEASTS)];
    assert_eq!(decks(&Import::workbook(&tabs, "").desk), ["beasts", "cards"]);
}

#[test]
fn the_decks_of_two_players_may_share_their_texts() {
    let red = "Name|Text\nJab|Deal one wound.\nDuck|Avoid one wound.\nRest|Heal one wound.";
    let tabs = [Tab::new(0, "Red", red), Tab::new(1, "Blue", &format!("{red}\nKick|Deal two wounds."))];
    assert_eq!(decks(&Import::workbook(&tabs, "").desk), ["blue", "red"]);
}
