// Fixed steps from an accumulator, a doubled canvas, touch alone, and a picture that loads late.
(function () {
  const STEP = 1 / 120;
  const canvas = document.querySelector("canvas");
  const pen = canvas.getContext("2d");
  const picture = new Image();
  const ball = { pos: { x: 250, y: 100 }, vel: { x: 190, y: 150 }, radius: 6 };
  const bat = { x: 200, y: 270, width: 90, height: 16 };
  let owed = 0;
  let before = 0;
  canvas.width = 1000;
  canvas.height = 600;
  pen.scale(2, 2);

  function update({ pos, vel, radius }) {
    pos.x += vel.x * STEP;
    pos.y += vel.y * STEP;
    if (pos.x < radius) vel.x = Math.abs(vel.x);
    if (pos.x > 500 - radius) vel.x = -Math.abs(vel.x);
    if (pos.y < radius) vel.y = Math.abs(vel.y);
    const isAcross = pos.x + radius > bat.x && pos.x - radius < bat.x + bat.width;
    if (isAcross && pos.y + radius > bat.y && pos.y - radius < bat.y + bat.height) {
      vel.y = -vel.y;
    }
    if (pos.y > 320) Object.assign(pos, { x: 250, y: 100 });
  }

  function frame(now) {
    owed += Math.min((now - before) / 1000, 0.1);
    before = now;
    for (; owed >= STEP; owed -= STEP) update(ball);
    pen.clearRect(0, 0, 500, 300);
    pen.fillRect(bat.x, bat.y, bat.width, bat.height);
    pen.drawImage(picture, ball.pos.x - 6, ball.pos.y - 6, 12, 12);
    requestAnimationFrame(frame);
  }

  canvas.addEventListener("touchmove", (event) => {
    bat.x = event.touches[0].clientX - canvas.offsetLeft - bat.width / 2;
  });
  const sound = new Audio("pop.wav");
  sound.addEventListener("canplaythrough", () => (picture.src = "ball.svg"), { once: true });
  picture.onload = () => requestAnimationFrame(frame);
})();
