//! Shuffling, drawing, moving and flipping. A piece gets a new id wherever the old one would give its face away.

use std::ops::Range;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::areas::Piece;
use super::{Area, AreaView, Campaign, Change, Member, PieceView, Turn, forbidden, unknown};
use crate::base::diagnostic::{Code, Diagnostic, counted, quoted};
use crate::base::output::Side;

/// Past this many, the log counts pieces and does not name them.
const MOST_NAMED: usize = 10;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Draw {
    /// An area's id.
    to: String,
    /// 1 by default.
    count: Option<usize>,
    /// By default a piece lies as it did, but one from a deck is turned up.
    face_up: Option<bool>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Destination {
    /// An area's id.
    to: String,
    /// By default the piece lies as it did.
    face_up: Option<bool>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Moved {
    count: usize,
    /// As the caller sees them now: none, if they went into a deck or somebody else's hand.
    pieces: Vec<PieceView>,
}

impl Campaign {
    pub fn shuffle(&self, turn: &mut Turn, area: &str) -> Result<AreaView, Diagnostic> {
        let mut area = reachable(turn, self.area(area)?)?.clone();
        area.pieces.shuffle(turn.rng);
        area.pieces.iter_mut().filter(|piece| !piece.face_up).for_each(|piece| piece.id = turn.new_id());
        turn.announce(format!("shuffles {}", area.name));
        Ok(self.put_area(turn, area))
    }

    pub fn draw(&self, turn: &mut Turn, from: &str, draw: &Draw) -> Result<Moved, Diagnostic> {
        let from = reachable(turn, self.area(from)?)?;
        let count = draw.count.unwrap_or(1);
        if count == 0 || draw.to == from.id {
            let fault = Diagnostic::new(Code::ValueInvalid, "This draw would move nothing.");
            return Err(fault.hint("Draw 1 or more, to another area."));
        }
        let Some(first) = from.pieces.len().checked_sub(count) else {
            let message =
                format!("{} holds {}, not {count}.", quoted(&from.name), counted(from.pieces.len() as u64, "piece"));
            return Err(Diagnostic::new(Code::NotEnoughPieces, message).hint("Draw fewer."));
        };
        self.transfer(turn, from, first..from.pieces.len(), self.area(&draw.to)?, draw.face_up)
    }

    pub fn move_piece(&self, turn: &mut Turn, id: &str, destination: &Destination) -> Result<Moved, Diagnostic> {
        let (from, index) = self.locate(id, turn.member)?;
        self.transfer(turn, reachable(turn, from)?, index..index + 1, self.area(&destination.to)?, destination.face_up)
    }

    pub fn flip(&self, turn: &mut Turn, id: &str) -> Result<Option<PieceView>, Diagnostic> {
        let (area, index) = self.locate(id, turn.member)?;
        let mut area = reachable(turn, area)?.clone();
        area.pieces[index].face_up ^= true;
        let flipped = &area.pieces[index..=index];
        if area.is_open() {
            let side = if flipped[0].face_up { "up" } else { "down" };
            turn.announce(format!("turns {} face {side} in {}", self.describe(flipped, |_| true), area.name));
        }
        let view = self.view_pieces(&area, flipped, turn.member).pop();
        turn.changes.push(Change::Area(area));
        Ok(view)
    }

    /// The output that shows a side of a piece, if this member may see it.
    pub fn piece_image(&self, id: &str, side: Side, member: &Member) -> Result<Option<&str>, Diagnostic> {
        let (area, index) = self.locate(id, member)?;
        Ok(self.image_of(area, &area.pieces[index], side))
    }

    /// A piece that the member cannot see is as unknown as one that does not exist.
    fn locate(&self, id: &str, member: &Member) -> Result<(&Area, usize), Diagnostic> {
        let mut visible = self.areas.values().filter(|area| area.shows_pieces_to(member));
        let found = visible.find_map(|area| Some((area, area.pieces.iter().position(|piece| piece.id == id)?)));
        found.ok_or_else(|| unknown(Code::PieceUnknown, "piece", id))
    }

    fn transfer(
        &self,
        turn: &mut Turn,
        from: &Area,
        taken: Range<usize>,
        to: &Area,
        face_up: Option<bool>,
    ) -> Result<Moved, Diagnostic> {
        self.check_accepted(from, &from.pieces[taken.clone()], to, turn.member)?;
        let mut source = from.clone();
        let mut pieces: Vec<Piece> = source.pieces.drain(taken).rev().collect();
        let seen_before: Vec<bool> = pieces.iter().map(|piece| from.is_open() && piece.face_up).collect();
        for piece in &mut pieces {
            piece.face_up = !to.is_deck() && face_up.unwrap_or(piece.face_up || from.is_deck());
            if from.is_deck() || (!from.is_open() && !piece.face_up) {
                piece.id = turn.new_id();
            }
        }
        let what = self.describe(&pieces, |index| seen_before[index] || (to.is_open() && pieces[index].face_up));
        turn.announce(format!("moves {what} from {} to {}", from.name, to.name));
        let moved = Moved { count: pieces.len(), pieces: self.view_pieces(to, &pieces, turn.member) };
        if from.id == to.id {
            source.pieces.extend(pieces);
        } else {
            let mut destination = to.clone();
            destination.pieces.extend(pieces);
            turn.changes.push(Change::Area(destination));
        }
        turn.changes.push(Change::Area(source));
        Ok(moved)
    }

    /// A hidden piece goes only where every hidden piece beside it could, or a refusal would tell which one it is.
    fn check_accepted(&self, from: &Area, taken: &[Piece], to: &Area, member: &Member) -> Result<(), Diagnostic> {
        let is_seen = |piece: &Piece| from.shows_pieces_to(member) && from.shows_face(piece);
        let is_blind = !taken.iter().all(is_seen);
        let hidden = from.pieces.iter().filter(|piece| is_blind && !is_seen(piece));
        taken
            .iter()
            .filter(|piece| is_seen(piece))
            .chain(hidden)
            .try_for_each(|piece| self.item_of(piece).map_or(Ok(()), |item| to.check_accepts(item, is_seen(piece))))
    }

    /// Words for the log, which everyone reads.
    fn describe(&self, pieces: &[Piece], is_public: impl Fn(usize) -> bool) -> String {
        if pieces.len() > MOST_NAMED || !(0..pieces.len()).all(is_public) {
            return counted(pieces.len() as u64, "piece");
        }
        pieces.iter().filter_map(|piece| Some(&*self.item_of(piece)?.name)).collect::<Vec<_>>().join(", ")
    }
}

/// The area, if the caller may take its pieces or rearrange them.
fn reachable<'a>(turn: &Turn, area: &'a Area) -> Result<&'a Area, Diagnostic> {
    if area.owner.as_deref().is_none_or(|owner| turn.speaks_for(owner)) {
        return Ok(area);
    }
    Err(forbidden(format!("Only its owner or a GM may handle the pieces in {}.", quoted(&area.name))))
}
