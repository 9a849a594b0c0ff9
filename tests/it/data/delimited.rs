//! CSV and TSV as people save them.

use deckpress::{DecimalStyle, Limits, number, read_sheet};
use serde_json::json;

use super::{Game, sheet};

const CLEAN: &str = "Name,Cost,Rules\nCafé,1,\"It’s hot, so draw, then discard\"\nÉpée,2,\"Parry, riposte\"\n";
const READ: [&str; 2] = ["Café|1|It’s hot, so draw, then discard", "Épée|2|Parry, riposte"];

#[track_caller]
fn reads_as_clean(bytes: impl AsRef<[u8]>) {
    assert_eq!(sheet(bytes).shown("{{Name}}|{{Cost}}|{{Rules}}"), READ);
}

#[test]
fn the_separator_is_found_though_the_prose_has_commas() {
    for separator in [";", "\t", "|"] {
        reads_as_clean(format!("Name|Cost|Rules\n{}\n", READ.join("\n")).replace('|', separator));
    }
    let game = sheet("Name;Cost\nFire, then ice;1\nRed, green, blue;2\n");
    assert_eq!(game.shown("{{Name}}={{Cost}}"), ["Fire, then ice=1", "Red, green, blue=2"]);
}

#[test]
fn one_column_of_prose_is_not_split() {
    let rows = ["Who ate it?", "Why me?", "Cats & dogs", "Up / down"];
    assert_eq!(sheet(format!("Prompt text\n{}", rows.join("\n"))).shown("{{Prompt text}}"), rows);
}

