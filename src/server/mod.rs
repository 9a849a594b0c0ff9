//! The long-running service around the pipeline.
//!
//! `store` is one SQLite file that holds projects, jobs, their outputs and campaigns. `jobs` is what can be done with
//! projects, whoever asks: it queues renders, runs them on pools of threads, and answers previews. `campaigns` keeps
//! games in progress in memory, and commits what their members do. `http` gives both routes, and `studio` adds the
//! pages that designers open. Only those two know of requests.
//!
//! Each imports only those before it: `settings`, `store`, `sessions`, `jobs`, `campaigns`, `http`, `studio`.

pub mod campaigns;
pub mod http;
pub mod jobs;
mod sessions;
pub mod settings;
pub mod store;
pub mod studio;
