//! A sheet's rows to bare items: datasets, merged rows, iterators and column A's count.

mod columns;
mod dataset;
mod dialect;
mod expand;
mod iterator;
mod source;
mod words;

pub use self::columns::{Column, Role};
pub use self::dataset::{Dataset, Line};
pub use self::dialect::datasets;
pub use self::expand::expand;
pub use self::source::oriented;
pub use self::words::tags;
