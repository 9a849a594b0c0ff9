// Root keys that hold for the whole project, such as Pdf, wherever they are written.

import { call, faultsOf } from "./api.js";
import { fill, h } from "./dom.js";
import { valueAt } from "./pointer.js";
import { base, editText, load, readText } from "./project.js";
import { untilReached } from "./retry.js";
import { changed, cutOff, refused, saved } from "./unsaved.js";
import { sentenceOf } from "./wording.js";

/** @import { Change, Settings } from "./unsaved.js" */

const SHARED = "project.json";

/** @type {Promise<unknown>} */
let writing = Promise.resolve();

export const settingsWritten = () => Promise.allSettled([writing]);

/** A JSON file of the project. @param {string} path */
export const readJson = async (path) => (await editText(path, (await readText(path)).text)).value;

/**
 * What the first deck that has each key says, else the file that all decks share.
 * @param {string[]} pointers
 * @returns {Promise<Settings["stored"]>}
 */
export async function readSettings(pointers) {
  const lastWrite = writing;
  await settingsWritten();
  const { decks, files } = await load();
  const templates = decks.map((deck) => deck.file).filter((path) => /\.json$/i.test(path));
  const shared = files.map(({ path }) => path).filter((path) => path.toLowerCase() === SHARED);
  const roots = await Promise.all([...templates, ...shared].map(readJson));
  // An answer that a write has overtaken would bring the old value back.
  if (lastWrite !== writing) return readSettings(pointers);
  /** @param {string} pointer */
  const find = (pointer) => roots.map((root) => valueAt(root, pointer)).find((value) => value !== undefined);
  return Object.fromEntries(pointers.map((pointer) => [pointer, find(pointer)]));
}

/**
 * Changes it for all decks, in turn with the other settings, and goes on trying while the server is out of reach.
 * It is refused if it would fail the render.
 * @param {string} pointer
 * @param {unknown} value Undefined removes it.
 * @param {(change: (settings: Settings) => Settings) => void} update Is told of each step.
 */
export function saveSetting(pointer, value, update) {
  update((settings) => changed(settings, pointer, value));
  const write = async () => {
    try {
      const send = () => call("POST", `${base}/setting`, { json: { pointer, value } });
      await untilReached(send, () => update(cutOff));
      update((settings) => saved(settings, pointer, value));
    } catch (error) {
      update((settings) => refused(settings, pointer, value, faultsOf(error)));
    }
  };
  return (writing = writing.then(write, write));
}

/** The line beneath a control that says why its value is not stored. @param {HTMLElement} control */
export function saveMark(control) {
  const mark = h("p", { class: "fault refused", role: "alert" });
  /** @param {Pick<Change, "status" | "faults"> | undefined} change */
  function show(change) {
    const reason = change?.status === "refused" ? `Not saved. ${sentenceOf(change.faults)}` : "";
    const text = change?.status === "waiting" ? "Not saved yet. Trying again…" : reason;
    control.ariaInvalid = text ? "true" : null;
    if (mark.textContent !== text) fill(mark, text);
  }
  return Object.assign(mark, { show });
}
