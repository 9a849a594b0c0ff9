//! A PDF's objects, written to an output as they come, and the table that finds them again.

use std::io::{self, Write as _};
use std::ops::Range;

use bytes::Bytes;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::{Chunk, Dict, Name, Obj, Ref, Settings};

use crate::base::content::Content;
use crate::base::output::OutputFile;

pub const COMPACT: Settings = Settings { pretty: false };
const END_OF_OBJECT: &[u8] = b"\nendobj\n";
/// Small objects are gathered into parts of about this size. A longer stream is a part of its own.
const PART_BYTES: usize = 16 << 10;
/// A reader unpacks a whole object stream to find one object.
const OBJECTS_IN_A_PACK: usize = 200;

/// The bytes of a stream, already encoded.
pub enum Body<'a> {
    Bytes(Bytes),
    /// These parts of a project's file.
    Input(&'a Content, Vec<Range<usize>>),
}

#[derive(Clone, Copy)]
enum Place {
    Unused,
    Offset(u64),
    Packed { pack: Ref, index: u16 },
}

/// Hands out object numbers.
#[derive(Default)]
pub struct Ids(i32);

impl Ids {
    pub fn fresh(&mut self) -> Ref {
        self.0 += 1;
        Ref::new(self.0)
    }
}

pub struct File<'a> {
    pub ids: Ids,
    output: Box<dyn OutputFile + 'a>,
    /// How many bytes the output has taken.
    flushed: u64,
    pending: Vec<u8>,
    places: Vec<Place>,
    pack: Vec<(Ref, Vec<u8>)>,
}

impl<'a> File<'a> {
    pub fn new(output: Box<dyn OutputFile + 'a>) -> Self {
        let pending = b"%PDF-1.7\n%\xC4\xC5\xC6\xC7\n".to_vec();
        Self { ids: Ids::default(), output, flushed: 0, pending, places: Vec::new(), pack: Vec::new() }
    }

    pub fn object(&mut self, id: Ref, write: impl FnOnce(Obj)) {
        self.open(id, write);
        self.pending.extend(END_OF_OBJECT);
    }

    /// Writes an object compressed among others, where one that is much like its neighbours costs a few bytes.
    pub fn packed(&mut self, id: Ref, write: impl FnOnce(Obj)) -> io::Result<()> {
        let opened = opened(id, write);
        let value = opened.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
        self.pack.push((id, value.to_vec()));
        if self.pack.len() == OBJECTS_IN_A_PACK { self.close_pack() } else { Ok(()) }
    }

    pub fn stream(&mut self, id: Ref, body: Body, describe: impl FnOnce(&mut Dict)) -> io::Result<()> {
        let length = match &body {
            Body::Bytes(bytes) => bytes.len() as u64,
            Body::Input(_, parts) => parts.iter().map(|part| part.len() as u64).sum(),
        };
        let stated = i32::try_from(length).map_err(|_| io::Error::other("a PDF cannot hold an image of 2 GiB"))?;
        self.open(id, |object| describe(object.dict().pair(Name(b"Length"), stated)));
        self.pending.extend(b"\nstream\n");
        match body {
            Body::Bytes(bytes) if bytes.len() < PART_BYTES => self.pending.extend(&bytes),
            large => {
                self.flush()?;
                match large {
                    Body::Bytes(bytes) => self.output.write(bytes)?,
                    Body::Input(content, parts) => self.output.include(content, &parts)?,
                }
                self.flushed += length;
            }
        }
        self.pending.extend(b"\nendstream\nendobj\n");
        if self.pending.len() >= 16 * PART_BYTES { self.flush() } else { Ok(()) }
    }

    /// Writes a stream that [`deflate`] made.
    pub fn deflated(&mut self, id: Ref, bytes: Bytes, describe: impl FnOnce(&mut Dict)) -> io::Result<()> {
        self.stream(id, Body::Bytes(bytes), |dict| describe(dict.pair(Name(b"Filter"), Name(b"FlateDecode"))))
    }

    /// Ends the file with a cross-reference stream.
    pub fn finish(mut self, catalog: Ref, info: Ref) -> io::Result<()> {
        self.close_pack()?;
        let id = self.ids.fresh();
        let start = self.position();
        self.place(id, Place::Offset(start));
        let mut table = Vec::new();
        for place in &self.places {
            let (kind, first, second) = match *place {
                Place::Unused => (0, 0, u16::MAX),
                Place::Offset(offset) => (1, offset, 0),
                Place::Packed { pack, index } => (2, pack.get() as u64, index),
            };
            table.push(kind);
            table.extend(&first.to_be_bytes()[3..]);
            table.extend(second.to_be_bytes());
        }
        self.deflated(id, deflate(&table), |dict| {
            dict.pair(Name(b"Type"), Name(b"XRef")).pair(Name(b"Size"), id.get() + 1);
            dict.pair(Name(b"Root"), catalog).pair(Name(b"Info"), info);
            dict.insert(Name(b"W")).array().items([1, 5, 2]);
        })?;
        write!(self.pending, "startxref\n{start}\n%%EOF\n")?;
        self.flush()?;
        self.output.finish()
    }

    fn close_pack(&mut self) -> io::Result<()> {
        let objects = std::mem::take(&mut self.pack);
        if objects.is_empty() {
            return Ok(());
        }
        let pack = self.ids.fresh();
        let mut index = Vec::new();
        let mut values = Vec::new();
        for (position, (id, value)) in objects.iter().enumerate() {
            self.place(*id, Place::Packed { pack, index: position as u16 });
            write!(index, "{} {} ", id.get(), values.len())?;
            values.extend(value.iter().chain(b"\n"));
        }
        self.deflated(pack, deflate(&[&index[..], &values].concat()), |dict| {
            dict.pair(Name(b"Type"), Name(b"ObjStm"));
            dict.pair(Name(b"N"), objects.len() as i32).pair(Name(b"First"), index.len() as i32);
        })
    }

    fn open(&mut self, id: Ref, write: impl FnOnce(Obj)) {
        self.place(id, Place::Offset(self.position()));
        self.pending.extend(opened(id, write));
    }

    fn place(&mut self, id: Ref, place: Place) {
        let index = id.get() as usize;
        if self.places.len() <= index {
            self.places.resize(index + 1, Place::Unused);
        }
        self.places[index] = place;
    }

    fn position(&self) -> u64 {
        self.flushed + self.pending.len() as u64
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flushed += self.pending.len() as u64;
        self.output.write(std::mem::take(&mut self.pending).into())
    }
}

/// An object's header line and value, without its end.
fn opened(id: Ref, write: impl FnOnce(Obj)) -> Vec<u8> {
    let mut chunk = Chunk::with_settings(COMPACT);
    write(chunk.indirect(id));
    chunk.as_bytes()[..chunk.len() - END_OF_OBJECT.len()].to_vec()
}

pub fn deflate(bytes: &[u8]) -> Bytes {
    let mut encoder = ZlibEncoder::new(Vec::with_capacity(bytes.len() / 2), Compression::new(5));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail").into()
}
