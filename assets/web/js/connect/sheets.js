// Each deck's sheet, with what links or unlinks it.

import { h } from "../lib/dom.js";
import { faultList } from "../lib/faults.js";
import { viewUrl } from "../lib/project.js";
import { region } from "../lib/region.js";
import { button } from "../lib/ui.js";
import { addressOf } from "./state.js";

/** @import { DeckSheet } from "../lib/types.js" */
/** @import { Request, State } from "./state.js" */
/** @typedef {{link: (deck: string, link: string) => unknown, unlink: (deck: string) => void}} Actions */

/** @param {DeckSheet} sheet */
function whereabouts({ source, is_linked: isLinked, file, tab }) {
  if (!source) return h("p", "note", "It has no sheet.");
  const ofTab = tab && `, tab “${tab}”`;
  if (!isLinked) return h("p", "note", "Reads ", h("a", { href: viewUrl("data", { file, tab }) }, source), ofTab);
  const address = addressOf(source);
  return h("p", "note", "Linked to ", h("a", { href: address, target: "_blank", rel: "noreferrer" }, address), ofTab);
}

/** @param {Request | undefined} request */
function progress(request) {
  if (request?.status === "refused") return [h("b", "fault", "Not changed."), faultList(request.faults)];
  if (request?.status === "waiting") return h("p", "fault", "Not saved yet. Trying again…");
  return request && h("span", "pill busy", "Reading the sheet");
}

/** The box is made once, so that what is typed in it stays. @param {string} deck @param {Actions} actions */
function deckEntry(deck, actions) {
  const box = h("input", {
    required: true,
    "aria-label": `Link for ${deck}`,
    placeholder: "Paste a Google Sheet's link",
  });
  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), actions.link(deck, box.value));
  const form = h("form", { class: "row link", onsubmit }, box, h("button", { "aria-label": `Link ${deck}` }, "Link"));
  const head = region(h("div", "row source"), (/** @type {DeckSheet} */ sheet) => {
    // Whatever was typed was meant for the sheet before.
    form.reset();
    const unlink = sheet.is_linked && button("Unlink", () => actions.unlink(deck), { "aria-label": `Unlink ${deck}` });
    return [h("div", "grow", h("b", {}, deck), whereabouts(sheet)), unlink];
  });
  const outcome = region(h("div", { class: "stack refusal", role: "alert" }), progress);
  /** @param {DeckSheet} sheet @param {Request | undefined} request */
  function show(sheet, request) {
    head.show(sheet);
    outcome.show(request);
    box.placeholder = sheet.is_linked ? "Paste another link" : "Paste a Google Sheet's link";
    box.ariaInvalid = request?.status === "refused" && box.value ? "true" : null;
  }
  return Object.assign(h("li", "stack", head, form, outcome), { show });
}

/** @param {Actions} actions */
export function sheetList(actions) {
  /** @type {Map<string, ReturnType<typeof deckEntry>>} */
  let entries = new Map();
  const element = region(h("ul", "sheets"), (/** @type {string[]} */ decks) => {
    entries = new Map(decks.map((deck) => [deck, entries.get(deck) ?? deckEntry(deck, actions)]));
    return [...entries.values()];
  });
  /** @param {State} state */
  function show({ sheets, requests }) {
    element.show(sheets.map(({ deck }) => deck));
    for (const sheet of sheets) entries.get(sheet.deck)?.show(sheet, requests[sheet.deck]);
  }
  return { element, show };
}
