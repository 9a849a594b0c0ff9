//! An action, checked against the Frameworks that it reads and writes.

use indexmap::IndexMap;

use super::file::{ActionFile, InputFile};
use super::{Audience, Framework, InputKind, Targets, check_count, check_name, sample};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::play::Rules;
use crate::play::expression::{Expression, Variables};
use crate::play::phrase::{BoundFormula, Phrase, own_attribute, own_binding, suggest_binding};
use crate::play::value::{Kind, Values};

#[derive(Debug)]
pub struct Action {
    pub inputs: IndexMap<String, Input>,
    /// Each condition, with what a player is told when it does not hold.
    pub(in crate::play) requirements: Vec<(Expression, String)>,
    pub(in crate::play) settings: Vec<Setting>,
    pub(in crate::play) log: Option<Phrase>,
    pub recipients: Option<Audience>,
}

#[derive(Debug)]
pub enum Input {
    Typed(Kind),
    Rolled(ServerRoll),
    Target { targets: Targets, framework: Option<String> },
}

#[derive(Debug)]
pub struct ServerRoll {
    pub(in crate::play) formula: BoundFormula,
    pub max_rolls: Option<u32>,
}

/// One entry of `set`.
#[derive(Debug)]
pub(in crate::play) struct Setting {
    /// The input that names the element to write to, unless it is the action's own.
    pub target: Option<String>,
    pub attribute: String,
    pub value: Expression,
}

/// What a `{{binding}}` of a log line refers to.
pub enum LogBinding<'a> {
    Own(&'a str),
    Input(&'a str),
    Target { input: &'a str, attribute: &'a str },
}

impl<'a> LogBinding<'a> {
    pub fn parse(binding: &'a str) -> Option<Self> {
        let Some(path) = binding.strip_prefix("inputs.") else { return own_attribute(binding).map(Self::Own) };
        Some(match path.split_once('.') {
            Some((input, rest)) => Self::Target { input, attribute: rest.strip_prefix("attributes.").unwrap_or(rest) },
            None => Self::Input(path),
        })
    }
}

impl Action {
    pub(in crate::play) fn new(
        file: &ActionFile,
        own: &Framework,
        rules: &Rules,
        pointer: &Pointer,
        faults: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        check_count(file.inputs.len() + file.require.len() + file.set.len(), pointer)?;
        let mut scope = Scope { own, rules, file, variables: Variables::of(&own.samples), targets: IndexMap::new() };
        let inputs = file.inputs.iter().filter_map(|(name, input)| {
            let place = pointer.join("inputs").join(name);
            faults.keep(check_name(name, &own.samples, &place));
            Some((name.clone(), faults.keep(scope.input(name, input, &place))?))
        });
        let inputs = inputs.collect();
        let requirements = file.require.iter().enumerate().filter_map(|(index, requirement)| {
            let place = pointer.join("require").join(index).join("that");
            let condition = faults.keep(scope.expression(&requirement.that, &[Kind::Boolean], &place))?;
            let otherwise = requirement.otherwise.clone();
            Some((condition, otherwise.unwrap_or_else(|| format!("This needs {}.", requirement.that))))
        });
        let requirements = requirements.collect();
        let settings = file.set.iter().map(|(key, text)| scope.setting(key, text, &pointer.join("set").join(key)));
        let settings = settings.filter_map(|setting| faults.keep(setting)).collect();
        let log = file.log.as_ref().map(|text| scope.log(text).map_err(|fault| fault.at(&pointer.join("log"))));
        let log = log.and_then(|log| faults.keep(log));
        Ok(Self { inputs, requirements, settings, log, recipients: file.recipients })
    }

    pub(in crate::play) fn input(&self, name: &str) -> Result<&Input, Diagnostic> {
        self.inputs.get(name).ok_or_else(|| {
            Diagnostic::new(Code::InputUnknown, format!("The action has no input {}.", quoted(name)))
                .hint("Leave it out.")
                .suggest(name, self.inputs.keys())
        })
    }
}

/// All that one action can name.
struct Scope<'a> {
    own: &'a Framework,
    rules: &'a Rules,
    file: &'a ActionFile,
    variables: Variables,
    /// For each input of type `element`, the Frameworks that its element may have.
    targets: IndexMap<&'a str, Vec<&'a Framework>>,
}

