// Keeps what Python says of a learner's progress, and their code, in this browser.
const PREFIX = "carom-progress:";

// Where storage is refused, it lasts as long as the page.
const unsaved = {};
function stored(key, value) {
  if (value !== undefined) unsaved[key] = value;
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key) ?? unsaved[key];
  } catch {
    return unsaved[key];
  }
}

const Progress = {
  lesson: document.querySelector("[data-lesson]")?.dataset.lesson,

  of(lesson) {
    try {
      return JSON.parse(stored(PREFIX + lesson));
    } catch {
      return null;
    }
  },

  keep(lesson, progress) {
    const text = JSON.stringify(progress);
    if (text === stored(PREFIX + lesson)) return;
    stored(PREFIX + lesson, text);
    this.show();
  },

  show() {
    const results = new Map(Object.entries(this.of(this.lesson)?.record?.results ?? {}));
    for (const mark of document.querySelectorAll("[data-result-of]")) {
      mark.className = results.get(mark.dataset.resultOf) ?? "";
      mark.textContent = mark.className || (mark.dataset.else ?? "");
    }
    for (const mark of document.querySelectorAll("[data-words-of]")) {
      const kept = this.of(mark.dataset.wordsOf);
      if (kept) Object.assign(mark, { textContent: kept.words, className: kept.finished ? "solved" : "" });
    }
  },

  save(name) {
    let keys = Object.keys(unsaved);
    try {
      keys = [...keys, ...Object.keys(localStorage)];
    } catch {
      // The browser allows this page no storage.
    }
    const begun = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    const lessons = Object.fromEntries(begun.map((lesson) => [lesson, this.of(lesson)?.record]));
    const text = JSON.stringify({ kind: "carom-progress", format: 1, name, lessons }, null, 1);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = `${[...(name.match(/[\p{L}\p{N}]+/gu) ?? []), "progress"].join("-")}.json`;
    link.click();
  },
};

addEventListener("pageshow", () => Progress.show());
addEventListener("storage", () => Progress.show());
Progress.show();

for (const form of document.querySelectorAll(".hand-in")) {
  form.learner.value = stored("carom-name") ?? "";
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    Progress.save(stored("carom-name", form.learner.value.trim()));
  });
}
