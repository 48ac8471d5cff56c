"""Levels of walls, kept keys and doors, for one walker or several."""

from keyturn.level import Level
from keyturn.solver.budget import Budget, Search
from keyturn.solver.keys.grid import Grid, codes_for
from keyturn.solver.keys.search import KeySearch
from keyturn.solver.keys.survey import Survey
from keyturn.solver.puzzle import LinearPuzzle, encode

_THE_EXIT = -1  # among the names of `Survey.blame`
_FEW_KEYS = 48
_FEW_COPIES = 8


class KeyPuzzle(LinearPuzzle):
    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.wants_all = level.goal == "all-keys"
        keys = level.key_names()
        self.doors = {tile.name for tile in level.legend.values() if tile.type == "door"}
        self.names = sorted(keys if self.wants_all else keys & self.doors)  # a key that opens nothing is floor
        self.codes = self._encode(self.names)

    def _encode(self, names: list[str]) -> bytes:
        return encode(self.level, codes_for(self.level.legend, names, self.wants_all))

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
        names = (self.names + sorted(self.doors.difference(self.names)))[:64]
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
                clauses.append(
                    f"{subject} is behind door {names[thing].upper() if len(names[thing]) == 1 else names[thing]}"
                )
        return ", ".join(clauses[:-1]) + ", and " + clauses[-1] if len(clauses) > 1 else clauses[0]
