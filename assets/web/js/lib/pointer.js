// JSON pointers into a template, whose keys ignore letter case.

/** @param {any} object @param {string} key */
export function member(object, key) {
  if (!object || typeof object !== "object") return undefined;
  const typed = Object.keys(object).find((own) => own.toLowerCase() === key.toLowerCase());
  return typed === undefined ? undefined : object[typed];
}

/** @param {any} value @param {string} pointer */
export const valueAt = (value, pointer) =>
  pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce(member, value);

/** @param {string} pointer @param {string | number} step */
export const join = (pointer, step) => `${pointer}/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** @param {string} pointer */
export const parentOf = (pointer) => pointer.slice(0, Math.max(0, pointer.lastIndexOf("/")));

/** Whether `pointer` is `outer` or lies inside it. @param {string} pointer @param {string} outer */
export const isWithin = (pointer, outer) => pointer === outer || pointer.startsWith(`${outer}/`);
