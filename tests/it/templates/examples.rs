use super::*;

#[test]
fn every_example_game_has_no_warning() {
    let games = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap();
    for game in games.map(|entry| entry.unwrap().file_name().into_string().unwrap()) {
        let project = support::project(folder(&format!("examples/{game}")));
        let found = with_build(&project, &Options::default(), |build| build.check(&Default::default(), None));
        assert!(found.is_empty(), "{game}: {found}");
    }
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let project = support::project(folder("examples/demo"));
    let render = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| support::render(&project, &Options { dpi: Some(40.0), ..Options::default() }).unwrap().files)
    };
    let files = render(1);
    assert_eq!(files.len(), 12 + 3, "twelve fronts, a back, the PDF and items.json");
    assert!(files == render(3));
}

#[test_with::executable(bash, pdftotext, curl)]
#[tokio::test(flavor = "multi_thread")]
async fn the_readmes_example_ends_with_a_pdf_on_disk() {
    let mut bash = tool("bash");
    let (app, folder) = (support::TestApp::start().await, tempfile::tempdir().unwrap());
    let script = include_str!("../../../README.md").split("```sh\n").nth(1).and_then(|rest| rest.split("```").next());
    bash.args(["-eo", "pipefail", "-c", &script.unwrap().replace("localhost:8080", &app.url)]).current_dir(&folder);
    let ran = tokio::task::block_in_place(|| bash.env("no_proxy", "*").output().unwrap());
    assert!(ran.status.success(), "{ran:?}");
    let text = poppler("pdftotext", &[], &std::fs::read(folder.path().join("print.pdf")).unwrap());
    assert!(String::from_utf8(text).unwrap().contains("Swift. Deal 2 damage."));
}
