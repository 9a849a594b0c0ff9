//! What lies in a designer's folder but is no part of the project. Every way in leaves out the same files.

use super::{ImageKind, extension};

/// Kinds of file that no template can use. They are often huge, or hold settings that must not be pushed.
const UNUSED_EXTENSIONS: [&str; 17] = [
    "afdesign",
    "afphoto",
    "ai",
    "blend",
    "clip",
    "db",
    "db-shm",
    "db-wal",
    "indd",
    "kra",
    "pdf",
    "procreate",
    "psb",
    "psd",
    "toml",
    "xcf",
    "zip",
];

/// Whether a file with this path from the project's top is left out.
pub fn is_left_out(path: &str) -> bool {
    path.split('/').any(is_left_out_folder) || UNUSED_EXTENSIONS.contains(&&*extension(path))
}

/// Whether a file is left out although a card may well name it, as it is a picture in a program's own format.
pub fn is_left_out_art(path: &str) -> bool {
    is_left_out(path) && ImageKind::of(path).is_some() && !path.split('/').any(is_left_out_folder)
}

/// Whether a folder of this name is left out, with all that it holds. So is a file.
pub fn is_left_out_folder(name: &str) -> bool {
    let is_hidden = name.starts_with('.') || name == "__MACOSX";
    let is_lock_or_backup = name.starts_with("~$") || name.ends_with('~');
    is_hidden || is_lock_or_backup || is_unnameable(name) || name == "node_modules"
}

/// Whether a name in a zip or a form is left out before it is read as a path, which it cannot be. macOS keeps a
/// folder's icon in such a file, whose name ends in a carriage return.
pub fn is_unnameable(typed: &str) -> bool {
    typed.contains(char::is_control)
}
