// What the buttons, the menus and the shortcuts do.

import { googleUrl } from "../lib/cells.js";
import { AS_IN_FILE, arrange, isArranged } from "./arrangement.js";
import { beginEdit, clear, copy, endEdit, fillDown, paste } from "./cells.js";
import { confirmRemoval, chooseValues } from "./dialogs.js";
import { NO_SEARCH } from "./find.js";
import { add, canMove, chosen, duplicate, move, remove } from "./lines.js";
import { SPARE, addressOf, keepingSelection, placeAt, select, selected, spotOf } from "./selection.js";
import { NO_HEADER } from "./sheet.js";
import { travel } from "./state.js";

/** @import { Wishes } from "./arrangement.js" */
/** @import { Store } from "./main.js" */
/** @import { Axis } from "./sheet.js" */
/** @import { State } from "./state.js" */

/** @typedef {{label: string, run: () => unknown, keys?: string[], isEverywhere?: boolean, isEnabled?: (state: State) => boolean}} Action */
/** @typedef {ReturnType<typeof actionsOf>} Actions */

/** Shows the rows anew, from the first. @param {State} state @param {Partial<Wishes>} wishes */
export function rearranged(state, wishes) {
  const arrangement = arrange(state.sheet, { ...state.arrangement, ...wishes });
  const next = keepingSelection(state, { ...state, arrangement });
  const [header, across] = spotOf(next, { row: next.sheet.header, column: next.selection.active.column });
  return select(next, placeAt(next, header + 1, across));
}

/** @param {State} state */
const isEditable = (state) => Boolean(state.about.hash);

