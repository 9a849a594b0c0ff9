// Decks, hands and open areas, with the pieces that this member may see.

import { h } from "../lib/dom.js";
import { pieceImage } from "../lib/piece.js";
import { button, dialog, field, select } from "../lib/ui.js";
import { count } from "../lib/words.js";
import { ask, picture } from "./seat.js";

/** @import { Area, Piece, Table } from "./seat.js" */

/** @param {string | null} address @param {string} name */
function face(address, name) {
  if (!address) return h("span", "piece blank", name);
  const image = pieceImage({ class: "piece", alt: name });
  picture(address).then((src) => (image.src = src));
  return image;
}

const pieceFace = (/** @type {Piece} */ piece) =>
  face(piece.name ? piece.front : piece.back, piece.name ?? "Face down");

/** @param {Table} table @param {Area} area @param {Piece} piece */
function handle(table, area, piece) {
  const others = table.areas.filter(({ id }) => id !== area.id);
  const to = select(
    others.map(({ id, name }) => [id, name]),
    others.find(({ role }) => role !== "deck" && role !== "hand")?.id ?? "",
    undefined,
    { required: true },
  );
  const flip = button(
    "Turn over",
    async () => (await ask("POST", `/pieces/${piece.id}/flip`), flip.closest("dialog")?.close()),
  );
  const submit = () => ask("POST", `/pieces/${piece.id}/move`, { to: to.value });
  return dialog(piece.name ?? "A face-down card", [h("div", "closeup", pieceFace(piece), flip), field("Move to", to)], {
    action: "Move",
    cancel: "Close",
    submit,
  });
}

/** One's own hand comes first. @param {Table} table */
export function drawAreas(table) {
  const { me, areas } = table;
  const hand = areas.find(({ role, owner }) => role === "hand" && owner === me.id);
  const open = areas.find(({ role }) => role !== "deck" && role !== "hand");
  return areas
    .toSorted((a, b) => Number(b === hand) - Number(a === hand))
    .map((area) => {
      const mayTake = !area.owner || area.owner === me.id || me.role === "gm";
      /** @param {string} label @param {Area | undefined} to */
      const draw = (label, to) =>
        to &&
        button(label, () => ask("POST", `/areas/${area.id}/draw`, { to: to.id }), {
          class: "small",
          disabled: !area.count,
        });
      const tools =
        area.role === "deck" &&
        mayTake &&
        h(
          "div",
          "row",
          draw("Draw", hand),
          draw("Turn up", open),
          button("Shuffle", () => ask("POST", `/areas/${area.id}/shuffle`), "small"),
        );
      const pieces = area.pieces.map((piece) => button(pieceFace(piece), () => handle(table, area, piece), "bare"));
      const shown = pieces.length
        ? pieces
        : area.count
          ? face(area.back, "Face down")
          : h("span", "piece blank none", "Empty");
      const title = h(
        "h2",
        {},
        area === hand ? "Your hand" : area.name,
        " ",
        h("span", "note", count(area.count, "card")),
      );
      return h("section", `area ${area === hand ? "own" : ""}`, title, h("div", "pieces", shown), tools);
    });
}
