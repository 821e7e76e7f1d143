"""Right and wrong answers to each exercise of the course, as students write them."""

import textwrap

HEADS = {
    "2.5": "def reflect(vx, vy, nx, ny):",
    "4.5": "def nearest_point(x, y, brick):",
    "6.4": "def brick_hit(ball, bricks):",
    "8.3": "def is_a_hit(vx, vy, nx, ny):",
    "9.6": "def move_ball(ball, blocks):",
    "10.6": "def bounce(vx, vy, ax, ay, bx, by):",
}


def code_for(place, body):
    return f"import math\n{HEADS[place]}\n{textwrap.indent(body.strip(), '    ')}"


def changed(body, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in body, old
        body = body.replace(old, new)
    return body


VN = "vn = vx * nx + vy * ny\n"
REFLECT = VN + "return vx - 2 * vn * nx, vy - 2 * vn * ny"
BY_ANGLES = """a = 2 * math.atan2(ny, nx) - math.atan2(-vy, -vx)
return math.hypot(vx, vy) * math.cos(a), math.hypot(vx, vy) * math.sin(a)"""
CLAMP = "return max(brick.left, min(x, brick.right)), max(brick.top, min(y, brick.bottom))"
CLAMP_BY_IFS = """
if x < brick.left: x = brick.left
elif x > brick.right: x = brick.right
if y < brick.top: y = brick.top
elif y > brick.bottom: y = brick.bottom
return x, y"""
CLOSEST = """
best, least = None, ball.radius
for brick in bricks:
    d = distance(ball, brick)
    if d < least:
        best, least = brick, d
return best"""
WITHIN = "near = [b for b in bricks if distance(ball, b) < ball.radius]\n"
SWEEP = """
hits = []
left = 1.0
while True:
    t, n, block = first_touch(ball, blocks)
    if t > left:
        break
    ball.position += ball.velocity * t
    ball.velocity = reflect(ball.velocity, n)
    hits.append(block)
    left -= t
ball.position += ball.velocity * left
return hits"""
NO_LOOP = changed(
    SWEEP, "while True:\n    ", "", "    if t > left:\n        break", "if t <= left:"
)
EDGE = "ex, ey = bx - ax, by - ay\nlength = math.hypot(ex, ey)\n"
SLANT = EDGE + "nx, ny = ey / length, -ex / length\n" + REFLECT


def at_most(bounces):
    """The sweep with a limit, after which the ball flies on."""
    return changed(SWEEP, "while True", f"for _ in range({bounces})")


def stopping_after(bounces):
    return changed(at_most(bounces), "    left -= t\n", "    left -= t\nelse:\n    return hits\n")


def pushed(by):
    return changed(SWEEP, "    hits.append", f"    ball.position += n * {by}\n    hits.append")


WRONG = {
    "2.5": {
        "reverses both": "return -vx, -vy",
        "reverses vx": "return -vx, vy",
        "changes nothing": "return vx, vy",
        "picks an axis": "return (-vx, vy) if abs(nx) > abs(ny) else (vx, -vy)",
        "has no 2": changed(REFLECT, "2 * ", ""),
        "adds": changed(REFLECT, "- 2", "+ 2"),
        "takes abs": changed(REFLECT, "2 * vn", "2 * abs(vn)"),
        "has a minus in the dot": changed(REFLECT, "+ vy", "- vy"),
        "crosses the dot": changed(REFLECT, "vx * nx + vy * ny", "vx * ny + vy * nx"),
        "uses nx twice": changed(REFLECT, "vn * ny", "vn * nx"),
        "leaves n out": "return vx - 2 * vx * nx, vy - 2 * vy * ny",
        "has no dot": "return vx - 2 * vx * nx * nx, vy - 2 * vy * ny * ny",
        "uses the new vx": (
            "vx -= 2 * (vx * nx + vy * ny) * nx\nvy -= 2 * (vx * nx + vy * ny) * ny\nreturn vx, vy"
        ),
        "leaves along n": "return nx * math.hypot(vx, vy), ny * math.hypot(vx, vy)",
        "mirrors about n": VN + "return 2 * vn * nx - vx, 2 * vn * ny - vy",
        "loses speed": changed(REFLECT, "2 *", "1.99 *"),
        "rounds": VN + "return round(vx - 2 * vn * nx), round(vy - 2 * vn * ny)",
        "rounds to cents": VN + "return round(vx - 2 * vn * nx, 2), round(vy - 2 * vn * ny, 2)",
        "divides by nx": changed(BY_ANGLES, "atan2(ny, nx)", "atan(ny / nx)"),
        "skips a slow ball": "if abs(vx * nx + vy * ny) < 5: return vx, vy\n" + REFLECT,
        "swaps its results": VN + "return vy - 2 * vn * ny, vx - 2 * vn * nx",
        "returns one number": VN + "return vx - 2 * vn * nx",
        "prints": changed(REFLECT, "return ", "print(") + ")",
    },
    "4.5": {
        "gives the ball": "return x, y",
        "gives the middle": "return (brick.left + brick.right) / 2, (brick.top + brick.bottom) / 2",
        "gives a corner": (
            "return (min(brick.left, brick.right, key=lambda a: abs(a - x)),\n"
            "        min(brick.top, brick.bottom, key=lambda a: abs(a - y)))"
        ),
        "clamps only x": "return max(brick.left, min(x, brick.right)), brick.top",
        "has no max": "return min(x, brick.right), min(y, brick.bottom)",
        "has no min": "return max(x, brick.left), max(y, brick.top)",
        "swaps min and max": changed(CLAMP, "max", "MIN", "min", "max", "MIN", "min"),
        "takes y as up": changed(CLAMP, "top, min(y, brick.bottom", "bottom, min(y, brick.top"),
        "uses x twice": changed(CLAMP, "min(y", "min(x"),
        "uses the width": changed(CLAMP, "brick.right", "brick.width"),
        "has one elif chain": changed(CLAMP_BY_IFS, "\nif y <", "\nelif y <"),
        "forgets the bottom": changed(CLAMP_BY_IFS, "elif y > brick.bottom: y = brick.bottom", ""),
        "forgets the right": changed(CLAMP_BY_IFS, "elif x > brick.right: x = brick.right", ""),
        "has else for elif": changed(CLAMP_BY_IFS, "elif x > brick.right", "else"),
        "knows the brick": "return max(100, min(x, 180)), max(100, min(y, 144))",
        "knows its size": changed(CLAMP, "brick.right", "brick.left + 80"),
        "swaps its results": changed(CLAMP_BY_IFS, "return x, y", "return y, x"),
        "returns nothing": changed(CLAMP, "return", "q ="),
    },
    "6.4": {
        "takes the last": WITHIN + "return near[-1] if near else None",
        "takes the farthest": (
            WITHIN + "return max(near, key=lambda b: distance(ball, b), default=None)"
        ),
        "ignores r": "return min(bricks, key=lambda b: distance(ball, b))",
        "starts at infinity": changed(CLOSEST, "ball.radius", "math.inf"),
        "starts at 0": changed(CLOSEST, "ball.radius", "0"),
        "uses the diameter": changed(CLOSEST, "ball.radius", "2 * ball.radius"),
        "knows r": changed(CLOSEST, "ball.radius", "8"),
        "forgets the least": changed(CLOSEST, "best, least = brick, d", "best = brick"),
        "forgets the best": changed(CLOSEST, "best, least = brick, d", "least = d"),
        "compares backward": changed(CLOSEST, "d < least", "d > least"),
        "returns in the loop": changed(CLOSEST, "return best", "    return best"),
        "returns in the if": changed(CLOSEST, "return best", "        return best\nreturn None"),
        "returns the loop's brick": changed(CLOSEST, "return best", "return best and brick"),
        "returns d": changed(CLOSEST, "return best", "return least"),
        "returns all": WITHIN + "return near",
        "starts with a brick": changed(CLOSEST, "= None,", "= bricks[0],"),
        "compares only two": changed(CLOSEST, "in bricks", "in bricks[:2]"),
        "compares the ends": changed(CLOSEST, "in bricks", "in (bricks[0], bricks[-1])"),
        "takes B": WITHIN + "return max(near, key=lambda b: b.id, default=None)",
        "skips a d of 0": changed(CLOSEST, "d < least", "0 < d < least"),
        "rounds d": changed(CLOSEST, "distance(ball, brick)", "int(distance(ball, brick))"),
    },
    "8.3": {
        "says no": "return False",
        "has the wrong sign": VN + "return vn > 0",
        "tests for 0": VN + "return vn != 0",
        "returns the dot": VN + "return vn",
        "takes abs": VN + "return abs(vn) > 0",
        "tests vy": "return vy > 0",
        "tests only y": "return vy * ny < 0",
        "tests only x": "return vx * nx < 0",
        "tests both": "return vx * nx < 0 and vy * ny < 0",
        "subtracts": "return vx * nx - vy * ny < 0",
        "subtracts x": "return vy * ny - vx * nx < 0",
        "multiplies": "return vx * nx * vy * ny < 0",
        "crosses": "return vx * ny + vy * nx < 0",
        "adds everything": "return vx + nx + vy + ny < 0",
        "has a margin in": VN + "return vn < -1",
        "has a margin out": VN + "return vn < 1",
        "cuts the decimals": VN + "return int(vn) < 0",
        "tests n": "return ny < 0",
        "has no else": VN + "if vn < 0: return True",
        "returns words": VN + "return 'True' if vn < 0 else 'False'",
    },
    "9.6": {
        "has no loop": NO_LOOP,
        **{f"flies on after {n}": at_most(n) for n in (1, 2, 3, 4, 5, 8, 10, 20, 50, 100, 200)},
        **{f"stops after {n}": stopping_after(n) for n in (1, 2)},
        "gives up for good": changed(
            stopping_after(10), "else:\n", "else:\n    ball.velocity = 0, 0\n"
        ),
        "counts its hits": changed(SWEEP, "while True", "while len(hits) < 100"),
        "flies the last of it": changed(SWEEP, "while True", "while left > 0.01"),
        "keeps all its time": changed(SWEEP, "    left -= t\n", ""),
        "takes t from 1": changed(SWEEP, "left -= t", "left = 1 - t"),
        "takes a share": changed(SWEEP, "left -= t", "left *= 1 - t"),
        "compares t with 1": changed(SWEEP, "t > left", "t > 1"),
        "scales t": changed(SWEEP, "velocity * t\n", "velocity * t * left\n"),
        "skips a t of 0": changed(SWEEP, "t > left", "t > left or t == 0"),
        "skips a small t": changed(SWEEP, "t > left", "not 0.001 < t <= left"),
        "takes any touch": changed(SWEEP, "t > left", "block is None"),
        "hits a block once": changed(SWEEP, "t > left", "t > left or block in hits"),
        "turns where it is": changed(SWEEP, "    ball.position += ball.velocity * t\n", ""),
        "turns first": changed(
            SWEEP,
            "    ball.position += ball.velocity * t\n",
            "",
            "    hits.append",
            "    ball.position += ball.velocity * t\n    hits.append",
        ),
        "never turns": changed(at_most(300), "reflect(ball.velocity, n)", "ball.velocity"),
        "drops the turn": changed(at_most(300), "ball.velocity = reflect", "reflect"),
        "turns back": changed(SWEEP, "reflect(ball.velocity, n)", "-ball.velocity"),
        "picks an axis": changed(
            at_most(300),
            "reflect(ball.velocity, n)",
            "(-ball.vx, ball.vy) if abs(n.x) > abs(n.y) else (ball.vx, -ball.vy)",
        ),
        "speeds up": changed(SWEEP, "velocity, n)", "velocity, n) * 1.01"),
        "pushes far out": pushed(1),
        "does not move on": changed(SWEEP, "\nball.position += ball.velocity * left", ""),
        "moves a whole frame on": changed(SWEEP, "velocity * left", "velocity"),
        "names no hit": changed(SWEEP, "    hits.append(block)\n", ""),
        "names the last hit": changed(SWEEP, "hits.append(block)", "hits = [block]"),
        "names each hit twice": changed(SWEEP, "append(block)", "extend([block, block])"),
        "names what is ahead": changed(SWEEP, "return hits", "return hits + [block] * bool(block)"),
        "names normals": changed(SWEEP, "append(block)", "append(n)"),
        "keeps old hits": changed(SWEEP, "hits = []", "hits = globals().setdefault('old', [])"),
        "returns nothing": changed(SWEEP, "return hits", ""),
        "looks at three blocks": changed(
            SWEEP, "t > left", "t > left or block.id not in ('floor', 'wall', 'bumper')"
        ),
        "caps the speed": "if ball.velocity.length > 200:\n    ball.velocity *= 0.1" + SWEEP,
        "takes ten small steps": """
hits = []
for _ in range(10):
    t, n, block = first_touch(ball, blocks)
    if t <= 0.1:
        ball.position += ball.velocity * t
        ball.velocity = reflect(ball.velocity, n)
        hits.append(block)
    ball.position += ball.velocity * (0.1 - t if t <= 0.1 else 0.1)
return hits""",
    },
    "10.6": {
        "reverses both": "return -vx, -vy",
        "swaps vx and vy": "return -vy, -vx",
        "picks an axis": "return (vx, -vy) if abs(bx - ax) > abs(by - ay) else (-vx, vy)",
        "does not divide": changed(SLANT, " / length", ""),
        "divides by the square": changed(SLANT, "math.hypot(ex, ey)", "ex * ex + ey * ey"),
        "adds the sides": changed(SLANT, "math.hypot(ex, ey)", "abs(ex) + abs(ey)"),
        "divides only one": changed(SLANT, "-ex / length", "-ex"),
        "cuts the decimals": changed(SLANT, " / length", " // length"),
        "takes e for n": changed(SLANT, "ey / length, -ex", "ex / length, ey"),
        "negates neither": changed(SLANT, "-ex /", "ex /"),
        "negates both": changed(SLANT, "= ey /", "= -ey /"),
        "does not swap": changed(SLANT, "ey / length, -ex", "ex / length, -ey"),
        "adds the ends": changed(SLANT, "bx - ax, by - ay", "bx + ax, by + ay"),
        "mixes the ends": changed(SLANT, "by - ay", "ay - by"),
        "has no 2": changed(SLANT, "2 * ", ""),
        "adds": changed(SLANT, "- 2", "+ 2"),
        "uses the speed": changed(SLANT, "hypot(ex, ey)", "hypot(vx, vy)"),
        "takes the slope": (
            "m = (by - ay) / (bx - ax)\nnx, ny = m / math.hypot(m, 1), -1 / math.hypot(m, 1)\n"
            + REFLECT
        ),
        "knows one edge": changed(SLANT, "bx - ax, by - ay", "90, -52"),
        "returns n": changed(SLANT, REFLECT, "return nx, ny"),
    },
}

RIGHT = {
    "2.5": {
        "as a list": VN + "return [vx - 2 * vn * nx, vy - 2 * vn * ny]",
        "in place": VN + "vx -= 2 * vn * nx\nvy -= 2 * vn * ny\nreturn vx, vy",
        "by angles": BY_ANGLES,
        "by parts": VN + "t = vx * -ny + vy * nx\nreturn t * -ny - vn * nx, t * nx - vn * ny",
        "with a guard": VN + "if vn >= 0: return vx, vy\n" + REFLECT,
        "with complex numbers": (
            "w = -complex(vx, -vy) * complex(nx, ny) ** 2\nreturn w.real, w.imag"
        ),
        "with a print": "print(vx, vy)\n" + REFLECT,
    },
    "4.5": {
        "by ifs": CLAMP_BY_IFS,
        "with min outside": (
            "return min(max(x, brick.left), brick.right), min(max(y, brick.top), brick.bottom)"
        ),
        "by sorting": (
            "return [sorted([brick.left, x, brick.right])[1], "
            "sorted([brick.top, y, brick.bottom])[1]]"
        ),
        "by its size": changed(CLAMP, "brick.right", "brick.x + brick.width"),
    },
    "6.4": {
        "by min": WITHIN + "return min(near, key=lambda b: distance(ball, b), default=None)",
        "by sorting": (
            "best = sorted(bricks, key=lambda b: distance(ball, b))[0]\n"
            "if distance(ball, best) < ball.radius:\n    return best"
        ),
        "with r last": changed(
            CLOSEST, "ball.radius", "1e9", "return best", "if least < ball.radius: return best"
        ),
        "with <=": changed(CLOSEST, "d < least", "d <= least"),
        "backward": changed(CLOSEST, "in bricks", "in reversed(bricks)"),
    },
    "8.3": {
        "by if": VN + "if vn < 0:\n    return True\nreturn False",
        "with not": VN + "return not vn > 0",
        "as a number": VN + "return 1 if vn < 0 else 0",
        "with a tiny margin": VN + "return vn < -1e-9",
        "by the angle": "return math.cos(math.atan2(vy, vx) - math.atan2(ny, nx)) < 0",
        "moved across": "return vx * nx < -vy * ny",
    },
    "9.6": {
        "with reflect": SWEEP,
        "while time is left": changed(SWEEP, "while True", "while left > 0"),
        "with a tiny margin": changed(SWEEP, "while True", "while left > 1e-9"),
        "with >=": changed(SWEEP, "t > left", "t >= left"),
        "testing the block": changed(SWEEP, "t > left", "block is None or t > left"),
        **{f"stopping after {n}": stopping_after(n) for n in (4, 10, 100)},
        **{f"pushing out by {by}": pushed(by) for by in (1e-6, 0.001, 0.01)},
        "naming a block once": changed(SWEEP, "hits.append", "if block not in hits: hits.append"),
        "as a tuple": changed(SWEEP, "return hits", "return tuple(hits)"),
        "as a set": changed(SWEEP, "return hits", "return set(hits)"),
        "by coordinates": changed(
            SWEEP,
            "ball.position += ball.velocity * t",
            "ball.x += ball.vx * t\n    ball.y += ball.vy * t",
        ),
        "looking ahead": """
hits, left = [], 1.0
t, n, block = first_touch(ball, blocks)
while t <= left:
    ball.position = ball.position + t * ball.velocity
    ball.velocity -= 2 * ball.velocity.dot(n) * n
    hits, left = hits + [block], left - t
    t, n, block = first_touch(ball, blocks)
ball.position += ball.velocity * left
return hits""",
        "by recursion": """
def go(left):
    t, n, block = first_touch(ball, blocks)
    ball.position += ball.velocity * min(t, left)
    if t > left:
        return []
    ball.velocity = reflect(ball.velocity, n)
    return [block] + go(left - t)
return go(1.0)""",
    },
    "10.6": {
        "with the other normal": changed(SLANT, "ey / length, -ex", "-ey / length, ex"),
        "from b to a": changed(SLANT, "bx - ax, by - ay", "ax - bx, ay - by"),
        "with a root": changed(SLANT, "math.hypot(ex, ey)", "(ex ** 2 + ey ** 2) ** 0.5"),
        "along the edge": (
            EDGE + "k = 2 * (vx * ex + vy * ey) / length**2\nreturn k * ex - vx, k * ey - vy"
        ),
        "by angles": "nx, ny = by - ay, ax - bx\n" + BY_ANGLES,
    },
}
