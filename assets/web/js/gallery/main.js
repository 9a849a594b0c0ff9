// Every card of the latest render.

import { faultsOf } from "../lib/api.js";
import { asked, fill, h, latest, part, remember } from "../lib/dom.js";
import { errorsOf, faultList } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { downloadPdf } from "../lib/printing.js";
import { load, noDeck, open, render, viewUrl } from "../lib/project.js";
import { region } from "../lib/region.js";
import { unlessBroken } from "../lib/retry.js";
import { button, empty, icon, segments } from "../lib/ui.js";
import { count } from "../lib/words.js";
import { cardGrid, fetchPage } from "./cards.js";
import { cellFilters, filterMenus } from "./filters.js";
import {
  addressOf,
  begin,
  choose,
  isListed,
  listed,
  partOf,
  queryOf,
  showAll,
  withProject,
  withRender,
} from "./state.js";

/** @import { Diagnostic, Project } from "../lib/types.js" */
/** @import { State } from "./state.js" */

let state = begin(asked());

/** @param {(state: State) => State} next */
function change(next) {
  const { choice } = state;
  state = next(state);
  if (state.choice !== choice) remember(addressOf(state.choice));
  draw();
  if (!isListed(state) && !state.refusal.length) list();
}

/** @param {() => Promise<unknown>} task */
async function attempt(task) {
  try {
    await task();
  } catch (error) {
    change((now) => ({ ...now, refusal: faultsOf(error) }));
  }
}

const list = latest(() =>
  attempt(async () => {
    const { job } = state;
    if (!job || isListed(state)) return;
    const query = queryOf(state);
    const page = await fetchPage(job, query);
    change((now) => listed(now, { job, query, page }));
  }),
);

const catchUp = latest(async () => {
  const project = await unlessBroken(load);
  if (project) change((now) => withProject(now.job === project.latest ? now : { ...now, refusal: [] }, project));
});

const grid = cardGrid();
const menus = filterMenus(change);
const tests = cellFilters(change);
const search = h("input", {
  type: "search",
  placeholder: "Search cards",
  "aria-label": "Search cards",
  oninput: () => change((now) => choose(now, { q: search.value })),
});
const sides = segments(
  "Sides",
  [
    ["front", "Fronts"],
    ["back", "Backs"],
    ["both", "Both"],
  ],
  "front",
  (value) => change((now) => choose(now, { sides: value })),
);
const downloadButton = button(
  [icon("download"), "Download PDF"],
  () => (change((now) => ({ ...now, refusal: [] })), attempt(() => downloadPdf(partOf(state)))),
  "primary",
);

/** @param {State} state */
function summaryOf({ listing, choice }) {
  if (!listing) return null;
  const { total, all, edition, editions } = listing.page;
  return { total, all, edition, editions, deck: choice.deck, isComparison: Boolean(listing.query.since) };
}

const summary = region(
  h("p", { class: "note summary", role: "status" }),
  (/** @type {ReturnType<typeof summaryOf>} */ counts) => {
    if (!counts) return null;
    const { total, all, edition, editions, deck } = counts;
    if (!counts.isComparison) return (total === all ? "" : `${total.toLocaleString("en")} of `) + count(all, "card");
    const elsewhere = editions.filter(({ name, changes }) => name !== edition && changes > 0);
    const toPrint = editions.find(({ name }) => name === edition)?.to_print;
    return [
      count(total, "change"),
      ...elsewhere.map(({ name, changes }) => [
        " · ",
        button(`${changes} in ${name}`, () => change((now) => choose(now, { edition: name ?? "" })), "small quiet"),
      ]),
      toPrint
        ? [" · ", h("a", { href: viewUrl("print", { deck, edition }) }, `Print ${count(toPrint, "card")}`)]
        : null,
    ];
  },
);

const banner = region(h("div"), (/** @type {{faults: Diagnostic[], hasCards: boolean}} */ { faults, hasCards }) => {
  const errors = errorsOf(faults).length;
  const title = errors
    ? `${count(errors, "error")} stopped the render${hasCards ? ". These are the cards from before." : ""}`
    : count(faults.length, "warning");
  const isOpen = errors > 0 || faults.length <= 2 || asked().has("faults");
  const attributes = { class: `banner ${errors ? "bad" : "warn"}`, open: isOpen, ontoggle: () => grid.arrange() };
  return faults.length > 0 && h("details", attributes, h("summary", {}, title), faultList(faults));
});

const refusal = region(
  h("div", { role: "alert" }),
  (/** @type {Diagnostic[]} */ faults) => faults.length > 0 && h("div", "banner bad", faultList(faults)),
);

/** Why there is no card to see, if there is none. @param {State} state */
function absenceOf({ hasDecks, job, listing, progress, faults, choice }) {
  if (!hasDecks) return { kind: "deck" };
  if (!job) return progress ? { kind: "making", progress } : { kind: errorsOf(faults).length ? "errors" : "render" };
  if (!listing || listing.page.total) return null;
  const isUnchanged = choice.since && listing.page.editions.every(({ changes }) => !changes);
  return { kind: isUnchanged ? "change" : "match" };
}

const notice = region(h("div"), (/** @type {ReturnType<typeof absenceOf>} */ absence) => {
  if (!absence) return null;
  const { kind, progress } = absence;
  if (kind === "deck") return noDeck();
  if (progress) {
    const { done, total } = progress;
    return empty(
      "Making your cards",
      h("progress", { "aria-label": "Progress", max: total || null, value: total ? done : null }),
    );
  }
  if (kind === "change" || kind === "match")
    return empty(
      kind === "change" ? "Nothing has changed" : "No card matches",
      button("Show all cards", () => change(showAll)),
    );
  return empty(
    "No cards yet",
    kind === "errors" && h("p", {}, "They appear as soon as the errors above are mended."),
    button("Render again", () => render()),
  );
});

const toolbar = h("div", "toolbar", search, summary, sides, downloadButton);
const filters = h("div", "narrowing", menus.element, tests.element);

function draw() {
  const { choice, hasDecks, faults, job } = state;
  toolbar.hidden = filters.hidden = banner.hidden = !hasDecks;
  if (search.value !== choice.q) search.value = choice.q;
  sides.show(choice.sides || "front");
  menus.show(state);
  tests.show(state);
  summary.show(summaryOf(state));
  banner.show({ faults, hasCards: Boolean(job) });
  refusal.show(errorsOf(state.refusal).filter(({ message }) => faults.every((known) => known.message !== message)));
  notice.show(absenceOf(state));
  grid.show(hasDecks ? state.listing : null, choice.sides || "front");
}

/** @param {Project} project */
function start(project) {
  fill(part("view"), toolbar, filters, refusal, banner, notice, grid.element);
  change((now) => withProject({ ...now, progress: { done: 0, total: 0 } }, project));
  follow((live) => {
    change((now) => withRender(now, live));
    if (!live.busy || live.latest !== state.job) catchUp();
  });
  // Taking a snapshot in another window is no event.
  addEventListener("focus", catchUp);
}

await open(start);
