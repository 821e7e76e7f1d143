// The one owner of what a reader has done to a figure, what is on show, and how Python stands.
//
//   stored    The stills answer everything, and Python is not needed.
//   loading   Something needs Python. The stills answer what they can meanwhile.
//   live      Python answers.
//   failed    Python did not load, or has stopped. The stills answer what they can.
//
// Each event goes into the journal, whatever the phase. Python opens the figure as it was written, and
// is given the whole journal in order. So a wait or a failure loses nothing.
/* global Progress, Talk, topOfSite */
/* exported Reading */
const FIRST = "reset";

const actOf = ([kind, act]) => (kind === "act" ? act : "");
const isMove = (event) => event?.[0] === "move";
const isGo = (event) => /^go \d+$/.test(actOf(event ?? []));
const mayEdit = (event) => ["move", "nudge", "key"].includes(event[0]) || actOf(event).startsWith("solver ");
const runsCode = (event) => ["run", "play"].includes(actOf(event));
// A step's stills are of it as it opens. After one of these, they would tell of the wrong thing.
const outdatesStills = (event) => /^(choose|show|run|play)\b/.test(actOf(event));

class Reading {
  id = String(Math.random());
  phase = "stored";
  journal = [];
  hasStill = true; // what is on show is a still
  isInStep = true; // and its place is the one that the journal leads to
  isWatching = false;
  timer = null; // for the next still of a playback
  isInGame = false;
  isHeld = false;
  lacksPython = false; // its failure was of the load
  talk = null; // with Python, while it loads or is live

  constructor(data, number, display) {
    Object.assign(this, { data, display, ...data.figures[number] });
    this.keepRecordOf(FIRST);
    this.enter("stored");
    // One "Try again" does for all the figures that share a Python.
    topOfSite().addEventListener("carom-loaded", () => this.phase === "failed" && this.lacksPython && this.connect());
  }

  get isLive() {
    return this.phase === "live" && !this.talk.runtime.error;
  }

  get canShowStills() {
    return this.hasStill && (this.phase === "failed" || !this.journal.some(outdatesStills));
  }

  // What the reader does

  // Something that only Python can answer. With no event, it only asks for Python.
  do(...events) {
    this.note(...events);
    if (this.phase !== "loading" && !this.isLive) this.connect();
    this.showWishes();
  }

  // The rest of a drag. It asks for nothing, since its press has.
  goOn(...events) {
    this.note(...events);
    this.showWishes();
  }

  // A hover, or steering in the game: of no use later.
  pass(event) {
    if (!this.isLive) return;
    this.talk.send(event, isMove(event) && this.lastHover);
    this.lastHover = isMove(event) && event;
  }

  // `act` is where the button on show leads. `step` says which way, in case the figure is by then elsewhere.
  go(act, step = null) {
    this.pause();
    this.goTo(act, step);
  }

  goTo(act, step) {
    // After a failure, the reader goes on from the still that they see.
    const isFromHere = !step || this.isInStep || this.phase === "failed";
    if (!(this.canShowStills && isFromHere && (act in this.stills || !act))) {
      this.isInStep = false;
      return this.do(step ?? ["act", act]);
    }
    if (!act) return;
    if (this.phase === "stored") this.journal = [["act", act]];
    else this.note((this.isInStep && step) || ["act", act]);
    this.showStill(act);
  }

  undo(act) {
    if (!this.isLive && !this.journal.some(mayEdit)) return;
    this.pause();
    this.isInStep = false; // it goes back to the frame of the change
    this.do(["act", act]);
  }

  editCode() {
    if (this.journal.some(runsCode)) this.note(["act", "edited"]);
  }

  reset() {
    this.pause();
    // In a lesson an answer, a hint and a task that was met all outlast it, so Python has to hear.
    if (this.data.lesson && this.phase !== "stored") {
      if (this.canShowStills) this.showStill(FIRST);
      return this.phase === "failed" && this.hasStill ? this.note(["act", FIRST]) : this.do(["act", FIRST]);
    }
    const wasLive = this.isLive;
    this.journal = [];
    this.showStill(FIRST);
    this.disconnect("stored");
    if (wasLive) this.connect();
  }

  hold(isHeld) {
    this.isHeld = isHeld;
    this.display.hold(isHeld);
  }

  note(...events) {
    for (const event of events) {
      // Of a drag's moves only the last matters, and so of the slider's frames.
      const last = this.journal.at(-1);
      const isNeedless = (isMove(event) && isMove(last)) || (isGo(event) && isGo(last) && !this.data.lesson);
      if (isNeedless) this.journal.pop();
      this.journal.push(event);
      this.talk?.send(event, isNeedless && last);
    }
  }

  // Playback: through the stills until Python is there, and then smoothly

  watch() {
    if (this.isWatching) return this.pause();
    this.isWatching = true;
    if (this.hasStill) this.watchStills();
    else this.do(["act", "watch"]);
    this.showWishes();
  }

