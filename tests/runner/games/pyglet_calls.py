"""Makes pyglet's documented input, time and display calls, and prints what it is given."""

import functools
import sys

import pyglet
from pyglet.media.synthesis import Silence
from pyglet.window import key, mouse

clock = pyglet.clock
pyglet.options["win32_disable_xinput"] = True  # Wine lacks a function of it
window = pyglet.window.Window(320, 240, "Played", resizable=True)
keys, buttons = key.KeyStateHandler(), mouse.MouseStateHandler()
fps = pyglet.window.FPSDisplay(window)
label = pyglet.text.Label("i")
ball = pyglet.shapes.Circle(100, 100, 10)
picture = pyglet.image.SolidColorImagePattern((255, 0, 0, 255)).create_image(8, 8)
sprite = pyglet.sprite.Sprite(pyglet.image.Animation.from_image_sequence([picture] * 2, 0.1, False))
sprite.on_animation_end = lambda: print("animation ended")
player = pyglet.media.Player()
player.on_player_eos = lambda: print("sound ended", frame, player.playing)
own_clock = clock.Clock()
frame = 0

for name in ("resize", "key_press", "key_release", "text", "text_motion", "mouse_drag"):
    window.push_handlers(**{f"on_{name}": functools.partial(print, name)})
window.push_handlers(keys, buttons)


@window.event
def on_draw():
    window.clear()
    for thing in (fps, label, ball, sprite):
        thing.draw()
    picture.blit(0, 0)


@window.event
def on_close():
    print("closing")


def change_window():
    window.set_size(400, 300)
    print("size", window.width, window.height)
    if "--all" in sys.argv:  # these need a window manager
        window.set_fullscreen(True)
        print(
            "full",
            window.fullscreen,
            window.get_size() == (window.screen.width, window.screen.height),
        )
        window.set_fullscreen(False)
        window.set_exclusive_mouse(True), window.set_exclusive_keyboard(True)
        window.minimize(), window.maximize(), window.activate(), window.set_visible(True)
        print("devices", pyglet.input.get_joysticks(), pyglet.input.get_devices())
        if hasattr(pyglet.input, "ControllerManager"):
            assert pyglet.input.ControllerManager().get_controllers() == []
        print("shown", getattr(window, "_mapped", False))
    window.set_mouse_cursor(window.get_system_mouse_cursor(window.CURSOR_HAND))
    window.set_mouse_cursor(pyglet.window.ImageMouseCursor(picture)), window.set_icon(picture)
    window.set_mouse_visible(False), window.set_caption("Played"), window.set_vsync(False)
    window.set_minimum_size(10, 10), window.set_location(5, 5)
    print("place", window.get_location())


def update(dt):
    global frame
    frame += 1
    ball.x += 1
    own_clock.tick()
    if frame == 1:
        player.queue(Silence(0.2))
        player.play()
    elif frame == 5:
        change_window()
        narrow, label.text = label.content_width, "wide"
        print("text grows", label.content_width > narrow > 0)
        print("time", dt, player.time, (getattr(clock, "get_fps", None) or clock.get_frequency)())
    elif frame == 60:
        window.dispatch_event("on_close")


def twice(dt, calls):
    calls.append(dt)
    print("soft", len(calls))
    if len(calls) == 2:
        clock.unschedule(twice)


clock.schedule_interval(update, 1 / 60)
clock.schedule_interval_soft(twice, 0.1, [])
clock.schedule_once(functools.partial(lambda word, dt: print(word), "once"), delay=0.3)
own_clock.schedule_once(lambda dt: print("own clock", frame), 0.25)
if "--own-loop" in sys.argv:
    while not window.has_exit:
        clock.tick()
        window.dispatch_events()
        window.dispatch_event("on_draw")
        window.flip()
else:
    pyglet.app.event_loop.on_exit = lambda: print("exit")
    pyglet.app.run()
print("ended", frame)
