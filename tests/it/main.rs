//! The integration tests are one binary, because each further one would link the whole renderer again.

mod checks;
mod client;
mod codes;
mod data;
mod layers;
mod parsers;
mod play;
mod print;
mod server;
mod studio;
mod support;
mod templates;
