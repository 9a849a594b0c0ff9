// What can be done with one deck.

import { importIntoProject } from "../import/dialog.js";
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { base, viewUrl } from "../lib/project.js";
import { button, checkbox, dialog, field, iconButton, toast } from "../lib/ui.js";

/** @import { DeckEntry } from "./main.js" */

/** @param {string} suggestion */
function nameField(suggestion) {
  const input = h("input", { value: suggestion, required: true, maxlength: 64, autofocus: true });
  input.addEventListener("focus", () => input.select(), { once: true });
  return { element: field("Name", input), value: () => input.value.trim() };
}

/** @param {DeckEntry} deck @param {() => Promise<void>} reload Follows every attempt, since one may show that the list is old. */
export function deckActions({ name, file, sheet, is_linked: isLinked }, reload) {
  const address = () => `${base}/decks/${encodeURIComponent(name)}`;

  function rename() {
    const next = nameField(name);
    const about = h(
      "p",
      {},
      "Its cards stay the same. Their folder, and their deck in the game data, get the new name.",
    );
    const submit = () => call("POST", `${address()}/rename`, { json: { name: next.value() } });
    return dialog(`Rename ${name}`, [about, next.element], { action: "Rename", submit });
  }

  function duplicate() {
    const next = nameField(`${name}-copy`);
    let hasOwnSheet = Boolean(sheet) && !isLinked;
    const choice = hasOwnSheet
      ? checkbox(`Give it its own copy of ${sheet}`, true, (checked) => (hasOwnSheet = checked))
      : isLinked && h("p", "note", "Both decks will follow the same linked sheet.");
    const submit = () => call("POST", `${address()}/copy`, { json: { name: next.value(), own_sheet: hasOwnSheet } });
    return dialog(`Duplicate ${name}`, [next.element, choice], { action: "Duplicate", submit });
  }

  async function remove() {
    const about = h("p", {}, "Its sheet and its art stay. You can bring the deck back under History.");
    const options = { action: "Remove the deck", danger: true, submit: () => call("DELETE", address()) };
    if (await dialog(`Remove ${name}?`, about, options)) toast(`${name} is removed.`);
  }

  const redesign = () => importIntoProject({ query: { deck: name } }, `Another design for ${name}`);
  const look = (/** @type {string} */ label) => ({ class: "button quiet small", "aria-label": label });
  return h(
    "div",
    "row",
    h("a", { ...look(`Edit ${name}`), href: viewUrl("editor", { file }) }, "Edit"),
    sheet && button("Change design", redesign, look(`Change design of ${name}`)),
    button("Rename", () => rename().then(reload), look(`Rename ${name}`)),
    button("Duplicate", () => duplicate().then(reload), look(`Duplicate ${name}`)),
    iconButton("trash", `Remove ${name}`, () => remove().then(reload)),
  );
}
