// The job, the messages to and from Carom, and the browser's own timers.

/** @type {any} */
export const page = window;

/** The protocol's `Job`, with the fields that `tab.py` adds. @type {any} */
export const job = page.$caromJob;
export const isByHand = job.mode === "hand";

export const realNow = performance.now.bind(performance);
export const realTimeout = window.setTimeout.bind(window);
export const realAnimationFrame = window.requestAnimationFrame.bind(window);
export const realListen = EventTarget.prototype.addEventListener;
export const RealPromise = Promise;

const { stringify, parse } = JSON;
const MOST_UNSENT = 120;
const turns = new MessageChannel();
const postTurn = turns.port2.postMessage.bind(turns.port2);
/** @type {(() => void)[]} */
const waitingForTurn = [];
/** @type {object[]} */
let unsent = [];
/** @type {any[][]} */
export const lines = [];
let onLine = () => {};
let isMuted = false;

turns.port1.onmessage = () => waitingForTurn.shift()?.();

/** Let the browser do its own work. Unlike a timer, this is never delayed. */
export function nextTurn() {
  return new RealPromise((resolve) => {
    waitingForTurn.push(() => resolve(null));
    postTurn(null);
  });
}

/** Queue a report. @param {string} type @param {object} fields */
export function report(type, fields = {}) {
  if (!isMuted && unsent.push({ type, ...fields }) >= MOST_UNSENT) flush();
}

/** Drop the reports of frames that Carom did not ask for. @param {boolean} isOn */
export function mute(isOn) {
  isMuted = isOn;
}

export function flush() {
  if (unsent.length) page.$caromSend(stringify(unsent));
  unsent = [];
}

/** Send a note that is for the runtime, and no part of the protocol. @param {object} fields */
export function tellHost(fields) {
  flush();
  page.$caromSend(stringify(fields));
}

/** Take a line of requests from Carom. @param {string} line */
export function receive(line) {
  lines.push(parse(line));
  onLine();
}

export async function nextLine() {
  if (!lines.length) {
    flush();
    await new RealPromise((resolve) => (onLine = () => resolve(null)));
  }
  return lines.shift() ?? [];
}

/**
 * Replace a method. `make` is given the real one.
 * @param {any} owner @param {string} name
 * @param {(real: Function) => (this: any, ...args: any[]) => any} make
 */
export function replaceMethod(owner, name, make) {
  if (typeof owner?.[name] === "function") owner[name] = make(owner[name]);
}

/**
 * Call a function before each assignment to a property of the browser's.
 * @param {object} owner @param {string} name @param {(target: any, value: any) => void} call
 */
export function watchSetter(owner, name, call) {
  const real = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, {
    ...real,
    set(value) {
      call(this, value);
      real?.set?.call(this, value);
    },
  });
}
