"""What `check` finds, in words."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto

from keyturn.checker.report import Bypass, Comparison, KeyWorth, Report, SoftLock
from keyturn.mechanics.exits import Exit
from keyturn.model.grid import describe
from keyturn.model.level import Level
from keyturn.model.result import Result
from keyturn.rules.protocol import IllegalMoveError
from keyturn.rules.replay import Replay, count_moves, describe_length, failed_replay, rules_of
from keyturn.support.errors import counted

MOST_LISTED = 20  # of bypasses, and of things left out. JSON has them all.


def describe_par(level: Level, result: Result | Report) -> str | None:
    """How the level's par is wrong, if that is proved."""
    if level.par is not None and result.lower_bound is not None and level.par < result.lower_bound:
        verb, least = "takes", counted(result.lower_bound, "move")
        if level.has_own_rules:
            verb, least = "costs", f"{result.lower_bound:,}"
        return f"par is {level.par}, but it {verb} {least if result.status == 'optimal' else 'at least ' + least}"
    if level.par is not None and result.upper_bound is not None and level.par > result.upper_bound:
        most = result.upper_bound
        way = f"at a cost of {most:,}" if level.has_own_rules else f"in {counted(most, 'move')}"
        return f"par is {level.par}, but it can be won {way}"
    return None


def describe_soft_lock(level: Level, soft_lock: SoftLock, cost: int, loss: str) -> str:
    doubt = "" if soft_lock.shortest else f" ({describe_doubt(level)})"
    return f"soft-lock in {describe_route(level, soft_lock.route or '', cost)}{doubt}: {loss}"


def describe_route(level: Level, route: str, cost: int) -> str:
    moves = count_moves(level, route)
    return describe_length(moves, cost if level.has_own_rules else moves)


def describe_doubt(level: Level) -> str:
    """Of a soft-lock that was found before a limit."""
    return "not proved cheapest" if level.has_own_rules else "not proved shortest"


def describe_bypass(level: Level, bypass: Bypass) -> tuple[str, str]:
    """What it leaves out, and its route."""
    doing, noun = level.tile(bypass.at).use_in_words()
    moves, doubt = counted(count_moves(level, bypass.route), "move"), "" if bypass.shortest else ", not proved shortest"
    way = f"in {moves}{doubt}: {bypass.route}".removesuffix(": ")
    return f"it can be won without {doing} the required {noun} at {describe(bypass.at)}", way


def bypass_faults(level: Level, bypasses: list[Bypass]) -> Iterator[str]:
    for bypass in bypasses[:MOST_LISTED]:
        yield "bypass: " + ", ".join(describe_bypass(level, bypass))
    if more := bypasses[MOST_LISTED:]:
        yield f"bypass: {counted(len(more), 'more required tile')} can be left out"


def describe_excess(level: Level, comparison: Comparison) -> str:
    """To follow 'wins in 11 moves'."""
    if not comparison.excess:
        return "" if comparison.excess is None else ", which is optimal"
    if level.has_own_rules:
        return f", which costs {comparison.excess:,} more than the optimum"
    return f", {comparison.excess:,} more than the optimum"


def describe_left_out(report: Report) -> str | None:
    if report.solution is None or not (left_out := report.solution.left_out):
        return None
    things = [f"the {each.type} at {describe(each.at)}" for each in left_out[:MOST_LISTED]]
    things += [f"{len(left_out) - MOST_LISTED:,} more"] if left_out[MOST_LISTED:] else []
    return f"the optimum, {report.moves}, leaves out {' and '.join(things) if len(things) < 3 else '; '.join(things)}"


def losing_move(level: Level, route: str) -> str:
    """The last move of a route into a soft-lock, in words."""
    replay = Replay(rules_of(level), route)
    try:
        for _ in replay.skim(spared=1):
            pass
        (move,) = replay
    except IllegalMoveError as error:
        raise failed_replay(level, route, str(error)) from None
    return replay.rules.describe_loss(replay.game, move)


class Worth(Enum):
    REQUIRED = auto()
    SHORTCUT = auto()
    SPARE = auto()
    PART_OF_THE_GOAL = auto()
    HINDRANCE = auto()  # the level is easier without it
    REACHABLE = auto()  # in a level that cannot be won, with it or without
    OUT_OF_REACH = auto()
    NOT_PROVED = auto()


def worth_of(key: KeyWorth, report: Report, is_goal: bool) -> tuple[Worth, str]:
    """A key's worth, also in a few words. `is_goal` says that the goal asks for this very key."""
    if key.reachable is False:
        return Worth.OUT_OF_REACH, "out of reach"
    if report.status == "unsolvable" and key.status_without == "optimal":
        return Worth.HINDRANCE, "the level can be won without it"
    if report.status == "unsolvable" and key.reachable:
        return Worth.REACHABLE, "can be reached"
    if key.status_without == "unsolvable" and report.route is not None:
        return Worth.REQUIRED, "required"
    if key.moves_without is None or report.moves is None or key.reachable is None:
        return Worth.NOT_PROVED, "not proved: a limit came first"
    if (saved := key.moves_without - report.moves) > 0:
        return Worth.SHORTCUT, f"shortcut: saves {counted(saved, 'move')}"
    if is_goal:
        return Worth.PART_OF_THE_GOAL, f"part of the goal: adds {counted(-saved, 'move') if saved else 'nothing'}"
    return (Worth.HINDRANCE, f"in the way: adds {counted(-saved, 'move')}") if saved else (Worth.SPARE, "spare")


def names_in_the_goal(level: Level, report: Report) -> set[str | None]:
    """The names of which the goal asks for each key."""
    if level.goal == "exit":
        return {tile.key for tile in level.legend.values() if isinstance(tile, Exit) and tile.count == "all"}
    copies = Counter(key.name for key in report.keys)
    return {name for name in copies if level.goal == "every-key" or (level.goal == "all-keys" and copies[name] == 1)}
