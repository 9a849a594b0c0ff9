//! The page at `/docs`, made from the OpenAPI document. It loads nothing from elsewhere.

use indexmap::IndexMap;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Deserialize;
use serde_json::Value;
use utoipa::openapi::OpenApi;

const FIRST_SECTIONS: [&str; 5] = ["Rendering", "Jobs", "Items", "Projects", "Webhooks"];

/// The parts of OpenAPI that the page shows.
#[derive(Deserialize)]
struct Document {
    paths: IndexMap<String, IndexMap<String, Operation>>,
    components: Components,
}

#[derive(Deserialize)]
struct Components {
    schemas: IndexMap<String, Schema>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Operation {
    tags: Vec<String>,
    summary: String,
    description: String,
    parameters: Vec<Parameter>,
    request_body: Option<Body>,
    responses: IndexMap<String, Body>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameter {
    name: String,
    r#in: String,
    description: String,
    required: bool,
    schema: Schema,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Body {
    description: String,
    content: IndexMap<String, MediaType>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MediaType {
    schema: Schema,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Schema {
    #[serde(rename = "$ref")]
    reference: Option<String>,
    /// A name, or a list of names.
    r#type: Value,
    description: String,
    r#enum: Vec<Value>,
    /// `false` for a tuple.
    items: Value,
    properties: IndexMap<String, Schema>,
    all_of: Vec<Schema>,
    one_of: Vec<Schema>,
}

pub(super) fn render(api: &OpenApi, nonce: &str) -> serde_json::Result<Markup> {
    let document: Document = serde_json::from_value(serde_json::to_value(api)?)?;
    let mut sections: IndexMap<&str, Vec<Markup>> = FIRST_SECTIONS.map(|name| (name, Vec::new())).into();
    for (path, methods) in &document.paths {
        for (method, details) in methods {
            let section = details.tags.first().map_or("Other", String::as_str);
            sections.entry(section).or_default().push(operation(&method.to_uppercase(), path, details));
        }
    }
    Ok(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Deckpress API" }
                link rel="icon" href="data:,";
                style nonce=(nonce) { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "Deckpress API " small { (api.info.version) } }
                p {
                    (api.info.description.as_deref().unwrap_or_default())
                    ". Also as " a href="openapi.yaml" { "OpenAPI" } "."
                }
                nav { @for name in sections.keys().chain(&["Schemas"]) { a href={ "#" (name) } { (name) } } }
                label.field {
                    span { "Bearer token" }
                    input #token type="password" autocomplete="off" placeholder="The API key, or a campaign's token";
                }
                @for (name, operations) in &sections {
                    h2 id=(name) { (name) }
                    @for operation in operations { (operation) }
                }
                h2 #Schemas { "Schemas" }
                @for (name, schema) in &document.components.schemas {
                    h3 id={ "schema-" (name) } { (name) }
                    p { (prose(&schema.description)) }
                    (definition(schema))
                }
                script nonce=(nonce) { (PreEscaped(include_str!("page.js"))) }
            }
        }
    })
}

fn operation(method: &str, path: &str, details: &Operation) -> Markup {
    html! {
        details {
            summary { b { (method) } code { (path) } span { (prose(&details.summary)) } }
            p { (prose(&details.description)) }
            form data-method=(method) data-path=(path) {
                @for parameter in &details.parameters {
                    label.field {
                        span { code { (parameter.name) } }
                        @if parameter.schema.r#type == "array" {
                            textarea name=(parameter.name) data-in=(parameter.r#in) rows="1" placeholder="One a line" {}
                        } @else {
                            input name=(parameter.name) data-in=(parameter.r#in) required[parameter.required];
                        }
                        small { (prose(&parameter.description)) }
                    }
                }
                @if let Some(body) = &details.request_body { (body_fields(body)) }
                button { "Send" }
                output {}
            }
            table {
                @for (status, response) in &details.responses {
                    tr { th { (status) } td { (prose(&response.description)) } td { (contents(response)) } }
                }
            }
        }
    }
}

fn body_fields(body: &Body) -> Markup {
    let takes_json = body.content.contains_key("application/json");
    html! {
        p { "Body: " (contents(body)) " " (prose(&body.description)) }
        @if takes_json { label.field { span { "JSON" } textarea.json rows="4" {} } }
        @if body.content.len() > usize::from(takes_json) {
            label.field {
                span { "Files" }
                input type="file" multiple[body.content.contains_key("multipart/form-data")];
            }
        }
    }
}

fn contents(body: &Body) -> Markup {
    html! {
        @for (media_type, content) in &body.content {
            span.content { code { (media_type) } " " (kind(&content.schema)) }
        }
    }
}

fn definition(schema: &Schema) -> Markup {
    html! {
        @for part in &schema.all_of { (definition(part)) }
        @for (index, choice) in schema.one_of.iter().enumerate() { @if index > 0 { p { "or" } } (definition(choice)) }
        @if !schema.properties.is_empty() {
            table {
                @for (name, property) in &schema.properties {
                    tr { th { code { (name) } } td { (kind(property)) } td { (prose(&property.description)) } }
                }
            }
        } @else if schema.all_of.is_empty() && schema.one_of.is_empty() { p { (kind(schema)) } }
    }
}

/// A schema's type in a few words.
fn kind(schema: &Schema) -> Markup {
    let names = schema.r#type.as_array().map_or(std::slice::from_ref(&schema.r#type), Vec::as_slice);
    let words: Vec<&str> =
        if schema.r#enum.is_empty() { names } else { &schema.r#enum }.iter().filter_map(Value::as_str).collect();
    html! {
        @if let Some((_, name)) = schema.reference.as_deref().and_then(|path| path.rsplit_once('/')) {
            a href={ "#schema-" (name) } { (name) }
        } @else if let (true, Ok(items)) = (schema.items.is_object(), Schema::deserialize(&schema.items)) {
            "list of " (kind(&items))
        } @else {
            (words.join(" | "))
            @for (index, choice) in schema.one_of.iter().enumerate() { @if index > 0 { " | " } (kind(choice)) }
        }
    }
}

/// A doc comment, whose only markup is code between backticks.
fn prose(text: &str) -> Markup {
    html! { @for (index, run) in text.split('`').enumerate() { @if index % 2 == 1 { code { (run) } } @else { (run) } } }
}
