//! Sheets and images by URL.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect};
use deckpress::{Link, Monitor, Remote};
use tokio::sync::Barrier;

use super::harness::{Desk, MemoryCache, Site, assert_has, session, session_with, settings};

fn link(site: &Site, path: &str) -> Link {
    Link::Url(site.url(path))
}

#[test]
fn files_are_fetched_side_by_side_once_each_and_answered_in_order() {
    // No request is answered until eight are waiting.
    let barrier = Arc::new(Barrier::new(8));
    let site = Site::waiting(move |request| {
        let (barrier, path) = (barrier.clone(), request.uri().to_string());
        async move {
            barrier.wait().await;
            path.into_response()
        }
    });
    let paths = [7, 6, 5, 4, 3, 2, 1, 0, 7].map(|number| format!("/{number}"));
    let files = session(&settings(&[&site])).files(&paths.each_ref().map(|path| link(&site, path)));
    assert_eq!(Vec::from_iter(files.into_iter().map(|file| file.unwrap().unwrap().read().unwrap())), paths);
    assert_eq!(site.take_requests().len(), 8);
}

#[test]
fn only_a_file_that_is_really_absent_is_none() {
    let site = Site::new(|request| request.uri().path()[1..].parse::<StatusCode>().unwrap());
    let fetch = |path| session(&settings(&[&site])).files(&[link(&site, path)]).remove(0);
    assert!(fetch("/404").unwrap().is_none() && fetch("/410").unwrap().is_none());
    for path in ["/204", "/403", "/429", "/500"] {
        assert_eq!(fetch(path).unwrap_err().code.as_str(), "FETCH_FAILED", "{path}");
    }
}

#[test]
fn a_5xx_is_retried_as_often_as_the_settings_say() {
    let calls = Arc::new(AtomicUsize::new(0));
    let site =
        Site::new(move |_| if calls.fetch_add(1, Relaxed) < 5 { Err(StatusCode::BAD_GATEWAY) } else { Ok("art") });
    let mut settings = settings(&[&site]);
    settings.fetch.retries = 2;
    assert_has(&session(&settings).file(&link(&site, "/")).unwrap_err().message, &["502"]);
    assert_eq!(site.take_requests().len(), 3);
    assert_eq!(session(&settings).file(&link(&site, "/")).unwrap().read().unwrap(), "art");
}

#[test]
fn a_server_that_is_down_is_not_asked_for_every_file() {
    let site = Site::new(|_| StatusCode::SERVICE_UNAVAILABLE);
    let links: Vec<Link> = (0..500).map(|number| link(&site, &format!("/{number}"))).collect();
    assert!(session(&settings(&[&site])).files(&links).iter().all(Result::is_err));
    assert!(site.take_requests().len() <= 16 * 5);
}

#[test]
fn a_cached_file_is_revalidated_and_replaced_when_it_changes() {
    let first_date = "Wed, 01 Jan 2020 00:00:00 GMT";
    for (validator, condition, old, new) in [
        (header::ETAG, header::IF_NONE_MATCH, "W/\"1\"", "W/\"2\""),
        (header::LAST_MODIFIED, header::IF_MODIFIED_SINCE, first_date, "Thu, 02 Jan 2020 00:00:00 GMT"),
    ] {
        let (version, downloads) = (Arc::new(Mutex::new(old)), Arc::new(AtomicUsize::new(0)));
        let (current, count) = (version.clone(), downloads.clone());
        let site = Site::new(move |request| {
            let current = *current.lock().unwrap();
            if request.headers().get(&condition).is_some_and(|known| known == current) {
                return Err(StatusCode::NOT_MODIFIED);
            }
            count.fetch_add(1, Relaxed);
            Ok(([(validator.clone(), current)], current))
        });
        let cache = Arc::new(MemoryCache::default());
        let run = || session_with(&settings(&[&site]), cache.clone(), Arc::default()).file(&link(&site, "/"));
        assert_eq!([run(), run()].map(|file| file.unwrap().read().unwrap()), [old, old]);
        assert_eq!(downloads.load(Relaxed), 1);
        *version.lock().unwrap() = new;
        assert_eq!(run().unwrap().read().unwrap(), new);
    }
}

#[test]
fn an_address_that_now_redirects_to_an_older_file_gives_that_file() {
    let target = Arc::new(Mutex::new("/2021"));
    let current = target.clone();
    let site = Site::new(move |request| match &request.uri().path()[1..] {
        "art" => Redirect::temporary(*current.lock().unwrap()).into_response(),
        // Neither file has changed since any date that the client has been told.
        _ if request.headers().contains_key(header::IF_MODIFIED_SINCE) => StatusCode::NOT_MODIFIED.into_response(),
        year => {
            ([(header::LAST_MODIFIED, format!("Fri, 01 Jan {year} 00:00:00 GMT"))], year.to_owned()).into_response()
        }
    });
    let cache = Arc::new(MemoryCache::default());
    for year in ["/2021", "/2016"] {
        *target.lock().unwrap() = year;
        let file = session_with(&settings(&[&site]), cache.clone(), Arc::default()).file(&link(&site, "/art"));
        assert_eq!(file.unwrap().read().unwrap(), year[1..]);
    }
}

