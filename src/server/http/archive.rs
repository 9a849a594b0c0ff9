//! A job's outputs as one zip, made while it is sent.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::download::Client;
use crate::base::panics::lock;
use crate::server::store::Download;

/// What the zip writer has written and the client has not been sent yet.
#[derive(Clone, Default)]
struct Unsent(Arc<Mutex<Vec<u8>>>);

impl Write for Unsent {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Unsent {
    async fn send(&self, client: &Client) -> io::Result<()> {
        let bytes = std::mem::take(&mut *lock(&self.0));
        client.send(bytes.into()).await
    }
}

pub(super) async fn write(files: Vec<(String, Download)>, client: Client) -> io::Result<()> {
    let unsent = Unsent::default();
    let mut zip = ZipWriter::new_stream(unsent.clone());
    for (path, mut download) in files {
        // PNGs and PDFs are compressed already.
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(path, options.large_file(download.blob.size >= u64::from(u32::MAX)))?;
        while let Some(bytes) = download.next().await? {
            zip.write_all(&bytes)?;
            unsent.send(&client).await?;
        }
    }
    zip.finish()?;
    unsent.send(&client).await
}
