//! Google Sheets, with each kind of credentials.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use deckpress::{Diagnostic, Loader, Project, Remote, Session, Settings};
use serde_json::{Value, json};

use super::harness::{Desk, Site, assert_has, session};
use super::mock::{API_KEY, Access, Body, EMAIL, Fault, Google, SHEET, Tab, XlsxOfAGid, xlsx};
use crate::support::tool;

const LONG_TITLE: &str = "Bob's cards for the second expansion";

/// No tab has the gid 0, and a gid of 1 is not the position 1.
fn google() -> Google {
    Google::with_tabs([
        Tab::new(500, "Héros", "Name|Cost|Rules\nÉlan|X|Draw, then \"go\"; stop\n||\nOrc|2|"),
        Tab::new(77, LONG_TITLE, "Name\nSecond"),
        Tab::new(1, "Tokens", "Name\nThird"),
        Tab::new(9, "Empty", ""),
    ])
}

fn link(rest: &str) -> String {
    format!("https://docs.google.com/spreadsheets/d/{SHEET}/edit{rest}")
}

/// Every filled cell, as `A1=text`.
fn cells(session: &Session, source: &str, tab: Option<deckpress::Tab>) -> Result<Vec<String>, Diagnostic> {
    let (project, limits) = (Project::default(), Default::default());
    let sheet = Loader::new(&project, session, &limits, &crate::support::CACHES).load(
        source,
        "a.deck.json",
        tab.as_ref(),
        None,
    )?;
    let rows =
        sheet.rows().flat_map(|row| row.filled().map(move |(at, text)| format!("{}={text}", row.cell(at).address())));
    Ok(rows.collect())
}

fn without_and_with_a_key(google: &Google) -> [Settings; 2] {
    [google.settings(), google.settings_with_key()]
}

fn title(title: &str) -> Option<deckpress::Tab> {
    Some(deckpress::Tab::Title(title.into()))
}

#[test]
fn the_first_tab_gives_the_same_cells_however_it_is_reached() {
    let google = google();
    let expected =
        ["A1=Name", "B1=Cost", "C1=Rules", "A2=Élan", "B2=X", "C2=Draw, then \"go\"; stop", "A4=Orc", "B4=2"];
    for settings in without_and_with_a_key(&google) {
        for (source, tab) in [(SHEET.into(), None), (link("?usp=sharing"), None), (SHEET.into(), title("héros"))] {
            assert_eq!(cells(&session(&settings), &source, tab).unwrap(), expected);
        }
    }
}

#[test]
fn a_long_title_never_gives_the_cells_of_another_tab_that_begins_alike() {
    let second = format!("{LONG_TITLE}, revised");
    let google = Google::with_tabs([Tab::new(1, LONG_TITLE, "Old"), Tab::new(2, &second, "New")]);
    let [keyless, with_key] = without_and_with_a_key(&google).map(|each| cells(&session(&each), SHEET, title(&second)));
    assert_eq!(keyless.unwrap_err().code.as_str(), "TAB_AMBIGUOUS");
    assert_eq!(with_key.unwrap(), ["A1=New"]);
}

#[test]
fn a_tab_s_title_may_hold_what_means_something_in_an_address() {
    let google = Google::with_tabs([Tab::new(5, "Heroes + 50% a/b? #1: c", "Name")]);
    assert_eq!(cells(&session(&google.settings_with_key()), SHEET, None).unwrap(), ["A1=Name"]);
}

#[test]
fn a_tab_is_chosen_by_position_title_or_gid_and_the_template_wins_over_the_link() {
    let google = google();
    for settings in without_and_with_a_key(&google) {
        let name = |source: &str, tab| cells(&session(&settings), source, tab).unwrap().remove(1);
        assert_eq!(name(SHEET, Some(deckpress::Tab::Position(1))), "A2=Second");
        assert_eq!(name(SHEET, title(LONG_TITLE)), "A2=Second");
        assert_eq!(name(&link("#gid=1"), None), "A2=Third");
        assert_eq!(name(&link("?gid=77"), None), "A2=Second");
        assert_eq!(name(&link("?gid=77"), title("Tokens")), "A2=Third");
        assert!(cells(&session(&settings), &link("?gid=9"), None).unwrap().is_empty());
    }
}

