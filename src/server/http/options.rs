//! The query of a route whose options can repeat. An option that the route does not take is an error.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use utoipa::openapi::path::{Parameter, ParameterIn};
use utoipa::{IntoParams, PartialSchema};

use super::{App, Problem, Result};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::{Limits, within};
use crate::base::remote::is_url;
use crate::pipeline::{Options, name_and_value};

/// Options that are read from a query, and described in the API by the same table.
pub(super) trait FromQuery: Sized {
    fn described() -> Vec<Described>;

    fn read(query: &Pairs, limits: &Limits) -> Result<Self, Diagnostic>;
}

/// An option's name, kind and meaning.
pub(super) type Described = (&'static str, Kind, &'static str);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Texts,
    Number,
    Count,
    Flag,
}

/// Extracts a `T`, and stands for its options in `params(…)`.
pub(super) struct Params<T>(pub T);

impl<T: FromQuery> FromRequestParts<App> for Params<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let query = parts.uri.query().unwrap_or_default();
        let pairs = Pairs(url::form_urlencoded::parse(query.as_bytes()).into_owned().collect());
        let described = T::described();
        for (name, _) in &pairs.0 {
            let Some((_, kind, _)) = described.iter().find(|(known, ..)| known == name) else {
                let fault = invalid(format!("This route has no option {}.", quoted(name)));
                return Err(Problem::bad_request(fault.suggest(name, described.iter().map(|(known, ..)| known))));
            };
            if *kind != Kind::Texts && pairs.all(name).nth(1).is_some() {
                return Err(Problem::bad_request(invalid(format!("The option {name} is given more than once."))));
            }
        }
        T::read(&pairs, &app.settings.limits).map(Self).map_err(Problem::bad_request)
    }
}

impl<T: FromQuery> IntoParams for Params<T> {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let parameter = |(name, kind, meaning): Described| {
            let schema = match kind {
                Kind::Text => String::schema(),
                Kind::Texts => Vec::<String>::schema(),
                Kind::Number => f64::schema(),
                Kind::Count => u32::schema(),
                Kind::Flag => bool::schema(),
            };
            Parameter::builder()
                .name(name)
                .parameter_in(ParameterIn::Query)
                .description(Some(meaning))
                .schema(Some(schema))
                .build()
        };
        T::described().into_iter().map(parameter).collect()
    }
}

pub(super) struct Pairs(Vec<(String, String)>);

impl Pairs {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(given, _)| given == name).map(|(_, value)| value.as_str())
    }

    /// Each value of an option that can also be a list with commas.
    pub fn listed(&self, name: &str) -> impl Iterator<Item = &str> {
        self.all(name).flat_map(|list| list.split(',')).map(str::trim).filter(|one| !one.is_empty())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.all(name).next().map(str::to_owned)
    }

    pub fn number<N: FromStr>(
        &self,
        name: &str,
        allowed: impl Fn(&N) -> bool,
        wanted: impl Display,
    ) -> Result<Option<N>, Diagnostic> {
        let parse = |typed: &str| typed.trim().parse().ok().filter(&allowed).ok_or_else(|| wrong(name, typed, &wanted));
        self.all(name).next().map(parse).transpose()
    }

    /// The value that goes with the word given, in any letter case.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>, Diagnostic> {
        let choose = |typed: &str| {
            let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(typed.trim()));
            let words = choices.iter().map(|(word, _)| word);
            found.map(|&(_, value)| value).ok_or_else(|| wrong(name, typed, "known").suggest(typed, words))
        };
        self.all(name).next().map(choose).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool, Diagnostic> {
        match self.all(name).next() {
            Some("" | "1") => Ok(true),
            Some("0") | None => Ok(false),
            Some(_) => Ok(self.choice(name, &[("true", true), ("false", false)])? == Some(true)),
        }
    }

    pub fn named_values(&self, name: &str) -> Result<Vec<(String, String)>, Diagnostic> {
        self.all(name).map(name_and_value).collect()
    }

    /// The `limit` of a paged list.
    pub fn limit(&self, usual: u32, most: u32) -> Result<u32, Diagnostic> {
        let limit = self.number("limit", |limit| (1..=most).contains(limit), format_args!("a number from 1 to {most}"));
        Ok(limit?.unwrap_or(usual))
    }
}

pub(super) fn invalid(message: String) -> Diagnostic {
    Diagnostic::new(Code::OptionInvalid, message)
}

fn wrong(name: &str, typed: &str, wanted: impl Display) -> Diagnostic {
    invalid(format!("The option {name} is {}, which is not {wanted}.", quoted(typed)))
}

/// Which version of a project is meant.
pub(super) struct AtVersion(pub Option<String>);

impl FromQuery for AtVersion {
    fn described() -> Vec<Described> {
        vec![("version", Kind::Text, "The id of a version, in place of the project as it is now.")]
    }

    fn read(query: &Pairs, _: &Limits) -> Result<Self, Diagnostic> {
        Ok(Self(query.text("version")))
    }
}

/// How long to hold an answer for its job to end.
pub(super) struct Wait(pub Option<Duration>);

impl FromQuery for Wait {
    fn described() -> Vec<Described> {
        vec![("wait", Kind::Number, "Seconds to hold the answer until the job ends (200) or they run out (202).")]
    }

    fn read(query: &Pairs, limits: &Limits) -> Result<Self, Diagnostic> {
        let seconds =
            query.number("wait", |seconds: &f64| seconds.is_finite() && *seconds >= 0.0, "a number of seconds")?;
        within(seconds.unwrap_or_default().ceil() as u64, "wait_seconds", limits.wait_seconds, "seconds to wait")?;
        Ok(Self(seconds.map(Duration::from_secs_f64)))
    }
}

impl FromQuery for Options {
    fn described() -> Vec<Described> {
        vec![
            ("outputs", Kind::Texts, "What to make, such as `png,pdf`. `items.json` is always written."),
            ("filter", Kind::Texts, "`Column:Value`. Narrows the template's `Filter`."),
            ("deck", Kind::Texts, "Only this deck."),
            ("edition", Kind::Text, "Only this one of the `Variants`."),
            ("dpi", Kind::Number, "In place of the template's `OutputDPI`."),
            ("paper", Kind::Text, "In place of the template's paper, such as `Letter`."),
            ("const", Kind::Texts, "`Name:Value`, in place of that constant."),
            ("strict", Kind::Flag, "Warnings count as errors."),
            ("base_url", Kind::Text, "Where you will upload the images of a tabletop export."),
        ]
    }

    fn read(query: &Pairs, _: &Limits) -> Result<Self, Diagnostic> {
        let base_url = query.text("base_url");
        if let Some(typed) = base_url.as_deref().filter(|typed| !is_url(typed)) {
            return Err(wrong("base_url", typed, "a web address"));
        }
        Ok(Self {
            outputs: query.listed("outputs").map(str::parse).collect::<Result<_, _>>()?,
            filter: query.named_values("filter")?,
            decks: query.all("deck").map(str::to_owned).collect(),
            edition: query.text("edition"),
            dpi: query.number("dpi", |dpi: &f64| dpi.is_finite() && *dpi > 0.0, "a number above 0")?,
            paper: query.text("paper"),
            constants: query.named_values("const")?,
            strict: query.flag("strict")?,
            base_url,
        })
    }
}
