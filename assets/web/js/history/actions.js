// Labelling a version, and bringing one back.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { base, load } from "../lib/project.js";
import { dialog, field, toast } from "../lib/ui.js";
import { moment } from "../lib/words.js";

/** @import { Version } from "./changes.js" */

/** @param {Version} version */
export function askLabel({ id, label }) {
  const input = h("input", { value: label, maxlength: 200, placeholder: "Playtest 3" });
  const submit = () => call("PATCH", `${base}/versions/${id}`, { json: { label: input.value } });
  const note = "A version with a label is kept for ever. Leave it blank to take the label off.";
  return dialog("Label this version", field("Label", input, note), { action: "Save", submit });
}

/** @param {Version} version @param {string} [path] Only this file. */
export function askRestore({ id, at, label }, path) {
  const when = label ? `in “${label}”` : `on ${moment(at)}`;
  const facts = [
    path ? `${path} becomes as it was ${when}.` : `Every file becomes as it was ${when}, and later files go.`,
    "What you have now stays in the history.",
    !path && "A linked sheet is not changed. Download the version to get its rows.",
  ];
  const submit = async () => {
    const before = await load();
    const after = await call("POST", `${base}/versions/${id}/restore`, { query: { path } });
    toast(after.hash === before.hash ? "Nothing has changed: it was like that already." : "Restored.");
  };
  const content = facts.map((fact) => fact && h("p", {}, fact));
  return dialog(path ? "Restore this file?" : "Restore this version?", content, { action: "Restore", submit });
}
