// Two people at one project both keep their work.

import assert from "node:assert/strict";
import { GAME, SHEET, TEMPLATE, cell, openText, saved, stagedCard } from "./game.mjs";
import { audit, button, eventually, hasValue, journey, labelled } from "./support.mjs";

const sized = (size, text = TEMPLATE) => text.replace('"FontSize": 14', `"FontSize": ${size}`);
const question = (page) => page.getByRole("dialog", { name: "You both changed the same thing" });
const storeSheet = (studio, text) => studio.fetch("PUT", "/projects/game/files/cards.csv", text);
const holds = (studio, path, text) => eventually(async () => assert.equal(await studio.file(path), text));
const MERGES = { refusals: [412] };

async function choose(page, answer) {
  await question(page).getByRole("radio", { name: answer }).check();
  await button(question(page), "Save").click();
}

journey(
  "one tab adds a back while another changes a font size, and both stay with no question",
  async (studio) => {
    await studio.store(GAME);
    const [second, text] = await openText(studio);
    await text.fill(sized(18));
    const first = await studio.open("/studio/game/editor?side=back");
    await button(first, "Add a back").click();
    await stagedCard(first).waitFor();
    await button(first, "Save").click();
    await saved(first);
    const withBack = await studio.file("cards.deck.json");
    assert.match(withBack, /"Back"/);

    await button(second, "Save").click();
    await saved(second);
    assert.equal(await studio.file("cards.deck.json"), sized(18, withBack));
    await hasValue(text, sized(18, withBack));
    // It would take the back away.
    assert.ok(await button(second, "Undo").isDisabled());
  },
  MERGES,
);

journey(
  "a clash shows both values, Enter loses neither, and the choice keeps all else from both",
  async (studio) => {
    await studio.store(GAME);
    const [page, text] = await openText(studio);
    const mine = sized(18).replace("animals", "beasts");
    const theirs = sized(11).replace("small card", "little card");
    await text.fill(mine);
    await studio.fetch("PUT", "/projects/game/files/cards.deck.json", theirs);

    await button(page, "Save").click();
    assert.match(await question(page).innerText(), /Name: FontSize\s+Yours\s+18\s+Theirs\s+11/);
    await audit(page);
    await page.keyboard.press("Enter");
    await question(page).waitFor({ state: "detached" });
    await page.getByText("Unsaved").waitFor();
    assert.deepEqual([await text.inputValue(), await studio.file("cards.deck.json")], [mine, theirs]);

    await button(page, "Save").click();
    await question(page).waitFor();
    // They go on while the question is open.
    await studio.fetch("PUT", "/projects/game/files/cards.deck.json", theirs.replace("The band", "A stripe"));
    await choose(page, "Yours");
    await saved(page);
    await holds(studio, "cards.deck.json", mine.replace("small card", "little card").replace("The band", "A stripe"));
  },
  MERGES,
);

journey("cells reach their own card after another tab has put a row above it", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/data");
  await cell(page, "B2").dblclick();
  await labelled(page, "Cell B2").fill("Hides.");
  const theirs = SHEET.replace("Fox,", "Bat,Runs.,red,bat\nFox,").replace("Swims.", "Dives.");
  await storeSheet(studio, theirs);
  await page.keyboard.type("\nHoots.\n");
  await holds(studio, "cards.csv", theirs.replace("Fox,Runs.", "Fox,Hides.").replace("Watches.", "Hoots."));
  await cell(page, "B5").getByText("Dives.").waitFor();
});

journey("a cell of the editor's row reaches its own card after that has moved", async (studio) => {
  await studio.store(GAME);
  const page = await studio.open("/studio/game/editor");
  await stagedCard(page).waitFor();
  await button(page.getByRole("group", { name: "Panel" }), "Row").click();
  const rules = page.locator("#cell-B2");
  await rules.fill("Hides.");
  const theirs = SHEET.replace("Fox,", "Bat,Flies.,red,bat\nFox,");
  await Promise.all([page.waitForResponse(/\/rows\?/), storeSheet(studio, theirs)]);
  await rules.blur();
  await holds(studio, "cards.csv", theirs.replace("Runs.", "Hides."));
});

journey(
  "a cell that both have changed asks, and one whose row is gone keeps its text",
  async (studio) => {
    await studio.store(GAME);
    const page = await studio.open("/studio/game/data");
    const typeWhile = async (address, text, theirs) => {
      await cell(page, address).dblclick();
      await labelled(page, `Cell ${address}`).fill(text);
      await storeSheet(studio, theirs);
      await page.keyboard.press("Enter");
    };
    const theirs = SHEET.replace("Runs.", "Digs.").replace("Swims.", "Dives.");
    await typeWhile("B2", "Hides.", theirs);
    assert.match(await question(page).innerText(), /Fox: Rules\s+Yours\s+Hides\.\s+Theirs\s+Digs\./);
    await page.keyboard.press("Enter");
    await question(page).waitFor({ state: "detached" });
    await cell(page, "B2").getByText("Hides.").waitFor();
    assert.equal(await studio.file("cards.csv"), theirs);
    await button(page, "Choose").click();
    await choose(page, "Yours");
    await cell(page, "B4").getByText("Dives.").waitFor();
    await holds(studio, "cards.csv", theirs.replace("Digs.", "Hides."));
    await saved(page);

    const withoutOwl = SHEET.replace(/Owl.*\n/, "");
    await typeWhile("B3", "Hoots.", withoutOwl);
    await page.getByText(/Owl: Rules is not saved.*removed.*Hoots/).waitFor();
    assert.equal(await studio.file("cards.csv"), withoutOwl);
  },
  MERGES,
);
