//! XLSX and ODS, written here from their specifications.

mod shown;

use deckpress::{Limits, read_sheet};
use serde_json::json;

use super::workbook;
use crate::support::zip;

const MAIN: &str = "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Style n has the n-th of these formats: General, 0%, 000, an ISO date, 0.00, #,##0, a signed number, a price,
/// +General, the reader's own date and its date and time, a Japanese date, one that hides zeros, one for text, and dates
/// with German and English months, two that quote the word General, and a bare colour.
const FORMAT_IDS: [u32; 20] = [0, 9, 164, 165, 2, 3, 166, 167, 168, 14, 22, 31, 169, 170, 171, 172, 173, 174, 175, 176];

/// Each tab is its title and the XML of its rows.
fn xlsx(tabs: &[(&str, String)]) -> Vec<u8> {
    let list = |each: &dyn Fn(usize, &str) -> String| {
        (1..).zip(tabs).map(|(n, (title, _))| each(n, title)).collect::<String>()
    };
    let relations = |inner: String| {
        format!(
            "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>{inner}</Relationships>"
        )
    };
    let sheets = list(&|n, title| format!("<sheet name='{title}' sheetId='{n}' r:id='r{n}'/>"));
    let links = list(&|n, _| {
        format!("<Relationship Id='r{n}' Type='{RELATIONS}/worksheet' Target='worksheets/sheet{n}.xml'/>")
    });
    let codes = [
        "000",
        "yyyy\\-mm\\-dd",
        "\\+0;\\-0;0",
        "&quot;$&quot;0.00",
        "+General",
        "0;;",
        "@&quot; HP&quot;",
        "[$-407]d. mmmm",
        "[$-de-DE]d. mmmm",
        "[$-809]d mmmm",
        "&quot;General &quot;@",
        "0&quot; General&quot;",
        "[Red]",
    ];
    let formats: String =
        (164..).zip(codes).map(|(id, code)| format!("<numFmt numFmtId='{id}' formatCode='{code}'/>")).collect();
    let styles: String = FORMAT_IDS.map(|id| format!("<xf numFmtId='{id}'/>")).concat();
    let mut files = vec![
        (
            "_rels/.rels".to_owned(),
            relations(format!("<Relationship Id='r' Type='{RELATIONS}/officeDocument' Target='xl/workbook.xml'/>")),
        ),
        (
            "xl/workbook.xml".to_owned(),
            format!("<workbook {MAIN} xmlns:r='{RELATIONS}'><sheets>{sheets}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels".to_owned(), relations(links)),
        (
            "xl/styles.xml".to_owned(),
            format!("<styleSheet {MAIN}><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>"),
        ),
    ];
    for (n, (_, rows)) in (1..).zip(tabs) {
        files.push((
            format!("xl/worksheets/sheet{n}.xml"),
            format!("<worksheet {MAIN}><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    zip(files)
}

fn text(text: &str) -> String {
    format!("<c t='inlineStr'><is><t>{text}</t></is></c>")
}

/// A column with the header `V`.
fn column(cells: &[&str]) -> String {
    std::iter::once(text("V").as_str()).chain(cells.iter().copied()).map(|cell| format!("<row>{cell}</row>")).collect()
}

fn ods(tabs: &[(&str, String)]) -> Vec<u8> {
    let tables: String =
        tabs.iter().map(|(title, rows)| format!("<table:table table:name='{title}'>{rows}</table:table>")).collect();
    let spaces = ["office", "table", "text"]
        .map(|name| format!(" xmlns:{name}='urn:oasis:names:tc:opendocument:xmlns:{name}:1.0'"));
    let body = format!("<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>");
    let content = format!("<office:document-content{}>{body}</office:document-content>", spaces.concat());
    zip([("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)])
}

fn ods_cell(attributes: &str, shown: &str) -> String {
    format!("<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>")
}

fn ods_column(cells: &[String]) -> String {
    [ods_cell("", "V")].iter().chain(cells).map(|cell| format!("<table:table-row>{cell}</table:table-row>")).collect()
}

#[test]
fn an_xlsx_cell_reads_as_the_spreadsheet_shows_it() {
    let cases = [
        ("<c><v>3.0</v></c>", "3"),
        ("<c s='1'><v>0.5</v></c>", "50%"),
        ("<c s='2'><v>7</v></c>", "007"),
        ("<c s='3'><v>45352</v></c>", "2024-03-01"),
        ("<c s='3' t='d'><v>2024-03-01T00:00:00</v></c>", "2024-03-01"),
        ("<c s='4'><v>1.5</v></c>", "1.50"),
        ("<c s='4'><v>1.005</v></c>", "1.01"),
        ("<c s='4'><v>-0.001</v></c>", "0.00"),
        ("<c s='8'><v>2.5</v></c>", "+2.5"),
        ("<c s='5'><v>1500</v></c>", "1,500"),
        ("<c s='6'><v>2</v></c>", "+2"),
        ("<c s='6'><v>-2</v></c>", "-2"),
        ("<c s='7'><v>4</v></c>", "$4.00"),
        ("<c s='9'><v>45352</v></c>", "2024-03-01"),
        ("<c s='10'><v>45352.75</v></c>", "2024-03-01 18:00"),
        ("<c s='11'><v>45352</v></c>", "2024-03-01"),
        ("<c s='13' t='inlineStr'><is><t>X</t></is></c>", "X HP"),
        ("<c s='16'><v>45352</v></c>", "1 March"),
        ("<c s='17' t='inlineStr'><is><t>Lee</t></is></c>", "General Lee"),
        ("<c s='18'><v>3</v></c>", "3 General"),
        ("<c s='19'><v>3</v></c>", "3"),
        ("<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>", "0.3"),
        ("<c t='str'><f>A1&amp;\"!\"</f><v>V!</v></c>", "V!"),
        ("<c s='4' t='inlineStr'><is><t>X</t></is></c>", "X"),
        ("<c t='b'><v>1</v></c>", "TRUE"),
        ("<c><v>4006381333931</v></c>", "4006381333931"),
    ];
    let game = workbook(xlsx(&[("Cards", column(&cases.map(|(cell, _)| cell)))]));
    assert_eq!(game.shown("{{V}}"), cases.map(|(_, shown)| shown));
}

#[test]
fn an_empty_section_of_a_format_shows_nothing() {
    let row = |value: i32| format!("<row>{}<c s='12'><v>{value}</v></c></row>", text("x"));
    let rows = format!("<row>{}{}</row>{}", text("A"), text("V"), [2, -2, 0].map(row).concat());
    assert_eq!(workbook(xlsx(&[("Cards", rows)])).shown("{{V}}"), ["2", "", ""]);
}

#[test]
fn a_month_in_another_language_is_refused_and_not_printed_in_english() {
    for cell in ["<c s='14'><v>45352</v></c>", "<c s='15'><v>45352</v></c>"] {
        workbook(xlsx(&[("Cards", column(&[cell]))])).root(json!({"Group": "{{V}}"})).fails("CELL_ERROR", "A2");
    }
}

#[test]
fn a_cover_tab_points_to_sheet_id() {
    let cover = |lines: usize| {
        let (of_xlsx, of_ods) = (text("By Ada"), vec![ods_cell("", "By Ada"); lines]);
        [
            xlsx(&[("Cover", column(&vec![of_xlsx.as_str(); lines])), ("Cards", String::new())]),
            ods(&[("Cover", ods_column(&of_ods)), ("Cards", String::new())]),
        ]
    };
    for (lines, code, cell) in [(0, "SHEET_EMPTY", Some("A1")), (1, "COLUMN_UNKNOWN", None)] {
        for bytes in cover(lines) {
            let hint = workbook(bytes).root(json!({"Group": "{{Name}}"})).fails(code, cell).hint.unwrap();
            assert!(hint.ends_with("This is the tab \"Cover\"; SheetId chooses another: \"Cards\"."), "{hint}");
        }
    }
}

#[test]
fn a_number_with_a_thousands_format_is_not_ambiguous() {
    let fields = json!({"Fields": {"card": [{"name": "v", "type": "number"}]}});
    let german = ods_column(&[ods_cell("office:value-type='float' office:value='1500'", "1.500")]);
    for bytes in [xlsx(&[("Cards", column(&["<c s='5'><v>1500</v></c>"]))]), ods(&[("Cards", german)])] {
        assert_eq!(workbook(bytes).root(fields.clone()).each("/properties/v"), json!([1500]));
    }
}

#[test]
fn a_failed_or_unsaved_formula_is_reported_with_its_tab_and_cell() {
    let books = [
        xlsx(&[("Cards", column(&["<c t='e'><f>1/0</f><v>#DIV/0!</v></c>"]))]),
        xlsx(&[("Cards", column(&["<c><f>1+1</f><v/></c>"]))]),
        ods(&[("Cards", ods_column(&[ods_cell("office:value-type='string' calcext:value-type='error'", "#WERT!")]))]),
        ods(&[("Cards", ods_column(&["<table:table-cell table:formula='of:=1+1'/>".into()]))]),
    ];
    for bytes in books {
        let fault = workbook(bytes).root(json!({"Group": "{{V}}"})).fails("CELL_ERROR", "A2");
        assert_eq!(fault.place.tab.as_deref(), Some("Cards"));
    }
    let blank_result = xlsx(&[("Cards", column(&["<c t='str'><f>\"\"</f><v></v></c>", &text("x")]))]);
    assert_eq!(workbook(blank_result).shown("{{V}}"), ["x"]);
}

#[test]
fn an_ods_cell_reads_as_the_spreadsheet_shows_it() {
    let cases = [
        (ods_cell("office:value-type='float' office:value='3'", "3"), "3"),
        (ods_cell("office:value-type='percentage' office:value='0.5'", "50%"), "50%"),
        (ods_cell("table:formula='of:=3+4' office:value-type='float' office:value='7'", "007"), "007"),
        (ods_cell("office:value-type='date' office:date-value='2024-03-01'", "01.03.24"), "01.03.24"),
        (ods_cell("", "a<text:s text:c='2'/><text:span>b</text:span> &amp; &#233;</text:p><text:p>c"), "a  b & é\nc"),
        (ods_cell("", "x").replacen('>', "><office:annotation><text:p>note</text:p></office:annotation>", 1), "x"),
        ("<table:table-cell office:value-type='float' office:value='4'/>".into(), "4"),
    ];
    let game = workbook(ods(&[("Cards", ods_column(&cases.clone().map(|(cell, _)| cell)))]));
    assert_eq!(game.shown("{{V}}"), cases.map(|(_, shown)| shown));
}

#[test]
fn ods_repeats_are_spelled_out_and_blank_ones_cost_nothing() {
    let row = |times: u32, cells: String| {
        format!("<table:table-row table:number-rows-repeated='{times}'>{cells}</table:table-row>")
    };
    let blanks = "<table:table-cell table:number-columns-repeated='16000'/>";
    let rows = [
        row(1, ods_cell("", "A") + ods_cell("", "B").as_str() + blanks),
        row(2, ods_cell("table:number-columns-repeated='2'", "x")),
        row(1_000_000, blanks.into()),
    ];
    assert_eq!(workbook(ods(&[("Cards", rows.concat())])).shown("{{A}}{{B}}"), ["xx", "xx"]);
    let bomb = row(1_000_000, ods_cell("table:number-columns-repeated='16000'", "x"));
    assert!(workbook(ods(&[("Cards", bomb)])).fails("LIMIT_EXCEEDED", None).message.contains("limits.cells"));
}

#[test]
fn sheet_id_is_a_position_from_0_or_a_title() {
    let books = [
        xlsx(&[("Units", column(&[&text("first")])), ("Spells", column(&[&text("second")]))]),
        ods(&[("Units", ods_column(&[ods_cell("", "first")])), ("Spells", ods_column(&[ods_cell("", "second")]))]),
    ];
    for bytes in books {
        let tab = |id| workbook(bytes.clone()).root(json!({"SheetId": id}));
        for (id, value) in
            [(json!(null), "first"), (json!(0), "first"), (json!(1), "second"), (json!("spells"), "second")]
        {
            assert_eq!(tab(id).shown("{{V}}"), [value]);
        }
        let hint = tab(json!(2)).fails("TAB_UNKNOWN", None).hint.unwrap();
        assert!(hint.contains("\"Units\", \"Spells\""), "{hint}");
    }
    super::sheet("V\nx\n").root(json!({"SheetId": 1})).fails("TAB_UNKNOWN", None);
}

#[test]
fn a_cell_in_the_far_corner_does_not_fill_the_grid() {
    let rows = column(&[&text("x")]) + "<row r='1048576'><c r='XFD1048576'><v>1</v></c></row>";
    workbook(xlsx(&[("Cards", rows)])).warns(&[("CELL_BEYOND_HEADER", "XFD1048576")]);
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused_even_if_it_lies() {
    let mut bytes = zip([("content.xml", " ".repeat(1 << 20))]);
    let limits = Limits { unzipped_bytes: 1 << 16, ..Limits::default() };
    let read = |bytes: &[u8]| read_sheet("bomb.ods", bytes, None, None, &limits).unwrap_err();
    assert!(read(&bytes).message.contains("limits.unzipped_bytes"));
    // The unpacked size stands 22 bytes into the entry's header, and 24 into its record in the directory.
    let directory = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    for at in [22, directory + 24] {
        bytes[at..at + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    let fault = read(&bytes);
    assert_eq!(fault.code.as_str(), "SHEET_INVALID");
    assert!(!fault.message.contains("no tabs"), "it was read to its end: {fault}");
}

#[test]
fn a_damaged_workbook_is_an_error() {
    let whole = xlsx(&[("Cards", column(&[&text("x")]))]);
    for bytes in
        [whole[..whole.len() / 2].to_vec(), zip([("notes.txt", "hi")]), zip([("content.xml", "<table:table>")])]
    {
        workbook(bytes).fails("SHEET_INVALID", None);
    }
}
