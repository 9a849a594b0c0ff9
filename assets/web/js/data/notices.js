// What is not saved, why, and what can be done about it.

import { fill, h } from "../lib/dom.js";
import { button, dialog } from "../lib/ui.js";
import { sentenceOf } from "../lib/wording.js";
import { AS_IN_FILE } from "./arrangement.js";
import { beginEdit } from "./cells.js";
import { settleClashes } from "./dialogs.js";
import { select, spotOf } from "./selection.js";
import { discard, discardAll } from "./state.js";

/** @import { Store } from "./main.js" */
/** @import { Held, State } from "./state.js" */

const MOST_SHOWN = 3;

/** @param {Held} held */
export function reasonFor({ why, fault }) {
  if (fault && why === "refused") return sentenceOf([fault]);
  return why === "gone"
    ? "Somebody else has removed or replaced its row or column."
    : "Somebody else has changed this cell too.";
}

/** @param {Store} store @param {() => unknown} retry */
export function notices(store, retry) {
  const element = h("div", { class: "notices", role: "alert" });
  /** @type {unknown[]} */
  let drawn = [];

  /** @param {Held} held */
  function mend(held) {
    const reachable = (/** @type {State} */ state) =>
      spotOf(state, held).includes(-1) ? { ...state, arrangement: AS_IN_FILE } : state;
    store.update((state) => beginEdit(select(reachable(state), { row: held.row, column: held.column }), "amending"));
  }

  /** @param {Held} held */
  const heldNotice = (held) =>
    h(
      "div",
      "notice",
      h(
        "p",
        {},
        h("b", {}, `${held.label} is not saved. `),
        reasonFor(held),
        held.why === "gone" && [" Your text: ", h("q", {}, held.text)],
      ),
      held.why === "refused" && button("Change it", () => mend(held), "small"),
      held.why === "clash" && button("Choose", () => settleClashes(store), "small"),
      button("Discard", () => store.update((state) => discard(state, [held])), "small"),
    );

  async function giveUp() {
    const warning = h("p", {}, "The sheet goes back to what the server has.");
    if (!(await dialog("Discard what is not saved?", warning, { action: "Discard", danger: true }))) return;
    store.update(discardAll);
    retry();
  }

  /** @param {State} state */
  function draw({ failure, held, queue }) {
    const key = [failure?.message, Boolean(failure) && queue.length > 0, ...held];
    if (key.length === drawn.length && key.every((part, at) => part === drawn[at])) return;
    drawn = key;
    const lead = queue.length ? "Your changes are not saved yet. " : "This sheet may be out of date. ";
    const reason =
      failure?.code === "UNREACHABLE" ? `${failure.message} This page keeps trying.` : failure && sentenceOf([failure]);
    fill(
      element,
      failure &&
        h(
          "div",
          "notice",
          h("p", {}, h("b", {}, lead), reason),
          button("Try now", retry, "small"),
          queue.length > 0 && button("Discard", giveUp, "small"),
        ),
      held.slice(0, MOST_SHOWN).map(heldNotice),
      held.length > MOST_SHOWN &&
        h(
          "div",
          "notice",
          h("p", {}, `And ${(held.length - MOST_SHOWN).toLocaleString("en")} more.`),
          button("Discard all", () => store.update((state) => discard(state, held)), "small"),
        ),
    );
  }

  return { element, draw };
}
