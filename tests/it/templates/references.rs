use super::*;

#[test]
fn cells_counters_fallbacks_and_filters_are_filled_in() {
    let source = "{{card name|upper}} {{Cost=free}} {{Absent=-}} {{RowIndex|pad:3}} {{ItemIndex}}/{{ItemCount}} {{CardName|slug}}";
    let project =
        with_sheet(one_text(source, json!({"Copies": "{{N}}"})), "CardName,Cost,N\nImp,,1\nGone,1,0\nOld Elf,0,1");
    assert_same_cards(&project, &showing(&["IMP free - 001 1/2 imp", "OLD ELF 0 - 003 2/2 old-elf"]));
}

#[test]
fn the_exact_header_wins_and_a_dollar_reference_prefers_the_dollar_column() {
    let project = with_sheet(one_text("{{suit}} ${suit} {{Suit}}", json!({})), "suit,$suit,Suit\na,b,c");
    assert_same_cards(&project, &showing(&["a b c"]));
}

#[test]
fn constants_come_first_and_so_can_pick_a_column() {
    let constants = json!({"Constants": {"Lang": "de", "Line": "{{Rules [[Lang]]}} at [[FontSize]]", "Big": 12}});
    let mut template = one_text("[[Line]]", constants);
    template["Children"][0]["FontSize"] = json!("[[big]]");
    let project = with_sheet(template, "Rules en,Rules de\nDraw,Ziehe");
    assert_same_cards(&project, &showing(&["Ziehe at 12"]));

    let english = Options { constants: vec![("Lang".into(), "en".into())], ..options(&[OutputKind::Png]) };
    let files = support::render(&project, &english).unwrap().files;
    assert!(files["cards/image1.png"] == pngs(&showing(&["Draw at 12"])).files["cards/image1.png"]);
    let idle = Options { constants: vec![("Lnag".into(), "en".into())], ..Options::default() };
    assert_eq!(support::render(&project, &idle).unwrap_err()[0].hint.as_deref(), Some("Did you mean \"Lang\"?"));
}

fn with_lookup(source: &str, rows: &str) -> Project {
    let template =
        one_text(source, json!({"SheetFile": "cards.csv", "Lookups": [{"Name": "Words", "SheetFile": "words.csv"}]}));
    let words = b"Glossary\n\nWord;Text\nRush;Acts at once\nGuard;Blocks\nTwice;a\nTwice;b";
    deck(&template, &[("cards.csv", rows.as_bytes()), ("words.csv", words)])
}

#[test]
fn a_lookup_reads_the_row_with_its_key_or_its_fallback() {
    let project = with_lookup("{{{Words:Word={{K}}:Text=no {{K}}}}}", "K\nGuard\nrush\nFly");
    assert_same_cards(&project, &showing(&["Blocks", "Acts at once", "no Fly"]));
}

#[test]
fn a_lookup_that_misses_or_is_ambiguous_names_the_cell() {
    let miss = only(&with_lookup("{{{Words:Word={{K}}:Text}}}", "K\nGuard\nGaurd"));
    assert_eq!((miss.code.as_str(), miss.place.cell.as_deref()), ("LOOKUP_MISSING", Some("A3")));
    assert_eq!(miss.hint.as_deref(), Some("Did you mean \"Guard\"?"));
    let twice = only(&with_lookup("{{{Words:Word={{K}}:Text}}}", "K\nTwice"));
    assert_eq!(
        (twice.code.as_str(), twice.place.file.as_deref(), twice.place.cell.as_deref()),
        ("LOOKUP_AMBIGUOUS", Some("words.csv"), Some("A7"))
    );
    assert_eq!(only(&with_lookup("{{{Words:Word={{K}}:Txet}}}", "K\nRush")).code.as_str(), "COLUMN_UNKNOWN");
}

#[test]
fn conditions_compare_numbers_as_numbers_and_a_cell_adds_no_operator() {
    let row =
        json!({"N": "10", "Zero": "0", "No": "No", "Blank": "", "T": "Salt and Pepper", "Sly": "1 = 2", "X": "X"});
    for (condition, holds) in [
        ("{{N}}", true),
        ("{{Zero}}", false),
        ("{{No}}", false),
        ("{{Blank}}", false),
        ("{{Sly}}", true),
        ("{{N}} > 9", true),
        ("{{N}}<=9", false),
        ("{{N}} = 10.0", true),
        ("{{X}} >= 0", false),
        ("{{Zero}} != ''", true),
        ("{{T}} = 'salt and pepper'", true),
        ("{{T}} = [[Spice]]", true),
        ("{{T}} contains pepper", true),
        ("{{Absent=1}} = 1", true),
        ("not {{N}}", false),
        ("!{{No}}", true),
        ("({{N}} or {{No}}) and {{Zero}}", false),
        ("not ({{N}} = 1 or {{X}} = y) and ({{N}} > 1)", true),
        ("{{N}} or {{No}} and {{Zero}}", true),
        ("{{N}} and {{No}} or {{Zero}}", false),
    ] {
        for (key, shown) in [("Condition", holds), ("NotCondition", !holds)] {
            let template = json!({"SizeMM": [5, 5], "Rows": [row], "Constants": {"Spice": "Salt and Pepper"}, "Children": [{key: condition}]});
            assert_eq!(preview(template).elements.len(), usize::from(shown), "{key}: {condition}");
        }
    }
}

#[test]
fn a_decimal_comma_is_read_where_it_is_clear_and_reported_where_it_is_not() {
    let template = json!({"Children": [{"Type": "Rectangle", "Width": "{{W}}"}]});
    assert_eq!(preview_of(&with_sheet(template.clone(), "Name,W\na,\"1,5\""), 1).elements[0].box_mm.width, 1.5);
    let fault = only(&with_sheet(template, "Name,W\na,\"1,500\""));
    assert_eq!((fault.code.as_str(), fault.place.cell.as_deref()), ("NUMBER_AMBIGUOUS", Some("B2")));
}

#[test]
fn a_condition_that_would_be_the_same_on_every_card_is_refused() {
    for condition in ["{{K}} is Unit", "{{K}} in A, B", "K = Spell", "Rare", "{{K}} = Unit or Spell", "{{A}} && {{B}}"]
    {
        assert_eq!(
            only(&deck(&json!({"Children": [{"Condition": condition}]}), &[])).code.as_str(),
            "CONDITION_INVALID",
            "{condition}"
        );
    }
}

#[test]
fn what_decides_the_items_cannot_count_them() {
    assert_eq!(only(&with_sheet(json!({"Key": "n{{ItemIndex}}"}), "A\n1")).code.as_str(), "REFERENCE_CYCLE");
}

#[test]
fn a_header_may_hold_an_equals_sign_in_brackets_and_a_typed_break_survives_a_filter() {
    let project = with_sheet(one_text("{{Cost (0=free)}} {{A|upper}}", json!({})), "Cost (0=free),A\n2,a\\nb");
    assert_same_cards(&project, &showing(&["2 A\nB"]));
}
