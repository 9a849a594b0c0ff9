// The Data view's state and its changes, with no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { arrange } from "../../assets/web/js/data/arrangement.js";
import { artChoices } from "../../assets/web/js/data/art.js";
import { beginEdit, clear, copy, endEdit, fillDown, insist, paste, type } from "../../assets/web/js/data/cells.js";
import { fromClipboard, toClipboard } from "../../assets/web/js/data/clipboard.js";
import { NO_SEARCH, findNext, replaceAll, replaceOne, tally } from "../../assets/web/js/data/find.js";
import { add, duplicate, move, moveTo, remove } from "../../assets/web/js/data/lines.js";
import { addressOf, enter, go, placeAt, select, shown, tab } from "../../assets/web/js/data/selection.js";
import { textAt } from "../../assets/web/js/data/sheet.js";
import { answered, failed, hasUnsaved, opened, received, sending, travel } from "../../assets/web/js/data/state.js";

const ANIMALS = "Name,Cost/Fox,2/Owl,10/Eel,1";
const COLUMNS = [0, 1].map((at) => [at, at]);

/** Rows are parted by `/`. */
function reading(text, more) {
  const rows = text.split("/").map((line) => (line ? line.split(",") : []));
  const file = { deck: "cards", file: "cards.csv", tab: null, source: null, hash: text, is_turned: false };
  return { ...file, header: 0, width: rows[0].length, rows, uses: [], idle: [], total: null, pairs: null, ...more };
}

/** The sheet after somebody else's change. `was` has the earlier place of each row. */
function theirs(state, text, was) {
  const rows = was.flatMap((from, to) => (from === null ? [] : [[from, to]]));
  return received(state, reading(text, { pairs: { rows, columns: COLUMNS } }));
}

const open = (text = ANIMALS, more = {}) => opened(reading(text, more));
const lines = ({ sheet }, ids) =>
  ids.map((row) => sheet.columns.map((column) => textAt(sheet, { row, column }))).join("/");
const inFile = (state) =>
  lines(
    state,
    state.sheet.rows.map(({ id }) => id),
  );
const onScreen = (state) => lines(state, shown(state, "rows").slice(0, -1));
const active = (state) => addressOf(state, state.selection.active);
/** Selects by spots on the screen, such as `A2:B3`. */
function at(state, range) {
  const spots = range.split(":").map((spot) => placeAt(state, spot.slice(1) - 1, spot.charCodeAt(0) - 65));
  return select(state, ...spots);
}
const typing = (state, text) => type(beginEdit(state, "typing"), text);
const typed = (state, spot, text) => endEdit(typing(at(state, spot), text));
const saved = (state) => answered(sending(state), { outcome: "saved", hash: inFile(state), also: [] });
const arranged = (state, wishes) => ({
  ...state,
  arrangement: arrange(state.sheet, { ...state.arrangement, ...wishes }),
});

test("arrows stop at the edges, Tab wraps, and Enter returns to where the Tabs began", () => {
  const state = open("A,B,C/1,2,3/4,5,6");
  assert.equal(active(go(state, [0, -1], "move")), "A2");
  assert.equal(active(go(state, [Infinity, Infinity], "move")), "C3");
  assert.equal(active(tab(at(state, "C2"), 1)), "A3");
  assert.equal(active(enter(endEdit(typing(tab(at(state, "B2"), 1), "x")))), "B3");
  assert.equal(tab(at(state, "A1"), -1), null);
  assert.equal(copy(go(at(state, "B2"), [1, 1], "extend")), "2\t3\n5\t6");
});

test("the clipboard is read and written as Excel and Sheets do", () => {
  const copied = 'Fox\t"one\r\ntwo"\t"a\tb"\r\n"Run!" she cried\t"say ""hi""\nagain"\r\n\t"Hi"\t5" tall\r\n';
  const cells = [
    ["Fox", "one\ntwo", "a\tb"],
    ['"Run!" she cried', 'say "hi"\nagain', ""],
    ["", '"Hi"', '5" tall'],
  ];
  assert.deepEqual(fromClipboard(copied), cells);
  for (const rows of [cells, [[""]], [["a"], [""]]]) assert.deepEqual(fromClipboard(toClipboard(rows)), rows);
});

test("a paste grows the sheet, fills a larger selection, and is undone in one step", () => {
  const grown = paste(at(open(), "B4"), "5\tx\n6\ty\n");
  assert.equal(inFile(grown), "Name,Cost,/Fox,2,/Owl,10,/Eel,5,x/,6,y");
  assert.equal(inFile(travel(grown, "undo")), ANIMALS);
  assert.equal(inFile(paste(at(open(), "B2:B4"), "7")), "Name,Cost/Fox,7/Owl,7/Eel,7");
});

