"""Which of a step's tests are drawn."""

from carom.trace import Check
from carom_visualizer.figure.formulas import has_dots
from carom_visualizer.figure.moment import CheckKey, Moment

_MOST_IN_DETAIL = 4
_MOST_DECIDING = 2

Checks = dict[CheckKey, Check]


def main_checks(moment: Moment) -> Checks:
    return {key: check for key, check in moment.checks.items() if check.marks and not check.minor}


def deciding_checks(moment: Moment) -> Checks:
    """The test that gave the first bounce. With no bounce, the last that the solver looked at."""
    turned = next((n for n, stage in enumerate(moment.stages) if stage.bounces), len(moment.stages))
    checks = {key: check for key, check in main_checks(moment).items() if key[0] <= turned}
    crossed = [key for key, check in checks.items() if check.passed and has_dots(check)]
    if crossed and moment.bounces:
        key = min(crossed, key=lambda key: _precedence(moment, checks[key]))
        return {key: checks[key]}
    last = [key for key in checks if key[0] == max(checks)[0]]
    # Shapes meet only if they overlap on every axis, so no one of those tests decides alone.
    if axes := [key for key in last if any(mark.role == "axis" for mark in checks[key].marks)]:
        return {key: checks[key] for key in axes[-_MOST_IN_DETAIL:]}
    keys = [key for key in last if checks[key].passed] or last
    keys.sort(key=lambda key: _precedence(moment, checks[key]))
    return {key: checks[key] for key in keys[:_MOST_DECIDING]}


def all_checks(moment: Moment) -> Checks:
    """Of the stage on show, or of the whole step. The one that counts most comes first."""
    checks = main_checks(moment)
    keys = list(checks)
    if moment.stage is not None:
        keys = [key for key in keys if key[0] == moment.stage] or list(deciding_checks(moment))
    # A passed test says more than the failed ones of its stage.
    decided = {key[0] for key in keys if checks[key].passed}
    keys.sort(key=lambda key: checks[key].passed is False and key[0] in decided)
    keys = sorted(keys[:_MOST_IN_DETAIL], key=lambda key: _precedence(moment, checks[key]))
    return {key: checks[key] for key in keys}


def _precedence(moment: Moment, check: Check) -> tuple[bool, bool, float]:
    """Passed before failed; then the face that turned the ball; then the one that is met first."""
    n, ratio = check.values.get("n"), check.values.get("ratio")
    bounces = moment.trace.bounces if moment.trace else []
    turned = isinstance(n, tuple) and bool(bounces) and (bounces[0].normal - n).length < 1e-6
    return not check.passed, not turned, abs(ratio) if isinstance(ratio, float) else 0.0
