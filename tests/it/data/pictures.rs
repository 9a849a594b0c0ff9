//! Pictures in and over cells. Each card is compared with one whose cell names the same picture as a file.

use serde_json::json;

use super::book::{Cell, Files, Tab, art, relations, xlsx_files};
use super::{Game, books, sheet, workbook};
use crate::support::zip;

const RED: [u8; 3] = [200, 0, 0];
const BLUE: [u8; 3] = [0, 0, 200];

fn showing(game: Game, source: &str) -> Game {
    let game = game.file("red.png", art(RED)).file("blue.png", art(BLUE)).drawing("");
    game.root(json!({"Children": [{"Type": "Image", "Source": source}]}))
}

/// `names` has a word for each card, and `-` for one with no art.
#[track_caller]
fn shows(game: Game, names: &str, warnings: &[(&str, &str)]) {
    let rows: String = names.split(' ').map(|name| format!("x,{}\n", name.trim_matches('-'))).collect();
    let game = showing(game, "{{Art}}");
    game.warns(warnings);
    assert!(game.fronts() == showing(sheet(format!("Name,Art\n{rows}")), "{{Art}}").fronts(), "{names}");
}

fn cards() -> Tab {
    Tab::new(0, "Cards", "Name|Art\nImp|\nOrc|\nElf")
}

fn edit(files: &mut Files, path_end: &str, old: &str, new: &str) {
    let (_, bytes) = files.iter_mut().find(|(path, _)| path.ends_with(path_end)).unwrap();
    let text = str::from_utf8(bytes).unwrap();
    assert!(text.contains(old), "{text}");
    *bytes = text.replacen(old, new, 1).into();
}

#[test]
fn a_picture_over_a_cell_is_its_image_however_it_is_anchored() {
    for game in books(&[cards().picture("B2", RED).picture("B3", BLUE).picture("B4", RED)]) {
        shows(game, "red blue red", &[]);
    }
}

#[test]
fn a_picture_that_juts_into_the_cells_before_belongs_where_most_of_it_is() {
    for game in books(&[Tab { pictures: vec![([0.9, 0.8], RED), ([1.8, 1.0], BLUE), ([3.3, 1.2], RED)], ..cards() }]) {
        shows(game, "red blue red", &[]);
    }
}

#[test]
fn a_picture_wins_over_its_cell_s_words_and_is_shared_by_a_merge() {
    for game in books(&[cards().with("B2", Cell::Text("to do".into())).merged("B2:B3").picture("B3", RED)]) {
        assert_eq!(game.shown("{{Art=}}"), ["to do", "to do", ""]);
        shows(game, "red red -", &[]);
    }
}

#[test]
fn a_deck_may_be_nothing_but_pictures() {
    for game in books(&[Tab::new(0, "Cards", "Art").picture("A2", RED).picture("A3", BLUE)]) {
        shows(game, "red blue", &[]);
    }
}

#[test]
fn a_picture_on_no_card_s_cell_is_reported_unless_it_is_a_logo_above_the_table() {
    let tab = Tab::new(0, "Cards", "\nName|Art\nImp|").picture("A1", RED).picture("D3", RED).picture("B9", RED);
    for game in books(&[tab]) {
        let warnings = game.render().outcome.warnings;
        assert_eq!(super::places(&warnings), [("ART_UNSUPPORTED", Some("D3"))]);
        assert_eq!(warnings[0].count, Some(2));
        assert_eq!(game.each("/name"), json!(["Imp"]));
    }
}

#[test]
fn a_picture_that_is_not_drawn_as_the_sheet_shows_it_is_reported() {
    for game in books(&[cards().picture("B2", RED).picture("B2", BLUE)]) {
        game.warns(&[]);
        shows(game, "blue - -", &[("ART_UNSUPPORTED", "B2")]);
    }
    for game in books(&[cards().picture("A2", RED)]) {
        game.drawing("{{Name}}").warns(&[("ART_UNSUPPORTED", "A2")]);
    }
    let changes = [
        ("</x:blipFill>", "<a:srcRect l='25000'/></x:blipFill>", "red - -"),
        ("</x:pic>", "<x:spPr><a:xfrm rot='5400000'/></x:spPr></x:pic>", "red - -"),
        ("r:embed='p0'", "r:embed='lost'", "- - -"),
        ("<x:pic><x:blipFill><a:blip r:embed='p0'/></x:blipFill></x:pic>", "<x:sp/>", "- - -"),
    ];
    for (old, new, names) in changes {
        let mut files = xlsx_files(&[cards().picture("B2", RED)]);
        edit(&mut files, "drawing1.xml", old, new);
        shows(workbook(zip(files)), names, &[("ART_UNSUPPORTED", "B2")]);
    }
}

