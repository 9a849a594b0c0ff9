// Sorting and filtering, which change only what is shown. Both are worked out when they are asked for, as in a
// spreadsheet, so a row does not jump away or vanish while it is being edited.

import { indexOf, remembered } from "./sheet.js";

/** @import { Row, Sheet } from "./sheet.js" */

/** @typedef {{column: number, direction: "ascending" | "descending"}} Sort */
/** @typedef {{sort: Sort | null, search: string, unwanted: Map<number, Set<string>>}} Wishes `unwanted` has texts by column. */
/** @typedef {Wishes & {ranks: Map<number, number>, hidden: Set<number>}} Arrangement */

/** @type {Arrangement} */
export const AS_IN_FILE = { sort: null, search: "", unwanted: new Map(), ranks: new Map(), hidden: new Set() };

const NUMBER = /^[-+−]?\d+([.,]\d+)?$/;
const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

/** Numbers come before words. @param {string} one @param {string} other */
export function compare(one, other) {
  const [a, b] = [one, other].map((text) =>
    NUMBER.test(text) ? Number(text.replace(",", ".").replace("−", "-")) : null,
  );
  if (a !== null && b !== null) return a - b;
  return Number(a === null) - Number(b === null) || collator.compare(one, other);
}

/** @param {Sheet} sheet */
export const rowsBelowHeader = (sheet) => sheet.rows.slice(indexOf(sheet, "rows", sheet.header) + 1);

/** @param {Wishes} wishes */
export const isArranged = ({ sort, search, unwanted }) => Boolean(sort || search || unwanted.size);

/** @param {Sheet} sheet @param {Wishes} wishes @returns {Arrangement} */
export function arrange(sheet, { sort, search, unwanted: all }) {
  const unwanted = new Map([...all].filter(([column]) => sheet.columns.includes(column)));
  const rows = rowsBelowHeader(sheet);
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const isShown = (/** @type {Row} */ { cells }) => {
    const whole = words.length
      ? sheet.columns
          .map((column) => cells[column])
          .join("\n")
          .toLowerCase()
      : "";
    const isWanted = [...unwanted].every(([column, texts]) => !texts.has(cells[column] ?? ""));
    return isWanted && words.every((word) => whole.includes(word));
  };
  const hidden = new Set(rows.filter((row) => !isShown(row)).map(({ id }) => id));
  if (!sort) return { sort, search, unwanted, hidden, ranks: new Map() };

  const sign = sort.direction === "ascending" ? 1 : -1;
  const texts = rows.filter(({ id }) => id !== sheet.total).map(({ id, cells }) => ({ id, text: cells[sort.column] }));
  // Blanks are last either way.
  texts.sort((a, b) => (a.text && b.text ? sign * compare(a.text, b.text) : Number(!a.text) - Number(!b.text)));
  return { sort, search, unwanted, hidden, ranks: new Map(texts.map(({ id }, rank) => [id, rank])) };
}

const shownOf = remembered((/** @type {Arrangement} */ { ranks, hidden, sort }) =>
  remembered((/** @type {Sheet} */ sheet) => {
    const top = sheet.rows.slice(0, indexOf(sheet, "rows", sheet.header) + 1);
    const rows = rowsBelowHeader(sheet).filter(({ id }) => !hidden.has(id));
    const rank = (/** @type {Row} */ { id }) => ranks.get(id) ?? Number.MAX_SAFE_INTEGER;
    if (sort) rows.sort((one, other) => rank(one) - rank(other));
    return [...top, ...rows].map(({ id }) => id);
  }),
);

/** The ids of the rows from top to bottom. Those that came after the sorting are last. @param {Sheet} sheet @param {Arrangement} arrangement */
export const shownRows = (sheet, arrangement) => shownOf(arrangement)(sheet);

/** Keeps new rows beside the one that they were added at. @param {Arrangement} arrangement @param {number[]} ids @param {number} neighbour */
export function rankedWith(arrangement, ids, neighbour) {
  const rank = arrangement.ranks.get(neighbour);
  if (rank === undefined) return arrangement;
  return {
    ...arrangement,
    ranks: new Map([...arrangement.ranks, ...ids.map((id) => /** @type {const} */ ([id, rank]))]),
  };
}

/** Each text of a column, with how many rows have it. @param {Sheet} sheet @param {number} column */
export function valuesIn(sheet, column) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { cells } of rowsBelowHeader(sheet))
    counts.set(cells[column] ?? "", (counts.get(cells[column] ?? "") ?? 0) + 1);
  return [...counts].sort(([one], [other]) => compare(one, other));
}
