// Runs the script given as the argument among stand-ins for the Apps Script services, and prints what it did.
// As there, bytes are arrays of signed numbers, and a fetch blocks.
const { execFileSync } = require("node:child_process");
const assert = require("node:assert");
const crypto = require("node:crypto");
const vm = require("node:vm");

const toBytes = (buffer) => Array.from(new Int8Array(buffer));
const toBuffer = (bytes) => {
  assert(Array.isArray(bytes), "only the forms that take bytes keep non-ASCII text intact");
  return Buffer.from(bytes);
};
const FETCH = `
  const { url, ...request } = JSON.parse(process.argv[1]);
  fetch(url, { ...request, body: Buffer.from(request.body) })
    .then(async (response) => console.log(JSON.stringify([response.status, await response.text()])));`;

const spreadsheet = { getActiveSheet: () => ({ getName: () => "Héros 🂡" }) };
const trigger = (handler, type) => ({ type, getHandlerFunction: () => handler });
let triggers = [trigger("other", "someone else's")];
let loseNextAnswer = false;
const statuses = [];
const properties = new Map();
/** The script's clock, which is put forward by the time that it spends. */
let now = Date.now();
/** While the server is down, how long a call takes to fail. */
let failsAfter = null;

const script = vm.createContext({
  Date: { now: () => now },
  PropertiesService: {
    getScriptProperties: () => ({
      getProperty: (name) => properties.get(name) ?? null,
      setProperty: (name, value) => properties.set(name, value),
      deleteProperty: (name) => properties.delete(name),
    }),
  },
  SpreadsheetApp: { getActive: () => spreadsheet },
  ScriptApp: {
    getProjectTriggers: () => [...triggers],
    deleteTrigger: (old) => (triggers = triggers.filter((other) => other !== old)),
    newTrigger: (handler) => ({
      timeBased: () => ({
        after: (pause) => ({ create: () => triggers.push({ ...trigger(handler, "CLOCK"), due: now + pause }) }),
      }),
      forSpreadsheet: (watched) => {
        assert.strictEqual(watched, spreadsheet);
        return { onChange: () => ({ create: () => triggers.push(trigger(handler, "ON_CHANGE")) }) };
      },
    }),
  },
  Utilities: {
    getUuid: () => crypto.randomUUID(),
    sleep: (pause) => (now += pause),
    newBlob: (text) => ({ getBytes: () => toBytes(Buffer.from(text, "utf8")) }),
    base64Decode: (text) => toBytes(Buffer.from(text, "base64")),
    base64Encode: (bytes) => toBuffer(bytes).toString("base64"),
    computeHmacSha256Signature: (value, key) =>
      toBytes(crypto.createHmac("sha256", toBuffer(key)).update(toBuffer(value)).digest()),
  },
  UrlFetchApp: {
    fetch: (url, { method, contentType, headers, payload, muteHttpExceptions }) => {
      if (failsAfter !== null) {
        now += failsAfter;
        throw new Error("Address unavailable");
      }
      const body = [...toBuffer(payload)];
      const request = { url, method, headers: { ...headers, "content-type": contentType }, body };
      const [status, text] = JSON.parse(execFileSync(process.execPath, ["-e", FETCH, JSON.stringify(request)]));
      statuses.push(status);
      if (loseNextAnswer || (status >= 400 && !muteHttpExceptions)) {
        loseNextAnswer = false;
        throw new Error("Request failed");
      }
      return { getResponseCode: () => status, getContentText: () => text };
    },
  },
});

vm.runInContext(process.argv[2], script);
script.install();
script.install();
loseNextAnswer = true;
script[triggers.at(-1).getHandlerFunction()]({ changeType: "INSERT_ROW", source: spreadsheet });
const installed = { triggers: triggers.map(({ type }) => type), statuses: statuses.splice(0) };

/** A day with the server down and an edit every 20 seconds. Gives the minutes that the script ran. */
function dayOfEdits(failureMs) {
  const DAY = 24 * 60 * 60_000;
  const end = Date.now();
  let spent = 0;
  const run = (handler, at) => {
    now = at;
    try {
      script[handler]({ changeType: "EDIT" });
    } catch (error) {
      assert.strictEqual(error.message, "Address unavailable");
    }
    spent += now - at;
  };
  const timers = () => triggers.filter(({ type }) => type === "CLOCK");
  failsAfter = failureMs;
  for (let at = end - DAY; at < end; at = Math.max(now, at + 20_000)) {
    const timer = timers().find(({ due }) => due <= at);
    run(timer ? timer.getHandlerFunction() : "notifyDeckpress", at);
    assert.strictEqual(timers().length, 1);
  }
  // The server is back, and nobody edits again.
  failsAfter = null;
  run(timers()[0].getHandlerFunction(), Date.now());
  assert.deepStrictEqual([statuses.splice(0), timers()], [[202], []]);
  return spent / 60_000;
}

console.log(JSON.stringify({ ...installed, minutes: [50, 2000, 60_000].map(dayOfEdits) }));
