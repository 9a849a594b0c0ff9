//! What each column of a dataset is for.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde_json::{Map, Value};

use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::data::items::values::{Fields, Locator, Step, fold, path_text, property_steps, tree};
use crate::data::sheet::{Headers, Row};

/// How far past the columns that could fill them an array's indexes may go.
const SPARE_SLOTS: usize = 64;

/// What people call the column that names a card, folded. Not `nombre`, which in French is a count.
const NAMES: [&str; 8] = ["name", "title", "cardname", "cardtitle", "titel", "nom", "titre", "nome"];

#[derive(Debug)]
pub struct Column {
    /// The header, made unique. Empty for a column that is not read.
    pub name: String,
    pub role: Role,
}

#[derive(Debug)]
pub enum Role {
    /// Only drawn.
    Plain,
    /// One of [`Core`], or a later column of a run.
    Other,
    Property(Property),
    /// A `$` header with a `[*]`, and the columns that it runs over.
    Run(Vec<Step>, Range<usize>),
    /// A `$` header that names an object or a component of the item's prefab.
    Prefab(Locator, Range<usize>),
}

#[derive(Debug)]
pub struct Property {
    pub steps: Vec<Step>,
    /// The folded path.
    pub label: String,
    /// Without a `$`, it is a property only of the items whose type declares it.
    pub is_semantic: bool,
}

/// The columns that describe an item and are not among its properties.
#[derive(Debug, Default)]
pub struct Core {
    pub id: Option<usize>,
    pub kind: Option<usize>,
    pub role: Option<usize>,
    pub tags: Option<usize>,
    pub uid: Option<usize>,
    pub address: Option<usize>,
    pub prefab: Option<usize>,
    /// `$name` and the [`NAMES`], of which the first that is filled counts.
    pub names: [Option<usize>; 1 + NAMES.len()],
}

impl Core {
    fn slot(&mut self, key: &str) -> Option<&mut Option<usize>> {
        Some(match key {
            "id" => &mut self.id,
            "type" => &mut self.kind,
            "name" => &mut self.names[0],
            "role" => &mut self.role,
            "tags" => &mut self.tags,
            "uid" => &mut self.uid,
            "address" => &mut self.address,
            "prefab" => &mut self.prefab,
            _ => return None,
        })
    }
}

/// The key of a `$` header. A lone `$` heads a column of prices.
fn semantic_key(header: &str) -> Option<&str> {
    header.strip_prefix('$').map(str::trim).filter(|key| key.contains(char::is_alphanumeric))
}

/// `width` is that of the longest data row, up to which a last run goes.
pub fn classify(
    headers: &Headers,
    width: usize,
    fields: &Fields,
    has_prefabs: bool,
    faults: &mut Diagnostics,
) -> (Vec<Column>, Core) {
    let names = headers.names();
    let semantic: HashSet<String> = names.iter().filter_map(|name| semantic_key(name)).map(fold).collect();
    let declared: HashSet<&str> = fields.of_items().map(|declared| declared.label.as_str()).collect();
    let mut columns = Vec::new();
    let mut core = Core::default();
    let mut seen = HashMap::new();
    while let Some(header) = names.get(columns.len()) {
        let at = columns.len();
        let span = |steps: &[Step]| {
            if !steps.iter().any(Step::is_run) {
                return at..at + 1;
            }
            at..(at + 1..names.len()).find(|&next| !names[next].is_empty()).unwrap_or(width.max(at + 1))
        };
        let key = semantic_key(header);
        let label = fold(key.unwrap_or(header));
        let in_prefab = key.filter(|key| has_prefabs && key.contains(['<', '/'])).map(Locator::parse);
        let role = match (key, in_prefab) {
            (_, Some(Ok(locator))) => {
                let span = span(&locator.steps);
                Role::Prefab(locator, span)
            }
            (Some(key), _) => match (core.slot(&label), property_steps(key)) {
                (Some(slot), _) => {
                    faults.extend(slot.replace(at).map(|first| headers.repeated(header, first, at)));
                    Role::Other
                }
                (None, steps) if steps.iter().any(Step::is_run) => Role::Run(steps.clone(), span(&steps)),
                (None, steps) => Role::Property(Property { label: fold(&path_text(&steps)), steps, is_semantic: true }),
            },
            (None, _) => {
                if let Some(rank) = NAMES.iter().position(|name| *name == label) {
                    core.names[rank + 1].get_or_insert(at);
                }
                if declared.contains(&*label) && !semantic.contains(&label) {
                    Role::Property(Property { steps: property_steps(header), label, is_semantic: false })
                } else {
                    Role::Plain
                }
            }
        };
        let end = if let Role::Run(_, span) | Role::Prefab(_, span) = &role { span.end } else { at + 1 };
        let repeats = seen.entry(header).and_modify(|count| *count += 1).or_insert(1);
        let name = if *repeats == 1 || header.is_empty() { header.clone() } else { format!("{header} ({repeats})") };
        columns.push(Column { name: name.clone(), role });
        columns.extend((1..end - at).map(|slot| Column { name: format!("{name} +{slot}"), role: Role::Other }));
    }
    (columns, core)
}

/// Makes room in `shape` for every property, and gives the column of each that has one to itself.
pub fn lay_out(
    columns: &[Column],
    headers: &Headers,
    header: Row,
    shape: &mut Map<String, Value>,
    faults: &mut Diagnostics,
) -> HashMap<String, usize> {
    let mut paths: Vec<(usize, Vec<Step>)> = Vec::new();
    let mut by_label = HashMap::new();
    for (at, column) in columns.iter().enumerate() {
        match &column.role {
            Role::Property(Property { steps, label, .. }) => {
                faults
                    .extend(by_label.insert(label.clone(), at).map(|first| headers.repeated(&column.name, first, at)));
                paths.push((at, steps.clone()));
            }
            Role::Run(steps, span) => paths.extend((0..span.len()).map(|slot| (at, Step::at_slot(steps, slot)))),
            _ => {}
        }
    }
    let mut report = |at: usize, what: &str, hint: &str| {
        let message = format!("The header {} {what}.", quoted(&columns[at].name));
        faults.push(Diagnostic::new(Code::HeaderConflict, message).hint(hint).at_cell(&header.cell(at)));
    };
    paths.retain(|(at, steps)| {
        let too_far =
            steps.iter().any(|step| matches!(step, Step::Index(index) if *index > columns.len() + SPARE_SLOTS));
        if too_far {
            report(*at, "has an index that the other columns do not lead up to", "Number the slots from 0.");
        }
        !too_far
    });
    for (_, steps) in &paths {
        tree::entry(shape, steps);
    }
    for (at, steps) in &paths {
        if tree::get(shape, steps).is_none_or(|slot| !slot.is_null()) {
            let hint = "Rename one of them: a property is a value, an object or an array, and not two of those.";
            report(*at, "does not fit with another that starts the same", hint);
        }
    }
    by_label
}
