import { Ball, type Box, FIELD } from "./ball";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const pen = canvas.getContext("2d")!;
const paddle: Box = { x: 160, y: 270, width: 90, height: 16 };
let ball = new Ball();

function frame(): void {
  ball.move(paddle);
  if (ball.y > FIELD.height) ball = new Ball();
  pen.clearRect(0, 0, FIELD.width, FIELD.height);
  pen.fillRect(paddle.x, paddle.y, paddle.width, paddle.height);
  pen.fillRect(ball.x, ball.y, ball.width, ball.height);
  requestAnimationFrame(frame);
}

canvas.addEventListener("mousemove", (event: MouseEvent) => {
  paddle.x = event.offsetX - paddle.width / 2;
});
frame();
