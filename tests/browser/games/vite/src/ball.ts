export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const FIELD = { width: 400, height: 300 } as const;

export class Ball implements Box {
  x = 200;
  y = 100;
  readonly width = 12;
  readonly height = 12;
  private speed = { x: 3, y: 2.5 };

  move(paddle: Box): void {
    this.x += this.speed.x;
    this.y += this.speed.y;
    if (this.x < 0) this.speed.x = Math.abs(this.speed.x);
    if (this.x + this.width > FIELD.width) this.speed.x = -Math.abs(this.speed.x);
    if (this.y < 0) this.speed.y = Math.abs(this.speed.y);
    if (overlap(this, paddle)) {
      this.speed.y = -this.speed.y;
    }
  }
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
