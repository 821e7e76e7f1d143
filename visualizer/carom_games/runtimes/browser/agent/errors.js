// Errors in the game's code. A browser goes on after one, so only some of them end the game.

import { isByHand, nextTurn, realListen, report, tellHost } from "./channel.js";
import { hasTimers } from "./clock.js";
import { isListening } from "./listeners.js";
import { leaveGame } from "./probes.js";
import { currentLine, placeOf, stack } from "./sites.js";
import { rewindToo } from "./snapshots.js";

const MOST_FRAMES_WITH_ERRORS = 60;

const errors = {
  first: "",
  inFrame: "",
  framesInARow: 0,
  isFatal: false,
  /** @type {Set<string>} */ told: new Set(),
};
rewindToo(errors);

/** @param {any} error @param {string} place */
function note(error, place) {
  const what = error instanceof Error ? `${error.name}: ${error.message}` : String(error);
  const text = place ? `${what}, at ${place}` : what;
  errors.inFrame ||= text;
  if (!errors.told.has(text)) report("CaughtError", { text });
  errors.told.add(text);
}

/** Call the game, as the browser would. @param {() => void} call */
export function runGame(call) {
  leaveGame();
  try {
    call();
  } catch (error) {
    reportError(error);
  }
  leaveGame();
}

/** The browser tells of an error in an `async` function only in a turn of its own. */
export async function hearOfErrors() {
  leaveGame();
  for (let turns = stack.thrownAt ? 3 : 0; turns; turns--) await nextTurn();
  stack.thrownAt = undefined;
}

/** Give the error that has ended the game in this frame, or at its start, if one has. */
export function findCrash(isAtStart = false) {
  const { inFrame } = errors;
  errors.framesInARow = inFrame ? errors.framesInARow + 1 : 0;
  errors.inFrame = "";
  const cannotGoOn = !hasTimers() && !(isAtStart && isListening() && !errors.isFatal);
  const goesNowhere = errors.framesInARow >= MOST_FRAMES_WITH_ERRORS && !isByHand;
  return cannotGoOn || goesNowhere ? inFrame : "";
}

/** @param {any} event */
function onError(event) {
  const { target, error, filename, lineno } = event;
  if (target instanceof HTMLScriptElement) {
    // The runtime knows why, and which line asked for it.
    tellHost({ unloaded: target.src });
    errors.inFrame ||= "a script could not be loaded";
    errors.isFatal ||= target.src.startsWith(location.origin) || !target.src;
  } else if (event instanceof ErrorEvent) {
    const isUnparsed = error instanceof SyntaxError && !/\n\s+at /.test(error.stack ?? "");
    const file = decodeURIComponent(
      new URL(filename || "?", location.href).pathname.split("/").pop() ?? "",
    );
    errors.isFatal ||= isUnparsed;
    note(
      error ?? event.message,
      (!isUnparsed && placeOf(currentLine())) || `${file || "index.html"}:${lineno}`,
    );
    leaveGame();
  }
}

export function watchErrors() {
  realListen.call(window, "error", onError, true);
  realListen.call(window, "unhandledrejection", (/** @type {any} */ { reason }) => {
    // A sound or a request that fails is no fault of the game's code.
    const isOfTheCode = reason instanceof Error && !(reason instanceof DOMException);
    if (isOfTheCode && !/fetch/i.test(reason.message))
      note(reason, placeOf(currentLine() ?? stack.thrownAt));
  });
}
