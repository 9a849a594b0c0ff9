//! The network client, the command line and the starter. Every server here is one that the test starts on loopback.

mod caching;
mod commands;
mod designs;
mod drive;
mod guard;
mod harness;
mod last_read;
mod linking;
mod manual;
mod marks;
mod mock;
mod outputs;
mod proxy;
mod pulling;
mod rebuilding;
mod saved;
mod sheets;
mod snapshots;
mod starter;
mod web;

pub use self::harness::Desk;
