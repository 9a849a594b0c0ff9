//! Areas, and what each member may see of the pieces in them.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Campaign, Change, Member, Turn, check_room, clean_name, forbidden, rendered_items, unknown};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::output::Side;
use crate::base::project::file_name;
use crate::data::items::{Accepts, Record};

const MOST_AREAS: usize = 1_000;
const MOST_PIECES: usize = 20_000;
const DECK: &str = "deck";
const HAND: &str = "hand";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Area {
    pub id: String,
    pub(super) name: String,
    role: String,
    pub(super) owner: Option<String>,
    pub(super) accepts: Option<Accepts>,
    /// From the bottom to the top.
    pub(super) pieces: Vec<Piece>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Piece {
    pub id: String,
    /// Its key among the rendered items.
    pub item: String,
    pub face_up: bool,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewArea {
    name: String,
    /// A `deck` shows no faces, and a `hand` only to its owner. An area of any other role is open. `table` by default.
    role: Option<String>,
    /// A member's id. Only they and the GMs may take pieces out. A hand is the caller's by default.
    owner: Option<String>,
    accepts: Option<Accepts>,
    /// Every copy of the items that this accepts starts here.
    fill: Option<Accepts>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Area)]
pub struct AreaView {
    id: String,
    name: String,
    role: String,
    owner: Option<String>,
    accepts: Option<Accepts>,
    count: usize,
    /// From the bottom to the top. Empty for a deck, and for somebody else's hand.
    pieces: Vec<PieceView>,
    /// The URL of the back that all its pieces have, if that tells nothing about them.
    back: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Piece)]
pub struct PieceView {
    id: String,
    face_up: bool,
    /// The id of its item. Null, like `name` and `front`, while the face is hidden.
    item: Option<String>,
    name: Option<String>,
    /// The URL of an image, which needs the member's token.
    front: Option<String>,
    back: Option<String>,
}

impl Area {
    pub(super) fn is_deck(&self) -> bool {
        self.role == DECK
    }

    pub(super) fn is_open(&self) -> bool {
        self.role != DECK && self.role != HAND
    }

    pub(super) fn shows_pieces_to(&self, member: &Member) -> bool {
        self.is_open() || (self.role == HAND && self.owner.as_ref() == Some(&member.view.id))
    }

    /// Whether a member who sees this area's pieces sees the face of that one.
    pub(super) fn shows_face(&self, piece: &Piece) -> bool {
        piece.face_up || self.role == HAND
    }
}

impl Campaign {
    pub fn area(&self, id: &str) -> Result<&Area, Diagnostic> {
        self.areas.get(id).ok_or_else(|| unknown(Code::AreaUnknown, "area", id))
    }

    pub fn add_area(&self, turn: &mut Turn, new: NewArea) -> Result<AreaView, Diagnostic> {
        check_room(self.areas.len() + 1, MOST_AREAS, "areas")?;
        let role = clean_role(new.role.as_deref().unwrap_or("table"))?;
        let owner = new.owner.or_else(|| (role == HAND).then(|| turn.caller().to_owned()));
        owner.as_deref().map(|owner| self.member(owner)).transpose()?;
        // By what an area of their own making refuses, a player could sound out a deck.
        let is_plain = new.accepts.is_none() && new.fill.is_none();
        if !(turn.member.is_gm() || (is_plain && owner.as_deref() == Some(turn.caller()))) {
            return Err(forbidden("A player may make only an area that they own, with no \"accepts\" or \"fill\"."));
        }
        let id = turn.new_id();
        let name = clean_name(&new.name)?;
        let mut area = Area { id, name, role, owner, accepts: new.accepts, pieces: Vec::new() };
        if let Some(fill) = &new.fill {
            area.pieces = self.fill(turn, &area, fill)?;
        }
        Ok(self.put_area(turn, area))
    }

    fn fill(&self, turn: &mut Turn, area: &Area, fill: &Accepts) -> Result<Vec<Piece>, Diagnostic> {
        let items: Vec<&Record> = self.game.items()?.iter().filter(|item| fill.allows(item)).collect();
        if items.is_empty() {
            let fault = Diagnostic::new(Code::FillEmpty, "No item of the project matches \"fill\".");
            return Err(fault.hint("Compare it with the types, roles, tags and properties in items.json."));
        }
        items.iter().try_for_each(|item| area.check_accepts(item, true))?;
        let in_play = self.areas.values().map(|area| area.pieces.len());
        check_room(in_play.chain(items.iter().map(|item| item.copies as usize)).sum(), MOST_PIECES, "pieces")?;
        let copies = items.iter().flat_map(|item| std::iter::repeat_n(rendered_items::key(item), item.copies as usize));
        let mut pieces: Vec<Piece> =
            copies.map(|item| Piece { id: turn.new_id(), item, face_up: !area.is_deck() }).collect();
        if !area.is_open() {
            // The sheet's order is no secret.
            pieces.shuffle(turn.rng);
        }
        Ok(pieces)
    }

