-- Hashes are BLAKE3 in hex. Times are milliseconds since 1970.

-- A plain blob is its chunks in order. Only the last is shorter than 1 MiB, so a reader can tell that it has them all.
CREATE TABLE chunks (
    blob TEXT NOT NULL,
    seq INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (blob, seq)
);

-- A composite blob is ranges of plain blobs in order.
CREATE TABLE segments (
    blob TEXT NOT NULL,
    seq INTEGER NOT NULL,
    part TEXT NOT NULL,
    start INTEGER NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (blob, seq)
) WITHOUT ROWID;

-- An immutable set of input files, named by the hash of its paths and hashes.
CREATE TABLE version_files (
    version TEXT NOT NULL,
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (version, path)
) WITHOUT ROWID;

CREATE TABLE projects (
    name TEXT PRIMARY KEY,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,     -- rises with each change of its files
    uids TEXT,                               -- the blob of ids.json
    salt TEXT NOT NULL,                      -- makes the addresses of its published files unguessable
    webhook_secret TEXT,
    poll_seconds INTEGER,
    poll_revision INTEGER NOT NULL DEFAULT 0, -- the revision that poll_seconds was read from
    sources TEXT                             -- the hash of the cells that its latest render read
);

CREATE TABLE project_files (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (project, path)
) WITHOUT ROWID;

CREATE TABLE jobs (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    project TEXT REFERENCES projects ON DELETE SET NULL,
    cause TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'queued',
    accepted INTEGER NOT NULL,               -- 0 while its upload is still on the way to disk
    request TEXT NOT NULL,                   -- JSON
    is_full INTEGER NOT NULL,
    version TEXT,                            -- NULL: it reads its project when it starts
    idempotency_key TEXT UNIQUE,
    fingerprint TEXT,
    attempts INTEGER NOT NULL DEFAULT 0,
    not_before INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    started_at INTEGER,
    finished_at INTEGER,
    done INTEGER NOT NULL DEFAULT 0,
    total INTEGER NOT NULL DEFAULT 0,
    pieces TEXT,                             -- blob
    catalog TEXT,                            -- blob
    callback_status TEXT,
    callback_attempts INTEGER NOT NULL DEFAULT 0,
    callback_due INTEGER NOT NULL DEFAULT 0,
    callback_error TEXT,
    stats TEXT NOT NULL,                     -- JSON
    diagnostics TEXT NOT NULL DEFAULT '[]'   -- JSON
);
CREATE INDEX jobs_by_status ON jobs (status, project);
CREATE INDEX jobs_by_project ON jobs (project);
CREATE INDEX jobs_with_callback ON jobs (callback_due) WHERE callback_status = 'pending';

CREATE TABLE outputs (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL,
    key TEXT,
    PRIMARY KEY (job, path)
) WITHOUT ROWID;

-- The output that each key gave. A row keeps nothing alive: it goes when its blob does.
CREATE TABLE reusable (
    key TEXT PRIMARY KEY,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX reusable_by_hash ON reusable (hash);

CREATE TABLE snapshots (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    PRIMARY KEY (project, name)
) WITHOUT ROWID;

CREATE TABLE published (
    name TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE hook_calls (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    id TEXT NOT NULL,
    job TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (project, id)
) WITHOUT ROWID;

-- Files from the network, kept so that the next run only asks whether they have changed.
CREATE TABLE fetched (
    key TEXT PRIMARY KEY,
    validator TEXT NOT NULL,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL,
    at INTEGER NOT NULL
) WITHOUT ROWID;

-- A version and a job that something else, such as a campaign, depends on.
CREATE TABLE pins (
    owner TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    job TEXT REFERENCES jobs (id)
) WITHOUT ROWID;

-- Each project's newest successful full render.
CREATE VIEW latest_jobs AS
SELECT name AS project,
       (SELECT id FROM jobs INDEXED BY jobs_by_project
        WHERE project = name AND status = 'succeeded' AND is_full ORDER BY seq DESC LIMIT 1) AS job
FROM projects;
