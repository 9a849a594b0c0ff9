// Calls to the server. Every failure is a Problem.

import { inPageWords } from "./wording.js";

/** @import { Diagnostic } from "./types.js" */

export class Problem extends Error {
  /** @param {number} status @param {Diagnostic[]} diagnostics @param {any} [answer] The server's whole answer. */
  constructor(status, diagnostics, answer) {
    const first = diagnostics.find((one) => one.severity === "error") ?? diagnostics[0];
    const { message, hint } = inPageWords(first);
    super(message);
    this.status = status;
    this.code = first.code;
    this.hint = hint;
    this.diagnostics = diagnostics;
    this.answer = answer;
  }
}

/** @param {unknown} error @param {string} code @returns {error is Problem} */
export const hasCode = (error, code) => error instanceof Problem && error.code === code;

/** @param {unknown} error @returns {Diagnostic[]} */
export function faultsOf(error) {
  if (error instanceof Problem) return error.diagnostics;
  throw error;
}

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query Values that are empty or false are left out. */
/** @typedef {{query?: Query, json?: unknown, body?: BodyInit, headers?: Record<string, string>, signal?: AbortSignal}} Options */

/** @param {string} path @param {Query} [query] */
export function url(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "" && value !== false);
  return given.length ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : path;
}

/** A file's path as part of an address. @param {string} path */
export const escapePath = (path) => path.split("/").map(encodeURIComponent).join("/");

/** The address at which another project has taken this page's place. @type {string | null} */
let taken = null;

/** Keeps the page from writing to the project at `base`, or with null lets it again. @param {string | null} base */
export const setTaken = (base) => (taken = base);

/** @param {string} method @param {string} path @param {Options} [options] */
export async function send(method, path, { query, json, body, headers, signal } = {}) {
  if (method !== "GET" && taken && `${path}/`.startsWith(`${taken}/`)) {
    const message = "This project has been deleted, and another has its name.";
    throw new Problem(409, [{ severity: "error", code: "PROJECT_UNKNOWN", message, hint: "Nothing was saved." }]);
  }
  /** @param {string} message @returns {Diagnostic[]} */
  const unreachable = (message) => [
    { severity: "error", code: "UNREACHABLE", message, hint: "Check that it is running, then try again." },
  ];
  const response = await fetch(url(path, query), {
    method,
    headers,
    signal,
    body: json ? JSON.stringify(json) : body,
  }).catch(() => {
    throw new Problem(0, unreachable("The server does not answer."));
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => null);
  if (response.status === 401 && !headers?.Authorization) {
    const hint = "Sign in again in another tab, and nothing here is lost.";
    throw new Problem(401, [{ severity: "error", code: "UNAUTHORIZED", message: "You are signed out.", hint }]);
  }
  const faults = problem?.diagnostics ?? unreachable(`The server answered ${response.status}.`);
  throw new Problem(response.status, faults, problem);
}

/** @param {string} method @param {string} path @param {Options} [options] @returns {Promise<any>} */
export async function call(method, path, options) {
  const response = await send(method, path, options);
  return response.status === 204 ? null : response.json();
}

/** @param {string} path @param {Query} [query] */
export const get = (path, query) => call("GET", path, { query });

/** @param {Iterable<[string, Blob]>} files By path. */
export function form(files) {
  const body = new FormData();
  for (const [path, file] of files) body.append("file", file, path);
  return body;
}

/**
 * As `form`, for texts. A Blob goes by way of the browser's main process, which is felt when it is sent at every key.
 * @param {[string, string][]} files
 * @returns {Options}
 */
export function textForm(files) {
  const boundary = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const parts = files.map(
    ([path, text]) =>
      `--${boundary}\r\nContent-Disposition: form-data; name="file"; filename="${path.replaceAll('"', '\\"')}"\r\n\r\n${text}\r\n`,
  );
  return {
    body: `${parts.join("")}--${boundary}--\r\n`,
    headers: { "Content-Type": `multipart/form-data; boundary=${boundary}` },
  };
}
