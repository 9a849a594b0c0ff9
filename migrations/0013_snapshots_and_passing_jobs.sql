-- All of a snapshot's cards, where its job drew only some. NULL: they are the job's own pieces.
ALTER TABLE snapshots ADD COLUMN merged BLOB;
CREATE INDEX snapshots_by_job ON snapshots (job);

-- 1 for a render that only keeps its project's latest render current, and that nobody was promised.
ALTER TABLE jobs ADD COLUMN is_passing INTEGER NOT NULL DEFAULT 0;

-- The passing jobs that a newer render has replaced. Open pages get a second to move on from the last of them.
CREATE VIEW replaced_jobs AS
SELECT seq FROM jobs AS old
WHERE is_passing AND finished_at NOT NULL AND (
    SELECT count(*) > 1 OR min(finished_at) < (unixepoch('subsec') - 1) * 1000
    FROM jobs INDEXED BY jobs_by_project
    WHERE project = old.project AND seq > old.seq AND status = 'succeeded' AND is_full);
