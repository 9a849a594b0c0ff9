//! The Card element.

use deckpress::{Past, Side};

use super::*;

const GREEN: [u8; 4] = [0, 128, 0, 255];
const SHEET: &str = "$id,$name,Fill\nimp,Imp,red\nelf,Elf,blue";

/// Round pieces in the colour of their cell, with a green back.
fn pieces() -> Value {
    let back = json!({"Background": "green"});
    json!({"SizeMM": [10, 10], "BleedMM": 2, "Shape": "Circle", "SheetFile": "pieces.csv", "Background": "{{Fill}}", "Back": back})
}

fn game(pieces: &Value, sheet: &str, lid: &Value) -> Project {
    let files = [
        ("pieces.deck.json", pieces.to_string()),
        ("pieces.csv", sheet.to_owned()),
        ("lid.deck.json", lid.to_string()),
    ];
    support::project(files)
}

fn lid(children: Value) -> Value {
    json!({"SizeMM": [40, 20], "Mode": "Row", "Children": children})
}

fn card(id: &str) -> Value {
    json!({"Type": "Card", "Deck": "pieces", "Id": id})
}

fn only_lid(outputs: &[OutputKind]) -> Options {
    Options { decks: vec!["lid".into()], ..options(outputs) }
}

fn lid_image(project: &Project) -> RgbaImage {
    let preview = with_build(project, &only_lid(&[]), |build| build.preview(&Pick::default())).unwrap();
    assert!(preview.warnings.is_empty(), "{}", preview.warnings);
    decode(&preview.png)
}

fn halves(image: &RgbaImage) -> [[u8; 4]; 2] {
    [10.0, 30.0].map(|x| color_at(image, x, 10.0))
}

fn fault_of_lid(project: &Project) -> Diagnostic {
    let all = with_build(project, &only_lid(&[]), |build| build.check(&Past::default(), None));
    assert_eq!(all.len(), 1, "{all}");
    all[0].clone()
}

#[test]
fn a_card_is_cut_to_its_shape_and_fitted_to_its_box() {
    let image = lid_image(&game(&pieces(), SHEET, &lid(json!([card("imp")]))));
    assert_eq!(extent(&image, is_red), [10.0, 0.0, 30.0, 20.0]);
    assert_eq!(color_at(&image, 11.0, 1.0), WHITE);
}

#[test]
fn a_card_is_picked_by_id_name_position_and_side() {
    let shown = |children| halves(&lid_image(&game(&pieces(), SHEET, &lid(children))));
    assert_eq!(shown(json!([card("Elf"), card("1")])), [BLUE, RED]);
    let back = json!({"Type": "Card", "Deck": "PIECES", "Side": "Back"});
    assert_eq!(shown(json!([card("{{Missing=}}"), back])), [WHITE, GREEN]);
    let list = json!({"Type": "List", "Deck": "pieces", "Mode": "Row", "Children": [card("{{ListValue}}")]});
    assert_eq!(shown(json!([list])), [RED, BLUE]);

    let numbered = game(&pieces(), "$id,Fill\n2,red\n7,blue", &lid(json!([card("1")])));
    assert_eq!(fault_of_lid(&numbered).code.as_str(), "ITEM_UNKNOWN");
}

#[test]
fn a_card_at_its_own_size_is_the_card_itself_with_its_decks_shared_font_size() {
    let mut pieces = json!({"SizeMM": [40, 20], "SheetFile": "pieces.csv"});
    pieces["Children"] =
        json!([{"Type": "Text", "Source": "{{Name}}", "FitGroup": "title", "FontSize": 20, "Wrap": false}]);
    let project = game(&pieces, "$id,Name\nimp,Imp\nelf,An elder of the woods", &lid(json!([card("imp")])));
    let own = pngs(&project);
    let shown = lid_image(&project);
    let own = decode(&own.files["pieces/image1.png"]);
    let is_ink = |[r, ..]: [u8; 4]| r < 128;
    let differences =
        extent(&own, is_ink).into_iter().zip(extent(&shown, is_ink)).map(|(own, shown)| (own - shown).abs());
    assert!(differences.fold(0.0, f64::max) <= 0.25);
}