  pause() {
    if (!this.isWatching) return;
    this.isWatching = false;
    this.stopStills();
    if (!this.hasStill) this.note(["act", "pause"], ...(this.talk?.isMoving ? [this.frameOnShow] : []));
    this.showWishes();
  }

  // The journal holds no time, so it is told where playback ended.
  get frameOnShow() {
    return ["act", `go ${this.display.control("frame").defaultValue}`];
  }

  watchStills() {
    const slider = this.display.control("frame");
    const [first, last, now] = [slider.min, slider.max, slider.defaultValue].map(Number);
    const start = now < last ? now + 1 : first;
    // The stills know nothing of an edit, which is what the reader wants to see played.
    const isOutdated = !this.canShowStills || (this.phase === "loading" && (!this.isInStep || this.journal.some(mayEdit)));
    const show = (frame) => {
      this.timer = null;
      if (!(`go ${frame}` in this.stills)) return frame > last || !this.talk ? this.pause() : undefined;
      this.goTo(`go ${frame}`);
      this.timer = setTimeout(show, 1000 / this.display.control("watch").dataset.rate, frame + 1);
    };
    if (isOutdated) return;
    for (let frame = start; frame <= last && !this.talk; frame++) if (!(`go ${frame}` in this.stills)) this.do();
    show(start);
  }

  stopStills() {
    clearTimeout(this.timer);
    this.timer = null;
  }

  // Python

  connect() {
    this.talk?.end();
    this.talk = new Talk(this, [...this.journal]);
    this.loading({ words: "Loading Python…", share: 0 });
    this.talk.begin();
  }

  loading(progress) {
    this.enter("loading", progress);
  }

  answered(answer) {
    if (this.hasStill && this.isWatching) this.note(["act", "watch"]);
    const hasEnded = this.isWatching && !answer.watching && !this.waitingActs.includes("watch");
    this.stopStills();
    Object.assign(this, { hasStill: false, isInGame: answer.game });
    this.display.show(answer.regions);
    this.display.showPointer(answer);
    if (hasEnded) {
      this.isWatching = false;
      this.journal.push(this.frameOnShow);
    }
    this.keepRecord(answer.record);
    this.phase === "live" ? this.showWishes() : this.enter("live");
    this.display.root.dispatchEvent(new Event("carom-drawn"));
  }

  failed(why, hadLoaded) {
    // The learner's code may be what stopped it. That is still in its box, to be run when they choose.
    if (hadLoaded) this.journal = this.journal.filter((event) => !runsCode(event));
    this.lacksPython = !hadLoaded;
    this.isWatching &&= this.timer !== null;
    this.disconnect("failed", `Python ${hadLoaded ? "stopped" : "could not load"}: ${why.replace(/[^.?]$/, "$&.")} What you did is kept.`);
  }

  disconnect(phase, why) {
    this.talk?.end();
    Object.assign(this, { talk: null, isInGame: false });
    this.display.showPointer({});
    this.enter(phase, undefined, why);
  }

  enter(phase, progress, why) {
    this.phase = phase;
    this.display.showPhase(phase, progress, why);
    this.display.showBusy(this.talk !== null);
    this.showWishes();
  }

  // What is on show

  showStill(act) {
    const regions = Object.entries(this.stills[act]).map(([name, number]) => [name, this.data.texts[number]]);
    this.hasStill = this.isInStep = true;
    this.display.show(Object.fromEntries(regions));
    this.keepRecordOf(act);
    this.showWishes();
  }

  get waitingActs() {
    const events = this.talk?.waiting ?? (this.hasStill ? this.journal : []);
    const acts = events.slice(events.findLastIndex((event) => actOf(event) === FIRST) + 1).map(actOf);
    // A frame that was asked for is past, once the reader has stepped on from it or a still shows it.
    const isAhead = isGo(events.at(-1)) && !(this.hasStill && this.isInStep);
    const undone = acts.lastIndexOf("undo");
    return acts.filter((act, place) => (act.startsWith("go ") ? isAhead : !(act.startsWith("solver ") && place < undone)));
  }

  showWishes() {
    const canUndo = this.phase !== "live" && this.journal.some(mayEdit);
    this.display.showWishes(this.waitingActs, { canUndo, isWatching: this.isWatching });
  }

  // A still that says "Done." counts, as Python's picture of it would.
  keepRecordOf(act) {
    this.keepRecord(JSON.parse(this.data.texts[this.stills[act].record] ?? "null"));
  }

  // Another step may have kept a result meanwhile, and a step's first result stays.
  keepRecord(record) {
    if (!record) return;
    const kept = Progress.of(Progress.lesson)?.record;
    const steps = [...document.querySelectorAll("[data-result-of]")].map((mark) => mark.dataset.resultOf);
    const results = Object.entries({ ...record.results, ...kept?.results }).filter(([step]) => steps.includes(step));
    Progress.keep(Progress.lesson, { record: { ...record, results: Object.fromEntries(results), read: Boolean(record.read || kept?.read) } });
  }
}
