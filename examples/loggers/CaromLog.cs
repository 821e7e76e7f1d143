// Logs a game for Carom. Copy down to the demo into your game, and call Frame after things have
// moved. The ball's x and y are its centre. A rect is { x, y, width, height }, by its least corner.
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

public class CaromLog
{
    readonly StreamWriter file;

    public CaromLog(string path, double width, double height)
    {
        file = new StreamWriter(path) { AutoFlush = true };
        file.WriteLine("{\"format\":1,\"arena\":{\"rect\":[" + Numbers(0, 0, width, height)
            + "],\"open\":[\"bottom\"]}}");
    }

    public void Frame(double x, double y, double vx, double vy, double radius,
                      IEnumerable<double[]> bricks, IEnumerable<double[]> paddles)
    {
        file.WriteLine("{\"balls\":[{\"position\":[" + Numbers(x, y) + "],\"velocity\":["
            + Numbers(vx, vy) + "],\"radius\":" + Numbers(radius) + "}],\"blocks\":["
            + Rects(bricks) + "],\"paddles\":[" + Rects(paddles) + "]}");
    }

    static string Rects(IEnumerable<double[]> list) =>
        string.Join(",", list.Select(rect => "{\"rect\":[" + Numbers(rect) + "]}"));

    // The invariant culture keeps a decimal comma out of the numbers.
    static string Numbers(params double[] list) =>
        string.Join(",", list.Select(n => double.IsNaN(n) || double.IsInfinity(n)
            ? "null" : n.ToString("R", CultureInfo.InvariantCulture)));
}

// A demo with a bug: the ball steps over the thin brick.
//   mcs CaromLog.cs && mono CaromLog.exe && carom check run.jsonl
static class Demo
{
    static void Main()
    {
        var log = new CaromLog("run.jsonl", 200, 200);
        double x = 60, y = 100, vx = 1.5, vy = 20, radius = 4;
        double[] brick = { 50, 60, 60, 4 }, paddle = { 40, 180, 60, 8 };
        for (int frame = 0; frame < 12; frame++)
        {
            log.Frame(x, y, vx, vy, radius, new[] { brick }, new[] { paddle });
            x += vx;
            y += vy;
            double depth = y + radius - paddle[1];
            if (depth > 0)
            {
                y -= 2 * depth;
                vy = -vy;
            }
            if (y + radius > brick[1] && y - radius < brick[1] + brick[3]) vy = -vy;
        }
    }
}
