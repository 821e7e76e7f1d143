"""What Carom and a running game say to each other.

Each message is one line of JSON, with its name under "type". Carom starts a game with a `Job`. A
game that is played by hand then only reports. Any other is paused, and does nothing until it gets a
line with a list of requests. It answers each request with reports, and last with `Paused`; or with
`Ended`, after which it says no more.

Frames are numbered from 0 in each process. A game is paused between two frames.

The game's numbers travel as tables, with a row for each object and a column for each number. A
table's key is "SCOPE:NAME", and is the same in every run of the same code. The scope "drawn" has
what the game draws, and "hints" what the user has named. The table "clock" has the column "dt".
For the autopilot, "buttons" may have the middle of each thing to click, the likeliest start first.
A column is named by the way from the object to its number, such as ".rect.x", "[0]" or "['x']".
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Raw, Struct

Row = list[float | bool | None]
"""None is a number that the object lacks."""
RowNames = dict[str, list[str]]
"""By table and row: how the game would write it, in short, as "bricks[11]". Empty with no index.

A recording keeps these, so an index is only ever made of whole numbers.
"""
LARGEST = 1e15
"""JSON has no NaN or infinity. Any number beyond this one stands for them."""


class _Data(Struct, frozen=True, omit_defaults=True):
    pass


class _Message(_Data, frozen=True, tag=True):
    pass


class Job(_Data, frozen=True):
    mode: Literal["hand", "auto", "replay"]
    seed: int
    typed: Sequence[str] = ()
    """The answers for a game that asks for typed lines."""
    tape: Sequence[bytes] = ()
    """For a replay: each frame's `input`, as it was reported. It is empty where there was none."""
    saved_files: dict[str, str | None] = {}
    """For a replay: what the game is to find in these files. See `SavedFile`."""
    has_real_time: bool = False
    """The tape is of a game that was played by hand."""
    moves_until: int | None = None
    """From this frame on, the `moves` that are on the tape are left out."""
    tables: Sequence[str] | None = None
    """The keys of the tables to report. With None, all that can be found."""
    may_rewind: bool = False
    reports_sounds: bool = False
    timeout: float | None = None
    """Seconds with no frame, after which the game hangs. None is the usual time.

    It counts only from the first answer on, since a game may take long to load.
    """


# Requests


class Controls(_Data, frozen=True):
    keys: frozenset[str] = frozenset()
    """Those that are down, by the names in `key_names.py`."""
    mouse: tuple[float, float] | None = None
    button: bool = False


class Write(_Data, frozen=True):
    table: str
    row: int
    column: str
    value: float


class Tracing(_Data, frozen=True):
    frames: Sequence[int]
    ball_tables: Sequence[str]
    block_tables: Sequence[str]
    in_full: bool = False
    """Give every local variable, and texts as they are. Such a trace must not be saved."""
    inspects: dict[int, Sequence[str]] = {}
    """By place in the frame's trace: the lines that get a `Scope`, each with some tests to try."""


class Advance(_Message, frozen=True):
    """Run to the end of the frame `until`, or with None until the game ends."""

    until: int | None = None
    reports_from: int | None = None
    """The first frame to report; by default the next. The one that has just ended may be named."""
    controls: Controls | None = None
    """Hold these. In a replay they replace the tape, until the next rewind."""
    writes: dict[int, list[Write]] = {}
    """By the frame at whose end they are made, which may be the one that has just ended."""
    moves: Sequence[Write] = ()
    """Writes at the end of the next frame that go on the tape, so that a replay makes them too."""
    tracing: Tracing | None = None
    picture: int | None = None
    """The frame to take a picture of."""
    pauses_when_idle: bool = False
    """Pause in the middle of a frame too, if the game only waits for input."""


class Bound(_Data, frozen=True):
    table: str
    row: int
    column: str
    low: float
    high: float


class RunOn(_Message, frozen=True):
    """Make these writes, and run some more frames, with `controls` in place of the tape."""

    writes: Sequence[Write] = ()
    frames: int = 1
    """With 0, the frame that has ended is reported again, after the writes."""
    controls: Controls | None = None
    """With None, nothing is pressed, and the mouse stays."""
    repeats_writes: bool = False
    """Make the writes before each of the frames."""
    bounds: Sequence[Bound] = ()
    """Pause early, after a frame in which one of these numbers is out of its range."""
    seed: int | None = None
    """Give the game other random numbers."""
    delay: float = 0.0
    """Seconds to add to the game's clock first, which makes a long frame."""
    tracing: Tracing | None = None
    """Its frames are counted from 0 here."""
    picture: int | None = None
    """So is this one."""


class Snapshot(_Message, frozen=True):
    """Keep the game's whole state under this number, in place of any that has it."""

    number: int
    is_loose: bool = False
    """Leave out what cannot be saved, such as the place in a `for` loop, and do not refuse."""


class Rewind(_Message, frozen=True):
    """Go back to a snapshot. Later reports give what has changed since that snapshot."""

    number: int


class Stop(_Message, frozen=True):
    reason: Literal["done", "over"] = "done"


Request = Advance | RunOn | Snapshot | Rewind | Stop


# Reports


