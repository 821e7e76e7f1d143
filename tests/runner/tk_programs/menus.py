"""A game behind dialogs, whose paddle follows the keys by their events' type and time."""

import tkinter as tk
from tkinter import colorchooser, filedialog, messagebox, simpledialog

root = tk.Tk()
root.eval("tk::PlaceWindow . center")
root.deiconify(), root.state("normal"), root.attributes("-topmost", True), root.bell()
while messagebox.askyesno("Rules", "Read the rules again?"):
    messagebox.showinfo("Rules", "Hit the ball.")
while (level := simpledialog.askstring("Level", "easy or hard?")) not in ("easy", "hard"):
    pass
lives = simpledialog.askinteger("Lives", "How many?", minvalue=2, maxvalue=5)
print("answers", messagebox.askokcancel(), level, lives, repr(filedialog.askopenfilename()))
canvas = tk.Canvas(root, width=480, height=360, background=colorchooser.askcolor()[1])
canvas.pack()

splash = tk.Toplevel(root)
splash.attributes("-fullscreen", True), splash.deiconify(), splash.grab_set()
tk.Button(splash, text="Quit", command=root.destroy).pack()
tk.Button(splash, text="Go on", command=splash.destroy).pack()
menu = tk.Menu(root)
menu.add_command(label="Help")
menu.tk_popup(5, 5), menu.post(5, 5), root.update()
print("full", splash.winfo_width() == root.winfo_screenwidth())
print("shown", [root.tk.call("winfo", "ismapped", w) for w in (root, splash, menu)])
root.wait_window(splash)

paddle = canvas.create_rectangle(200, 330, 280, 340, fill="black")
ball = canvas.create_oval(234, 298, 248, 312, fill="blue")
vx, vy, way, last = 3, -4, 0, 0
heard = set()


def hear(text):
    if text not in heard:
        heard.add(text)
        print(text)


def key(event):
    global way, last
    assert event.time >= last
    last, is_press = event.time, event.type == tk.EventType.KeyPress
    way = {"Left": -8, "Right": 8}.get(event.keysym, 0) if is_press else 0
    hear(f"{event.type.name} {event.keysym} {event.keysym_num} {event.widget}")


def step():
    global vx, vy
    canvas.move(paddle, way, 0), canvas.move(ball, vx, vy)
    left, top, right, bottom = canvas.coords(ball)
    vx = abs(vx) if left < 0 else -abs(vx) if right > 480 else vx
    is_hit = paddle in canvas.find_overlapping(left, top, right, bottom)
    vy = abs(vy) if top < 0 else -abs(vy) if is_hit or bottom > 360 else vy
    root.after(16, step)


def start(event):
    canvas.delete("current")
    print("left", canvas.find_withtag("start"))
    step()


canvas.create_text(30, 20, text="Start", tags="start")
canvas.tag_bind("start", "<Button-1>", start)
canvas.bind("<Configure>", lambda event: hear(f"size {event.width}"))
root.bind("<KeyPress>", key), root.bind("<KeyRelease>", key)
canvas.focus_set()
root.mainloop()
