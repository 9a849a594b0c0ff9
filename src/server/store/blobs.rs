//! Putting blobs into the store, and reading plain ones whole. All that is not `async` here blocks.
//!
//! A plain blob is named by the hash of its bytes. A composite one, such as a PDF, is a list of ranges of plain blobs
//! and is named by the hash of that list: the photos in it are neither copied nor hashed again.

use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::TryStreamExt;
use moka::policy::EvictionPolicy;
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row as _};

use super::writer::Row;
use super::{Error, Lease, Result, Store};
use crate::base::content::{Content, Hash, Source};

pub(super) const CHUNK_BYTES: usize = 1 << 20;
/// A larger input goes through a scratch file, and is not kept in memory.
const LARGE_BYTES: usize = 16 << 20;
const MEMORY_BYTES: u64 = 64 << 20;
/// Parts smaller than this are gathered into one blob, since a row of their own would cost more than sharing saves.
const SMALL_PART_BYTES: usize = 8 << 10;

/// Inputs that were uploaded or read lately.
pub(super) type Memory = moka::sync::Cache<Hash, Bytes>;

pub(super) fn memory() -> Memory {
    let weight = |_: &Hash, bytes: &Bytes| bytes.len().clamp(256, LARGE_BYTES) as u32;
    Memory::builder().max_capacity(MEMORY_BYTES).weigher(weight).eviction_policy(EvictionPolicy::lru()).build()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, FromRow)]
pub struct Blob {
    pub hash: Hash,
    pub size: u64,
}

/// A range of a plain blob.
#[derive(Clone, Copy, Debug, Serialize, FromRow)]
pub(super) struct Segment {
    pub part: Hash,
    pub start: u64,
    pub size: u64,
}

impl From<Blob> for Segment {
    fn from(blob: Blob) -> Self {
        Self { part: blob.hash, start: 0, size: blob.size }
    }
}

impl Lease {
    /// Queues a plain blob for writing.
    pub fn put(&self, bytes: Bytes) -> io::Result<Blob> {
        let blob = Blob { hash: Hash::of(&bytes), size: bytes.len() as u64 };
        if self.blobs.add(blob.hash) {
            for (seq, start) in (0..).zip((0..=bytes.len()).step_by(CHUNK_BYTES)) {
                let data = bytes.slice(start..bytes.len().min(start + CHUNK_BYTES));
                self.push(Row::Chunk { blob: blob.hash, seq, data })?;
            }
        }
        Ok(blob)
    }

    /// Puts a file that the pipeline is about to read, and so keeps it in memory too.
    pub(crate) fn put_input(&self, bytes: Bytes) -> io::Result<Content> {
        let blob = self.put(bytes.clone())?;
        self.store.remember(blob.hash, &bytes);
        Ok(self.store.content(blob))
    }

    /// As [`Lease::put_input`], in bounded memory whatever the file's size.
    pub fn put_from(&self, mut reader: impl Read, expected_size: u64) -> io::Result<Content> {
        let mut head = Vec::with_capacity(expected_size.min(LARGE_BYTES as u64) as usize);
        reader.by_ref().take(LARGE_BYTES as u64).read_to_end(&mut head)?;
        if head.len() < LARGE_BYTES {
            return self.put_input(head.into());
        }
        // Chunks are filed under the hash of the whole, which is known only at the end.
        let mut scratch = self.store.scratch_file()?;
        let mut hasher = blake3::Hasher::new();
        while !head.is_empty() {
            hasher.update(&head);
            scratch.write_all(&head)?;
            head = next_chunk(&mut reader)?;
        }
        let blob = Blob { hash: hasher.finalize().into(), size: hasher.count() };
        if self.blobs.add(blob.hash) {
            scratch.rewind()?;
            for seq in 0..=(blob.size / CHUNK_BYTES as u64) as i64 {
                self.push(Row::Chunk { blob: blob.hash, seq, data: next_chunk(&mut scratch)?.into() })?;
            }
        }
        Ok(self.store.content(blob))
    }

    pub(crate) fn writer(&self) -> BlobWriter<'_> {
        BlobWriter {
            lease: self,
            segments: Vec::new(),
            small_parts: Vec::new(),
            small_segments: Vec::new(),
            has_excerpts: false,
        }
    }

    fn push(&self, row: Row) -> io::Result<()> {
        self.blobs.check()?;
        self.store.block_on(self.store.0.blob_queue.push(row, self.blobs.clone()))
    }
}

fn next_chunk(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut chunk = Vec::with_capacity(CHUNK_BYTES);
    reader.take(CHUNK_BYTES as u64).read_to_end(&mut chunk)?;
    Ok(chunk)
}

