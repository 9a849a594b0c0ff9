//! The API's descriptions agree with the server.

use crate::support::{TestApp, tool};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[tokio::test]
async fn openapi_yaml_is_current() {
    let (served, path) = (TestApp::start().await.get("/openapi.yaml").await.text(), format!("{ROOT}/openapi.yaml"));
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(&path, &served).unwrap();
    }
    let kept = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(kept == served, "run: UPDATE_OPENAPI=1 cargo test --test it openapi_yaml_is_current");
}

#[tokio::test]
async fn the_docs_page_shows_every_route_and_links_only_to_itself() {
    let app = TestApp::start().await;
    let (page, api) = (app.get("/docs").await.text(), app.get("/openapi.yaml").await.text());
    for route in api.lines().filter_map(|line| line.strip_prefix("  /")?.strip_suffix(':')) {
        assert!(page.contains(&format!("data-path=\"/{route}\"")), "{route}");
    }
    for link in regex::Regex::new(r#" (?:href|src)="([^"]*)""#).unwrap().captures_iter(&page) {
        match link[1].strip_prefix('#') {
            Some(id) => assert!(page.contains(&format!("id=\"{id}\"")), "{id} is not described"),
            None => assert!(["data:,", "openapi.yaml"].contains(&&link[1]), "{}", &link[1]),
        }
    }
}

#[test]
fn the_manual_names_every_setting() {
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/settings.md")).unwrap();
    let mut section = "";
    for line in deckpress::DEFAULT_SETTINGS.lines().filter(|line| !line.starts_with('#')) {
        if let Some((key, _)) = line.split_once(" = ") {
            assert!(manual.contains(&format!("`{section}.{key}`")), "{section}.{key}");
        } else if let Some(name) = line.strip_prefix('[') {
            section = name.trim_end_matches(']');
        }
    }
}

#[test_with::executable(bash, curl, jq, zip)]
#[tokio::test(flavor = "multi_thread")]
async fn the_manuals_examples_run() {
    let app = TestApp::start().await;
    for page in ["api.md", "projects.md"] {
        let manual = std::fs::read_to_string(format!("{ROOT}/docs/{page}")).unwrap();
        let examples: String = manual.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        // A low resolution keeps the unoptimised build quick.
        let setup = r#"cp -R "$0" demo; cd demo; echo '{"OutputDPI": 20}' > project.json"#;
        let script = format!("{setup}\n{}", examples.replace("localhost:8080", &app.url));
        let folder = tempfile::tempdir().unwrap();
        let mut bash = tool("bash");
        bash.args(["-eo", "pipefail", "-c", &script, &format!("{ROOT}/examples/demo")]).current_dir(&folder);
        let ran = tokio::task::block_in_place(|| bash.env("no_proxy", "*").output().unwrap());
        assert!(ran.status.success(), "{page}: {ran:?}");
        assert!(std::fs::read(folder.path().join("print.pdf")).unwrap().starts_with(b"%PDF"));
    }
}