/// Elsewhere the system's own verifier reads no `SSL_CERT_FILE`.
#[cfg(target_os = "linux")]
#[test_with::executable(openssl)]
#[test]
fn a_sheet_comes_over_https_from_a_server_whose_certificate_is_trusted() {
    use std::io::{Read, Write};

    use rustls::crypto::CryptoProvider;
    use rustls::pki_types::pem::PemObject;
    use rustls::pki_types::{CertificateDer, PrivateKeyDer};

    let mut openssl = crate::support::tool("openssl");
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let sheet = format!(r#""SheetFile": "https://{address}/cards.csv","#);
    let mut desk = Desk::with(&[("game/a.deck.json", &super::harness::template(&sheet))]);
    let request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    assert!(openssl.args(request.split_whitespace()).current_dir(desk.path("")).output().unwrap().status.success());

    // This chooses the cryptography for the server too.
    drop(deckpress::client_builder());
    let chain = vec![CertificateDer::from_pem_slice(&desk.read("cert.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_slice(&desk.read("key.pem")).unwrap();
    let config = rustls::ServerConfig::builder_with_provider(CryptoProvider::get_default().unwrap().clone());
    let config = config.with_safe_default_protocol_versions().unwrap();
    let config = Arc::new(config.with_no_client_auth().with_single_cert(chain, key).unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten().take(2) {
            let mut stream = rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), socket);
            if stream.read(&mut [0; 4096]).is_ok() {
                stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\nName\nOrc").unwrap();
            }
        }
    });
    desk.environment = vec![
        ("DECKPRESS_FETCH__ALLOW_HOSTS".into(), address.to_string()),
        ("DECKPRESS_FETCH__RETRIES".into(), "0".into()),
    ];
    assert_has(&desk.fails("render game"), &["FETCH_FAILED", "certificate"]);
    desk.environment.push(("SSL_CERT_FILE".into(), "cert.pem".into()));
    desk.ok("render game");
    assert!(desk.path("game/out/a/Orc.png").exists());
}

#[test]
fn a_file_past_the_limit_is_refused_whether_or_not_its_size_is_declared() {
    let declared = Site::new(|request| vec![0; request.uri().path()[1..].parse().unwrap()]);
    let endless = Site::new(|_| Body::from_stream(futures_util::stream::repeat(Ok::<_, String>("0123456789"))));
    let mut settings = settings(&[&declared, &endless]);
    settings.limits.fetch_bytes = 1000;
    assert_eq!(session(&settings).file(&link(&declared, "/1000")).unwrap().size, 1000);
    for link in [link(&declared, "/1001"), link(&endless, "/")] {
        assert_has(&session(&settings).file(&link).unwrap_err().to_string(), &["LIMIT_EXCEEDED", "limits.fetch_bytes"]);
    }
}

#[test]
fn a_silent_server_times_out_and_the_message_keeps_no_secret() {
    let site = Site::waiting(|_| std::future::pending());
    let mut settings = settings(&[&site]);
    settings.fetch.timeout_seconds = 1;
    let url = format!("http://me:secret@{}/orc.png?signature=secret", site.address);
    let message = session(&settings).file(&Link::Url(url)).unwrap_err().message;
    assert_has(&message, &["/orc.png", "fetch.timeout_seconds"]);
    assert!(!message.contains("secret"), "{message}");
}

#[test]
fn cancelling_a_run_ends_its_waiting() {
    let monitor = Arc::new(Monitor::default());
    let cancel = monitor.clone();
    let site = Site::waiting(move |_| {
        cancel.cancel();
        std::future::pending()
    });
    let session = session_with(&settings(&[&site]), Arc::new(MemoryCache::default()), monitor);
    assert_eq!(session.file(&link(&site, "/")).unwrap_err().code.as_str(), "CANCELLED");
}

#[test]
fn a_web_page_never_becomes_a_sheet() {
    let site = Site::new(|_| Html("<!doctype html>\nName\nSign in"));
    let fault = session(&settings(&[&site])).sheet(&site.url("/cards.csv"), None).err().unwrap();
    assert_has(&fault.message, &["is a web page"]);
}

#[test]
fn the_command_line_keeps_fetched_images_for_its_next_run() {
    let downloads = Arc::new(AtomicUsize::new(0));
    let count = downloads.clone();
    let site = Site::new(move |request| {
        if request.headers().contains_key(header::IF_NONE_MATCH) {
            return Err(StatusCode::NOT_MODIFIED);
        }
        count.fetch_add(1, Relaxed);
        let art =
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0H1V1H0" fill="red"/></svg>"#;
        Ok(([(header::ETAG, "\"1\"")], art))
    });
    let image = format!(r#"{{"Type": "Image", "Source": "{}", "Fit": "Fill"}}"#, site.url("/red.svg"));
    let mut desk = Desk::with(&[("a.deck.json", &format!(r#"{{"OutputDPI": 20, "Children": [{image}]}}"#))]);
    desk.environment = vec![("DECKPRESS_FETCH__ALLOW_HOSTS".into(), site.address.to_string())];
    desk.ok("render --strict");
    desk.ok("render --strict --dpi 30");
    let card = image::load_from_memory(&desk.read("out/a/image1.png")).unwrap().to_rgb8();
    assert_eq!(card.get_pixel(30, 30).0, [255, 0, 0]);
    assert_eq!((site.take_requests().len(), downloads.load(Relaxed)), (2, 1));
}
