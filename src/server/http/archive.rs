//! A job's outputs or a project as one zip, made while it is sent.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use super::download::Client;
use crate::base::panics::lock;
use crate::server::jobs::Export;
use crate::server::store::Download;

const UIDS_FILE: &str = "ids.json";
const NO_UIDS: &[u8] = b"{\"items\": {}}\n";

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

struct Archive {
    zip: ZipWriter<StreamWriter<Unsent>>,
    unsent: Unsent,
    client: Client,
}

impl Unsent {
    async fn send(&self, client: &Client) -> io::Result<()> {
        let bytes = std::mem::take(&mut *lock(&self.0));
        client.send(bytes.into()).await
    }
}

impl Archive {
    fn new(client: Client) -> Self {
        let unsent = Unsent::default();
        Self { zip: ZipWriter::new_stream(unsent.clone()), unsent, client }
    }

    fn start_file(&mut self, path: &str, size: u64) -> io::Result<()> {
        // Pictures and PDFs are compressed already.
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        Ok(self.zip.start_file(path, options.large_file(size >= u64::from(u32::MAX)))?)
    }

    async fn add(&mut self, path: &str, mut download: Download) -> io::Result<()> {
        self.start_file(path, download.blob.size)?;
        while let Some(bytes) = download.next().await? {
            self.zip.write_all(&bytes)?;
            self.unsent.send(&self.client).await?;
        }
        Ok(())
    }

    async fn finish(self) -> io::Result<()> {
        self.zip.finish()?;
        self.unsent.send(&self.client).await
    }
}

pub(super) async fn write_outputs(files: Vec<(String, Download)>, client: Client) -> io::Result<()> {
    let mut archive = Archive::new(client);
    for (path, download) in files {
        archive.add(&path, download).await?;
    }
    archive.finish().await
}

pub(super) async fn write_project(Export { mut files, uids }: Export, client: Client) -> io::Result<()> {
    let mut archive = Archive::new(client);
    if let Some(uids) = uids {
        files.project.insert(UIDS_FILE.into(), uids);
    }
    // With no file at the top, an upload would take the project's only folder for a wrapping, and drop it.
    if files.project.files().all(|(path, _)| path.contains('/')) {
        archive.start_file(UIDS_FILE, NO_UIDS.len() as u64)?;
        archive.zip.write_all(NO_UIDS)?;
    }
    for (path, content) in files.project.files() {
        archive.add(path, files.lease.download(content)).await?;
    }
    archive.finish().await
}
