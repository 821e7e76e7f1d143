"""Changes its canvas, variables, timers and bindings at random. `digest` sums up all of them."""

import random
import tkinter as tk
import zlib

root = tk.Tk()
canvas, score = tk.Canvas(root, width=400, height=300), tk.IntVar()
label = tk.Label(root, text="0")
canvas.pack(), label.pack()
picture, kept = tk.PhotoImage(width=4, height=4), [tk.StringVar()]
digest = traces = alarms = presses = 0
timers = []


def numbers(count):
    return [random.uniform(0, 300) for _ in range(count)]


def any_item():
    number = random.choice(canvas.find_all() or [0])
    return random.choice([number, number, str(number), (number,), random.randrange(60)])


def any_tag():
    return random.choice(["a", "b", "c", "d", "a&&b", any_item(), any_item(), any_item()])


def create():
    tags = random.sample("abcd", random.randrange(3))
    random.choice(
        [
            lambda: canvas.create_rectangle(numbers(4), tags=tags, outline="", fill="red"),
            lambda: canvas.create_oval(numbers(4), tags=tags, width=3),
            lambda: canvas.create_line(numbers(6), tags=tags, arrow="last", dash=(2, 1)),
            lambda: canvas.create_polygon(numbers(8), tags=tags, smooth=True),
            lambda: canvas.create_text(numbers(2), tags=tags, text="a {b $c", font=("Arial", 9)),
            lambda: canvas.create_image(numbers(2), tags=tags, image=picture),
        ]
    )()


def count(name):
    globals()[name] += 1


def restack(move):
    if canvas.find_withtag(other := any_item()):
        move(any_tag(), *random.choice([(), (other,)]))


CHANGES = [
    *[create] * 4,
    lambda: canvas.delete(any_tag(), any_item()),
    lambda: canvas.move(any_tag(), *numbers(2)),
    lambda: canvas.scale(any_tag(), 0, 0, 0.7, 0.9),
    lambda: canvas.itemconfig(any_tag(), state=random.choice(["hidden", "normal"])),
    lambda: canvas.addtag_withtag("c", any_tag()),
    lambda: canvas.addtag_below("a", any_item()),
    lambda: canvas.dtag(any_tag(), "b"),
    lambda: restack(canvas.tag_raise),
    lambda: restack(canvas.tag_lower),
    lambda: score.set(score.get() + 1),
    lambda: kept.append(tk.StringVar(value=kept.pop().get() + "x")),
    lambda: label.config(text=label["text"] + "1"),
    lambda: root.title(root.title() + "!"),
    lambda: timers.append(root.after(random.randrange(20, 200), count, "alarms")),
    lambda: timers and root.after_cancel(timers.pop()),
    lambda: root.bind("<Left>", lambda event: count("presses"), add="+"),
    lambda: root.unbind("<Left>"),
]


def describe(item):
    options = {name: str(about[-1]) for name, about in canvas.itemconfigure(item).items()}
    return item, canvas.type(item), canvas.coords(item), canvas.bbox(item), options


def step():
    global digest
    for change in random.choices(CHANGES, k=6):
        change()
    state = [*map(describe, canvas.find_all()), canvas.find_overlapping(50, 50, 200, 200)]
    state += [score.get(), str(kept[0]), kept[0].get(), label["text"], root.title(), timers]
    digest = zlib.crc32(repr(state).encode())
    root.after(16, step)


for _ in range(20):
    create()
score.trace_add("write", lambda *args: count("traces"))
step()
root.mainloop()
