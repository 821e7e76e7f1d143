"""Make a page or a script ready to be served: find the author's files, and add the probes."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import urlopen

from carom.errors import CaromError
from carom.files import disk
from carom_games.protocol import Remark
from carom_games.runtimes.browser.builds.build import Build, map_address, read_build
from carom_games.runtimes.browser.builds.patching import patch_build
from carom_games.runtimes.browser.builds.staleness import SLACK, find_stale
from carom_games.runtimes.browser.fetching import Response, find_file
from carom_games.runtimes.browser.probes.rewriting import add_probes
from carom_games.runtimes.browser.probes.scripts import PlainScript, is_minified
from carom_games.runtimes.browser.project import (
    Project,
    as_utf8,
    is_library,
    is_too_large,
    list_sources,
)
from carom_games.runtimes.browser.syntax.html import find_scripts
from carom_games.runtimes.browser.syntax.trees import TYPESCRIPT, Source, source_of

_OF_DEV_SERVERS = re.compile(r"/(@vite|@id|@react-refresh|node_modules|browser-sync|livereload)\b")
_INTEGRITY = re.compile(rb"(?<=\s)integrity(?=\s*=)")
_LOOP = re.compile(rb"requestAnimationFrame|setInterval|setTimeout")


class Preparer:
    def __init__(
        self,
        project: Project,
        origin: str,
        get: Callable[[str], Response],
        report: Callable[[Remark], None],
    ) -> None:
        self._project, self._get, self._is_folder = project, get, origin.endswith(".localhost")
        self._report = report

    def prepare(self, address: str, kind: str, response: Response) -> Response:
        """Raise `CaromError` for code that must not be judged, such as a stale build."""
        is_page = kind == "Document" and "html" in response.headers.get("content-type", "")
        if not (is_page or kind == "Script") or _OF_DEV_SERVERS.search(urlsplit(address).path):
            return response
        file, body = self._find_file(address), as_utf8(response.body)
        if file and is_library(file):
            return response
        if is_page:
            body, kind = self._prepare_page(file or self._project.page, body), "text/html"
        elif file and file.suffix.lower() == ".json" and self._is_folder:
            return response
        elif "html" in response.headers.get("content-type", ""):
            return Response(404, cause="the server has no such file")
        else:
            body, kind = self._prepare_script(address, file, body), "text/javascript"
        return Response(200, body, {"content-type": f"{kind}; charset=utf-8"})

    def _find_file(self, address: str) -> Path | None:
        """A dev server may serve from a folder below the project's."""
        project = self._project
        tops = (
            [project.root]
            if self._is_folder
            else [project.page.parent, project.root, project.root / "public"]
        )
        return next((f for top in tops if (f := find_file(top, address)) and f.is_file()), None)

    def _prepare_page(self, file: Path, page: bytes) -> bytes:
        """A dev server adds scripts of its own, so each is looked for in the file."""
        source = self._project.source(file)
        saved = source if self._is_folder else self._project.source(file, as_saved=True)
        texts = [saved.data[start:end] for start, end, _ in find_scripts(saved.data)]
        spans, parts, at = find_scripts(source.data), list[bytes](), 0
        for start, end, src in find_scripts(page):
            if not src and (text := page[start:end]) in texts[: len(spans)]:
                texts[place := texts.index(text)] = b""
                parts += _unchecked(page[at:start]), _probe_plain(source, *spans[place][:2])
                at = end
        return b"".join([*parts, _unchecked(page[at:])])

    def _prepare_script(self, address: str, file: Path | None, code: bytes) -> bytes:
        project, name = self._project, Path(urlsplit(address).path).name
        if file and file.suffix.lower() in TYPESCRIPT and self._is_folder:
            raise CaromError(
                f"{project.page.name} loads {file.name}, which a browser cannot run. Start "
                "your dev server, and name its address, as in `carom debug http://localhost:5173`"
            )
        if build := self._read_build(address, file, code):
            return _probe_build(build, project.changed_sources)
        if is_too_large(code):
            if file is None or not re.search(rb"@license|\(c\)|Copyright", code[:2000]):
                self._note(f"{name} is large and has no source map, so it is taken for a library")
            return code
        if file is None or not (
            self._is_folder or code == project.source(file, as_saved=True).data
        ):
            self._note(f"{name} is built with no source map, so no line of it is named")
            return _probe_plain(source_of("", code), 0, len(code))
        self._check_unmapped(file, code)
        source = project.source(file)
        return _probe_plain(source, 0, len(source.data))

    def _read_build(self, address: str, file: Path | None, code: bytes) -> Build | None:
        project, named = self._project, map_address(code)
        where = address if named.startswith("data:") else urljoin(address, named)
        if not named or urlsplit(where)[:2] != urlsplit(address)[:2]:
            return None
        try:
            source_map = (
                urlopen(named).read() if named.startswith("data:") else self._get(where).body
            )
        except (OSError, ValueError):
            return None
        top = project.root if self._is_folder else project.page.parent
        folder = (find_file(top, where) or top / "_").parent
        if not any(project.find_source(name, folder) for name in list_sources(source_map)):
            return None
        stamps = tuple(map(disk.stamp_of, project.files))
        build = _read_build(code, source_map, project.page, project.root, folder, stamps)
        if stale := find_stale(build, file.stat().st_mtime if file and self._is_folder else None):
            raise _stale(
                file.name if file and self._is_folder else "the dev server's build", Path(stale)
            )
        return build

    def _check_unmapped(self, file: Path, code: bytes) -> None:
        typed = self._project.find_typescript_of(file)
        if typed and typed.stat().st_mtime > file.stat().st_mtime + SLACK:
            raise _stale(file.name, typed)
        if is_minified(code) and _LOOP.search(code):
            self._note(f"{file.name} is minified and has no source map, so no line of it is named")
        elif typed:
            self._note(
                "compiled files have no source map, so their lines are named, and none is patched"
            )

    def _note(self, text: str) -> None:
        self._report(Remark(f"{text}. Build with source maps"))


def _stale(build: str, source: Path) -> CaromError:
    return CaromError(
        f"{build} is older than its source: {source.name} has changed since it was built. "
        "Build it again. Carom runs no build, and does not judge old code"
    )


def _unchecked(markup: bytes) -> bytes:
    """A script with probes no longer has the checksum that its tag may give."""
    own = re.compile(rb"<script(?![^>]*src\s*=\s*[\"']?(https?:)?//)[^>]*>", re.IGNORECASE)
    return own.sub(lambda tag: _INTEGRITY.sub(b"data-integrity", tag[0]), markup)


@lru_cache(maxsize=512)
def _probe_plain(source: Source, start: int, end: int) -> bytes:
    return add_probes(PlainScript(source, start, end))


@lru_cache(maxsize=128)
def _read_build(
    code: bytes, source_map: bytes, page: Path, root: Path, folder: Path, stamps: object
) -> Build:
    """`stamps` are those of the project's files, so that a save is seen."""
    saved = Project(page, root, {})

    def find_source(name: str) -> Source | None:
        file = saved.find_source(name, folder)
        return saved.source(file) if file else None

    return read_build(code, source_map, find_source)


@lru_cache(maxsize=128)
def _probe_build(build: Build, changed: tuple[Source, ...]) -> bytes:
    return add_probes(patch_build(build, {s.file: s for s in changed}) if changed else build)
