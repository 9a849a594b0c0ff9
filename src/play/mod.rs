//! The rules of play, with no store, clock or network: chance and the time are handed in from outside.
//!
//! A `framework` says which attributes an element, such as a character, has and which actions change them, in
//! expressions and `dice` formulas. A `frame` lays those attributes out as a sheet to show. [`Rules`] is all of a
//! project's Frameworks and Frames, read and checked once. A `campaign` is one game in progress by those rules: a move
//! is decided as a list of changes, which the caller stores and applies.

pub mod campaign;
pub mod dice;
mod expression;
pub mod frame;
pub mod framework;
mod phrase;
mod rules;
mod value;

pub use self::rules::{Rules, check, has_frameworks};
