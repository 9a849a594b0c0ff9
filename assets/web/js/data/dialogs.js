// The questions that the Data view asks.

import { call } from "../lib/api.js";
import { askWhose } from "../lib/clash.js";
import { fill, h } from "../lib/dom.js";
import { base, viewUrl } from "../lib/project.js";
import { button, checkbox, dialog } from "../lib/ui.js";
import { count } from "../lib/words.js";
import { valuesIn } from "./arrangement.js";
import { insist } from "./cells.js";
import { labelOf } from "./selection.js";
import { nameOf, textAt } from "./sheet.js";
import { discard } from "./state.js";

/** @import { Store } from "./main.js" */
/** @import { State } from "./state.js" */

const MOST_VALUES = 200;
const list = new Intl.ListFormat("en");

/** @param {State} state @param {number} column */
const titleOf = (state, column) => nameOf(state.sheet, column) || labelOf(state, "columns", column);

/** Asks only if a deck uses one of them. @param {State} state @param {number[]} columns */
export async function confirmRemoval(state, columns) {
  const uses = columns.flatMap((column) => {
    const decks = state.uses.get(column)?.decks ?? [];
    const users = decks.length === 1 ? `The deck ${decks[0]} uses` : `The decks ${list.format(decks)} use`;
    return decks.length ? [h("p", {}, `${users} the column `, h("b", {}, titleOf(state, column)), ".")] : [];
  });
  const result =
    "Without it the cards change, or cannot be made until it is taken off them in the editor. Undo brings it back.";
  const title = `Remove ${columns.length === 1 ? titleOf(state, columns[0]) : count(columns.length, "column")}?`;
  const options = { action: "Remove", danger: true, startsOnCancel: true };
  return !uses.length || dialog(title, [...uses, h("p", "note", result)], options);
}

/** The texts whose rows are to be hidden, or null if nothing is chosen. @param {State} state @param {number} column */
export async function chooseValues(state, column) {
  const values = valuesIn(state.sheet, column);
  const unwanted = new Set(state.arrangement.unwanted.get(column));
  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the values",
    oninput: draw,
  });
  const boxes = h("div", "values");
  const fitting = () => values.filter(([text]) => text.toLowerCase().includes(search.value.toLowerCase()));
  /** @param {string} text @param {boolean} isShown */
  const set = (text, isShown) => (isShown ? unwanted.delete(text) : unwanted.add(text));
  function draw() {
    const box = (/** @type {[string, number]} */ [text, rows]) =>
      checkbox(`${text || "Blank"} (${rows})`, !unwanted.has(text), (isShown) => set(text, isShown));
    const more = fitting().length - MOST_VALUES;
    fill(
      boxes,
      fitting().slice(0, MOST_VALUES).map(box),
      more > 0 && h("p", "note", `Search to see the other ${more}.`),
    );
  }
  /** @param {string} label @param {boolean} isShown */
  const all = (label, isShown) =>
    button(label, () => (fitting().forEach(([text]) => set(text, isShown)), draw()), "small");
  draw();
  const content = [search, h("div", "row", all("All", true), all("None", false)), boxes];
  return (await dialog(`Show rows by ${titleOf(state, column)}`, content, { action: "Show" })) ? unwanted : null;
}

/** Asks about each cell that somebody else has changed too. @param {Store} store */
export async function settleClashes(store) {
  const held = store.state.held.filter(({ why }) => why === "clash");
  const clashes = held.map((one) => ({ place: one.label, mine: one.text, theirs: textAt(store.state.sheet, one) }));
  const choices = await askWhose(clashes);
  if (!choices) return;
  store.update((state) => {
    // One that they have changed once more stays open.
    const mine = held.filter((one, at) => choices[at] === "mine" && textAt(state.sheet, one) === clashes[at].theirs);
    const theirs = held.filter((_, at) => choices[at] === "theirs");
    return insist(discard(state, theirs), mine);
  });
}

/** @param {State} state */
export async function convertTab({ about: { file, tab, deck } }) {
  /** @type {{path: string, notes: string[]}} */
  const { path, notes } = await call("POST", `${base}/sheet/csv`, { json: { file, tab } });
  const lead = h(
    "p",
    {},
    `The tab ${tab} becomes the file `,
    h("b", {}, path),
    ", and the cards follow that from now on.",
  );
  const details = h(
    "ul",
    "notes",
    notes.map((note) => h("li", {}, note)),
  );
  const submit = () => call("POST", `${base}/sheet/csv`, { json: { file, tab, path } });
  if (await dialog("Edit this tab here?", [lead, details], { action: "Make a CSV", submit }))
    location.assign(viewUrl("data", deck ? { deck } : { file: path }));
}
