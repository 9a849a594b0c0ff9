// The selected element's properties, as a form made from the template's JSON Schema.

import { h } from "../lib/dom.js";
import { member } from "../lib/pointer.js";
import { control } from "./controls.js";
import { typeOf } from "./elements.js";

/** @import { Context } from "./controls.js" */

const PLACE = ["X", "Y", "Width", "Height"];
const SHAPE = ["FillColor", "StrokeColor", "Stroke"];
const TEXT = ["Source", "Font", "FontSize", "Style", "Color", "Align", "VAlign"];
/** What a designer most often wants of each type. The rest is one click away. @type {Record<string, string[]>} */
const FIRST = {
  card: ["SizeMM", "Shape", "Background", "BleedMM", "Copies", "Output"],
  text: TEXT,
  textlist: TEXT,
  image: ["Source", "Fit", "CornerRadius"],
  rectangle: [...SHAPE, "CornerRadius"],
  circle: SHAPE,
  polygon: [...SHAPE, "Sides"],
  line: ["Stroke", "StrokeColor"],
  list: ["Source", "Count", "Mode", "Spacing"],
  group: ["Mode", "Spacing", "Padding"],
};
/** These hold elements or long lists, and are edited in the list of elements or in the text. */
const STRUCTURE =
  /^(type|children|cases|back|components|constants|variants|icons|replace|rows|lookups|params|fields|prefabs|tables|pdf|tts|\$schema)$/i;
/** A side has these only for its elements to read. The design's settings change them. */
const CARRIED = /^(color|source)$/i;

let isMoreOpen = false;

/**
 * @param {any} schema Of the whole template.
 * @param {any} element
 * @param {"card" | "back" | "element"} role
 * @param {Context} context
 * @param {(key: string, value: unknown) => unknown} onChange
 */
export function propertyForm(schema, element, role, context, onChange) {
  const type = role === "card" ? "card" : typeOf(element).toLowerCase();
  const ofType = member(schema.$defs, `${type}Element`) ?? schema.$defs.NoneElement;
  /** @type {Record<string, any>} */
  const known =
    role === "card"
      ? schema.properties
      : { ...(role === "back" ? schema.$defs.Element.properties : {}), ...ofType.properties };
  const spelt = (/** @type {string} */ key) =>
    Object.keys(known).find((own) => own.toLowerCase() === key.toLowerCase()) ?? key;

  const place = role === "element" ? PLACE : [];
  const first = new Set([
    ...(role === "back" ? ["Background"] : []),
    ...(FIRST[type] ?? []),
    ...Object.keys(element)
      .map(spelt)
      .filter((key) => role === "element" || !CARRIED.test(key)),
  ]);
  const isListed = (/** @type {string} */ key) => !STRUCTURE.test(key) && !place.includes(key);
  const rest = Object.keys(known).filter((key) => isListed(key) && !first.has(key));
  /** @param {string[]} keys @param {string} [kind] */
  const grid = (keys, kind = "") =>
    h(
      "div",
      `properties ${kind}`,
      keys.map((key) => control(key, known[key], member(element, key), context, (value) => onChange(key, value))),
    );

  const more = h(
    "details",
    { open: isMoreOpen, ontoggle: () => (isMoreOpen = more.open) },
    h("summary", {}, "More properties"),
    grid(rest),
  );
  return [
    grid([...first].filter(isListed)),
    place.length > 0 && h("div", "stack tight", h("h3", {}, "Place and size, in mm"), grid(place, "four")),
    more,
  ];
}
