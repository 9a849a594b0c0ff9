// Root keys that hold for the whole project, such as Pdf, wherever they are written.

import { valueAt } from "./pointer.js";
import { editText, load, readText, writeFile } from "./project.js";

const SHARED = "project.json";

/** The decks' templates, then the file that they share. */
async function roots() {
  const project = await load();
  const decks = project.decks.map((deck) => deck.file);
  const shared = project.files.find(({ path }) => path.toLowerCase() === SHARED)?.path;
  const read = async (/** @type {string} */ path) => {
    const { text, hash } = await readText(path);
    return { path, text, hash, value: (await editText(path, text)).value };
  };
  const files = await Promise.all(
    [...decks.filter((path) => /\.json$/i.test(path)), ...(shared ? [shared] : [])].map(read),
  );
  return { files, home: shared ?? (decks.length === 1 && files.length === 1 ? decks[0] : SHARED) };
}

/** @returns {Promise<(pointer: string) => any>} */
export async function readSettings() {
  const { files } = await roots();
  return (pointer) => files.map((file) => valueAt(file.value, pointer)).find((value) => value !== undefined);
}

/** @type {Promise<unknown>} */
let writing = Promise.resolve();

export const settingsWritten = () => Promise.allSettled([writing]);

/** Changes it in every file that has it, and in the one that all decks read. @param {string} pointer @param {unknown} value Undefined removes it. */
export function writeSetting(pointer, value) {
  const write = async () => {
    const { files, home } = await roots();
    const edit =
      value === undefined
        ? { op: /** @type {const} */ ("remove"), pointer }
        : { op: /** @type {const} */ ("set"), pointer, value };
    const all = files.some(({ path }) => path === home)
      ? files
      : [...files, { path: home, text: "{}\n", hash: null, value: {} }];
    for (const file of all.filter((one) => one.path === home || valueAt(one.value, pointer) !== undefined)) {
      const { text } = await editText(file.path, file.text, [edit]);
      if (text !== file.text) await writeFile(file.path, text, file.hash);
    }
  };
  return (writing = writing.then(write, write));
}
