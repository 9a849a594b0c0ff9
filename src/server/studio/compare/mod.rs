//! Which part of an earlier file each part of a later one is. Merging and the history both start from that.

pub mod elements;
pub mod pairing;
pub mod sheets;
pub mod words;
