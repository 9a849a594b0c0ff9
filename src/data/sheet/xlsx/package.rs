//! The files of an XLSX, which name each other through lists of relationships.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::project::{clean_path, file_name, folder};
use crate::data::sheet::picture::{Flaw, Picture};
use crate::data::sheet::workbook::Workbook;

/// What one file refers to, by id.
#[derive(Default)]
pub struct Relations(HashMap<String, Relation>);

struct Relation {
    /// The last word of its type, such as `styles`.
    kind: String,
    target: String,
    is_external: bool,
}

impl Relations {
    /// An empty `path` is the workbook as a whole.
    pub fn of(workbook: &mut Workbook, path: &str) -> Result<Self, Diagnostic> {
        let beside = |name: &str| format!("{}/{name}", folder(path)).trim_start_matches('/').to_owned();
        let list = beside(&format!("_rels/{}.rels", file_name(path)));
        let mut relations = HashMap::new();
        if workbook.has(&list) {
            for entry in workbook.xml(&list)?.children() {
                let [id, kind, target] = ["Id", "Type", "Target"].map(|name| entry.get(name).unwrap_or_default());
                let is_external = entry.get("TargetMode").is_some_and(|mode| mode == "External");
                let target = match target.strip_prefix('/') {
                    _ if is_external => target.into_owned(),
                    Some(from_root) => from_root.to_owned(),
                    None => clean_path(&beside(&target)).unwrap_or_default(),
                };
                relations.insert(id.into_owned(), Relation { kind: file_name(&kind).to_owned(), target, is_external });
            }
        }
        Ok(Self(relations))
    }

    pub fn path(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(|relation| relation.target.as_str())
    }

    /// The file of a kind that there is only one of.
    pub fn only(&self, kind: &str) -> Option<&str> {
        let of_kind = self.0.values().filter(|relation| relation.kind.eq_ignore_ascii_case(kind));
        of_kind.map(|relation| relation.target.as_str()).min()
    }

    pub fn picture(&self, id: &str, workbook: &mut Workbook) -> Result<Arc<Picture>, Diagnostic> {
        match self.0.get(id) {
            Some(relation) if relation.is_external => Ok(Arc::new(Picture::linked(&relation.target))),
            Some(relation) => workbook.picture(&relation.target),
            None => Ok(Arc::new(Picture::unreadable(Flaw::Absent))),
        }
    }
}
