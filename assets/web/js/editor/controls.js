// The control for one property, chosen by its JSON Schema.

import { h } from "../lib/dom.js";
import { select } from "../lib/ui.js";
import { spaced } from "../lib/words.js";

/**
 * @typedef {object} Context
 * @property {string[]} columns
 * @property {(text: string) => string} resolve Fills in a constant.
 */

/** @type {Record<string, string>} */
const LABELS = {
  VAlign: "Vertical align",
  SizeMM: "Size",
  BleedMM: "Bleed",
  OutputDPI: "Resolution",
  Color: "Colour",
  Name: "Name of this part",
};

const labelFor = (/** @type {string} */ key) => LABELS[key] ?? spaced(key).replace("color", "colour");

const shown = (/** @type {unknown} */ value) =>
  value === undefined ? "" : typeof value === "string" ? value : JSON.stringify(value);

/** What was typed, as the JSON that a person would write. Undefined for nothing. @param {string} text @param {any} schema */
function typed(text, schema) {
  if (!text.trim()) return undefined;
  if (schema.type === "string") return text;
  try {
    const value = JSON.parse(text);
    return typeof value === "string" || value === null ? text : value;
  } catch {
    return text;
  }
}

/** The browser's own reading of a CSS colour, as a colour input needs it. @param {string} color */
export function hex(color) {
  const canvas = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));
  canvas.fillStyle = color;
  return /^#/.test(String(canvas.fillStyle)) ? String(canvas.fillStyle) : "#000000";
}

/**
 * @param {string} key
 * @param {any} property Its entry in the schema.
 * @param {unknown} value
 * @param {Context} context
 * @param {(value: unknown) => unknown} onChange
 */
export function control(key, property, value, context, onChange) {
  const schema = property?.anyOf?.[0] ?? property ?? {};
  const attributes = { id: `property-${key}`, "data-key": key, title: property?.description };
  const label = h("label", { for: attributes.id }, labelFor(key));
  const text = shown(value);

  const words =
    schema.type === "boolean"
      ? ["true", "false"]
      : schema.enum?.filter((/** @type {unknown} */ word) => typeof word === "string");
  if (words) {
    const known = words.find((/** @type {string} */ word) => word.toLowerCase() === text.toLowerCase());
    const name = (/** @type {string} */ word) => [word, { true: "Yes", false: "No" }[word] ?? spaced(word)];
    const choices = [["", "Default"], ...words.map(name), ...(text && !known ? [text] : [])];
    return h(
      "div",
      "property",
      label,
      select(choices, known ?? text, (word) => onChange(typed(word, {})), attributes),
    );
  }

  if (key === "Source") {
    const area = h(
      "textarea",
      {
        ...attributes,
        rows: 2,
        spellcheck: "false",
        oninput: () => onChange(typed(area.value, Array.isArray(value) ? {} : { type: "string" })),
      },
      text,
    );
    /** @param {string} column */
    const insert = (column) => {
      area.setRangeText(`{{${column}}}`, area.selectionStart, area.selectionEnd, "end");
      area.dispatchEvent(new Event("input"));
      area.focus();
    };
    area.setSelectionRange(text.length, text.length);
    const menu = select(
      [["", "Insert a column…"], ...context.columns],
      "",
      (column) => (insert(column), (menu.value = "")),
      { "aria-label": "Insert a column", class: "insert" },
    );
    return h("div", "property wide", label, context.columns.length > 0 && menu, area);
  }

  const input = h("input", { ...attributes, value: text, autocomplete: "off", spellcheck: "false" });
  const report = () => onChange(typed(input.value, schema));
  input.addEventListener("input", report);
  input.addEventListener("keydown", (event) => {
    const step =
      ({ ArrowUp: 1, ArrowDown: -1 }[event.key] ?? 0) *
      (event.shiftKey ? 5 : schema.maximum <= 10 ? 0.1 : schema.type === "integer" ? 1 : 0.5);
    if (!step || schema.type === "string" || Number.isNaN(Number(input.value))) return;
    event.preventDefault();
    input.value = String(Math.round((Number(input.value) + step) * 100) / 100);
    report();
  });
  if (schema.format !== "color")
    return h("div", `property ${schema.type === "object" || text.length > 18 ? "wide" : ""}`, label, input);

  const swatch = h("input", {
    type: "color",
    value: hex(context.resolve(text)),
    "aria-label": `Pick the ${labelFor(key).toLowerCase()}`,
  });
  swatch.addEventListener("input", () => ((input.value = swatch.value), report()));
  input.addEventListener("input", () => (swatch.value = hex(context.resolve(input.value))));
  return h("div", `property ${text.length > 12 ? "wide" : ""}`, label, h("div", "color", swatch, input));
}
