// Saves a learner's progress and code as a file, loads one, and clears them for the next learner.
// The file, and the rules for adding one to the work that is here, are those of lessons/progress.py.
/* global Kept, Progress */
const KIND = "carom-progress";
const LARGEST_FILE = 5e6;

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const isTable = (value) => value instanceof Object && !Array.isArray(value);

// "Work" is a name, a Map of records by lesson, and a Map of code by exercise.
function workHere() {
  const records = Kept.under(Kept.RECORD).map((lesson) => [lesson, Progress.of(lesson)?.record]);
  const code = Kept.under(Kept.CODE).map((key) => [key, Kept.get(Kept.CODE + key)]);
  return {
    name: Kept.get(Kept.NAME) ?? "",
    lessons: new Map(records.filter(([, record]) => isRecord(record))),
    code: new Map(code.filter(([key, text]) => text.trim() && !key.endsWith(`:${text}`))),
  };
}

function isRecord(record) {
  const { title, tasks, results = {}, read = false } = record ?? {};
  if (!(typeof title === "string" && typeof read === "boolean" && isTable(results))) return false;
  const done = Object.values(results);
  return Number.isInteger(tasks) && done.length <= tasks && tasks <= 10_000 && done.every((one) => ["solved", "shown"].includes(one));
}

function inWords({ name, lessons, code }) {
  const steps = [...lessons.values()].reduce((sum, { results = {} }) => sum + Object.keys(results).length, 0);
  return `${counted(steps, "step")} done${code.size ? `, and code for ${counted(code.size, "exercise")}` : ""}${name && ` (${name})`}`;
}

async function workIn(file) {
  if (file.size > LARGEST_FILE) throw new Error("it is past the limit of 5 MB for a progress file");
  const reader = new FileReader(); // unlike file.text(), it also reads UTF-16
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsText(file));
  if (reader.error) throw reader.error;
  if (!reader.result.includes(KIND)) throw new Error("this is not a file that “Save my progress” wrote");
  let data;
  try {
    data = JSON.parse(reader.result);
  } catch (error) {
    throw new Error(`it is damaged, or is not a progress file (${error.message})`, { cause: error });
  }
  const { kind, format = 1, name = "", lessons = {}, code = {} } = data;
  if (kind !== KIND) throw new Error("this is not a file that “Save my progress” wrote");
  if (format !== 1) throw new Error(`it is format ${JSON.stringify(format)}, and this page reads format 1`);
  const isSound = {
    name: typeof name === "string",
    lessons: isTable(lessons) && Object.values(lessons).every(isRecord),
    code: isTable(code) && Object.values(code).every((text) => typeof text === "string"),
  };
  for (const key in isSound) if (!isSound[key]) throw new Error(`this progress file is damaged, at “${key}”`);
  return { name, lessons: new Map(Object.entries(lessons)), code: new Map(Object.entries(code)) };
}

function holdsAll(work, other) {
  const hasResults = ([lesson, { results = {} }]) =>
    Object.entries(results).every(([step, result]) => work.lessons.get(lesson)?.results?.[step] === result);
  const hasCode = ([key, text]) => work.code.get(key)?.trimEnd() === text.trimEnd();
  return ["", work.name].includes(other.name) && [...other.lessons].every(hasResults) && [...other.code].every(hasCode);
}

// Where the two differ, `work` stays.
function joined(work, other) {
  const lessons = new Map(other.lessons);
  for (const [lesson, record] of work.lessons) {
    const results = { ...lessons.get(lesson)?.results, ...record.results };
    const tasks = Math.max(record.tasks, Object.keys(results).length);
    lessons.set(lesson, { title: record.title, tasks, results, read: record.read || lessons.get(lesson)?.read });
  }
  return { name: work.name || other.name, lessons, code: new Map([...other.code, ...work.code]) };
}

function clearWork() {
  for (const prefix of [Kept.RECORD, Kept.CODE, Kept.BEFORE_RESET, Kept.NAME]) {
    for (const key of Kept.under(prefix)) Kept.set(prefix + key, null);
  }
}

