//! The page's scripts, styles and fonts, embedded in the binary.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::{LazyLock, OnceLock};

use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::read::GzEncoder;
use include_dir::{Dir, include_dir};

use super::Result;
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::server::http::Problem;
use crate::server::http::extract::{Path, header};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/web");
static FONTS: [(&str, &[u8]); 2] = [
    ("fonts/Lato-Regular.ttf", include_bytes!("../../../assets/fonts/Lato-Regular.ttf")),
    ("fonts/Lato-Bold.ttf", include_bytes!("../../../assets/fonts/Lato-Bold.ttf")),
];

struct Asset {
    plain: &'static [u8],
    gzipped: OnceLock<Vec<u8>>,
}

static ASSETS: LazyLock<BTreeMap<String, Asset>> = LazyLock::new(|| {
    let mut files: Vec<_> = FONTS.iter().map(|&(path, bytes)| (path.to_owned(), bytes)).collect();
    let mut folders = vec![&FOLDER];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents())));
    }
    files.into_iter().map(|(path, plain)| (path, Asset { plain, gzipped: OnceLock::new() })).collect()
});

/// It is part of every asset's address, so a browser keeps them for good and never mixes two releases.
static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{:.12}", Hash::of_parts(ASSETS.values().map(|asset| asset.plain))));

pub fn url(path: &str) -> String {
    format!("/assets/{}/{path}", *VERSION)
}

pub async fn send_asset(Path((version, path)): Path<(String, String)>, headers: HeaderMap) -> Result<Response> {
    let absent = || {
        let fault = Diagnostic::new(Code::FileMissing, format!("The page has no file {}.", quoted(&path)));
        Problem::not_found(fault.hint("Reload the page."))
    };
    let asset = ASSETS.get(&path).filter(|_| version == *VERSION).ok_or_else(absent)?;
    let kind = mime_guess::from_path(&path).first_or_octet_stream();
    let about =
        [(CONTENT_TYPE, kind.as_ref()), (CACHE_CONTROL, "max-age=31536000, immutable"), (VARY, "accept-encoding")];
    if !header(&headers, ACCEPT_ENCODING).is_some_and(|accepted| accepted.contains("gzip")) {
        return Ok((about, asset.plain).into_response());
    }
    let gzipped = tokio::task::spawn_blocking(|| asset.gzipped.get_or_init(|| gzip(asset.plain)).as_slice());
    Ok((about, [(CONTENT_ENCODING, "gzip")], gzipped.await.map_err(std::io::Error::from)?).into_response())
}

fn gzip(plain: &[u8]) -> Vec<u8> {
    let mut gzipped = Vec::new();
    GzEncoder::new(plain, Compression::default()).read_to_end(&mut gzipped).expect("memory can be read and written");
    gzipped
}
