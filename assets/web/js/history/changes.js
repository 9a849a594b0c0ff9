// What a version changed, file by file, and what can be done about it.

import { count } from "../lib/words.js";

/** @typedef {{path: string, change: "added" | "changed" | "removed"}} ChangedFile */
/** @typedef {{id: string, at: string, label: string | null, changes: ChangedFile[]}} Version */
/** @typedef {{path: string, lines: string[], more: number}} FileWords */
/** @typedef {ChangedFile & FileWords & {isLinked: boolean}} Told */

const LINKED = /^linked-sheets\//;
const SUMMARY_LINES = 3;

/**
 * A version has its copy of a linked sheet only once it has been rendered, so one that comes or goes is no change.
 * @param {ChangedFile[]} changes
 * @param {FileWords[]} words A file that has none is told by its name.
 * @returns {Told[]}
 */
export function tell(changes, words) {
  const byPath = new Map(words.map((file) => [file.path, file]));
  const told = changes.map(({ path, change }) => {
    const isLinked = LINKED.test(path);
    const { lines, more } = byPath.get(path) ?? { lines: [`${path} ${change}`], more: 0 };
    const named = isLinked ? lines.map((line) => line.replace(path, "The linked sheet")) : lines;
    return { path, change, isLinked, lines: named, more };
  });
  return told.filter(({ isLinked, change }) => !isLinked || change === "changed");
}

/** The first few lines of all files. @param {Told[]} files */
export function summary(files) {
  const lines = files.flatMap((file) => file.lines);
  const total = lines.length + files.reduce((sum, file) => sum + file.more, 0);
  if (!total) return ["No file differs from the version before"];
  if (total <= SUMMARY_LINES) return lines;
  return [...lines.slice(0, SUMMARY_LINES - 1), `And ${count(total - SUMMARY_LINES + 1, "more change")}`];
}