/// Makes a blob from parts, each of which the store keeps once.
pub struct BlobWriter<'a> {
    lease: &'a Lease,
    segments: Vec<Segment>,
    small_parts: Vec<u8>,
    /// The segments that lie in `small_parts`, and wait for its hash.
    small_segments: Vec<usize>,
    /// Whether a segment may be less than its whole blob.
    has_excerpts: bool,
}

impl BlobWriter<'_> {
    pub fn write(&mut self, part: Bytes) -> io::Result<()> {
        if part.len() >= SMALL_PART_BYTES {
            self.segments.push(self.lease.put(part)?.into());
            return Ok(());
        }
        let start = self.small_parts.len() as u64;
        let size = part.len() as u64;
        match self.small_segments.last() {
            Some(&last) if last + 1 == self.segments.len() => self.segments[last].size += size,
            _ => {
                self.small_segments.push(self.segments.len());
                self.segments.push(Segment { part: Hash([0; 32]), start, size });
            }
        }
        self.small_parts.extend_from_slice(&part);
        if self.small_parts.len() + SMALL_PART_BYTES >= CHUNK_BYTES { self.put_small_parts() } else { Ok(()) }
    }

    /// Appends these parts of a file, without reading it if the store has it.
    pub fn include(&mut self, content: &Content, parts: &[Range<usize>]) -> io::Result<()> {
        if !self.lease.blobs.has(&content.hash) {
            self.lease.put(content.read()?)?;
        }
        let segment =
            |part: &Range<usize>| Segment { part: content.hash, start: part.start as u64, size: part.len() as u64 };
        self.segments.extend(parts.iter().map(segment));
        self.has_excerpts = true;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Blob> {
        self.put_small_parts()?;
        match self.segments[..] {
            [] => return self.lease.put(Bytes::new()),
            [only] if !self.has_excerpts => return Ok(Blob { hash: only.part, size: only.size }),
            _ => {}
        }
        // Derived with a context of its own, so that no plain blob can have this name.
        let mut hasher = blake3::Hasher::new_derive_key("deckpress composite blob");
        for Segment { part, start, size } in &self.segments {
            hasher.update(&part.0).update(&start.to_le_bytes()).update(&size.to_le_bytes());
        }
        let size = self.segments.iter().map(|part| part.size).sum();
        let blob = Blob { hash: hasher.finalize().into(), size };
        if self.lease.blobs.add(blob.hash) {
            self.lease.push(Row::Segments { blob: blob.hash, segments: self.segments })?;
        }
        Ok(blob)
    }

    fn put_small_parts(&mut self) -> io::Result<()> {
        if !self.small_segments.is_empty() {
            let blob = self.lease.put(std::mem::take(&mut self.small_parts).into())?;
            for index in self.small_segments.drain(..) {
                self.segments[index].part = blob.hash;
            }
        }
        Ok(())
    }
}

impl Store {
    /// A plain blob as a file for the pipeline. It is readable while a lease holds it or a row refers to it.
    pub(super) fn content(&self, blob: Blob) -> Content {
        Content::new(blob.hash, blob.size, Arc::new(self.clone()))
    }

    fn remember(&self, hash: Hash, bytes: &Bytes) {
        if bytes.len() < LARGE_BYTES {
            self.0.memory.insert(hash, bytes.clone());
        }
    }

    pub(super) async fn read_plain(&self, hash: Hash) -> Result<Bytes> {
        if let Some(bytes) = self.read_committed(hash).await? {
            return Ok(bytes);
        }
        self.0.blob_queue.flush().await?;
        self.read_committed(hash).await?.ok_or_else(|| missing(hash))
    }

    async fn read_committed(&self, hash: Hash) -> Result<Option<Bytes>> {
        let mut chunks =
            sqlx::query("SELECT data FROM chunks WHERE blob = ? ORDER BY seq").bind(hash).fetch(self.readers());
        let mut bytes = Vec::new();
        let mut count = 0;
        while let Some(chunk) = chunks.try_next().await? {
            bytes.extend_from_slice(chunk.try_get(0)?);
            count += 1;
        }
        Ok((bytes.len() < count * CHUNK_BYTES).then(|| bytes.into()))
    }
}

pub(super) fn missing(hash: Hash) -> Error {
    Error::Failed(format!("the store lacks the blob {hash}"))
}

impl Source for Store {
    fn read(&self, hash: &Hash) -> io::Result<Bytes> {
        if let Some(bytes) = self.0.memory.get(hash) {
            return Ok(bytes);
        }
        let bytes = self.block_on(self.read_plain(*hash))?;
        self.remember(*hash, &bytes);
        Ok(bytes)
    }
}
