//! Checks a Frame against its Framework, and against its own data contract.

use std::ops::RangeInclusive;

use serde_json::Value as Json;

use super::file::{BoxStyle, Colour, Contract, FrameFile, NodeFile, TextStyle, Weight};
use super::{Frame, Node, Span};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::base::json;
use crate::play::framework::Framework;
use crate::play::phrase::{self, BoundFormula, Phrase, own_attribute, own_binding, suggest_binding};
use crate::play::value::Kind;

const MOST_NODES: usize = 1_000;
/// Of JSON values, where each container takes two.
const MOST_DEPTH: usize = 35;
const LENGTHS: RangeInclusive<f64> = 0.0..=1000.0;

impl Frame {
    pub(in crate::play) fn read(value: Json, framework: &Framework, pointer: &Pointer) -> Result<Self, Diagnostics> {
        let mut faults = Diagnostics::default();
        refuse_code(&value, pointer, 0, &mut faults);
        faults.into_result(())?;
        let file: FrameFile = json::read(value, pointer)?;
        let mut reader = Reader { framework, contract: &file.data_contract, nodes: 0, faults: Diagnostics::default() };
        reader.heading(&file, pointer);
        reader.contract(&pointer.join("dataContract"));
        let root = reader.node(file.layout, &pointer.join("layout"));
        reader.faults.into_result(Self { metadata: file.metadata, root })
    }
}

/// These keys would be refused as unknown anyway. This says why.
fn refuse_code(value: &Json, pointer: &Pointer, depth: usize, faults: &mut Diagnostics) {
    if depth > MOST_DEPTH {
        let fault = Diagnostic::new(Code::LimitExceeded, format!("This is nested more than {MOST_DEPTH} deep."));
        return faults.push(fault.hint("Use fewer containers inside each other.").at(pointer));
    }
    for (index, entry) in value.as_array().into_iter().flatten().enumerate() {
        refuse_code(entry, &pointer.join(index), depth + 1, faults);
    }
    for (key, entry) in value.as_object().into_iter().flatten() {
        let lower = key.to_lowercase();
        let word = if lower == "kind" { entry.as_str().unwrap_or_default().to_lowercase() } else { lower };
        if word.starts_with("on")
            || word == "code"
            || word.ends_with("script")
            || word.contains("html")
            || word.contains("handler")
        {
            let message = format!("A Frame cannot hold code, handlers or HTML, such as {}.", quoted(&word));
            let fault = Diagnostic::new(Code::FrameCodeRefused, message);
            faults.push(fault.hint("Put the rule into an action, and name it on a button.").at(&pointer.join(key)));
        } else {
            refuse_code(entry, &pointer.join(key), depth + 1, faults);
        }
    }
}

struct Reader<'a> {
    framework: &'a Framework,
    contract: &'a Contract,
    nodes: usize,
    faults: Diagnostics,
}

