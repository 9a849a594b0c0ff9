// A project whose sheet is at Google: the page works from the cells last read, and says how old they are.

import assert from "node:assert/strict";
import { BAND, SHEET, TEMPLATE, cell, front, openText, saved, stagedCard } from "./game.mjs";
import { audit, button, eventually, goTo, journey, showsColor } from "./support.mjs";

const LINKED = TEMPLATE.replace("cards.csv", "1Sheet_0123456789-abcdefghij");
const VIEWS = ["Gallery", "Editor", "Data", "Files", "History", "Print", "Connect", "Table"];

const bar = (page) => page.getByRole("region", { name: "Linked sources" });
const upToDate = (page) => page.getByText("Up to date", { exact: true });

async function openLinked(studio, view, template = LINKED) {
  studio.host.sheet ||= SHEET;
  await studio.store({ "cards.deck.json": template });
  await studio.call("POST", "/projects/game/render?wait=60");
  const page = await studio.open(`/studio/game/${view}`);
  await upToDate(page).waitFor();
  return page;
}

journey("scrolling 40 cards, visiting every view and saving a template ask Google nothing", async (studio) => {
  const names = Array.from({ length: 40 }, (_, at) => `Card ${at + 1}`);
  studio.host.sheet = `Name,Rules,Band\n${names.map((name) => `${name},Runs.,red\n`).join("")}`;
  // With no PNGs to shrink, each thumbnail is drawn from the cells.
  const page = await openLinked(studio, "gallery", LINKED.replace('"OutputDPI": 60', '"Outputs": ["pdf"]'));
  for (const name of names) await showsColor(front(page, name), BAND, "red");
  for (const view of VIEWS) {
    await goTo(page, view);
    await bar(page).getByText("Sheet last read").waitFor();
  }
  const [editor, text] = await openText(studio);
  const { latest } = await studio.call("GET", "/projects/game");
  await text.fill((await text.inputValue()).replace("{{Band}}", "blue"));
  await showsColor(stagedCard(editor), BAND, "blue");
  await button(editor, "Save").click();
  await saved(editor);
  await eventually(async () => assert.notEqual((await studio.call("GET", "/projects/game")).latest, latest));
  assert.equal(studio.host.reads.length, 1);
});

journey("Refresh brings new cells to every tab, as often as it is pressed", async (studio) => {
  const data = await openLinked(studio, "data");
  const editor = await studio.open("/studio/game/editor");
  const gallery = await studio.open("/studio/game");
  for (const color of ["blue", "green"]) {
    studio.host.sheet = SHEET.replace("red", color);
    await button(data, "Refresh").click();
    await cell(data, "C2").getByText(color).waitFor();
    await showsColor(stagedCard(editor), BAND, color);
    await showsColor(front(gallery, "Fox"), BAND, color);
  }
  assert.equal(studio.host.reads.length, 3);
  await audit(editor);
});

journey("a sheet that cannot be read is said in every view, until it can", async (studio) => {
  const page = await openLinked(studio, "print");
  await button(page, "I printed this").click();
  await page.getByText("Your printed deck is up to date.").waitFor();
  studio.host.status = 401;
  await button(page, "Refresh").click();
  await page.getByText("Your printed deck may be out of date").waitFor();
  await audit(page);

  // The render after a save succeeds, with the old cells.
  await studio.fetch("PUT", "/projects/game/files/notes.txt", "Later");
  await page.getByText("Sheet not read").waitFor();
  for (const view of VIEWS) {
    await goTo(page, view);
    await bar(page).getByText("is not shared with Deckpress").waitFor();
    await bar(page).getByText("Sheet last read").waitFor();
    assert.equal(await upToDate(page).count(), 0);
  }
  const home = await studio.open("/");
  await home.getByText("Link not read").waitFor();
  await audit(home);

  studio.host.status = 200;
  await goTo(page, "Print");
  await button(page, "Refresh").click();
  await page.getByText("Your printed deck is up to date.").waitFor();
  await upToDate(page).waitFor();
  assert.equal(await bar(page).getByRole("alert").textContent(), "");
});

journey("an old reading vouches for neither the cards nor the printed deck", async (studio) => {
  const page = await openLinked(studio, "print");
  await button(page, "I printed this").click();
  await page.getByText("Your printed deck is up to date.").waitFor();
  await page.clock.setFixedTime(Date.now() + 2.5 * 3_600_000);
  await page.getByText("Your printed deck matches what was read 2 hours ago.").waitFor();
  await bar(page).getByText("Sheet last read 2 hours ago.").waitFor();
  assert.equal(await upToDate(page).count(), 0);

  studio.host.sheet = SHEET.replace("Runs.", "Hides.");
  await button(page, "Refresh").click();
  await page.getByText("1 card to print, 1 to take out.").waitFor();
});

journey("the gallery catches up with cells that an export has read", async (studio) => {
  const page = await openLinked(studio, "gallery");
  studio.host.sheet = SHEET.replace("red", "blue");
  await studio.call("POST", "/projects/game/render?outputs=items&wait=60");
  await showsColor(front(page, "Fox"), BAND, "blue");
  assert.equal(studio.host.reads.length, 2);
});

journey("with the server gone, nothing is said to be up to date and Refresh says why it fails", async (studio) => {
  const page = await openLinked(studio, "print");
  await button(page, "I printed this").click();
  await page.getByText("Your printed deck is up to date.").waitFor();
  await studio.stop();
  await page.getByText("Not connected").waitFor();
  await page.getByText("is not known until the server answers").waitFor();
  await button(page, "Refresh").click();
  await page.getByText("The server does not answer.").waitFor();
  await page.close();
  studio.errors = studio.errors.filter((error) => !error.includes("net::ERR_"));
});
