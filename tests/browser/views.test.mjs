// What the views do beyond the journeys.

import assert from "node:assert/strict";
import { join } from "node:path";
import { BAND, GAME, SHEET, TEMPLATE, cell, drag, front, onCard, saved, square, stagedCard } from "./game.mjs";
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

const names = (page, wanted) =>
  eventually(async () => assert.deepEqual(await page.locator(".cards .name").allTextContents(), wanted));

journey("the gallery searches and filters, and holds only the cards in sight", async (studio) => {
  const rows = Array.from(
    { length: 300 },
    (_, at) => `Card ${at + 1},${at === 149 ? "needle" : "hay"},${at < 2 ? "red" : "blue"},${at === 4 ? "rare" : ""}`,
  );
  const template = {
    SizeMM: [60, 80],
    OutputDPI: 10,
    SheetFile: "cards.csv",
    Outputs: ["png"],
    Group: "{{Band}}",
    Background: "{{Band}}",
  };
  await studio.store({
    "cards.deck.json": JSON.stringify(template),
    "cards.csv": ["Name,Rules,Band,$tags", ...rows].join("\n"),
  });
  const page = await studio.open("/studio/game");
  await front(page, "Card 1").waitFor();
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await showsColor(front(page, "Card 300"), BAND, "blue");
  assert.ok((await page.locator(".cards li").count()) < 40);

  await labelled(page, "Search cards").fill("NEEDLE");
  await names(page, ["Card 150"]);
  await labelled(page, "Group").selectOption("red");
  await button(page, "Show all cards").click();
  await labelled(page, "Group").selectOption("red");
  await names(page, ["Card 1", "Card 2"]);
  await labelled(page, "Group").selectOption("");
  await labelled(page, "Tag").selectOption("rare");
  await page.reload();
  await names(page, ["Card 5"]);
});

journey("an element that its parent placed stays where it is dropped, and resizes from any anchor", async (studio) => {
  const children = [
    { Type: "Rectangle", RelativeWeight: 1, Margin: [0, 0, 50], FillColor: "red" },
    { Type: "Rectangle", Anchor: "BottomRight", X: "10%", Y: 4, Width: 10, Height: 10, FillColor: "blue" },
  ];
  await studio.store({
    "cards.deck.json": JSON.stringify({
      SizeMM: [60, 80],
      OutputDPI: 30,
      Mode: "Column",
      Padding: 10,
      Children: children,
    }),
  });
  const page = await studio.open("/studio/game/editor");
  await drag(page, [30, 15], [33, 35]);
  await hasValue(labelled(page, "X"), "3");
  await hasValue(labelled(page, "Y"), "20");
  await showsColor(stagedCard(page), [14 / 60, 31 / 80], "red");
  await hasValue(labelled(page, "Relative weight"), "");

  // The blue square lies from 36 to 46 across and from 56 to 66 down.
  await page.mouse.click(...(await onCard(page, 41, 61)));
  await hasValue(labelled(page, "Fill colour"), "blue");
  await drag(page, [36, 56], [30, 50]);
  await hasValue(labelled(page, "Width"), "16");
  await hasValue(labelled(page, "X"), "10%");
  await page.keyboard.press("Shift+ArrowUp");
  await hasValue(labelled(page, "Y"), "9");
  await page.keyboard.press("Delete");
  await showsColor(stagedCard(page), [40 / 60, 55 / 80], "white");
});

journey("the editor steps through cards, edits their rows and adds a back", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/editor");
  await stagedCard(page).waitFor();
  await button(page, "Next card").click();
  await showsColor(stagedCard(page), BAND, "green");
  await button(page, "Row").click();
  await hasValue(labelled(page, "Band"), "green");
  await labelled(page, "Band").fill("blue");
  await page.keyboard.press("Tab");
  await showsColor(stagedCard(page), BAND, "blue");
  assert.equal(await studio.file("cards.csv"), SHEET.replace("green", "blue"));

  await button(page.getByRole("group", { name: "Side" }), "Back").click();
  await button(page, "Add a back").click();
  await button(page, "Properties").click();
  await labelled(page, "Background").fill("green");
  await showsColor(stagedCard(page), BAND, "green");
  await page.keyboard.press("Control+s");
  await saved(page);
  await goTo(page, "Gallery");
  await button(page, "Backs").click();
  await showsColor(page.getByRole("img", { name: "Fox, back" }), BAND, "green");
});

