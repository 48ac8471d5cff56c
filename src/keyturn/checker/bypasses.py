"""Whether a level can be won without a tile that is marked `required`."""

from functools import partial

from keyturn.checker.clock import Parts
from keyturn.checker.examination import Examination
from keyturn.checker.report import Bypass, UnprovedBypass
from keyturn.mechanics.keys import Stock
from keyturn.mechanics.terrain import WALL
from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.model.result import Limit
from keyturn.rules.replay import confirm, failed_replay
from keyturn.rules.usage import Thing, things_of, used_cells
from keyturn.solver.jobs import Outcome
from keyturn.support.deadline import within


def avoiding(level: Level, thing: Thing) -> Level | None:
    """A level whose winning routes are those of this one that do not use the thing. None if there are plainly none.

    Its searches treat a move that uses an `is_avoided` tile as illegal. A wall in that place is not the same: it would
    stop slides and blocks. But where nothing differs, a wall keeps the level in its specialised kernel.
    """
    has_only_steps = level.is_plain() or level.is_rooms()

    def is_like_a_wall(at: Position) -> bool:
        tile = level.tile(at)
        if tile.block:  # it stays where it is, so only a switch or a target that wants another block can tell
            return tile.is_ground and not tile.names
        return has_only_steps and at not in level.starts

    tiles = {at: WALL if is_like_a_wall(at) else level.tile(at).replace(is_avoided=True) for at in within(thing)}
    other = level.unmarked().with_tiles(tiles)
    lacks_a_name = len(other.derived(Stock).on_map) < len(level.derived(Stock).on_map)
    return None if level.goal == "all-keys" and lacks_a_name else other


class BypassSearch:
    """The best route is the bypass of each thing that it does not use. Only the others get a search of their own."""

    def __init__(self, examination: Examination) -> None:
        self.examination = examination
        self.things = things_of(examination.level, lambda tile: tile.required)
        self.without: dict[Thing, Outcome] = {}  # their routes have been replayed
        self._needed: set[Thing] = set()  # as is plain without a search

    def parts(self) -> Parts:
        examination, parts = self.examination, Parts()
        if not self.things or examination.result.status == "unsolvable":
            return parts
        used = examination.used_cells()
        for thing in within(self.things):
            known = self.without.get(thing)
            if used is not None and used.isdisjoint(thing):
                self._keep(thing, examination.outcome)
            elif thing not in self._needed:
                parts.append((partial(self._search, thing), known.stopped_by if known else Limit.TIME))
        return parts

    def _keep(self, thing: Thing, outcome: Outcome) -> None:
        """A proof is never replaced by bounds. No bypass is shorter than the level's own lower bound."""
        examination = self.examination
        earlier = self.without.get(thing) or Outcome.overdue(examination.limits._replace(seconds=0))
        if earlier.stopped_by is not None:
            least = max(earlier.result.lower_bound or 0, examination.result.lower_bound or 0)
            earlier = earlier._replace(result=earlier.result._replace(lower_bound=least))
            self.without[thing] = outcome.combined(earlier, examination.puzzle)

    def _search(self, thing: Thing, share: float) -> None:
        level = self.examination.level
        if (other := avoiding(level, thing)) is None:
            self._needed.add(thing)
            return
        outcome = self.examination.solved(other, share, explains=False)
        if (route := outcome.result.route) is not None:
            confirm(level, route, outcome.result.upper_bound)
            if not used_cells(level, route).isdisjoint(thing):
                raise failed_replay(level, route, "it uses the tile that it should avoid")
        self._keep(thing, outcome)

    def bypasses(self) -> list[Bypass]:
        return [
            (Bypass if outcome.stopped_by is None else UnprovedBypass)(thing[0], outcome.result.route)
            for thing, outcome in sorted(self.without.items())
            if outcome.result.route is not None
        ]

    def undecided(self) -> tuple[Position, ...]:
        """The things for which a limit came before a bypass was found, or ruled out."""
        if self.examination.result.status == "unsolvable":
            return ()
        results = {thing: outcome.result for thing, outcome in self.without.items()}
        decided = {thing for thing, each in results.items() if each.route is not None or each.status != "limit"}
        return tuple(thing[0] for thing in self.things if thing not in decided and thing not in self._needed)
