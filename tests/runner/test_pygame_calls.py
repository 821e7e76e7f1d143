"""pygame's calls work unattended, give the real types, and replay as they were by hand."""

import os
import shutil
import sys
import wave

import pytest

from watched_games import run, write

CALLS = """
display.Info().current_w, display.get_desktop_sizes(), display.list_modes()
display.mode_ok((320, 240)), display.get_num_displays(), display.get_driver()
display.set_mode(size=(320, 240), flags=SCALED | RESIZABLE, depth=32, display=0).get_size()
display.get_window_size(), display.get_active(), display.get_caption()
display.set_mode((320, 240), NOFRAME).get_flags() & NOFRAME
display.get_wm_info()["window"] * 0
display.set_gamma(1.0), display.set_icon(Surface((8, 8))), display.get_allow_screensaver()
display.get_window_position(), display.set_window_position((3, 4))
display.get_desktop_refresh_rates(), display.is_vsync(), display.is_fullscreen()
display.update(), display.update(None), display.update([Rect(0, 0, 2, 2)])
mouse.get_pos(), mouse.get_rel(), mouse.get_pressed(), mouse.get_pressed(5)
mouse.get_pressed(num_buttons=5), mouse.get_focused() in (0, 1)
mouse.get_pressed(4)
mouse.get_pos(desktop=True), mouse.get_pressed(3, desktop=True)
mouse.get_just_pressed(), mouse.get_just_released()
mouse.set_pos(5, 6), mouse.set_pos((7.5, 8)), mouse.set_visible(False), mouse.get_visible()
mouse.set_visible(True), mouse.get_cursor()
mouse.set_cursor(SYSTEM_CURSOR_HAND), mouse.get_cursor(), mouse.set_system_cursor(1)
mouse.set_cursor(*cursors.arrow), mouse.set_cursor(cursors.diamond), mouse.get_cursor()
mouse.set_cursor((0, 0), Surface((8, 8))), mouse.get_cursor().type
mouse.set_relative_mode(True), mouse.get_relative_mode(), mouse.set_relative_mode(False)
event.set_grab(True), event.get_grab(), event.set_grab(False)
type(key.get_pressed()), len(key.get_pressed()), key.get_pressed()[K_LEFT], key.get_focused()
type(key.get_just_pressed()), key.get_just_released()[K_a]
key.set_mods(KMOD_CAPS), key.get_mods(), key.set_mods(0), key.name(K_LEFT), key.key_code("a")
key.set_repeat(100), key.get_repeat(), key.set_repeat(), key.get_repeat()
key.stop_text_input(), key.set_text_input_rect((0, 0, 9, 9)), key.start_text_input()
event.clear(), event.post(event.Event(OWN, ball=[1])), event.peek(OWN), event.peek([QUIT])
event.get(OWN), event.get([QUIT], pump=False), event.clear(), type(event.peek())
event.set_blocked(OWN), event.get_blocked([QUIT, OWN]), event.post(event.Event(OWN))
event.set_blocked(None), event.set_allowed([OWN]), event.get_blocked(QUIT), event.get_blocked(OWN)
event.clear(), event.poll(), event.wait(5), event.get(exclude=QUIT), event.event_name(QUIT)
time.set_timer(event.Event(OWN, ball=[2]), 5, loops=1), event.wait(), event.set_allowed(None)
time.get_ticks(), time.wait(2), time.delay(2), clock.tick(), clock.tick_busy_loop(500)
clock.get_time(), clock.get_rawtime(), clock.get_fps(), isinstance(clock, time.Clock)
fastevent.init(), fastevent.post(event.Event(OWN)), fastevent.pump(), fastevent.poll().type
joystick.get_count(), controller.init(), controller.get_count(), touch.get_num_devices()
joystick.Joystick(0)
scrap.put_text("copied"), scrap.has_text(), scrap.get_text()
scrap.init(), scrap.put(SCRAP_TEXT, b"put"), scrap.get(SCRAP_TEXT), scrap.contains(SCRAP_TEXT)
type(scrap.get_types()), scrap.lost(), scrap.get_init(), scrap.set_mode(SCRAP_CLIPBOARD)
system.get_total_ram(), system.get_cpu_instruction_sets(), type(system.get_pref_locales())
system.get_power_state(), system.get_pref_path("org", "app")
mixer.get_init(), mixer.get_busy(), isinstance(sound, mixer.Sound)
type(one := sound.play(loops=-1)), one.get_busy()
mixer.get_busy(), sound.get_num_channels(), one.get_sound() is sound, one.get_queue()
one.queue(sound), one.get_queue() is sound, one.pause(), one.unpause(), one.set_volume(1, 0)
mixer.set_num_channels(1), mixer.find_channel(), sound.play(), type(mixer.find_channel(True))
one.set_endevent(OWN), one.get_endevent(), sound.fadeout(1), mixer.stop(), one.set_endevent()
mixer.set_reserved(0), one.play(sound, maxtime=5, fade_ms=1), mixer.pause(), mixer.unpause()
music.play()
music.load("beep.wav"), music.play(loops=-1, fade_ms=1), music.get_busy(), music.get_pos()
music.pause(), music.get_busy(), music.unpause(), music.rewind(), music.queue("beep.wav")
music.set_volume(0.5), music.get_volume(), music.stop(), music.get_busy(), music.unload()
music.load(open("beep.wav", "rb")), music.play(), music.fadeout(1), music.get_endevent()
(window := Window("Other", (200, 100), resizable=True)).get_surface().get_size(), window.flip()
window.size, window.position, window.focused, window.opacity, window.title, repr(type(window))
window.focus(), window.flash(FLASH_CANCEL), window.maximize(), window.restore(), window.destroy()
(renderer := video.Renderer(video.Window(size=(90, 80)), vsync=True)).present()
renderer.to_surface().get_size(), isinstance(renderer, video.Renderer)
display.iconify()
"""
EACH_CALL = """
import pygame, warnings
from pygame import *
from pygame._sdl2 import controller, touch, video
from pygame.mixer import music
warnings.simplefilter("ignore")
def types_of(value):
    if type(value) is tuple:
        return tuple(map(types_of, value))
    return [types_of(item) for item in value[:1]] if type(value) is list else type(value)
pygame.init()
OWN, clock, sound = event.custom_type(), time.Clock(), mixer.Sound("beep.wav")
for call in open("calls.txt").read().strip().splitlines():
    try:
        result = eval(call)
    except Exception as problem:
        result = problem
    print(call, types_of(result), repr(result), sep=" | ")
"""


