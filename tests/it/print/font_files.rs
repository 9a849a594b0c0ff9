//! Fonts that are packed for the web, and fonts that cannot be used.

use deckpress::OutputKind;
use serde_json::json;
use skrifa::FontRef;

use super::cards::Game;
use super::painting::{assert_matches_png, square};

const BAR: &[u8] = include_bytes!("fonts/bar.ttf");
const PACKED: [(&str, &[u8]); 2] =
    [("bar.woff", include_bytes!("fonts/bar.woff")), ("bar.woff2", include_bytes!("fonts/bar.woff2"))];
const HAN: &[u8] = include_bytes!("../../../docs/reference/fonts/NotoSansCJKjp-Regular.otf");
const SERIF_BOLD: &[u8] = include_bytes!("../../../docs/reference/fonts/NotoSerifDisplay-Bold.ttf");

type Table = ([u8; 4], Vec<u8>);

fn tables(font: &[u8]) -> Vec<Table> {
    let face = FontRef::new(font).unwrap();
    let tags = face.table_directory().table_records().iter().map(|record| record.tag());
    tags.map(|tag| (tag.to_be_bytes(), face.table_data(tag).unwrap().as_bytes().to_vec())).collect()
}

/// The tables lie in this order.
fn font_of(tables: &[Table]) -> Vec<u8> {
    let mut records = Vec::new();
    let mut body = Vec::new();
    for (tag, data) in tables {
        body.resize(body.len().next_multiple_of(4), 0);
        let offset = (12 + 16 * tables.len() + body.len()) as u32;
        records.push([*tag, [0; 4], offset.to_be_bytes(), (data.len() as u32).to_be_bytes()].concat());
        body.extend(data);
    }
    records.sort();
    [vec![0, 1, 0, 0, 0, tables.len() as u8, 0, 0, 0, 0, 0, 0], records.concat(), body].concat()
}

/// With the table `last` at the end, and only half of that.
fn cut_in(mut tables: Vec<Table>, last: &[u8; 4]) -> Vec<u8> {
    tables.sort_by_key(|(tag, _)| tag == last);
    let font = font_of(&tables);
    font[..font.len() - tables.last().unwrap().1.len() / 2].to_vec()
}

fn text_in(font: &str, text: &str) -> Game {
    Game::of(square(json!([{"Type": "Text", "Source": text, "Font": font, "FontSize": 24}])))
}

#[track_caller]
fn assert_refused(game: &Game, file: &str) {
    for output in [OutputKind::Png, OutputKind::Pdf] {
        let fault = game.refusal(output);
        assert_eq!(fault.code.as_str(), "FONT_INVALID", "{fault:?}");
        assert!(fault.message.contains(file), "{}", fault.message);
    }
}

#[test_with::executable(qpdf, pdftoppm, pdffonts)]
#[test]
fn a_woff_draws_as_the_font_in_it_does_and_is_embedded() {
    let face = |game: &Game| game.make(OutputKind::Png).image("cards/face.png");
    let plain = face(&text_in("Bar", "I**I**").file("bar.ttf", BAR));
    for (name, bytes) in PACKED {
        let game = text_in("Bar", "I**I**").file(name, bytes);
        assert!(face(&game) == plain, "{name}");
        assert_matches_png(&game);
        assert!(game.pdf().report("pdffonts", &[]).contains("+Bar"));
    }
}

#[test]
fn a_font_that_ends_inside_any_table_that_is_needed_is_refused() {
    for (last, _) in tables(BAR) {
        assert_refused(&text_in("Bar", "I").file("fonts/Bar.ttf", cut_in(tables(BAR), &last)), "fonts/Bar.ttf");
    }
    for (name, bytes) in PACKED {
        assert_refused(&text_in("Bar", "I").file(name, &bytes[..bytes.len() * 7 / 10]), name);
    }
    assert_refused(&text_in("Noto Sans CJK JP", "一").file("a.otf", cut_in(tables(HAN), b"CFF ")), "a.otf");
}

