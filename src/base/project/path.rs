//! Paths inside a project: relative, with `/`, on every system.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// The one spelling of a path, or an error if it leaves the project. macOS decomposes accents in file names and
/// sheets do not, so they are composed here.
pub fn clean_path(typed: &str) -> Result<String, Diagnostic> {
    let outside = || {
        Diagnostic::new(Code::PathOutsideProject, format!("{} is not a path inside the project.", quoted(typed)))
            .hint("Put the file in the project's folder, and give its path from there.")
    };
    let has_drive = matches!(typed.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    if typed.starts_with(['/', '\\']) || has_drive || typed.contains(char::is_control) {
        return Err(outside());
    }
    let mut parts = Vec::new();
    for part in typed.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(outside)?),
            name => parts.push(name),
        }
    }
    if parts.is_empty() { Err(outside()) } else { Ok(parts.join("/").nfc().collect()) }
}

/// `art` of `art/orc.png`; empty at the top.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `orc.png` of `art/orc.png`.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// `orc` of `art/orc.png`.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `png` of `art/orc.PNG`; empty without one.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// A path as part of a URL.
pub fn url_path(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(path, ESCAPED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_path_becomes_one() {
        for typed in ["art/é.png", "./art//é.png", "art\\é.png", "x/../art/e\u{301}.png"] {
            assert_eq!(clean_path(typed).unwrap(), "art/é.png");
        }
    }

    #[test]
    fn a_path_that_leaves_the_project_is_refused() {
        for typed in ["../a", "a/../../b", "/a", "\\a", "C:\\a", "", "a/..", "a\0b"] {
            assert_eq!(clean_path(typed).unwrap_err().code, Code::PathOutsideProject, "{typed}");
        }
    }
}
