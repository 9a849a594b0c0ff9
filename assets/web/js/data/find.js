// Find and replace, among the rows that are shown.

import { count } from "../lib/words.js";
import { write } from "./cells.js";
import { select, shown, spotOf } from "./selection.js";
import { remembered, textAt } from "./sheet.js";

/** @import { Place } from "./sheet.js" */
/** @import { Search, State } from "./state.js" */

/** @type {Search} */
export const NO_SEARCH = { text: "", replacement: "", matchesCase: false, isWholeCell: false };

const patternOf = remembered((/** @type {Search} */ { text, matchesCase, isWholeCell }) => {
  const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(isWholeCell ? `^${literal}$` : literal, matchesCase ? "gu" : "giu");
});

/** @param {State} state @param {Place} place */
export const isFound = ({ search, sheet }, place) =>
  Boolean(search?.text && textAt(sheet, place).search(patternOf(search)) >= 0);

// It is asked at every step of the selection.
const known = remembered(() => remembered(() => /** @type {{places?: Place[]}} */ ({})));

/** In reading order. @param {State} state @returns {Place[]} */
export function matches(state) {
  if (!state.search?.text) return [];
  const rows = shown(state, "rows");
  const inRow = (/** @type {number} */ row) =>
    state.sheet.columns.map((column) => ({ row, column })).filter((place) => isFound(state, place));
  return (known(state.search)(rows).places ??= rows.flatMap(inRow));
}

/** With a step of 0, the active cell will do. @param {State} state @param {1 | 0 | -1} step */
export function findNext(state, step) {
  const [down, across] = spotOf(state, state.selection.active);
  const side = (/** @type {Place} */ place) =>
    Math.sign(spotOf(state, place)[0] - down || spotOf(state, place)[1] - across);
  const all = matches(state);
  const next =
    step < 0
      ? (all.findLast((place) => side(place) < 0) ?? all.at(-1))
      : (all.find((place) => side(place) >= step) ?? all[0]);
  return next ? select(state, next) : state;
}

/** @param {State} state @param {Place[]} places */
function replaceIn(state, places) {
  const search = state.search ?? NO_SEARCH;
  const replaced = (/** @type {Place} */ place) =>
    textAt(state.sheet, place).replace(patternOf(search), () => search.replacement);
  const writes = places.map((place) => ({ ...place, to: replaced(place) }));
  return write(state, writes);
}

/** Replaces in the active cell if that matches, and goes on to the next. @param {State} state */
export function replaceOne(state) {
  const { active } = state.selection;
  return findNext(isFound(state, active) ? replaceIn(state, [active]) : state, 1);
}

/** Headers are left alone, as changing one renames its column. @param {State} state @returns {State} */
export function replaceAll(state) {
  const places = matches(state).filter(({ row }) => row !== state.sheet.header);
  const headers = places.length < matches(state).length ? " Headers were left as they are." : "";
  return { ...replaceIn(state, places), note: `Replaced in ${count(places.length, "cell")}.${headers}` };
}

/** Such as `2 of 14`. @param {State} state */
export function tally(state) {
  if (!state.search?.text) return "";
  const { row, column } = state.selection.active;
  const at = matches(state).findIndex((place) => place.row === row && place.column === column);
  const found = matches(state).length.toLocaleString("en");
  return at < 0 ? `${found} found` : `${(at + 1).toLocaleString("en")} of ${found}`;
}
