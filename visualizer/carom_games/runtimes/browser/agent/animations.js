// A transition takes real time, of which an unattended run has none. So it is finished at once.

import { isByHand, job } from "./channel.js";
import { later } from "./clock.js";
import { sendEvent } from "./events.js";
import { catchUpWithPage, versions } from "./mutations.js";
import { tape } from "./tape.js";

/** Milliseconds. A quicker timer would be taken for the game's loop. */
const SHORTEST_WAIT = 50;

let finishedAt = -1;

/** The game hears of each end when that is due; or from the tape, if a person played. */
export function finishAnimations() {
  catchUpWithPage();
  if (isByHand || finishedAt === versions.looks) return;
  finishedAt = versions.looks;
  for (const animation of document.getAnimations()) {
    const { effect, playState, transitionProperty, animationName } = /** @type {any} */ (animation);
    const { endTime } = effect.getComputedTiming();
    if (playState !== "running") continue;
    if (endTime === Infinity) animation.cancel();
    else animation.finish();
    const type = transitionProperty ? "transitionend" : animationName && "animationend";
    if (type && endTime < Infinity && !(tape.plays && job.has_real_time)) {
      const fields = { type, propertyName: transitionProperty, animationName };
      later(() => sendEvent(effect.target, fields), Math.max(endTime, SHORTEST_WAIT));
    }
  }
}
