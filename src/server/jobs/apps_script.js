/**
 * Tells Deckpress whenever this spreadsheet changes. Choose "install" above and press Run, once.
 * Whoever can edit the spreadsheet can read the secret below.
 *
 * @OnlyCurrentDoc
 */
const DECKPRESS_URL = "$URL";
const DECKPRESS_SECRET = "$SECRET";

/** A change trigger sees inserted and removed rows, which an edit trigger misses. */
function install() {
  ScriptApp.getProjectTriggers()
    .filter((trigger) => trigger.getHandlerFunction() === "notifyDeckpress")
    .forEach((trigger) => ScriptApp.deleteTrigger(trigger));
  ScriptApp.newTrigger("notifyDeckpress").forSpreadsheet(SpreadsheetApp.getActive()).onChange().create();
  notifyDeckpress();
}

function notifyDeckpress(event) {
  const tab = SpreadsheetApp.getActive().getActiveSheet().getName();
  const body = JSON.stringify({ change: event ? event.changeType : "INSTALL", tab: tab });
  // Each attempt has the same id, so a call that did arrive is not counted twice.
  const id = "msg_" + Utilities.getUuid();
  let failure;
  for (const pause of [0, 2000, 10000]) {
    Utilities.sleep(pause);
    try {
      const response = postToDeckpress_(id, body);
      const status = response.getResponseCode();
      if (status === 202 || status === 204) return;
      failure = new Error("Deckpress answered " + status + ": " + response.getContentText());
      if (status < 500 && status !== 429) break;
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

function postToDeckpress_(id, body) {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Utilities.base64Decode(DECKPRESS_SECRET.slice("whsec_".length));
  // Bytes, because the form of this function that takes text does not encode it as UTF-8.
  const signed = Utilities.newBlob(id + "." + timestamp + "." + body).getBytes();
  const signature = Utilities.base64Encode(Utilities.computeHmacSha256Signature(signed, key));
  return UrlFetchApp.fetch(DECKPRESS_URL, {
    method: "post",
    contentType: "application/json",
    payload: Utilities.newBlob(body).getBytes(),
    headers: { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": "v1," + signature },
    muteHttpExceptions: true,
  });
}
