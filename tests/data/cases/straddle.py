"""A box ball. A side counts only if the ball straddles that one edge. Turns only when moving in."""


def edge(lo, hi, start, end):
    if lo < start < hi < end:
        return -1, hi - start
    if start < lo < end < hi:
        return 1, end - lo
    return 0, float("inf")


def answer(ball, blocks, stop_at, deepest=False):
    ball.move()
    hits, w, h = [], ball.width / 2, ball.height / 2
    for b in blocks.near(ball):
        if not (
            ball.x - w < b.right
            and ball.x + w > b.left
            and ball.y - h < b.bottom
            and ball.y + h > b.top
        ):
            continue
        nx, dx = edge(ball.x - w, ball.x + w, b.left, b.right)
        ny, dy = edge(ball.y - h, ball.y + h, b.top, b.bottom)
        if not (nx or ny):
            continue
        use_y = dy > dx if deepest and nx and ny else dy < dx
        if use_y and ball.vy * ny < 0:
            ball.vy = -ball.vy
        if not use_y and ball.vx * nx < 0:
            ball.vx = -ball.vx
        hits.append(b)
        if stop_at(b):
            break
    return hits


def solid(b):
    return b.health is None and not b.paddle


def first_only(ball, blocks):  # one block a frame, the paddle first
    return answer(ball, blocks, lambda b: True, deepest=True)


def past_paddle(ball, blocks):  # the first fix: only a wall ends the loop
    return answer(ball, blocks, solid, deepest=True)


def step(ball, blocks):  # three months on: the shallower side wins
    return answer(ball, blocks, solid)


def no_stop(ball, blocks):  # later still: every block is answered
    return answer(ball, blocks, lambda b: False)


def modern(ball, blocks):  # today: a round ball, and the longer offset picks the side
    ball.move()
    hits = []
    for b in blocks.near(ball):
        ox = ball.x - min(max(ball.x, b.left), b.right)
        oy = ball.y - min(max(ball.y, b.top), b.bottom)
        if ox * ox + oy * oy <= ball.radius**2:
            hits.append(b)
            if abs(ox) > abs(oy):
                ball.vx = abs(ball.vx) * (1 if ox > 0 else -1)
            else:
                ball.vy = abs(ball.vy) * (1 if oy > 0 else -1)
    return hits
