"""The faults that show in a level as it is written, before any search."""

from collections.abc import Iterator

from keyturn.checker.report import Report, SoftLock
from keyturn.mechanics import goal_named
from keyturn.model.assumptions import Assumption, Meaningless, MissingMechanic
from keyturn.model.grid import describe
from keyturn.model.level import Level

_MOST_SLIPS = 20  # of tiles. Each takes a pass over the map and a comparison with every key's name.


def is_fault(assumption: Assumption, level: Level, strict: bool) -> bool:
    return strict or level.is_strict or isinstance(assumption, MissingMechanic | Meaningless)


def slips(level: Level) -> Iterator[str]:
    """What is legal, but almost surely not what the designer meant."""
    if level.has_own_rules:
        return
    if subject := goal_named(level.goal).absent_subject(level):
        yield f"the goal is {level.goal!r}, and the level has no {subject}, so it is won at the start"
    found = ((char, tile, slip) for char, tile in level.legend.items() if (slip := tile.describe_mistake(level)))
    for _, (char, tile, slip) in zip(range(_MOST_SLIPS), found, strict=False):
        yield f"the {tile.type} at {describe(next(level.positions(char)))} {slip}"


def faults_as_written(level: Level, strict: bool) -> list[str]:
    assumed = dict.fromkeys(each.words for each in level.assumptions if is_fault(each, level, strict))
    return [*(() if level.refusal else slips(level)), *assumed]  # a missing key may be among the unmatched things


def refusal_report(level: Level, strict: bool) -> Report | None:
    """The report on a level that gets no answer, or None for any other. Nothing is proved, as at a limit."""
    if level.refusal is None:
        return None
    return Report(
        level.name,
        status="limit",
        moves=None,
        route=None,
        lower_bound=None,
        upper_bound=None,
        reason=level.refusal.error(level.name).message,
        ok=False,
        par=level.par,
        soft_lock=SoftLock("limit", None),
        keys=[],
        faults=faults_as_written(level, strict),
        assumptions=level.assumptions,
        bypasses=[],
    )
