// The Data view. Each thing is done twice, and in two tabs or with the network cut where that can matter.

import assert from "node:assert/strict";
import { GAME, SHEET, TEMPLATE, cell, square, typeInCell } from "./game.mjs";
import { audit, button, eventually, journey as anyJourney, labelled } from "./support.mjs";
import { workbook } from "./workbook.mjs";

/** A row's card may be asked for just as a save moves that row. The view then asks again. */
const MOVED_CARD = "404 .*/preview\\?";
const journey = (name, body, { refusals = [] } = {}) => anyJourney(name, body, { refusals: [...refusals, MOVED_CARD] });

const COUNTED = TEMPLATE.replace('"SheetFile"', '"Copies": "{{Count=1}}", "SheetFile"').replace(
  "{{Band}}",
  "{{Band=red}}",
);
const HEADER = "Name,Rules,Band,Art\n";
const [FOX, OWL, EEL] = SHEET.split(/(?<=\n)/).slice(1);

async function openData(studio, files) {
  if (files) await studio.store({ ...GAME, "cards.deck.json": COUNTED, ...files });
  const page = await studio.open("/studio/game/data");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await cell(page, "A1").waitFor();
  return page;
}

const says = (page, word) => page.locator(".toolbar").getByText(word, { exact: true }).waitFor();
const shows = (page, address, text) =>
  eventually(async () => assert.equal(await cell(page, address).textContent(), text));
const holds = (studio, text, path = "cards.csv") => eventually(async () => assert.equal(await studio.file(path), text));

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Playwright would insert a tab, not press it. */
async function typeCells(page, text) {
  for (const part of text.split(/(\t)/)) await (part === "\t" ? press(page, "Tab") : page.keyboard.type(part));
}

async function choose(page, menu, item) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await press(page, "Control+v");
}

/** The browser logs each request that the network drops. */
const forgiveNetwork = (studio) => (studio.errors = studio.errors.filter((error) => !error.includes("net::ERR_")));

journey(
  "a sheet is filled by keyboard, from the clipboard and downwards, and all is undone and redone",
  async (studio) => {
    const page = await openData(studio, {});
    await press(page, "ArrowRight");
    await typeCells(page, "Hides.\tblue\nHoots.\tred\n");
    await press(page, "F2", "Shift+Enter", "x", "Enter");
    const typed = `${HEADER}Fox,Hides.,blue,fox\nOwl,Hoots.,red,owl\nEel,"Swims.\nx",blue,eel\n`;
    await holds(studio, typed);

    await press(page, "Home");
    await paste(page, 'Bat\t"a\tb\r\nc"\tred\r\nCat\t"Hi", she said\tgreen\r\n');
    const pasted = 'Bat,"a\tb\nc",red,\nCat,"""Hi"", she said",green,\n';
    await holds(studio, typed + pasted);
    await press(page, "Control+c", "ArrowDown", "ArrowDown", "Control+v");
    await holds(studio, typed + pasted + pasted);
    for (const column of ["A", "C"]) {
      await cell(page, `${column}7`).click();
      await press(page, "Shift+ArrowDown", "Control+d");
    }
    const filled = typed + pasted + pasted.replace("Cat", "Bat").replace("green", "red");
    await holds(studio, filled);
    await audit(page);

    // A cell that has had quotes keeps them.
    const undone = SHEET.replace("Swims.", '"Swims."');
    for (const [key, expected] of [
      ["Control+z", undone],
      ["Control+y", filled],
      ["Control+z", undone],
    ]) {
      await press(page, ...Array(9).fill(key));
      await holds(studio, expected);
      await says(page, "Saved");
    }
  },
);

