//! An output folder. Files are written aside, and move into place only when the whole render has succeeded.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use bytes::Bytes;

use super::folder::OUTPUT_FOLDER;
use super::manifest::{Basis, Manifest, Record, Stamp};
use super::owner::Owner;
use super::{Folder, STATE_FOLDER, file_content, if_present, move_file, remove_file, set_aside, unwritable};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::output::{OutputFile, Sink};
use crate::base::panics::lock;
use crate::base::project::{Project, extension};
use crate::design::template::is_deck;
use crate::pipeline::is_discard_list;

pub struct FolderSink {
    folder: PathBuf,
    drafts: PathBuf,
    owner: Owner,
    earlier: Manifest,
    /// Those of `earlier` that are as they were written, by key and then by path.
    reusable: HashMap<Hash, HashMap<String, Record>>,
    outputs: Mutex<Vec<Output>>,
    draft_count: AtomicU64,
    made_folder: bool,
    /// Held to keep a second render out of the folder.
    _lock: File,
}

struct Output {
    record: Record,
    /// `None` for a file that is in place already.
    draft: Option<PathBuf>,
}

/// What a render did to the files that were in the folder.
pub struct Tidied {
    pub removed: u64,
    pub warnings: Vec<Diagnostic>,
}

impl FolderSink {
    /// For the outputs of `project`, which was read from `home`.
    pub fn open(folder: &Path, home: &Folder, project: &Project) -> Result<Self, Diagnostic> {
        let failed = |error| unwritable(folder, error);
        refuse_sources(folder, home)?;
        let made_folder = !folder.exists();
        let state = folder.join(STATE_FOLDER);
        fs::create_dir_all(&state).map_err(failed)?;
        let lock = File::options().append(true).create(true).open(state.join("lock")).map_err(failed)?;
        // Some network drives have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Diagnostic::new(
                Code::OutputBusy,
                format!("Another render is writing to {}.", folder.display()),
            )
            .hint("Wait for it, or choose another folder with -o."));
        }
        let mut earlier = Manifest::read(folder);
        let owner = Owner::new(home, project, folder).map_err(failed)?;
        refuse_foreign(folder, &earlier, &owner)?;
        let drafts = state.join("drafts");
        if_present(fs::remove_dir_all(&drafts)).and_then(|_| fs::create_dir(&drafts)).map_err(failed)?;

        earlier.records.iter_mut().for_each(|old| old.renew_stamp(folder));
        let mut reusable = HashMap::<Hash, HashMap<_, _>>::new();
        for old in earlier.records.iter().filter(|old| old.is_intact(folder)) {
            let Some(key) = old.key else { continue };
            reusable.entry(key).or_default().insert(old.path.clone(), old.clone());
        }
        let (outputs, draft_count) = Default::default();
        Ok(Self {
            folder: folder.to_owned(),
            drafts,
            owner,
            earlier,
            reusable,
            outputs,
            draft_count,
            made_folder,
            _lock: lock,
        })
    }

    /// Makes the last reprint in the folder an output of this render, in place of its own empty one. False if there is
    /// none.
    pub fn keep_last_reprint(&self) -> bool {
        let is_there = |old: &&Record| self.folder.join(&old.path).exists();
        let earlier = self.earlier.records.iter().filter(is_there);
        let reprint: Vec<&Record> =
            earlier.filter(|old| is_discard_list(&old.path) || extension(&old.path) == "pdf").collect();
        // PDFs with no such list beside them are those of a whole deck.
        if !reprint.iter().any(|old| is_discard_list(&old.path)) {
            return false;
        }
        let mut outputs = lock(&self.outputs);
        outputs.retain(|new| reprint.iter().all(|old| old.path != new.record.path));
        outputs.extend(reprint.into_iter().map(|old| Output { record: old.clone(), draft: None }));
        true
    }

    /// Moves the outputs into place. Earlier ones that this render did not make stay only if they show the same game.
    pub fn commit(mut self, basis: Basis) -> Result<Tidied, Diagnostic> {
        let outputs = std::mem::take(self.outputs.get_mut().unwrap_or_else(PoisonError::into_inner));
        let edited = self.edited_in_the_way(&outputs)?;
        let warnings = edited.iter().map(|(file, hash)| self.set_aside(file, hash)).collect::<Result<_, _>>()?;
        let mut records: Vec<Record> = outputs.iter().map(|output| output.record.clone()).collect();
        let list = |basis, records| {
            let manifest = Manifest { basis, records, owner: Some(self.owner.clone()) };
            manifest.write(&self.folder).map_err(|error| unwritable(&self.folder, error))
        };

        // Both renders are listed until the end, so that an interruption leaves no file unaccounted for.
        list(None, [&self.earlier.records[..], &records].concat())?;
        let made: HashSet<&str> = outputs.iter().map(|output| output.record.path.as_str()).collect();
        let others = self.earlier.records.iter().filter(|old| !made.contains(&*old.path));
        let shared = self.earlier.basis.and_then(|earlier| basis.shared_with(earlier));
        let mut removed = 0;
        if shared.is_some() {
            records.extend(others.cloned());
        } else {
            // Removing comes first: where letter case does not count, the old `orc.png` is the new `Orc.png`.
            for outdated in others.filter(|old| old.is_intact(&self.folder)) {
                remove_file(&self.folder, &self.folder.join(&outdated.path))?;
                removed += 1;
            }
        }
        for Output { record, draft } in &outputs {
            let Some(draft) = draft else { continue };
            move_file(draft, &self.folder.join(&record.path))?;
        }
        list(shared.or(Some(basis)), records)?;
        Ok(Tidied { removed, warnings })
    }

    /// The earlier outputs that somebody has edited and that new ones replace, with their hashes. Any other file in
    /// the way is an error.
    fn edited_in_the_way(&self, outputs: &[Output]) -> Result<Vec<(PathBuf, Hash)>, Diagnostic> {
        let mut written = HashMap::<String, Vec<Stamp>>::new();
        for old in &self.earlier.records {
            written.entry(old.path.to_lowercase()).or_default().push(old.stamp);
        }
        let mut edited = Vec::new();
        for Output { record, .. } in outputs.iter().filter(|output| output.draft.is_some()) {
            let target = self.folder.join(&record.path);
            let Ok(stamp) = Stamp::of(&target) else { continue };
            let ours = written.get(&record.path.to_lowercase());
            if ours.is_some_and(|stamps| stamps.contains(&stamp)) {
                continue;
            }
            match file_content(&target) {
                Ok(present) if present.hash == record.hash => {}
                Ok(present) if ours.is_some() => edited.push((target, present.hash)),
                _ => {
                    let message = format!("{} is in the way, and Deckpress did not write it.", target.display());
                    let fault = Diagnostic::new(Code::OutputExists, message);
                    return Err(fault.hint("Move it, or choose another folder with -o."));
                }
            }
        }
        Ok(edited)
    }

    fn set_aside(&self, file: &Path, hash: &Hash) -> Result<Diagnostic, Diagnostic> {
        let kept = set_aside(&self.folder, file, hash)?;
        let message = format!("{} had been edited, and was made anew.", file.display());
        Ok(Diagnostic::new(Code::OutputEdited, message).hint(format!("Your version is now {}.", kept.display())))
    }

    fn new_draft(&self) -> PathBuf {
        self.drafts.join(self.draft_count.fetch_add(1, Relaxed).to_string())
    }

    fn add(&self, record: Record, draft: Option<PathBuf>) {
        lock(&self.outputs).push(Output { record, draft });
    }

    fn add_draft(&self, path: String, key: Option<Hash>, hash: Hash, draft: PathBuf) -> io::Result<()> {
        self.add(Record { path, key, hash, stamp: Stamp::of(&draft)? }, Some(draft));
        Ok(())
    }
}

