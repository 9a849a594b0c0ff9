// Saving a text beside whatever others have saved since it was read.

import { call, hasCode } from "../lib/api.js";
import { askWhose } from "../lib/clash.js";
import { readText, writeFile } from "../lib/project.js";

/** @typedef {{text: string, hash: string, lineEnd: string}} Stored The text has plain line breaks. */

/** @param {string} file @returns {Promise<Stored>} */
export async function readStored(file) {
  const { text: raw, hash } = await readText(file);
  const text = raw.replaceAll("\r\n", "\n");
  return { text, hash, lineEnd: text === raw ? "\n" : "\r\n" };
}

/**
 * @param {string} file
 * @param {Stored} base What `text` was made from.
 * @param {string} text
 * @returns {Promise<Stored | null>} What is stored now, or null if a clash was left open and nothing was saved.
 */
export async function saveMerged(file, base, text) {
  try {
    const { hash } = await writeFile(file, text.replaceAll("\n", base.lineEnd), base.hash);
    return { ...base, text, hash };
  } catch (error) {
    if (!hasCode(error, "FILE_CHANGED")) throw error;
  }
  const theirs = await readStored(file);
  const merged = await merge({ base: base.text, mine: text, theirs: theirs.text });
  // They may save again while the question is open.
  return merged === null ? null : saveMerged(file, theirs, merged);
}

/** @param {{base: string, mine: string, theirs: string}} texts @returns {Promise<string | null>} */
async function merge(texts) {
  const { text, clashes } = await call("POST", "/merges", { json: texts });
  if (!clashes.length) return text;
  const choices = await askWhose(clashes);
  return choices && (await call("POST", "/merges", { json: { ...texts, choices } })).text;
}
