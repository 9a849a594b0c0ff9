//! The one grammar of `$` headers, balance tables and references: `Object / <Component> Bursts[0].Count`.

use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// Deeper than this, a header is one name with dots in it.
const MOST_STEPS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
    /// `[2*]`: the slots from that one on.
    Run(usize),
}

impl Step {
    pub fn is_run(&self) -> bool {
        matches!(self, Self::Run(_))
    }

    /// The path of one slot of a run.
    pub fn at_slot(steps: &[Self], slot: usize) -> Vec<Self> {
        let fix = |step: &Self| {
            if let Self::Run(start) = step { Self::Index(start.saturating_add(slot)) } else { step.clone() }
        };
        steps.iter().map(fix).collect()
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| !c.is_whitespace() && c != '_' && c != '-').flat_map(char::to_lowercase)
}

/// A name or path without what does not count in it: letter case, whitespace, `_` and `-`.
pub fn fold(name: &str) -> String {
    letters(name).collect()
}

pub fn same(one: &str, other: &str) -> bool {
    one == other || letters(one).eq(letters(other))
}

fn steps(text: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for (level, part) in text.split('.').enumerate() {
        let (key, mut rest) = part.split_at(part.find('[').unwrap_or(part.len()));
        match key.trim() {
            "" if level == 0 && !rest.is_empty() => {}
            "" => return None,
            key => steps.push(Step::Key(key.to_owned())),
        }
        while !rest.trim().is_empty() {
            let (index, after) = rest.trim_start().strip_prefix('[')?.split_once(']')?;
            steps.push(match index.trim().strip_suffix('*').map(str::trim) {
                Some("") => Step::Run(0),
                Some(start) => Step::Run(start.parse().ok()?),
                None => Step::Index(index.trim().parse().ok()?),
            });
            rest = after;
        }
    }
    // A header has the columns after it to run over, and no second direction.
    (steps.len() <= MOST_STEPS && steps.iter().filter(|step| step.is_run()).count() < 2).then_some(steps)
}

/// Where a `$` header or a field puts its value. Keys are in lower case, with `_` for `-` and spaces. A name that is
/// no path, such as `No.`, is one key.
pub fn property_steps(name: &str) -> Vec<Step> {
    let key = |name: &str| name.split_whitespace().collect::<Vec<_>>().join("_").replace('-', "_").to_lowercase();
    let path = steps(name).filter(|steps| matches!(steps.first(), Some(Step::Key(_))));
    let respell = |step| if let Step::Key(name) = &step { Step::Key(key(name)) } else { step };
    path.unwrap_or_else(|| vec![Step::Key(name.to_owned())]).into_iter().map(respell).collect()
}

pub fn path_text(steps: &[Step]) -> String {
    let mut text = String::new();
    for step in steps {
        match step {
            Step::Key(key) => text.extend([if text.is_empty() { "" } else { "." }, key]),
            Step::Index(index) => text += &format!("[{index}]"),
            Step::Run(0) => text += "[*]",
            Step::Run(start) => text += &format!("[{start}*]"),
        }
    }
    text
}

/// The way to a property from an item or a prefab. Any part can be absent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locator {
    /// Each is sought anywhere inside the one before.
    pub objects: Vec<String>,
    pub component: Option<String>,
    pub steps: Vec<Step>,
}

impl Locator {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let (objects, last) = text.rsplit_once('/').unwrap_or(("", text));
        let objects: Vec<String> =
            objects.split('/').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect();
        let (component, path) = match last.trim().strip_prefix('<').and_then(|rest| rest.split_once('>')) {
            Some((component, path)) => (Some(component.trim().to_owned()), path.trim()),
            None => (None, last.trim()),
        };
        if objects.iter().any(|name| name.contains('<')) || path.contains('<') {
            return Err(out_of_order(&format!("The parts of {} are out of order.", quoted(text))));
        }
        let steps = if path.is_empty() { Vec::new() } else { steps(path).unwrap_or(vec![Step::Key(path.into())]) };
        Ok(Self { objects, component, steps })
    }

    /// A row header's parts followed by a column header's.
    pub fn join(&self, column: &Self) -> Result<Self, Diagnostic> {
        let conflict = |part: &str| {
            Diagnostic::new(Code::HeaderConflict, format!("The row header and the column header both name {part}."))
                .hint("Keep it in one of the two headers.")
        };
        let has_object = !column.objects.is_empty();
        let has_component = column.component.is_some();
        if has_object && !self.objects.is_empty() {
            Err(conflict("an object"))
        } else if has_component && self.component.is_some() {
            Err(conflict("a component"))
        } else if (has_object && self.component.is_some()) || ((has_object || has_component) && !self.steps.is_empty())
        {
            Err(out_of_order("The column header has a part that must come before the end of the row header."))
        } else {
            Ok(Self {
                objects: [&self.objects[..], &column.objects].concat(),
                component: self.component.clone().or_else(|| column.component.clone()),
                steps: [&self.steps[..], &column.steps].concat(),
            })
        }
    }
}

fn out_of_order(message: &str) -> Diagnostic {
    Diagnostic::new(Code::HeaderOrder, message).hint("The order is: Name / Object / <Component> Property.")
}

impl std::fmt::Display for Locator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.objects.iter().try_for_each(|object| write!(f, "{object} / "))?;
        self.component.iter().try_for_each(|component| write!(f, "<{component}> "))?;
        f.write_str(&path_text(&self.steps))
    }
}
