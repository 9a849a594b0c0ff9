// Where in the project each dropped file belongs.

export const isImage = (/** @type {string} */ path) =>
  /\.(a?png|jp(e|e?g)|jf?if|jfi|webp|gif|svg|tiff?|bmp|dib)$/i.test(path);
export const isFont = (/** @type {string} */ path) => /\.(ttf|otf|ttc|otc|otb|woff2?)$/i.test(path);
export const isSheet = (/** @type {string} */ path) => /\.(csv|tsv|xlsx|ods)$/i.test(path);
export const fileName = (/** @type {string} */ path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * @typedef {object} Placement
 * @property {string} given Its path in the drop.
 * @property {string[]} namesakes The project's files that it may replace, the likeliest first.
 * @property {string | null} asNew Its path if it replaces none. Null if it cannot stand beside its namesake.
 */

/** What a browser or a file manager adds to the name of a second copy. */
const COPY_MARK = /(?: ?\(\d+\)|(?: -)? copy(?: \d+)?)+(?=(?:\.[^. ]+)+$)/i;

const fold = (/** @type {string} */ path) => path.normalize().toLowerCase();
const foldersOf = (/** @type {string} */ path) => path.split("/").slice(0, -1);

/** How many folders two paths end in alike. @param {string} one @param {string} other */
function sharedDepth(one, other) {
  const [own, others] = [one, other].map((path) => foldersOf(fold(path)).reverse());
  const first = own.findIndex((folder, at) => folder !== others[at]);
  return first < 0 ? own.length : first;
}

/** Higher for a likelier pair: the very path, then the very name, then the most folders in common. @param {string} given @param {string} stored */
function likeness(given, stored) {
  if (given.normalize() === stored) return 4000;
  if (fold(given) === fold(stored)) return 3000;
  const name = fold(fileName(given)) === fold(fileName(stored)) ? 2000 : 0;
  const unshared = foldersOf(stored).length - sharedDepth(given, stored);
  return name + 10 * sharedDepth(given, stored) - unshared;
}

/** For each dropped path, the stored ones that it may replace. No stored file is the likeliest of two. @param {string[]} dropped @param {string[]} stored */
function findNamesakes(dropped, stored) {
  /** @type {Map<string, string[]>} */
  const byName = new Map();
  for (const path of stored) byName.set(fold(fileName(path)), [...(byName.get(fold(fileName(path))) ?? []), path]);
  const pairs = dropped.flatMap((given) => {
    const name = fold(fileName(given));
    const alike = byName.get(name) ?? byName.get(name.replace(COPY_MARK, "")) ?? [];
    return alike.map((path) => ({ given, path, likeness: likeness(given, path) }));
  });
  pairs.sort((one, other) => other.likeness - one.likeness);
  /** @type {Map<string, string[]>} */
  const namesakes = new Map();
  const taken = new Set();
  for (const { given, path } of pairs) {
    if (namesakes.has(given) || taken.has(path)) continue;
    namesakes.set(given, [path]);
    taken.add(path);
  }
  for (const { given, path } of pairs.filter(({ path }) => !taken.has(path))) {
    const known = namesakes.get(given);
    if (known && fold(known[0]) !== fold(given)) known.push(path);
  }
  return namesakes;
}

/** The project's folder for each dropped one, as far as the namesakes show. Both are without a last slash. @param {Map<string, string[]>} namesakes */
function matchFolders(namesakes) {
  /** @type {Map<string, string>} */
  const folders = new Map();
  for (const [given, [path]] of namesakes) {
    const [from, to] = [foldersOf(given), foldersOf(path)];
    for (let up = 0; up <= sharedDepth(given, path) && up < from.length; up++) {
      const folder = from.slice(0, from.length - up).join("/");
      if (!folders.has(folder)) folders.set(folder, to.slice(0, to.length - up).join("/"));
    }
  }
  return folders;
}

/** A new file goes where its neighbours in the drop have their namesakes. @param {string} given @param {Map<string, string>} folders */
function newPath(given, folders) {
  const steps = given.split("/");
  if (steps.length === 1) return (isImage(given) ? "art/" : isFont(given) ? "fonts/" : "") + given;
  for (let depth = steps.length - 1; depth > 0; depth--) {
    const home = folders.get(steps.slice(0, depth).join("/"));
    if (home !== undefined) return [home, ...steps.slice(depth)].filter(Boolean).join("/");
  }
  return given;
}

/** @param {string[]} dropped @param {string[]} stored @returns {Placement[]} */
export function place(dropped, stored) {
  const found = findNamesakes(dropped, stored);
  const folders = matchFolders(found);
  const used = new Set(stored.map(fold));
  /** @param {string[]} paths */
  const firstFree = (paths) => paths.find((path) => !used.has(fold(path))) ?? null;
  return dropped.map((given) => {
    const namesakes = found.get(given) ?? [];
    const [likeliest] = namesakes;
    const isSameName = likeliest && fold(fileName(likeliest)) === fold(fileName(given));
    // A second file of one name makes the name ambiguous, unless a folder of its own tells it apart.
    const isApart = given.includes("/") && likeliest?.includes("/") && sharedDepth(given, likeliest) === 0;
    const paths = !isSameName ? [newPath(given, folders), given] : isApart ? [given] : [];
    const asNew = firstFree(paths) ?? (likeliest ? null : given);
    if (asNew && !likeliest) used.add(fold(asNew));
    return { given, namesakes, asNew };
  });
}

/**
 * Whether a sheet that is new to the project has a use already, and so needs no deck made for it.
 * @param {string} path
 * @param {string[]} paths All that the project will have.
 * @param {string[]} templates The texts of its JSON files.
 */
export function isSpokenFor(path, paths, templates) {
  const name = fold(fileName(path));
  const drawing = fold(path).replace(/\.csv$/, ".svg");
  return (
    templates.some((text) => [`"${name}"`, `/${name}"`].some((named) => fold(text).includes(named))) ||
    (drawing !== fold(path) && paths.some((other) => fold(other) === drawing)) ||
    foldersOf(path).includes("linked-sheets")
  );
}
