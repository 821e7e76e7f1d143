// The box in which a learner types their code. Behind the textarea lies an unseen copy of its lines,
// which wraps in the same places. That copy carries the numbers and the mark, and gives the height.
/* global Kept */
const INDENT = "    ";
// Python refuses these. A phone types a long dash for two hyphens.
const PLAIN = { "“": '"', "”": '"', "„": '"', "«": '"', "»": '"', "‘": "'", "’": "'", "‚": "'", "—": "--", "–": "-", "−": "-", "…": "...", "\xa0": " ", "\t": INDENT };
const MOST_RESETS_KEPT = 10;

class CodeBox {
  future = [];

  constructor(root) {
    const [box, step, sheet] = [root.querySelector("textarea"), root.closest(".carom"), root.querySelector(".sheet")];
    Object.assign(this, { root, box, step, key: root.dataset.exercise, copy: root.querySelector(".copy") });
    this.past = this.beforeResets;
    this.follow();
    box.addEventListener("keydown", (event) => this.press(event));
    box.addEventListener("input", (event) => this.typed(event));
    box.addEventListener("compositionend", () => this.typed({ inputType: "insertCompositionText" }));
    box.addEventListener("beforeinput", (event) => {
      const tool = { historyUndo: "undo", historyRedo: "redo" }[event.inputType];
      if (tool) event.preventDefault(), this[tool]();
    });
    for (const button of root.querySelectorAll("[data-tool]")) {
      button.addEventListener("mousedown", (event) => event.preventDefault()); // the keyboard stays open
      button.addEventListener("click", () => this[button.dataset.tool]());
    }
    step.addEventListener("click", ({ target }) => {
      const act = target.closest("[data-act]")?.dataset.act;
      if (act === "reset") this.reset();
      if (act === "run") this.codeThatRan = box.value;
    }, true);
    for (const kind of ["storage", "pageshow"]) addEventListener(kind, () => this.follow());
    new MutationObserver(() => this.mark()).observe(step.querySelector(".feedback"), { childList: true, subtree: true, attributes: true });
    new ResizeObserver(() => (sheet.parentNode.style.height = `${sheet.getBoundingClientRect().height}px`)).observe(sheet);
  }

  get beforeResets() {
    return Kept.parsed(Kept.BEFORE_RESET + this.key) ?? [];
  }

  // Takes up the code that is kept, which another tab may have changed.
  follow() {
    const text = Kept.get(Kept.CODE + this.key) ?? this.box.defaultValue;
    if (text === this.text) return;
    this.box.value = this.text = this.settled = text;
    this.show();
  }

  // Typing

  press(event) {
    const { key, shiftKey, isComposing } = event;
    const command = (event.ctrlKey || event.metaKey) && !event.altKey && key.toLowerCase();
    const leaves = this.lastKey === "Escape";
    if (key !== "Shift") this.lastKey = key;
    if (isComposing) return;
    if (command === "enter") this.step.querySelector('[data-act="run"]').click();
    else if (command === "z" || command === "y") shiftKey || command === "y" ? this.redo() : this.undo();
    else if (key === "Tab" && !leaves && !command) shiftKey ? this.unindent() : this.indent();
    else return;
    event.preventDefault();
  }

  // It goes by what has changed, since a phone's keyboard does not say which key was pressed.
  typed({ inputType, isComposing }) {
    const { box } = this;
    if (!isComposing) {
      const end = box.selectionEnd;
      let start = 0;
      while (start < end && box.value[start] === this.settled[start]) start++;
      const added = box.value.slice(start, end);
      const plain = added.replace(/./gs, (letter) => PLAIN[letter] ?? letter);
      const lineBefore = (place) => box.value.slice(0, place).split("\n").pop();
      if (plain !== added) {
        box.setRangeText(plain, start, end, "end");
      } else if (inputType === "insertLineBreak" || (added === "\n" && inputType === "insertText")) {
        const line = lineBefore(end - 1);
        box.setRangeText(line.match(/^ */)[0] + (/:\s*$/.test(line) ? INDENT : ""), end, end, "end");
      } else if (inputType === "deleteContentBackward" && this.settled === `${box.value.slice(0, end)} ${box.value.slice(end)}`) {
        if (/^( {4})* {3}$/.test(lineBefore(end))) box.setRangeText("", end - 3, end, "end");
      }
      this.settled = box.value;
    }
    // Undo takes back a line's typing at a time.
    const line = box.value.slice(0, box.selectionEnd).split("\n").length;
    this.changed(/Text$|^deleteContent/.test(inputType) ? `${inputType[0]} ${line}` : null);
  }

