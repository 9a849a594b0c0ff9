//! A request's bytes while they arrive: in the buffers that they came in while memory allows, and the rest on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use tokio::sync::OwnedSemaphorePermit;

use crate::base::panics::lock;
use crate::server::http::App;

/// What a small buffer counts as, since it may keep a larger allocation alive.
const LEAST_BUFFER_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct Spool {
    /// Each with the offset at which it ends.
    buffers: Vec<(u64, Bytes, OwnedSemaphorePermit)>,
    /// All that follows the buffers.
    file: Option<Arc<Mutex<File>>>,
    size: u64,
}

impl Spool {
    pub fn size(&self) -> u64 {
        self.size
    }

    pub async fn push(&mut self, app: &App, bytes: Bytes) -> io::Result<()> {
        self.size += bytes.len() as u64;
        let weight = u32::try_from(bytes.len().max(LEAST_BUFFER_BYTES)).unwrap_or(u32::MAX);
        if self.file.is_none()
            && let Ok(room) = app.upload_memory.clone().try_acquire_many_owned(weight)
        {
            self.buffers.push((self.size, bytes, room));
            return Ok(());
        }
        let file = match &self.file {
            Some(file) => file.clone(),
            None => self.file.insert(Arc::new(Mutex::new(app.store.scratch_file()?))).clone(),
        };
        tokio::task::spawn_blocking(move || lock(&file).write_all(&bytes)).await?
    }

    pub fn reader(&self, range: Range<u64>) -> Reader<'_> {
        Reader { spool: self, position: range.start, end: range.end }
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<usize> {
        match (self.buffers.get(self.buffers.partition_point(|(end, ..)| *end <= offset)), &self.file) {
            (Some((end, bytes, _)), _) => (&bytes[bytes.len() - (end - offset) as usize..]).read(into),
            (None, Some(file)) => {
                let mut file = lock(file);
                file.seek(SeekFrom::Start(offset - self.buffers.last().map_or(0, |(end, ..)| *end)))?;
                file.read(into)
            }
            (None, None) => Ok(0),
        }
    }
}

/// Each clone has a position of its own, so that several threads can unzip at once. It blocks.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    spool: &'a Spool,
    position: u64,
    end: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let wanted = self.end.saturating_sub(self.position).min(into.len() as u64) as usize;
        let read = if wanted == 0 { 0 } else { self.spool.read_at(self.position, &mut into[..wanted])? };
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(delta) => self.end.checked_add_signed(delta),
            SeekFrom::Current(delta) => self.position.checked_add_signed(delta),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
