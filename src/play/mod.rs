//! The rules of play: dice, Frameworks, Frames and campaigns. Chance and the time are handed in from outside.

pub mod campaign;
pub mod dice;
mod expression;
pub mod frame;
pub mod framework;
mod phrase;
mod rules;
mod value;

pub use self::rules::{Rules, check, has_frameworks};
