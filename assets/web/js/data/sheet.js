// A sheet whose rows and columns have ids, and the changes that can be made to it. A change names cells by those ids
// and never by address, so it means the same after rows have been sorted, added or moved, here or by somebody else.

/** @typedef {Record<number, string>} Cells By the id of the column, or in a column by that of the row. */
/** @typedef {{id: number, cells: Cells}} Row */
/** @typedef {{rows: Row[], columns: number[], header: number, total: number | null}} Sheet */
/** @typedef {{row: number, column: number}} Place */
/** @typedef {"rows" | "columns"} Axis */
/** @typedef {Place & {from: string, to: string}} Write */
/** @typedef {{id: number, after: number | null, at: number}} Slot `at` counts only if `after` is gone. */
/** @typedef {Slot & {cells: Cells}} Line */
/**
 * @typedef {{op: "write", cells: Write[]}
 *   | {op: "add" | "remove", axis: Axis, lines: Line[]}
 *   | {op: "move", axis: Axis, to: Slot[], from: Slot[]}} Step
 */
/** @typedef {Step[]} Change */
/** @typedef {{sheet: Sheet, done: Change, clashes: Write[], lost: Write[], spared: [Axis, number][]}} Applied */

/** The `header` of a sheet that has none. No row has this id. */
export const NO_HEADER = -2;

/** @template {object} K @template V @param {(key: K) => V} make @returns {(key: K) => V} */
export function remembered(make) {
  const known = new WeakMap();
  return (key) => known.get(key) ?? known.set(key, make(key)).get(key);
}

const rowIds = remembered((/** @type {Row[]} */ rows) => rows.map(({ id }) => id));
export const positions = remembered((/** @type {number[]} */ ids) => new Map(ids.map((id, at) => [id, at])));

/** @param {Sheet} sheet @param {Axis} axis */
export const idsOf = (sheet, axis) => (axis === "rows" ? rowIds(sheet.rows) : sheet.columns);

/** -1 if it is not there. @param {Sheet} sheet @param {Axis} axis @param {number | null} id */
export const indexOf = (sheet, axis, id) => positions(idsOf(sheet, axis)).get(id ?? NaN) ?? -1;

/** @param {Sheet} sheet @param {Place} place */
export const has = (sheet, { row, column }) =>
  indexOf(sheet, "rows", row) >= 0 && indexOf(sheet, "columns", column) >= 0;

/** @param {Sheet} sheet @param {Place} place */
export const textAt = (sheet, { row, column }) => sheet.rows[indexOf(sheet, "rows", row)]?.cells[column] ?? "";

/** @param {Sheet} sheet @param {number} column */
export const nameOf = (sheet, column) => textAt(sheet, { row: sheet.header, column });

/** @param {Place} place */
export const keyOf = ({ row, column }) => `${row} ${column}`;

/** @param {Cells} cells */
export const isBlank = (cells) => !Object.values(cells).some(Boolean);

/** @param {Sheet} sheet @param {Axis} axis @param {number} id @returns {Cells} */
export function cellsOf(sheet, axis, id) {
  if (axis === "rows") return sheet.rows[indexOf(sheet, axis, id)]?.cells ?? {};
  return Object.fromEntries(sheet.rows.filter(({ cells }) => cells[id]).map((row) => [row.id, row.cells[id]]));
}

/** Where these are in `ids`. @param {number[]} ids @param {number[]} some @returns {Slot[]} */
export function slotsIn(ids, some) {
  const places = some.map((id) => positions(ids).get(id) ?? 0).sort((one, other) => one - other);
  return places.map((at) => ({ id: ids[at], after: ids[at - 1] ?? null, at }));
}

/** @param {number[]} ids @param {Slot[]} slots */
function placed(ids, slots) {
  const coming = new Set(slots.map(({ id }) => id));
  const staying = ids.filter((id) => !coming.has(id));
  /** @type {Map<number | null, number[]>} */
  const runs = new Map();
  /** @type {Map<number | null, number[]>} */
  const runOf = new Map();
  for (const { id, after, at } of slots) {
    const isKnown = after === null || positions(staying).has(after);
    const anchor = isKnown ? after : (staying[Math.min(at, staying.length) - 1] ?? null);
    const run = runOf.get(after) ?? runs.get(anchor) ?? [];
    if (!run.length) runs.set(anchor, run);
    run.push(id);
    runOf.set(id, run);
  }
  return [...(runs.get(null) ?? []), ...staying.flatMap((id) => [id, ...(runs.get(id) ?? [])])];
}

/** @param {Sheet} sheet @param {Axis} axis @param {number[]} ids @returns {Sheet} */
function ordered(sheet, axis, ids) {
  if (axis === "columns") return { ...sheet, columns: ids };
  return { ...sheet, rows: ids.map((id) => sheet.rows[indexOf(sheet, axis, id)] ?? { id, cells: {} }) };
}

/** @param {Sheet} sheet @param {(Place & {to: string})[]} writes @returns {Sheet} */
export function written(sheet, writes) {
  if (!writes.length) return sheet;
  const rows = [...sheet.rows];
  for (const { row, column, to } of writes.filter((write) => has(sheet, write))) {
    const at = indexOf(sheet, "rows", row);
    if (rows[at] === sheet.rows[at]) rows[at] = { id: row, cells: { ...rows[at].cells } };
    rows[at].cells[column] = to;
  }
  return { ...sheet, rows };
}

/** The cells of a row or column, with their places. @param {Axis} axis @param {Line} line */
export const placesIn = (axis, { id, cells }) =>
  Object.entries(cells).map(([other, to]) =>
    axis === "rows" ? { row: id, column: Number(other), to } : { row: Number(other), column: id, to },
  );

