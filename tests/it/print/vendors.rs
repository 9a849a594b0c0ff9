//! Uploads for print vendors.

use deckpress::OutputKind::{DriveThru, GameCrafter, Mpc};
use image::{ColorType, GenericImageView};
use kurbo::Rect;
use serde_json::json;

use super::cards::{Game, Made, back, css, deck, front, one_without_a_back, two_sided};
use super::reader::{BLACK, Picture, WHITE, area, assert_near, is_close};

/// Measured in pixels.
fn picture(made: &Made, path: &str) -> Picture {
    let image = made.image(path);
    assert_eq!(image.color(), ColorType::Rgb8, "{path}");
    Picture { pixels: image.into_rgb8(), per_mm: 1.0 }
}

fn orcs() -> Game {
    let row = |name, count| json!({"Name": name, "N": count, "Front": css(front(0)), "Rear": css(back(0))});
    Game::of(two_sided(0, json!({"Rows": [row("Orc", 2), row("Imp [back]", 1)], "Copies": "{{N}}"})))
}

#[test]
fn each_vendor_gets_its_own_names_and_size_with_no_white_rim() {
    let game_crafter = ["Imp (back)[back,1].png", "Imp (back)[face,1].png", "Orc[back,2].png", "Orc[face,2].png"];
    let mpc = [
        "backs/001-Orc.png",
        "backs/002-Orc.png",
        "backs/003-Imp (back).png",
        "fronts/001-Orc.png",
        "fronts/002-Orc.png",
        "fronts/003-Imp (back).png",
    ];
    let drive_thru = ["001back.jpg", "001front.jpg", "002back.jpg", "002front.jpg", "003back.jpg", "003front.jpg"];
    let vendors = [
        (GameCrafter, "gamecrafter/cards/", &game_crafter[..], (825, 1125)),
        (Mpc, "mpc/cards/", &mpc, (816, 1110)),
        (DriveThru, "drivethru/cards/", &drive_thru, (825, 1125)),
    ];
    for (vendor, folder, names, (width, height)) in vendors {
        let made = orcs().make(vendor);
        assert_eq!(made.under(folder), names);
        for (name, color) in [(names[0], back(0)), (names[names.len() - 1], front(0))] {
            let image = picture(&made, &format!("{folder}{name}"));
            assert_eq!(image.pixels.dimensions(), (width, height));
            let (right, bottom) = (f64::from(width), f64::from(height));
            let rims = [
                area(0.0, 0.0, right, 60.0),
                area(0.0, bottom - 60.0, right, 60.0),
                area(0.0, 0.0, 60.0, bottom),
                area(right - 60.0, 0.0, 60.0, bottom),
            ];
            assert!(
                rims.into_iter().flat_map(|rim| image.colors_in(rim)).all(|pixel| is_close(pixel, color, 3)),
                "{name}"
            );
        }
    }
}

#[test]
fn a_63_by_88_card_is_centred_and_never_scaled() {
    let bar = json!([{"Type": "Rectangle", "X": 6.1, "Y": 5.9, "Width": 50.8, "Height": 76.2, "FillColor": "black"}]);
    let made = Game::of(deck(1, json!({"Children": bar}))).make(GameCrafter);
    let expected = Rect::from_center_size((412.5, 562.5), (600.0, 900.0));
    assert_near(picture(&made, "gamecrafter/cards/Card 0[face,1].png").find(BLACK), expected, 1.5);
    assert_eq!(made.under("gamecrafter/").len(), 1, "a deck with no backs gets no back files");
}

#[test]
fn the_design_s_own_bleed_is_used_before_any_is_mirrored() {
    let children = json!([{"Type": "Rectangle", "X": -2, "Y": 20, "Width": 1, "Height": 10, "FillColor": "black"}]);
    let made = Game::of(deck(1, json!({"BleedMM": 2, "Children": children}))).make(Mpc);
    // The trim is 36 pixels in, and the design ends 23 pixels outside it. The bar takes its last 11, and their image.
    let bar = picture(&made, "mpc/cards/fronts/001-Card 0.png").find(BLACK).unwrap();
    assert_eq!((bar.x0, bar.x1), (2.0, 24.0));
}

#[test]
fn each_product_has_the_vendor_s_pixel_size() {
    let products = [
        (GameCrafter, json!("bridge"), (750, 1125)),
        (GameCrafter, json!("tarot"), (900, 1500)),
        (GameCrafter, json!([44.45, 63.5]), (600, 825)),
        (GameCrafter, json!([88.9, 88.9]), (1125, 1125)),
        (GameCrafter, json!([95.25, 82.55]), (1200, 1050)),
        (Mpc, json!([63.5, 88.9]), (822, 1122)),
    ];
    for (vendor, size, pixels) in products {
        let made = Game::of(deck(1, json!({"SizeMM": size}))).make(vendor);
        let path = made.files.keys().find(|path| path.ends_with(".png")).unwrap();
        assert_eq!(made.image(path).dimensions(), pixels, "{size}");
    }
}

