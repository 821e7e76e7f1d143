"""Windows that are never shown. The game is told what it would be told of real ones."""

from __future__ import annotations

import re
from typing import Any

from ...session import Session
from ...wrapping import ignore
from .desktop import Desktop, desktop_of, exists

# In Tcl, since Tk's own scripts show windows too, as in `root.eval("tk::PlaceWindow .")`.
_KEEP_HIDDEN = """
wm withdraw .
namespace eval carom {variable state {}; variable attributes {}}
foreach name {wm toplevel focus} {rename $name carom::$name}
foreach name {bell grab tk_popup} {proc $name args {}}
proc toplevel {window args} {
    carom::toplevel $window {*}$args
    carom::wm withdraw $window
    dict unset carom::state $window
    return $window
}
proc focus args {carom::focus {*}[lsearch -all -inline -not -exact $args -force]}
proc wm {command window args} {
    set states {deiconify normal iconify iconic withdraw withdrawn}
    if {[dict exists $states $command]} {
        dict set carom::state $window [dict get $states $command]
    } elseif {$command eq "state" && [llength $args]} {
        dict set carom::state $window [lindex $args 0]
    } elseif {$command eq "state"} {
        return [dict get [dict merge [list $window normal] $carom::state] $window]
    } elseif {$command eq "attributes" && [llength $args] > 1} {
        foreach {name value} $args {dict set carom::attributes $window $name $value}
    } elseif {$command eq "attributes" && [dict exists $carom::attributes $window $args]} {
        set value [dict get $carom::attributes $window $args]
        return [expr {[string is boolean -strict $value] ? !!$value : $value}]
    } elseif {$command ne "manage"} {
        return [carom::wm $command $window {*}$args]
    }
    return
}
"""


def keep_hidden(root: Any) -> None:
    root.tk.eval(_KEEP_HIDDEN)


def adapt_windows(session: Session, tk: Any) -> None:
    desktop, misc, geometry = desktop_of(session), tk.Misc, tk.Wm.wm_geometry

    def placing(window: Any, newGeometry: str | None = None) -> Any:
        if newGeometry is None:
            return describe_geometry(desktop, window)
        match = re.match(r"=?(\d+)x(\d+)", newGeometry)
        if match:
            desktop.sizes[str(window)] = int(match[1]), int(match[2])
        return geometry(window, newGeometry)

    def focusing(widget: Any) -> None:
        desktop.focus = widget

    def grabbing(widget: Any) -> None:
        desktop.grab = widget

    def releasing(widget: Any) -> None:
        desktop.grab = None if desktop.grab is widget else desktop.grab

    def clearing(widget: Any, **options: Any) -> None:
        desktop.clipboard = None

    def appending(widget: Any, string: Any, **options: Any) -> None:
        desktop.clipboard = (desktop.clipboard or "") + str(string)

    def pasting(widget: Any, **options: Any) -> str:
        if desktop.clipboard is None:
            raise tk.TclError("CLIPBOARD selection doesn't exist")
        return desktop.clipboard

    tk.Wm.wm_geometry = tk.Wm.geometry = placing
    misc.focus = misc.focus_set = misc.focus_force = focusing
    misc.focus_get = misc.focus_displayof = misc.focus_lastfor = lambda widget: (
        desktop.focus if exists(desktop.focus) else widget.winfo_toplevel()
    )
    misc.grab_set = misc.grab_set_global = grabbing
    misc.grab_release = releasing
    misc.grab_current = lambda widget: desktop.grab if exists(desktop.grab) else None
    misc.grab_status = lambda widget: "local" if desktop.grab is widget else None
    misc.clipboard_clear, misc.clipboard_append = clearing, appending
    misc.clipboard_get = misc.selection_get = pasting
    misc.selection_own = misc.selection_clear = tk.Menu.post = ignore
    misc.winfo_width = lambda widget: measure(desktop, widget)[0]
    misc.winfo_height = lambda widget: measure(desktop, widget)[1]
    misc.winfo_geometry = lambda widget: describe_geometry(desktop, widget)
    misc.winfo_rootx = misc.winfo_rooty = lambda widget: 0
    misc.winfo_ismapped = misc.winfo_viewable = lambda widget: int(is_shown(widget))
    misc.winfo_pointerxy = lambda widget: find_pointer(session)
    misc.winfo_pointerx = lambda widget: find_pointer(session)[0]
    misc.winfo_pointery = lambda widget: find_pointer(session)[1]
    misc.winfo_containing = lambda *args, **options: desktop.field
    for axis, name in enumerate(("canvasx", "canvasy")):
        setattr(tk.Canvas, name, _scrolling(session, getattr(tk.Canvas, name), axis))


def _scrolling(session: Session, real: Any, axis: int) -> Any:
    """Make `canvasx` or `canvasy`. turtle scrolls its canvas by the size of the real window."""
    desktop = desktop_of(session)

    def convert(canvas: Any, pixels: Any, gridspacing: Any = None) -> Any:
        if canvas is not desktop.field or not desktop.turtle_scale:
            return real(canvas, pixels, gridspacing)
        return float(pixels) + _find_corner(session)[axis]

    return convert


def _find_corner(session: Session) -> tuple[float, float]:
    """Find the top left corner of turtle's window on its canvas. Its axes may point either way."""
    (across, up), (x, y, width, height) = desktop_of(session).turtle_scale or (1, 1), session.window
    return min(x * across, (x + width) * across), min(-y * up, -(y + height) * up)


def to_pixels(session: Session, x: float, y: float) -> tuple[int, int]:
    """Give a place in the game as Tk does: from the window's top left corner."""
    scale = desktop_of(session).turtle_scale
    if not scale:
        return round(x), round(y)
    left, top = _find_corner(session)
    return round(x * scale[0] - left), round(-y * scale[1] - top)


def find_pointer(session: Session) -> tuple[int, int]:
    left, top, width, height = session.window
    return to_pixels(session, *session.controls.mouse or (left + width / 2, top + height / 2))


def is_shown(widget: Any) -> bool:
    manager = widget.winfo_manager()
    if manager == "wm":
        return widget.wm_state() in ("normal", "zoomed")
    return bool(manager) and is_shown(widget.master)


def describe_geometry(desktop: Desktop, widget: Any) -> str:
    return "{}x{}+0+0".format(*measure(desktop, widget))


def measure(desktop: Desktop, widget: Any) -> tuple[int, int]:
    """Work out the size that a widget would have. One that stretches is taken to have no rival."""
    manager = widget.winfo_manager()
    if manager == "wm":
        is_full = widget.wm_state() == "zoomed" or widget.wm_attributes("-fullscreen")
        if is_full:
            return widget.winfo_screenwidth(), widget.winfo_screenheight()
        if str(widget) in desktop.sizes:
            return desktop.sizes[str(widget)]
    if widget.children:
        widget.tk.call("update", "idletasks")  # its children's sizes reach it
    width, height = widget.winfo_reqwidth(), widget.winfo_reqheight()
    if manager == "pack" and widget.pack_info()["fill"] != "none":
        fill, outer = widget.pack_info()["fill"], measure(desktop, widget.master)
        return width if fill == "y" else outer[0], height if fill == "x" else outer[1]
    if manager == "place":
        place, outer = widget.place_info(), measure(desktop, widget.master)
        across, down = (
            round(float(place[side] or 0) + float(place[f"rel{side}"] or 0) * whole)
            for side, whole in zip(("width", "height"), outer)
        )
        return across or width, down or height
    return width, height
