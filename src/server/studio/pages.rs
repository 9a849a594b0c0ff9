//! The HTML around each view. It holds nothing but what the address says, so it needs no key.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};

use super::{Result, assets};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::server::http::extract::Path;
use crate::server::http::{App, Problem, is_operator};
use crate::server::jobs::check_name;

/// Trusted Types turn any attempt to treat a string as HTML or script into an error.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data: blob:; connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// A project's views: the word in the address, which also names its script's folder, and the label.
const VIEWS: [(&str, &str); 9] = [
    ("gallery", "Gallery"),
    ("decks", "Decks"),
    ("editor", "Editor"),
    ("data", "Data"),
    ("files", "Files"),
    ("history", "History"),
    ("print", "Print"),
    ("connect", "Connect"),
    ("campaigns", "Table"),
];

pub async fn show_home(State(app): State<App>, headers: HeaderMap) -> Response {
    guarded(&app, &headers, Page { view: "home", title: "Projects".into(), project: None })
}

pub async fn show_gallery(app: State<App>, Path(name): Path<String>, headers: HeaderMap) -> Result<Response> {
    show_view(app, Path((name, "gallery".into())), headers).await
}

pub async fn show_view(
    State(app): State<App>,
    Path((name, view)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Response> {
    check_name("project", &name).map_err(Problem::not_found)?;
    let (view, label) = VIEWS.into_iter().find(|(word, _)| *word == view).ok_or_else(|| {
        let fault = Diagnostic::new(Code::RouteUnknown, format!("The studio has no view {}.", quoted(&view)));
        Problem::not_found(fault.suggest(&view, VIEWS.map(|(word, _)| word)))
    })?;
    Ok(guarded(&app, &headers, Page { view, title: format!("{label} · {name}"), project: Some(&name) }))
}

/// A player has no key. Their token is in the link's fragment, which a browser does not send.
pub async fn show_table() -> Response {
    Page { view: "table", title: "Table".into(), project: None }.respond(false)
}

fn guarded(app: &App, headers: &HeaderMap, page: Page<'_>) -> Response {
    if is_operator(app, headers) {
        page.respond(app.settings.server.api_key.get().is_some())
    } else {
        Page { view: "signin", title: "Sign in".into(), project: None }.respond(false)
    }
}

struct Page<'a> {
    view: &'static str,
    title: String,
    project: Option<&'a str>,
}

impl Page<'_> {
    fn respond(&self, is_signed_in: bool) -> Response {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    title { (self.title) " · Deckpress" }
                    link rel="icon" href=(assets::url("logo.svg"));
                    @for sheet in ["base", "parts", "import", self.view] {
                        link rel="stylesheet" href=(assets::url(&format!("css/{sheet}.css")));
                    }
                    script type="module" src=(assets::url(&format!("js/{}/main.js", self.view))) {}
                }
                body data-view=(self.view) data-project=[self.project] {
                    (self.header(is_signed_in))
                    main #view { noscript { p.empty { "The studio needs JavaScript." } } }
                    div #toasts role="status" {}
                }
            }
        };
        ([(CONTENT_SECURITY_POLICY, POLICY)], Html(page.into_string())).into_response()
    }

    fn header(&self, is_signed_in: bool) -> Markup {
        let brand = html! { img src=(assets::url("logo.svg")) alt="" width="26" height="26"; span { "Deckpress" } };
        html! {
            header.top {
                @if self.view == "table" {
                    span.brand { (brand) }
                } @else {
                    a.brand href="/" aria-label="Deckpress: all projects" { (brand) }
                }
                @if let Some(project) = self.project {
                    h1.project { (project) }
                    nav.views aria-label="Views" {
                        @for (view, label) in VIEWS {
                            a href={ "/studio/" (project) "/" (view) }
                                aria-current=[(view == self.view).then_some("page")] { (label) }
                        }
                    }
                }
                div #status {}
                @if is_signed_in { button #sign-out.quiet type="button" { "Sign out" } }
            }
        }
    }
}