impl<'a> Scope<'a> {
    fn input(&mut self, name: &'a str, file: &InputFile, pointer: &Pointer) -> Result<Input, Diagnostic> {
        let input = match file.kind {
            InputKind::String => self.typed(name, Kind::String),
            InputKind::Number => self.typed(name, Kind::Number),
            InputKind::Boolean => self.typed(name, Kind::Boolean),
            InputKind::Element => self.target(name, file).map_err(|fault| fault.at(&pointer.join("framework")))?,
        };
        let is_target = file.kind == InputKind::Element;
        let needs = [
            ("roll", file.roll.is_some() && file.kind != InputKind::Number, "the type \"number\""),
            ("max_rolls", file.max_rolls.is_some() && file.roll.is_none(), "a \"roll\""),
            ("max_rolls", file.max_rolls == Some(0), "to be 1 or more"),
            ("targets", file.targets.is_some() && !is_target, "the type \"element\""),
            ("framework", file.framework.is_some() && !is_target, "the type \"element\""),
        ];
        if let Some((key, _, need)) = needs.into_iter().find(|&(_, unmet, _)| unmet) {
            let fault = Diagnostic::new(Code::ValueInvalid, format!("An input's \"{key}\" needs {need}."));
            return Err(fault.hint(format!("Change the input, or remove \"{key}\".")).at(&pointer.join(key)));
        }
        let Some(roll) = &file.roll else { return Ok(input) };
        let formula = self.formula(roll).map_err(|fault| fault.at(&pointer.join("roll")))?;
        Ok(Input::Rolled(ServerRoll { formula, max_rolls: file.max_rolls }))
    }

    fn typed(&mut self, name: &str, kind: Kind) -> Input {
        self.variables.add(name, &sample(kind));
        Input::Typed(kind)
    }

    fn target(&mut self, name: &'a str, file: &InputFile) -> Result<Input, Diagnostic> {
        let named = file.framework.as_deref().map(|id| self.rules.framework(id)).transpose();
        let frameworks = match named {
            Ok(Some(framework)) => vec![framework],
            _ => self.rules.frameworks().collect(),
        };
        let samples: Values = frameworks.iter().flat_map(|framework| framework.samples.clone()).collect();
        self.variables.add_target(name, &samples);
        self.targets.insert(name, frameworks);
        named.map(|_| Input::Target { targets: file.targets.unwrap_or_default(), framework: file.framework.clone() })
    }

    fn formula(&self, text: &str) -> Result<BoundFormula, Diagnostic> {
        let formula = BoundFormula::parse(text)?;
        let numbers = self.own.names().filter(|name| self.own.kind_of(name) == Some(Kind::Number));
        let known: Vec<String> = numbers.map(own_binding).collect();
        if let Some(binding) = formula.bindings().find(|binding| !known.iter().any(|known| known == binding)) {
            let message = format!("{} is not a number of this Framework.", quoted(binding));
            return Err(suggest_binding(Diagnostic::new(Code::BindingUnknown, message), binding, &known));
        }
        Ok(formula)
    }

    fn expression(&mut self, text: &str, wanted: &[Kind], pointer: &Pointer) -> Result<Expression, Diagnostic> {
        match Expression::compile(text, &mut self.variables, pointer)? {
            (_, Some(kind)) if !wanted.contains(&kind) => {
                let message = format!("{} gives {kind}, and {} is needed here.", quoted(text), wanted[0]);
                Err(Diagnostic::new(Code::ExpressionInvalid, message).hint("Change the expression.").at(pointer))
            }
            (expression, _) => Ok(expression),
        }
    }

    fn setting(&mut self, key: &str, text: &str, pointer: &Pointer) -> Result<Setting, Diagnostic> {
        let (target, attribute) = key.split_once('.').map_or((None, key), |(target, rest)| (Some(target), rest));
        let frameworks = match target {
            Some(input) => self.targets.get(input).map(Vec::as_slice).ok_or_else(|| {
                let message = format!("{} is not an input of type \"element\".", quoted(input));
                let fault = Diagnostic::new(Code::InputUnknown, message).hint("Add it to the action's inputs.");
                fault.suggest(input, self.targets.keys()).at(pointer)
            })?,
            None => std::slice::from_ref(&self.own),
        };
        let mut kinds: Vec<Kind> = frameworks.iter().filter_map(|one| one.writable(attribute).ok()).collect();
        if kinds.is_empty() {
            kinds.push(frameworks[0].writable(attribute).map_err(|fault| fault.at(pointer))?);
        }
        let value = self.expression(text, &kinds, pointer)?;
        Ok(Setting { target: target.map(str::to_owned), attribute: attribute.to_owned(), value })
    }

    fn log(&self, text: &str) -> Result<Phrase, Diagnostic> {
        let phrase = Phrase::parse(text)?;
        let exists = |binding: &&str| match LogBinding::parse(binding) {
            Some(LogBinding::Own(attribute)) => self.own.kind_of(attribute).is_some(),
            Some(LogBinding::Input(input)) => self.file.inputs.contains_key(input),
            Some(LogBinding::Target { input, attribute }) => {
                self.targets.get(input).into_iter().flatten().any(|framework| framework.kind_of(attribute).is_some())
            }
            None => false,
        };
        if let Some(binding) = phrase.bindings().find(|binding| !exists(binding)) {
            let inputs = self.file.inputs.keys().map(|input| format!("inputs.{input}"));
            let fault = Diagnostic::new(Code::BindingUnknown, format!("There is no {} to log.", quoted(binding)));
            let known: Vec<String> = self.own.names().map(own_binding).chain(inputs).collect();
            return Err(suggest_binding(fault, binding, &known));
        }
        Ok(phrase)
    }
}
