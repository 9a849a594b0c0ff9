//! Root keys that the page has controls for, such as those of `Pdf`.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Writes, refuse_new_errors, revise};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::json;
use crate::base::project::{Project, extension, stem};
use crate::design::template::{DECK_SUFFIX, SHARED_FILE, is_deck};
use crate::fetch::saved::Freshness;
use crate::pipeline::Build;
use crate::server::http::App;
use crate::server::http::extract::{Json, Path};
use crate::server::studio::Result;
use crate::server::studio::edit::{Edit, edited};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    pointer: String,
    /// None removes the key.
    value: Option<Value>,
    /// The one template that gets it. Without this, it holds for the whole project.
    template: Option<String>,
    /// It answers a diagnostic. Mending one error may bring the next to light, which is no reason to refuse it.
    #[serde(default)]
    is_cure: bool,
}

pub async fn write_setting(
    State(app): State<App>,
    Path(name): Path<String>,
    Json(setting): Json<Setting>,
) -> Result<StatusCode> {
    revise(&app, &name, Freshness::LastRead, move |build| Ok((plan(build, setting)?, ()))).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn plan(build: Build<'_>, Setting { pointer, value, template, is_cure }: Setting) -> Result<Writes, Diagnostics> {
    let key = [(pointer.as_str(), value)];
    let writes = match template {
        Some(template) => vec![with_keys(build.project, &template, &key)?],
        None => {
            let files = files_for_all(build, &pointer)?;
            files.iter().map(|file| with_keys(build.project, file, &key)).collect::<Result<_, _>>()?
        }
    };
    if !is_cure {
        refuse_new_errors(build, &writes)?;
    }
    Ok(writes)
}

/// The file that all decks read, and each template that has the key and would overrule that.
fn files_for_all(build: Build<'_>, pointer: &str) -> Result<Vec<String>, Diagnostic> {
    let project = build.project;
    let templates: Vec<&str> = project.files().map(|(path, _)| path).filter(|path| is_deck(path)).collect();
    let decks = build.templates().map_or(templates.len(), |known| known.decks.len());
    let home = match (project.find(SHARED_FILE, "")?, &templates[..]) {
        (Some(shared), _) => shared,
        (None, [only]) if decks == 1 => only,
        (None, _) => SHARED_FILE,
    };
    let mut files = vec![home.to_owned()];
    for template in templates.into_iter().filter(|template| *template != home) {
        let (_, without) = with_keys(project, template, &[(pointer, None)])?;
        if without != project.read(template)? {
            files.push(template.to_owned());
        }
    }
    Ok(files)
}

/// A template with these pointers set, or removed where they have no value. A deck that is only a drawing beside its
/// sheet gets a template.
pub(super) fn with_keys(
    project: &Project,
    file: &str,
    keys: &[(&str, Option<Value>)],
) -> Result<(String, bytes::Bytes), Diagnostic> {
    let (path, text) = if extension(file) == "svg" {
        let drawn = json!({"SvgFile": file, "SheetFile": format!("{}.csv", stem(file))});
        (format!("{}{DECK_SUFFIX}", stem(file)), format!("{drawn:#}\n"))
    } else if file == SHARED_FILE && project.get(file).is_none() {
        (file.to_owned(), "{}\n".to_owned())
    } else {
        let bytes = project.read(file)?;
        json::parse(&bytes, file)?;
        (file.to_owned(), String::from_utf8_lossy(&bytes).into_owned())
    };
    let edits = keys.iter().map(|(pointer, value)| match value.clone() {
        Some(value) => Edit::Set { pointer: (*pointer).to_owned(), value },
        None => Edit::Remove { pointer: (*pointer).to_owned() },
    });
    let text = edited(&path, text, edits)?;
    Ok((path, text.into()))
}