#[test]
fn a_lid_alone_has_the_editions_of_its_cards() {
    let mut pieces = pieces();
    pieces["Variants"] = json!({"day": {"Sky": "blue"}, "dusk": {"Sky": "red"}});
    pieces["Background"] = json!("[[Sky]]");
    let project = game(&pieces, SHEET, &lid(json!([card("imp"), card("elf")])));
    let alone = support::render(&project, &only_lid(&[OutputKind::Png])).unwrap();
    assert_eq!(png_names(&alone), ["day/lid/image1.png", "dusk/lid/image1.png"]);
    assert_eq!(halves(&decode(&alone.files["day/lid/image1.png"])), [BLUE; 2]);
    assert_eq!(halves(&decode(&alone.files["dusk/lid/image1.png"])), [RED; 2]);
    assert!(alone.files["dusk/lid/image1.png"] == pngs(&project).files["dusk/lid/image1.png"]);
}

#[test]
fn a_card_shows_another_of_its_deck_that_the_filter_leaves_out() {
    let template = json!({"SizeMM": [40, 20], "Background": "{{Fill}}", "Children": [{"Type": "Card", "Id": "{{From}}", "Width": 20}]});
    let project = with_sheet(template, "$id,Fill,From\negg,red,\nhen,blue,egg");
    let options = Options { filter: vec![("Fill".into(), "blue".into())], ..options(&[OutputKind::Png]) };
    let rendered = support::render(&project, &options).unwrap();
    assert_eq!(halves(&decode(&rendered.files["cards/image2.png"])), [RED, BLUE]);
}

#[test]
fn a_card_of_an_svg_template_is_shown_from_a_deck_that_a_cell_names() {
    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg" width="10mm" height="10mm" viewBox="0 0 10 10">
        <g><rect id="card" width="10" height="10" fill="red"/><text id="title" y="5" font-size="2">A</text></g></svg>"#;
    let mut lid = lid(json!([{"Type": "Card", "Deck": "{{From}}"}]));
    lid["Rows"] = json!([{"From": "drawn"}]);
    let files = [
        ("drawn.svg", drawing.to_owned()),
        ("drawn.csv", "card,title\n,B".to_owned()),
        ("lid.deck.json", lid.to_string()),
    ];
    assert_eq!(extent(&lid_image(&support::project(files)), is_red), [10.0, 0.0, 30.0, 20.0]);
}

#[test]
fn a_lid_changes_when_its_card_does_and_only_then() {
    let mut pieces = pieces();
    pieces["Children"] = json!([{"Type": "Rectangle", "Width": 3, "FillColor": "{{Stamp}}", "Volatile": true}]);
    let state = |rows: &str| {
        let project = game(&pieces, &format!("$id,Fill,Stamp\n{rows}"), &lid(json!([card("imp")])));
        let outcome = support::render(&project, &only_lid(&[OutputKind::Png])).unwrap().outcome;
        assert_eq!(with_build(&project, &only_lid(&[]), |build| build.sources()).unwrap(), outcome.sources);
        (outcome.pieces, outcome.sources)
    };
    let before = state("imp,red,white\nelf,blue,white");
    let changed = state("imp,gold,white\nelf,blue,white");
    assert!(before.0 != changed.0 && before.1 != changed.1);
    assert!(before.0 == state("imp,red,black\nelf,gold,white").0);
}

#[test]
fn what_names_nothing_is_an_error_at_its_place_with_a_suggestion() {
    let fault = |sheet: &str, card: Value| {
        let mut lid = lid(json!([card]));
        lid["SheetFile"] = json!("lid.csv");
        let mut pieces = pieces();
        pieces["Back"] = Value::Null;
        let files = [("pieces.deck.json", pieces.to_string()), ("lid.deck.json", lid.to_string())];
        let sheets = [("pieces.csv", sheet.to_owned()), ("lid.csv", "Shows\nimps".to_owned())];
        let fault = fault_of_lid(&support::project(files.into_iter().chain(sheets)));
        assert!(fault.is_error());
        let place = fault.place.cell.or(fault.place.pointer).unwrap();
        format!("{} {} {place} {}", fault.code, fault.place.file.unwrap(), fault.hint.unwrap())
    };
    let misspelt = json!({"Type": "Card", "Deck": "peices"});
    assert_eq!(fault(SHEET, misspelt), "DECK_UNKNOWN lid.deck.json /Children/0/Deck Did you mean \"pieces\"?");
    assert_eq!(fault(SHEET, card("{{Shows}}")), "ITEM_UNKNOWN lid.csv A2 Did you mean \"imp\"?");
    assert!(fault("$id,$name,Fill\na,Imp,red\nb,Imp,red", card("Imp")).starts_with("ITEM_AMBIGUOUS lid.deck.json"));
    assert!(fault(SHEET, json!({"Type": "Card", "Deck": "pieces", "Side": "Back"})).starts_with("BACK_MISSING"));
    assert!(fault("$id,Fill\nimp,rde", card("imp")).starts_with("VALUE_INVALID pieces.csv B2"));
}

