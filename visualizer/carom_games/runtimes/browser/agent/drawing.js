// Watch a canvas's drawing calls, and work out the box that each covers.

import { SMALLEST_FIELD, addDrawn, addPolygons, buffers, clearIfCovered, drawn } from "./canvas.js";
import { isByHand, job, page, replaceMethod, watchSetter } from "./channel.js";
import { cornersOf, isTurned, polygonsOf, transformed } from "./polygons.js";
import { currentLine } from "./sites.js";

/** @typedef {import("./sites.js").Line} Line */
/**
 * @typedef {object} Outline In the canvas's pixels.
 * @property {number[]} box
 * @property {boolean} isRound
 * @property {boolean} isWhole
 * @property {(Line | undefined)[]} lines
 * @property {number[] | null} xys Its points, if all its edges are straight.
 * @property {boolean} [isClosed]
 * @property {number} [width] Twice the radius of its corners.
 */

/** Pixels. A drawn line as thick as this may be a paddle or a wall. */
const THICK = 4;
const PAINTING = [
  "clearRect",
  "fillRect",
  "strokeRect",
  "fill",
  "stroke",
  "drawImage",
  "fillText",
  "strokeText",
];
const MOVING = [
  "setTransform",
  "resetTransform",
  "transform",
  "translate",
  "scale",
  "rotate",
  "restore",
  "reset",
];

/** The transform of the context that was used last. Asking for it is slow. */
const last = { /** @type {any} */ context: null, matrix: new DOMMatrix() };
/** @type {Outline[]} */
let outlines = [];
let isPainting = true;

/** Nobody looks at an unattended game, unless it reads its own pixels. @param {boolean} isWanted */
export function wantPicture(isWanted) {
  isPainting = isWanted || isByHand || job.reads_pixels;
}

const linesNow = () => [currentLine(), currentLine(1)];

/**
 * @param {number[]} box @param {boolean} isRound @param {boolean} isWhole
 * @param {Partial<Outline>} rest
 */
function beginOutline(box, isRound, isWhole, rest = {}) {
  outlines.push({ box, isRound, isWhole, lines: linesNow(), xys: null, ...rest });
}

/** @param {any} context */
function matrixOf(context) {
  if (last.context !== context) Object.assign(last, { context, matrix: context.getTransform() });
  return last.matrix;
}

/**
 * Give the box around some points, as [left, top, right, bottom].
 * @param {any} context
 * @param {number[]} xys
 */
function boxAround(context, xys, box = [Infinity, Infinity, -Infinity, -Infinity]) {
  const { a, b, c, d, e, f } = matrixOf(context);
  for (let n = 0; n < xys.length; n += 2) {
    const [x, y] = [a * xys[n] + c * xys[n + 1] + e, b * xys[n] + d * xys[n + 1] + f];
    box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)];
  }
  return box;
}

/** @type {(context: any, x: number, y: number, w: number, h: number) => number[]} */
const boxOfRect = (context, x, y, w, h) =>
  boxAround(context, [+x, +y, +x + +w, +y, +x, +y + +h, +x + +w, +y + +h]);

/**
 * A turned ball is no larger.
 * @type {(context: any, x: number, y: number, rx: number, ry: number) => number[]}
 */
function boxOfDisc(context, x, y, rx, ry) {
  const [[cx, cy], { a, b, c, d }] = [boxAround(context, [x, y]), matrixOf(context)];
  const [across, down] = [Math.hypot(a * rx, c * ry), Math.hypot(b * rx, d * ry)];
  return [cx - across, cy - down, cx + across, cy + down];
}

/** @param {any} context @param {string} holds @param {number[]} box */
function addShape(context, holds, box, lines = linesNow()) {
  const { a, b, d } = matrixOf(context);
  const scale = Math.hypot(a, b) * (d < 0 && a > 0 && !b ? -1 : 1);
  if (context.globalAlpha > 0) addDrawn(context.canvas, holds, lines, box, scale);
}

/** Give a rect's corners, if it is turned. @type {(context: any, ...rect: number[]) => number[] | null} */
function turnedCorners(context, x, y, w, h) {
  const matrix = matrixOf(context);
  return isTurned(matrix) ? transformed(matrix, cornersOf(+x, +y, +w, +h)) : null;
}

