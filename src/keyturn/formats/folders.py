"""Finding the level files in a folder, among the other files of a game. Each skipped file gets a reason."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from typing import NamedTuple

from keyturn.formats import detect, headerless, quoted, text
from keyturn.formats.editors import text_grid
from keyturn.formats.editors.mapping.mapping_file import MappingFile, mapping_with
from keyturn.formats.editors.tiled import maps as tiled
from keyturn.formats.editors.tiled import tmx, worlds
from keyturn.formats.options import DEFAULT_MAPPING, Options, default_mapping
from keyturn.formats.prose import advice_for_export
from keyturn.formats.read import only, read_path
from keyturn.formats.tomltext import TomlText
from keyturn.support.errors import LevelError

_ALWAYS = (".in", ".xsb", ".sok", ".slc", ".ldtk")
_SOMETIMES = (".toml", ".txt", ".json", ".xml", ".tmx", ".tmj", ".world", ".lua", ".js", ".csv")
_NEVER = (".png", ".tsx", ".tsj", ".tx", ".tj", ".ldtkl", ".tiled-project", ".out")
_TILED_MAPS = (".tmx", ".xml", ".tmj", ".json")  # the likeliest original first
_LARGEST_GRID = 1 << 20  # bytes, for a file that is recognised only by its characters
_NOT_FOR_RULES = re.compile(  # a game's own levels may have any other name
    r"(?i).*\.(md|rst|html|svg|out|ans|bak|orig)|.*~|(readme|licen[cs]e|copying|changelog|requirements)(\.txt)?"
    r"|makefile|(keyturn|pyproject)\.toml"
)
_LDTK_BACKUP = re.compile(r"[-0-9a-f]{36}_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d(_crash)?|.*\.(backup|crash)\.ldtk")


class Reason(Enum):
    EXCLUDED = "excluded by the mapping"
    NO_LEVEL = "no level found in them"
    RULES = "automapping rules"
    EXPORT = "exports, which are not read"
    TWIN = "the same map as a file of that name that is checked"
    WORLD = "worlds, which are read with --join"
    IN_A_WORLD = "checked as part of a world"
    LINK = "links to nothing, or back into the folder or above it"
    COPY = "LDtk's backups and exports"
    PYTHON = "Python files"
    NOT_FOR_RULES = "documents, answers, settings and binary files"
    HIDDEN = "hidden"
    OTHER = "other files"


class PassedOver(NamedTuple):
    path: str
    reason: Reason


def survey(folder: str, options: Options, finds_mappings: bool = True) -> list[str | PassedOver | LevelError]:
    """Each file under a folder, in order of name: the path of one that holds levels, or why it is passed over."""

    def mapping_of(path: str) -> str | None:
        if options.mapping is not None:
            return os.fspath(options.mapping)
        return default_mapping(path) if finds_mappings else None

    mapping_at = cache(lambda path: None if path is None else mapping_with(path, "exclude", "char"))
    found: list[str | PassedOver | LevelError] = []
    faults: dict[str, LevelError] = {}  # of mappings, each once
    for item in _walk(folder):
        try:
            reason = isinstance(item, str) and _reason(item, options, mapping_at(mapping_of(item)))
        except LevelError as error:
            faults[str(error)] = error
        else:
            found.append(PassedOver(str(item), reason) if reason else item)
    found += faults.values()
    paths = [item for item in found if isinstance(item, str)]
    reasons = dict.fromkeys(_twins(paths, options), Reason.TWIN) if finds_mappings else {}
    joined = {each for path in paths for each in _maps_of_world(path)}
    reasons |= {path: Reason.IN_A_WORLD for path in paths if os.path.realpath(path) in joined}
    return [PassedOver(item, reasons[item]) if isinstance(item, str) and item in reasons else item for item in found]


def survey_for_rules(folder: str, rules_path: str) -> list[str | PassedOver | LevelError]:
    """As `survey`. Only the rules know what a level looks like, so any text file that may be one is taken for one."""

    def reason(path: str) -> Reason | None:
        name = os.path.basename(path)
        if name.lower().endswith((".py", ".pyi", ".pyw")) or os.path.realpath(path) == os.path.realpath(rules_path):
            return Reason.PYTHON
        if name.endswith(".pyc") or (os.path.exists(path) and not os.path.isfile(path)):
            return Reason.OTHER
        return Reason.NOT_FOR_RULES if _NOT_FOR_RULES.fullmatch(name) or _is_binary(path) else None

    return [
        PassedOver(item, why) if isinstance(item, str) and (why := reason(item)) else item for item in _walk(folder)
    ]


def _is_binary(path: str) -> bool:
    with suppress(LevelError):  # reported when the file is read
        return "\0" in text.read_start(path, 4096)
    return False


def _twins(paths: list[str], options: Options) -> Iterator[str]:
    """The Tiled maps that give the same level as one with the same stem and a suffix earlier in `_TILED_MAPS`."""
    quiet = Options(mapping=options.mapping, start=options.start, exits=options.exits)
    quiet = quiet._replace(warn=lambda _: None, on_refusal=lambda _: None)

    @cache
    def reading(path: str) -> object:
        with suppress(LevelError):
            level = only(read_path(path, quiet), path)
            return level, level.assumptions
        return path  # a broken map equals no other

    namesakes = defaultdict(list)
    for path in paths:
        stem, suffix = os.path.splitext(os.path.basename(path))
        if suffix.lower() in _TILED_MAPS:
            namesakes[stem].append((_TILED_MAPS.index(suffix.lower()), path))
    for maps in namesakes.values():
        for rank, path in maps:
            if any(earlier < rank and reading(source) == reading(path) for earlier, source in maps):
                yield path


def _walk(folder: str) -> Iterator[str | PassedOver | LevelError]:
    """Symbolic links to folders are followed last, so that a folder is listed under its real path where possible."""
    unreadable: list[OSError] = []
    tops, seen = [folder], set()
    for top in tops:  # appended to below
        for parent, folders, files in os.walk(top, onerror=unreadable.append):
            if (real := os.path.realpath(parent)) in seen or _lies_in(folder, real):
                yield PassedOver(parent, Reason.LINK)
                folders.clear()
                continue
            seen.add(real)
            reasons = {name: _reason_by_name(parent, name) for name in sorted([*files, *folders])}
            yield from (PassedOver(os.path.join(parent, name), reason) for name, reason in reasons.items() if reason)
            yield from (os.path.join(parent, name) for name in sorted(files) if not reasons[name])
            folders[:] = sorted(name for name in folders if not reasons[name])
            tops += filter(os.path.islink, (os.path.join(parent, name) for name in folders))
    for error in unreadable:
        yield LevelError(f"cannot be read: {error.strerror}", error.filename)


def _lies_in(folder: str, other: str) -> bool:
    return os.path.realpath(folder).startswith(os.path.join(other, "")) and os.path.realpath(folder) != other


def _reason_by_name(parent: str, name: str) -> Reason | None:
    """LDtk keeps its backups, and its exports to Tiled, in a folder that has the project's name."""
    is_ldtk_folder = name in ("backups", "tiled") and os.path.isfile(os.path.abspath(parent) + ".ldtk")
    if is_ldtk_folder or _LDTK_BACKUP.fullmatch(name):
        return Reason.COPY
    return Reason.HIDDEN if name.startswith(".") else None


