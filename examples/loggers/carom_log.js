// Logs a game for Carom. Copy the class into your game, and call frame() after things have moved.
// The ball is {x, y, vx, vy, radius}, by its centre. A rect is {x, y, w, h}, by its least corner.
// `write` gets each line. In a browser, collect the lines in an array and save them as run.jsonl.
class CaromLog {
  constructor(write, width, height) {
    this.line = (data) => write(JSON.stringify(data) + "\n"); // NaN is written as null
    this.line({ format: 1, arena: { rect: [0, 0, width, height], open: ["bottom"] } });
  }

  frame(ball, bricks, paddles) {
    const rects = (list) => list.map((r) => ({ rect: [r.x, r.y, r.w, r.h] }));
    this.line({
      balls: [{ position: [ball.x, ball.y], velocity: [ball.vx, ball.vy], radius: ball.radius }],
      blocks: rects(bricks),
      paddles: rects(paddles),
    });
  }
}

// A demo with a bug: the ball steps over the thin brick.
//   node carom_log.js && carom check run.jsonl
const fs = require("fs");
const file = fs.openSync("run.jsonl", "w");
const log = new CaromLog((line) => fs.writeSync(file, line), 200, 200);
const ball = { x: 60, y: 100, vx: 1.5, vy: 20, radius: 4 };
const brick = { x: 50, y: 60, w: 60, h: 4 };
const paddle = { x: 40, y: 180, w: 60, h: 8 };
for (let frame = 0; frame < 12; frame++) {
  log.frame(ball, [brick], [paddle]);
  ball.x += ball.vx;
  ball.y += ball.vy;
  const depth = ball.y + ball.radius - paddle.y;
  if (depth > 0) {
    ball.y -= 2 * depth;
    ball.vy = -ball.vy;
  }
  if (ball.y + ball.radius > brick.y && ball.y - ball.radius < brick.y + brick.h) ball.vy = -ball.vy;
}
