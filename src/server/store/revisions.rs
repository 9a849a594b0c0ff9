//! Changing a project's files. Every change goes through [`Store::revise`], which makes its version.

use sqlx::types::Json;
use sqlx::{FromRow, SqliteConnection};

use super::{Blob, Condition, Files, Refusal, Result, Store, Transaction, new_id, now};
use crate::base::content::{Content, Hash};
use crate::base::project::Project;

/// The `until` of a file that is in the newest revision.
const PRESENT: i64 = i64::MAX;

/// A project as a transaction finds it.
#[derive(FromRow)]
pub(super) struct Head {
    pub id: String,
    /// 0 until it has its first files.
    pub revision: i64,
    pub hash: Hash,
}

pub enum FileChange {
    Done {
        existed: bool,
    },
    /// The file was not as the caller expected, and is as it was.
    Refused,
    ProjectUnknown,
}

impl Head {
    pub async fn find(tx: &mut Transaction, name: &str) -> Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT id, projects.revision, hash FROM projects
             JOIN versions ON project_id = id AND versions.revision = projects.revision WHERE name = ? LIMIT 1",
        );
        Ok(query.bind(name).fetch_optional(&mut **tx).await?)
    }

    pub async fn of(tx: &mut Transaction, name: &str) -> Result<Self> {
        Ok(Self::find(tx, name).await?.ok_or_else(|| Refusal::ProjectUnknown(name.into()))?)
    }

    /// A new project, which is whole when it has been revised.
    pub async fn create(tx: &mut Transaction, name: &str) -> Result<Self> {
        let id = new_id();
        let insert = sqlx::query(
            "INSERT INTO projects (id, name, created_at, updated_at, salt, revision) VALUES (?1, ?2, ?3, ?3, ?4, 0)",
        );
        insert.bind(&id).bind(name).bind(now()).bind(new_id()).execute(&mut **tx).await?;
        Ok(Self { id, revision: 0, hash: Project::default().hash() })
    }
}

impl Store {
    /// Takes the writer, if the project is there and meets the condition.
    pub(super) async fn write_project(&self, name: &str, condition: &Condition) -> Result<(Transaction, Head)> {
        let mut tx = self.write().await?;
        let head = Head::of(&mut tx, name).await?;
        condition.require(name, Some(head.hash))?;
        Ok((tx, head))
    }

    /// Creates a project or replaces its files. True if it is new.
    pub async fn save_project(
        &self,
        name: &str,
        files: &Files,
        poll_seconds: Option<u64>,
        condition: &Condition,
    ) -> Result<bool> {
        files.lease.flush().await?;
        let mut tx = self.write().await?;
        let found = Head::find(&mut tx, name).await?;
        condition.require(name, found.as_ref().map(|head| head.hash))?;
        let is_new = found.is_none();
        let head = match found {
            Some(head) => head,
            None => Head::create(&mut tx, name).await?,
        };
        let old = self.revision(&mut tx, &head.id, head.revision).await?;
        self.revise(&mut tx, &head, &old, &files.project).await?;
        let update = sqlx::query("UPDATE projects SET poll_seconds = ?, poll_revision = revision WHERE id = ?");
        update.bind(poll_seconds.map(|seconds| seconds as i64)).bind(&head.id).execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(is_new)
    }

    /// False if the name is taken.
    pub(crate) async fn create_project(&self, name: &str, files: &Files, poll_seconds: Option<u64>) -> Result<bool> {
        match self.save_project(name, files, poll_seconds, &Condition::absent()).await {
            Err(super::Error::Refused(Refusal::Changed(_))) => Ok(false),
            saved => saved,
        }
    }

    /// Writes one file, whose lease has been flushed, or with no `content` removes it. `expected` judges the hash that
    /// it has now.
    pub(crate) async fn change_file(
        &self,
        project: &str,
        path: &str,
        content: Option<&Content>,
        expected: impl FnOnce(Option<Hash>) -> bool,
    ) -> Result<FileChange> {
        let mut tx = self.write().await?;
        let Some(head) = Head::find(&mut tx, project).await? else { return Ok(FileChange::ProjectUnknown) };
        let old = self.revision(&mut tx, &head.id, head.revision).await?;
        let old_hash = old.get(path).map(|content| content.hash);
        if !expected(old_hash) {
            return Ok(FileChange::Refused);
        }
        self.revise(&mut tx, &head, &old, &with_file(&old, path, content)).await?;
        tx.commit().await?;
        Ok(FileChange::Done { existed: old_hash.is_some() })
    }

