//! What happens in a campaign, live.

use std::convert::Infallible;

use axum::extract::State;
use axum::response::Sse;
use axum::response::sse::{Event, KeepAlive};
use futures_util::{Stream, StreamExt, stream};

use super::seat::CampaignPath;
use crate::server::campaigns::Seat;
use crate::server::http::{App, Problem};

/// Follow the campaign
///
/// Server-sent events, as this member may see them: `ready` first, then `log` and `ledger` with an entry, `element` and
/// `member` with the new state, and `area` with the id of one that changed. A listener who falls far behind is cut off.
/// Past events are not replayed, so read the state again after each `ready`.
#[utoipa::path(get, path = "/campaigns/{campaign}/events", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "The events", content_type = "text/event-stream", body = String)))]
pub async fn follow_campaign(
    State(app): State<App>,
    seat: Seat,
) -> Result<Sse<impl Stream<Item = Result<Event, Infallible>>>, Problem> {
    let ready = Event::default().event("ready").data("{}");
    let events = stream::unfold(seat.listen().await?, |mut listener| async move {
        let event = listener.next().await?;
        Some((Event::default().event(event.name).data(&event.json), listener))
    });
    let events = events.take_until(app.stopping.clone().cancelled_owned());
    Ok(Sse::new(stream::iter([ready]).chain(events).map(Ok)).keep_alive(KeepAlive::default()))
}
