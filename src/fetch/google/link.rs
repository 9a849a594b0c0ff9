//! Google's ids, and the links that people paste in their place.

use url::Url;

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::remote::is_google_id;

#[derive(Debug, PartialEq)]
pub enum GoogleLink {
    /// An id alone or in an `open?id=` link, which may be of a sheet, a file or a folder.
    Id(String),
    /// A `gid` names a tab for good. It is not a position.
    Sheet {
        id: String,
        gid: Option<u64>,
    },
    /// From "Publish to web".
    Published {
        id: String,
        gid: Option<u64>,
    },
    File(String),
    Folder(String),
}

impl GoogleLink {
    pub fn parse(source: &str) -> Option<Self> {
        let source = source.trim();
        if is_google_id(source) {
            return Some(Self::Id(source.to_owned()));
        }
        let url = Url::parse(source).ok()?;
        if !matches!(url.host_str()?, "docs.google.com" | "drive.google.com" | "drive.usercontent.google.com") {
            return None;
        }
        // The fragment comes first: it follows the tab that is showing.
        let fragment = url::form_urlencoded::parse(url.fragment().unwrap_or_default().as_bytes());
        let parameter = |name| fragment.chain(url.query_pairs()).find(|(key, _)| key == name).map(|(_, value)| value);
        let gid = parameter("gid").and_then(|gid| gid.parse().ok());
        let id = |text: &str| is_google_id(text).then(|| text.to_owned());
        // Links name the browser's account (`/u/1/`) or its organisation (`/a/example.org/`) in varying places.
        let mut path: Vec<&str> = url.path_segments()?.collect();
        while let Some(at) = path.windows(2).position(|pair| matches!(pair[0], "u" | "a")) {
            path.drain(at..at + 2);
        }
        Some(match path[..] {
            ["spreadsheets", "d", "e", published, ..] => Self::Published { id: id(published)?, gid },
            ["spreadsheets", "d", sheet, ..] => Self::Sheet { id: id(sheet)?, gid },
            ["file", "d", file, ..] => Self::File(id(file)?),
            ["drive", .., "folders", folder] | ["drive", "folders", folder, ""] => Self::Folder(id(folder)?),
            ["open"] => Self::Id(id(&parameter("id")?)?),
            ["uc" | "download"] => Self::File(id(&parameter("id")?)?),
            _ => return None,
        })
    }
}

/// The id in a link, and the second secret that Drive wants for files and folders that were shared before 2021.
pub fn resource_key(source: &str) -> Option<(String, String)> {
    let url = Url::parse(source.trim()).ok()?;
    let (_, key) = url.query_pairs().find(|(name, _)| name == "resourcekey")?;
    Some((file_id(source).or_else(|_| folder_id(source)).ok()?, key.into_owned()))
}

pub fn file_id(source: &str) -> Result<String, Diagnostic> {
    match GoogleLink::parse(source) {
        Some(GoogleLink::Id(id) | GoogleLink::File(id) | GoogleLink::Sheet { id, .. }) => Ok(id),
        _ => Err(not_a(source, "file")),
    }
}

pub fn folder_id(source: &str) -> Result<String, Diagnostic> {
    match GoogleLink::parse(source) {
        Some(GoogleLink::Id(id) | GoogleLink::Folder(id)) => Ok(id),
        _ => Err(not_a(source, "folder")),
    }
}

fn not_a(source: &str, kind: &str) -> Diagnostic {
    Diagnostic::new(Code::UrlInvalid, format!("{} is not the id or link of a Google Drive {kind}.", quoted(source)))
        .hint(format!("In Drive, choose Share and Copy link on the {kind}, and paste that."))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "1aB-cD_eF0123456789xyzXYZ";

    fn parse(pattern: &str) -> Option<GoogleLink> {
        GoogleLink::parse(&pattern.replace("ID", ID))
    }

    #[test]
    fn a_pasted_sheet_link_gives_its_id_and_tab() {
        for (path, gid) in [
            ("spreadsheets/d/ID", None),
            ("spreadsheets/d/ID/edit?usp=sharing", None),
            ("spreadsheets/d/ID/edit#gid=77", Some(77)),
            ("spreadsheets/d/ID/edit?gid=0#gid=77&range=A1", Some(77)),
            ("spreadsheets/u/1/d/ID/htmlview?gid=5", Some(5)),
            ("a/example.org/spreadsheets/d/ID/gviz/tq?tqx=out:csv&gid=5", Some(5)),
        ] {
            let expected = GoogleLink::Sheet { id: ID.into(), gid };
            assert_eq!(parse(&format!(" https://docs.google.com/{path} ")), Some(expected), "{path}");
        }
    }

    #[test]
    fn drive_links_give_files_and_folders() {
        for path in ["file/d/ID/view?usp=drive_link", "file/u/0/d/ID/edit", "uc?export=view&id=ID"] {
            assert_eq!(parse(&format!("https://drive.google.com/{path}")), Some(GoogleLink::File(ID.into())));
        }
        assert_eq!(parse("https://drive.google.com/open?id=ID"), Some(GoogleLink::Id(ID.into())));
        for path in ["drive/folders/ID?usp=sharing", "drive/u/2/folders/ID", "drive/folders/ID/"] {
            assert_eq!(parse(&format!("https://drive.google.com/{path}")), Some(GoogleLink::Folder(ID.into())));
        }
    }

    #[test]
    fn other_hosts_and_ids_that_could_alter_a_query_are_not_google_links() {
        assert_eq!(parse("https://docs.google.com.example.org/spreadsheets/d/ID"), None);
        assert_eq!(parse("https://drive.google.com/open?id=ID'+or+'a"), None);
    }
}
