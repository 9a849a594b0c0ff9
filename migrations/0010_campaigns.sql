-- A row in pins, whose owner is the campaign's id, holds its version of the project and its render.
CREATE TABLE campaigns (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,                   -- the campaign outlives it
    created_at INTEGER NOT NULL
);

-- Members, elements, areas and server rolls, in the order in which they were made.
CREATE TABLE campaign_records (
    seq INTEGER PRIMARY KEY,
    campaign TEXT NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    id TEXT NOT NULL,
    is_live INTEGER NOT NULL,                -- 0 for a spent or voided roll
    body TEXT NOT NULL,                      -- JSON
    UNIQUE (campaign, id)
);
CREATE INDEX live_campaign_records ON campaign_records (campaign) WHERE is_live;

CREATE TABLE campaign_entries (
    campaign TEXT NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    book TEXT NOT NULL,                      -- 'log' or 'ledger'
    id INTEGER NOT NULL,
    audience INTEGER NOT NULL,               -- 0 the confidant alone, 1 also the GMs, 2 everyone
    confidant TEXT NOT NULL,
    body TEXT NOT NULL,                      -- JSON
    PRIMARY KEY (campaign, book, id)
) WITHOUT ROWID;
