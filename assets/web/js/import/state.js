// The state that the import step is drawn from. Each change gives a new one.

/** @import { Diagnostic } from "../lib/types.js" */
/** @import { Corrections, TabChoices, TabPlan, Understood } from "./types.js" */

/**
 * What the page asks the server about.
 * @typedef {object} Question
 * @property {TabChoices[]} choices
 * @property {number | null} shown The tab whose cards are wanted. Null leaves it to the server.
 * @property {number} skip How far the three cards have been moved on.
 * @property {"front" | "back"} side
 */

/**
 * @typedef {object} State
 * @property {Question} question
 * @property {Question} answered The one that `understood` is the answer to.
 * @property {Understood} understood
 * @property {Diagnostic[]} faults Of the last request, if it failed.
 */

/** @param {TabChoices[]} [choices] @returns {Question} */
export const firstQuestion = (choices = []) => ({ choices, shown: null, skip: 0, side: "front" });

/** @param {Question} question @param {Understood} understood @returns {State} */
export const begin = (question, understood) => ({ question, answered: question, understood, faults: [] });

/** @param {State} state @param {Partial<Question>} change @returns {State} */
export const ask = (state, change) => ({
  ...state,
  question: { ...state.question, shown: state.understood.shown, ...change },
  faults: [],
});

/** @param {State} state @param {Question} answered @param {Understood} understood @returns {State} */
export const answer = (state, answered, understood) => ({ ...state, answered, understood, faults: [] });

/** A choice that the server refuses is taken back. One that never reached it stays, to be sent again.
 * @param {State} state @param {Diagnostic[]} faults @returns {State} */
export const fail = (state, faults) => ({
  ...state,
  question: isCutOff(faults) ? state.question : state.answered,
  faults,
});

/** @param {Diagnostic[]} faults */
export const isCutOff = (faults) => faults[0]?.code === "UNREACHABLE";

/** Whether the plan on the page is the one that accepting would give. @param {State} state */
export const isSettled = (state) => state.question === state.answered;

/** @param {TabPlan} tab @returns {(choices: TabChoices) => boolean} */
const isOf = (tab) => (choices) => choices.sheet === tab.sheet && choices.tab === tab.tab;

/** @param {State} state @param {TabPlan} tab @returns {Corrections} */
export const correctionsOf = (state, tab) => state.question.choices.find(isOf(tab)) ?? {};

/** @param {State} state @param {TabPlan} tab @param {Corrections} change */
export function correct(state, tab, change) {
  const others = state.question.choices.filter((choices) => !isOf(tab)(choices));
  const own = { ...correctionsOf(state, tab), ...change, sheet: tab.sheet, tab: tab.tab };
  return ask(state, { choices: [...others, own] });
}

const SINGLE_ROLES = ["title", "count", "art", "back", "cost", "colour"];

/**
 * The other columns keep the roles that they are shown with, so that one correction moves nothing else. A column that
 * has to give its role up is guessed anew.
 * @param {State} state @param {TabPlan} tab @param {string} letter @param {string} role
 */
export function setRole(state, tab, letter, role) {
  const shown = Object.fromEntries(tab.columns.map((column) => [column.letter, column.role]));
  const roles = Object.entries({ ...shown, ...correctionsOf(state, tab).roles });
  const kept = roles.filter(([, other]) => other !== role || !SINGLE_ROLES.includes(role));
  return correct(state, tab, { roles: { ...Object.fromEntries(kept), [letter]: role } });
}

/** @param {State} state @param {TabPlan} tab @param {number} row @param {boolean} isCard */
export const setRow = (state, tab, row, isCard) =>
  correct(state, tab, { rows: { ...correctionsOf(state, tab).rows, [row]: isCard } });

/** Under other headers, the roles and rows are guessed anew. @param {State} state @param {TabPlan} tab @param {number} row */
export const setHeaderRow = (state, tab, row) => correct(state, tab, { header_row: row, roles: {}, rows: {} });

/** A sheet that is turned has other rows and columns. @param {State} state @param {TabPlan} tab @param {string} orientation */
export const setOrientation = (state, tab, orientation) =>
  correct(state, tab, { orientation, header_row: undefined, roles: {}, rows: {} });

/** A tab that is ticked is shown, and one that is unticked is not, so that no correction goes to a tab that is left out.
 * @param {State} state @param {number} at @param {boolean} taken */
export function setTaken(state, at, taken) {
  const { tabs, shown } = state.understood;
  const other = shown === at ? null : shown;
  return ask(correct(state, tabs[at], { taken }), { shown: taken ? at : other, skip: 0 });
}

/** @param {State} state */
export function totals({ understood }) {
  const taken = understood.tabs.filter((tab) => tab.taken);
  return { decks: taken.length, cards: taken.reduce((sum, tab) => sum + tab.cards, 0) };
}
