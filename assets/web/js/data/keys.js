// The keyboard and the clipboard.

import { beginEdit, cancelEdit, clear, copy, endEdit, paste } from "./cells.js";
import { SIZE } from "./measure.js";
import { enter, go, selectAll, selectLines, tab } from "./selection.js";

/** @import { Actions } from "./actions.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Store } from "./main.js" */
/** @import { State } from "./state.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Such as `Ctrl+Shift+Z`. Command counts as Ctrl. @param {KeyboardEvent} event */
function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  // With another alphabet, a shortcut is known by its key's place.
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^Key(.)$/.exec(code)?.[1];
  const name = letter ?? (key === " " ? "Space" : key);
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name].filter(Boolean).join("+");
}

/** AltGr comes as Ctrl and Alt. @param {KeyboardEvent} event */
const isLetter = ({ key, ctrlKey, altKey, metaKey }) =>
  ([...key].length === 1 || key === "Dead" || key === "Process") && !metaKey && (!ctrlKey || altKey);

/**
 * @param {Store} store @param {Grid} grid @param {ReturnType<typeof import("./box.js").cellBox>} box @param {Actions} actions
 */
export function listenToKeys(store, grid, box, actions) {
  /** After Escape, Tab leaves the grid. */
  let isLeaving = false;

  /** @param {KeyboardEvent} event @returns {[number, number] | undefined} */
  function stepOf({ key, ctrlKey, metaKey }) {
    const page = Math.max(1, Math.floor(grid.element.clientHeight / SIZE.row) - 3);
    const isFar = ctrlKey || metaKey;
    const far = (/** @type {number} */ step) => (isFar && step ? step * Infinity : step);
    /** @type {Record<string, [number, number]>} */
    const steps = {
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [isFar ? -Infinity : 0, -Infinity],
      End: [isFar ? Infinity : 0, Infinity],
    };
    return ARROWS[key] ? [far(ARROWS[key][0]), far(ARROWS[key][1])] : steps[key];
  }

  /** @param {KeyboardEvent} event @returns {((state: State) => State) | null} */
  function inGrid(event) {
    const step = stepOf(event);
    if (step && !event.altKey) return (state) => go(state, step, event.shiftKey ? "extend" : "move");
    const { active, corner } = store.state.selection;
    switch (chordOf(event)) {
      case "Tab":
      case "Shift+Tab": {
        const next = isLeaving ? null : tab(store.state, event.shiftKey ? -1 : 1);
        return next && (() => next);
      }
      case "Shift+Enter":
        return (state) => go(state, [-1, 0], "move");
      case "Delete":
      case "Backspace":
        return clear;
      case "Escape":
        return cancelEdit;
      case "Ctrl+A":
        return selectAll;
      case "Shift+Space":
        return (state) => selectLines(state, "rows", active.row, corner.row);
      case "Ctrl+Space":
        return (state) => selectLines(state, "columns", active.column, corner.column);
      default:
        return null;
    }
  }

  /** @param {KeyboardEvent} event @returns {((state: State) => State) | null} */
  function inBox(event) {
    const { key, shiftKey } = event;
    if (key === "Escape") return cancelEdit;
    if (key === "Tab") return (state) => tab(endEdit(state), shiftKey ? -1 : 1) ?? endEdit(state);
    if (chordOf(event) === "Enter") return (state) => enter(endEdit(state));
    const leaves = store.state.editing?.mode === "typing" && chordOf(event) in ARROWS;
    return leaves ? (state) => go(endEdit(state), ARROWS[key], "move") : null;
  }

  /** @param {KeyboardEvent} event @param {"grid" | "page"} where */
  function runAction(event, where) {
    const chord = chordOf(event);
    const action = Object.values(actions).find(({ keys }) => keys?.includes(chord));
    if (!action || (where === "page" && !action.isEverywhere)) return false;
    event.preventDefault();
    action.run();
    return true;
  }

  grid.table.addEventListener("keydown", (event) => {
    const change = inGrid(event);
    if (event.key !== "Shift") isLeaving = event.key === "Escape";
    if (change) {
      event.preventDefault();
      store.update(change);
    } else if (!runAction(event, "grid") && isLetter(event)) {
      // The box takes the focus now, so the browser types the letter there, as it does with accents and other scripts.
      store.update((state) => beginEdit(state, "typing", ""));
    }
  });

  box.area.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (box.takesKey(event)) return event.preventDefault();
    const change = inBox(event);
    if (change) store.update(change);
    else if (event.key === "Enter" && !event.shiftKey) {
      box.area.setRangeText("\n", box.area.selectionStart, box.area.selectionEnd, "end");
      box.area.dispatchEvent(new Event("input"));
    } else return;
    event.preventDefault();
  });

  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog")) return;
    // A field has its own undo, unless it is a cell's in which nothing has been typed.
    const { editing } = store.state;
    const isInField =
      event.target === box.area ? editing?.text !== editing?.from : event.target instanceof HTMLInputElement;
    if (!isInField || !/^Ctrl\+(Shift\+)?[ZY]$/.test(chordOf(event))) runAction(event, "page");
  });

  for (const kind of /** @type {const} */ (["copy", "cut"]))
    document.addEventListener(kind, (event) => {
      if (document.activeElement !== grid.table) return;
      event.preventDefault();
      event.clipboardData?.setData("text/plain", copy(store.state));
      if (kind === "cut") store.update(clear);
    });

  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    // Several cells are pasted as such into the empty box of a new row too.
    const isForCells = document.activeElement === box.area && !box.area.value && /\t|\n$/.test(text ?? "");
    if (!text || (document.activeElement !== grid.table && !isForCells)) return;
    event.preventDefault();
    store.update((state) => paste({ ...state, editing: null }, text));
  });
}
