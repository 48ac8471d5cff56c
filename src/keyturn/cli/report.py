"""The report of `keyturn check`, for a designer to read at a glance."""

import argparse
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from keyturn.checker import Report
from keyturn.checker.as_written import is_fault, slips
from keyturn.checker.wording import (
    MOST_LISTED,
    describe_bypass,
    describe_doubt,
    describe_excess,
    describe_left_out,
    describe_par,
    describe_route,
)
from keyturn.cli.findings import Checked, Findings, Reporter
from keyturn.cli.key_table import key_table, plain_text
from keyturn.cli.shared import BAD_INPUT, DONE, FAULT, LIMIT, unit_of
from keyturn.model.assumptions import Meaningless, MissingMechanic
from keyturn.model.grid import describe
from keyturn.model.level import Level
from keyturn.model.result import COST, describe_bounds
from keyturn.rules.replay import describe_length
from keyturn.support.errors import counted

_STAMPS = {DONE: ("PASS", "green"), FAULT: ("FAIL", "red"), LIMIT: ("LIMIT", "yellow"), BAD_INPUT: ("BROKEN", "red")}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would end the program with status 1, which means that a level failed."""
        raise BrokenPipeError


class TextReporter(Reporter):
    """One level's assumptions stand under its verdict. Those of several are listed once, at the end."""

    def __init__(self, options: argparse.Namespace, is_alone: bool) -> None:
        self.options = options
        self.is_alone = is_alone
        self.console = _Console(soft_wrap=True, legacy_windows=False)

    def level(self, checked: Checked) -> None:
        level, report, options = checked.level, checked.report, self.options
        stamp, colour = _STAMPS[checked.status]
        is_resting = report.assumptions and level.refusal is None
        resting = f" (on {counted(len(report.assumptions), 'assumption')})" if is_resting else ""
        self.console.print(
            Text.assemble((stamp, f"bold {colour}"), (resting, "yellow"), " ", plain_text(report.level, "bold"))
        )
        if level.refusal is None:
            lines = _lines(checked, options.allow_soft_locks, unit_of(options, level))
            lines += _labelled("slip", (plain_text(slip, "red") for slip in slips(level)))
        else:
            lines = [("moves", plain_text(level.refusal.cause, "red"))]
        lines += self._assumption_lines(level)
        self._print(lines)
        self.console.print()

    def _assumption_lines(self, level: Level) -> list[tuple[str, Text]]:
        listed: dict[str, list[Text]] = {"unknown": [], "assumes": []}
        for each in level.assumptions if self.is_alone else ():
            line = plain_text(each.described(), "red" if is_fault(each, level, self.options.strict) else "yellow")
            listed["unknown" if isinstance(each, Meaningless) else "assumes"].append(line)
        lines = [line for label, texts in listed.items() for line in _labelled(label, texts)]
        if self.options.strict or level.is_strict:
            if not all(isinstance(each, Meaningless) for each in level.assumptions):
                lines.append(("strict", plain_text("each assumption is a fault", "red")))
        elif any(isinstance(each, MissingMechanic) for each in level.assumptions):
            lines.append(("fault", plain_text("it holds a mechanic that keyturn lacks, and cannot pass", "red")))
        return lines

    def finish(self, findings: Findings) -> None:
        if not self.is_alone:
            unknown, assumed = findings.assumption_lines(meaningless=True), findings.assumption_lines(meaningless=False)
            self._section("Without a meaning", (plain_text(line, "red") for line in unknown))
            self._section("Assumptions", (plain_text(line, "yellow") for line in assumed))
        for remedy in findings.remedies.values():
            if lines := list(remedy.lines()):
                self.console.print(*map(plain_text, lines), "", sep="\n")
        unused = (plain_text(str(each), "red" if each.is_fault else "yellow") for each in findings.unused)
        self._section("Mapping", unused)
        self._section("Passed over", map(plain_text, findings.passed_over_lines()))
        if not self.is_alone or any(each.is_fault for each in findings.unused):
            self.console.print(
                Text(", ").join(plain_text(words, _STAMPS[status][1]) for status, words in findings.tallies())
            )

    def _section(self, title: str, lines: Iterable[Text]) -> None:
        if listed := [Text.assemble("  ", line) for line in lines]:
            self.console.print(plain_text(title, "bold"), *listed, "", sep="\n")

    def _print(self, lines: list[tuple[str, Text]]) -> None:
        for label, line in lines:
            self.console.print(Text.assemble((f"  {label:<11}", "dim"), line))


