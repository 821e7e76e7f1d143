"""Write code and save progress as a learner would, with no window."""

from pathlib import Path

from carom_visualizer.lessons.desk import whole_file


def type_code(hands, code):
    course = hands.lessons.course
    course.desk.write(course.exercise_file, whole_file(course.step.exercise, code))


def save_progress(hands, name, file="saved.json"):
    hands.modes.progress.save()
    hands.prompts.enter(name)
    hands.prompts.choose(Path(file))
    return Path(file)


def load(hands, path, answer=None):
    hands.modes.progress.load()
    hands.prompts.choose(Path(path))
    if answer:
        hands.prompts.answer(answer)
    assert hands.prompts.current is None
    return hands.said
