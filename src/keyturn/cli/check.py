"""Check levels: can each be won, in how few moves, can the player get stuck, and what is each key worth?

A level fails if it cannot be won, has a soft-lock, can be won without a required tile, states a par
that is not its optimum, has a solution that no longer wins, names a key that nothing gives, has a
goal with nothing to do, or holds an unsupported tile or something without a meaning. Whatever was
moved or left out in reading it is listed as an assumption.
"""

import argparse
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing
from itertools import chain, islice

from keyturn.checker.as_written import refusal_report
from keyturn.checker.examination import Examination
from keyturn.checker.judgement import Judgement
from keyturn.checker.like_keys import key_groups
from keyturn.cli import shared
from keyturn.cli.findings import Checked, Findings, Reporter
from keyturn.cli.progress import Progress
from keyturn.formats.folders import PassedOver, Reason, survey, survey_for_rules
from keyturn.formats.mapping_audit import audit
from keyturn.formats.options import Found, MappingUse, Origins
from keyturn.model.level import Level
from keyturn.model.result import Limit, Limits, Watcher
from keyturn.solver.pool import cores, on_threads, wait_for
from keyturn.support.errors import LevelError

_EXAMPLES = """\
examples:
  keyturn check dungeon.toml
  keyturn check --time-limit 60 levels/
  keyturn check --rules game.py levels/
  keyturn check --json --allow-soft-locks levels/ > report.jsonl
  keyturn check --strict --report junit levels/ > report.xml

exit status: 0 all passed, 1 a level failed, 2 a file is broken, 3 a limit came first and nothing failed
"""
_LEAST_GROUPING_TIME = 1.0  # seconds


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument(
        "levels", nargs="*", metavar="LEVEL", help="a file or a folder; standard input if - or left out"
    )
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="print a JSON object for each level")
    forms.add_argument("--report", choices=("junit", "github"), help="print JUnit XML, or GitHub workflow annotations")
    add_judging_options(parser)


def add_judging_options(parser: argparse.ArgumentParser) -> None:
    """Those that `watch` takes too."""
    parser.add_argument("--strict", action="store_true", help="fail a level for any assumption")
    parser.add_argument("--allow-soft-locks", action="store_true", help="report soft-locks, but do not fail for them")
    parser.add_argument("--solution", metavar="ROUTE", help="fail unless this route wins")
    shared.add_stats_option(parser)
    shared.add_verbose_option(parser)
    shared.add_reading_options(parser)
    shared.add_limit_options(parser)


def run(options: argparse.Namespace) -> int:
    findings = Findings(options.rules is not None)
    origins = Origins()
    levels = _levels(options, findings, origins if options.report else None)
    firsts = list(islice(levels, 2))
    reporter = _reporter(options, origins, is_alone=len(firsts) == 1)
    told: set[str] = set()
    with Progress() as progress:

        def watch(lower: int, upper: int | None) -> None:
            progress.watch(lower, upper, findings.statuses.total(), None, "checked")

        def noting_unit(found: Found) -> Found:
            if isinstance(found, Level):
                progress.unit = shared.unit_of(options, found)
            return found

        for checked in _checked_on_threads(list(map(noting_unit, firsts)), map(noting_unit, levels), options, watch):
            progress.clear()
            findings.add(checked)
            if isinstance(checked, LevelError):
                shared.complain(checked)
                reporter.error(checked)
            else:
                reporter.level(checked)
                if not options.json:
                    shared.tell_stats(options, checked.level.name, checked.expansions)
                shared.tell_notes(options, checked.notes, told)
            progress.next_level(findings.statuses.total(), None, "checked")
    reporter.finish(findings)
    return findings.status


def _reporter(options: argparse.Namespace, origins: Origins, is_alone: bool) -> Reporter:
    if options.json or options.report:
        from keyturn.cli.ci_reports import GithubReporter, JsonReporter, JunitReporter

        return (
            JsonReporter(options)
            if options.json
            else JunitReporter(origins)
            if options.report == "junit"
            else GithubReporter(origins)
        )
    from keyturn.cli.report import TextReporter

    return TextReporter(options, is_alone)


def _checked_on_threads(
    firsts: list[Found], levels: Iterator[Found], options: argparse.Namespace, watcher: Watcher
) -> Iterator[Checked | LevelError]:
    """The threads share out the memory limit. A level that its share is too small for runs again, alone, with all."""
    limits = shared.limits_of(options)
    share = limits.for_each_of(cores()) if len(firsts) > 1 else limits
    pending: deque[Future[Checked | LevelError]] = deque()

    def work(found: Found, watch: Watcher) -> Checked | LevelError:
        return found if isinstance(found, LevelError) else _checked(found, options, share, watch)

    if len(firsts) == 1:  # on this thread, where Ctrl-C stops any part at once
        yield work(firsts[0], watcher)
        return
    with closing(on_threads(work, chain(firsts, levels), watcher, pending)) as answers:
        for checked in answers:
            if isinstance(checked, Checked) and Limit.MEMORY in checked.limits_met and share != limits:
                wait_for(pending)
                checked = _checked(checked.level, options, limits, watcher, checked.seconds)
            yield checked


def _checked(
    level: Level, options: argparse.Namespace, limits: Limits, watcher: Watcher, spent: float = 0
) -> Checked | LevelError:
    if report := refusal_report(level, options.strict):
        return Checked(level, report, set(), 0, 0)
    try:
        examination = Examination(level, limits, watcher, spent)
        judgement = Judgement(examination, options.solution)
    except LevelError as error:
        return error
    report, seconds = judgement.report(options.allow_soft_locks, options.strict), examination.clock.seconds_spent()
    checked = Checked(level, report, judgement.limits_met, seconds, examination.expansions, notes=examination.notes)
    if options.json or options.report:
        return checked
    checked = checked._replace(
        solution=judgement.solution, loss=judgement.loss, soft_lock_cost=examination.soft_lock_cost
    )
    # Counting like keys decides no verdict, so it gets no more time than the check itself took.
    allowed, left = max(seconds, _LEAST_GROUPING_TIME), examination.clock.seconds_left()
    limits = limits._replace(seconds=allowed if left is None else min(allowed, max(left, 0)))
    return checked._replace(key_groups=key_groups(level, report, limits, watcher))


def _levels(options: argparse.Namespace, findings: Findings, origins: Origins | None) -> Iterator[Found]:
    def on_excluded(level: str) -> None:
        findings.passed_over.append(PassedOver(level, Reason.EXCLUDED))

    try:
        how = shared.reading_options(options)._replace(told=set(), on_excluded=on_excluded, mapping_use=MappingUse())
    except LevelError as error:  # in the rules file. A report for CI must hold it too.
        yield error
        return
    how = how._replace(origins=origins)
    folders: dict[str, list[PassedOver]] = {}
    for path in options.levels or ["-"]:
        if not os.path.isdir(path):
            yield from shared.read_with(path, how, options.time_limit)
            continue
        found = survey(path, how) if options.rules is None else survey_for_rules(path, options.rules)
        folders[path] = [item for item in found if isinstance(item, PassedOver)]
        findings.passed_over += folders[path]
        if len(folders[path]) == len(found):
            yield LevelError("there are no levels in this folder", path)
        for item in found:
            if isinstance(item, str):
                yield from shared.read_with(item, how, options.time_limit)
            elif isinstance(item, LevelError):
                yield item
    if options.rules is None:
        unused = (each for folder, passed_over in folders.items() for each in audit(folder, passed_over, how))
        findings.unused += dict.fromkeys(unused)
