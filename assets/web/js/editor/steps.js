// The changes to the templates' texts that can be undone and redone.

/** Changes of one kind that come closer together than this are undone as one. */
const RUN_MS = 1200;

/** @typedef {{file: string, before: string, after: string, kind: string, at: number}} Step */
/** @typedef {{done: Step[], undone: Step[]}} Steps */

/** @param {Steps} steps @param {Step} step @returns {Steps} */
export function recorded({ done }, step) {
  const last = done.at(-1);
  const isRun = step.kind && last?.kind === step.kind && last.file === step.file && step.at - last.at < RUN_MS;
  return { done: isRun ? done.with(-1, { ...step, before: last.before }) : [...done, step], undone: [] };
}

/** Moves the last step of one list to the other, where it begins no run. @param {Steps} steps @param {keyof Steps} from @returns {Steps} */
export function travelled(steps, from) {
  const step = steps[from].at(-1);
  if (!step) return steps;
  const to = from === "done" ? "undone" : "done";
  return { ...steps, [from]: steps[from].slice(0, -1), [to]: [...steps[to], { ...step, kind: "" }] };
}

/** A step holds a whole text, so undoing one would take out what others have changed since. @param {Steps} steps @param {string} file @returns {Steps} */
export const forgetting = ({ done }, file) => ({ done: done.filter((step) => step.file !== file), undone: [] });
