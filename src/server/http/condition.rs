//! `If-Match` and `If-None-Match` on a write.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::header::{IF_MATCH, IF_NONE_MATCH};
use axum::http::request::Parts;
use utoipa::openapi::path::{Parameter, ParameterIn};
use utoipa::{IntoParams, PartialSchema};

use crate::server::store::Condition;

impl<S: Sync> FromRequestParts<S> for Condition {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        // A tag that is not text matches nothing. Left out, it would allow everything.
        let tags = |name| {
            let lines = parts.headers.get_all(name).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
            let lines: Vec<_> = lines.collect();
            (!lines.is_empty()).then(|| lines.join(","))
        };
        Ok(Self { one_of: tags(IF_MATCH), none_of: tags(IF_NONE_MATCH) })
    }
}

impl IntoParams for Condition {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let header = |(name, meaning)| {
            let parameter = Parameter::builder().name(name).parameter_in(ParameterIn::Header);
            parameter.description(Some(meaning)).schema(Some(String::schema())).build()
        };
        let headers = [
            ("If-Match", "The `hash` that the project must still have, or for one file that file's. Else 412."),
            ("If-None-Match", "`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412."),
        ];
        headers.map(header).into()
    }
}
