"""A docked panel that takes height from its neighbour when its text does not fit."""

from imgui_bundle import imgui

_LARGEST_SHARE = 0.52
_FRAMES_TO_SETTLE = 3  # text wraps anew once the scroll bar has come or gone


class GrowingPanel:
    """It grows when its content is new, and goes back to the user's height for a new subject."""

    def __init__(self) -> None:
        self._subject: object = None
        self._content: object = None
        self._frames_left = self._dock = 0
        self._own_weight = self._grown_weight = 0.0

    def fit(self, subject: object, content: object) -> None:
        """Call it at the end of the panel."""
        if subject is not self._subject or content != self._content:
            self._frames_left = _FRAMES_TO_SETTLE
        if subject is not self._subject:
            self.restore()
        elif self._frames_left:
            self._frames_left -= 1
            self._grow(imgui.get_cursor_pos_y() + imgui.get_style().window_padding.y)
        self._subject, self._content = subject, content

    def restore(self) -> None:
        if node := self._grown_node():
            node.size_ref.y = self._own_weight
        self._dock = 0

    def _grow(self, height: float) -> None:
        node = imgui.internal.dock_builder_get_node(imgui.get_window_dock_id())
        if not (node and (parent := node.parent_node) and parent.size.y > node.size.y > 0):
            return
        canvas = imgui.internal.dock_node_get_root_node(node).central_node
        share, wanted = node.size.y / parent.size.y, min(height / parent.size.y, _LARGEST_SHARE)
        if wanted <= share or (
            canvas and imgui.internal.dock_node_is_in_hierarchy_of(canvas, parent)
        ):
            return
        if not self._grown_node():
            self._dock, self._own_weight = node.id_, node.size_ref.y
        # Two neighbours share their height as their weights do: w / w′ = share / (1 − share).
        node.size_ref.y *= wanted / (1 - wanted) * (1 - share) / share
        self._grown_weight = node.size_ref.y

    def _grown_node(self) -> imgui.internal.DockNode | None:
        """None once the user has dragged its edge."""
        node = imgui.internal.dock_builder_get_node(self._dock) if self._dock else None
        return node if node and node.size_ref.y == self._grown_weight else None
