//! A file's bytes, for the readers of libraries that have no other way of being stopped.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use crate::base::output::Monitor;

/// Fails to read once its work is cancelled or out of time.
#[derive(Clone)]
pub struct Source<'a> {
    cursor: Cursor<&'a [u8]>,
    monitor: &'a Monitor,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8], monitor: &'a Monitor) -> Self {
        Self { cursor: Cursor::new(bytes), monitor }
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.cursor.get_ref()
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.monitor.proceed().map_err(|reason| io::Error::other(reason.message))?;
        self.cursor.read(buffer)
    }
}

impl Seek for Source<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor.seek(to)
    }
}
