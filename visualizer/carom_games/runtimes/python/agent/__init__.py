"""The part of Carom that runs inside the game's process.

It uses only the standard library and relative imports, and runs on Python 3.8 or later, since the
game's interpreter need not have Carom. It reads a job from a file, and writes messages to another.

- Stored runs hold the input tapes, so a channel's name and order must not change. `tk edition`
  marks the tapes whose frames end differently.
- A taped value with text in it is private unless its adapter says otherwise. One private value
  keeps its whole frame's input out of the recording.
- With no window, drawing is skipped, unless the game reads pixels or uses a drawing call's result.
- The audit hook runs at every `id`, `sys._getframe` and `f_code`, so use them sparingly in a frame.
"""
