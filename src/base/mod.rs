//! What every stage shares.
//!
//! A project is an immutable set of files, each known by the hash of its bytes. What is wrong with one is a diagnostic
//! that names its place. The engine has no network, database or clock of its own: it reaches the world through three
//! traits, [`content::Source`] for a file's bytes, [`remote::Remote`] for sheets and links, and [`output::Sink`] for
//! what it writes.

pub mod axes;
pub mod cache;
pub mod content;
pub mod diagnostic;
pub mod expression;
pub mod formatting;
pub mod json;
pub mod limits;
pub mod output;
pub mod panics;
pub mod paper;
pub mod project;
pub mod remote;
pub mod units;
