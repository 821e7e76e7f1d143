"""Each method in a few lines, as a lesson lists it.

A listing is a module from its first `def` to the comment "# Not listed", without annotations. A
comment that begins with the name of one of the solver's stages starts that stage. Lines are kept
under 56 characters, so that they fit beside the canvas.
"""
