use super::*;

const CSV: &str = "Name en,Name:de,Cost\nImp,Kobold,1\nElf,,2";

fn bilingual() -> Project {
    let variants = json!({"en": {"Lang": "en"}, "de": {"Lang": "de"}});
    let root = json!({"Variants": variants, "Language": "[[Lang]]", "FallbackLanguage": "en", "Key": "{{Name|slug}}"});
    with_sheet(one_text("{{Name}} {{Cost}}", root), CSV)
}

#[test]
fn each_variant_has_its_folder_and_a_blank_translation_falls_back_with_a_warning() {
    let (rendered, expected) = (pngs(&bilingual()), pngs(&showing(&["Imp 1", "Elf 2", "Kobold 1"])));
    for (path, card) in
        [("en/cards/image1.png", 1), ("en/cards/image2.png", 2), ("de/cards/image1.png", 3), ("de/cards/image2.png", 2)]
    {
        assert!(rendered.files[path] == expected.files[&format!("cards/image{card}.png")], "{path}");
    }
    let warnings = &rendered.outcome.warnings;
    assert_eq!((codes(warnings), warnings[0].place.cell.as_deref()), (vec!["TRANSLATION_MISSING"], Some("B3")));
}

#[test]
fn all_variants_share_ids_and_uids_and_each_manifest_leads_to_its_files() {
    let past = deckpress::Past { uids: Some(Default::default()), printed: None };
    let rendered = support::render_after(&bilingual(), &options(&[OutputKind::Png, OutputKind::Pdf]), &past).unwrap();
    let items = |path: &str| serde_json::from_slice::<Value>(&rendered.files[path]).unwrap()["items"].take();
    let (en, de, top) = (items("en/items.json"), items("de/items.json"), items("items.json"));
    for (at, id) in ["imp", "elf"].into_iter().enumerate() {
        assert_eq!((&en[at]["id"], &de[at]["id"]), (&json!(id), &json!(id)));
        assert!(en[at]["uid"].is_string() && en[at]["uid"] == de[at]["uid"]);
    }
    assert_eq!((&de[0]["front"], &top[0]["front"]), (&json!("cards/image1.png"), &json!("en/cards/image1.png")));
    assert!(rendered.files["en/print.pdf"] != rendered.files["de/print.pdf"]);
}

#[test]
fn a_language_that_the_sheet_lacks_warns_but_not_for_a_column_that_needs_none() {
    let template = one_text("{{Rules}} {{Cost}}", json!({"Language": "ger", "FallbackLanguage": "en"}));
    let warning = only(&with_sheet(template, "Rules,Rules_de,Cost\nDraw,Ziehe,1"));
    assert_eq!((warning.code.as_str(), warning.place.cell.as_deref()), ("TRANSLATION_MISSING", Some("A2")));
}
