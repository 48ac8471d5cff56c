"""The reports of `keyturn check` for machines: JSON lines, JUnit XML, and GitHub's workflow annotations."""

import argparse
import json
import os
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from keyturn.checker import KeyWorth
from keyturn.cli import shared
from keyturn.cli.findings import Checked, Findings, Reporter
from keyturn.formats.options import Origins
from keyturn.model.result import Status
from keyturn.rules.replay import describe_length
from keyturn.support.errors import LevelError, Place, printable
from keyturn.support.paths import relative_path


class JsonReporter(Reporter):
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options

    def level(self, checked: Checked) -> None:
        fields = checked.report._replace(keys=[]).as_json() | shared.stats(self.options, checked.expansions)
        before, after = json.dumps(fields).split('"keys": []')
        print(f'{before}"keys": [{_keys_json(checked.report.keys)}]{after}')


def _keys_json(keys: list[KeyWorth]) -> str:
    """Several times as fast as `json.dumps`, since every cell may hold a key, and most differ only in their place."""

    @cache
    def around_place(name: str, reachable: bool | None, status: Status, moves: int | None) -> list[str]:
        return json.dumps(KeyWorth(name, (0, 0), reachable, status, moves)._asdict()).split('"at": [0, 0]')

    return ", ".join(
        [
            f'{(parts := around_place(name, reachable, status, moves))[0]}"at": [{row}, {column}]{parts[1]}'
            for name, (row, column), reachable, status, moves in keys
        ]
    )


def _not_proved(checked: Checked) -> str:
    return f"not proved, as {checked.report.limit or 'a limit came first'}"


def _place(checked: Checked, origins: Origins) -> Place:
    """Its file, and the line where it starts if that is known."""
    return (origins.place_of(checked.level) or Place(checked.path))._replace(column=None)


class JunitReporter(Reporter):
    """A level is a test case. One that met a limit is an error, since a skipped test would leave the job green.

    The report keeps to junit-10.xsd of Jenkins's xUnit plugin, where a test case has no `file` or `line`.
    """

    def __init__(self, origins: Origins) -> None:
        self.origins = origins
        self.suite = Element("testsuite", name="keyturn check")

    def _case(self, name: str, path: str, seconds: float = 0) -> Element:
        name, path = printable(name), printable(path)
        return SubElement(self.suite, "testcase", name=name, classname=path, time=f"{seconds:.3f}")

    def level(self, checked: Checked) -> None:
        report, place = checked.report, _place(checked, self.origins)
        case = self._case(checked.level.name, place.source, checked.seconds)
        if report.faults:
            remedy = checked.level.refusal.remedy.lines() if checked.level.refusal else ()
            failure = SubElement(case, "failure", message=printable("; ".join(report.faults)), type="fault")
            failure.text = "\n".join([*(str(place.error(fault)) for fault in report.faults), *map(printable, remedy)])
        elif not report.ok:
            SubElement(case, "error", message=_not_proved(checked), type="limit")
        lines = [] if report.moves is None or report.cost is None else [describe_length(report.moves, report.cost)]
        lines += [] if report.soft_lock.route is None else [f"route into a soft-lock: {report.soft_lock.route}"]
        lines += [f"assumption: {each.described()}" for each in report.assumptions]
        SubElement(case, "system-out").text = "\n".join(map(printable, lines))

    def error(self, error: LevelError) -> None:
        case = self._case(self.origins.name_of(error), error.source)
        SubElement(case, "error", message=str(error), type="bad input")

    def finish(self, findings: Findings) -> None:
        super().finish(findings)
        for unused in findings.unused:
            if unused.is_fault:
                case = self._case(unused.place.source, unused.place.source)
                SubElement(case, "failure", message=str(unused), type="fault")
        counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
        self.suite.attrib |= {name: str(len(self.suite.findall(path))) for name, path in counts.items()}
        lines = (printable(f"passed over, {line}") for line in findings.passed_over_lines())
        SubElement(self.suite, "system-out").text = "\n".join(lines)
        root = Element(
            "testsuites", {name: self.suite.attrib[name] for name in ("name", "tests", "failures", "errors")}
        )
        root.append(self.suite)
        indent(root)
        sys.stdout.buffer.write(tostring(root, "utf-8", xml_declaration=True) + b"\n")


class GithubReporter(Reporter):
    """Every line is a workflow command, so that no text from a level can start one.

    A job's log shows only an annotation's message, so that names the level, as its title does.
    """

    def __init__(self, origins: Origins) -> None:
        self.origins = origins
        self.told: set[str] = set()  # the warnings, which are given for the first level that has them

    def level(self, checked: Checked) -> None:
        report, name = checked.report, checked.level.name
        place = _properties(_place(checked, self.origins)) | {"title": name}
        label = "" if name == "-" else f"{name}: "
        assumed = {each.words for each in report.assumptions}
        for fault in report.faults:
            if fault not in assumed:
                _annotate("error", label + fault, place)
        for each in report.assumptions:
            if each.words in report.faults:
                _annotate("error", label + each.described(), place)
            elif each.words not in self.told:
                self.told.add(each.words)
                _annotate("warning", label + each.described(), place)
        if not report.faults and not report.ok:
            _annotate("warning", label + _not_proved(checked), place)

    def error(self, error: LevelError) -> None:
        name, place = self.origins.name_of(error), Place(error.source, error.line, error.column)
        cause, properties = error.cause, _properties(place)
        if (title := name.removeprefix(f"{error.source}#")) != name:  # one of the file's several levels
            cause, properties["title"] = f"{name}: " + cause.removeprefix(f"in level {title!r}, "), name
        _annotate("error", cause, properties, error.details)

    def finish(self, findings: Findings) -> None:
        for line in findings.passed_over_lines(with_routine=False):
            _annotate("notice", f"passed over, {line}", {})
        for remedy in findings.remedies.values():
            if lines := list(remedy.lines()):
                _annotate("notice", lines[0], {"file": remedy.mapping and _file(remedy.mapping)}, lines[1:])
        for unused in findings.unused:
            _annotate("error" if unused.is_fault else "warning", unused.words, _properties(unused.place))
        _annotate("notice", ", ".join(words for _, words in findings.tallies()), {"title": "keyturn check"})


def _file(path: str) -> str | None:
    """GitHub finds a file by its path in the repository."""
    root = os.environ.get("GITHUB_WORKSPACE", ".")
    return None if path == "-" else relative_path(path, root).replace(os.sep, "/")


def _properties(place: Place) -> dict[str, object]:
    return {"file": _file(place.source), "line": place.line, "col": place.column}


def _annotate(command: str, message: str, properties: Mapping[str, object], details: Sequence[str] = ()) -> None:
    def escaped(value: object, special: str) -> str:
        return "".join(f"%{ord(char):02X}" if char in special else char for char in printable(str(value)))

    stated = ",".join(f"{name}={escaped(value, '%:,')}" for name, value in properties.items() if value is not None)
    text = "%0A".join(escaped(line, "%") for line in (message, *details))
    print(f"::{command}{' ' if stated else ''}{stated}::{text}")
