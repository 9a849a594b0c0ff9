// What the Connect view shows, and how that changes.

import { NO_SETTINGS } from "../lib/unsaved.js";

/** @import { DeckSheet, Diagnostic, HookCall, Job } from "../lib/types.js" */

/** @typedef {{url: string, apps_script: string}} Hook */
/** @typedef {{status: "saving" | "waiting" | "refused", faults: Diagnostic[]}} Request To link or unlink a deck. */

/**
 * @typedef {object} State
 * @property {boolean} hasDecks
 * @property {DeckSheet[]} sheets
 * @property {Record<string, Request>} requests By deck.
 * @property {import("../lib/unsaved.js").Settings} settings
 * @property {Hook | null} hook
 * @property {{at: string, status?: Job["status"]}[]} calls
 * @property {Diagnostic[]} errors Of the newest render.
 */

/** @type {State} */
export const FIRST = {
  hasDecks: true,
  sheets: [],
  requests: {},
  settings: NO_SETTINGS,
  hook: null,
  calls: [],
  errors: [],
};

/** @param {State} state @param {string} deck @param {Request["status"] | null} status Null once it is done. @param {Diagnostic[]} [faults] @returns {State} */
export function requested(state, deck, status, faults = []) {
  const others = Object.entries(state.requests).filter(([other]) => other !== deck);
  return { ...state, requests: Object.fromEntries(status ? [...others, [deck, { status, faults }]] : others) };
}

/** A refusal is of no more use once the deck has another sheet, or is gone. @param {State} state @param {DeckSheet[]} sheets @returns {State} */
export function withSheets(state, sheets) {
  /** @param {DeckSheet[]} all @param {string} name */
  const sourceOf = (all, name) => all.find(({ deck }) => deck === name)?.source;
  const requests = Object.entries(state.requests).filter(
    ([deck, { status }]) => status !== "refused" || sourceOf(sheets, deck) === sourceOf(state.sheets, deck),
  );
  return { ...state, sheets, requests: Object.fromEntries(requests) };
}

/** @param {State} state @param {HookCall[]} received @param {Pick<Job, "id" | "status">[]} jobs @returns {State} */
export const withCalls = (state, received, jobs) => ({
  ...state,
  calls: received.map(({ at, job }) => ({ at, status: jobs.find(({ id }) => id === job)?.status })),
});

/** The address at which a linked sheet opens. @param {string} source A web address, or a Google Sheet's id. */
export const addressOf = (source) =>
  /^https?:\/\//i.test(source) ? source : `https://docs.google.com/spreadsheets/d/${source}/edit`;
