// One run of the game: what happens at the end of each frame, and how Carom's requests are met.

import { finishAnimations } from "./animations.js";
import { endFrameOfCanvases } from "./canvas.js";
import { listEdits, resumeChanges, saveChanges } from "./changes.js";
import {
  RealPromise,
  flush,
  isByHand,
  job,
  lines,
  mute,
  nextLine,
  nextTurn,
  realAnimationFrame,
  realNow,
  realTimeout,
  report,
  tellHost,
} from "./channel.js";
import { FRAME, clock, findPace } from "./clock.js";
import { holdControls, placeButtons } from "./controls.js";
import { wantPicture } from "./drawing.js";
import { endFrameOfElements } from "./elements.js";
import { findCrash, hearOfErrors } from "./errors.js";
import { readView, replayEvent } from "./events.js";
import { runFrame, settle } from "./frames.js";
import { leavePage, wishes } from "./guard.js";
import { takePicture } from "./picture.js";
import { setTracer } from "./probes.js";
import { endFrameOfScopes, nextPeriod } from "./scopes.js";
import { Snapshot, rewindToo, snapshots } from "./snapshots.js";
import { Table } from "./tables.js";
import { played, record, takeInput, tape } from "./tape.js";
import { Tracer } from "./tracing.js";
import {
  hintErrors,
  lookAtVariables,
  readNumber,
  refreshScopes,
  writeNumber,
} from "./variables.js";

const PROGRESS_EVERY = 500;
const BUTTONS_EVERY = 12;
/** Frames that are run unasked, to reach the `await` that a rewind needs. */
const MOST_FRAMES_ON = 400;
const HANDED_OVER = "carom: the run so far";

/**
 * The request that is being met, and those after it in its line.
 * @type {{advance: any, requests: any[]}}
 */
const work = { advance: {}, requests: [] };
const last = { seconds: 0, controls: "{}" };
rewindToo(last);
let progressAt = 0;
/** By hand: the real time at the game's time 0. */
let realStart = 0;

class Ended extends Error {}

/** @param {string} reason @returns {never} */
function end(reason, detail = "") {
  const errors = Object.fromEntries(Object.entries(hintErrors).filter(([, error]) => error));
  mute(false);
  report("Ended", { reason, frames: tape.frame, detail, hint_errors: errors, ...takeInput() });
  flush();
  throw new Ended();
}

/** @param {boolean} isAtStart */
function endIfItMust(isAtStart) {
  const crash = findCrash(isAtStart);
  if (wishes.unsupported) end("unsupported", wishes.unsupported);
  if (crash) end("crash", crash);
}

/** Wait for the time at which the browser itself would run the next frame, and give that. */
async function waitForRealTime() {
  const lead = findPace();
  if (!lead) return (await new RealPromise(realAnimationFrame)) - realStart;
  const wait = lead.due - (realNow() - realStart);
  await (wait > 1 ? new RealPromise((resolve) => realTimeout(resolve, wait)) : nextTurn());
  const late = realNow() - realStart - lead.due;
  return late > lead.delay + FRAME ? lead.due + late : lead.due;
}

/** Give the game this frame's input, and say when the frame begins, if that is not as usual. */
async function giveInput() {
  if (isByHand) return (tape.recorded.time = Math.round((await waitForRealTime()) * 10) / 10);
  const { events = [], controls = work.advance.controls, time } = played();
  for (const event of events) {
    await replayEvent(event);
    await settle();
  }
  if (controls) {
    if (JSON.stringify(controls) !== last.controls) tape.recorded.controls = controls;
    last.controls = JSON.stringify(controls);
    holdControls(controls);
    await settle();
  }
  return time;
}

/** Do what was asked for the end of this frame. @param {number} frame @param {object} input */
function finishFrame(frame, input = {}) {
  const { writes, picture, reports_from: from = tape.frame } = work.advance;
  writes?.[frame]?.forEach(writeNumber);
  const taken = frame === picture && takePicture();
  if (taken) report("Picture", taken);
  if (frame >= from) report("Frame", { number: frame, edits: listEdits(), ...input });
}

async function playFrame() {
  const [{ tracing, picture, moves = [] }, { frame }, began] = [work.advance, tape, clock.now];
  wantPicture(picture === frame || picture === frame + 1);
  const tracer = tracing?.frames.includes(frame) ? new Tracer(tracing) : null;
  // A game that has asked for another page stands still, so that it can be rewound.
  if (!wishes.address || isByHand) {
    const time = await giveInput();
    nextPeriod();
    setTracer(tracer);
    await runFrame(time);
    await hearOfErrors();
    setTracer(null);
  }
  if (tracer) report("Trace", { frame, ...tracer.stop() });
  endIfItMust(false);
  last.seconds = Math.round((clock.now - began) * 1e3) / 1e6;
  finishAnimations();
  endFrameOfScopes();
  if (!endFrameOfCanvases()) endFrameOfElements(frame);
  lookAtVariables(frame);
  work.advance.moves = [];
  moves.forEach((/** @type {object} */ move) => record("moves", move));
  if (frame < (job.moves_until ?? Infinity)) (played().moves ?? moves).forEach(writeNumber);
  finishFrame(frame, takeInput());
  tape.frame++;
  if (realNow() > progressAt + PROGRESS_EVERY) {
    progressAt = realNow();
    report("Progress", { frames: tape.frame });
    flush();
    await nextTurn();
  }
}

