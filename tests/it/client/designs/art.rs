//! Pictures of each kind, in each design.

use image::Rgba;

use super::*;

/// Lime above blue, to its edges.
pub const SCENE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4">
    <path d="M0 0H4V2H0" fill="lime"/><path d="M0 2H4V4H0" fill="blue"/></svg>"#;

pub fn disc(colour: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><circle cx="2" cy="2" r="2" fill="{colour}"/></svg>"#
    )
}

/// The left, top, width and height of the pixels of one colour.
fn extent(image: &RgbaImage, colour: [u8; 3]) -> [u32; 4] {
    let has_colour = |pixel: &Rgba<u8>| pixel.0.iter().zip(colour).all(|(own, wanted)| own.abs_diff(wanted) < 3);
    let (xs, ys): (Vec<u32>, Vec<u32>) =
        image.enumerate_pixels().filter(|(.., pixel)| has_colour(pixel)).map(|(x, y, _)| (x, y)).unzip();
    let span = |all: &[u32]| (*all.iter().min().unwrap(), all.iter().max().unwrap() - all.iter().min().unwrap() + 1);
    let (left, width) = span(&xs);
    let (top, height) = span(&ys);
    [left, top, width, height]
}

fn framing_designs() -> impl Iterator<Item = &'static str> {
    DESIGNS.into_iter().filter(|design| !["playtest", "images"].contains(design))
}

#[test]
fn a_symbol_is_not_cropped() {
    let mut ring = RgbaImage::new(400, 400);
    for (x, y, pixel) in ring.enumerate_pixels_mut() {
        if (f64::from(x) - 199.5).hypot(f64::from(y) - 199.5) < 200.0 {
            *pixel = Rgba([255, 0, 255, 255]);
        }
    }
    for design in framing_designs() {
        let desk = Desk::with(&[("cards.csv", "Name,Avatar\nOwl,ring.png")]);
        ring.save(desk.path("ring.png")).unwrap();
        desk.ok(&format!("new game --from cards.csv --design {design}"));
        render(&desk);
        let [_, _, width, height] = extent(&face(&desk, "owl"), [255, 0, 255]);
        assert!(width > 15 && width.abs_diff(height) <= 2, "{design}: {width} x {height}");
    }
}

#[test]
fn a_symbol_among_scenes_is_not_cropped_either() {
    let sheet = "Name,Art,Rules\nA,a,Go.\nB,b,Go.\nOwl,ring,Go.";
    let (desk, _) =
        started(&[("cards.csv", sheet), ("a.svg", SCENE), ("b.svg", SCENE), ("ring.svg", &disc("#f0f"))], "");
    render(&desk);
    let [_, _, width, height] = extent(&face(&desk, "owl"), [255, 0, 255]);
    assert!(width.abs_diff(height) <= 2, "{width} x {height}");
    assert!(extent(&face(&desk, "a"), [0, 255, 0])[2] > width, "a scene fills its window");
}

#[test]
fn light_symbols_lie_on_a_dark_ground_and_dark_ones_on_a_light() {
    for design in framing_designs() {
        for (code, colour, is_ground_dark) in [("#e0ffe0", [224, 255, 224], true), ("#300030", [48, 0, 48], false)] {
            let files = [("cards.csv", "Name,Art\nOwl,owl.svg"), ("owl.svg", &disc(code))];
            let (desk, _) = started(&files, &format!("--design {design}"));
            render(&desk);
            let card = face(&desk, "owl");
            let [left, top, width, _] = extent(&card, colour);
            // Inside the disc's box, and outside the disc.
            let ground = card.get_pixel(left + width / 16, top + width / 16).0;
            let brightness = ground[..3].iter().map(|&part| u32::from(part)).sum::<u32>() / 3;
            assert!(if is_ground_dark { brightness < 100 } else { brightness > 170 }, "{design}: {ground:?}");
        }
    }
}

#[test]
fn a_playtest_card_has_no_colour() {
    let files = [("cards.csv", "Name,Type,Art,Rules\nOwl,Fire,owl,Go.\nFox,Sea,owl,Stay."), ("owl.svg", SCENE)];
    let (desk, _) = started(&files, "--design playtest");
    render(&desk);
    let is_grey = |Rgba([r, g, b, _]): &Rgba<u8>| r.abs_diff(*g) <= 2 && g.abs_diff(*b) <= 2;
    assert!(face(&desk, "owl").pixels().all(is_grey));
}

#[test]
fn finished_faces_and_backs_fill_the_card_in_their_own_shape() {
    let plain = |colour: &str| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 70 120"><path d="M0 0H70V120H0" fill="{colour}"/></svg>"#
        )
    };
    let sheet = "Image,Back\none.svg,back.svg";
    let (desk, _) = started(&[("cards.csv", sheet), ("one.svg", &plain("lime")), ("back.svg", &plain("blue"))], "");
    render(&desk);
    assert_eq!(extent(&face(&desk, "001"), [0, 255, 0]), [0, 0, 140, 240]);
    assert_eq!(extent(&backs(&desk)[0], [0, 0, 255]), [0, 0, 140, 240]);
}
