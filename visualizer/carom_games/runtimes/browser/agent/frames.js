// Run one frame of the game: the timers that are due, and then what it asked to have painted.

import { FRAME, clock, findPace, takeDueTimer } from "./clock.js";
import { runGame } from "./errors.js";
import { isLoading, whenLoaded } from "./loading.js";

/** No one can ask whether promises have work left. p5.js needs some dozens of turns to draw. */
const PROMISE_TURNS = 80;
const MOST_TIMERS = 2000;

/** Let the game's promises and its loads finish. */
export async function settle() {
  for (;;) {
    for (let turn = 0; turn < PROMISE_TURNS; turn++) await null;
    if (!isLoading()) return;
    await whenLoaded();
  }
}

async function paint() {
  clock.lastPaint = clock.now;
  for (const id of [...clock.paints.keys()]) {
    const call = clock.paints.get(id);
    clock.paints.delete(id);
    clock.paintDue = clock.now + FRAME;
    if (call) runGame(() => call(clock.now));
    await settle();
  }
}

/** @param {number | undefined} time When the frame began for a person who played it. */
export async function runFrame(time) {
  const [lead, wasPainting] = [findPace(), clock.paints.size > 0];
  const usual = wasPainting ? clock.paintDue : clock.now + FRAME;
  clock.now = Math.max(clock.now, lead ? Math.max(lead.due, time ?? 0) : (time ?? usual));
  clock.reads = 0;
  for (let count = 0, timer; count < MOST_TIMERS && (timer = takeDueTimer()); count++) {
    const { call, args } = timer;
    clock.isInTimer = true;
    runGame(() => call.apply(window, args));
    await settle();
    clock.isInTimer = false;
  }
  // `setTimeout(() => requestAnimationFrame(loop), 1000 / fps)` is one frame, and not two.
  if (lead && !lead.repeats && !wasPainting && clock.paints.size && !findPace())
    clock.now = clock.paintDue;
  if (clock.paints.size && (!lead || clock.paintDue <= clock.now + 1e-6)) await paint();
}
