// The one state that the view is drawn from, and how changes, saves and other people's work pass through it.
// `sheet` is always `saved` with the `queue` applied. A text that cannot be in either is `held`, and shown as such.

import { AS_IN_FILE, rowsBelowHeader } from "./arrangement.js";
import { sheetOf } from "./reading.js";
import { SPARE, keepingSelection, placeOf, select, spotOf } from "./selection.js";
import { apply, cellsOf, difference, has, idsOf, indexOf, inverse, isBlank, keyOf, nameOf } from "./sheet.js";
import { slotsIn, textAt, without, writesOf, written } from "./sheet.js";

/** @import { Diagnostic } from "../lib/types.js" */
/** @import { Reading, Use } from "./reading.js" */
/** @import { Applied, Axis, Change, Place, Sheet } from "./sheet.js" */

/** @typedef {Place & {text: string, label: string, why: "refused" | "clash" | "gone", fault?: Diagnostic}} Held */
/** @typedef {Place & {from: string, text: string, label: string, mode: "typing" | "amending"}} Editing While typing, arrows leave the cell. */
/** @typedef {{count: number, sheet: Sheet, request: object}} Sending The first `count` of the queue, which give `sheet`. */
/** @typedef {{text: string, replacement: string, matchesCase: boolean, isWholeCell: boolean}} Search */

/**
 * @typedef {object} State
 * @property {Omit<Reading, "rows" | "pairs">} about Its `hash` is that of `saved`.
 * @property {Sheet} saved
 * @property {Change[]} queue
 * @property {Sheet} sheet
 * @property {Sending | null} sending Stays until the server has said what became of it.
 * @property {Diagnostic | null} failure Of the last try to save or read.
 * @property {Held[]} held
 * @property {Change[]} undo
 * @property {Change[]} redo
 * @property {number} nextId
 * @property {Map<number, Use>} uses By column.
 * @property {Set<number>} idle The rows that make no card.
 * @property {Diagnostic[]} faults Of the last render.
 * @property {Map<string, Diagnostic>} marks Those faults, by cell.
 * @property {import("./arrangement.js").Arrangement} arrangement
 * @property {Map<number, number>} widths
 * @property {import("./selection.js").Selection} selection
 * @property {Editing | null} editing
 * @property {Search | null} search
 * @property {string} note What the last command did, or could not do.
 */

const MOST_UNDONE = 200;
const WIDTH = { least: 88, most: 340, perLetter: 7.4, around: 34, sample: 300 };

/** @param {Reading} reading @returns {State} */
export function opened(reading) {
  const { sheet, nextId } = sheetOf(reading, null, 0);
  const active = { row: rowsBelowHeader(sheet)[0]?.id ?? sheet.header, column: sheet.columns[0] };
  return {
    ...described(reading, sheet),
    saved: sheet,
    queue: [],
    sheet,
    sending: null,
    failure: null,
    held: [],
    undo: [],
    redo: [],
    nextId,
    faults: [],
    marks: new Map(),
    arrangement: AS_IN_FILE,
    widths: new Map(sheet.columns.map((column) => [column, fittingWidth(sheet, column)])),
    selection: { active, corner: active, sight: null },
    editing: null,
    search: null,
    note: "",
  };
}

/** @param {Reading} about @param {Sheet} sheet */
const described = (about, sheet) => ({
  about,
  uses: new Map(about.uses.map((use, at) => [sheet.columns[at], use])),
  idle: new Set(about.idle?.map((at) => sheet.rows[at].id)),
});

/** In pixels. @param {Sheet} sheet @param {number} column */
export function fittingWidth(sheet, column) {
  const lengths = rowsBelowHeader(sheet)
    .slice(0, WIDTH.sample)
    .map(({ cells }) => cells[column]?.length ?? 0);
  const wanted = Math.max(nameOf(sheet, column).length + 1, ...lengths) * WIDTH.perLetter + WIDTH.around;
  return Math.round(Math.max(WIDTH.least, Math.min(wanted, WIDTH.most)));
}

/** What a designer calls a row. @param {Sheet} sheet @param {number} row */
function cardName(sheet, row) {
  const named = sheet.columns.find((column) => /^\$?(name|title)$/i.test(nameOf(sheet, column)));
  const texts = sheet.columns.map((column) => textAt(sheet, { row, column }));
  const name = named === undefined ? "" : textAt(sheet, { row, column: named });
  return row === sheet.header ? "Header" : name || texts.find((text) => /\p{L}/u.test(text)) || "A new row";
}

/** Such as `Fox: Rules`. @param {Sheet} sheet @param {Place} place */
export const describe = (sheet, { row, column }) =>
  [cardName(sheet, row), nameOf(sheet, column)].filter(Boolean).join(": ");

