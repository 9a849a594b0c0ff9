// Every other output, each as a zip.

import { h } from "../lib/dom.js";
import { faultList } from "../lib/faults.js";
import { downloadName, noteDownload } from "../lib/printing.js";
import { render } from "../lib/project.js";
import { region } from "../lib/region.js";
import { settingsWritten } from "../lib/settings.js";
import { button, download, icon, panel } from "../lib/ui.js";

/** @import { Part } from "../lib/printing.js" */
/** @import { Diagnostic } from "../lib/types.js" */
/** @typedef {(name: string, task: (part: Part) => Promise<Diagnostic[] | void>) => Promise<void>} Attempt Keeps what the task says or fails with, as the outcome of that name. */

/** @type {[title: string, exports: [output: string, name: string, about: string][]][]} */
const GROUPS = [
  [
    "Order from a printer",
    [
      ["gamecrafter", "The Game Crafter", "Images with bleed, at the product's size"],
      ["mpc", "MakePlayingCards", "Numbered fronts and backs, with bleed"],
      ["drivethru", "DriveThruCards", "Numbered JPEGs with bleed, for poker cards"],
    ],
  ],
  [
    "Play online",
    [
      ["tts", "Tabletop Simulator", "A saved object and its sheets"],
      ["screentop", "Screentop.gg", "Sprite sheets"],
      ["playingcards", "PlayingCards.io", "Images and their CSV"],
      ["foundry", "Foundry VTT", "A card stack and its images"],
    ],
  ],
  [
    "Files",
    [
      ["png", "Card images", "A PNG of every face"],
      ["items", "Game data", "items.json, for your own code"],
    ],
  ],
];

/** Cards that are ordered get printed too. */
const ORDERS = GROUPS[0][1].map(([output]) => output);

/** Gives its warnings. @param {string} output @param {Part} part */
async function downloadExport(output, part) {
  await settingsWritten();
  const job = await render({ ...part, outputs: output });
  if (ORDERS.includes(output)) noteDownload(job, part);
  if (output === "items") download(`/jobs/${job.id}/files/items.json`, "items.json");
  else download(`/jobs/${job.id}/archive.zip`, `${downloadName(part.deck, part.edition, output)}.zip`);
  return job.diagnostics;
}

/** What the last try of a download had to say. */
export const outcome = () =>
  region(
    h("div", { role: "status" }),
    (/** @type {Diagnostic[] | undefined} */ faults) => Boolean(faults?.length) && faultList(faults ?? []),
  );

/** @param {Attempt} attempt */
export function exportPanels(attempt) {
  /** @type {Map<string, ReturnType<typeof outcome>>} */
  const outcomes = new Map();
  /** @param {(typeof GROUPS)[number][1][number]} one */
  function line([output, title, about]) {
    const make = () => attempt(output, (part) => downloadExport(output, part));
    outcomes.set(output, outcome());
    return h(
      "li",
      {},
      h("div", "grow", h("b", {}, title), h("p", "note", about)),
      button(icon("download"), make, { class: "square", "aria-label": `Export for ${title}`, title: "Download" }),
      outcomes.get(output),
    );
  }
  const panels = GROUPS.map(([title, exports]) => panel(title, h("ul", "lines exports", exports.map(line))));
  return {
    element: h("div", "elsewhere", panels),
    /** @param {Record<string, Diagnostic[]>} faults */
    show: (faults) => outcomes.forEach((one, output) => one.show(faults[output])),
  };
}
