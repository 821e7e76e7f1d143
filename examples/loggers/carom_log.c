/* Logs a game for Carom. Copy down to the demo into your game, and call carom_frame once a frame,
   after things have moved. A ball's x and y are its centre, and a rect's are its least corner. */
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct { double x, y, vx, vy, radius; } CaromBall;
typedef struct { double x, y, w, h; } CaromRect;

static void carom_number(FILE *file, const char *before, double number) {
    char text[32], *comma;
    snprintf(text, sizeof text, "%.17g", number);
    if ((comma = strchr(text, ','))) *comma = '.'; /* some locales write a decimal comma */
    fprintf(file, "%s%s", before, isfinite(number) ? text : "null");
}

static void carom_rects(FILE *file, const char *key, const CaromRect *rects, int count) {
    fprintf(file, ",\"%s\":[", key);
    for (int i = 0; i < count; i++) {
        carom_number(file, i ? ",{\"rect\":[" : "{\"rect\":[", rects[i].x);
        carom_number(file, ",", rects[i].y);
        carom_number(file, ",", rects[i].w);
        carom_number(file, ",", rects[i].h);
        fputs("]}", file);
    }
    fputs("]", file);
}

/* NULL if the file cannot be written. */
static FILE *carom_open(const char *path, double width, double height) {
    FILE *file = fopen(path, "w");
    if (!file) return NULL;
    carom_number(file, "{\"format\":1,\"arena\":{\"rect\":[0,0,", width);
    carom_number(file, ",", height);
    fputs("],\"open\":[\"bottom\"]}}\n", file);
    return file;
}

static void carom_frame(FILE *file, CaromBall ball, const CaromRect *bricks, int brick_count,
                        const CaromRect *paddles, int paddle_count) {
    carom_number(file, "{\"balls\":[{\"position\":[", ball.x);
    carom_number(file, ",", ball.y);
    carom_number(file, "],\"velocity\":[", ball.vx);
    carom_number(file, ",", ball.vy);
    carom_number(file, "],\"radius\":", ball.radius);
    fputs("}]", file);
    carom_rects(file, "blocks", bricks, brick_count);
    carom_rects(file, "paddles", paddles, paddle_count);
    fputs("}\n", file);
    fflush(file);
}

/* A demo with a bug: the ball steps over the thin brick.
     cc carom_log.c -o demo && ./demo && carom check run.jsonl */
#include <locale.h>

int main(void) {
    setlocale(LC_ALL, "");
    FILE *file = carom_open("run.jsonl", 200, 200);
    if (!file) {
        perror("run.jsonl");
        return 1;
    }
    CaromBall ball = {60, 100, 1.5, 20, 4};
    CaromRect brick = {50, 60, 60, 4}, paddle = {40, 180, 60, 8};
    for (int frame = 0; frame < 12; frame++) {
        carom_frame(file, ball, &brick, 1, &paddle, 1);
        ball.x += ball.vx;
        ball.y += ball.vy;
        double depth = ball.y + ball.radius - paddle.y;
        if (depth > 0) {
            ball.y -= 2 * depth;
            ball.vy = -ball.vy;
        }
        if (ball.y + ball.radius > brick.y && ball.y - ball.radius < brick.y + brick.h)
            ball.vy = -ball.vy;
    }
    return fclose(file);
}
