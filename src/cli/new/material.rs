//! What a project is made from: a sheet, and the pictures that lie near it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::diagnostic::Diagnostic;
use crate::base::project::{Project, clean_path, is_left_out_folder};
use crate::base::remote::{is_google_id, is_url};
use crate::cli::local::{file_content, unreadable};
use crate::design::assets::is_image;
use crate::design::starter::{Design, Plan, SAMPLE_SHEET};
use crate::paint::fonts::is_font;

/// The sheet may lie in a folder such as Downloads, so the search for its art is kept short.
const ART_DEPTH: usize = 3;
const MOST_ENTRIES_SEARCHED: usize = 50_000;
/// The folders beside the sheet's own that are always searched.
const ART_FOLDERS: [&str; 10] =
    ["art", "artwork", "images", "img", "pics", "icons", "assets", "graphics", "illustrations", "backs"];

pub struct Material {
    /// The template's `SheetFile`.
    pub source: String,
    pub files: Project,
    /// Pictures near the sheet, by the paths that they would have in the project. Those that the cards show are copied.
    nearby: BTreeMap<String, PathBuf>,
    /// The folder around the sheet's own.
    around: Option<PathBuf>,
}

impl Material {
    pub fn of_design(design: Design) -> Self {
        Self { source: SAMPLE_SHEET.into(), files: design.sample(), nearby: BTreeMap::new(), around: None }
    }

    /// A sheet that is inside the project's folder `dir` is used where it lies.
    pub fn of_sheet(from: &str, dir: &Path) -> Result<Self, Diagnostic> {
        let mut material =
            Self { source: from.into(), files: Project::default(), nearby: BTreeMap::new(), around: None };
        material.search(dir, dir);
        // The plan says which letters have no font.
        for (path, file) in files_in(dir, dir).filter(|(path, _)| is_font(path)) {
            material.files.insert(path, file_content(&file).map_err(|error| unreadable(&file, error))?);
        }
        let sheet = Path::new(from);
        if !sheet.exists() && (is_url(from) || is_google_id(from)) {
            return Ok(material);
        }
        let content = file_content(sheet).map_err(|error| unreadable(sheet, error))?;
        let folder = Path::new(".").join(sheet.parent().unwrap_or(Path::new("")));
        let folder = folder.canonicalize().map_err(|error| unreadable(sheet, error))?;
        let inside = dir.canonicalize().ok().and_then(|dir| Some(folder.strip_prefix(dir).ok()?.to_owned()));
        let path = inside.clone().unwrap_or_default().join(sheet.file_name().unwrap_or_default());
        material.source = clean_path(&path.to_string_lossy())?;
        material.files.insert(material.source.clone(), content);
        match &inside {
            Some(inside) => material.search(&dir.join(inside), dir),
            None => material.search(&folder, &folder),
        }
        let is_at_top = inside.is_some_and(|inside| inside.as_os_str().is_empty());
        material.around = folder.parent().map(Path::to_owned);
        if let Some(around) = material.around.clone().filter(|_| !is_at_top) {
            let beside = around.read_dir().into_iter().flatten().flatten();
            for entry in
                beside.filter(|entry| ART_FOLDERS.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name)))
            {
                material.search(&entry.path(), &around);
            }
        }
        Ok(material)
    }

    /// The paths of all pictures at hand.
    pub fn images(&self) -> Vec<String> {
        let own = self.files.files().map(|(path, _)| path).filter(|path| !self.nearby.contains_key(*path));
        own.filter(|path| is_image(path)).chain(self.nearby.keys().map(String::as_str)).map(str::to_owned).collect()
    }

    /// Looks in all the folders beside the sheet's own for the files that a plan misses. False if it finds none.
    pub fn seek(&mut self, plan: &Plan) -> bool {
        let missing = plan.tabs.iter().filter(|tab| tab.taken).flat_map(|tab| &tab.pictures.missing);
        let missing: Vec<String> = missing.filter(|name| is_image(name)).map(|name| name.to_lowercase()).collect();
        let Some(around) = self.around.as_ref().filter(|_| !missing.is_empty()) else { return false };
        let is_missed = |path: &str| missing.contains(&crate::base::project::file_name(path).to_lowercase());
        let before = self.nearby.len();
        self.nearby.extend(images_in(around, around).filter(|(path, _)| is_missed(path)));
        self.nearby.len() > before
    }

    /// Reads the pictures that a plan's cards show. False if there are none.
    pub fn take_pictures(&mut self, plan: &Plan) -> Result<bool, Diagnostic> {
        let shown = plan.tabs.iter().filter(|tab| tab.taken).flat_map(|tab| &tab.pictures.found);
        let mut has_taken = false;
        for (path, file) in shown.filter_map(|path| self.nearby.get_key_value(path)) {
            self.files.insert(path.clone(), file_content(file).map_err(|error| unreadable(file, error))?);
            has_taken = true;
        }
        Ok(has_taken)
    }

    /// Notes the pictures in `folder`, by their paths from `top`. Of two with one path the first stays.
    fn search(&mut self, folder: &Path, top: &Path) {
        for (path, file) in images_in(folder, top) {
            self.nearby.entry(path).or_insert(file);
        }
    }
}

fn images_in(folder: &Path, top: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    files_in(folder, top).filter(|(path, _)| is_image(path))
}

fn files_in(folder: &Path, top: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(ART_DEPTH).into_iter();
    let entries = walk
        .filter_entry(|entry| !is_left_out_folder(&entry.file_name().to_string_lossy()) && entry.file_name() != "out");
    let files = entries.take(MOST_ENTRIES_SEARCHED).flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(move |entry| {
        let path = clean_path(entry.path().strip_prefix(top).ok()?.to_str()?).ok()?;
        Some((path, entry.into_path()))
    })
}