function keepWork({ name, lessons, code }, words) {
  Kept.set(Kept.NAME, name);
  for (const [lesson, record] of lessons) Progress.keep(lesson, { record });
  for (const [key, text] of code) Kept.set(Kept.CODE + key, text);
  Kept.reloadAll(words + (Kept.refused.size ? " This browser will not keep it, so save it before you leave this page." : ""));
}

class ProgressForm {
  constructor(form) {
    Object.assign(this, { form, said: form.querySelector(".said"), dialog: form.querySelector("dialog") });
    form.learner.value = Kept.get(Kept.NAME) ?? "";
    form.addEventListener("submit", (event) => (event.preventDefault(), this.save()));
    form.load.addEventListener("click", () => form.file.click());
    form.file.addEventListener("change", () => this.load(form.file.files[0]));
    form.clear.addEventListener("click", () => this.clear());
    if (Kept.wordsAfterReload) {
      form.closest("details")?.setAttribute("open", "");
      this.say(Kept.wordsAfterReload, "pass afloat"); // a reload may land anywhere on the page
      addEventListener("click", () => this.said.classList.remove("afloat"), { once: true });
    }
  }

  save() {
    Kept.set(Kept.NAME, this.form.learner.value.trim());
    const work = workHere();
    const data = { kind: KIND, format: 1, name: work.name, lessons: Object.fromEntries(work.lessons), code: Object.fromEntries(work.code) };
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([JSON.stringify(data, null, 1)], { type: "application/json" }));
    link.download = `${[...(work.name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []), "progress"].join("-")}.json`;
    link.click();
    this.say(`Look for ${link.download} in your downloads. It has ${inWords(work)}.`);
  }

  async load(file) {
    let theirs;
    try {
      theirs = await workIn(file);
    } catch (error) {
      return this.say(`${file.name}: ${error.message}. Nothing was changed.`, "fail");
    } finally {
      this.form.file.value = ""; // so that the same file can be chosen again
    }
    const loaded = `Loaded ${file.name}: ${inWords(theirs)}.`;
    const keepBoth = () => {
      const both = joined(workHere(), theirs);
      keepWork(both, holdsAll(both, theirs) ? loaded : `${loaded} Where the two differed, the work that was here stayed.`);
    };
    if (holdsAll(theirs, workHere())) return keepBoth();
    const words = [
      `In this browser: ${inWords(workHere())}.`,
      `In the file: ${inWords(theirs)}.`,
      "If you keep both, the work here stays where the two differ. If you use only the file, the work here is deleted.",
    ];
    this.ask("There is other work here", words, {
      "Keep both": keepBoth,
      "Use only the file": () => (clearWork(), keepWork(theirs, loaded)),
    });
  }

  clear() {
    const words = [
      `In this browser: ${inWords(workHere())}.`,
      "This deletes the name, the progress and the code, for every lesson on this site. To keep them, cancel and save them first.",
    ];
    this.ask("Clear for the next student?", words, {
      "Clear it all": () => (clearWork(), Kept.reloadAll("Cleared. The next student can begin.")),
    });
  }

  ask(title, paragraphs, answers) {
    const made = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);
    const row = made("div", "", { className: "row" });
    for (const [label, then] of Object.entries({ ...answers, Cancel: null })) {
      const onclick = () => (this.dialog.close(), then?.());
      row.append(made("button", label, { type: "button", autofocus: !then, onclick }));
    }
    this.say("");
    this.dialog.replaceChildren(made("h3", title), ...paragraphs.map((words) => made("p", words)), row);
    this.dialog.ariaLabel = title;
    this.dialog.showModal();
  }

  say(words, role = "pass") {
    Object.assign(this.said, { textContent: words, className: `said ${role}` });
    if (words) this.said.scrollIntoView({ block: "nearest" });
  }
}

document.querySelectorAll(".hand-in").forEach((form) => new ProgressForm(form));