#[test]
fn every_usual_encoding_gives_the_same_text() {
    reads_as_clean(CLEAN);
    let marked = format!("\u{feff}{CLEAN}");
    reads_as_clean(&marked);
    reads_as_clean(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    reads_as_clean(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>());
    reads_as_clean(CLEAN.chars().map(|c| if c == '’' { 0x92 } else { c as u8 }).collect::<Vec<u8>>());
}

#[test]
fn line_ends_of_every_system_give_the_same_rows_and_cells() {
    for end in ["\r\n", "\r"] {
        reads_as_clean(CLEAN.replace('\n', end));
        assert_eq!(sheet("A,B\n1,\"x\ny\"\n".replace('\n', end)).shown("{{B}}"), ["x\ny"]);
    }
}

#[test]
fn a_title_and_blank_rows_above_the_header_are_skipped() {
    for above in ["My game\n\n", "My game,,\n,,\n", "\n\n", "Name of the game:,Duel\n", "sep=,\n"] {
        reads_as_clean(format!("{above}{CLEAN}"));
    }
    assert_eq!(sheet("My game\n\n$id,$cost\na,1\nb,2\n").each("/id"), json!(["a", "b"]));
}

#[test]
fn a_code_fence_around_the_table_is_no_card() {
    reads_as_clean(format!("```csv\n{}\n```\n", CLEAN.trim_end()));
}

#[test]
fn the_earliest_row_wins_a_tie_and_header_row_overrides() {
    let game = sheet("Name,Old\n\nName,New\nImp,1\n");
    assert_eq!(game.shown("{{Name}}"), ["Name", "Imp"]);
    assert_eq!(game.clone().root(json!({"HeaderRow": 3})).shown("{{Name}}"), ["Imp"]);
    game.root(json!({"HeaderRow": 2})).fails("VALUE_INVALID", None);
}

#[test]
fn blank_rows_are_skipped_short_rows_padded_and_cells_trimmed() {
    let game = sheet(" Name , Cost \n\n  Imp\u{a0} , 1 \n,\n \nOrc\n");
    assert_eq!(game.shown("{{RowIndex}}{{Name}}:{{Cost}}"), ["1Imp:1", "2Orc:"]);
}

#[test]
fn addresses_count_blank_lines_and_not_the_lines_inside_a_cell() {
    sheet("\nName,N\n\"two\nlines\",1\n\n\nOrc,many\n").root(json!({"Copies": "{{N}}"})).fails("VALUE_INVALID", "B6");
}

#[test]
fn a_line_with_more_cells_than_the_header_fails_and_a_note_beside_the_table_warns() {
    sheet("Name,Rules\nImp,Fly\nOrc,Draw, then discard\nElf,Run\n").fails("CELL_BEYOND_HEADER", "C3");
    sheet("Name,Rules,,\nImp,Fly,,check this\n").warns(&[("CELL_BEYOND_HEADER", "D2")]);
    sheet("Name,Rules\nImp,Fly,,\n").warns(&[]);
}

#[test]
fn a_repeated_header_is_an_error_only_when_it_is_used() {
    let game = sheet("Name,Note,Note\nImp,a,b\n");
    assert_eq!(game.shown("{{Name}}"), ["Imp"]);
    let fault = game.root(json!({"Group": "{{Note}}"})).fails("COLUMN_REPEATED", "C1");
    assert!(fault.message.contains("B1 and C1"), "{fault}");
}

#[test]
fn the_exact_header_wins_and_else_the_only_one_that_is_alike() {
    let game = sheet("hp,HP,Card Name,$Cost\n1,2,Imp,3\n");
    assert_eq!(game.shown("{{hp}}{{HP}}{{cardname}}{{cost}}"), ["12Imp3"]);
    game.root(json!({"Group": "{{Hp}}"})).fails("COLUMN_REPEATED", "B1");
}

#[test]
fn an_unclosed_quote_is_an_error_at_its_cell() {
    for rest in ["\nOrc,Hit\n", "", "\nOrc,\"Hit, run\"\nElf,Run\n"] {
        sheet(format!("Name,Rules\nImp,\"Fly{rest}")).fails("QUOTE_UNCLOSED", "B2");
    }
    assert_eq!(sheet("A,B\n6\" ruler,\"say \"\"hi\"\"\nnow\"\n").shown("{{A}}|{{B}}"), ["6\" ruler|say \"hi\"\nnow"]);
}

#[test]
fn quotes_that_do_not_enclose_their_cell_are_text() {
    let game = sheet("A,B\n\"Run!\" she cried,\"a, \"\"b\"\"\" \n\"x\ny\",\"Up\" or \"down\"\n");
    assert_eq!(game.shown("{{A}}|{{B}}"), ["\"Run!\" she cried|a, \"b\"", "x\ny|\"Up\" or \"down\""]);
}

#[test]
fn the_separator_is_the_one_that_gives_the_template_s_columns() {
    for (separator, typed) in [(";", ";"), ("\t", "\\t")] {
        let game =
            sheet("Duel, v2\nName|Cost|Rules\nImp|1,5|Draw a card\nOrc|2,5|Hit it hard\n".replace('|', separator));
        assert_eq!(game.shown("{{Name}}"), ["Imp", "Orc"]);
        let hint =
            game.root(json!({"Group": "{{Name}}", "CsvSeparator": ","})).fails("COLUMN_UNKNOWN", "A2").hint.unwrap();
        assert!(hint.contains(&format!("\"CsvSeparator\": \"{typed}\"")), "{hint}");
    }
}

#[test]
fn one_column_is_not_split_at_the_signs_in_its_texts() {
    for sign in [";", "|", "\t", ","] {
        let rows = ["Draw; then go", "Run; hide", "Stop; wait; go"].map(|row| row.replace(';', sign));
        let game = sheet(format!("Text\n{}\n\"a, b\"\n", rows.join("\n")));
        assert_eq!(game.shown("{{Text}}"), [&rows[..], &["a, b".into()]].concat());
    }
}

#[test]
fn counts_and_names_are_read_as_people_head_and_type_them() {
    let game = sheet("Card name,# in deck\nImp,x2\nOrc,3×\n");
    game.warns(&[("COPIES_UNBOUND", "B1")]);
    assert_eq!(game.each("/name"), json!(["Imp", "Orc"]));
    assert_eq!(game.root(json!({"Copies": "{{# in deck}}"})).each("/copies"), json!([2, 3]));
    for header in ["# Copies", "Qty:", "Qty #", "Copies?", "Number-of-copies"] {
        sheet(format!("Name,{header}\nImp,2\nOrc,3\n")).warns(&[("COPIES_UNBOUND", "B1")]);
    }
    sheet("Name,In deck\nImp,Red\nOrc,Blue\n").warns(&[]);
}

#[test]
fn an_error_value_is_reported_only_in_a_used_cell() {
    let game = sheet("Name,Ratio\nImp,#DIV/0!\n");
    assert_eq!(game.shown("{{Name}}"), ["Imp"]);
    game.root(json!({"Group": "{{Ratio}}"})).fails("CELL_ERROR", "B2");
}

#[test]
fn a_sheet_with_no_rows_or_no_text_says_so() {
    sheet("").fails("SHEET_EMPTY", None);
    sheet("Name,Cost\n").fails("SHEET_EMPTY", "A1");
    sheet(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").fails("SHEET_INVALID", None);
    sheet(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1").fails("SHEET_INVALID", None);
}

#[test]
fn workers_that_all_want_one_sheet_do_not_wait_for_themselves() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    for round in 0..200 {
        let (done, finished) = std::sync::mpsc::channel();
        for _ in 0..8 {
            let (game, done) = (sheet(format!("{CLEAN}Orc,{round},Hit\n")), done.clone());
            pool.spawn(move || _ = done.send(game.render_after(&Default::default()).is_ok()));
        }
        for _ in 0..8 {
            assert_eq!(finished.recv_timeout(std::time::Duration::from_secs(60)), Ok(true), "round {round}");
        }
    }
}

#[test]
fn more_cells_than_the_limit_are_refused() {
    let read = |cells| read_sheet("a.csv", b"a,b\n1,2\n", None, None, &Limits { cells, ..Limits::default() });
    assert!(read(4).is_ok());
    assert!(read(3).unwrap_err().message.contains("limits.cells"));
}

#[test]
fn numbers_are_read_in_any_country_s_spelling() {
    let spellings =
        [("1,5", 1.5), ("1.5", 1.5), ("0,125", 0.125), ("1.234,5", 1234.5), ("1,234.5", 1234.5), ("1 500", 1500.0)];
    let more = [
        ("1,234,567", 1234567.0),
        ("−2", -2.0),
        ("+2", 2.0),
        ("１．５", 1.5),
        (",5", 0.5),
        ("1e3", 1000.0),
        ("1234,567", 1234.567),
    ];
    for (text, value) in spellings.into_iter().chain(more) {
        for style in [DecimalStyle::Unsettled, DecimalStyle::Point, DecimalStyle::Comma] {
            assert_eq!(number(text, style), Ok(value), "{text}");
        }
    }
    for text in ["", "-", ".", ",", "NaN", "inf", "1,2,3", "1 5", "3x", "1e999", "--1"] {
        assert_eq!(number(text, DecimalStyle::Unsettled).unwrap_err().code.as_str(), "VALUE_INVALID", "{text}");
    }
}

#[test]
fn a_thousand_or_a_fraction_is_ambiguous_unless_the_file_settles_it() {
    let typed = |csv: &str| -> Game { sheet(csv).root(json!({"Fields": {"card": [{"name": "n", "type": "number"}]}})) };
    typed("Name,n\nImp,\"1,500\"\n").fails("NUMBER_AMBIGUOUS", "B2");
    assert_eq!(typed("Name;n\nImp;1,500\n").each("/properties/n"), json!([1.5]));
    assert_eq!(typed("Name,n\nImp,\"1,500\"\nOrc,\"2,25\"\n").each("/properties/n"), json!([1.5, 2.25]));
    assert_eq!(typed("Name,n\nImp,\"1,500\"\nOrc,2.25\n").each("/properties/n"), json!([1500, 2.25]));
}

#[test]
fn the_end_mark_of_dos_is_no_card_and_no_letter() {
    for end in ["\r\n\x1a", "\x1a", "\r\n\x1a\x1a\r\n"] {
        assert_eq!(sheet(format!("Name,Rules\r\nCrab,x{end}")).shown("{{Name}}{{Rules}}"), ["Crabx"]);
    }
}

#[test]
fn error_values_are_known_in_other_languages_and_other_words_with_a_number_sign_are_text() {
    for error in ["#BEZUG!", "#NV", "#WERT!", "#ADR!", "#NAZWA?", "#¡VALOR!", "#VALEUR!", "#N/B", "#ССЫЛКА!"] {
        sheet(format!("Name;Rules\nImp;{error}\n")).root(json!({"Group": "{{Rules}}"})).fails("CELL_ERROR", "B2");
    }
    assert_eq!(sheet("Rules\n#1\n#FF0000\n#WIN!\n").shown("{{Rules}}"), ["#1", "#FF0000", "#WIN!"]);
}