/**
 * A person plays on after a reload, so the next page takes the run over. The autopilot starts a new
 * play.
 */
async function followAddress() {
  if (!wishes.address || snapshots.size) return;
  const { origin, pathname } = new URL(wishes.address);
  const isWatched = isByHand || job.has_real_time;
  if (origin !== location.origin || (pathname === location.pathname && !isWatched)) end("exit");
  const { now, random, epoch } = clock;
  const saved = {
    tape,
    work,
    lines,
    changes: saveChanges(),
    clock: { now, random, epoch, lastPaint: now },
  };
  sessionStorage.setItem(HANDED_OVER, JSON.stringify(saved));
  tellHost({ leaves: true });
  leavePage(wishes.address);
  throw new Ended();
}

/** Begin a `RunOn`, and number its frames as the run does. @param {any} request */
function asAdvance(request) {
  const [{ frame }, { frames = 1, writes = [], tracing, picture, seed, delay = 0 }] = [
    tape,
    request,
  ];
  const written = Array.from({ length: request.repeats_writes ? frames : 1 }, (_, n) => [
    frame - 1 + n,
    writes,
  ]);
  if (seed !== undefined) clock.random = seed | 0;
  if (delay) {
    clock.now += delay * 1000;
    clock.paintDue += delay * 1000;
  }
  return {
    controls: request.controls ?? {},
    bounds: request.bounds,
    writes: Object.fromEntries(written),
    tracing: tracing && {
      ...tracing,
      frames: tracing.frames.map((/** @type {number} */ n) => frame + n),
    },
    picture: picture === undefined ? undefined : frame + picture,
    reports_from: frames ? undefined : frame - 1,
    until: frame + frames - 1,
  };
}

/** Run until the request has been met. */
async function playOn() {
  const { until = Infinity, bounds = [] } = work.advance;
  const isInBounds = (/** @type {any} */ bound) =>
    bound.low <= readNumber(bound) && readNumber(bound) <= bound.high;
  while (tape.frame <= until) {
    await followAddress();
    await playFrame();
    if (isByHand) flush();
    if (!bounds.every(isInBounds)) break;
  }
}

/** Give the fields of the protocol's `Paused`. @param {Snapshot | undefined} snapshot */
async function rewind(snapshot) {
  mute(true);
  for (let frames = 0; frames < MOST_FRAMES_ON && snapshot?.isInReach === false; frames++) {
    work.advance = { reports_from: Infinity };
    await playFrame();
  }
  mute(false);
  if (!snapshot?.isInReach) {
    work.requests = [];
    return { refusal: "it has left the loop that waits with `await`", has_left_loop: true };
  }
  snapshot.rewind();
  refreshScopes();
  return {};
}

/** @param {any} request */
async function meet(request) {
  if (request.type === "Stop") end(request.reason ?? "done");
  if (request.type === "Rewind") return rewind(snapshots.get(request.number));
  if (request.type === "Snapshot") snapshots.set(request.number, new Snapshot());
  else {
    work.advance = request.type === "RunOn" ? asAdvance(request) : request;
    if (work.advance.controls) tape.plays = false;
    if (tape.frame) finishFrame(tape.frame - 1);
    await playOn();
  }
  return {};
}

/**
 * Take over from the page before this one, if there was one. It is called before any script runs.
 */
export function beginSession() {
  const saved = JSON.parse(sessionStorage.getItem(HANDED_OVER) ?? "null");
  sessionStorage.removeItem(HANDED_OVER);
  if (saved) {
    Object.assign(tape, saved.tape);
    Object.assign(work, saved.work);
    Object.assign(clock, saved.clock);
    lines.push(...saved.lines);
    resumeChanges(saved.changes);
  } else if (isByHand) {
    tape.recorded = { epoch: (clock.epoch = Math.round(performance.timeOrigin)), view: readView() };
  } else clock.epoch = played().epoch ?? clock.epoch;
  const seconds = Object.assign(new Table("clock", "", "clock"), { columns: ["dt"] });
  seconds.fetch = () => [[last.seconds]];
  if (job.mode === "auto") {
    const buttons = Object.assign(new Table("buttons", "", "buttons"), {
      columns: ["across", "down"],
    });
    buttons.fetch = () => (tape.frame % BUTTONS_EVERY ? buttons.rows : placeButtons());
  }
}

/** Run the game, once its page has loaded. */
export async function runSession() {
  try {
    await settle();
    await nextTurn();
    await hearOfErrors();
    endIfItMust(true);
    endFrameOfCanvases(); // what was drawn as the page loaded
    tellHost({ isReady: true });
    realStart = realNow() - clock.now;
    if (isByHand || tape.frame) {
      await playOn();
      report("Paused");
    }
    for (;;) {
      if (!work.requests.length) work.requests = (await nextLine()).reverse();
      report("Paused", await meet(work.requests.pop()));
    }
  } catch (error) {
    if (!(error instanceof Ended))
      tellHost({ failure: error instanceof Error ? error.stack : String(error) });
  }
}
