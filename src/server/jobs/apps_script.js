/**
 * Tells Deckpress whenever this spreadsheet changes. Choose "install" above and press Run, once.
 * Whoever can edit the spreadsheet can read the secret below.
 *
 * @OnlyCurrentDoc
 */
const DECKPRESS_URL = "$URL";
const DECKPRESS_SECRET = "$SECRET";

/**
 * Google gives a script 90 minutes a day. After a failure it keeps quiet for this many times as long as the failure
 * took, so a server that is down, however slowly it fails, costs about half an hour of them at most.
 */
const QUIET_FACTOR = 50;
const SHORTEST_RETRY_MS = 5 * 60 * 1000;
const QUIET_UNTIL = "deckpressQuietUntil";

/** A change trigger sees inserted and removed rows, which an edit trigger misses. */
function install() {
  removeTriggers_("notifyDeckpress");
  ScriptApp.newTrigger("notifyDeckpress").forSpreadsheet(SpreadsheetApp.getActive()).onChange().create();
  tellDeckpress_("INSTALL");
}

function notifyDeckpress(event) {
  // While it keeps quiet a retry is waiting, which will tell of this edit too.
  if (Date.now() < Number(PropertiesService.getScriptProperties().getProperty(QUIET_UNTIL))) return;
  tellDeckpress_(event ? event.changeType : "OTHER");
}

function retryDeckpress() {
  tellDeckpress_("RETRY");
}

function tellDeckpress_(change) {
  const started = Date.now();
  const tab = SpreadsheetApp.getActive().getActiveSheet().getName();
  const body = JSON.stringify({ change: change, tab: tab });
  // An answer may be lost on the way. Both attempts have the same id, so a call that did arrive is not counted twice.
  const id = "msg_" + Utilities.getUuid();
  let outcome = attempt_(id, body);
  if (outcome.isDown) outcome = attempt_(id, body);

  const properties = PropertiesService.getScriptProperties();
  if (outcome.isDown) {
    const quiet = (Date.now() - started) * QUIET_FACTOR;
    removeTriggers_("retryDeckpress");
    ScriptApp.newTrigger("retryDeckpress").timeBased().after(Math.max(quiet, SHORTEST_RETRY_MS)).create();
    properties.setProperty(QUIET_UNTIL, String(Date.now() + quiet));
  } else if (properties.getProperty(QUIET_UNTIL)) {
    properties.deleteProperty(QUIET_UNTIL);
    removeTriggers_("retryDeckpress");
  }
  if (outcome.error) throw outcome.error;
}

/** A tunnel whose server is gone answers 404 or a 5xx. The server's own refusals will not change by waiting. */
function attempt_(id, body) {
  try {
    const response = postToDeckpress_(id, body);
    const status = response.getResponseCode();
    if (status === 202 || status === 204) return {};
    const error = new Error("Deckpress answered " + status + ": " + response.getContentText());
    return { error: error, isDown: status >= 500 || status === 429 || status === 404 };
  } catch (error) {
    return { error: error, isDown: true };
  }
}

function removeTriggers_(handler) {
  ScriptApp.getProjectTriggers()
    .filter((trigger) => trigger.getHandlerFunction() === handler)
    .forEach((trigger) => ScriptApp.deleteTrigger(trigger));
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
