// Times the Data view with 5,000 rows of 8 columns: node benches/studio_grid.mjs URL, with a server that needs no key.
// It stores the project grid-bench there, and deletes it again. A key's time is taken in the page, until it is laid out.

import { launch } from "../tests/browser/browser.mjs";

const ROWS = 5000;
const project = new URL("/projects/grid-bench", process.argv[2]);
const row = (at) =>
  `Card ${at},Kind ${at % 7},${at % 9},${at % 5},${at % 6},Set ${at % 4},"Draw ${at % 3}, then discard one.",1`;
const sheet = ["Name,Kind,Cost,Attack,Health,Set,Rules,Count", ...Array.from({ length: ROWS }, (_, at) => row(at))];
const Children = ["Name", "Kind", "Rules"].map((column) => ({ Type: "Text", Source: `{{${column}}}` }));
const body = new FormData();
body.append("file", new Blob([sheet.join("\n")]), "cards.csv");
const template = { SheetFile: "cards.csv", Copies: "{{Count}}", Outputs: ["items"], Children };
body.append("file", new Blob([JSON.stringify(template)]), "cards.deck.json");
if (!(await fetch(project, { method: "PUT", body, headers: { "If-None-Match": "*" } })).ok)
  throw new Error("Not stored");

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const saved = () => page.getByText("Saved", { exact: true }).waitFor({ timeout: 120_000 });
const round = (times) => ({
  median: Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]),
  worst: Math.round(Math.max(...times)),
});

/** The page's own work for each event of this kind that `act` causes. */
async function timed(kind, act) {
  await page.evaluate((kind) => {
    globalThis.listening?.abort();
    const { signal } = (globalThis.listening = new AbortController());
    globalThis.times = [];
    let start;
    addEventListener(kind, () => (start = performance.now()), { capture: true, signal });
    const end = () => document.body.offsetHeight && globalThis.times.push(performance.now() - start);
    (kind === "scroll" ? document.querySelector(".sheet") : globalThis).addEventListener(kind, end, { signal });
  }, kind);
  await act();
  return round(await page.evaluate(() => globalThis.times));
}

const repeat = (count, act) => async () => {
  for (let at = 0; at < count; at++) await act(at);
};

await page.goto(new URL("/studio/grid-bench/data", project).href);
await page.locator("[data-cell=A2]").waitFor();
const results = { open: Math.round(await page.evaluate(() => performance.now())) };
await page.getByText("Up to date").waitFor({ timeout: 120_000 });
results.arrow = await timed(
  "keydown",
  repeat(60, () => page.keyboard.press("ArrowDown")),
);
results.page = await timed(
  "keydown",
  repeat(30, () => page.keyboard.press("PageDown")),
);
await page.mouse.move(400, 500);
results.scroll = await timed(
  "scroll",
  repeat(30, () => page.mouse.wheel(0, 120).then(() => page.waitForTimeout(30))),
);
const saves = [];
const edit = async (at) => {
  await page.keyboard.press("F2");
  await page.keyboard.insertText(String(at));
  const start = Date.now();
  await page.keyboard.press("Enter");
  await saved();
  saves.push(Date.now() - start);
  await page.waitForTimeout(1500);
};
results.edit = await timed("keydown", repeat(7, edit));
results.until_saved = round(saves);
await page.getByRole("button", { name: "Columns" }).click();
results.sort = await timed("click", () => page.getByRole("menuitem", { name: "Sort Z to A" }).click());
await page.keyboard.press("Control+Space");
results.fill_all = await timed("keydown", () => page.keyboard.press("Control+d"));
await saved();
await browser.close();
await fetch(`${project}?purge=true`, { method: "DELETE" });
console.log(results);
