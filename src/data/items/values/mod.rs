//! An item's properties and components: the paths to them, their types, and the balance tables that set them.

mod balance;
mod blocks;
mod fields;
mod locate;
mod path;
mod prefabs;
mod scalar;
pub mod tree;
mod tune;

pub use self::balance::{Balance, Strays};
pub use self::fields::{Field, FieldType, Fields};
pub use self::path::{Locator, Step, fold, path_text, property_steps};
pub use self::prefabs::{Instance, Object, Prefab, Prefabs};
pub use self::scalar::{infer, is_unset};
pub use self::tune::{Slot, TableCell, Tuned};
