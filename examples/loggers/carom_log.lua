-- Logs a game for Carom. Copy down to the demo into your game, and call the function that
-- carom_log gives once a frame, after things have moved.
-- The ball is {x, y, vx, vy, radius}, by its centre. A rect is {x, y, w, h}, by its least corner.
local function numbers(...)
  local texts = {}
  for i, n in ipairs({ ... }) do
    local finite = n == n and math.abs(n) ~= math.huge
    -- Some locales write a decimal comma.
    texts[i] = finite and ("%.17g"):format(n):gsub(",", ".") or "null"
  end
  return table.concat(texts, ",")
end

local function rects(list)
  local texts = {}
  for i, r in ipairs(list) do texts[i] = '{"rect":[' .. numbers(r.x, r.y, r.w, r.h) .. "]}" end
  return table.concat(texts, ",")
end

local function carom_log(path, width, height)
  local file = assert(io.open(path, "w"))
  file:write('{"format":1,"arena":{"rect":[0,0,', numbers(width, height), '],"open":["bottom"]}}\n')
  return function(ball, bricks, paddles)
    file:write('{"balls":[{"position":[', numbers(ball.x, ball.y), '],"velocity":[',
      numbers(ball.vx, ball.vy), '],"radius":', numbers(ball.radius), '}],"blocks":[',
      rects(bricks), '],"paddles":[', rects(paddles), "]}\n")
    file:flush()
  end
end

-- A demo with a bug: the ball steps over the thin brick.
--   lua carom_log.lua && carom check run.jsonl
os.setlocale("")
local log_frame = carom_log("run.jsonl", 200, 200)
local ball = { x = 60, y = 100, vx = 1.5, vy = 20, radius = 4 }
local brick = { x = 50, y = 60, w = 60, h = 4 }
local paddle = { x = 40, y = 180, w = 60, h = 8 }
for _ = 1, 12 do
  log_frame(ball, { brick }, { paddle })
  ball.x, ball.y = ball.x + ball.vx, ball.y + ball.vy
  local depth = ball.y + ball.radius - paddle.y
  if depth > 0 then ball.y, ball.vy = ball.y - 2 * depth, -ball.vy end
  if ball.y + ball.radius > brick.y and ball.y - ball.radius < brick.y + brick.h then
    ball.vy = -ball.vy
  end
end
