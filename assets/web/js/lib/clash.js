// Asks whose value stays, where two people have changed the same thing.

import { h } from "./dom.js";
import { dialog } from "./ui.js";

/** @typedef {{place: string, mine: string | null, theirs: string | null}} Clash Null is a removal. */
/** @typedef {"mine" | "theirs"} Whose */

/** @param {Clash} clash @param {number} at */
function question(clash, at) {
  /** @param {Whose} whose @param {string} label */
  const answer = (whose, label) => {
    const value = clash[whose];
    return h(
      "label",
      {},
      h("input", { type: "radio", name: `clash-${at}`, value: whose, required: true }),
      h("b", {}, label),
      value ? h("span", "value", value) : h("i", {}, value === null ? "Removed" : "Blank"),
    );
  };
  return h("fieldset", "clash", h("legend", {}, clash.place), answer("mine", "Yours"), answer("theirs", "Theirs"));
}

/**
 * Nothing is chosen beforehand, and the focus is on the way back, so that a stray Enter loses nobody's work.
 * @param {Clash[]} clashes
 * @returns {Promise<Whose[] | null>} One for each clash, or null if the choice is put off.
 */
export async function askWhose(clashes) {
  const questions = clashes.map(question);
  const advice = h("p", {}, "Choose what stays. Everything else that either of you changed is kept.");
  const options = { action: "Save", cancel: "Keep editing", startsOnCancel: true };
  if (!(await dialog("You both changed the same thing", [advice, ...questions], options))) return null;
  return questions.map((one) => (one.querySelector("[value=mine]:checked") ? "mine" : "theirs"));
}
