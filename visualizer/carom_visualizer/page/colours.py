"""Colours as CSS variables, so that one picture serves a light page and a dark one."""

from functools import cache

from carom_visualizer.figure.theme import THEMES, Theme


class _Variables(Theme):
    def hex(self, role: str) -> str:
        if role.startswith("~"):
            return f"color-mix(in srgb,{self.hex(role[1:])} var(--tint),var(--background))"
        return super().hex(role) if role.startswith("#") else f"var(--{role})"


@cache
def page_theme(name: str | None) -> Theme:
    """With no name, the reader's system chooses."""
    return _Variables(name or "light", THEMES[name or "light"].colours)


def style_sheet(name: str | None) -> str:
    if name:
        return _variables(THEMES[name])
    dark = _variables(THEMES["dark"])
    return f"{_variables(THEMES['light'])}\n@media (prefers-color-scheme: dark) {{ {dark} }}"


def _variables(theme: Theme) -> str:
    scheme = "dark" if theme.name == "dark" else "light"
    colours = "".join(f"--{role}:{theme.hex(role)};" for role in theme.colours)
    return f":root {{ color-scheme:{scheme};--tint:{theme.tint:.0%};{colours} }}"
