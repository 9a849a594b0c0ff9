// The templates being edited: their unsaved text, its history, and saving.

import { faultsOf, textForm } from "../lib/api.js";
import { latest } from "../lib/dom.js";
import { editText } from "../lib/project.js";
import { readStored, saveMerged } from "./merging.js";

/** @import { Diagnostic, Edit, Parsed, ProjectFile } from "../lib/types.js" */

/** Changes of one kind that come closer together than this are undone as one. */
const RUN_MS = 1200;

/**
 * @typedef {object} Source
 * @property {string} text With plain line breaks, as a text box holds it.
 * @property {string} saved
 * @property {string} hash Of the stored file that `saved` came from.
 * @property {string} lineEnd
 * @property {Parsed | null} parsed The last text that was valid JSON.
 * @property {Diagnostic[]} faults Why the text is not valid JSON now.
 */
/** @typedef {{file: string, before: string, after: string, kind: string, at: number}} Step */

export class Draft {
  /** @type {Map<string, Source>} */
  files = new Map();
  /** @type {Step[]} */
  done = [];
  /** @type {Step[]} */
  undone = [];
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;

  /** @param {{text: () => void, structure: (kind: string) => void}} on The text has changed; it has been parsed, after a change of this kind. */
  constructor(on) {
    this.on = on;
  }

  get unsaved() {
    return [...this.files].filter(([, source]) => source.text !== source.saved);
  }

  get isDirty() {
    return this.#waiting > 0 || this.unsaved.length > 0;
  }

  /** The unsaved files, for a preview. */
  get upload() {
    return this.unsaved.length ? textForm(this.unsaved.map(([file, { text }]) => [file, text])) : {};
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
    return this.#inTurn(async () => {
      const source = this.#source(file);
      const before = source.text;
      const parsed = await editText(file, before, Array.isArray(edits) ? edits : edits());
      if (source.text !== before || parsed.text === before) return;
      this.#record(file, parsed.text, kind);
      Object.assign(source, { parsed, faults: [] });
      this.on.text();
      this.on.structure(kind);
    });
  }

  undo = () => this.#travel("done", "undone", "before");
  redo = () => this.#travel("undone", "done", "after");

  /** It stops at a clash that is left open. @param {() => void} onMerged Called when others' changes have come in. */
  save(onMerged) {
    return this.#inTurn(async () => {
      for (const [file, source] of this.unsaved) {
        const { text, saved, hash, lineEnd } = source;
        const now = await saveMerged(file, { text: saved, hash, lineEnd }, text);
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

  /** A step holds a whole text, so undoing one would now take their changes out. @param {string} file */
  #othersChanged(file) {
    this.done = this.done.filter((step) => step.file !== file);
    this.undone = [];
    return this.#changed(file, "");
  }

  /** @param {"done" | "undone"} from @param {"done" | "undone"} to @param {"before" | "after"} end */
  #travel(from, to, end) {
    return this.#inTurn(async () => {
      const step = this[from].pop();
      if (!step) return;
      this[to].push({ ...step, kind: "" });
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
    const [source, last, at] = [this.#source(file), this.done.at(-1), Date.now()];
    if (kind && last?.kind === kind && last.file === file && at - last.at < RUN_MS) Object.assign(last, { after, at });
    else this.done.push({ file, before: source.text, after, kind, at });
    this.undone = [];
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
  const read = await readStored(file);
  return { ...read, saved: read.text, parsed: null, faults: [] };
}

/** @param {string} file @param {Source} source */
async function parse(file, source) {
  if (!/\.json$/i.test(file)) return;
  const { text } = source;
  const outcome = await editText(file, text).then(
    (parsed) => ({ parsed, faults: [] }),
    (error) => ({ faults: faultsOf(error) }),
  );
  if (source.text === text) Object.assign(source, outcome);
}
