// Which sheet each deck has, and keeping the cards in step with one that is edited elsewhere.

import { call, faultsOf, get } from "../lib/api.js";
import { guardLeaving, h, latest, part } from "../lib/dom.js";
import { errorBanner, errorsOf } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { base, ended, load, noDeck, open } from "../lib/project.js";
import { refreshLinks } from "../lib/reading.js";
import { region } from "../lib/region.js";
import { unlessBroken, untilReached } from "../lib/retry.js";
import { readSettings, saveMark, saveSetting } from "../lib/settings.js";
import { button, dialog, field, panel, toast } from "../lib/ui.js";
import { isSaving, read, shownValue } from "../lib/unsaved.js";
import { count } from "../lib/words.js";
import { callList, hookParts } from "./hook.js";
import { sheetList } from "./sheets.js";
import { FIRST, requested, withCalls, withSheets } from "./state.js";

/** @import { Hook, State } from "./state.js" */

const POLL = "/PollSeconds";
const INTERVALS = new Map([
  ["", "Never"],
  ["10", "Every 10 seconds"],
  ["30", "Every 30 seconds"],
  ["60", "Every minute"],
  ["300", "Every 5 minutes"],
  ["3600", "Every hour"],
]);

let state = FIRST;

/** @param {(state: State) => State} next */
function change(next) {
  state = next(state);
  draw();
}

/** While a template has an error, what was known of it stays. */
const refresh = latest(async () => {
  const project = await unlessBroken(load);
  if (!project) return;
  const hasDecks = project.decks.length > 0;
  const [sheets, stored, hook, jobs] = await Promise.all([
    hasDecks ? unlessBroken(() => get(`${base}/sheets`)) : [],
    unlessBroken(() => readSettings([POLL])),
    project.webhook ? unlessBroken(() => get(`${base}/webhook`)) : null,
    project.hook_calls.length ? unlessBroken(() => get(`${base}/jobs`)) : null,
  ]);
  change((now) => {
    const settings = stored ? read(now.settings, stored) : now.settings;
    const known = withSheets({ ...now, hasDecks, hook, settings }, sheets ?? now.sheets);
    return withCalls(known, project.hook_calls, jobs?.jobs ?? []);
  });
});

/** Null if it is refused. @param {"link" | "unlink"} route @param {{deck: string} & Record<string, unknown>} json */
async function request(route, json) {
  const { deck } = json;
  change((now) => requested(now, deck, "saving"));
  try {
    const send = () => call("POST", `${base}/${route}`, { json });
    const answer = await untilReached(send, () => change((now) => requested(now, deck, "waiting")));
    await refresh();
    change((now) => requested(now, deck, null));
    return answer ?? {};
  } catch (error) {
    change((now) => requested(now, deck, "refused", errorsOf(faultsOf(error))));
    return null;
  }
}

const isUnderWay = (/** @type {string} */ deck) => (state.requests[deck]?.status ?? "refused") !== "refused";

/** @param {string} deck @param {string} link */
async function link(deck, link) {
  if (!isUnderWay(deck) && (await request("link", { deck, link }))) toast(`${deck} follows that sheet now.`);
}

/** @param {string} deck */
async function unlink(deck) {
  const about =
    "The cells that were last read become a sheet of this project, so the cards stay. Later edits to the linked sheet no longer reach them.";
  if (isUnderWay(deck) || !(await dialog(`Unlink ${deck}?`, h("p", {}, about), { action: "Unlink" }))) return;
  let answer = await request("unlink", { deck });
  while (answer && !answer.file && answer.changed) {
    const why =
      "A copy of this sheet has its texts, but not its bold words, pictures or hidden rows. To keep those, download it as XLSX and drop it here.";
    const title = `${count(answer.changed, "card")} would change`;
    if (!(await dialog(title, h("p", {}, why), { action: "Unlink anyway", danger: true, startsOnCancel: true })))
      return;
    answer = await request("unlink", { deck, may_change: answer.changed });
  }
  if (answer?.file) toast(`${deck} reads ${answer.file} now.`);
}

/** @param {"PUT" | "DELETE"} method */
async function changeHook(method) {
  await call(method, `${base}/webhook`);
  await refresh();
}

const interval = region(
  h("select", {
    onchange: () =>
      saveSetting(POLL, Number(interval.value) || undefined, (next) =>
        change((now) => ({ ...now, settings: next(now.settings) })),
      ),
  }),
  (/** @type {string} */ seconds) => {
    const choices = INTERVALS.has(seconds) ? [...INTERVALS] : [...INTERVALS, [seconds, `Every ${seconds} seconds`]];
    return choices.map(([value, label]) => h("option", { value, selected: value === seconds }, label));
  },
);
const intervalMark = saveMark(interval);
const readNow = button("Read it now", async () =>
  toast(`Read and rendered ${count((await ended(await refreshLinks())).stats.items, "card")}.`),
);
const sheets = sheetList({ link, unlink });
const errors = region(h("div", "errors"), errorBanner);
const hook = region(h("div", "stack"), (/** @type {Hook | null} */ known) => hookParts(known, changeHook));
const calls = region(h("div"), callList);
const note = (/** @type {string} */ text) => h("p", "note", text);
const panels = [
  errors,
  h(
    "div",
    "stack",
    panel(
      "Sheets",
      note("Share a Google Sheet with anyone who has its link, and the deck follows it."),
      sheets.element,
    ),
    panel("Update on every edit", hook),
  ),
  h(
    "div",
    "stack",
    panel(
      "Check for changes",
      note(
        "The server reads a linked sheet again, and renders when a cell has changed. It needs no setup, and works on your own computer.",
      ),
      h("div", "row polling", field("How often", interval), readNow),
      intervalMark,
    ),
    panel("Last calls", calls),
  ),
];
const view = region(part("view"), (/** @type {boolean} */ hasDecks) => (hasDecks ? panels : noDeck()));

function draw() {
  view.show(state.hasDecks);
  errors.show(state.errors);
  sheets.show(state);
  hook.show(state.hook);
  interval.show(String(shownValue(state.settings, POLL) ?? ""));
  intervalMark.show(state.settings.changes[POLL]);
  calls.show(state.calls);
}

async function start() {
  await refresh();
  guardLeaving(() => isSaving(state.settings) || Object.keys(state.requests).some(isUnderWay));
  follow((live) => {
    // The line under the header tells of a link that cannot be read.
    const others = errorsOf(live.faults).filter(({ message }) => message !== live.read_fault?.message);
    if (!live.busy) change((now) => ({ ...now, errors: others }));
    if (live.render?.status !== "running") refresh();
  });
  // A new secret in another window is no event.
  addEventListener("focus", refresh);
}

await open(start);
