// One version of the list. It opens to show all that it changed.

import { faultsOf, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { archiveUrl, base, name } from "../lib/project.js";
import { button, icon } from "../lib/ui.js";
import { count, moment } from "../lib/words.js";
import { askLabel, askRestore } from "./actions.js";
import { changedCards } from "./cards.js";
import { summary, tell } from "./changes.js";

/** @import { FileWords, Told, Version } from "./changes.js" */
/** @typedef {{version: Version, earlier: Version | undefined, isNewest: boolean}} Shown */

const MOST_FILES = 50;

/** @param {Shown} shown Later ones have the same version and the same earlier one. @param {() => Promise<void>} reload */
export function versionItem(shown, reload) {
  const head = h("summary");
  const actions = h("div", "row");
  const files = h("ul", "files");
  const body = h("div", "stack", actions, files);
  const details = h("details", { ontoggle: showCards }, head, body);
  /** @type {FileWords[]} */
  let words = [];
  /** @type {HTMLElement | undefined} */
  let cards;

  function showCards() {
    if (details.open && shown.earlier) body.append((cards ??= changedCards(shown.version.id, shown.earlier.id)));
  }

  /** @param {string} text @param {Version} version @param {string} path */
  const restoreFile = (text, version, path) =>
    button(text, () => askRestore(version, path).then(reload), { class: "small", "aria-label": `${text}: ${path}` });

  /** @param {Told} file */
  function fileItem({ path, change, isLinked, lines, more }) {
    const { version, earlier, isNewest } = shown;
    const restores = [
      earlier && change !== "added" && restoreFile("Restore as before", earlier, path),
      !isNewest && change !== "removed" && restoreFile("Restore as after", version, path),
    ];
    return h(
      "li",
      {},
      h("div", "row", h("b", {}, isLinked ? "Linked sheet" : path), !isLinked && restores),
      lines.map((line) => h("p", {}, line)),
      more > 0 && h("p", "note", `And ${count(more, "more change")}`),
    );
  }

  function draw() {
    const { version, earlier, isNewest } = shown;
    const told = tell(version.changes, words);
    const lines = earlier ? summary(told) : [`The oldest version, with ${count(told.length, "file")}`];
    const when = h(
      "span",
      "when",
      version.label && h("b", {}, version.label),
      h("time", { datetime: version.at }, moment(version.at)),
      isNewest && h("span", "pill", "Current"),
    );
    const gist = lines.map((line) => h("span", {}, line));
    fill(head, icon("right"), when, h("span", "gist", gist));
    fill(
      actions,
      !isNewest && button("Restore this version", () => askRestore(version).then(reload), "primary"),
      button(version.label ? "Change the label" : "Label", () => askLabel(version).then(reload)),
      h("a", { class: "button", href: archiveUrl(name, version.id), download: true }, icon("download"), "Download"),
    );
    const hidden = told.length - MOST_FILES;
    fill(
      files,
      told.slice(0, MOST_FILES).map(fileItem),
      hidden > 0 && h("li", "note", `And ${count(hidden, "more file")}`),
    );
  }

  async function loadWords() {
    const { version, earlier } = shown;
    if (!earlier || !version.changes.some(({ change }) => change === "changed")) return;
    // Without them, each file is still named.
    words = await get(`${base}/versions/${version.id}/words`, { since: earlier.id }).catch(
      (error) => faultsOf(error) && [],
    );
    draw();
  }

  draw();
  loadWords();
  return {
    element: h("li", {}, details),
    /** @param {Shown} next */
    show(next) {
      const last = shown;
      shown = next;
      if (JSON.stringify(next) === JSON.stringify(last)) return;
      const hadFocus = body.contains(document.activeElement);
      draw();
      if (hadFocus) head.focus();
      // A render has since recorded its linked sheets.
      if (JSON.stringify(next.version.changes) !== JSON.stringify(last.version.changes)) loadWords();
    },
  };
}
