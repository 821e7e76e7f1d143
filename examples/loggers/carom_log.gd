# Logs a game for Carom, in Godot 4. Copy the class into your script, and call frame() at the end of
# _physics_process. The velocity is per second, and bricks and paddles are arrays of Rect2.
# For Godot 3, replace each line that has a "Godot 3:" comment with what that comment says.
extends SceneTree


class CaromLog:
	var file

	func _init(path: String, arena: Rect2):
		file = FileAccess.open(path, FileAccess.WRITE)  # Godot 3: file = File.new(); file.open(path, File.WRITE)
		write({"format": 1, "arena": {"rect": rect_numbers(arena), "open": ["bottom"]}})

	func frame(delta: float, centre: Vector2, velocity: Vector2, radius: float, bricks, paddles):
		var ball = {"position": numbers(centre), "velocity": numbers(velocity), "radius": radius}
		write({"balls": [ball], "dt": delta, "blocks": rects(bricks), "paddles": rects(paddles)})

	func write(data: Dictionary):
		file.store_line(JSON.stringify(data))  # Godot 3: file.store_line(to_json(data))
		file.flush()

	func rects(list) -> Array:
		var found = []
		for rect in list:
			found.append({"rect": rect_numbers(rect)})
		return found

	func rect_numbers(rect: Rect2) -> Array:
		return numbers(rect.position) + numbers(rect.size)

	func numbers(pair: Vector2) -> Array:
		if is_nan(pair.x + pair.y) or is_inf(pair.x + pair.y):
			return [null, null]
		return [pair.x, pair.y]


# A demo with a bug: the ball steps over the thin brick.
#   godot --headless --script carom_log.gd && carom check run.jsonl
func _init():
	var carom = CaromLog.new("run.jsonl", Rect2(0, 0, 200, 200))
	var ball = Vector2(60, 100)
	var velocity = Vector2(96, 1280)
	var radius = 4.0
	var delta = 1.0 / 64
	var brick = Rect2(50, 60, 60, 4)
	var paddle = Rect2(40, 180, 60, 8)
	for _frame in range(12):
		carom.frame(delta, ball, velocity, radius, [brick], [paddle])
		ball += velocity * delta
		var depth = ball.y + radius - paddle.position.y
		if depth > 0:
			ball.y -= 2 * depth
			velocity.y = -velocity.y
		if brick.grow(radius).has_point(ball):
			velocity.y = -velocity.y
	quit()
