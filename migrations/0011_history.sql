-- What a project is known by, whatever it is called. In the trash its name is ~ and a secret, which no route can give.
ALTER TABLE projects ADD COLUMN id TEXT;
UPDATE projects SET id = lower(hex(randomblob(16)));
CREATE UNIQUE INDEX projects_by_id ON projects (id);

-- A file is in each revision from `since` up to, but not with, `until`. So a save adds a row for each changed file only.
CREATE TABLE file_history (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    until INTEGER NOT NULL DEFAULT 9223372036854775807,
    path TEXT NOT NULL,
    since INTEGER NOT NULL,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (project_id, until, path)
) WITHOUT ROWID;
CREATE INDEX file_history_by_since ON file_history (project_id, since);

INSERT INTO file_history (project_id, path, since, hash, size)
SELECT id, path, revision, hash, size FROM project_files JOIN projects ON name = project;
DROP TABLE project_files;

CREATE VIEW project_files AS
SELECT name AS project, path, hash, size FROM projects JOIN file_history ON project_id = id
WHERE until = 9223372036854775807;

-- A revision of the files, with the linked sheets as they were. They are ordered by revision, and then by seq.
-- SQL cannot work out a hash, so the server gives older projects their first version when it opens the store.
CREATE TABLE versions (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    hash TEXT NOT NULL,                      -- of the revision's paths and hashes
    at INTEGER NOT NULL,
    label TEXT,
    is_played INTEGER NOT NULL DEFAULT 0,
    sheets TEXT NOT NULL DEFAULT '{}',       -- JSON: the hash and size of each copy of a linked sheet, by path
    cells TEXT,                              -- the hash of the cells that its last full render read
    uids TEXT                                -- the blob of ids.json after that render
);
CREATE INDEX versions_in_order ON versions (project_id, revision);

-- The seq of the version that a job rendered, once it has succeeded.
ALTER TABLE jobs ADD COLUMN project_version INTEGER;

ALTER TABLE campaigns ADD COLUMN project_id TEXT;
UPDATE campaigns SET project_id =
    (SELECT id FROM projects WHERE name = campaigns.project AND created_at <= campaigns.created_at);

-- A sheet goes on calling the webhook under the name that it was given.
CREATE TABLE former_names (
    name TEXT NOT NULL,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    PRIMARY KEY (name, project_id)
) WITHOUT ROWID;

CREATE TABLE trash (
    id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    deleted_at INTEGER NOT NULL
) WITHOUT ROWID;

-- Jobs go to the trash with their project, but for those that a campaign plays with.
CREATE VIEW shown_jobs AS
SELECT * FROM jobs WHERE project IS NULL OR project NOT GLOB '~*' OR id IN (SELECT job FROM pins);
