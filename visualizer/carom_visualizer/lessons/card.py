"""What a lesson shows beside the picture, as plain data for the window and the page alike."""

from typing import NamedTuple

from carom import CaromError
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.desk import own_part
from carom_visualizer.lessons.facts import Facts
from carom_visualizer.lessons.lesson import Exercise, Question
from carom_visualizer.lessons.listing import Listing
from carom_visualizer.lessons.prose import Paragraph, Prose, Words, led_by, plain
from carom_visualizer.lessons.trial import Trial

_COST_OF_AN_ANSWER = "If you see the answer, this step counts as “shown”, not “solved”."
_COST_OF_A_GUESS = (
    "Only your first choice counts. If it is wrong, you see the answer, and this step counts as "
    "“shown”, not “solved”."
)
_EDITED = "Your code has changed. Press Run to check it."


class Button(NamedTuple):
    action: str
    """For `press`. With none, the button is spent, and only keeps its place."""
    label: str
    tip: str = ""
    is_main: bool = False
    note: str = ""
    """What it costs. Such a button has a row of its own, and stands at the far end of it."""


class Choice(NamedTuple):
    action: str
    prose: Prose
    role: str
    """Once it is answered, "pass" for the right one, and "fail" for a wrong one that was chosen."""


class Card(NamedTuple):
    title: str
    text: Prose
    prompt: Prose = ()
    """What to do, or what has been done."""
    role: str = "normal"
    choices: tuple[Choice, ...] = ()
    feedback: Prose = ()
    """Hints, the reason for an answer, or what went wrong."""
    buttons: tuple[Button, ...] = ()
    failed_line: int | None = None
    """The learner's own line at which their code stopped, from 1."""


def card_of(course: Course, decimals: int = 2) -> Card:
    if course.at_end:
        return ending_of(course)
    step, facts = course.step, course.facts()
    card = Card(step.title, step.text.prose(facts, decimals, "?" if course.is_asking else "none"))
    if step.question:
        return _with_question(card, course, step.question, facts, decimals)
    if (work := step.task or step.exercise) is None:
        return card
    if course.met:
        lead = "Shown." if course.is_shown and step.task else "Done."
        done = led_by(lead, "pass", (work.done or work.text).prose(facts, decimals))
        card = card._replace(prompt=done, role="pass")
    else:
        lead = "Your code." if step.exercise else "Try it."
        card = card._replace(prompt=led_by(lead, "normal", work.text.prose(facts, decimals)))
    feedback, buttons = _result_of_trial(course), []
    for hint in () if course.met else step.hints[: course.hints_seen]:
        feedback += led_by("Hint.", "dot1", hint.prose(facts, decimals))
    if exercise := step.exercise:
        buttons.append(
            Button("run", "Run", "Run your code, and check it with shots", not course.met)
        )
        if course.met and exercise.plays:
            buttons.append(Button("play", "Play with it", "Arkanoid, with your bounce", True))
        if course.is_shown:
            feedback += _answer_to(exercise)
    buttons += _help(course)
    return card._replace(feedback=feedback, buttons=tuple(buttons), failed_line=_marked(course))


def _help(course: Course) -> list[Button]:
    """The hints come first, one at a time."""
    step = course.step
    if course.met or (step.exercise and course.is_shown):
        return []
    if course.hints_seen < len(step.hints):
        return [Button("hint", "Another hint" if course.hints_seen else "Hint")]
    spent = [Button("", "No more hints")] if step.hints else []
    if not (step.exercise or (step.task and step.task.answer)):
        return spent
    note = f"This step stays “{course.result}”." if course.result else _COST_OF_AN_ANSWER
    return [*spent, Button("show", "Show me", "Show an answer", note=note)]


def _answer_to(exercise: Exercise) -> list[Paragraph]:
    code = Paragraph((Words(exercise.answer, kind="code"),), "code")
    return [*plain("One answer:", "dot1", True), code]


