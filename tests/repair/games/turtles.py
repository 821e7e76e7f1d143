"""The paddle is tested by its distance, and with no direction test."""

import turtle

screen = turtle.Screen()
screen.setup(400, 300)
screen.tracer(0)
paddle, ball = turtle.Turtle("square"), turtle.Turtle("circle")
paddle.shapesize(4, 1)
for one in (paddle, ball):
    one.penup()
paddle.goto(-160, 0)
ball.dx, ball.dy = 5.3, 4.1
screen.onkeypress(lambda: paddle.sety(min(paddle.ycor() + 10, 110)), "Up")
screen.onkeypress(lambda: paddle.sety(max(paddle.ycor() - 10, -110)), "Down")
screen.listen()


def frame():
    ball.goto(ball.xcor() + ball.dx, ball.ycor() + ball.dy)
    if abs(ball.ycor()) > 140 and ball.ycor() * ball.dy > 0:
        ball.dy *= -1
    if ball.xcor() > 190 and ball.dx > 0:
        ball.dx *= -1
    if ball.distance(paddle) < 30:
        ball.dx *= -1
    if ball.xcor() < -210:
        ball.goto(0, 0)
        ball.dx = 5.3
    screen.update()
    screen.ontimer(frame, 16)


frame()
screen.mainloop()
