"""What `check` finds. Read these by attribute: later releases may add fields."""

from typing import Literal, NamedTuple

from keyturn.model.assumptions import Assumption
from keyturn.model.grid import Position
from keyturn.model.result import Status


class SoftLock(NamedTuple):
    """Whether the player can get into a state from which the level can no longer be won."""

    status: Literal["none", "found", "limit"]
    route: str | None  # into such a state

    @property
    def shortest(self) -> bool:
        """False if a limit came before the route was proved to be a shortest one, or a cheapest where costs differ."""
        return True


class UnprovedSoftLock(SoftLock):
    """One that was found before a limit."""

    __slots__ = ()

    @property
    def shortest(self) -> bool:
        return False


class KeyWorth(NamedTuple):
    """One key, and the answer for the same level with floor in its place."""

    name: str
    at: Position
    reachable: bool | None  # some legal route picks it up; None at a limit
    status_without: Status
    moves_without: int | None


class Bypass(NamedTuple):
    """A way to win without a tile that is marked `required`."""

    at: Position  # of a group, its first cell
    route: str

    @property
    def shortest(self) -> bool:
        """False if a limit came before the route was proved to be a shortest one that does not use the tile."""
        return True


class UnprovedBypass(Bypass):
    """One that was found before a limit."""

    __slots__ = ()

    @property
    def shortest(self) -> bool:
        return False


class LeftOut(NamedTuple):
    """A thing that the solution uses, and the optimal route does not."""

    type: str
    at: Position


class Comparison(NamedTuple):
    """A winning solution beside the optimum. None of it is a fault."""

    moves: int
    cost: int
    excess: int | None = None  # its cost less the optimum; None unless that is proved
    left_out: list[LeftOut] | None = None  # None if a limit came first


class Report(NamedTuple):
    """The outcome of `keyturn.check`. It has the fields of a `Result` too."""

    level: str
    status: Status
    moves: int | None
    route: str | None
    lower_bound: int | None
    upper_bound: int | None
    reason: str | None
    ok: bool  # there is no fault, and no part met a limit
    par: int | None
    soft_lock: SoftLock
    keys: list[KeyWorth]
    faults: list[str]  # in words
    limit: str | None = None  # which limit some part met
    assumptions: tuple[Assumption, ...] = ()  # what the reader moved, left out or found no meaning for
    cost: int | None = None
    bypasses: list[Bypass] = []  # noqa: RUF012 (`check` gives each report a list of its own)
    required_unproved: tuple[Position, ...] = ()  # required tiles for which a limit came before any answer
    solution: Comparison | None = None  # if there is one, and it wins

    @property
    def is_complete(self) -> bool:
        """Whether no part met a limit."""
        if self.limit is not None:
            return False
        keys_known = all(key.reachable is not None and key.status_without != "limit" for key in self.keys)
        return keys_known and "limit" not in (self.status, self.soft_lock.status)

    def as_json(self) -> dict[str, object]:
        keys, assumptions = ([each._asdict() for each in records] for records in (self.keys, self.assumptions))
        fields = {**self._asdict(), "keys": keys, "assumptions": assumptions}
        if self.solution is not None:
            things = self.solution.left_out
            left_out = None if things is None else [each._asdict() for each in things]
            fields["solution"] = self.solution._asdict() | {"left_out": left_out}
        return fields | {"soft_lock": _with_doubt(self.soft_lock), "bypasses": list(map(_with_doubt, self.bypasses))}


def _with_doubt(found: SoftLock | Bypass) -> dict[str, object]:
    return found._asdict() | ({} if found.shortest else {"shortest": False})
