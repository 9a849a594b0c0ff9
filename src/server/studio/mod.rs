//! The studio: the pages that a designer opens, and the routes that only they need.
//!
//! The server sends each view as a small HTML shell. Its script, in `assets/web/js`, fills it from the same API that
//! any client uses.

mod assets;
mod cards;
mod cells;
mod changes;
mod compare;
mod decks;
mod edit;
mod events;
mod grid;
mod history;
mod imports;
mod inspect;
mod merge;
mod overview;
mod pages;
mod refresh;
mod rows;
mod splice;
mod thumbnails;

use axum::routing::{delete, get, post};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::server::http::{App, Problem};

type Result<T, E = Problem> = std::result::Result<T, E>;

pub fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(rows::list_rows))
        .routes(routes!(cells::write_cell))
        // The rest serve the page alone and change with it, so they are no part of the API's description.
        .route("/", get(pages::show_home))
        .route("/studio/{name}", get(pages::show_gallery))
        .route("/studio/{name}/{view}", get(pages::show_view))
        .route("/table/{campaign}", get(pages::show_table))
        .route("/assets/{version}/{*path}", get(assets::send_asset))
        .merge(imports::router())
        .merge(grid::router())
        .route("/projects/{name}/decks", get(decks::list_decks))
        .route("/projects/{name}/decks/{deck}", delete(decks::remove_deck))
        .route("/projects/{name}/decks/{deck}/copy", post(decks::copy_deck))
        .route("/projects/{name}/decks/{deck}/rename", post(decks::rename_deck))
        .route("/projects/{name}/overview", get(overview::show_overview))
        .route("/projects/{name}/events", get(events::follow_project))
        .route("/projects/{name}/refresh", post(refresh::refresh_project))
        .route("/projects/{name}/outline", get(inspect::show_outline))
        .route("/projects/{name}/editions", get(inspect::list_editions))
        .route("/projects/{name}/sheets", get(inspect::list_sheets))
        .route("/projects/{name}/tabs", get(inspect::list_tabs))
        .route("/projects/{name}/fonts", get(inspect::list_fonts))
        .route("/projects/{name}/drop", post(changes::store_drop))
        .route("/projects/{name}/trial", post(changes::try_files))
        .route("/projects/{name}/setting", post(changes::settings::write_setting))
        .route("/projects/{name}/link", post(changes::links::link_sheet))
        .route("/projects/{name}/unlink", post(changes::links::unlink_sheet))
        .route("/projects/{name}/usage", get(inspect::show_usage))
        .route("/projects/{name}/first-sheet", get(inspect::show_first_sheet))
        .route("/projects/{name}/thumbnail", get(thumbnails::draw_thumbnail))
        .route("/projects/{name}/versions/{id}/words", get(history::describe_version))
        .route("/projects/{name}/versions/{id}/cards", get(history::list_changed_cards))
        .route("/jobs/{id}/cards", get(cards::list_cards))
        .route("/jobs/{id}/thumbnails/{*path}", get(thumbnails::shrink_output))
        .route("/edits", post(edit::edit_json))
        .route("/merges", post(merge::merge_texts))
}
