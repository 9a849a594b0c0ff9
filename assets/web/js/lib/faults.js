// Diagnostics, each with links to its cell and its element.

import { cureButtons } from "./cures.js";
import { h } from "./dom.js";
import { name, viewUrl } from "./project.js";
import { icon } from "./ui.js";
import { inPageWords } from "./wording.js";
import { count } from "./words.js";

/** @import { Diagnostic } from "./types.js" */

const MOST_SHOWN = 50;

/** A Google Sheet goes by its id, which tells nobody anything. */
const sheetName = (file = "") => (/^[\w-]{20,}$/.test(file) ? "the linked sheet" : file);

/** The JSON file that a diagnostic's pointer or line is in. @param {Diagnostic} fault */
export const templateOf = (fault) => (fault.pointer != null || fault.line ? (fault.template ?? fault.file) : undefined);

/**
 * @param {Diagnostic[]} faults
 * @param {{cell?: (fault: Diagnostic) => unknown, element?: (fault: Diagnostic) => unknown}} [here] For a view that shows such a place itself.
 */
export function faultList(faults, here = {}) {
  const sorted = faults.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  const more = faults.length - MOST_SHOWN;
  return h(
    "ul",
    "faults",
    sorted.slice(0, MOST_SHOWN).map((fault) => faultItem(fault, here)),
    more > 0 && h("li", {}, `And ${more} more.`),
  );
}

/** @param {Diagnostic} fault @param {NonNullable<Parameters<typeof faultList>[1]>} here */
function faultItem(fault, here) {
  const { file, tab, cell, pointer, line, item } = fault;
  const template = templateOf(fault);
  /** @param {string} text @param {string} href @param {((fault: Diagnostic) => unknown) | undefined} show */
  const link = (text, href, show) => {
    const onclick = show && ((/** @type {Event} */ event) => (event.preventDefault(), show(fault)));
    return name ? h("a", { href, onclick }, text) : h("span", {}, text);
  };
  /** @type {[string, string, typeof here.cell][]} */
  const places = [];
  if (cell) places.push([`Cell ${cell} of ${tab || sheetName(file)}`, viewUrl("data", { file, tab, cell }), here.cell]);
  if (template) {
    const text = line ? `Line ${line} of ${template}` : `In ${template}`;
    places.push([text, viewUrl("editor", { file: template, pointer, item }), here.element]);
  }
  const words = inPageWords(fault);
  const message = places.length ? link(words.message, places[0][1], places[0][2]) : h("span", {}, words.message);
  message.className = "message";
  const where = h(
    "div",
    "places",
    places.map((place) => link(...place)),
    !places.length && file,
    fault.count && h("span", {}, `${fault.count} times`),
  );
  const hint = words.hint && h("p", {}, words.hint);
  return h("li", fault.severity, icon("warning"), h("div", {}, message, hint, where, name && cureButtons(fault)));
}

export const errorsOf = (/** @type {Diagnostic[]} */ faults) => faults.filter((fault) => fault.severity === "error");

/** The errors of the newest render, for a view that does not show its cards. @param {Diagnostic[]} errors */
export const errorBanner = (errors) =>
  errors.length > 0 &&
  h(
    "details",
    { class: "banner bad", open: true },
    h("summary", {}, `${count(errors.length, "error")} stopped the render`),
    faultList(errors),
  );
