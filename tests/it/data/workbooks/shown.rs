//! Cells that show something else than they store.

use serde_json::json;

use super::{column, ods, ods_cell, ods_column, text};
use crate::data::book::relations;
use crate::data::{Game, workbook};
use crate::support::zip;

const BY_SCRIPT: &str = "<fileVersion appName='xl' lastEdited='4'/><calcPr fullCalcOnLoad='1'/>";

/// The parts of an XLSX with one tab. Style 1 has `format`, style 2 centres across, and rules apply `+0`.
#[derive(Default)]
struct Book<'a> {
    settings: &'a str,
    format: &'a str,
    rules: &'a str,
}

impl Book<'_> {
    fn with(&self, rows: &str) -> Game {
        let Self { settings, format, rules } = self;
        let styles = format!(
            "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='{format}'/></numFmts><cellXfs><xf/>\
             <xf numFmtId='164'/><xf><alignment horizontal='centerContinuous'/></xf></cellXfs>\
             <dxfs><dxf><numFmt numFmtId='165' formatCode='+0'/></dxf><dxf/></dxfs></styleSheet>"
        );
        workbook(zip([
            (
                "xl/workbook.xml",
                format!("<workbook>{settings}<sheets><sheet name='A' id='a'/></sheets></workbook>").into(),
            ),
            ("xl/_rels/workbook.xml.rels", relations(&[["a", "worksheet", "a.xml"].map(String::from)])),
            ("xl/styles.xml", styles.into()),
            ("xl/a.xml", format!("<worksheet><sheetData>{rows}</sheetData>{rules}</worksheet>").into()),
        ]))
    }
}

#[track_caller]
fn refuses(game: Game, cell: &'static str) {
    game.drawing("{{V}}").fails("CELL_ERROR", cell);
}

#[test]
fn the_zero_that_a_script_saves_for_every_formula_is_no_result() {
    let zero = "<c><f>1-1</f><v>0</v></c>";
    let script = Book { settings: BY_SCRIPT, ..Book::default() };
    refuses(script.with(&column(&["<c><v>0</v></c>", zero])), "A3");
    assert_eq!(script.with(&column(&[zero, "<c><f>1+2</f><v>3</v></c>"])).shown("{{V}}"), ["0", "3"]);
    let excel = "<fileVersion appName='xl' lastEdited='7'/><calcPr fullCalcOnLoad='1'/>";
    for settings in [excel, "<fileVersion appName='Calc'/><calcPr iterate='false'/>", "<calcPr/>"] {
        assert_eq!(Book { settings, ..Book::default() }.with(&column(&[zero])).shown("{{V}}"), ["0"]);
    }
}

