//! Imports point one way, as docs/architecture.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

/// The folders that are only a list of modules. Those modules must form no cycle either.
const STAGES: [&str; 5] = ["base", "data", "paint", "design", "server"];

/// The steps of each module's path from `src`, with those of every `crate::` path that its code names.
fn imports() -> Vec<(Vec<String>, Vec<String>)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let named = Regex::new(r"\bcrate::(\w+)(?:::(\w+|\{[^}]*\}))?").unwrap();
    let mut imports = Vec::new();
    for file in walkdir::WalkDir::new(&source).min_depth(2).into_iter().map(|entry| entry.unwrap().into_path()) {
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let module = file.strip_prefix(&source).unwrap().with_extension("");
        let module: Vec<String> = module.iter().map(|step| step.to_str().unwrap().to_owned()).collect();
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(!text.contains("crate::{"), "{file:?} hides its imports from this test in braces");
        let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for found in named.captures_iter(&code) {
            for inner in found.get(2).map_or("", |inner| inner.as_str()).split(',') {
                let inner = inner.trim_matches(['{', '}', ' ']).split("::").next().unwrap();
                imports.push((module.clone(), vec![found[1].to_owned(), inner.to_owned()]));
            }
        }
    }
    imports
}

/// The folders in the order of the page's table.
fn documented_folders() -> Vec<&'static str> {
    let lines = include_str!("../../docs/architecture.md").lines();
    let rows = lines.skip_while(|line| !line.starts_with("| Folder |")).skip(2).take_while(|row| row.starts_with('|'));
    rows.map(|row| row.split('`').nth(1).unwrap()).collect()
}

#[test]
fn the_page_lists_every_folder_and_no_other() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().into_string().unwrap());
    let documented: BTreeSet<String> = documented_folders().into_iter().map(str::to_owned).collect();
    assert_eq!(BTreeSet::from_iter(folders), documented);
}

#[test]
fn a_folder_imports_only_those_above_it() {
    let folders = documented_folders();
    let place = |folder: &str| folders.iter().position(|listed| *listed == folder).unwrap();
    let imports = imports();
    assert!(imports.iter().any(|(module, used)| module[0] == "pipeline" && used[..] == ["design", "layout"]));
    for (module, used) in imports {
        assert!(place(&used[0]) <= place(&module[0]), "{module:?} imports {used:?}");
    }
}

#[test]
fn the_modules_of_a_stage_form_no_cycle() {
    let imports = imports();
    for stage in STAGES {
        let mut left: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (module, used) in &imports {
            if module[0] == stage && used[0] == stage && module[1] != used[1] {
                left.entry(&module[1]).or_default().insert(&used[1]);
            }
        }
        assert!(!left.is_empty(), "no imports were found in {stage}");
        while let Some(&lowest) = left.keys().find(|module| left[*module].iter().all(|used| !left.contains_key(used))) {
            left.remove(lowest);
        }
        assert!(left.is_empty(), "these modules of {stage} are in a cycle, or above one: {:?}", left.keys());
    }
}

#[test]
fn only_the_routes_know_of_http() {
    let server = concat!(env!("CARGO_MANIFEST_DIR"), "/src/server");
    for folder in ["store", "jobs", "campaigns"] {
        for entry in walkdir::WalkDir::new(Path::new(server).join(folder)).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let text = std::fs::read_to_string(entry.path()).unwrap();
                assert!(!text.contains("axum") && !text.contains("server::http"), "{:?}", entry.path());
            }
        }
    }
}
