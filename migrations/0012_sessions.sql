-- Who is signed in. `token` is a hash of the cookie and the API key, so the store gives neither away.
CREATE TABLE sessions (
    token TEXT PRIMARY KEY,
    expires_at INTEGER NOT NULL
) WITHOUT ROWID;
