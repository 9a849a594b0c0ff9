// Where dropped files go. It needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isSpokenFor, place } from "../../assets/web/js/lib/placing.js";

const paths = (dropped, stored) => place(dropped, stored).map(({ namesakes, asNew }) => namesakes[0] ?? `+${asNew}`);

test("a second download replaces the first, unless the project has that very name", () => {
  const stored = ["data/cards.xlsx", "cards.deck.json", "art/orc.png", "art/orc (2).png"];
  for (const name of ["cards (1).xlsx", "Cards(12).XLSX", "cards - Copy (2).xlsx", "cards copy 2.xlsx"])
    assert.deepEqual(paths([name], stored), ["data/cards.xlsx"]);
  assert.deepEqual(paths(["cards.deck (1).json", "orc (2).png", "cards-2.xlsx"], stored), [
    "cards.deck.json",
    "art/orc (2).png",
    "+cards-2.xlsx",
  ]);
  assert.deepEqual(paths(["orc (1).png", "orc.png"], stored), ["+art/orc (1).png", "art/orc.png"]);
});

test("a folder's new files go where their neighbours are", () => {
  const stored = ["cards.csv", "art/fox.png"];
  assert.deepEqual(paths(["Game v2/art/fox.png", "Game v2/art/eel.png", "Game v2/icons/coin.svg"], stored), [
    "art/fox.png",
    "+art/eel.png",
    "+icons/coin.svg",
  ]);
  assert.deepEqual(paths(["final/fox.png", "final/eel.png"], stored), ["art/fox.png", "+art/eel.png"]);
  assert.deepEqual(paths(["icons/coin.svg", "a.ttf", "eel.png"], stored), [
    "+icons/coin.svg",
    "+fonts/a.ttf",
    "+art/eel.png",
  ]);
});

test("files of one name in several folders each find their own", () => {
  const stored = ["art/blue/1.png", "art/red/1.png"];
  assert.deepEqual(paths(["new/green/1.png", "new/red/1.png", "new/blue/1.png"], stored), [
    "+art/green/1.png",
    "art/red/1.png",
    "art/blue/1.png",
  ]);
  assert.deepEqual(place(["1.png"], stored), [{ given: "1.png", namesakes: stored, asNew: null }]);
  assert.deepEqual(place(["art/red/1.png"], stored)[0].namesakes, ["art/red/1.png"]);
});

test("both can be kept only where a name or a folder tells them apart", () => {
  const asNew = (given) => place([given], ["red/orc.png"])[0].asNew;
  assert.deepEqual(["orc.png", "game/red/orc.png", "blue/orc.png", "orc (1).png"].map(asNew), [
    null,
    null,
    "blue/orc.png",
    "art/orc (1).png",
  ]);
});

test("a new sheet needs no deck if a template or a drawing is waiting for it", () => {
  assert.ok(isSpokenFor("data/Costs.csv", [], ['{"SheetFile": "data/costs.csv"}']));
  assert.ok(isSpokenFor("tiles.csv", ["Tiles.svg"], []));
  assert.ok(!isSpokenFor("costs.csv", ["costs.csv"], ['{"SheetFile": "old-costs.csv"}']));
});
