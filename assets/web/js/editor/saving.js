// Undo, redo and Save, with their keys.

import { h } from "../lib/dom.js";
import { button, iconButton, toast, whileBusy } from "../lib/ui.js";

/** @import { Draft } from "./draft.js" */

/** @param {Draft} draft */
export function saveBar(draft) {
  const [undo, redo] = [
    iconButton("undo", "Undo", () => void draft.undo()),
    iconButton("redo", "Redo", () => void draft.redo()),
  ];
  const saveButton = button("Save", save, "primary");
  const state = h("span", { class: "note", role: "status" });

  function show() {
    undo.disabled = !draft.done.length;
    redo.disabled = !draft.undone.length;
    state.textContent = draft.unsaved.length ? "Unsaved" : "Saved";
  }

  function save() {
    return draft.save(() => toast("Saved, together with somebody else's changes.")).finally(show);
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
  return { element: h("div", "row saving", state, undo, redo, saveButton), show };
}