#[test]
fn a_font_that_lacks_only_its_signature_is_used() {
    let signed = [tables(BAR), vec![(*b"DSIG", vec![0; 8])]].concat();
    assert!(text_in("Bar", "I").file("bar.ttf", cut_in(signed, b"DSIG")).make(OutputKind::Pdf).warnings.is_empty());
}

#[test]
fn a_font_of_bitmaps_is_refused() {
    let mut blank = tables(BAR);
    blank.retain(|(tag, _)| tag != b"gvar");
    blank.iter_mut().filter(|(tag, _)| tag == b"loca").for_each(|(_, offsets)| offsets.fill(0));
    blank.extend([(*b"EBDT", vec![0, 2, 0, 0]), (*b"EBLC", vec![0, 2, 0, 0, 0, 0, 0, 0])]);
    let without: Vec<Table> = blank.iter().filter(|(tag, _)| tag != b"glyf" && tag != b"loca").cloned().collect();
    for tables in [blank, without] {
        assert_refused(&text_in("Bar", "I").file("pixels.ttf", font_of(&tables)), "pixels.ttf has no outlines");
    }
}

#[test]
fn one_invalid_face_fails_only_the_texts_that_need_it() {
    let mut regular = tables(SERIF_BOLD);
    for (_, table) in regular.iter_mut().filter(|(tag, _)| tag == b"OS/2") {
        table[4..6].copy_from_slice(&400_u16.to_be_bytes());
    }
    // The last has lost everything but the name of its file.
    for bold in [cut_in(tables(SERIF_BOLD), b"glyf"), cut_in(tables(SERIF_BOLD), b"name"), Vec::new()] {
        let game = |text| {
            let game = text_in("Noto Serif Display", text).file("regular.ttf", font_of(&regular));
            game.file("NotoSerifDisplay-Bold.ttf", bold.clone())
        };
        assert_eq!(game("n").make(OutputKind::Pdf).codes(), ["FONT_INVALID"]);
        assert_refused(&game("**n**"), "NotoSerifDisplay-Bold.ttf");
    }
}

#[test]
fn letters_that_only_an_invalid_font_has_are_refused() {
    assert_refused(&text_in("Lato", "一").file("a.otf", cut_in(tables(HAN), b"CFF ")), "a.otf");
}

#[test]
fn a_drawing_s_text_in_an_invalid_font_is_refused() {
    let drawing =
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40"><text y="20" font-family="Bar">I</text></svg>"#;
    let game = Game::of(square(json!([{"Type": "Image", "Source": "a.svg"}]))).file("a.svg", drawing);
    assert_refused(&game.file("b.ttf", cut_in(tables(BAR), b"glyf")), "b.ttf");
}

#[test]
fn the_next_font_of_a_list_does_not_stand_in_for_an_invalid_one() {
    let (name, bytes) = PACKED[1];
    let cut = &bytes[..bytes.len() / 2];
    assert_refused(&text_in("Bar, Lato", "I").file(name, cut), name);
    assert_eq!(text_in("Lato, Bar", "I").file(name, cut).make(OutputKind::Pdf).codes(), ["FONT_INVALID"]);

    // Nothing tells which font this file was.
    for font in ["Bar", "Bar, Lato"] {
        let made = text_in(font, "I").file("a.woff2", cut).make(OutputKind::Pdf);
        let missing = made.warnings.iter().find(|warning| warning.code.as_str() == "FONT_MISSING").unwrap();
        assert!(missing.hint.as_ref().unwrap().contains("a.woff2 is cut short"), "{missing:?}");
    }
}

#[test]
fn an_invalid_copy_of_a_sound_font_fails_nothing() {
    let (name, bytes) = PACKED[1];
    let copies = [(name, bytes[..bytes.len() / 2].to_vec()), ("spare.ttf", cut_in(tables(BAR), b"glyf"))];
    for (name, copy) in copies {
        let game = text_in("Bar", "I**I***I*").file("bar.ttf", BAR).file(name, copy);
        assert_eq!(game.make(OutputKind::Pdf).codes(), ["FONT_INVALID"], "{name}");
    }
}
