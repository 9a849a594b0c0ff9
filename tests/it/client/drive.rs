//! Files and folders in Google Drive.

use std::sync::Arc;

use deckpress::{Build, Link, Remote};

use super::harness::{Desk, MemoryCache, assert_has, session, session_with};
use super::mock::{API_KEY, Access, Body, Fault, Google};

const FOLDER: &str = "1Folder_0123456789-abcdefghij";

fn id(name: &str) -> String {
    format!("1File_0123456789-abcdef_{name}")
}

fn file(text: &str) -> Body {
    Body::File(text.into())
}

fn folder_of(names: &[&str]) -> Google {
    let google = Google::start();
    google.put(FOLDER, "Art", None, Body::Folder);
    names.iter().for_each(|name| google.put(&id(name), &format!("{name}.png"), Some(FOLDER), file(name)));
    google
}

#[test]
fn a_shared_file_is_read_by_id_or_link_even_when_it_is_too_large_to_scan() {
    let (google, large) = (Google::start(), "x".repeat(5000));
    google.put(&id("a"), "a.png", None, file(&large));
    let pasted = format!("https://drive.google.com/file/d/{}/view?usp=sharing", id("a"));
    for settings in [google.settings(), google.settings_with_key()] {
        for link in [Link::Drive(id("a")), Link::Drive(pasted.clone()), Link::Url(pasted.clone())] {
            assert_eq!(session(&settings).file(&link).unwrap().read().unwrap(), large);
        }
    }
}

#[test]
fn a_private_file_is_an_error_and_never_a_placeholder() {
    let google = folder_of(&["a"]);
    for access in [Access::PrivateBy401, Access::PrivateByRedirect, Access::PrivateByPage] {
        google.share(&id("a"), access);
        for settings in [google.settings(), google.settings_with_key()] {
            assert_eq!(
                session(&settings).files(&[Link::Drive(id("a"))]).remove(0).unwrap_err().code.as_str(),
                "FILE_NOT_SHARED"
            );
        }
    }
    assert!(session(&google.settings()).files(&[Link::Drive(id("gone"))]).remove(0).unwrap().is_none());
}

#[test]
fn a_folder_is_listed_across_short_pages_with_its_shortcuts_and_repeated_names() {
    let google = folder_of(&["a", "b", "c"]);
    google.put(&id("a2"), "a.png", Some(FOLDER), file("a2"));
    google.put(&id("far"), "far.png", None, file("far"));
    google.put(&id("to-far"), "d.png", Some(FOLDER), Body::Shortcut(id("far")));
    google.put(&id("to-b"), "b.png", Some(FOLDER), Body::Shortcut(id("b")));
    google.put(&id("sub"), "old", Some(FOLDER), Body::Folder);
    google.state().faults = [Fault::DriveRateLimit, Fault::TooManyRequests].into();

    let session = session(&google.settings_with_key());
    let files = session.drive_folder(&format!("https://drive.google.com/drive/u/0/folders/{FOLDER}")).unwrap();
    let read = |link| String::from_utf8(session.file(link).unwrap().read().unwrap().into()).unwrap();
    let found: Vec<String> = files.iter().map(|file| format!("{}={}", file.name, read(&file.link))).collect();
    assert_eq!(found, ["a.png=a", "a.png=a2", "b.png=b", "c.png=c", "d.png=far"]);
}

