// A small game whose cards can be told apart by a pixel: each has a band in the colour of its row.

export const TEMPLATE = `// Three animals.
{
  "SizeMM": [60, 80], // a small card
  "OutputDPI": 60,
  "SheetFile": "cards.csv",
  "Children": [
    /* The title. */
    { "Type": "Text", "Source": "{{Name}}", "X": 5, "Y": 5, "Width": 40, "Height": 10, "FontSize": 14, "Color": "black" },
    { "Type": "Text", "Source": "{{Rules}}", "X": 5, "Y": 58, "Width": 50, "Height": 10, "FontSize": 9 },
    // The band.
    { "Type": "Rectangle", "Y": 72, "Height": 8, "FillColor": "{{Band}}" },
  ],
}
`;

export const SHEET = "Name,Rules,Band,Art\nFox,Runs.,red,fox\nOwl,Watches.,green,owl\nEel,Swims.,blue,eel\n";
export const GAME = { "cards.deck.json": TEMPLATE, "cards.csv": SHEET };
/** Where the band is, as shares of the card. */
export const BAND = [0.5, 0.95];

export const square = (color) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9" fill="${color}"/></svg>`;

export const cell = (page, address) => page.locator(`[role=grid] [data-cell="${address}"]`);
export const front = (page, name) => page.getByRole("img", { name: `${name}, front`, exact: true });
export const stagedCard = (page) => page.getByRole("img", { name: "The card", exact: true });

/** The place on the screen of a point of the editor's card, in mm. */
export async function onCard(page, x, y) {
  await stagedCard(page).scrollIntoViewIfNeeded();
  const box = await stagedCard(page).boundingBox();
  return [box.x + (x / 60) * box.width, box.y + (y / 80) * box.height];
}

export async function drag(page, from, to) {
  await page.mouse.move(...(await onCard(page, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await onCard(page, ...to)), { steps: 4 });
  await page.mouse.up();
}

export async function typeInCell(page, address, text) {
  await cell(page, address).dblclick();
  await page.getByLabel(`Cell ${address}`, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export const saved = (page) => page.getByText("Saved", { exact: true }).waitFor();

/** The editor, and its box for the template's text. */
export async function openText(studio) {
  const page = await studio.open("/studio/game/editor");
  await stagedCard(page).waitFor();
  await page.getByRole("group", { name: "Panel" }).getByRole("button", { name: "Text" }).click();
  return [page, page.getByLabel("Template text")];
}
