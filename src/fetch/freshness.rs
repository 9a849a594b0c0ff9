//! When a file in the cache will do, and when its server must be asked.

use jiff::Timestamp;
use reqwest::StatusCode;
use reqwest::header::{AGE, CACHE_CONTROL, DATE, ETAG, HeaderValue, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};
use url::Url;

use super::saved::Freshness;
use super::session::{Fetched, Session, cache_failed};
use super::transport::{Reply, Request};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;

/// Tags of entries that hold no file: there was none, or its server forbade keeping it.
const ABSENT: &str = "absent";
const NOT_STORED: &str = "not stored";

/// A cache entry's validator. As text, it is the tag, and on a second line the time if there is one.
#[derive(Default)]
struct Validity {
    /// An `ETag`, a date or nothing.
    tag: String,
    /// In seconds since 1970.
    fresh_until: Option<i64>,
}

impl Validity {
    fn parse(text: &str) -> Self {
        let (tag, time) = text.split_once('\n').unwrap_or((text, ""));
        Self { tag: tag.to_owned(), fresh_until: time.parse().ok() }
    }

    fn text(&self) -> String {
        self.fresh_until.map_or_else(|| self.tag.clone(), |time| format!("{}\n{time}", self.tag))
    }

    fn will_do(&self, freshness: Freshness) -> bool {
        match freshness {
            Freshness::LastRead => self.tag != NOT_STORED,
            Freshness::Current => self.fresh_until.is_some_and(|time| Timestamp::now().as_second() < time),
            Freshness::Revalidated => false,
        }
    }

    fn can_be_asked_about(&self) -> bool {
        !matches!(&*self.tag, "" | ABSENT | NOT_STORED)
    }
}

impl Session {
    /// Fetches a file unless the cached copy will do. `judge` sees any other answer, and says if it is the file.
    pub(super) fn revalidate(
        &self,
        mut request: Request,
        freshness: Freshness,
        judge: impl FnOnce(&Reply, &Url) -> Result<bool, Diagnostic>,
    ) -> Fetched {
        let key = Hash::of(request.url.as_str().as_bytes());
        let cached = self.cached(&key)?;
        let known = cached.as_ref().map(|cached| Validity::parse(&cached.validator)).unwrap_or_default();
        if cached.is_some() && known.will_do(freshness) {
            return Ok(cached.filter(|_| known.tag != ABSENT).map(|cached| cached.content));
        }
        if known.can_be_asked_about() {
            // An entity tag ends in a quote, and a date does not.
            let condition = if known.tag.ends_with('"') { IF_NONE_MATCH } else { IF_MODIFIED_SINCE };
            request.headers.extend(HeaderValue::from_str(&known.tag).ok().map(|value| (condition, value)));
        }
        if known.fresh_until.is_some() && freshness == Freshness::Revalidated {
            // A cache on the way would still answer with its own copy.
            request.headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        }
        let reply = self.get(&request)?;
        let fresh_until = fresh_until(&reply);
        match cached {
            Some(cached) if known.can_be_asked_about() && reply.status == StatusCode::NOT_MODIFIED => {
                let validator = Validity { fresh_until, ..known }.text();
                if validator != cached.validator {
                    self.cache.renew(&key, &validator, &cached.content).map_err(cache_failed)?;
                }
                Ok(Some(cached.content))
            }
            _ if !judge(&reply, &request.url)? => self.keep(&key, ABSENT, Default::default()).map(|_| None),
            _ if !has_directive(&reply, "no-store") => {
                self.keep(&key, &Validity { tag: tag(&reply), fresh_until }.text(), reply.body)
            }
            // The studio's previews must not ask Google, so its files are kept for them. No render reuses one.
            _ if request.trusted => self.keep(&key, "", reply.body),
            _ => {
                self.keep(&key, NOT_STORED, Default::default())?;
                self.cache.hold(reply.body).map(Some).map_err(cache_failed)
            }
        }
    }
}

/// The answer's `ETag`, else its `Last-Modified`, unless the file could still change within that same second.
fn tag(reply: &Reply) -> String {
    let modified = reply.header(LAST_MODIFIED).filter(|&modified| Some(modified) != reply.header(DATE));
    reply.header(ETAG).filter(|tag| tag.ends_with('"')).or(modified).unwrap_or_default().to_owned()
}

/// Each directive of `Cache-Control`, with its value.
fn directives(reply: &Reply) -> impl Iterator<Item = (&str, &str)> {
    let lines = reply.headers.get_all(CACHE_CONTROL).into_iter().filter_map(|line| line.to_str().ok());
    let pairs = lines.flat_map(|line| line.split(',')).map(|one| one.split_once('=').unwrap_or((one, "")));
    pairs.map(|(name, value)| (name.trim(), value.trim().trim_matches('"')))
}

fn has_directive(reply: &Reply, wanted: &str) -> bool {
    directives(reply).any(|(name, _)| name.eq_ignore_ascii_case(wanted))
}

/// What is left of `max-age`. It is that of the file, so an address that redirects may lead elsewhere at any time.
fn fresh_until(reply: &Reply) -> Option<i64> {
    if reply.was_redirected || has_directive(reply, "no-cache") || has_directive(reply, "no-store") {
        return None;
    }
    let (_, lifetime) = directives(reply).find(|(name, _)| name.eq_ignore_ascii_case("max-age"))?;
    let age: u32 = reply.header(AGE).map_or(Some(0), |age| age.parse().ok())?;
    let left = lifetime.parse::<u32>().ok()?.saturating_sub(age);
    (left > 0).then(|| Timestamp::now().as_second() + i64::from(left))
}
