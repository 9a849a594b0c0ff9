//! `deckpress render`: what it reads, and what it leaves in the output folder.

use super::harness::{Desk, assert_has, pdf_words, template};
use crate::support::poppler;

pub fn game(rows: &str) -> Desk {
    let template = template(r#""SheetFile": "cards.csv", "Copies": "{{Count}}","#);
    Desk::with(&[("game/cards.deck.json", &template), ("game/cards.csv", &format!("Name,Rules,Count\n{rows}"))])
}

fn set_rows(desk: &Desk, rows: &str) {
    desk.write("game/cards.csv", format!("Name,Rules,Count\n{rows}"));
}

#[test]
fn a_second_render_reuses_every_face_and_an_edit_renders_one() {
    let desk = game("Orc,Hit,1\nElf,Shoot,2\nImp,Fly,1");
    assert_has(&desk.ok("render game"), &["3 items (4 pieces; 3 faces rendered, 0 reused)"]);
    assert_eq!(
        desk.list("game/out"),
        ["cards/Elf-x2.png", "cards/Imp.png", "cards/Orc.png", "items.json", "print.pdf"]
    );
    assert_has(&desk.ok("render game"), &["0 faces rendered, 3 reused"]);
    set_rows(&desk, "Orc,Smash,1\nElf,Shoot,2\nImp,Fly,1");
    assert_has(&desk.ok("render game"), &["1 face rendered, 2 reused"]);

    desk.ok("render game -o cold");
    for path in desk.list("cold") {
        assert!(desk.read(&format!("cold/{path}")) == desk.read(&format!("game/out/{path}")), "{path}");
    }
}

#[test]
fn outdated_outputs_go_and_every_other_file_stays() {
    let desk = game("Orc,Hit,1\nElf,Shoot,2\nImp,Fly,1");
    desk.ok("render game");
    desk.write("game/out/cards/mine.png", "mine");
    desk.write("game/out/cards/Imp.png", "retouched");
    set_rows(&desk, "Elf,Shoot,3");
    assert_has(&desk.ok("render game"), &["0 faces rendered, 1 reused"]);
    assert_eq!(desk.list("game/out/cards"), ["Elf-x3.png", "Imp.png", "mine.png"]);
}

#[test]
fn other_kinds_of_output_stay_until_the_game_changes() {
    let desk = game("Orc,Hit,1\nElf,Shoot,1");
    let has = |path: &str| desk.path(&format!("game/out/{path}")).exists();
    for outputs in ["png", "pdf", "items", "screentop"] {
        assert!(!desk.ok(&format!("render game --outputs {outputs}")).contains("removed"));
    }
    assert_has(&desk.ok("render game"), &["0 faces rendered, 2 reused"]);
    assert!(has("cards/Orc.png") && has("print.pdf") && has("screentop"));

    assert_has(&desk.ok("render game --filter Name:Elf"), &["and removed 3 earlier outputs"]);
    assert_eq!(desk.list("game/out"), ["cards/Elf.png", "items.json", "print.pdf"]);
    desk.ok("render game");
    set_rows(&desk, "Orc,Smash,1\nElf,Shoot,1");
    desk.ok("render game --outputs items");
    assert_eq!(desk.list("game/out"), ["items.json"]);
}

#[test]
fn outputs_are_still_known_after_their_folder_was_copied() {
    let desk = game("Orc,Hit,1\nElf,Shoot,2");
    desk.ok("render game");
    for path in desk.list("game/out") {
        let file = std::fs::File::options().write(true).open(desk.path(&format!("game/out/{path}"))).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    set_rows(&desk, "Elf,Shoot,3");
    let ran = desk.run("render game");
    assert_has(&ran.out, &["0 faces rendered, 1 reused"]);
    assert_eq!((desk.list("game/out/cards"), ran.err), (vec!["Elf-x3.png".into()], String::new()));
}

#[test]
fn a_folder_that_holds_another_project_is_not_rendered_without_its_settings() {
    let desk = game("Orc,Hit,1");
    desk.write("game/project.json", r#"{"SizeMM": "tarot"}"#);
    assert_has(&desk.fails("render"), &["game is a project of its own"]);
}

#[test]
fn an_output_that_was_edited_or_deleted_is_made_again_and_the_edit_is_kept() {
    let desk = game("Orc,Hit,1\nElf,Shoot,1");
    desk.ok("render game");
    let orc = desk.read("game/out/cards/Orc.png");
    desk.write("game/out/cards/Orc.png", "retouched");
    std::fs::remove_file(desk.path("game/out/cards/Elf.png")).unwrap();
    let ran = desk.run("render game");
    assert_has(&ran.out, &["2 faces rendered"]);
    assert!(desk.read("game/out/cards/Orc.png") == orc);
    let kept = ran.err.split_once("Your version is now ").unwrap().1.trim_end().trim_end_matches('.');
    assert_eq!(desk.text(kept), "retouched");
}

#[test]
fn a_file_that_deckpress_did_not_write_is_never_replaced() {
    let desk = game("Orc,Hit,1");
    desk.write("papers/print.pdf", "my thesis");
    assert_has(&desk.fails("render game -o papers"), &["OUTPUT_EXISTS", "print.pdf"]);
    assert_eq!((desk.list("papers"), desk.text("papers/print.pdf")), (vec!["print.pdf".into()], "my thesis".into()));
}

#[test]
fn a_failed_render_changes_nothing() {
    let desk = game("Orc,Hit,many");
    desk.fails("render game");
    assert!(!desk.path("game/out").exists() && !desk.path("game/ids.json").exists());

    set_rows(&desk, "Orc,Hit,1");
    desk.ok("render game");
    let everything =
        || Vec::from_iter(desk.list("game/out").into_iter().map(|path| (desk.read(&format!("game/out/{path}")), path)));
    let before = everything();
    set_rows(&desk, &format!("Elf,Shoot,1\nOrc,{},1", "far too long ".repeat(400)));
    assert_has(&desk.fails("render game --strict"), &["TEXT_OVERFLOW"]);
    assert!(everything() == before);
}

#[test]
fn outputs_are_no_part_of_the_project_wherever_they_were_written() {
    let art = r#"{"OutputDPI": 20, "Output": "orc", "Children": [{"Type": "Image", "Source": "orc"}]}"#;
    let desk = Desk::with(&[("game/a.deck.json", art)]);
    for folder in ["game/out", "game/out", "game/proofs", "game", "game", ".", "elsewhere"] {
        assert_has(&desk.run(&format!("render game -o {folder}")).err, &["IMAGE_MISSING"]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_may_point_inside_the_project_and_not_outside() {
    use std::os::unix::fs::symlink;
    let desk = Desk::with(&[("game/a.deck.json", &template(r#""SheetFile": "cards.csv","#))]);
    ["game/data/real.csv", "game/.secrets", "other/private.csv"].iter().for_each(|path| desk.write(path, "Name\nOrc"));
    symlink("nowhere", desk.path("game/dangling.png")).unwrap();
    symlink("..", desk.path("game/data/circle")).unwrap();
    symlink("data/real.csv", desk.path("game/cards.csv")).unwrap();
    desk.ok("check game");
    for target in ["../other/private.csv", "../other", ".secrets"] {
        std::fs::remove_file(desk.path("game/cards.csv")).unwrap();
        symlink(target, desk.path("game/cards.csv")).unwrap();
        assert_has(&desk.fails("render game"), &["PATH_OUTSIDE_PROJECT", "cards.csv"]);
    }
}

#[test]
fn one_template_file_is_rendered_without_the_decks_beside_it() {
    let desk = game("Orc,Hit,1");
    desk.write("game/broken.deck.json", "{");
    desk.write("game/plain.json", template(r#""Rows": [{"Name": "Elf"}],"#));
    desk.ok("render game/cards.deck.json -o a --outputs png");
    desk.ok("render game/plain.json -o b --outputs png");
    assert_eq!([desk.list("a"), desk.list("b")], [["cards/Orc.png", "items.json"], ["items.json", "plain/Elf.png"]]);
    assert_has(&desk.fails("render game/cards.csv"), &["deckpress new my-game --from"]);
    assert_has(&desk.fails("render gaem"), &["gaem does not exist"]);
}

fn rendered_with_many_flags() -> Desk {
    let text = r#"{"SizeMM": [50.8, 25.4], "Rows": [{"Set": "A"}, {"Set": "B"}], "Constants": {"Word": "old"},
        "Children": [{"Type": "Text", "Source": "[[Word]]{{Set}}"}]}"#;
    let desk = Desk::with(&[("one.deck.json", text), ("two.deck.json", text)]);
    desk.ok("render --deck two --filter Set:B --dpi 40 --paper Letter --const Word:new --outputs png,pdf");
    desk
}

#[test_with::executable(pdfinfo, pdftotext)]
#[test]
fn the_paper_filter_and_const_flags_reach_the_pdf() {
    let pdf = rendered_with_many_flags().read("out/print.pdf");
    assert_has(&String::from_utf8_lossy(&poppler("pdfinfo", &[], &pdf)), &["(letter)"]);
    assert_eq!(pdf_words(&pdf), ["newB"]);
}

#[test]
fn the_deck_filter_dpi_outputs_and_base_url_flags_reach_the_render() {
    let desk = rendered_with_many_flags();
    assert_eq!(desk.list("out"), ["items.json", "print.pdf", "two/image2.png"]);
    assert_eq!(image::image_dimensions(desk.path("out/two/image2.png")).unwrap(), (80, 40));

    desk.ok("render --deck one --dpi 20 --outputs tts --base-url https://cards.example/v1/");
    let saved = desk.list("out").into_iter().find(|path| path.starts_with("tts/") && path.ends_with(".json")).unwrap();
    assert_has(&desk.text(&format!("out/{saved}")), &["\"https://cards.example/v1/"]);
}

/// Since the snapshot the Orc was changed, the Imp gave way to a Bat, and there is one more Elf.
fn reprinted() -> Desk {
    let desk = game("Orc,Hit,1\nElf,Shoot,2\nImp,Fly,1\nRat,Bite,1");
    desk.ok("render game --snapshot printed");
    std::fs::remove_dir_all(desk.path("game/out")).unwrap();
    set_rows(&desk, "Rat,Bite,1\nBat,Flap,1\nElf,Shoot,3\nOrc,Smash,1");
    desk.ok("render game --changed-since printed");
    desk
}

#[test_with::executable(pdftotext)]
#[test]
fn after_a_snapshot_the_pdf_holds_only_what_changed() {
    assert_eq!(pdf_words(&reprinted().read("game/out/print.pdf")), ["Bat", "Elf", "Flap", "Orc", "Shoot", "Smash"]);
}

#[test]
fn after_a_snapshot_the_changed_and_the_removed_cards_are_to_be_discarded() {
    let discard = reprinted().text("game/out/discard.csv");
    assert_has(&discard, &["Orc", "Imp"]);
    assert_eq!(discard.lines().count(), 1 + 2);
}

#[test]
fn a_snapshot_must_exist_draw_cards_and_have_a_plain_name() {
    let desk = game("Orc,Hit,1");
    assert_has(&desk.fails("render game --changed-since printed"), &["--snapshot printed"]);
    assert_has(&desk.fails("render game --snapshot printed --outputs items"), &["draws no cards"]);
    assert_eq!(desk.run("render game --snapshot ../outside").code, Some(2));
}

#[test]
fn uids_are_kept_in_the_folder_and_only_a_full_render_changes_them() {
    let desk = game("Orc,Hit,1\nElf,Shoot,1");
    let uids =
        || [0, 1].map(|index| desk.json("game/out/items.json")["items"][index]["uid"].as_str().unwrap().to_owned());
    desk.ok("render game");
    let ([orc, elf], ids) = (uids(), desk.text("game/ids.json"));
    set_rows(&desk, "Elf,Shoot,1\nOgre,Hit,1\nImp,Fly,1");
    desk.ok("render game --outputs items");
    assert_eq!(desk.text("game/ids.json"), ids);
    desk.ok("render game");
    assert_eq!(uids(), [elf, orc]);
    assert_ne!(desk.text("game/ids.json"), ids);
}

#[test]
fn watching_renders_each_change_and_outlives_a_fault() {
    let desk = game("Orc,Hit,1\nElf,Shoot,1");
    let watch = desk.start("render game --watch");
    assert_has(&watch.line_with("Wrote"), &["2 faces rendered"]);
    set_rows(&desk, "Orc,Hit,lots\nElf,Shoot,1");
    watch.line_with("cell C2");
    // Saved as editors do it: written aside, then renamed.
    desk.write("game/.cards.csv.swp", "Name,Rules,Count\nOrc,Hit,1\nImp,Fly,1");
    std::fs::rename(desk.path("game/.cards.csv.swp"), desk.path("game/cards.csv")).unwrap();
    assert_has(&watch.line_with("Wrote"), &["1 face rendered, 1 reused"]);
    assert_eq!(desk.list("game/out/cards"), ["Imp.png", "Orc.png"]);
}