/** @param {Applied} applied @param {Step} step @param {"checked" | "forced"} mode */
function take(applied, step, mode) {
  const { sheet, done } = applied;
  if (step.op === "write") {
    const cells = [];
    for (const write of step.cells) {
      const now = textAt(sheet, write);
      if (!has(sheet, write)) {
        if (write.to) applied.lost.push(write);
      } else if (now === write.to) continue;
      else if (now === write.from || mode === "forced") cells.push({ ...write, from: now });
      else applied.clashes.push(write);
    }
    if (cells.length) done.push({ op: "write", cells });
    return written(sheet, cells);
  }
  const { axis } = step;
  const ids = idsOf(sheet, axis);
  const isThere = (/** @type {Slot} */ { id }) => positions(ids).has(id);
  if (step.op === "move") {
    done.push(step);
    return ordered(sheet, axis, placed(ids, step.to.filter(isThere)));
  }
  if (step.op === "add") {
    const lines = step.lines.filter((line) => !isThere(line));
    if (lines.length) done.push({ ...step, lines });
    const cells = lines.flatMap((line) => placesIn(axis, line));
    return written(ordered(sheet, axis, placed(ids, lines)), cells);
  }
  const lines = [];
  for (const line of step.lines.filter(isThere)) {
    const now = placesIn(axis, { ...line, cells: cellsOf(sheet, axis, line.id) }).filter((cell) => has(sheet, cell));
    const isAsSeen = now.every(({ row, column, to }) => !to || to === line.cells[axis === "rows" ? column : row]);
    if (isAsSeen || mode === "forced") lines.push(line);
    else applied.spared.push([axis, line.id]);
  }
  if (lines.length) done.push({ ...step, lines });
  const going = new Set(lines.map(({ id }) => id));
  const staying = ids.filter((id) => !going.has(id));
  return ordered(sheet, axis, staying);
}

/** A total is known by being last, so it goes below whatever card has come below it. @param {Sheet} before @param {Sheet} sheet */
function withTotalLast(before, sheet) {
  const { total } = sheet;
  if (total === null || indexOf(sheet, "rows", total) < 0) return sheet;
  const below = (/** @type {Sheet} */ one) =>
    one.rows.slice(indexOf(one, "rows", total) + 1).filter(({ cells }) => !isBlank(cells));
  const known = new Set(below(before).map(({ id }) => id));
  const last = below(sheet).findLast(({ id }) => !known.has(id));
  return last ? ordered(sheet, "rows", placed(idsOf(sheet, "rows"), [{ id: total, after: last.id, at: 0 }])) : sheet;
}

/**
 * Unless it is forced, it writes over no text and removes none that its maker had not seen.
 * @param {Sheet} sheet @param {Change} change @param {"checked" | "forced"} [mode]
 */
export function apply(sheet, change, mode = "checked") {
  /** @type {Applied} */
  const applied = { sheet, done: [], clashes: [], lost: [], spared: [] };
  for (const step of change) applied.sheet = take(applied, step, mode);
  return { ...applied, sheet: withTotalLast(sheet, applied.sheet) };
}

/** @param {Change} change @returns {Change} */
export const inverse = (change) =>
  change.toReversed().map((step) => {
    if (step.op === "move") return { ...step, to: step.from, from: step.to };
    if (step.op !== "write") return { ...step, op: step.op === "add" ? "remove" : "add" };
    return { ...step, cells: step.cells.map((write) => ({ ...write, from: write.to, to: write.from })) };
  });

/** Every cell that a change gives a text, or clears. @param {Change} change */
export const writesOf = (change) =>
  change.flatMap((step) => {
    if (step.op === "write") return step.cells;
    return step.op === "add" ? step.lines.flatMap((line) => placesIn(step.axis, line)) : [];
  });

/** @param {Change} change @param {(place: Place) => boolean} isDropped @returns {Change} */
export const without = (change, isDropped) =>
  change.map((step) => {
    if (step.op === "write") return { ...step, cells: step.cells.filter((write) => !isDropped(write)) };
    if (step.op !== "add") return step;
    const kept = (/** @type {Line} */ line) =>
      placesIn(step.axis, line)
        .filter((cell) => !isDropped(cell))
        .map(({ row, column, to }) => [step.axis === "rows" ? column : row, to]);
    return { ...step, lines: step.lines.map((line) => ({ ...line, cells: Object.fromEntries(kept(line)) })) };
  });

/** What the server must do to `saved` to make it `sheet`. Null if they are the same. @param {Sheet} saved @param {Sheet} sheet */
export function difference(saved, sheet) {
  const [rows, columns] = /** @type {Axis[]} */ (["rows", "columns"]).map((axis) =>
    idsOf(sheet, axis).map((id) => positions(idsOf(saved, axis)).get(id) ?? null),
  );
  /** @type {[number, number, string][]} */
  const cells = [];
  for (const [at, row] of sheet.rows.entries()) {
    const old = saved.rows[rows[at] ?? -1];
    for (const [across, column] of sheet.columns.entries()) {
      const before = columns[across] === null ? "" : (old?.cells[column] ?? "");
      if ((row.cells[column] ?? "") !== before) cells.push([at, across, row.cells[column] ?? ""]);
    }
  }
  /** @param {(number | null)[]} order @param {unknown[]} old */
  const isKept = (order, old) => order.length === old.length && order.every((from, at) => from === at);
  if (!cells.length && isKept(rows, saved.rows) && isKept(columns, saved.columns)) return null;
  const total = indexOf(sheet, "rows", sheet.total);
  return { rows, columns, cells, total: total < 0 ? null : total };
}
