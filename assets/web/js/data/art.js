// The project's pictures, as a cell would name them.

/** @typedef {{path: string, text: string}} Art */

const fileName = (/** @type {string} */ path) => path.slice(path.lastIndexOf("/") + 1);
const stem = (/** @type {string} */ path) => path.replace(/\.\w+$/, "");

/**
 * The shortest name that means each picture alone, in the manner of the column's other cells.
 * @param {string[]} paths
 * @param {[string, string]} around What the template writes before and after the cell.
 * @param {string[]} others
 * @returns {Art[]}
 */
export function artChoices(paths, [before, after], others) {
  const spellings = (/** @type {string} */ path) => [stem(fileName(path)), fileName(path), stem(path), path];
  /** @type {Map<string, Set<string>>} */
  const meant = new Map();
  for (const path of paths)
    for (const name of spellings(path.toLowerCase())) meant.set(name, (meant.get(name) ?? new Set()).add(path));
  const isUsual = (/** @type {RegExp} */ sign) => others.filter((text) => sign.test(text)).length * 2 > others.length;
  const manner = Number(isUsual(/\.\w{3,4}$/)) + 2 * Number(isUsual(/^[^:]*\//));
  const fits = (/** @type {string} */ name) =>
    meant.get(name.toLowerCase())?.size === 1 &&
    name.length > before.length + after.length &&
    name.toLowerCase().startsWith(before.toLowerCase()) &&
    name.toLowerCase().endsWith(after.toLowerCase());
  return paths.flatMap((path) => {
    const name = [spellings(path)[manner], ...spellings(path)].find(fits);
    return name ? [{ path, text: name.slice(before.length, name.length - after.length) }] : [];
  });
}
