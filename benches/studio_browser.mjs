// The browser's half of studio.py. Every time is taken in the page, up to the frame after the pictures are decoded.

import { launch } from "../tests/browser/browser.mjs";

const KEYSTROKES = 15;
const [task, url] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
// Chromium is still starting its own processes when launch() returns.
await page.waitForTimeout(2000);

async function gallery() {
  await page.goto(new URL("/health", url).href);
  const blank = await page.evaluate(() => performance.getEntriesByType("navigation")[0].loadEventEnd);
  await page.addInitScript(() => {
    const inSight = () =>
      [...document.querySelectorAll(".cards li")].filter((cell) => cell.getBoundingClientRect().top < innerHeight);
    const isShown = (cell) => cell.querySelector("img")?.naturalWidth && cell.querySelector("img").complete;
    globalThis.firstScreen = new Promise((resolve) => {
      const look = () =>
        inSight().length && inSight().every(isShown)
          ? resolve({ ms: Math.round(performance.now()), pictures: inSight().length })
          : requestAnimationFrame(look);
      requestAnimationFrame(look);
    });
  });
  await page.goto(url, { waitUntil: "commit" });
  const screen = await page.evaluate(() => globalThis.firstScreen);
  // What is still on its way, such as the row below the screen, counts too.
  await page.waitForTimeout(1500);
  const bytes = await page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0),
  );
  return { ...screen, kb: Math.round(bytes / 1000), blank_ms: Math.round(blank) };
}

async function timeKeys() {
  const times = [];
  for (let count = 0; count < KEYSTROKES; count++) {
    await page.evaluate(() => {
      const image = document.querySelector(".card img");
      globalThis.shown = new Promise((resolve) => {
        const drawn = (key) =>
          image.decode().then(() => requestAnimationFrame(() => resolve(performance.now() - key.timeStamp)));
        addEventListener("keydown", (key) => image.addEventListener("load", () => drawn(key), { once: true }), {
          once: true,
        });
      });
    });
    await page.keyboard.press(count % 2 ? "Backspace" : String.fromCharCode(97 + count));
    times.push(await page.evaluate(() => globalThis.shown));
  }
  return times;
}

async function keystrokes() {
  await page.goto(url);
  await page.getByText("Up to date").waitFor();
  await page.getByRole("button", { name: "Rules", exact: true }).click();
  await page.getByLabel("Source", { exact: true }).focus();
  const form = await timeKeys();
  await page.getByRole("group", { name: "Panel" }).getByRole("button", { name: "Text" }).click();
  await page.getByLabel("Template text").evaluate((area) => {
    area.focus();
    area.selectionStart = area.selectionEnd = area.value.indexOf("{{Flavor}}");
  });
  return { form, text: await timeKeys() };
}

console.log(JSON.stringify(await { gallery, keystrokes }[task]()));
await browser.close();
