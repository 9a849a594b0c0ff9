// The picture of a piece, with a shadow that follows its outline.

import { h } from "./dom.js";

/** Looking at a pixel holds up painting, so it waits until the picture has stayed a moment. */
const SETTLE_MS = 400;

/** @type {CanvasRenderingContext2D | null} */
let probe = null;

/** @param {HTMLImageElement} image */
function hasClearCorner(image) {
  probe ??= h("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true });
  probe?.clearRect(0, 0, 1, 1);
  probe?.drawImage(image, 0, 0);
  return probe?.getImageData(0, 0, 1, 1).data[3] === 0;
}

/**
 * A filter can shade any outline, but without a graphics card it takes longer than drawing the card. So only round and
 * hex pieces get one, and rectangles get a box shadow.
 * @param {import("./dom.js").Attributes} attributes
 */
export function pieceImage(attributes) {
  const image = h("img", attributes);
  let timer = 0;
  const shade = () => image.naturalWidth && (image.dataset.outline = hasClearCorner(image) ? "cut" : "box");
  image.addEventListener("load", () => {
    clearTimeout(timer);
    timer = setTimeout(shade, SETTLE_MS);
  });
  return image;
}
