"""Every step's sentences, over many dragged states, against geometry that is worked out here."""

import math
import random
import re

import pytest

import carom
from carom import Vec
from carom_visualizer.workbench import editing, edits
from courses import STEPS, Learner
from helpers import LONG

STATES = 1000 if LONG else 70
N = r"(−?[\d.]+)"


class Shot:
    def __init__(self, scene, frame):
        self.run, self.exact = carom.simulate(scene), carom.simulate(scene, "exact")
        self.frame, self.blocks = frame, scene.blocks
        self.ball = ball = self.run.ball_at(max(0, frame - 1))
        self.p, self.v, self.r = ball.position, ball.velocity, ball.radius
        self.end, after = self.p + self.v, self.run.ball_at(frame)
        self.after = after.velocity
        self.turned = self.after != self.v
        self.hit = self.run.hits.get(frame, [])
        self.faults = [f for f in carom.judge(self.run) if f.severity == "fault"]
        self.faults_here = [f.kind for f in self.faults if f.frame <= frame <= f.last_frame]

    def q(self, block=0):
        rect, (x, y) = self.blocks[block].rect, self.end
        return Vec(min(max(x, rect.left), rect.right), min(max(y, rect.top), rect.bottom))

    def d(self, block=0):
        return math.dist(self.end, self.q(block))

    @property
    def patch(self):
        rect, (x, y) = self.blocks[0].rect, self.end
        wide = min(x + self.r, rect.right) - max(x - self.r, rect.left)
        return wide, min(y + self.r, rect.bottom) - max(y - self.r, rect.top)

    @property
    def pushes(self):
        rect, (x, y), r = self.blocks[0].rect, self.end, self.r
        vertical = {"top": y + r - rect.top, "bottom": rect.bottom - y + r}
        return vertical | {"left": x + r - rect.left, "right": rect.right - x + r}

    @property
    def top_ratio(self):
        return (self.blocks[0].rect.top - self.p.y - self.r) / self.v.y

    def centre_ratio(self, side):
        return (getattr(self.blocks[0].rect, side) - self.p.x) / self.v.x

    def crosses(self, side):
        t, rect = self.centre_ratio(side), self.blocks[0].rect
        return 0 <= t <= 1 and rect.top <= self.p.y + t * self.v.y <= rect.bottom

    def touches_at(self, t):
        """To within what two decimals of t allow."""
        rect, (x, y) = self.blocks[0].rect, self.p + self.v * t
        gap = math.hypot(
            max(rect.left - x, 0, x - rect.right), max(rect.top - y, 0, y - rect.bottom)
        )
        return abs(gap - self.r) <= 0.006 * self.v.length

    @property
    def path_meets(self):
        return self.frame in self.exact.hits

    def turned_off(self, face):
        axis = int(face in ("top", "bottom"))
        return self.after[axis] == -self.v[axis] and self.turned


def near(a, b):
    return abs(a - b) <= 0.011


