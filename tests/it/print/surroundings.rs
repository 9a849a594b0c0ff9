//! What a command finds outside the project: art that is left out of it, and the system's fonts.

use crate::client::Desk;

#[test]
fn art_that_is_left_out_is_named_in_a_folder_and_after_a_push() {
    let template = r#"{"OutputDPI": 30, "Children": [{"Type": "Image", "Source": "orc"}]}"#;
    let desk = Desk::with(&[("game/cards.deck.json", template), ("game/art/Orc.xcf", "layers")]);
    let named = "art/Orc.xcf is a GIMP file, which cannot be drawn. Save it as PNG";
    assert!(desk.fails("render game --strict").contains(named));

    let (_server, url) = desk.serve("");
    let push = format!("push game --render --server {url}");
    assert!(desk.run(&push).err.contains(named));
    desk.ok(&format!("pull game --server {url}"));
    assert_eq!(desk.text("game/art/Orc.xcf"), "layers");
    std::fs::remove_file(desk.path("game/art/Orc.xcf")).unwrap();
    assert!(desk.run(&push).err.contains("IMAGE_MISSING"));
}

#[cfg(target_os = "linux")]
#[test_with::executable("fc-list")]
#[test]
fn emoji_from_the_system_are_drawn_as_those_from_the_project_are() {
    let font = include_bytes!("../../../docs/reference/fonts/NotoColorEmoji.ttf");
    // The built-in symbols have a black heart.
    let template = r#"{"Output": "a", "OutputDPI": 100, "Children": [{"Type": "Text", "Source": "1 ❤️ ♥"}]}"#;
    let mut desk = Desk::with(&[("own/cards.deck.json", template), ("bare/cards.deck.json", template)]);
    desk.write("own/emoji.ttf", font);
    desk.write("system/emoji.ttf", font);
    let [fonts, cache, settings] = ["system", "cache", "fonts.conf"].map(|path| desk.path(path).display().to_string());
    desk.write("fonts.conf", format!("<fontconfig><dir>{fonts}</dir><cachedir>{cache}</cachedir></fontconfig>"));
    desk.environment.push(("FONTCONFIG_FILE".into(), settings));
    desk.ok("render own --strict");
    desk.ok("render bare --strict");
    let [own, bare] = ["own", "bare"].map(|game| desk.read(&format!("{game}/out/cards/a.png")));
    assert!(image::load_from_memory(&bare).unwrap().into_rgb8().pixels().any(|pixel| pixel[0] > 200 && pixel[1] < 100));
    assert!(own == bare);
}