journey(
  "rows that are added without Enter stay apart, at the end of a long sheet and above its total",
  async (studio) => {
    const cards = Array.from({ length: 4999 }, (_, at) => `Card ${at},x,0\n`).join("");
    const top = `Name,Rules,Count\n${cards}Fox,x,1\nOwl,x,2\n`;
    const page = await openData(studio, { "cards.csv": `${top}Total,,3\n` });
    for (const row of ["Bat\tx\t9", "Cat\tx\t1"]) {
      await button(page, "Add a row").click();
      await typeCells(page, row);
    }
    await page.getByRole("heading", { name: "cards.csv" }).click();
    await says(page, "Saved");
    const file = await studio.file("cards.csv");
    assert.equal(file.slice(0, top.length), top);
    assert.match(file.slice(top.length), /^Bat,x,9\nCat,x,1\nTotal,,\d+\n$/);
    const { items } = await studio.call("GET", "/projects/game/outline?deck=cards");
    assert.equal(items.map(({ name }) => name).join(), "Fox,Owl,Bat,Cat");
    assert.ok((await page.getByRole("row").count()) < 50);
  },
);

journey("edits and replacements in a sorted and filtered view land in their own rows", async (studio) => {
  const page = await openData(studio, {});
  await choose(page, "Columns", "Sort A to Z");
  await shows(page, "A4", "Eel");
  await page.keyboard.type("Yak\nZebu\n");
  await holds(studio, SHEET.replace("Eel", "Yak").replace("Fox", "Zebu"));

  await cell(page, "C2").click();
  await choose(page, "Columns", "Filter by value");
  await labelled(page, "green (1)").uncheck();
  await audit(page);
  await button(page, "Show").click();
  await page.getByText("2 of 3 rows").waitFor();
  await press(page, "Control+f");
  for (const [text, replacement] of [
    ["s.", "s!"],
    ["S!", "s?"],
  ]) {
    await page.getByRole("textbox", { name: "Find" }).fill(text);
    await labelled(page, "Replace with").fill(replacement);
    await button(page, "Replace all").click();
    await page.getByText("Replaced in 2 cells.").waitFor();
  }
  await audit(page);
  await holds(studio, `${HEADER}Zebu,Runs?,red,fox\n${OWL}Yak,Swims?,blue,eel\n`);
  await button(page, "Show as in the file").click();
  await labelled(page, "Filter rows").fill("watch");
  await page.getByText("1 of 3 rows").waitFor();
});

journey(
  "rows and columns are duplicated, moved and removed, and the template follows a new name",
  async (studio) => {
    const page = await openData(studio, {});
    for (const item of ["Duplicate rows", "Duplicate rows", "Move rows down", "Move rows down"])
      await choose(page, "Rows", item);
    await holds(studio, HEADER + FOX + FOX + OWL + EEL + FOX);
    for (const item of ["Remove rows", "Move rows up"]) {
      await cell(page, "A3").click();
      await choose(page, "Rows", item);
    }
    await holds(studio, HEADER + OWL + FOX + EEL + FOX);
    const number = (name) => page.getByRole("rowheader", { name, exact: true });
    await number("5").click();
    await number("5").dragTo(number("2"), { targetPosition: { x: 9, y: 3 } });
    await holds(studio, HEADER + FOX + OWL + FOX + EEL);

    for (const name of ["Text", "Effect"]) {
      await typeInCell(page, "B1", name);
      await holds(studio, COUNTED.replace("{{Rules}}", `{{${name}}}`), "cards.deck.json");
    }
    await choose(page, "Columns", "Move columns left");
    await choose(page, "Columns", "Insert a column right");
    await page.keyboard.type("Cost\n");
    await eventually(async () =>
      assert.match(await studio.file("cards.csv"), /^Effect,Cost,Name,Band,Art\nRuns.,,Fox,/),
    );
    await choose(page, "Columns", "Remove columns");
    await cell(page, "A2").click();
    for (const answer of ["Cancel", "Remove"]) {
      await choose(page, "Columns", "Remove columns");
      await page.getByRole("dialog").getByText("The deck cards uses the column Effect.").waitFor();
      await button(page, answer).click();
    }
    await eventually(async () => assert.match(await studio.file("cards.csv"), /^Name,Band,Art\n/));
    for (let steps = 0; steps < 7; steps++) await button(page, "Undo").click();
    await holds(studio, HEADER + FOX + OWL + FOX + EEL);
    await holds(studio, COUNTED, "cards.deck.json");
  },
  { refusals: [422] },
);

