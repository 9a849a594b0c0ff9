//! The Sheets API, the Drive API and the token endpoint.

use axum::Json;
use axum::response::{IntoResponse, Response};
use deckpress::Hash;
use serde_json::{Value, json};

use super::{API_KEY, Access, Body, Call, Entry, State, Tab, refusal};

const ACCESS_TOKEN: &str = "test-access-token";
/// Drive may send fewer files than were asked for.
const PAGE: usize = 2;

type Refused = Box<Response>;

impl State {
    pub(super) fn token(&mut self, body: &[u8]) -> Option<Response> {
        let field = |name| url::form_urlencoded::parse(body).find(|(key, _)| key == name).map(|(_, value)| value);
        field("grant_type").filter(|kind| kind == "urn:ietf:params:oauth:grant-type:jwt-bearer")?;
        self.assertions.push(field("assertion")?.into_owned());
        Some(Json(json!({"access_token": ACCESS_TOKEN, "expires_in": 3599, "token_type": "Bearer"})).into_response())
    }

    /// The entry, if it exists and the caller may read it.
    fn readable(&self, id: &str, call: &Call) -> Result<Option<&Entry>, Refused> {
        let is_service_account = call.authorization == Some(format!("Bearer {ACCESS_TOKEN}"));
        if !is_service_account && call.get("key") != Some(API_KEY) {
            let message = format!("API key not valid: {}.", call.get("key").unwrap_or_default());
            return Err(refusal(400, "INVALID_ARGUMENT", &message, "API_KEY_INVALID").into());
        }
        let may_read = |entry: &&Entry| match entry.access {
            Access::Link => true,
            Access::OldLink(key) => {
                call.resource_keys.iter().flat_map(|pairs| pairs.split(',')).any(|pair| pair == format!("{id}/{key}"))
            }
            access => is_service_account && access == Access::ServiceAccount,
        };
        Ok(self.entries.get(id).filter(may_read))
    }

    fn sheet(&self, id: &str, call: &Call) -> Result<&[Tab], Refused> {
        Err(Box::new(match self.readable(id, call)?.map(|entry| &entry.body) {
            Some(Body::Sheet(tabs)) => return Ok(tabs),
            Some(_) => refusal(400, "FAILED_PRECONDITION", "Not supported for this document", "failedPrecondition"),
            None if self.entries.contains_key(id) => refusal(403, "PERMISSION_DENIED", "No permission", "forbidden"),
            None => refusal(404, "NOT_FOUND", "Requested entity was not found.", "notFound"),
        }))
    }

    /// Drive does not let on that a private file exists.
    fn in_drive(&self, id: &str, call: &Call) -> Result<&Entry, Refused> {
        self.readable(id, call)?.ok_or_else(|| refusal(404, "NOT_FOUND", "File not found.", "notFound").into())
    }

    pub(super) fn tabs(&self, id: &str, call: &Call) -> Option<Response> {
        call.only(&["key", "fields"]).filter(|()| call.get("fields") == Some("sheets.properties"))?;
        let describe = |(index, tab): (usize, &Tab)| {
            json!({"properties": {"sheetId": tab.gid, "title": tab.title,
            "index": index, "hidden": tab.is_hidden}})
        };
        Some(answer(
            self.sheet(id, call).map(|tabs| json!({"sheets": Value::from_iter(tabs.iter().enumerate().map(describe))})),
        ))
    }

    pub(super) fn grid(&self, id: &str, call: &Call) -> Option<Response> {
        call.only(&["key", "ranges", "includeGridData", "fields"])?;
        let [range, fields] = [call.get("ranges")?, call.get("fields")?];
        Some(answer(self.sheet(id, call).and_then(|tabs| {
            let tab = tabs.iter().find(|tab| range == format!("'{}'", tab.title.replace('\'', "''")));
            let tab = tab.ok_or_else(|| refusal(400, "INVALID_ARGUMENT", "Unable to parse range", "badRequest"))?;
            Ok(super::grid::describe(tab, fields))
        })))
    }

    pub(super) fn list(&self, call: &Call) -> Option<Response> {
        let flags = ["supportsAllDrives", "includeItemsFromAllDrives"];
        call.only(&["key", "q", "fields", "pageSize", "pageToken", flags[0], flags[1]])?;
        flags.iter().all(|flag| call.get(flag) == Some("true")).then_some(())?;
        call.get("fields").filter(|fields| {
            ["nextPageToken", "md5Checksum", "targetId", "resourceKey", "targetResourceKey"]
                .iter()
                .all(|name| fields.contains(name))
        })?;
        call.get("pageSize").unwrap_or("100").parse::<u32>().ok().filter(|size| (1..=1000).contains(size))?;
        let folder = call.get("q")?.strip_prefix('\'')?.strip_suffix("' in parents and trashed=false")?;
        let start: usize = call.get("pageToken").unwrap_or("0").parse().ok()?;
        if self.entries.contains_key(folder) && matches!(self.readable(folder, call), Ok(None)) {
            // A listing is a search among the files that the caller may read.
            return Some(answer(Ok(json!({"files": []}))));
        }
        Some(answer(self.in_drive(folder, call).map(|_| {
            let inside = self.entries.iter().filter(|(_, entry)| entry.parent.as_deref() == Some(folder));
            let files: Vec<Value> = inside.skip(start).map(|(id, entry)| self.describe_file(id, entry)).collect();
            let mut page = json!({"files": files[..files.len().min(PAGE)]});
            if files.len() > PAGE {
                page["nextPageToken"] = (start + PAGE).to_string().into();
            }
            page
        })))
    }

    pub(super) fn metadata(&self, id: &str, call: &Call) -> Option<Response> {
        call.only(&["key", "fields", "supportsAllDrives"])?;
        let field = call.get("fields").filter(|field| matches!(*field, "id" | "md5Checksum"))?;
        let asked_for = |all: Value| all.get(field).map_or(json!({}), |value| json!({field: value}));
        Some(answer(self.in_drive(id, call).map(|entry| asked_for(self.describe_file(id, entry)))))
    }

    pub(super) fn media(&self, id: &str, call: &Call) -> Option<Response> {
        call.only(&["key", "alt", "supportsAllDrives"]).filter(|()| call.get("alt") == Some("media"))?;
        match self.in_drive(id, call).map(|entry| &entry.body) {
            Ok(Body::File(bytes)) => Some(bytes.clone().into_response()),
            Ok(_) => None,
            Err(refused) => Some(*refused),
        }
    }

    fn describe_file(&self, id: &str, Entry { name, body, .. }: &Entry) -> Value {
        let own = |kind| format!("application/vnd.google-apps.{kind}");
        let key_of = |id: &str| if let Access::OldLink(key) = self.entries[id].access { Some(key) } else { None };
        match body {
            // The client only compares checksums, so any hash can stand for MD5.
            Body::File(bytes) => json!({"id": id, "name": name, "mimeType": "image/png", "resourceKey": key_of(id),
                "md5Checksum": format!("{:.32}", Hash::of(bytes))}),
            Body::Shortcut(to) => json!({"id": id, "name": name, "mimeType": own("shortcut"),
                "shortcutDetails": {"targetId": to, "targetMimeType": "image/png", "targetResourceKey": key_of(to)}}),
            Body::Sheet(_) => json!({"id": id, "name": name, "mimeType": own("spreadsheet")}),
            Body::Folder => json!({"id": id, "name": name, "mimeType": own("folder")}),
        }
    }
}

fn answer(result: Result<Value, Refused>) -> Response {
    result.map_or_else(|refused| *refused, |body| Json(body).into_response())
}