def _reason(path: str, options: Options, mapping: MappingFile | None) -> Reason | None:
    """None for a level. A broken one counts, so that it is reported. Other tools' files with the same suffix do not."""
    suffix = os.path.splitext(path)[1].lower()
    grid_mapping = mapping if mapping and mapping.reads_text else None
    if not os.path.exists(path):
        return None if suffix in (*_ALWAYS, ".toml", ".txt", ".tmx", ".tmj") else Reason.LINK
    if not os.path.isfile(path) or os.path.basename(path) == DEFAULT_MAPPING:
        return Reason.OTHER
    if suffix not in (*_ALWAYS, *_SOMETIMES):
        if grid_mapping is None or suffix in _NEVER or os.path.getsize(path) > _LARGEST_GRID:
            return Reason.OTHER
        if not _is_text_grid(_content(path), grid_mapping):
            return Reason.OTHER
    if mapping and mapping.excludes(path):
        return Reason.EXCLUDED
    match suffix:
        case ".toml":
            return None if _is_level_file(path) else Reason.NO_LEVEL
        case ".txt" if grid_mapping and _is_text_grid(_content(path), grid_mapping):
            return None
        case ".txt":
            return None if _is_level_text(path) else Reason.NO_LEVEL
        case ".world":
            return None if options.join else Reason.WORLD
        case ".lua" | ".js" | ".csv":
            return Reason.EXPORT if advice_for_export(_content(path)) else Reason.OTHER
        case ".xml" if _is_sokoban_xml(path):
            return None
        case ".json" | ".xml" if not _is_editor_file(path):
            return Reason.NO_LEVEL
        case ".json" | ".xml" | ".tmx" | ".tmj" if _is_rules(path):
            return Reason.RULES
    return None


