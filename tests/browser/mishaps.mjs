// What a user does with files, and what the network does to them.

/** Drops files on the page. A name with slashes stands for a file in a dropped folder. */
export async function dropFiles(page, files) {
  const entries = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  await page.evaluate((all) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of all) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, entries);
}

/** Runs `body` with the page's network cut. Chromium logs each request that fails, which is no fault of the page. */
export async function whileCut(studio, page, body) {
  await page.context().setOffline(true);
  await body();
  await page.context().setOffline(false);
  await page.evaluate(() => fetch("/projects").then((answer) => answer.ok));
  studio.errors = studio.errors.filter((error) => !error.includes("net::ERR_"));
}

export const pathsOf = async (studio) => (await studio.call("GET", "/projects/game")).files.map(({ path }) => path);
export const versionsOf = async (studio) => (await studio.call("GET", "/projects/game/versions")).versions.length;
