// The controls that every view shares.

import { Problem, send } from "./api.js";
import { fill, h, part } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

const TOAST_MS = 6000;

const ICONS = {
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  left: "m14 6-6 6 6 6",
  right: "m10 6 6 6-6 6",
  up: "m6 14 6-6 6 6",
  down: "m6 10 6 6 6-6",
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "m15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  upload: "M12 16V5m-5 5 5-5 5 5M5 20h14",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  warning: "M12 4 2.5 20h19zM12 10v4m0 3v.01",
  die: "M5 4h14a1 1 0 0 1 1 1v14a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1zM8 8h1v1H8zM11.5 11.5h1v1h-1zM15 15h1v1h-1z",
  text: "M5 7V5h14v2M12 5v14m-3 0h6",
  image: "M4 5h16v14H4zm0 11 5-5 4 4 2-2 5 5M15 9v.01",
  rectangle: "M4 6h16v12H4z",
  circle: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16z",
  line: "M4 12h16",
  polygon: "M8 4h8l5 8-5 8H8l-5-8z",
  list: "M9 6h11M9 12h11M9 18h11M4 6v.01M4 12v.01M4 18v.01",
  group: "M4 8V4h4m8 0h4v4m0 8v4h-4m-8 0H4v-4",
  card: "M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2z",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** It shows that it is busy until `action` ends, and is not pressed twice. @param {Child} label @param {() => void} action @param {Attributes | string} [attributes] */
export function button(label, action, attributes = {}) {
  const element = h(
    "button",
    { type: "button", ...(typeof attributes === "string" ? { class: attributes } : attributes) },
    label,
  );
  element.addEventListener("click", () => whileBusy(element, action));
  return element;
}

/** @param {Icon} name @param {string} label @param {() => void} action */
export const iconButton = (name, label, action) =>
  button(icon(name), action, { class: "quiet square", "aria-label": label, title: label });

/** @param {HTMLElement} element @param {() => void | Promise<unknown>} action */
export async function whileBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } finally {
    element.ariaBusy = null;
  }
}

/** @param {string} label @param {HTMLElement} control @param {Child} [note] */
export const field = (label, control, note) =>
  h("label", "field", h("span", {}, label), control, note ? h("small", {}, note) : null);

/** @typedef {string | [value: string, label: string]} Choice */

/** @param {Choice[]} choices @param {string} value @param {(value: string) => unknown} [onChange] @param {Attributes} [attributes] */
export function select(choices, value, onChange, attributes = {}) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  const element = h(
    "select",
    attributes,
    pairs.map(([word, label]) => h("option", { value: word, selected: word === value }, label)),
  );
  element.addEventListener("change", () => onChange?.(element.value));
  return element;
}

/** Buttons of which one is pressed. @param {string} label @param {[string, string][]} choices @param {string} value @param {(value: string) => unknown} onChange */
export function segments(label, choices, value, onChange) {
  /** @type {(chosen: string) => void} */
  const show = (chosen) => buttons.forEach((one, at) => (one.ariaPressed = String(choices[at][0] === chosen)));
  const buttons = choices.map(([word, text]) =>
    h("button", { type: "button", onclick: () => (show(word), onChange(word)) }, text),
  );
  show(value);
  return Object.assign(h("div", { class: "segments", role: "group", "aria-label": label }, buttons), { show });
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} onChange */
export function checkbox(label, checked, onChange) {
  const input = h("input", { type: "checkbox", checked, onchange: () => onChange(input.checked) });
  return h("label", "check", input, label);
}

/** @param {string} title @param {...Child} children */
export const empty = (title, ...children) => h("div", "empty", h("h2", {}, title), ...children);

/** @param {string} title @param {...Child} children */
export const panel = (title, ...children) => h("section", "panel", h("h2", {}, title), ...children);

/** @param {string} message @param {string} [kind] */
export function toast(message, kind = "") {
  const element = h("p", `toast ${kind}`, message);
  fill(part("toasts"), element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/**
 * A modal form. It stays open and shows the reason if `submit` fails. Resolves to whether it was submitted.
 * @param {string} title
 * @param {Child} content
 * @param {{action: string, danger?: boolean, cancel?: string | null, startsOnCancel?: boolean, submit?: () => unknown}} options
 * @returns {Promise<boolean>}
 */
export function dialog(title, content, { action, danger, cancel = "Cancel", startsOnCancel, submit }) {
  const fault = h("p", { class: "fault", role: "alert" });
  const confirm = h("button", danger ? "danger" : "primary", action);
  const attempt = async () => {
    try {
      await submit?.();
      element.close("done");
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      fill(fault, error.message);
    }
  };
  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), whileBusy(confirm, attempt));
  const back = cancel && button(cancel, () => element.close(), { autofocus: startsOnCancel });
  const buttons = h("div", "row end", back, confirm);
  const element = h(
    "dialog",
    { "aria-label": title },
    h("form", { onsubmit }, h("h2", {}, title), content, fault, buttons),
  );
  document.body.append(element);
  element.showModal();
  return new Promise((resolve) =>
    element.addEventListener("close", () => (element.remove(), resolve(element.returnValue === "done"))),
  );
}

/** Copies a field's text. Outside HTTPS and localhost there is no clipboard, and the selection must do. @param {HTMLInputElement | HTMLTextAreaElement} source */
export async function copyFrom(source) {
  source.select();
  const copied = await navigator.clipboard?.writeText(source.value).then(
    () => true,
    () => false,
  );
  toast(copied ? "Copied." : "It is selected. Press Ctrl+C to copy it.");
}

/** @param {string} address @param {string} name */
export const download = (address, name) => h("a", { href: address, download: name }).click();

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Problem)) return;
  event.preventDefault();
  toast([event.reason.message, event.reason.hint].filter(Boolean).join(" "), "error");
});

document.getElementById("sign-out")?.addEventListener("click", async () => {
  await send("DELETE", "/session");
  location.assign("/");
});
