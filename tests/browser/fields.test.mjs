// What is shown as saved is saved: settings, links and the editor's fields, and the buttons that mend a fault.

import assert from "node:assert/strict";
import { BAND, GAME, SHEET, TEMPLATE, front, onCard, saved, stagedCard } from "./game.mjs";
import { whileCut } from "./mishaps.mjs";
import { audit, button, eventually, goTo, hasValue, journey, labelled, showsColor } from "./support.mjs";

const LINK = `https://docs.google.com/spreadsheets/d/${"1a".repeat(22)}/edit`;

const templateHas = (studio, pattern) =>
  eventually(async () => assert.match(await studio.file("cards.deck.json"), pattern));

journey(
  "a print setting shows in both tabs, waits for the network, and is refused if the cards would not fit",
  async (studio) => {
    await studio.store(GAME);
    const [page, other] = [await studio.open("/studio/game/print"), await studio.open("/studio/game/print")];
    const paper = (tab) => tab.getByRole("combobox", { name: "Paper" });
    for (const [from, to, size] of [
      [page, other, "A3"],
      [other, page, "A5"],
    ]) {
      await paper(from).selectOption(size);
      await hasValue(paper(to), size);
    }

    const margin = page.getByLabel("Margin, mm");
    await margin.fill("90");
    await margin.press("Enter");
    await page
      .getByRole("alert")
      .getByText(/^Not saved\..*less margin/)
      .waitFor();
    assert.equal(await margin.getAttribute("aria-invalid"), "true");
    assert.doesNotMatch(await studio.file("cards.deck.json"), /Margin/);
    await audit(page);

    await whileCut(studio, page, async () => {
      await margin.fill("8");
      await margin.press("Enter");
      await page.getByLabel("Save ink").check();
      await eventually(async () => assert.equal(await page.getByText("Not saved yet").count(), 2));
    });
    await templateHas(studio, /"Paper": "A5", "Margin": 8, "InkSaver": true/);
    await page.getByText("Not saved").first().waitFor({ state: "detached" });
    await hasValue(other.getByLabel("Margin, mm"), "8");
  },
  { refusals: [422] },
);

journey(
  "a sheet is linked and unlinked twice, in two tabs, and its cards stay",
  async (studio) => {
    await studio.store(GAME);
    const [page, other] = [await studio.open("/studio/game/connect"), await studio.open("/studio/game/connect")];
    const gallery = await studio.open("/studio/game");
    await labelled(page, "Link for cards").fill(LINK);
    studio.host.status = 401;
    await button(page, "Link cards").click();
    await page.getByRole("alert").getByText("is not shared with Deckpress").waitFor();
    assert.equal(await studio.file("cards.deck.json"), TEMPLATE);
    await audit(page);
    studio.host.status = 200;

    for (const [color, file] of [
      ["blue", "cards-2.csv"],
      ["green", "cards-3.csv"],
    ]) {
      studio.host.sheet = SHEET.replace("red", color);
      await labelled(page, "Link for cards").fill(LINK);
      await whileCut(studio, page, async () => {
        await button(page, "Link cards").click();
        await page.getByText("Not saved yet").waitFor();
      });
      await other.getByRole("link", { name: LINK }).waitFor();
      await showsColor(front(gallery, "Fox"), BAND, color);
      await hasValue(other.getByLabel("How often"), "30");

      await button(other, "Unlink cards").click();
      await button(other, "Unlink").click();
      await page.getByRole("link", { name: file }).waitFor();
      assert.equal(await studio.file(file), studio.host.sheet);
      await gallery.getByRole("region", { name: "Linked sources" }).waitFor({ state: "detached" });
      await showsColor(front(gallery, "Fox"), BAND, color);
    }
  },
  { refusals: [422] },
);

journey(
  "the editor refuses a bad value in its field, and keeps an edit and a save until the network is back",
  async (studio) => {
    await studio.store(GAME);
    const [page, other] = [await studio.open("/studio/game/editor"), await studio.open("/studio/game/editor")];
    await page.mouse.click(...(await onCard(page, 30, 76)));
    const colour = labelled(page, "Fill colour");
    for (const typo of ["blak", "{{Bnad}}"]) {
      await colour.fill(typo);
      await page
        .getByRole("alert")
        .getByText(new RegExp(`^Not used.*${typo.replace(/\W/g, "")}`))
        .waitFor();
      await button(page, "Save").click();
      await page.getByText("Saved, but for what is marked").waitFor();
      assert.equal(await studio.file("cards.deck.json"), TEMPLATE);
    }
    await audit(page);

    await whileCut(studio, page, async () => {
      await colour.fill("blue");
      await page.getByText("Not saved. Trying again…").waitFor();
      await page.keyboard.press("Control+s");
    });
    await saved(page);
    assert.equal(await studio.file("cards.deck.json"), TEMPLATE.replace("{{Band}}", "blue"));
    assert.equal(await colour.getAttribute("aria-invalid"), null);
    await showsColor(stagedCard(other), BAND, "blue");
  },
  { refusals: [422] },
);

