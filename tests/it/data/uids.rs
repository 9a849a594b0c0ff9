//! Uids across renders.

use std::collections::HashMap;

use bytes::Bytes;
use deckpress::Past;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::{Game, each, manifest, sheet};

/// The renders of one stored project.
#[derive(Default)]
struct History(Bytes);

impl History {
    #[track_caller]
    fn render(&mut self, game: Game) -> Vec<String> {
        let rendered = game.render_after(&Past { uids: Some(self.0.clone()), printed: None }).unwrap();
        self.0 = rendered.outcome.uids.clone().unwrap();
        serde_json::from_value(each(&manifest(&rendered), "/uid")).unwrap()
    }
}

/// For each item of the last sheet, the position in the first sheet of the item whose uid it has.
#[track_caller]
fn origins(sheets: &[&str]) -> Vec<Option<usize>> {
    let mut history = History::default();
    let renders: Vec<Vec<String>> = sheets.iter().map(|csv| history.render(sheet(csv))).collect();
    renders[renders.len() - 1].iter().map(|uid| renders[0].iter().position(|first| first == uid)).collect()
}

#[test]
fn a_uid_is_random_and_not_made_of_the_wording() {
    let [one, other] = [(); 2].map(|()| History::default().render(sheet("$id\nimp\n")).remove(0));
    assert!(regex::Regex::new("^I_[0-9a-z]{8}$").unwrap().is_match(&one), "{one}");
    assert_ne!(one, other);
}

#[test]
fn a_uid_follows_the_id_then_the_cells_then_the_name_then_a_single_edit() {
    assert_eq!(origins(&["$id,Name,A\na,Imp,1\nb,Orc,2\n", "$id,Name,A\nb,Imp,1\na,Elf,9\n"]), [Some(1), Some(0)]);
    assert_eq!(origins(&["Name,A\nImp,1\nImp,2\n", "A,Name\n2,Imp\n1,Imp\n"]), [Some(1), Some(0)]);
    assert_eq!(origins(&["Name,A,B\nImp,1,1\nOrc,2,2\n", "Name,A,B\nOrc,8,8\nImp,9,9\n"]), [Some(1), Some(0)]);
    assert_eq!(origins(&["Name,A,B\nImp,1,1\nOrc,2,2\n", "Name,A,B\nOgre,2,2\nDevil,1,1\n"]), [Some(1), Some(0)]);
    assert_eq!(origins(&["A,B,C\n1,1,\n2,2,2\n", "A,B,C\n2,2,\n1,1,1\n"]), [Some(1), Some(0)]);
}

#[test]
fn doubt_makes_a_new_uid_and_a_position_matches_nothing() {
    assert_eq!(origins(&["Name,A\nImp,1\nOrc,1\n", "Name,A\nElf,1\n"]), [None]);
    assert_eq!(origins(&["Name,A\nImp,1\n", "Name,A\nElf,1\nOrc,1\n"]), [None, None]);
    assert_eq!(origins(&["A,B\n1,1\n", "A,B\n2,2\n"]), [None]);
}

#[test]
fn a_removed_item_gets_its_uid_back_and_no_other_does() {
    let (both, one) = ("Name,A\nImp,1\nOrc,2\n", "Name,A\nOrc,2\n");
    assert_eq!(origins(&[both, one, both]), [Some(0), Some(1)]);
    assert_eq!(origins(&[both, one, "Name,A\nImp,7\nOrc,2\n"]), [Some(0), Some(1)]);
    assert_eq!(origins(&[both, one, "Name,A\nElf,1\nOrc,2\n"]), [None, Some(1)]);
    assert_eq!(origins(&[both, one, "Name,A\nImp,2\n"]), [None]);
}

#[test]
fn a_uid_moves_with_its_item_to_another_deck_but_not_with_an_id_alone() {
    let mut history = History::default();
    let first = history.render(sheet("$id,Name\n1,Imp\n2,Orc\n3,Elf\n"));
    let other = r#"{"Rows": [{"$id": 2, "Name": "Orc"}, {"$id": 3, "Name": "Coin"}]}"#;
    let second = history.render(sheet("$id,Name\n1,Imp\n").file("other.deck.json", other));
    assert_eq!(second[..2], first[..2]);
    assert!(!first.contains(&second[2]));
}

