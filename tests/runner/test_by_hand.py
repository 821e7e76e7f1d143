"""Play in a real window, with real keys: the run is kept at F9, and replays as it was."""

from pathlib import Path

import pytest

from watched_games import press, replay_of, run, saved_frames, start_carom, wait_until, write

# Each game turns its ball at the key "a", notes that in a file, and ends at "q".
BALL = """
import os
x, y, dx, dy, turns, frames = 100, 100, 5, 3, 0, 0
def step():
    global x, y, dx, dy, frames
    x, y, frames = x + dx, y + dy, frames + 1
    dx, dy = (dx if 10 < x < 310 else -dx), (dy if 10 < y < 230 else -dy)
    if frames == 110:
        open("flying", "w").close()
    if turns and frames > turns + 20:
        open("turned", "w").close()
def turn(*_):
    global dx, dy, turns
    dx, dy, turns = -dx, -dy, frames
"""
GAMES = {
    "pygame": """
import pygame
screen, clock = pygame.display.set_mode((320, 240)), pygame.time.Clock()
pygame.display.set_caption("Played")
while True:
    keys = [event.key for event in pygame.event.get() if event.type == pygame.KEYDOWN]
    if pygame.K_q in keys:
        break
    if pygame.K_a in keys:
        turn()
    step()
    screen.fill("black")
    pygame.draw.circle(screen, "white", (x, y), 10)
    pygame.display.flip()
    clock.tick(200)
""",
    "pgzrun.go": """
import pgzrun, sys
WIDTH, HEIGHT, TITLE = 320, 240, "Played"
def update():
    step()
def draw():
    screen.draw.filled_circle((x, y), 10, "white")
def on_key_down(key):
    {keys.A: turn, keys.Q: sys.exit}.get(key, int)()
pgzrun.go()
""",
    "turtle": """
import turtle
screen, ball = turtle.Screen(), turtle.Turtle("circle")
screen.setup(320, 240), screen.title("Played"), screen.tracer(0), ball.penup()
def tick():
    step(), ball.goto(x - 160, y - 120), screen.update(), screen.ontimer(tick, 5)
screen.listen(), screen.onkeypress(turn, "a"), screen.onkeypress(screen.bye, "q")
tick()
turtle.done()
""",
    "tkinter": """
import tkinter
root = tkinter.Tk()
root.title("Played")
canvas = tkinter.Canvas(root, width=320, height=240)
canvas.pack()
ball = canvas.create_oval(0, 0, 20, 20)
def tick():
    step(), canvas.coords(ball, x - 10, y - 10, x + 10, y + 10), root.after(5, tick)
root.bind("a", turn), root.bind("q", lambda event: root.destroy())
tick()
root.mainloop()
""",
    "pyglet": """
import pyglet
window, ball = pyglet.window.Window(320, 240, "Played"), pyglet.shapes.Circle(0, 0, 10)
def update(dt):
    step()
    ball.position = x, y
@window.event
def on_key_press(symbol, modifiers):
    {ord("a"): turn, ord("q"): window.close}.get(symbol, int)()
pyglet.clock.schedule_interval(update, 0.005)
pyglet.app.run()
""",
}


@pytest.mark.parametrize("library", GAMES)
def test_a_game_is_played_kept_at_f9_and_replayed(cli, screen, monkeypatch, library):
    monkeypatch.delenv("SDL_VIDEODRIVER", raising=False)
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    options = [] if library == "pygame" else ["--no-shots"]
    carom = start_carom("record", *options, write(BALL + GAMES[library]))
    try:
        wait_until(Path("flying").exists)
        press("a")
        wait_until(Path("turned").exists)
        press("F9")
        said = next(line for line in carom.stderr if "recorded" in line)
        so_far = int(said.split()[2].replace(",", ""))
        press("q")
        err = carom.communicate(timeout=60)[1]
    finally:
        carom.kill()
    assert (carom.returncode, "Traceback" in err, "ball: " in err) == (0, False, True), err
    assert 100 < so_far <= len(saved_frames())
    assert replay_of(cli) == {"differs_from": None, "new_faults": [], "error": None}
    write(BALL.replace("= -dx, -dy, frames", "= dx, dy, frames") + GAMES[library])
    assert replay_of(cli)["differs_from"] >= 100


def test_a_dialog_is_answered_with_return_and_its_answer_is_replayed(screen, capfd):
    write("""
        import tkinter
        from tkinter import simpledialog
        root = tkinter.Tk()
        root.withdraw()
        def note():
            dialogs = [one for one in root.winfo_children() if one.winfo_viewable()]
            if not dialogs:
                return root.tk.call("after", 20, root.register(note))
            dialogs[0].entry.focus_force(), root.update_idletasks()
            root.tk.call("after", 200, "event", "generate", dialogs[0].entry, "<Return>")
        note()
        print(simpledialog.askstring("Played", "Name?", initialvalue="Ada"))
        """)
    capture, _ = run("hand")
    assert capfd.readouterr().out.split() == ["Ada"]
    assert run("replay", tape=capture.plays[0].tape)[1].out.split() == ["Ada"]
