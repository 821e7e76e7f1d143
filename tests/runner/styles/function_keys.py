"""Two players share a Tk canvas, and one has F3 and F4."""

import tkinter as tk

root = tk.Tk()
board = tk.Canvas(root, width=600, height=400, bg="black")
board.pack()
west = board.create_rectangle(10, 160, 22, 240, fill="white")
east = board.create_rectangle(578, 160, 590, 240, fill="white")
ball = board.create_oval(290, 190, 310, 210, fill="white")
vx, vy = 5, 5
for key, bat, dy in (("Up", west, -25), ("Down", west, 25), ("F3", east, -25), ("F4", east, 25)):
    root.bind(f"<{key}>", lambda e, bat=bat, dy=dy: board.move(bat, 0, dy))


def frame():
    global vx, vy
    board.move(ball, vx, vy)
    x0, y0, x1, y1 = board.coords(ball)
    if y0 <= 0 or y1 >= 400:
        vy = -vy
    if {west, east} & set(board.find_overlapping(x0, y0, x1, y1)):
        vx = -vx
    if x1 < 0 or x0 > 600:
        board.coords(ball, 290, 190, 310, 210)
        vx, vy = 5, 5
    root.after(20, frame)


frame()
root.mainloop()
