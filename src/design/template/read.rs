//! Reads each deck for every edition.

use std::cell::RefCell;
use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::choices::{Kind, PieceShape};
use super::constants::Constants;
use super::decks::{self, SHARED_FILE};
use super::element::{Element, Reader};
use super::export_settings::ExportSettings;
use super::glossary::Replacements;
use super::root::{KeyValue, LookupSheet, Root, Settings, at_least};
use super::values::{FromText, invalid};
use super::{Back, Edition, Template, check, unused};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::base::json;
use crate::base::limits::Limits;
use crate::base::project::{self, Project};
use crate::base::remote::{self, Link, Remote};

/// What one run chooses.
#[derive(Clone, Copy)]
pub struct Overrides<'a> {
    /// Empty is every deck.
    pub decks: &'a [String],
    pub constants: &'a [(String, String)],
}

/// Where templates and their parts come from.
pub struct Library<'a> {
    pub(super) project: &'a Project,
    remote: &'a dyn Remote,
    limits: &'a Limits,
    fetched: RefCell<BTreeMap<String, (Hash, Value)>>,
}

/// The entries of a map, from every file that adds to it.
type Named = Vec<(String, Value, Pointer)>;

impl<'a> Library<'a> {
    pub fn new(project: &'a Project, remote: &'a dyn Remote, limits: &'a Limits) -> Self {
        Self { project, remote, limits, fetched: RefCell::default() }
    }

    /// One edition for each variant, or one with no name. The error holds every fault of every template.
    pub fn editions(&self, overrides: Overrides<'_>) -> Result<Vec<Edition>, Diagnostics> {
        let mut faults = Diagnostics::default();
        let roots = decks::roots(self.project, overrides.decks, &mut faults);
        let variants: Vec<Named> = roots.iter().map(|(_, root)| self.map(root.all("Variants"), &mut faults)).collect();
        let names: IndexSet<&str> = variants.iter().flatten().map(|(name, ..)| name.as_str()).collect();
        let names: Vec<Option<&str>> =
            if names.is_empty() { vec![None] } else { names.into_iter().map(Some).collect() };
        let mut editions = Vec::new();
        let mut declared = IndexSet::new();
        for name in names {
            let mut decks = Vec::new();
            for ((deck, root), variants) in roots.iter().zip(&variants) {
                let own = variants.iter().filter(|(variant, ..)| Some(variant.as_str()) == name);
                let own: Vec<KeyValue> =
                    own.map(|(_, value, at)| KeyValue { value: value.clone().into(), pointer: at.clone() }).collect();
                let mut constants = Constants::default();
                for (name, value, _) in self.map(&[root.all("Constants"), &own].concat(), &mut faults) {
                    constants.set(&name, value);
                    declared.insert(name);
                }
                overrides.constants.iter().for_each(|(name, value)| constants.set(name, value.as_str().into()));
                decks.extend(self.template(deck, root, &constants, &mut faults));
            }
            let fetched = Hash::of_parts(self.fetched.borrow().values().map(|(hash, _)| *hash));
            editions.push(Edition { name: name.map(str::to_owned), decks, only_shown: Vec::new(), fetched });
        }
        unused::keep_common(&mut editions);
        faults.extend(overrides.constants.iter().filter_map(|(name, _)| self.idle_override(name, &declared)));
        faults.into_result(editions)
    }

    /// The error for a `const` option that no template declares or mentions, and so would change nothing.
    fn idle_override(&self, name: &str, declared: &IndexSet<String>) -> Option<Diagnostic> {
        let reference = format!("[[{}]]", name.to_lowercase());
        let mut templates = self.project.files().filter(|(path, _)| project::extension(path) == "json");

        let used = declared.iter().any(|known| known.eq_ignore_ascii_case(name))
            || templates.any(|(path, _)| decks::mentions(self.project, path, &reference));
        let message = format!("No template has the constant {}.", quoted(name));
        (!used).then(|| Diagnostic::new(Code::NameUnknown, message).suggest(name, declared))
    }