#[test]
fn a_picture_far_beside_the_table_stops_no_order() {
    for game in books(&[cards().picture("B2", RED).picture("H2", BLUE)]) {
        shows(game, "red - -", &[("CELL_BEYOND_HEADER", "H2")]);
    }
}

#[test]
fn only_effects_that_change_nothing_are_plain_in_an_xlsx() {
    let with = |effect: &str, frame: &str| {
        let mut files = xlsx_files(&[cards().picture("B2", RED)]);
        let new = format!("'p0'>{effect}</a:blip></x:blipFill><x:spPr>{frame}</x:spPr>");
        edit(&mut files, "drawing1.xml", "'p0'/></x:blipFill>", &new);
        workbook(zip(files))
    };
    let plain_frame = "<a:xfrm/><a:prstGeom prst='rect'/><a:noFill/><a:ln w='0'><a:noFill/></a:ln><a:effectLst/>";
    shows(with("<a:alphaModFix/><a:lum/><a:extLst/>", plain_frame), "red - -", &[]);
    let effects = ["<a:grayscl/>", "<a:alphaModFix amt='50000'/>", "<a:lum bright='20000'/>", "<a:duotone/>"];
    let frames = [
        "<a:prstGeom prst='ellipse'/>",
        "<a:custGeom/>",
        "<a:ln><a:solidFill/></a:ln>",
        "<a:effectLst><a:softEdge/></a:effectLst>",
    ];
    for game in effects.map(|effect| with(effect, "")).into_iter().chain(frames.map(|frame| with("", frame))) {
        shows(game, "red - -", &[("ART_UNSUPPORTED", "B2")]);
    }
}

#[test]
fn an_ods_picture_with_an_effect_is_reported_and_a_hidden_one_is_not_drawn() {
    let with = |properties: &str, frame: &str| {
        let content = format!(
            "<document-content><automatic-styles><style name='g' family='graphic'><graphic-properties {properties}/>\
             </style></automatic-styles><body><spreadsheet><table><table-row><table-cell><p>Name</p></table-cell>\
             <table-cell><p>Art</p></table-cell></table-row><table-row><table-cell><p>Imp</p></table-cell><table-cell>\
             <frame style-name='g' width='9pt' height='9pt' {frame}><image href='a.png'/></frame>\
             </table-cell></table-row></table></spreadsheet></body></document-content>"
        );
        workbook(zip([("content.xml", content.into_bytes()), ("a.png", art(RED))]))
    };
    shows(with("color-mode='standard' luminance='0%' gamma='100%' stroke='none' fill='none'", ""), "red", &[]);
    shows(with("", "display='none'"), "-", &[]);
    for effect in ["color-mode='greyscale'", "contrast='-20%'", "image-opacity='50%'", "stroke='solid'"] {
        shows(with(effect, ""), "red", &[("ART_UNSUPPORTED", "B2")]);
    }
}