    pub(super) fn put_area(&self, turn: &mut Turn, area: Area) -> AreaView {
        let view = self.view_area(&area, turn.member);
        turn.changes.push(Change::Area(area));
        view
    }

    pub fn view_areas(&self, member: &Member) -> Vec<AreaView> {
        self.areas.values().map(|area| self.view_area(area, member)).collect()
    }

    pub fn view_area(&self, area: &Area, member: &Member) -> AreaView {
        AreaView {
            id: area.id.clone(),
            name: area.name.clone(),
            role: area.role.clone(),
            owner: area.owner.clone(),
            accepts: area.accepts.clone(),
            count: area.pieces.len(),
            pieces: self.view_pieces(area, &area.pieces, member),
            back: self.common_back(area).map(|_| format!("/campaigns/{}/areas/{}/back.png", self.id, area.id)),
        }
    }

    pub(super) fn view_pieces(&self, area: &Area, pieces: &[Piece], member: &Member) -> Vec<PieceView> {
        let view = |piece: &Piece| {
            let face = self.item_of(piece).filter(|_| area.shows_face(piece));
            let url = |side, name| {
                self.image_of(area, piece, side)
                    .map(|_| format!("/campaigns/{}/pieces/{}/{name}.png", self.id, piece.id))
            };
            PieceView {
                id: piece.id.clone(),
                face_up: piece.face_up,
                item: face.map(|item| item.id.clone()),
                name: face.map(|item| item.name.clone()),
                front: url(Side::Front, "front"),
                back: url(Side::Back, "back"),
            }
        };
        if area.shows_pieces_to(member) { pieces.iter().map(view).collect() } else { Vec::new() }
    }

    pub(super) fn item_of(&self, piece: &Piece) -> Option<&Record> {
        self.game.items.as_ref()?.get(&piece.item)
    }

    /// A path among the render's outputs. It names the item, so it stays on the server.
    pub(super) fn image_of(&self, area: &Area, piece: &Piece, side: Side) -> Option<&str> {
        match side {
            Side::Front => self.item_of(piece)?.front.as_deref().filter(|_| area.shows_face(piece)),
            Side::Back => self.item_of(piece)?.back.as_deref(),
        }
    }

    /// The output that is the back of all an area's pieces, unless it belongs to one item alone. A back's file is
    /// named by its hash, so equal backs of two decks count as one.
    pub fn common_back(&self, area: &Area) -> Option<&str> {
        let mut backs = area.pieces.iter().map(|piece| self.image_of(area, piece, Side::Back));
        let first = backs.next()??;
        let shared = self.game.items.as_ref().is_some_and(|items| items.is_shared_back(first));
        (shared && backs.all(|back| back.map(file_name) == Some(file_name(first)))).then_some(first)
    }
}

impl Area {
    pub(super) fn check_accepts(&self, item: &Record, may_name: bool) -> Result<(), Diagnostic> {
        if self.accepts.as_ref().is_none_or(|accepts| accepts.allows(item)) {
            return Ok(());
        }
        let what = if may_name { quoted(&item.name) } else { "every piece that this could be".to_owned() };
        let fault = Diagnostic::new(Code::NotAccepted, format!("{} does not accept {what}.", quoted(&self.name)));
        Err(fault.hint("Pick an area whose \"accepts\" allows it."))
    }
}

/// A role that only resembles a hidden one is refused, since it would show every face.
fn clean_role(typed: &str) -> Result<String, Diagnostic> {
    let role = clean_name(typed)?.to_lowercase();
    let resembles =
        |hidden: &&str| role != *hidden && (role.contains(hidden) || strsim::osa_distance(&role, hidden) == 1);
    match [DECK, HAND].into_iter().find(resembles) {
        None => Ok(role),
        Some(hidden) => {
            let message = format!("An area with the role {} would show its faces to everyone.", quoted(typed));
            Err(Diagnostic::new(Code::ValueInvalid, message)
                .hint(format!("Write \"{hidden}\" to hide them, or else \"table\".")))
        }
    }
}
