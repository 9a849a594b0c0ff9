//! PDFs, vendor uploads and tabletop packages, read back by other programs and libraries.

mod backs;
mod bleed;
mod cards;
mod colors;
mod directives;
mod font_files;
mod formats;
mod images;
mod ink_saver;
mod manual;
mod other_tabletops;
mod painting;
mod privacy;
mod reader;
mod settings;
mod sheets;
mod surroundings;
mod text;
mod tts;
mod vendors;
