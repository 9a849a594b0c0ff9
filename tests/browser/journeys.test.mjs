// What a designer and their players do, from end to end.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BAND, GAME, SHEET, TEMPLATE, drag, front, onCard, saved, square, stagedCard, typeInCell } from "./game.mjs";
import {
  ROOT,
  audit,
  button,
  chooseFiles,
  downloadedText,
  eventually,
  goTo,
  hasValue,
  journey,
  labelled,
  showsColor,
} from "./support.mjs";

journey("a dropped CSV becomes cards and a PDF, with no typing", async (studio) => {
  const page = await studio.open("/");
  await page.getByText("Drop a spreadsheet here").waitFor();
  await audit(page);
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["Name,Rules,Cost\nFox,Runs away.,1\nOwl,Keeps watch.,2\n"], "My Animals.csv"));
    return transfer;
  });
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await button(page, "Make the deck").click();
  await page.waitForURL("**/studio/my-animals/gallery");
  for (const name of ["Fox", "Owl"]) await front(page, name).evaluate((image) => image.decode());
  await audit(page);
  assert.match(await downloadedText(page, "Download PDF"), /Fox[^]*Runs away\.|Owl[^]*Keeps watch\./);

  await page.getByRole("link", { name: "all projects" }).click();
  await page.getByText("2 cards").waitFor();
  await audit(page);
});

journey("a warning leads to its cell, and mending that changes the card", async (studio) => {
  const art = `{ "Type": "Image", "Source": "{{Art}}", "Y": 20, "Height": 30, "Fit": "Cover" },\n    // The band.`;
  const pictures = { "fox.svg": square("red"), "owl.svg": square("green"), "eel.svg": square("blue") };
  await studio.store({
    "cards.deck.json": TEMPLATE.replace("// The band.", art),
    "cards.csv": SHEET.replace(",owl", ",olw"),
    ...pictures,
  });
  const page = await studio.open("/studio/game");
  const warning = page.getByRole("link", { name: 'There is no image "olw".' });
  await warning.waitFor();
  await audit(page);
  await warning.click();

  const editing = labelled(page, "Cell D3");
  assert.equal(await editing.inputValue(), "olw");
  assert.ok(await editing.evaluate((area) => area === document.activeElement));
  await audit(page);
  await editing.fill("owl");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Shift+Tab");
  await showsColor(page.getByRole("img", { name: "The card Owl" }), [0.1, 0.3], "green");
  await page.getByText("Up to date").waitFor();
  assert.equal(await studio.file("cards.csv"), SHEET);
  await goTo(page, "Gallery");
  await showsColor(front(page, "Owl"), [0.1, 0.3], "green");
});

journey("the title is dragged and restyled, and only those values are saved", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/editor");
  await page.mouse.click(...(await onCard(page, 20, 10)));
  await hasValue(labelled(page, "Source"), "{{Name}}");
  await drag(page, [20, 10], [26, 22]);
  await hasValue(labelled(page, "X"), "11");
  await hasValue(labelled(page, "Y"), "17");
  await labelled(page, "Font size").fill("20");
  await labelled(page, "Pick the colour").fill("#cc0000");
  await hasValue(labelled(page, "Colour"), "#cc0000");
  await audit(page);

  await button(page, "Undo").click();
  await hasValue(labelled(page, "Colour"), "black");
  await page.keyboard.press("Control+z");
  await hasValue(labelled(page, "Font size"), "14");
  await page.keyboard.press("Control+Shift+z");
  await button(page, "Redo").click();
  await hasValue(labelled(page, "Colour"), "#cc0000");
  assert.equal(await studio.file("cards.deck.json"), TEMPLATE);

  await button(page, "Save").click();
  await saved(page);
  const wanted = TEMPLATE.replace('"X": 5, "Y": 5,', '"X": 11, "Y": 17,').replace(
    '14, "Color": "black"',
    '20, "Color": "#cc0000"',
  );
  assert.equal(await studio.file("cards.deck.json"), wanted);
});