    fn template(&self, name: &str, root: &Root, constants: &Constants, faults: &mut Diagnostics) -> Option<Template> {
        let limits = self.limits;
        let settings: Settings = root.settings(constants, limits, faults).unwrap_or_default();
        let data = root.settings(constants, limits, faults).unwrap_or_default();
        let export: ExportSettings = root.settings(constants, limits, faults).unwrap_or_default();
        let components = self.map(root.all("Components"), faults);
        let icons = self.map(root.all("Icons"), faults);
        let replace = root
            .all("Replace")
            .iter()
            .filter_map(|entry| faults.keep(Replacements::read(entry, constants, limits)))
            .collect();

        let lookups =
            root.all("Lookups").iter().map(|entry| (Value::clone(&entry.value), entry.pointer.clone())).collect();
        let has_tables = components.iter().all(|(name, ..)| Kind::named(name) != Some(Kind::Table));
        let mut reader = Reader { constants, limits, lookups, faults, count: 0, has_tables };
        let mut front = Element { pointer: root.pointer.clone(), ..Element::default() };
        reader.fields(&mut front, root.element_fields(), 0);
        let back = root.all("Back").last().and_then(|entry| self.back(entry, &mut reader));
        let components = components.into_iter().map(|(name, value, pointer)| {
            if Kind::named(&name).is_some_and(|kind| !kind.yields_to_component()) {
                let message = format!("A component cannot be called {}, as a type of element is.", quoted(&name));
                reader.faults.push(Diagnostic::new(Code::ValueInvalid, message).hint("Rename it.").at(&pointer));
            }
            (name.trim().to_lowercase(), (name, self.tree(value, pointer, &mut reader)))
        });
        let components = components.collect();
        let icons = icons.into_iter().map(|(name, value, pointer)| {
            let value = if value.is_string() { Map::from_iter([("Source".to_owned(), value)]).into() } else { value };
            (name.to_lowercase(), reader.element(&value, &pointer, 0))
        });
        let icons = icons.collect();
        let tabletop_labels = [("Nickname", &export.tts.nickname), ("Description", &export.tts.description)]
            .map(|(key, pattern)| reader.property(key, &pattern.as_deref()?.into(), root.pointer_of("Tts").join(key)));
        let lookups = self.lookups(reader.lookups, constants, faults);

        let mut checked = |key: &str, value: Option<Result<_, Diagnostic>>| {
            faults.keep(value?.map_err(|fault| fault.at(&root.pointer_of(key))))
        };
        let dpi = checked("OutputDPI", settings.dpi.map(crate::base::units::valid_dpi)).unwrap_or(300.0);
        let bleed_mm = checked("BleedMM", settings.bleed.map(|bleed| at_least(&bleed, 0.0))).unwrap_or(0.0);
        let size =
            settings.size.and_then(|size| faults.keep(size.mm().map_err(|fault| fault.at(&root.pointer_of("SizeMM")))));
        let shape = settings.shape.and_then(|shape| PieceShape::from_text(&shape, Default::default()).ok());
        if let Some(seconds) = settings.poll_seconds.filter(|&seconds| seconds < 10) {
            let fault = invalid(&seconds.to_string(), "10 seconds or more", "Google refuses more frequent reads.");
            faults.push(fault.at(&root.pointer_of("PollSeconds")));
        }
        let svg_file = settings.svg_file.and_then(|file| {
            let pointer = root.pointer_of("SvgFile");
            let path = self
                .project
                .find(&file, &pointer.file)
                .and_then(|path| path.ok_or_else(|| self.project.missing(&file)));
            faults.keep(path.map(str::to_owned).map_err(|fault| fault.at(&pointer)))
        });
        let mut template = Template {
            name: name.to_owned(),
            size,
            svg_file,
            dpi,
            bleed_mm,
            shape: shape.unwrap_or(PieceShape::Rectangle),
            outputs: settings.outputs,
            drive_folders: settings.drive_folders,
            language: settings.language.filter(|language| !language.trim().is_empty()),
            fallback_language: settings.fallback_language.filter(|language| !language.trim().is_empty()),
            poll_seconds: settings.poll_seconds,
            data,
            export,
            front,
            back,
            tabletop_labels,
            lookups,
            replace,
            components,
            icons,
            places: root.places(),
            unused: Vec::new(),
        };
        check::check(&template, constants, faults);
        if !faults.has_errors() {
            template.unused = unused::unused(&template);
        }
        Some(template)
    }

