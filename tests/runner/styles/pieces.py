"""The paddle is a row of turtles, and the bricks are stamps. The loop updates twice."""

import random
import turtle

screen = turtle.Screen()
screen.setup(400, 400)
screen.tracer(0)


def square(x, y):
    made = turtle.Turtle("square")
    made.penup()
    made.goto(x, y)
    return made


def slide(by):
    for piece in bat:
        piece.forward(by)


pen, stamps = square(0, 0), {}
pen.hideturtle()
pen.shapesize(1, 2)
for place in [(-180 + 40 * c, 140 - 20 * r) for c in range(10) for r in range(3)]:
    pen.goto(place)
    stamps[place] = pen.stamp()
bat = [square(x, -170) for x in range(-40, 41, 20)]
ball, velocity = square(0, 0), [6, 9]
screen.listen()
screen.onkeypress(lambda: slide(-10), "Left")
screen.onkeypress(lambda: slide(10), "Right")

while True:
    screen.update()
    for axis in (0, 1):
        to = list(ball.pos())
        to[axis] += velocity[axis]
        struck = [at for at in stamps if abs(at[0] - to[0]) < 30 and abs(at[1] - to[1]) < 20]
        for at in struck:
            pen.clearstamp(stamps.pop(at))
        if struck or abs(to[0]) > 190 or to[1] > 190:
            velocity[axis] *= -1
        else:
            ball.goto(to)
    if velocity[1] < 0 and abs(ball.xcor() - bat[2].xcor()) < 60 and abs(ball.ycor() + 170) < 20:
        velocity = [random.choice((-6, -4, 4, 6)), 9]
    if ball.ycor() < -210:
        ball.home()
        velocity[1] = 9
    screen.update()
