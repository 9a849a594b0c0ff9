// The log, newest first, and a box for any roll.

import { fill, h } from "../lib/dom.js";
import { field, icon, panel, select, whileBusy } from "../lib/ui.js";
import { diceOf } from "./action.js";
import { ask } from "./seat.js";

/** @import { LogEntry, Member } from "./seat.js" */

const KEPT = 200;

/** @param {Member} me */
export function logPanel(me) {
  const list = h("ul", "lines");
  /** @type {Map<number, HTMLElement>} */
  const shown = new Map();

  const formula = h("input", { required: true, value: "1d20", "aria-label": "Dice" });
  const roll = h("button", {}, icon("die"), "Roll");
  const onsubmit = (/** @type {Event} */ event) => (
    event.preventDefault(),
    whileBusy(roll, () => ask("POST", "/rolls", { formula: formula.value }))
  );
  const audience = select(
    [
      ["everyone", "Everyone"],
      ["gms", "Me and the GMs"],
      ["self", "Only me"],
    ],
    me.roll_audience,
    (chosen) => ask("PATCH", "/me", { roll_audience: chosen }),
  );
  const log = h("div", { class: "log", role: "log", "aria-label": "Log", tabindex: 0 }, list);

  /** @param {LogEntry} entry */
  function add({ id, at, text, audience: hearers, dice = [], total = 0 }) {
    if (shown.has(id)) return;
    const time = h(
      "time",
      { class: "note", datetime: at },
      new Date(at).toLocaleTimeString([], { timeStyle: "short" }),
    );
    const line = h("li");
    fill(
      line,
      h(
        "span",
        "grow",
        text,
        " ",
        dice.length > 1 && diceOf({ dice, total }),
        hearers !== "everyone" && h("span", "pill", "Whisper"),
      ),
      time,
    );
    const older = Math.max(...[...shown.keys()].filter((other) => other < id));
    list.insertBefore(line, shown.get(older) ?? null);
    shown.set(id, line);
    if (shown.size <= KEPT) return;
    const oldest = Math.min(...shown.keys());
    shown.get(oldest)?.remove();
    shown.delete(oldest);
  }

  return {
    element: panel(
      "Dice and log",
      h("form", { class: "row dice", onsubmit }, formula, roll),
      field("Who sees my rolls", audience),
      log,
    ),
    add,
    load: async () => (await ask("GET", "/log?order=newest")).entries.forEach(add),
  };
}