/** @type {(context: any, holds: string, x: number, y: number, w: number, h: number) => void} */
function addRect(context, holds, x, y, w, h) {
  const xys = turnedCorners(context, x, y, w, h);
  addShape(context, holds, boxOfRect(context, x, y, w, h));
  if (xys && context.globalAlpha > 0)
    addPolygons(context.canvas, linesNow(), polygonsOf(xys, 0, true));
}

/** @param {any} context @param {number[]} xys @param {boolean} isCurved */
function extendPath(context, xys, isCurved, isStraight = false) {
  if (outlines.at(-1)?.isWhole !== false)
    beginOutline(boxAround(context, []), true, false, { xys: [] });
  const outline = outlines[outlines.length - 1];
  outline.box = boxAround(context, xys, outline.box);
  outline.isRound &&= isCurved;
  if (isStraight) outline.xys?.push(...transformed(matrixOf(context), xys));
  else outline.xys = null;
}

/** A paddle may be two halves in one path. @param {Outline[]} parts */
function joined(parts) {
  if (parts.length !== 2 || parts.some(({ isRound }) => isRound)) return parts;
  const [a, b] = parts.map(({ box }) => box);
  const meet = (/** @type {number} */ n) =>
    a[1 - n] === b[1 - n] && a[3 - n] === b[3 - n] && (a[n] === b[2 + n] || b[n] === a[2 + n]);
  const box = a.map((edge, n) => (n < 2 ? Math.min : Math.max)(edge, b[n]));
  return meet(0) || meet(1) ? [{ ...parts[0], box }] : parts;
}

/** @param {any} context @param {boolean} isStroke */
function addPath(context, isStroke) {
  for (const { xys, isClosed, width, lines } of context.globalAlpha > 0 ? outlines : []) {
    if (!xys || (xys.length <= 4 && !isStroke && !width)) continue;
    const scale = Math.hypot(matrixOf(context).a, matrixOf(context).b);
    const across = (width ?? 0) + (isStroke ? context.lineWidth : 0);
    addPolygons(context.canvas, lines, polygonsOf(xys, across * scale, isClosed || !isStroke));
  }
  for (const { box, isRound, lines } of joined(outlines)) {
    const [width, height] = [box[2] - box[0], box[3] - box[1]];
    const half = (context.lineWidth * Math.hypot(last.matrix.a, last.matrix.b)) / 2;
    if (width > 0 && height > 0) addShape(context, isRound ? "round" : "box", box, lines);
    else if (isStroke && context.lineWidth >= THICK && width + height > 0) {
      const [x, y] = width ? [0, half] : [half, 0];
      addShape(context, "box", [box[0] - x, box[1] - y, box[2] + x, box[3] + y], lines);
    }
  }
}

/**
 * @type {(context: any, x: number, y: number, rx: number, ry: number, from: number, to: number) =>
 *   void}
 */
function addArc(context, x, y, rx, ry, from, to) {
  if (Math.abs(to - from) > 6.2) {
    beginOutline(boxOfDisc(context, +x, +y, rx, ry), true, true);
  } else {
    const angles = [from, (from + to) / 2, to];
    extendPath(
      context,
      angles.flatMap((angle) => [x + rx * Math.cos(angle), y + ry * Math.sin(angle)]),
      false,
    );
  }
}

/** @type {(context: any, x: number, y: number, w: number, h: number, radii?: any) => void} */
function addRectToPath(context, x, y, w, h, radii = 0) {
  const r = Math.max(0, Math.min(Number(radii) || 0, w / 2, h / 2));
  const xys = turnedCorners(context, +x + r, +y + r, w - 2 * r, h - 2 * r);
  beginOutline(boxOfRect(context, x, y, w, h), false, true, { xys, isClosed: true, width: 2 * r });
}

/**
 * What each call adds to the picture.
 * @type {Record<string, (context: any, ...args: any[]) => void>}
 */
