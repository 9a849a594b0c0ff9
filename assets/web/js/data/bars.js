// The bars around the grid: its tools, find and replace, the active cell's text, and what is saved.

import { editElsewhere, googleUrl } from "../lib/cells.js";
import { fill, h } from "../lib/dom.js";
import { button, checkbox, icon, iconButton } from "../lib/ui.js";
import { count } from "../lib/words.js";
import { rearranged } from "./actions.js";
import { isArranged, rowsBelowHeader } from "./arrangement.js";
import { shownText } from "./cells.js";
import { convertTab } from "./dialogs.js";
import { NO_SEARCH, findNext, replaceAll, replaceOne, tally } from "./find.js";
import { keysText } from "./menu.js";
import { addressOf, selected } from "./selection.js";
import { nameOf } from "./sheet.js";

/** @import { Action, Actions } from "./actions.js" */
/** @import { Store } from "./main.js" */
/** @import { Axis } from "./sheet.js" */
/** @import { Search, State } from "./state.js" */

/** A live region is read out whenever it is written to. @param {Element} element @param {string} text */
const say = (element, text) => element.textContent === text || fill(element, text);

/** @param {Store} store @param {Actions} actions @param {(axis: Axis, x: number, y: number) => void} openMenu */
export function toolBar(store, actions, openMenu) {
  /** @type {[HTMLButtonElement, Action][]} */
  const bound = [];
  /** @param {Action} action @param {HTMLButtonElement} control */
  const bind = (action, control) => {
    bound.push([control, action]);
    if (action.keys) control.title = `${action.label} (${keysText(action.keys[0])})`;
    return control;
  };
  /** @param {Action} action @param {import("../lib/dom.js").Child} [label] */
  const plain = (action, label = action.label) => bind(action, button(label, action.run, "quiet"));
  /** @param {string} label @param {Axis} axis */
  const menu = (label, axis) => {
    const open = () => openMenu(axis, control.getBoundingClientRect().left, control.getBoundingClientRect().bottom + 4);
    const control = button([label, icon("down")], open, { class: "quiet", "aria-haspopup": "menu" });
    return control;
  };
  const filter = h("input", {
    type: "search",
    placeholder: "Filter rows",
    "aria-label": "Filter rows",
    oninput: () => store.update((state) => rearranged(state, { search: filter.value })),
  });
  const editing = h(
    "div",
    "tools",
    bind(actions.undo, iconButton("undo", "Undo", actions.undo.run)),
    bind(actions.redo, iconButton("redo", "Redo", actions.redo.run)),
    plain(actions.addRow, [icon("plus"), actions.addRow.label]),
    plain(actions.fill),
    menu("Rows", "rows"),
  );
  const element = h("div", "bar tools", editing, menu("Columns", "columns"), plain(actions.find, "Find"), filter);
  return {
    element,
    /** @param {State} state */
    draw(state) {
      editing.hidden = !state.about.hash;
      for (const [control, action] of bound) control.disabled = action.isEnabled?.(state) === false;
      if (filter.value !== state.arrangement.search) filter.value = state.arrangement.search;
    },
  };
}

