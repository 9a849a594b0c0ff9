// From the server's cells to a sheet. Rows and columns that are recognised keep their ids.

import { NO_HEADER, cellsOf, idsOf, isBlank } from "./sheet.js";

/** @import { Axis, Sheet } from "./sheet.js" */

/** @typedef {{decks: string[], is_key: boolean, art: [before: string, after: string] | null}} Use */

/**
 * @typedef {object} Reading
 * @property {string | null} deck
 * @property {string} file
 * @property {string | null} tab
 * @property {string | null} source
 * @property {string | null} hash
 * @property {string[]} tabs
 * @property {boolean} is_turned
 * @property {number | null} header
 * @property {number} width
 * @property {string[][]} rows
 * @property {Use[]} uses
 * @property {number[] | null} idle
 * @property {number | null} total
 * @property {Record<Axis, [was: number, is: number][]> | null} pairs Null if everything is where it was.
 */

/**
 * Blank ones cannot be recognised, and any will do for another: each takes the next that follows the same neighbour.
 * @param {number[]} old @param {(number | undefined)[]} ids Filled in. @param {(id: number) => boolean} wasBlank @param {(at: number) => boolean} isBlankNow
 */
function pairBlanks(old, ids, wasBlank, isBlankNow) {
  const found = new Map(ids.map((id, at) => [id, at]));
  let at = 0;
  for (const id of old) {
    if (found.has(id)) at = (found.get(id) ?? 0) + 1;
    else if (wasBlank(id)) {
      while (at < ids.length && ids[at] === undefined && !isBlankNow(at)) at++;
      if (at < ids.length && ids[at] === undefined) ids[at++] = id;
    }
  }
}

/** @param {Reading} reading @param {Sheet | null} old @param {number} nextId */
export function sheetOf(reading, old, nextId) {
  /** @param {Axis} axis @param {number} count @param {(at: number) => boolean} isBlankNow */
  function ids(axis, count, isBlankNow) {
    const before = old ? idsOf(old, axis) : [];
    /** @type {(number | undefined)[]} */
    const known = Array.from({ length: count }, (_, at) => (reading.pairs ? undefined : before[at]));
    if (old && reading.pairs) {
      for (const [was, is] of reading.pairs[axis]) known[is] = before[was];
      pairBlanks(before, known, (id) => isBlank(cellsOf(old, axis, id)), isBlankNow);
    }
    return known.map((id) => id ?? nextId++);
  }
  const columns = ids("columns", reading.width, (at) => reading.rows.every((texts) => !texts[at]));
  const rows = ids("rows", reading.rows.length, (at) => !reading.rows[at].length).map((id, at) => {
    /** @type {import("./sheet.js").Cells} */
    const cells = {};
    reading.rows[at].forEach((text, across) => text && (cells[columns[across]] = text));
    return { id, cells };
  });
  // While the deck has an error, the server cannot tell which row is the total.
  const total = rows[reading.total ?? -1]?.id ?? (reading.idle ? null : (old?.total ?? null));
  return { sheet: { rows, columns, header: rows[reading.header ?? -1]?.id ?? NO_HEADER, total }, nextId };
}
