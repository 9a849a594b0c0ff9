// The mouse and the finger: selecting, moving rows and columns by their numbers and letters, and resizing.

import { h } from "../lib/dom.js";
import { endEdit } from "./cells.js";
import { canMove, moveTo } from "./lines.js";
import { SIZE, columnAt, edgesOf, topOf } from "./measure.js";
import { extend, isWhole, placeAt, select, selectAll, selectLines, selected } from "./selection.js";
import { keyOf } from "./sheet.js";
import { fittingWidth } from "./state.js";

/** @import { Actions } from "./actions.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Store } from "./main.js" */
/** @import { Axis, Place } from "./sheet.js" */
/** @import { State } from "./state.js" */

const LEAST_WIDTH = 40;
const DRAG_PIXELS = 4;

/** @param {Axis} axis @param {Place} place */
const lineOf = (axis, place) => (axis === "rows" ? place.row : place.column);

/** @param {State} state @param {number} column @param {number} width @returns {State} */
const resized = (state, column, width) => ({
  ...state,
  widths: new Map(state.widths).set(column, Math.max(LEAST_WIDTH, width)),
});

/** @param {Store} store @param {Grid} grid @param {Actions} actions @param {(axis: Axis | null, x: number, y: number) => void} openMenu */
export function listenToPointer(store, grid, actions, openMenu) {
  const { element, canvas } = grid;
  const slot = h("div", { class: "slot", hidden: true });
  canvas.append(slot);

  /** @param {MouseEvent} event */
  function pointOf({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {MouseEvent} event */
  function placeUnder(event) {
    const { x, y } = pointOf(event);
    return placeAt(store.state, Math.floor((y - SIZE.strip) / SIZE.row), columnAt(store.state, x));
  }

  /** Null for what lies over the grid, and for its scroll bars. @param {MouseEvent} event */
  function hit(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target !== canvas && !grid.table.contains(target)) return null;
    const idIn = (/** @type {string} */ selector) =>
      /** @type {HTMLElement | null} */ (target.closest(selector))?.dataset.id;
    const { row, column } = placeUnder(event);
    /** @type {Axis | null} */
    const axis = target.closest(".heading") ? "columns" : target.closest(".line .number") ? "rows" : null;
    return { target, axis, place: { row: Number(idIn(".line") ?? row), column: Number(idIn(".heading") ?? column) } };
  }

  /** Follows the mouse until it is let go, and scrolls while it is outside. @param {MouseEvent} start @param {(event: MouseEvent) => void} moved @param {(hasMoved: boolean) => void} [ended] */
  function drag(start, moved, ended) {
    const listening = new AbortController();
    const { signal } = listening;
    /** @type {MouseEvent | null} */
    let last = null;
    const scroll = () => {
      if (signal.aborted) return;
      const { left, top, right, bottom } = element.getBoundingClientRect();
      /** @param {number} at @param {number} low @param {number} high */
      const beyond = (at, low, high) => (Math.min(0, at - low) + Math.max(0, at - high)) / 2;
      const [x, y] = last ? [beyond(last.clientX, left, right), beyond(last.clientY, top, bottom)] : [0, 0];
      if (last && (x || y)) {
        element.scrollBy(x, y);
        moved(last);
      }
      requestAnimationFrame(scroll);
    };
    const onMove = (/** @type {MouseEvent} */ event) => {
      if (last || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG_PIXELS)
        moved((last = event));
    };
    addEventListener("mousemove", onMove, { signal });
    addEventListener("mouseup", () => (listening.abort(), ended?.(last !== null)), { signal });
    scroll();
  }

  /** @param {MouseEvent} start @param {Axis} axis @param {number} id */
  function dragLines(start, axis, id) {
    let gap = 0;
    const moved = (/** @type {MouseEvent} */ event) => {
      const { x, y } = pointOf(event);
      const edges = edgesOf(store.state);
      const across = columnAt(store.state, x);
      const down = Math.max(0, Math.min(Math.round((y - SIZE.strip) / SIZE.row), store.state.sheet.rows.length));
      gap = axis === "rows" ? down : across + Number(x > (edges[across] + edges[across + 1]) / 2);
      Object.assign(slot, { hidden: false, className: `slot ${axis}` });
      Object.assign(
        slot.style,
        axis === "rows" ? { left: 0, top: `${topOf(gap)}px` } : { top: 0, left: `${edges[gap]}px` },
      );
    };
    drag(start, moved, (hasMoved) => {
      slot.hidden = true;
      store.update((state) => (hasMoved ? moveTo(state, axis, gap) : selectLines(state, axis, id, id)));
    });
  }

  /** @param {MouseEvent} event @param {Axis} axis @param {number} id */
  function pressLine(event, axis, id) {
    const { state } = store;
    const isHeld = isWhole(state, axis) && selected(state, axis).includes(id) && !event.shiftKey;
    if (isHeld && state.about.hash && canMove(state, axis)) return dragLines(event, axis, id);
    const from = event.shiftKey ? lineOf(axis, state.selection.active) : id;
    store.update((now) => selectLines(now, axis, from, id));
    drag(event, (moved) => store.update((now) => selectLines(now, axis, from, lineOf(axis, placeUnder(moved)))));
  }

  /** @param {MouseEvent} event @param {Place} place @param {boolean} hadFocus */
  function pressCell(event, place, hadFocus) {
    const { active, corner } = store.state.selection;
    const isAgain = hadFocus && !event.shiftKey && [active, corner].every((one) => keyOf(one) === keyOf(place));
    store.update((state) => (event.shiftKey ? extend : select)(state, place));
    const moved = (/** @type {MouseEvent} */ to) =>
      store.update((state) => ({ ...state, selection: { ...state.selection, corner: placeUnder(to), sight: null } }));
    // A finger has no double click, so it taps the active cell.
    const isTap = matchMedia("(pointer: coarse)").matches && isAgain && store.state.about.hash;
    drag(event, moved, (hasMoved) => !hasMoved && (isTap || (isAgain && event.detail > 1)) && actions.edit.run());
  }

  element.addEventListener("mousedown", (event) => {
    const found = hit(event);
    if (!found) return;
    const { target, axis, place } = found;
    const hadFocus = document.activeElement === grid.table;
    event.preventDefault();
    store.update(endEdit);
    grid.focus();
    if (event.button !== 0 || target.closest(".opener")) return;
    if (target.matches(".resizer")) {
      const { column } = place;
      if (event.detail > 1) return store.update((state) => resized(state, column, fittingWidth(state.sheet, column)));
      const width = (target.parentElement?.offsetWidth ?? 0) - event.clientX;
      drag(event, ({ clientX }) => store.update((state) => resized(state, column, width + clientX)));
    } else if (target.matches(".corner")) store.update(selectAll);
    else if (axis) pressLine(event, axis, lineOf(axis, place));
    else pressCell(event, place, hadFocus);
  });

  /** What the menu is opened on is selected, unless it is a part of the selection. @param {MouseEvent} event */
  function menu(event) {
    const found = hit(event);
    if (!found) return;
    event.preventDefault();
    const { axis, place } = found;
    const isIn = (/** @type {Axis} */ one) => selected(store.state, one).includes(lineOf(one, place));
    if (axis && !(isIn(axis) && isWhole(store.state, axis)))
      store.update((state) => selectLines(state, axis, lineOf(axis, place), lineOf(axis, place)));
    if (!axis && !(isIn("rows") && isIn("columns"))) store.update((state) => select(state, place));
    openMenu(axis, event.clientX, event.clientY);
  }
  element.addEventListener("contextmenu", menu);
  element.addEventListener("click", (event) => /** @type {Element} */ (event.target).closest(".opener") && menu(event));
}
