use super::*;

const SHEET: &str = "Wood,Stone,Blank,Kind,Hit points,Stärke,攻撃,Or,Flying,Price,Share,Sly,type\n\
                     7,2,,Spell,12,3,4,5,no,$1.50,25%,Wood + 1,a";

/// Checks each formula's result on the first row of `csv`.
fn assert_results(csv: &str, cases: &[(&str, &str)]) {
    let texts = |source: fn(&(&str, &str)) -> String| {
        let children: Vec<Value> = cases.iter().map(|case| json!({"Type": "Text", "Source": source(case)})).collect();
        with_sheet(json!({"SizeMM": [120, 6 * cases.len()], "Mode": "Column", "Children": children}), csv)
    };
    let actual = pngs(&texts(|(formula, _)| format!("({{{{= {formula}}}}})")));
    let expected = pngs(&texts(|(_, result)| format!("({result})")));
    if actual.files["cards/image1.png"] != expected.files["cards/image1.png"] {
        assert!(cases.len() > 1, "{} is not {}", cases[0].0, cases[0].1);
        cases.chunks(1).for_each(|case| assert_results(csv, case));
    }
}

fn fault_of(source: &str, csv: &str) -> Diagnostic {
    only(&with_sheet(one_text(source, json!({})), csv))
}

#[test]
fn numbers_behave_as_in_a_spreadsheet() {
    assert_results(
        SHEET,
        &[
            ("Wood + Stone * 2", "11"),
            ("Wood / Stone", "3.5"),
            ("7 / 2", "3.5"),
            ("0.1 + 0.2", "0.3"),
            ("0.1 + 0.2 == 0.3", "true"),
            ("100.1 - 100", "0.1"),
            ("1 / 3 * 3", "1"),
            ("2 / 3", "0.666666667"),
            ("Blank + 1", "1"),
            ("Blank", "0"),
            ("-Blank", "0"),
            ("round(-0.2)", "0"),
            ("10 ^ 21", "1000000000000000000000"),
            ("2 ** -1", "0.5"),
            ("-7 % 3", "2"),
            ("7 % -3", "-2"),
            ("1 % 0.1", "0"),
            ("round(2.5) - round(-2.5)", "6"),
            ("round(1.005, 2)", "1.01"),
            ("round(1250, -2)", "1300"),
            ("floor(0.29 * 100)", "29"),
            ("ceil(-1.5) + ceiling(1.2) + abs(-3)", "4"),
            ("min(Wood, Stone, 3) + MAX(1, Blank)", "3"),
            ("sqrt(16) + cos(pi()) + hypot(3, 4)", "8"),
            ("Price * 2 + Share", "3.25"),
            ("(Wood > 3) * 5", "5"),
            ("Wood + 1|pad:3", "008"),
        ],
    );
    assert_results("A;B\n1,5;1.200,25 €", &[("A * 2", "3"), ("B + A", "1201.75")]);
}

#[test]
fn a_column_is_named_as_in_a_reference_and_is_never_run() {
    assert_results(
        SHEET,
        &[
            ("wood + STÄRKE + 攻撃 + Or", "19"),
            ("col(\"Hit points\") + col('hit POINTS') + HitPoints", "36"),
            ("{{Absent=4}} + ${Stone} + RowIndex + ItemCount", "8"),
            ("type", "a"),
            ("Sly", "Wood + 1"),
            ("'{{Kind|upper}} ' + Wood", "SPELL 7"),
        ],
    );
}

#[test]
fn tests_choose_between_branches_and_texts_join() {
    assert_results(
        SHEET,
        &[
            ("Kind == 'spell' && Kind <> \"Unit\"", "true"),
            ("Kind == 3 || Flying", "false"),
            ("not Wood > 9 and Kind < 'T'", "true"),
            ("Blank == '' and Blank = 0 and Blank < 1", "true"),
            ("if(Blank == 0, 'none', Wood / Blank)", "none"),
            ("Blank > 0 && 6 / Blank > 1", "false"),
            ("if(Flying, 'air')", ""),
            ("if Flying { 1 } else if (Wood) > 3 { 2 } else {3}", "2"),
            ("1 + if Wood { if Blank {1} else {2}} else {3}", "3"),
            ("switch Kind { 'Unit' | 'SPELL' => Wood, _ => 0 }", "7"),
            ("switch Wood - 8 { 1 => 'a', -1 => 'b', }", "b"),
            ("Wood + Stone + ' goods, ' + 1 / 4", "9 goods, 0.25"),
            ("repeat('ab', Stone) + repeat('c', Blank)", "abab"),
            ("'it\\'s }} |'", "it's }} |"),
            ("Kind + '!' | upper", "SPELL!"),
        ],
    );
}

