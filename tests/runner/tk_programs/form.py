"""Asks for a password and some settings, and then flies a ball that the Left key turns."""

import tkinter as tk
from pathlib import Path
from tkinter import ttk


def tell(name):
    Path(name).touch()


def show(event):
    print(event.type.name, event.keysym, event.keycode, event.time, event.serial, event.widget)


root = tk.Tk()
root.geometry("+0+0")
canvas = tk.Canvas(root, width=320, height=240)
canvas.pack()
form = tk.Toplevel(root)
form.geometry("200x300+400+0")
secret, is_fast, length = tk.StringVar(), tk.BooleanVar(), tk.IntVar()
entry, levels = tk.Entry(form, show="*", textvariable=secret), tk.Listbox(form)
notes, speed = tk.Text(form), tk.Scale(form, from_=3, to=9, orient="horizontal", showvalue=False)
fast = ttk.Checkbutton(form, variable=is_fast, command=lambda: print("fast", is_fast.get()))
done = tk.Button(form, text="Play")
for row, widget in enumerate([entry, fast, levels, notes, speed, done]):
    widget.place(x=0, y=50 * row, width=200, height=50)
levels.insert("end", "easy", "hard")
levels.bind("<<ListboxSelect>>", lambda event: print("level", levels.curselection()))
secret.trace_add("write", lambda *args: length.set(len(secret.get())))
form.bind("<Key>", show)
form.wait_visibility(), form.grab_set(), entry.focus_force()


def finish():
    global dx
    print(entry.get(), secret.get(), length.get(), repr(notes.get("1.0", "end")), speed.get())
    dx = speed.get() + is_fast.get()
    form.destroy()


done["command"] = finish
root.after(100, tell, "asking")
root.wait_window(form)
ball, dy, frames = canvas.create_oval(100, 100, 110, 110), 2, 0


def turn(event):
    global dx
    dx = -dx
    show(event)
    root.after(100, root.destroy)


def step():
    global dx, dy, frames
    canvas.move(ball, dx, dy)
    left, top, right, bottom = canvas.coords(ball)
    dx = abs(dx) if left < 0 else -abs(dx) if right > 320 else dx
    dy = abs(dy) if top < 0 else -abs(dy) if bottom > 240 else dy
    frames += 1
    if frames == 150:
        tell("flying")
    root.after(2, step)


canvas.create_text(100, 200, text="Click here", tags="sign")
canvas.tag_bind("sign", "<1>", lambda event: print("clicked", canvas.find_withtag("current")))
root.bind("<Left>", turn)
root.focus_force()
step()
root.mainloop()
