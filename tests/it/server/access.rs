use deckpress::{Server, Settings};
use reqwest::Method;

use crate::support::TestApp;

const KEY: &str = "a-long-key-for-tests";

async fn with_key() -> TestApp {
    TestApp::with(|settings| settings.server.api_key = KEY.into()).await
}

#[tokio::test]
async fn with_no_key_the_server_will_not_listen_beyond_loopback() {
    let (mut settings, data) = (Settings::default(), tempfile::tempdir().unwrap());
    settings.store.data = data.path().into();
    settings.server.listen = "0.0.0.0:0".parse().unwrap();
    assert_eq!(Server::start(settings, Default::default()).await.err().unwrap().code.as_str(), "API_KEY_REQUIRED");
}

#[tokio::test]
async fn with_no_key_only_this_machine_and_its_own_pages_are_served() {
    let app = TestApp::start().await;
    for (name, value, code) in [
        ("host", "cards.example", "HOST_REFUSED"),
        ("host", "localhost.cards.example:8080", "HOST_REFUSED"),
        ("origin", "https://cards.example", "ORIGIN_REFUSED"),
        ("origin", "http://127.0.0.1:1", "ORIGIN_REFUSED"),
        ("origin", "null", "ORIGIN_REFUSED"),
        ("x-forwarded-for", "203.0.113.9", "FORWARDED_REFUSED"),
        ("forwarded", "for=203.0.113.9", "FORWARDED_REFUSED"),
    ] {
        for path in ["/jobs", "/health", "/campaigns/c/log", "/nowhere"] {
            let reply = app.get(path).header(name, value).await;
            assert_eq!((reply.status, &*reply.code()), (403, code), "{path} with {name}: {value}");
        }
    }
    for (name, value) in [("host", "LOCALHOST:9000"), ("host", "[::1]:8080"), ("origin", &app.url)] {
        assert_eq!(app.get("/jobs").header(name, value).await.status, 200, "{value}");
    }
}

#[tokio::test]
async fn hooks_and_published_files_pass_through_a_tunnel() {
    for app in [TestApp::start().await, with_key().await] {
        for (method, path, code) in
            [(Method::POST, "/hooks/game", "SIGNATURE_INVALID"), (Method::GET, "/published/a.png", "FILE_MISSING")]
        {
            let call = app.call(method, path).header("host", "cards.example").header("x-forwarded-for", "203.0.113.9");
            assert_eq!(call.await.code(), code);
        }
    }
}

#[tokio::test]
async fn with_a_key_every_described_route_but_the_open_ones_refuses_a_caller_without_it() {
    let app = with_key().await;
    let api = app.get("/openapi.yaml").bearer(KEY).await.text();
    let (mut path, mut checked) = (String::new(), 0);
    for line in api.lines() {
        if let Some(route) = line.strip_prefix("  /") {
            path = format!("/{}", route.trim_end_matches(':').replace(['{', '}'], ""));
        }
        let method = line.strip_prefix("    ").and_then(|line| line.strip_suffix(':'));
        let is_open =
            ["/health", "/hooks/", "/published/", "/session", "/campaigns/"].iter().any(|open| path.starts_with(open));
        if let (Some(method @ ("get" | "put" | "post" | "patch" | "delete")), false) = (method, is_open) {
            let call = || app.call(method.to_uppercase().parse().unwrap(), &path);
            for reply in [
                call().await,
                call().bearer("wrong").await,
                call().header("cookie", "deckpress_session=9999999999.00").await,
            ] {
                assert_eq!((reply.status, &*reply.code()), (401, "UNAUTHORIZED"), "{method} {path}");
                assert_eq!(reply.header("www-authenticate"), "Bearer");
            }
            checked += 1;
        }
    }
    assert!(checked > 30, "{checked}");
    assert_eq!(app.get("/health").await.status, 200);
    assert_eq!(
        app.get("/jobs").bearer(KEY).header("host", "cards.example").header("via", "1.1 proxy").await.status,
        200
    );
}

#[tokio::test]
async fn the_key_buys_a_cookie_that_works_on_own_pages_until_the_key_changes() {
    let mut app = with_key().await;
    assert_eq!(app.post("/session").bearer("wrong").await.status, 401);
    let reply = app.post("/session").bearer(KEY).await;
    let (cookie, attributes) = reply.header("set-cookie").split_once(';').unwrap();
    assert!(attributes.contains("HttpOnly") && attributes.contains("SameSite=Strict") && !cookie.contains(KEY));

    let with_cookie = |app: &TestApp| app.get("/jobs").header("cookie", &format!("other=1; {cookie}"));
    assert_eq!(with_cookie(&app).header("origin", &app.url).await.status, 200);
    assert_eq!(with_cookie(&app).header("origin", "http://127.0.0.1:1").await.code(), "ORIGIN_REFUSED");
    assert_eq!(app.get("/jobs").header("cookie", &cookie.replacen('=', "=9", 1)).await.status, 401, "a later expiry");
    assert!(app.delete("/session").await.header("set-cookie").contains("Max-Age=0"));

    app.restart().await;
    assert_eq!(with_cookie(&app).await.status, 200);
    app.settings.server.api_key = "another".into();
    app.restart().await;
    assert_eq!(with_cookie(&app).await.status, 401);
}

#[tokio::test]
async fn what_the_router_and_its_extractors_refuse_is_a_problem_document() {
    let app = TestApp::start().await;
    for (call, status, code) in [
        (app.get("/nowhere"), 404, "ROUTE_UNKNOWN"),
        (app.get("/render"), 405, "METHOD_NOT_ALLOWED"),
        (app.get("/jobs/%FF"), 400, "PATH_INVALID"),
        (app.get("/jobs/none"), 404, "JOB_UNKNOWN"),
        (app.get("/jobs?limit=0"), 400, "OPTION_INVALID"),
        (app.get("/jobs/none?wait=NaN"), 400, "OPTION_INVALID"),
        (app.get("/jobs/none?wait=301"), 400, "LIMIT_EXCEEDED"),
        (app.post("/render?dpi=1&dpi=2"), 400, "OPTION_INVALID"),
        (app.post("/render").body("a=b"), 415, "CONTENT_TYPE_UNSUPPORTED"),
        (app.post("/render").header("content-type", "multipart/form-data").body("x"), 400, "BODY_INVALID"),
        (app.post("/hooks/game").body(vec![0; (1 << 20) + 1]), 413, "LIMIT_EXCEEDED"),
    ] {
        let reply = call.await;
        assert_eq!((reply.status, &*reply.code()), (status, code), "{}", reply.text());
        assert_eq!((&reply.json()["status"], &reply.json()["diagnostics"][0]["code"]), (&status.into(), &code.into()));
    }
    assert_eq!(app.get("/render").await.header("allow"), "POST");
    assert_eq!(app.post("/render?output=png").await.json()["diagnostics"][0]["hint"], "Did you mean \"outputs\"?");
}
