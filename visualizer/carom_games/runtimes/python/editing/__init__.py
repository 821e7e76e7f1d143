"""Outline a Python file as statements, and write changes into it in its own style."""
