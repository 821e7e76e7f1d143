// Logs a game for Carom. Add this file to your game, and call frame() after things have moved.
// The ball's x and y are its centre. java.awt.Rectangle is a Rectangle2D.
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

public class CaromLog {
    private final PrintStream file;

    public CaromLog(String path, double width, double height) throws IOException {
        file = new PrintStream(path, "UTF-8");
        file.println("{\"format\":1,\"arena\":{\"rect\":[" + numbers(0, 0, width, height)
            + "],\"open\":[\"bottom\"]}}");
    }

    public void frame(double x, double y, double vx, double vy, double radius,
                      List<? extends Rectangle2D> bricks, List<? extends Rectangle2D> paddles) {
        file.println("{\"balls\":[{\"position\":[" + numbers(x, y) + "],\"velocity\":["
            + numbers(vx, vy) + "],\"radius\":" + numbers(radius) + "}],\"blocks\":["
            + rects(bricks) + "],\"paddles\":[" + rects(paddles) + "]}");
        file.flush();
    }

    private static String rects(List<? extends Rectangle2D> list) {
        return list.stream()
            .map(r -> "{\"rect\":[" + numbers(r.getX(), r.getY(), r.getWidth(), r.getHeight()) + "]}")
            .collect(Collectors.joining(","));
    }

    // Unlike String.format, Double.toString never writes a decimal comma.
    private static String numbers(double... list) {
        return Arrays.stream(list)
            .mapToObj(n -> Double.isFinite(n) ? Double.toString(n) : "null")
            .collect(Collectors.joining(","));
    }

    // A demo with a bug: the ball steps over the thin brick.
    //   java CaromLog.java && carom check run.jsonl
    public static void main(String[] arguments) throws IOException {
        CaromLog log = new CaromLog("run.jsonl", 200, 200);
        double x = 60, y = 100, vx = 1.5, vy = 20, radius = 4;
        Rectangle2D brick = new Rectangle2D.Double(50, 60, 60, 4);
        Rectangle2D paddle = new Rectangle2D.Double(40, 180, 60, 8);
        for (int frame = 0; frame < 12; frame++) {
            log.frame(x, y, vx, vy, radius, List.of(brick), List.of(paddle));
            x += vx;
            y += vy;
            double depth = y + radius - paddle.getY();
            if (depth > 0) {
                y -= 2 * depth;
                vy = -vy;
            }
            if (y + radius > brick.getY() && y - radius < brick.getMaxY()) vy = -vy;
        }
    }
}
