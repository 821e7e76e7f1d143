// List the game's lines as they run in one frame, with their values and the ball after each.

import { job } from "./channel.js";
import { sites } from "./sites.js";
import { Objects, tables } from "./tables.js";
import { brief, inspect, numbersIn, tryToRead } from "./values.js";
import { scopes } from "./variables.js";

/** @typedef {import("./sites.js").Evaluator} Evaluator */
/** @typedef {import("./sites.js").Line} Line */

const MOST_LINES = 30_000;
/** Of one line in one frame. Listing a loop over every particle would take seconds. */
const MOST_RUNS = 200;
const MOST_IDLE = 6;
const MOST_LOCALS = 30;
/** Any other text may have been typed. */
const WORDS_OF_THE_SOURCE = new Set(["", ...job.quoted_words]);

/** A line that has begun. It is one run, however many statements it has. */
class Running {
  /** @type {[Line, Evaluator][]} */
  statements = [];
  /** @type {Record<string, string>} */
  values = {};
  /** @type {Map<string, {code: string, evaluate: Evaluator, before: number[], was: string}>} */
  assigns = new Map();
  hasCalled = false;
  isListed = false;

  /** @param {Line} line @param {number} level Its function's `$f`. @param {number} depth */
  constructor(line, level, depth) {
    this.line = line;
    this.level = level;
    this.depth = depth;
  }
}

export class Tracer {
  /** @type {any[]} */
  #lines = [];
  /** @type {Running[]} */
  #stack = [];
  /** @type {Map<Line, number>} */
  #runs = new Map();
  /** @type {Map<Line, number>} */
  #idle = new Map();
  /** By depth and line, the latest run of each line. @type {Map<string, Running>} */
  #latest = new Map();
  /** @type {Map<number, object>} */
  #scopes = new Map();
  #lastRows = new Map();
  /** @type {Record<string, string[]>} */
  #rowNames = {};
  #wanted;

  /** @param {any} wanted The protocol's `Tracing`. */
  constructor(wanted) {
    this.#wanted = wanted;
    this.#changed("ball");
    this.#changed("block");
    for (const key of wanted.block_tables) {
      const table = tables.get(key);
      const names = table instanceof Objects ? table.nameRows(scopes) : [];
      if (names.some(Boolean)) this.#rowNames[key] = names;
    }
  }