/// Refuses a folder that has no outputs yet, and is another game's or holds this one's art.
fn refuse_sources(folder: &Path, home: &Folder) -> Result<(), Diagnostic> {
    let Ok(place) = folder.canonicalize() else { return Ok(()) };
    if place == home.root || place == home.root.join(OUTPUT_FOLDER) || Manifest::path(folder).exists() {
        return Ok(());
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let is_picture = |name: &String| mime_guess::from_path(name).first().is_some_and(|kind| kind.type_() == "image");
    let what = match place.starts_with(&home.root) {
        true if names.iter().any(is_picture) => "holds pictures of this project, which a render into it would not see",
        false if names.iter().any(|name| is_deck(name)) => "is the folder of another project",
        _ => return Ok(()),
    };
    Err(Diagnostic::new(Code::OutputForeign, format!("{} {what}.", folder.display())).hint("Choose another with -o."))
}

/// A render would replace or remove those outputs. A folder from which they have all been deleted is free again.
fn refuse_foreign(folder: &Path, earlier: &Manifest, owner: &Owner) -> Result<(), Diagnostic> {
    let Some(other) = earlier.owner.as_ref().filter(|other| !owner.is(other, folder)) else { return Ok(()) };
    if !earlier.records.iter().any(|old| folder.join(&old.path).exists()) {
        return Ok(());
    }
    let place = other.find(folder).map_or(String::new(), |root| format!(", {}", root.display()));
    let message = format!("{} holds the outputs of another project{place}.", folder.display());
    Err(Diagnostic::new(Code::OutputForeign, message).hint("Choose another folder with -o, or empty this one."))
}

impl Sink for FolderSink {
    fn reuse(&self, path: &str, key: &Hash) -> io::Result<bool> {
        let Some(alike) = self.reusable.get(key) else { return Ok(false) };
        if let Some(same) = alike.get(path) {
            self.add(same.clone(), None);
        } else if let Some(other) = alike.values().next() {
            let draft = self.new_draft();
            fs::copy(self.folder.join(&other.path), &draft)?;
            self.add_draft(path.to_owned(), Some(*key), other.hash, draft)?;
        }
        Ok(true)
    }

    fn create(&self, path: &str, key: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        let draft = self.new_draft();
        let writer = BufWriter::with_capacity(1 << 16, File::create_new(&draft)?);
        Ok(Box::new(PendingFile {
            sink: self,
            path: path.to_owned(),
            key,
            file: draft,
            writer,
            hasher: blake3::Hasher::new(),
        }))
    }
}

impl Drop for FolderSink {
    /// A first render that fails leaves nothing behind. Whatever cannot be removed now is removed by the next one.
    fn drop(&mut self) {
        fs::remove_dir_all(&self.drafts).ok();
        if !Manifest::path(&self.folder).exists() {
            let state = self.folder.join(STATE_FOLDER);
            let emptied = fs::remove_file(state.join("lock")).and_then(|()| fs::remove_dir(state));
            if emptied.is_ok() && self.made_folder {
                fs::remove_dir(&self.folder).ok();
            }
        }
    }
}

struct PendingFile<'a> {
    sink: &'a FolderSink,
    path: String,
    key: Option<Hash>,
    file: PathBuf,
    writer: BufWriter<File>,
    hasher: blake3::Hasher,
}

impl OutputFile for PendingFile<'_> {
    fn write(&mut self, part: Bytes) -> io::Result<()> {
        self.hasher.update(&part);
        self.writer.write_all(&part)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        // Closed before it is stamped, since some systems set the time only then.
        drop(self.writer.into_inner()?);
        self.sink.add_draft(self.path, self.key, self.hasher.finalize().into(), self.file)
    }
}