#[test]
fn a_formula_places_and_picks_the_repeats_of_nested_lists() {
    let tick = json!({
        "Type": "Rectangle", "Width": 1, "Height": 1,
        "X": "{{= ListIndex * 2.5}}", "Y": "{{= RowValue * 10}}", "Condition": "{{= ListIndex % 5 == 0}}",
    });
    let list = |name: &str, count: &str, child: Value| json!({"Type": "List", "Name": name, "Count": count, "Mode": "Stack", "ListGroupChildren": false, "Children": [child]});
    let template = json!({"Rows": [{"N": 5}], "Children": [list("Row", "2", list("List", "{{= N + 2}}", tick))]});
    let ticks = preview(template).elements.into_iter().filter(|element| element.box_mm.width == 1.0);
    let places: Vec<_> = ticks.map(|tick| (tick.box_mm.x, tick.box_mm.y)).collect();
    assert_eq!(places, [(0.0, 10.0), (12.5, 10.0), (0.0, 20.0), (12.5, 20.0)]);
}

#[test]
fn a_formula_may_stand_on_either_side_of_a_condition() {
    for (condition, holds) in [
        ("{{= Wood + 1}} > 7", true),
        ("{{= Wood > 9 || Stone > 9}} or {{Kind}} = Unit", false),
        ("{{= Kind+')\\'' == 'Spell)\\''}} and not {{= Blank}}", true),
    ] {
        let project = with_sheet(json!({"Children": [{"Condition": condition}]}), SHEET);
        assert_eq!(preview_of(&project, 1).elements.len(), usize::from(holds), "{condition}");
    }
}

#[test]
fn a_formula_names_and_counts_cards() {
    let template = json!({"Output": "c{{= N * 10|pad:3}}", "Copies": "{{= Count * 2 - 2}}", "Key": "k{{= N + 1}}"});
    let project = with_sheet(template, "N,Count\n1,2\n2,1\n3,3");
    assert_eq!(png_names(&pngs(&project)), ["cards/c010-x2.png", "cards/c030-x4.png"]);
    assert!(check(&project).is_empty());
    let fraction = only(&with_sheet(json!({"Copies": "{{= N / 8}}"}), "N;Price\n9;1,5"));
    assert_eq!((fraction.code.as_str(), fraction.place.cell.as_deref()), ("VALUE_INVALID", Some("A2")));
}

#[test]
fn a_formula_reads_constants_parameters_and_lookups_and_may_be_a_key() {
    let source = "{{= [[[N]]] * [[Two]]}} {{{T:K={{= A + 1}}:V}}} {{= if(A == 1, 'no', {{{T:K={{A}}:V}}})}}";
    let template = json!({
        "SizeMM": [63, 30], "Rows": [{"A": 1}], "Constants": {"Two": 2}, "Lookups": [{"Name": "T", "SheetFile": "t.csv"}],
        "Components": {"Sum": {"Params": {"N": 0}, "Children": [{"Type": "Text", "Source": source}]}},
        "Children": [{"Type": "Sum", "N": "{{= A + 2}}"}],
    });
    assert_same_cards(&deck(&template, &[("t.csv", b"K,V\n2,two")]), &showing(&["6 two no"]));
}

#[test]
fn what_a_formula_gives_is_replaced_as_a_cell_is() {
    let template = one_text("{{= repeat('{F}', N)}}", json!({"Replace": {"{F}": ":fire:"}}));
    assert_same_cards(&with_sheet(template, "N\n2"), &with_sheet(one_text(":fire::fire:", json!({})), "N\n2"));
}

