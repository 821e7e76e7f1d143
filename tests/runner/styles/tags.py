"""The canvas holds everything, by tags. The game plays itself, with no paddle and a floor."""

import tkinter as tk

root = tk.Tk()
canvas = tk.Canvas(root, width=400, height=300)
canvas.pack()
for n in range(30):
    x, y = n % 10 * 40, 30 + n // 10 * 20
    canvas.create_rectangle(x, y, x + 40, y + 20, tags="brick")
canvas.create_rectangle(193, 193, 207, 207, tags="ball")
speed = [5, -7]


def tick():
    for axis, step in enumerate([(speed[0], 0), (0, speed[1])]):
        canvas.move("ball", *step)
        left, top, right, bottom = canvas.coords("ball")
        near = canvas.find_overlapping(left + 1, top + 1, right - 1, bottom - 1)
        struck = set(near) & set(canvas.find_withtag("brick"))
        for brick in struck:
            canvas.delete(brick)
        if struck or min(left, top) < 0 or right > 400 or bottom > 300:
            canvas.move("ball", -step[0], -step[1])
            speed[axis] *= -1
    root.after(16, tick)


tick()
root.mainloop()
