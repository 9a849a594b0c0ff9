// The import step and the list of decks: twice, in two tabs, with the network cut, and from a link.

import assert from "node:assert/strict";
import { GAME, front, square } from "./game.mjs";
import { audit, button, chooseFiles, downloadedText, eventually, hasValue, journey, labelled } from "./support.mjs";

const MESSY = `My bird game,,,
Bird,What it does,No. of copies,Art
Owl,Keeps watch all night.,2,owl
Jay,Steals an acorn from you.,3,jay
Tit,Sings at the break of day.,1,tit
Total,,6,
`;
const LINK = "https://docs.google.com/spreadsheets/d/1Sheet_0123456789-abcdefghij/edit";

const step = (page) => page.locator("dialog.import");
const total = (page, words) => step(page).getByRole("status").getByText(words, { exact: true }).waitFor();
const firstCard = (page) => step(page).getByRole("img", { name: /^Card 1 of/ });
const deckNames = async (studio) => (await studio.call("GET", "/projects/game/decks")).decks.map(({ name }) => name);

/** Does something in the step, and waits for the cards that follow from it. */
async function redrawn(page, action) {
  const before = await firstCard(page).getAttribute("src");
  await action();
  await eventually(async () => assert.notEqual(await firstCard(page).getAttribute("src"), before));
}

async function dropMessy(studio) {
  const page = await studio.open("/");
  await chooseFiles(page, "Choose files", { "birds.csv": MESSY, "owl.svg": square("red") });
  await total(page, "3 cards in 1 deck");
  return page;
}

journey(
  "the step shows its guess, takes corrections, and prints what it showed",
  async (studio) => {
    const page = await dropMessy(studio);
    await hasValue(labelled(page, "Header row"), "2");
    await hasValue(labelled(page, "Role of No. of copies"), "count");
    for (const words of ["Row 6 Total", "1 picture found", "2 pictures missing"])
      await page.getByText(words).first().waitFor();
    assert.equal(await step(page).getByRole("figure").count(), 3);
    await audit(page);

    await chooseFiles(page, "Add pictures", { "jay.svg": square("blue") });
    await page.getByText("2 pictures found").waitFor();
    await redrawn(page, () => page.getByRole("radio", { name: "Landscape card" }).check());
    await hasValue(labelled(page, "Width in mm"), "88");
    await labelled(page, "Width in mm").fill("2");
    await page.keyboard.press("Tab");
    await page.getByRole("alert").getByText("is not a size").waitFor();
    await hasValue(labelled(page, "Width in mm"), "88");
    await labelled(page, "Row to leave out").fill("5");
    await button(page, "Leave out this row").click();
    await total(page, "2 cards in 1 deck");
    await redrawn(page, () => labelled(page, "Role of What it does").selectOption("unused"));
    await labelled(page, "Project name").fill("aviary");
    await button(page, "Make the deck").dblclick();

    await page.waitForURL("**/studio/aviary/gallery");
    await front(page, "Owl").waitFor();
    const printed = await downloadedText(page, "Download PDF");
    const times = (word) => printed.toLowerCase().split(word).length - 1;
    assert.deepEqual(["owl", "jay", "tit", "acorn", "total"].map(times), [2, 3, 0, 0, 0]);
    assert.equal((await studio.call("GET", "/projects")).projects.length, 1);
  },
  { refusals: [422] },
);

