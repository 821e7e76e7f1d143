"""Lessons as web pages: one as an article, or several as a site."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from carom import CaromError
from carom.files import backups, disk
from carom.wording import counted
from carom_visualizer.lessons.lesson import Lesson
from carom_visualizer.lessons.progress import code_key
from carom_visualizer.lessons.prose import Paragraph, Words
from carom_visualizer.lessons.reading import numbered_title
from carom_visualizer.page import bundle
from carom_visualizer.page.document import document, figure_data, picture_html, region, runtime_url
from carom_visualizer.page.figure_page import MOST_BYTES
from carom_visualizer.page.markup import escaped, prose_html
from carom_visualizer.page.session import Session
from carom_visualizer.page.spec import LessonPlace, Spec
from carom_visualizer.page.stills import FIRST, Still, Stills
from carom_visualizer.play.setup import levels

_STILL_BYTES = 220_000
"""At most, compressed, for all the steps of a lesson together."""
_PACKED_SHARE = 0.7
"""Of the room that is left in a page. Base64 takes a quarter, and a little is spare."""
_FIRST_PASS = 0.1
"""The share of the work that each step's first picture takes."""
_FRAMES_EACH_WAY = 15
_HAND_IN = """<form class="hand-in" autocomplete="off">
<p>Your progress and your code are kept in this browser only. Save them as a file to hand in, or to
load in another browser.</p>
<div class="row"><label>Your name <input name="learner" maxlength="80" required></label>
<button>Save my progress</button></div>
<div class="row"><button type="button" name="load">Load my progress…</button>
<button type="button" name="clear">Clear for the next student…</button></div>
<p class="said" role="status"></p><input type="file" name="file" hidden><dialog></dialog></form>"""
_CODE_TOOLS = """<div class="tools"><div class="row">
<button type="button" data-tool="unindent">Unindent</button>
<button type="button" data-tool="indent">Indent</button>
<button type="button" data-tool="undo">Undo</button>
<button type="button" data-tool="redo">Redo</button>
<button type="button" data-act="reset" title="Put the picture and the code back">Reset</button>
</div>
<p class="after-reset" role="status">This is the starter code again. Undo brings yours back.</p>
</div>"""


