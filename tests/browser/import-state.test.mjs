// The changes of the import step's state, with no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as step from "../../assets/web/js/import/state.js";

const column = (letter, role) => ({ letter, role });
const BIRDS = {
  sheet: "zoo.xlsx",
  tab: "Birds",
  taken: true,
  cards: 4,
  columns: [column("A", "title"), column("B", "rules"), column("C", "detail")],
};
const FISH = { ...BIRDS, tab: "Fish", cards: 3 };
const NOTES = { ...BIRDS, tab: "Notes", taken: false };
const START = step.begin(step.firstQuestion(), { tabs: [BIRDS, FISH, NOTES], shown: 1, cards: [], faults: [] });

test("a role that one column can have leaves its holder, and the others stay as they are shown", () => {
  const state = step.setRole(START, BIRDS, "C", "title");
  assert.deepEqual(step.correctionsOf(state, BIRDS).roles, { B: "rules", C: "title" });
  const again = step.setRole(state, BIRDS, "A", "rules");
  assert.deepEqual(step.correctionsOf(again, BIRDS).roles, { A: "rules", B: "rules", C: "title" });
  assert.deepEqual(step.correctionsOf(again, FISH), {});
});

test("another header row forgets the roles and rows, and keeps the design", () => {
  let state = step.correct(step.setRole(START, BIRDS, "C", "stat"), BIRDS, { design: "spell" });
  state = step.setHeaderRow(step.setRow(state, BIRDS, 7, true), BIRDS, 0);
  const expected = { sheet: "zoo.xlsx", tab: "Birds", design: "spell", header_row: 0, roles: {}, rows: {} };
  assert.deepEqual(state.question.choices, [expected]);
});

test("an answer to an earlier question does not settle a later one", () => {
  const first = step.setRow(START, BIRDS, 2, false);
  const second = step.setRow(first, BIRDS, 3, false);
  assert.equal(step.isSettled(step.answer(second, first.question, START.understood)), false);
  assert.equal(step.isSettled(step.answer(second, second.question, START.understood)), true);
});

test("a refused choice is taken back, and one that never arrived stays", () => {
  const state = step.correct(START, BIRDS, { size: "1x1" });
  assert.deepEqual(step.fail(state, [{ code: "OPTION_INVALID" }]).question.choices, []);
  assert.equal(step.correctionsOf(step.fail(state, [{ code: "UNREACHABLE" }]), BIRDS).size, "1x1");
});

test("a correction keeps the tab that is shown, and the totals count only tabs that are taken", () => {
  assert.equal(step.correct(START, BIRDS, { taken: false }).question.shown, 1);
  assert.deepEqual(step.totals(START), { decks: 2, cards: 7 });
});

test("a tab that is unticked is never the one that takes the next correction", () => {
  const shownAfter = (at, taken) => step.setTaken(START, at, taken).question.shown;
  assert.deepEqual([shownAfter(0, false), shownAfter(1, false), shownAfter(2, true)], [1, null, 2]);
});

test("turning a sheet forgets what was said of its rows and columns", () => {
  const state = step.setOrientation(step.setHeaderRow(START, BIRDS, 3), BIRDS, "ObjectPerColumn");
  const { orientation, header_row: header } = step.correctionsOf(state, BIRDS);
  assert.deepEqual([orientation, header], ["ObjectPerColumn", undefined]);
});
