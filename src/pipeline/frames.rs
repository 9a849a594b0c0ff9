//! Draws a player's Frame with the card engine.

use std::io;
use std::sync::{Mutex, PoisonError};

use bytes::Bytes;

use super::check::Dropped;
use super::{Build, Options, Past, Pick};
use crate::base::cache::Caches;
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::limits::Limits;
use crate::base::output::{Monitor, OutputFile, OutputKind, Sink};
use crate::base::panics::lock;
use crate::base::remote::Offline;
use crate::play::frame::FrameView;

/// The height of the face on which the content is measured.
const TALLEST_MM: f64 = 2000.0;
const SHORTEST_MM: f64 = 10.0;

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Png,
    /// One page of the Frame's own size.
    Pdf,
}

pub fn draw(
    frame: &FrameView,
    format: Format,
    limits: &Limits,
    caches: &Caches,
    monitor: &Monitor,
) -> Result<Bytes, Diagnostics> {
    let options = Options { outputs: vec![OutputKind::Pdf], ..Options::default() };
    let tallest = frame.project(TALLEST_MM);
    let measuring = Build { project: &tallest, options: &options, limits, caches, remote: &Offline, monitor };
    let project = frame.project(content_height_mm(measuring)?);
    let build = Build { project: &project, ..measuring };
    match format {
        Format::Png => Ok(build.preview(&Pick::default())?.png),
        Format::Pdf => {
            let sink = PdfSink::default();
            build.render(&Past::default(), &sink)?;
            Ok(sink.0.into_inner().unwrap_or_else(PoisonError::into_inner).into())
        }
    }
}

/// The first child of a Frame's Root is as tall as what it holds.
fn content_height_mm(build: Build<'_>) -> Result<f64, Diagnostics> {
    let placed = build.lay_out_pick(&Pick::default())?.elements;
    let content = placed.iter().find(|element| element.pointer == "/Children/0");
    let height_mm = content.map_or(TALLEST_MM, |content| content.box_mm.height.ceil().max(SHORTEST_MM));
    if height_mm >= TALLEST_MM {
        let fault = Diagnostic::new(Code::LimitExceeded, format!("The Frame is more than {TALLEST_MM} mm tall."));
        return Err(fault.hint("Split it into several Frames.").into());
    }
    Ok(height_mm)
}

/// Keeps the PDF of a render, and drops its other files.
#[derive(Default)]
struct PdfSink(Mutex<Vec<u8>>);

impl Sink for PdfSink {
    fn reuse(&self, _: &str, _: &Hash) -> io::Result<bool> {
        Ok(false)
    }

    fn create(&self, path: &str, _: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        Ok(if path == "print.pdf" { Box::new(self) } else { Box::new(Dropped) })
    }
}

impl OutputFile for &PdfSink {
    fn write(&mut self, part: Bytes) -> io::Result<()> {
        lock(&self.0).extend(part);
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}
