// The card, on which elements are selected, moved and resized.

import { h } from "../lib/dom.js";
import { pieceImage } from "../lib/piece.js";
import { isWithin } from "../lib/pointer.js";

/** @import { Box, Placed, Preview } from "../lib/types.js" */
/** @import { Place } from "./elements.js" */

const HANDLES = ["nw", "n", "ne", "e", "se", "s", "sw", "w"];
const GRID_MM = 0.5;
const DRAG_PX = 4;
/** A line's box may have no height at all. */
const THINNEST_MM = 1.5;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {{select: (place: Place | null) => unknown, reshape: (element: Placed, to: Box) => Promise<unknown>, remove: () => unknown}} on */
export function stage(on) {
  const image = pieceImage({ alt: "The card", draggable: "false" });
  const hover = h("div", { class: "outline hover", hidden: true });
  const frame = h(
    "div",
    { class: "outline chosen", hidden: true },
    HANDLES.map((handle) => h("span", { class: `handle ${handle}`, "data-handle": handle })),
  );
  const help = "The card. Arrow keys move the selected element, and with Alt they resize it.";
  const card = h(
    "div",
    { class: "card", tabindex: 0, role: "application", "aria-label": help, hidden: true },
    image,
    hover,
    frame,
  );
  const element = h("div", "stage", card);
  /** @type {Preview | null} */
  let preview = null;
  /** @type {Place | null} */
  let selected = null;
  /** The pictures in memory, oldest first. One that is still loading must stay. @type {string[]} */
  const urls = [];
  image.addEventListener("load", () => urls.splice(0, urls.length - 1).forEach(URL.revokeObjectURL));
  /** Which repeat of a list's child was clicked. */
  let repeat = 0;
  /** Where the frame stays until the preview has caught up with a gesture. @type {Box | null} */
  let pending = null;

  const alike = (/** @type {Place | null} */ place) =>
    preview?.elements.filter(({ file, pointer }) => file === place?.file && pointer === place.pointer) ?? [];
  const chosen = () => (selected?.pointer ? (alike(selected)[repeat] ?? alike(selected)[0]) : undefined);

  /** @param {HTMLElement} outline @param {Box | undefined} box */
  function place(outline, box) {
    outline.hidden = !box || !preview;
    if (!box || !preview) return;
    const [x, y, width, height] = preview.area;
    const share = (/** @type {number} */ mm, /** @type {number} */ whole) => `${(mm / whole) * 100}%`;
    Object.assign(outline.style, {
      left: share(box[0] - x, width),
      top: share(box[1] - y, height),
      width: share(box[2], width),
      height: share(box[3], height),
    });
  }
  const showFrame = () => place(frame, pending ?? chosen()?.box);

  /** @param {PointerEvent} event */
  function pointAt(event) {
    const [bounds, [x, y, width, height]] = [card.getBoundingClientRect(), preview?.area ?? [0, 0, 1, 1]];
    return [
      x + ((event.clientX - bounds.x) / bounds.width) * width,
      y + ((event.clientY - bounds.y) / bounds.height) * height,
    ];
  }

  /** The smallest element under the pointer. Of equals, the one on top. @param {PointerEvent} event */
  function hit(event) {
    const point = pointAt(event);
    const covers = (/** @type {Box} */ box) =>
      point.every(
        (mm, axis) => Math.abs(mm - box[axis] - box[axis + 2] / 2) <= Math.max(box[axis + 2], THINNEST_MM) / 2,
      );
    const under = preview?.elements.filter(({ pointer, box }) => pointer && covers(box)) ?? [];
    return under.reverse().sort((a, b) => a.box[2] * a.box[3] - b.box[2] * b.box[3])[0];
  }

  /** @param {Placed | undefined} target */
  function pick(target) {
    repeat = target ? alike(target).indexOf(target) : 0;
    on.select(target ?? null);
  }

  /** @param {Placed} target @param {Box} to */
  async function commit(target, to) {
    pending = to;
    showFrame();
    await on.reshape(target, to).finally(() => {
      if (pending === to) pending = null;
      showFrame();
    });
  }

  card.addEventListener("pointerdown", (down) => {
    if (down.button) return;
    const handle = /** @type {HTMLElement} */ (down.target).dataset.handle ?? "";
    const [under, current, start] = [hit(down), chosen(), pointAt(down)];
    // A selected group is dragged by whatever lies in it.
    const target =
      current && (handle || (under && under.pointer !== current.pointer && isWithin(under.pointer, current.pointer)))
        ? current
        : under;
    if (target !== current) pick(target);
    if (!target || element.classList.contains("fixed")) return;
    const gesture = new AbortController();
    /** @type {Box | null} */
    let to = null;
    /** @param {PointerEvent} move */
    const drag = (move) => {
      if (!to && Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < DRAG_PX) return;
      const step = move.altKey ? 0.05 : GRID_MM;
      const [dx, dy] = pointAt(move).map((mm, axis) => Math.round((mm - start[axis]) / step) * step);
      const isAcross = Math.abs(dx) > Math.abs(dy);
      pending = to = dragged(
        target.box,
        handle,
        move.shiftKey && !isAcross ? 0 : dx,
        move.shiftKey && isAcross ? 0 : dy,
      );
      showFrame();
    };
    /** @param {PointerEvent} up */
    const end = (up) => {
      gesture.abort();
      pending = null;
      if (up.type === "pointercancel") showFrame();
      else if (to) commit(target, to);
      else if (!handle && under !== target) pick(under);
    };
    card.setPointerCapture(down.pointerId);
    hover.hidden = true;
    card.addEventListener("pointermove", drag, gesture);
    card.addEventListener("pointerup", end, gesture);
    card.addEventListener("pointercancel", end, gesture);
  });
  card.addEventListener("pointermove", (event) => event.buttons || place(hover, hit(event)?.box));
  card.addEventListener("pointerleave", () => (hover.hidden = true));
  element.addEventListener("pointerdown", (event) => event.target === element && pick(undefined));
  card.addEventListener("keydown", (event) => {
    const [target, arrow] = [chosen(), ARROWS[event.key]];
    if (event.key === "Escape") pick(undefined);
    if (target && ["Delete", "Backspace"].includes(event.key)) on.remove();
    if (!target || !arrow) return;
    event.preventDefault();
    const step = event.shiftKey ? 5 : GRID_MM;
    commit(target, dragged(pending ?? target.box, event.altKey ? "se" : "", arrow[0] * step, arrow[1] * step));
  });

  return {
    element,
    chosen,
    /** @param {Place | null} next */
    select(next) {
      selected = next;
      showFrame();
    },
    /** @param {Preview} next */
    show(next) {
      preview = next;
      urls.push((image.src = blobUrl(next.image)));
      card.style.setProperty("--ratio", String(next.area[2] / next.area[3]));
      card.hidden = false;
      showFrame();
    },
    /** The resolution at which a face of this size fills the stage. @param {number} width @param {number} height */
    dpiFor(width, height) {
      const perMm =
        Math.min(element.clientWidth / width, element.clientHeight / height) * Math.min(devicePixelRatio, 2);
      return Math.max(4, Math.round(perMm * 25.4));
    },
  };
}

/** @param {Box} box @param {string} handle Empty moves the whole. @param {number} dx @param {number} dy @returns {Box} */
function dragged([x, y, width, height], handle, dx, dy) {
  /** @param {number} start @param {number} length @param {number} by @param {string} low @param {string} high */
  const along = (start, length, by, low, high) => {
    const least = Math.min(length, GRID_MM);
    if (handle.includes(low)) return [start + Math.min(by, length - least), Math.max(length - by, least)];
    return handle.includes(high) ? [start, Math.max(length + by, least)] : [handle ? start : start + by, length];
  };
  const [across, down] = [along(x, width, dx, "w", "e"), along(y, height, dy, "n", "s")];
  return [across[0], down[0], across[1], down[1]];
}

/** A browser loads this sooner than it does half a megabyte of `data:` URL. @param {string} dataUrl */
function blobUrl(dataUrl) {
  const text = atob(dataUrl.slice(dataUrl.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
}
