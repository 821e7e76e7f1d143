// Keeps what Python says of a learner's progress, and shows it beside each step and lesson.
/* global Kept */
const Progress = {
  lesson: document.querySelector("[data-lesson]")?.dataset.lesson,

  of(lesson) {
    return Kept.parsed(Kept.RECORD + lesson);
  },

  keep(lesson, { record }) {
    const text = JSON.stringify({ record });
    if (text === Kept.get(Kept.RECORD + lesson)) return;
    Kept.set(Kept.RECORD + lesson, text);
    this.show();
  },

  show() {
    const results = new Map(Object.entries(this.of(this.lesson)?.record?.results ?? {}));
    for (const mark of document.querySelectorAll("[data-result-of]")) {
      mark.className = results.get(mark.dataset.resultOf) ?? "";
      mark.textContent = mark.className || (mark.dataset.else ?? "");
    }
    for (const mark of document.querySelectorAll("[data-words-of]")) {
      const { tasks, results } = this.of(mark.dataset.wordsOf)?.record ?? {};
      const done = Object.values(results ?? {});
      const shown = done.filter((result) => result === "shown").length;
      if (!done.length) continue;
      mark.textContent = `${done.length - shown} of ${tasks} solved${shown ? `, ${shown} shown` : ""}`;
      mark.className = done.length >= tasks ? "solved" : "";
    }
  },
};

// The first tap of a double tap may move the page. What then lies under the second must not count.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".costly button, .choice, dialog button")) event.stopPropagation();
}, true);

for (const kind of ["storage", "pageshow"]) addEventListener(kind, () => Progress.show());
Progress.show();
