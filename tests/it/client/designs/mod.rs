//! The ready-made designs, as `deckpress new` fits them to a sheet.

mod art;
mod fonts;
mod sweep;

use image::RgbaImage;
use serde_json::Value;

use super::harness::{Desk, assert_has, pdf_words};

const DESIGNS: [&str; 11] =
    ["playtest", "trading", "full-art", "landscape", "party", "playing", "spell", "token", "counter", "hex", "images"];

/// A project made from `cards.csv` among the files, with what `new` said.
fn started(files: &[(&str, &str)], flags: &str) -> (Desk, String) {
    let desk = Desk::with(files);
    let said = desk.ok(format!("new game --from cards.csv {flags}").trim());
    (desk, said)
}

fn template(desk: &Desk) -> Value {
    deckpress::parse_json(&desk.read("game/cards.deck.json"), "cards.deck.json").unwrap()
}

/// Renders at two pixels to the millimetre, with no warning.
fn render(desk: &Desk) {
    desk.ok("render game --strict --outputs png --dpi 50.8");
}

fn face(desk: &Desk, name: &str) -> RgbaImage {
    image::load_from_memory(&desk.read(&format!("game/out/cards/{name}.png"))).unwrap().to_rgba8()
}

fn backs(desk: &Desk) -> Vec<RgbaImage> {
    let names = desk.list("game/out/cards/backs");
    names.iter().map(|name| face(desk, &format!("backs/{}", name.trim_end_matches(".png")))).collect()
}

fn printed_words(desk: &Desk) -> Vec<String> {
    desk.ok("render game --strict --outputs pdf");
    pdf_words(&desk.read("game/out/print.pdf"))
}

fn elements(parent: &Value) -> Vec<&Value> {
    let children = parent["Children"].as_array().into_iter().flatten();
    children.flat_map(|child| [child].into_iter().chain(elements(child))).collect()
}

#[test]
fn each_design_starts_a_game_with_named_parts_a_back_and_no_warning() {
    for design in DESIGNS {
        let desk = Desk::with(&[]);
        let said = desk.ok(&format!("new game --design {design}"));
        assert!(!said.contains("no place"), "{said}");
        desk.ok("render game --strict --outputs png --dpi 20");
        assert_eq!(backs(&desk).len(), 1, "{design}");
        let root = template(&desk);
        for element in elements(&root).into_iter().chain(elements(&root["Back"])) {
            assert!(element["Name"].as_str().is_some_and(|name| !name.is_empty()), "{design}: {element}");
        }
    }
}

#[test]
fn the_first_guess_follows_the_columns() {
    let long = "Choose a creature that you can see, and roll two dice. ".repeat(6);
    let sheets = [
        ("party", "Word\nPenguin\nCastle\nBicycle\nMoon".to_owned()),
        ("party", "Question,Category\nWho here would be the first to get lost in a shop?,Friends".to_owned()),
        ("playing", "Rank,Suit\nAce,Hearts\n2,Hearts\nKing,Spades\n10,Clubs".to_owned()),
        ("spell", format!("Name,Level,Text\nBlink,1,\"{long}\"")),
        ("trading", "Name,Cost\nOrc,1\nElf,2".to_owned()),
        ("images", "Count,Image\n2,one.png\n3,two.png".to_owned()),
        ("trading", "Name,Art,Cost,Rules\nOwl,owl.png,1,Look at the top card.".to_owned()),
    ];
    for (design, sheet) in sheets {
        assert_has(&started(&[("cards.csv", &sheet)], "").1, &[&format!("Design: {design},")]);
    }
}

#[test]
fn a_column_with_no_place_is_said_to_be_left_off() {
    let sheet = "Name,Rules\nCoin,Spend this to draw a card.";
    let (_, said) = started(&[("cards.csv", sheet)], "--design token");
    let lacking: Vec<&str> = said.lines().filter(|line| line.contains("no place")).collect();
    assert_eq!(lacking.len(), 1, "{said}");
    assert_has(lacking[0], &["Rules"]);
}

#[test]
fn types_get_different_colours_and_a_later_one_the_main_colour() {
    let sheet = "Name,Type,Rules\nA,Fire,Burn.\nB,Bob's,Wait.\nC,Trap,Hide.\nD,trap,Hide.";
    let (desk, _) = started(&[("cards.csv", sheet)], "--design party");
    desk.write("game/cards.csv", format!("{sheet}\nE,Later,New."));
    render(&desk);
    let root = template(&desk);
    let ground = |name: &str| {
        let [r, g, b, _] = face(&desk, name).get_pixel(2, 60).0;
        format!("#{r:02x}{g:02x}{b:02x}")
    };
    let settings = ["Colour of Fire", "Colour of Bob's", "Colour of Trap", "Colour of Trap", "Main colour"];
    for (name, setting) in ["a", "b", "c", "d", "e"].into_iter().zip(settings) {
        assert_eq!(ground(name), root["Constants"][setting], "{name}");
    }
    assert_eq!(["a", "b", "c", "e"].map(ground).iter().collect::<std::collections::BTreeSet<_>>().len(), 4);
    let [r, g, b, _] = face(&desk, "a").get_pixel(2, 60).0;
    assert!(r > 3 * g && r > 3 * b, "fire is red");
}

