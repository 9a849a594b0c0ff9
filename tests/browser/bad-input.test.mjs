// Slips, races and hostile text: nothing is lost, and nothing runs.

import assert from "node:assert/strict";
import { BAND, GAME, SHEET, TEMPLATE, cell, front, onCard, openText, saved, stagedCard, typeInCell } from "./game.mjs";
import { audit, button, chooseFiles, eventually, goTo, journey, showsColor } from "./support.mjs";

journey(
  "a half-typed template keeps the last good preview and shows the fault at its place",
  async (studio) => {
    await studio.store(GAME);
    const [page, text] = await openText(studio);
    await text.fill(TEMPLATE.replace("{{Band}}", "blue"));
    await showsColor(stagedCard(page), BAND, "blue");

    await text.fill(TEMPLATE.replace('"FontSize": 9 }', '"FontSize": }'));
    await page.getByRole("link", { name: "Line 9 of cards.deck.json" }).click();
    await page.getByText("Last good preview").waitFor();
    await showsColor(stagedCard(page), BAND, "blue");
    assert.match(await page.locator(".copy .error").textContent(), /"FontSize": }/);
    assert.equal(
      await text.evaluate((area) => area.value.slice(area.selectionStart - 12, area.selectionStart + 1)),
      '"FontSize": }',
    );
    await audit(page);

    await text.fill(TEMPLATE.replace('"Color": "black"', '"Color": "blak"'));
    await eventually(async () => assert.match(await page.locator(".copy .error").textContent(), /blak/));
    await page.getByRole("link", { name: "In cards.deck.json" }).click();
    const colour = page.getByLabel("Colour", { exact: true });
    assert.equal(await colour.getAttribute("aria-invalid"), "true");
    await colour.fill("black");
    await showsColor(stagedCard(page), BAND, "red");
    assert.equal(await page.getByText("Last good preview").count(), 0);
  },
  { refusals: [422] },
);

journey("leaving with unsaved edits asks first, and leaving without does not", async (studio) => {
  await studio.store(GAME);
  const [page, text] = await openText(studio);
  const asked = [];
  page.on("dialog", (dialog) => (asked.push(dialog.type()), dialog.dismiss()));
  await text.press("Control+End");
  await text.press("Enter");
  await page.getByRole("navigation").getByRole("link", { name: "Gallery" }).click({ noWaitAfter: true });
  await eventually(() => assert.deepEqual(asked, ["beforeunload"]));
  assert.equal(await text.inputValue(), `${TEMPLATE}\n`);

  await button(page, "Save").click();
  await saved(page);
  await goTo(page, "Gallery");
  assert.equal(asked.length, 1);
});

journey("a card named like a script is text in every view", async (studio) => {
  const name = "<script>alert(1)</script>";
  const file = "<img src=x onerror=alert(1)>.txt";
  await studio.store({
    ...GAME,
    "cards.csv": SHEET.replace("Fox", name).replace("Runs.", "<b onclick=alert(1)"),
    [file]: "",
  });
  const page = await studio.open("/studio/game");
  page.on("dialog", (dialog) => (studio.errors.push(`a ${dialog.type()} opened`), dialog.dismiss()));
  const holdsNoMarkup = async () =>
    assert.equal(await page.locator("main script, main [onerror], main [onclick]").count(), 0);

  await front(page, name).waitFor();
  await page.locator(".name").getByText(name).waitFor();
  await holdsNoMarkup();
  await goTo(page, "Data");
  await cell(page, "A2").getByText(name).waitFor();
  await holdsNoMarkup();
  await goTo(page, "Files");
  await page.getByRole("link", { name: file }).waitFor();
  await holdsNoMarkup();
  await goTo(page, "Editor");
  await page.mouse.click(...(await onCard(page, 20, 10)));
  await button(page, "Row").click();
  assert.equal(await page.getByLabel("Name", { exact: true }).inputValue(), name);
  assert.equal(await page.getByLabel("Card", { exact: true }).locator("option").first().textContent(), `1. ${name}`);
  await holdsNoMarkup();
  await audit(page);
  assert.deepEqual(studio.errors, []);

  // Were a script ever to treat such text as HTML, the policy would stop it.
  await assert.rejects(
    page.evaluate((html) => (document.body.innerHTML = html), name),
    /TrustedHTML/,
  );
  await eventually(() => assert.equal(studio.errors.splice(0).length, 1));
});

journey("saving a cell keeps the rest of the CSV as it was", async (studio) => {
  const sheet =
    '\ufeffMy animals;;;\r\n\r\nName;Rules;Band;Art\r\n"Fox"; Runs. ;red;fox\r\nOwl;"Says ""who"";\r\ntwice";green;owl\r\nEel;Swims.;blue';
  await studio.store({ ...GAME, "cards.csv": sheet });
  const page = await studio.open("/studio/game/data");
  await typeInCell(page, "B6", 'Swims; "fast".');
  await eventually(async () =>
    assert.equal(await studio.file("cards.csv"), sheet.replace("Swims.", '"Swims; ""fast""."')),
  );
});

journey(
  "files that hold no sheet say what is missing, and make no project",
  async (studio) => {
    const page = await studio.open("/");
    await chooseFiles(page, "Choose files", { "notes.txt": "hello" });
    await page.getByRole("alert").getByText("neither a sheet nor a template").waitFor();
    await audit(page);
    assert.deepEqual((await studio.call("GET", "/projects")).projects, []);
  },
  { refusals: [422] },
);

journey(
  "a wrong key and a replaced link are told as such",
  async (studio) => {
    await studio.store(GAME);
    const page = await studio.open("/");
    await page.getByLabel("API key").fill("wrong");
    await button(page, "Sign in").click();
    await page.getByRole("alert").getByText("That is not this server's key.").waitFor();

    const { id, member, token } = await studio.call("POST", "/campaigns", { project: "game" });
    const table = await studio.open(`/table/${id}#${token}`);
    await table.getByText("Live").waitFor();
    await studio.call("POST", `/campaigns/${id}/players/${member}/token`, undefined, {
      Authorization: `Bearer ${token}`,
    });
    await table.getByText("Ask your GM for a new one.").waitFor();
  },
  { key: "correct-horse-battery-staple", refusals: [401] },
);

journey(
  "a template that is not UTF-8 is not opened, since saving would lose its accents",
  async (studio) => {
    await studio.store(GAME);
    await studio.fetch(
      "PUT",
      "/projects/game/files/cards.deck.json",
      Buffer.from(TEMPLATE.replace("Three", "Très"), "latin1"),
    );
    const page = await studio.open("/studio/game/editor");
    await page.getByRole("main").getByText("cards.deck.json is not UTF-8 text.").waitFor();
  },
  { refusals: [422] },
);
