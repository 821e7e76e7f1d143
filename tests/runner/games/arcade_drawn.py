"""For arcade 2.6: a window that keeps plain numbers, and draws them."""

import arcade

WIDTH, HEIGHT, RADIUS = 400, 300, 6


class Breakout(arcade.Window):
    def __init__(self):
        super().__init__(WIDTH, HEIGHT, "Played")
        self.x, self.y, self.dx, self.dy = 200, 60, 5, 4
        self.bat, self.steer = 200, 0
        self.wall = [(30 + 68 * i, 170 + 44 * j) for j in range(3) for i in range(6)]
        self.knock = arcade.load_sound(":resources:sounds/hit1.wav")

    def on_draw(self):
        arcade.start_render()
        arcade.draw_circle_filled(self.x, self.y, RADIUS, arcade.color.WHITE)
        arcade.draw_rectangle_filled(self.bat, 20, 90, 10, arcade.color.CYAN)
        for x, y in self.wall:
            arcade.draw_rectangle_filled(x, y, width=30, height=30, color=arcade.color.RED)
        arcade.draw_text(f"{len(self.wall)} left", 5, 5)

    def touches(self, x, y, width, height):
        return abs(self.x - x) < width / 2 + RADIUS and abs(self.y - y) < height / 2 + RADIUS

    def update(self, delta_time):
        self.bat = min(max(self.bat + 8 * self.steer, 45), WIDTH - 45)
        self.x += self.dx
        self.y += self.dy
        if self.x < RADIUS:
            self.dx = abs(self.dx)
        if self.x > WIDTH - RADIUS:
            self.dx = -abs(self.dx)
        if self.y > HEIGHT - RADIUS:
            self.dy = -abs(self.dy)
        if self.touches(self.bat, 20, 90, 10):
            self.dy = abs(self.dy)
        if self.y < -RADIUS:
            self.x, self.y, self.dy = 200, 60, 4
        for x, y in self.wall:
            if self.touches(x, y, 30, 30):
                self.wall.remove((x, y))
                arcade.play_sound(self.knock)
                self.dy *= -1
                break

    def on_key_press(self, symbol, modifiers):
        self.steer = {arcade.key.LEFT: -1, arcade.key.RIGHT: 1}.get(symbol, self.steer)
        if symbol == arcade.key.ESCAPE:
            arcade.close_window()

    def on_key_release(self, symbol, modifiers):
        self.steer = 0


Breakout()
arcade.run()
