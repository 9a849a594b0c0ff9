//! One request, sent by awaiting it, and its whole answer.

use std::io::{Cursor, Write};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use reqwest::header::HeaderMap;
use reqwest::multipart::{Form, Part};
use serde_json::Value;
use zip::write::SimpleFileOptions;

/// For a streamed answer, send the inner request.
pub struct Call(pub reqwest::RequestBuilder);

impl Call {
    pub fn header(self, name: &str, value: &str) -> Self {
        Self(self.0.header(name, value))
    }

    pub fn bearer(self, token: &str) -> Self {
        Self(self.0.bearer_auth(token))
    }

    pub fn body(self, bytes: impl AsRef<[u8]>) -> Self {
        Self(self.0.body(bytes.as_ref().to_vec()))
    }

    pub fn json(self, value: &Value) -> Self {
        Self(self.0.json(value))
    }

    pub fn zip<P: AsRef<str>, B: AsRef<[u8]>>(self, files: impl IntoIterator<Item = (P, B)>) -> Self {
        self.header("content-type", "application/zip").body(zip(files))
    }

    /// A multipart body. Each part is its name, its filename and its bytes.
    pub fn form<B: AsRef<[u8]>>(self, parts: impl IntoIterator<Item = (&'static str, &'static str, B)>) -> Self {
        let add = |form: Form, (name, path, bytes): (_, _, B)| {
            form.part(name, Part::bytes(bytes.as_ref().to_vec()).file_name(path))
        };
        Self(self.0.multipart(parts.into_iter().fold(Form::new(), add)))
    }
}

impl IntoFuture for Call {
    type Output = Reply;
    type IntoFuture = BoxFuture<'static, Reply>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async {
            let response = self.0.send().await.unwrap();
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            Reply { status, headers, body: response.bytes().await.unwrap() }
        })
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{} is not JSON: {}", self.status, self.text()))
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("no {name} in {self:?}")).to_str().unwrap()
    }

    /// The `code` of a problem document.
    #[track_caller]
    pub fn code(&self) -> String {
        assert_eq!(self.header("content-type"), "application/problem+json", "{} {}", self.status, self.text());
        self.json()["code"].as_str().unwrap().to_owned()
    }

    /// The job in the answer, which must have succeeded.
    #[track_caller]
    pub fn succeeded(&self) -> Value {
        let job = self.json();
        assert_eq!(job["status"], "succeeded", "{job:#}");
        job
    }
}

pub fn zip<P: AsRef<str>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
