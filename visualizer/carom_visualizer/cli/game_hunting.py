"""`carom hunt --game`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import typer

from carom import CaromError
from carom.files import backups, disk
from carom.wording import counted
from carom_games.exit_messages import as_typed, what_was_held_back, what_was_taken
from carom_games.game import Game
from carom_games.hunt.game_hunt import GAMES, Cause, GameHunt
from carom_games.hunt.regression import regression_test
from carom_games.recording.run_file import RunFile, relative_path
from carom_games.recording.watched_run import key_of
from carom_visualizer.cli import output
from carom_visualizer.cli.code_lines import code_as_json, print_fault
from carom_visualizer.cli.game_options import typed_lines
from carom_visualizer.cli.game_report import print_tested, tested_as_json

_MOST_GAMES = 1000
_RATES = "last-hunt.json"


class _Rates(msgspec.Struct):
    """Faults in 1,000 bounces."""

    total: float
    causes: dict[str, float]


def hunt_game(
    game: Game,
    seed: int,
    bounces: int | None,
    frames: int | None,
    out: Path,
    cores: int | None,
    json: bool,
    python: str | None,
) -> None:
    with output.progress_bar("Firing test shots") as show:
        hunt, stopped = GameHunt(game, seed, frames, typed_lines(game), show), False
    for text in (what_was_taken(hunt.layout, game.hints), *hunt.problems):
        output.print_error(text)
    try:
        _play(hunt, bounces, cores)
    except KeyboardInterrupt:
        stopped = True
        output.print_error("stopped; what was found is kept")
    if hunt.held_back:
        output.print_error(what_was_held_back(game, hunt.held_back))
    for trouble, count in list(hunt.troubles.items())[:3]:
        output.print_error(f"in {counted(count, 'game')}, {trouble}")
    hunt.add_shot_causes()
    if not (hunt.bounces or hunt.causes):
        raise CaromError(f"no bounce could be judged in {counted(hunt.games, 'game')}")
    with disk.naming(f"cannot write {out}"):
        out.mkdir(parents=True, exist_ok=True)
    causes = {_name(cause): cause for cause in sorted(hunt.causes.values(), key=lambda c: -c.count)}
    rates = _Rates(hunt.rate(), {n: hunt.rate(c.count) for n, c in causes.items()})
    before = _swap_rates(out, game, None if stopped else rates)
    entries = list(_write(hunt, causes, game, out, python))
    if json:
        change = before and {"faults_per_1000_bounces": before.total, "causes": before.causes}
        counts = {"games": hunt.games, "frames": hunt.frames, "bounces": hunt.bounces}
        counts |= {"count": hunt.faults, "stopped": stopped}
        report = {"faults_per_1000_bounces": rates.total, "last_hunt": change, "faults": entries}
        output.print_json(counts | report | {"tested": tested_as_json(hunt.measured)})
    else:
        for entry, (name, cause) in zip(entries, causes.items(), strict=True):
            _print_cause(
                entry, cause, game, _was(before, before.causes.get(name, 0) if before else 0)
            )
        _print_summary(hunt, rates, before, out)
    is_unsure = hunt.troubles or hunt.measured.untested
    raise typer.Exit(1 if causes else 130 if stopped else 2 if is_unsure else 0)


def _play(hunt: GameHunt, bounces: int | None, cores: int | None) -> None:
    games = hunt.play(_MOST_GAMES if bounces else GAMES, cores)
    with output.progress_bar("Playing") as show, contextlib.closing(games):
        for _ in games:
            show(hunt.bounces / bounces if bounces else hunt.games / GAMES)
            if bounces and (hunt.bounces >= bounces or (hunt.games >= GAMES and not hunt.bounces)):
                return


def _name(cause: Cause) -> str:
    fault = cause.clearest
    return "-".join(filter(None, (fault.cause or fault.kind, fault.surface)))


def _swap_rates(out: Path, game: Game, rates: _Rates | None) -> _Rates | None:
    """Gives those of this game's last hunt, and keeps the new ones."""
    path, key, known = out / _RATES, relative_path(game.file, out), {}
    if path.exists():
        try:
            known = msgspec.json.decode(path.read_bytes(), type=dict[str, _Rates])
        except (OSError, msgspec.DecodeError):
            output.print_error(
                f"{path} cannot be read, so it is left alone; delete it to compare hunts"
            )
            return None
    if rates:
        backups.write(path, msgspec.json.encode(known | {key: rates}), output.print_error)
    return known.get(key)


