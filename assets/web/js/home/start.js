// A new project from a sheet, a zip, a folder, a link or a design.

import { askDesign } from "../import/designs.js";
import { importStep } from "../import/dialog.js";
import { isZip, stage } from "../import/staged.js";
import { faultsOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { acceptDrops, choose } from "../lib/drop.js";
import { faultList } from "../lib/faults.js";
import { button, icon, whileBusy } from "../lib/ui.js";
import { fileName, isSheet } from "../lib/upload.js";

/** @import { Material } from "../import/staged.js" */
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

/** @param {Picked} files @returns {[name: string, Material]} */
function describe(files) {
  const stem = (/** @type {string} */ path) => fileName(path).replace(/(\.deck)?\.\w+$/, "");
  const [[first]] = files;
  if (isZip(files)) {
    // A downloaded project keeps its name to the letter.
    const name = /^[a-z0-9][\w.-]{0,63}$/i.test(stem(first)) ? stem(first) : projectName(stem(first));
    return [name, { files }];
  }
  const folder = first.split("/")[0];
  if (files.every(([path]) => path.startsWith(`${folder}/`))) {
    return [projectName(folder), { files: files.map(([path, inner]) => [path.slice(folder.length + 1), inner]) }];
  }
  return [projectName(stem(files.find(([path]) => isSheet(path))?.[0] ?? first)), { files }];
}

/** @param {string} wanted @param {Material} material */
async function create(wanted, material) {
  const staged = await stage(material);
  const hasNoStep = staged.isGame || !(material.files || material.query?.link);
  const name = hasNoStep
    ? (await staged.accept(staged.choices, wanted)).name
    : await importStep(staged, { title: "From your sheet to a deck", name: wanted });
  if (name) location.assign(`/studio/${name}/gallery`);
}

export function starter() {
  const faults = h("div", { role: "alert" });

  /** @type {(wanted: string, material: Material) => Promise<void>} */
  const start = (wanted, material) =>
    whileBusy(zone, async () => {
      fill(faults);
      try {
        await create(wanted, material);
      } catch (error) {
        fill(faults, faultList(faultsOf(error)));
        faults.scrollIntoView({ block: "nearest" });
      }
    });
  const take = (/** @type {Picked} */ files) => files.length && start(...describe(files));
  acceptDrops(take);

  const link = h("input", {
    required: true,
    "aria-label": "Link to a Google Sheet",
    placeholder: "Paste a Google Sheet's link",
  });
  const onsubmit = (/** @type {Event} */ event) => (
    event.preventDefault(),
    start("google-sheet", { query: { link: link.value.trim() } })
  );
  const fromDesign = () => askDesign("Start a game", (design) => create(design, { query: { design } }));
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
      button("Start from a design", fromDesign),
      button("Try a sample", () => start("sample", { query: { sample: true } })),
    ),
    h("form", { class: "row link", onsubmit }, link, h("button", {}, "Use link")),
    faults,
  );
  return zone;
}