test("every command can be undone and redone, also after it is saved", () => {
  const commands = [
    [(state) => fillDown(at(state, "B2:B4")), "Name,Cost/Fox,2/Owl,2/Eel,2"],
    [(state) => fillDown(at(state, "B4")), "Name,Cost/Fox,2/Owl,10/Eel,10"],
    [(state) => clear(at(state, "B1:B4")), "Name,Cost/Fox,/Owl,/Eel,"],
    [(state) => add(at(state, "A2:A3"), "rows", "before"), "Name,Cost/,/,/Fox,2/Owl,10/Eel,1"],
    [(state) => duplicate(at(state, "A2:A3"), "rows"), "Name,Cost/Fox,2/Owl,10/Fox,2/Owl,10/Eel,1"],
    [(state) => duplicate(at(state, "A2"), "columns"), "Name,Name 2,Cost/Fox,Fox,2/Owl,Owl,10/Eel,Eel,1"],
    [(state) => move(at(state, "A2:A3"), "rows", 1), "Name,Cost/Eel,1/Fox,2/Owl,10"],
    [(state) => moveTo(at(state, "A4"), "rows", 0), "Name,Cost/Eel,1/Fox,2/Owl,10"],
    [(state) => move(at(state, "B2"), "columns", -1), "Cost,Name/2,Fox/10,Owl/1,Eel"],
    [(state) => remove(at(state, "A1:A3"), "rows"), "Name,Cost/Eel,1"],
    [(state) => remove(at(state, "A1"), "columns"), "Cost/2/10/1"],
  ];
  for (const [command, expected] of commands) {
    let state = command(open());
    for (const round of [1, 2]) {
      assert.equal(inFile(state), expected, `${command}, round ${round}`);
      state = travel(saved(state), "undo");
      assert.equal(inFile(state), ANIMALS, String(command));
      state = travel(saved(state), "redo");
    }
  }
});

test("a duplicate gets an id of its own", () => {
  const uses = [{ is_key: true }, { is_key: true }, { is_key: true }];
  const state = duplicate(at(open("$id,No,$uid/fox,09,u/fox-2,10,v", { uses }), "A2"), "rows");
  assert.equal(inFile(state), "$id,No,$uid/fox,09,u/fox-3,11,/fox-2,10,v");
});

test("edits in a sorted and filtered view land in their own rows, which stay in sight", () => {
  let state = open("Name,Cost/Fox,2/Owl,10/Bat,/Eel,1");
  const [name, cost] = state.sheet.columns;
  state = arranged(state, {
    sort: { column: cost, direction: "descending" },
    unwanted: new Map([[name, new Set(["Fox"])]]),
  });
  assert.equal(onScreen(state), "Name,Cost/Owl,10/Eel,1/Bat,");
  state = paste(at(state, "B2"), "0\n5\n6\n7");
  assert.equal(onScreen(state), "Name,Cost/Owl,0/Eel,5/Bat,6/,7");
  assert.equal(inFile(state), "Name,Cost/Fox,2/Owl,0/Bat,6/Eel,5/,7");
  const fewer = remove(at(state, "A2:A3"), "rows");
  assert.equal(inFile(fewer), "Name,Cost/Fox,2/Bat,6/,7");
  assert.equal(inFile(travel(fewer, "undo")), inFile(state));
  assert.equal(inFile(move(at(state, "A3"), "rows", -1)), inFile(state));
});

test("find goes round, and replace takes its texts as they are typed and spares the headers", () => {
  const search = { ...NO_SEARCH, text: "e.", replacement: "$&" };
  const state = { ...open("Name.,Text/Bee.,Bees/Owl,E. e."), search };
  assert.deepEqual([findNext(state, 1), findNext(findNext(state, 1), 1)].map(tally), ["3 of 3", "1 of 3"]);
  assert.equal(inFile(replaceOne(state)), "Name.,Text/Be$&,Bees/Owl,E. e.");
  assert.equal(inFile(replaceAll(state)), "Name.,Text/Be$&,Bees/Owl,$& $&");
  assert.equal(
    inFile(replaceAll({ ...state, search: { ...search, matchesCase: true } })),
    "Name.,Text/Be$&,Bees/Owl,E. $&",
  );
});

test("a total stays last and whole, however a card comes to be below it", () => {
  const state = open("Name,Cost/Fox,2/Owl,1/Total,3/", { total: 3 });
  const withBat = "Name,Cost/Fox,2/Owl,1/Bat,/Total,3/,";
  assert.equal(inFile(endEdit(typing(add(state, "rows", "end"), "Bat"))), withBat);
  assert.equal(inFile(endEdit(typing(add(at(state, "A4"), "rows", "after"), "Bat"))), withBat);
  assert.equal(inFile(typed(state, "A6", "Bat")), withBat);
  assert.equal(inFile(typed(state, "A5", "Bat")), "Name,Cost/Fox,2/Owl,1/Bat,/Total,3");
  assert.equal(inFile(paste(at(state, "A3"), "Eel\nBat")), "Name,Cost/Fox,2/Eel,1/Bat,/Total,3");
  assert.equal(inFile(fillDown(at(state, "B2:B4"))), "Name,Cost/Fox,2/Owl,2/Total,3/,");
  for (const same of [
    move(at(state, "A3"), "rows", 1),
    move(at(state, "A4"), "rows", -1),
    duplicate(at(state, "A4"), "rows"),
  ])
    assert.equal(inFile(same), inFile(state));
});

