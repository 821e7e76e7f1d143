// What a game draws on a canvas, as a table for each line that draws.

import { job } from "./channel.js";
import { field, setField } from "./field.js";
import { SHAPE_COLUMNS, rowOfPolygon } from "./polygons.js";
import { placeOf } from "./sites.js";
import { savers } from "./snapshots.js";
import { Table, finite, isSameRow, tables } from "./tables.js";

/** @typedef {import("./tables.js").Row} Row */
/** @typedef {import("./sites.js").Line} Line */
/** @typedef {import("./polygons.js").Polygon} Polygon */
/** @typedef {{table: Table | null, box: number[], scale: number}} Shape */

const MOST_TABLES = 200;
const MOST_SHAPES = 5000;
export const SMALLEST_FIELD = 100;
const FEW_LAYERS = 5;
/** What this frame has drawn, by canvas. @type {Map<any, Shape[]>} */
export const drawn = new Map();
/** And its lines and polygons. @type {Map<any, {table: Table, polygon: Polygon}[]>} */
const drawnPolygons = new Map();
/**
 * By canvas: each table's rows, in the last frame that drew on it.
 * @type {Map<any, Map<Table, Row[]>>}
 */
let shown = new Map();
/** @type {Map<Line | undefined, Map<Line | undefined, Record<string, Table | null>>>} */
const tablesByLine = new Map();
/**
 * By canvas: another that the game draws on, and where that is shown.
 * @type {WeakMap<object, {image: any, box: number[]}>}
 */
export const buffers = new WeakMap();
let tableCount = 0;

savers.push(() => {
  const saved = new Map(shown);
  return () => {
    shown = new Map(saved);
    drawn.clear();
    drawnPolygons.clear();
  };
});

/**
 * Its key has the text of the line and of its caller, which an edit elsewhere keeps.
 * @param {string} holds
 * @param {(Line | undefined)[]} lines
 */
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
  table.columns = SHAPE_COLUMNS.slice(0, holds === "shape" ? undefined : 4);
  table.fetch = () => [...shown.values()].flatMap((rows) => rows.get(table) ?? []);
  return table;
}

/** A frame may draw the whole picture twice. @param {any} context @param {number[]} box */
export function clearIfCovered({ canvas }, box) {
  const covers = box[0] <= 0 && box[1] <= 0 && box[2] >= canvas.width && box[3] >= canvas.height;
  if (!covers) return;
  drawn.set(canvas, []);
  drawnPolygons.delete(canvas);
}

/**
 * @param {any} canvas @param {string} holds @param {(Line | undefined)[]} lines
 * @param {number[]} box @param {number} scale It is negative if y is up.
 */
export function addDrawn(canvas, holds, lines, box, scale) {
  const [table, shapes] = [tableFor(holds, lines), drawn.get(canvas) ?? []];
  if (shapes.length < MOST_SHAPES) shapes.push({ table, box, scale });
}

/** @param {any} canvas @param {(Line | undefined)[]} lines @param {Polygon[]} polygons */
export function addPolygons(canvas, lines, polygons) {
  const [table, known] = [
    polygons.length && tableFor("shape", lines),
    drawnPolygons.get(canvas) ?? [],
  ];
  if (!table || known.length >= MOST_SHAPES) return;
  known.push(...polygons.map((polygon) => ({ table, polygon })));
  drawnPolygons.set(canvas, known);
}

/** Find the largest canvas in the page, if one is large enough to play in. */
function findMainCanvas() {
  let [main, largest] = [/** @type {HTMLCanvasElement | null} */ (null), 0];
  for (const canvas of document.getElementsByTagName("canvas")) {
    const area = canvas.width * canvas.height * (shown.has(canvas) || drawn.has(canvas) ? 1 : 0.01);
    if (Math.min(canvas.width, canvas.height) >= SMALLEST_FIELD && area > largest)
      [main, largest] = [canvas, area];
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
    const [main, [left, top, right, bottom]] = [
      buffer?.image ?? visible,
      buffer?.box ?? [0, 0, visible.width, visible.height],
    ];
    field.part = [left, top, right - left, bottom - top].map(
      (n, at) => n / (at % 2 ? visible.height : visible.width),
    );
    const isKnown = field.element === visible && field.isReported && !buffer;
    const old = isKnown ? (main.width / field.rect[2]) * (field.isYUp ? -1 : 1) : 1;
    const scale = usualScale(drawn.get(main) ?? []) || old;
    const size = Math.abs(scale);
    setField(
      visible,
      [0, 0, Number(tidy(main.width / size)), Number(tidy(main.height / size))],
      scale < 0,
    );
    for (const [canvas, shapes] of drawn) {
      shown.delete(canvas);
      if (canvas.width !== main.width || canvas.height !== main.height) continue;
      /** @type {Map<Table, Row[]>} */
      const byTable = new Map();
      for (const { table, box } of shapes) {
        if (!table) continue;
        const y = scale < 0 ? main.height - box[3] : box[1];
        const row = [box[0], y, box[2] - box[0], box[3] - box[1]].map((n) => tidy(n / size));
        const rows = byTable.get(table) ?? [];
        // A shape may be drawn again, for its outline.
        if (!isSameRow(row, rows.at(-1))) rows.push(row);
        byTable.set(table, rows);
      }
      for (const { table, polygon } of drawnPolygons.get(canvas) ?? []) {
        const xys = polygon.xys.map((n, at) => (at % 2 && scale < 0 ? main.height - n : n) / size);
        const [row, rows] = [
          rowOfPolygon({ xys, width: polygon.width / size }),
          byTable.get(table) ?? [],
        ];
        // A polygon may be filled and then stroked.
        const isAgain = rows
          .at(-1)
          ?.every((n, at) => n === row[at] || SHAPE_COLUMNS[at] === "width");
        if (!isAgain) rows.push(row);
        byTable.set(table, rows);
      }
      shown.set(canvas, byTable);
    }
  }
  drawn.clear();
  drawnPolygons.clear();
  return Boolean(visible);
}