/** @param {State} state @param {Place} place */
export const heldAt = (state, { row, column }) => state.held.find((one) => one.row === row && one.column === column);

/** Whether anything would be lost by leaving. @param {State} state */
export const hasUnsaved = ({ queue, held, editing }) =>
  queue.length > 0 || held.length > 0 || (editing !== null && editing.text !== editing.from);

/** Holds what a change could not do. `seen` has the cards' names. @param {State} state @param {Applied} applied @param {Sheet} seen @returns {State} */
function holding(state, { sheet, done, clashes, lost, spared }, seen) {
  /** @param {Held["why"]} why @returns {(write: Place & {to: string}) => Held} */
  const hold = (why) => (write) => {
    const label = state.editing && keyOf(state.editing) === keyOf(write) ? state.editing.label : describe(seen, write);
    return { row: write.row, column: write.column, text: write.to, label, why };
  };
  const all = [...state.held, ...clashes.map(hold("clash")), ...lost.map(hold("gone"))];
  const names = spared.map(([axis, id]) => (axis === "rows" ? cardName(sheet, id) : nameOf(sheet, id)));
  return {
    ...state,
    sheet,
    queue: done.length ? [...state.queue, done] : state.queue,
    held: [...new Map(all.map((one) => [keyOf(one), one])).values()],
    note: names.length ? `Not removed, as somebody else has changed it meanwhile: ${names.join(", ")}.` : state.note,
  };
}

/** Makes a change, which cannot be undone by itself. @param {State} state @param {Change} change @returns {State} */
function perform(state, change) {
  const writes = writesOf(change);
  const touched = new Set(writes.map(keyOf));
  const [rows, columns] = [new Set(writes.map(({ row }) => row)), new Set(writes.map(({ column }) => column))];
  const applied = apply(state.sheet, change);
  const left = state.held.filter((one) => !touched.has(keyOf(one)) && (one.why === "gone" || has(applied.sheet, one)));
  // What was refused may be fine now, as when two cards swap their ids.
  const again = left.filter(({ why, row, column }) => why === "refused" && (rows.has(row) || columns.has(column)));
  const cells = again.map(({ row, column, text }) => ({ row, column, from: "", to: text }));
  const retried = new Set(again);
  const next = holding({ ...state, note: "", held: left.filter((one) => !retried.has(one)) }, applied, state.sheet);
  return keepingSelection(state, holding(next, apply(next.sheet, [{ op: "write", cells }], "forced"), next.sheet));
}

/** Makes a change of the user's. @param {State} state @param {Change} change @returns {State} */
export function changed(state, change) {
  if (!state.about.hash) return { ...state, note: "This sheet cannot be changed here." };
  const next = perform(state, change);
  if (next.queue === state.queue) return next;
  return {
    ...next,
    undo: [...state.undo.slice(1 - MOST_UNDONE), inverse(next.queue[state.queue.length] ?? [])],
    redo: [],
  };
}

/** @param {State} state @param {"undo" | "redo"} from @returns {State} */
export function travel(state, from) {
  const change = state[from].at(-1);
  if (!change) return state;
  const to = from === "undo" ? "redo" : "undo";
  const next = { ...perform(state, change), [from]: state[from].slice(0, -1), [to]: [...state[to], inverse(change)] };
  const seen = writesOf(change).filter((place) => !spotOf(next, place).includes(-1));
  const [first, last] = [seen[0], seen[seen.length - 1]].map((one) => one && { row: one.row, column: one.column });
  return first ? select(next, first, last) : next;
}

/** @param {State} state @param {Held[]} some @returns {State} */
export const discard = (state, some) => ({ ...state, held: state.held.filter((one) => !some.includes(one)) });

/** Gives up all that is not saved. @param {State} state @returns {State} */
export const discardAll = (state) =>
  keepingSelection(state, { ...state, sheet: state.saved, queue: [], sending: null, held: [], undo: [], redo: [] });

/** With the queue on its way, unless it comes to nothing. @param {State} state @returns {State} */
export function sending(state) {
  if (state.sending || !state.queue.length) return state;
  const { saved, sheet, about, queue } = state;
  const change = difference(saved, sheet);
  if (!change) return { ...state, saved: sheet, queue: [], failure: null };
  const request = { file: about.file, hash: about.hash, is_turned: about.is_turned, ...change };
  return { ...state, sending: { count: queue.length, sheet, request } };
}

/** No answer came, so it may have been saved. The same is sent again, and the server looks. @param {State} state @param {Diagnostic} failure @returns {State} */
export const failed = ({ sending, ...state }, failure) => ({
  ...state,
  failure,
  sending: sending && { ...sending, request: { ...sending.request, is_repeated: true } },
});

