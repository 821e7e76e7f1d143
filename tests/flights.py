"""A ball's path, written out leg by leg, and given to the referee as a solver's run or as a log."""

import carom
from carom import Vec
from carom.referee import Referee
from helpers import scene, write_lines

BRICK = {"id": "a", "rect": [100, 100, 64, 32], "health": 1}
SOLID = {"id": "a", "rect": [100, 100, 64, 32]}
BESIDE = {"id": "b", "rect": [164, 100, 64, 32], "health": 1}
PADDLE = {"id": "p", "rect": [100, 100, 100, 12], "paddle": True}


def arena(*open_sides, size=(400, 300)):
    return {"rect": [0, 0, *size], "open": list(open_sides)}


class Flight:
    """The ball moves, and then turns: a leg's velocity is first seen in the frame before it."""

    def __init__(self, start, *blocks, size=None, **header):
        self.blocks, self.header = blocks, header
        self.shape = {"size": size} if size else {"radius": 8}
        self.frames = [{"at": Vec(*start), "v": Vec(0, 0)}]

    def fly(self, velocity, steps=1):
        self.frames[-1]["v"] = v = Vec(*velocity)
        for _ in range(steps):
            self.frames.append({"at": self.frames[-1]["at"] + v, "v": v})
        return self

    def to(self, place, velocity=None):
        """One step that ends anywhere."""
        v = self.frames[-1]["v"] if velocity is None else Vec(*velocity)
        self.frames.append({"at": Vec(*place), "v": v})
        return self

    def wait(self, frames):
        for _ in range(frames):
            self.to(self.frames[-1]["at"])
        return self

    def hits(self, *ids):
        self.frames[-1]["hits"] = ids
        return self

    def logs(self, **keys):
        """More keys for the line of the latest frame."""
        self.frames[-1].setdefault("keys", {}).update(keys)
        return self

    def simulated(self):
        first, rest = self.frames[0], iter(self.frames[1:])

        def step(ball, blocks):
            frame = next(rest)
            ball.position, ball.velocity = frame["at"], frame["v"]
            return [blocks.get(name) for name in frame.get("hits", ())]

        start = scene(
            list(first["at"]), list(first["v"]), *self.blocks, **self.shape, **self.header
        )
        return carom.simulate(start, step, len(self.frames) - 1)

    def recorded(self, velocity=True, **header):
        lines, blocks = [{"format": 1} | self.header | header], list(self.blocks)
        for frame in self.frames:
            hits = frame.get("hits", ())
            blocks = [b for b in blocks if not (b["id"] in hits and b.get("health"))]
            ball = {"position": frame["at"], **self.shape}
            ball |= {"velocity": frame["v"]} if velocity else {}
            keys = frame.get("keys", {})
            blocks = keys.get("blocks", blocks)
            lines.append({"balls": [ball], "blocks": blocks} | keys)
        return carom.load_recording(write_lines("run.jsonl", lines))


def findings(run, severity=None):
    run = run.simulated() if isinstance(run, Flight) else run
    return [f for f in carom.judge(run) if severity in (None, f.severity)]


def kinds(run):
    return [f.kind for f in findings(run) if f.kind != "house-rule"]


def faults(run):
    return [f.kind for f in findings(run, "fault")]


def learnt(run):
    return " ".join(f.message for f in findings(run) if f.kind == "house-rule")


def coverage(run):
    referee = Referee(run)
    referee.advance(run.last_frame)
    return referee.coverage()