impl Reader<'_> {
    fn refuse(&mut self, code: Code, message: String, hint: impl Into<String>, pointer: &Pointer) {
        self.faults.push(Diagnostic::new(code, message).hint(hint).at(pointer));
    }

    fn heading(&mut self, file: &FrameFile, pointer: &Pointer) {
        if let Some(version) = file.version.as_deref().filter(|version| version.split('.').next() != Some("1")) {
            let message = format!("Frames of version {} are not known.", quoted(version));
            self.refuse(Code::ValueInvalid, message, "Write \"1.0\".", &pointer.join("version"));
        }
        if let Some(other) = file.metadata.framework_ref.as_deref().filter(|id| *id != self.framework.id) {
            let message = format!("This Frame is for {}, but {} lists it.", quoted(other), quoted(&self.framework.id));
            let place = pointer.join("metadata").join("frameworkRef");
            self.refuse(Code::FrameFrameworkMismatch, message, "Give each Framework its own Frames.", &place);
        }
    }

    fn contract(&mut self, pointer: &Pointer) {
        let Contract { required_bindings, optional_bindings, actions, regions } = self.contract;
        for (key, list) in [("requiredBindings", required_bindings), ("optionalBindings", optional_bindings)] {
            for (index, declared) in list.iter().enumerate() {
                let place = pointer.join(key).join(index);
                let kind = self.kind_of(&declared.binding, &place.join("binding"));
                if let Some(kind) = kind.filter(|&kind| kind != declared.expected_type) {
                    let message = format!("{} holds {kind}, not {}.", declared.binding, declared.expected_type);
                    let hint = "Give the type that the Framework does.";
                    self.refuse(Code::FrameBindingType, message, hint, &place.join("expectedType"));
                }
            }
        }
        for (index, alias) in actions.iter().enumerate() {
            let place = pointer.join("actions").join(index);
            if actions[..index].iter().any(|earlier| earlier.name == alias.name) {
                let message = format!("Two aliases are called {}.", quoted(&alias.name));
                self.refuse(Code::NameInvalid, message, "Rename one of them.", &place.join("name"));
            }
            if !self.framework.actions.contains_key(&alias.function_ref) {
                let action = quoted(&alias.function_ref);
                let framework = quoted(&self.framework.id);
                let fault = Diagnostic::new(
                    Code::ActionMissing,
                    format!("Action {action} is not in the Framework {framework}."),
                );
                let fault = fault.hint("Add it there.").suggest(&alias.function_ref, self.framework.actions.keys());
                self.faults.push(fault.at(&place.join("functionRef")));
            }
        }
        if !regions.is_empty() {
            let message = "A Frame cannot have regions.".to_owned();
            self.refuse(
                Code::ValueInvalid,
                message,
                "Leave the list empty, and use containers.",
                &pointer.join("regions"),
            );
        }
    }

    fn kind_of(&mut self, binding: &str, pointer: &Pointer) -> Option<Kind> {
        let kind = own_attribute(binding).and_then(|name| self.framework.kind_of(name));
        if kind.is_none() {
            let message = format!("{binding} is not a field of the Framework {}.", quoted(&self.framework.id));
            let fault = Diagnostic::new(Code::FrameBindingUnknown, message);
            let known: Vec<String> = self.framework.names().map(own_binding).collect();
            self.faults.push(suggest_binding(fault, binding, &known).at(pointer));
        }
        kind
    }

    fn binding(&mut self, binding: &str, in_dice: bool, pointer: &Pointer) {
        let Some(kind) = self.kind_of(binding, pointer) else { return };
        let optional = self.contract.optional_bindings.iter().filter(|_| !in_dice);
        if !self.contract.required_bindings.iter().chain(optional).any(|declared| declared.binding == binding) {
            let message = format!("{binding} is used, but is not among the requiredBindings.");
            self.refuse(Code::FrameBindingUndeclared, message, "List it there, with its expectedType.", pointer);
        }
        if in_dice && kind != Kind::Number {
            let message = format!("{binding} holds {kind}, and dice need a number.");
            self.refuse(Code::FrameBindingType, message, "Bind a number.", pointer);
        }
    }

    fn phrase(&mut self, text: &str, pointer: &Pointer) -> Option<Phrase> {
        let phrase = self.faults.keep(Phrase::parse(text).map_err(|fault| fault.at(pointer)))?;
        phrase.bindings().for_each(|binding| self.binding(binding, false, pointer));
        Some(phrase)
    }

    fn spans(&mut self, text: &str, pointer: &Pointer) -> Vec<Span> {
        let pieces = self.faults.keep(phrase::split(text, "[[", "]]").map_err(|fault| fault.at(pointer)));
        let spans = pieces.into_iter().flatten().filter_map(|(piece, is_dice)| {
            if !is_dice {
                return self.phrase(piece, pointer).map(Span::Text);
            }
            let formula = self.faults.keep(BoundFormula::parse(piece).map_err(|fault| fault.at(pointer)))?;
            formula.bindings().for_each(|binding| self.binding(binding, true, pointer));
            Some(Span::Dice(formula))
        });
        spans.collect()
    }

    fn node(&mut self, file: NodeFile, pointer: &Pointer) -> Node {
        self.nodes += 1;
        if self.nodes == MOST_NODES + 1 {
            let message = format!("The Frame has more than {MOST_NODES} nodes.");
            self.refuse(Code::LimitExceeded, message, "Split it into several Frames.", pointer);
        }
        match file {
            NodeFile::Container { layout, style, children } => {
                self.within(layout.gap, LENGTHS, &pointer.join("layout").join("gap"));
                self.within(layout.padding, LENGTHS, &pointer.join("layout").join("padding"));
                let style = self.box_style(style, &pointer.join("style"));
                let place = pointer.join("children");
                let children =
                    children.into_iter().enumerate().map(|(index, child)| self.node(child, &place.join(index)));
                Node::Container { layout, style, children: children.collect() }
            }
            NodeFile::Text { text, style, beside } => {
                let style = self.text_style(style, &pointer.join("style"));
                let beside = self.text_style(beside, pointer);
                let style = TextStyle {
                    font_size: beside.font_size.or(style.font_size),
                    font_weight: beside.font_weight.or(style.font_weight),
                    font_style: beside.font_style.or(style.font_style),
                    text_align: beside.text_align.or(style.text_align),
                    color: beside.color.or(style.color),
                };
                Node::Text { spans: self.spans(&text, &pointer.join("text")), style }
            }
            NodeFile::Button { label, action_ref, style } => {
                if label.contains("[[") {
                    let message = "A button cannot hold a roll.";
                    let hint = "Give an input of its action a \"roll\".";
                    self.refuse(Code::ValueInvalid, message.to_owned(), hint, &pointer.join("label"));
                }
                Node::Button {
                    label: self.phrase(&label, &pointer.join("label")).unwrap_or_default(),
                    action: self.action(&action_ref, &pointer.join("actionRef")),
                    alias: action_ref,
                    style: self.box_style(style, &pointer.join("style")),
                }
            }
        }
    }

    fn action(&mut self, name: &str, pointer: &Pointer) -> String {
        let aliases = &self.contract.actions;
        let alias = aliases.iter().find(|alias| alias.name == name);
        if alias.is_none() {
            let message = format!("Action {} is not among the actions of the Frame's dataContract.", quoted(name));
            let fault = Diagnostic::new(Code::ActionMissing, message).hint("List it there, with its functionRef.");
            self.faults.push(fault.suggest(name, aliases.iter().map(|alias| &alias.name)).at(pointer));
        }
        alias.map(|alias| alias.function_ref.clone()).unwrap_or_default()
    }

    fn box_style(&mut self, mut style: BoxStyle, pointer: &Pointer) -> BoxStyle {
        self.colour(&mut style.background, &pointer.join("background"));
        self.colour(&mut style.color, &pointer.join("color"));
        self.within(style.border_radius, LENGTHS, &pointer.join("borderRadius"));
        style
    }

    fn text_style(&mut self, mut style: TextStyle, pointer: &Pointer) -> TextStyle {
        self.colour(&mut style.color, &pointer.join("color"));
        self.within(style.font_size, 4.0..=200.0, &pointer.join("fontSize"));
        self.within(style.font_weight.map(Weight::number).map(f64::from), 1.0..=1000.0, &pointer.join("fontWeight"));
        style
    }

    fn colour(&mut self, colour: &mut Option<Colour>, pointer: &Pointer) {
        let Some(Colour(typed)) = colour else { return };
        match csscolorparser::parse(typed) {
            Ok(parsed) => *typed = parsed.to_css_hex().to_string(),
            Err(_) => {
                let message = format!("{} is not a colour.", quoted(typed));
                self.refuse(Code::ValueInvalid, message, "Write a CSS colour, such as navy or #1d3557.", pointer);
            }
        }
    }

    fn within(&mut self, number: Option<f64>, range: RangeInclusive<f64>, pointer: &Pointer) {
        if let Some(number) = number.filter(|number| !range.contains(number)) {
            let hint = format!("Give a number from {} to {}.", range.start(), range.end());
            self.refuse(Code::ValueInvalid, format!("{number} is out of range here."), hint, pointer);
        }
    }
}
