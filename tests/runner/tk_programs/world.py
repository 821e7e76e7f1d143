"""A turtle game in its own units. A click on a turtle starts it, and the paddle is dragged."""

import contextlib
import turtle

screen = turtle.Screen()
screen.setup(420, 420)
screen.setworldcoordinates(0, 0, 200, 200)
print("answers", screen.textinput("Name", "Who?"), screen.numinput("Speed", "?", 2, 1, 5))


@contextlib.contextmanager
def no_animation():
    screen.tracer(0)
    yield
    screen.tracer(1)


def make(shape, x, y):
    made = turtle.Turtle(shape)
    made.speed(0), made.penup(), made.goto(x, y)
    return made


def start(x, y):
    global dx, dy
    if not dx:
        print("clicked", round(x), round(y))
        dx, dy = 3, 2


button, ball, paddle = make("square", 20, 180), make("circle", 100, 100), make("square", 100, 10)
paddle.shapesize(1, 4)
dx = dy = 0
button.onclick(start)
paddle.ondrag(lambda x, y: paddle.setx(x))
while True:
    with getattr(screen, "no_animation", no_animation)():
        x, y = ball.xcor() + dx, ball.ycor() + dy
        ball.goto(x, y)
        is_hit = y < 20 and abs(x - paddle.xcor()) < 25
        dx = abs(dx) if x < 5 else -abs(dx) if x > 195 else dx
        dy = abs(dy) if is_hit or y < 5 else -abs(dy) if y > 195 else dy