def _labelled(label: str, lines: Iterable[Text]) -> list[tuple[str, Text]]:
    return [("" if number else label, line) for number, line in enumerate(lines)]


def _lines(checked: Checked, allow_soft_locks: bool, unit: str) -> list[tuple[str, Text]]:
    level, report = checked.level, checked.report
    lines = [("cost" if unit == COST else "moves", _optimum(level, report, unit))]
    if (verdict := checked.solution) is not None:
        wins = f"wins in {describe_length(verdict.moves, verdict.cost)}"
        wins += describe_excess(level, report.solution) if report.solution else ""
        lines.append(
            ("solution", plain_text(wins) if verdict.ok else plain_text(f"does not win: {verdict.reason}", "red"))
        )
    if (left_out := describe_left_out(report)) is not None:
        lines += [("note", plain_text(left_out, "yellow")), ("", plain_text(f"by the route {report.route}", "dim"))]
    if report.status != "unsolvable":
        lines += _soft_lock(checked, allow_soft_locks or level.settings.allow_soft_locks)
        lines += _labelled("bypass", _bypasses(level, report))
    lines += _labelled("keys", key_table(level, report, checked.key_groups))
    is_told = report.status == "limit" and (not level.has_own_rules or report.limit == report.reason)
    if report.limit is not None and not is_told:
        lines.append(("limit", plain_text(report.limit, "yellow")))
    return lines


def _optimum(level: Level, report: Report, unit: str) -> Text:
    if report.status == "unsolvable":
        return plain_text(f"unsolvable: {report.reason}", "red")
    if report.moves is None:
        bounds = describe_bounds(report.lower_bound, report.upper_bound, unit)
        line = plain_text(f"not proved, as {report.reason}: {bounds}", "yellow")
    else:
        line = plain_text(
            f"{report.cost}" + ("" if report.cost == report.moves else f", in {counted(report.moves, 'move')}")
        )
    if (fault := describe_par(level, report)) is not None:
        return line + plain_text(f" ({fault})", "red")
    return line + plain_text(" (par)" if report.moves is not None and report.par is not None else "", "dim")


def _bypasses(level: Level, report: Report) -> Iterator[Text]:
    for bypass in report.bypasses[:MOST_LISTED]:
        words, way = describe_bypass(level, bypass)
        yield from (plain_text(words, "red"), plain_text(way, "dim"))
    if more := report.bypasses[MOST_LISTED:]:
        yield plain_text(f"{len(more):,} more (--json lists them)", "red")
    if unproved := report.required_unproved:
        others = f" and {len(unproved) - 1:,} more" if unproved[1:] else ""
        yield plain_text(f"not proved for {describe(unproved[0])}{others}: a limit came first", "yellow")
    elif not report.bypasses and any(tile.required for tile in level.legend.values()):
        yield plain_text("none")


def _soft_lock(checked: Checked, allowed: bool) -> list[tuple[str, Text]]:
    level, report = checked.level, checked.report
    route = report.soft_lock.route
    if route is None:
        proved = report.soft_lock.status == "none"
        return [("soft-lock", plain_text("none") if proved else plain_text("not proved: a limit came first", "yellow"))]
    words = plain_text(checked.loss + (" (allowed)" if allowed else ""), "yellow" if allowed else "red")
    doubt = "" if report.soft_lock.shortest else f", {describe_doubt(level)}"
    moves = describe_route(level, route, checked.soft_lock_cost)
    return [("soft-lock", words), ("", plain_text(f"in {moves}{doubt}: {route}", "dim"))]