#[test]
fn the_resource_keys_of_old_links_and_of_a_folder_s_files_are_sent_back() {
    let google = folder_of(&["a"]);
    google.put(&id("far"), "far.png", None, file("far"));
    google.put(&id("to-far"), "b.png", Some(FOLDER), Body::Shortcut(id("far")));
    for (id, key) in [(FOLDER.into(), "0-folder"), (id("a"), "0-a"), (id("far"), "0-far")] {
        google.share(&id, Access::OldLink(key));
    }
    let pasted = format!("https://drive.google.com/file/d/{}/view?usp=sharing&resourcekey=0-a", id("a"));
    for settings in [google.settings(), google.settings_with_key()] {
        assert_eq!(session(&settings).file(&Link::Drive(id("a"))).unwrap_err().code.as_str(), "FILE_NOT_SHARED");
        assert_eq!(session(&settings).file(&Link::Url(pasted.clone())).unwrap().read().unwrap(), "a");
        assert!(session(&settings).sheet(&pasted, None).is_ok());
    }
    let session = session(&google.settings_with_key());
    let files = session.drive_folder(&format!("https://drive.google.com/drive/folders/{FOLDER}?resourcekey=0-folder"));
    let texts = files.unwrap().into_iter().map(|file| session.file(&file.link).unwrap().read().unwrap());
    assert_eq!(Vec::from_iter(texts), ["a", "far"]);
}

#[test]
fn polling_sees_art_that_is_replaced_added_or_renamed_in_a_folder_and_downloads_none() {
    let google = folder_of(&["a"]);
    let template = serde_json::json!({"DriveFolders": [FOLDER]}).to_string();
    let project = crate::support::project([("a.deck.json", template.clone()), ("b.deck.json", template)]);
    let poll = || {
        let remote = session(&google.settings_with_key());
        crate::support::with_build(&project, &Default::default(), |build| Build { remote: &remote, ..build }.sources())
            .unwrap()
            .hash
    };
    let mut seen = vec![poll()];
    assert_eq!(google.site.take_requests().len(), 1, "two decks share one listing");
    assert_eq!(poll(), seen[0]);
    for (file_id, name, text) in [("a", "a.png", "A"), ("b", "b.png", "b"), ("b", "c.png", "b")] {
        google.put(&id(file_id), name, Some(FOLDER), file(text));
        let now = poll();
        assert!(!seen.contains(&now), "{name}");
        seen.push(now);
    }
    assert!(!google.site.take_requests().iter().any(|request| request.contains("alt=media")));
}

#[test]
fn only_files_whose_checksum_changed_are_downloaded_again() {
    let (google, cache) = (folder_of(&["a", "b", "c"]), Arc::new(MemoryCache::default()));
    let run = || {
        let session = session_with(&google.settings_with_key(), cache.clone(), Arc::default());
        let links: Vec<Link> = session.drive_folder(FOLDER).unwrap().into_iter().map(|file| file.link).collect();
        let texts: Vec<_> =
            session.files(&links).into_iter().map(|file| file.unwrap().unwrap().read().unwrap()).collect();
        (texts.concat(), google.site.take_requests().iter().filter(|request| request.contains("alt=media")).count())
    };
    assert_eq!([run(), run()], [(b"abc".to_vec(), 3), (b"abc".to_vec(), 0)]);
    google.put(&id("b"), "b.png", Some(FOLDER), file("B"));
    assert_eq!(run(), (b"aBc".to_vec(), 1));
}

#[test]
fn a_folder_that_cannot_be_listed_says_why() {
    let google = folder_of(&["a"]);
    assert_has(&session(&google.settings()).drive_folder(FOLDER).unwrap_err().hint.unwrap(), &["google.api_key"]);
    google.share(FOLDER, Access::PrivateBy401);
    assert_eq!(session(&google.settings_with_key()).drive_folder(FOLDER).unwrap_err().code.as_str(), "FILE_NOT_SHARED");
}

#[test]
fn a_folder_that_is_really_empty_is_only_a_warning() {
    let google = folder_of(&[]);
    let session = session(&google.settings_with_key());
    assert!(session.drive_folder(FOLDER).unwrap().is_empty());
    assert_eq!(session.take_warnings()[0].code.as_str(), "FOLDER_EMPTY");
}

