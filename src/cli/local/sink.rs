//! An output folder. Files are written aside, and move into place only when the whole build has succeeded.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use bytes::Bytes;

use super::manifest::{Manifest, Record, Stamp};
use super::{STATE_FOLDER, file_content, if_present, unwritable};
use crate::content::Hash;
use crate::diagnostic::Diagnostic;
use crate::output::{OutputFile, Sink};

pub struct FolderSink {
    folder: PathBuf,
    drafts: PathBuf,
    earlier: Vec<Record>,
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

impl FolderSink {
    pub fn open(folder: &Path) -> Result<Self, Diagnostic> {
        let failed = |error| unwritable(folder, error);
        let made_folder = !folder.exists();
        let state = folder.join(STATE_FOLDER);
        fs::create_dir_all(&state).map_err(failed)?;
        let lock = File::options().append(true).create(true).open(state.join("lock")).map_err(failed)?;
        // Some network drives have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Diagnostic::error(
                "OUTPUT_BUSY",
                format!("Another render is writing to {}.", folder.display()),
            )
            .hint("Wait for it, or choose another folder with -o."));
        }
        let drafts = state.join("drafts");
        if_present(fs::remove_dir_all(&drafts)).and_then(|_| fs::create_dir(&drafts)).map_err(failed)?;

        let earlier = Manifest::read(folder).records;
        let mut reusable = HashMap::<Hash, HashMap<_, _>>::new();
        for (key, old) in earlier.iter().filter(|old| old.is_intact(folder)).filter_map(|old| Some((old.key?, old))) {
            reusable.entry(key).or_default().insert(old.path.clone(), old.clone());
        }
        let (outputs, draft_count) = Default::default();
        Ok(Self {
            folder: folder.to_owned(),
            drafts,
            earlier,
            reusable,
            outputs,
            draft_count,
            made_folder,
            _lock: lock,
        })
    }

    /// Moves the outputs into place, and removes those of the last render that this one did not make.
    pub fn commit(mut self) -> Result<(), Diagnostic> {
        let outputs = std::mem::take(self.outputs.get_mut().unwrap_or_else(PoisonError::into_inner));
        self.refuse_to_overwrite(&outputs)?;
        let current = || outputs.iter().map(|output| output.record.clone());
        let list = |records| Manifest { records }.write(&self.folder).map_err(|error| unwritable(&self.folder, error));

        // Both renders are listed until the end, so that an interruption leaves no file unaccounted for.
        list(self.earlier.iter().cloned().chain(current()).collect())?;
        // Removing comes first: where letter case does not count, the old `orc.png` is the new `Orc.png`.
        let kept: HashSet<&str> = outputs.iter().map(|output| output.record.path.as_str()).collect();
        for outdated in self.earlier.iter().filter(|old| !kept.contains(&*old.path) && old.is_intact(&self.folder)) {
            self.remove(&outdated.path)?;
        }
        for Output { record, draft } in &outputs {
            let Some(draft) = draft else { continue };
            let target = self.folder.join(&record.path);
            let moved = target.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(draft, &target));
            moved.map_err(|error| unwritable(&target, error).hint("Close it if another program has it open."))?;
        }
        list(current().collect())
    }

    fn refuse_to_overwrite(&self, outputs: &[Output]) -> Result<(), Diagnostic> {
        let ours: HashSet<String> = self.earlier.iter().map(|old| old.path.to_lowercase()).collect();
        let hash = |file: &Path| file_content(file).ok().map(|content| content.hash);
        for Output { record, draft } in outputs.iter().filter(|new| !ours.contains(&new.record.path.to_lowercase())) {
            let target = self.folder.join(&record.path);
            if target.symlink_metadata().is_ok() && draft.as_ref().is_some_and(|draft| hash(draft) != hash(&target)) {
                let message = format!("{} is in the way, and Deckpress did not write it.", target.display());
                return Err(
                    Diagnostic::error("OUTPUT_EXISTS", message).hint("Move it, or choose another folder with -o.")
                );
            }
        }
        Ok(())
    }

    /// Removes a file, and the folders that this leaves empty.
    fn remove(&self, path: &str) -> Result<(), Diagnostic> {
        let file = self.folder.join(path);
        fs::remove_file(&file).map_err(|error| unwritable(&file, error))?;
        let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != self.folder);
        folders.try_for_each(fs::remove_dir).ok();
        Ok(())
    }

    fn new_draft(&self) -> PathBuf {
        self.drafts.join(self.draft_count.fetch_add(1, Relaxed).to_string())
    }

    fn add(&self, record: Record, draft: Option<PathBuf>) {
        self.outputs.lock().unwrap_or_else(PoisonError::into_inner).push(Output { record, draft });
    }

    fn add_draft(&self, path: String, key: Option<Hash>, draft: PathBuf) -> io::Result<()> {
        self.add(Record { path, key, stamp: Stamp::of(&draft)? }, Some(draft));
        Ok(())
    }
}

impl Sink for FolderSink {
    fn reuse(&self, path: &str, key: &Hash) -> io::Result<bool> {
        let Some(alike) = self.reusable.get(key) else { return Ok(false) };
        if let Some(same) = alike.get(path) {
            self.add(same.clone(), None);
        } else if let Some(other) = alike.keys().next() {
            let draft = self.new_draft();
            fs::copy(self.folder.join(other), &draft)?;
            self.add_draft(path.to_owned(), Some(*key), draft)?;
        }
        Ok(true)
    }

    fn create(&self, path: &str, key: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        let draft = self.new_draft();
        let writer = BufWriter::with_capacity(1 << 16, File::create_new(&draft)?);
        Ok(Box::new(Draft { sink: self, path: path.to_owned(), key, file: draft, writer }))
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

struct Draft<'a> {
    sink: &'a FolderSink,
    path: String,
    key: Option<Hash>,
    file: PathBuf,
    writer: BufWriter<File>,
}

impl OutputFile for Draft<'_> {
    fn write(&mut self, part: Bytes) -> io::Result<()> {
        self.writer.write_all(&part)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        // Closed before it is stamped, since some systems set the time only then.
        drop(self.writer.into_inner()?);
        self.sink.add_draft(self.path, self.key, self.file)
    }
}
