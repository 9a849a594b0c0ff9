//! Who is signed in. A session is a random token that stands for the API key until it is ended or expires.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::base::content::Hash;
use crate::base::panics::lock;
use crate::server::store::{self, Store};

pub const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);

/// All open sessions are in memory too, so that a request costs no query.
pub struct Sessions {
    store: Store,
    open: Mutex<HashMap<Hash, Session>>,
}

#[derive(Clone)]
pub struct Session {
    expires_at: i64,
    signed_out: CancellationToken,
}

impl Session {
    fn until(expires_at: i64) -> Self {
        Self { expires_at, signed_out: CancellationToken::new() }
    }

    fn time_left(&self) -> Duration {
        Duration::from_millis(u64::try_from(self.expires_at - store::now()).unwrap_or(0))
    }

    /// Waits until it is signed out or has expired.
    pub async fn ended(self) {
        self.signed_out.run_until_cancelled(tokio::time::sleep(self.time_left())).await;
    }
}

impl Sessions {
    pub async fn load(store: Store) -> store::Result<Self> {
        let open = store.sessions().await?.into_iter().map(|(id, expires_at)| (id, Session::until(expires_at)));
        Ok(Self { open: Mutex::new(open.collect()), store })
    }

    /// Gives the new session's token.
    pub async fn start(&self, key: &str) -> store::Result<String> {
        let token = Hash(rand::random()).to_string();
        let id = id_of(&token, key);
        let expires_at = store::now() + LIFETIME.as_millis() as i64;
        self.store.add_session(id, expires_at).await?;
        let mut open = lock(&self.open);
        open.retain(|_, session| !session.time_left().is_zero());
        open.insert(id, Session::until(expires_at));
        Ok(token)
    }

    pub fn find(&self, token: &str, key: &str) -> Option<Session> {
        lock(&self.open).get(&id_of(token, key)).filter(|session| !session.time_left().is_zero()).cloned()
    }

    /// On an error the session stays open, and ending it can be tried again.
    pub async fn end(&self, token: &str, key: &str) -> store::Result<()> {
        let id = id_of(token, key);
        if !lock(&self.open).contains_key(&id) {
            return Ok(());
        }
        self.store.remove_session(id).await?;
        if let Some(session) = lock(&self.open).remove(&id) {
            session.signed_out.cancel();
        }
        Ok(())
    }
}

/// The key is part of it, so a new key ends every session.
fn id_of(token: &str, key: &str) -> Hash {
    Hash::of_parts([token, key])
}