journey("the sheet is edited and extended by keyboard alone", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/data");
  await cell(page, "A2").waitFor();
  for (const key of ["ArrowDown", "ArrowRight", "H", "i", "Enter"]) await page.keyboard.press(key);
  await eventually(async () => assert.equal(await studio.file("cards.csv"), SHEET.replace("Watches.", "Hi")));
  await button(page, "Add a row").press("Enter");
  await page.keyboard.type("Bee");
  await page.keyboard.press("Enter");
  await eventually(async () =>
    assert.equal(await studio.file("cards.csv"), `${SHEET.replace("Watches.", "Hi")}Bee,,,\n`),
  );
});

journey(
  "files are uploaded, replaced and removed, and the unused and missing are named",
  async (studio) => {
    const template = TEMPLATE.replace(
      "// The band.",
      '{ "Type": "Image", "Source": "{{Art}}", "Y": 20, "Height": 30 },',
    );
    await studio.store({
      "cards.deck.json": template,
      "cards.csv": SHEET,
      "pics/fox.svg": square("red"),
      "owl.svg": square("red"),
      "old.svg": square("red"),
    });
    const page = await studio.open("/studio/game/files");
    await page.getByText('There is no image "eel".').waitFor();
    await page.getByLabel("Only unused").check();
    assert.deepEqual(await page.locator(".art a").allTextContents(), ["old.svg"]);
    await audit(page);
    await button(page, "Remove old.svg").click();
    await button(page, "Remove").click();

    await chooseFiles(page, "Upload files", {
      "eel.svg": square("blue"),
      "eel.psd": "layers",
      "FOX.svg": square("green"),
    });
    await button(page.getByRole("dialog"), "Replace").click();
    await page.getByText("Uploaded 2 files. Left out, as no card can use them: eel.psd.").waitFor();
    await page.getByText("Missing").waitFor({ state: "detached" });
    const paths = (await studio.call("GET", "/projects/game")).files.map(({ path }) => path);
    assert.deepEqual(paths, ["art/eel.svg", "cards.csv", "cards.deck.json", "owl.svg", "pics/fox.svg"]);
    assert.equal(await studio.file("pics/fox.svg"), square("green"));
  },
  { refusals: [422] },
);

journey("print settings and polling are saved in the template, and the sheet's picture follows", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/print");
  await page.getByText("Sheet 1 of 1, front").waitFor();
  await page.getByRole("combobox", { name: "Paper" }).selectOption("Card");
  await page.getByText("Sheet 1 of 3, front").waitFor();
  await showsColor(page.getByRole("img", { name: "The first sheet's front" }), BAND, "red");
  assert.equal((await downloadedText(page, "Download PDF")).split("\f").length - 1, 3);
  const [zip] = await Promise.all([page.waitForEvent("download"), button(page, "Export for Screentop.gg").click()]);
  assert.deepEqual([zip.suggestedFilename(), await zip.failure()], ["game-screentop.zip", null]);

  await goTo(page, "Connect");
  await page.getByLabel("How often").selectOption("60");
  const wanted = TEMPLATE.replace('  "Children"', '  "Pdf": { "Paper": "Card" },\n  "PollSeconds": 60,\n  "Children"');
  await eventually(async () => assert.equal(await studio.file("cards.deck.json"), wanted));
});

journey("“I printed this” records the PDF that was downloaded, though the sheet has changed since", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/print");
  await downloadedText(page, "Download PDF");
  await studio.fetch("PUT", "/projects/game/files/cards.csv", SHEET.replace("Runs.", "Hides."));
  await button(page, "I printed this").click();
  await page.getByText("1 card to print, 1 to take out.").waitFor();
});

journey("a pasted Google link makes a project whose cells link out", async (studio) => {
  const link = `https://docs.google.com/spreadsheets/d/${"1a".repeat(22)}/edit#gid=7`;
  studio.host.sheet = "Name,Rules\nFox,Runs.\n";
  const page = await studio.open("/");
  await labelled(page, "Link to a Google Sheet").fill(link);
  await page.keyboard.press("Enter");
  await button(page, "Make the deck").click();
  await front(page, "Fox").waitFor();
  await goTo(page, "Data");
  await cell(page, "B2").click();
  assert.equal(await page.getByRole("link", { name: "Open this cell" }).getAttribute("href"), `${link}&range=B2`);
  await audit(page);
});

journey("a chosen folder with an SVG template opens in the gallery and the editor", async (studio) => {
  const page = await studio.open("/");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose a folder").click()]);
  await chooser.setFiles(join(ROOT, "examples/apothecary"));
  await page.waitForURL("**/studio/apothecary/gallery");
  await page.locator(".cards a").first().click();
  await stagedCard(page).waitFor();
  await page.getByText("This deck is drawn in cards.svg.").waitFor();
  await goTo(page, "Data");
  await page.getByText("This row makes no card of its own.").waitFor();
  await cell(page, "B4").click();
  await page.getByRole("img", { name: /^The card / }).waitFor();
});
