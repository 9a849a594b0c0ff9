// Dropping files on a project, and what the Files view says of them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BAND, GAME, SHEET, TEMPLATE, front, square } from "./game.mjs";
import { dropFiles, pathsOf, versionsOf, whileCut } from "./mishaps.mjs";
import { ROOT, audit, button, eventually, goTo, journey, showsColor } from "./support.mjs";

const WITH_ART = TEMPLATE.replace("// The band.", '{ "Type": "Image", "Source": "{{Art}}", "Y": 20, "Height": 30 },');
const ART = { "art/fox.svg": square("red"), "art/owl.svg": square("red") };

const replace = (page) => button(page.getByRole("dialog"), "Replace").click();
const holds = (studio, path, text) => eventually(async () => assert.equal(await studio.file(path), text));

journey("a sheet that was downloaded again replaces its namesake, on every view", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/files");
  const views = ["Gallery", "Editor", "Data", "Files", "History", "Print", "Connect", "Table"];
  for (const [at, view] of views.entries()) {
    await goTo(page, view);
    await page.getByText("Up to date", { exact: true }).waitFor();
    const sheet = SHEET.replace("Runs.", view);
    await dropFiles(page, { [`cards (${at + 1}).csv`]: sheet });
    await replace(page);
    await page.getByText("Uploaded cards.csv.").waitFor();
    assert.equal(await studio.file("cards.csv"), sheet);
  }
  assert.deepEqual(await pathsOf(studio), ["cards.csv", "cards.deck.json"]);
});

journey("an updated folder is one version, twice over, and makes no second copy of anything", async (studio) => {
  await studio.store({ "cards.deck.json": WITH_ART, "cards.csv": SHEET, ...ART });
  const page = await studio.open("/studio/game");
  const other = await studio.open("/studio/game/files");
  await other.getByText('There is no image "eel".').waitFor();
  await front(page, "Fox").waitFor();
  for (const [at, color] of ["green", "blue"].entries()) {
    await dropFiles(page, {
      "My game/cards.csv": SHEET.replace("red", color),
      "My game/art/fox.svg": square(color),
      "My game/art/eel.svg": square(color),
    });
    await page.getByRole("dialog").waitFor();
    await audit(page);
    await replace(page);
    await showsColor(front(page, "Fox"), BAND, color);
    await showsColor(front(page, "Eel"), [0.25, 0.45], color);
    assert.equal(await versionsOf(studio), at + 2);
  }
  assert.deepEqual(await pathsOf(studio), [
    "art/eel.svg",
    "art/fox.svg",
    "art/owl.svg",
    "cards.csv",
    "cards.deck.json",
  ]);
  await other.getByText("Missing").waitFor({ state: "detached" });
  assert.equal(await other.getByText("Unused", { exact: true }).count(), 0);
});

journey(
  "a file that another tab has changed while the question was open is asked about again",
  async (studio) => {
    await studio.store(GAME);
    const page = await studio.open("/studio/game/files");
    await button(page, "Upload files").waitFor();
    await dropFiles(page, { "cards.csv": SHEET.replace("Runs.", "Mine.") });
    await page.getByRole("dialog").waitFor();
    await studio.fetch("PUT", "/projects/game/files/cards.csv", SHEET.replace("Runs.", "Theirs."));
    await Promise.all([page.waitForResponse("**/drop"), replace(page)]);
    await button(page.getByRole("dialog"), "Cancel").click();
    assert.match(await studio.file("cards.csv"), /Theirs/);

    // A change to another file is no reason to ask.
    await dropFiles(page, { "cards.csv": SHEET });
    await page.getByRole("dialog").waitFor();
    await studio.fetch("PUT", "/projects/game/files/notes.txt", "Later");
    await replace(page);
    await holds(studio, "cards.csv", SHEET);
    assert.equal(await studio.file("notes.txt"), "Later");
  },
  { refusals: [412] },
);

journey(
  "with the network cut, a drop and a removal say so, and are made when it is back",
  async (studio) => {
    await studio.store({ ...GAME, ...ART });
    const page = await studio.open("/studio/game/files");
    await page.getByText("Unused", { exact: true }).first().waitFor();
    await whileCut(studio, page, async () => {
      await button(page, "Remove art/owl.svg").click();
      await button(page, "Remove").click();
      await page.getByText("Not removed yet").waitFor();
      await dropFiles(page, { "eel.svg": square("blue"), "bee.svg": square("blue") });
      await page.getByText("Not uploaded yet.").waitFor();
    });
    const wanted = ["art/bee.svg", "art/eel.svg", "art/fox.svg", "cards.csv", "cards.deck.json"];
    await eventually(async () => assert.deepEqual(await pathsOf(studio), wanted));
    await eventually(async () =>
      assert.deepEqual(await page.locator(".art a").allTextContents(), ["bee.svg", "eel.svg", "fox.svg"]),
    );
  },
  { refusals: [412] },
);

journey(
  "missing and unused stay through an error, and a font shows its family in its own letters",
  async (studio) => {
    const font = readFileSync(join(ROOT, "examples/demo/fonts/NotoSerifDisplay-Bold.ttf"));
    const sheet = SHEET.replace("Runs.", "Pay :coin: or :ruby:");
    const more = { "coin.svg": square("red"), "spare.svg": square("red"), "fonts/title.ttf": font };
    await studio.store({ "cards.deck.json": WITH_ART, "cards.csv": sheet, ...ART, ...more });
    const page = await studio.open("/studio/game/files");
    await page.getByText("2 warnings").waitFor();
    await page.getByText("Noto Serif Display").waitFor();
    const isLoaded = (sample) =>
      [...document.fonts].some((face) => face.family === sample.style.fontFamily && face.status === "loaded");
    await eventually(async () => assert.ok(await page.locator(".sample").evaluate(isLoaded)));

    await studio.fetch("PUT", "/projects/game/files/cards.deck.json", WITH_ART.slice(0, -3));
    await page.getByText("1 error stopped the render").waitFor();
    await page.reload();
    await page.getByText("Missing: 2 files").waitFor();
    await page.getByText("There is no icon :ruby:").waitFor();
    await audit(page);
    await dropFiles(page, { "ruby.svg": square("red") });
    await page.getByText("Missing: 1 file").waitFor();
    await page.getByLabel("Only unused").check();
    assert.deepEqual(await page.locator(".art a, .lines .grow a").allTextContents(), ["spare.svg", "fonts/title.ttf"]);
  },
  { refusals: [422] },
);

journey("a sheet with no namesake opens the import step, after the art beside it is stored", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/print");
  await button(page, "Download PDF").waitFor();
  await dropFiles(page, { "spells.csv": "Name,Rules,Art\nZap,Stuns.,zap\nFog,Hides.,zap\n", "zap.svg": square("red") });
  await button(page, "Make the deck").waitFor();
  assert.deepEqual(await pathsOf(studio), ["art/zap.svg", "cards.csv", "cards.deck.json"]);
  await button(page, "Make the deck").click();
  await front(page, "Zap").waitFor();
});
