// What is selected, how it moves, and what cells are called.

import { shownRows } from "./arrangement.js";
import { idsOf, indexOf, positions, remembered } from "./sheet.js";

/** @import { Axis, Place, Sheet } from "./sheet.js" */
/** @import { State } from "./state.js" */

/**
 * @typedef {object} Selection
 * @property {Place} active The cell that typing goes to.
 * @property {Place} corner The other end of the range.
 * @property {Place | null} sight To be scrolled to.
 * @property {number} [home] The column in which a run of Tabs began. Enter goes back to it.
 */

/** The id of the empty row below the last, and of the column after the last. Writing there makes a real one. */
export const SPARE = -1;

const withSpare = remembered((/** @type {number[]} */ ids) => [...ids, SPARE]);

/** The ids as they are shown. @param {State} state @param {Axis} axis */
export function shown({ sheet, arrangement, about }, axis) {
  const ids = axis === "rows" ? shownRows(sheet, arrangement) : sheet.columns;
  return about.hash ? withSpare(ids) : ids;
}

/** A row and a column on the screen, or -1. @param {State} state @param {Place} place */
export const spotOf = (state, { row, column }) => [
  positions(shown(state, "rows")).get(row) ?? -1,
  positions(shown(state, "columns")).get(column) ?? -1,
];

/** The nearest cell. @param {State} state @param {number} down @param {number} across @returns {Place} */
export function placeAt(state, down, across) {
  /** @param {number[]} ids @param {number} at */
  const nearest = (ids, at) => ids[Math.max(0, Math.min(at, ids.length - 1))];
  return { row: nearest(shown(state, "rows"), down), column: nearest(shown(state, "columns"), across) };
}

/** @param {State} state */
export function bounds(state) {
  const [[y1, x1], [y2, x2]] = [spotOf(state, state.selection.active), spotOf(state, state.selection.corner)];
  return { top: Math.min(y1, y2), bottom: Math.max(y1, y2), left: Math.min(x1, x2), right: Math.max(x1, x2) };
}

/** The selected ids, without the spare one. @param {State} state @param {Axis} axis */
export function selected(state, axis) {
  const { top, bottom, left, right } = bounds(state);
  const ids = axis === "rows" ? shown(state, axis).slice(top, bottom + 1) : shown(state, axis).slice(left, right + 1);
  return ids.filter((id) => id !== SPARE);
}

/** @param {State} state @param {Place} active @param {Place} [corner] @returns {State} */
export const select = (state, active, corner = active) => ({
  ...state,
  selection: { active, corner, sight: { ...active } },
});

/** @param {State} state @param {Place} corner @returns {State} */
export const extend = (state, corner) => ({
  ...state,
  selection: { active: state.selection.active, corner, sight: { ...corner } },
});

/** Whole rows or columns. @param {State} state @param {Axis} axis @param {number} from @param {number} to @returns {State} */
export function selectLines(state, axis, from, to) {
  const across = shown(state, axis === "rows" ? "columns" : "rows").filter((id) => id !== SPARE);
  /** @param {number} id @param {number} other */
  const place = (id, other) => (axis === "rows" ? { row: id, column: other } : { row: other, column: id });
  const selection = { active: place(from, across[0]), corner: place(to, across[across.length - 1]), sight: null };
  return { ...state, selection };
}

/** @param {State} state */
export function selectAll(state) {
  const { columns } = state.sheet;
  return selectLines(state, "columns", columns[0], columns[columns.length - 1]);
}

/** Whether the selection is whole rows, or whole columns. @param {State} state @param {Axis} axis */
export function isWhole(state, axis) {
  const other = axis === "rows" ? "columns" : "rows";
  return selected(state, other).length === shown(state, other).filter((id) => id !== SPARE).length;
}

/**
 * An infinite step goes to the last cell that the sheet has.
 * @param {State} state @param {[down: number, across: number]} step @param {"move" | "extend"} how
 */
export function go(state, step, how) {
  const from = spotOf(state, how === "move" ? state.selection.active : state.selection.corner);
  const last = (/** @type {Axis} */ axis) => shown(state, axis).findLastIndex((id) => id !== SPARE);
  const down = step[0] === Infinity ? last("rows") : from[0] + step[0];
  const across = step[1] === Infinity ? last("columns") : from[1] + step[1];
  return (how === "move" ? select : extend)(state, placeAt(state, down, across));
}

/** To the next cell, and from a row's end to the next row. Null at the sheet's ends. @param {State} state @param {1 | -1} step @returns {State | null} */
export function tab(state, step) {
  const [down, across] = spotOf(state, state.selection.active);
  const width = state.sheet.columns.length;
  const next = down * width + Math.min(across, step > 0 ? width - 1 : width) + step;
  if (next < 0 || next >= shown(state, "rows").length * width) return null;
  const { selection } = select(state, placeAt(state, Math.floor(next / width), next % width));
  return { ...state, selection: { ...selection, home: state.selection.home ?? state.selection.active.column } };
}

/** @param {State} state */
export function enter(state) {
  const { active, home } = state.selection;
  const [down, across] = spotOf(state, { ...active, column: home ?? active.column });
  return select(state, placeAt(state, down + 1, across));
}

/** Where the selection's row or column is gone, it takes what is in that spot now. @param {State} before @param {State} state @returns {State} */
export function keepingSelection(before, state) {
  const { active, corner } = state.selection;
  if (![active, corner].some((place) => spotOf(state, place).includes(-1))) return state;
  const { top, left } = bounds(before);
  const [down, across] = spotOf(state, active);
  const place = placeAt(state, down < 0 ? top : down, across < 0 ? left : across);
  return { ...state, selection: { active: place, corner: place, sight: null } };
}

/** @param {number} at From 0. @returns {string} */
const letters = (at) => (at < 26 ? "" : letters(Math.floor(at / 26) - 1)) + String.fromCharCode(65 + (at % 26));

/** The number or letters that it has in the file. @param {State} state @param {Axis} axis @param {number} id */
export function labelOf({ sheet, about }, axis, id) {
  const at = id === SPARE ? idsOf(sheet, axis).length : indexOf(sheet, axis, id);
  return (axis === "rows") === about.is_turned ? letters(at) : String(at + 1);
}

/** @param {State} state @param {Place} place */
export function addressOf(state, { row, column }) {
  const labels = [labelOf(state, "columns", column), labelOf(state, "rows", row)];
  return (state.about.is_turned ? labels.reverse() : labels).join("");
}

/** For an address in the file as it is saved. @param {State} state @param {string} address @returns {Place | null} */
export function placeOf({ saved, about }, address) {
  const [, word, number] = /^([A-Z]+)(\d+)$/.exec(address.toUpperCase()) ?? [];
  if (!word) return null;
  const spot = [Number(number) - 1, [...word].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1];
  const [down, across] = about.is_turned ? spot.reverse() : spot;
  const [row, column] = [saved.rows[down]?.id, saved.columns[across]];
  return row === undefined || column === undefined ? null : { row, column };
}
