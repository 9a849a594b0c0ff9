// The editor's design settings.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { colourEdits, newValues, paletteOf, settingsOf } from "../../assets/web/js/editor/settings.js";
import { saved, stagedCard } from "./game.mjs";
import { ROOT, audit, button, eventually, hasValue, journey, labelled, showsColor } from "./support.mjs";

const DECK = {
  SizeMM: [60, 80],
  SheetFile: "cards.csv",
  Constants: { "Title font": "Lato", "Back text": "", "Main colour": "#008000", "Colour of Fire": "#ff0000" },
  Color: "[[Main colour]]",
  Cases: [{ Condition: "{{Type}} = 'Fire'", Color: "[[Colour of Fire]]" }],
  Children: [
    { Name: "Frame", Type: "Rectangle", FillColor: "[[[Color]]]" },
    { Name: "Title", Type: "Text", Source: "{{Name}}[[Back text]]", Font: "[[Title font]]", Margin: 5 },
  ],
};
const MIDDLE = [0.5, 0.5];

test("settings are the constants that are single values", () => {
  const top = { Constants: { Ink: "red", Sides: [1, 2], Words: "{{Rules}}" }, Children: [{ Color: "[[ink]]" }] };
  assert.deepEqual(settingsOf(top), [{ name: "Ink", value: "red", key: "Color" }]);
  assert.deepEqual(settingsOf({ Constants: "constants.json" }), []);
});

test("a value is new once, in any letter case, and only if a condition can name it", () => {
  assert.deepEqual(newValues(paletteOf(DECK), ["fire", "", "Sea", "SEA ", "[x]", "Bob's"]), ["Sea", "Bob's"]);
});

test("a type gets its case only once", () => {
  assert.equal(colourEdits(DECK, "Fire", "#000000").length, 1);
  assert.deepEqual(colourEdits(DECK, "Bob's", "#000000")[1].value, {
    Condition: `{{Type}} = "Bob's"`,
    Color: "[[Colour of Bob's]]",
  });
});

journey("a design's colours and fonts are changed with pickers and menus", async (studio) => {
  await studio.store({
    "cards.deck.json": JSON.stringify(DECK, null, 2),
    "cards.csv": "Name,Type\nImp,Fire\nEel,Sea/Lake\n",
    "own.ttf": readFileSync(join(ROOT, "assets/fonts/DejaVuSans-Symbols.ttf")),
  });
  const page = await studio.open("/studio/game/editor");
  const panel = page.getByRole("region", { name: "Design settings" });
  await showsColor(stagedCard(page), MIDDLE, "red");
  await button(page, "Frame").waitFor();

  await labelled(panel, "Colour of Fire").fill("#0000ff");
  await showsColor(stagedCard(page), MIDDLE, "blue");
  await labelled(panel, "Title font").scrollIntoViewIfNeeded();
  await labelled(panel, "Title font").selectOption("DejaVu Sans");
  await labelled(panel, "Title font").selectOption("Deckpress Round");
  await labelled(panel, "Back text").fill("!");

  // The second card's type came after the template was made.
  await button(page, "Next card").click();
  await showsColor(stagedCard(page), MIDDLE, "green");
  await hasValue(labelled(panel, "Colour of Sea/Lake"), "#008000");
  await labelled(panel, "Colour of Sea/Lake").fill("#0000ff");
  await labelled(panel, "Colour of Sea/Lake").fill("#ff0000");
  await showsColor(stagedCard(page), MIDDLE, "red");
  await audit(page);

  await page.keyboard.press("Control+s");
  await saved(page);
  await eventually(async () => {
    const { Constants, Cases } = JSON.parse(await studio.file("cards.deck.json"));
    assert.deepEqual(Constants, {
      "Title font": "Deckpress Round",
      "Back text": "!",
      "Main colour": "#008000",
      "Colour of Fire": "#0000ff",
      "Colour of Sea/Lake": "#ff0000",
    });
    assert.equal(Cases.length, 2);
  });
});
