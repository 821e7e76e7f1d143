// What a game draws on a canvas, as a table for each line that draws.

import { isByHand, job, page, replaceMethod, watchSetter } from "./channel.js";
import { field, setField } from "./field.js";
import { currentLine, placeOf } from "./sites.js";
import { savers } from "./snapshots.js";
import { Table, finite, isSameRow, tables } from "./tables.js";

/** @typedef {import("./tables.js").Row} Row */
/** @typedef {import("./sites.js").Line} Line */
/** @typedef {{box: number[], isRound: boolean, isWhole: boolean, lines: (Line | undefined)[]}} Outline In the canvas's pixels. */
/** @typedef {{table: Table, box: number[], scale: number}} Shape */

const MOST_TABLES = 200;
const MOST_SHAPES = 5000;
const SMALLEST_FIELD = 100;
const FEW_LAYERS = 5;
/** Pixels. A drawn line as thick as this may be a paddle or a wall. */
const THICK = 4;
const PAINTING = ["clearRect", "fillRect", "strokeRect", "fill", "stroke", "drawImage", "fillText", "strokeText"];
const MOVING = ["setTransform", "resetTransform", "transform", "translate", "scale", "rotate", "restore", "reset"];

/** What this frame has drawn, by canvas. @type {Map<any, Shape[]>} */
const drawn = new Map();
/** By canvas: each table's rows, in the last frame that drew on it. @type {Map<any, Map<Table, Row[]>>} */
let shown = new Map();
/** @type {Map<Line | undefined, Map<Line | undefined, Record<string, Table | null>>>} */
const tablesByLine = new Map();
/** By canvas: another that the game draws on, and where that is shown. @type {WeakMap<object, {image: any, box: number[]}>} */
const buffers = new WeakMap();
/** The transform of the context that was used last. Asking for it is slow. */
const last = { /** @type {any} */ context: null, matrix: new DOMMatrix() };
/** @type {Outline[]} */
let outlines = [];
let isPainting = true;
let tableCount = 0;

/** Nobody looks at an unattended game, unless it reads its own pixels. @param {boolean} isWanted */
export function wantPicture(isWanted) {
  isPainting = isWanted || isByHand || job.reads_pixels;
}

savers.push(() => {
  const saved = new Map(shown);
  return () => {
    shown = new Map(saved);
    drawn.clear();
  };
});

const linesNow = () => [currentLine(), currentLine(1)];

/** @param {number[]} box @param {boolean} isRound @param {boolean} isWhole */
function beginOutline(box, isRound, isWhole) {
  outlines.push({ box, isRound, isWhole, lines: linesNow() });
}

/** @param {any} context */
function matrixOf(context) {
  if (last.context !== context) Object.assign(last, { context, matrix: context.getTransform() });
  return last.matrix;
}

/** Give the box around some points, as [left, top, right, bottom]. @param {any} context @param {number[]} xys */
function boxAround(context, xys, box = [Infinity, Infinity, -Infinity, -Infinity]) {
  const { a, b, c, d, e, f } = matrixOf(context);
  for (let n = 0; n < xys.length; n += 2) {
    const [x, y] = [a * xys[n] + c * xys[n + 1] + e, b * xys[n] + d * xys[n + 1] + f];
    box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)];
  }
  return box;
}

/** @type {(context: any, x: number, y: number, w: number, h: number) => number[]} */
const boxOfRect = (context, x, y, w, h) => boxAround(context, [+x, +y, +x + +w, +y, +x, +y + +h, +x + +w, +y + +h]);

/** A turned ball is no larger. @type {(context: any, x: number, y: number, rx: number, ry: number) => number[]} */
function boxOfDisc(context, x, y, rx, ry) {
  const [[cx, cy], { a, b, c, d }] = [boxAround(context, [x, y]), matrixOf(context)];
  const [across, down] = [Math.hypot(a * rx, c * ry), Math.hypot(b * rx, d * ry)];
  return [cx - across, cy - down, cx + across, cy + down];
}

/** Its key has the text of the line and of its caller, which an edit elsewhere keeps. @param {string} holds @param {(Line | undefined)[]} lines */
function tableFor(holds, [line, caller]) {
  const byCaller = tablesByLine.get(line) ?? new Map();
  const own = byCaller.get(caller) ?? {};
  if (!(holds in own)) {
    tablesByLine.set(line, byCaller.set(caller, own));
    const key = `drawn:${holds} ${line?.text} < ${caller?.text ?? ""}`;
    const isWanted = line && (job.tables?.includes(key) ?? tableCount < MOST_TABLES);
    own[holds] = tables.get(key) ?? (isWanted ? makeTable(key, holds, line) : null);
  }
  return own[holds];
}

