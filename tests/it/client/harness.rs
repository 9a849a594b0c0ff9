//! Loopback servers, sessions over them, and the real binary in a folder of its own.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use deckpress::{Cache, Cached, Content, Fetcher, Hash, Monitor, NoCache, Session, Settings};
use tempfile::TempDir;
use tokio::runtime::Runtime;

/// Only a test that is about to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// A server on a free loopback port, which notes each request's path and query.
pub struct Site {
    pub address: SocketAddr,
    seen: Arc<Mutex<Vec<String>>>,
    task: tokio::task::JoinHandle<()>,
}

impl Site {
    pub fn new<R: IntoResponse>(answer: impl Fn(Request) -> R + Clone + Send + Sync + 'static) -> Self {
        Self::waiting(move |request| std::future::ready(answer(request).into_response()))
    }

    pub fn waiting<F>(answer: impl Fn(Request) -> F + Clone + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Response> + Send + 'static,
    {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let seen = Arc::<Mutex<Vec<String>>>::default();
        let log = seen.clone();
        let router = Router::new().fallback(move |request: Request| {
            log.lock().unwrap().push(request.uri().to_string());
            answer(request)
        });
        let serve = async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await.unwrap() };
        Self { address, seen, task: RUNTIME.spawn(serve) }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Settings that let `allowed` through the guard, and that pause only briefly between tries.
pub fn settings(allowed: &[&Site]) -> Settings {
    let mut settings = Settings::default();
    settings.fetch.allow_hosts = allowed.iter().map(|site| site.address.to_string()).collect();
    settings.fetch.retry_milliseconds = 1;
    settings
}

pub fn fetcher(settings: &Settings) -> Fetcher {
    Fetcher::new(&settings.fetch, &settings.google, &settings.limits)
}

pub fn session(settings: &Settings) -> Session {
    session_with(settings, Arc::new(NoCache), Arc::default())
}

pub fn session_with(settings: &Settings, cache: Arc<dyn Cache>, monitor: Arc<Monitor>) -> Session {
    let _inside = RUNTIME.enter();
    fetcher(settings).remote(cache, monitor)
}

#[derive(Default)]
pub struct MemoryCache(Mutex<HashMap<Hash, Cached>>);

impl Cache for MemoryCache {
    fn get(&self, key: &Hash) -> io::Result<Option<Cached>> {
        Ok(self.0.lock().unwrap().get(key).cloned())
    }

    fn keep(&self, key: &Hash, validator: &str, bytes: Bytes) -> io::Result<Content> {
        let content = Content::in_memory(bytes);
        self.0.lock().unwrap().insert(*key, Cached { validator: validator.into(), content: content.clone() });
        Ok(content)
    }
}

/// A temporary folder in which the binary runs.
pub struct Desk {
    folder: TempDir,
    pub environment: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self { folder: TempDir::new().unwrap(), environment: Vec::new() };
        files.iter().for_each(|(path, text)| desk.write(path, text));
        desk
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    pub fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(path)).unwrap()
    }

    /// The files under a folder that are not hidden, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let top = self.path(folder);
        let files = walkdir::WalkDir::new(&top).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let paths = files.map(|file| file.path().strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/"));
        let mut paths: Vec<String> = paths.filter(|path| !path.starts_with('.')).collect();
        paths.sort();
        paths
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deckpress"));
        command.args(line.split_whitespace()).current_dir(self.folder.path()).envs(self.environment.clone());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, Some(0), "{line}\n{}", ran.err);
        ran.out
    }

    /// The standard error of a command that must fail.
    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, Some(1), "{line}\n{}{}", ran.out, ran.err);
        ran.err
    }

    pub fn start(&self, line: &str) -> Running {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = self.command(line);
        let child = command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Running { child, lines }
    }

    /// Starts `deckpress serve` on a free port, and gives its URL.
    pub fn serve(&self, flags: &str) -> (Running, String) {
        let server = self.start(&format!("serve --listen 127.0.0.1:0 {flags}"));
        let line = server.line_with("http://127.0.0.1:");
        let port: String =
            line.split("http://127.0.0.1:").nth(1).unwrap().chars().take_while(char::is_ascii_digit).collect();
        (server, format!("http://127.0.0.1:{port}"))
    }
}

/// A command that runs until it is dropped.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    /// The next line of either output that holds `text`.
    #[track_caller]
    pub fn line_with(&self, text: &str) -> String {
        let mut passed = Vec::new();
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            if line.contains(text) {
                return line;
            }
            passed.push(line);
        }
        panic!("no line with {text:?} in {passed:#?}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// The words in a PDF as poppler reads them, sorted.
pub fn pdf_words(pdf: &[u8]) -> Vec<String> {
    let text = String::from_utf8(crate::support::poppler("pdftotext", &[], pdf)).unwrap();
    let mut words: Vec<String> = text.split_whitespace().map(Into::into).collect();
    words.sort();
    words
}

/// A small, quick deck with a PNG for each name. `root` adds properties, each followed by a comma.
pub fn template(root: &str) -> String {
    format!(
        r#"{{ {root}
  "OutputDPI": 30, "Output": "{{{{Name}}}}",
  "Children": [
    {{ "Type": "Text", "Source": "{{{{Name}}}} {{{{Rules=}}}}" }}
  ]
}}"#
    )
}
