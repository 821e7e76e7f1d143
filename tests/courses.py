"""Take a lesson as a learner would, with no window."""

from carom_visualizer.lessons.card import card_of
from carom_visualizer.lessons.reading import built_in_lessons, open_lesson
from hands import Hands
from helpers import write

STEPS = {
    f"{count}.{number + 1}": step
    for count, name in enumerate(built_in_lessons(), start=1)
    for number, step in enumerate(open_lesson(name).steps)
}
FIRST_STEP = 'title = "Mine"\n[[steps]]\ntitle = "One"\nscene = "corner"\n'


def text_of(prose):
    lines = ("".join(words.text for words in paragraph.words) for paragraph in prose)
    return "\n".join(lines).replace("\xa0", " ")


def own_lesson(rest, text="Go.", name="mine.toml"):
    """`rest` goes on from the first step's text. Gives the file's name."""
    return str(write(name, f"{FIRST_STEP}text = '''{text}'''\n{rest}"))


class Learner(Hands):
    def __init__(self, place):
        """`place` is such as "5.2", or a lesson file."""
        super().__init__()
        lesson, number = place.split(".") if place in STEPS else (place, 1)
        self.lessons.begin(open_lesson(lesson), int(number) - 1)
        self.course = self.lessons.course
        self.settle()

    def settle(self):
        self.until(lambda: not self.tick(0))
        self.frame()

    def press(self, action):
        self.modes.press(action)
        self.settle()

    def run(self, code):
        """In place of the part of the exercise's file that is the learner's."""
        path = self.course.exercise_file
        path.unlink(missing_ok=True)
        self.press("copy path")
        write(path, path.read_text("utf-8").replace(self.course.step.exercise.start, code))
        self.press("run")

    def tip(self, velocity=None):
        ball = self.bench.chosen_ball
        return ball.position + (velocity or ball.velocity) * self.bench.stretch_of(0, ball)

    @property
    def buttons(self):
        return [button.label for button in card_of(self.course).buttons]

    @property
    def reads(self):
        card = card_of(self.course)
        return text_of([*card.text, *card.prompt, *card.feedback])
