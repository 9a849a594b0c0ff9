//! What happens in a campaign, live.

use std::convert::Infallible;
use std::sync::Arc;

use axum::response::Sse;
use axum::response::sse::{Event, KeepAlive};
use futures_util::{Stream, StreamExt, stream};
use serde_json::json;
use tokio::sync::broadcast::Receiver;

use super::seat::{CampaignPath, Seat};
use crate::play::campaign::{Campaign, Change};
use crate::server::http::Problem;

/// A change, and the event that tells of it.
pub struct Notice {
    pub change: Change,
    event: Option<Event>,
}

impl Notice {
    /// `campaign` has the change in it already. Without it, as when nobody listens, no event is made.
    pub fn new(change: Change, campaign: Option<&Campaign>) -> Self {
        let named = |name| Event::default().event(name);
        let event = campaign.and_then(|campaign| match &change {
            Change::Log(_, entry) => named("log").json_data(entry).ok(),
            Change::Ledger(_, entry) => named("ledger").json_data(entry).ok(),
            Change::Element(element) => named("element").json_data(campaign.view_element(element).ok()?).ok(),
            Change::Member(member) => named("member").json_data(&member.view).ok(),
            // Each member sees an area differently, and asks for it themselves.
            Change::Area(area) => named("area").json_data(json!({"id": area.id})).ok(),
            Change::Roll(_) => None,
        });
        Self { change, event }
    }
}

/// Follow the campaign
///
/// Server-sent events, as this member may see them: `ready` first, then `log` and `ledger` with an entry, `element` and
/// `member` with the new state, and `area` with the id of one that changed. A listener who falls far behind is cut off.
/// Past events are not replayed, so read the state again after each `ready`.
#[utoipa::path(get, path = "/campaigns/{campaign}/events", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "The events", content_type = "text/event-stream", body = String)))]
pub async fn follow_campaign(seat: Seat) -> Result<Sse<impl Stream<Item = Result<Event, Infallible>>>, Problem> {
    let notices = seat.look(|_| Ok(seat.table.notices.subscribe())).await?;
    let ready = Event::default().event("ready").data("{}");
    let events = stream::unfold((seat, notices), |(seat, mut notices)| async move {
        Some((next_event(&seat, &mut notices).await?, (seat, notices)))
    });
    Ok(Sse::new(stream::iter([ready]).chain(events).map(Ok)).keep_alive(KeepAlive::default()))
}

async fn next_event(seat: &Seat, notices: &mut Receiver<Arc<Notice>>) -> Option<Event> {
    let mut saved = seat.table.saved.subscribe();
    loop {
        let notice = tokio::select! {
            biased;
            () = seat.app.stopping.cancelled() => return None,
            notice = notices.recv() => notice.ok()?,
            _ = saved.wait_for(|saved| saved.is_over()) => return None,
        };
        match &notice.change {
            Change::Member(new) if new.view.id == seat.member.view.id && new.token_hash != seat.member.token_hash => {
                return None;
            }
            Change::Log(scope, _) | Change::Ledger(scope, _) if !scope.includes(&seat.member) => {}
            _ if notice.event.is_some() => return notice.event.clone(),
            _ => {}
        }
    }
}