test("only the difference is sent, and what is typed meanwhile waits its turn", () => {
  let state = sending(typed(typed(open(), "B3", " 3 "), "A5", "Bat"));
  const { rows, cells } = state.sending.request;
  assert.deepEqual([rows, cells.join("/")], [[0, 1, 2, 3, null], "2,1,3/4,0,Bat"]);
  state = sending(failed(typed(state, "B5", "4"), { message: "No answer" }));
  assert.deepEqual([state.sending.request.cells, state.sending.request.is_repeated], [cells, true]);
  state = sending(answered(state, { outcome: "saved", hash: "next", also: [] }));
  assert.deepEqual([state.sending.request.hash, state.sending.request.cells], ["next", [[4, 1, "4"]]]);
  assert.equal(hasUnsaved(saved(state)), false);
  assert.equal(sending(travel(typed(open(), "B3", "3"), "undo")).sending, null);
});

test("a refused text is held in its cell, the rest is saved, and it is tried again when a neighbour changes", () => {
  const refusals = [{ at: [1, 0], fault: { message: "Taken" } }];
  let state = answered(sending(paste(at(open(), "A2"), "Owl\t5")), { outcome: "refused", refusals });
  assert.deepEqual(sending(state).sending.request.cells, [[1, 1, "5"]]);
  assert.deepEqual(
    state.held.map(({ text, why }) => [text, why]),
    [["Owl", "refused"]],
  );
  assert.equal(hasUnsaved(saved(state)), true);
  assert.deepEqual(travel(state, "undo").held, []);
  state = typed(saved(state), "A3", "Fox");
  assert.deepEqual([inFile(state), state.held], ["Name,Cost/Owl,5/Fox,10/Eel,1", []]);
});

test("unsaved changes, the open cell and undo follow their rows when another tab moves them", () => {
  let state = typing(at(typed(typed(open(), "B2", "7"), "A5", "Bat"), "B3"), "8");
  state = endEdit(theirs(state, "Name,Cost/Cat,0/Eel,9/Owl,10/Fox,2", [0, null, 3, 2, 1]));
  assert.equal(inFile(state), "Name,Cost/Cat,0/Eel,9/Bat,/Owl,8/Fox,7");
  assert.equal(inFile(["undo", "undo", "undo"].reduce(travel, saved(state))), "Name,Cost/Cat,0/Eel,9/Owl,10/Fox,2");
});

test("two tabs that fill the same blank row get a row each", () => {
  const state = theirs(typing(at(open("Name,Cost/Fox,2/"), "A3"), "Bat"), "Name,Cost/Fox,2/Cat,1", [0, 1, null]);
  assert.equal(inFile(endEdit(state)), "Name,Cost/Fox,2/Bat,/Cat,1");
});

test("nothing that another tab has changed is written over or removed unasked", () => {
  const other = (state) => theirs(state, "Name,Cost/Fox,5/Eel,1", [0, 1, 3]);
  const clashing = other(typed(open(), "B2", "7"));
  assert.deepEqual([inFile(clashing), clashing.held[0].why], ["Name,Cost/Fox,5/Eel,1", "clash"]);
  assert.equal(inFile(insist(clashing, clashing.held)), "Name,Cost/Fox,7/Eel,1");
  assert.equal(travel(other(saved(typed(open(), "B2", "7"))), "undo").held[0].why, "clash");

  const gone = endEdit(other(typing(at(open(), "B3"), "7")));
  const { why, label, text } = gone.held[0];
  assert.deepEqual([inFile(gone), why, label, text], ["Name,Cost/Fox,5/Eel,1", "gone", "Owl: Cost", "7"]);

  const spared = other(remove(at(open(), "A2"), "rows"));
  assert.equal(inFile(spared), "Name,Cost/Fox,5/Eel,1");
  assert.match(spared.note, /Not removed.*Fox/);
});

test("a sheet may have no header, or a card in each column", () => {
  const headless = open("Fox,2/Owl,1", { header: null });
  assert.equal(inFile(add(at(headless, "A1"), "rows", "before")), ",/Fox,2/Owl,1");
  assert.equal(inFile(remove(at(headless, "A1"), "rows")), "Owl,1");
  assert.equal(active(at(open(ANIMALS, { is_turned: true }), "B3")), "C2");
});

test("a picture is named as the template and the other cells need it", () => {
  const paths = ["art/fox.png", "art/owl.png", "icons/owl.svg"];
  const texts = (around, others) => artChoices(paths, around, others).map(({ text }) => text);
  assert.deepEqual(texts(["", ""], []), ["fox", "owl.png", "owl.svg"]);
  assert.deepEqual(texts(["", ""], ["art/eel.png"]), paths);
  assert.deepEqual(texts(["art/", ".png"], []), ["fox", "owl"]);
});
