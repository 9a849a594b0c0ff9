//! Running an action, and undoing one.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::entries::Happening;
use super::rolls::not_rolled;
use super::{AttributeChange, Campaign, Deed, Element, ElementView, LedgerEntry, Member, Scope, Turn};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::play::expression::Variables;
use crate::play::framework::{Action, Audience, Input, LogBinding, Targets};
use crate::play::value::{Kind, Scalar, Values};

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ActionArguments)]
pub struct Arguments {
    /// By input: a typed value, or the id of a target.
    #[schema(value_type = HashMap<String, Scalar>)]
    inputs: Values,
    /// By input: the id of a server roll.
    #[schema(value_type = HashMap<String, String>)]
    pub rolls: Values,
}

/// It tells nothing of the action's inputs, which may have been a whisper.
#[derive(Debug, Serialize, ToSchema)]
pub struct Undone {
    /// The id of the ledger entry that was reversed.
    undoes: i64,
    /// Those that changed, as they are now.
    elements: Vec<ElementView>,
}

/// An action with all its inputs checked.
struct Call<'a> {
    element: &'a Element,
    action: &'a Action,
    inputs: Values,
    targets: IndexMap<&'a str, &'a Element>,
    rolls: IndexMap<String, String>,
    audience: Audience,
}

impl Campaign {
    pub(super) fn action_of(&self, element: &Element, id: &str) -> Result<&Action, Diagnostic> {
        let actions = &self.framework_of(element)?.actions;
        actions.get(id).ok_or_else(|| {
            let message = format!("The Framework {} has no action {}.", quoted(&element.framework), quoted(id));
            Diagnostic::new(Code::ActionUnknown, message).suggest(id, actions.keys())
        })
    }

    pub fn act(&self, turn: &mut Turn, element: &str, id: &str, given: &Arguments) -> Result<ElementView, Diagnostic> {
        let call = self.call(turn, self.own_element(turn, element)?, id, given)?;
        let changes = self.effects(&call)?;
        let changed = self.write(turn, &changes)?;
        let now = |element: &Element| self.view_element(changed.get(&element.id).unwrap_or(element));
        let view = now(call.element)?;
        if let Some(line) = &call.action.log {
            let targets = call.targets.iter().map(|(&input, target)| Ok((input, now(target)?.attributes)));
            let targets: IndexMap<&str, Values> = targets.collect::<Result<_, Diagnostic>>()?;
            let text = line.fill(|binding| match LogBinding::parse(binding)? {
                LogBinding::Own(attribute) => view.attributes.get(attribute),
                LogBinding::Input(input) => targets.get(input).and_then(|of| of.get("name")).or(call.inputs.get(input)),
                LogBinding::Target { input, attribute } => targets.get(input)?.get(attribute),
            });
            turn.log(call.audience, text, Happening::Action { element: element.into(), action: id.into() });
        }
        let deed = Deed::Action { element: element.into(), action: id.into(), inputs: call.inputs, rolls: call.rolls };
        turn.record(turn.scope(call.audience), deed, changes, self.undoable);
        Ok(view)
    }

