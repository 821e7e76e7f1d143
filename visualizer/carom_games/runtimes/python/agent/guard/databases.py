"""SQLite and dbm open their files in C, so they are given the names of the copies."""

from __future__ import annotations

import contextlib
import os
import re
import weakref
from functools import partial
from typing import Any, Callable

from ..rewind.rewinder import Rewinder
from ..rewind.savers import Undo, refuse_change
from .files import FileGuard
from .replacing import replace, replace_references, subclass

_JOURNALS = ("-journal", "-wal")
_DBM_ENDINGS = (".db", ".dir", ".pag")
_STATEMENTS = ("execute", "executemany", "executescript")
_OTHER_USES = ("fetchone", "fetchmany", "fetchall", "__next__", "close")
_TO_COPY = "carom_copy"
_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]"""
_COMMENT = r"--[^\n]*|/\*.*?\*/"
_FILE_IN_SQL = rf"""
    (?P<start> (?:^|;) (?:\s|{_COMMENT})* (?:ATTACH\b(?:\s+DATABASE\b)? | VACUUM\b[^;']*?\bINTO\b))
    (?P<file> (?:{_QUOTED}|[^;'"`\[])+? ) (?= \bAS\b | ; | -- | $ )
    | {_QUOTED} | {_COMMENT}
    """
"""Finds the expression that names a file. It steps over strings and comments."""
_URI = r"(?s)file:(?://[^/]*)?([^?#]*)(.*)"


def _in_memory(name: str) -> bool:
    is_uri = name.startswith("file:")
    return name in ("", ":memory:") or (is_uri and bool(re.search(r":memory:|=mem(ory|db)", name)))


def file_of(database: Any) -> str:
    """Give the path in a database's name or URI, or "" if it is in memory."""
    name = os.fsdecode(database)
    uri = re.match(_URI, name)
    if _in_memory(name) or not uri:
        return "" if _in_memory(name) else name
    path = re.sub(rb"%([0-9a-fA-F]{2})", lambda m: bytes([int(m[1], 16)]), os.fsencode(uri[1]))
    return re.sub(r"^/(?=\w:)", "", os.fsdecode(path))  # file:///C:/scores.db


def _rename(database: Any, place: str) -> str:
    """Give a database's name, with its file replaced."""
    uri = re.match(_URI, os.fsdecode(database))
    if not uri:
        return place
    path = re.sub("[%?#]", lambda m: f"%{ord(m[0]):02x}", place.replace(os.sep, "/"))
    return f"file:{'' if path.startswith('/') else '/'}{path}{uri[2]}"


def _redirect(sql: Any) -> Any:
    """Pass the file of each ATTACH and VACUUM INTO through a function, since it may be a `?`."""
    if not (isinstance(sql, str) and re.search("(?i)attach|vacuum", sql)):
        return sql

    def wrap(found: Any) -> str:
        if not found["file"] or _TO_COPY in found["file"]:
            return str(found[0])
        return f"{found['start']} {_TO_COPY}({found['file']}) "

    return re.sub(_FILE_IN_SQL, wrap, sql, flags=re.I | re.S | re.X)


def guard_sqlite(guard: FileGuard, rewinder: Rewinder, sqlite: Any) -> None:
    real, real_cursor = sqlite.Connection, sqlite.Cursor
    writes = {sqlite.SQLITE_INSERT, sqlite.SQLITE_UPDATE, sqlite.SQLITE_DELETE}
    writes.add(sqlite.SQLITE_ALTER_TABLE)

    def read_state(reference: Callable[[], Any]) -> object:
        """Count what the connection has changed, which may not be in its file yet."""
        database = reference()
        try:
            changes = database.total_changes, database.in_transaction
            query = real_cursor(database)
            query.row_factory = None
            return changes, query.execute("pragma schema_version").fetchone()
        except (AttributeError, sqlite.Error) as error:
            is_closed = database is None or "closed" in str(error)
            return None if is_closed else object()  # it is another thread's, so we cannot tell

    def to_copy(reference: Callable[[], Any], name: Any, is_told: bool = True) -> Any:
        file = file_of(name)
        try:
            place = file and guard.copy_database(file, _JOURNALS, is_told)
        except OSError:
            raise sqlite.OperationalError("unable to open database file") from None
        if place is not file or not file:
            key = id(reference()), is_told and place
            guard.copies.add_writer(key, place or "a database", partial(read_state, reference))
        return _rename(name, place) if file else name

    def authorize(file: str, action: int, name: Any, _: Any, schema: Any, *rest: Any) -> Any:
        if file and action in writes and schema != "temp":
            guard.tell("writing", file)
        attached = action == sqlite.SQLITE_ATTACH and name and file_of(name)
        if attached and not guard.is_free(attached):  # `_redirect` did not see this statement
            guard.tell("writing", guard.resolve(attached))
            return sqlite.SQLITE_DENY
        return sqlite.SQLITE_OK

    def start(self: Any, database: Any, *args: Any, **options: Any) -> None:
        reference, file = weakref.ref(self), file_of(database)
        real.__init__(self, to_copy(reference, database, is_told=False), *args, **options)
        self._carom_file = file and guard.resolve(file)
        real.create_function(self, _TO_COPY, 1, partial(to_copy, reference))
        real.set_authorizer(self, partial(authorize, self._carom_file))

    def backup(self: Any, target: Any, **options: Any) -> None:
        real.backup(self, target, **options)
        if getattr(target, "_carom_file", ""):
            guard.tell("writing", target._carom_file)

    def counting(name: str) -> Any:
        method = getattr(real_cursor, name)

        def call(self: Any, *args: Any, **options: Any) -> Any:
            self._carom_uses += 1
            if name in _STATEMENTS and args:
                args = (_redirect(args[0]), *args[1:])
            return method(self, *args, **options)

        return call

    def through_cursor(name: str) -> Any:
        return lambda self, *args: getattr(real.cursor(self, cursor), name)(*args)

    def watch_cursor(one: Any) -> Undo:
        return refuse_change(lambda: one._carom_uses, "it has used a cursor that it keeps")

    counted = {name: counting(name) for name in (*_STATEMENTS, *_OTHER_USES)}
    cursor = subclass(real_cursor, _carom_uses=0, **counted)
    connection = subclass(
        real,
        __init__=start,
        backup=backup,
        cursor=lambda self, factory=cursor: real.cursor(self, factory),
        **{name: through_cursor(name) for name in _STATEMENTS},
    )
    rewinder.add_type(real_cursor, watch_cursor)

    def connect(*args: Any, **options: Any) -> Any:
        factory = args[5] if len(args) > 5 else options.get("factory", connection)
        return factory(*args, **options)

    stand_ins = {"Connection": connection, "Cursor": cursor, "connect": connect}
    replace_references(replace(sqlite, stand_ins))


def guard_dbm(guard: FileGuard, dbm: Any) -> None:
    """Guard `dbm.gnu` or `dbm.ndbm`. The other kinds are written in Python."""
    real = dbm.open

    def open_copy(file: Any, flags: str = "r", *args: Any) -> Any:
        place = guard.copy_database(file, _DBM_ENDINGS, is_told=not flags.startswith("r"))
        guard.copies.add_writer(place, place, partial(_state_of_dbm, place))
        return real(place, flags, *args)

    replace_references(replace(dbm, {"open": open_copy}))


def _state_of_dbm(place: str) -> object:
    """Take an open database to have changed, since it does not tell."""
    files = [os.stat(place + end) for end in ("", *_DBM_ENDINGS) if os.path.exists(place + end)]
    for number in os.listdir("/dev/fd"):
        with contextlib.suppress(OSError):
            if any(os.path.samestat(os.fstat(int(number)), file) for file in files):
                return object()
    return None