/** @param {Store} store @param {() => void} focusGrid */
export function findBar(store, focusGrid) {
  /** @param {Partial<Search>} change */
  const set = (change) =>
    store.update((state) => findNext({ ...state, search: { ...(state.search ?? NO_SEARCH), ...change } }, 0));
  const close = () => (store.update((state) => ({ ...state, search: null })), focusGrid());
  const text = h("input", { placeholder: "Find", "aria-label": "Find", oninput: () => set({ text: text.value }) });
  const replacement = h("input", {
    placeholder: "Replace with",
    "aria-label": "Replace with",
    oninput: () => set({ replacement: replacement.value }),
  });
  const found = h("span", { class: "note tally", role: "status" });
  const replacing = h(
    "div",
    "tools",
    replacement,
    button("Replace", () => store.update(replaceOne), "small"),
    button("Replace all", () => store.update(replaceAll), "small"),
  );
  const matchCase = checkbox("Match case", false, (matchesCase) => set({ matchesCase }));
  const wholeCell = checkbox("Whole cell", false, (isWholeCell) => set({ isWholeCell }));
  const onkeydown = (/** @type {KeyboardEvent} */ { key, target, shiftKey }) => {
    if (key === "Escape") close();
    if (key === "Enter" && target === text) store.update((state) => findNext(state, shiftKey ? -1 : 1));
    if (key === "Enter" && target === replacement) store.update(replaceOne);
  };
  const element = h(
    "div",
    { class: "bar tools find", role: "search", "aria-label": "Find and replace", onkeydown },
    h(
      "div",
      "tools",
      text,
      found,
      iconButton("up", "Previous match", () => store.update((state) => findNext(state, -1))),
      iconButton("down", "Next match", () => store.update((state) => findNext(state, 1))),
    ),
    replacing,
    matchCase,
    wholeCell,
    iconButton("close", "Close find and replace", close),
  );
  return {
    element,
    focus: () => (text.focus(), text.select()),
    /** @param {State} state */
    draw(state) {
      const search = state.search ?? NO_SEARCH;
      element.hidden = !state.search;
      replacing.hidden = !state.about.hash;
      if (text.value !== search.text) text.value = search.text;
      if (replacement.value !== search.replacement) replacement.value = search.replacement;
      Object.assign(matchCase.control ?? {}, { checked: search.matchesCase });
      Object.assign(wholeCell.control ?? {}, { checked: search.isWholeCell });
      say(found, tally(state));
    },
  };
}

/** All of the active cell's text, as a row is one line high. @param {Actions} actions */
export function cellBar(actions) {
  const address = h("b", "address");
  const text = h("p", { onclick: actions.edit.run });
  const link = h("a", { target: "_blank", rel: "noreferrer" }, "Open this cell");
  return {
    element: h("div", "bar cell-bar", address, text, link),
    /** @param {State} state */
    draw(state) {
      const { active } = state.selection;
      const google = googleUrl(state.about, addressOf(state, active));
      say(address, addressOf(state, active));
      say(text, state.editing?.text ?? shownText(state, active));
      Object.assign(link, { hidden: !google, href: google ?? "" });
    },
  };
}

/** @param {State} state */
function describeRows(state) {
  const { sheet, arrangement } = state;
  const rows = rowsBelowHeader(sheet);
  const hidden = arrangement.hidden.size && rows.filter(({ id }) => arrangement.hidden.has(id)).length;
  const size = [selected(state, "rows").length, selected(state, "columns").length];
  return [
    (hidden ? `${(rows.length - hidden).toLocaleString("en")} of ` : "") + count(rows.length, "row"),
    arrangement.sort && `sorted by ${nameOf(sheet, arrangement.sort.column) || "a column"}`,
    size[0] * size[1] > 1 && `${size[0].toLocaleString("en")} × ${size[1]} selected`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Store} store @param {Actions} actions */
export function statusBar(store, actions) {
  const rows = h("span");
  const showAll = button(actions.showAll.label, actions.showAll.run, "small quiet");
  const note = h("span", { class: "said", role: "status" });
  const saved = h("span", { role: "status" });
  const { about } = store.state;
  const convert = about.tabs.length > 0 && button("Edit this tab here", () => convertTab(store.state), "small primary");
  const how = convert ? h("p", "note", "A workbook is only shown here.") : editElsewhere(about);
  return {
    element: h("div", "bar status", rows, showAll, note),
    /** For the heading: whether all is saved, or where the sheet is changed. */
    saving: about.hash ? saved : h("div", "row", how, convert),
    /** @param {State} state */
    draw(state) {
      say(rows, describeRows(state));
      say(note, state.note);
      showAll.hidden = !isArranged(state.arrangement);
      const isStuck = state.held.length > 0 || (state.failure && state.queue.length > 0);
      const isTyping = state.editing && state.editing.text !== state.editing.from;
      const [kind, word] = isStuck
        ? ["bad", "Not saved"]
        : state.queue.length
          ? ["busy", "Saving"]
          : isTyping
            ? ["", "Editing"]
            : ["good", "Saved"];
      saved.className = `pill ${kind}`;
      say(saved, word);
    },
  };
}
