//! Questions about a job's items.

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::{Json, Path, Query};
use super::options::{Described, FromQuery, Kind, Pairs, Params};
use super::{App, Result};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::data::items::{Accepts, Catalog, Changes, ItemFilter, ItemPage, Match, Record};

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_items))
        .routes(routes!(list_accepted))
        .routes(routes!(resolve_name))
        .routes(routes!(list_changes))
}

/// An answer can hold 100,000 items, so it is also turned into text away from the runtime's threads.
async fn ask<T: Serialize>(
    app: &App,
    job: &str,
    question: impl FnOnce(&Catalog) -> T + Send + 'static,
) -> Result<Response> {
    let catalog = app.jobs.catalog(job).await?;
    let json =
        app.jobs.compute(move |_| serde_json::to_vec(&question(&catalog))).await?.map_err(std::io::Error::from)?;
    Ok(([(CONTENT_TYPE, "application/json")], json).into_response())
}

struct ItemQuery {
    filter: ItemFilter,
    offset: usize,
    limit: u32,
}

impl FromQuery for ItemQuery {
    fn described() -> Vec<Described> {
        vec![
            ("type", Kind::Texts, "Any of these types."),
            ("role", Kind::Texts, "Any of these roles."),
            ("tag", Kind::Texts, "All of these tags."),
            ("property", Kind::Texts, "`name:value`, such as `suit:hearts`. Values of one name combine with or."),
            ("offset", Kind::Count, "How many matches to skip."),
            ("limit", Kind::Count, "How many: 500 unless given, and at most 10000."),
        ]
    }

    fn read(query: &Pairs, _: &Limits) -> Result<Self, Diagnostic> {
        let [types, roles, tags] = ["type", "role", "tag"].map(|name| query.listed(name).map(str::to_owned).collect());
        Ok(Self {
            filter: ItemFilter { types, roles, tags, properties: query.named_values("property")? },
            offset: query.number("offset", |_| true, "a count")?.unwrap_or(0),
            limit: query.limit(500, 10_000)?,
        })
    }
}

/// List a job's items
#[utoipa::path(get, path = "/jobs/{id}/items", tag = "Items", params(("id" = String, Path), Params<ItemQuery>),
    responses((status = 200, description = "A page of the items that match", body = ItemPage)))]
async fn list_items(
    State(app): State<App>,
    Path(id): Path<String>,
    Params(query): Params<ItemQuery>,
) -> Result<Response> {
    ask(&app, &id, move |catalog| catalog.filter(&query.filter, query.offset, query.limit as usize)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AcceptsQuestion {
    /// Left out, it restricts nothing.
    #[serde(default)]
    accepts: Accepts,
}

#[derive(Serialize, ToSchema)]
struct AcceptedItems {
    items: Vec<Record>,
}

/// List the items that an area would accept
#[utoipa::path(post, path = "/jobs/{id}/accepts", tag = "Items",
    params(("id" = String, Path)), request_body = AcceptsQuestion,
    responses((status = 200, description = "Those that it accepts", body = AcceptedItems)))]
async fn list_accepted(
    State(app): State<App>,
    Path(id): Path<String>,
    Json(area): Json<AcceptsQuestion>,
) -> Result<Response> {
    ask(&app, &id, move |catalog| AcceptedItems { items: catalog.accepted(&area.accepts) }).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct NameQuery {
    /// A uid, id, address or name, or a part of an item's text.
    q: String,
}

#[derive(Serialize, ToSchema)]
struct Matches {
    matches: Vec<Match>,
}

/// Find what a name stands for
#[utoipa::path(get, path = "/jobs/{id}/resolve", tag = "Items", params(("id" = String, Path), NameQuery),
    responses((status = 200, description = "Items, decks and groups", body = Matches)))]
async fn resolve_name(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(query): Query<NameQuery>,
) -> Result<Response> {
    ask(&app, &id, move |catalog| Matches { matches: catalog.resolve(&query.q) }).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct SinceQuery {
    /// A job's id, or a snapshot of this job's project.
    since: String,
}

/// List what has changed since an earlier render
#[utoipa::path(get, path = "/jobs/{id}/changes", tag = "Items", params(("id" = String, Path), SinceQuery),
    responses((status = 200, description = "The items, with the cells that differ", body = Changes)))]
async fn list_changes(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(query): Query<SinceQuery>,
) -> Result<Response> {
    let earlier = app.jobs.earlier_catalog(&id, &query.since).await?;
    ask(&app, &id, move |catalog| catalog.changes(&earlier)).await
}
