// A menu of actions at a point of the window.

import { h } from "../lib/dom.js";

/** @import { Action } from "./actions.js" */
/** @import { State } from "./state.js" */

const MARGIN = 8;
const IS_MAC = navigator.platform.startsWith("Mac");

/** As the keyboard has it. @param {string} chord */
export const keysText = (chord) =>
  chord
    .replace("Arrow", "")
    .replace("Ctrl", IS_MAC ? "⌘" : "Ctrl")
    .replace("Alt", IS_MAC ? "⌥" : "Alt");

/** @param {string} label @param {Action[][]} groups @param {State} state @param {number} x @param {number} y */
export function showMenu(label, groups, state, x, y) {
  const from = /** @type {HTMLElement} */ (document.activeElement);
  const close = () => {
    menu.hidePopover();
    from.focus({ preventScroll: true });
  };
  const item = (/** @type {Action} */ { label, keys, isEnabled, run }) =>
    h(
      "button",
      {
        type: "button",
        role: "menuitem",
        tabindex: -1,
        disabled: isEnabled?.(state) === false,
        onclick: () => (close(), run()),
      },
      label,
      keys && h("kbd", { "aria-hidden": "true" }, keysText(keys[0])),
    );
  const entries = groups.flatMap((group, at) => [at > 0 && h("hr"), ...group.map(item)]);
  const menu = h("div", { role: "menu", class: "menu", popover: "manual", "aria-label": label, tabindex: -1 }, entries);
  const items = [...menu.querySelectorAll("button")].filter((one) => !one.disabled);
  menu.addEventListener("keydown", (event) => {
    const at = items.findIndex((one) => one === document.activeElement);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) items.at(next)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  });
  menu.addEventListener("toggle", () => menu.matches(":popover-open") || menu.remove());
  // Some systems open a context menu while the button is still down, and letting go would close an automatic popover.
  const outside = new AbortController();
  const dismiss = (/** @type {Event} */ event) => {
    if (menu.contains(/** @type {Node} */ (event.target))) return;
    outside.abort();
    if (menu.isConnected) menu.hidePopover();
  };
  addEventListener("pointerdown", dismiss, { signal: outside.signal });
  document.body.append(menu);
  menu.showPopover();
  menu.style.left = `${Math.max(MARGIN, Math.min(x, innerWidth - menu.offsetWidth - MARGIN))}px`;
  menu.style.top = `${Math.max(MARGIN, Math.min(y, innerHeight - menu.offsetHeight - MARGIN))}px`;
  (items[0] ?? menu).focus();
}
