// The grid of a listing's cards, whose later pages are fetched as they come into sight.

import { get } from "../lib/api.js";
import { name, thumbnailUrl, viewUrl } from "../lib/project.js";
import { untilReached } from "../lib/retry.js";
import { isPair, paintTile, tileHeight } from "../lib/tile.js";
import { windowedGrid } from "./window.js";

/** @import { CardPage } from "../lib/types.js" */
/** @import { Listing } from "./state.js" */

const PAGE = 120;

/** @param {string} job @param {import("../lib/api.js").Query} query @param {number} [offset] @returns {Promise<CardPage>} */
export const fetchPage = (job, query, offset = 0) =>
  untilReached(() => get(`/jobs/${job}/cards`, { ...query, offset, limit: PAGE }));

/** @param {Listing} listing @param {string} sides @returns {import("../lib/tile.js").Scene} */
function sceneOf({ job, query, page: { edition, extent_mm: extent } }, sides) {
  const since = query.since ? String(query.since) : undefined;
  return {
    since,
    sides,
    extent,
    picture(card, side, pixels, isBefore) {
      if (!since || !isBefore) return thumbnailUrl(job, card, side, pixels, name, edition);
      // A face with no PNG is drawn from the files as they are now, which is not how it was.
      return card.front && thumbnailUrl(since, card, side, pixels);
    },
    link: (card, side) =>
      viewUrl("editor", { deck: card.deck, edition, item: card.id, side: side === "back" && card.back && side }),
  };
}

export function cardGrid() {
  const grid = windowedGrid();
  /** @type {{listing: Listing, sides: string} | null} */
  let shown = null;

  /** @param {Listing | null} listing @param {string} sides */
  function show(listing, sides) {
    grid.list.hidden = !listing;
    if (!listing || (shown?.listing === listing && shown.sides === sides)) return grid.arrange();
    const own = (shown = { listing, sides });
    const scene = sceneOf(listing, sides);
    const pages = new Map([[0, Promise.resolve(listing.page)]]);
    grid.show({
      total: listing.page.total,
      least: (innerWidth < 600 ? 150 : 196) * (isPair(scene) ? 2 : 1),
      height: (width) => tileHeight(scene, width),
      async paint(cell, index, width) {
        const offset = index - (index % PAGE);
        if (!pages.has(offset)) pages.set(offset, fetchPage(listing.job, listing.query, offset));
        const entry = (await pages.get(offset))?.entries[index - offset];
        if (entry && cell.isConnected && shown === own) paintTile(cell, entry, scene, width);
      },
    });
  }

  return { element: grid.list, show, arrange: grid.arrange };
}
