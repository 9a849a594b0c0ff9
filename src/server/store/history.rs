//! A project's versions: listing, labelling, reading and restoring them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use sqlx::types::Json;
use sqlx::{FromRow, SqliteConnection};
use utoipa::ToSchema;

use super::revisions::with_file;
use super::{Blob, Condition, Files, Lease, Refusal, Result, Store, Time};
use crate::base::content::{Content, Hash};
use crate::fetch::saved;

/// The copies of linked sheets, by path.
pub type Sheets = BTreeMap<String, Blob>;

/// It is also the version's place in the history, so a page can start below one that has been thinned out.
#[derive(Clone, Copy, Debug, FromRow)]
pub struct VersionId {
    revision: i64,
    seq: i64,
}

impl VersionId {
    pub const ABOVE_ALL: Self = Self { revision: i64::MAX, seq: 0 };
}

impl fmt::Display for VersionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.revision, self.seq)
    }
}

impl FromStr for VersionId {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        let parse =
            |(revision, seq): (&str, &str)| Some(Self { revision: revision.parse().ok()?, seq: seq.parse().ok()? });
        typed.split_once('-').and_then(parse).ok_or_else(|| Refusal::VersionUnknown(typed.into()))
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Version {
    pub id: String,
    pub at: Time,
    pub label: Option<String>,
    /// Against the version before it, ordered by path.
    pub changes: Vec<ChangedFile>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct ChangedFile {
    pub path: String,
    pub change: ChangeKind,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Changed,
    Removed,
}

#[derive(FromRow)]
struct VersionRow {
    #[sqlx(flatten)]
    id: VersionId,
    project_id: String,
    at: Time,
    label: Option<String>,
    #[sqlx(json)]
    sheets: Sheets,
}

impl Store {
    /// The id of the version that a job rendered.
    pub(crate) async fn version_of_job(&self, job: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar(
            "SELECT revision || '-' || versions.seq FROM versions JOIN jobs ON project_version = versions.seq
             WHERE jobs.id = ?",
        );
        Ok(query.bind(job).fetch_optional(self.readers()).await?)
    }

    /// Newest first, from just below `before`. Also says whether there are more.
    pub(crate) async fn versions(&self, project: &str, before: VersionId, most: u32) -> Result<(Vec<Version>, bool)> {
        let mut view = self.readers().begin().await?;
        let rows = rows_below(&mut view, project, before, most + 1).await?;
        let mut versions = Vec::new();
        for (index, row) in rows.iter().enumerate().take(most as usize) {
            versions.push(describe(&mut view, row, rows.get(index + 1)).await?);
        }
        Ok((versions, rows.len() > most as usize))
    }

    /// `None` for the first.
    pub(crate) async fn version_before(&self, project: &str, id: VersionId) -> Result<Option<VersionId>> {
        let mut view = self.readers().begin().await?;
        row(&mut view, project, id).await?;
        Ok(rows_below(&mut view, project, id, 1).await?.pop().map(|row| row.id))
    }

    pub(crate) async fn newest_version(&self, project: &str) -> Result<VersionId> {
        let mut reader = self.readers().acquire().await?;
        let newest = rows_below(&mut reader, project, VersionId::ABOVE_ALL, 1).await?.pop();
        Ok(newest.ok_or_else(|| Refusal::ProjectUnknown(project.into()))?.id)
    }

    pub(crate) async fn label_version(
        &self,
        project: &str,
        id: VersionId,
        label: Option<String>,
        condition: &Condition,
    ) -> Result<Version> {
        let (mut tx, _) = self.write_project(project, condition).await?;
        let row = VersionRow { label, ..row(&mut tx, project, id).await? };
        let update = sqlx::query("UPDATE versions SET label = ? WHERE seq = ?");
        update.bind(&row.label).bind(id.seq).execute(&mut *tx).await?;
        let before = rows_below(&mut tx, project, id, 1).await?.pop();
        let version = describe(&mut tx, &row, before.as_ref()).await?;
        tx.commit().await?;
        Ok(version)
    }

    /// Makes a version's files, or the one at `path`, the present ones. For one file, the condition may name that file's
    /// hash as well as the project's.
    pub(crate) async fn restore_version(
        &self,
        project: &str,
        id: VersionId,
        path: Option<&str>,
        condition: &Condition,
    ) -> Result<()> {
        let (mut tx, head) = self.write_project(project, &Condition::default()).await?;
        row(&mut tx, project, id).await?;
        let present = self.revision(&mut tx, &head.id, head.revision).await?;
        let mut restored = self.revision(&mut tx, &head.id, id.revision).await?;
        if let Some(path) = path {
            let content = restored.get(path).ok_or_else(|| Refusal::NotInVersion(path.into()))?;
            let file_hash = present.get(path).map(|file| file.hash);
            condition.require_part(path, &[head.hash, file_hash.unwrap_or(head.hash)], file_hash.is_some())?;
            restored = with_file(&present, path, Some(content));
        } else {
            condition.require(project, Some(head.hash))?;
        }
        self.revise(&mut tx, &head, &present, &restored).await?;
        Ok(tx.commit().await?)
    }
}

impl Lease {
    /// A version's files with the copies of its linked sheets. With `is_frozen`, those are read in place of their links.
    pub(crate) async fn version_files(&self, project: &str, id: VersionId, is_frozen: bool) -> Result<Files> {
        let _no_deletion = self.store.0.pins.gate.read().await;
        let mut view = self.store.readers().begin().await?;
        let row = row(&mut view, project, id).await?;
        let mut files = self.store.revision(&mut view, &row.project_id, id.revision).await?;
        // A project that was made from an archive may have copies among its own files, and be rendered from those.
        let reads_own_copies = files.get(saved::MARKER).is_some();
        for (path, blob) in row.sheets {
            let is_overruled = reads_own_copies && files.get(&path).is_some();
            if !is_overruled && (is_frozen || path != saved::MARKER) {
                files.insert(path, self.store.content(blob));
            }
        }
        for (_, content) in files.entries() {
            self.blobs.add(content.hash);
        }
        Ok(Files { project: files, lease: self.clone() })
    }

    /// The `ids.json` that knows a version's items best: that of its own render, else of the next, else the project's.
    pub(crate) async fn version_uids(&self, project: &str, id: VersionId) -> Result<Option<Content>> {
        let query = sqlx::query_as(
            "SELECT blob AS hash, sum(length(data)) AS size FROM chunks WHERE blob = (
                 SELECT coalesce((SELECT uids FROM versions
                                  WHERE project_id = id AND (revision, seq) >= (?2, ?3) AND uids NOT NULL
                                  ORDER BY revision, seq LIMIT 1), uids)
                 FROM projects WHERE name = ?1)
             GROUP BY blob",
        );
        let query = query.bind(project).bind(id.revision).bind(id.seq).fetch_all(self.store.readers());
        Ok(self.hold(query, |blob: &Blob| blob.hash).await?.pop().map(|blob| self.store.content(blob)))
    }
}

async fn row(db: &mut SqliteConnection, project: &str, id: VersionId) -> Result<VersionRow> {
    let query = sqlx::query_as(
        "SELECT * FROM versions WHERE project_id = (SELECT id FROM projects WHERE name = ?) AND revision = ? AND seq = ?",
    );
    let row = query.bind(project).bind(id.revision).bind(id.seq).fetch_optional(db).await?;
    Ok(row.ok_or_else(|| Refusal::VersionUnknown(id.to_string()))?)
}

async fn rows_below(db: &mut SqliteConnection, project: &str, id: VersionId, most: u32) -> Result<Vec<VersionRow>> {
    let query = sqlx::query_as(
        "SELECT * FROM versions WHERE project_id = (SELECT id FROM projects WHERE name = ?) AND (revision, seq) < (?, ?)
         ORDER BY revision DESC, seq DESC LIMIT ?",
    );
    Ok(query.bind(project).bind(id.revision).bind(id.seq).bind(most).fetch_all(db).await?)
}

/// The changes are worked out when they are asked for, so they stay true when versions in between have gone.
async fn describe(db: &mut SqliteConnection, row: &VersionRow, before: Option<&VersionRow>) -> Result<Version> {
    type Hashes = Json<BTreeMap<String, Hash>>;
    let query = sqlx::query_as(
        "SELECT (SELECT json_group_object(path, hash) FROM file_history
                 WHERE project_id = ?1 AND until > ?2 AND until <= ?3 AND +since <= ?2),
                (SELECT json_group_object(path, hash) FROM file_history INDEXED BY file_history_by_since
                 WHERE project_id = ?1 AND since > ?2 AND since <= ?3 AND until > ?3)",
    );
    let query = query.bind(&row.project_id).bind(before.map_or(0, |before| before.id.revision)).bind(row.id.revision);
    let (Json(mut old), Json(mut new)): (Hashes, Hashes) = query.fetch_one(db).await?;
    for (hashes, version) in [(&mut old, before), (&mut new, Some(row))] {
        for (path, blob) in version.iter().flat_map(|version| &version.sheets).filter(|(path, _)| saved::is_rows(path))
        {
            hashes.entry(path.clone()).or_insert(blob.hash);
        }
    }
    let change_of = |path: &String| {
        let change = match (old.get(path), new.get(path)) {
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            (old, new) if old == new => return None,
            _ => ChangeKind::Changed,
        };
        Some(ChangedFile { path: path.clone(), change })
    };
    let paths: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let changes = paths.into_iter().filter_map(change_of).collect();
    Ok(Version { id: row.id.to_string(), at: row.at, label: row.label.clone(), changes })
}