/** @param {string} key @param {string} holds @param {Line} line */
function makeTable(key, holds, line) {
  const table = new Table(key, placeOf(line), "drawn", { holds, words: line.text });
  tableCount++;
  table.columns = [".x", ".y", ".w", ".h"];
  table.fetch = () => [...shown.values()].flatMap((rows) => rows.get(table) ?? []);
  return table;
}

/** A frame may draw the whole picture twice. @param {any} context @param {number[]} box */
function clearIfCovered({ canvas }, box) {
  const covers = box[0] <= 0 && box[1] <= 0 && box[2] >= canvas.width && box[3] >= canvas.height;
  if (covers) drawn.set(canvas, []);
}

/** @param {any} context @param {string} holds @param {number[]} box */
function addShape(context, holds, box, lines = linesNow()) {
  const [table, shapes] = [tableFor(holds, lines), drawn.get(context.canvas) ?? []];
  const { a, b, d } = matrixOf(context);
  const scale = Math.hypot(a, b) * (d < 0 && a > 0 && !b ? -1 : 1);
  if (table && shapes.length < MOST_SHAPES && context.globalAlpha > 0) shapes.push({ table, box, scale });
}

/** @param {any} context @param {number[]} xys @param {boolean} isCurved */
function extendPath(context, xys, isCurved) {
  if (outlines.at(-1)?.isWhole !== false) beginOutline(boxAround(context, []), true, false);
  const outline = outlines[outlines.length - 1];
  outline.box = boxAround(context, xys, outline.box);
  outline.isRound &&= isCurved;
}

/** @param {any} context @param {boolean} isStroke */
function addPath(context, isStroke) {
  for (const { box, isRound, lines } of outlines) {
    const [width, height] = [box[2] - box[0], box[3] - box[1]];
    const half = (context.lineWidth * Math.hypot(last.matrix.a, last.matrix.b)) / 2;
    if (width > 0 && height > 0) addShape(context, isRound ? "round" : "box", box, lines);
    else if (isStroke && context.lineWidth >= THICK && width + height > 0) {
      const [x, y] = width ? [0, half] : [half, 0];
      addShape(context, "box", [box[0] - x, box[1] - y, box[2] + x, box[3] + y], lines);
    }
  }
}

/** @type {(context: any, x: number, y: number, rx: number, ry: number, from: number, to: number) => void} */
function addArc(context, x, y, rx, ry, from, to) {
  if (Math.abs(to - from) > 6.2) {
    beginOutline(boxOfDisc(context, +x, +y, rx, ry), true, true);
  } else {
    const angles = [from, (from + to) / 2, to];
    extendPath(context, angles.flatMap((angle) => [x + rx * Math.cos(angle), y + ry * Math.sin(angle)]), false);
  }
}

/** @type {(context: any, x: number, y: number, w: number, h: number) => void} */
const addRectToPath = (context, x, y, w, h) =>
  beginOutline(boxOfRect(context, x, y, w, h), false, true);

/** What each call adds to the picture. @type {Record<string, (context: any, ...args: any[]) => void>} */
const WATCHERS = {
  clearRect: (context, x, y, w, h) => clearIfCovered(context, boxOfRect(context, x, y, w, h)),
  fillRect(context, x, y, w, h) {
    const box = boxOfRect(context, x, y, w, h);
    // An opaque colour is written as #rrggbb. Any other may only dim the picture.
    if (box[0] <= 0 && context.globalAlpha === 1 && context.fillStyle[0] === "#") clearIfCovered(context, box);
    addShape(context, "box", box);
  },
  strokeRect: (context, x, y, w, h) => addShape(context, "box", boxOfRect(context, x, y, w, h)),
  drawImage(context, image, ...places) {
    const [x, y, w = image?.width, h = image?.height] = places.length > 4 ? places.slice(4) : places;
    const box = boxOfRect(context, x, y, w, h);
    const isScaled = drawn.get(image)?.length && (image.width !== context.canvas.width || image.height !== context.canvas.height);
    const covers = (box[2] - box[0]) * (box[3] - box[1]) > 0.5 * context.canvas.width * context.canvas.height;
    if (isScaled && covers && Math.min(image.width, image.height) >= SMALLEST_FIELD) buffers.set(context.canvas, { image, box });
    addShape(context, "picture", box);
  },
  beginPath: () => void (outlines = []),
  moveTo: (context, x, y) => beginOutline(boxAround(context, [x, y]), true, false),
  lineTo: (context, x, y) => extendPath(context, [x, y], false),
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

/** The calls that made each `Path2D`. p5.js 2 draws with those. @type {WeakMap<object, [string, any[]][]>} */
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
    replaceMethod(prototype, name, (real) =>
      function (...args) {
        if (paints && !drawn.has(this.canvas)) drawn.set(this.canvas, []);
        watch?.(this, ...args);
        if (!paints || isPainting || !this.canvas.isConnected) real.apply(this, args);
      },
    );
    replaceMethod(Path2D.prototype, name, (real) =>
      function (...args) {
        pathCalls.set(this, [...(pathCalls.get(this) ?? []), [name, args]]);
        real.apply(this, args);
      },
    );
  }
  for (const name of MOVING) {
    replaceMethod(prototype, name, (real) =>
      function (...args) {
        last.context = null;
        real.apply(this, args);
      },
    );
  }
  for (const side of ["width", "height"]) watchSetter(HTMLCanvasElement.prototype, side, () => (last.context = null));
  for (const kind of [page.WebGLRenderingContext, page.WebGL2RenderingContext]) {
    for (const name of ["clear", "drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
      replaceMethod(kind?.prototype, name, (real) => function (...args) { if (isPainting) real.apply(this, args); });
    }
  }
}

