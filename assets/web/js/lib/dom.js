// Building elements. Strings only ever become text nodes and attribute values.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/**
 * An attribute that is a function listens for the event of its name, without the `on`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] A string is the class.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  const leaves = /** @type {Leaf[]} */ (children.flat(2)).filter(
    (leaf) => leaf != null && leaf !== false && leaf !== "",
  );
  element.replaceChildren(...leaves.map((leaf) => (leaf instanceof Node ? leaf : String(leaf))));
}

/** An element of the server's HTML. @param {"view" | "status" | "toasts"} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The parameters of the page's address. */
export const asked = () => new URLSearchParams(location.search);

/** Keeps a choice in the address, so that it survives a reload and can be linked to. @param {Record<string, string | null | undefined>} choices */
export function remember(choices) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(choices)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(null, "", url);
}

/**
 * Runs `task` one at a time. Calls that come while it runs become one more run, so the last state always wins.
 * @param {() => Promise<void>} task
 */
export function latest(task) {
  /** @type {Promise<void> | null} */
  let running = null;
  let again = false;
  const run = async () => {
    try {
      do {
        again = false;
        await task();
      } while (again);
    } finally {
      running = null;
    }
  };
  return () => {
    again = true;
    return (running ??= run());
  };
}

/** Makes the browser ask before the page is left. @param {() => boolean} hasUnsaved */
export function guardLeaving(hasUnsaved) {
  addEventListener("beforeunload", (event) => {
    if (hasUnsaved()) event.preventDefault();
  });
}