def _content(path: str) -> str:
    """Empty if the file cannot be read as text."""
    try:
        return text.read_file(path)
    except LevelError:
        return ""


def _maps_of_world(path: str) -> list[str]:
    with suppress(LevelError):  # reported when the world is read
        if path.lower().endswith(".world"):
            return [os.path.realpath(found) for found, _, _ in worlds.world_maps(tmx.parse(_content(path), path), path)]
    return []


def _is_rules(path: str) -> bool:
    with suppress(LevelError):
        content = _content(path)
        return bool(re.search(r"""(?i)["']input""", content)) and tiled.is_automapping_rules(tmx.parse(content, path))
    return False


def _is_sokoban_xml(path: str) -> bool:
    with suppress(LevelError):
        return detect.is_sokoban_xml(text.read_start(path, 4096), path)
    return False


def _is_editor_file(path: str) -> bool:
    """By the fields that only a map or a project has. The file is not parsed, so that a broken one counts too."""
    content = _content(path)

    def has(*fields: str) -> bool:
        return all(re.search(rf'"{field}"\s*:', content) for field in fields)

    match detect.editor_of(content, path):
        case "ldtk":
            return has("jsonVersion", "defs")
        case "tiled" if content.lstrip().startswith("<"):
            return re.search(r"<map\s[^<>]*\btilewidth\s*=", content) is not None
        case "tiled":
            return has("layers", "tilewidth") or re.search(r'"type"\s*:\s*"tilelayer"', content) is not None
    return False


def _toml(path: str) -> dict[str, object] | None:
    with suppress(LevelError):
        return TomlText(text.read_file(path), path).data
    return None


def _is_level_file(path: str) -> bool:
    if (data := _toml(path)) is None:
        return True
    if "map" not in data and "header" in data and "limits" in data:  # a problem file
        return False
    is_mapping = not data.keys().isdisjoint(["match", "levels", "start", "exits"])
    return (
        not data
        or "legend" in data
        or isinstance(data.get("map"), str)
        or (isinstance(data.get("format"), int) and not is_mapping)
    )


def _is_level_text(path: str) -> bool:
    """For a .txt file. A broken level counts if it has a header, or is mostly drawn in a level's characters."""
    try:
        content = text.unfenced(text.read_start(path, _LARGEST_GRID))
    except LevelError:
        return True
    match detect.format_of(content, path):
        case detect.HEADED | detect.HEADERLESS | "sokoban":
            return True
        case "tiled" | "ldtk" if _is_editor_file(path):
            return True
        case "toml" if "map" in (_toml(path) or ()):
            return True
        case detect.QUOTED if headerless.is_level("\n".join(quoted.first_rows(content))):
            return True
    if headerless.level_count(content):
        return True
    if re.search(r"(?<!\S)[A-Za-z][a-z]{3,}(?!\S)", content):  # a word: notes can have rules and boxes drawn in # and .
        return False
    rows = ["".join(line.split()) for line in content.strip().split("\n")]
    return _is_drawing(rows) or (quoted.recognises(content) and "#" in content)


def _is_drawing(rows: list[str]) -> bool:
    cells = "".join(rows)
    if len(rows) > 1 and 5 * sum(map(cells.count, "ABCD")) >= 4 * len(cells) > 0:
        return True
    is_mostly_cells = 2 * sum(map(cells.count, "#.01@")) >= len(cells)
    is_rectangle = len(rows) > 1 and len(set(map(len, rows))) == 1 and "#" in cells and "." in cells
    return is_rectangle or (is_mostly_cells and ("#" in cells or "@" in cells or (len(rows) > 1 and ".." in cells)))


def _is_text_grid(content: str, mapping: MappingFile) -> bool:
    """Whether the mapping matches at least half of the non-blank characters."""
    counts = Counter("".join(content.split()))
    matches = {char: mapping.first_match(text_grid.descriptor_of(char)) for char in counts}
    return (
        2 * sum(counts[char] for char, match in matches.items() if match and "char" in match.where)
        >= counts.total()
        > 0
    )
