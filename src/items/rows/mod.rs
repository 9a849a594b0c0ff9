//! A sheet's rows to bare items: comments, datasets, snippets, merged rows, iterators and column A.

mod columns;
mod comments;
mod dataset;
mod dialect;
mod expand;
mod flow;
mod iterator;
mod pattern;
mod plan;
mod snippets;
mod source;
mod words;

pub use self::columns::{Column, Role};
pub use self::dataset::{Dataset, Line};
pub use self::dialect::datasets;
pub use self::expand::expand;
pub use self::flow::{Directive, Pageful, Slot};
pub use self::source::{load as sheet, oriented};
pub use self::words::tags;
