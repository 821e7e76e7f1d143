"""The state behind the window, and the commands that change it. No GUI library is imported."""
