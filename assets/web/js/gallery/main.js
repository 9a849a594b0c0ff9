// Every card of the latest render.

import { get } from "../lib/api.js";
import { asked, fill, h, latest, part, remember } from "../lib/dom.js";
import { faultList } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { pdfButton } from "../lib/printing.js";
import { noDeck, open, render, thumbnailUrl, viewUrl } from "../lib/project.js";
import { isPair, paintTile, tileHeight } from "../lib/tile.js";
import { button, checkbox, empty, segments, select } from "../lib/ui.js";
import { count } from "../lib/words.js";
import { windowedGrid } from "./window.js";

/** @import { State } from "../lib/live.js" */
/** @import { CardPage, Project } from "../lib/types.js" */

const PAGE = 120;
const FILTERS = ["q", "deck", "group", "tag", "warned", "since"];

/** @param {Project} project */
function start(project) {
  if (!project.decks.length) return fill(part("view"), noDeck());
  const grid = windowedGrid();
  const [filters, summary, notice, faults] = [
    h("div", "row filters"),
    h("p", { class: "note summary", role: "status" }),
    h("div"),
    h("div"),
  ];
  let job = project.latest;
  let shownFaults = "";
  let offered = "";

  /** @param {string} name @param {string} value */
  const choose = (name, value) => (remember({ [name]: value }), refresh());
  const search = h("input", {
    type: "search",
    placeholder: "Search cards",
    "aria-label": "Search cards",
    value: asked().get("q"),
    oninput: () => choose("q", search.value),
  });
  const sides = segments(
    "Sides",
    [
      ["front", "Fronts"],
      ["back", "Backs"],
      ["both", "Both"],
    ],
    asked().get("sides") ?? "front",
    (value) => choose("sides", value),
  );

  /** @param {CardPage} page */
  function offerFilters({ decks, groups, tags, warned }) {
    const offer = JSON.stringify([decks, groups, tags, warned]);
    if (offer === offered) return;
    offered = offer;
    /** @param {string} name @param {string} label @param {string} all @param {import("../lib/ui.js").Choice[]} choices */
    const menu = (name, label, all, choices) =>
      select([["", all], ...choices], asked().get(name) ?? "", (value) => choose(name, value), { "aria-label": label });
    fill(
      filters,
      decks.length > 1 && menu("deck", "Deck", "All decks", decks),
      groups.length > 0 && menu("group", "Group", "All groups", groups),
      tags.length > 0 && menu("tag", "Tag", "All tags", tags),
      project.snapshots.length > 0 &&
        menu(
          "since",
          "Changes",
          "Changed or not",
          project.snapshots.map(({ name }) => [name, `Changed since ${name}`]),
        ),
      (warned > 0 || asked().has("warned")) &&
        checkbox(`With warnings (${warned})`, asked().has("warned"), (on) => choose("warned", on ? "true" : "")),
    );
  }

  function clearFilters() {
    remember(Object.fromEntries(FILTERS.map((name) => [name, ""])));
    search.value = offered = "";
    return refresh();
  }

  const refresh = latest(async () => {
    if (!job) return;
    const since = project.snapshots.find(({ name }) => name === asked().get("since"))?.job;
    const [path, query] = [
      `/jobs/${job}/cards`,
      { ...Object.fromEntries(FILTERS.map((name) => [name, asked().get(name)])), since, limit: PAGE },
    ];
    const shownJob = job;
    /** @type {CardPage} */
    const first = await get(path, query);
    const pages = new Map([[0, Promise.resolve(first)]]);
    /** @type {import("../lib/tile.js").Scene} */
    const scene = {
      since,
      picture(card, side, pixels, isBefore) {
        if (!since || !isBefore) return thumbnailUrl(shownJob, card, side, pixels);
        // A face with no PNG is drawn from the files as they are now, which is not how it was.
        return card.front && thumbnailUrl(since, card, side, pixels);
      },
      link: (card, side) =>
        viewUrl("editor", { deck: card.deck, item: card.id, side: side === "back" && card.back && side }),
      sides: asked().get("sides") ?? "front",
      shape: Math.min(first.shape ?? 1.4, 2),
    };
    const ticket = {};
    current = ticket;

    offerFilters(first);
    const reprint =
      since && first.to_print
        ? [" · ", h("a", { href: viewUrl("print") }, `Print ${count(first.to_print, "card")}`)]
        : null;
    const among = first.total === first.all ? "" : `${first.total.toLocaleString("en")} of `;
    fill(summary, since ? count(first.total, "change") : among + count(first.all, "card"), reprint);
    const nothing = since && !asked().get("q") ? "Nothing has changed" : "No card matches";
    fill(notice, !first.total && empty(nothing, button("Show all cards", clearFilters)));
    grid.show({
      total: first.total,
      least: (innerWidth < 600 ? 150 : 196) * (isPair(scene) ? 2 : 1),
      height: (width) => tileHeight(scene, width),
      async paint(cell, index, width) {
        const offset = index - (index % PAGE);
        if (!pages.has(offset)) pages.set(offset, get(path, { ...query, offset }));
        const entry = (await pages.get(offset))?.entries[index - offset];
        if (entry && cell.isConnected && current === ticket) paintTile(cell, entry, scene, width);
      },
    });
  });
  /** Tells a page that arrives late that the grid has moved on. */
  let current = {};

  /** @param {State} state */
  function showState(state) {
    if (state.latest !== job) {
      job = state.latest;
      refresh();
    }
    const errors = state.faults.filter((fault) => fault.severity === "error").length;
    if (!job) {
      const { done, total } = state.render?.progress ?? { done: 0, total: 0 };
      const progress = h("progress", { "aria-label": "Progress", max: total || null, value: total ? done : null });
      fill(
        notice,
        state.busy
          ? empty("Making your cards", progress)
          : empty(
              "No cards yet",
              h("p", {}, errors ? "They appear as soon as the errors above are mended." : ""),
              button("Render again", () => render()),
            ),
      );
    }
    if (state.busy || JSON.stringify(state.faults) === shownFaults) return;
    shownFaults = JSON.stringify(state.faults);
    const title = errors
      ? `${count(errors, "error")} stopped the render${job ? ". These are the cards from before." : ""}`
      : count(state.faults.length, "warning");
    const isOpen = errors > 0 || state.faults.length <= 2 || asked().has("faults");
    const details = h(
      "details",
      { class: `banner ${errors ? "bad" : "warn"}`, open: isOpen, ontoggle: () => grid.arrange() },
      h("summary", {}, title),
      faultList(state.faults),
    );
    fill(faults, state.faults.length > 0 && details);
    grid.arrange();
  }

  fill(part("view"), h("div", "toolbar", search, filters, summary, sides, pdfButton()), faults, notice, grid.list);
  refresh();
  follow(showState);
}

await open(start);
