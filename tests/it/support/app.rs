//! A real server on loopback, with a store of its own.

use deckpress::store::Store;
use deckpress::{Server, Settings};
use reqwest::Method;
use serde_json::Value;
use tempfile::TempDir;

use super::Call;

pub struct TestApp {
    /// With no slash at the end. A restart changes it.
    pub url: String,
    /// What the next restart uses.
    pub settings: Settings,
    server: Option<Server>,
    client: reqwest::Client,
    _data: TempDir,
}

impl TestApp {
    pub async fn start() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let (mut settings, data) = (Settings::default(), TempDir::new().unwrap());
        settings.server.listen.set_port(0);
        settings.store.data = data.path().to_owned();
        change(&mut settings);
        let client = deckpress::client_builder().no_proxy().build().unwrap();
        let mut app = Self { url: String::new(), settings, server: None, client, _data: data };
        app.restart().await;
        app
    }

    pub async fn stop(&mut self) {
        if let Some(server) = self.server.take() {
            server.stop().await.unwrap();
        }
    }

    pub async fn restart(&mut self) {
        self.stop().await;
        let server =
            self.server.insert(Server::start(self.settings.clone(), deckpress::studio_router()).await.unwrap());
        self.url = server.url();
    }

    pub fn store(&self) -> &Store {
        &self.server.as_ref().unwrap().app.store
    }

    /// No call sends the API key by itself.
    pub fn call(&self, method: Method, path: &str) -> Call {
        Call(self.client.request(method, format!("{}{path}", self.url)))
    }

    pub fn get(&self, path: &str) -> Call {
        self.call(Method::GET, path)
    }

    pub fn post(&self, path: &str) -> Call {
        self.call(Method::POST, path)
    }

    pub fn put(&self, path: &str) -> Call {
        self.call(Method::PUT, path)
    }

    pub fn delete(&self, path: &str) -> Call {
        self.call(Method::DELETE, path)
    }

    /// Stores a project, which must be sound.
    pub async fn put_project<P: AsRef<str>, B: AsRef<[u8]>>(
        &self,
        name: &str,
        files: impl IntoIterator<Item = (P, B)>,
    ) {
        let reply = self.as_operator(self.put(&format!("/projects/{name}"))).zip(files).await;
        assert!(matches!(reply.status, 200 | 201), "{}", reply.text());
    }

    /// Renders a stored project with these options, and gives the job, which must succeed.
    pub async fn render_project(&self, name: &str, options: &str) -> Value {
        self.as_operator(self.post(&format!("/projects/{name}/render?wait=120&{options}"))).await.succeeded()
    }

    fn as_operator(&self, call: Call) -> Call {
        self.settings.server.api_key.get().into_iter().fold(call, Call::bearer)
    }
}
