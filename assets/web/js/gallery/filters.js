// The menus that narrow and order the gallery.

import { h } from "../lib/dom.js";
import { region } from "../lib/region.js";
import { checkbox, iconButton, select } from "../lib/ui.js";
import { choose, dropTest, testCells } from "./state.js";

/** @import { CardPage } from "../lib/types.js" */
/** @import { Choice as Option } from "../lib/ui.js" */
/** @import { CellTest, State } from "./state.js" */
/** @typedef {(next: (state: State) => State) => void} Change */

/** Stands in a menu for a blank cell. No cell is a space, as cells are trimmed. */
const BLANK = " ";

/** @param {State} state */
function offerOf({ choice, listing, snapshots }) {
  if (!listing) return null;
  const { deck, group, tag, since, warned, sort, descending, cells } = choice;
  const { page } = listing;
  return {
    chosen: { deck, edition: page.edition ?? "", group, tag, since, warned, sort, descending },
    decks: page.decks,
    editions: page.editions.flatMap(({ name }) => name ?? []),
    groups: page.groups,
    tags: page.tags,
    warned: page.warned,
    snapshots: snapshots.map(({ name }) => name),
    columns: page.columns.map(({ name }) => name),
    tested: cells.map(({ column }) => column),
  };
}

/** @param {Change} change */
export function filterMenus(change) {
  const menus = region(h("div", "row filters"), (/** @type {ReturnType<typeof offerOf>} */ offer) => {
    if (!offer) return null;
    const { chosen, decks, editions, groups, tags, snapshots, warned, columns, tested } = offer;
    /** @param {keyof typeof chosen} name @param {string} label @param {Option[]} options */
    const menu = (name, label, options) =>
      select(options, chosen[name], (value) => change((state) => choose(state, { [name]: value })), {
        "aria-label": label,
      });
    /** @param {string[]} names @param {string} start @returns {Option[]} */
    const phrased = (names, start) => names.map((name) => [name, `${start} ${name}`]);
    /** @param {"warned" | "descending"} name @param {string} label */
    const flag = (name, label) =>
      checkbox(label, Boolean(chosen[name]), (on) => change((state) => choose(state, { [name]: on ? "true" : "" })));
    const untested = columns.filter((column) => !tested.includes(column));
    const addTest = (/** @type {string} */ column) => change((state) => testCells(state, { column }));
    return [
      decks.length > 1 && menu("deck", "Deck", [["", "All decks"], ...decks]),
      editions.length > 1 && menu("edition", "Edition", editions),
      groups.length > 0 && menu("group", "Group", [["", "All groups"], ...groups]),
      tags.length > 0 && menu("tag", "Tag", [["", "All tags"], ...tags]),
      snapshots.length > 0 &&
        menu("since", "Changes", [["", "Changed or not"], ...phrased(snapshots, "Changed since")]),
      untested.length > 0 && select([["", "Filter by…"], ...untested], "", addTest, { "aria-label": "Filter by" }),
      columns.length > 0 && menu("sort", "Sort by", [["", "Sheet order"], ...phrased(columns, "By")]),
      chosen.sort && flag("descending", "Descending"),
      (warned > 0 || chosen.warned) && flag("warned", `With warnings (${warned})`),
    ];
  });
  return { element: menus, show: (/** @type {State} */ state) => menus.show(offerOf(state)) };
}

/** A menu or a box for each column that is filtered by. @param {Change} change */
export function cellFilters(change) {
  /** @type {CellTest[]} */
  let tests = [];
  /** @param {CardPage["columns"][number]} column */
  function control({ name: column, values }) {
    const { is, has } = tests.find((test) => test.column === column) ?? {};
    const test = (/** @type {object} */ value) => change((state) => testCells(state, { column, ...value }));
    if (has !== undefined || (!values && is === undefined)) {
      const box = h("input", { value: has, placeholder: "Contains…", oninput: () => test({ has: box.value }) });
      return box;
    }
    const texts = [...new Set([...(values ?? []), ...(is === undefined ? [] : [is])])];
    /** @type {Option[]} */
    const options = texts.map((text) => (text ? text : [BLANK, "(blank)"]));
    return select([["", "Any"], ...options], is === "" ? BLANK : (is ?? ""), (text) =>
      test(text ? { is: text.trim() } : {}),
    );
  }
  // The tests' values are no part of the slice: only these controls change them, and one may be being typed in.
  const list = region(h("div", "row tests"), (/** @type {CardPage["columns"]} */ columns) =>
    columns.map((column) =>
      h(
        "div",
        "test",
        h("label", {}, h("span", {}, column.name), Object.assign(control(column), { ariaLabel: column.name })),
        iconButton("close", `Stop filtering by ${column.name}`, () => change((state) => dropTest(state, column.name))),
      ),
    ),
  );
  /** @param {State} state */
  function show({ choice, listing }) {
    tests = choice.cells;
    list.show(tests.flatMap(({ column }) => listing?.page.columns.find(({ name }) => name === column) ?? []));
  }
  return { element: list, show };
}
