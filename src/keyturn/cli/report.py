"""The report of `keyturn check`, for a designer to read at a glance."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from keyturn.checker import Report
from keyturn.checker.softlocks import losing_move
from keyturn.checker.worth import verdict_on
from keyturn.cli.shared import BAD_INPUT, DONE, FAULT, LIMIT, describe_bounds
from keyturn.errors import counted, printable
from keyturn.level import Level, describe

_STAMPS = {DONE: ("PASS", "green"), FAULT: ("FAIL", "red"), LIMIT: ("LIMIT", "yellow"), BAD_INPUT: ("BROKEN", "red")}
_TALLIES = {DONE: "passed", FAULT: "failed", LIMIT: "not proved", BAD_INPUT: "could not be read"}
_KEY_STYLES = {"required": "bold", "shortcut": "cyan", "spare": "dim", "out of reach": "yellow", "not proved": "yellow"}
_MOST_KEYS = 60  # rows of the table


def _text(words: str, style: str = "") -> Text:
    """Never markup, and never escape codes."""
    return Text(printable(words), style)


def print_report(level: Level, report: Report, status: int, allow_soft_locks: bool) -> None:
    stamp, colour = _STAMPS[status]
    console = Console()
    console.print(Text.assemble((stamp, f"bold {colour}"), " ", _text(report.level, "bold")), soft_wrap=True)
    lines = [("moves", _moves(report))]
    if report.status != "unsolvable":
        lines += _soft_lock(level, report, allow_soft_locks)
    lines += [("keys" if number == 0 else "", line) for number, line in enumerate(_keys(level, report))]
    for label, line in lines:
        console.print(Text.assemble((f"  {label:<11}", "dim"), line), soft_wrap=True)
    console.print()


def _moves(report: Report) -> Text:
    if report.status == "unsolvable":
        return _text(f"unsolvable: {report.reason}", "red")
    if report.moves is None:
        line = _text(
            f"not proved, as {report.reason}: {describe_bounds(report.lower_bound, report.upper_bound)}", "yellow"
        )
    else:
        line = _text(f"{report.moves}")
    if fault := next((fault for fault in report.faults if fault.startswith("par ")), None):
        return line + _text(f" ({fault})", "red")
    return line + _text(" (par)" if report.moves is not None and report.par is not None else "", "dim")


def _soft_lock(level: Level, report: Report, allowed: bool) -> list[tuple[str, Text]]:
    route = report.soft_lock.route
    if route is None:
        proved = report.soft_lock.status == "none"
        return [("soft-lock", _text("none") if proved else _text("not proved: a limit came first", "yellow"))]
    words = _text(losing_move(level, route) + (" (allowed)" if allowed else ""), "yellow" if allowed else "red")
    return [("soft-lock", words), ("", _text(f"in {counted(len(route), 'move')}: {route}", "dim"))]


def _keys(level: Level, report: Report) -> list[Text]:
    copies = Counter(key.name for key in report.keys)
    rows = [
        (
            printable(key.name),
            describe(key.at),
            verdict_on(key, report, level.goal == "all-keys" and copies[key.name] == 1),
        )
        for key in report.keys
    ]
    left_out: Counter[str] = Counter()
    if len(rows) > _MOST_KEYS:  # the dull ones are only counted
        left_out = Counter(verdict for _, _, verdict in rows if verdict in ("spare", "out of reach", "can be reached"))
        rows = [row for row in rows if row[2] not in left_out]
    name_width, place_width = (max((len(row[column]) for row in rows), default=0) for column in (0, 1))
    lines = [
        _text(f"{name:<{name_width}}  {place:<{place_width}}  ")
        + _text(verdict, _KEY_STYLES.get(verdict.split(":")[0], ""))
        for name, place, verdict in rows
    ]
    return lines + [
        _text(f"{count:,} more: {verdict} (--json lists them)", "dim") for verdict, count in left_out.items()
    ]


def print_summary(statuses: Counter[int]) -> None:
    parts = [
        _text(f"{statuses[status]:,} {words}", _STAMPS[status][1])
        for status, words in _TALLIES.items()
        if statuses[status]
    ]
    Console().print(Text(", ").join(parts), soft_wrap=True)
