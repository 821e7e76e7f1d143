// The game's time, timers and random numbers. Time stands still, except as a frame begins.

import { job, page, replaceMethod } from "./channel.js";
import { rewindToo } from "./snapshots.js";

/** @typedef {{call: Function, args: any[], delay: number, due: number, repeats: boolean}} Timer */

/** Milliseconds, as all times here are. It is just over 1000 / 60, which games compare it with. */
export const FRAME = 16.667;
/** Browsers stretch a shorter delay that repeats. */
const SHORTEST_DELAY = 4;
/** A timer that is slower than this is a countdown, and no game loop. */
const SLOWEST_LOOP = 250;
const BUSY_READS = 1000;
const RealDate = Date;

export const clock = {
  now: 0,
  /** The date at time 0. */
  epoch: RealDate.UTC(2024, 0, 1, 12),
  random: job.seed | 0,
  reads: 0,
  lastId: 0,
  lastPaint: 0,
  paintDue: 0,
  isInTimer: false,
  /** @type {Map<number, Timer>} */
  timers: new Map(),
  /** @type {Map<number, Function>} */
  paints: new Map(),
};
rewindToo(clock);

/** Time passes for a game that waits in a loop. */
function readClock() {
  if (++clock.reads > BUSY_READS) clock.now += 0.1;
  return clock.now;
}

/** Mulberry32. */
function random() {
  let bits = (clock.random = (clock.random + 0x6d2b79f5) | 0);
  bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
  return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
}

/** @param {boolean} repeats */
const timerMaker =
  (repeats) =>
  (/** @type {any} */ call, wanted = 0, /** @type {any[]} */ ...args) => {
    const delay = Math.max(wanted | 0, repeats || clock.isInTimer ? SHORTEST_DELAY : 0);
    const own = typeof call === "function" ? call : () => page.eval(String(call));
    clock.timers.set(++clock.lastId, { call: own, args, delay, due: clock.now + delay, repeats });
    return clock.lastId;
  };

export const later = timerMaker(false);

/** @param {Function} call */
function requestPaint(call) {
  if (typeof call !== "function") throw new TypeError("requestAnimationFrame needs a function");
  if (!clock.paints.size) {
    const frames = Math.floor((clock.now - clock.lastPaint) / FRAME + 1e-6) + 1;
    clock.paintDue = clock.lastPaint + frames * FRAME;
  }
  clock.paints.set(++clock.lastId, call);
  return clock.lastId;
}

/** Find the timer that sets the pace: the quickest. Give null if the screen does, or nothing. */
export function findPace() {
  let [lead, quickest] = [
    /** @type {Timer | null} */ (null),
    clock.paints.size ? FRAME : SLOWEST_LOOP,
  ];
  for (const timer of clock.timers.values()) {
    if (timer.delay < quickest) [lead, quickest] = [timer, timer.delay];
  }
  return lead;
}

export const hasTimers = () => clock.timers.size + clock.paints.size > 0;

/** Take the timer that is due first, if one is. */
export function takeDueTimer() {
  let [found, due] = [0, clock.now + 1e-6];
  for (const [id, timer] of clock.timers) if (timer.due < due) [found, due] = [id, timer.due];
  const timer = clock.timers.get(found);
  // An interval that is late runs once, and does not catch up.
  if (timer?.repeats)
    timer.due += timer.delay * (Math.floor((clock.now - due) / timer.delay + 1e-6) + 1);
  else clock.timers.delete(found);
  return timer;
}

export function installClock() {
  const today = () => Math.floor(clock.epoch + readClock());
  const clearTimer = (/** @type {any} */ id) => void clock.timers.delete(Number(id));
  Object.assign(page, {
    setTimeout: later,
    setInterval: timerMaker(true),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
    requestAnimationFrame: requestPaint,
    webkitRequestAnimationFrame: requestPaint,
    cancelAnimationFrame: (/** @type {number} */ id) => void clock.paints.delete(id),
    Date: new Proxy(RealDate, {
      apply: () => new RealDate(today()).toString(),
      construct: (kind, args, target) =>
        Reflect.construct(kind, args.length ? args : [today()], target),
    }),
  });
  page.webkitCancelAnimationFrame = page.cancelAnimationFrame;
  RealDate.now = today;
  performance.now = readClock;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => clock.now });
  Math.random = random;
  replaceMethod(crypto, "getRandomValues", () => (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.set(bytes.map(() => random() * 256));
    return array;
  });
}
