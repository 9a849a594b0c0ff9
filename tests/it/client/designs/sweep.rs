//! Each design under random sets of roles, with blank cells, long and short texts, and at other sizes.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

/// `DESIGN_ROUNDS=200` looks further.
const ROUNDS: u64 = 5;
const CARDS: usize = 3;
const COLUMNS: [(&str, &str); 15] = [
    ("Name", "title"),
    ("Art", "art"),
    ("Back", "back"),
    ("Cost", "cost"),
    ("Type", "type"),
    ("Rarity", "type"),
    ("Colour", "colour"),
    ("Rules", "rules"),
    ("Flavour", "flavour"),
    ("Might", "stat"),
    ("Speed", "stat"),
    ("Hit points", "stat"),
    ("Timing", "detail"),
    ("Code", "small-print"),
    ("Copies", "count"),
];
const PICTURES: [&[&str]; 4] =
    [&["scene.svg"], &["white.svg"], &["black.svg"], &["scene.svg", "white.svg", "black.svg"]];
const COLOURS: [&[&str]; 3] = [&["red", "blue", "yellow"], &["#ffffff", "#ffe066"], &["#101010", "#204080"]];

/// The sizes to try, its own first, and the most words of rules that a designer would give it.
fn limits(design: &str) -> (&'static [&'static str], usize) {
    match design {
        "landscape" => (&["88x63", "120x70", "87x56", "poker"], 30),
        "token" => (&["30x30", "25x25", "40x40"], 2),
        "counter" => (&["25x25", "20x20", "32x32"], 2),
        "hex" => (&["60x51.96", "51.96x60", "90x77.94"], 8),
        "party" | "playing" => (&["poker", "bridge", "tarot", "70x70"], 14),
        _ => (&["poker", "bridge", "tarot", "mini", "88x63"], 40),
    }
}

struct Sheet {
    columns: Vec<(&'static str, &'static str)>,
    rows: Vec<Vec<String>>,
}

impl Sheet {
    /// Each printed cell begins with a word or number that no other has.
    fn random(random: &mut StdRng, most_words: usize) -> Self {
        let share = *[0.25, 0.5, 0.9].choose(random).unwrap();
        let mut columns: Vec<_> = COLUMNS.into_iter().filter(|_| random.random_bool(share)).collect();
        if !columns.iter().any(|(_, role)| ["title", "art", "rules"].contains(role)) {
            columns.insert(0, COLUMNS[0]);
        }
        let pictures = PICTURES.choose(random).unwrap();
        let colours = COLOURS.choose(random).unwrap();
        let backs = [["Event", "Item"], ["scene.svg", "scene.svg"], ["Event", "scene.svg"]].choose(random).unwrap();
        let mut cell = |row: usize, at: usize, role: &str| {
            let mark = format!("Z{}{}x", char::from(b'a' + at as u8), char::from(b'a' + row as u8));
            let mut words = |most: usize| {
                let filler =
                    "draw a card then move two spaces".split(' ').cycle().take(random.random_range(0..most.max(1)));
                [&*mark].into_iter().chain(filler).collect::<Vec<_>>().join(" ")
            };
            let text = match role {
                "title" => words(4.min(most_words + 1)),
                "rules" => words(most_words),
                "flavour" | "detail" => words(most_words / 4),
                "type" | "small-print" => mark.clone(),
                "cost" | "stat" => (10 + at * CARDS + row).to_string(),
                "art" => pictures[row % pictures.len()].to_owned(),
                "colour" => colours[row % colours.len()].to_owned(),
                "back" => backs[row % 2].to_owned(),
                _ => "1".to_owned(),
            };
            let may_be_blank = row > 0 && !["title", "count"].contains(&role) && at > 0;
            if may_be_blank && random.random_bool(0.3) { String::new() } else { text }
        };
        let rows =
            (0..CARDS).map(|row| columns.iter().enumerate().map(|(at, (_, role))| cell(row, at, role)).collect());
        Self { rows: rows.collect(), columns }
    }

    fn csv(&self) -> String {
        let header: Vec<&str> = self.columns.iter().map(|(header, _)| *header).collect();
        [header.join(",")].into_iter().chain(self.rows.iter().map(|row| row.join(","))).collect::<Vec<_>>().join("\n")
    }
}

/// What went wrong in one round.
fn faults(design: &str, seed: u64) -> Option<String> {
    let mut random = StdRng::seed_from_u64(seed);
    let (sizes, most_words) = limits(design);
    let size = if seed.is_multiple_of(2) { sizes[0] } else { sizes[1..].choose(&mut random).unwrap() };
    let sheet = Sheet::random(&mut random, if size == "mini" { most_words / 3 } else { most_words });
    let csv = sheet.csv();
    let roles = sheet.columns.iter().zip('A'..).map(|((_, role), letter)| format!(" --role {letter}:{role}"));
    let flags = format!("--design {design} --size {size} --header-row 1 --keep-row 2,3,4{}", roles.collect::<String>());
    let files = [
        ("cards.csv", &*csv),
        ("scene.svg", art::SCENE),
        ("white.svg", &art::disc("white")),
        ("black.svg", &art::disc("black")),
    ];
    let (desk, said) = started(&files, &flags);
    let context = format!("{design}, seed {seed}, {size}\n{csv}\n");

    // A vendor's export also looks at the safe zone and the bleed.
    let outputs = if ["poker", "88x63"].contains(&size) { "pdf,gamecrafter" } else { "pdf" };
    let checked = desk.run(&format!("check game --strict --outputs {outputs}"));
    if checked.code != Some(0) {
        return Some(format!("{context}{}{}", checked.out, checked.err));
    }
    desk.ok("render game --outputs pdf");
    let text = crate::support::poppler("pdftotext", &["-raw"], &desk.read("game/out/print.pdf"));
    let text: String = String::from_utf8(text).unwrap().to_lowercase().split_whitespace().collect();
    for (at, (header, role)) in sheet.columns.iter().enumerate() {
        let is_left_off = said.lines().any(|line| line.contains(header) && line.contains("no place"));
        if is_left_off && !["token", "counter", "images"].contains(&design) && *role != "colour" {
            return Some(format!("{context}{header} has no place"));
        }
        let is_text = !["art", "colour", "count"].contains(role);
        let cells = sheet.rows.iter().map(|row| row[at].to_lowercase().replace(' ', ""));
        let mut printed = cells.filter(|cell| is_text && !is_left_off && !cell.ends_with(".svg"));
        if let Some(lost) = printed.find(|cell| !text.contains(cell)) {
            return Some(format!("{context}{lost} is not in {text}"));
        }
    }
    None
}

#[test_with::executable(pdftotext)]
#[test]
fn every_printed_cell_reaches_the_pdf_with_no_warning() {
    let rounds = std::env::var("DESIGN_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    let mut all = Vec::new();
    for (design, first_seed) in DESIGNS.into_iter().zip((0..).step_by(1000)) {
        all.extend((first_seed..first_seed + rounds).filter_map(|seed| faults(design, seed)));
    }
    assert!(all.is_empty(), "{}", all.join("\n\n"));
}
