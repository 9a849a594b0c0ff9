// Adding, duplicating, moving and removing rows and columns.

import { isArranged, rankedWith } from "./arrangement.js";
import { SPARE, select, selected } from "./selection.js";
import { NO_HEADER, cellsOf, idsOf, indexOf, isBlank, nameOf, slotsIn } from "./sheet.js";
import { changed } from "./state.js";

/** @import { Axis, Cells, Sheet, Step } from "./sheet.js" */
/** @import { State } from "./state.js" */

/** Where the end is. For rows that is above a total. @param {Sheet} sheet @param {Axis} axis */
function endOf(sheet, axis) {
  const total = axis === "rows" ? indexOf(sheet, axis, sheet.total) : -1;
  return total < 0 ? idsOf(sheet, axis).length : total;
}

/** The nearest place among the cards. @param {Sheet} sheet @param {Axis} axis @param {number} at */
const amongCards = (sheet, axis, at) =>
  Math.max(axis === "rows" ? indexOf(sheet, axis, sheet.header) + 1 : 0, Math.min(at, endOf(sheet, axis)));

/**
 * The step that adds a row or column for each of `contents`.
 * @param {State} state @param {Axis} axis @param {Cells[]} contents @param {number} [wanted] Its place. The end if left out.
 */
export function adding(state, axis, contents, wanted = Infinity) {
  const at = amongCards(state.sheet, axis, wanted);
  const ids = contents.map((_, more) => state.nextId + more);
  const first = idsOf(state.sheet, axis)[at - 1] ?? null;
  const lines = ids.map((id, more) => ({ id, after: ids[more - 1] ?? first, at: at + more, cells: contents[more] }));
  /** @type {Step} */
  const step = { op: "add", axis, lines };
  return { state: { ...state, nextId: state.nextId + ids.length }, ids, step };
}

/** The selected ones, but for the header, which stays as it is. @param {State} state @param {Axis} axis */
export const chosen = (state, axis) => selected(state, axis).filter((id) => id !== state.sheet.header);

/** @param {State} state @param {Axis} axis @param {Cells[]} contents @param {"before" | "after" | "end"} where @returns {State} */
function insert(state, axis, contents, where) {
  const neighbour = where === "end" ? undefined : selected(state, axis).at(where === "before" ? 0 : -1);
  const at = neighbour === undefined ? Infinity : indexOf(state.sheet, axis, neighbour) + Number(where === "after");
  const { state: grown, ids, step } = adding(state, axis, contents, at);
  const next = changed(grown, [step]);
  if (next.sheet === state.sheet) return next;
  const [first, last] = [ids[0], ids[ids.length - 1]];
  if (axis === "columns") {
    const row = next.sheet.header === NO_HEADER ? state.selection.active.row : next.sheet.header;
    return select(next, { row, column: first }, { row, column: last });
  }
  const column = next.sheet.columns[0];
  const arrangement = rankedWith(next.arrangement, ids, neighbour ?? SPARE);
  return select({ ...next, arrangement }, { row: first, column }, { row: last, column });
}

/** As many as are selected, or one at the end. @param {State} state @param {Axis} axis @param {"before" | "after" | "end"} where */
export function add(state, axis, where) {
  const length = where === "end" ? 1 : Math.max(1, selected(state, axis).length);
  const blanks = Array.from({ length }, () => ({}));
  return insert(state, axis, blanks, where);
}

/** A text like this one that is not yet taken, and now is. @param {string} text @param {Set<string>} taken In lower case. */
function unlike(text, taken) {
  const [, stem, digits] = /^(.*?)(\d*)$/s.exec(text) ?? [];
  const start = digits ? stem : text + (/^[a-z_-]+$/.test(text) ? "-" : " ");
  const numbered = (/** @type {number} */ number) => start + String(number).padStart(digits.length, "0");
  let number = digits && digits.length < 10 ? Number(digits) + 1 : 2;
  while (taken.has(numbered(number).toLowerCase())) number++;
  taken.add(numbered(number).toLowerCase());
  return numbered(number);
}

/** A copy gets an id or a header of its own. @param {State} state @param {Axis} axis */
export function duplicate(state, axis) {
  const { sheet, uses } = state;
  const originals = chosen(state, axis).filter((id) => id !== sheet.total);
  const copies = originals.map((id) => ({ ...cellsOf(sheet, axis, id) }));
  const keys = axis === "rows" ? sheet.columns.filter((column) => uses.get(column)?.is_key) : [sheet.header];
  for (const key of keys) {
    const texts = Object.values(cellsOf(sheet, axis === "rows" ? "columns" : "rows", key));
    const taken = new Set(texts.map((text) => text.toLowerCase()));
    // Left blank, these two are given out by the render.
    const isPinned = axis === "rows" && /^\$(uid|address)$/i.test(nameOf(sheet, key));
    for (const copy of copies.filter((one) => one[key])) copy[key] = isPinned ? "" : unlike(copy[key], taken);
  }
  return copies.length ? insert(state, axis, copies, "after") : state;
}

/** @param {State} state @param {Axis} axis @param {number[]} [ids] */
export function remove(state, axis, ids = chosen(state, axis)) {
  const { sheet } = state;
  const going = new Set(ids.filter((id) => indexOf(sheet, axis, id) >= 0));
  const keepsSome = sheet.columns.some((id) => !going.has(id) && !isBlank(cellsOf(sheet, "columns", id)));
  if (!keepsSome) return { ...state, note: "A sheet needs at least one column." };
  const slots = slotsIn(idsOf(sheet, axis), [...going]);
  const lines = slots.map((slot) => ({ ...slot, cells: cellsOf(sheet, axis, slot.id) }));
  return changed(state, [{ op: "remove", axis, lines }]);
}

/** While rows are sorted or filtered, their neighbours on the screen are not those in the file. @param {State} state @param {Axis} axis */
export const canMove = (state, axis) => axis === "columns" || !isArranged(state.arrangement);

/** Puts the selected ones before the one that is at `wanted` now. @param {State} state @param {Axis} axis @param {number} wanted */
export function moveTo(state, axis, wanted) {
  if (!canMove(state, axis)) return { ...state, note: "Rows cannot be moved while they are sorted or filtered." };
  const { sheet } = state;
  const ids = idsOf(sheet, axis);
  const isMovable = (/** @type {number} */ id) =>
    id !== sheet.total && amongCards(sheet, axis, indexOf(sheet, axis, id)) <= indexOf(sheet, axis, id);
  const moving = new Set(chosen(state, axis).filter(isMovable));
  const at = amongCards(sheet, axis, wanted);
  const others = (/** @type {number[]} */ some) => some.filter((id) => !moving.has(id));
  const order = [...others(ids.slice(0, at)), ...moving, ...others(ids.slice(at))];
  if (order.every((id, place) => id === ids[place])) return state;
  const next = changed(state, [{ op: "move", axis, to: slotsIn(order, [...moving]), from: slotsIn(ids, [...moving]) }]);
  return select(next, next.selection.active, next.selection.corner);
}

/** @param {State} state @param {Axis} axis @param {1 | -1} step */
export function move(state, axis, step) {
  const edge = indexOf(state.sheet, axis, chosen(state, axis).at(step > 0 ? -1 : 0) ?? null);
  return edge < 0 ? state : moveTo(state, axis, edge + (step > 0 ? 2 : -1));
}