#[test]
fn an_item_that_the_filter_hides_gives_its_uid_to_no_other() {
    let only = |set| sheet("Name,Set\nImp,Core\nImp,Promo\n").root(json!({"Filter": {"Set": set}}));
    let mut history = History::default();
    let [core, promo, core_again] = ["Core", "Promo", "Core"].map(|set| history.render(only(set)));
    assert!(core != promo && core == core_again);
}

#[test]
fn a_uid_column_pins_it() {
    let mut history = History::default();
    let first = history.render(sheet("Name,$uid\nImp,\n"));
    let second = history.render(sheet(format!("Name,$uid\nImp,\nOrc,{}\nElf,I_00000elf\n", first[0])));
    assert_eq!(second[1..], [&first[0], "I_00000elf"]);
    assert_ne!(second[0], first[0]);
    sheet("$uid\nI_00000elf\nI_00000elf\n").fails("UID_REPEATED", "A3");
    sheet("$uid\nelf\n").fails("VALUE_INVALID", "A2");
}

#[test]
fn a_one_off_render_derives_uids_from_the_deck_and_the_id() {
    let uids = sheet("$id,A\na,1\nb,1\n").file("other.deck.json", r#"{"Rows": [{"$id": "a"}]}"#).each("/uid");
    assert_eq!(sheet("A,Name\n2,b\n2,a\n").root(json!({"Key": "{{Name}}"})).each("/uid"), json!([uids[1], uids[0]]));
    assert!(uids[0].is_string() && uids[0] != uids[1] && uids[0] != uids[2]);
    assert_eq!(sheet("Name\nImp\n").each("/uid"), json!([null]));
}

#[test]
fn a_damaged_record_fails_the_render_and_is_not_replaced() {
    let past = Past { uids: Some("<<<<<<< HEAD".into()), printed: None };
    assert_eq!(sheet("Name\nImp\n").render_after(&past).unwrap_err()[0].code.as_str(), "IDS_INVALID");
}

/// A row of the model. `cost` has few values, so that rows look alike; a name or a text is never used twice.
#[derive(Clone, Copy, Debug)]
struct Card {
    truth: usize,
    name: usize,
    text: usize,
    cost: u8,
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    /// Up to four changes are made between two renders. After a single change a uid must also still be there.
    #[test]
    fn no_uid_ever_moves_to_another_item(
        rounds in prop::collection::vec(prop::collection::vec((0..7u8, 0..100usize, 0..3u8), 1..5), 1..8),
    ) {
        let mut cards: Vec<Card> = (0..5).map(|n| Card { truth: n, name: n, text: n, cost: 1 }).collect();
        let (mut removed, mut fresh, mut history) = (Vec::new(), 5, History::default());
        let (mut owners, mut last_uid) = (HashMap::new(), HashMap::new());
        for changes in std::iter::once(Vec::new()).chain(rounds) {
            for &(change, pick, cost) in &changes {
                let at = pick % cards.len();
                fresh += 1;
                match change {
                    0 => cards[at].cost = cost,
                    1 => cards[at].text = fresh,
                    2 => cards[at].name = fresh,
                    3 => cards.swap(0, at),
                    4 if cards.len() > 1 => removed.push(cards.remove(at)),
                    5 if !removed.is_empty() => cards.insert(at, removed.remove(pick % removed.len())),
                    _ => cards.insert(at, Card { truth: fresh, name: fresh, text: fresh, cost }),
                }
            }
            let rows: Vec<String> = cards.iter().map(|card| format!("n{},t{},{}", card.name, card.text, card.cost)).collect();
            let uids = history.render(sheet(format!("Name,Text,Cost\n{}\n", rows.join("\n"))));
            for (card, uid) in cards.iter().zip(uids) {
                prop_assert_eq!(*owners.entry(uid.clone()).or_insert(card.truth), card.truth);
                let earlier = last_uid.insert(card.truth, (uid.clone(), card.name));
                let must_stay = |(_, name): &(String, usize)| *name == card.name || matches!(changes[..], [(2, ..)]);
                if let Some((earlier, _)) = earlier.filter(must_stay) {
                    prop_assert_eq!(earlier, uid);
                }
            }
        }
    }
}
