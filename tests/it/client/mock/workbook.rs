//! A workbook as Google exports one: titles cut to 31 characters, and other bytes at each download.

use std::io::{Cursor, Write};

use quick_xml::escape::escape;

use super::Tab;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006/relationships";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub fn xlsx(tabs: &[Tab]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, xml: String| {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let link = |id: usize, kind: &str, to: &str| {
        format!(r#"<Relationship Id="rId{id}" Type="{RELATIONS}/{kind}" Target="{to}"/>"#)
    };
    let links = |all: String| format!(r#"<Relationships xmlns="{PACKAGE}">{all}</Relationships>"#);
    let (mut sheets, mut targets) = (String::new(), String::new());
    for (number, tab) in (1..).zip(tabs) {
        let title: String = tab.title.chars().take(31).collect();
        sheets += &format!(r#"<sheet name="{}" sheetId="{number}" r:id="rId{number}"/>"#, escape(&title));
        targets += &link(number, "worksheet", &format!("worksheets/sheet{number}.xml"));
        let rows: String = (1..).zip(&tab.rows).map(|(number, cells)| row(number, cells)).collect();
        add(
            &format!("xl/worksheets/sheet{number}.xml"),
            format!(r#"<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>"#),
        );
    }
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets>{sheets}</sheets></workbook>"#),
    );
    add("xl/_rels/workbook.xml.rels", links(targets));
    add("_rels/.rels", links(link(1, "officeDocument", "xl/workbook.xml")));
    add("docProps/app.xml", format!("<Properties><TotalTime>{}</TotalTime></Properties>", rand::random::<u32>()));
    zip.finish().unwrap().into_inner()
}

fn row(number: usize, cells: &[String]) -> String {
    let cell = |(letter, text): (char, &String)| {
        format!(r#"<c r="{letter}{number}" t="inlineStr"><is><t>{}</t></is></c>"#, escape(text))
    };
    format!(r#"<row r="{number}">{}</row>"#, ('A'..).zip(cells).map(cell).collect::<String>())
}
