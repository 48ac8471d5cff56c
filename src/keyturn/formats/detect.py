"""Recognising a text's format, by the first test in `_TESTS` that it passes. No test runs a reader.

The tests import what they need when they run, so that a level with a header loads no other reader.
"""

import os
import re
from collections.abc import Callable, Container

from keyturn.formats import grids, text
from keyturn.formats.options import EDITORS, NO_FILE, TEXT_GRID, Options, default_mapping

# The layouts of the three letter formats, which `letters.read` tells apart level by level.
HEADED, QUOTED, HEADERLESS = "headed", "quoted", "headerless"
FOREIGN = "foreign"  # an editor's export or another game's source, which gets an error of its own


class _Input:
    def __init__(self, content: str, source: str, options: Options | None) -> None:
        self.text, self.source, self.options = text.unfenced(content), source, options


def format_of(
    content: str, source: str, options: Options | None = None, among: Container[str] | None = None
) -> str | None:
    """The format of a text, or None if no test knows it. Without `options`, no mapping is looked for.

    >>> format_of("#####\\n#@$.#\\n#####", "a.txt")
    'sokoban'
    """
    given = _Input(content, source, options)
    return next((format for format, test in _TESTS if (among is None or format in among) and test(given)), None)


def editor_of(content: str, source: str) -> str | None:
    return format_of(content, source, among=EDITORS)


def _has_header(given: _Input) -> object:
    first_line = re.match(r"\s*.*", given.text)
    return first_line and grids.header(first_line[0])


def _is_json(given: _Input) -> object:
    """A leading comment counts, so that the JSON parser reports it."""
    pattern = r'\s*+(?://.*\n\s*)*\{\s*(?://|"(?:[^"\\\n]|\\.)*"\s*:)'
    return "{" in given.text and re.match(pattern, given.text)


def _is_broken_json(given: _Input, *suffixes: str) -> bool:
    return given.source.lower().endswith(suffixes) and given.text.lstrip().startswith(("<", "{", "/"))


def _is_xml(given: _Input) -> object:
    return "<" in given.text and re.match(r"\s*+<[?!a-zA-Z]", given.text)


def is_sokoban_xml(content: str, source: str) -> bool:
    """By its first element. A .slc file is one whatever that is, so that it gets this reader's error."""
    if "<" not in content:
        return False
    prolog = r"\s*+(?:(?><!--.*?-->|<\?[^>]*>|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)\s*+)*+"
    root = r"<(?:\w+:)?(?:SokobanLevels\b|LevelCollection\b|Level\b[^>]*>\s*<L>)"
    if source.lower().endswith(".slc"):
        return content.lstrip().startswith("<")
    return re.match(r"\s*+<", content) is not None and re.match(prolog + root, content, re.DOTALL) is not None


def _is_ldtk_json(given: _Input) -> bool:
    """Either editor lets a designer use the other's field names, so where both occur, only the outermost ones count."""
    content = given.text
    if not _is_json(given) or not re.search(r'"(?:jsonVersion|layerInstances|externalRelPath|worlds)"\s*:', content):
        return False
    if not re.search(r'"(?:tilewidth|fileName|regexp)"\s*:', content):
        return True
    import json

    try:
        return {"tilewidth", "maps", "patterns"}.isdisjoint(json.JSONDecoder().raw_decode(content.lstrip())[0])
    except (ValueError, RecursionError):
        return '"jsonVersion"' in content


def _is_toml(given: _Input) -> object:
    if "=" not in given.text:
        return False
    if re.search(r"""(?m)^[ \t]*(["']?(format|map|goal)["']?\s*=|\[legend|\[\[match)""", given.text):
        return "\n" in given.text.strip() or not _is_quoted(given)  # `map = ["@.a"]` alone is a list of rows
    return given.source.endswith(".toml")


def _is_text_grid(given: _Input) -> bool:
    """Whether its mapping matches by `char`. Unless given by name, a mapping does not apply to .in or Sokoban files."""
    source, options = given.source, given.options
    if options is None:
        return False
    if options.mapping is None and (source in NO_FILE or source.lower().endswith((".in", ".xsb", ".sok", ".slc"))):
        return False
    if (path := options.mapping or default_mapping(source)) is None:
        return False
    from keyturn.formats.editors.mapping.mapping_file import mapping_with

    mapping = mapping_with(os.fspath(path), "char")
    return mapping is not None and mapping.reads_text


def _is_quoted(given: _Input) -> bool:
    if not any(map(given.text.__contains__, "[{(")):
        return False
    from keyturn.formats import quoted

    return quoted.recognises(given.text)


def _is_letter_level(given: _Input) -> bool:
    from keyturn.formats import headerless

    return headerless.starts_with_level(given.text)


def _is_sokoban(given: _Input) -> bool:
    from keyturn.formats import sokoban

    return sokoban.recognises(given.text, given.source)


def _is_foreign(given: _Input) -> object:
    from keyturn.formats.prose import refusal

    return refusal(given.text, given.source)


_TESTS: tuple[tuple[str, Callable[[_Input], object]], ...] = (
    (HEADED, _has_header),
    ("ldtk", _is_ldtk_json),
    ("tiled", _is_json),  # Tiled's reader reports JSON or XML that is no map
    ("sokoban", lambda given: is_sokoban_xml(given.text, given.source)),
    ("tiled", _is_xml),
    ("ldtk", lambda given: _is_broken_json(given, ".ldtk")),
    ("tiled", lambda given: _is_broken_json(given, ".tmj", ".world")),
    ("toml", _is_toml),
    (TEXT_GRID, _is_text_grid),
    (QUOTED, _is_quoted),
    (HEADERLESS, _is_letter_level),  # before Sokoban, which shares # @ and .
    ("sokoban", _is_sokoban),
    (FOREIGN, _is_foreign),
)
