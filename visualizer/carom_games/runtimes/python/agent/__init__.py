"""The part of Carom that runs inside the game's process.

It uses only the standard library and relative imports, and runs on Python 3.8 or later, since the
game's interpreter need not have Carom. It reads a job from a file, and writes messages to another.
"""
