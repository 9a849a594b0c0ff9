//! A sheet's rows to bare items: datasets, merged rows, variants and counts.

mod columns;
mod dataset;
mod dialect;
mod expand;
mod flow;
mod plan;
mod source;

pub use self::columns::{Column, Role};
pub use self::dataset::{Dataset, Line};
pub use self::dialect::datasets;
pub use self::expand::{Expanded, expand};
pub use self::flow::{Breaks, FullPage, FullPageCounts, Slot, breaks, full_pages};
pub use self::source::{load as sheet, reading};
