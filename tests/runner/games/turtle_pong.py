import random
import time
import turtle

wn = turtle.Screen()
wn.title("Pong")
wn.bgcolor("black")
wn.setup(width=800, height=600)
wn.tracer(0)


def make(x, tall):
    t = turtle.Turtle("square")
    t.color("white")
    t.shapesize(stretch_wid=tall, stretch_len=1)
    t.penup()
    t.goto(x, 0)
    return t


paddle_a = make(-350, 5)
paddle_b = make(350, 5)
ball = make(0, 1)
ball.dx = 7
ball.dy = 4

pen = turtle.Turtle(visible=False)
pen.color("white")
pen.penup()
pen.goto(0, 255)
score = [0, 0]


def show_score():
    pen.clear()
    pen.write(f"{score[0]} : {score[1]}", align="center", font=("Courier", 24, "normal"))


def nudge(paddle, amount):
    paddle.sety(max(-250, min(250, paddle.ycor() + amount)))


wn.listen()
wn.onkeypress(lambda: nudge(paddle_a, 20), "w")
wn.onkeypress(lambda: nudge(paddle_a, -20), "s")
wn.onkeypress(lambda: nudge(paddle_b, 20), "Up")
wn.onkeypress(lambda: nudge(paddle_b, -20), "Down")
show_score()

while True:
    wn.update()
    time.sleep(1 / 60)
    ball.goto(ball.xcor() + ball.dx, ball.ycor() + ball.dy)

    # Top and bottom
    if ball.ycor() > 290:
        ball.sety(290)
        ball.dy = -4
    if ball.ycor() < -290:
        ball.sety(-290)
        ball.dy = 4

    # Points
    if abs(ball.xcor()) > 410:
        score[ball.xcor() < 0] += 1
        show_score()
        ball.goto(0, 0)
        ball.dx *= -1

    # Paddles: every return has its own pace
    for paddle in (paddle_a, paddle_b):
        if abs(ball.xcor() - paddle.xcor()) < 20 and abs(ball.ycor() - paddle.ycor()) < 60:
            pace = random.choice([4, 7, 12])
            ball.dx = -pace if ball.dx > 0 else pace