#[test]
fn a_link_s_gid_gives_its_tab_whatever_the_workbook_of_that_gid_holds() {
    let google = google();
    for (answer, warnings) in [(XlsxOfAGid::AllTabs, vec![]), (XlsxOfAGid::Refused, vec!["SHEET_PARTIAL"])] {
        google.state().xlsx_of_a_gid = answer;
        for (gid, expected) in [(1, vec!["A1=Name", "A2=Third"]), (77, vec!["A1=Name", "A2=Second"]), (9, vec![])] {
            let session = session(&google.settings());
            assert_eq!(cells(&session, &link(&format!("#gid={gid}")), None).unwrap(), expected);
            assert_eq!(Vec::from_iter(session.take_warnings().iter().map(|warning| warning.code.as_str())), warnings);
        }
    }
}

#[test]
fn a_wrong_tab_lists_the_tabs() {
    let google = google();
    for settings in without_and_with_a_key(&google) {
        for (source, tab) in
            [(link(""), title("Villains")), (link(""), Some(deckpress::Tab::Position(4))), (link("#gid=0"), None)]
        {
            let fault = cells(&session(&settings), &source, tab).unwrap_err();
            assert_eq!(fault.code.as_str(), "TAB_UNKNOWN");
            assert_has(&fault.hint.unwrap(), &["Héros", "Tokens", "Empty"]);
        }
    }
}

#[test]
fn the_tabs_of_one_run_share_one_download_or_one_listing() {
    let google = google();
    for (settings, requests) in without_and_with_a_key(&google).iter().zip([1, 1 + 3]) {
        let session = session(settings);
        (0..3).for_each(|position| drop(session.sheet(SHEET, Some(&deckpress::Tab::Position(position))).unwrap()));
        assert_eq!(google.site.take_requests().len(), requests);
    }
}

#[test]
fn a_private_sheet_says_how_to_share_it_however_google_refuses() {
    let google = google();
    for access in [Access::PrivateBy401, Access::PrivateByRedirect, Access::PrivateByPage] {
        google.share(SHEET, access);
        for (settings, tab) in
            without_and_with_a_key(&google).iter().flat_map(|each| [(each, None), (each, title("Tokens"))])
        {
            let fault = cells(&session(settings), SHEET, tab).unwrap_err();
            assert_eq!(fault.code.as_str(), "SHEET_NOT_SHARED", "{access:?}");
            assert_has(&fault.hint.unwrap(), &["Anyone with the link"]);
        }
    }
}

#[test]
fn an_unknown_id_is_missing_rather_than_private() {
    let google = Google::start();
    for settings in without_and_with_a_key(&google) {
        assert_eq!(cells(&session(&settings), SHEET, None).unwrap_err().code.as_str(), "FILE_MISSING");
    }
}

#[test]
fn an_uploaded_excel_or_csv_file_is_downloaded_from_drive() {
    let google = Google::start();
    for bytes in [xlsx(&[Tab::new(0, "Cards", "Name|Cost\nOrc|2")]), b"Name;Cost\nOrc;2\n".to_vec()] {
        google.put(SHEET, "cards", None, Body::File(bytes));
        for settings in without_and_with_a_key(&google) {
            for source in [link("?rtpof=true"), format!("https://drive.google.com/file/d/{SHEET}/view")] {
                assert_eq!(
                    cells(&session(&settings), &source, None).unwrap(),
                    ["A1=Name", "B1=Cost", "A2=Orc", "B2=2"]
                );
            }
        }
    }
}

#[test]
fn throttling_and_a_brief_outage_are_waited_out_and_a_long_one_fails() {
    let google = google();
    for settings in without_and_with_a_key(&google) {
        google.state().faults = [Fault::Unavailable; 4].into_iter().chain([Fault::TooManyRequests; 3]).collect();
        assert_eq!(cells(&session(&settings), SHEET, None).unwrap()[0], "A1=Name");
        google.state().faults = [Fault::Unavailable; 5].into();
        let fault = cells(&session(&settings), SHEET, None).unwrap_err().to_string();
        assert_has(&fault, &["FETCH_FAILED", "503"]);
        assert!(!fault.contains(API_KEY), "{fault}");
    }
}

