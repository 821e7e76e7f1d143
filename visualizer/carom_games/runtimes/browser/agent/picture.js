// A picture of the game, for the window.

import { field } from "./field.js";

/** Give the fields of the protocol's `Picture`, if the game has a canvas. */
export function takePicture() {
  const { element } = field;
  if (!(element instanceof HTMLCanvasElement)) return null;
  const [left, top, width, height] = field.part.map((share, n) =>
    Math.round(share * (n % 2 ? element.height : element.width)),
  );
  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!context) return null;
  for (const colour of [
    "white",
    ...[document.body, element].map((one) => getComputedStyle(one).backgroundColor),
  ]) {
    context.fillStyle = colour;
    context.fillRect(0, 0, width, height);
  }
  context.drawImage(element, -left, -top);
  try {
    const pixels = context.getImageData(0, 0, width, height).data.filter((_, n) => n % 4 < 3);
    let text = "";
    for (let n = 0; n < pixels.length; n += 8192)
      text += String.fromCharCode(...pixels.subarray(n, n + 8192));
    return { width, height, rgb: btoa(text) };
  } catch {
    return null; // it holds a picture from another site
  }
}
