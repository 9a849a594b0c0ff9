//! The names of uploaded files: in a code page, and of art that is left out.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use serde_json::{Value, json};

use super::each;
use crate::support::{TestApp, zip};

/// The name that is stored for a file whose name in the zip is these bytes.
async fn stored_name(app: &TestApp, name: &[u8], sheet: &str) -> String {
    let stand_in = format!("{}.png", "#".repeat(name.len()));
    let mut bytes = zip([(&*stand_in, ""), ("cards.csv", sheet)]);
    for at in memchr::memmem::find_iter(&bytes.clone(), &stand_in) {
        bytes[at..][..name.len()].copy_from_slice(name);
    }
    let project = app.put("/projects/p").header("content-type", "application/zip").body(bytes).await.json();
    each(&project["files"], "path").into_iter().find_map(|path| path.strip_suffix(".png")).unwrap().to_owned()
}

fn encoded(name: &'static str, encoding: &'static Encoding) -> (Vec<u8>, &'static str) {
    (encoding.encode(name).0.into_owned(), name)
}

#[tokio::test]
async fn a_zip_s_names_are_read_in_the_code_page_in_which_they_are_words() {
    let app = TestApp::start().await;
    for (bytes, name) in [
        (b"\x82p\x82e".to_vec(), "épée"),
        (b"B\x84r".to_vec(), "Bär"),
        (b"drag\xc6o m\xa0gico".to_vec(), "dragão mágico"),
        (b"\xbe\xa2\x88w".to_vec(), "żółw"),
        (b"\xa4\xe0\xa0\xaa\xae\xad".to_vec(), "дракон"),
        encoded("épée", WINDOWS_1252),
        encoded("Bär", WINDOWS_1252),
        encoded("красный дракон", WINDOWS_1251),
        encoded("ドラゴンの表", SHIFT_JIS),
    ] {
        assert_eq!(stored_name(&app, &bytes, "Name\n").await, name);
    }
}

#[tokio::test]
async fn the_sheet_tells_which_of_several_readings_is_meant() {
    let app = TestApp::start().await;
    for (bytes, name) in [
        (b"\x88uk".to_vec(), "łuk"),
        (b"\x88uk".to_vec(), "êuk"),
        (b"\xc6".to_vec(), "ã"),
        encoded("龙", GBK),
        encoded("龍", BIG5),
        encoded("용", EUC_KR),
    ] {
        assert_eq!(stored_name(&app, &bytes, &format!("Art\n{name}\n")).await, name);
    }
}

fn messages(job: &Value) -> String {
    each(&job["diagnostics"], "message").concat()
}

#[tokio::test]
async fn art_that_was_left_out_is_named_to_the_card_that_wants_it() {
    const NAMED: &str = "art/orc.psd is a Photoshop file, which cannot be drawn. Save it as PNG or JPEG.";
    let app = TestApp::start().await;
    let template = json!({"OutputDPI": 30, "Children": [{"Type": "Image", "Source": "orc"}]}).to_string();
    let form = || [("file", "a.deck.json", &*template), ("file", "art/orc.psd", "layers")];
    let wrapped = || form().map(|(_, path, text)| (format!("game/{path}"), text));
    for render in [app.post("/render?wait=120").zip(wrapped()), app.post("/render?wait=120").form(form())] {
        assert_eq!(messages(&render.await.succeeded()), NAMED);
    }

    // A stored project remembers it through other changes, until it is removed.
    assert_eq!(app.put("/projects/p").zip(wrapped()).await.json()["left_out"], json!(["art/orc.psd"]));
    app.put("/projects/p/files/notes.txt").body("x").await;
    app.call(reqwest::Method::PATCH, "/projects/p?remove=notes.txt").header("content-length", "0").await;
    assert_eq!(messages(&app.render_project("p", "").await), NAMED);
    let archive = zip::ZipArchive::new(std::io::Cursor::new(app.get("/projects/p/archive.zip").await.body)).unwrap();
    assert!(archive.file_names().all(|name| !name.unwrap().contains("orc")));
    app.call(reqwest::Method::PATCH, "/projects/p?remove=art/orc.psd").header("content-length", "0").await;
    assert_eq!(each(&app.render_project("p", "").await["diagnostics"], "code"), ["IMAGE_MISSING"]);

    assert_eq!(messages(&app.put("/projects/p/files/art/orc.psd").body("layers").await.json()), NAMED);
}