/** Find the largest canvas in the page, if one is large enough to play in. */
function findMainCanvas() {
  let [main, largest] = [/** @type {HTMLCanvasElement | null} */ (null), 0];
  for (const canvas of document.getElementsByTagName("canvas")) {
    const area = canvas.width * canvas.height * (shown.has(canvas) || drawn.has(canvas) ? 1 : 0.01);
    if (Math.min(canvas.width, canvas.height) >= SMALLEST_FIELD && area > largest) [main, largest] = [canvas, area];
  }
  return main;
}

/** The game's own units are those in which most shapes are drawn. @param {Shape[]} shapes */
function usualScale(shapes) {
  const counts = new Map();
  for (const { scale } of shapes) counts.set(scale, (counts.get(scale) ?? 0) + 1);
  return [...counts].reduce((a, b) => (b[1] > a[1] ? b : a), [0, 0])[0];
}

/** @param {number} number */
const tidy = (number) => finite(Math.round(number * 1e6) / 1e6);

/** Put what the frame drew into the tables. False if the game has no canvas. */
export function endFrameOfCanvases() {
  const visible = findMainCanvas();
  if (visible) {
    const isBuffered = !((drawn.get(visible)?.length ?? 0) > FEW_LAYERS);
    const buffer = isBuffered ? buffers.get(visible) : undefined;
    const [main, [left, top, right, bottom]] = [buffer?.image ?? visible, buffer?.box ?? [0, 0, visible.width, visible.height]];
    field.part = [left, top, right - left, bottom - top].map((n, at) => n / (at % 2 ? visible.height : visible.width));
    const isKnown = field.element === visible && field.isReported && !buffer;
    const old = isKnown ? (main.width / field.rect[2]) * (field.isYUp ? -1 : 1) : 1;
    const scale = usualScale(drawn.get(main) ?? []) || old;
    const size = Math.abs(scale);
    setField(visible, [0, 0, Number(tidy(main.width / size)), Number(tidy(main.height / size))], scale < 0);
    for (const [canvas, shapes] of drawn) {
      shown.delete(canvas);
      if (canvas.width !== main.width || canvas.height !== main.height) continue;
      /** @type {Map<Table, Row[]>} */
      const byTable = new Map();
      for (const { table, box } of shapes) {
        const y = scale < 0 ? main.height - box[3] : box[1];
        const row = [box[0], y, box[2] - box[0], box[3] - box[1]].map((n) => tidy(n / size));
        const rows = byTable.get(table) ?? [];
        // A shape may be drawn again, for its outline.
        if (!isSameRow(row, rows.at(-1))) rows.push(row);
        byTable.set(table, rows);
      }
      shown.set(canvas, byTable);
    }
  }
  drawn.clear();
  return Boolean(visible);
}

/** Give the fields of the protocol's `Picture`, if the game has a canvas. */
export function takePicture() {
  const { element } = field;
  if (!(element instanceof HTMLCanvasElement)) return null;
  const [left, top, width, height] = field.part.map((share, n) => Math.round(share * (n % 2 ? element.height : element.width)));
  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!context) return null;
  for (const colour of ["white", ...[document.body, element].map((one) => getComputedStyle(one).backgroundColor)]) {
    context.fillStyle = colour;
    context.fillRect(0, 0, width, height);
  }
  context.drawImage(element, -left, -top);
  try {
    const pixels = context.getImageData(0, 0, width, height).data.filter((_, n) => n % 4 < 3);
    let text = "";
    for (let n = 0; n < pixels.length; n += 8192) text += String.fromCharCode(...pixels.subarray(n, n + 8192));
    return { width, height, rgb: btoa(text) };
  } catch {
    return null; // it holds a picture from another site
  }
}
