// The elements of one side as a list, and the dialog that adds one.

import { fill, h } from "../lib/dom.js";
import { join, member, valueAt } from "../lib/pointer.js";
import { dialog, field, icon, segments, select } from "../lib/ui.js";
import { KINDS, childrenAt, iconOf, labelOf, sideAt } from "./elements.js";

/** @import { Place } from "./elements.js" */

/** @param {any} element */
const nameOf = (element) => String(member(element, "Name") ?? "").trim() || labelOf(element);

/**
 * @param {HTMLElement} holder
 * @param {{file: string, top: any, side: string, selected: Place, onSelect: (place: Place) => unknown}} view
 */
export function showLayers(holder, { file, top, side, selected, onSelect }) {
  const hadFocus = holder.contains(document.activeElement);
  /** @param {string} pointer @param {string} label @param {import("../lib/ui.js").Icon} picture @returns {HTMLElement} */
  const entry = (pointer, label, picture) => {
    const list = childrenAt(top, pointer);
    const children = valueAt(top, list);
    const isCurrent = selected.file === file && selected.pointer === pointer;
    const choice = h(
      "button",
      { type: "button", "aria-current": isCurrent && "true", onclick: () => onSelect({ file, pointer }) },
      icon(picture),
      h("span", {}, label),
    );
    const inner = Array.isArray(children)
      ? children.map((child, at) => entry(join(list, at), nameOf(child), iconOf(child)))
      : [];
    return h("li", {}, choice, inner.length > 0 && h("ul", {}, inner));
  };
  fill(holder, top && h("ul", {}, entry(sideAt(top, side), side === "back" ? "Back" : "Card", "card")));
  if (hadFocus) /** @type {HTMLElement | null} */ (holder.querySelector("[aria-current]"))?.focus();
}

/** Asks what to add. @param {string[]} columns @param {(type: string, source: string) => Promise<unknown>} add */
export function askForElement(columns, add) {
  let type = KINDS[0];
  const column = select(
    [
      ...columns.map((name) => /** @type {[string, string]} */ ([`{{${name}}}`, name])),
      ["", "None: the same on every card"],
    ],
    "",
    undefined,
  );
  column.selectedIndex = 0;
  const shows = field("Column", column, "Each card shows its own cell.");
  /** @param {string} next */
  const choose = (next) => {
    type = next;
    shows.hidden = !["Text", "Image"].includes(type);
    const art = columns.findIndex((name) => /art|image|picture|illustration|icon/i.test(name));
    if (type === "Image" && art >= 0) column.selectedIndex = art;
  };
  const kinds = segments(
    "Kind",
    KINDS.map((kind) => [kind, kind]),
    type,
    choose,
  );
  kinds.classList.add("kinds");
  const submit = () => add(type, column.value || (type === "Text" ? "New text" : "picture.png"));
  return dialog("Add an element", [kinds, shows], { action: "Add", submit });
}
