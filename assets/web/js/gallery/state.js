// What the gallery shows, and how that changes.

/** @import { CardPage, Diagnostic, Snapshot } from "../lib/types.js" */

/** @typedef {{column: string, is?: string, has?: string}} CellTest With neither, its value is still to be chosen. */

/**
 * What the user has chosen. It is kept in the address, and an empty text is no choice.
 * @typedef {Record<(typeof WORDS)[number], string> & {cells: CellTest[]}} Choice
 */

/**
 * @typedef {object} Listing One answer, with what it answers.
 * @property {string} job
 * @property {import("../lib/api.js").Query} query
 * @property {CardPage} page
 */

/**
 * @typedef {object} State
 * @property {Choice} choice
 * @property {boolean} hasDecks
 * @property {Snapshot[]} snapshots
 * @property {string | null} job The latest render.
 * @property {Listing | null} listing
 * @property {{done: number, total: number} | null} progress Of a render that is due or running.
 * @property {Diagnostic[]} faults Of the last render that ended.
 * @property {Diagnostic[]} refusal Why the cards could not be listed, or the PDF not made.
 */

const WORDS = /** @type {const} */ ([
  "q",
  "deck",
  "edition",
  "group",
  "tag",
  "warned",
  "since",
  "sort",
  "descending",
  "sides",
]);

/** @param {string | null} text @returns {CellTest[]} */
function cellTests(text) {
  try {
    return [...JSON.parse(text ?? "[]")].filter((test) => typeof test?.column === "string");
  } catch {
    return [];
  }
}

/** @param {URLSearchParams} address @returns {State} */
export function begin(address) {
  const words = Object.fromEntries(WORDS.map((word) => [word, address.get(word) ?? ""]));
  const choice = /** @type {Choice} */ ({ ...words, cells: cellTests(address.get("cells")) });
  return { choice, hasDecks: true, snapshots: [], job: null, listing: null, progress: null, faults: [], refusal: [] };
}

/** @param {Choice} choice */
export const addressOf = (choice) => ({ ...choice, cells: choice.cells.length ? JSON.stringify(choice.cells) : "" });

/** @param {State} state @param {Partial<Choice>} choice @returns {State} */
export const choose = (state, choice) => ({ ...state, choice: { ...state.choice, ...choice }, refusal: [] });

/** A column has one test. @param {State} state @param {CellTest} test */
export function testCells(state, test) {
  const { cells } = state.choice;
  const at = cells.findIndex(({ column }) => column === test.column);
  return choose(state, { cells: at < 0 ? [...cells, test] : cells.with(at, test) });
}

/** @param {State} state @param {string} column */
export const dropTest = (state, column) =>
  choose(state, { cells: state.choice.cells.filter((test) => test.column !== column) });

/** The edition, the order and the sides stay. @param {State} state */
export const showAll = (state) =>
  choose(state, { q: "", deck: "", group: "", tag: "", warned: "", since: "", cells: [] });

/** @param {State} state @param {Pick<import("../lib/types.js").Project, "decks" | "snapshots" | "latest">} project @returns {State} */
export function withProject(state, { decks, snapshots, latest }) {
  const since = snapshots.some(({ name }) => name === state.choice.since) ? state.choice.since : "";
  return { ...state, choice: { ...state.choice, since }, hasDecks: decks.length > 0, snapshots, job: latest };
}

/** While a render runs, the faults from before stay. @param {State} state @param {Pick<import("../lib/live.js").State, "busy" | "render" | "faults">} live @returns {State} */
export const withRender = (state, { busy, render, faults }) =>
  busy
    ? { ...state, progress: render?.status === "running" ? render.progress : { done: 0, total: 0 } }
    : { ...state, progress: null, faults };

/** What to ask the server. @param {State} state */
export function queryOf({ choice, snapshots }) {
  const { cells, since } = choice;
  const tests = cells.filter((test) => test.is !== undefined || test.has);
  const job = snapshots.find(({ name }) => name === since)?.job;
  return { ...choice, sides: "", since: job, cells: tests.length ? JSON.stringify(tests) : "" };
}

/** Whether the listing answers what is asked now. @param {State} state */
export const isListed = (state) =>
  !state.job ||
  (state.listing?.job === state.job && JSON.stringify(state.listing.query) === JSON.stringify(queryOf(state)));

/** A choice of what is no longer there is given up, as no control could show it. @param {State} state @param {Listing} listing @returns {State} */
export function listed(state, listing) {
  if (!isListed({ ...state, listing })) return { ...state, listing };
  const { decks, editions, groups, tags, columns } = listing.page;
  const { deck, edition, group, tag, sort, cells } = state.choice;
  /** @param {string} word @param {(string | null)[]} known */
  const kept = (word, known) => (known.includes(word) ? word : "");
  const names = columns.map(({ name }) => name);
  const isDeckGone = deck !== kept(deck, decks);
  const choice = {
    ...state.choice,
    deck: kept(deck, decks),
    edition: kept(
      edition,
      editions.map(({ name }) => name),
    ),
    group: kept(group, groups),
    tag: kept(tag, tags),
    // The columns are those of the chosen deck.
    ...(isDeckGone ? {} : { sort: kept(sort, names), cells: cells.filter(({ column }) => names.includes(column)) }),
  };
  return { ...state, choice, listing };
}

/** The part of the game that Download PDF gives. @param {State} state */
export const partOf = ({ choice, listing }) => ({ deck: choice.deck, edition: listing?.page.edition ?? "" });