/** @param {State} state @param {Sheet} saved @param {Change[]} queue @param {"checked" | "forced"} mode */
function replayed(state, saved, queue, mode) {
  /** @type {State} */
  let next = { ...state, saved, sheet: saved, queue: [], sending: null };
  for (const change of queue) next = holding(next, apply(next.sheet, change, mode), state.sheet);
  // A cell that is being edited has been seen as this page has just made it.
  if (next.editing && mode === "forced" && next.editing.from === textAt(state.sheet, next.editing))
    next.editing = { ...next.editing, from: textAt(next.sheet, next.editing) };
  next.held = next.held.map((one) => (has(next.sheet, one) ? one : { ...one, why: "gone" }));
  return keepingSelection(state, next);
}

/**
 * @typedef {{outcome: "saved", hash: string, also: [number, number, string][]}
 *   | {outcome: "refused", refusals: {at: [number, number] | null, fault: Diagnostic}[]}
 *   | {outcome: "outdated"}} Answer
 */

/** @param {State} state @param {Answer} answer @returns {State} */
export function answered(state, answer) {
  if (!state.sending || answer.outcome === "outdated") return { ...state, sending: null };
  const { count, sheet } = state.sending;
  const later = state.queue.slice(count);
  /** @param {number} down @param {number} across */
  const place = (down, across) => ({ row: sheet.rows[down].id, column: sheet.columns[across] });
  if (answer.outcome === "saved") {
    const also = answer.also.map(([down, across, to]) => ({ ...place(down, across), to }));
    const about = { ...state.about, hash: answer.hash };
    return replayed({ ...state, about, failure: null }, written(sheet, also), later, "forced");
  }
  const cells = answer.refusals.flatMap(({ at, fault }) => (at ? [{ ...place(...at), fault }] : []));
  if (!cells.length) return { ...state, sending: null, failure: answer.refusals[0].fault };
  const refused = new Set(cells.map(keyOf));
  const retyped = new Set(later.flatMap(writesOf).map(keyOf));
  const sent = state.queue.slice(0, count).map((change) => without(change, (cell) => refused.has(keyOf(cell))));
  const next = replayed({ ...state, failure: null }, state.saved, [...sent, ...later], "forced");
  /** @type {Held[]} */
  const held = cells
    .filter((cell) => !retyped.has(keyOf(cell)) && has(next.sheet, cell))
    .map((cell) => ({ ...cell, text: textAt(sheet, cell), label: describe(next.sheet, cell), why: "refused" }));
  return { ...next, held: [...next.held, ...held] };
}

/** Puts the unsaved changes on top of the sheet as the server has it now. @param {State} state @param {Reading} reading @returns {State} */
export function received(state, reading) {
  const isAnother = reading.file !== state.about.file || reading.is_turned !== state.about.is_turned;
  const { sheet, nextId } = sheetOf(reading, isAnother ? null : state.saved, state.nextId);
  // A blank row or column that is being filled here comes back, if somebody else has filled or removed it.
  const places = [...state.queue.flatMap(writesOf), ...state.held, ...(state.editing ? [state.editing] : [])];
  const revived = /** @type {Axis[]} */ (isAnother ? [] : ["rows", "columns"]).map((axis) => {
    const ids = [...new Set(places.map(({ row, column }) => (axis === "rows" ? row : column)))];
    const isTaken = (/** @type {number} */ id) =>
      id !== SPARE && indexOf(sheet, axis, id) < 0 && indexOf(state.saved, axis, id) >= 0;
    const blanks = ids.filter((id) => isTaken(id) && isBlank(cellsOf(state.saved, axis, id)));
    const lines = slotsIn(idsOf(state.saved, axis), blanks).map((slot) => ({ ...slot, cells: {} }));
    return { op: /** @type {const} */ ("add"), axis, lines };
  });
  const widths = new Map(state.widths);
  for (const column of sheet.columns) widths.set(column, widths.get(column) ?? fittingWidth(sheet, column));
  const next = { ...state, ...described(reading, sheet), nextId, widths, failure: null };
  return replayed(next, sheet, [revived, ...state.queue], "checked");
}

/** @param {State} state @param {Diagnostic} fault */
export const isHere = ({ about }, fault) => fault.file === about.file && (fault.tab ?? null) === about.tab;

/** @param {State} state @param {Diagnostic[]} faults Of a render of `saved`. @returns {State} */
export function withFaults(state, faults) {
  const marks = new Map();
  for (const fault of faults.filter((one) => isHere(state, one))) {
    const place = placeOf(state, fault.cell ?? "");
    if (place && marks.get(keyOf(place))?.severity !== "error") marks.set(keyOf(place), fault);
  }
  return { ...state, faults, marks };
}