def _write(
    hunt: GameHunt, causes: dict[str, Cause], game: Game, out: Path, python: str | None
) -> Iterator[dict[str, Any]]:
    test = out / f"test_{''.join(c if c.isalnum() else '_' for c in game.file.stem)}_hunt.py"
    runs = {name: out / f"{game.file.stem}-{name}.jsonl" for name in causes}
    for name, cause in causes.items():
        hunt.prepare(cause.example)
        with contextlib.closing(RunFile(runs[name], output.print_error)) as file:
            file.save(cause.example.run, cause.example.frames)
        fault = cause.clearest
        yield {
            "kind": fault.kind,
            "cause": fault.cause or None,
            "surface": fault.surface,
            "count": cause.count,
            "per_1000_bounces": hunt.rate(cause.count),
            "frame": fault.frame,
            "message": fault.message,
            "code": code_as_json(cause.example.run.code.get(key_of(fault), ()), game),
            "run": str(runs[name]),
            "command": as_typed(["carom", str(runs[name]), "--game", game.typed_as]),
            "test": str(test),
        }
    if causes:
        cases = {runs[name].name: [f.frame for f in c.faults] for name, c in causes.items()}
        tested, folder = (
            game.address or relative_path(game.file, out),
            relative_path(game.folder, out),
        )
        # A Python outside the project is this user's own, and its path may show their name.
        is_shared = python and not Path(python).expanduser().is_absolute() and ".." not in python
        text = regression_test(tested, folder, cases, python if is_shared else None)
        backups.write(test, text, output.print_error)


def _was(before: _Rates | None, rate: float) -> str:
    return f" (last hunt: {rate:g})" if before else ""


def _print_cause(entry: dict[str, Any], cause: Cause, game: Game, was: str) -> None:
    fault = cause.clearest
    what = fault.kind + f" on a {fault.surface}" * bool(fault.surface)
    rate = f"{entry['per_1000_bounces']:g} in 1,000 bounces{was}"
    often = f"{cause.count:,}, or {rate}" if cause.count else "only in test shots"
    output.say(f"fault {what}: {often}", "bold red")
    print_fault(fault.message, cause.example.run.code.get(key_of(fault), ()), game)
    output.say(f"  See it: {entry['command']}", "dim")


def _print_summary(hunt: GameHunt, rates: _Rates, before: _Rates | None, out: Path) -> None:
    played = f"{counted(hunt.bounces, 'bounce')} of {counted(hunt.games, 'game')}"
    was = _was(before, before.total if before else 0)
    if gone := [name for name in (before.causes if before else ()) if name not in rates.causes]:
        output.say(f"Gone since the last hunt: {', '.join(gone)}.", "green")
    if hunt.faults:
        said = f"{counted(hunt.faults, 'fault')} in {played}: {rates.total:g} in 1,000{was}."
        output.say(said, "bold")
    elif hunt.causes or hunt.measured.untested:
        output.say(f"Play met no fault in {played}: 0 in 1,000{was}.")
    else:
        output.say(f"No fault in {played}: 0 in 1,000{was}.", "green")
    print_tested(hunt.measured.tested, hunt.measured.untested)
    if hunt.causes:
        output.say(f"`{as_typed(['pytest', str(out)])}` fails until they are fixed.")