journey(
  "a correction outlasts a cut network, a server that forgot the files, and a lost answer",
  async (studio) => {
    const page = await dropMessy(studio);
    await page.route("**/plan", (route) => route.fulfill({ status: 502 }));
    await page.getByRole("radio", { name: "Round token" }).check();
    await page.getByRole("alert").getByText("answered 502").waitFor();
    await button(page, "Make the deck").click();
    const request = await page.waitForRequest("**/plan");
    assert.deepEqual((await studio.call("GET", "/projects")).projects, []);

    await studio.fetch("DELETE", new URL(request.url()).pathname.replace("/plan", ""));
    await page.unroute("**/plan");
    await hasValue(labelled(page, "Width in mm"), "30");
    await page.route("**/accept", async (route) => (await route.fetch(), route.fulfill({ status: 502 })), { times: 1 });
    await button(page, "Make the deck").click();
    await page.getByRole("alert").getByText("answered 502").waitFor();
    await button(page, "Make the deck").click();
    await page.waitForURL("**/studio/birds/gallery");
    assert.equal((await studio.call("GET", "/projects")).projects.length, 1);
    assert.match(await (await studio.fetch("GET", "/projects/birds/files/birds.deck.json")).text(), /"Circle"/);
  },
  { refusals: [404, 502] },
);

journey("a link is read once however much is corrected, and Cancel leaves nothing", async (studio) => {
  studio.host.sheet = MESSY;
  const page = await studio.open("/");
  for (const ending of ["Cancel", "Make the deck"]) {
    assert.deepEqual((await studio.call("GET", "/projects")).projects, []);
    studio.host.reads.length = 0;
    await labelled(page, "Link to a Google Sheet").fill(LINK);
    await button(page, "Use link").click();
    await total(page, "3 cards in 1 deck");
    for (const name of ["Party card", "Full art"]) await redrawn(page, () => page.getByRole("radio", { name }).check());
    assert.equal(studio.host.reads.length, 1);
    await button(page, ending).click();
    await step(page).waitFor({ state: "detached" });
  }
  await front(page, "Jay").waitFor();
});

journey("a game starts from a design, twice", async (studio) => {
  for (const name of ["hex", "hex-2"]) {
    const page = await studio.open("/");
    await button(page, "Start from a design").click();
    await page.getByRole("radio", { name: "Hex tile" }).check();
    await audit(page);
    await button(page, "Start a game").click();
    await page.waitForURL(`**/studio/${name}/gallery`);
    await page.getByText("Up to date", { exact: true }).waitFor();
  }
});

journey(
  "decks are added, duplicated, renamed, given another design and removed, and a second tab follows",
  async (studio) => {
    await studio.store(GAME);
    const page = await studio.open("/studio/game/decks");
    const other = await studio.open("/studio/game/decks");
    await page.getByText("3 cards").waitFor();
    await audit(page);
    await chooseFiles(page, "Choose a sheet", { "birds.csv": MESSY });
    await button(page, "Make the deck").click();
    await front(page, "Jay").waitFor();
    await page.goBack();

    await button(page, "Duplicate birds").click();
    await button(page, "Duplicate").click();
    await button(other, "Rename birds-copy").click();
    await button(page, "Rename birds-copy").click();
    await labelled(page, "Name").fill("night");
    await button(page, "Rename").click();
    await other.getByRole("heading", { name: "night" }).waitFor();
    await labelled(other, "Name").fill("day");
    await button(other, "Rename").click();
    await other.getByRole("alert").getByText('no deck "birds-copy"').waitFor();
    assert.deepEqual(await deckNames(studio), ["birds", "cards", "night"]);

    await button(page, "Remove cards").click();
    await page.route("**/decks/cards", (route) => route.fulfill({ status: 502 }), { times: 1 });
    await button(page, "Remove the deck").click();
    await page.getByRole("alert").getByText("answered 502").waitFor();
    await button(page, "Remove the deck").click();
    await page.getByText("cards is removed.").waitFor();

    await button(page, "Change design of night").click();
    await redrawn(page, () => page.getByRole("radio", { name: "Square counter" }).check());
    await button(page, "Use this design").click();
    await page.waitForURL("**/gallery*");
    assert.deepEqual(await deckNames(studio), ["birds", "night"]);
    assert.match(await studio.file("night.deck.json"), /"SizeMM": \[25, 25\][^]*/);
  },
  { refusals: [404, 502] },
);
