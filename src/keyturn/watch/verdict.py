"""What a check has found, and how that differs from the check before it, in a few words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from keyturn.checker.report import Report
from keyturn.checker.wording import describe_left_out
from keyturn.model.result import COST, Limit, describe_bounds
from keyturn.support.errors import counted

UNCHANGED = "the same verdict"


class Verdict(NamedTuple):
    report: Report
    has_own_rules: bool
    limits_met: frozenset[Limit] = frozenset()
    expansions: int = 0
    notes: Sequence[str] = ()  # on the lines of a rules file that made the searches slow
    is_refused: bool = False  # the level holds something without a meaning

    @property
    def stamp(self) -> str:
        return "FAIL" if self.report.faults else "PASS" if self.report.ok else "LIMIT"

    @property
    def optimum(self) -> str:
        report = self.report
        if self.is_refused:
            return "no answer"
        if report.status == "unsolvable":
            return "unsolvable"
        if report.cost is None:
            return describe_bounds(report.lower_bound, report.upper_bound, COST if self.has_own_rules else "move")
        return f"cost {report.cost:,}" if self.has_own_rules else counted(report.cost, "move")

    def details(self) -> Iterator[str]:
        """The faults, and what else a designer should know."""
        report = self.report
        yield from report.faults
        if self.is_refused:
            yield "keyturn check prints the lines of mapping that would give these a meaning"
        if report.limit is not None:
            yield f"not proved, as {report.limit}"
        if (left_out := describe_left_out(report)) is not None:
            yield left_out
        yield from (f"assumed: {each.words}" for each in report.assumptions if each.words not in report.faults)

    def describe_change(self, earlier: "Verdict") -> str:
        """Such as '57 to 41 moves; a new soft-lock'. It names only what both checks have proved."""
        changes = [*self._optimum_change(earlier), *_trap_changes(earlier.report, self.report)]
        if not changes and self.stamp != earlier.stamp:
            return {"PASS": "it now passes", "FAIL": "it now fails", "LIMIT": "it is no longer proved"}[self.stamp]
        return "; ".join(changes) or UNCHANGED

    def _optimum_change(self, earlier: "Verdict") -> Iterator[str]:
        old, new = earlier.report, self.report
        if old.cost is not None and new.cost is not None and old.cost != new.cost:
            yield f"cost {old.cost:,} to {new.cost:,}" if self.has_own_rules else f"{old.cost:,} to {self.optimum}"
        elif old.route is not None and new.status == "unsolvable":
            yield "it can no longer be won"
        elif old.status == "unsolvable" and new.route is not None:
            yield "it can now be won"


def _trap_changes(old: Report, new: Report) -> Iterator[str]:
    """Of soft-locks and bypasses. An unsolvable level has neither, which is no improvement."""
    if (old.soft_lock.status, new.soft_lock.status) == ("none", "found"):
        yield "a new soft-lock"
    elif (old.soft_lock.status, new.soft_lock.status) == ("found", "none") and new.status != "unsolvable":
        yield "the soft-lock is gone"
    more = len(new.bypasses) - len(old.bypasses)
    if more > 0 and old.is_complete:
        yield "a new bypass" if more == 1 else f"{more:,} new bypasses"
    elif more < 0 and new.is_complete and new.status != "unsolvable":
        yield "a bypass is gone" if more == -1 else f"{-more:,} bypasses are gone"
