// The project's decks, and the ways to add one.

import { askDesign } from "../import/designs.js";
import { importIntoProject } from "../import/dialog.js";
import { stage } from "../import/staged.js";
import { faultsOf, get } from "../lib/api.js";
import { fill, h, latest, part } from "../lib/dom.js";
import { choose } from "../lib/drop.js";
import { faultList } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { base, name as project, open, thumbnailUrl } from "../lib/project.js";
import { button, panel } from "../lib/ui.js";
import { count } from "../lib/words.js";
import { deckActions } from "./actions.js";

/** @import { Material } from "../import/staged.js" */
/** @import { CardPage } from "../lib/types.js" */

/** @typedef {{name: string, file: string, sheet: string | null, tab: string | null, is_linked: boolean}} DeckEntry */

const PICTURE_PX = 84;

function start() {
  /** The last render that succeeded. @type {string | null} */
  let job = null;
  const decks = h("ul", "lines decks");
  const spare = h("ul", "lines");
  const listFaults = h("div", { role: "alert" });
  const addFaults = h("div", { role: "alert" });

  /** @param {DeckEntry} deck */
  function line(deck) {
    const picture = h("div", "picture");
    const source = deck.is_linked ? "a linked sheet" : deck.sheet;
    const about = h("p", "note", source ? `From ${deck.tab ? `${deck.tab} in ` : ""}${source}` : "With no sheet");
    const rendered = job;
    if (rendered) {
      get(`/jobs/${rendered}/cards`, { deck: deck.name, limit: 1 }).then((/** @type {CardPage} */ page) => {
        const card = page.entries[0]?.now;
        if (!card) return;
        fill(picture, h("img", { src: thumbnailUrl(rendered, card, "front", PICTURE_PX), alt: "" }));
        about.prepend(`${count(page.total, "card")} · `);
      });
    }
    return h("li", {}, picture, h("div", "grow", h("h3", {}, deck.name), about), deckActions(deck, show));
  }

  /** @param {string} sheet */
  function spareLine(sheet) {
    const use = button("Make a deck", () => add({ query: { sheet } }), { "aria-label": `Make a deck of ${sheet}` });
    return h("li", {}, h("span", "grow", sheet), use);
  }

  const show = latest(async () => {
    try {
      /** @type {{decks: DeckEntry[], sheets: string[]}} */
      const listed = await get(`${base}/decks`);
      fill(listFaults);
      fill(decks, listed.decks.length ? listed.decks.map(line) : h("li", "note", "This project has no deck yet."));
      fill(spare, listed.sheets.map(spareLine));
    } catch (error) {
      fill(listFaults, faultList(faultsOf(error)));
    }
  });

  /** @param {Material} material */
  async function add(material) {
    fill(addFaults);
    try {
      await importIntoProject(material);
    } catch (error) {
      fill(addFaults, faultList(faultsOf(error)));
    }
  }

  async function fromSheet() {
    const files = await choose({ multiple: true, accept: ".csv,.tsv,.xlsx,.ods" });
    if (files.length) await add({ files });
  }

  const fromDesign = () =>
    askDesign("Add the deck", async (design) => {
      const staged = await stage({ query: { project, design } });
      await staged.accept(staged.choices, project);
      await show();
    });

  const link = h("input", {
    required: true,
    "aria-label": "Link to a Google Sheet",
    placeholder: "Paste a Google Sheet's link",
  });
  const onsubmit = (/** @type {Event} */ event) => (
    event.preventDefault(),
    add({ query: { link: link.value.trim() } })
  );
  fill(
    part("view"),
    h(
      "div",
      "stack",
      panel("Decks", listFaults, decks),
      panel(
        "Add a deck",
        h("div", "row", button("Choose a sheet", fromSheet, "primary"), button("Start from a design", fromDesign)),
        h("form", { class: "row link", onsubmit }, link, h("button", {}, "Use link")),
        addFaults,
        spare,
      ),
    ),
  );

  let shown = "";
  follow((state) => {
    job = state.latest;
    if (shown !== `${state.updated_at} ${job}`) show();
    shown = `${state.updated_at} ${job}`;
  });
}

await open(start);
