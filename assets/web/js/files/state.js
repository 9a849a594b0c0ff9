// What the Files view shows, and how that changes.

import { isFont, isImage } from "../lib/placing.js";

/** @import { Deck, Diagnostic, ProjectFile } from "../lib/types.js" */

/** More would load the art of a huge deck at its full size. */
const SHOWN_AT_ONCE = 60;

/** @typedef {{unused: string[], missing: Diagnostic[]}} Usage */

/**
 * @typedef {object} State
 * @property {ProjectFile[]} files
 * @property {Deck[]} decks
 * @property {Record<string, string[]>} families Of each font file.
 * @property {Usage} usage
 * @property {Diagnostic[]} errors Of the newest render.
 * @property {Record<string, "removing" | "waiting">} removals By path. One waits while the server is out of reach.
 * @property {string} search
 * @property {boolean} onlyUnused
 * @property {number} mostArt
 */

/** @type {Usage} */
export const UNKNOWN = { unused: [], missing: [] };

/** @type {State} */
export const FIRST = {
  files: [],
  decks: [],
  families: {},
  usage: UNKNOWN,
  errors: [],
  removals: {},
  search: "",
  onlyUnused: false,
  mostArt: SHOWN_AT_ONCE,
};

/** @param {State} state @param {Partial<Pick<State, "search" | "onlyUnused">>} choice @returns {State} */
export const narrow = (state, choice) => ({ ...state, ...choice, mostArt: SHOWN_AT_ONCE });

/** @param {State} state @returns {State} */
export const showMore = (state) => ({ ...state, mostArt: state.mostArt + SHOWN_AT_ONCE });

/** @param {State} state @param {string} path @param {"removing" | "waiting" | null} status @returns {State} */
export function markRemoval(state, path, status) {
  const others = Object.entries(state.removals).filter(([other]) => other !== path);
  return { ...state, removals: Object.fromEntries(status ? [...others, [path, status]] : others) };
}

/** @param {State} state @param {string} path @returns {State} */
export const removed = (state, path) => ({
  ...markRemoval(state, path, null),
  files: state.files.filter((file) => file.path !== path),
});

/** @typedef {ReturnType<typeof sectionsOf>["art"][number]} Shown */

/** The files that pass the search, each with all that is said of it. @param {State} state */
export function sectionsOf({ files, decks, families, usage, removals, search, onlyUnused, mostArt }) {
  const unused = new Set(usage.unused);
  const described = files.map((file) => ({
    ...file,
    isUnused: unused.has(file.path),
    removal: removals[file.path],
    /** Undefined until it is known. @type {string[] | undefined} */
    families: families[file.path],
    deck: decks.find((deck) => deck.file === file.path)?.name,
  }));
  const words = search.trim().toLowerCase();
  const passing = described.filter(
    (file) =>
      (file.isUnused || !onlyUnused) && [file.path, ...(file.families ?? [])].join("\n").toLowerCase().includes(words),
  );
  const art = passing.filter(({ path, deck }) => isImage(path) && !deck);
  return {
    art: art.slice(0, mostArt),
    moreArt: Math.max(0, art.length - mostArt),
    fonts: passing.filter(({ path }) => isFont(path)),
    others: passing.filter(({ path, deck }) => deck || (!isImage(path) && !isFont(path))),
    isNarrowed: Boolean(words) || onlyUnused,
  };
}

/** Each missing file once, however many elements lack it. @param {State} state */
export const missingOf = ({ usage: { missing } }) =>
  missing.filter((fault, at) => missing.findIndex(({ message }) => message === fault.message) === at);

/** The errors that the list of missing files does not show. @param {State} state */
export const otherErrors = ({ errors, usage }) =>
  errors.filter((error) => usage.missing.every(({ message }) => message !== error.message));
