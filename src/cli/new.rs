//! `deckpress new`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::local::{file_content, unreadable, unwritable};
use super::workspace::Network;
use super::{Failed, Report, say};
use crate::base::cache::Caches;
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::project::{self, Project, clean_path, is_left_out_folder};
use crate::base::remote::{is_google_id, is_url};
use crate::data::sheet::{Loader, named_encoding};
use crate::design::assets::is_image;
use crate::design::starter::{self, Draft};
use crate::fetch::NoCache;
use crate::server::settings::Settings;

/// The sheet may lie in a folder such as Downloads, so the search for its art is kept short.
const ART_DEPTH: usize = 3;
const MOST_ENTRIES_SEARCHED: usize = 50_000;

#[derive(clap::Args)]
pub struct New {
    /// The project's folder. It may exist, but no file in it is replaced
    dir: PathBuf,
    /// A CSV, TSV, XLSX or ODS file, or the link of a Google Sheet. The template is made from its columns
    #[arg(long, value_name = "SHEET")]
    from: Option<String>,
    /// The encoding of a CSV file that is not Unicode, such as windows-1250. It is guessed if not given
    #[arg(long, value_name = "NAME", requires = "from")]
    encoding: Option<String>,
}

/// What a project is made from.
struct Material {
    /// The template's `SheetFile`.
    source: String,
    files: Project,
    /// Pictures near the sheet, by their paths from its folder. Those that the cards show are copied.
    nearby: BTreeMap<String, PathBuf>,
}

impl New {
    pub fn run(self, settings: Settings) -> Result<(), Failed> {
        let Material { source, mut files, nearby } = Material::gather(self.from.as_deref())?;
        let network = Network::new(&settings)?;
        let remote = network.session(Arc::new(NoCache), Arc::default());
        let images: Vec<String> =
            nearby.keys().cloned().chain(files.files().map(|(path, _)| path.to_owned())).collect();
        let drafts = starter::drafts(
            &source,
            self.encoding.as_deref().map(named_encoding).transpose()?,
            &Loader::new(&files, &remote, &settings.limits, &Caches::new(settings.cache.bytes)),
            &images,
            &settings.limits,
        )?;

        for draft in &drafts {
            files.insert(draft.path.clone(), Content::in_memory(draft.template.clone()));
            for (path, file) in draft.images.iter().filter_map(|path| nearby.get_key_value(path)) {
                files.insert(path.clone(), file_content(file).map_err(|error| unreadable(file, error))?);
            }
        }
        if !self.dir.join(".gitignore").exists() {
            files.insert(".gitignore".into(), Content::in_memory("/out\n"));
        }
        let sheet = self.dir.join(&source);
        let copies_sheet = self.from.is_some() && files.get(&source).is_some() && !sheet.exists();
        self.write(&files)?;
        drafts.iter().for_each(|draft| self.describe(draft));
        Report::default().print(&drafts.iter().filter_map(doubt).collect::<Vec<_>>());
        if copies_sheet {
            say(format_args!("Copied the sheet. From now on, edit {}", sheet.display()));
        }
        say(format_args!("Next: deckpress render {} --watch", shell_word(&self.dir)));
        Ok(())
    }

    /// Writes nothing if any file is in the way. One that is there already, as the sheet may be, is left alone.
    fn write(&self, files: &Project) -> Result<(), Diagnostic> {
        let mut missing = Vec::new();
        for (path, content) in files.files() {
            let target = self.dir.join(path);
            if target.symlink_metadata().is_err() {
                missing.push((path, content, target));
            } else if !file_content(&target).is_ok_and(|present| present.hash == content.hash) {
                return Err(Diagnostic::new(Code::OutputExists, format!("{} exists already.", target.display()))
                    .hint("Choose another folder, or move that file away."));
            }
        }
        for (path, content, target) in missing {
            let bytes = project::read(content, path)?;
            let written = target.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&target, bytes));
            written.map_err(|error| unwritable(&target, error))?;
        }
        Ok(())
    }

    fn describe(&self, draft: &Draft) {
        say(format_args!("Made {}", self.dir.join(&draft.path).display()));
        let width = draft.columns.iter().map(|(header, _)| header.chars().count()).max().unwrap_or(0).min(24);
        for (header, role) in &draft.columns {
            say(format_args!("  {:width$}  {}", header.replace(char::is_control, " "), role.label()));
        }
    }
}

impl Material {
    fn gather(from: Option<&str>) -> Result<Self, Diagnostic> {
        let nearby = BTreeMap::new();
        let Some(from) = from else {
            return Ok(Self { source: starter::SAMPLE_SHEET.into(), files: starter::sample(), nearby });
        };
        let sheet = Path::new(from);
        if !sheet.exists() && (is_url(from) || is_google_id(from)) {
            return Ok(Self { source: from.into(), files: Project::default(), nearby });
        }
        let content = file_content(sheet).map_err(|error| unreadable(sheet, error))?;
        let source = clean_path(&sheet.file_name().unwrap_or_default().to_string_lossy())?;
        let folder = Path::new(".").join(sheet.parent().unwrap_or(Path::new("")));
        Ok(Self { files: Project::from_iter([(source.clone(), content)]), source, nearby: images_in(&folder) })
    }
}

/// The template has the headers as they were guessed, so naming another `Encoding` in it would not be enough.
fn doubt(draft: &Draft) -> Option<Diagnostic> {
    let doubt = draft.doubt.clone()?;
    if doubt.code != Code::EncodingGuessed {
        return Some(doubt);
    }
    Some(doubt.hint(
        "If that is right, name that Encoding in the template. If not, run `new` again for another folder, with \
         --encoding windows-1250, macintosh or the like, or after saving the sheet as CSV UTF-8.",
    ))
}

fn images_in(folder: &Path) -> BTreeMap<String, PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(ART_DEPTH).into_iter();
    let entries = walk
        .filter_entry(|entry| !is_left_out_folder(&entry.file_name().to_string_lossy()) && entry.file_name() != "out");
    let files = entries.take(MOST_ENTRIES_SEARCHED).flatten().filter(|entry| entry.file_type().is_file());
    let named = files.filter_map(|entry| {
        let path = clean_path(entry.path().strip_prefix(folder).ok()?.to_str()?).ok()?;
        is_image(&path).then(|| (path, entry.into_path()))
    });
    named.collect()
}

/// A path as it is typed in a shell.
fn shell_word(path: &Path) -> String {
    let text = path.display().to_string();
    if text.contains(' ') { format!("\"{text}\"") } else { text }
}
