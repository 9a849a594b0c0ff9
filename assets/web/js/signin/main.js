// Trades the API key for the session cookie.

import { faultsOf, send } from "../lib/api.js";
import { fill, h, part } from "../lib/dom.js";
import { field, panel, whileBusy } from "../lib/ui.js";

const key = h("input", { type: "password", required: true, autocomplete: "current-password" });
const fault = h("p", { class: "fault", role: "alert" });
const submit = h("button", "primary", "Sign in");

async function signIn() {
  const wrong = "That is not this server's key.";
  // A header holds nothing else, so neither does a key.
  if (!/^[ -~]+$/.test(key.value.trim())) return fill(fault, wrong);
  try {
    await send("POST", "/session", { headers: { Authorization: `Bearer ${key.value.trim()}` } });
    location.replace(location.pathname + location.search);
  } catch (error) {
    const [{ code, message }] = faultsOf(error);
    fill(fault, code === "UNAUTHORIZED" ? wrong : message);
    key.select();
  }
}

const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), whileBusy(submit, signIn));
const note = "It is server.api_key in the server's settings. This browser stays signed in for 14 days.";
fill(
  part("view"),
  h("form", { onsubmit }, h("h1", {}, "Welcome back"), panel("Sign in", field("API key", key, note), fault, submit)),
);
key.focus();

// A link from another site arrives without the cookie, which a request from this page does carry.
const again = await (await send("GET", location.pathname)).text();
if (!again.includes('data-view="signin"')) location.replace(location.pathname + location.search);
