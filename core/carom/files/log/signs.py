"""What shows, without parsing, that text holds a recording's frames."""

import re
from itertools import islice

BALLS_KEY = re.compile(rb"""(?<![\w\\])balls?["']?\s*+:\s*+[\[{(n]""", re.IGNORECASE)
LOOKED_AT = 1 << 20


def holds_many_frames(text: bytes | bytearray) -> bool:
    return len(list(islice(BALLS_KEY.finditer(text, 0, LOOKED_AT), 2))) == 2