def _with_question(
    card: Card, course: Course, question: Question, facts: Facts, decimals: int
) -> Card:
    facts, chosen = course.facts_when_answered or facts, course.chosen
    roles = {} if chosen is None else {chosen: "fail", question.answer: "pass"}
    choices = tuple(
        Choice(f"choose {n}", text.prose(facts, decimals, "?"), roles.get(n, ""))
        for n, text in enumerate(question.choices)
    )
    prompt = led_by("Predict.", "normal", question.text.prose(facts, decimals, "?"))
    card = card._replace(prompt=prompt, choices=choices)
    if chosen is None:
        return card if course.result else card._replace(feedback=plain(_COST_OF_A_GUESS, "muted"))
    lead, role = ("Right.", "pass") if chosen == question.answer else ("Not quite.", "fail")
    why = led_by(lead, role, question.why.prose(facts, decimals))
    if not course.is_as_opened:
        why += plain("That was the shot in the question. Reset brings it back.", "muted")
    return card._replace(feedback=why, role=role)


def _result_of_trial(course: Course) -> list[Paragraph]:
    edited = plain(_EDITED, "normal") * course.is_edited
    if course.trial:
        return [*_result_of(course.trial, course), *edited]
    words = "Until you press Run, the picture shows what should happen."
    return edited or plain(words, "muted") * bool(course.step.exercise)


def _result_of(trial: Trial, course: Course) -> list[Paragraph]:
    if not trial.is_done:
        return plain(f"Running shot {trial.tried + 1}…", "muted")
    if (failure := trial.failure) is None:
        return plain(f"All {trial.passed} shots pass. The picture now runs your code.", "pass")
    if failure.error:
        lead = f"Line {line}:" if (line := _failed_line(course)) else "It stopped:"
        said = led_by(lead, "fail", plain(failure.words))
        return [*said, *plain("The picture still shows what should happen.", "muted")]
    right = "".join(f" The ball named “{name}” does it right." for name in course.bench.compared)
    where = f" The picture shows that shot.{right}" * course.is_as_opened
    return led_by("A shot goes wrong.", "fail", plain(failure.words + where))


def _failed_line(course: Course) -> int | None:
    """Give the line of the error, from 1, if it is one of the learner's own."""
    trial = course.trial
    error = trial and trial.failure and trial.failure.error
    if not (trial and error and error.line and error.file == trial.solver.file):
        return None
    last = own_part(course.code_that_ran).count("\n") + 1
    # Python notices an unfinished last line only in the code that follows it.
    is_unfinished = error.cause.startswith("IndentationError")
    return error.line if error.line <= last else last if is_unfinished else None


def _marked(course: Course) -> int | None:
    """Give the line to mark. An edit may have moved it."""
    return None if course.is_edited else _failed_line(course)


def code_of(course: Course) -> Listing | None:
    """The learner's file as it is now, or else the step's method."""
    if course.at_end or not course.step.exercise:
        return course.listing()
    try:
        code = course.code()
    except CaromError as error:
        return Listing((), note=str(error))
    lines, marked = tuple(own_part(code).expandtabs(4).split("\n")), _marked(course)
    return Listing(lines, marked and marked - 1, has_failed=True)


def ending_of(course: Course) -> Card:
    lesson, record, rows = course.lesson, course.record, []
    for number, step in enumerate(lesson.steps):
        if step.has_work:
            result = record.results.get(key := lesson.key_of(number), "not done")
            role = {"solved": "pass", "shown": "normal"}.get(result, "muted")
            rows.append(Paragraph((Words(f"{result}: ", role, True), Words(key)), "", 1, "•"))
    role = "pass" if record.is_finished else "normal"
    tally = [*plain(f"{record.in_words}.", role, True), *rows] if rows else []
    save = Button("save", "Save my progress…", "A small file to hand in")
    title = "The end of this lesson"
    return Card(title, lesson.ending.prose({}), tally, role, buttons=(save,) * bool(rows))


def press(course: Course, action: str) -> None:
    """Any but "play" and "save", which need more than the course."""
    word, _, number = action.partition(" ")
    if word == "choose":
        course.choose(int(number))
    else:
        {
            "hint": course.give_hint,
            "show": course.show_answer,
            "run": course.run_code,
            "edited": course.note_edit,
            "reset": course.start_again,
        }[word]()
