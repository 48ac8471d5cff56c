"""Levels of walls, kept keys and doors, for one walker or several."""

from keyturn.level import Level
from keyturn.solver.budget import Budget, Search
from keyturn.solver.keys.grid import Grid
from keyturn.solver.keys.search import KeySearch
from keyturn.solver.keys.survey import Survey
from keyturn.solver.puzzle import LinearPuzzle, encode

_WALL, _FLOOR, _EXIT, _KEY, _DOOR = 0, 1, 2, 64, 128  # as in grid.pxd
_THE_EXIT = -1  # among the names of `Survey.blame`
_FEW_KEYS = 48
_FEW_COPIES = 8


class KeyPuzzle(LinearPuzzle):
    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.wants_all = level.goal == "all-keys"
        keys = level.key_names()
        if not self.wants_all:  # a key that opens nothing is as good as floor
            keys &= {tile.name for tile in level.legend.values() if tile.type == "door"}
        self.names = sorted(keys)
        self.codes = self._encode(self.names)

    def _encode(self, names: list[str]) -> bytes:
        """A door whose name is not listed never opens, so it is as good as a wall."""
        numbers = {name: number for number, name in enumerate(names)}
        codes = {}
        for char, tile in self.level.legend.items():
            if tile.type == "key":
                codes[char] = _KEY + numbers[tile.name] if tile.name in numbers else _FLOOR
            elif tile.type == "door":
                codes[char] = _DOOR + numbers[tile.name] if tile.name in numbers else _WALL
            elif tile.type == "floor":
                codes[char] = _EXIT if tile.exit and not self.wants_all else _FLOOR
            else:
                codes[char] = _WALL
        return encode(self.level, codes)

    def grid(self, budget: Budget) -> Grid:
        return Grid(budget, self.codes, self.level.width, self.level.starts, len(self.names), self.wants_all)

    def search(self, budget: Budget) -> Search:
        grid = self.grid(budget)
        if len(self.level.starts) == 1 and grid.count_keys() > max(_FEW_KEYS, _FEW_COPIES * len(self.names)):
            from keyturn.solver.keys.crowd import CrowdSearch

            return CrowdSearch(grid)
        return KeySearch(grid)

    def any_route(self) -> str | None:
        survey = Survey(self.grid(Budget()))
        return survey.route() if survey.won else None

    def reachable(self) -> bytes:
        whole = Survey(self.grid(Budget()), to_the_end=True)
        if not (self.wants_all and whole.won):
            return whole.reached()
        # The last new name ends the level, so a cell is only entered while some name is still missing.
        cells = 0
        for name in range(len(self.names)):
            cells |= int.from_bytes(Survey(self.grid(Budget()), avoided=name, to_the_end=True).reached())
        return cells.to_bytes(len(self.codes))

    def why_unsolvable(self) -> str:
        # Doors without a key are worth naming, so they get numbers too, as far as those go.
        doors = {tile.name for tile in self.level.legend.values() if tile.type == "door"}
        names = (self.names + sorted(doors.difference(self.names)))[:64]
        codes = self.codes if names == self.names else self._encode(names)
        survey = Survey(Grid(Budget(), codes, self.level.width, self.level.starts, len(self.names), self.wants_all))
        behind = survey.blame()
        thing = min(set(range(len(self.names))).difference(survey.found())) if self.wants_all else _THE_EXIT
        clauses, told = [], set()
        while thing not in told:
            told.add(thing)
            subject = "the exit" if thing == _THE_EXIT else f"key {names[thing]}"
            if thing >= len(self.names):
                clauses.append(f"there is no {subject}")
            elif thing not in behind:
                clauses.append(f"walls cut {subject} off from the start")
            else:
                thing = behind[thing]
                clauses.append(f"{subject} is behind door {names[thing].upper() if len(names[thing]) == 1 else names[thing]}")
        return ", ".join(clauses[:-1]) + ", and " + clauses[-1] if len(clauses) > 1 else clauses[0]
