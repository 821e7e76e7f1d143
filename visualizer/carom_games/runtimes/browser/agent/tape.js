// All that reaches the game from outside, kept so that it can be given again.

import { job } from "./channel.js";
import { rewindToo } from "./snapshots.js";

/**
 * @typedef {object} Input One frame's. Stored runs hold these, so no key may change its meaning.
 * @property {number} [time] When it began, if a person played.
 * @property {number} [epoch] The date at time 0.
 * @property {number[]} [view] The window's width, height and pixel ratio.
 * @property {any[]} [events] A person's. See `events.js`.
 * @property {any} [controls] The autopilot's, if they have changed.
 * @property {any[]} [moves]
 * @property {any[]} [answers] To `confirm` and `prompt`.
 */

export const tape = {
  /** The number of the frame that is being made. */
  frame: 0,
  plays: job.mode === "replay",
  /** @type {Input} */
  recorded: {},
  /** This frame has something that a player may have typed, so it stays on their machine. */
  isPrivate: false,
  answered: 0,
};
rewindToo(tape);

/** Give what is to be played in this frame. @returns {Input} */
export function played() {
  return JSON.parse((tape.plays && job.tape[tape.frame]) || "{}");
}

/** @param {"events" | "moves" | "answers"} channel @param {any} value */
export function record(channel, value, isPrivate = false) {
  if (job.mode === "replay") return;
  (tape.recorded[channel] ??= []).push(value);
  tape.isPrivate ||= isPrivate;
}

/** Give the protocol's fields for what was recorded, and start afresh. */
export function takeInput() {
  const { recorded, isPrivate } = tape;
  Object.assign(tape, { recorded: {}, isPrivate: false, answered: 0 });
  const isWanted = job.mode !== "replay" && Object.keys(recorded).length > 0;
  return isWanted ? { input: recorded, is_private: isPrivate } : {};
}
