"""Replaying a route by the plain rules: the judge of every search."""

from collections.abc import Iterator
from typing import NamedTuple

from keyturn import rules
from keyturn.errors import counted
from keyturn.level import Level, describe


class Move(NamedTuple):
    """One move of a route, as it was played."""

    walker: int
    letter: str
    before: rules.State
    after: rules.State


class Verdict(NamedTuple):
    """Whether a route wins. It is true exactly when `ok` is."""

    ok: bool
    moves: int  # the legal moves that were played
    reason: str | None  # the first illegal move and its cause, or where the route ends

    def __bool__(self) -> bool:
        return self.ok


def play(level: Level, route: str) -> Iterator[Move]:
    """The route's moves, until the first illegal one raises `rules.IllegalMoveError`. White space is passed over."""
    state, walker, played = rules.start(level), 0, 0
    over = rules.won(level, state)
    for letter in route:
        if letter.isspace():
            continue
        if letter in "0123456789":
            walker = int(letter) - 1
            if not 0 <= walker < len(level.starts):
                walkers = counted(len(level.starts), "walker")
                raise rules.IllegalMoveError(f"move {played + 1} is for walker {letter}, but the level has {walkers}")
            continue
        played += 1
        try:
            if over:
                raise rules.IllegalMoveError("the level is already won")
            after = rules.move(level, state, letter, walker)
        except rules.IllegalMoveError as error:
            raise rules.IllegalMoveError(f"move {played} ({letter}) is illegal: {error}") from None
        yield Move(walker, letter, state, after)
        if level.goal == "exit" or after.found is not state.found:
            over = rules.won(level, after)
        state = after


def verify(level: Level, route: str | None) -> Verdict:
    """Replay a route. It passes if every move is legal and the last one wins."""
    if route is None:
        return Verdict(False, 0, "there is no route")
    state, moves = rules.start(level), 0
    try:
        for move in play(level, route):
            state, moves = move.after, moves + 1
    except rules.IllegalMoveError as error:
        return Verdict(False, moves, str(error))
    if rules.won(level, state):
        return Verdict(True, moves, None)
    where = " and ".join(describe(position) for position in state.walkers)
    missing = ", ".join(sorted(level.key_names() - state.found))
    lack = "which is not an exit" if level.goal == "exit" else f"with keys still to find: {missing}"
    return Verdict(False, moves, f"the route ends after {counted(moves, 'move')} at {where}, {lack}")