#[test_with::executable(pdftotext)]
#[test]
fn words_in_a_back_column_give_each_its_back() {
    let sheet = "Name,Rules,Back\nA,Go.,Event\nB,Stay.,Event\nC,Hide.,Item\nD,Run.,";
    let (desk, _) = started(&[("cards.csv", sheet)], "--design trading --role Back:back");
    render(&desk);
    assert_eq!(backs(&desk).len(), 3);
    let words = printed_words(&desk);
    assert_eq!(["Event", "Item"].map(|back| words.iter().filter(|word| *word == back).count()), [2, 1]);
}

#[test_with::executable(pdftotext)]
#[test]
fn long_labels_are_printed_whole() {
    let sheet = "Name,Players,requirement1,requirement2,gold,wood\nTrader,2,1,2,3,4\nSmith,3,2,1,4,3";
    let words = printed_words(&started(&[("cards.csv", sheet)], "").0).join(" ").to_lowercase();
    assert_has(&words, &["players", "requirement1", "requirement2", "gold", "wood"]);
}

#[test_with::executable(pdftotext)]
#[test]
fn percent_n_breaks_a_line() {
    let (desk, _) = started(&[("cards.csv", "Name,Rules\nBaker,Town%n%nWake first.")], "");
    assert_eq!(printed_words(&desk), ["Baker", "Town", "Wake", "first."]);
}

#[test]
fn one_card_with_long_rules_takes_the_room_that_its_flavour_leaves() {
    let tale = "Old sailors say that she was never seen twice in one sea and that no harbour has a record of her crew.";
    let rules = "Ambush: This unit deals its damage before any other unit does.\n".repeat(5);
    let boats: String = (1..=6).map(|n| format!("Boat {n},1,2,Move one space.,sea.svg,{tale}\n")).collect();
    let sheet =
        format!("Title,Attack,Speed,Rules,Image,Flavor\n{boats}Hunter,4,4,\"{}\",sea.svg,Seen once.", rules.trim());
    render(&started(&[("cards.csv", &sheet), ("sea.svg", art::SCENE)], "--design trading").0);
}

#[test_with::executable(pdftotext)]
#[test]
fn a_playing_card_has_as_many_pips_as_its_rank() {
    for rank in 2..=10 {
        let (desk, _) = started(&[("cards.csv", &format!("Rank,Suit\n{rank},Hearts"))], "--design playing");
        // Each corner has one more.
        assert_eq!(printed_words(&desk).concat().matches('♥').count(), rank + 2);
    }
}

/// `RENEW=1 cargo test --test it designs::the_manual` draws the picture anew. Look at it before committing.
#[test]
fn the_manual_shows_every_design() {
    let page = include_str!("../../../../docs/designs.md");
    DESIGNS.iter().for_each(|design| assert_has(page, &[&format!("| `{design}` |")]));
    if std::env::var_os("RENEW").is_none() {
        return;
    }
    // Each design's card in its sample, and its place in millimetres.
    let places = [
        ("playtest", 2, 4, 4),
        ("trading", 1, 71, 4),
        ("full-art", 3, 138, 4),
        ("spell", 2, 205, 4),
        ("party", 4, 272, 4),
        ("playing", 6, 4, 96),
        ("images", 1, 71, 96),
        ("landscape", 2, 138, 96),
        ("hex", 3, 232, 101),
        ("token", 3, 301, 96),
        ("counter", 0, 303, 134),
    ];
    let mut sheet = RgbaImage::from_pixel(339 * 4, 188 * 4, image::Rgba([217, 213, 204, 255]));
    for (design, card, x, y) in places {
        let desk = Desk::with(&[]);
        desk.ok(&format!("new game --design {design}"));
        desk.ok("render game --outputs png --dpi 101.6");
        let fronts: Vec<String> = desk.list("game/out/cards").into_iter().filter(|path| !path.contains('/')).collect();
        image::imageops::overlay(&mut sheet, &face(&desk, fronts[card].trim_end_matches(".png")), x * 4, y * 4);
    }
    let opaque = image::DynamicImage::from(sheet).to_rgb8();
    opaque.save(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images/designs.png")).unwrap();
}
