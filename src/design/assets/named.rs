//! The image that some words stand for, however its file spells them: `Dawn Ridge` finds `art/dawn_ridge.png`.

use std::cmp::Reverse;
use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::index::is_image;
use crate::base::project::{ImageKind, file_name, stem};
use crate::base::remote::is_url;

#[derive(Default)]
pub struct NamedImages {
    by_key: HashMap<String, Vec<String>>,
}

impl NamedImages {
    pub fn new<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut by_key: HashMap<String, Vec<String>> = HashMap::new();
        for path in paths.filter(|path| is_image(path)) {
            by_key.entry(key(stem(path))).or_default().push(path.to_owned());
        }
        by_key.remove("");
        Self { by_key }
    }

    /// The paths of all the images that `words` fit. If they are a file's name, its folder and extension do not count.
    pub fn all(&self, words: &str) -> &[String] {
        let path = words.replace('\\', "/");
        let names = if is_image(&path) { vec![stem(&path)] } else { vec![words, file_name(&path)] };
        // `Fire / Ice` is a title, and `art/ice` a path.
        let is_meant = |name: &&str| *name == words || is_image(&path) || !words.contains(' ');
        names.into_iter().filter(is_meant).find_map(|name| self.by_key.get(&key(name))).map_or(&[], Vec::as_slice)
    }

    /// Of several, the one whose path ends most as `words` do.
    pub fn find(&self, words: &str) -> Option<&str> {
        let typed = words.replace('\\', "/").to_lowercase();
        let shared_end = |path: &str| path.bytes().rev().zip(typed.bytes().rev()).take_while(|(a, b)| a == b).count();
        let rank = |path: &&String| {
            let lower = path.to_lowercase();
            let bare = lower.rsplit_once('.').map_or(&*lower, |(bare, _)| bare);
            (Reverse(shared_end(&lower).max(shared_end(bare))), ImageKind::of(path), path.len())
        };
        self.all(words).iter().min_by_key(rank).map(String::as_str)
    }

    /// What to draw for `words`. A file's name that fits nothing stays, so that it is reported as missing.
    pub fn source<'a>(&'a self, words: &'a str) -> &'a str {
        if is_url(words) || words.starts_with("icon://") {
            return words;
        }
        let absent = if is_image(words) { words.rsplit(['/', '\\']).next() } else { None };
        self.find(words).or(absent).unwrap_or_default()
    }
}

/// A name without letter case, accents, spaces and punctuation. `+1` and `-1` stay apart.
fn key(name: &str) -> String {
    let counts = |&(at, sign): &(usize, char)| match sign {
        '\u{300}'..='\u{36f}' => false,
        '-' => at == 0,
        _ => sign.is_alphanumeric() || sign == '+' || !(sign.is_ascii() || "’‘“”–—…".contains(sign)),
    };
    name.nfd().enumerate().filter(counts).flat_map(|(_, sign)| sign.to_lowercase()).collect()
}