const WATCHERS = {
  clearRect: (context, x, y, w, h) => clearIfCovered(context, boxOfRect(context, x, y, w, h)),
  fillRect(context, x, y, w, h) {
    const box = boxOfRect(context, x, y, w, h);
    // An opaque colour is written as #rrggbb. Any other may only dim the picture.
    if (box[0] <= 0 && context.globalAlpha === 1 && context.fillStyle[0] === "#")
      clearIfCovered(context, box);
    addRect(context, "box", x, y, w, h);
  },
  strokeRect: (context, x, y, w, h) => addRect(context, "box", x, y, w, h),
  drawImage(context, image, ...places) {
    const [x, y, w = image?.width, h = image?.height] =
      places.length > 4 ? places.slice(4) : places;
    const box = boxOfRect(context, x, y, w, h);
    const isScaled =
      drawn.get(image)?.length &&
      (image.width !== context.canvas.width || image.height !== context.canvas.height);
    const covers =
      (box[2] - box[0]) * (box[3] - box[1]) > 0.5 * context.canvas.width * context.canvas.height;
    if (isScaled && covers && Math.min(image.width, image.height) >= SMALLEST_FIELD)
      buffers.set(context.canvas, { image, box });
    addRect(context, "picture", x, y, w, h);
  },
  beginPath: () => void (outlines = []),
  moveTo: (context, x, y) =>
    beginOutline(boxAround(context, [x, y]), true, false, {
      xys: transformed(matrixOf(context), [+x, +y]),
    }),
  lineTo: (context, x, y) => extendPath(context, [+x, +y], false, true),
  closePath: () => void Object.assign(outlines.at(-1) ?? {}, { isClosed: true }),
  arcTo: (context, x, y) => extendPath(context, [x, y], false),
  quadraticCurveTo: (context, ...xys) => extendPath(context, xys, false),
  bezierCurveTo: (context, ...xys) => extendPath(context, xys, true),
  arc: (context, x, y, r, from, to) => addArc(context, x, y, r, r, from, to),
  ellipse: (context, x, y, rx, ry, _, from, to) => addArc(context, x, y, rx, ry, from, to),
  rect: addRectToPath,
  roundRect: addRectToPath,
  fill: (context, path) => addPathOrOwn(context, path, false),
  stroke: (context, path) => addPathOrOwn(context, path, true),
};

/**
 * The calls that made each `Path2D`. p5.js 2 draws with those.
 * @type {WeakMap<object, [string, any[]][]>}
 */
const pathCalls = new WeakMap();

/** @param {any} context @param {any} path @param {boolean} isStroke */
function addPathOrOwn(context, path, isStroke) {
  const own = outlines;
  if (path instanceof Path2D) {
    outlines = [];
    for (const [name, args] of pathCalls.get(path) ?? []) WATCHERS[name](context, ...args);
  }
  addPath(context, isStroke);
  outlines = own;
}

export function watchCanvases() {
  const prototype = CanvasRenderingContext2D.prototype;
  for (const name of new Set([...PAINTING, ...Object.keys(WATCHERS)])) {
    const [watch, paints] = [WATCHERS[name], PAINTING.includes(name)];
    replaceMethod(
      prototype,
      name,
      (real) =>
        function (...args) {
          if (paints && !drawn.has(this.canvas)) drawn.set(this.canvas, []);
          watch?.(this, ...args);
          if (!paints || isPainting || !this.canvas.isConnected) real.apply(this, args);
        },
    );
    replaceMethod(
      Path2D.prototype,
      name,
      (real) =>
        function (...args) {
          pathCalls.set(this, [...(pathCalls.get(this) ?? []), [name, args]]);
          real.apply(this, args);
        },
    );
  }
  for (const name of MOVING) {
    replaceMethod(
      prototype,
      name,
      (real) =>
        function (...args) {
          last.context = null;
          real.apply(this, args);
        },
    );
  }
  for (const side of ["width", "height"])
    watchSetter(HTMLCanvasElement.prototype, side, () => (last.context = null));
  for (const kind of [page.WebGLRenderingContext, page.WebGL2RenderingContext]) {
    for (const name of [
      "clear",
      "drawArrays",
      "drawElements",
      "drawArraysInstanced",
      "drawElementsInstanced",
    ]) {
      replaceMethod(
        kind?.prototype,
        name,
        (real) =>
          function (...args) {
            if (isPainting) real.apply(this, args);
          },
      );
    }
  }
}
