-- What each of a project's links gave when it was last asked. The studio works from these.
CREATE TABLE last_read (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    link TEXT NOT NULL,                      -- its kind, and a hash
    is_used INTEGER NOT NULL DEFAULT 0,      -- 0 if only unsaved files or an old version have named it
    note TEXT,                               -- this and the next four are NULL until it has been read
    hash TEXT,
    size INTEGER,
    read_at INTEGER,
    changed_at INTEGER,                      -- when it last gave other bytes
    tried_at INTEGER NOT NULL,
    fault TEXT,                              -- JSON: why that try failed
    PRIMARY KEY (project_id, link)
) WITHOUT ROWID;

-- When something other than a full render or a poll last found a link changed. Earlier renders may be out of date.
ALTER TABLE projects ADD COLUMN reread_at INTEGER;
-- Nothing is known of what the renders so far have read.
UPDATE projects SET reread_at = unixepoch() * 1000;
