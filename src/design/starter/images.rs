//! The pictures that lie near a sheet, by the names that its cells may use for them.

use std::collections::HashMap;

use crate::base::project::{ImageKind, clean_path, file_name, stem};

pub struct Images<'a>(HashMap<String, &'a str>);

impl<'a> Images<'a> {
    pub fn new(paths: &'a [String]) -> Self {
        let mut by_name = HashMap::new();
        let mut paths: Vec<&String> = paths.iter().collect();
        paths.sort_by_key(|path| ImageKind::of(path));
        // A whole path wins over another file's bare name, and of equal names the first wins.
        let spellings: [fn(&str) -> &str; 3] = [|path| path, file_name, stem];
        for spell in spellings {
            for &path in &paths {
                by_name.entry(spell(path).to_lowercase()).or_insert(path.as_str());
            }
        }
        Self(by_name)
    }

    pub fn find(&self, cell: &str) -> Option<&'a str> {
        self.0.get(&clean_path(cell).ok()?.to_lowercase()).copied()
    }
}
