//! A tab's XML without its long stretches of rows that are formatted but empty. They can be a million, and searching
//! their bytes is many times faster than parsing them.

use std::io::{self, BufRead, Read};

use memchr::memmem;

const BLOCK_BYTES: u64 = 64 * 1024;
/// A row that has its number does not depend on those before it.
const ROW: &[u8] = b"<row r=";
const CONTENT: [&[u8]; 4] = [b"<v", b"<is", b"<f", b"</sheetData"];

pub struct WithoutEmptyRows<R> {
    source: R,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that are to be handed on. Those after them start a row whose end has not been read.
    start: usize,
    end: usize,
}

impl<R: Read> WithoutEmptyRows<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), start: 0, end: 0 }
    }
}

impl<R: Read> BufRead for WithoutEmptyRows<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.start == self.end {
            self.buffer.drain(..self.end);
            (self.start, self.end) = (0, 0);
            let count = self.source.by_ref().take(BLOCK_BYTES).read_to_end(&mut self.buffer)?;
            let Some(last_row) = memmem::rfind(&self.buffer, ROW).filter(|&at| at > 0 && count > 0) else {
                self.end = self.buffer.len();
                break;
            };
            self.end = last_row;
            let rows = &self.buffer[..last_row];
            if rows.starts_with(ROW) && CONTENT.iter().all(|tag| memmem::find(rows, tag).is_none()) {
                self.start = last_row;
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }

    fn consume(&mut self, count: usize) {
        self.start += count;
    }
}

impl<R: Read> Read for WithoutEmptyRows<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