    fn back(&self, entry: &KeyValue, reader: &mut Reader<'_>) -> Option<Back> {
        let value = reader.constants.whole(&entry.value);
        if value.is_null() {
            return None;
        }
        if value.is_string() {
            let name = reader.property("Back", value, entry.pointer.clone())?;
            let Some(file) = name.literal().filter(|file| project::extension(file) == "json") else {
                return Some(Back::Named(name));
            };
            return Some(Back::Tree(self.tree(file.into(), entry.pointer.clone(), reader)));
        }
        Some(Back::Tree(reader.element(value, &entry.pointer, 0)))
    }

    /// An element that is given in place, or in the file that a string names.
    fn tree(&self, value: Value, pointer: Pointer, reader: &mut Reader<'_>) -> Element {
        let loaded = reader.faults.keep(self.inline_or_file(value, pointer));
        loaded.map(|(value, pointer)| reader.element(&value, &pointer, 0)).unwrap_or_default()
    }

    fn lookups(
        &self,
        lists: Vec<(Value, Pointer)>,
        constants: &Constants,
        faults: &mut Diagnostics,
    ) -> Vec<LookupSheet> {
        let mut lookups: Vec<LookupSheet> = Vec::new();
        for (mut list, pointer) in lists {
            constants.fill(&mut list, &pointer, self.limits, faults);
            let sheets: Vec<LookupSheet> = faults.keep(json::read(list, &pointer)).unwrap_or_default();
            for (at, sheet) in sheets.into_iter().enumerate() {
                let sheet = LookupSheet { pointer: pointer.join(at), ..sheet };
                let earlier = lookups.extract_if(.., |other| other.name.eq_ignore_ascii_case(&sheet.name)).next();
                let differs = |other: &LookupSheet| other.sheet_file != sheet.sheet_file || other.tab() != sheet.tab();
                if earlier.is_some_and(|other| differs(&other) && &*other.pointer.file != SHARED_FILE) {
                    faults
                        .push(json::repeated_key(&sheet.name).hint("Give each table its own Name.").at(&sheet.pointer));
                }
                lookups.push(sheet);
            }
        }
        lookups
    }

    fn map(&self, entries: &[KeyValue], faults: &mut Diagnostics) -> Named {
        let mut named = Named::new();
        for entry in entries {
            match faults.keep(self.inline_or_file(Value::clone(&entry.value), entry.pointer.clone())) {
                Some((Value::Object(fields), pointer)) => {
                    let fields = fields.into_iter().filter(|(name, _)| name != "$schema");
                    named.extend(fields.map(|(name, value)| (name.clone(), value, pointer.join(name))));
                }
                Some((other, pointer)) => {
                    faults.push(json::wrong_kind(&other, "an object in { }, or a file's name").at(&pointer))
                }
                None => {}
            }
        }
        named
    }

    /// The value itself; or for a string, the JSON in the project file, URL or Drive file that it names.
    fn inline_or_file(&self, value: Value, pointer: Pointer) -> Result<(Value, Pointer), Diagnostic> {
        let Value::String(source) = &value else { return Ok((value, pointer)) };
        let load = || {
            let link = match self.project.find(source, &pointer.file) {
                _ if remote::is_url(source) => Link::Url(source.clone()),
                Ok(Some(path)) => return Ok((json::parse(&self.project.read(path)?, path)?, Pointer::root(path))),
                Ok(None) if remote::is_google_id(source) => Link::Drive(source.clone()),
                Ok(None) => return Err(self.project.missing(source)),
                Err(fault) => return Err(fault),
            };
            let known = self.fetched.borrow().get(source).map(|(_, value)| value.clone());
            let value = match known {
                Some(value) => value,
                None => {
                    let content = self.remote.file(&link)?;
                    let value = json::parse(&project::read(&content, source)?, source)?;
                    self.fetched.borrow_mut().insert(source.clone(), (content.hash, value.clone()));
                    value
                }
            };
            Ok((value, Pointer::root(source)))
        };
        load().map_err(|fault| if fault.place.line.is_some() { fault } else { fault.at(&pointer) })
    }
}
