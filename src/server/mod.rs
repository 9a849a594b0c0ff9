//! The long-running service around the pipeline.
//!
//! `store` is one SQLite file that holds projects, jobs and their outputs. `jobs` is what can be done with them,
//! whoever asks: it queues renders, runs them on pools of threads, and answers previews. `http` gives that routes, and
//! `studio` adds the pages that designers open. Only those two know of requests.

pub mod http;
pub mod jobs;
pub mod settings;
pub mod store;
pub mod studio;