class TableInfo(_Message, frozen=True):
    """Comes before a table's first rows, and again when it gains columns."""

    number: int
    key: str
    name: str
    """As the game would write it."""
    kind: Literal["one", "many", "names", "drawn", "clock", "buttons"]
    """One object, a list of them, a scope's plain numbers, or what one line draws."""
    columns: list[str]
    class_name: str = ""
    holds: Literal["", "rect", "box", "round", "picture", "text", "shape"] = ""
    """What a row is. The place of a "rect" is surely its corner; the others are only drawn.

    A "shape" is a segment or a polygon. Its box is followed by its line's width, and its points.
    """
    headings: Sequence[str] = ()
    """The columns that say which way a shape faces."""
    canvas: tuple[float, float] | None = None
    """If it is drawn: the size of what it is drawn on."""
    words: str = ""
    """If it is drawn: the game's own words in the line that draws it."""
    can_move: bool = False
    """Though it is drawn, its place can be written, and the game reads it back."""


class TableDropped(_Message, frozen=True):
    """The table holds a swarm, such as particles. It is reported no further."""

    number: int


class Edit(_Data, frozen=True):
    """Replace `removes` rows of a table, from the row `at` on, with `rows`."""

    table: int
    rows: list[Row]
    at: int = 0
    removes: int = 1


class Frame(_Message, frozen=True):
    number: int
    edits: Sequence[Edit] = ()
    input: Raw = Raw()
    """All that reached the game from outside, in a form that only its runtime reads."""
    is_private: bool = False
    """The input may hold something that was typed."""


class Assignment(_Data, frozen=True):
    before: list[float]
    after: list[float]
    names_in_callers: Sequence[str] = ()
    """If it is the ball's: how each caller would write it, the nearest first, as far as known."""


class Scope(_Data, frozen=True):
    """What a line could read, just before it ran."""

    numbers: dict[str, float]
    """By the expression that the line would write. Those of its own variables come first."""
    boxes: list[str]
    """The objects that have an overlap test of their own."""
    tests: list[bool]
    """The results of those that were asked for."""


class RanLine(_Data, frozen=True):
    """One of the game's lines, as it ran. With no `file`, it is what a library did to the ball."""

    file: str
    number: int
    function: str
    depth: int
    is_resumed: bool
    """It is listed again, after the game's own function that it called."""
    values: dict[str, str]
    """Of the names in it."""
    false_names: list[str]
    others: dict[str, str]
    assigned: dict[str, Assignment]
    has_returned: bool
    """It gave a value to its caller."""
    ball_rows: dict[str, list[Row]]
    """The ball's tables that it changed."""
    changes_blocks: bool
    scope: Scope | None = None


class Trace(_Message, frozen=True):
    frame: int
    lines: list[RanLine]
    row_names: RowNames = {}
    """For the block tables, as the frame began."""


class Picture(_Message, frozen=True):
    width: int
    height: int
    rgb: bytes


class Window(_Message, frozen=True):
    rect: tuple[float, float, float, float]
    y_up: bool


class SavedFile(_Message, frozen=True):
    """What a file held before a game that is played by hand changed it. None if it is new."""

    name: str
    text: str | None


class HeldBack(_Message, frozen=True):
    """An unattended game was kept from something, such as "starting afplay"."""

    what: str


class Remark(_Message, frozen=True):
    """Something that the user should know, such as that a picture is missing. It is no failure."""

    text: str


class Sound(_Message, frozen=True):
    """The game has played a sound, or started a program that may. The name is alike in each run."""

    name: str


class CaughtError(_Message, frozen=True):
    """The game's library caught an error, and the game goes on."""

    text: str


class DebugKey(_Message, frozen=True):
    """The player has pressed F9."""


class Progress(_Message, frozen=True):
    """Says twice a second that frames go by, though they may not be reported."""

    frames: int


class Paused(_Message, frozen=True):
    is_idle: bool = False
    """It is in the middle of a frame, and waits for input."""
    refusal: str = ""
    """Why a snapshot or a rewind was not made. The requests after it in its line are dropped."""
    has_left_loop: bool = False
    """The cause is that the game now runs another loop, as for a menu."""


class Ended(_Message, frozen=True):
    reason: str
    """The game's own: "exit", "closed" (its window was), "crash" or "interrupt". Those of a `Stop`.
    Or "waits" (for a key), "typed" (for a line), or "unsupported"."""
    frames: int
    detail: str = ""
    input: Raw = Raw()
    """What came after the last frame."""
    is_private: bool = False
    hint_errors: dict[str, str] = {}


Report = (
    TableInfo
    | TableDropped
    | Frame
    | Trace
    | Picture
    | Window
    | SavedFile
    | HeldBack
    | Remark
    | Sound
    | CaughtError
    | DebugKey
    | Progress
    | Paused
    | Ended
)


# Source code


class Statement(_Data, frozen=True):
    line: int
    """Its first."""
    kind: Literal["test", "loop", "other"] = "other"
    reads: tuple[str, ...] = ()
    assigns: tuple[str, ...] = ()
    guards: tuple[int, ...] = ()
    """The lines of its function that decide whether it runs, the outermost first."""
    needs_all: bool = False
    """It joins conditions so that one which is false decides."""
    returns: tuple[str, ...] = ()
    """The variables that it returns, if it returns only plain variables."""
    needs_any: bool = False
    """It joins conditions so that one which is true decides."""
    compares: bool = False
    calls: tuple[str, ...] = ()
    """The plain names of the functions and methods that it calls."""
    parameters: tuple[str, ...] = ()
    """Those of its function, without the object that a method is called on."""
    if_true: tuple[int, ...] = ()
    """The guards in whose first branch it stands."""
    if_false: tuple[int, ...] = ()
    """The guards in whose other branch it stands."""


class SourceFile(_Data, frozen=True):
    lines: list[str]
    statements: dict[int, Statement]
    """By the number of each of their lines."""
