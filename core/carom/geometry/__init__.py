"""Small functions on points, segments, rectangles and circles. None knows of balls or blocks."""

from carom.geometry.many import Touches, sweep_many
from carom.geometry.outline import Outline
from carom.geometry.overlap import (
    circle_hits_rect,
    clamp,
    clamp_point,
    distance_to_rect,
    rect_hits_rect,
    rect_overlap,
)
from carom.geometry.planes import PlaneTest, plane_test, reflect
from carom.geometry.polygons import rotate
from carom.geometry.rounded_box import RoundedBox, sweep
from carom.geometry.rounded_polygon import Compound, RoundedPolygon
from carom.geometry.segments import (
    Crossing,
    edge_crossing,
    first_point_on_circle,
    first_point_on_rect,
    first_point_on_rect_by_edges,
    first_point_on_segment,
    nearest_on_segment,
    on_segment,
    segment_hits_circle,
    segment_hits_rect,
    segment_hits_segment,
    slab,
)
from carom.geometry.shapes import EPSILON, Face, Point, Rect, Vec
from carom.geometry.touch import Touch

__all__ = [
    "EPSILON",
    "Compound",
    "Crossing",
    "Face",
    "Outline",
    "PlaneTest",
    "Point",
    "Rect",
    "RoundedBox",
    "RoundedPolygon",
    "Touch",
    "Touches",
    "Vec",
    "circle_hits_rect",
    "clamp",
    "clamp_point",
    "distance_to_rect",
    "edge_crossing",
    "first_point_on_circle",
    "first_point_on_rect",
    "first_point_on_rect_by_edges",
    "first_point_on_segment",
    "nearest_on_segment",
    "on_segment",
    "plane_test",
    "rect_hits_rect",
    "rect_overlap",
    "reflect",
    "rotate",
    "segment_hits_circle",
    "segment_hits_rect",
    "segment_hits_segment",
    "slab",
    "sweep",
    "sweep_many",
]
