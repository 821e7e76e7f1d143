"""What the names in a game suggest. A name is evidence, and never enough against the motion."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SUGGESTS = {
    "ball": r"ball|puck|bola|pelota|kugel|palla|sphere",
    "brick": r"brick|block|tile|target|obstacle|bumper|ladrillo|bloque|brique",
    "paddle": r"paddle|pad\b|\bbat\b|racket|racquet|player|opponent|platform|slider|vaus|\bbar\b",
    "old": r"\b(old|prev|previous|last|before|start|initial|next|new|temp|tmp|future|copy)\b",
    "scenery": r"score|text|label|button|btn|line|\bnet\b|particle|power|bonus|upgrade|\bli[fv]e|"
    r"heart|\bbg\b|background|laser|bullet|projectile|trail|menu|title|spark|shadow|drop|msg|"
    r"message|mouse|cursor|explosion|screen|font|hud|capsule",
    "velocity": r"speed|\b[xy]?(vel|dir)|change|step|move|motion|orient|delta|\b[dv][xy]?\b",
    "way": r"\b(up|down|left|right|going|moving|forward|rising|falling|pace)\b",
    "place": r"\b([xywh]|c[xy]|[xy]\d|pos|position|cent(er|re)[xy]?|left|right|top|bottom)\b",
    "angle": r"angle|\bdir|heading|theta|rot|deg|\brad\b",
    "size": r"width|height|size|radius|length|diameter|\b[a-z]?[whr]\b",
    "time": r"\b(dt|delta|deltatime|elapsed|time|ticks?|ms|millis|milliseconds|seconds|fps)\b",
    "alive": r"alive|visible|active|exist|shown|status|enabled",
    "dead": r"dead|destroyed|broken|hidden|\bhit\b|removed",
    "health": r"health|\bhp\b|strength|hits|li[fv]e|durability|hardness",
}


def words(name: str) -> list[str]:
    """
    >>> words("self.ballPos['X']")
    ['self', 'ball', 'pos', 'x']
    """
    return [word.lower() for word in _WORD.findall(name)]


def is_on_axis(axis: int, name: str) -> bool:
    """
    >>> [is_on_axis(1, name) for name in ("ball.velocity_y", "ball.velocity_x", "v[1]")]
    [True, False, True]
    """
    last = name.rpartition(".")[2].lower().replace("ity", "")
    return "xy"[axis] in last or name.endswith((f"[{axis}]", (".real", ".imag")[axis]))


def suggests(role: str, *names: str) -> bool:
    return bool(re.search(_SUGGESTS[role], " ".join(words(" ".join(names)))))
