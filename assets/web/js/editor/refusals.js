// Says beneath a field why its value is not in the template.

import { h } from "../lib/dom.js";
import { parentOf } from "../lib/pointer.js";
import { sentenceOf } from "../lib/wording.js";

/** @import { State } from "./state.js" */

/** The control that makes edits of a kind: `form POINTER` for a property, or `form setting NAME`. @param {string} kind */
function controlOf(kind) {
  const setting = /^form setting (.*)/s.exec(kind)?.[1];
  const key = kind.slice(parentOf(kind).length + 1);
  return document.getElementById(setting ? `setting-${encodeURIComponent(setting)}` : `property-${key}`);
}

/** @param {HTMLElement} form @param {State["refusals"]} refusals @param {(Element | undefined)[]} faulty Controls whose value is in the template, and has an error. */
export function markFields(form, refusals, faulty) {
  const reasons = new Map(
    Object.entries(refusals).map(([kind, errors]) => [controlOf(kind), `Not used. ${sentenceOf(errors)}`]),
  );
  for (const control of /** @type {NodeListOf<HTMLElement>} */ (
    form.querySelectorAll("[id]:is(input, select, textarea)")
  )) {
    const reason = reasons.get(control);
    const holder = control.closest(".property, .swatch");
    const old = document.getElementById(`${control.id}-refusal`);
    control.ariaInvalid = reason || faulty.includes(control) ? "true" : null;
    if (old?.textContent === reason) continue;
    old?.remove();
    if (reason) holder?.after(h("p", { id: `${control.id}-refusal`, class: "fault refused", role: "alert" }, reason));
  }
}
