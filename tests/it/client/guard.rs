//! The guard, against servers that these tests start. Other addresses are only classified, in `src/fetch/guard.rs`.

use axum::http::{HeaderMap, StatusCode};
use axum::response::Redirect;
use deckpress::{Link, Remote};

use super::harness::{Desk, RUNTIME, Site, assert_has, fetcher, session, settings, template};

fn redirecting_to(url: String) -> Site {
    Site::new(move |_| Redirect::temporary(&url))
}

#[test]
fn a_loopback_server_is_not_reached_by_its_address_or_by_its_name() {
    let inner = Site::new(|_| "secret");
    for host in ["127.0.0.1", "127.1", "2130706433", "[::ffff:127.0.0.1]", "localhost", "LOCALHOST"] {
        let url = format!("http://{host}:{}/", inner.address.port());
        let fault = session(&settings(&[])).file(&Link::Url(url.clone())).unwrap_err();
        assert_eq!(fault.code.as_str(), "FETCH_BLOCKED", "{host}");
        assert_has(&fault.hint.unwrap(), &["fetch.allow_hosts"]);
        let posted = RUNTIME.block_on(fetcher(&settings(&[])).post(&url, HeaderMap::new(), "{}".into()));
        assert_eq!(posted.err().unwrap().code.as_str(), "FETCH_BLOCKED", "{host}");
    }
    assert!(inner.take_requests().is_empty());
}

#[test]
fn an_allowed_host_is_reached_by_the_name_that_was_allowed() {
    let site = Site::new(|_| "art");
    let mut settings = settings(&[]);
    settings.fetch.allow_hosts = vec!["localhost".into()];
    let by_name = Link::Url(format!("http://localhost:{}/", site.address.port()));
    assert_eq!(session(&settings).file(&by_name).unwrap().read().unwrap(), "art");
    assert_eq!(session(&settings).file(&Link::Url(site.url("/"))).unwrap_err().code.as_str(), "FETCH_BLOCKED");
}

#[test]
fn a_redirect_is_guarded_like_the_first_request() {
    let inner = Site::new(|_| "secret");
    for target in [inner.url("/"), format!("http://localhost:{}/", inner.address.port())] {
        let outer = redirecting_to(target);
        let fault = session(&settings(&[&outer])).file(&Link::Url(outer.url("/"))).unwrap_err();
        assert_eq!(fault.code.as_str(), "FETCH_BLOCKED");
    }
    assert!(inner.take_requests().is_empty());
}

#[test]
fn a_redirect_cannot_lead_to_a_file_or_go_on_for_ever() {
    let desk = Desk::with(&[("note.txt", "private")]);
    let to_file = redirecting_to(url::Url::from_file_path(desk.path("note.txt")).unwrap().into());
    let circle = redirecting_to("/again".into());
    let session = session(&settings(&[&to_file, &circle]));
    assert_eq!(session.file(&Link::Url(to_file.url("/"))).unwrap_err().code.as_str(), "URL_INVALID");
    assert_has(&session.file(&Link::Url(circle.url("/"))).unwrap_err().message, &["redirects more than 10 times"]);
}

#[test]
fn a_callback_is_sent_once_and_follows_no_redirect() {
    let inner = Site::new(|_| "secret");
    let receiver = redirecting_to(inner.url("/"));
    let (fetcher, url) = (fetcher(&settings(&[&receiver, &inner])), receiver.url("/done"));
    let reply = RUNTIME.block_on(fetcher.post(&url, HeaderMap::new(), "{}".into()));
    assert_eq!(reply.unwrap().status, StatusCode::TEMPORARY_REDIRECT);
    assert_eq!((receiver.take_requests(), inner.take_requests()), (vec!["/done".into()], vec![]));
}

#[test]
fn a_configured_base_is_trusted_but_a_template_cannot_borrow_that_trust() {
    let icons = Site::new(|_| "<svg/>");
    let mut settings = settings(&[]);
    settings.fetch.iconify_url = icons.url("/icons").parse().unwrap();
    let session = session(&settings);
    assert_eq!(session.file(&Link::Icon("game-icons/orc-head".into())).unwrap().read().unwrap(), "<svg/>");
    assert_eq!(session.file(&Link::Url(icons.url("/admin"))).unwrap_err().code.as_str(), "FETCH_BLOCKED");
    assert_eq!(session.file(&Link::Icon("../admin".into())).unwrap_err().code.as_str(), "URL_INVALID");
    assert_eq!(icons.take_requests(), ["/icons/game-icons/orc-head.svg"]);
}

#[test]
fn a_proxy_in_the_environment_is_no_way_around_the_guard() {
    let (proxy, inner) = (Site::new(|_| "Name\nProxied"), Site::new(|_| "Name\nSecret"));
    let sheet = format!(r#""SheetFile": "http://localhost:{}/cards.csv","#, inner.address.port());
    let mut desk = Desk::with(&[("cards.deck.json", &template(&sheet))]);
    desk.environment = ["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name.into(), proxy.url(""))).into();
    desk.environment.extend(["NO_PROXY", "no_proxy"].map(|name| (name.into(), String::new())));
    assert_has(&desk.fails("check"), &["FETCH_BLOCKED"]);
    assert_eq!((proxy.take_requests(), inner.take_requests()), (vec![], vec![]));
}
