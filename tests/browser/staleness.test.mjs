// A page never goes on showing, or printing, cards that are out of date.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BAND, GAME, SHEET, TEMPLATE, cell, front, square, typeInCell } from "./game.mjs";
import { button, downloadedText, eventually, journey, showsColor } from "./support.mjs";

/** Headless Chromium never hides a tab by itself. */
const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

journey("the PDF has a linked sheet's newest cells, though nothing has told the server of them", async (studio) => {
  studio.host.sheet = SHEET;
  await studio.store({
    "cards.deck.json": TEMPLATE.replace("cards.csv", `http://${studio.host.address}/sheet.csv`),
  });
  const page = await studio.open("/studio/game");
  await front(page, "Fox").waitFor();
  studio.host.sheet = SHEET.replace("Runs.", "Hides.");
  assert.match(await downloadedText(page, "Download PDF"), /Hides\./);
});

journey(
  "the gallery follows again after a proxy has answered for a server that was down",
  async (studio) => {
    await studio.store(GAME);
    const page = await studio.open("/");
    await page.route("**/events", (route) => route.fulfill({ status: 502 }), {
      times: 1,
    });
    await page.getByRole("link", { name: "game", exact: true }).click();
    await showsColor(front(page, "Fox"), BAND, "red");
  },
  { refusals: [502] },
);

journey("a hidden table lets go of its connection, and shows the GM's update when it is back", async (studio) => {
  await studio.store(GAME);
  await studio.call("POST", "/projects/game/render?wait=60");
  const { id, token } = await studio.call("POST", "/campaigns", {
    project: "game",
  });
  const gm = (path, json) =>
    studio.call("POST", `/campaigns/${id}/${path}`, json, {
      Authorization: `Bearer ${token}`,
    });
  const update = async (color) => {
    await studio.fetch("PUT", "/projects/game/files/cards.csv", SHEET.replace("red", color));
    await studio.call("POST", "/projects/game/render?wait=60");
    await gm("update");
  };
  await gm("areas", { name: "Table", fill: "card" });
  const page = await studio.open(`/table/${id}#${token}`);
  const fox = page.getByRole("img", { name: "Fox" });
  await showsColor(fox, BAND, "red");
  await update("green");
  await showsColor(fox, BAND, "green");

  await Promise.all([
    page.waitForEvent("requestfailed", (request) => request.url().endsWith("/events")),
    setHidden(page, true),
  ]);
  await update("blue");
  await setHidden(page, false);
  await showsColor(fox, BAND, "blue");

  const campaigns = await studio.open("/studio/game/campaigns");
  await page.close();
  await button(campaigns, "Delete the campaign").click();
  await button(campaigns, "Delete").click();
  await eventually(async () => assert.deepEqual((await studio.call("GET", "/campaigns")).campaigns, []));
});

journey("the outputs of an earlier render are not taken from a chosen folder", async (studio) => {
  const folder = join(mkdtempSync(join(tmpdir(), "deckpress-")), "game");
  const files = {
    ...GAME,
    "out/cards/fox.svg": square("red"),
    "out/own.svg": square("blue"),
    "out/.deckpress/outputs.json": JSON.stringify({
      records: [{ path: "cards/fox.svg" }],
    }),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const page = await studio.open("/");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose a folder").click()]);
  await chooser.setFiles(folder);
  await front(page, "Fox").waitFor();
  rmSync(dirname(folder), { recursive: true });
  const paths = (await studio.call("GET", "/projects/game")).files.map(({ path }) => path);
  assert.deepEqual(paths, ["cards.csv", "cards.deck.json", "out/own.svg"]);
});

journey("rows that were read before a cell was saved do not take its place", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/data");
  await cell(page, "B2").waitFor();
  // Every later answer is held back, with the rows as they were when it was asked for.
  const held = [];
  await page.route("**/sheet?*", async (route) => {
    const response = await route.fetch();
    held.push(() => route.fulfill({ response }));
  });
  await typeInCell(page, "B2", "One");
  await eventually(() => assert.equal(held.length, 1));
  await typeInCell(page, "B3", "Two");
  await held[0]();
  await eventually(() => assert.equal(held.length, 2));
  assert.equal(await cell(page, "B3").textContent(), "Two");
});
