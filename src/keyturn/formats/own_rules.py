"""The levels of a game whose rules are in Python. Its `split` and `start` read the text."""

import os
from collections.abc import Iterable, Iterator

from keyturn.formats.options import Found, Options, Origins
from keyturn.rules.python import PythonLevel
from keyturn.rules.rules_file import RulesFault, RulesFile
from keyturn.support.errors import LevelError, Place, counted


def rules_of(options: Options) -> RulesFile:
    """Runs the rules file, unless `options` holds one that has been run."""
    if (option := _conflicting_option(options)) is not None:
        source = os.fspath(options.rules) if isinstance(options.rules, str | os.PathLike) else "<rules>"
        raise LevelError(f"{option} cannot go with --rules, since the rules' own start(text) reads the level", source)
    return options.rules if isinstance(options.rules, RulesFile) else RulesFile(options.rules)


def _conflicting_option(options: Options) -> str | None:
    given = {"--format": options.format, "--mapping": options.mapping, "--start": options.start}
    flags = {"--split-start": options.split_start, "--join": options.join, "--exit": options.exits}
    names = [name for name, value in given.items() if value is not None] + [name for name in flags if flags[name]]
    return names[0] if names else None


def read(
    rules: RulesFile, content: str, source: str, wanted: str | int | None = None, origins: Origins | None = None
) -> Iterator[Found]:
    """The levels of a decoded text, or only the one whose number from 1 is `wanted`."""
    if source == rules.path:
        raise LevelError("this is the rules file, and not a level", source)
    rules = rules.unused()
    texts = _texts(rules, content, source) if rules.has("split") else [content]
    lines = [] if origins is None else list(_first_lines(texts, content))
    for number in range(1, len(texts) + 1) if wanted is None else [_number(wanted, len(texts), source)]:
        name = f"{source}#{number}" if len(texts) > 1 else source
        try:
            found: Found = PythonLevel(rules.unused(), texts[number - 1], name)
        except LevelError as error:
            found = error
        if origins is not None:
            origins.note(found, name, Place(source, lines[number - 1] if number <= len(lines) else None))
        yield found


def _first_lines(texts: list[str], content: str) -> Iterator[int]:
    """Of each text, up to the first that `split` has rewritten or moved."""
    line, begin, end = 1, 0, 0
    for each in texts:
        if (at := content.find(each.strip(), end)) < 0:
            return
        line += content.count("\n", begin, at)
        begin, end = at, at + len(each.strip())
        yield line


def _texts(rules: RulesFile, content: str, source: str) -> list[str]:
    try:
        given = rules.call("split", content)
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise rules.fault("split", f"must return a list of texts, and returned {given!r:.80}")
        texts = rules.listed("split", given)
        for each in texts:
            if not isinstance(each, str):
                raise rules.fault("split", f"must return a list of texts, and one of its items is {each!r:.80}")
    except RulesFault as fault:
        raise fault.error(source) from fault.__cause__
    if not texts:
        raise LevelError(f"the split(text) of {rules.path} finds no level here", source)
    return texts


def _number(wanted: str | int, count: int, source: str) -> int:
    if (word := str(wanted)).isdecimal() and len(word) < 10 and 1 <= int(word) <= count:
        return int(word)
    raise LevelError(f"there is no level {wanted!r}: it has {counted(count, 'level')}, numbered from 1", source)
