"""The jobs that find a project's files, read one of them, and check one level."""

import os
import pickle
from functools import cache, lru_cache
from typing import NamedTuple

from keyturn.checker.as_written import refusal_report
from keyturn.checker.examination import Examination
from keyturn.checker.judgement import Judgement
from keyturn.formats import mapping_audit
from keyturn.formats.folders import PassedOver, survey, survey_for_rules
from keyturn.formats.options import MappingUse, Options
from keyturn.formats.read import read_path
from keyturn.model.level import Level
from keyturn.model.result import Limits
from keyturn.support.deadline import poll_deadline
from keyturn.support.errors import LevelError
from keyturn.support.paths import files_in, is_file
from keyturn.watch.imports import forget_imports
from keyturn.watch.inputs import Input, Recorder, Stamps
from keyturn.watch.verdict import Verdict

_recorder = cache(Recorder)


class Request(NamedTuple):
    """What the command was given."""

    paths: list[str]
    reading: Options  # its `rules` is a path or None, so that only workers run them
    limits: Limits
    allow_soft_locks: bool = False
    solution: str | None = None
    strict: bool = False


class Parcel(NamedTuple):
    """A level as the main process holds it. Equal parcels get the same verdict."""

    pickled: bytes
    rule_stamps: str = ""  # of the other files that its rules have read


class Survey(NamedTuple):
    files: list[str]
    passed_over: dict[str, list[PassedOver]]  # for each folder
    errors: list[LevelError]
    stamps: Stamps


class Reading(NamedTuple):
    levels: dict[str, Parcel]  # by name
    errors: list[LevelError]
    warnings: list[str]
    mapping_use: MappingUse
    stamps: Stamps

    def after(self, earlier: "Reading") -> "Reading":
        """One that fails has not seen all that its file uses, such as a module that is missing for now."""
        stamps = earlier.stamps | self.stamps if self.errors else self.stamps
        return self._replace(stamps=stamps, mapping_use=(self if self.levels else earlier).mapping_use)


def find_files(request: Request) -> Survey:
    rules, found, passed_over = request.reading.rules, list[str | PassedOver | LevelError](), {}
    with _recorder().recording() as stamps:
        for path in request.paths:
            if is_file(path) or not os.path.isdir(path):
                found.append(path)
                continue
            inside = survey(path, request.reading) if rules is None else survey_for_rules(path, str(rules))
            passed_over[path] = [item for item in inside if isinstance(item, PassedOver)]
            found += inside
            if len(passed_over[path]) == len(inside):
                found.append(LevelError("there are no levels in this folder", path))
        files = list(dict.fromkeys(item for item in found if isinstance(item, str)))
        for path in [*files, *_python_files(rules)]:
            is_file(path)  # so that a save is noticed even if the first reading never ends
    return Survey(files, passed_over, [item for item in found if isinstance(item, LevelError)], stamps)


def read_file(path: str, options: Options) -> Reading:
    found: list[Level | LevelError] = []
    use, warnings = MappingUse(), list[str]()
    options = options._replace(mapping_use=use, warn=warnings.append)
    forget_imports()
    with _recorder().recording() as stamps:
        _python_files(options.rules)  # one that the rules import may still be missing
        try:
            found += read_path(path, options)
        except LevelError as error:
            found.append(error)
    others = [item for item in stamps.items() if item[0] != Input(os.path.abspath(path))]
    rule_stamps = "" if options.rules is None else repr(sorted(map(repr, others)))
    levels = {item.name: Parcel(pickle.dumps(item), rule_stamps) for item in found if isinstance(item, Level)}
    return Reading(levels, [item for item in found if isinstance(item, LevelError)], warnings, use, stamps)


def _python_files(rules: object) -> list[str]:
    """The rules file, if there is one, and those beside it."""
    if not isinstance(rules, str):
        return []
    folder = os.path.dirname(rules)
    return [rules, *(os.path.join(folder, name) for name in files_in(folder, r"^[^.].*\.py$"))]


def audit(found: dict[str, list[PassedOver]], uses: list[MappingUse], options: Options) -> list[mapping_audit.Unused]:
    """The parts of the folders' mappings that no level uses."""
    options = options._replace(mapping_use=(total := MappingUse()))
    for use in uses:
        for mapping, names in use.level_names.items():
            total.level_names[mapping] |= names
        for mapping, matches in use.matches_hit.items():
            total.matches_hit[mapping] |= matches
    unused = (
        each for folder, passed_over in found.items() for each in mapping_audit.audit(folder, passed_over, options)
    )
    return list(dict.fromkeys(unused))


def check(parcel: Parcel, request: Request, limits: Limits) -> Verdict:
    level = unpacked(parcel)
    if report := refusal_report(level, request.strict):
        return Verdict(report, level.has_own_rules, is_refused=True)
    examination = Examination(level, limits, poll_deadline)
    judgement = Judgement(examination, request.solution)
    report = judgement.report(request.allow_soft_locks, request.strict)
    return Verdict(
        report, level.has_own_rules, frozenset(judgement.limits_met), examination.expansions, examination.notes
    )


@lru_cache(maxsize=2)  # a player's questions are all about one level
def unpacked(parcel: Parcel) -> Level:
    forget_imports()
    level: Level = pickle.loads(parcel.pickled)
    return level
