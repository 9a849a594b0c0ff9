// A real server and a real browser for each test, at a desktop's width and at a phone's.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { launch } from "./browser.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.STUDIO_BINARY ?? join(ROOT, "target/debug/deckpress");
const PATIENCE_MS = 30_000;
/** The two themes ride along, so that the contrast of each is checked. */
const DEVICES = {
  desktop: { viewport: { width: 1360, height: 850 }, colorScheme: "light" },
  phone: { viewport: { width: 390, height: 800 }, colorScheme: "dark", hasTouch: true, isMobile: true },
};

const browser = await launch();
after(() => browser.close());

const READS_A_MINUTE = 60;

/**
 * Stands for Google, or any site: within Google's quota, it answers with `status` and the text of `sheet`, as CSV.
 * A Google Sheet is read as XLSX too, and `reads` counts the two requests as one.
 */
async function sheetHost() {
  const host = { sheet: "", status: 200, reads: [] };
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(Date.now());
    if (!request.url.includes("format=xlsx")) host.reads.push(Date.now());
    const isOverQuota = requests.filter((at) => at > Date.now() - 60_000).length > READS_A_MINUTE;
    response.writeHead(isOverQuota ? 429 : host.status, { "Content-Type": "text/csv" }).end(host.sheet);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(host, {
    address: `127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  });
}

async function serve(folder, host, key) {
  const settings = `[server]\napi_key = "${key ?? ""}"\n[fetch]\nallow_hosts = ["${host.address}"]\n[google]\ndocs_url = "http://${host.address}"\n`;
  writeFileSync(join(folder, "settings.toml"), settings);
  const flags = ["--listen", "127.0.0.1:0", "--data", join(folder, "data"), "--config", join(folder, "settings.toml")];
  const process = spawn(BINARY, ["serve", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(createInterface(process.stdout), "line");
  const exited = once(process, "exit");
  return { url: line.split(" ").at(-1), stop: () => (process.kill(), exited) };
}

/** What a test works with. */
class Studio {
  errors = [];
  contexts = [];

  constructor({ url, stop }, device, key, host) {
    Object.assign(this, { url, stop, device, key, host });
  }

  async fetch(method, path, body, headers = {}) {
    const key = this.key ? { Authorization: `Bearer ${this.key}` } : {};
    const response = await fetch(this.url + path, { method, body, headers: { ...key, ...headers } });
    if (!response.ok) assert.fail(`${method} ${path}: ${await response.text()}`);
    return response;
  }

  async call(method, path, json, headers) {
    return (await this.fetch(method, path, json && JSON.stringify(json), headers)).json();
  }

  /** Stores files as the project `game`. */
  async store(files) {
    const body = new FormData();
    for (const [path, content] of Object.entries(files)) body.append("file", new Blob([content]), path);
    await this.fetch("PUT", "/projects/game", body);
  }

  async file(path) {
    return Buffer.from(await (await this.fetch("GET", `/projects/game/files/${path}`)).arrayBuffer()).toString();
  }

  /** A page in a browser profile of its own. */
  async open(path) {
    const context = await browser.newContext({ ...DEVICES[this.device], reducedMotion: "reduce" });
    this.contexts.push(context);
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    page.on("pageerror", (error) => this.errors.push(String(error.stack)));
    page.on(
      "console",
      (message) => message.type() === "error" && this.errors.push(`${message.text()} ${message.location().url}`),
    );
    await page.goto(new URL(path, this.url).href);
    return page;
  }
}

/**
 * Runs `body` on each device, and fails on any console error. Chromium logs one for every refused request, so a test
 * of bad input lists the statuses that it expects as `refusals`. One may go on as a pattern for the address.
 */
export function journey(name, body, { key, refusals = [] } = {}) {
  for (const device of Object.keys(DEVICES)) {
    test(`${name} (${device})`, async (context) => {
      const folder = mkdtempSync(join(tmpdir(), "deckpress-"));
      const host = await sheetHost();
      const server = await serve(folder, host, key);
      const studio = new Studio(server, device, key, host);
      try {
        await body(studio);
        const patterns = refusals.map((refusal) => new RegExp(`responded with a status of ${refusal}`));
        const isExpected = (error) => patterns.some((pattern) => pattern.test(error));
        assert.deepEqual(
          studio.errors.filter((error) => !isExpected(error)),
          [],
        );
      } catch (error) {
        for (const logged of studio.errors) context.diagnostic(logged);
        throw error;
      } finally {
        await Promise.all(studio.contexts.map((one) => one.close()));
        host.close();
        await server.stop();
        rmSync(folder, { recursive: true });
      }
    });
  }
}

/** Fails on a serious finding of axe, and on a page that is wider than its screen. */
export async function audit(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"], preload: false }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
  assert.equal(
    await page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth),
    false,
  );
  assert.ok((await page.evaluate(() => innerWidth)) <= page.viewportSize().width);
}

/** Repeats `check` until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await new Promise((resolve) => setTimeout(resolve, 50))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const COLORS = { red: [255, 0, 0], green: [0, 128, 0], blue: [0, 0, 255], white: [255, 255, 255] };

/** Waits until an image has this colour at a point, given as shares of its width and height. */
export function showsColor(image, [x, y], name) {
  return eventually(async () => {
    await image.scrollIntoViewIfNeeded();
    const pixel = await image.evaluate(
      async (element, [x, y]) => {
        await element.decode();
        const canvas = new OffscreenCanvas(element.naturalWidth, element.naturalHeight).getContext("2d");
        canvas.drawImage(element, 0, 0);
        return [...canvas.getImageData(element.naturalWidth * x, element.naturalHeight * y, 1, 1).data];
      },
      [x, y],
    );
    assert.ok(
      COLORS[name].every((channel, at) => Math.abs(channel - pixel[at]) < 12),
      `${pixel} is not ${name}`,
    );
  });
}

/** Presses a button, and gives the text of the PDF that arrives, as poppler reads it. */
export async function downloadedText(page, label) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  assert.match(download.suggestedFilename(), /\.pdf$/);
  return execFileSync("pdftotext", [await download.path(), "-"], { encoding: "utf8" });
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export async function goTo(page, view) {
  await Promise.all([
    page.waitForEvent("load"),
    page.getByRole("navigation").getByRole("link", { name: view }).click(),
  ]);
}

export async function chooseFiles(page, label, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, label).click()]);
  await chooser.setFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(text),
    })),
  );
}

export const labelled = (page, label) => page.getByLabel(label, { exact: true });
export const hasValue = (input, value) => eventually(async () => assert.equal(await input.inputValue(), value));