#[test]
fn a_value_that_cannot_be_used_is_an_error_at_its_cell() {
    for (formula, cell, code) in [
        ("A + B", "many", "VALUE_INVALID"),
        ("A > 0 && B > 3", "X", "VALUE_INVALID"),
        ("if B * 2 { 1 } else { 2 }", "X", "VALUE_INVALID"),
        ("A + B", "\"1,500\"", "NUMBER_AMBIGUOUS"),
        ("A / B", "", "EXPRESSION_FAILED"),
        ("A % (B - 2)", "2", "EXPRESSION_FAILED"),
        ("sqrt(B)", "-1", "EXPRESSION_FAILED"),
        ("10 ^ B", "999", "EXPRESSION_FAILED"),
        ("repeat(A, B)", "-1", "VALUE_INVALID"),
        ("repeat(A, B)", "1e18", "LIMIT_EXCEEDED"),
    ] {
        let fault = fault_of(&format!("{{{{= {formula}}}}}"), &format!("A,B\n1,1\n1,{cell}"));
        let place = (fault.place.cell.as_deref(), fault.place.pointer.as_deref());
        assert_eq!((fault.code.as_str(), place), (code, (Some("B3"), Some("/Children/0/Source"))), "{formula}");
    }
}

#[test]
fn the_repeats_of_a_face_add_up_against_its_limit() {
    let child = json!({"Condition": "{{= repeat('x', 400000) == ''}}"});
    let project = |count| deck(&json!({"Children": [{"Type": "List", "Count": count, "Children": [child]}]}), &[]);
    assert!(check(&project(2)).is_empty());
    assert_eq!(only(&project(3)).code.as_str(), "LIMIT_EXCEEDED");
}

#[test]
fn a_bad_formula_is_an_error_at_its_pointer_even_where_no_card_shows_it() {
    let deep = format!("{}1{}", "(".repeat(400), ")".repeat(400));
    for formula in [
        "",
        "A +",
        "(A",
        "A)",
        "Hit points",
        "50%",
        "A & A",
        "1,5",
        "'open",
        "rnd(A)",
        "round()",
        "col(A)",
        "A // 2",
        "if A",
        "A; A",
        "eval('1')",
        "let x = 1",
        "[1]",
        "switch A { A => 1 }",
        &deep,
    ] {
        let child = json!({"Type": "Text", "Condition": "false", "Source": format!("{{{{= {formula}}}}}")});
        let fault = only(&with_sheet(json!({"Children": [child]}), "A\n1"));
        let found = (fault.code.as_str(), fault.place.pointer.as_deref());
        assert_eq!(found, ("EXPRESSION_INVALID", Some("/Children/0/Source")), "{formula}");
    }
    assert_eq!(fault_of(&"{{= ".repeat(500), "A\n1").code.as_str(), "LIMIT_EXCEEDED");
}

#[test]
fn an_unknown_column_is_found_on_any_branch() {
    let fault = fault_of("{{= if(true, Wood, Stoen)}}", SHEET);
    assert_eq!((fault.code.as_str(), fault.hint.as_deref()), ("COLUMN_UNKNOWN", Some("Did you mean \"Stone\"?")));
}

#[test]
fn a_long_sum_is_worked_out() {
    assert_results(SHEET, &[(&["Wood"; 60].join(" + "), "420")]);
}

#[test]
fn an_element_lists_the_cells_that_its_formula_reads() {
    let project = with_sheet(one_text("{{= Wood + Stone}}", json!({})), SHEET);
    assert_eq!(preview_of(&project, 1).elements[0].cells, ["A2", "B2"]);
}

#[test]
fn a_printed_result_has_the_decimal_mark_of_the_language() {
    let face = |language: &str, [width, size, words]: [&str; 3]| {
        let text = json!({"Type": "Text", "Width": width, "Source": format!("<size={size}>{words}</size>")});
        let table = json!({"Type": "Table", "Source": format!("A | {words}"), "Header": false});
        with_sheet(json!({"Language": language, "Mode": "Column", "Children": [text, table]}), "Price\n1.5")
    };
    let formulas = ["{{= 101 / 2}}", "{{= 25 / 2}}", "{{= 7 / 2}} {{= 1 / 4 + ' kg'}} {{= 'v1.' + 2}} {{Price}}"];
    for (language, mark) in [("de", ','), ("pt-BR", ','), ("de-CH", '.'), ("en", '.')] {
        let words = format!("3{mark}5 0{mark}25 kg v1.2 {{{{Price}}}}");
        assert_same_cards(&face(language, formulas), &face("en", ["50.5", "12.5", &words]));
    }
}
