// The import step, drawn from its state.

import { h } from "../lib/dom.js";
import { faultList } from "../lib/faults.js";
import { button, field, iconButton, segments, select } from "../lib/ui.js";
import { fileName } from "../lib/upload.js";
import { count } from "../lib/words.js";
import { designPicker } from "./designs.js";
import { ask, correct, correctionsOf, setHeaderRow, setOrientation, setRole, setRow, setTaken } from "./state.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { State } from "./state.js" */
/** @import { Menus, Named, TabPlan } from "./types.js" */

/**
 * @typedef {object} Context
 * @property {State} state
 * @property {Menus} menus
 * @property {boolean} isRedesign The deck exists, and only its look is chosen.
 * @property {(change: (state: State) => State) => void} change
 * @property {() => Promise<void>} addPictures
 */

const MOST_LISTED = 40;
/** @type {[string, string][]} */
const ORIENTATIONS = [
  ["ObjectPerRow", "One in each row"],
  ["ObjectPerColumn", "One in each column"],
];

/** A control with a key has the focus again after the step is drawn anew. @param {string} key */
const keyed = (key) => ({ "data-key": key, "aria-label": key });

/** @param {Named[]} menu @returns {[string, string][]} */
const choicesOf = (menu) => menu.map(({ name, label }) => [name, label]);

/** @param {string} title @param {...Child} children */
const section = (title, ...children) => h("section", {}, h("h3", {}, title), ...children);

