"""Put a patch of the author's files into a build, with no compiler."""

from collections.abc import Mapping

from carom_games.runtimes.browser.builds.build import Build
from carom_games.runtimes.browser.builds.links import authors_nodes
from carom_games.runtimes.browser.builds.planning import plan_edits
from carom_games.runtimes.browser.builds.replacing import Edit
from carom_games.runtimes.browser.builds.revision import Revision
from carom_games.runtimes.browser.builds.source_maps import MappedFile, Places, Segment
from carom_games.runtimes.browser.syntax.trees import Source


def patch_build(build: Build, files: Mapping[str, Source]) -> Build:
    """Give a build that behaves as one made from `files` would, which are by their real paths.

    It raises `CannotSpell` where that is not certain. Files that it has no use for are ignored.
    """
    revision = Revision(build, files)
    if not revision.diffs:
        return build
    places = _apply(revision, plan_edits(revision))
    mapped = [
        MappedFile(file.entry, new, new.data.decode(errors="replace"), fits=True)
        if (new := revision.newer(file.source)) is not file.source
        else file
        for file in build.files
    ]
    return Build(places, revision.program, mapped)


def _apply(revision: Revision, edits: list[Edit]) -> Places:
    old = revision.build.places
    pending = _moved_segments(revision, edits)[::-1]
    code = bytearray()
    segments: dict[int, Segment] = {}
    copied = 0
    for start, end, pieces in [*edits, Edit(len(old.code), len(old.code), [])]:
        while pending and pending[-1].start < start:
            segment = pending.pop()
            if segment.start >= copied:
                at = len(code) + segment.start - copied
                segments[at] = segment._replace(start=at)
        code += old.code[copied:start]
        for text, source, offset, _ in pieces:
            if offset >= 0:
                segments[len(code)] = Segment(len(code), source, offset)
            code += text.encode()
        copied = end
    return Places(bytes(code), list(segments.values()), old.is_minified)


def _moved_segments(revision: Revision, edits: list[Edit]) -> list[Segment]:
    """List the old segments, pointed at the new files, with one where each edit ends."""
    build = revision.build
    places = {segment.start: segment for segment in build.places.segments}
    # One segment for a copied statement will not do once a comment is put inside that.
    for tree in authors_nodes(build.root, build.places):
        if place := build.places.exactly(tree.start_byte):
            places[tree.start_byte] = Segment(tree.start_byte, *place)
    for _, end, _ in edits:
        places[end] = Segment(end, *(build.locate(end) or (None, 0)))
    return [
        Segment(start, diff.new, diff.forward(offset))
        if source and (diff := revision.diffs.get(source.file))
        else Segment(start, source, offset)
        for start, source, offset in (places[start] for start in sorted(places))
    ]
