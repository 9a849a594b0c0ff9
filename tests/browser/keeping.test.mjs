// The history, and whole projects: downloaded, renamed, duplicated, deleted and brought back.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { summary, tell } from "../../assets/web/js/history/changes.js";
import { BAND, GAME, SHEET, TEMPLATE, front, openText, saved, square } from "./game.mjs";
import { audit, button, chooseFiles, downloadedText, eventually, journey, labelled, showsColor } from "./support.mjs";

const put = (studio, path, text) => studio.fetch("PUT", `/projects/game/files/${path}`, text);
const versionWith = (page, text) => page.locator("details").filter({ has: page.locator("summary", { hasText: text }) });
const confirm = (page, action) => button(page.getByRole("dialog"), action).click();
const link = (page, name) => page.getByRole("link", { name, exact: true });
const names = async (studio) => (await studio.call("GET", "/projects")).projects.map(({ name }) => name);

async function opened(page, text) {
  const version = versionWith(page, text).first();
  await version.locator("summary").click();
  return version;
}

/** Follows a link that downloads, and drops the file on the home page. */
async function downloadAndDrop(studio, page, anchor) {
  const [download] = await Promise.all([page.waitForEvent("download"), anchor.click()]);
  const home = await studio.open("/");
  await chooseFiles(home, "Choose files", { [download.suggestedFilename()]: readFileSync(await download.path()) });
  return home;
}

test("a version's summary counts what it leaves out, and a linked sheet's first copy is no change", () => {
  const changes = [
    { path: "cards.csv", change: "changed" },
    { path: "linked-sheets/1.csv", change: "added" },
    { path: "orc.png", change: "removed" },
  ];
  assert.deepEqual(summary(tell(changes, [])), ["cards.csv changed", "orc.png removed"]);
  const words = [{ path: "cards.csv", lines: ["a", "b", "c"], more: 5 }];
  assert.deepEqual(summary(tell(changes, words)), ["a", "b", "And 7 more changes"]);
});

journey("the history tells each change in words, shows its cards, and restores a file or all", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/history");
  await versionWith(page, "The oldest version, with 2 files").waitFor();
  await put(studio, "cards.csv", SHEET.replace("red", "blue"));
  const larger = TEMPLATE.replace('"FontSize": 14', '"FontSize": 16');
  await put(studio, "cards.deck.json", larger);
  await put(studio, "art/fox.svg", square("red"));
  await eventually(async () =>
    assert.deepEqual(await page.locator(".gist").allInnerTexts(), [
      "art/fox.svg added",
      "Name: FontSize 14 to 16",
      "Fox: Band red to blue",
      "The oldest version, with 2 files",
    ]),
  );

  const recoloured = await opened(page, "Fox: Band red to blue");
  await showsColor(recoloured.getByRole("img", { name: "Fox, before" }), BAND, "red");
  await showsColor(recoloured.getByRole("img", { name: "Fox, after" }), BAND, "blue");
  assert.equal(await recoloured.getByRole("img").count(), 2);
  await audit(page);
  for (const outcome of ["Restored.", "Nothing has changed: it was like that already."]) {
    await button(recoloured, "Restore as before: cards.csv").click();
    await confirm(page, "Restore");
    await page.getByText(outcome, { exact: true }).waitFor();
  }
  await versionWith(page, "Fox: Band blue to red").getByText("Current").waitFor();
  assert.deepEqual([await studio.file("cards.csv"), await studio.file("cards.deck.json")], [SHEET, larger]);

  await button(await opened(page, "The oldest version"), "Label").click();
  await labelled(page, "Label this version").getByRole("textbox").fill("<b>Playtest 3</b>");
  await confirm(page, "Save");
  await button(versionWith(page, "<b>Playtest 3</b>"), "Restore this version").click();
  await confirm(page, "Restore");
  await versionWith(page, "art/fox.svg removed").waitFor();
  assert.equal(await studio.file("cards.deck.json"), TEMPLATE);
});

journey("a long history comes in pages", async (studio) => {
  await studio.store(GAME);
  for (let step = 1; step <= 21; step++) await put(studio, "cards.csv", SHEET.replace("Runs.", step));
  const page = await studio.open("/studio/game/history");
  await versionWith(page, "Fox: Rules 1 to 2").waitFor();
  assert.equal(await page.locator("details").count(), 20);
  await button(page, "Older versions").click();
  await versionWith(page, "Fox: Rules Runs. to 1").waitFor();
  assert.ok(await button(page, "Older versions").isHidden());
});

journey("a linked sheet's changes are in the history, and an old version downloads with its rows", async (studio) => {
  await studio.store({ "cards.deck.json": TEMPLATE.replace("cards.csv", `http://${studio.host.address}/sheet.csv`) });
  for (const color of ["red", "green"]) {
    studio.host.sheet = SHEET.replace("red", color);
    await studio.call("POST", "/projects/game/render?wait=60");
  }
  const page = await studio.open("/studio/game/history");
  const changed = await opened(page, "Fox: Band red to green");
  await showsColor(changed.getByRole("img", { name: "Fox, before" }), BAND, "red");
  const back = await downloadAndDrop(studio, page, link(await opened(page, "The oldest version"), "Download"));
  await showsColor(front(back, "Fox"), BAND, "red");
});

