//! The build on files in memory, with no server and no network.

use std::collections::BTreeMap;
use std::io;
use std::sync::{LazyLock, Mutex};

use bytes::Bytes;
use deckpress::{
    Build, Caches, Content, Diagnostics, Hash, Limits, Monitor, Offline, Options, Outcome, OutputFile, Past, Project,
    Sink,
};

/// Shared by all tests, as it is by all of a server's jobs.
pub static CACHES: LazyLock<Caches> = LazyLock::new(|| Caches::new(256 << 20));

#[derive(Debug)]
pub struct Rendered {
    pub outcome: Outcome,
    pub files: BTreeMap<String, Bytes>,
}

pub fn project<P: AsRef<str>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Project {
    files
        .into_iter()
        .map(|(path, bytes)| (path.as_ref().to_owned(), Content::in_memory(bytes.as_ref().to_vec())))
        .collect()
}

/// Calls any stage, as in `with_build(&project, &options, |build| build.check(&Default::default(), None))`.
pub fn with_build<T>(project: &Project, options: &Options, call: impl FnOnce(Build<'_>) -> T) -> T {
    let limits = &Limits::default();
    call(Build { project, options, limits, caches: &CACHES, remote: &Offline, monitor: &Monitor::default() })
}

pub fn render(project: &Project, options: &Options) -> Result<Rendered, Diagnostics> {
    render_after(project, options, &Past::default())
}

pub fn render_after(project: &Project, options: &Options, past: &Past) -> Result<Rendered, Diagnostics> {
    let sink = MemorySink::default();
    let outcome = with_build(project, options, |build| build.render(past, &sink))?;
    Ok(Rendered { outcome, files: sink.0.into_inner().unwrap() })
}

#[derive(Default)]
struct MemorySink(Mutex<BTreeMap<String, Bytes>>);

impl Sink for MemorySink {
    fn reuse(&self, _: &str, _: &Hash) -> io::Result<bool> {
        Ok(false)
    }

    fn create(&self, path: &str, _: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        Ok(Box::new(MemoryFile { sink: self, path: path.to_owned(), bytes: Vec::new() }))
    }
}

struct MemoryFile<'a> {
    sink: &'a MemorySink,
    path: String,
    bytes: Vec<u8>,
}

impl OutputFile for MemoryFile<'_> {
    fn write(&mut self, part: Bytes) -> io::Result<()> {
        self.bytes.extend_from_slice(&part);
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        let earlier = self.sink.0.lock().unwrap().insert(self.path.clone(), self.bytes.into());
        assert!(earlier.is_none(), "{} was written twice", self.path);
        Ok(())
    }
}
