"""Each brick that is touched reverses y. The velocity is global, and only y is declared."""

import tkinter as tk

root = tk.Tk()
canvas = tk.Canvas(root, width=320, height=300)
canvas.pack()
paddle = canvas.create_rectangle(120, 270, 200, 280, fill="black")
corners = [(30 + 100 * c, 40 + 70 * r) for r in range(2) for c in range(3)]
bricks = [canvas.create_rectangle(x, y, x + 50, y + 30, fill="red") for x, y in corners]
ball = canvas.create_rectangle(150, 220, 162, 232, fill="blue")
dx, dy = 3.3, -4.2
canvas.bind("<Motion>", lambda event: canvas.coords(paddle, event.x - 40, 270, event.x + 40, 280))


def break_bricks():
    global dy
    for item in canvas.find_overlapping(*canvas.coords(ball)):
        if item in bricks:
            bricks.remove(item)
            canvas.delete(item)
            dy = -dy


def frame():
    global dx, dy
    canvas.move(ball, dx, dy)
    left, top, right, bottom = canvas.coords(ball)
    if left < 0 or right > 320:
        dx = abs(dx) if left < 0 else -abs(dx)
    if top < 0 or paddle in canvas.find_overlapping(left, top, right, bottom):
        dy = abs(dy) if top < 0 else -abs(dy)
    if top > 300:
        canvas.coords(ball, 150, 220, 162, 232)
        dy = -4.2
    break_bricks()
    root.after(16, frame)


frame()
root.mainloop()