#[test]
fn a_cycle_is_an_error_however_many_ways_lead_round_it() {
    let all = json!({"Type": "List", "Deck": "cards", "Children": [{"Type": "Card", "Id": "{{ListValue}}"}]});
    let rows = vec![json!({"A": 1}); 15];
    assert_eq!(only(&deck(&json!({"Rows": rows, "Children": [all]}), &[])).code.as_str(), "REFERENCE_CYCLE");

    let mut pieces = pieces();
    pieces["Children"] = json!([{"Type": "Card", "Deck": "lid"}]);
    assert_eq!(fault_of_lid(&game(&pieces, SHEET, &lid(json!([card("imp")])))).code.as_str(), "REFERENCE_CYCLE");

    // A front may show its own back.
    let template = json!({"Back": {"Background": "red"}, "Children": [{"Type": "Card", "Side": "Back"}]});
    let back = Pick { side: Side::Back, ..Pick::default() };
    let project = deck(&template, &[]);
    assert!(check(&project).is_empty() && with_build(&project, &options(&[]), |build| build.preview(&back)).is_ok());
}

#[test]
fn a_fan_of_fans_and_a_long_chain_pass_the_limits() {
    for (count, rows, setting) in [(10, 12, "face_elements"), (1, 80, "nesting")] {
        let next =
            json!({"Type": "Card", "Id": "{{= RowIndex + 1}}", "Condition": format!("{{{{RowIndex}}}} < {rows}")});
        let fan = json!({"Type": "List", "Mode": "Fan", "Count": count, "Children": [next]});
        let fault = only(&deck(&json!({"Rows": vec![json!({"A": 1}); rows], "Children": [fan]}), &[]));
        assert!(fault.code.as_str() == "LIMIT_EXCEEDED" && fault.message.contains(setting), "{fault}");
    }
}

#[test]
fn a_wrong_card_is_told_once_also_when_only_its_lid_is_made() {
    let mut pieces = json!({"SizeMM": [20, 20], "SheetFile": "pieces.csv"});
    pieces["Children"] = json!([{"Type": "Text", "Source": "{{Fill}} <b>ink"}]);
    let lid = json!({"Children": [card("imp"), card("elf")]});
    let found = check(&game(&pieces, SHEET, &lid));
    let without = check(&game(&pieces, SHEET, &json!({})));
    let messages = |all: &[Diagnostic]| Vec::from_iter(all.iter().map(|fault| fault.message.clone()));
    assert_eq!(messages(&found), messages(&without));
    assert_eq!(fault_of_lid(&game(&pieces, SHEET, &lid)).message, without[0].message);
}

#[test]
fn a_component_called_card_is_still_that_component() {
    let component = json!({"Card": {"Params": {"Deck": "none", "Id": "red"}, "Background": "[[Id]]"}});
    let template = json!({"SizeMM": [40, 20], "Components": component, "Children": [{"Type": "Card", "Id": "blue"}]});
    assert_eq!(halves(&decode(&preview(template).png)), [BLUE; 2]);
}

#[test_with::executable(pdftotext)]
#[test]
fn a_shown_card_is_text_and_paths_in_the_pdf() {
    let mut pieces = pieces();
    pieces["Children"] = json!([{"Type": "Text", "Source": "{{$name}}", "FontSize": 6, "Anchor": "Center"}]);
    let project = game(&pieces, SHEET, &lid(json!([card("imp"), card("elf")])));
    let pdf = &support::render(&project, &only_lid(&[OutputKind::Pdf])).unwrap().files["print.pdf"];
    let text = String::from_utf8(poppler("pdftotext", &[], pdf)).unwrap();
    assert!(text.contains("Imp") && text.contains("Elf"), "{text}");
    assert!(!pdf.windows(6).any(|word| word == b"/Image"));
}

#[test]
fn a_column_called_id_finds_the_cards_of_a_deck_with_no_key() {
    for (sheet, ids) in [("Id,Fill\nimp,red\nelf,blue", ["elf", "imp"]), ("ID,Fill\n2,red\n1,blue", ["1", "2"])] {
        assert_eq!(halves(&lid_image(&game(&pieces(), sheet, &lid(json!(ids.map(card)))))), [BLUE, RED]);
    }
    let hint = |sheet: &str| fault_of_lid(&game(&pieces(), sheet, &lid(json!([card("dragon")])))).hint.unwrap();
    assert_eq!(hint("Id,Fill\nimp,red\nelf,blue"), "Choose from \"imp\", \"elf\".");
    assert!(hint("Fill\nred\nblue").contains("give that deck a Key"));
}