#[test]
fn a_picture_that_excel_has_placed_in_a_cell_is_its_image() {
    let mut files = xlsx_files(&[cards()]);
    for (cell, number) in [("B2", 1), ("B3", 2)] {
        let placed = format!("<c r='{cell}' t='e' vm='{number}'><v>#VALUE!</v></c>");
        edit(&mut files, "sheet1.xml", &format!("<c r='{cell}' s='0'/>"), &placed);
    }
    let image = |name: &str| relations(&[["a".into(), "image".into(), format!("../media/{name}.png")]]);
    let block = |value| format!("<bk><extLst><ext><xlrd:rvb i='{value}'/></ext></extLst></bk>");
    let metadata = format!(
        "<metadata><futureMetadata name='XLRICHVALUE'>{}{}</futureMetadata>\
         <valueMetadata><bk><rc t='1' v='0'/></bk><bk><rc t='1' v='1'/></bk></valueMetadata></metadata>",
        block(1),
        block(0)
    );
    let structures = "<rvStructures><s t='_localImage'><k n='CalcOrigin'/><k n='_rvRel:LocalImageIdentifier'/></s>\
        <s t='_webimage'><k n='WebImageIdentifier'/></s></rvStructures>";
    let parts = [
        ("sheetMetadata", &*metadata),
        ("rdRichValue", "<rvData><rv s='1'><v>0</v></rv><rv s='0'><v>5</v><v>0</v></rv></rvData>"),
        ("rdRichValueStructure", structures),
        ("richValueRel", "<richValueRels><rel r:id='a'/></richValueRels>"),
        (
            "rdRichValueWebImage",
            "<webImagesSrd><webImageSrd><address r:id='b'/><blip r:id='a'/></webImageSrd></webImagesSrd>",
        ),
    ];
    for (kind, xml) in parts {
        let link = format!("<Relationship Id='{kind}' Type='x/{kind}' Target='richData/{kind}.xml'/></Relationships>");
        edit(&mut files, "workbook.xml.rels", "</Relationships>", &link);
        files.push((format!("xl/richData/{kind}.xml"), xml.into()));
    }
    for (list, name, color) in [("richValueRel", "one", RED), ("rdRichValueWebImage", "two", BLUE)] {
        files.push((format!("xl/richData/_rels/{list}.xml.rels"), image(name)));
        files.push((format!("xl/media/{name}.png"), art(color)));
    }
    shows(workbook(zip(files)), "red blue -", &[]);
}

#[test]
fn an_image_formula_gives_its_address() {
    let cases = [
        (r#"IMAGE("https://a.example/x.png", "Alt ""text""", 1)"#, "https://a.example/x.png"),
        ("IMAGE(A2)", "Big Imp"),
        ("IMAGE([.$A$2];1)", "Big Imp"),
        (r#"image("a/" & LOWER(SUBSTITUTE(A2, " ", "-")) & ".png")"#, "a/big-imp.png"),
        (r#"IFERROR(__xludf.DUMMYFUNCTION("IMAGE(CONCAT(""a/"", A2))"), "")"#, "a/Big Imp"),
        (r#"IF(A2="", "", IMAGE(A2))"#, "Big Imp"),
        (r#"IF(C2="", "", IMAGE(C2))"#, ""),
    ];
    for (formula, address) in cases {
        for game in books(&[Tab::new(0, "Cards", "Name|Art\nBig Imp|").with("B2", Cell::Formula(formula.into()))]) {
            assert_eq!(game.shown("{{Art}}"), [address], "{formula}");
            game.root(json!({"Group": "{{Art}}"})).warns(&[]);
        }
    }
}

#[test]
fn an_image_formula_that_was_filled_down_reads_its_own_row() {
    let mut files = xlsx_files(&[Tab::new(0, "Cards", "Name|Art\nred|\nblue|")]);
    let first = "<c r='B2'><f t='shared' ref='B2:B3' si='0'>_xlfn.IMAGE($A2)</f><v>0</v></c>";
    edit(&mut files, "sheet1.xml", "<c r='B2' s='0'/>", first);
    edit(&mut files, "sheet1.xml", "<c r='B3' s='0'/>", "<c r='B3'><f t='shared' si='0'/></c>");
    shows(workbook(zip(files)), "red blue", &[]);
}

#[test]
fn an_image_formula_that_cannot_be_worked_out_is_reported() {
    let deep = format!("IMAGE({}A2{})", "(".repeat(3000), ")".repeat(3000));
    for formula in ["IMAGE(VLOOKUP(A2,Art!A:B,2))", "IMAGE(Art!A2)", "IMAGE(\"open", &deep] {
        for game in books(&[cards().with("B2", Cell::Formula(formula.into()))]) {
            shows(game, "- - -", &[("ART_UNSUPPORTED", "B2")]);
        }
    }
}

#[test]
fn a_lookup_table_may_hold_the_pictures() {
    let kinds = Tab::new(0, "Kinds", "Kind|Icon\nImp|\nOrc|\nElf|").picture("B2", BLUE).picture("B3", RED);
    let expected = showing(sheet("Name,Art\na,blue\nb,red\nc,\n"), "{{Art}}").fronts();
    for game in books(&[cards(), kinds]) {
        let game = game.root(json!({"Lookups": [{"Name": "K", "SheetId": "Kinds"}]}));
        assert!(showing(game, "{{{K:Kind={{Name}}:Icon}}}").fronts() == expected);
    }
}
