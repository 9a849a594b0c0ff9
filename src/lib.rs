//! Deckpress turns a template and a spreadsheet into a tabletop game.
//!
//! Each folder is a stage, and imports only those before it: `base`, then `data` and `paint`, `design`, `export`,
//! `play`, `pipeline`, `fetch`, `server` and `cli`. `docs/architecture.md` shows how they fit together.

pub mod base;
pub mod cli;
pub mod data;
pub mod design;
pub mod export;
pub mod fetch;
pub mod paint;
pub mod pipeline;
pub mod play;
pub mod server;
