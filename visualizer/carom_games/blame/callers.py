"""Find who decided on a turn: the line that made it, or the caller of a helper."""

from carom_games.blame.case import Case
from carom_games.blame.matching import count_block_numbers, is_place_of_ball, numbers_in, reads_ball
from carom_games.blame.steps import Step


def find_decider(case: Case, turn: Step) -> Step:
    """Go out through each function that only did as it was told, such as `ball.bounce_y()`."""
    flow, step = case.flow(turn), turn
    while (caller := flow.caller(step)) and _only_obeys(case, step, caller):
        step = caller
    # Unless some test decided on the call, the function is just a part of every frame.
    is_decided = any(map(flow.is_test, (step, *flow.path_to(step))))
    was_told = any(
        set(flow.statement(test).reads).intersection(flow.statement(test).parameters)
        for test in filter(flow.is_test, (turn, *flow.guards(turn)))
    )
    return step if is_decided or was_told else turn


def tests_a_flag(case: Case, step: Step) -> bool:
    """Say whether it is a helper's test of what it was told to do, such as `if flip_x:`."""
    flow = case.flow(step)
    caller = flow.caller(step) if flow.is_test(step) and flow.statement(step).reads else None
    return bool(caller and _tests_an_order(case, step, step, caller))


def find_side_chooser(case: Case, turn: Step) -> Step | None:
    """Find the line that chose between the axes, if a function gave that choice to the turn.

    An example is `return "top"`, before `if side == "top":` with another branch.
    """
    flow = case.flow(turn)
    test = next(filter(flow.is_test, flow.guards(turn)), None)
    if test is None or reads_ball(test) or not flow.statement(test).compares:
        return None
    has_branches = flow.statement(test).if_false or flow.sources.has_other_branch(test.where)
    answers = filter(None, map(flow.answer_to, (test, *flow.sources_of(test))))
    choices = (answer for answer in answers if any(map(reads_ball, flow.guards(answer)[:1])))
    return next(choices, None) if has_branches else None


def _only_obeys(case: Case, step: Step, caller: Step) -> bool:
    flow = case.flow(step)
    tests = [*flow.guards(step), *([step] if flow.is_test(step) else ())]
    if not all(_tests_an_order(case, test, step, caller) for test in tests):
        return False
    lines = step, *flow.sources_of(step)
    if flow.answer_to(step) or any(count_block_numbers(case, line) > 1 for line in lines):
        return False
    # A function that has one caller, and is given the things that met, was meant to decide.
    is_shared = flow.sources.count_calls(step.line.function, case.files) > 1
    return is_shared or bool(tests) or not flow.statement(step).parameters


def _tests_an_order(case: Case, test: Step, turn: Step, caller: Step) -> bool:
    """Say whether it reads only flags that it was given, constants, or the velocity."""
    flow = case.flow(test)
    statement = flow.statement(test)
    allowed = {*statement.parameters, *statement.assigns, *flow.statement(turn).assigns}
    if statement.kind == "loop" or statement.calls or flow.sources_of(test):
        return False
    if not all(name in allowed or name.isupper() for name in statement.reads):
        return False
    given = numbers_in(test.line.values.get(name, "") for name in statement.parameters)
    passed = numbers_in(v for name, v in caller.line.values.items() if not name.isupper())
    return not is_place_of_ball(test, given & passed)
