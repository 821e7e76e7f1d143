"""Take a running game back to an earlier frame, in place.

A snapshot is a shallow copy of every container that the game can reach, and of the locals on its
stack. A rewind writes each copy back into the same object, so references between objects stay true.
Python cannot move a running function to another line. So a rewind works only where the stack is at
the same places as it was, which holds at the end of each lap of one main loop.

There is no fork: it is unsafe with Tk or OpenGL, Windows has none, and it reseeds `random`.
"""
