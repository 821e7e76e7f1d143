// The sprites of Phaser and PixiJS, as the protocol's columns for a library's shape.

import { isFromLibrary, isThing, stepTo } from "./objects.js";

/** @typedef {import("./objects.js").Step} Step */

/** Give its centre and size; that of its body, if Phaser's physics moves it. @param {any} sprite */
function boxOf(sprite) {
  if (!("displayWidth" in sprite || "body" in sprite)) {
    const { x, y, width, height } = sprite.getBounds();
    return [x + width / 2, y + height / 2, width, height];
  }
  const { body } = sprite;
  if (body?.position && body.enable)
    return [
      body.position.x + body.width / 2,
      body.position.y + body.height / 2,
      body.width,
      body.height,
    ];
  const [width, height] = [
    sprite.displayWidth ?? sprite.width,
    sprite.displayHeight ?? sprite.height,
  ];
  const x = sprite.x + (0.5 - (sprite.originX ?? sprite.anchor?.x ?? 0)) * width;
  const y = sprite.y + (0.5 - (sprite.originY ?? sprite.anchor?.y ?? 0)) * height;
  const group = sprite.parentContainer ?? sprite.parent;
  return [x + (group?.x ?? 0), y + (group?.y ?? 0), width, height];
}

/** @param {number} axis @returns {Step} */
function centre(axis) {
  const key = "xy"[axis];
  return {
    text: `.c${key}`,
    get: (sprite) => boxOf(sprite)[axis],
    set(sprite, value) {
      const by = value - boxOf(sprite)[axis];
      // Phaser 2 would move the body again, once it saw that the sprite had moved.
      (sprite.position ?? sprite)[key] += by;
      if (sprite.world) sprite.world[key] += by;
      if (sprite.worldTransform && sprite.body) sprite.worldTransform[`t${key}`] += by;
      for (const place of ["position", "prev", "prevFrame"]) {
        if (sprite.body?.[place]) sprite.body[place][key] += by;
      }
    },
  };
}

/** @param {string} text @param {(sprite: any) => any} get @returns {Step} */
const fixed = (text, get) => ({ text, get, set() {} });

const COLUMNS = [
  centre(0),
  centre(1),
  fixed(".w", (sprite) => boxOf(sprite)[2]),
  fixed(".h", (sprite) => boxOf(sprite)[3]),
  fixed(".round", (sprite) => Boolean(sprite.body ? sprite.body.isCircle : sprite.radius)),
  fixed(".visible", (sprite) => sprite.visible && sprite.active !== false && !sprite.destroyed),
];
const VELOCITY = ["x", "y"].map((axis) => ["body", "velocity", axis].map(stepTo));

/** @param {any} value */
export function isSprite(value) {
  const isPlaced = isThing(value) && "x" in value && "visible" in value && "getBounds" in value;
  return isPlaced && isFromLibrary(value) && !("text" in value);
}

/** List the paths to a sprite's numbers. @param {any} sprite @returns {Step[][]} */
export function spritePaths(sprite) {
  return [...COLUMNS.map((step) => [step]), ...(sprite.body?.velocity ? VELOCITY : [])];
}
