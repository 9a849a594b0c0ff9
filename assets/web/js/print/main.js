// From the deck to paper, a printer's shop or a virtual table.

import { faultsOf, get } from "../lib/api.js";
import { fill, h, latest, part } from "../lib/dom.js";
import { faultList } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { pdfButton } from "../lib/printing.js";
import { base, noDeck, open } from "../lib/project.js";
import { empty, panel } from "../lib/ui.js";
import { count } from "../lib/words.js";
import { exportPanels } from "./exports.js";
import { optionsPanel } from "./options.js";
import { reprintPanel } from "./reprint.js";

/** @param {import("../lib/types.js").Project} project */
async function start(project) {
  if (!project.decks.length) return fill(part("view"), noDeck());
  const paper = h(
    "section",
    { class: "paper", "aria-label": "The first sheet" },
    h("progress", { "aria-label": "Drawing the first sheet" }),
  );
  const [reprint, total] = [reprintPanel(), h("span", "note")];

  const drawSheet = latest(async () => {
    try {
      /** @type {{sides: string[], sheets: number}} */
      const { sides, sheets } = await get(`${base}/first-sheet`);
      const figure = (/** @type {string} */ src, /** @type {number} */ at) => {
        const side = at ? "back" : "front";
        return h(
          "figure",
          {},
          h("img", { src, alt: `The first sheet's ${side}` }),
          h("figcaption", "note", `Sheet 1 of ${sheets}, ${side}`),
        );
      };
      fill(paper, sides.length ? sides.map(figure) : empty("There is nothing to print"));
      fill(total, `${count(sheets, "sheet")}. Print at 100%.`);
    } catch (error) {
      fill(paper, empty("The sheet cannot be drawn", faultList(faultsOf(error))));
      fill(total);
    }
  });
  drawSheet();
  reprint.refresh();

  const options = await optionsPanel().catch((error) => panel("Print at home", faultList(faultsOf(error))));
  options.append(h("div", "row", pdfButton(), total));
  fill(
    part("view"),
    paper,
    h("div", "stack controls", options, reprint.element),
    h("div", "elsewhere", exportPanels()),
  );
  let { updated_at: inputs, latest: job } = project;
  follow((state) => {
    if (state.inputs !== inputs || state.latest !== job) drawSheet();
    if (state.latest !== job) reprint.refresh();
    ({ inputs, latest: job } = state);
  }, reprint.showState);
}

await open(start);
