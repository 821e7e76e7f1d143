// `$c`, which the game's scripts call. `probes/rewriting.py` puts the calls in.

import { realNow, receive, tellHost } from "./channel.js";
import { waitIn, watchPromise } from "./coroutines.js";
import { hold } from "./loading.js";
import { defineClass } from "./objects.js";
import { Scope, addGlobal, addTop, period, useOwner, useScope } from "./scopes.js";
import { assigned, currentLine, placeOf, sites, stack } from "./sites.js";

/** @typedef {import("./sites.js").Evaluator} Evaluator */
/** @typedef {import("./tracing.js").Tracer} Tracer */

const LAPS_BETWEEN_LOOKS = 100_000;
const STUCK_AFTER = 1000;

/** @type {Tracer | null} */
let tracer = null;
const loop = { laps: 0, period: -1, since: 0, depth: Infinity };

/** @param {Tracer | null} next */
export function setTracer(next) {
  tracer = next;
}

/**
 * Do the agent's own work in the middle of the game's. That may run the game's getters.
 * @param {(tracer: Tracer) => void} work
 */
function untraced(work) {
  const [own, { depth }] = [tracer, stack];
  tracer = null;
  try {
    if (own) work(own);
  } finally {
    [tracer, stack.depth] = [own, depth];
  }
}

/** Note that no code of the game's is running, whatever an error may have left. */
export function leaveGame() {
  untraced((own) => own.endCalls(0));
  stack.thrownAt = currentLine() ?? stack.thrownAt;
  stack.depth = 0;
}

/** Tell the runtime where a frame that takes very long is, while it still can be told. */
function noteLongLoop() {
  const now = realNow();
  loop.laps = 0;
  if (loop.period !== period.number) Object.assign(loop, { period: period.number, since: now });
  if (now - loop.since > STUCK_AFTER) {
    loop.since = now;
    tellHost({ stuck: placeOf(currentLine()) });
  }
}

export const probes = {
  receive,

  /** @param {any} facts @param {number} site @param {Evaluator} evaluate */
  load(facts, site, evaluate) {
    for (const [number, one] of Object.entries(facts.sites)) sites.set(Number(number), one);
    for (const [kind, names] of Object.entries(assigned)) {
      for (const name of facts[kind]) names.add(name);
    }
    addTop(new Scope(site, 0, evaluate));
    facts.globals.forEach(addGlobal);
  },

  /** @param {number} site @param {Scope | 0} parent @param {Evaluator} evaluate */
  scope: (site, parent, evaluate) => new Scope(site, parent, evaluate),

  /** @param {any} kind @param {number} site @param {Evaluator} evaluate */
  define: (kind, site, evaluate) => defineClass(kind, sites.get(site)?.fields ?? {}, evaluate),

  /** Begin a call, and give its depth. @param {Scope | 0} scope @param {() => any} [owner] */
  enter(scope, owner) {
    if (scope && scope.usedIn !== period.number) useScope(scope);
    if (owner && stack.depth === 0) useOwner(owner);
    if (tracer) untraced((own) => own.enter(stack.depth + 1));
    return ++stack.depth;
  },

  /** @param {number} depth @param {any} [value] */
  leave(depth, value) {
    if (tracer) untraced((own) => own.endCalls(depth - 1, value));
    stack.depth = depth - 1;
    return value;
  },

  /**
   * Begin a statement, and say whether `line` must be called.
   * @param {number} depth
   * @param {number} site
   */
  at(depth, site) {
    stack.sites[(stack.depth = depth)] = site;
    return tracer !== null;
  },

  /** Do as `at`, as a loop's body begins. @param {number} depth @param {number} site */
  lap(depth, site) {
    stack.sites[(stack.depth = depth)] = site;
    if (++loop.laps > LAPS_BETWEEN_LOOKS) noteLongLoop();
    return tracer !== null;
  },

  /** @param {Evaluator} evaluate */
  line(evaluate) {
    const [line, { depth }] = [currentLine(), stack];
    if (line?.line) untraced((own) => own.begin(line, depth, evaluate));
  },

  /** @param {any} awaited */
  resume(awaited) {
    stack.sites[(stack.depth = 1)] = 0;
    return awaited;
  },

  promise: watchPromise,
  hold,

  /** @param {number} depth @param {number} site @param {Evaluator} evaluate @param {any} awaited */
  wait(depth, site, evaluate, awaited) {
    probes.leave(depth);
    return waitIn(new Scope(site, 0, evaluate), awaited);
  },
};