  /** Give the fields of the protocol's `Trace`. */
  stop() {
    this.endCalls(0);
    this.#noteLibrary();
    for (const [place, scope] of this.#scopes)
      if (this.#lines[place]) this.#lines[place].scope = scope;
    return { lines: this.#lines, row_names: this.#rowNames };
  }

  /** One of the game's functions is called. @param {number} level */
  enter(level) {
    this.endCalls(level - 1);
    const caller = this.#stack.at(-1);
    if (!caller) this.#noteLibrary();
    if (caller && !caller.hasCalled) {
      this.#note(caller, false);
      caller.hasCalled = true;
    }
  }

  /** List what has happened to the ball while none of the game's code ran. */
  #noteLibrary() {
    const ballRows = this.#changed("ball");
    const place = { file: "", number: 0, function: "", depth: 0 };
    const values = { values: {}, false_names: [], others: {}, assigned: {} };
    const effects = { is_resumed: false, has_returned: false, changes_blocks: false };
    if (Object.keys(ballRows).length)
      this.#lines.push({ ...place, ...values, ...effects, ball_rows: ballRows });
  }

  /**
   * End the lines of every call that is deeper than this.
   * @param {number} level
   * @param {any} [returned]
   */
  endCalls(level, returned) {
    for (let last; (last = this.#stack.at(-1)) && last.level > level;) {
      this.#stack.pop();
      this.#note(last, true, last.level === level + 1 ? returned : undefined);
    }
  }

  /** A statement begins. @param {Line} line @param {number} level @param {Evaluator} evaluate */
  begin(line, level, evaluate) {
    this.endCalls(level);
    let running = this.#stack.at(-1);
    const isSameLine = running?.level === level && running.line.line === line.line;
    if (!running || !isSameLine || running.statements.some(([earlier]) => earlier === line)) {
      this.endCalls(level - 1);
      running = new Running(line, level, this.#stack.length);
      const runs = (this.#runs.get(line) ?? 0) + 1;
      this.#runs.set(line, runs);
      // A line that has run very often to no effect is listed only if it leads to another.
      if (runs <= MOST_RUNS && this.#lines.length < MOST_LINES) this.#listWayTo(running);
      this.#stack.push(running);
      this.#latest.set(`${running.depth} ${line.file} ${line.line}`, running);
    } else if (!running.isListed && line.assigns.length && running.line.kind === "test") {
      this.#listWayTo(running); // as in `if (hit) dy = -dy`
    }
    running.statements.push([line, evaluate]);
    if (running.isListed) this.#read(running, line, evaluate);
  }

  /**
   * List the callers and the guards that were left out, and then mark this line.
   * @param {Running} last
   */
  #listWayTo(last) {
    for (const running of [...this.#stack.filter((one) => !one.isListed && one !== last), last]) {
      for (const guard of this.#guardsOf(running)) if (!guard.isListed) this.#listLate(guard, true);
      if (running === last) this.#mark(last);
      else this.#listLate(running, false);
    }
  }

  /** @param {Running} running @param {boolean} hasEnded */
  #listLate(running, hasEnded) {
    this.#mark(running);
    this.#note(running, hasEnded);
  }

  /** @param {Running} running */
  #mark(running) {
    running.isListed = true;
    for (const [line, evaluate] of running.statements) this.#read(running, line, evaluate);
  }

  /** @param {Running} running */
  #guardsOf({ depth, line }) {
    return line.guards.flatMap(
      (number) => this.#latest.get(`${depth} ${line.file} ${number}`) ?? [],
    );
  }

  /** @param {any} value */
  #brief(value) {
    return brief(value, (text) => this.#wanted.in_full || WORDS_OF_THE_SOURCE.has(text));
  }

  /** @param {Running} running @param {Line} line @param {Evaluator} evaluate */
  #read(running, line, evaluate) {
    for (const [text, code] of line.reads)
      running.values[text] ||= this.#brief(tryToRead(evaluate, code));
    for (const [text, code] of line.assigns) {
      const value = tryToRead(evaluate, code);
      const { before = numbersIn(value), was = this.#brief(value) } =
        running.assigns.get(text) ?? {};
      running.assigns.set(text, { code, evaluate, before, was });
    }
    const place = this.#lines.length;
    const tests = this.#wanted.inspects?.[place];
    if (tests && !running.hasCalled && (!this.#scopes.has(place) || line.kind === "loop")) {
      const guards = this.#guardsOf(running).map((guard) => guard.line);
      this.#scopes.set(place, inspect(line, guards, evaluate, tests));
    }
  }

  /**
   * A line that calls the game's own code is noted before the call, and after it.
   * @param {Running} running @param {boolean} hasEnded @param {any} [returned]
   */
  #note(running, hasEnded, returned) {
    if (!running.isListed) return;
    const { line } = running;
    const values = { ...running.values };
    /** @type {Record<string, {before: number[], after: number[], names_in_callers?: string[]}>} */
    const assigned = {};
    for (const [text, { code, evaluate, before, was }] of hasEnded ? running.assigns : []) {
      const value = tryToRead(evaluate, code);
      const isPart = /[.[]/.test(text) && before.length === 1;
      const [old, now] = [values[text] || (isPart ? was : ""), this.#brief(value)];
      values[text] = old && old !== now && line.kind !== "loop" ? `${old} -> ${now}` : now;
      assigned[text] = { before, after: numbersIn(value) };
    }
    if (returned !== undefined) values.returns = this.#brief(returned);
    const ballRows = this.#changed("ball");
    if (Object.keys(ballRows).length) {
      this.#runs.set(line, 0);
      for (const text in assigned)
        assigned[text].names_in_callers = this.#namesInCallers(text, running);
    }
    const shown = Object.entries(values).filter(([, text]) => text);
    const mayBreak = hasEnded && running.statements.some(([own]) => own.changesObjects);
    this.#lines.push({
      file: line.file,
      number: line.line,
      function: line.function,
      depth: running.depth,
      is_resumed: hasEnded && running.hasCalled,
      values: Object.fromEntries(shown),
      false_names: shown.filter(([, text]) => text === "false").map(([name]) => name),
      others: this.#wanted.in_full ? this.#locals(running, values) : {},
      assigned,
      has_returned: returned !== undefined,
      ball_rows: ballRows,
      changes_blocks: mayBreak && this.#breaksBlocks(line),
    });
  }

  /** @param {Running} running @param {object} shown */
  #locals({ statements: [[line, evaluate]] }, shown) {
    const { locals, visible } = sites.get(line.names);
    /** @type {string[]} */
    const names = locals.filter(
      (/** @type {string} */ name) => name in visible && !(name in shown),
    );
    const pairs = names.map((name) => [name, this.#brief(tryToRead(evaluate, visible[name]))]);
    return Object.fromEntries(pairs.filter(([, text]) => text).slice(0, MOST_LOCALS));
  }

  /**
   * Write a variable as each caller would: `this.dy` is `ball.dy` to `ball.bounce()`.
   * @param {string} name @param {Running} running
   */
  #namesInCallers(name, running) {
    /** @type {(of: Running, text: string) => any} */
    const valueOf = ({ statements: [[line, evaluate]] }, text) =>
      tryToRead(
        evaluate,
        new Map(line.reads).get(text) ?? sites.get(line.names).visible[text] ?? text,
      );
    const names = [];
    for (const caller of this.#stack.slice(0, running.depth).reverse()) {
      const [root] = name.split(/[.[]/);
      const holder = valueOf(running, root);
      // Equal numbers are not one variable, so only a number's own name can stand for it.
      const texts = typeof holder === "object" ? caller.line.reads.map(([text]) => text) : [];
      const same = [...texts, root].find((text) => valueOf(caller, text) === holder);
      if (same === undefined || holder === undefined || name.includes("#")) break;
      [name, running] = [same + name.slice(root.length), caller];
      names.push(name);
    }
    return names;
  }

  /**
   * A line in a loop over the bricks would have them all read again for each one.
   * @param {Line} line
   */
  #breaksBlocks(line) {
    const idle = this.#idle.get(line) ?? 0;
    const breaks = idle < MOST_IDLE && Object.keys(this.#changed("block")).length > 0;
    this.#idle.set(line, breaks ? 0 : idle + 1);
    return breaks;
  }

  /** @param {"ball" | "block"} role */
  #changed(role) {
    /** @type {Record<string, import("./tables.js").Row[]>} */
    const changed = {};
    for (const key of this.#wanted[`${role}_tables`]) {
      const table = tables.get(key);
      table?.update(scopes);
      if (table && this.#lastRows.get(role + key) !== table.rows) {
        this.#lastRows.set(role + key, (changed[key] = table.rows));
      }
    }
    return changed;
  }
}