def write_article(
    lesson: Lesson, path: Path, runtime: str | None, warn: backups.Warn, links: str = ""
) -> Iterator[float]:
    """Yields the fraction that is done. `links` is HTML, for its top and its foot."""
    url, steps = runtime_url(runtime), [_opened(lesson, n) for n in range(len(lesson.steps))]
    for number, (_, stills) in enumerate(steps):
        yield from ((number + done) / len(steps) * _FIRST_PASS for done in stills.drawing(0))
    left = MOST_BYTES - len(_article(lesson, steps, url, links).encode())
    room = min(_STILL_BYTES, int(left * _PACKED_SHARE))
    for number, (_, stills) in enumerate(steps):
        for done in stills.drawing(room // len(steps)):
            yield _FIRST_PASS + (1 - _FIRST_PASS) * (number + done) / len(steps)
    _write(path, _article(lesson, steps, url, links), warn)


def _opened(lesson: Lesson, number: int) -> tuple[Spec, Stills]:
    exercise = lesson.steps[number].exercise
    played = [level.to_dict() for level in levels()] if exercise and exercise.plays else []
    spec = Spec(lesson=LessonPlace(None, lesson.name, lesson.key, number, played))
    session = Session(spec, lesson=lesson)
    frame = session.bench.frame
    return spec, Stills(session, (frame - _FRAMES_EACH_WAY, frame + _FRAMES_EACH_WAY))


def _article(lesson: Lesson, steps: Sequence[tuple[Spec, Stills]], url: str, links: str) -> str:
    texts: dict[str, int] = {}
    figures = [figure_data(spec, stills.by_act, texts) for spec, stills in steps]
    sections = [_step(lesson, n, stills.by_act[FIRST]) for n, (_, stills) in enumerate(steps)]
    title = numbered_title(lesson) if links else lesson.title
    body = (
        f'<main data-lesson="{escaped(lesson.key)}">{links}<h1>{escaped(title)}</h1>\n'
        + "\n".join(sections)
        + f"{_ending(lesson, is_post=not links)}{links}</main>"
    )
    data = {"figures": figures, "texts": list(texts), "runtime": url, "lesson": lesson.data}
    code = [bundle.own_code(), bundle.lesson_code()]
    return document(lesson.title, body, "lesson", None, data | bundle.measures(lesson.data), code)


def write_site(
    lessons: Sequence[Lesson], folder: Path, runtime: str | None, warn: backups.Warn
) -> Iterator[float]:
    """An index, and a page for each lesson. Yields the fraction that is done."""
    keys = [lesson.key for lesson in lessons]
    for lesson in (one for one in lessons if keys.count(one.key) > 1):
        raise CaromError(
            f"two lessons have the title {lesson.title!r}, under which progress is kept"
        )
    files = [f"{n}-{_slug(lesson.name)}.html" for n, lesson in enumerate(lessons, start=1)]
    for place, lesson in enumerate(lessons):
        near = [("index.html", "All lessons")]
        near += [(files[place - 1], "‹ Previous lesson")] if place else []
        near += [(file, "Next lesson ›") for file in files[place + 1 : place + 2]]
        links = (
            "<nav>" + "".join(f'<a href="{file}">{words}</a>' for file, words in near) + "</nav>"
        )
        for done in write_article(lesson, folder / files[place], runtime, warn, links):
            yield (place + done) / len(lessons)
    _write(folder / "index.html", _index(lessons, files), warn)


def _slug(name: str) -> str:
    return re.sub(r"^\d+-", "", "-".join(re.findall(r"[a-z0-9]+", name.lower())))[:60] or "lesson"


def _write(path: Path, html: str, warn: backups.Warn) -> None:
    with disk.naming(f"cannot write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
    backups.write(path, html, warn)


def _step(lesson: Lesson, number: int, still: Still) -> str:
    step, key, live = lesson.steps[number], escaped(lesson.key_of(number)), ' aria-live="polite"'
    title = step.title or f"Step {number + 1}"
    return f"""<section class="carom" id="step-{number + 1}">
<h2>{escaped(title)} <small data-result-of="{key}"></small></h2>
{region(still, "text")}
<div class="task">{region(still, "prompt")}{_editor(lesson, number)}
{region(still, "feedback", more=live)}{region(still, "printed", "pre") * bool(step.exercise)}</div>
{picture_html(still, title)}
{region(still, "listing")}
</section>"""


def _editor(lesson: Lesson, number: int) -> str:
    if (exercise := lesson.steps[number].exercise) is None:
        return ""
    given = prose_html([Paragraph((Words(exercise.given),), "code")])
    caller = f"<details><summary>The code that calls yours</summary>{given}</details>"
    return f"""<div class="work code-box" data-exercise="{escaped(code_key(lesson, exercise))}">
<div>{_CODE_TOOLS}
<div class="paper"><div class="sheet"><div class="copy" aria-hidden="true"></div>
<textarea rows="10" spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off"
translate="no" aria-label="Your code" aria-describedby="keys-{number + 1}">
{escaped(exercise.start.expandtabs(4))}
</textarea></div></div></div>
<p class="with-keys" id="keys-{number + 1}">Ctrl+Enter runs. Tab indents. Esc, then Tab, leaves the
box.</p>{caller * bool(exercise.given)}</div>"""


def _ending(lesson: Lesson, is_post: bool) -> str:
    """Write the last words and the results. Few readers of a post save those, so that is folded."""
    rows = "".join(
        f'<li><a href="#step-{n + 1}">{escaped(lesson.key_of(n))}</a> '
        f'<small data-result-of="{escaped(lesson.key_of(n))}" data-else="not done"></small></li>'
        for n, step in enumerate(lesson.steps)
        if step.has_work
    )
    folded = f"<details><summary>Save, load or clear your progress</summary>{_HAND_IN}</details>"
    tally = f"<ul>{rows}</ul>{folded if is_post else _HAND_IN}" * bool(rows)
    words = prose_html(lesson.ending.prose({})) + tally
    return f'<section class="ending"><h2>The end of this lesson</h2>{words}</section>' * bool(words)


def _index(lessons: Sequence[Lesson], files: Sequence[str]) -> str:
    rows = "\n".join(
        f'<li><a href="{file}">{escaped(lesson.title)}</a> <small data-words-of='
        f'"{escaped(lesson.key)}">{counted(len(lesson.steps), "step")}</small></li>'
        for lesson, file in zip(lessons, files, strict=True)
    )
    body = f"""<main><h1>Lessons on collisions</h1>
<p>Every picture can be dragged, and there is nothing to install.</p>
<ol class="lessons">{rows}</ol>
{_HAND_IN}</main>"""
    return document("Lessons on collisions", body, "index")