journey("an image is bound to a column, and its uploaded art is on every card", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/editor");
  await stagedCard(page).waitFor();
  await button(page, "Add").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "Image").click();
  await dialog.getByLabel("Column").selectOption("Art");
  await audit(page);
  await button(dialog, "Add").click();
  await page.getByText('There is no image "fox".').waitFor();

  await chooseFiles(page, "Upload art", {
    "fox.svg": square("blue"),
    "owl.svg": square("red"),
    "eel.svg": square("green"),
  });
  await showsColor(stagedCard(page), [0.5, 0.5], "blue");
  await page.getByText("Uploaded 3 files.").waitFor();
  await button(page, "Save").click();
  await saved(page);
  await goTo(page, "Gallery");
  for (const [name, color] of [
    ["Fox", "blue"],
    ["Owl", "red"],
    ["Eel", "green"],
  ])
    await showsColor(front(page, name), [0.5, 0.5], color);
});

journey("after printing, two changed rows show before and after and make a PDF of their own", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/print");
  await page.getByRole("img", { name: "The first sheet's front" }).waitFor();
  await button(page, "I printed this").click();
  await page.getByText("Your printed deck is up to date.").waitFor();
  await audit(page);

  await goTo(page, "Data");
  await typeInCell(page, "C2", "blue");
  await typeInCell(page, "B4", "Bites.");
  await eventually(async () =>
    assert.equal(await studio.file("cards.csv"), SHEET.replace("red", "blue").replace("Swims", "Bites")),
  );
  await page.getByText("Saved", { exact: true }).waitFor();
  await goTo(page, "Print");
  await page.getByText("2 cards to print, 2 to take out.").waitFor();
  await page.getByRole("link", { name: "See before and after" }).click();

  await showsColor(page.getByRole("img", { name: "Fox, before" }), BAND, "red");
  await showsColor(page.getByRole("img", { name: "Fox, after" }), BAND, "blue");
  assert.deepEqual(await page.locator(".cards .name").allTextContents(), ["Fox", "Eel"]);
  assert.deepEqual(await page.locator(".cards del, .cards ins").allTextContents(), ["red", "blue", "Swims.", "Bites."]);
  await audit(page);
  await page.getByRole("link", { name: "Print 2 cards" }).click();
  const words = (await downloadedText(page, "Print what changed")).split(/\s+/).filter(Boolean);
  assert.deepEqual(words.sort(), ["Bites.", "Eel", "Fox", "Runs."]);
});

journey("a webhook call refreshes the changed card in an open gallery", async (studio) => {
  studio.host.sheet = SHEET;
  await studio.store({
    "cards.deck.json": TEMPLATE.replace("cards.csv", `http://${studio.host.address}/cards.csv`),
  });

  const connect = await studio.open("/studio/game/connect");
  await button(connect, "Set up the webhook").click();
  const [, secret] = /whsec_([\w+/=]+)"/.exec(await labelled(connect, "Apps Script").inputValue());
  const page = await studio.open("/studio/game");
  await showsColor(front(page, "Owl"), BAND, "green");

  studio.host.sheet = SHEET.replace("green", "red");
  const [id, time] = ["edit-1", String(Math.floor(Date.now() / 1000))];
  const signature = createHmac("sha256", Buffer.from(secret, "base64")).update(`${id}.${time}.{}`).digest("base64");
  await studio.fetch("POST", "/hooks/game", "{}", {
    "webhook-id": id,
    "webhook-timestamp": time,
    "webhook-signature": `v1,${signature}`,
  });
  await showsColor(front(page, "Owl"), BAND, "red");
  await showsColor(front(page, "Eel"), BAND, "blue");
  await connect.getByText("Succeeded").waitFor();
  await audit(connect);
});