journey(
  "a project is duplicated, renamed and downloaded, and its archive gives the same cards",
  async (studio) => {
    await studio.store(GAME);
    const uids = async (name) => {
      await studio.call("POST", `/projects/${name}/render?wait=60`);
      return (await studio.call("GET", `/projects/${name}/latest/items.json`)).items.map(({ uid }) => uid);
    };
    const original = await uids("game");
    const page = await studio.open("/");
    await button(page, "Duplicate game").click();
    await confirm(page, "Duplicate");
    await button(page, "Rename game-copy").click();
    const name = page.getByRole("dialog").getByRole("textbox");
    await name.fill("game");
    await confirm(page, "Rename");
    await page.getByRole("dialog").getByRole("alert").getByText("game").waitFor();
    await name.fill("Second_Go");
    await confirm(page, "Rename");
    await link(page, "Second_Go").waitFor();
    await audit(page);

    const back = await downloadAndDrop(studio, page, link(page, "Download Second_Go"));
    await showsColor(front(back, "Owl"), BAND, "green");
    assert.deepEqual(await names(studio), ["Second_Go", "Second_Go-2", "game"]);
    assert.deepEqual(await uids("Second_Go-2"), original);
  },
  { refusals: [409] },
);

journey(
  "a deleted project is restored from the trash, under another name if its own is taken",
  async (studio) => {
    await studio.store(GAME);
    const page = await studio.open("/");
    const remove = async (name) => {
      await button(page, `Delete ${name}`).click();
      await confirm(page, "Move to the trash");
      await button(page, `Restore ${name}`).waitFor();
    };
    await remove("game");
    await audit(page);
    await button(page, "Restore game").click();
    await remove("game");
    await studio.store({ ...GAME, "cards.csv": SHEET.replace("Fox", "Bat") });
    await button(page, "Restore game").click();
    await confirm(page, "Restore");
    await link(page, "game-restored").waitFor();
    assert.equal(await (await studio.fetch("GET", "/projects/game-restored/files/cards.csv")).text(), SHEET);

    await remove("game");
    await button(page, "Delete for good: game").click();
    await confirm(page, "Delete for good");
    await page.getByRole("heading", { name: "Trash" }).waitFor({ state: "detached" });
    assert.deepEqual([await names(studio), (await studio.call("GET", "/trash")).projects], [["game-restored"], []]);
  },
  { refusals: [409] },
);

/** The editor, and the template's text as it is there but not yet on the server. */
async function withUnsavedEdit(studio) {
  await studio.store(GAME);
  const [page, text] = await openText(studio);
  await page.getByText("Up to date").waitFor();
  const mine = TEMPLATE.replace("animals", "beasts");
  await text.fill(mine);
  return { page, mine };
}

journey(
  "an open editor says that its project was deleted or renamed, and its work can still be saved",
  async (studio) => {
    const { page, mine } = await withUnsavedEdit(studio);

    await studio.fetch("DELETE", "/projects/game");
    const gone = page.getByText("game has been moved to the trash.");
    await gone.waitFor();
    await audit(page);
    await button(page, "Restore it").click();
    await gone.waitFor({ state: "detached" });

    await studio.call("POST", "/projects/game/rename", { name: "beasts" });
    await page.getByText("game has been renamed to beasts.").waitFor();
    await button(page, "Save").click();
    await saved(page);
    assert.equal(await (await studio.fetch("GET", "/projects/beasts/files/cards.deck.json")).text(), mine);
    assert.equal(new URL(page.url()).pathname, "/studio/beasts/editor");
  },
  { refusals: [404] },
);

journey(
  "an open editor writes nothing to another project that has taken its name",
  async (studio) => {
    const { page, mine } = await withUnsavedEdit(studio);
    await studio.fetch("DELETE", "/projects/game");
    await studio.store(GAME);
    await page.getByText("Nothing here can be saved.").waitFor();
    await button(page, "Save").click();
    await page.getByText("Nothing was saved.").first().waitFor();

    await button(page, "Restore it as game-2").click();
    await page.getByText("game has been renamed to game-2.").waitFor();
    await button(page, "Save").click();
    await saved(page);
    assert.equal(await (await studio.fetch("GET", "/projects/game-2/files/cards.deck.json")).text(), mine);
    assert.equal(await studio.file("cards.deck.json"), TEMPLATE);
  },
  { refusals: [404] },
);

journey("what was printed is the last download, also after an edit and a rename", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/print");
  await downloadedText(page, "Download PDF");
  await page.goto("about:blank");
  await studio.fetch("PUT", "/projects/game/files/cards.csv", SHEET.replace("red", "green"));
  await studio.call("POST", "/projects/game/rename", { name: "beasts" });
  await page.goto(`${studio.url}/studio/beasts/print`);
  await button(page, "I printed this").click();
  await page.getByText(/cards? to print/).waitFor();
});

journey(
  "a cell that could not be saved is marked until it is",
  async (studio) => {
    await studio.store(GAME);
    const page = await studio.open("/studio/game/data");
    await page.locator('[data-cell="C2"]').click();
    await page.route("**/sheet", (route) => route.fulfill({ status: 502 }));
    await page.keyboard.type("green\n");
    await page.locator('[data-cell="C2"][aria-description="Not saved"]').waitFor();
    await audit(page);
    await page.unroute("**/sheet");
    await page.getByText("Saved", { exact: true }).waitFor();
    assert.match(await studio.file("cards.csv"), /Runs.,green/);
  },
  { refusals: [502] },
);
