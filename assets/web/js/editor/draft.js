// The templates being edited: their unsaved text, its history, and saving.

import { faultsOf, textForm } from "../lib/api.js";
import { latest } from "../lib/dom.js";
import { editText } from "../lib/project.js";
import { untilReached } from "../lib/retry.js";
import { toast } from "../lib/ui.js";
import { readStored, saveMerged } from "./merging.js";
import { forgetting, recorded, travelled } from "./steps.js";

/** @import { Diagnostic, Edit, Parsed, ProjectFile } from "../lib/types.js" */

/**
 * @typedef {object} Source
 * @property {string} text With plain line breaks, as a text box holds it.
 * @property {string} saved
 * @property {string} hash Of the stored file that `saved` came from.
 * @property {string} lineEnd
 * @property {Parsed | null} parsed The last text that was valid JSON.
 * @property {Diagnostic[]} faults Why the text is not valid JSON now.
 */

/**
 * @typedef {object} Listeners
 * @property {() => void} text The text has changed.
 * @property {(kind: string) => void} structure It has been parsed, after a change of this kind.
 * @property {() => void} connection `isCutOff` has changed.
 * @property {(kind: string, edits: Edit[], texts: [string, string][]) => Promise<boolean>} vet Whether a form's edit may stand. The texts are all that would then be unsaved.
 */

export class Draft {
  /** @type {Map<string, Source>} */
  files = new Map();
  /** @type {import("./steps.js").Steps} */
  steps = { done: [], undone: [] };
  /** A change waits, as the server is out of reach. */
  isCutOff = false;
  /** The newest edits of each field. @type {Map<string, unknown>} */
  #newest = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;

  /** @param {Listeners} on */
  constructor(on) {
    this.on = on;
  }

  get unsaved() {
    return [...this.files].filter(([, source]) => source.text !== source.saved);
  }

  get isDirty() {
    return this.#waiting > 0 || this.unsaved.length > 0;
  }

  /** @returns {[file: string, text: string][]} */
  get unsavedTexts() {
    return this.unsaved.map(([file, { text }]) => [file, text]);
  }

  /** The unsaved files, as a request's body. */
  get upload() {
    return textForm(this.unsavedTexts);
  }

  /** Tries a part of a change until the server answers. @template T @param {() => Promise<T>} task */
  async reached(task) {
    try {
      return await untilReached(task, ({ message, hint }) => {
        if (!this.isCutOff) toast(`${message} ${hint}`, "error");
        this.isCutOff = true;
        this.on.connection();
      });
    } finally {
      this.isCutOff = false;
      this.on.connection();
    }
  }

  /** @param {string} file */
  async open(file) {
    if (this.files.has(file)) return;
    const source = await stored(file);
    await parse(file, source);
    if (!this.files.has(file)) this.files.set(file, source);
  }

  /** Takes up what others have saved, in files with no edits of one's own. @param {ProjectFile[]} files */
  catchUp(files) {
    return this.#inTurn(async () => {
      for (const [file, source] of this.files) {
        const hash = files.find(({ path }) => path === file)?.hash;
        if (!hash || hash === source.hash || source.text !== source.saved) continue;
        const theirs = await stored(file);
        if (theirs.hash === source.hash || source.text !== source.saved) continue;
        Object.assign(source, theirs);
        await this.#othersChanged(file);
      }
    }, 0);
  }

  /** @param {string} file @param {string} text */
  type(file, text) {
    this.#record(file, text, "text");
    this.on.text();
    this.#typedFile = file;
    return this.#parseTyped();
  }

  #typedFile = "";
  #parseTyped = latest(async () => {
    await parse(this.#typedFile, this.#source(this.#typedFile));
    this.on.structure("text");
  });

  /**
   * @param {string} file
   * @param {Edit[] | (() => Edit[])} edits A function is called once the earlier edits have been made.
   * @param {string} [kind] Edits of one kind in quick succession are one step.
   */
  edit(file, edits, kind = "") {
    const isOfField = kind.startsWith("form ");
    if (isOfField) this.#newest.set(kind, edits);
    return this.#inTurn(async () => {
      if (isOfField && this.#newest.get(kind) !== edits) return;
      const source = this.#source(file);
      const before = source.text;
      const list = Array.isArray(edits) ? edits : edits();
      const parsed = await this.reached(() => editText(file, before, list));
      const others = this.unsavedTexts.filter(([other]) => other !== file);
      if (isOfField && !(await this.reached(() => this.on.vet(kind, list, [...others, [file, parsed.text]])))) return;
      if (source.text !== before || parsed.text === before) return;
      this.#record(file, parsed.text, kind);
      Object.assign(source, { parsed, faults: [] });
      this.on.text();
      this.on.structure(kind);
    });
  }

  undo = () => this.#travel("done", "before");
  redo = () => this.#travel("undone", "after");

  /**
   * It stops at a clash that is left open.
   * @param {() => Promise<boolean>} mayGoOn Asked once the earlier edits have been made.
   * @param {() => void} onMerged Called when others' changes have come in.
   */
  save(mayGoOn, onMerged) {
    return this.#inTurn(async () => {
      if (!this.unsaved.length || !(await mayGoOn())) return;
      for (const [file, source] of this.unsaved) {
        const { text, saved, hash, lineEnd } = source;
        const now = await this.reached(() => saveMerged(file, { text: saved, hash, lineEnd }, text));
        if (!now) return;
        if (now.text === text) {
          Object.assign(source, { saved: text, hash: now.hash, lineEnd: now.lineEnd });
          continue;
        }
        // What was typed meanwhile lacks their changes. With the old hash, the next save merges it too.
        if (source.text === text) Object.assign(source, now, { saved: now.text });
        else source.saved = text;
        onMerged();
        await this.#othersChanged(file);
      }
    });
  }

  /** @param {string} file */
  #othersChanged(file) {
    this.steps = forgetting(this.steps, file);
    return this.#changed(file, "");
  }

  /** @param {"done" | "undone"} from @param {"before" | "after"} end */
  #travel(from, end) {
    return this.#inTurn(async () => {
      const step = this.steps[from].at(-1);
      if (!step) return;
      this.steps = travelled(this.steps, from);
      this.#source(step.file).text = step[end];
      await this.#changed(step.file, "");
    });
  }

  /** @param {string} file @param {string} kind */
  async #changed(file, kind) {
    this.on.text();
    await parse(file, this.#source(file));
    this.on.structure(kind);
  }

  /** @param {string} file @param {string} after @param {string} kind */
  #record(file, after, kind) {
    const source = this.#source(file);
    this.steps = recorded(this.steps, { file, before: source.text, after, kind, at: Date.now() });
    source.text = after;
  }

  /** @param {() => Promise<void>} task @param {number} [weight] 0 for a task that is no edit. */
  #inTurn(task, weight = 1) {
    this.#waiting += weight;
    const turn = this.#queue.then(task).finally(() => (this.#waiting -= weight));
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /** @param {string} file */
  #source(file) {
    return /** @type {Source} */ (this.files.get(file));
  }
}

/** @param {string} file @returns {Promise<Source>} */
async function stored(file) {
  const read = await untilReached(() => readStored(file));
  return { ...read, saved: read.text, parsed: null, faults: [] };
}

/** @param {string} file @param {Source} source */
async function parse(file, source) {
  if (!/\.json$/i.test(file)) return;
  const { text } = source;
  const outcome = await untilReached(() => editText(file, text)).then(
    (parsed) => ({ parsed, faults: [] }),
    (error) => ({ faults: faultsOf(error) }),
  );
  if (source.text === text) Object.assign(source, outcome);
}