# By the start of a step's number: words that it can show, and when they are true.
CLAIMS = {
    "1.2": {rf"or {N} pixels a frame": lambda s, speed: near(speed, math.hypot(*s.v))},
    "1.3": {rf"v·n = {N}\.": lambda s, dot: near(dot, s.v.x)},
    "1.4": {
        "positive, so the ball is moving away": lambda s: 0.6 * s.v.x > 0.8 * s.v.y,
        "negative, so the ball is heading into": lambda s: 0.6 * s.v.x < 0.8 * s.v.y,
    },
    "2.1": {"Where this ball hits": lambda s: s.hit, "hits nothing": lambda s: not s.hit},
    "2.4": {
        rf"The speed stays {N}\.": lambda s, speed: s.hit and near(speed, s.after.length),
        "misses the bumper": lambda s: not s.turned,
    },
    "3.1": {
        rf"patch {N} wide and {N} high": lambda s, *size: all(map(near, size, s.patch)),
        "they do not overlap": lambda s: min(s.patch) <= 0,
    },
    "3.2": {
        rf"shortest way is {N} pixels, out through the (\w+)": lambda s, push, side: (
            near(push, min(s.pushes.values())) and near(push, s.pushes[side])
        ),
        "nothing overlaps": lambda s: min(s.patch) <= 0,
        r"a fault: ([\w-]+)": lambda s, kind: kind in s.faults_here,
        "no fault in that": lambda s: not s.faults_here,
    },
    "3.4": {
        rf"patch is {N} by {N}\.": lambda s, *size: all(map(near, size, s.patch)),
        "there is no patch": lambda s: min(s.patch) <= 0,
        "finds no fault": lambda s: not s.faults,
        r"finds a fault: ([\w-]+)": lambda s, kind: kind == s.faults[0].kind,
    },
    "4.1": {rf"q = \({N}, {N}\)": lambda s, *q: all(map(near, q, s.q()))},
    "4.2": {
        rf"d = {N} is less than r": lambda s, d: near(d, s.d()) and s.d() < s.r,
        rf"d = {N} is not less than r": lambda s, d: near(d, s.d()) and s.d() >= s.r,
    },
    "4.4": {"is inside the": lambda s: s.d() < s.r, "is outside the": lambda s: s.d() > s.r},
    "5.1": {
        rf"e0 = \({N}, {N}\)": lambda s, x, y: near(x, s.p.x) and near(y, s.p.y + s.r),
        "does not end on the brick": lambda s: s.d() >= s.r,
    },
    "5.2": {
        rf"= {N}\. That is a hit": lambda s, ratio: near(ratio, s.top_ratio) and 0 <= ratio <= 1,
        "That is no hit": lambda s: not 0 < s.top_ratio <= 1,
        "Both are negative": lambda s: s.v.y > 0 and s.top_ratio > 0,
        "does not end on the brick": lambda s: s.d() >= s.r,
    },
    "5.3": {
        rf"ratio is {N}, which is a hit": lambda s, t: near(t, s.top_ratio) and 0 <= t <= 1,
        "which is no hit": lambda s: not 0 < s.top_ratio <= 1,
        "There is no ratio": lambda s: s.v.y == 0,
        "does not end on the brick": lambda s: s.d() >= s.r,
    },
    "5.5": {
        r"it finds the (\w+) face": lambda s, face: s.turned_off(face),
        "the brick, but no face": lambda s: s.d() < s.r and not s.turned,
        "finds no brick": lambda s: s.d() >= s.r,
    },
    "6.1": {
        rf"is within r = 8, at d = {N},": lambda s, d: near(d, s.d()) and s.d() < 8,
        rf"not within r = 8, at d = {N},": lambda s, d: near(d, s.d()) and s.d() >= 8,
        r"\. The code breaks (\w)|\nThe code breaks (\w)": lambda s, *ids: s.hit[0] in ids,
        "no brick breaks": lambda s: not s.hit,
    },
    "6.2": {
        rf"A has d = {N}, and B has d = {N}\.": lambda s, a, b: near(a, s.d()) and near(b, s.d(1)),
        "no brick breaks": lambda s: not s.hit,
    },
    "7.1": {
        "the test finds it, and it bounces": lambda s: s.d() < s.r and s.turned,
        "but it lands clear": lambda s: s.d() >= s.r and s.path_meets and not s.turned,
        "nothing to bounce off": lambda s: not (s.path_meets or s.turned),
    },
    "7.2": {
        rf"For the left edge, .* = {N}\.": lambda s, t: near(t, s.centre_ratio("left")),
        "The path crosses it": lambda s: s.crosses("left"),
        "so it is a miss": lambda s: not s.crosses("left"),
    },
    "7.3": {
        rf"the left at {N}, and the right at {N}\.": lambda s, left, right: (
            near(left, s.centre_ratio("left")) and near(right, s.centre_ratio("right"))
        ),
        r"bounces off the (\w+) edge": lambda s, face: s.turned_off(face),
        "enters no edge": lambda s: not s.turned,
    },
    "8.1": {"becomes|turned back into": lambda s: s.hit, "hits nothing": lambda s: not s.hit},
    "8.4": {
        rf"the way back is {N} pixels": lambda s, back: any(
            part and near(back, s.r * s.v.length / abs(part)) for part in s.v
        ),
        "is not moved back": lambda s: not s.turned,
    },
    "9.2": {
        r"finds its (\w+) face": lambda s, face: s.turned_off(face),
        "This ball overlaps": lambda s: s.d() < s.r and not s.turned,
        "does not overlap": lambda s: s.d() >= s.r,
    },
    "9.3": {
        rf"Here t = .* = {N}\.": lambda s, t: s.touches_at(t),
        "does not meet the outline": lambda s: not s.hit,
    },
    "9.4": {
        rf"so t = {N}\.": lambda s, t: s.touches_at(t),
        "does not meet the outline": lambda s: not s.hit,
    },
    "10.5": {
        # What a bounce reverses is half of the change, and what it keeps is the mean.
        rf"along n is \({N}, {N}\), and the rest is \({N}, {N}\)": lambda s, *parts: all(
            map(near, parts, (*(s.v - s.after) / 2, *(s.v + s.after) / 2))
        ),
        "misses the wall": lambda s: not s.turned,
    },
}


