"""For arcade 3: a menu and a level as views, with sprites in a scene."""

import arcade


class Menu(arcade.View):
    def on_draw(self):
        self.clear()
        arcade.draw_text("Press space", 150, 150)

    def on_key_press(self, symbol, modifiers):
        if symbol == arcade.key.SPACE:
            self.window.show_view(Level())


class Level(arcade.View):
    def __init__(self):
        super().__init__()
        self.ball = arcade.SpriteCircle(6, arcade.color.WHITE, center_x=200, center_y=60)
        self.ball.change_x, self.ball.change_y = 5, 4
        self.paddle = arcade.SpriteSolidColor(90, 10, 200, 20)
        self.scene = arcade.Scene()
        self.scene.add_sprite("movers", self.ball)
        self.scene.add_sprite("movers", self.paddle)
        self.scene.add_sprite_list("bricks", use_spatial_hash=True)
        for n in range(18):
            brick = arcade.SpriteSolidColor(30, 30, 30 + 68 * (n % 6), 170 + 44 * (n // 6))
            self.scene.add_sprite("bricks", brick)
        self.score = arcade.Text("0", 5, 5)
        self.knock = arcade.load_sound(":resources:sounds/hit1.wav")

    def on_draw(self):
        self.clear()
        self.scene.draw()
        self.score.draw()

    def on_mouse_motion(self, x, y, dx, dy):
        self.paddle.center_x = x

    def on_key_press(self, symbol, modifiers):
        if symbol == arcade.key.ESCAPE:
            arcade.exit()

    def on_update(self, delta_time):
        ball = self.ball
        ball.update()
        if ball.left < 0:
            ball.change_x = abs(ball.change_x)
        if ball.right > self.width:
            ball.change_x = -abs(ball.change_x)
        if ball.top > self.height:
            ball.change_y = -abs(ball.change_y)
        if arcade.check_for_collision(ball, self.paddle):
            ball.change_y = abs(ball.change_y)
        if ball.top < 0:
            ball.position, ball.change_y = (200, 60), 4
        for brick in arcade.check_for_collision_with_list(ball, self.scene["bricks"])[:1]:
            brick.remove_from_sprite_lists()
            self.knock.play()
            self.score.text = str(int(self.score.text) + 1)
            ball.change_y *= -1


arcade.Window(400, 300, "Played").run(Menu())
