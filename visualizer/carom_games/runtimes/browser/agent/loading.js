// Hold the game's time still while something loads, so that it arrives in the same frame in each
// run.

import {
  RealPromise,
  nextTurn,
  page,
  realListen,
  realTimeout,
  replaceMethod,
  watchSetter,
} from "./channel.js";

const LONGEST_LOAD = 8000;

/** @type {Set<Promise<unknown>>} */
const loads = new Set();

export const isLoading = () => loads.size > 0;

/** The game hears of a load in the same turn as the agent does, or in the next. */
export async function whenLoaded() {
  await RealPromise.all(loads);
  await nextTurn();
}

/** @param {any} promise */
export function hold(promise) {
  const load = new RealPromise((resolve) => {
    RealPromise.resolve(promise).then(resolve, resolve);
    realTimeout(resolve, LONGEST_LOAD);
  });
  loads.add(load);
  load.then(() => loads.delete(load));
  return promise;
}

/** @param {EventTarget} target @param {string[]} types */
function holdUntil(target, ...types) {
  hold(
    new RealPromise((resolve) =>
      types.forEach((type) => realListen.call(target, type, resolve, { once: true })),
    ),
  );
}

export function watchLoads() {
  /** @type {[any, string[]][]} */
  const promising = [
    [page, ["fetch", "createImageBitmap"]],
    [Response.prototype, ["json", "text", "blob", "arrayBuffer", "bytes"]],
    [Blob.prototype, ["text", "arrayBuffer"]],
    [HTMLImageElement.prototype, ["decode"]],
    [BaseAudioContext.prototype, ["decodeAudioData"]],
    [FontFace.prototype, ["load"]],
    [document.fonts, ["load"]],
  ];
  for (const [owner, names] of promising) {
    for (const name of names) {
      replaceMethod(
        owner,
        name,
        (real) =>
          function (...args) {
            return hold(real.apply(this, args));
          },
      );
    }
  }
  replaceMethod(
    XMLHttpRequest.prototype,
    "send",
    (real) =>
      function (...args) {
        real.apply(this, args);
        if (this.readyState !== XMLHttpRequest.DONE) holdUntil(this, "loadend");
      },
  );
  // React draws in the turn after a message to itself.
  replaceMethod(
    MessagePort.prototype,
    "postMessage",
    (real) =>
      function (...args) {
        real.apply(this, args);
        hold(nextTurn());
      },
  );
  /** @type {WeakSet<object>} */
  const loaded = new WeakSet();
  watchSetter(HTMLImageElement.prototype, "src", (image, address) => {
    // Some games make a new image of the same address in every frame, and never wait for it.
    queueMicrotask(() => {
      const isAwaited = !image.complete || (image.onload && !loaded.has(image));
      if (address && isAwaited) holdUntil(image, "load", "error");
      loaded.add(image);
    });
  });
  watchSetter(HTMLScriptElement.prototype, "src", (script) =>
    queueMicrotask(() => script.isConnected && holdUntil(script, "load", "error")),
  );
}