def dragged(learner, place):
    """Balls near the step's own, balls aimed at a block, and some that are level or at rest."""
    chance, scene = random.Random(place), STEPS[place].scene
    ball, area = scene.balls[0], learner.bench.camera.area

    def within(rect):
        return Vec(rect.x + chance.random() * rect.width, rect.y + chance.random() * rect.height)

    for count in range(STATES):
        p, aim = (
            within(area),
            within(chance.choice(scene.blocks).rect.grown(12)) if scene.blocks else within(area),
        )
        v = aim - p
        if count % 3 == 0:
            p, v = within(ball.rect.grown(8)), ball.velocity * chance.uniform(0, 2)
        elif count % 7 == 1:
            p, v = Vec(p.x, aim.y), Vec(v.x, 0)
        elif count % 7 == 2:
            p, v = aim, Vec(0, 0)
        moved = ball.at([round(n, 1) for n in p]).going([round(n, 1) for n in v])
        editing.amend(learner.bench, lambda now, moved=moved: edits.with_ball(now, 0, moved))
        learner.course.settle()
        yield moved


def check_that_the_listing_moves_the_ball_as_its_solver_does(course, ball):
    # The few lines do not push out a ball that starts inside a block.
    is_free = all(b.grown_by(ball).distance(ball.position) > 0 for b in course.step.scene.blocks)
    listing = course.listing()
    assert course.walk.agrees or not is_free, ball
    assert course.walk.agrees or listing.lit is None


@pytest.mark.parametrize("place", STEPS)
def test_no_sentence_or_listing_turns_false_as_the_ball_is_dragged(place):
    learner, claims, met = Learner(place), CLAIMS.get(place, {}), set()
    if learner.course.is_asking:
        learner.press("choose 0")
    for ball in dragged(learner, place):
        if STEPS[place].method:
            check_that_the_listing_moves_the_ball_as_its_solver_does(learner.course, ball)
        text = learner.reads
        assert not re.search(r"\b(none|nan|inf)\b", text), (ball, text)
        assert "new fault" not in text
        shot = Shot(learner.bench.scene, learner.bench.frame)
        for words, is_true in claims.items():
            if found := re.search(words, text):
                values = [
                    float(word.replace("−", "-").rstrip(".")) if re.fullmatch(N, word) else word
                    for word in filter(None, found.groups())
                ]
                assert is_true(shot, *values), (ball, found[0])
                met.add(words)
    assert met == claims.keys()


def test_every_step_whose_sentences_depend_on_the_shot_is_checked_above():
    conditional = {place for place, step in STEPS.items() if step.text.conditions}
    assert conditional - CLAIMS.keys() == {"2.2"}  # its only condition leaves out a number