journey("one player rolls and heals, and the other sees the log line but not a whisper", async (studio) => {
  const rules = ["frameworks/keeper.json", "frameworks/lamp.json", "layouts/sheet.json", "layouts/lamp.json"];
  await studio.store({
    ...GAME,
    ...Object.fromEntries(rules.map((path) => [path, readFileSync(join(ROOT, "examples/keepers", path))])),
  });
  const gm = await studio.open("/studio/game/campaigns");
  await button(gm, "Start a campaign").waitFor();
  await audit(gm);
  await button(gm, "Start a campaign").click();
  const links = {};
  for (const name of ["Ana", "Ben"]) {
    await button(gm, "Invite a player").click();
    await gm.getByLabel("Name").fill(name);
    await button(gm, "Invite").click();
    links[name] = await gm.getByRole("dialog").getByRole("textbox", { name: "Link" }).inputValue();
    await button(gm, "Done").click();
    await button(gm, `New link for ${name}`).waitFor();
    await button(gm, "Add a sheet").click();
    await gm.getByLabel("Name").fill(name);
    await button(gm, "Add").click();
    await gm.getByRole("article", { name }).waitFor();
  }
  await button(gm, "Add a deck").click();
  await button(gm, "Shuffle and add").click();
  await gm.getByText("Ben's hand").first().waitFor();
  await audit(gm);

  const [ana, ben] = [await studio.open(links.Ana), await studio.open(links.Ben)];
  const [sheet, dialog] = [ana.getByRole("article", { name: "Ana" }), ana.getByRole("dialog")];
  await button(sheet, "Hurt").click();
  await dialog.getByLabel("Amount").fill("7");
  await button(dialog, "Hurt").click();
  await sheet.getByText("3 / 10").waitFor();
  await button(sheet, "Heal").click();
  await button(dialog, "Roll 1d6").click();
  const rolled = Number(await dialog.locator("output b").textContent());
  assert.ok(rolled >= 1 && rolled <= 6);
  await audit(ana);
  await button(dialog, "Heal").click();
  await ben
    .getByRole("log")
    .getByText(`Ana is back to ${3 + rolled} health`)
    .waitFor();
  await ben
    .getByRole("article", { name: "Ana" })
    .getByText(`${3 + rolled} / 10`)
    .waitFor();
  assert.ok(await button(ben.getByRole("article", { name: "Ana" }), "Heal").isDisabled());

  await Promise.all([ana.waitForResponse("**/me"), ana.getByLabel("Who sees my rolls").selectOption("gms")]);
  await button(sheet, "Roll 1d20+2").click();
  for (const hearer of [ana, gm]) await hearer.getByRole("log").getByText("Ana rolls 1d20+2").waitFor();
  // Events come in order, so once Ben has seen the draw, the whisper is not still on its way.
  await button(ana, "Draw").click();
  await ben.getByRole("log").getByText("Ana moves").waitFor();
  for (const reload of [false, true]) {
    if (reload) await ben.reload().then(() => ben.getByRole("log").getByText("Ana moves").waitFor());
    assert.doesNotMatch(await ben.getByRole("log").textContent(), /1d20/);
  }
  assert.match(await ana.locator(".area.own img").getAttribute("alt"), /^(Fox|Owl|Eel)$/);
  assert.equal(await ben.getByRole("img", { name: /Fox|Owl|Eel/ }).count(), 0);
  await audit(ben);
});

journey(
  "with an API key, signing in opens images, downloads and live events",
  async (studio) => {
    await studio.store(GAME);
    const page = await studio.open("/studio/game/gallery");
    await page.getByLabel("API key").fill(studio.key);
    await audit(page);
    await button(page, "Sign in").click();
    await showsColor(front(page, "Fox"), BAND, "red");
    assert.match(await downloadedText(page, "Download PDF"), /Watches\./);
    await studio.fetch("PUT", "/projects/game/files/cards.csv", SHEET.replace("red", "green"));
    await showsColor(front(page, "Fox"), BAND, "green");
    assert.equal(
      await page.evaluate(() => document.cookie + JSON.stringify(localStorage).includes("correct")),
      "false",
    );

    const other = await page.context().newPage();
    await other.goto(page.url());
    await other.getByText("Up to date").waitFor();
    await button(page, "Sign out").click();
    await page.getByLabel("API key").waitFor();
    await other.getByRole("link", { name: "Signed out" }).waitFor();
  },
  { key: "correct-horse-battery-staple", refusals: [401] },
);
