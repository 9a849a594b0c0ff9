// What the Print view shows, and how that changes.

import { NO_SETTINGS } from "../lib/unsaved.js";

/** @import { State as Live } from "../lib/live.js" */
/** @import { Part } from "../lib/printing.js" */
/** @import { Diagnostic, Snapshot } from "../lib/types.js" */

/** @typedef {{sides: string[], sheets: number} | {faults: Diagnostic[]}} Sheet */
/** @typedef {{job: string, printed: Snapshot, toPrint: number, toDiscard: number}} Comparison Of the latest render with the printed deck. */

/**
 * @typedef {object} State
 * @property {Part} part What is shown and downloaded.
 * @property {string[]} decks
 * @property {string[]} editions
 * @property {import("../lib/unsaved.js").Settings} settings
 * @property {Live | null} live Null while the server is out of reach.
 * @property {Sheet | null} sheet
 * @property {Comparison | "unprinted" | null} comparison
 * @property {{path: string, url: string}[]} discardLists Of the last reprint.
 * @property {Record<string, Diagnostic[]>} outcomes What the last try of each download had to say.
 */

/** @param {URLSearchParams} address @returns {State} */
export const begin = (address) => ({
  part: { deck: address.get("deck") ?? "", edition: address.get("edition") ?? "" },
  decks: [],
  editions: [],
  settings: NO_SETTINGS,
  live: null,
  sheet: null,
  comparison: null,
  discardLists: [],
  outcomes: {},
});

/** @param {Part} one @param {Part} other */
const isSame = (one, other) => one.deck === other.deck && one.edition === other.edition;

/** What was known of another part is forgotten. @param {State} state @param {Partial<Part>} choice @returns {State} */
export function choose(state, choice) {
  const part = { ...state.part, ...choice };
  return isSame(part, state.part)
    ? state
    : { ...state, part, sheet: null, comparison: null, discardLists: [], outcomes: {} };
}

/** A deck or an edition that is gone is no longer chosen. @param {State} state @param {string[]} decks @param {string[] | null} editions Null while an error hides them. */
export function offer(state, decks, editions) {
  const { deck, edition } = state.part;
  return choose(
    { ...state, decks, editions: editions ?? state.editions },
    { deck: decks.includes(deck) ? deck : "", edition: !editions || editions.includes(edition) ? edition : "" },
  );
}

/** An answer about a part that is no longer chosen is dropped. @param {State} state @param {Part} part @param {Partial<State>} answer @returns {State} */
export const answered = (state, part, answer) => (isSame(part, state.part) ? { ...state, ...answer } : state);

/** @param {State} state @param {string} download @param {Diagnostic[]} faults @returns {State} */
export const told = (state, download, faults) => ({ ...state, outcomes: { ...state.outcomes, [download]: faults } });

/**
 * Whether there are grounds to call a printed deck up to date that equals the compared cards.
 * @param {State} state
 * @param {boolean} isReadRecently
 */
export function verdictOf({ live, comparison }, isReadRecently) {
  if (!live) return "offline";
  if (live.busy || typeof comparison === "string" || live.latest !== comparison?.job) return "comparing";
  if (live.read_fault) return "unread";
  if (!live.current) return "failed";
  return isReadRecently ? "current" : "aged";
}
