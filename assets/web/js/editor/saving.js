// Undo, redo and Save, with their keys, and what happens when somebody else has saved first.

import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button, dialog, iconButton, toast, whileBusy } from "../lib/ui.js";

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

  async function save() {
    try {
      await draft.save();
    } catch (error) {
      if (!(error instanceof Problem) || error.code !== "FILE_CHANGED") throw error;
      await resolveConflict(error.message);
    }
    show();
  }

  /** @param {string} message */
  async function resolveConflict(message) {
    const overwrite = button("Save mine over it", async () => {
      await draft.settleConflict(false);
      await draft.save();
      overwrite.closest("dialog")?.close();
    });
    const advice = h(
      "p",
      {},
      `${message} Nothing was overwritten. If you load the other version, Undo brings yours back.`,
    );
    const submit = () => draft.settleConflict(true);
    if (
      await dialog("Somebody else saved first", [advice, h("div", {}, overwrite)], {
        action: "Load theirs",
        cancel: "Keep editing",
        submit,
      })
    )
      toast("Loaded the other version.");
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
