// The webhook: setting it up, its script, and its last calls.

import { h } from "../lib/dom.js";
import { button, copyFrom, dialog, icon } from "../lib/ui.js";
import { ago, spaced } from "../lib/words.js";

/** @import { Hook, State } from "./state.js" */

const PILLS = { queued: "busy", running: "busy", succeeded: "good", failed: "bad", cancelled: "warn" };

/** @param {Hook | null} hook @param {(method: "PUT" | "DELETE") => Promise<void>} send */
export function hookParts(hook, send) {
  const about = h(
    "p",
    "note",
    "A small script in your Google Sheet tells this server of each edit, so the cards follow within seconds.",
  );
  const change = (/** @type {"PUT" | "DELETE"} */ method) => () => send(method);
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
        `Google cannot reach ${hook.url}. Whoever runs this server can give it a public address. Until then, check for changes instead.`,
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

/** @param {State["calls"]} calls */
export function callList(calls) {
  if (!calls.length)
    return h("p", "note", "None yet. Once the script is installed, edit a cell and its call shows here.");
  const lines = calls.map(({ at, status }) =>
    h(
      "li",
      {},
      h("time", { class: "grow", datetime: at, title: at }, spaced(ago(at))),
      status && h("span", `pill ${PILLS[status]}`, spaced(status)),
    ),
  );
  return h("ul", "lines", lines);
}
