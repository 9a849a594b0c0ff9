// What a template's constants are as settings, and the edits that give a new type its colour.

import { join, member } from "../lib/pointer.js";
import { isObject } from "./elements.js";

/** @import { Edit } from "../lib/types.js" */

/**
 * @typedef {object} Setting
 * @property {string} name The constant's.
 * @property {string | number | boolean} value
 * @property {string} key The first property that is nothing but this constant, if there is one.
 */

/**
 * The cases that colour a card by a column, with a constant for each value.
 * @typedef {object} Palette
 * @property {string} column
 * @property {string} fallback The constant for values that have no case.
 * @property {string[]} values
 */

/** `Ink` of `[[Ink]]`. @param {unknown} value */
const constantIn = (value) => /^\[\[([^[\]]+)\]\]$/.exec(typeof value === "string" ? value : "")?.[1];

/** @param {any} value @param {string} name @returns {string | undefined} */
function keyThatReads(value, name) {
  for (const [key, inner] of Object.entries(value && typeof value === "object" ? value : {})) {
    const found = constantIn(inner)?.toLowerCase() === name.toLowerCase() ? key : keyThatReads(inner, name);
    if (found) return found;
  }
  return undefined;
}

/** The constants that are single values. One that holds a reference is part of the template. @param {any} top @returns {Setting[]} */
export function settingsOf(top) {
  const constants = member(top, "Constants");
  return Object.entries(isObject(constants) ? constants : {})
    .filter(([, value]) => typeof value !== "object" && !/\{\{|\[\[|\$\{/.test(String(value)))
    .map(([name, value]) => ({ name, value, key: keyThatReads(top, name) ?? "" }));
}

/** The colours by type of the card's front. @param {any} top @returns {Palette | null} */
export function paletteOf(top) {
  const cases = member(top, "Cases");
  const fallback = constantIn(member(top, "Color"));
  if (!Array.isArray(cases) || !fallback) return null;
  const tests = cases.map((one) => /^\{\{([^{}|=]+)\}\} = (['"])(.*)\2$/.exec(member(one, "Condition")));
  const column = tests[0]?.[1];
  if (!column) return null;
  return { column, fallback, values: tests.flatMap((test) => (test?.[1] === column ? [test[3]] : [])) };
}

/** The cells that have no colour yet, and that a condition can name. @param {Palette} palette @param {string[]} cells */
export function newValues(palette, cells) {
  const seen = new Set(["", ...palette.values].map((value) => value.toLowerCase()));
  const isNew = (/** @type {string} */ cell) => !seen.has(cell.toLowerCase()) && seen.add(cell.toLowerCase());
  return cells.map((cell) => cell.trim()).filter((cell) => !/[{[\]\n]|'.*"|".*'/.test(cell) && isNew(cell));
}

export const colourName = (/** @type {string} */ value) => `Colour of ${value}`;

/** @param {any} top @param {string} value @param {unknown} colour @returns {Edit[]} */
export function colourEdits(top, value, colour) {
  const palette = paletteOf(top);
  const name = colourName(value);
  /** @type {Edit[]} */
  const edits = [{ op: "set", pointer: join("/Constants", name), value: colour }];
  if (palette && newValues(palette, [value]).length) {
    const quote = value.includes("'") ? '"' : "'";
    const Condition = `{{${palette.column}}} = ${quote}${value}${quote}`;
    edits.push({ op: "set", pointer: "/Cases/-", value: { Condition, Color: `[[${name}]]` } });
  }
  return edits;
}
