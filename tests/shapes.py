"""Random outlines, and an oracle for them that shares no code with Carom's geometry."""

import math

import carom


def random_shape(random, x, y, size):
    """The keys of a block about (x, y): turned, rounded, a segment, convex or concave."""
    kind = random.choice(["turned", "segment", "convex", "concave", "stairs"])
    radius = random.choice([0, 0, random.uniform(0.5, size / 8)])
    if kind == "turned":
        wide, high = random.uniform(size / 3, size), random.uniform(size / 4, size / 2)
        angle = random.choice([30, 45, 90, 0.001, random.uniform(-360, 360)])
        return {"rect": [x - wide / 2, y - high / 2, wide, high], "angle": angle, "radius": radius}
    if kind == "stairs":  # upright edges, and points along an edge
        unit = round(size / 4)
        cells = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (3, 2), (3, 3), (1, 3), (0, 3), (0, 1)]
        points = [[round(x) + (a - 1) * unit, round(y) + (b - 1) * unit] for a, b in cells]
    else:
        count = 2 if kind == "segment" else random.randint(4, 9)
        start = random.uniform(0, math.tau)
        angles = [start + (n + random.uniform(0, 0.8)) * math.tau / count for n in range(count)]
        reaches = [size / 2 * (random.uniform(0.2, 1) if kind == "concave" else 1) for _ in angles]
        points = [
            [x + r * math.cos(a), y + r * math.sin(a)] for a, r in zip(angles, reaches, strict=True)
        ]
    return {"points": points[:: random.choice((1, -1))], "radius": radius}


def random_ball(random, position, speed):
    heading = random.choice([random.uniform(0, math.tau), random.randrange(8) * math.tau / 8])
    size = random.choice([{"radius": random.uniform(1, 9)}, {"radius": 6}, {"size": [12, 8]}])
    velocity = [round(speed * math.cos(heading), 9), round(speed * math.sin(heading), 9)]
    return {"position": list(position), "velocity": velocity, **size}


def random_field(random, balls=1, moving=False, **more):
    """A closed field of overlapping shapes. A ball may start inside one."""

    def place():
        return random.uniform(30, 370), random.uniform(30, 270)

    blocks = [random_shape(random, *place(), random.uniform(40, 140)) for _ in range(7)]
    for block in blocks:
        if moving and random.random() < 0.4:
            block["velocity"] = [random.uniform(-1, 1), random.uniform(-1, 1)]
    speed = random.choice([0.5, 4, 4, 12, 70])
    return carom.Scene.from_dict(
        {
            "arena": {"rect": [0, 0, 400, 300]},
            "balls": [random_ball(random, place(), speed) for _ in range(balls)],
            "blocks": blocks,
            **more,
        }
    )


def _ring(points):
    return list(zip(points, [*points[1:], points[0]], strict=True))


def _to_edge(p, a, b):
    dx, dy = b[0] - a[0], b[1] - a[1]
    t = ((p[0] - a[0]) * dx + (p[1] - a[1]) * dy) / ((dx * dx + dy * dy) or 1)
    t = min(1, max(0, t))
    return math.hypot(p[0] - a[0] - t * dx, p[1] - a[1] - t * dy)


def _is_inside(p, points):
    crossings = sum(
        (a[1] > p[1]) != (b[1] > p[1])
        and p[0] < a[0] + (p[1] - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
        for a, b in _ring(points)
    )
    return crossings % 2 == 1 and len(points) > 2


def _cross(a, b, c, d):
    def side(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


def core_of(keys):
    """The points and the radius that a block's keys stand for."""
    radius = keys.get("radius", 0)
    if "points" in keys:
        return keys["points"], radius
    x, y, wide, high = keys["rect"]
    turn = complex(math.cos(math.radians(keys["angle"])), math.sin(math.radians(keys["angle"])))
    ways = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    spots = [complex(a * (wide / 2 - radius), b * (high / 2 - radius)) * turn for a, b in ways]
    return [(x + wide / 2 + z.real, y + high / 2 + z.imag) for z in spots], radius


def gap(ball, centre, points, radius):
    """The distance between a ball at `centre` and a shape. It is 0 or less where they overlap."""
    x, y = centre
    own = [centre]
    if ball.shape == "box":
        ways = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        own = [(x + a * ball.width / 2, y + b * ball.height / 2) for a, b in ways]
    radius += ball.radius * (ball.shape == "round")
    if (
        _is_inside(own[0], points)
        or _is_inside(points[0], own)
        or any(_cross(*one, *other) for one in _ring(own) for other in _ring(points))
    ):
        return -radius
    pairs = (own, points), (points, own)
    return min(_to_edge(p, *edge) for ps, qs in pairs for p in ps for edge in _ring(qs)) - radius


def first_touch(ball, velocity, points, radius):
    """The time and the normal of the first touch within a frame, or None.

    It steps by the gap, which can never overshoot, and takes the normal from the gap's slope.
    """
    (vx, vy), t = velocity, 0.0
    while (left := gap(ball, (ball.x + vx * t, ball.y + vy * t), points, radius)) > 1e-10:
        t += left / math.hypot(vx, vy)
        if t > 1:
            return None
    back, h = t - 1e-5 / math.hypot(vx, vy), 1e-7
    x, y = ball.x + vx * back, ball.y + vy * back
    slope = [
        gap(ball, (x + dx, y + dy), points, radius) - gap(ball, (x - dx, y - dy), points, radius)
        for dx, dy in ((h, 0), (0, h))
    ]
    return t, [part / math.hypot(*slope) for part in slope]


def depth(ball, block):
    """How far a ball is inside a block. Where both are sharp, any overlap over 1e-5 counts as 1."""
    if ball.shape == "round" or block.radius:
        return -gap(ball, ball.position, block.points, block.radius)
    smaller = ball.replace(width=ball.width - 2e-5, height=ball.height - 2e-5)
    return float(gap(smaller, ball.position, block.points, 0) <= 0)


def heights(run):
    """By frame, how high the balls could rise together: their energy, over the pull of gravity."""
    g, states = run.scene.gravity, run.states
    speeds = ((states[:, :, 2:] + (g.x / 2, g.y / 2)) ** 2).sum(axis=2)
    return (speeds / 2 - states[:, :, :2] @ tuple(g)).sum(axis=1) / g.length
