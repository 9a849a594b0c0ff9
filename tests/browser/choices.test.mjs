// Choosing columns, decks and editions, and the downloads that follow the choice.

import assert from "node:assert/strict";
import { BAND, GAME, SHEET, TEMPLATE, front, stagedCard } from "./game.mjs";
import { whileCut } from "./mishaps.mjs";
import {
  audit,
  button,
  downloadedText,
  eventually,
  goTo,
  hasValue,
  journey,
  labelled,
  showsColor,
} from "./support.mjs";

const captions = (page, wanted) =>
  eventually(async () => assert.deepEqual(await page.locator(".cards .name").allTextContents(), wanted));

const TOKENS = JSON.stringify({
  SizeMM: [30, 30],
  OutputDPI: 60,
  Rows: [{ Event: "Storm" }],
  Children: [{ Type: "Text", Source: "{{Event}}" }],
});
const BILINGUAL = {
  "cards.deck.json": TEMPLATE.replace(
    '"Children"',
    '"Variants": {"english": {"L": "en"}, "deutsch": {"L": "de"}}, "Language": "[[L]]",\n"Children"',
  ),
  "cards.csv": "Name en,Name de,Rules en,Rules de,Band en,Band de\nFox,Fuchs,Runs.,Rennt.,red,blue\n",
};

journey(
  "the gallery filters and sorts by any column, each tab by its own, and waits for the network",
  async (studio) => {
    await studio.store({
      ...GAME,
      "cards.csv": "Name,Rules,Band,Cost\nFox,Runs.,red,10\nOwl,Sees.,green,2\nEel,Swims.,red,9\n",
    });
    const page = await studio.open("/studio/game");
    const other = await studio.open("/studio/game?sort=Name");
    await labelled(page, "Sort by").selectOption("Cost");
    await captions(page, ["Owl", "Eel", "Fox"]);
    await page.getByLabel("Descending").check();
    await labelled(page, "Filter by").selectOption("Band");
    await labelled(page, "Band").selectOption("red");
    await captions(page, ["Fox", "Eel"]);
    await audit(page);
    await page.reload();
    await captions(page, ["Fox", "Eel"]);
    await whileCut(studio, page, () => labelled(page, "Band").selectOption("green"));
    await captions(page, ["Owl"]);
    await captions(other, ["Eel", "Fox", "Owl"]);

    // The column that it sorts by goes, and another stays.
    await studio.fetch("PUT", "/projects/game/files/cards.csv", SHEET.replace("blue", "green"));
    await captions(page, ["Owl", "Eel"]);
    await hasValue(labelled(page, "Sort by"), "");
    await button(page, "Stop filtering by Band").click();
    await captions(page, ["Fox", "Owl", "Eel"]);
  },
);

journey("pieces are to one scale and go by their titles, and downloads follow the deck", async (studio) => {
  await studio.store({ ...GAME, "tokens.deck.json": TOKENS });
  const page = await studio.open("/studio/game");
  await captions(page, ["Fox", "Owl", "Eel", "Storm"]);
  const [card, token] = await Promise.all(["Fox", "Storm"].map((name) => front(page, name).boundingBox()));
  assert.ok(
    Math.abs(card.width / token.width - 60 / 30) < 0.02 && Math.abs(card.height / token.height - 80 / 30) < 0.02,
  );

  await labelled(page, "Deck").selectOption("tokens");
  assert.match(await downloadedText(page, "Download PDF"), /^(?!.*Fox).*Storm/s);
  await goTo(page, "Print");
  await labelled(page, "Deck").selectOption("cards");
  assert.match(await downloadedText(page, "Download PDF"), /^(?!.*Storm).*Fox/s);
  const [zip] = await Promise.all([page.waitForEvent("download"), button(page, "Export for Card images").click()]);
  assert.equal(zip.suggestedFilename(), "game-cards-png.zip");

  // Both downloads were printed.
  await button(page, "I printed this").click();
  const earlier = page.getByRole("checkbox", { name: /^tokens, made/ });
  assert.equal(await earlier.isChecked(), false);
  await earlier.check();
  await button(page, "I printed these").click();
  await page.getByText("Your printed deck is up to date.").waitFor();
  await labelled(page, "Deck").selectOption("");
  await page.getByText("Your printed deck is up to date.").waitFor();
  await audit(page);
});

journey("gallery, editor and print each show any edition, and a change in the second counts", async (studio) => {
  await studio.store(BILINGUAL);
  const print = await studio.open("/studio/game/print");
  await button(print, "I printed this").click();
  await print.getByText("Your printed deck is up to date.").waitFor();
  for (const [edition, color, text] of [
    ["deutsch", "blue", /^(?!.*Fox).*Fuchs/s],
    ["english", "red", /^(?!.*Fuchs).*Fox/s],
  ]) {
    await print.getByRole("combobox", { name: "Paper" }).selectOption("Card");
    await labelled(print, "Edition").selectOption(edition);
    await showsColor(print.getByRole("img", { name: "The first sheet's front" }), BAND, color);
    assert.match(await downloadedText(print, "Download PDF"), text);
  }

  const page = await studio.open("/studio/game");
  await labelled(page, "Edition").selectOption("deutsch");
  await showsColor(front(page, "Fuchs"), BAND, "blue");
  await front(page, "Fuchs").click();
  await showsColor(stagedCard(page), BAND, "blue");
  await labelled(page, "Edition").selectOption("english");
  await showsColor(stagedCard(page), BAND, "red");
  await labelled(page, "Card").getByText("1. Fox").waitFor({ state: "attached" });
  await audit(page);

  await studio.fetch("PUT", "/projects/game/files/cards.csv", BILINGUAL["cards.csv"].replace("Rennt.", "Läuft."));
  await labelled(print, "Edition").selectOption("");
  await print.getByText("1 card to print, 1 to take out.").waitFor();
  await print.getByRole("link", { name: "See before and after" }).click();
  await print.getByText("Läuft.").waitFor();
  await labelled(print, "Edition").selectOption("english");
  await button(print, "1 in deutsch").click();
  await captions(print, ["Fuchs"]);
});
