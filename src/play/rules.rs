//! All the Frameworks and Frames of a project, read and checked together.

use indexmap::IndexMap;

use super::frame::Frame;
use super::framework::{Action, Framework, FrameworkFile};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::base::json;
use crate::base::project::{Project, extension, folder, stem};

const MOST_FILE_BYTES: u64 = 1 << 20;

#[derive(Debug, Default)]
pub struct Rules {
    frameworks: IndexMap<String, Framework>,
}

/// Every fault in a project's Frameworks and Frames.
pub fn check(project: &Project) -> Diagnostics {
    Rules::read(project).err().unwrap_or_default()
}

/// Whether there is a game in the project even if it has no deck.
pub fn has_frameworks(project: &Project) -> bool {
    framework_paths(project).next().is_some()
}

fn framework_paths(project: &Project) -> impl Iterator<Item = &str> {
    let paths = project.files().map(|(path, _)| path);
    paths.filter(|path| folder(path).eq_ignore_ascii_case("frameworks") && extension(path) == "json")
}

impl Rules {
    pub fn read(project: &Project) -> Result<Self, Diagnostics> {
        let mut rules = Self::default();
        let mut faults = Diagnostics::default();
        let mut files = Vec::new();
        for pointer in framework_paths(project).map(Pointer::root) {
            let value = faults.keep(read_json(project, &pointer.file));
            let Some(file) = value.and_then(|value| faults.keep(json::read(value, &pointer))) else { continue };
            let added = rules.add(&file, &pointer, &mut faults);
            files.extend(faults.keep(added).map(|()| (file, pointer)));
        }
        for (index, (file, pointer)) in files.iter().enumerate() {
            for (position, child) in file.children.iter().enumerate() {
                faults.keep(rules.framework(child).map_err(|fault| fault.at(&pointer.join("children").join(position))));
            }
            let actions = file.actions.iter().filter_map(|(id, action)| {
                let place = pointer.join("actions").join(id);
                faults.keep(check_id(id, &place));
                let action = Action::new(action, &rules.frameworks[index], &rules, &place, &mut faults);
                Some((id.clone(), faults.keep(action)?))
            });
            let actions = actions.collect();
            let framework = &mut rules.frameworks[index];
            framework.actions = actions;
            for (position, name) in file.frames.iter().enumerate() {
                faults.keep(add_frame(framework, project, name, &pointer.join("frames").join(position)));
            }
        }
        faults.into_result(rules)
    }

    fn add(&mut self, file: &FrameworkFile, pointer: &Pointer, faults: &mut Diagnostics) -> Result<(), Diagnostic> {
        faults.keep(check_id(&file.id, &pointer.join("id")));
        if self.frameworks.contains_key(&file.id) {
            return Err(repeated("Frameworks", &file.id).at(&pointer.join("id")));
        }
        self.frameworks.insert(file.id.clone(), Framework::new(file, pointer, faults)?);
        Ok(())
    }

    pub fn frameworks(&self) -> impl Iterator<Item = &Framework> {
        self.frameworks.values()
    }

    pub fn framework(&self, id: &str) -> Result<&Framework, Diagnostic> {
        self.frameworks.get(id).ok_or_else(|| {
            Diagnostic::new(Code::FrameworkUnknown, format!("There is no Framework {}.", quoted(id)))
                .hint("Add it to the project's folder \"frameworks\".")
                .suggest(id, self.frameworks.keys())
        })
    }
}

fn add_frame(framework: &mut Framework, project: &Project, name: &str, listed: &Pointer) -> Result<(), Diagnostics> {
    let found = project.find(name, "").and_then(|path| path.ok_or_else(|| project.missing(name)));
    let path = found.map_err(|fault| fault.at(listed))?;
    let frame = Frame::read(read_json(project, path)?, framework, &Pointer::root(path))?;
    match framework.frames.insert(stem(path).to_owned(), frame) {
        Some(_) => Err(repeated("Frames", stem(path)).at(listed).into()),
        None => Ok(()),
    }
}

fn read_json(project: &Project, path: &str) -> Result<serde_json::Value, Diagnostic> {
    if project.get(path).is_some_and(|content| content.size > MOST_FILE_BYTES) {
        let message = format!("A Framework or a Frame has at most {MOST_FILE_BYTES} bytes.");
        return Err(Diagnostic::new(Code::LimitExceeded, message).hint("Split it up.").in_file(path));
    }
    json::parse(&project.read(path)?, path)
}

fn repeated(what: &str, name: &str) -> Diagnostic {
    Diagnostic::new(Code::NameInvalid, format!("Two {what} are called {}.", quoted(name))).hint("Rename one of them.")
}

/// An id goes into URLs as it is.
fn check_id(id: &str, place: &Pointer) -> Result<(), Diagnostic> {
    if !id.is_empty() && id.chars().all(|character| character.is_alphanumeric() || "-_".contains(character)) {
        return Ok(());
    }
    let fault = Diagnostic::new(Code::NameInvalid, format!("{} cannot be an id.", quoted(id)));
    Err(fault.hint("Use letters, digits, - and _.").at(place))
}
