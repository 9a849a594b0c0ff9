// From the deck to paper, a printer's shop or a virtual table.

import { faultsOf, get } from "../lib/api.js";
import { asked, fill, guardLeaving, h, latest, part, remember } from "../lib/dom.js";
import { errorsOf, faultList } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { downloadPdf } from "../lib/printing.js";
import { base, load, noDeck, open } from "../lib/project.js";
import { region } from "../lib/region.js";
import { unlessBroken, untilReached } from "../lib/retry.js";
import { readSettings, saveSetting } from "../lib/settings.js";
import { button, empty, field, icon, panel, select } from "../lib/ui.js";
import { isSaving, read } from "../lib/unsaved.js";
import { count } from "../lib/words.js";
import { exportPanels, outcome } from "./exports.js";
import { POINTERS, optionFields } from "./options.js";
import { compare, markPrinted, printChanges, reprintBody } from "./reprint.js";
import { answered, begin, choose, offer, told } from "./state.js";

/** @import { Project } from "../lib/types.js" */
/** @import { Sheet, State } from "./state.js" */

let state = begin(asked());

/** @param {(state: State) => State} next */
function change(next) {
  const before = state;
  state = next(state);
  draw();
  if (state.part === before.part) return;
  remember(state.part);
  loadSheet();
  loadComparison();
}

const loadSheet = latest(async () => {
  const asked = state.part;
  const sheet = await untilReached(() => get(`${base}/first-sheet`, asked)).catch((error) => ({
    faults: faultsOf(error),
  }));
  change((now) => answered(now, asked, { sheet }));
});

const loadComparison = latest(async () => {
  const asked = state.part;
  const comparison = await untilReached(() => compare(asked));
  change((now) => answered(now, asked, { comparison }));
});

/** An error in a template shows in the sheet's place, and what was known before stays. */
const loadOptions = latest(async () => {
  const [project, editions, stored] = await Promise.all([
    unlessBroken(load),
    unlessBroken(() => get(`${base}/editions`)),
    unlessBroken(() => readSettings(POINTERS)),
  ]);
  if (stored) change((now) => ({ ...now, settings: read(now.settings, stored) }));
  if (project)
    change((now) =>
      offer(
        now,
        project.decks.map(({ name }) => name),
        editions,
      ),
    );
});

/** @type {import("./exports.js").Attempt} */
async function attempt(name, task) {
  change((now) => told(now, name, []));
  const faults = await task(state.part).catch((error) => errorsOf(faultsOf(error)));
  change((now) => told(now, name, faults ?? []));
}

/** @param {() => Promise<State["discardLists"] | void>} task */
const reprinting = (task) =>
  attempt("reprint", async (asked) => {
    const discardLists = (await task()) ?? [];
    change((now) => answered(now, asked, { discardLists }));
    await loadComparison();
  });

const choices = region(
  h("div", "row part"),
  (/** @type {Pick<State, "part" | "decks" | "editions">} */ { part: chosen, decks, editions }) => {
    /** @param {"deck" | "edition"} key @param {string} label @param {string[]} names */
    const menu = (key, label, names) =>
      names.length > 1 &&
      field(
        label,
        select([["", `All ${key}s`], ...names], chosen[key], (name) => change((now) => choose(now, { [key]: name })), {
          "aria-label": label,
        }),
      );
    const menus = [menu("deck", "Deck", decks), menu("edition", "Edition", editions)];
    return menus.some(Boolean) && [menus, h("p", "note", "Every download on this page follows this choice.")];
  },
);

const paper = region(
  h("section", { class: "paper", "aria-label": "The first sheet" }),
  (/** @type {Sheet | null} */ sheet) => {
    if (!sheet) return h("progress", { "aria-label": "Drawing the first sheet" });
    if ("faults" in sheet) return empty("The sheet cannot be drawn", faultList(errorsOf(sheet.faults)));
    const figures = sheet.sides.map((src, at) => {
      const side = at ? "back" : "front";
      const caption = h("figcaption", "note", `Sheet 1 of ${sheet.sheets}, ${side}`);
      return h("figure", {}, h("img", { src, alt: `The first sheet's ${side}` }), caption);
    });
    return figures.length ? figures : empty("There is nothing to print");
  },
);

const options = optionFields((pointer, value) =>
  saveSetting(pointer, value, (next) => change((now) => ({ ...now, settings: next(now.settings) }))),
);
const total = h("span", "note");
const pdfOutcome = outcome();
const reprintOutcome = outcome();
const reprint = reprintBody({
  mark: () => reprinting(() => markPrinted(state.part)),
  print: () => reprinting(() => printChanges(state.part)),
});
const exports = exportPanels(attempt);
const pdfButton = button([icon("download"), "Download PDF"], () => attempt("pdf", downloadPdf), "primary");
const controls = h(
  "div",
  "stack controls",
  panel("Print at home", options.element, h("div", "row", pdfButton, total), pdfOutcome),
  panel("Reprint", reprint.element, reprintOutcome),
);
const view = region(part("view"), (/** @type {boolean} */ hasDecks) =>
  hasDecks ? [choices, paper, controls, exports.element] : noDeck(),
);

function draw() {
  const { decks, editions, sheet, outcomes } = state;
  view.show(decks.length > 0);
  choices.show({ part: state.part, decks, editions });
  paper.show(sheet);
  options.show(state.settings);
  const each = editions.length > 1 && !state.part.edition ? ` for ${editions[0]}` : "";
  fill(total, sheet && "sheets" in sheet && `${count(sheet.sheets, "sheet")}${each}. Print at 100%.`);
  pdfOutcome.show(outcomes.pdf);
  reprint.show(state);
  reprintOutcome.show(outcomes.reprint);
  exports.show(outcomes);
}

/** @param {Project} project */
async function start(project) {
  // No control is shown before its stored value is known.
  await loadOptions();
  loadSheet();
  guardLeaving(() => isSaving(state.settings));
  let { updated_at: inputs, latest: job } = project;
  follow(
    (live) => {
      if (live.inputs !== inputs) loadOptions();
      if (live.inputs !== inputs || live.latest !== job) loadSheet();
      if (!live.busy || live.latest !== job || !state.comparison) loadComparison();
      ({ inputs, latest: job } = live);
    },
    (live) => change((now) => ({ ...now, live })),
  );
  // Taking a snapshot in another window is no event.
  addEventListener("focus", loadComparison);
}

await open(start);
