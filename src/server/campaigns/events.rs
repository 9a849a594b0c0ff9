//! Telling members what happens in their campaign, once it is on disk.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use tokio::sync::broadcast::Receiver;

use super::{Result, Seat};
use crate::play::campaign::{Campaign, Change};

/// Written once, however many listen.
pub struct Event {
    pub name: &'static str,
    pub json: String,
}

/// A change, and the event that tells of it.
pub(super) struct Notice {
    pub change: Change,
    event: Option<Arc<Event>>,
}

/// The events that one member may see.
pub struct Listener {
    seat: Seat,
    notices: Receiver<Arc<Notice>>,
}

impl Event {
    fn new(name: &'static str, data: &impl Serialize) -> Option<Self> {
        Some(Self { name, json: serde_json::to_string(data).ok()? })
    }

    fn of(change: &Change, campaign: &Campaign) -> Option<Self> {
        match change {
            Change::Log(_, entry) => Self::new("log", entry),
            Change::Ledger(_, entry) => Self::new("ledger", entry),
            Change::Element(element) => Self::new("element", &campaign.view_element(element).ok()?),
            Change::Member(member) => Self::new("member", &member.view),
            // Each member sees an area differently, and asks for it themselves.
            Change::Area(area) => Self::new("area", &json!({"id": area.id})),
            Change::Roll(_) => None,
        }
    }
}

impl Notice {
    /// `campaign` has the change in it already. Without it, as when nobody listens, no event is made.
    pub fn new(change: Change, campaign: Option<&Campaign>) -> Self {
        let event = campaign.and_then(|campaign| Event::of(&change, campaign));
        Self { change, event: event.map(Arc::new) }
    }
}

impl Seat {
    pub async fn listen(self) -> Result<Listener> {
        let notices = self.look(|_| Ok(self.live.notices.subscribe())).await?;
        Ok(Listener { seat: self, notices })
    }
}

impl Listener {
    /// Nothing once the campaign has left memory, the member's token is replaced, or they have fallen too far behind.
    pub async fn next(&mut self) -> Option<Arc<Event>> {
        let member = &self.seat.member;
        let mut saved = self.seat.live.saved.subscribe();
        loop {
            let notice = tokio::select! {
                biased;
                notice = self.notices.recv() => notice.ok()?,
                _ = saved.wait_for(|saved| saved.is_over()) => return None,
            };
            match &notice.change {
                Change::Member(new) if new.view.id == member.view.id && new.token_hash != member.token_hash => {
                    return None;
                }
                Change::Log(scope, _) | Change::Ledger(scope, _) if !scope.includes(member) => {}
                _ if notice.event.is_some() => return notice.event.clone(),
                _ => {}
            }
        }
    }
}
