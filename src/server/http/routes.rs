//! All routes with their layers, and the OpenAPI document that is made from them.

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header::{CACHE_CONTROL, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::middleware::{from_fn_with_state, map_request};
use axum::response::IntoResponse;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;
use utoipa::OpenApi;
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;

use super::access::{self, Audience};
use super::drain::drain_unread_body;
use super::extract::SMALL_BODY_BYTES;
use super::{
    App, Problem, docs, files, hooks, items, jobs, metrics, names, play, problem, projects, render, session, trash,
    versions,
};
use crate::base::diagnostic::{Code, Diagnostic, quoted};

#[derive(OpenApi)]
#[openapi(info(title = "Deckpress"), components(schemas(Problem)))]
struct Api;

/// The API's routes with those of the `pages`, and their description.
pub(super) fn all(pages: OpenApiRouter<App>) -> (Router<App>, openapi::OpenApi) {
    let (routes, api) = OpenApiRouter::with_openapi(Api::openapi())
        .merge(render::router())
        .merge(jobs::router())
        .merge(items::router())
        .merge(projects::router())
        .merge(versions::router())
        .merge(names::router())
        .merge(trash::router())
        .merge(files::router())
        .merge(super::uids::router())
        .merge(hooks::router())
        .merge(play::router())
        .merge(session::router())
        .merge(metrics::router())
        .merge(docs::router())
        .merge(pages)
        .split_for_parts();
    (routes, completed(api))
}

pub(super) fn with_layers(routes: Router<App>, app: &App) -> Router {
    let default = |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    routes
        .fallback(no_route)
        .method_not_allowed_fallback(wrong_method)
        .layer(DefaultBodyLimit::max(SMALL_BODY_BYTES))
        .layer(from_fn_with_state(app.clone(), access::guard))
        .layer(map_request(drain_unread_body))
        .layer(RequestBodyTimeoutLayer::new(app.stall()))
        .layer(CatchPanicLayer::custom(|_| {
            let fault = Diagnostic::new(Code::Internal, "Deckpress itself failed on this request.");
            Problem::new(StatusCode::INTERNAL_SERVER_ERROR, fault).into_response()
        }))
        .layer(from_fn_with_state(app.clone(), metrics::observe))
        .layer(default(X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .layer(default(CACHE_CONTROL, "no-store"))
        .layer(default(REFERRER_POLICY, "same-origin"))
        .with_state(app.clone())
}

async fn no_route(uri: Uri) -> Problem {
    let fault = Diagnostic::new(Code::RouteUnknown, format!("There is nothing at {}.", quoted(uri.path())));
    Problem::not_found(fault.hint("/docs lists the routes."))
}

async fn wrong_method(method: Method, uri: Uri) -> Problem {
    let fault = Diagnostic::new(Code::MethodNotAllowed, format!("{} does not take {method}.", quoted(uri.path())));
    Problem::new(StatusCode::METHOD_NOT_ALLOWED, fault.hint("The Allow header lists what it takes."))
}

/// The routes' own entries, with what they all share filled in.
fn completed(mut api: openapi::OpenApi) -> openapi::OpenApi {
    let components = api.components.get_or_insert_default();
    components.add_security_scheme("key", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    components
        .add_security_scheme("session", SecurityScheme::ApiKey(ApiKey::Cookie(ApiKeyValue::new(session::COOKIE_NAME))));
    let scheme = |name: &str| SecurityRequirement::new(name, [""; 0]);
    let failure = Content::new(Some(Ref::from_schema_name("Problem")));
    let failure = ResponseBuilder::new().description("What went wrong").content(problem::MEDIA_TYPE, failure).build();

    for (path, mut item) in std::mem::take(&mut api.paths.paths) {
        for operation in
            [&mut item.get, &mut item.put, &mut item.post, &mut item.patch, &mut item.delete].into_iter().flatten()
        {
            operation.responses.responses.insert("default".into(), failure.clone().into());
            operation.security.get_or_insert_with(|| match access::audience(&path) {
                Audience::World => vec![SecurityRequirement::default()],
                Audience::Keyless => vec![scheme("key")],
                Audience::Operator => vec![scheme("key"), scheme("session")],
            });
        }
        // OpenAPI has no way to write a parameter that takes the rest of the path.
        api.paths.paths.insert(path.replace("{*", "{"), item);
    }
    api
}
