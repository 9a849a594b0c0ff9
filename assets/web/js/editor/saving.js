// Undo, redo and Save, with their keys.

import { call, faultsOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { faultList } from "../lib/faults.js";
import { base } from "../lib/project.js";
import { button, dialog, iconButton, toast, whileBusy } from "../lib/ui.js";
import { savingWords } from "./state.js";

/** @import { Draft } from "./draft.js" */
/** @import { State } from "./state.js" */

/** The card on the stage may be sound, and another not. @param {Draft} draft */
async function mayBeSaved(draft) {
  const tried = await draft
    .reached(() => call("POST", `${base}/trial`, draft.upload))
    .catch((error) => faultsOf(error) && []);
  const options = { action: "Save anyway", danger: true, cancel: "Keep editing", startsOnCancel: true };
  return !tried.length || dialog("This would stop the render", faultList(tried), options);
}

/** @param {Draft} draft @param {() => State} current */
export function saveBar(draft, current) {
  const undo = iconButton("undo", "Undo", () => void draft.undo());
  const redo = iconButton("redo", "Redo", () => void draft.redo());
  const saveButton = button("Save", save, "primary");
  const words = h("span", { role: "status" });

  function show() {
    const { isCutOff, steps, unsaved } = draft;
    const hasRefused = Object.keys(current().refusals).length > 0;
    const text = savingWords({ isCutOff, hasUnsaved: unsaved.length > 0, hasRefused });
    undo.disabled = !steps.done.length;
    redo.disabled = !steps.undone.length;
    words.className = isCutOff ? "fault" : "note";
    if (words.textContent !== text) words.textContent = text;
  }

  function save() {
    // A fault that is in sight is the user's to save, as work that is half done.
    const mayGoOn = async () => current().isStale || mayBeSaved(draft);
    return draft.save(mayGoOn, () => toast("Saved, together with somebody else's changes.")).finally(show);
  }

  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const isElsewhere = /** @type {Element} */ (event.target).closest("dialog, [data-cell]");
    if (!(event.ctrlKey || event.metaKey) || !"szy".includes(key) || (isElsewhere && key !== "s")) return;
    event.preventDefault();
    if (key === "s") whileBusy(saveButton, save);
    else if (key === "y" || event.shiftKey) draft.redo();
    else draft.undo();
  });
  show();
  return { element: h("div", "row saving", words, undo, redo, saveButton), show };
}
