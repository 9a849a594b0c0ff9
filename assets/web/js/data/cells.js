// Typing, clearing, copying, pasting and filling.

import { count } from "../lib/words.js";
import { fromClipboard, toClipboard } from "./clipboard.js";
import { adding } from "./lines.js";
import { SPARE, bounds, select, selected, shown } from "./selection.js";
import { has, textAt } from "./sheet.js";
import { changed, describe, discard, heldAt } from "./state.js";

/** @import { Place } from "./sheet.js" */
/** @import { Editing, Held, State } from "./state.js" */

/** A cell is read without the spaces around it. @param {string} text */
const tidy = (text) => text.replace(/\r\n?/g, "\n").replace(/^[\s\u0085\u200b]+|[\s\u0085\u200b]+$/g, "");

/** With a text that is held in its place. @param {State} state @param {Place} place */
export const shownText = (state, place) => heldAt(state, place)?.text ?? textAt(state.sheet, place);

/** @param {State} state @param {(Place & {to: string})[]} writes @returns {import("./sheet.js").Step} */
const writing = (state, writes) => ({
  op: "write",
  cells: writes.map(({ row, column, to }) => ({
    row,
    column,
    from: textAt(state.sheet, { row, column }),
    to: tidy(to),
  })),
});

/** @param {State} state @param {(Place & {to: string})[]} writes */
export const write = (state, writes) => changed(state, [writing(state, writes)]);

/**
 * Writes a block into these rows and columns, and adds those that are lacking.
 * @param {State} state @param {string[][]} block @param {number[]} rows @param {number[]} columns
 */
function spread(state, block, rows, columns) {
  const blanks = (/** @type {number} */ length) => Array.from({ length }, () => ({}));
  const below = adding(state, "rows", blanks(block.length - rows.length));
  const beside = adding(below.state, "columns", blanks(block[0].length - columns.length));
  const [down, across] = [rows.concat(below.ids), columns.concat(beside.ids)];
  const writes = block.flatMap((texts, y) => texts.map((to, x) => ({ row: down[y], column: across[x], to })));
  const next = changed(beside.state, [below.step, beside.step, writing(state, writes)]);
  const corner = { row: down[block.length - 1], column: across[block[0].length - 1] };
  return state.about.hash ? select(next, { row: down[0], column: across[0] }, corner) : next;
}

/** @param {State} state @param {Editing["mode"]} mode @param {string} [text] In place of the cell's. @returns {State} */
export function beginEdit(state, mode, text) {
  if (!state.about.hash) return { ...state, note: "This sheet cannot be changed here." };
  const { active } = state.selection;
  const from = textAt(state.sheet, active);
  const editing = {
    ...active,
    from,
    text: text ?? shownText(state, active),
    label: describe(state.sheet, active),
    mode,
  };
  return { ...state, editing, selection: { ...state.selection, corner: active, sight: { ...active } } };
}

/** @param {State} state @param {string} text @returns {State} */
export const type = (state, text) => ({ ...state, editing: state.editing && { ...state.editing, text } });

/** The cell gets back the text that is saved. @param {State} state @returns {State} */
export function cancelEdit(state) {
  const held = heldAt(state, state.editing ?? state.selection.active);
  return { ...(held ? discard(state, [held]) : state), editing: null };
}

/** @param {State} state @returns {State} */
export function endEdit(state) {
  if (!state.editing) return state;
  const { row, column, from, text } = state.editing;
  const isTouched = tidy(text) !== from || heldAt(state, state.editing);
  let next = state;
  if (isTouched && (row === SPARE || column === SPARE)) {
    const real = (/** @type {number} */ id) => (id === SPARE ? [] : [id]);
    next = spread(state, [[text]], real(row), real(column));
  } else if (isTouched) next = changed(state, [{ op: "write", cells: [{ row, column, from, to: tidy(text) }] }]);
  return { ...next, editing: null, selection: { ...next.selection, home: state.selection.home } };
}

/** Writes held texts over what their cells have now. @param {State} state @param {Held[]} held */
export const insist = (state, held) =>
  write(
    state,
    held.filter((one) => has(state.sheet, one)).map((one) => ({ ...one, to: one.text })),
  );

/** Whole columns are cleared without their headers. @param {State} state */
export function clear(state) {
  const all = selected(state, "rows");
  const rows = all.length > 1 ? all.filter((row) => row !== state.sheet.header) : all;
  const columns = selected(state, "columns");
  const writes = rows.flatMap((row) => columns.map((column) => ({ row, column, to: "" })));
  return write(state, writes);
}

/** @param {State} state */
export function copy(state) {
  const columns = selected(state, "columns");
  const held = new Set(state.held.map(({ row }) => row));
  /** @param {Place} place */
  const text = (place) => (held.has(place.row) ? shownText(state, place) : textAt(state.sheet, place));
  return toClipboard(selected(state, "rows").map((row) => columns.map((column) => text({ row, column }))));
}

/** From this spot down. A total is passed over, unless it is the first. @param {State} state @param {number} top @param {number} [end] */
const rowsFrom = (state, top, end) =>
  shown(state, "rows")
    .slice(top, end)
    .filter((id, at) => id !== SPARE && (id !== state.sheet.total || at === 0));

/** A block that goes into the selection a whole number of times is repeated. @param {State} state @param {string} copied @returns {State} */
export function paste(state, copied) {
  const given = fromClipboard(copied);
  const { top, left, bottom } = bounds(state);
  /** @param {number} room @param {number} size */
  const length = (room, size) => (room > 0 && room % size === 0 ? room : size);
  const height = length(rowsFrom(state, top, bottom + 1).length, given.length);
  const width = length(selected(state, "columns").length, given[0].length);
  const block = Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => given[y % given.length][x % given[0].length]),
  );
  const next = spread(state, block, rowsFrom(state, top), state.sheet.columns.slice(left));
  const added = next.sheet.rows.length - state.sheet.rows.length;
  return added ? { ...next, note: `Added ${count(added, "row")} for what was pasted.` } : next;
}

/** From the selection's first row, or into a single row from the one above it. @param {State} state @returns {State} */
export function fillDown(state) {
  const { top, bottom } = bounds(state);
  const rows = rowsFrom(state, top === bottom ? Math.max(0, top - 1) : top, bottom + 1);
  const [source, ...targets] = rows.slice(rows.indexOf(state.sheet.header) + 1);
  if (!targets.length) return { ...state, note: "Select a cell and those below it that are to have its text." };
  const columns = selected(state, "columns");
  const writes = targets.flatMap((row) =>
    columns.map((column) => ({ row, column, to: textAt(state.sheet, { row: source, column }) })),
  );
  return write(state, writes);
}
