"""Prints what Tk's calls give. It needs no player, so it must print the same with no window."""

import tkinter as tk
from tkinter import ttk


def say(text, result=None):
    return lambda *args: print(text) or result


def show(event):
    print(repr(event.type), event.widget, event.keysym, repr(event.char), event.keysym_num)
    print(event.num, event.x, event.y, event.state, event.delta, event.width, event.send_event)


def pause(ms=5):
    over = tk.BooleanVar()
    root.after(ms, over.set, True)
    root.wait_variable(over)


root = tk.Tk()
root.geometry("300x200")
canvas = tk.Canvas(root, highlightthickness=0)
canvas.pack(fill="both", expand=True)
root.wait_visibility()
canvas.focus_force()
pause(100)
print(canvas.winfo_width(), canvas.winfo_height(), root.geometry().partition("+")[0])
print(root.state(), canvas.winfo_viewable(), root.focus_get())

canvas.bind("<Key>", say("any key"))
canvas.bind("a", show)
canvas.bind("<Control-a>", say("control a", "break"))
root.bind("<KeyPress-a>", say("window"))
root.bind_class("Canvas", "<a>", say("class"))
root.bind_all("<Key>", say("all"))
canvas.bind("<Motion>", say("motion"))
canvas.bind("<B1-Motion>", show)
canvas.bind("<3>", show)
canvas.bind("<Button-3>", say("added"), add="+")
canvas.bind("<<Serve>>", say("served"))
canvas.event_add("<<Serve>>", "<space>")
canvas.event_generate("<a>", x=2, y=3)  # by default, each system gives another place
for sequence in ("<b>", "<Control-a>", "<Motion>", "<<Serve>>"):
    canvas.event_generate(sequence)
canvas.event_generate("<B1-Motion>", x=5, y=7)
canvas.event_generate("<Button-3>", x=8, y=9)
canvas.event_generate("<<Serve>>", when="tail")
print("before the tail")
pause()
canvas.unbind("<Key>"), canvas.unbind("<KeyPress-a>"), root.unbind_class("Canvas", "a")
root.unbind_all("<KeyPress>")
canvas.event_generate("<a>"), canvas.event_generate("<space>")
print(sorted(canvas.bind()))
try:
    root.bind("<left>", show)
except tk.TclError as error:
    print(error)

root.after_cancel(root.after(1, say("cancelled")))
root.after_idle(print, "idle")
root.after_idle(root.after, 5, root.quit)
root.mainloop()
if hasattr(root, "after_info"):
    waiting = root.after(9000, print)
    print(waiting in root.after_info(), root.after_info(waiting)[1])

level = tk.IntVar(value=1)
level.trace_add("write", lambda *args: print("level", level.get()))
level.set(2)
ttk.Radiobutton(root, variable=level, value=3, command=say("picked")).invoke()
tk.Button(root, command=say("pressed")).invoke()
menu = tk.Menu(root, tearoff=False)
menu.add_command(label="New", command=say("new"))
menu.invoke(0)
text, names = tk.Text(root), tk.Listbox(root)
text.insert("1.0", "notes"), names.insert("end", "Ann", "Bo"), names.selection_set(1)
print(repr(text.get("1.0", "end")), names.curselection(), names.get(0, "end"))
root.clipboard_clear(), root.clipboard_append("copied")
print(root.clipboard_get())

dialog = tk.Toplevel(root)
dialog.transient(root), dialog.wait_visibility(), dialog.grab_set()
print(root.grab_current())
dialog.bind("<Destroy>", say("destroyed"))
root.tk.eval("proc bgerror args {}")
root.after(5, dialog.destroy)
dialog.after(50, say("its window is gone"))
root.wait_window(dialog)
print(root.grab_current())
root.after(100, root.quit)
root.mainloop()
print("the end")
