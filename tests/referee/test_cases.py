"""Inputs that were not made for the referee: cases from public bug reports, and real games."""

import gzip
import json
import re

import pytest

import carom
from helpers import ROOT, write_lines

CASES = ROOT / "tests/data/cases"
REAL = {
    folder / name: labels
    for folder in (ROOT.parent / "shared/data" / name for name in ("games", "recordings"))
    if folder.exists()
    for name, labels in json.loads((folder / "expected.json").read_text()).items()
}
# Two bricks break and the flips cancel, just as in the labelled frames 1103 and 1105.
UNLABELLED = {"explosive-flip-per-brick-breakout.jsonl.gz": [[331, 331], [511, 511]]}


@pytest.mark.parametrize(
    "case", json.loads((CASES / "cases.json").read_text()), ids=lambda case: case["check"][0]
)
def test_a_case(case, cli, monkeypatch):
    monkeypatch.chdir(CASES)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    _, out, err = cli("check", *case["check"])
    assert re.search(case.get("says", ""), out + err, re.IGNORECASE)
    assert not re.search(case.get("never", "Traceback"), out + err, re.IGNORECASE)
    if "fault" in case:
        status, out, _ = cli("check", *case["check"], "--json")
        first = [f for f in json.loads(out)["findings"] if f["severity"] == "fault"][:1]
        low, high = case.get("begins", (0, 10**9))
        assert status == len(first) == bool(case["fault"])
        assert all(f["kind"] in case["fault"] and low <= f["frame"] <= high for f in first)


def in_form(path, form):
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    left_out = {"tuned": set(), "bare": {"rules", "event", "removed", "held"}}
    left_out["positions"] = left_out["bare"] | {"velocity"}

    def stripped(table):
        return {key: value for key, value in table.items() if key not in left_out[form]}

    lines = [json.loads(line, object_hook=stripped) for line in data.splitlines()]
    return carom.load_recording(write_lines("run.jsonl", lines))


@pytest.mark.skipif(not REAL, reason="the recordings of real games are not in this repository")
@pytest.mark.parametrize("path", REAL or [None], ids=lambda path: path and path.name[:24])
def test_a_real_game_with_every_hint_with_none_and_with_no_velocity(path):
    labels = REAL[path]
    for form, slack in (("tuned", 1), ("bare", 1), ("positions", 2)):
        findings = carom.judge(in_form(path, form))
        faults = [finding for finding in findings if finding.severity == "fault"]

        def over(first, last, faults=faults, slack=slack):
            return [f for f in faults if f.frame - slack <= last and first <= f.last_frame + slack]

        for sure in labels["faults"]:
            named = [f.kind for f in over(sure["frame"], sure["frame"])]
            assert named if form == "positions" else set(named) & set(sure["kinds"]), (form, sure)
        assert not [frame for frame in labels["clean"] if over(frame, frame)], form
        spans = [[sure["frame"]] * 2 for sure in labels["faults"]]
        spans += labels.get("open", []) + UNLABELLED.get(path.name, [])
        assert not [f for f in faults if not any(f in over(*span) for span in spans)], form
        assert not {"units", "hitbox"} & {finding.kind for finding in findings}
