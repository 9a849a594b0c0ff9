// Pieces of several sizes, drawn to one scale in tiles that are all alike.

/** @typedef {[width: number, height: number]} Size */

const USUAL_SHAPE = 1.4;
const TALLEST_SHAPE = 2;
/** Beside a board, a token to scale could not be made out. */
const LEAST_SHARE = 0.25;

/** A tile's height over its width. @param {Size | null} extent The greatest width and height among the pieces. */
export const shapeOf = (extent) => (extent ? Math.min(extent[1] / extent[0], TALLEST_SHAPE) : USUAL_SHAPE);

/** A piece's size on the screen. @param {Size | null} size @param {Size | null} extent @param {number} tileWidth @returns {Size} */
export function boxOf(size, extent, tileWidth) {
  const tileHeight = tileWidth * shapeOf(extent);
  if (!size || !extent) return [tileWidth, tileHeight];
  const filling = (/** @type {Size} */ [width, height]) => Math.min(tileWidth / width, tileHeight / height);
  const scale = Math.max(filling(extent), filling(size) * LEAST_SHARE);
  return [size[0] * scale, size[1] * scale];
}
