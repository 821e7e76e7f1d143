"""The adapters. Each says what a frame is in one library, and tapes its input.

An adapter also stands in for its library when nobody plays, and has these duties:

- Mark key codes as private. They are numbers, so the tape cannot tell.
- Tell the rewinder of its state, and hold no open `for` loop or generator while a frame ends.

Tk's state is put back from a journal of Tcl commands. Tk never reuses an item's number, so the game
gets Carom's.
"""

ADAPTERS = {
    "asyncio.base_events": "asyncio",
    "pygame": "pygame.adapter",
    "pygame._sdl2.controller": "pygame.adapter",
    "pygame._sdl2.touch": "pygame.adapter",
    "pgzero.actor": "pygame.adapter",
    "pgzero.screen": "pygame.adapter",
    "tkinter": "tk.adapter",
    "tkinter.ttk": "tk.adapter",
    "tkinter.commondialog": "tk.adapter",
    "tkinter.simpledialog": "tk.adapter",
    "turtle": "tk.turtle",
    "pyglet": "pyglet.adapter",
    "pyglet.app": "pyglet.adapter",
    "pyglet.clock": "pyglet.adapter",
    "pyglet.window": "pyglet.adapter",
    "pyglet.canvas.base": "pyglet.adapter",
    "pyglet.display.base": "pyglet.adapter",
    "pyglet.input": "pyglet.adapter",
    "pyglet.media.player": "pyglet.sound",
    "pyglet.graphics": "pyglet.drawing",
    "pyglet.image": "pyglet.drawing",
    "pyglet.text": "pyglet.drawing",
    "pyglet.shapes": "pyglet.shapes",
    "pyglet.sprite": "pyglet.shapes",
    "arcade": "arcade.adapter",
}
"""By the module that the game imports: the one here whose `adapt` is then called."""
