//! The Table element.

use super::*;

const ROWS: &str = "Roll|Effect\n1|Miss\n2|**Hit** :fire:";

fn page(mut table: Value) -> Value {
    table["Type"] = json!("Table");
    json!({"SizeMM": [60, 40], "Children": [table]})
}

fn typed(source: &str) -> Project {
    with_sheet(page(json!({"Source": source})), "A\n1")
}

fn size_pt(preview: &Preview) -> f64 {
    preview.elements.iter().find(|element| element.kind == "Table").unwrap().font_size.unwrap()
}

#[test]
fn every_way_of_typing_rows_gives_the_same_table() {
    let in_cell = |keys: Value, cell: &str| with_sheet(page(keys), &format!("Rows,B\n\"{cell}\",Miss"));
    let from_cell = json!({"Source": "{{Rows}}"});
    for project in [
        in_cell(from_cell.clone(), ROWS),
        in_cell(from_cell.clone(), "Roll | Effect\\n1 | Miss\\n\\n2 | **Hit** :fire:\\n"),
        in_cell(from_cell.clone(), &ROWS.replace('|', "\t")),
        in_cell(from_cell, "| Roll | Effect |\n|---|---|\n| 1 | Miss |\n| 2 | **Hit** :fire: |"),
        in_cell(
            json!({"Source": "{{Rows}}", "Separator": ",", "RowSeparator": ";"}),
            "Roll,Effect; 1,Miss; 2,**Hit** :fire:",
        ),
        in_cell(json!({"Source": "{{Rows}}", "Header": "Roll|Effect"}), "1|Miss\n2|**Hit** :fire:"),
        in_cell(json!({"Source": "Roll|Effect\n1|{{B}}\n{{Rows}}"}), "2|**Hit** :fire:"),
        in_cell(json!({"Source": [["Roll", "Effect"], [1, "{{B}}"], "2|**Hit** :fire:"]}), ""),
    ] {
        assert_same_cards(&project, &typed(ROWS));
    }
}

#[test]
fn a_bar_in_a_cell_adds_no_column_to_a_line_that_the_template_parts() {
    let project = with_sheet(page(json!({"Source": "Roll|Effect\n1|{{B}}"})), "B\nthis | that");
    assert_same_cards(&project, &typed("Roll|Effect\n1|this \\| that"));
}

#[test]
fn merged_rows_are_rows_under_the_names_of_their_columns() {
    let mut template = page(json!({"Source": "{{Roll}} | {{Effect}}"}));
    template["MergeRows"] = json!("Name");
    assert_same_cards(&with_sheet(template, "Name,Roll,Effect\nAxe,,\nAxe,1,Miss\nAxe,2,**Hit** :fire:"), &typed(ROWS));
}

#[test]
fn merged_rows_that_share_a_key_show_its_lookup_rows_once() {
    let mut template = page(json!({"Source": "{{{Hits:Arm={{Arm}}:Roll}}}|{{{Hits:Arm={{Arm}}:Effect}}}"}));
    template["Lookups"] = json!([{"Name": "Hits", "SheetFile": "hits.csv"}]);
    template["Rows"] = json!([{"Arm": "Axe"}, {"Arm": "Axe"}, {"Arm": "Axe"}]);
    template["MergeRows"] = json!("Arm");
    let hits = "Arm,Roll,Effect\nAxe,1,Miss\nAxe,2,**Hit** :fire:";
    let merged = deck(&template, &[("hits.csv", hits.as_bytes()), ("fire.svg", RED_SQUARE.as_bytes())]);
    assert_same_cards(&merged, &typed(ROWS));
}

#[test]
fn a_lookup_gives_each_row_with_the_key_or_its_whole_sheet() {
    let looked_up = |source: &str, sheet: &str| {
        let mut template = page(json!({"Source": source}));
        template["Lookups"] = json!([{"Name": "Hits", "SheetFile": "hits.csv"}]);
        deck(&template, &[("hits.csv", sheet.as_bytes()), ("fire.svg", RED_SQUARE.as_bytes())])
    };
    let by_key = "{{{Hits:Arm=axe:Roll}}}|{{{Hits:Arm=axe:Effect}}}";
    assert_same_cards(&looked_up(by_key, "Arm,Roll,Effect\nAxe,1,Miss\nBow,1,Hit\nAxe,2,**Hit** :fire:"), &typed(ROWS));
    assert_same_cards(&looked_up("hits", "Roll,Effect\n1,Miss\n2,**Hit** :fire:"), &typed(ROWS));
    let in_one_cell = format!("Arm,Rows\naxe,\"{ROWS}\"");
    assert_same_cards(&looked_up("{{{Hits:Arm=axe:Rows}}}", &in_one_cell), &typed(ROWS));
}

