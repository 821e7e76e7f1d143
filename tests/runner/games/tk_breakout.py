import math
import tkinter as tk

WIDTH, HEIGHT, RADIUS = 600, 440, 7


class Breakout:
    def __init__(self, root):
        self.root = root
        self.canvas = tk.Canvas(root, width=WIDTH, height=HEIGHT, bg="ivory", highlightthickness=0)
        self.canvas.pack()
        self.paddle = self.canvas.create_rectangle(250, 410, 350, 422, fill="navy", width=0)
        self.ball = self.canvas.create_oval(293, 293, 307, 307, fill="black", width=0)
        self.label = self.canvas.create_text(50, 15, text="Score: 0")
        self.bricks = []
        for row, fill in enumerate(["tomato", "gold", "sea green", "steel blue", "orchid"]):
            for x in range(25, WIDTH - 40, 73):
                y = 50 + row * 32
                self.bricks.append(self.canvas.create_rectangle(x, y, x + 36, y + 30, fill=fill))
        self.dx, self.dy = 5, -4
        self.score = 0
        root.bind("<Left>", lambda event: self.slide(-20))
        root.bind("<Right>", lambda event: self.slide(20))

    def slide(self, amount):
        left, _, right, _ = self.canvas.coords(self.paddle)
        self.canvas.move(self.paddle, max(-left, min(amount, WIDTH - right)), 0)

    def touches(self, item, x, y):
        left, top, right, bottom = self.canvas.coords(item)
        return math.hypot(max(left - x, 0, x - right), max(top - y, 0, y - bottom)) < RADIUS

    def loop(self):
        self.canvas.move(self.ball, self.dx, self.dy)
        left, top, right, bottom = self.canvas.coords(self.ball)
        x, y = (left + right) / 2, (top + bottom) / 2

        struck = [brick for brick in self.bricks if self.touches(brick, x, y)]
        if struck:
            self.dy = -self.dy
        for brick in struck:
            self.bricks.remove(brick)
            self.canvas.delete(brick)
            self.score += 1
            self.canvas.itemconfig(self.label, text=f"Score: {self.score}")

        if left <= 0:
            self.dx = abs(self.dx)
        if right >= WIDTH:
            self.dx = -abs(self.dx)
        if top <= 0:
            self.dy = abs(self.dy)
        if self.touches(self.paddle, x, y):
            self.dy = -abs(self.dy)
        if top > HEIGHT:
            self.canvas.coords(self.ball, 293, 293, 307, 307)
            self.dy = -4
        self.root.after(16, self.loop)


if __name__ == "__main__":
    window = tk.Tk()
    window.title("Breakout")
    game = Breakout(window)
    game.loop()
    window.mainloop()