/** @param {Store} store @param {{grid: () => void, search: () => void}} focus @returns {Record<string, Action>} */
export function actionsOf(store, focus) {
  /** A cell that is being typed in is ended first, so that its text stays in its own row. @param {(state: State) => State} change */
  const run = (change) => () => {
    store.update(endEdit);
    focus.grid();
    store.update(change);
  };
  /** @param {string} label @param {(state: State) => State} change @param {Partial<Action>} [more] @returns {Action} */
  const editing = (label, change, more) => ({ label, run: run(change), isEnabled: isEditable, ...more });
  /** @param {Axis} axis */
  const onSome = (axis) => ({
    isEnabled: (/** @type {State} */ state) => isEditable(state) && chosen(state, axis).length > 0,
  });
  /** @param {string} label @param {Axis} axis @param {1 | -1} step @param {string} key */
  const moving = (label, axis, step, key) =>
    editing(label, (state) => move(state, axis, step), {
      keys: [`Alt+Shift+${key}`],
      isEnabled: (state) => onSome(axis).isEnabled(state) && canMove(state, axis),
    });
  /** @param {string} label @param {Axis} axis @param {"before" | "after" | "end"} where */
  const adding = (label, axis, where) =>
    editing(label, (state) => {
      const next = add(state, axis, where);
      return selected(next, axis).length === 1 ? beginEdit(next, "typing") : next;
    });
  /** @param {State} state */
  const isOnColumn = (state) => state.selection.active.column !== SPARE;
  /** @param {string} label @param {"ascending" | "descending"} direction @returns {Action} */
  const sorting = (label, direction) => ({
    label,
    run: run((state) => rearranged(state, { sort: { column: state.selection.active.column, direction } })),
    isEnabled: isOnColumn,
  });

  function edit() {
    const { about, selection } = store.state;
    const google = googleUrl(about, addressOf(store.state, selection.active));
    if (google) window.open(google, "_blank", "noreferrer");
    else store.update((state) => beginEdit(state, "amending"));
  }

  async function removeColumns() {
    store.update(endEdit);
    const columns = chosen(store.state, "columns");
    if (await confirmRemoval(store.state, columns)) run((state) => remove(state, "columns", columns))();
  }

  async function filter() {
    const { column } = store.state.selection.active;
    const texts = await chooseValues(store.state, column);
    if (!texts) return;
    const unwanted = new Map(store.state.arrangement.unwanted);
    if (texts.size) unwanted.set(column, texts);
    else unwanted.delete(column);
    run((state) => rearranged(state, { unwanted }))();
  }

  /** Outside HTTPS and localhost, or without leave, only the keys reach the clipboard. @param {() => Promise<void>} use */
  const withClipboard = (use) => () =>
    use().catch(() =>
      store.update((state) => ({ ...state, note: "This browser copies and pastes only by keyboard." })),
    );

  async function pasteHere() {
    const text = await navigator.clipboard.readText();
    if (text) run((state) => paste(state, text))();
  }

  function find() {
    store.update((state) => ({ ...endEdit(state), search: state.search ?? NO_SEARCH }));
    focus.search();
  }

  return {
    edit: { label: "Edit the cell", run: edit, keys: ["Enter", "F2"], isEnabled: isEditable },
    undo: editing("Undo", (state) => travel(state, "undo"), {
      keys: ["Ctrl+Z"],
      isEverywhere: true,
      isEnabled: (state) => state.undo.length > 0,
    }),
    redo: editing("Redo", (state) => travel(state, "redo"), {
      keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
      isEverywhere: true,
      isEnabled: (state) => state.redo.length > 0,
    }),
    save: { label: "Save", run: run((state) => state), keys: ["Ctrl+S"], isEverywhere: true },
    find: { label: "Find and replace", run: find, keys: ["Ctrl+F", "Ctrl+H"], isEverywhere: true },
    copy: { label: "Copy", run: withClipboard(async () => navigator.clipboard.writeText(copy(store.state))) },
    paste: { label: "Paste", run: withClipboard(pasteHere), isEnabled: isEditable },
    clear: editing("Clear", clear, { keys: ["Delete"] }),
    fill: editing("Fill down", fillDown, { keys: ["Ctrl+D"] }),

    addRow: adding("Add a row", "rows", "end"),
    rowAbove: adding("Insert a row above", "rows", "before"),
    rowBelow: adding("Insert a row below", "rows", "after"),
    duplicateRows: editing("Duplicate rows", (state) => duplicate(state, "rows"), onSome("rows")),
    up: moving("Move rows up", "rows", -1, "ArrowUp"),
    down: moving("Move rows down", "rows", 1, "ArrowDown"),
    removeRows: editing("Remove rows", (state) => remove(state, "rows"), onSome("rows")),

    addColumn: adding("Add a column", "columns", "end"),
    columnLeft: adding("Insert a column left", "columns", "before"),
    columnRight: adding("Insert a column right", "columns", "after"),
    rename: editing(
      "Rename the column",
      (state) =>
        beginEdit(select(state, { row: state.sheet.header, column: state.selection.active.column }), "amending"),
      { isEnabled: (state) => onSome("columns").isEnabled(state) && state.sheet.header !== NO_HEADER },
    ),
    duplicateColumns: editing("Duplicate columns", (state) => duplicate(state, "columns"), onSome("columns")),
    left: moving("Move columns left", "columns", -1, "ArrowLeft"),
    right: moving("Move columns right", "columns", 1, "ArrowRight"),
    removeColumns: { label: "Remove columns", run: removeColumns, ...onSome("columns") },

    ascending: sorting("Sort A to Z", "ascending"),
    descending: sorting("Sort Z to A", "descending"),
    filter: { label: "Filter by value", run: filter, isEnabled: isOnColumn },
    showAll: {
      label: "Show as in the file",
      run: run((state) => select({ ...state, arrangement: AS_IN_FILE }, state.selection.active)),
      isEnabled: (state) => isArranged(state.arrangement),
    },
  };
}

/** @param {Actions} actions @param {State} state @param {Axis | null} axis Null for that of a cell. */
export function menuOf(actions, state, axis) {
  const viewing = "ascending descending filter showAll";
  const editing = {
    rows: ["copy paste", "rowAbove rowBelow duplicateRows", "up down", "removeRows"],
    columns: [viewing, "rename addColumn columnLeft columnRight duplicateColumns", "left right", "removeColumns"],
    cell: [
      "copy paste fill clear",
      "rowAbove rowBelow duplicateRows removeRows",
      "columnLeft columnRight removeColumns",
      viewing,
    ],
  };
  const groups = isEditable(state) ? editing[axis ?? "cell"] : ["copy", viewing];
  return groups.map((group) => group.split(" ").map((name) => actions[name]));
}