journey("a value that would fail the render is refused in its cell, and the rest is saved", async (studio) => {
  const page = await openData(studio, {});
  await cell(page, "B2").click();
  for (const colour of ["rde", "bleu"]) {
    await paste(page, `Is ${colour}.\t${colour}`);
    await page
      .getByRole("alert")
      .getByText(new RegExp(`Fox: Band is not saved.*${colour}`))
      .waitFor();
    await holds(studio, SHEET.replace("Runs.", `Is ${colour}.`));
    assert.equal(await cell(page, "C2").getAttribute("aria-invalid"), "true");
    await says(page, "Not saved");
  }
  await audit(page);
  await button(page, "Change it").click();
  await labelled(page, "Cell C2").fill("blue");
  await press(page, "Enter");
  await says(page, "Saved");
  await holds(studio, SHEET.replace("Runs.,red", "Is bleu.,blue"));
});

journey("changes wait while the network is cut, and one whose answer is lost is made once", async (studio) => {
  const page = await openData(studio, {});
  const other = await openData(studio);
  let expected = SHEET;
  for (const name of ["Bat", "Cat"]) {
    await page.context().setOffline(true);
    await button(page, "Add a row").click();
    await page.keyboard.type(`${name}\n`);
    await page.getByText("Your changes are not saved yet.").waitFor();
    await typeInCell(other, "B2", name);
    await says(other, "Saved");
    await says(page, "Not saved");
    await page.context().setOffline(false);
    await says(page, "Saved");
    expected += `${name},,,\n`;
    await holds(studio, expected.replace("Runs.", name));
  }
  expected = expected.replace("Runs.", "Cat");

  for (const text of ["Dives.", "Bites."]) {
    let answersAreLost = true;
    await page.route("**/sheet", async (route) =>
      answersAreLost ? (await route.fetch(), route.abort()) : route.continue(),
    );
    await cell(page, "A2").click();
    await choose(page, "Rows", "Duplicate rows");
    await says(page, "Not saved");
    await shows(other, "A3", "Fox");
    await typeInCell(other, "B2", text);
    await says(other, "Saved");
    answersAreLost = false;
    await says(page, "Saved");
    expected = expected.replace(/Fox,.*\n/, (row) => `Fox,${text},red,fox\n${row}`);
    await holds(studio, expected);
    await shows(page, "B2", text);
  }
  forgiveNetwork(studio);
});

journey("two tabs keep each other's rows, and an open cell follows its card", async (studio) => {
  const one = await openData(studio, {});
  const two = await openData(studio);
  for (const names of [
    ["Bat", "Cat"],
    ["Ant", "Bee"],
  ]) {
    for (const [at, page] of [one, two].entries()) {
      await button(page, "Add a row").click();
      await page.keyboard.type(names[at]);
    }
    await Promise.all([one, two].map((page) => press(page, "Enter").then(() => says(page, "Saved"))));
  }
  const added = (await studio.file("cards.csv")).slice(SHEET.length);
  assert.deepEqual(added.trim().split("\n").sort(), ["Ant,,,", "Bat,,,", "Bee,,,", "Cat,,,"]);

  for (const [from, to, text] of [
    ["2", "3", "Hides."],
    ["3", "4", "Digs."],
  ]) {
    await cell(one, `B${from}`).click();
    await one.keyboard.type(text);
    await cell(two, `A${from}`).click();
    await choose(two, "Rows", "Move rows down");
    await labelled(one, `Cell B${to}`).press("Enter");
    await shows(two, `B${to}`, text);
  }
  await holds(studio, HEADER + OWL + EEL + FOX.replace("Runs.", "Digs.") + added);
});