/** @param {string} words */
const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1).replace(/\.$/, "")}.`;

/** @param {TabPlan} tab */
const tabName = ({ sheet, tab }) => tab ?? (sheet.includes("://") ? "The linked sheet" : fileName(sheet));

/** @param {Context} context */
export function planView(context) {
  const { tabs, shown } = context.state.understood;
  const tab = tabs[shown];
  if (context.isRedesign) return [look(context, tab), columns(context, tab), pictures(context, tab)];
  const details = tab.first_rows.length
    ? [reading(context, tab), columns(context, tab), rows(context, tab), pictures(context, tab), look(context, tab)]
    : [];
  return [tabList(context), ...details];
}

/** @param {Context} context */
function tabList({ state, change }) {
  const { tabs, shown } = state.understood;
  const hasSeveralSheets = tabs.some((tab) => tab.sheet !== tabs[0].sheet);
  const line = (/** @type {TabPlan} */ tab, /** @type {number} */ at) => {
    const name = tab.tab && hasSeveralSheets ? `${fileName(tab.sheet)}: ${tab.tab}` : tabName(tab);
    const tick = h("input", {
      type: "checkbox",
      checked: correctionsOf(state, tab).taken ?? tab.taken,
      ...keyed(`Make a deck of ${name}`),
      onchange: () => change((now) => setTaken(now, at, tick.checked)),
    });
    const show = () => change((now) => ask(now, { shown: at, skip: 0 }));
    const copies = tab.copies === tab.cards ? "" : `, ${tab.copies.toLocaleString("en")} with their copies`;
    return h(
      "li",
      { "aria-current": at === shown && "true" },
      tick,
      button(name, show, { class: "quiet", "data-key": `show ${at}` }),
      h("span", "note", tab.taken ? count(tab.cards, "card") + copies : `Left out: ${tab.reason}`),
    );
  };
  return section(tabs.length === 1 ? "Sheet" : "Tabs", h("ul", "tabs", tabs.map(line)));
}

/** @param {Context} context @param {TabPlan} tab */
function reading({ state, menus, change }, tab) {
  const own = correctionsOf(state, tab);
  /** @type {[string, string][]} */
  const firstRows = tab.first_rows.map(({ row, text }) => [String(row), `Row ${row}: ${text}`]);
  const header = select(
    [["0", "No header"], ...firstRows],
    String(own.header_row ?? tab.header_row),
    (row) => change((now) => setHeaderRow(now, tab, Number(row))),
    keyed("Header row"),
  );
  const encoding = tab.encoding && (tab.encoding.guessed || own.encoding) ? tab.encoding.name : null;
  const isListed = menus.encodings.some(({ name }) => name === encoding);
  const encodings =
    encoding &&
    select(
      [...(isListed ? [] : [encoding]), ...choicesOf(menus.encodings)],
      own.encoding ?? encoding,
      (name) => change((now) => correct(now, tab, { encoding: name })),
      keyed("Encoding"),
    );
  const advice = "The file does not say. If letters look wrong, choose another.";
  const turn = (/** @type {string} */ orientation) => change((now) => setOrientation(now, tab, orientation));
  const orientation = select(ORIENTATIONS, own.orientation ?? tab.orientation, turn, keyed("Cards"));
  return h(
    "div",
    "pair",
    field("Header row", header),
    field("Cards", orientation),
    encodings && field("Encoding", encodings, advice),
  );
}

/** @param {Context} context @param {TabPlan} tab */
function columns({ state, menus, change }, tab) {
  const lines = tab.columns.map(({ letter, header, samples, role, reason }) => {
    const name = header || `Column ${letter}`;
    const chosen = correctionsOf(state, tab).roles?.[letter] ?? role;
    const choose = (/** @type {string} */ next) => change((now) => setRole(now, tab, letter, next));
    const menu = select(choicesOf(menus.roles), chosen, choose, {
      "data-key": `role ${letter}`,
      "aria-label": `Role of ${name}`,
    });
    return h(
      "li",
      role === "unused" ? "unused" : "",
      h("div", {}, h("b", {}, name), h("span", "note", samples.join(" · "))),
      menu,
      reason && h("small", {}, sentence(reason)),
    );
  });
  return section("Columns", h("ul", "columns", lines));
}

/** @param {Context} context @param {TabPlan} tab */
function rows({ state, change }, tab) {
  /** @type {(row: number, isCard: boolean) => void} */
  const set = (row, isCard) => change((now) => setRow(now, tab, row, isCard));
  const leftOut = tab.left_out.slice(0, MOST_LISTED).map(({ row, text, reason, can_keep: canKeep }) => {
    const about = h("span", "grow", h("b", {}, `Row ${row} `), text, h("small", {}, sentence(reason)));
    const keep = button("Keep", () => set(row, true), { class: "small", ...keyed(`Keep row ${row}`) });
    return h("li", {}, about, canKeep && keep);
  });
  const more = tab.left_out.slice(MOST_LISTED).map(({ row }) => row);
  const kept = Object.entries(correctionsOf(state, tab).rows ?? {})
    .filter(([, isCard]) => isCard)
    .map(([row]) => {
      const undo = button("Leave out", () => set(Number(row), false), {
        class: "small",
        ...keyed(`Leave out row ${row}`),
      });
      return h("li", {}, h("span", "grow", h("b", {}, `Row ${row} `), "is kept as a card"), undo);
    });
  const number = h("input", { type: "number", min: 1, placeholder: "Row", ...keyed("Row to leave out") });
  const leaveOut = () => Number(number.value) >= 1 && set(Math.floor(Number(number.value)), false);
  return section(
    "Rows left out",
    leftOut.length + kept.length ? h("ul", "lines", leftOut, kept) : h("p", "note", "None. Every row is a card."),
    more.length > 0 && h("p", "note", `And rows ${more.join(", ")}.`),
    h("div", "row", number, button("Leave out this row", leaveOut, { "data-key": "leave out" })),
  );
}

/** @param {Context} context @param {TabPlan} tab */
function pictures({ addPictures }, { pictures: { found, missing } }) {
  /** @param {string} kind @param {string[]} names */
  const listed = (kind, names) =>
    names.length > 0 &&
    h(
      "details",
      { open: kind === "missing" && names.length <= MOST_LISTED },
      h("summary", kind, `${count(names.length, "picture")} ${kind}`),
      h("p", "note", names.join(", ")),
    );
  const note = missing.length ? "They appear as soon as you add them, now or later." : "The sheet names no picture.";
  return section(
    "Pictures",
    listed("found", found),
    listed("missing", missing),
    (missing.length > 0 || !found.length) && h("p", "note", note),
    h("div", "row", button("Add pictures", addPictures, { "data-key": "add pictures" })),
  );
}

/** @param {Context} context @param {TabPlan} tab */
function look({ state, menus, change }, tab) {
  const [width, height] = tab.size_mm;
  const setSize = (/** @type {string | undefined} */ size) => change((now) => correct(now, tab, { size }));
  const own = correctionsOf(state, tab);
  /** @type {[string, string][]} */
  const named = menus.sizes.map(({ name, label, size_mm: mm }) => [name, `${label}, ${mm[0]} × ${mm[1]} mm`]);
  /** @type {[string, string][]} */
  const typed = own.size && !named.some(([name]) => name === own.size) ? [[own.size, "As typed"]] : [];
  const sizes = select(
    [["", "The design's own"], ...typed, ...named],
    own.size ?? "",
    (name) => setSize(name || undefined),
    keyed("Size"),
  );
  /** @param {string} label @param {number} value */
  const side = (label, value) =>
    h("input", {
      type: "number",
      min: 1,
      step: "any",
      value,
      ...keyed(label),
      onchange: () => setSize(`${across.value}x${down.value}`),
    });
  const across = side("Width in mm", width);
  const down = side("Height in mm", height);
  return section(
    "Design",
    designPicker(menus.designs, own.design ?? tab.design, (design) => change((now) => correct(now, tab, { design }))),
    h("div", "sizes", field("Size", sizes), field("Width in mm", across), field("Height in mm", down)),
  );
}

/** @param {Context} context */
export function cardsView({ state, change }) {
  const { tabs, shown, cards, faults } = state.understood;
  const tab = tabs[shown];
  const figures = cards.map(({ position, image }) =>
    h(
      "figure",
      {},
      h("img", { src: image, alt: `Card ${position} of ${tabName(tab)}` }),
      h("figcaption", "note", `${position} of ${tab.cards}`),
    ),
  );
  const move = (/** @type {number} */ step) => change((now) => ask(now, { skip: now.question.skip + step }));
  /** @param {"left" | "right"} icon @param {string} label @param {number} step */
  const arrow = (icon, label, step) => {
    const element = iconButton(icon, label, () => move(step));
    element.dataset.key = label;
    element.disabled = tab.cards <= cards.length;
    return element;
  };
  const sides = segments(
    "Side",
    [
      ["front", "Fronts"],
      ["back", "Backs"],
    ],
    state.question.side,
    (side) => change((now) => ask(now, { side: side === "back" ? "back" : "front" })),
  );
  for (const side of sides.querySelectorAll("button")) side.dataset.key = side.textContent;
  const controls = h("div", "row", arrow("left", "Earlier cards", -1), sides, arrow("right", "Later cards", 1));
  // Nothing is stored yet, so a fault has no place to link to.
  const placeless = faults.map(({ severity, code, message, hint, cell }) => {
    return { severity, code, hint, message: cell ? `Cell ${cell}: ${message}` : message };
  });
  const distinct = [...new Map(placeless.map((fault) => [fault.message, fault])).values()];
  return tab.taken
    ? [h("div", "samples", figures), controls, distinct.length > 0 && faultList(distinct)]
    : [h("p", "note", `Tick ${tabName(tab)} to see its cards.`)];
}
