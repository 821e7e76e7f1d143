import os
import sys

import pygame as pg

pg.init()
s = pg.display.set_mode((620, 480))
f = pg.font.Font(None, 36)
t = pg.time.Clock()

o = {"a": 300, "b": 300, "c": 10, "d": 10, "e": 4, "f": -5}
m = {"a": 260, "b": 450, "c": 100, "d": 12}
zz = [
    {"a": 1 + i % 10 * 62, "b": 60 + i // 10 * 24, "c": 60, "d": 22, "k": True} for i in range(60)
]
n = 0
nn = 0
if os.path.exists("highscore.txt"):
    with open("highscore.txt") as h:
        nn = int(h.read() or 0)


def g1():
    u = {"Play": pg.Rect(230, 200, 160, 50), "Quit": pg.Rect(230, 280, 160, 50)}
    while True:
        for v in pg.event.get():
            if v.type == pg.QUIT or (
                v.type == pg.MOUSEBUTTONDOWN and u["Quit"].collidepoint(v.pos)
            ):
                sys.exit()
            if v.type == pg.MOUSEBUTTONDOWN and u["Play"].collidepoint(v.pos):
                return
        s.fill((0, 0, 0))
        s.blit(f.render("WALL SMASH", True, (255, 200, 0)), (230, 100))
        for w, r in u.items():
            pg.draw.rect(s, (60, 60, 160), r)
            s.blit(f.render(w, True, (255, 255, 255)), (r.x + 52, r.y + 13))
        pg.display.flip()
        t.tick(30)


def g2():
    global n, nn
    j = False
    for q in zz:
        if not q["k"] or o["b"] + o["d"] <= q["b"] or o["b"] >= q["b"] + q["d"]:
            continue
        if o["a"] + o["c"] > q["a"] and o["a"] < q["a"] + q["d"]:
            q["k"] = False
            j = True
            n += 10
            nn = max(n, nn)
            with open("highscore.txt", "w") as h:
                h.write(str(nn))
    return j


g1()
while True:
    for v in pg.event.get():
        if v.type == pg.QUIT:
            sys.exit()
    m["a"] = max(0, min(520, pg.mouse.get_pos()[0] - 50))

    for p, w in ("ae", "bf"):
        o[p] += o[w]
        if g2():
            o[p] -= o[w]
            o[w] = -o[w]
    if (o["a"] < 0 and o["e"] < 0) or (o["a"] > 610 and o["e"] > 0):
        o["e"] = -o["e"]
    if o["b"] < 0:
        o["f"] = 5
    if m["b"] - 10 < o["b"] < m["b"] + 12 and m["a"] - 10 < o["a"] < m["a"] + 100:
        o["f"] = -5
    if o["b"] > 480:
        o.update(a=300, b=300, f=-5)

    s.fill((0, 0, 0))
    for q in zz:
        if q["k"]:
            pg.draw.rect(s, (200, q["b"], 60), (q["a"], q["b"], q["c"], q["d"]))
    for q in (m, o):
        pg.draw.rect(s, (255, 255, 255), (q["a"], q["b"], q["c"], q["d"]))
    s.blit(f.render(f"{n}   best {nn}", True, (255, 255, 255)), (10, 10))
    pg.display.flip()
    t.tick(60)