journey("a sheet with no header keeps its columns and the rows that it leaves out", async (studio) => {
  const deck = COUNTED.replace("{{Name}}", "{{Column A}}").replace(
    '"SheetFile"',
    '"HeaderRow": 0, "SkipRows": [2], "SheetFile"',
  );
  const page = await openData(studio, {
    "cards.deck.json": deck.replace("{{Rules}}", "{{Column B}}"),
    "cards.csv": "Fox,Runs.\nOld,Sleeps.\n",
  });
  await page.getByTitle("This row makes no card").getByText("2").waitFor();
  for (const name of ["Bat", "Cat"]) {
    await cell(page, "A1").click();
    await choose(page, "Rows", "Insert a row above");
    await typeCells(page, `${name}\tFlies.\n`);
  }
  await choose(page, "Columns", "Move columns right");
  await holds(studio, "Flies.,Cat\nFlies.,Bat\nRuns.,Fox\nSleeps.,Old\n");
  await page.getByTitle("This row makes no card").getByText("4").waitFor();
  assert.match(await studio.file("cards.deck.json"), /"SkipRows": \[4\].*Column B.*Column A/s);
  await audit(page);
});

journey("cells are opened by finger or mouse, and a dragged range is cut and pasted", async (studio) => {
  const page = await openData(studio, {});
  for (const address of ["B3", "B2"]) {
    if (studio.device === "phone")
      await cell(page, address)
        .tap()
        .then(() => cell(page, address).tap());
    else await cell(page, address).dblclick();
    await labelled(page, `Cell ${address}`).waitFor();
    await page.keyboard.type("!\n");
  }
  for (const [from, to, target] of [
    ["A2", "B3", "A5"],
    ["A5", "B6", "A2"],
  ]) {
    await cell(page, from).dragTo(cell(page, to));
    await press(page, "Control+x");
    await shows(page, to, "");
    await cell(page, target).click();
    await press(page, "Control+v");
  }
  await says(page, "Saved");
  assert.equal(
    (await studio.file("cards.csv")).replace(/^,*\n/gm, ""),
    SHEET.replace("Runs.", "Runs.!").replace("Watches.", "Watches.!"),
  );
});

journey("a picture cell offers the project's art", async (studio) => {
  const template = COUNTED.replace(
    "// The band.",
    '{ "Type": "Image", "Source": "art/{{Art}}.svg", "Y": 20, "Height": 30 },',
  );
  const art = Object.fromEntries(["fox", "owl", "eel", "red fox"].map((name) => [`art/${name}.svg`, square("red")]));
  const page = await openData(studio, { "cards.deck.json": template, ...art });
  await cell(page, "D2").click();
  await button(page, "Choose a picture").click();
  await page.getByRole("option", { name: "owl" }).waitFor();
  await audit(page);
  await page.getByRole("option", { name: "owl" }).click();
  await press(page, "ArrowDown");
  await page.keyboard.type("red");
  await eventually(async () => assert.deepEqual(await page.getByRole("option").allTextContents(), ["red fox"]));
  await press(page, "ArrowDown", "Enter");
  await holds(studio, SHEET.replace("green,owl", "green,red fox").replace("red,fox", "red,owl"));
});

journey("a workbook's tabs become CSV files that are edited here", async (studio) => {
  const deck = (tab) => TEMPLATE.replace('"cards.csv"', `"game.xlsx", "SheetId": "${tab}"`);
  const book = workbook({ Beasts: SHEET, Birds: HEADER + OWL });
  await studio.store({ "game.xlsx": book, "beasts.deck.json": deck("Beasts"), "birds.deck.json": deck("Birds") });
  for (const [name, rows] of [
    ["beasts", SHEET],
    ["birds", HEADER + OWL],
  ]) {
    const page = await studio.open(`/studio/game/data?deck=${name}`);
    await cell(page, "B3").or(cell(page, "B2")).last().click();
    await page.keyboard.type("x");
    await page.getByText("This sheet cannot be changed here.").waitFor();
    await button(page, "Edit this tab here").click();
    await page.getByRole("dialog").getByText("Formulas become the values").waitFor();
    await audit(page);
    await button(page, "Make a CSV").click();
    await says(page, "Saved");
    await typeInCell(page, name === "birds" ? "B2" : "B3", "Hoots.");
    await holds(studio, `\ufeff${rows.replace("Watches.", "Hoots.")}`, `${name}.csv`);
  }
});