#[test]
fn a_wrong_api_key_is_named_but_never_shown() {
    let google = google();
    let mut settings = google.settings();
    settings.google.api_key = "mistyped-secret".into();
    let fault = cells(&session(&settings), SHEET, None).unwrap_err();
    assert_has(&fault.to_string(), &["GOOGLE_CREDENTIALS", "google.api_key"]);
    assert!(!format!("{fault:?} {:?}", settings.google).contains("mistyped-secret"));
}

#[test]
fn a_published_link_works_and_warns_only_when_a_webhook_depends_on_it() {
    let google = google();
    let published = format!("https://docs.google.com/spreadsheets/d/e/{SHEET}/pubhtml?gid=1&single=true");
    for (is_webhook, warnings) in [(false, vec![]), (true, vec!["SHEET_STALE"])] {
        let session = session(&google.settings_with_key()).for_webhook(is_webhook);
        assert_eq!(cells(&session, &published, None).unwrap(), ["A1=Name", "A2=Third"]);
        assert_eq!(Vec::from_iter(session.take_warnings().into_iter().map(|warning| warning.code.as_str())), warnings);
    }
}

#[test_with::executable(openssl)]
#[test]
fn a_service_account_signs_in_once_reads_what_is_shared_with_it_and_keeps_its_token_from_other_hosts() {
    let mut openssl = tool("openssl");
    let (google, desk) = (google(), Desk::with(&[]));
    let key =
        openssl.args(["genpkey", "-algorithm", "RSA", "-pkeyopt", "rsa_keygen_bits:2048"]).output().unwrap().stdout;
    let token_uri = google.site.url("/token");
    let account = json!({"client_email": EMAIL, "private_key": str::from_utf8(&key).unwrap(), "token_uri": token_uri});
    desk.write("account.json", account.to_string());
    let mut settings = google.settings();
    settings.google.service_account = desk.path("account.json");

    google.share(SHEET, Access::ServiceAccount);
    assert_eq!(cells(&session(&settings), SHEET, title("Tokens")).unwrap(), ["A1=Name", "A2=Third"]);
    let [assertion] = google.state().assertions.clone().try_into().unwrap();
    let (signed, signature) = assertion.rsplit_once('.').unwrap();
    let claims: Value = serde_json::from_slice(&URL_SAFE.decode(signed.split('.').nth(1).unwrap()).unwrap()).unwrap();
    let scope = "https://www.googleapis.com/auth/drive.readonly";
    assert_eq!([&claims["iss"], &claims["aud"], &claims["scope"]], [EMAIL, &token_uri, scope]);
    desk.write("key.pem", key);
    desk.write("signed", signed);
    desk.write("signature", URL_SAFE.decode(signature).unwrap());
    let verify = ["dgst", "-sha256", "-prverify", "key.pem", "-signature", "signature", "signed"];
    assert!(tool("openssl").args(verify).current_dir(desk.path("")).output().unwrap().status.success());

    google.share(SHEET, Access::PrivateBy401);
    let fault = cells(&session(&settings), SHEET, None).unwrap_err();
    assert_eq!(fault.code.as_str(), "SHEET_NOT_SHARED");
    assert_has(&fault.hint.unwrap(), &[EMAIL]);

    let elsewhere = Site::new(|request| format!("{:?}", request.headers().get("authorization")));
    let target = elsewhere.url("/");
    let drive = Site::new(move |_| axum::response::Redirect::temporary(&target));
    settings.google.drive_url = drive.url("/").parse().unwrap();
    settings.fetch.allow_hosts.push(elsewhere.address.to_string());
    let token_seen_elsewhere = session(&settings).file(&deckpress::Link::Drive(SHEET.into())).unwrap();
    assert_eq!(token_seen_elsewhere.read().unwrap(), "None");
}

#[test]
fn an_unusable_key_file_names_its_setting() {
    let (google, desk) = (google(), Desk::with(&[("account.json", "{}")]));
    for file in ["account.json", "absent.json"] {
        let mut settings = google.settings();
        settings.google.service_account = desk.path(file);
        assert_has(&cells(&session(&settings), SHEET, None).unwrap_err().message, &["google.service_account"]);
    }
}
