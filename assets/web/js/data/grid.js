// Draws the cells that are in sight. The focus stays on the grid, which names its active cell, as cells come and go.

import { h } from "../lib/dom.js";
import { icon } from "../lib/ui.js";
import { isFound } from "./find.js";
import { SIZE, columnAt, edgesOf, topOf } from "./measure.js";
import { SPARE, addressOf, bounds, labelOf, shown, spotOf } from "./selection.js";
import { keyOf, textAt } from "./sheet.js";

/** @import { Place } from "./sheet.js" */
/** @import { Held, State } from "./state.js" */

const ROWS_BEYOND = 6;
const PIXELS_BEYOND = 900;
const LETTERS_DRAWN = 300;
const NUMBER = /^[-+−]?[\d.,]+%?$/;

/** Touches only what differs. @param {Element} element @param {Record<string, string | number | false | undefined>} attributes */
function patch(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/** @param {Node} element @param {string} text */
const setText = (element, text) => element.textContent === text || (element.textContent = text);

/** @param {Record<string, unknown>} flags */
const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

/**
 * Gives `parent` a child for each id, after its first `fixed`. One that is there stays, as it may be being clicked.
 * @param {HTMLElement} parent @param {number} fixed @param {number[]} ids @param {() => HTMLElement} make
 */
function childrenFor(parent, fixed, ids, make) {
  const old = /** @type {HTMLElement[]} */ ([...parent.children].slice(fixed));
  const byId = new Map(old.map((child) => [Number(child.dataset.id), child]));
  const wanted = new Set(ids);
  for (const [id, child] of byId) if (!wanted.has(id)) child.remove();
  /** @type {Element | null} */
  let next = parent.children[fixed] ?? null;
  return ids.map((id) => {
    const child = byId.get(id) ?? make();
    patch(child, { "data-id": id });
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
    return child;
  });
}

/** From `first` to `last`, and the others that must be there. @param {number} first @param {number} last @param {number[]} also */
function stretch(first, last, also) {
  const all = new Set(Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at).concat(also));
  return [...all].filter((at) => at >= 0).sort((one, other) => one - other);
}

