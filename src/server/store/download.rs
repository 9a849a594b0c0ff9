//! Reading any blob a chunk at a time.

use std::collections::VecDeque;
use std::ops::Range;

use bytes::Bytes;

use super::blobs::{CHUNK_BYTES, Segment, missing};
use super::{Blob, Lease, Result};
use crate::base::content::{Content, Hash};

/// A blob that stays in the store until it has been read.
pub struct Download {
    pub blob: Blob,
    lease: Lease,
    wanted: Range<u64>,
    /// What lies from `position` on. Looked up at the first read.
    segments: Option<VecDeque<Segment>>,
    position: u64,
    /// A chunk that was used in part. A composite blob comes back to its chunk of small parts many times.
    kept: Option<((Hash, u64), Bytes)>,
}

impl Lease {
    /// Of a file that this lease holds.
    pub(crate) fn download(&self, content: &Content) -> Download {
        Download::new(self.clone(), Blob { hash: content.hash, size: content.size })
    }
}

impl Download {
    pub(super) fn new(lease: Lease, blob: Blob) -> Self {
        Self { blob, lease, wanted: 0..blob.size, segments: None, position: 0, kept: None }
    }

    /// Reads only these bytes.
    pub fn within(self, wanted: Range<u64>) -> Self {
        Self { wanted, ..self }
    }

    /// The next bytes: at most one chunk.
    pub async fn next(&mut self) -> Result<Option<Bytes>> {
        let readers = self.lease.store.readers();
        let segments = match &mut self.segments {
            Some(segments) => segments,
            unknown => {
                let query = sqlx::query_as("SELECT part, start, size FROM segments WHERE blob = ? ORDER BY seq");
                let found: Vec<Segment> = query.bind(self.blob.hash).fetch_all(readers).await?;
                unknown.insert(if found.is_empty() { [self.blob.into()].into() } else { found.into() })
            }
        };
        while !self.wanted.is_empty() {
            let segment = *segments.front().ok_or_else(|| missing(self.blob.hash))?;
            let inside = self.wanted.start - self.position;
            if inside >= segment.size {
                self.position += segment.size;
                segments.pop_front();
                continue;
            }
            let offset = segment.start + inside;
            let seq = offset / CHUNK_BYTES as u64;
            let address = (segment.part, seq);
            let chunk = match &self.kept {
                Some((kept, chunk)) if *kept == address => chunk.clone(),
                _ => {
                    let query = sqlx::query_scalar("SELECT data FROM chunks WHERE blob = ? AND seq = ?");
                    let query = query.bind(segment.part).bind(seq as i64);
                    let data: Option<Vec<u8>> = query.fetch_optional(readers).await?;
                    data.unwrap_or_default().into()
                }
            };
            let start = (offset % CHUNK_BYTES as u64) as usize;
            let size = (segment.size - inside).min(self.wanted.end - self.wanted.start);
            let end = (start as u64 + size).min(chunk.len() as u64) as usize;
            if end <= start {
                return Err(missing(segment.part));
            }
            if end < chunk.len() {
                self.kept = Some((address, chunk.clone()));
            }
            self.wanted.start += (end - start) as u64;
            return Ok(Some(chunk.slice(start..end)));
        }
        Ok(None)
    }
}
