// The cards that a version changed, before and after.

import { faultsOf, get, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { base, thumbnailSize } from "../lib/project.js";
import { paintTile } from "../lib/tile.js";
import { button, segments } from "../lib/ui.js";
import { count } from "../lib/words.js";

/** @import { CardPage, Entry } from "../lib/types.js" */

const PAGE = 6;
const TILE_PX = 300;

/** @param {string} version @param {string} since The version before it. */
export function changedCards(version, since) {
  const element = h("section", "stack", h("p", "note", "Comparing the cards…"));
  const list = h("ul", { class: "cards", "aria-label": "Changed cards" });
  /** @type {{entries: Entry[], total: number, extent: CardPage["extent_mm"], edition: string | null, sides: string, fault: string}} */
  const state = { entries: [], total: 0, extent: null, edition: null, sides: "front", fault: "" };
  const sides = segments(
    "Side",
    [
      ["front", "Fronts"],
      ["back", "Backs"],
    ],
    state.sides,
    (side) => {
      state.sides = side;
      drawCards();
    },
  );

  async function loadMore() {
    try {
      /** @type {CardPage} */
      const page = await get(`${base}/versions/${version}/cards`, { since, offset: state.entries.length, limit: PAGE });
      state.entries.push(...page.entries);
      Object.assign(state, { total: page.total, extent: page.extent_mm, edition: page.edition, fault: "" });
    } catch (error) {
      state.fault = faultsOf(error).find((fault) => fault.severity === "error")?.message ?? "";
    }
    draw();
  }

  /** @type {import("../lib/tile.js").Scene["picture"]} */
  function picture(card, side, pixels, isBefore) {
    if (side === "back" && !card.back) return null;
    const query = { deck: card.deck, edition: state.edition, item: card.id, side, size: thumbnailSize(pixels) };
    return url(`${base}/thumbnail`, { ...query, version: isBefore ? since : version });
  }

  function drawCards() {
    const tiles = state.entries.map((entry) => {
      const tile = h("li");
      paintTile(tile, entry, { since, sides: state.sides, extent: state.extent, picture }, TILE_PX);
      return tile;
    });
    fill(list, tiles);
  }

  function draw() {
    const { entries, total, edition, fault } = state;
    const hasBacks = entries.some(({ now, before }) => now?.back || before?.back);
    drawCards();
    fill(
      element,
      total > 0 && [
        h(
          "div",
          "row apart",
          h("h3", {}, `${count(total, "card")}${edition ? ` of ${edition}` : ""}, before and after`),
          hasBacks && sides,
        ),
        list,
      ],
      !total && !fault && h("p", "note", "No card looks different."),
      fault && h("p", "note", `The cards cannot be compared. ${fault}`),
      (fault || entries.length < total) && h("div", {}, button(fault ? "Try again" : "More cards", loadMore, "small")),
    );
  }

  loadMore();
  return element;
}