export function sheetGrid() {
  const corner = h("div", { role: "columnheader", class: "number corner", "aria-label": "Row", "aria-colindex": 1 });
  const strip = h("div", { role: "row", class: "strip", "aria-rowindex": 1 }, corner);
  const table = h("div", { role: "grid", tabindex: 0, "aria-label": "Cells", "aria-multiselectable": "true" }, strip);
  const canvas = h("div", "canvas", table);
  const element = h("div", "sheet", canvas);
  for (const [name, pixels] of Object.entries(SIZE)) element.style.setProperty(`--${name}`, `${pixels}px`);
  /** @type {Place | null} */
  let revealed = null;

  const makeRow = () => h("div", { role: "row" }, h("div", { role: "rowheader", class: "number", "aria-colindex": 1 }));
  const makeHeading = () =>
    h("div", { role: "columnheader" }, h("span"), h("span", "opener", icon("down")), h("span", "resizer"));

  /** @param {State} state @param {Place} place */
  function reveal(state, place) {
    const [down, across] = spotOf(state, place);
    if (down < 0 || across < 0) return;
    const header = shown(state, "rows").indexOf(state.sheet.header);
    const covered = SIZE.strip + (header >= 0 && down > header ? SIZE.row : 0);
    const [left, right] = edgesOf(state).slice(across, across + 2);
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = element;
    element.scrollTo(
      Math.min(Math.max(scrollLeft, right - clientWidth), left - SIZE.gutter),
      Math.min(Math.max(scrollTop, topOf(down + 1) - clientHeight), topOf(down) - covered),
    );
  }

  /** @param {State} state @param {HTMLElement} cell @param {Place} place @param {Held | undefined} held @param {Record<string, boolean>} flags */
  function drawCell(state, cell, place, held, flags) {
    const text = held?.text ?? textAt(state.sheet, place);
    const mark = state.marks.get(keyOf(place));
    const isUnsaved = state.failure && text !== textAt(state.saved, place);
    const severity = mark?.severity ?? "";
    patch(cell, {
      id: `cell-${place.row}-${place.column}`,
      "data-cell": addressOf(state, place),
      class: classes({
        cell: true,
        ...flags,
        held,
        pending: isUnsaved,
        [severity]: mark,
        found: isFound(state, place),
      }),
      "data-kind": NUMBER.test(text) && place.row !== state.sheet.header && "number",
      "aria-invalid": Boolean(held || severity === "error") && "true",
      "aria-description": held || isUnsaved ? "Not saved" : mark?.message,
      title: mark?.message,
    });
    setText(cell, text.slice(0, LETTERS_DRAWN).replaceAll("\n", " ↵ "));
  }

  /** @param {State} state */
  function draw(state) {
    const { sheet, selection, arrangement } = state;
    const [rows, columns, edges] = [shown(state, "rows"), shown(state, "columns"), edgesOf(state)];
    table.style.width = `${edges[columns.length]}px`;
    table.style.height = `${topOf(rows.length)}px`;
    if (selection.sight && selection.sight !== revealed) reveal(state, (revealed = selection.sight));

    const { scrollTop, scrollLeft, clientHeight, clientWidth } = element;
    const active = spotOf(state, selection.active);
    const downs = stretch(
      Math.max(0, Math.floor(scrollTop / SIZE.row) - ROWS_BEYOND),
      Math.min(rows.length - 1, Math.ceil((scrollTop + clientHeight) / SIZE.row) + ROWS_BEYOND),
      [active[0], rows.indexOf(sheet.header)],
    );
    const acrosses = stretch(
      columnAt(state, scrollLeft - PIXELS_BEYOND),
      columnAt(state, scrollLeft + clientWidth + PIXELS_BEYOND),
      [active[1]],
    );
    const columnIds = acrosses.map((across) => columns[across]);
    const { top, bottom, left, right } = bounds(state);
    const held = new Map(state.held.map((one) => [keyOf(one), one]));
    /** @param {HTMLElement} cell @param {number} across */
    const position = (cell, across) => {
      cell.style.left = `${edges[across]}px`;
      cell.style.width = `${edges[across + 1] - edges[across]}px`;
      patch(cell, { "aria-colindex": across + 2 });
    };

    childrenFor(strip, 1, columnIds, makeHeading).forEach((heading, at) => {
      const [across, column] = [acrosses[at], columnIds[at]];
      const filtered = arrangement.unwanted.has(column);
      position(heading, across);
      patch(heading, {
        class: classes({ heading: true, chosen: across >= left && across <= right, filtered, spare: column === SPARE }),
        "aria-sort": arrangement.sort?.column === column && arrangement.sort.direction,
        "aria-description": filtered && "Filtered",
      });
      setText(heading.children[0], labelOf(state, "columns", column));
    });

    const rowIds = downs.map((down) => rows[down]);
    childrenFor(table, 1, rowIds, makeRow).forEach((line, at) => {
      const [down, row] = [downs[at], rowIds[at]];
      const chosen = down >= top && down <= bottom;
      const [header, idle] = [row === sheet.header, state.idle.has(row)];
      // The header is the one row in the flow, so that it can stick.
      line.style.top = header ? "" : `${topOf(down)}px`;
      line.style.marginTop = header ? `${down * SIZE.row}px` : "";
      patch(line, {
        "aria-rowindex": down + 2,
        class: classes({ line: true, header, idle, chosen, spare: row === SPARE }),
      });
      patch(line.children[0], { title: idle && "This row makes no card" });
      setText(line.children[0], labelOf(state, "rows", row));
      childrenFor(line, 1, columnIds, () => h("div")).forEach((cell, at) => {
        const [across, place] = [acrosses[at], { row, column: columnIds[at] }];
        const isSelected = chosen && across >= left && across <= right;
        position(cell, across);
        patch(cell, {
          role: header && place.column !== SPARE ? "columnheader" : "gridcell",
          "aria-selected": String(isSelected),
        });
        drawCell(state, cell, place, held.get(keyOf(place)), { active: down === active[0] && across === active[1] });
      });
    });
    patch(table, {
      "aria-rowcount": rows.length + 1,
      "aria-colcount": columns.length + 1,
      "aria-readonly": !state.about.hash && "true",
      "aria-activedescendant": `cell-${selection.active.row}-${selection.active.column}`,
    });
  }

  return {
    element,
    table,
    /** For what lies over the cells, and scrolls with them. */
    canvas,
    draw,
    focus: () => table.focus({ preventScroll: true }),
    /** In the canvas. Null for a cell that is not shown. @param {State} state @param {Place} place */
    boxOf(state, place) {
      const [down, across] = spotOf(state, place);
      if (down < 0 || across < 0) return null;
      const [left, right] = edgesOf(state).slice(across, across + 2);
      const top =
        place.row === state.sheet.header ? Math.max(topOf(down), element.scrollTop + SIZE.strip) : topOf(down);
      return { left, top, width: right - left };
    },
  };
}

/** @typedef {ReturnType<typeof sheetGrid>} Grid */