    /// The files of a revision. No lease holds them.
    pub(super) async fn revision(&self, db: &mut SqliteConnection, project_id: &str, revision: i64) -> Result<Project> {
        // As one value, because each row would cross between threads on its own.
        let query = sqlx::query_scalar(
            "SELECT json_group_array(json_array(path, hash, size)) FROM file_history
             WHERE project_id = ?1 AND until > ?2 AND +since <= ?2",
        );
        let Json(rows): Json<Vec<(String, Hash, u64)>> = query.bind(project_id).bind(revision).fetch_one(db).await?;
        Ok(rows.into_iter().map(|(path, hash, size)| (path, self.content(Blob { hash, size }))).collect())
    }

    /// Takes the project from its `old` files to `new` ones, and makes a version unless they are the same. That version
    /// has the linked sheets of the one before, until a render reads them.
    pub(super) async fn revise(&self, tx: &mut Transaction, head: &Head, old: &Project, new: &Project) -> Result<()> {
        let hash = new.hash();
        if hash == head.hash && head.revision > 0 {
            return Ok(());
        }
        let revision = head.revision + 1;
        let retire = sqlx::query(
            "UPDATE file_history SET until = ?
             WHERE project_id = ? AND until = ? AND path IN (SELECT value ->> 0 FROM json_each(?))",
        );
        retire.bind(revision).bind(&head.id).bind(PRESENT).bind(Json(not_in(old, new))).execute(&mut **tx).await?;
        let add = sqlx::query(
            "INSERT INTO file_history (project_id, since, path, hash, size)
             SELECT ?, ?, value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)",
        );
        add.bind(&head.id).bind(revision).bind(Json(not_in(new, old))).execute(&mut **tx).await?;
        let record = sqlx::query(
            "INSERT INTO versions (project_id, revision, at, hash, sheets, cells)
             SELECT ?1, ?2, ?3, ?4, coalesce(sheets, '{}'), cells FROM (SELECT 1) LEFT JOIN (
                 SELECT sheets, cells FROM versions WHERE project_id = ?1 ORDER BY revision DESC, seq DESC LIMIT 1);
             UPDATE projects SET revision = ?2, updated_at = ?3 WHERE id = ?1",
        );
        record.bind(&head.id).bind(revision).bind(now()).bind(hash).execute(&mut **tx).await?;
        Ok(())
    }

    /// Gives each project from before there were versions its present files as its first.
    pub(super) async fn begin_histories(&self) -> Result<()> {
        let query =
            sqlx::query_as("SELECT id, revision FROM projects WHERE id NOT IN (SELECT project_id FROM versions)");
        let projects: Vec<(String, i64)> = query.fetch_all(self.readers()).await?;
        for (id, revision) in projects {
            let mut tx = self.write().await?;
            let hash = self.revision(&mut tx, &id, revision).await?.hash();
            sqlx::query(
                "INSERT INTO versions (project_id, revision, hash, at, is_played)
                 SELECT id, revision, ?2, updated_at, ?2 IN (
                     SELECT version FROM pins JOIN campaigns ON owner = campaigns.id WHERE project_id = ?1)
                 FROM projects WHERE id = ?1;
                 UPDATE jobs SET project_version = (SELECT seq FROM versions WHERE project_id = ?1)
                 WHERE project = (SELECT name FROM projects WHERE id = ?1) AND coalesce(version, ?2) = ?2
                   AND status = 'succeeded'",
            )
            .bind(&id)
            .bind(hash)
            .execute(&mut *tx)
            .await?;
            tx.commit().await?;
        }
        Ok(())
    }
}

/// `files` with this content at `path`, or with nothing there.
pub(super) fn with_file(files: &Project, path: &str, content: Option<&Content>) -> Project {
    let others = files.entries().filter(|(other, _)| *other != path);
    let all = others.chain(content.map(|content| (path, content)));
    all.map(|(path, content)| (path.to_owned(), content.clone())).collect()
}

/// The path, hash and size of each of `files` that `others` lacks, or has with another content.
fn not_in<'a>(files: &'a Project, others: &Project) -> Vec<(&'a str, Hash, u64)> {
    let own = files.entries().filter(|(path, file)| others.get(path).is_none_or(|other| other.hash != file.hash));
    own.map(|(path, file)| (path, file.hash, file.size)).collect()
}
