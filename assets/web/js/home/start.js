// A new project from a sheet, a zip, a folder or a link.

import { call, faultsOf, form } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { acceptDrops, choose } from "../lib/drop.js";
import { faultList } from "../lib/faults.js";
import { button, icon, whileBusy } from "../lib/ui.js";
import { fileName, isSheet } from "../lib/upload.js";

/** @import { Options } from "../lib/api.js" */
/** @import { Picked } from "../lib/drop.js" */

/** A name that a project may have. @param {string} title */
function projectName(title) {
  const plain = title.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (
    plain
      .replace(/[^a-z0-9]+/g, "-")
      .slice(0, 48)
      .replace(/^-|-$/g, "") || "cards"
  );
}

/** @param {Picked} files @returns {[name: string, Options]} */
function describe(files) {
  const stem = (/** @type {string} */ path) => fileName(path).replace(/(\.deck)?\.\w+$/, "");
  const [[first, file]] = files;
  if (files.length === 1 && /\.zip$/i.test(first)) {
    // A downloaded project keeps its name to the letter.
    const name = /^[a-z0-9][\w.-]{0,63}$/i.test(stem(first)) ? stem(first) : projectName(stem(first));
    return [name, { body: file, headers: { "Content-Type": "application/zip" } }];
  }
  const folder = first.split("/")[0];
  if (files.every(([path]) => path.startsWith(`${folder}/`))) {
    return [projectName(folder), { body: form(files.map(([path, inner]) => [path.slice(folder.length + 1), inner])) }];
  }
  return [projectName(stem(files.find(([path]) => isSheet(path))?.[0] ?? first)), { body: form(files) }];
}

export function starter() {
  const faults = h("div", { role: "alert" });

  /** @type {(wanted: string, options: Options) => Promise<void>} */
  const create = (wanted, options) =>
    whileBusy(zone, async () => {
      fill(faults);
      try {
        const { name } = await call("POST", `/projects/${wanted}/start`, options);
        location.assign(`/studio/${name}/gallery`);
      } catch (error) {
        fill(faults, faultList(faultsOf(error)));
      }
    });
  const take = (/** @type {Picked} */ files) => files.length && create(...describe(files));
  acceptDrops(take);

  const link = h("input", {
    required: true,
    "aria-label": "Link to a Google Sheet",
    placeholder: "Paste a Google Sheet's link",
  });
  const onsubmit = (/** @type {Event} */ event) => (
    event.preventDefault(),
    create("google-sheet", { query: { link: link.value.trim() } })
  );
  const zone = h(
    "section",
    "zone",
    icon("upload"),
    h("h2", {}, "Drop a spreadsheet here"),
    h("p", "note", "CSV, Excel or ODS, with its art if you have some. A project's folder or zip works too."),
    h(
      "div",
      "row",
      button("Choose files", async () => take(await choose({ multiple: true })), "primary"),
      button("Choose a folder", async () => take(await choose({ webkitdirectory: true }))),
      button("Try a sample", () => create("sample", { query: { sample: true } })),
    ),
    h("form", { class: "row link", onsubmit }, link, h("button", {}, "Use link")),
    faults,
  );
  return zone;
}