  indent() {
    this.shiftLines((line) => INDENT + line);
  }

  unindent() {
    this.shiftLines((line) => line.replace(/^ {1,4}/, ""));
  }

  shiftLines(change) {
    const { value, selectionStart: from, selectionEnd: to } = this.box;
    const start = value.slice(0, from).lastIndexOf("\n") + 1;
    const end = `${value}\n`.indexOf("\n", to > from ? to - 1 : to);
    const lines = value.slice(start, end).split("\n").map(change).join("\n");
    const caret = Math.max(start, from + lines.length - (end - start));
    this.box.setRangeText(lines, start, end, "select");
    if (from === to) this.box.setSelectionRange(caret, caret);
    this.box.focus({ preventScroll: true });
    this.settled = this.box.value;
    this.changed();
  }

  // Going back

  reset() {
    if (this.text === this.box.defaultValue) return;
    const texts = [...this.beforeResets.filter((text) => text !== this.text), this.text];
    Kept.set(Kept.BEFORE_RESET + this.key, JSON.stringify(texts.slice(-MOST_RESETS_KEPT)));
    this.box.value = this.settled = this.box.defaultValue;
    this.changed();
    this.root.classList.add("was-reset");
    this.root.querySelector(".paper").scrollIntoView({ block: "nearest" });
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  travel(from, to) {
    while (from.at(-1) === this.text) from.pop();
    if (!from.length) return this.show();
    const [left, text] = [this.text, from.pop()];
    let same = 0; // letters at the end, so that the caret lands after the change
    while (same < text.length && text.at(-1 - same) === left.at(-1 - same)) same++;
    to.push(left);
    this.box.value = this.settled = text;
    this.box.setSelectionRange(text.length - same, text.length - same);
    this.run = null;
    this.keep();
  }

  // Changes that follow each other in one `run` are undone together.
  changed(run = null) {
    if (this.box.value === this.text) return;
    if (!run || run !== this.run) this.past.push(this.text);
    Object.assign(this, { run, future: [] });
    this.keep();
  }

  keep() {
    this.text = this.box.value;
    Kept.set(Kept.CODE + this.key, this.text === this.box.defaultValue ? null : this.text);
    this.show();
  }

  // Output

  show() {
    this.copy.replaceChildren(...this.text.split("\n").map((line) => Object.assign(document.createElement("div"), { textContent: line })));
    this.root.classList.remove("was-reset");
    this.root.querySelector('[data-tool="undo"]').ariaDisabled = this.past.length ? null : "true";
    this.root.querySelector('[data-tool="redo"]').ariaDisabled = this.future.length ? null : "true";
    this.mark();
    if (this.codeThatRan !== undefined && this.codeThatRan !== this.text) {
      this.codeThatRan = undefined;
      this.box.dispatchEvent(new Event("carom-edited", { bubbles: true }));
    }
  }

  mark() {
    const failed = this.codeThatRan === this.text && this.step.querySelector("[data-failed-line]")?.dataset.failedLine;
    for (const [place, line] of [...this.copy.children].entries()) line.classList.toggle("failed", String(place + 1) === failed);
    this.box.ariaInvalid = failed ? "true" : null;
  }
}

document.querySelectorAll(".code-box").forEach((root) => new CodeBox(root));