#[test]
fn a_rule_is_drawn_once_also_where_it_crosses_another() {
    let keys = json!({"Source": "a|b\nc|d", "Header": false, "Rules": "All", "Stroke": 1, "StrokeColor": "#ff000080",
        "ColumnWidths": [20], "LineHeight": 1, "FontSize": 17.008, "CellPadding": 2});
    let image = decode(&preview(page(keys)).png);
    // Each row is 6 mm of type and 4 mm of padding.
    let rule = color_at(&image, 40.0, 10.0);
    assert!(rule[0] == 255 && rule[1].abs_diff(127) <= 1, "{rule:?}");
    for (x, y) in [(20.0, 5.0), (20.0, 10.0), (20.0, 15.0), (0.5, 0.5), (59.5, 19.0)] {
        assert_eq!(color_at(&image, x, y), rule, "{x} {y}");
    }
    assert_eq!([color_at(&image, 40.0, 9.0), color_at(&image, 21.0, 5.0), color_at(&image, 40.0, 20.5)], [WHITE; 3]);
}

#[test]
fn a_table_shrinks_as_one_and_then_warns_once() {
    let long = |rows: usize| preview(page(json!({"Source": "Roll|Effect\n".repeat(rows)})));
    let [short, shrunk, tiny, too_long] = [3, 9, 14, 30].map(long);
    assert_eq!(size_pt(&short), 9.0);
    assert!(shrunk.warnings.is_empty() && (5.0..9.0).contains(&size_pt(&shrunk)), "{}", shrunk.warnings);
    let at_that_size = page(json!({"Source": "Roll|Effect\n".repeat(9), "FontSize": size_pt(&shrunk)}));
    let is_ink = |[r, ..]: [u8; 4]| r < 200;
    assert_eq!(extent(&decode(&shrunk.png), is_ink), extent(&decode(&preview(at_that_size).png), is_ink));
    assert_eq!(codes(&tiny.warnings), ["TEXT_TOO_SMALL"]);
    assert!(codes(&too_long.warnings).contains(&"TEXT_OVERFLOW") && size_pt(&too_long) == 4.5);

    let wide =
        only(&with_sheet(page(json!({"Source": "{{A}}", "MinFontSize": 8})), &format!("A\n{}|b", "a".repeat(50))));
    assert_eq!((wide.code.as_str(), wide.place.cell.as_deref()), ("TEXT_OVERFLOW", Some("A2")));
}

#[test]
fn in_a_column_a_table_is_as_high_as_its_rows_and_an_empty_one_takes_no_room() {
    let top_of_next = |source: &str| {
        let table = json!({"Type": "Table", "Source": source, "LineHeight": 1, "FontSize": 17.008, "CellPadding": 1});
        let template = json!({"Mode": "Column", "Children": [table, {"Type": "Rectangle", "FillColor": "red"}]});
        extent(&decode(&preview(template).png), is_red)[1]
    };
    assert_eq!([top_of_next("a|b\nc|d\ne"), top_of_next("")], [24.0, 0.0]);
}

#[test]
fn a_fault_in_a_cell_names_that_cell_and_a_huge_table_is_refused() {
    let mut template = page(json!({"Source": "{{Roll}}|{{Effect}}"}));
    template["MergeRows"] = json!("Name");
    let slip = only(&with_sheet(template, "Name,Roll,Effect\nAxe,1,Miss\nAxe,2,<b>Hit"));
    assert_eq!((slip.code.as_str(), slip.place.cell.as_deref()), ("MARKUP_UNRESOLVED", Some("C3")));

    let ragged = format!("{}{}", "a|".repeat(2000), "\nb".repeat(2000));
    assert_eq!(only(&typed(&ragged)).code.as_str(), "LIMIT_EXCEEDED");
}

#[test_with::executable(pdftotext)]
#[test]
fn the_columns_line_up_in_the_pdf() {
    let source = "Kind|Effect\nAxe|Cleave and go on\nGreatsword|Parry";
    let pdf = &support::render(&typed(source), &options(&[OutputKind::Pdf])).unwrap().files["print.pdf"];
    let words = String::from_utf8(poppler("pdftotext", &["-bbox"], pdf)).unwrap();
    let left = |word: &str| {
        let line = words.lines().find(|line| line.contains(&format!(">{word}<"))).unwrap();
        (line.split('"').nth(1).unwrap().parse::<f64>().unwrap() * 10.0).round()
    };
    assert_eq!(["Axe", "Greatsword"].map(left), [left("Kind"); 2]);
    assert_eq!(["Cleave", "Parry"].map(left), [left("Effect"); 2]);
}

#[test]
fn a_star_for_a_key_gives_chosen_columns_of_every_row() {
    let mut template = page(json!({"Source": "{{{Hits:Roll=*:Roll}}} | {{{Hits:Roll=*:Effect}}}"}));
    template["Lookups"] = json!([{"Name": "Hits", "SheetFile": "hits.csv"}]);
    for (rows, shown) in [("Miss,a,1\nHit,b,2", "Roll|Effect\n1|Miss\n2|Hit"), ("Miss,a,1", "Roll|Effect\n1|Miss")] {
        let sheet = format!("Effect,Note,Roll\n{rows}");
        assert_same_cards(&deck(&template, &[("hits.csv", sheet.as_bytes())]), &typed(shown));
    }
}
