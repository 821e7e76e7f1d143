"""The names that a scene may use. They stand here so that reading a scene loads no solver."""

SOLVERS = (
    "exact",
    "clamp-dot",
    "clamp-dot-first",
    "segment",
    "segment-joggle",
    "segment-backoff",
    "overlap-flip",
    "min-overlap",
    "center-point",
    "compass",
    "axis-by-axis",
    "swept-box",
    "threshold",
    "distance",
    "closest-point",
    "separating-axes",
    "block-frame",
)
ROUNDINGS = ("none", "nearest", "truncate", "truncate-step")
SIDES = ("left", "right", "top", "bottom")
FAULTS = (
    "tunnel",
    "no-bounce",
    "wrong-side",
    "wrong-block",
    "stuck",
    "phantom",
    "teleport",
    "speed",
    "escape",
    "error",
    "slide",
)
WARNINGS = ("units", "hitbox", "unknown-key")
WHOLE_RUN_NOTES = ("drift", "loop", "stall", "house-rule", *WARNINGS)
NOTES = ("late", "corner", "seam", "graze", "wedged", *WHOLE_RUN_NOTES, "unsure")
