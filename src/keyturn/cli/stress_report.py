"""What `keyturn stress` prints: a report on one program, a table of many, or JSON."""

import argparse
import json
import shlex
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

from keyturn.cli import shared
from keyturn.generator.advent import AdventJudge
from keyturn.generator.rules_judge import Drawn
from keyturn.model.level import Level
from keyturn.rules.replay import confirm
from keyturn.solver.single import solve
from keyturn.stress import account
from keyturn.stress.hunt import Hunt
from keyturn.stress.plan import EXTREME
from keyturn.stress.program import ProgramError
from keyturn.stress.trials import Fault, Trial
from keyturn.support.errors import counted, printable

TIME_LIMIT = 30
SUFFIXES: dict[Fault | None, str] = {  # of the files of a failure that was found besides another
    Fault.WRONG_ANSWER: "-wrong",
    Fault.CRASH: "-crash",
    Fault.UNREADABLE: "-unreadable",
    Fault.MEMORY: "-memory",
    Fault.TIME_OUT: "-slow",
}

_REPEATED = "seed", "part", "time_limit", "run_time_limit", "run_memory_limit", "count", "shrink", "input_file", "call"
_LABELS = {"largest": "states"}  # this style has the most states for its size, which may be small
_SHOWN_CELLS = 10_000
_SHOWN_MOVES = 2000
_COLUMNS = "{:<17}  {:>7}  {:>7}  {:>8}  {}"


class Entry(NamedTuple):
    """A program to test: a command, or the file of a class to call."""

    name: str | None  # its file, under --each
    command: list[str]
    call: str | None
    stem: str  # of its counterexample's files


class Saved(NamedTuple):
    """A counterexample."""

    failure: Trial  # as it was found
    best: Trial  # as it was shrunk
    is_shrunk: bool  # shrinking finished in time
    stem: str


class Finding(NamedTuple):
    entry: Entry
    hunt: Hunt | None = None
    saved: Sequence[Saved] = ()  # one for each kind of failure
    is_interrupted: bool = False
    refusal: ProgramError | None = None

    @property
    def best(self) -> Trial | None:
        return self.saved[0].best if self.saved else None

    @property
    def also_slow(self) -> Saved | None:
        return next((saved for saved in self.saved[1:] if saved.best.fault is Fault.TIME_OUT), None)


