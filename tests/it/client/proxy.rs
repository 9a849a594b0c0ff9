//! Proxy variables. The proxy is a server of the test's own, and every name in an address is one of loopback.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde_json::json;

use super::harness::{Desk, Site, assert_has, template};
use super::mock::{EMAIL, SHEET};
use crate::support::tool;

fn desk(sheet: &str, variables: &[(&str, &str)]) -> Desk {
    let mut desk = Desk::with(&[("cards.deck.json", &template(&format!(r#""SheetFile": "{sheet}","#)))]);
    let proxies = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"];
    let cleared = proxies.into_iter().flat_map(|name| [name.into(), name.to_lowercase()]);
    desk.environment = cleared.map(|name| (name, String::new())).collect();
    desk.environment.push(("DECKPRESS_FETCH__RETRIES".into(), "0".into()));
    desk.environment.extend(variables.iter().map(|&(name, value)| (name.into(), value.into())));
    desk
}

#[test]
fn a_configured_base_and_an_allowed_host_are_reached_through_https_proxy() {
    let (proxy, far) = (Site::new(|_| StatusCode::BAD_GATEWAY), Site::new(|_| ""));
    let host = format!("localhost:{}", far.address.port());
    let base = format!("https://{host}");
    for (sheet, setting) in [
        (SHEET, ("DECKPRESS_GOOGLE__DOCS_URL", &*base)),
        (&format!("{base}/cards.csv"), ("DECKPRESS_FETCH__ALLOW_HOSTS", &*host)),
    ] {
        assert_has(&desk(sheet, &[("HTTPS_PROXY", &proxy.url("")), setting]).fails("check"), &["FETCH_FAILED"]);
        assert_eq!(proxy.take_requests(), [&*host], "a tunnel is asked for");
    }
    let unknown = desk(&format!("{base}/cards.csv"), &[("HTTPS_PROXY", &proxy.url(""))]);
    assert_has(&unknown.fails("check"), &["FETCH_BLOCKED"]);
    assert!(proxy.take_requests().is_empty());
}

#[test]
fn no_proxy_names_the_hosts_that_are_reached_directly() {
    let (proxy, site) = (Site::new(|_| "Name\nProxied"), Site::new(|_| "Name\nDirect"));
    for (exceptions, card) in [("", "Proxied"), ("127.0.0.1", "Direct")] {
        let allowed = ("DECKPRESS_FETCH__ALLOW_HOSTS", &*site.address.to_string());
        let desk = desk(&site.url("/a.csv"), &[("HTTP_PROXY", &proxy.url("")), ("NO_PROXY", exceptions), allowed]);
        desk.ok("render");
        assert_eq!(desk.list("out/cards"), [format!("{card}.png")]);
    }
}

#[test]
fn google_can_send_a_download_on_through_the_proxy_only_to_its_content_hosts() {
    let unused = Site::new(|_| "Name\nSecret");
    let port = unused.address.port();
    let base = format!("http://localhost:{port}");
    for (target, is_followed) in
        [(format!("http://doc-1.content.localhost:{port}/rows"), true), (unused.url("/rows"), false)]
    {
        let proxy = Site::new(move |request| match request.uri().path() {
            "/rows" => "Name\nOrc".into_response(),
            _ => Redirect::temporary(&target).into_response(),
        });
        let variables = [
            ("HTTP_PROXY", &*proxy.url("")),
            ("DECKPRESS_GOOGLE__DOCS_URL", &base),
            ("DECKPRESS_GOOGLE__CONTENT_DOMAIN", "content.localhost"),
        ];
        let ran = desk(SHEET, &variables).run("check");
        assert_eq!(ran.code == Some(0), is_followed, "{}", ran.err);
        assert_eq!(proxy.take_requests().iter().any(|request| request.ends_with("/rows")), is_followed);
    }
    assert!(unused.take_requests().is_empty());
}

#[test_with::executable(openssl)]
#[test]
fn a_service_account_signs_in_through_the_proxy() {
    let (proxy, far) = (Site::new(|_| StatusCode::BAD_GATEWAY), Site::new(|_| ""));
    let host = format!("localhost:{}", far.address.port());
    let key = tool("openssl").args(["genpkey", "-algorithm", "RSA"]).output().unwrap().stdout;
    let token_uri = format!("https://{host}/token");
    let account = json!({"client_email": EMAIL, "private_key": str::from_utf8(&key).unwrap(), "token_uri": token_uri});
    let variables = [
        ("HTTPS_PROXY", &*proxy.url("")),
        ("DECKPRESS_GOOGLE__SHEETS_URL", &far.url("")),
        ("DECKPRESS_GOOGLE__SERVICE_ACCOUNT", ".account.json"),
    ];
    let desk = desk(SHEET, &variables);
    desk.write(".account.json", account.to_string());
    assert_has(&desk.fails("check"), &["FETCH_FAILED", "/token"]);
    assert_eq!(proxy.take_requests(), [host]);
}
