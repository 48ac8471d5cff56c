"""A level's solution beside its optimum: how much longer it is, and which of its things the optimum leaves out."""

from keyturn.checker.examination import Examination
from keyturn.checker.report import Comparison, LeftOut
from keyturn.mechanics.tile import Tile
from keyturn.rules.replay import Verdict
from keyturn.rules.usage import things_of, used_cells


def _is_worth_telling(tile: Tile) -> bool:
    does_more = tile.block or tile.on_enter or tile.on_press or tile.required or tile.is_exit
    return bool(does_more) or not (tile.is_ground or tile.type == "wall")


class SolutionComparing:
    """`verdict` is that of the route, which wins."""

    def __init__(self, examination: Examination, route: str, verdict: Verdict) -> None:
        self.examination, self.route, self.verdict = examination, route, verdict
        self.left_out: list[LeftOut] | None = [] if examination.level.has_own_rules else None  # those have no tiles

    def update(self) -> None:
        """Replays both routes, once the optimum is proved."""
        level = self.examination.level
        if self.left_out is None and self.examination.result.status == "optimal":
            by_solution, by_optimum = used_cells(level, self.route), self.examination.used_cells() or set()
            self.left_out = [
                LeftOut(level.tile(thing[0]).use_in_words()[1], thing[0])
                for thing in things_of(level, _is_worth_telling)
                if by_optimum.isdisjoint(thing) and not by_solution.isdisjoint(thing)
            ]

    def comparison(self) -> Comparison:
        verdict, optimum = self.verdict, self.examination.result.cost
        excess = None if optimum is None else verdict.cost - optimum
        return Comparison(verdict.moves, verdict.cost, excess, self.left_out)
