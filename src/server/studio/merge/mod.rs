//! Two people's changes to one file, put together.
//!
//! `base` is the file that both started from, `theirs` what is stored now, and `mine` what is being saved. A part that
//! only one of them changed is taken from that one. A part that they changed in different ways is a [`Clash`].

pub mod cell;
mod json;
mod layout;
mod lines;
mod order;

use axum::extract::State;
use serde::{Deserialize, Serialize};

use super::Result;
use crate::server::http::App;
use crate::server::http::extract::Json;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Texts {
    base: String,
    mine: String,
    theirs: String,
    /// Whose value stays, for each clash of an earlier answer to the same texts.
    #[serde(default)]
    choices: Vec<Whose>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Whose {
    Mine,
    Theirs,
}

#[derive(Serialize)]
pub struct Merged {
    /// None until every clash has its choice.
    text: Option<String>,
    clashes: Vec<Clash>,
}

/// A value is none where that person removed it.
#[derive(Serialize)]
pub struct Clash {
    pub place: String,
    pub mine: Option<String>,
    pub theirs: Option<String>,
}

/// The clashes that a merge has met, and the choices that were made for them.
struct Clashes<'a> {
    met: Vec<Clash>,
    choices: &'a [Whose],
}

impl Clashes<'_> {
    /// Notes a clash, and gives the one of the two that was chosen.
    fn settle<T>(&mut self, clash: Clash, mine: T, theirs: T) -> T {
        let choice = self.choices.get(self.met.len());
        self.met.push(clash);
        match choice {
            Some(Whose::Mine) => mine,
            Some(Whose::Theirs) | None => theirs,
        }
    }
}

/// The outcome, unless both changed it in different ways.
fn agreed<T: PartialEq>(base: T, mine: T, theirs: T) -> Option<T> {
    if mine == base || mine == theirs { Some(theirs) } else { (theirs == base).then_some(mine) }
}

/// Stores nothing. JSON is merged by element and property, and any other text by line.
pub async fn merge_texts(State(app): State<App>, Json(texts): Json<Texts>) -> Result<Json<Merged>> {
    let merged = app.jobs.compute(move |_| {
        let Texts { base, mine, theirs, choices } = texts;
        let mut clashes = Clashes { met: Vec::new(), choices: &choices };
        let text = json::merge(&base, &mine, &theirs, &mut clashes).unwrap_or_else(|| {
            clashes.met.clear();
            lines::merge(&base, &mine, &theirs, &|line| format!("Line {line}"), &mut clashes)
        });
        Merged { text: (clashes.met.len() <= choices.len()).then_some(text), clashes: clashes.met }
    });
    Ok(Json(merged.await?))
}
