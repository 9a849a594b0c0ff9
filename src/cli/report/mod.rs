//! Diagnostics for a terminal, each with the line or the cell that it is about.

mod excerpt;

use std::io::{IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use self::excerpt::{Excerpt, Excerpts};
use super::Failed;
use super::local::Folder;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::limits::Limits;
use crate::base::project::Project;

/// A render prints no more warnings than this, and no more errors, so that the first do not scroll out of sight.
const MOST_SHOWN: usize = 12;

/// The default has no project to quote from.
#[derive(Default)]
pub struct Report<'a> {
    source: Option<(&'a Folder, &'a Project, &'a Limits)>,
}

impl<'a> Report<'a> {
    pub fn of(folder: &'a Folder, project: &'a Project, limits: &'a Limits) -> Self {
        Self { source: Some((folder, project, limits)) }
    }

    pub fn failure(&self, faults: &[Diagnostic]) -> Failed {
        self.print(faults);
        Failed
    }

    pub fn print(&self, diagnostics: &[Diagnostic]) {
        self.print_up_to(MOST_SHOWN, diagnostics);
    }

    pub fn print_all(&self, diagnostics: &[Diagnostic]) {
        self.print_up_to(usize::MAX, diagnostics);
    }

    /// Errors come last, where the eye lands.
    fn print_up_to(&self, most: usize, diagnostics: &[Diagnostic]) {
        let in_colour =
            std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
        let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
        let mut excerpts = Excerpts::new(self.source.map(|(_, project, limits)| (project, limits)));
        let mut text = |diagnostic: &Diagnostic| {
            let found = excerpts.of(&diagnostic.place);
            renderer.render(&[self.group(diagnostic, &found)]) + "\n\n"
        };
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|diagnostic| diagnostic.is_error());
        let mut all = String::new();
        for (kind, noun) in [(warnings, "more warning"), (errors, "more error")] {
            all.extend(kind.iter().take(most).map(|diagnostic| text(diagnostic)));
            if let more @ 1.. = kind.len().saturating_sub(most) {
                all += &format!("`deckpress check` shows {}.\n\n", counted(more as u64, noun));
            }
        }
        std::io::stderr().write_all(all.as_bytes()).ok();
    }

    fn group<'d>(&self, diagnostic: &'d Diagnostic, excerpts: &'d [Excerpt]) -> Group<'d> {
        let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code.as_str()));
        for (position, excerpt) in excerpts.iter().enumerate() {
            let path = self.locate(&excerpt.file);
            let kind = if position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            group = match &excerpt.quote {
                Some(quote) => {
                    let mark =
                        kind.span(quote.span.clone()).label(Some(&*excerpt.label).filter(|label| !label.is_empty()));
                    group.element(Snippet::source(&quote.text).path(path).line_start(quote.line).annotation(mark))
                }
                None => group.element(Origin::path(format!("{path} {}", excerpt.label).trim_end().to_owned())),
            };
        }
        let item = diagnostic.place.item.as_ref().map(|item| format!("on the item {item}"));
        let count = diagnostic.count.map(|count| format!("this is the first of {count} like it"));
        let note = item.into_iter().chain(count).collect::<Vec<_>>().join("; ");
        let notes = [(Level::NOTE, note), (Level::HELP, diagnostic.hint.clone().unwrap_or_default())];
        let notes = notes.into_iter().filter(|(_, text)| !text.is_empty());
        // The renderer escapes control characters in a title, but would pass a note's on to the terminal.
        group.elements(notes.map(|(level, text)| level.message(text.replace(char::is_control, " "))))
    }

    /// A path that a terminal can open, for a file of the project.
    fn locate(&self, file: &str) -> String {
        match self.source {
            Some((folder, project, _)) if project.get(file).is_some() => folder.locate(file).display().to_string(),
            _ => file.to_owned(),
        }
    }
}