class Report:
    """Each finding is printed as it comes."""

    def __init__(self, options: argparse.Namespace, entries: list[Entry]) -> None:
        self.options = options
        self._name_width = max(len(printable(name or "")) for name in ["program", *(entry.name for entry in entries)])
        if options.each and not options.json:
            self._print_row("program", "verdict", "passed", "CPU", "memory", "")

    def add(self, finding: Finding) -> int:
        """Print the finding, and return its exit status."""
        verdict, status = self._verdict(finding)
        if self.options.json:
            print(json.dumps(self._record(finding, verdict)), flush=True)
        elif self.options.each:
            self._print_in_table(finding, verdict)
        elif finding.hunt is not None and finding.saved:
            self._print_failures(finding, finding.hunt)
        elif finding.hunt is not None and finding.hunt.passed:
            self._print_passes(finding, finding.hunt)
        if not self.options.each:
            for note in self._notes(finding):
                shared.complain(f"keyturn stress: {note}")
            for line in finding.refusal.details if finding.refusal else ():
                shared.complain(f"  {line}")
        return status

    def close(self) -> None:
        if self.options.each and not self.options.json:
            levels = counted(self.options.count, "level") if self.options.count else self.options.shrink
            print(f"\n{printable(levels)} for each, from --seed {self.options.seed}")

    def _verdict(self, finding: Finding) -> tuple[str, int]:
        if finding.hunt is None:  # in a table, a program that cannot be tested counts as failed
            return "not tested", shared.FAULT if self.options.each else shared.BAD_INPUT
        if finding.best is not None:
            return str(finding.best.fault), shared.INTERRUPTED if finding.is_interrupted else shared.FAULT
        if not finding.hunt.passed or (self.options.count and not finding.hunt.is_complete):
            return "limit", shared.LIMIT
        return "passed", shared.DONE

    def _notes(self, finding: Finding) -> list[str]:
        """Warnings and hints to go with the verdict."""
        if (hunt := finding.hunt) is None:
            return [str(finding.refusal)]
        notes = []
        if finding.best is None:
            if not hunt.passed:
                notes.append("no level passed, since no run ended in time; raise --time-limit or --run-time-limit")
            elif not hunt.is_complete and self.options.count:
                notes.append(f"the time ran out before {counted(self.options.count, 'level')}; raise --time-limit")
            elif not (hunt.is_complete or hunt.passed[EXTREME] or hunt.undecided):
                notes.append("the time ran out before the extreme levels, of full size; raise --time-limit")
            if hunt.undecided:
                left_out = counted(hunt.undecided, "level")
                notes.append(f"left out as too slow or too large: {left_out}; --run-time-limit sets how long to wait")
            if hunt.near_the_limit:
                late = counted(hunt.near_the_limit, "level")
                notes.append(f"{late} took a little over the time limit, too little to be sure of a time-out")
        elif (
            isinstance(judge := hunt.referee.judge, AdventJudge)
            and judge.part == 2
            and not (hunt.passed or judge.split_start)
        ):
            notes.append("the input has one @; if the program expects the four walkers in it, give --split-start")
        elif len(finding.best.cases) > 1 and finding.saved[0].is_shrunk:
            notes.append("it takes more than one case to fail: is some state left over from the case before?")
        elif isinstance(case := finding.best.cases[0], Drawn) and self.options.shrink and not case.draws:
            notes.append("only inputs from generate can be shrunk, and no small one of those fails; try a hunt")
        return notes

    def _record(self, finding: Finding, verdict: str) -> dict[str, object]:
        entry, hunt = finding.entry, finding.hunt
        found = [_counterexample(saved, hunt) for saved in finding.saved] if hunt else []
        return {
            "program": entry.name or entry.call or _joined(entry.command),
            "verdict": verdict,
            "seed": self.options.seed,
            "passed": hunt.passed.total() if hunt else 0,
            "cpu_seconds": hunt and round(hunt.cpu_seconds, 3),
            "memory_mib": hunt and round(hunt.mebibytes, 1),
            "counterexample": found[0] if found else None,
            "others": found[1:],
            "slow_path": finding.also_slow and f"{finding.also_slow.stem}.in",
            "notes": self._notes(finding),
        }

    def _print_in_table(self, finding: Finding, verdict: str) -> None:
        hunt, notes = finding.hunt, self._notes(finding)
        measures = (f"{hunt.passed.total():,}", *_measures(hunt.cpu_seconds, hunt.mebibytes)) if hunt else ("",) * 3
        remark = "; ".join([f"{saved.stem}.in ({account.size(saved.best)})" for saved in finding.saved] or notes)
        self._print_row(finding.entry.name or "", verdict, *measures, remark)

    def _print_row(self, name: str, *cells: str) -> None:
        print(f"{printable(name):<{self._name_width}}  {printable(_COLUMNS.format(*cells))}".rstrip(), flush=True)

    def _print_failures(self, finding: Finding, hunt: Hunt) -> None:
        for number, saved in enumerate(finding.saved if self.options.keep_going else finding.saved[:1]):
            print(end="\n" if number else "")
            self._print_failure(finding, hunt, saved)
        _line("reproduce", self._command_line(finding.entry, "--force"))

    def _print_failure(self, finding: Finding, hunt: Hunt, saved: Saved) -> None:
        entry, (failure, best, is_shrunk, stem) = finding.entry, saved
        found = f"found at {account.size(failure)} after {counted(hunt.passed.total(), 'level')} passed"
        if self.options.shrink or self.options.keep_going:
            found = f"{'given' if self.options.shrink else 'found'} at {account.size(failure)}"
        if not is_shrunk:
            found += "; shrinking was interrupted" if finding.is_interrupted else "; the time limit ended the shrinking"
        what = f"{account.size(best)} level" if len(best.cases) == 1 else f"input of {account.size(best)}"
        print(f"{best.fault} on this {what} ({found})\n")
        text = best.text() if best.cells <= _SHOWN_CELLS else "(it is too large to show)\n"
        print("\n".join(map(printable, text.split("\n"))))
        _line("expected", account.in_a_line(best.expected))
        _line("got", account.what_it_did(best, hunt.referee))
        _lines("route", [_route(level) for case in best.cases for level in case.levels()])
        _lines("stderr", account.last_errors(best))
        _line("used", "{} of CPU time, {} at the peak".format(*_measures(best.run.cpu_seconds, best.run.mebibytes)))
        _line("saved", f"{stem}.in, {stem}.out")
        if (slow := finding.also_slow) is not None and not self.options.keep_going:
            _line("also", f"a time-out on a {account.size(slow.best)} level, saved as {slow.stem}.in")
        if entry.call:
            arguments = [argument for case in best.cases for argument in hunt.referee.judge.arguments(case)]
            _lines("test case", [json.dumps(argument, separators=(",", ":")) for argument in arguments])
        elif self.options.input_file:
            copy = _joined([f"{stem}.in", "as", self.options.input_file])
            _line("run it", f"{_joined(entry.command)}, with a copy of {copy}")
        else:
            _line("run it", f"{_joined(entry.command)} < {_joined([stem + '.in'])}")

    def _print_passes(self, finding: Finding, hunt: Hunt) -> None:
        if self.options.shrink:
            print(printable(f"no failure: the program is right on {self.options.shrink}"))
        else:
            size = account.size_of(hunt.largest) if hunt.largest else ""
            within = "" if hunt.is_complete else f" in {self.options.time_limit:g} s"
            print(f"no failure: {counted(hunt.passed.total(), 'level')} passed{within}, up to {size}")
            for style, count in sorted(hunt.passed.items()):
                _line(_LABELS.get(style, style), f"{count:,}")
        _line("used", "at most {} of CPU time and {} in a run".format(*_measures(hunt.cpu_seconds, hunt.mebibytes)))
        _line("reproduce", self._command_line(finding.entry))

    def _command_line(self, entry: Entry, *extra: str) -> str:
        options = vars(self.options)
        words = ["keyturn", "stress", options["format"]]
        for name in (*_REPEATED, "out"):
            value = options[name]
            if value not in (None, "") and (name, value) != ("time_limit", TIME_LIMIT):
                words += ["--" + name.replace("_", "-"), f"{value:g}" if isinstance(value, float) else str(value)]
        words += ["--" + name.replace("_", "-") for name in ("split_start", "keep_going") if options[name]]
        return _joined([*words, *extra, *(["--", *entry.command] if entry.command else [])])


def _joined(words: list[str]) -> str:
    """Quoted for this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _counterexample(saved: Saved, hunt: Hunt) -> dict[str, object]:
    return {
        "verdict": saved.best.fault,
        "path": f"{saved.stem}.in",
        "input": saved.best.text(),
        "expected": "\n".join(saved.best.expected),
        "got": account.what_it_did(saved.best, hunt.referee),
        "stderr": "\n".join(account.last_errors(saved.best)),
        "shrunk": saved.is_shrunk,
    }


def _route(level: Level) -> str:
    result = solve(level)
    confirm(level, result.route, result.cost)
    if result.route is None:
        return f"none: {result.reason}"
    return result.route[:_SHOWN_MOVES] + "..." * (len(result.route) > _SHOWN_MOVES) or "no move is needed"


def _measures(cpu_seconds: float, mebibytes: float) -> tuple[str, str]:
    return f"{cpu_seconds:.2f} s", f"{mebibytes:.0f} MiB"


def _line(label: str, words: str) -> None:
    print(f"{label:<11}{printable(words)}")


def _lines(label: str, lines: list[str]) -> None:
    for number, line in enumerate(lines):
        _line("" if number else label, line)
