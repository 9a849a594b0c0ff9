// Keeping the cards in step with a sheet that is edited elsewhere.

import { call, get } from "../lib/api.js";
import { fill, h, latest, part } from "../lib/dom.js";
import { follow } from "../lib/live.js";
import { base, ended, load, noDeck, open } from "../lib/project.js";
import { refreshLinks } from "../lib/reading.js";
import { writeSetting } from "../lib/settings.js";
import { button, copyFrom, dialog, field, icon, panel, select, toast } from "../lib/ui.js";
import { ago, count, spaced } from "../lib/words.js";

/** @import { Job, Project } from "../lib/types.js" */

/** @type {[string, string][]} */
const INTERVALS = [
  ["", "Never"],
  ["10", "Every 10 seconds"],
  ["30", "Every 30 seconds"],
  ["60", "Every minute"],
  ["300", "Every 5 minutes"],
  ["3600", "Every hour"],
];
const PILLS = { queued: "busy", running: "busy", succeeded: "good", failed: "bad", cancelled: "warn" };

/** @param {Project} project */
function pollingPanel({ poll_seconds: seconds }) {
  const current = String(seconds ?? "");
  const choices = INTERVALS.some(([value]) => value === current)
    ? INTERVALS
    : [...INTERVALS, /** @type {[string, string]} */ ([current, `Every ${seconds} seconds`])];
  const menu = select(
    choices,
    current,
    async (value) => (await writeSetting("/PollSeconds", Number(value) || undefined), toast("Saved.")),
  );
  const now = button("Read it now", async () =>
    toast(`Read and rendered ${count((await ended(await refreshLinks())).stats.items, "card")}.`),
  );
  const about = h(
    "p",
    "note",
    "The server reads a linked sheet again, and renders when a cell has changed. It needs no setup, and works on your own computer.",
  );
  return panel("Check for changes", about, h("div", "row polling", field("How often", menu), now));
}

/** @param {{url: string, apps_script: string} | null} hook @param {() => unknown} refresh */
function hookParts(hook, refresh) {
  const about = h(
    "p",
    "note",
    "A small script in your Google Sheet tells this server of each edit, so the cards follow within seconds.",
  );
  const change = (/** @type {string} */ method) => async () => (await call(method, `${base}/webhook`), refresh());
  if (!hook) return [about, h("div", "row", button("Set up the webhook", change("PUT"), "primary"))];
  const script = h(
    "textarea",
    { readonly: true, rows: 12, "aria-label": "Apps Script", wrap: "off" },
    hook.apps_script,
  );
  const isLocal = /^(localhost|127\.|\[::1\])/.test(new URL(hook.url).host);
  const stops = h("p", {}, "The script that is in your sheet now will stop working.");
  return [
    about,
    isLocal &&
      h(
        "p",
        "banner warn",
        `Google cannot reach ${hook.url}. Give the server an API key and a public address (server.api_key and server.public_url), or check for changes instead.`,
      ),
    h(
      "ol",
      {},
      [
        "In the sheet, open Extensions, then Apps Script.",
        "Paste this script in place of what is there. It holds a secret, which the sheet's editors can read.",
        "Run the function install once, and allow what Google asks for.",
      ].map((step) => h("li", {}, step)),
    ),
    script,
    h(
      "div",
      "row",
      button([icon("copy"), "Copy the script"], () => copyFrom(script), "primary"),
      button("New secret", () => dialog("Replace the secret?", stops, { action: "Replace", submit: change("PUT") })),
      button("Turn off", () =>
        dialog("Turn the webhook off?", stops, { action: "Turn off", danger: true, submit: change("DELETE") }),
      ),
    ),
  ];
}

/** @param {Project} project */
async function start(project) {
  if (!project.decks.length) return fill(part("view"), noDeck());
  const [hook, calls] = [h("div", "stack"), h("div")];
  const showHook = latest(async () =>
    fill(hook, hookParts((await load()).webhook ? await get(`${base}/webhook`) : null, showHook)),
  );
  const showCalls = latest(async () => {
    /** @type {[Project, {jobs: Job[]}]} */
    const [{ hook_calls: received }, { jobs }] = await Promise.all([load(), get(`${base}/jobs`)]);
    const lines = received.map(({ at, job }) => {
      const status = jobs.find(({ id }) => id === job)?.status;
      return h(
        "li",
        {},
        h("time", { class: "grow", datetime: at, title: at }, spaced(ago(at))),
        status && h("span", `pill ${PILLS[status]}`, spaced(status)),
      );
    });
    fill(
      calls,
      lines.length
        ? h("ul", "lines", lines)
        : h("p", "note", "None yet. Once the script is installed, edit a cell and its call shows here."),
    );
  });
  await Promise.all([showHook(), showCalls()]);
  fill(
    part("view"),
    panel("Update on every edit", hook),
    h("div", "stack", pollingPanel(project), panel("Last calls", calls)),
  );
  follow((state) => state.render?.status === "running" || showCalls());
}

await open(start);
