// The template's Pdf settings. Each is saved as it is changed.

import { fill, h } from "../lib/dom.js";
import { saveMark } from "../lib/settings.js";
import { field } from "../lib/ui.js";
import { shownValue } from "../lib/unsaved.js";

/** @import { Settings } from "../lib/unsaved.js" */
/** @typedef {(pointer: string, value: unknown) => void} Save */
/** @typedef {{label: HTMLElement, control: HTMLElement, show: (value: unknown) => void}} Option */

/** The first choice is what holds when the key is not given. @type {[key: string, label: string, choices: [string, string][]][]} */
const MENUS = [
  [
    "Paper",
    "Paper",
    [
      ["A4", "A4"],
      ["Letter", "US Letter"],
      ["A3", "A3"],
      ["A5", "A5"],
      ["Legal", "US Legal"],
      ["Tabloid", "Tabloid"],
      ["Card", "One card a page"],
    ],
  ],
  [
    "Marks",
    "Cutting marks",
    [
      ["Crop", "Crop marks"],
      ["Lines", "Lines across"],
      ["Outline", "Outlines"],
      ["None", "None"],
    ],
  ],
  [
    "Backs",
    "Backs",
    [
      ["LongEdge", "Two-sided, flipped on the long edge"],
      ["ShortEdge", "Two-sided, flipped on the short edge"],
      ["Fold", "Beside the fronts, to fold and glue"],
      ["Separate", "In a file of their own"],
      ["None", "Do not print backs"],
    ],
  ],
];
const LENGTHS = [
  ["Margin", "Margin, mm", "5"],
  ["Spacing", "Gap, mm", "0"],
  ["Bleed", "Bleed, mm", "0"],
];
const FLAGS = [
  ["InkSaver", "Save ink: no pictures or backgrounds"],
  ["Calibration", "Add a sheet to line up the backs"],
];

const pointerOf = (/** @type {string} */ key) => `/Pdf/${key}`;

export const POINTERS = [...MENUS, ...LENGTHS, ...FLAGS].map(([key]) => pointerOf(key));

const textOf = (/** @type {unknown} */ value) => (Array.isArray(value) ? value.join(", ") : String(value ?? ""));

/** @param {string} label @param {[string, string][]} known @param {(value: unknown) => void} save @returns {Option} */
function menu(label, known, save) {
  const control = h("select", { onchange: () => save(control.value) });
  /** @param {unknown} value */
  function show(value) {
    const text = textOf(value) || known[0][0];
    const word = known.find(([one]) => one.toLowerCase() === text.toLowerCase())?.[0];
    const choices = word ? known : [...known, [text, text]];
    fill(
      control,
      choices.map(([one, name]) => h("option", { value: one, selected: one === (word ?? text) }, name)),
    );
  }
  return { label: field(label, control), control, show };
}

/** @param {string} label @param {string} usual @param {(value: unknown) => void} save @returns {Option} */
function length(label, usual, save) {
  const onchange = () => control.reportValidity() && save(control.value ? control.valueAsNumber : undefined);
  const control = h("input", { type: "number", min: 0, step: "any", onchange });
  /** A pair, or a length with a unit, does not fit the box. @param {unknown} value */
  function show(value) {
    const isNumber = !Array.isArray(value) && !Number.isNaN(Number(textOf(value)));
    control.value = isNumber ? textOf(value) : "";
    control.placeholder = isNumber ? usual : textOf(value);
  }
  return { label: field(label, control), control, show };
}

/** @param {string} label @param {(value: unknown) => void} save @returns {Option} */
function flag(label, save) {
  const control = h("input", { type: "checkbox", onchange: () => save(control.checked || undefined) });
  return {
    label: h("label", "check", control, label),
    control,
    show: (value) => (control.checked = textOf(value) === "true"),
  };
}

/** @param {Save} save */
export function optionFields(save) {
  /** @type {((settings: Settings) => void)[]} */
  const shows = [];
  /** @param {string} key @param {(save: (value: unknown) => void) => Option} make */
  function option(key, make) {
    const pointer = pointerOf(key);
    const { label, control, show } = make((value) => save(pointer, value));
    const mark = saveMark(control);
    /** @type {string | null} */
    let shown = null;
    shows.push((settings) => {
      const value = shownValue(settings, pointer);
      // A control whose value is the same is left alone, as it may be in use.
      if (textOf(value) !== shown) show(value);
      shown = textOf(value);
      mark.show(settings.changes[pointer]);
    });
    return h("div", "option", label, mark);
  }
  const element = h(
    "div",
    "stack",
    h(
      "div",
      "options",
      MENUS.map(([key, label, known]) => option(key, (own) => menu(label, known, own))),
    ),
    h(
      "div",
      "lengths",
      LENGTHS.map(([key, label, usual]) => option(key, (own) => length(label, usual, own))),
    ),
    h(
      "div",
      "flags",
      FLAGS.map(([key, label]) => option(key, (own) => flag(label, own))),
    ),
  );
  return { element, show: (/** @type {Settings} */ settings) => shows.forEach((one) => one(settings)) };
}