@pytest.fixture(autouse=True)
def _beep(monkeypatch):
    """Write a sound of half a second."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    monkeypatch.setenv("XDG_DATA_HOME", os.path.abspath("data"))
    with wave.open("beep.wav", "wb") as file:
        file.setparams((2, 2, 44100, 0, "NONE", ""))
        file.writeframes(bytes(4 * 22050))


def printed(mode, **job):
    capture, output = run(mode, **job)
    assert capture.ending.reason == "exit", output.errors
    return capture, output.out.splitlines()


def test_every_call_gives_the_real_type_and_is_replayed(screen, monkeypatch, capfd):
    monkeypatch.delenv("SDL_VIDEODRIVER", raising=False)
    write(CALLS, "calls.txt"), write(EACH_CALL)
    capture, automatic = printed("auto")
    assert printed("replay", tape=capture.plays[0].tape)[1] == automatic
    assert not os.path.exists("data")
    capture, _ = run("hand")
    by_hand = capfd.readouterr().out.splitlines()
    assert len(by_hand) == len(CALLS.strip().splitlines())
    assert [line.split(" | ")[:-1] for line in automatic] == [
        line.split(" | ")[:-1] for line in by_hand
    ]
    assert printed("replay", tape=capture.plays[0].tape, has_real_time=True)[1] == by_hand


def test_calls_that_set_state_have_their_effect_unattended():
    write("""
        import pygame
        from pygame import *
        pygame.init()
        screen = display.set_mode((320, 240), FULLSCREEN | RESIZABLE)
        assert screen.get_size() == (320, 240) and screen.get_flags() & FULLSCREEN
        assert display.toggle_fullscreen() and not screen.get_flags() & FULLSCREEN
        mouse.set_pos(30, 40)
        assert mouse.get_pos() == event.get(MOUSEMOTION)[0].pos == (30, 40)
        event.set_blocked(MOUSEMOTION), mouse.set_pos(1, 2)
        assert [found.type for found in event.get()] == [ACTIVEEVENT]  # the window's opening
        if hasattr(display, "message_box"):
            assert display.message_box("Again?", buttons=("No", "Yes"), return_button=1) == 1

        def lasts(is_playing):
            began = time.get_ticks()
            while is_playing():
                pass
            return round((time.get_ticks() - began) / 1000, 1)

        sound, channel, music = mixer.Sound("beep.wav"), mixer.Channel(0), mixer.music
        channel.set_endevent(USEREVENT), music.set_endevent(USEREVENT + 1)
        sound.play(loops=2)
        assert lasts(mixer.get_busy) == 1.5
        assert [(one.type, one.code) for one in event.get()] == [(USEREVENT, 0)]
        channel.play(sound, maxtime=200), channel.queue(sound)
        assert lasts(channel.get_busy) == 0.7 and len(event.get()) == 2
        music.load("beep.wav"), music.play(), time.wait(200), music.pause(), time.wait(900)
        assert music.get_pos() == 200
        music.unpause()
        assert lasts(lambda: not event.peek(USEREVENT + 1)) == 0.3
        assert not music.get_busy()
        """)
    printed("replay", tape=printed("auto")[0].plays[0].tape)


@pytest.mark.parametrize(
    "call", ["display.set_mode((99, 99), OPENGL | DOUBLEBUF)", "video.Window(opengl=True)"]
)
def test_opengl_is_named_as_not_supported(call):
    write(f"from pygame import *\nfrom pygame._sdl2 import video\n{call}")
    assert run("auto")[0].ending[:2] == ("unsupported", "pygame with OpenGL")


@pytest.mark.skipif(sys.platform != "linux", reason="it finds SDL as Linux lists it")
def test_a_joystick_and_a_missing_sound_device_are_replayed(monkeypatch, capfd):
    write("""
        import ctypes, os, pygame
        from pygame._sdl2 import controller
        pygame.init(), controller.init(), pygame.display.set_mode((99, 99))
        is_plugged_in = os.environ["SDL_AUDIODRIVER"] == "none"
        if is_plugged_in:
            loaded = open("/proc/self/maps").read().split()
            sdl = ctypes.CDLL(next(name for name in loaded if "SDL2-2" in name))
            sdl.SDL_JoystickAttachVirtual(1, 2, 2, 1)
            sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
            virtual = ctypes.c_void_p(sdl.SDL_JoystickOpen(0))
        stick, pad = pygame.joystick.Joystick(0), controller.Controller(0)
        print(pygame.mixer.get_init(), pygame.joystick.get_count(), stick.get_numaxes())
        print(isinstance(stick, pygame.joystick.JoystickType), stick.init())
        print(isinstance(pad, controller.Controller), pad.attached())
        print(stick.get_name(), stick.rumble(0, 0, 1), pad.as_joystick().get_numhats())
        for frame in range(3):
            if is_plugged_in:
                sdl.SDL_JoystickSetVirtualAxis(virtual, 0, 8192 * frame)
                sdl.SDL_JoystickSetVirtualButton(virtual, 1, frame % 2)
            axes = [event.value for event in pygame.event.get(pygame.JOYAXISMOTION)]
            print(axes, stick.get_hat(0), stick.get_button(1), pad.get_axis(0), stick.get_axis(0))
            pygame.display.flip()
        try:
            stick.get_axis(9)
        except pygame.error as error:
            print(error)
        """)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    capture, _ = run("hand")
    out, errors = capfd.readouterr()
    assert out.startswith("None 1 2"), errors
    assert out.splitlines()[-2].endswith("16384 0.5")
    assert printed("replay", tape=capture.plays[0].tape)[1] == out.splitlines()


def test_pygame_zeros_clock_sounds_and_music_keep_counted_time():
    write("""
        import pygame
        def note(what):
            print(what, round(pygame.time.get_ticks() / 1000, 1))
        def start():
            note("clock"), tone.play("A4", 0.1), sounds.beep.play(), music.play_once("beep")
        def on_music_end():
            note(f"music {music.is_playing('beep')} {sounds.beep.get_num_channels()}"), exit()
        def update():
            assert not keyboard.left
        def draw():
            screen.clear()
        clock.schedule(start, 1)
        """)
    for name in ("sounds/beep.wav", "music/beep.oga"):  # SDL goes by what this one holds
        shutil.copy("beep.wav", write("", name))
    capture, lines = printed("auto")
    assert lines == ["clock 1.0", "music False 0 1.5"]
    assert printed("replay", tape=capture.plays[0].tape)[1] == lines