#[test]
fn a_template_takes_its_rows_constants_component_and_art_from_drive() {
    let google = folder_of(&[]);
    let art = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0H1V1H0" fill="lime"/></svg>"#;
    google.put(&id("art"), "Orc.svg", Some(FOLDER), file(art));
    google.put(&id("rows"), "cards.csv", None, file("Name;Art\nOrc;orc\n"));
    google.put(&id("constants"), "theme.json", None, file(r#"{"Band": "blue"}"#));
    google.put(&id("band"), "band.json", None, file(r#"{"Type": "Rectangle", "FillColor": "[[Band]]"}"#));
    let template = serde_json::json!({
        "CsvFile": id("rows"), "CsvSeparator": ";", "Constants": id("constants"), "Components": {"Band": id("band")},
        "DriveFolders": [FOLDER], "Output": "{{Name}}", "OutputDPI": 25.4, "Mode": "Column",
        "Children": [{"Type": "Band", "Height": 44}, {"Type": "Image", "Source": "{{Art}}", "Fit": "Fill"}],
    });
    let mut desk = Desk::with(&[("a.deck.json", &template.to_string())]);
    desk.environment = google.environment();
    desk.environment.push(("DECKPRESS_GOOGLE__API_KEY".into(), API_KEY.into()));
    desk.ok("render --strict");
    let card = image::load_from_memory(&desk.read("out/a/Orc.png")).unwrap().to_rgb8();
    assert_eq!([card.get_pixel(30, 20).0, card.get_pixel(30, 70).0], [[0, 0, 255], [0, 255, 0]]);
}

#[test]
fn the_page_about_automated_queries_is_throttling() {
    let google = folder_of(&["a"]);
    for settings in [google.settings(), google.settings_with_key()] {
        google.state().faults = [Fault::AutomatedQueries; 6].into();
        assert_eq!(session(&settings).file(&Link::Drive(id("a"))).unwrap().read().unwrap(), "a");
        google.state().faults = [Fault::AutomatedQueries; 8].into();
        let fault = session(&settings).file(&Link::Drive(id("a"))).unwrap_err();
        assert_has(&fault.to_string(), &["FETCH_FAILED", "too many requests"]);
    }
}

#[test]
fn a_linked_file_is_downloaded_again_only_when_its_checksum_has_changed() {
    let (google, cache) = (folder_of(&["image", "rows"]), Arc::new(MemoryCache::default()));
    let run = || {
        let session = session_with(&google.settings_with_key(), cache.clone(), Arc::default());
        let image = session.files(&[Link::Drive(id("image"))]).remove(0).unwrap().unwrap().read().unwrap();
        session.sheet(&format!("https://drive.google.com/file/d/{}/view", id("rows")), None).unwrap();
        (image, google.site.take_requests().iter().filter(|request| request.contains("alt=media")).count())
    };
    assert_eq!([run(), run()], [("image".into(), 2), ("image".into(), 0)]);
    google.put(&id("image"), "image.png", None, file("new"));
    assert_eq!(run(), ("new".into(), 1));
}

#[test]
fn watching_polls_a_linked_image_by_its_checksum() {
    let google = Google::start();
    let draw = |color: &str| {
        let art = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0H1V1H0" fill="{color}"/></svg>"#
        );
        google.put(&id("art"), "art.svg", None, file(&art));
    };
    draw("red");
    let image = serde_json::json!({"Type": "Image", "Fit": "Fill", "Source": format!("https://drive.google.com/file/d/{}/view", id("art"))});
    let template = serde_json::json!({"PollSeconds": 10, "OutputDPI": 20, "Children": [image]});
    let mut desk = Desk::with(&[("a.deck.json", &template.to_string())]);
    desk.environment = google.environment();
    desk.environment.push(("DECKPRESS_GOOGLE__API_KEY".into(), API_KEY.into()));
    let watch = desk.start("render --watch");
    watch.line_with("Wrote");
    draw("blue");
    watch.line_with("Wrote");
    let card = image::load_from_memory(&desk.read("out/a/image1.png")).unwrap().to_rgb8();
    assert_eq!(card.get_pixel(20, 20).0, [0, 0, 255]);
}
