"""Replaying a route by the plain rules: the judge of every search."""

from collections.abc import Iterator
from typing import Any, Generic, NamedTuple

from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.model.moves import Happening, Move, Walk
from keyturn.rules.protocol import IllegalMoveError, Rules, State
from keyturn.rules.tiles import TileRules
from keyturn.support.deadline import check_deadline
from keyturn.support.errors import InternalError, counted


class Verdict(NamedTuple):
    """Whether a route wins. It is true exactly when `ok` is. Read it by attribute: later releases may add fields."""

    ok: bool
    moves: int  # the legal moves that were played
    reason: str | None  # the first illegal move and its cause, or where the route ends
    cost: int = 0  # of those moves

    def __bool__(self) -> bool:
        return self.ok

    @property
    def skipped(self) -> int:
        """The illegal moves that `skip_illegal` passed over."""
        return 0


class _SkippingVerdict(Verdict):
    """The count is no field, so that a verdict unpacks to the same values with `skip_illegal` as without."""

    skipped: int = 0


def rules_of(level: Level) -> Rules[Any]:
    if not level.has_own_rules:
        return TileRules(level)
    from keyturn.rules.python import PythonLevel, PythonRules

    assert isinstance(level, PythonLevel)
    return PythonRules(level)


class Replay(Generic[State]):
    """A route being played. `game` is as the last move left it; the first illegal move raises `IllegalMoveError`."""

    def __init__(self, rules: Rules[State], route: str) -> None:
        self.rules = rules
        self.names = rules.split(route)
        self.game = rules.first_state()
        self.is_won = rules.is_won(self.game)
        self.moves = self.cost = 0  # so far

    def __iter__(self) -> Iterator[Move]:
        """Plays the moves that are left."""
        while self.moves < len(self.names):
            yield self._step()

    def skim(self, spared: int = 0) -> Iterator[Move | Walk]:
        """Plays all but the last `spared` moves, and far faster: the rules may make many plain steps at once."""
        names, may_walk = self.names[: max(len(self.names) - spared, 0)], True
        while self.moves < len(names):
            if may_walk and not self.is_won:
                walk = self.rules.walk(self.game, names, self.moves)
                may_walk = walk is not None
                if walk is not None and walk.steps:
                    self.moves += len(walk.steps)
                    self.cost += walk.cost
                    yield walk
            if self.moves < len(names):
                yield self._step()

    def to_the_end(self) -> State:
        for _ in self.skim():
            pass
        return self.game

    def verdict(self, changed: list[Position] | None = None) -> Verdict:
        """Plays to the end. `changed` gets each cell that the walker changes by entering it, in order."""
        try:
            for move in self.skim():
                if changed is not None and isinstance(move, Move):
                    changed += [event.at for event in move.events if event.what is Happening.CHANGED]
        except IllegalMoveError as error:
            return Verdict(False, self.moves, str(error), self.cost)
        return Verdict(self.is_won, self.moves, None if self.is_won else self.describe_end(), self.cost)

    def verdict_skipping_illegal(self) -> Verdict:
        """Plays to the end. A name that is no move at all is not skipped, since the text may be no recording."""
        known, skipped, reason = set(self.rules.moves), 0, None
        while self.moves < len(self.names) and reason is None:
            try:
                self._step()
            except IllegalMoveError as error:
                if self.names[self.moves] in known:
                    self.moves, skipped = self.moves + 1, skipped + 1
                else:
                    reason = str(error)
        self.moves -= skipped
        if reason is None and not self.is_won:
            reason = self.describe_end()
        verdict = _SkippingVerdict(reason is None, self.moves, reason, self.cost)
        verdict.skipped = skipped
        return verdict

    def describe_end(self) -> str:
        """Of a legal route that has been played, and does not win."""
        return f"the route ends after {counted(self.moves, 'move')} {self.rules.describe_end(self.game)}"

    def _step(self) -> Move:
        check_deadline()
        name = self.names[self.moves]
        try:
            if self.is_won:
                raise IllegalMoveError("the level is already won")
            move = self.rules.step(self.game, name)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {self.moves + 1} ({name}) is illegal: {error}") from None
        self.moves += 1
        self.cost += move.cost
        self.is_won = self.rules.is_won(self.game)
        return move


def verify(level: Level, route: str | None, *, skip_illegal: bool = False) -> Verdict:
    """Replay a route by the plain rules. It passes if every move is legal and the last one wins.

    Args:
        level: The level to play.
        route: A letter for each move, as `solve` gives it. None, its route for an unsolvable level, does not pass.
        skip_illegal: Pass over illegal moves, such as the bumps into walls in a recording. They change nothing, and
            count in the verdict's `skipped`, not in its `moves`.

    >>> import keyturn
    >>> keyturn.verify(keyturn.loads("0.1"), "R").reason
    'the route ends after 1 move at row 0, column 1, which is not an exit'
    >>> verdict = keyturn.verify(keyturn.loads("0.1"), "RUR", skip_illegal=True)
    >>> verdict.ok, verdict.moves, verdict.skipped
    (True, 2, 1)
    """
    level.require_meaning()
    if route is None:
        return Verdict(False, 0, "there is no route", 0)
    replay = Replay(rules_of(level), route)
    return replay.verdict_skipping_illegal() if skip_illegal else replay.verdict()


def count_moves(level: Level, route: str) -> int:
    return len(rules_of(level).split(route))


def describe_length(moves: int, cost: int) -> str:
    """'5 moves', or '5 moves, at a cost of 7'."""
    return counted(moves, "move") + ("" if cost == moves else f", at a cost of {cost:,}")


def confirm(level: Level, route: str | None, cost: int | None, after: str = "") -> list[Position]:
    """Replay a search's route before it is printed or relied on. Returns the cells that it changes."""
    if route is None:
        return []
    rules = rules_of(level)
    changed: list[Position] = []
    verdict = Replay(rules, rules.join([after, route])).verdict(changed)
    cost_before = Replay(rules, after).verdict().cost if after else 0
    if not verdict.ok or verdict.cost - cost_before != cost:
        raise failed_replay(level, rules.join([after, route]), verdict.reason or "it has another cost")
    return changed


def failed_replay(level: Level, route: str, reason: str) -> Exception:
    """The error for a search's route that the plain rules do not accept."""
    from keyturn.rules.python import PythonLevel

    if not isinstance(level, PythonLevel):
        return InternalError(f"{level.name}: its own route fails ({reason})")
    fault = level.rules.inconsistency(f"or won gave other results when the search's route was replayed ({reason})")
    return fault.error(level.name, route)


def in_lurd(level: Level, route: str, after: str = "") -> str:
    """A legal route as Sokoban programs write it: steps in lower case, and pushes in upper. It follows `after`."""
    replay = Replay(rules_of(level), after + route)
    pushes = [any(event.what is Happening.PUSHED for event in move.events) for move in replay]
    is_push = iter(pushes[count_moves(level, after) :])
    return "".join(letter if letter.isdigit() or next(is_push) else letter.lower() for letter in route)
