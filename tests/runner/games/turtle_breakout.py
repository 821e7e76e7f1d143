from math import hypot
from turtle import Screen, Turtle


class Piece(Turtle):
    def __init__(self, shape, color, x, y, width=20, height=20):
        super().__init__(shape)
        self.color(color)
        self.penup()
        self.shapesize(height / 20, width / 20)
        self.goto(x, y)


def gap(piece, half_width, half_height):
    """How far the middle of the ball is from the edge of a piece."""
    across = max(abs(ball.xcor() - piece.xcor()) - half_width, 0)
    up = max(abs(ball.ycor() - piece.ycor()) - half_height, 0)
    return hypot(across, up)


def smash():
    found = False
    for brick in bricks:
        if ball.distance(brick) < 22:
            brick.hideturtle()
            brick.goto(1000, 1000)
            found = True
    return found


def tick():
    x, y = ball.position()
    ball.setx(x + ball.x_move)
    if smash():
        ball.setx(x)
        ball.x_move *= -1
    ball.sety(y + ball.y_move)
    if smash():
        ball.sety(y)
        ball.y_move *= -1

    if ball.xcor() > 340:
        ball.x_move = -abs(ball.x_move)
    if ball.xcor() < -340:
        ball.x_move = abs(ball.x_move)
    if ball.ycor() > 290:
        ball.y_move = -abs(ball.y_move)
    if ball.y_move < 0 and gap(paddle, 60, 10) < 10:
        ball.y_move = abs(ball.y_move)
    if ball.ycor() < -320:
        ball.goto(0, -100)
        ball.y_move = abs(ball.y_move)

    screen.update()
    screen.ontimer(tick, 16)


def go_left():
    paddle.setx(max(paddle.xcor() - 25, -290))


def go_right():
    paddle.setx(min(paddle.xcor() + 25, 290))


screen = Screen()
screen.setup(700, 600)
screen.bgcolor("black")
screen.tracer(0)

paddle = Piece("square", "deep sky blue", 0, -260, width=120)
ball = Piece("circle", "white", 0, -100)
ball.x_move, ball.y_move = 5, 6
bricks = []
for row, color in enumerate(["red", "orange", "yellow", "green", "purple"]):
    for column in range(8):
        bricks.append(Piece("square", color, -301 + column * 86, 220 - row * 26, width=80))

screen.listen()
screen.onkeypress(go_left, "Left")
screen.onkeypress(go_right, "Right")
tick()
screen.mainloop()
