// What can be done with a whole project.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { archiveUrl } from "../lib/project.js";
import { button, dialog, field, iconButton, toast } from "../lib/ui.js";

/**
 * @param {string} title
 * @param {{action: string, suggestion: string, about: string, submit: (name: string) => Promise<unknown>}} options
 */
export function askName(title, { action, suggestion, about, submit }) {
  const input = h("input", { value: suggestion, required: true, maxlength: 64, autocapitalize: "off" });
  const content = [h("p", {}, about), field("Name", input, "Letters from a to z, digits, -, _ and dots. No spaces.")];
  const answer = dialog(title, content, { action, submit: () => submit(input.value.trim()) });
  input.select();
  return answer;
}

/** @param {string} name @param {() => Promise<void>} reload Follows every attempt, since one may show that the list is old. */
export function projectActions(name, reload) {
  const base = `/projects/${name}`;
  const rename = () =>
    askName(`Rename ${name}`, {
      action: "Rename",
      suggestion: name,
      about: "It keeps its history, snapshots and campaigns, and its webhook goes on working.",
      submit: (next) => call("POST", `${base}/rename`, { json: { name: next } }),
    });
  const duplicate = () =>
    askName(`Duplicate ${name}`, {
      action: "Duplicate",
      suggestion: `${name.slice(0, 59)}-copy`,
      about: "The copy has the files as they are now, and a history of its own.",
      submit: (next) => call("POST", `${base}/copy`, { json: { name: next } }),
    });
  const remove = async () => {
    const facts = [
      "It goes to the trash at the foot of this page, where you can restore it with its history.",
      "Its webhook and published images stop at once. Its campaigns go on, unless you delete them under Table first.",
    ];
    const options = { action: "Move to the trash", danger: true, submit: () => call("DELETE", base) };
    const content = facts.map((fact) => h("p", {}, fact));
    if (await dialog(`Delete ${name}?`, content, options)) toast(`${name} is in the trash.`);
  };
  const look = (/** @type {string} */ verb) => ({ class: "button quiet small", "aria-label": `${verb} ${name}` });
  return h(
    "div",
    "actions",
    h("a", { ...look("Download"), href: archiveUrl(name), download: true }, "Download"),
    button("Rename", () => rename().then(reload), look("Rename")),
    button("Duplicate", () => duplicate().then(reload), look("Duplicate")),
    iconButton("trash", `Delete ${name}`, () => remove().then(reload)),
  );
}