#[test]
fn a_landscape_card_is_turned_upright_with_front_and_back_opposite_ways() {
    let made = Game::of(two_sided(1, json!({"SizeMM": [88, 63]}))).make(Mpc);
    // The square lies from 47 to 118 pixels inside the trim: at the top right of the front, the bottom left of the back.
    let [face, rear] = ["fronts", "backs"].map(|side| picture(&made, &format!("mpc/cards/{side}/001-Card 0.png")));
    assert_near(face.find(BLACK), area(816.0 - 36.0 - 118.0, 36.0 + 47.0, 71.0, 71.0), 2.0);
    assert_near(rear.find(BLACK), area(36.0 + 47.0, 1110.0 - 36.0 - 118.0, 71.0, 71.0), 2.0);
}

#[test]
fn a_size_that_the_vendor_lacks_lists_those_it_has() {
    let fault = Game::of(deck(1, json!({"SizeMM": "tarot"}))).refusal(DriveThru);
    assert_eq!((fault.code.as_str(), fault.place.pointer.as_deref()), ("VENDOR_SIZE_UNKNOWN", Some("/SizeMM")));
    assert!(fault.message.contains("70 x 120 mm") && fault.message.contains("poker 63.5 x 88.9 mm"), "{fault}");
}

#[test]
fn a_wrong_card_fails_the_order_at_its_cell() {
    let faults = [
        ("IMAGE_MISSING", json!({"Type": "Image", "Source": "{{Value}}"}), "nowhere.png"),
        ("FONT_MISSING", json!({"Type": "Text", "Margin": 9, "Source": "x", "Font": "{{Value}}"}), "No Such Font"),
        (
            "TEXT_OVERFLOW",
            json!({"Type": "Text", "X": 9, "Y": 9, "Width": 5, "Height": 3, "Source": "{{Value}}"}),
            "far too many words to fit in there",
        ),
        ("MARKUP_UNRESOLVED", json!({"Type": "Text", "Margin": 9, "Source": "{{Value}}"}), "<b>open"),
        (
            "TEXT_HIDDEN",
            json!({"Type": "Text", "Margin": 9, "Source": "{{Value}}", "Children": [{"Background": "red"}]}),
            "Covered",
        ),
    ];
    for (code, element, value) in faults {
        let game = Game::of(json!({"SheetFile": "cards.csv", "Children": [element]}))
            .file("cards.csv", format!("Name,Value\nOrc,{value}\n"));
        for vendor in [GameCrafter, Mpc, DriveThru] {
            let fault = game.refusal(vendor);
            assert_eq!((fault.code.as_str(), fault.place.cell.as_deref()), (code, Some("B2")));
        }
    }
}

#[test]
fn text_outside_the_safe_zone_is_reported_at_its_cell() {
    let made = |x| {
        let text = json!({"Type": "Text", "X": x, "Y": 30, "Width": 30, "Height": 8, "Source": "{{Name}}"});
        Game::of(json!({"SheetFile": "cards.csv", "Children": [text]}))
            .file("cards.csv", "Name\nHero\n")
            .make(GameCrafter)
    };
    // The zone is 675 pixels wide, so it starts 2.9 mm inside a 63 mm card.
    let outside = made(2.0);
    assert_eq!((outside.codes(), outside.warnings[0].place.cell.as_deref()), (vec!["OUTSIDE_SAFE_ZONE"], Some("A2")));
    assert!(made(3.0).warnings.is_empty());
}

#[test]
fn an_icon_outside_the_safe_zone_is_reported() {
    let made = |x| {
        let icon = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9H0z"/></svg>"#;
        let text = json!({"Type": "Text", "X": x, "Y": 30, "Source": ":gem::gem:"});
        Game::of(json!({"Children": [text]})).file("gem.svg", icon).make(GameCrafter)
    };
    assert_eq!(made(2.0).codes(), ["OUTSIDE_SAFE_ZONE"]);
    assert!(made(3.0).warnings.is_empty());
}

#[test]
fn a_card_with_no_back_gets_a_white_one_so_that_the_others_stay_paired() {
    let made = Game::of(one_without_a_back(json!({}))).make(Mpc);
    let backs = ["001-a", "002-b", "003-c"]
        .map(|name| picture(&made, &format!("mpc/cards/backs/{name}.png")).at((400.0, 500.0)));
    assert_eq!(backs, [back(0), WHITE, back(2)]);
    assert_eq!((made.codes(), made.warnings[0].place.item.as_deref()), (vec!["BACK_MISSING"], Some("b")));
}

#[test]
fn a_frame_of_two_and_a_half_inches_leaves_no_line_along_the_cut_of_a_63_mm_card() {
    let frame = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 750 1050"><path d="M0 0h750v1050H0z"/></svg>"#;
    let game = Game::of(json!({"Children": [{"Type": "Image", "Source": "frame.svg"}]})).file("frame.svg", frame);
    let upload = picture(&game.make(Mpc), "mpc/cards/fronts/001-image1.png");
    assert!(upload.pixels.pixels().all(|pixel| is_close(pixel.0, BLACK, 2)));
}
