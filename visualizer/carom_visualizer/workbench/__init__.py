"""The state behind the window, and the commands that change it. No GUI library is imported.

Only the methods of a `Document`, a `Selection`, a `Viewport` and a `Playhead` change them.
`editing`, `objects` and `navigation` are the user's commands. An edit keeps its frame numbers,
since a simulation can start at any `first_frame`.

For a user's game, `own_game` holds the run, and each save gives it a new `GameLink`, which asks on
threads. A drag, a test shot and a new fault are each a `ScriptedPath`, whose answer is a short
`Recording` and a step to undo. A patch on offer is a second `GameLink`, with an overlay.
"""
