//! Reading on after an early refusal. Most clients send their whole body before they look at the answer, and would see
//! only a broken connection if the server closed it on them.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, BodyDataStream};
use axum::extract::Request;
use axum::http::header::EXPECT;
use futures_util::{Stream, StreamExt};

use super::extract::declared_size;

const LONGEST_DRAIN: Duration = Duration::from_secs(5);

struct DrainOnDrop {
    /// `None` once it has ended or failed.
    body: Option<BodyDataStream>,
    /// A client that asked whether to send its body sends none unless it is read.
    is_being_sent: bool,
}

pub(super) async fn drain_unread_body(request: Request) -> Request {
    if declared_size(request.headers()) == Some(0) {
        return request;
    }
    let is_being_sent = !request.headers().contains_key(EXPECT);
    request.map(|body| Body::from_stream(DrainOnDrop { body: Some(body.into_data_stream()), is_being_sent }))
}

impl Stream for DrainOnDrop {
    type Item = <BodyDataStream as Stream>::Item;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.is_being_sent = true;
        let Some(body) = &mut self.body else { return Poll::Ready(None) };
        let next = ready!(body.poll_next_unpin(context));
        if !matches!(next, Some(Ok(_))) {
            self.body = None;
        }
        Poll::Ready(next)
    }
}

impl Drop for DrainOnDrop {
    fn drop(&mut self) {
        if let Some(mut body) = self.body.take()
            && self.is_being_sent
        {
            let drain = async move { while let Some(Ok(_)) = body.next().await {} };
            tokio::spawn(tokio::time::timeout(LONGEST_DRAIN, drain));
        }
    }
}