#[test]
fn an_empty_result_is_blank_unless_it_may_stand_for_another() {
    let script = Book { settings: BY_SCRIPT, ..Book::default() };
    let empty = |formula: &str| format!("<c><f>{formula}</f><v></v></c>");
    let certain = empty(r#"IF(1=1,"","x")"#);
    let open = empty(r#"IF(B2="","",B2)"#);
    assert_eq!(script.with(&column(&[&certain, &text("a")])).shown("{{V}}"), ["a"]);
    assert_eq!(script.with(&column(&[&open, "<c><f>1+2</f><v>3</v></c>"])).shown("{{V}}"), ["3"]);
    for cell in [open, empty("1+2"), empty(r#"IF(1=2,"","x")"#)] {
        refuses(script.with(&column(&[&cell])), "A2");
    }
}

#[test]
fn a_count_is_the_number_that_was_typed_whatever_its_format() {
    let row = |name: &str, count: &str| format!("<row>{}{count}</row>", text(name));
    let rows =
        row("Name", &text("Qty")) + &*row("Imp", "<c s='1'><v>2</v></c>") + &*row("Cut", "<c s='1'><v>0</v></c>");
    let formats = ["0;-0;;@", "0\" copies\"", "0;-0;\"-\"", ";;;"];
    let row = |name: &str, count: String| format!("<table:table-row>{}{count}</table:table-row>", ods_cell("", name));
    let ods_rows = row("Name", ods_cell("", "Qty"))
        + &*row("Imp", ods_cell("office:value='2'", "2 copies"))
        + &*row("Cut", ods_cell("office:value='0'", ""));
    let games = formats.map(|format| Book { format, ..Book::default() }.with(&rows));
    for game in games.into_iter().chain([workbook(ods(&[("A", ods_rows)]))]) {
        for copies in ["{{Qty}}", "{{Qty=1}}"] {
            assert_eq!(game.clone().root(json!({"Copies": copies})).each("/copies"), json!([2]), "{copies}");
        }
    }
    let date = Book { format: "yyyy-mm-dd", ..Book::default() }.with(&column(&["<c s='1'><v>2</v></c>"]));
    let fault = date.root(json!({"Copies": "{{V}}"})).fails("VALUE_INVALID", "A2");
    assert!(fault.hint.unwrap().contains("format"));
}

#[test]
fn a_date_that_cannot_be_shown_is_an_error() {
    let game = |format, value: f64| {
        Book { format, ..Book::default() }.with(&column(&[&format!("<c s='1'><v>{value}</v></c>")]))
    };
    for (format, value) in [("h:mm", -0.25), ("yyyy-mm-dd", -1.0), ("yyyy-mm-dd;@", -1.0), ("yyyy", 3e6)] {
        refuses(game(format, value), "A2");
    }
    for format in ["[$-411]ggge\"年\"", "[$-404]e/m/d", "aaa", "[DBNum1]0", "[$-1070000]d/m/yyyy"] {
        refuses(game(format, 45352.0), "A2");
    }
    assert_eq!(game("h:mm;\"late\"", -1.0).shown("{{V}}"), ["late"]);
    assert_eq!(game("[$-409]yyyy\" egg\"", 45352.0).shown("{{V}}"), ["2024 egg"]);
}

#[test]
fn a_text_centred_across_the_table_is_a_heading() {
    let centred = |words: &str| text(words).replace("<c ", "<c s='2' ");
    let rows = [text("Name") + &*text("Rules"), centred("Beasts") + "<c s='2'/>", centred("Imp") + "<c/>"];
    let game = Book::default().with(&rows.map(|cells| format!("<row>{cells}</row>")).concat());
    assert_eq!(game.shown("{{Name}}:{{Rules}}"), ["Imp:"]);
    game.warns(&[("HEADING_ROW", "A2")]);
}

#[test]
fn a_conditional_number_format_is_applied_or_is_an_error() {
    let game = |rules: &str| {
        let rules = &format!("<conditionalFormatting sqref='A2:A4'>{rules}</conditionalFormatting>");
        Book { rules, ..Book::default() }.with(&column(&[
            "<c><v>3</v></c>",
            "<c><v>0</v></c>",
            &text("X"),
            "<c><v>4</v></c>",
        ]))
    };
    let above =
        |more: &str| format!("<cfRule type='cellIs' operator='greaterThan' {more}><formula>0</formula></cfRule>");
    let signed = above("dxfId='0' priority='2'");
    assert_eq!(game(&signed).shown("{{V}}"), ["+3", "0", "X", "4"]);
    let stopped = signed + &*above("dxfId='1' priority='1' stopIfTrue='1'");
    assert_eq!(game(&stopped).shown("{{V}}"), ["3", "0", "X", "4"]);
    let by_formula = |style| format!("<cfRule type='expression' dxfId='{style}'><formula>B2</formula></cfRule>");
    assert_eq!(game(&by_formula(1)).shown("{{V}}"), ["3", "0", "X", "4"]);
    assert_eq!(game(&by_formula(0)).drawing("{{V}}").errors()[0].place.cell.as_deref(), Some("A2"));
}

#[test]
fn a_conditional_number_format_in_an_ods_is_an_error_where_it_holds() {
    let cells = ods_column(&[ods_cell("office:value='0'", "0"), ods_cell("office:value='3'", "3")]);
    let content = format!(
        "<document-content><body><spreadsheet><table>{cells}<conditional-formats>\
         <conditional-format target-range-address=\"'My cards'.A2:'My cards'.A9\">\
         <condition apply-style-name='With sign' value='&gt;0'/></conditional-format></conditional-formats>\
         </table></spreadsheet></body></document-content>"
    );
    let styles = "<document-styles><styles><style name='With_20_sign' display-name='With sign' family='table-cell' \
        data-style-name='N1'/></styles></document-styles>";
    refuses(workbook(zip([("content.xml", &*content), ("styles.xml", styles)])), "A3");
}
