//! A Frame with one element's values filled in.

use serde::Serialize;
use utoipa::ToSchema;

use super::file::{BoxStyle, Layout, Metadata, TextStyle};
use super::{Frame, Node, Span};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::play::framework::{Action, Framework, Input, InputKind, Targets};
use crate::play::phrase::{Phrase, own_attribute};
use crate::play::value::{Kind, Values};

/// A short Frame can bind a long text many times over.
const MOST_FILLED_BYTES: usize = 1 << 20;

#[derive(Debug, Serialize, ToSchema)]
pub struct FrameView {
    pub(super) metadata: Metadata,
    pub(super) layout: NodeView,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[schema(as = FrameNode)]
pub(super) enum NodeView {
    Container {
        layout: Layout,
        style: BoxStyle,
        #[schema(no_recursion)]
        children: Vec<NodeView>,
    },
    Text {
        /// The parts as one plain text.
        text: String,
        parts: Vec<PartView>,
        style: TextStyle,
    },
    Button {
        label: String,
        #[serde(rename = "actionRef")]
        alias: String,
        /// The id of the action to post to.
        action: String,
        /// What the button's dialog asks for.
        inputs: Vec<InputView>,
        style: BoxStyle,
    },
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[schema(as = FrameTextPart)]
pub(super) enum PartView {
    /// Plain text, never markup.
    Text { text: String },
    /// A badge. Its formula can be posted to the campaign's rolls.
    Dice { formula: String },
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ActionInput)]
pub(super) struct InputView {
    name: String,
    #[serde(rename = "type")]
    kind: InputKind,
    /// What the server throws for it. The dialog shows a Roll button instead of a field.
    #[serde(skip_serializing_if = "Option::is_none")]
    roll: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_rolls: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    targets: Option<Targets>,
    /// The Framework that a target must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    framework: Option<String>,
}

impl Frame {
    /// `values` are those of an element of `framework`.
    pub fn fill(&self, framework: &Framework, values: &Values) -> Result<FrameView, Diagnostic> {
        let layout = Filler { framework, values, bytes: 0 }.node(&self.root)?;
        Ok(FrameView { metadata: self.metadata.clone(), layout })
    }
}

struct Filler<'a> {
    framework: &'a Framework,
    values: &'a Values,
    bytes: usize,
}

impl Filler<'_> {
    fn node(&mut self, node: &Node) -> Result<NodeView, Diagnostic> {
        Ok(match node {
            Node::Container { layout, style, children } => {
                let children = children.iter().map(|child| self.node(child)).collect::<Result<_, _>>()?;
                NodeView::Container { layout: *layout, style: style.clone(), children }
            }
            Node::Text { spans, style } => {
                let parts: Vec<PartView> = spans.iter().map(|span| self.part(span)).collect::<Result<_, _>>()?;
                let text = parts.iter().map(|(PartView::Text { text } | PartView::Dice { formula: text })| &**text);
                NodeView::Text { text: text.collect(), parts, style: style.clone() }
            }
            Node::Button { label, alias, action, style } => NodeView::Button {
                label: self.text(label)?,
                alias: alias.clone(),
                action: action.clone(),
                inputs: self.framework.actions[action].dialog(self.values),
                style: style.clone(),
            },
        })
    }

    fn part(&mut self, span: &Span) -> Result<PartView, Diagnostic> {
        Ok(match span {
            Span::Text(phrase) => PartView::Text { text: self.text(phrase)? },
            Span::Dice(formula) => PartView::Dice { formula: formula.fill(self.values) },
        })
    }

    fn text(&mut self, phrase: &Phrase) -> Result<String, Diagnostic> {
        let text = phrase.fill(|binding| self.values.get(own_attribute(binding)?));
        self.bytes += text.len();
        if self.bytes > MOST_FILLED_BYTES {
            let message = format!("The Frame has more than {MOST_FILLED_BYTES} bytes of text once it is filled in.");
            return Err(Diagnostic::new(Code::LimitExceeded, message).hint("Show less text on it."));
        }
        Ok(text)
    }
}

impl Action {
    /// What to ask a player for, before this action runs on an element with these `values`.
    fn dialog(&self, values: &Values) -> Vec<InputView> {
        let view = |(name, input): (&String, &Input)| {
            let name = name.clone();
            let of = |kind| InputView { name, kind, roll: None, max_rolls: None, targets: None, framework: None };
            match input {
                Input::Typed(Kind::String) => of(InputKind::String),
                Input::Typed(Kind::Number) => of(InputKind::Number),
                Input::Typed(Kind::Boolean) => of(InputKind::Boolean),
                Input::Rolled(roll) => InputView {
                    roll: Some(roll.formula.fill(values)),
                    max_rolls: roll.max_rolls,
                    ..of(InputKind::Number)
                },
                Input::Target { targets, framework } => {
                    InputView { targets: Some(*targets), framework: framework.clone(), ..of(InputKind::Element) }
                }
            }
        };
        self.inputs.iter().map(view).collect()
    }
}
