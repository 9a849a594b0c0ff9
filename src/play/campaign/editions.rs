//! The version of its project that a campaign plays by, and the move to a newer one.

use super::{AttributeChange, Campaign, Change, Deed, Element, RenderedItems, RollState, Turn};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::play::Rules;
use crate::play::framework::Audience;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edition {
    /// Of the project's files.
    pub version: Hash,
    /// Its newest full render at that time.
    pub job: Option<String>,
}

/// What an edition holds. Campaigns that play by the same one share it.
pub struct Game {
    pub edition: Edition,
    pub rules: Rules,
    pub items: Option<RenderedItems>,
}

impl Game {
    pub(super) fn items(&self) -> Result<&RenderedItems, Diagnostic> {
        self.items.as_ref().ok_or_else(|| {
            Diagnostic::new(Code::RenderMissing, "The campaign has no items, since its project had not been rendered.")
                .hint("Render the project, then update the campaign.")
        })
    }
}

impl Campaign {
    /// Fits the campaign to `game`, which the caller then puts in. Unless the GM lets it `discard`, nothing is lost.
    pub fn update(&self, turn: &mut Turn, game: &Game, discard: bool) -> Result<(), Diagnostic> {
        if game.edition == self.game.edition {
            return Ok(());
        }
        let mut changes = Vec::new();
        for element in self.elements.values() {
            let (element, own) = refit(element, &game.rules, discard)?;
            turn.changes.extend((!own.is_empty()).then_some(Change::Element(element)));
            changes.extend(own);
        }
        for area in self.areas.values() {
            let mut kept = area.clone();
            kept.pieces.retain(|piece| game.items.as_ref().is_some_and(|items| items.get(&piece.item).is_some()));
            if kept.pieces.len() < area.pieces.len() {
                if !discard {
                    // Naming the items or their area would give hidden faces away.
                    return Err(conflict(
                        "Some pieces in play are of items that the project no longer has.".into(),
                        true,
                    ));
                }
                turn.changes.push(Change::Area(kept));
            }
        }
        turn.changes.extend(self.rolls.values().map(|roll| roll.closed(RollState::Voided)));
        turn.record(turn.scope(Audience::Everyone), Deed::Update, changes, None);
        turn.announce("updates the campaign to the newest rules");
        Ok(())
    }
}

/// An attribute that its Framework has dropped stays stored, and shows again if a later version brings it back.
fn refit(element: &Element, rules: &Rules, discard: bool) -> Result<(Element, Vec<AttributeChange>), Diagnostic> {
    let mut element = element.clone();
    let mut changes = Vec::new();
    let name = quoted(&element.framework);
    let gone = |_| conflict(format!("The project no longer has the Framework {name}, which is in use."), false);
    let framework = rules.framework(&element.framework).map_err(gone)?;
    for (attribute, default) in &framework.defaults {
        match element.attributes.get(attribute) {
            Some(value) if value.kind() == default.kind() => continue,
            Some(value) if !discard => {
                let was = value.kind();
                let is = default.kind();
                return Err(conflict(
                    format!("{} of {name} holds {was}, and now takes {is}.", quoted(attribute)),
                    true,
                ));
            }
            _ => {}
        }
        let before = element.attributes.insert(attribute.clone(), default.clone());
        let attribute = attribute.clone();
        let after = default.clone();
        changes.push(AttributeChange { element: element.id.clone(), attribute, before, after });
    }
    framework.values(&element.attributes)?;
    Ok((element, changes))
}

fn conflict(message: String, can_discard: bool) -> Diagnostic {
    let or_else = if can_discard { ", or update with discard=true to give up what does not fit" } else { "" };
    Diagnostic::new(Code::UpdateConflict, message).hint(format!("Restore that in the project{or_else}."))
}
