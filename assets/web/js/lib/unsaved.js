// Settings as they are stored, with the user's changes that are not stored yet.

/** @import { Diagnostic } from "./types.js" */

/**
 * @typedef {object} Change
 * @property {unknown} value Undefined removes the setting.
 * @property {"saving" | "waiting" | "refused"} status It waits while the server is out of reach.
 * @property {Diagnostic[]} faults Why it is refused.
 */
/** @typedef {{stored: Record<string, unknown>, changes: Record<string, Change>}} Settings Both are by pointer. */

/** @type {Settings} */
export const NO_SETTINGS = { stored: {}, changes: {} };

/** What its control shows. @param {Settings} settings @param {string} pointer */
export const shownValue = ({ stored, changes }, pointer) =>
  changes[pointer] ? changes[pointer].value : stored[pointer];

/** Whether a change is still on its way. @param {Settings} settings */
export const isSaving = ({ changes }) => Object.values(changes).some(({ status }) => status !== "refused");

/** @param {Settings} settings @param {Settings["stored"]} stored @returns {Settings} */
export const read = (settings, stored) => ({ ...settings, stored });

/** @param {Settings} settings @param {string} pointer @param {unknown} value @returns {Settings} */
export const changed = (settings, pointer, value) => marked(settings, pointer, { value, status: "saving", faults: [] });

/** @param {Settings} settings @param {string} pointer @param {unknown} value @returns {Settings} */
export function saved({ stored, changes }, pointer, value) {
  const others = Object.entries(changes).filter(([at, change]) => at !== pointer || change.value !== value);
  return { stored: { ...stored, [pointer]: value }, changes: Object.fromEntries(others) };
}

/** Every change waits behind the one that cannot be sent. @param {Settings} settings @returns {Settings} */
export function cutOff(settings) {
  const waiting = Object.entries(settings.changes).filter(([, { status }]) => status === "saving");
  return waiting.reduce((all, [at, change]) => marked(all, at, { ...change, status: "waiting" }), settings);
}

/** A value that the user has changed again since is of no more interest. @param {Settings} settings @param {string} pointer @param {unknown} value @param {Diagnostic[]} faults */
export const refused = (settings, pointer, value, faults) =>
  settings.changes[pointer]?.value === value
    ? marked(settings, pointer, { value, status: "refused", faults })
    : settings;

/** @param {Settings} settings @param {string} pointer @param {Change} change @returns {Settings} */
const marked = (settings, pointer, change) => ({ ...settings, changes: { ...settings.changes, [pointer]: change } });
