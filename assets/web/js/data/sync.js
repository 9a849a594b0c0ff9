// Keeps the state and the server together. One request is out at a time, so no answer overtakes another.

import { call, faultsOf } from "../lib/api.js";
import { latest } from "../lib/dom.js";
import { base } from "../lib/project.js";
import { answered, failed, received, sending } from "./state.js";

/** @import { Query } from "../lib/api.js" */
/** @import { Store } from "./main.js" */

const RETRY_MS = 3000;
const PATIENCE_MS = 60_000;

/** @param {Query} query @returns {Promise<import("./reading.js").Reading>} */
export const readSheet = (query) => call("GET", `${base}/sheet`, { query, signal: AbortSignal.timeout(PATIENCE_MS) });

/** @param {Store} store @param {Query} choice Names the sheet. @param {() => void} onRead */
export function synchronise(store, choice, onRead) {
  let isStale = false;
  let timer = 0;

  /** False if the server would not have it. */
  async function save() {
    const json = store.state.sending?.request;
    /** @type {import("./state.js").Answer} */
    const answer = await call("POST", `${base}/sheet`, { json, signal: AbortSignal.timeout(PATIENCE_MS) });
    store.update((state) => answered(state, answer));
    isStale ||= answer.outcome !== "refused";
    if (answer.outcome === "outdated") return read();
    return !store.state.failure;
  }

  async function read() {
    const since = store.state.about.hash;
    isStale = false;
    const reading = await readSheet({ ...choice, since });
    store.update((state) => received(state, reading));
    onRead();
    return true;
  }

  const run = latest(async () => {
    clearTimeout(timer);
    try {
      for (let goesOn = true; goesOn;) {
        store.update(sending);
        goesOn = store.state.sending ? await save() : isStale && (await read());
      }
    } catch (error) {
      isStale = true;
      const [failure] = faultsOf(error);
      store.update((state) => failed(state, failure));
    }
    if (store.state.failure) timer = setTimeout(run, RETRY_MS);
  });
  addEventListener("online", run);

  return {
    save: run,
    refresh() {
      isStale = true;
      return run();
    },
  };
}
