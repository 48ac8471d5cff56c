"""Writing any level as a level file that reads back as the same level."""

import unicodedata
from collections.abc import Iterator
from itertools import count

from keyturn.formats.fields import START, fields_of
from keyturn.formats.levelfile import FORMAT, LETTERS
from keyturn.level import Level
from keyturn.tiles import Tile

_STANDARD = {tile: char for char, tile in LETTERS.items()}
_SHAPES = {
    "up": "^",
    "down": "v",
    "left": "<",
    "right": ">",
    "both": "+",
    "none": "x",
    "vertical": "|",
    "horizontal": "-",
}
_BY_TYPE = {"switch": "!?&", "gate": "=%:", "portal": "*$", "landing": "_,"}
_SPARE = "23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ!$%&*+,-/:;<=>?^_|~()[]{}"


def dumps(level: Level) -> str:
    """The level as the text of a level file."""
    drawn = {char: tile._replace(exit=False) if tile.type == "room" else tile for char, tile in level.legend.items()}
    chars = _choose_characters(list(dict.fromkeys(drawn[char] for char in sorted(drawn, key=level.cells.index))))
    cells = level.cells.translate({ord(char): chars[tile] for char, tile in drawn.items()})
    lines = [f"format = {FORMAT}", f"goal = {toml_value(level.goal)}"]
    if level.par is not None:
        lines.append(f"par = {level.par}")
    exits = level.find(lambda tile: tile.exit and tile.type == "room")
    for row, column in level.starts:
        if level.tile((row, column)).type == "room":
            lines.append(f"start = [{row}, {column}]")
            continue
        exits += [(row, column)] * level.tile((row, column)).exit
        index = row * level.width + column
        cells = cells[:index] + ("0" if level.goal == "exit" else _STANDARD[START]) + cells[index + 1 :]
    if exits:
        lines.append(f"exits = {toml_value([list(position) for position in exits])}")
    lines += ["map = '''", *(cells[at : at + level.width] for at in range(0, len(cells), level.width)), "'''"]
    if legend := [(char, tile) for tile, char in chars.items() if LETTERS.get(char) != tile]:
        lines += ["", "[legend]", *(f"{toml_value(char)} = {toml_value(fields_of(tile))}" for char, tile in legend)]
    return "\n".join(lines) + "\n"


def _choose_characters(tiles: list[Tile]) -> dict[Tile, str]:
    chars = {tile: _STANDARD[tile] for tile in tiles if tile in _STANDARD}
    taken, spare = {"0", "@", *chars.values()}, _spare_characters()
    for tile in tiles:
        if tile not in chars:
            initial = tile.name[:1] if tile.name[:1].isascii() and tile.name[:1].isalpha() else "k"
            telling = {"key": initial.lower() + "k", "door": initial.upper() + "D", **_BY_TYPE}.get(tile.type, "")
            wishes = _SHAPES.get(tile.direction or tile.opening, telling)
            char = next((char for char in wishes if char not in taken), "") or next(c for c in spare if c not in taken)
            chars[tile] = char
            taken.add(char)
    return chars


def _spare_characters() -> Iterator[str]:
    yield from _SPARE
    for code in count(0xC0):
        char = chr(code)
        is_letter = unicodedata.category(char) in ("Lu", "Ll") or code in range(0x4E00, 0xA000) or code >= 0x20000
        if is_letter and unicodedata.is_normalized("NFC", char):
            yield char


def toml_value(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{field} = {toml_value(item)}" for field, item in value.items()) + " }"
    return str(value)


def _escaped(char: str) -> str:
    """Marks are escaped too, since a file is read in its composed form."""
    if char in '"\\':
        return "\\" + char
    if char.isprintable() and not unicodedata.category(char).startswith("M") and unicodedata.is_normalized("NFC", char):
        return char
    return f"\\U{0xFFFD if unicodedata.category(char) == 'Cs' else ord(char):08X}"