journey("a value that only another card fails with is not saved unasked", async (studio) => {
  await studio.store({ ...GAME, "cards.csv": "Name,Rules,Band,Size\nFox,Runs.,red,4\nOwl,Sees.,red,big\n" });
  const page = await studio.open("/studio/game/editor");
  await page.mouse.click(...(await onCard(page, 30, 76)));
  await labelled(page, "Height").fill("{{Size}}");
  await button(page, "Save").click();
  await page.getByRole("dialog").getByText("Cell D3").waitFor();
  await button(page, "Keep editing").click();
  assert.equal(await studio.file("cards.deck.json"), TEMPLATE);
});

journey(
  "a cell of the editor's row is refused if it would fail the render, and waits for the network",
  async (studio) => {
    await studio.store(GAME);
    const page = await studio.open("/studio/game/editor");
    await stagedCard(page).waitFor();
    await button(page, "Row").click();
    await labelled(page, "Band").fill("blak");
    await page.keyboard.press("Tab");
    await page
      .getByRole("alert")
      .getByText(/^Not saved\..*blak/)
      .waitFor();
    assert.equal(await studio.file("cards.csv"), SHEET);
    await whileCut(studio, page, async () => {
      await labelled(page, "Band").fill("blue");
      await page.keyboard.press("Tab");
      await page.getByText("Not saved yet").waitFor();
    });
    await showsColor(stagedCard(page), BAND, "blue");
    await page.getByText("Not saved").waitFor({ state: "detached" });
  },
  { refusals: [422] },
);

journey(
  "a fault that one key mends has a button, and no word of that key",
  async (studio) => {
    const sheet = Buffer.from("Name,Rules,Band,Count\nCafé,Runs.,red,2\n", "latin1");
    await studio.store({
      "cards.deck.json": TEMPLATE.replace('"Children"', '"SheetId": "Old",\n"Children"'),
      "cards.csv": sheet,
    });
    const page = await studio.open("/studio/game");
    await button(page, "Read the whole file").click();
    await button(page, "Print that many").waitFor();
    assert.doesNotMatch(await page.locator(".faults").textContent(), /"Copies"|"Encoding"|SheetId|template/);
    await audit(page);
    await whileCut(studio, page, async () => {
      await button(page, "Print that many").click();
      await page.getByText("Trying again…").waitFor();
    });
    await page.locator(".copies").getByText("×2").waitFor();
    await button(page, "Choose the encoding").click();
    await page.getByRole("dialog").getByRole("combobox").selectOption("windows-1251");
    await button(page, "Use it").click();
    await front(page, "Cafй").waitFor();
    await page.getByText("Up to date", { exact: true }).waitFor();
    await goTo(page, "Editor");
    await hasValue(labelled(page, "Encoding"), "windows-1251");
  },
  { refusals: [422] },
);

journey("every kind of shape, code, table and card that can be added is drawn with no fault", async (studio) => {
  const sides = { SizeMM: [60, 80], OutputDPI: 60 };
  await studio.store({ "cards.deck.json": JSON.stringify(sides) });
  const page = await studio.open("/studio/game/editor");
  const add = async (kind) => {
    await button(page, "Add").click();
    await button(page.getByRole("dialog"), kind).click();
    await button(page.getByRole("dialog"), "Add").click();
  };
  await add("Card");
  await page.getByText("A card cannot show itself.").waitFor();
  await button(page, "Cancel").click();
  await studio.fetch("PUT", "/projects/game/files/tokens.deck.json", JSON.stringify({ ...sides, Background: "red" }));
  await labelled(page, "Deck").waitFor();
  for (const kind of ["Path", "QR", "Table", "Card"]) {
    await add(kind);
    await page.getByRole("heading", { name: kind, exact: true }).waitFor();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await button(page, "Save").click();
    await templateHas(studio, new RegExp(`"Type": "${kind}"`));
    assert.deepEqual((await studio.call("POST", "/projects/game/check")).diagnostics, []);
    if (kind === "Card") await showsColor(stagedCard(page), [0.5, 0.5], "red");
    await button(page, "Undo").click();
  }
});
