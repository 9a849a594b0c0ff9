// Deleted projects, which can still be brought back.

import { call, hasCode } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button, dialog, panel } from "../lib/ui.js";
import { ago } from "../lib/words.js";
import { askName } from "./actions.js";

/** @import { Trashed } from "../lib/types.js" */

/** @param {Trashed} project */
async function restore({ id, name }) {
  const path = `/trash/${id}/restore`;
  try {
    await call("POST", path);
  } catch (error) {
    if (!hasCode(error, "PROJECT_EXISTS")) throw error;
    await askName(`Restore ${name}`, {
      action: "Restore",
      suggestion: `${name.slice(0, 55)}-restored`,
      about: `Another project is called ${name} now, so this one needs a new name.`,
      submit: (next) => call("POST", path, { json: { name: next } }),
    });
  }
}

/** @param {Trashed} project */
function purge({ id, name }) {
  const warning = h("p", {}, "Its files, history, renders and snapshots are deleted. This cannot be undone.");
  const submit = () => call("DELETE", `/trash/${id}`);
  return dialog(`Delete ${name} for good?`, warning, { action: "Delete for good", danger: true, submit });
}

/** @param {Trashed[]} projects @param {() => Promise<void>} reload */
export function trashPanel(projects, reload) {
  /** @param {Trashed} project */
  const line = (project) =>
    h(
      "li",
      {},
      h("div", "grow", h("b", {}, project.name), h("p", "note", `Deleted ${ago(project.deleted_at)}`)),
      button("Restore", () => restore(project).finally(reload), {
        class: "small",
        "aria-label": `Restore ${project.name}`,
      }),
      button("Delete for good", () => purge(project).finally(reload), {
        class: "quiet small",
        "aria-label": `Delete for good: ${project.name}`,
      }),
    );
  const about = h("p", "note", "A project stays here for 30 days, unless the server is set otherwise.");
  return panel("Trash", about, h("ul", "lines", projects.map(line)));
}
