"""The keys kernel's side of `solve` and `check`."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from keyturn.mechanics.keys import Stock, in_hand
from keyturn.mechanics.terrain import FLOOR
from keyturn.model.grid import Position
from keyturn.model.level import MAX_PLAIN_NAMES, Level
from keyturn.model.result import Limit, Limits
from keyturn.solver.keys.kernel import KeyAStar, KeyGrid, KeyLegend, KeyReachability, search_of
from keyturn.solver.puzzle import Flood, LinearPuzzle, Reach
from keyturn.solver.search.budget import Budget, Search
from keyturn.support.deadline import within

if TYPE_CHECKING:
    from keyturn.rules.game import Game
    from keyturn.rules.replay import Replay

_THE_EXIT = -1  # among the names of `KeyReachability.blocking_doors`


class KeyPuzzle(LinearPuzzle):
    def __init__(self, level: Level) -> None:
        self.level = level
        self.wants_all = level.settings.goal == "all-keys"
        self.legend = legend = KeyLegend(level.legend, self.wants_all)
        self.codes = legend.encode(level.cells)

    def grid(self, budget: Budget) -> KeyGrid:
        return KeyGrid(budget, self.codes, self.level.width, self.level.starts, self.legend.count, self.wants_all)

    def search(self, budget: Budget) -> Search | None:
        return search_of(self.grid(budget))

    def flood(self) -> Flood | None:
        reachability = KeyReachability(self.grid(Budget()))
        return Flood(reachability.route(), reachability.depth) if reachability.won else None

    def after(self, replay: "Replay[Game]") -> "KeyPuzzle":
        """The keys and the doors of the names in hand become floor."""
        level, game = self.level, replay.game
        spent = level.find(lambda tile: tile.names and in_hand(game, tile.names[0][1]))
        return KeyPuzzle(level.with_tiles(dict.fromkeys(spent, FLOOR), tuple(game.walkers)))

    def reach(self, budget: Budget, wanted: Collection[Position] | None = None) -> Reach:
        """Under all-keys the last new name ends the level, so a cell is only entered while some name is missing."""
        reached = bytes(len(self.level.cells))
        for avoided in range(self.legend.count) if self.wants_all else [-1]:
            if avoided > 0 and budget.is_overdue():
                return Reach(reached, Limit.TIME)
            more = KeyReachability(self.grid(Budget()), avoided=avoided, exhaustive=True).reached()
            reached = more if avoided <= 0 else (int.from_bytes(reached) | int.from_bytes(more)).to_bytes(len(more))
            if self.wants_all and wanted is not None and all(reached[self.level.index(at)] for at in within(wanted)):
                break
        return Reach(reached)

    def without_key(self, at: Position) -> "KeyPuzzle":
        return KeyPuzzle(self.level.with_tiles({at: FLOOR}))

    def keys_that_matter(self, keys: Sequence[Position], picked: Sequence[Position]) -> list[Position]:
        """Removing a key never helps, unless the goal shrinks with it. So one that the route does not use is spare."""
        level = self.level
        firsts = {level.tile(at).names[0][1]: at for at in within(reversed(picked))}  # later copies change nothing
        if not self.wants_all:
            doors = self.legend.doors
            return sorted(at for name, at in firsts.items() if name in doors)
        stock = level.derived(Stock)
        only = (next(level.positions(stock.keys[name][0])) for name, copies in stock.on_map.items() if copies == 1)
        return sorted({*firsts.values(), *only})

    def why_unsolvable(self, search: Search | None, limits: Limits) -> str:
        keyless = self.legend.keyless
        known = search if isinstance(search, KeyAStar) and not keyless else None  # it took their doors for walls
        if known is not None and known.is_walled_off:
            return "walls cut the exit off from the start"  # no need to flood again
        # The reason may name a door that has no key, so such names are numbered too, up to the kernel's limit.
        names = (self.legend.names + keyless)[:MAX_PLAIN_NAMES]
        flood = known if known is not None and known.knows_blocking_doors else self._flood_with(names)
        target = flood.first_missing() if self.wants_all else _THE_EXIT
        return _chain_of_doors(target, names, self.legend.count, flood.blocking_doors())

    def _flood_with(self, names: list[str]) -> KeyReachability:
        level, count = self.level, self.legend.count
        codes = self.codes if len(names) == count else self.legend.encode(level.cells, names)
        return KeyReachability(KeyGrid(Budget(), codes, level.width, level.starts, count, self.wants_all))


def _chain_of_doors(target: int, names: list[str], keyed: int, behind: dict[int, int]) -> str:
    """From a target to the door that blocks it, to that door's key, and on until the chain ends or cycles.

    Only the first `keyed` names have a key.
    """
    clauses: dict[int, str] = {}
    while target not in clauses:
        subject = "the exit" if target == _THE_EXIT else f"key {names[target]}"
        if target >= keyed:
            clauses[target] = f"there is no {subject}"
        elif target not in behind:
            clauses[target] = f"walls cut {subject} off from the start"
        else:
            door = names[behind[target]]
            clauses[target] = f"{subject} is behind door {door.upper() if len(door) == 1 else door}"
            target = behind[target]
    *firsts, last = clauses.values()
    return f"{', '.join(firsts)}, and {last}" if firsts else last
