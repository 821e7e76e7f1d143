// The element that the game is played in, and the coordinates that the game uses there.

import { report } from "./channel.js";
import { rewindToo } from "./snapshots.js";

export const field = {
  /** @type {Element | null} */
  element: null,
  rect: [0, 0, innerWidth, innerHeight],
  /** The part of the element that shows the field, in shares of its width and height. */
  part: [0, 0, 1, 1],
  isYUp: false,
  isReported: false,
};
rewindToo(field);

/** @param {Element | null} element @param {number[]} rect @param {boolean} isYUp */
export function setField(element, rect, isYUp) {
  const isSame =
    field.isReported && isYUp === field.isYUp && rect.every((n, at) => n === field.rect[at]);
  field.element = element;
  if (isSame) return;
  Object.assign(field, { rect, isYUp, isReported: true });
  report("Window", { rect, y_up: isYUp });
}

/** Give the box inside the field's border, in the window. */
export function clientBox() {
  const { element } = field;
  if (!element) return [-scrollX, -scrollY, field.rect[2], field.rect[3]];
  const { x, y, width, height } = element.getBoundingClientRect();
  const [left, top] = [element.clientLeft, element.clientTop];
  const scale =
    element instanceof HTMLElement && element.offsetWidth ? width / element.offsetWidth : 1;
  const inner = [element.clientWidth, element.clientHeight].map((length) => length * scale);
  const isPlain = Math.abs(scale - 1) < 0.01 || !inner[0];
  const size = isPlain ? [element.clientWidth || width, element.clientHeight || height] : inner;
  const [across, down, wide, high] = field.part.map((share, n) => share * (size[n % 2] || 1));
  return [x + left * scale + across, y + top * scale + down, wide, high];
}

/** @param {number[]} place */
export function toClient([x, y]) {
  const [box, { rect, isYUp }] = [clientBox(), field];
  const down = (y - rect[1]) / rect[3];
  return [box[0] + ((x - rect[0]) / rect[2]) * box[2], box[1] + (isYUp ? 1 - down : down) * box[3]];
}

/** @param {number[]} place */
export function toField([x, y], box = clientBox()) {
  const { rect, isYUp } = field;
  const down = ((y - box[1]) * rect[3]) / box[3];
  return [rect[0] + ((x - box[0]) * rect[2]) / box[2], rect[1] + (isYUp ? rect[3] - down : down)];
}
