//! `Cache-Control`.

use std::sync::Arc;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect};
use deckpress::{Cache, Hash, Link, Remote};

use super::harness::{MemoryCache, Site, session_with, settings};

fn fetch_image(site: &Site, cache: &Arc<MemoryCache>) {
    let session = session_with(&settings(&[site]), cache.clone(), Arc::default());
    assert_eq!(session.files(&[Link::Url(site.url("/"))]).remove(0).unwrap().unwrap().read().unwrap(), "art");
}

#[test]
fn an_image_is_asked_for_again_unless_its_max_age_still_holds() {
    for (control, age, requests) in [
        ("public, max-age=3600", "0", 1),
        ("Max-Age=\"3600\", must-revalidate", "10", 1),
        ("max-age=3600", "3600", 2),
        ("max-age=0", "0", 2),
        ("max-age=soon", "0", 2),
        ("s-maxage=3600", "0", 2),
        ("max-age=3600, no-cache", "0", 2),
        ("no-store, max-age=3600", "0", 2),
    ] {
        let site = Site::new(move |_| ([(header::CACHE_CONTROL, control), (header::AGE, age)], "art"));
        let cache = Arc::default();
        fetch_image(&site, &cache);
        fetch_image(&site, &cache);
        assert_eq!(site.take_requests().len(), requests, "{control}, age {age}");
    }
}

#[test]
fn an_image_with_no_store_is_not_kept() {
    let site = Site::new(|request| {
        assert!(!request.headers().contains_key(header::IF_NONE_MATCH));
        ([(header::CACHE_CONTROL, "no-store"), (header::ETAG, "\"1\"")], "art")
    });
    let cache = Arc::default();
    fetch_image(&site, &cache);
    fetch_image(&site, &cache);
    assert_eq!(cache.get(&Hash::of(site.url("/").as_bytes())).unwrap().unwrap().content.size, 0);
}

#[test]
fn an_answer_that_nothing_has_changed_can_give_a_new_max_age() {
    let site = Site::new(|request| match request.headers().contains_key(header::IF_NONE_MATCH) {
        true => (StatusCode::NOT_MODIFIED, [(header::CACHE_CONTROL, "max-age=3600")]).into_response(),
        false => ([(header::ETAG, "\"1\"")], "art").into_response(),
    });
    let cache = Arc::default();
    (0..3).for_each(|_| fetch_image(&site, &cache));
    assert_eq!(site.take_requests().len(), 2);
}

#[test]
fn max_age_holds_neither_for_the_address_that_redirected_nor_for_cells_and_constants() {
    let site = Site::new(|request| match request.uri().path() {
        "/" => Redirect::temporary("/v1").into_response(),
        _ => ([(header::CACHE_CONTROL, "max-age=3600")], "art").into_response(),
    });
    let cache = Arc::<MemoryCache>::default();
    for _ in 0..2 {
        fetch_image(&site, &cache);
        let session = session_with(&settings(&[&site]), cache.clone(), Arc::default());
        session.sheet(&site.url("/cards.csv"), None).unwrap();
        session.file(&Link::Url(site.url("/theme.json"))).unwrap();
        assert_eq!(site.take_requests(), ["/", "/v1", "/cards.csv", "/theme.json"]);
    }
}
