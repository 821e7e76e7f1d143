"""The adapters. Each says what a frame is in one library, and tapes its input."""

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
    "pyglet.shapes": "pyglet.adapter",
    "pyglet.sprite": "pyglet.adapter",
}
"""By the module that the game imports: the one here whose `adapt` is then called."""
