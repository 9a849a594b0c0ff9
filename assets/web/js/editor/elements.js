// What a template's elements are, and what new ones look like.

import { join, member, parentOf, valueAt } from "../lib/pointer.js";

/** @import { Icon } from "../lib/ui.js" */
/** @typedef {{file: string, pointer: string}} Place */

/** @type {Record<string, Icon>} */
const ICONS = {
  text: "text",
  textlist: "text",
  image: "image",
  rectangle: "rectangle",
  circle: "circle",
  line: "line",
  polygon: "polygon",
  table: "list",
  card: "card",
  path: "polygon",
  qr: "rectangle",
  list: "list",
};

export const isObject = (/** @type {unknown} */ value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {any} element */
export function typeOf(element) {
  const type = String(member(element, "Type") ?? "None");
  return /^(none|group)$/i.test(type) ? "Group" : type;
}

/** @param {any} element */
export const iconOf = (element) => ICONS[typeOf(element).toLowerCase()] ?? "group";

/** What it shows, or else what it is. @param {any} element */
export function labelOf(element) {
  const source = member(element, "Source");
  const shown =
    typeof source === "string"
      ? source
          .replace(/\{\{([^{}|=]+)[^{}]*\}\}/g, "$1")
          .replace(/[*_]|<[^>]*>/g, "")
          .trim()
      : "";
  return shown || typeOf(element);
}

/** The pointer of the list that holds an element's children, spelt as the file has it. @param {any} top @param {string} pointer */
export function childrenAt(top, pointer) {
  const element = valueAt(top, pointer);
  if (Array.isArray(element)) return pointer;
  return join(
    pointer,
    Object.keys(isObject(element) ? element : {}).find((key) => /^children$/i.test(key)) ?? "Children",
  );
}

/** The pointer of a side's top element. @param {any} top @param {string} side */
export const sideAt = (top, side) =>
  side === "back" ? join("", Object.keys(top ?? {}).find((key) => /^back$/i.test(key)) ?? "Back") : "";

/** The element that a pointer to one of its properties or cases lies in. @param {any} top @param {string} pointer */
export function elementAround(top, pointer) {
  let at = pointer;
  while (
    at &&
    !(isObject(valueAt(top, at)) && /\/(children|back)\/\d+$|^\/back$|^\/components\/[^/]+(\/\d+)?$|^\/\d+$/i.test(at))
  )
    at = parentOf(at);
  return at;
}

export const KINDS = ["Text", "Image", "Rectangle", "Circle", "Line", "Polygon", "Path", "QR", "Table", "Card"];

/** A new element in the middle of a card of this size. @param {string} type @param {string} source @param {number} width @param {number} height */
export function newElement(type, source, width, height) {
  const short = Math.min(width, height);
  const box = (/** @type {number} */ w, /** @type {number} */ h) => {
    const [X, Y, Width, Height] = [(width - w) / 2, (height - h) / 2, w, h].map(Math.round);
    return { X, Y, Width, Height };
  };
  const color = "#4a49c9";
  /** @type {Record<string, object>} */
  const looks = {
    Text: {
      Source: source,
      ...box(width * 0.8, Math.min(10, height / 2)),
      FontSize: 12,
      Align: "Center",
      VAlign: "Middle",
    },
    Image: { Source: source, ...box(width * 0.7, height * 0.35), Fit: "Cover" },
    Rectangle: { ...box(width / 2, short / 4), FillColor: color },
    Circle: { ...box(short / 4, short / 4), FillColor: color },
    Line: { ...box(width * 0.7, 2), Stroke: 0.3, StrokeColor: color },
    Polygon: { ...box(short / 4, short / 4), Sides: 6, FillColor: color },
    Path: { Source: "M0 0H20V12Q20 20 10 24Q0 20 0 12Z", ...box(short / 4, short / 4), FillColor: color },
    QR: { Source: "https://example.com", ...box(short / 3, short / 3) },
    Table: { Source: "Roll | Effect\n1–3 | Miss\n4–6 | Hit", ...box(width * 0.8, height / 4), FontSize: 8 },
    Card: box(width / 3, height / 3),
  };
  return { Type: type, ...looks[type] };
}

/**
 * What a new Card element shows: another deck, else the other side of this one. Null if it could only show itself.
 * @param {Pick<import("./state.js").State, "decks" | "deck" | "face">} state
 * @param {boolean} hasBack
 */
export function faceToShow({ decks, deck, face }, hasBack) {
  const other = decks.find(({ name }) => name !== deck.name);
  if (other) return { Deck: other.name };
  if (face.side === "back") return { Side: "Front" };
  return hasBack ? { Side: "Back" } : null;
}
