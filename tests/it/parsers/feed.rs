//! Gives any text to each parser that we wrote, and what comes out to the code that uses it. The fuzzer shares this.

use std::sync::LazyLock;

use deckpress::{
    Build, Caches, Condition, Content, Formula, Header, Limits, Monitor, Offline, Options, OutputKind, Pattern,
};

pub type Parser = (&'static str, fn(&str));

pub const PARSERS: [Parser; 7] = [
    ("references", references),
    ("markup", markup),
    ("conditions", conditions),
    ("iterators", iterators),
    ("paths", paths),
    ("fit", fit),
    ("dice", dice),
];

/// Low, so that the fuzzer spends its time on syntax and not on size.
static LIMITS: LazyLock<Limits> = LazyLock::new(|| Limits { items: 60, face_elements: 300, ..Limits::default() });

const DRAWING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"><rect id="gem" width="9" height="4"/><g>
    <rect id="card" width="200" height="300"/><rect id="art" width="50" height="20"/><text id="title" y="50">x</text></g></svg>"#;

/// Every fault must say what is wrong.
fn check(files: &[(&str, &str)]) {
    let project =
        files.iter().map(|(path, text)| ((*path).to_owned(), Content::in_memory((*text).to_owned()))).collect();
    let options = Options { outputs: vec![OutputKind::Png], ..Options::default() };
    let monitor = Monitor::default();
    let caches = &Caches::new(0);
    let build =
        Build { project: &project, options: &options, limits: &LIMITS, caches, remote: &Offline, monitor: &monitor };
    assert!(
        build
            .check(&Default::default(), None)
            .iter()
            .all(|fault| !fault.message.is_empty() && fault.code.as_str() != "INTERNAL")
    );
}

/// A row of CSV, in which a line break parts the cells.
fn cells(text: &str) -> String {
    text.split('\n').map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect::<Vec<_>>().join(",")
}

fn in_json(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}

fn references(text: &str) {
    if Pattern::parse(text, &Default::default(), &LIMITS).is_ok() {
        let element = format!(r#"{{"Type": "Textlist", "Width": 9, "Source": {}}}"#, in_json(text));
        let root = r#""Rows": [{"A": "1", "B": ""}], "Constants": {"C": "{{A}}"}, "Spacing": 1"#;
        check(&[("a.deck.json", &format!(r#"{{{root}, "Children": [{element}]}}"#))]);
    }
}

fn conditions(text: &str) {
    if Condition::parse(text, &Default::default(), &LIMITS).is_ok() {
        let template =
            format!(r#"{{"Rows": [{{"A": "1,5", "B": ""}}], "Children": [{{"Condition": {}}}]}}"#, in_json(text));
        check(&[("a.deck.json", &template)]);
    }
}

fn markup(text: &str) {
    let element = r#"{"Type": "Text", "Source": "{{A}}", "Width": 20, "Align": "Justify"}"#;
    let template = format!(r#"{{"Rows": [{{"A": {}}}], "Children": [{element}]}}"#, in_json(text));
    check(&[("a.deck.json", &template), ("gem.svg", DRAWING)]);
}

fn iterators(text: &str) {
    let sheet = format!("card,_a,_b,title\n{}", cells(text));
    check(&[("a.deck.json", r#"{"SheetFile": "a.csv"}"#), ("a.csv", &sheet)]);
    check(&[("a.svg", DRAWING), ("a.csv", &sheet)]);
}

fn paths(text: &str) {
    let (row, columns) = text.split_once('\n').unwrap_or(("Boss", text));
    let prefabs =
        r#"{"Boss": {"Children": {"Gun": {"Components": {"Clip": {"Bursts": [{"Count": 1}], "Delays": [1, 2]}}}}}}"#;
    let template = format!(r#"{{"SheetFile": "a.csv", "Prefabs": {prefabs}, "Tables": [{{"SheetFile": "b.csv"}}]}}"#);
    let (own, table) =
        (format!("$id,{}\nBoss,1,2", cells(columns)), format!(",{}\n{},1,2", cells(columns), cells(row)));
    check(&[("a.deck.json", &template), ("a.csv", &own), ("b.csv", ",Count\nBoss,2")]);
    check(&[("a.deck.json", &template), ("a.csv", "$id\nBoss"), ("b.csv", &table)]);
}

fn fit(text: &str) {
    _ = Header::parse(text);
    check(&[("a.svg", DRAWING), ("a.csv", &format!("card,art,title\n,{}", cells(text)))]);
}

fn dice(text: &str) {
    if let Ok(formula) = Formula::parse(text) {
        _ = formula.throw(&mut <rand::rngs::StdRng as rand::SeedableRng>::seed_from_u64(1));
    }
}
