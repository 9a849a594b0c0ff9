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

const script = vm.createContext({
  SpreadsheetApp: { getActive: () => spreadsheet },
  ScriptApp: {
    getProjectTriggers: () => [...triggers],
    deleteTrigger: (old) => (triggers = triggers.filter((other) => other !== old)),
    newTrigger: (handler) => ({
      forSpreadsheet: (watched) => {
        assert.strictEqual(watched, spreadsheet);
        return { onChange: () => ({ create: () => triggers.push(trigger(handler, "ON_CHANGE")) }) };
      },
    }),
  },
  Utilities: {
    getUuid: () => crypto.randomUUID(),
    sleep: () => {},
    newBlob: (text) => ({ getBytes: () => toBytes(Buffer.from(text, "utf8")) }),
    base64Decode: (text) => toBytes(Buffer.from(text, "base64")),
    base64Encode: (bytes) => toBuffer(bytes).toString("base64"),
    computeHmacSha256Signature: (value, key) =>
      toBytes(crypto.createHmac("sha256", toBuffer(key)).update(toBuffer(value)).digest()),
  },
  UrlFetchApp: {
    fetch: (url, { method, contentType, headers, payload, muteHttpExceptions }) => {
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
console.log(JSON.stringify({ triggers: triggers.map(({ type }) => type), statuses }));
