/* global background, circle, createCanvas, createVector, keyIsDown, rect, rectMode */
/* global CENTER, LEFT_ARROW, RIGHT_ARROW, height, width */
/* exported setup, draw */
let position, velocity;
const paddle = { x: 200, y: 280, w: 90, h: 12 };
let bricks = [];

function setup() {
  createCanvas(400, 300);
  rectMode(CENTER);
  position = createVector(200, 220);
  velocity = createVector(3, -2.5);
  for (let n = 0; n < 10; n++) {
    bricks.push({ x: 40 + (n % 5) * 80, y: 40 + Math.floor(n / 5) * 50, w: 56, h: 24 });
  }
}

function meets(box) {
  return Math.abs(position.x - box.x) < box.w / 2 + 6 && Math.abs(position.y - box.y) < box.h / 2 + 6;
}

function draw() {
  if (keyIsDown(LEFT_ARROW)) paddle.x -= 6;
  if (keyIsDown(RIGHT_ARROW)) paddle.x += 6;
  position.add(velocity);
  if (position.x < 6) velocity.x = Math.abs(velocity.x);
  if (position.x > width - 6) velocity.x = -Math.abs(velocity.x);
  if (position.y < 6) velocity.y = Math.abs(velocity.y);
  if (position.y > height) position.set(200, 150);
  if (velocity.y > 0 && meets(paddle)) velocity.y *= -1;
  for (const brick of bricks) {
    if (meets(brick)) {
      velocity.y *= -1;
      bricks = bricks.filter((other) => other !== brick);
      break;
    }
  }
  background(30);
  for (const box of bricks) rect(box.x, box.y, box.w, box.h);
  rect(paddle.x, paddle.y, paddle.w, paddle.h);
  circle(position.x, position.y, 12);
}