    fn call<'a>(
        &'a self,
        turn: &mut Turn,
        element: &'a Element,
        id: &str,
        given: &Arguments,
    ) -> Result<Call<'a>, Diagnostic> {
        let action = self.action_of(element, id)?;
        for name in given.inputs.keys().chain(given.rolls.keys()) {
            action.input(name)?;
        }
        let audience = action.recipients.unwrap_or_default();
        let mut call =
            Call { element, action, inputs: Values::new(), targets: IndexMap::new(), rolls: IndexMap::new(), audience };
        for (name, input) in &action.inputs {
            let value = match (input, given.inputs.get(name), given.rolls.get(name)) {
                (Input::Rolled(_), None, Some(roll)) => {
                    let roll = self.spend(turn, &turn.slot(&element.id, id, name), &roll.to_string())?;
                    call.rolls.insert(name.clone(), roll.id.clone());
                    call.audience = call.audience.min(roll.audience);
                    Scalar::Whole(roll.total)
                }
                (Input::Rolled(_), ..) => {
                    let fault = Diagnostic::new(Code::RollRequired, format!("The server rolls for {}.", quoted(name)));
                    return Err(
                        fault.hint("Roll for it, give the roll's id in \"rolls\", and leave it out of \"inputs\".")
                    );
                }
                (_, _, Some(_)) => return Err(not_rolled(name)),
                (_, None, None) => {
                    let fault = Diagnostic::new(Code::InputMissing, format!("The action needs {}.", quoted(name)));
                    return Err(fault.hint("Give it in \"inputs\"."));
                }
                (Input::Typed(kind), Some(value), None) => value.clone().fit(*kind, name)?,
                (Input::Target { targets, framework }, Some(target), None) => {
                    call.targets.insert(name, self.target(turn, &target.to_string(), *targets, framework.as_deref())?);
                    target.clone()
                }
            };
            call.inputs.insert(name.clone(), value);
        }
        Ok(call)
    }

    fn target(&self, turn: &Turn, id: &str, whose: Targets, framework: Option<&str>) -> Result<&Element, Diagnostic> {
        let target = if whose == Targets::Any { self.element(id)? } else { self.own_element(turn, id)? };
        match framework.filter(|wanted| *wanted != target.framework) {
            Some(wanted) => Err(wrong_target(format!("The target must have the Framework {}.", quoted(wanted)))),
            None => Ok(target),
        }
    }

    /// Every expression reads the values from before the action, so the order of `set` does not matter.
    fn effects(&self, call: &Call) -> Result<Vec<AttributeChange>, Diagnostic> {
        let mut variables = Variables::of(&self.values_of(call.element)?);
        for (name, value) in &call.inputs {
            match call.targets.get(name.as_str()) {
                Some(target) => variables.add_target(name, &self.values_of(target)?),
                None => variables.add(name, value),
            }
        }
        for (condition, otherwise) in &call.action.requirements {
            if condition.evaluate(&mut variables, Some(Kind::Boolean), "require")? == Scalar::Boolean(false) {
                return Err(Diagnostic::new(Code::RequirementFailed, otherwise));
            }
        }
        let mut changes: Vec<AttributeChange> = Vec::new();
        for setting in &call.action.settings {
            let element = setting.target.as_deref().map_or(call.element, |input| call.targets[input]);
            let attribute = setting.attribute.clone();
            // Otherwise a gift to oneself would be received and never paid.
            if changes.iter().any(|change| change.element == element.id && change.attribute == attribute) {
                return Err(wrong_target(format!("This would set {} of one element twice.", quoted(&attribute))));
            }
            let kind = self.framework_of(element)?.writable(&attribute)?;
            let after = setting.value.evaluate(&mut variables, Some(kind), &attribute)?;
            let before = element.attributes.get(&attribute).cloned();
            changes.push(AttributeChange { element: element.id.clone(), attribute, before, after });
        }
        Ok(changes)
    }

    /// The elements that `changes` touch, as they are afterwards.
    fn write(&self, turn: &mut Turn, changes: &[AttributeChange]) -> Result<IndexMap<String, Element>, Diagnostic> {
        let mut changed = IndexMap::new();
        for change in changes {
            let before = self.element(&change.element)?;
            let element = changed.entry(change.element.clone()).or_insert_with(|| before.clone());
            element.attributes.insert(change.attribute.clone(), change.after.clone());
        }
        for element in changed.values() {
            self.put_element(turn, element.clone())?;
        }
        Ok(changed)
    }

    /// The id of the ledger entry to hand to [`undo`](Self::undo).
    pub fn undoable(&self, member: &Member) -> Result<i64, Diagnostic> {
        member.require_gm("undo")?;
        self.undoable.ok_or_else(|| {
            Diagnostic::new(Code::NothingToUndo, "There is no action left to undo.")
                .hint("Undo goes back as far as the campaign's last update.")
        })
    }

    /// The rolls of the action stay spent, and its reversal is as secret as it was.
    pub fn undo(&self, turn: &mut Turn, last: LedgerEntry) -> Result<Undone, Diagnostic> {
        let reversed = last
            .changes
            .into_iter()
            .filter_map(|change| Some(AttributeChange { before: Some(change.after), after: change.before?, ..change }));
        let changes: Vec<AttributeChange> = reversed.collect();
        let changed = self.write(turn, &changes)?;
        let elements = changed.values().map(|element| self.view_element(element)).collect::<Result<_, _>>()?;
        let scope = Scope { audience: last.audience, confidant: last.member };
        turn.record(scope, Deed::Undo { undoes: last.id }, changes, last.previous);
        turn.announce("undoes the last action");
        Ok(Undone { undoes: last.id, elements })
    }
}

fn wrong_target(message: String) -> Diagnostic {
    Diagnostic::new(Code::TargetInvalid, message).hint("Pick another target.")
}
