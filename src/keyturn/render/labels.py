"""What things are called: a short label and a hue for each name in a level, and words for each tile."""

from collections.abc import Iterable
from itertools import chain, count
from string import ascii_lowercase

from keyturn.errors import counted, printable
from keyturn.level import Level
from keyturn.render.theme import HUES
from keyturn.tiles import Tile

_LETTERS = frozenset(ascii_lowercase)
_LONGEST_NAME = 40
_OPENINGS = {"both": "on all sides", "none": "on no side", "vertical": "up and down", "horizontal": "left and right"}


def shown(name: str, most: int = _LONGEST_NAME) -> str:
    """A name from a level, safe to show and not too long."""
    return printable(name if len(name) <= most else name[: most - 3] + "...")


class Labels:
    """Keys and their doors get letters; channels and portals get numbers. No two names share a label."""

    def __init__(self, level: Level) -> None:
        tiles = level.legend.values()
        self.keys = _lettered(sorted({tile.name for tile in tiles if tile.type in ("key", "door")}))
        gated = {tile.name for tile in tiles if tile.type == "gate"}
        self.channels = _numbered(gated.union(*(tile.channels for tile in tiles)), 1)
        paired = {tile.name for tile in tiles if tile.type in ("portal", "landing")}
        self.portals = _numbered(paired, len(self.channels) + 1)
        labels = chain(self.keys.values(), self.channels.values(), self.portals.values())
        self.hues = {label: HUES[number % len(HUES)] for number, label in enumerate(labels)}

    def label(self, tile: Tile) -> str:
        """What is written on the tile. A door has its key's label in capitals."""
        labels = self._labels(tile)
        if len(labels) > 1:
            return "+".join(labels) if len(labels) == 2 else labels[0] + "+"
        return "".join(labels).upper() if tile.type == "door" else "".join(labels)

    def hue(self, tile: Tile) -> str:
        labels = self._labels(tile)
        return self.hues[labels[0]] if labels else "good" if tile.exit else "route"

    def title(self, tile: Tile) -> str:
        """'key a', 'door A', 'switch lever'."""
        if tile.type == "switch":
            return f"{'plate' if tile.on_enter else 'switch'} {shown(' + '.join(tile.channels))}"
        label = self.label(tile)
        if tile.name in _LETTERS and tile.type in ("key", "door"):
            return f"{tile.type} {label}"
        is_clear = 1 < len(tile.name) <= _LONGEST_NAME
        return f"{tile.type} {shown(tile.name)}" + ("" if is_clear else f" ({label})")

    def explain(self, tile: Tile) -> str:
        """The tile's entry in a legend."""
        match tile.type:
            case "door" if tile.spends or tile.needs > 1:
                return f"{self.title(tile)}: {'spends' if tile.spends else 'needs'} {counted(tile.needs, 'key')}"
            case "switch":
                return self.title(tile) + (": only turns on" if tile.once else "")
            case "gate":
                return f"{self.title(tile)}: starts {'open' if tile.starts_open else 'shut'}"
            case "one-way":
                return f"one-way {tile.direction}"
            case "room":
                return f"room open {_OPENINGS[tile.opening]}"
        return self.title(tile)

    def legend(self, level: Level) -> list[tuple[Tile, str]]:
        """The tiles that need explaining. Of the keys and doors that a letter explains, one of each is enough."""
        tiles = {tile._replace(exit=False, group=None) for tile in level.legend.values()}
        entries: dict[object, tuple[Tile, str]] = {}
        for tile in sorted(tiles, key=self._rank):
            is_lettered = tile.type in ("key", "door") and tile.name in _LETTERS
            if tile.type not in ("wall", "floor"):
                entries.setdefault(tile._replace(name="a") if is_lettered else tile, (tile, self.explain(tile)))
        return list(entries.values())

    def _rank(self, tile: Tile) -> tuple[object, ...]:
        label = "".join(self._labels(tile)[:1])
        return not label, label.isdigit(), len(label), label, tile.type not in ("key", "switch", "portal"), tile

    def _labels(self, tile: Tile) -> list[str]:
        match tile.type:
            case "key" | "door":
                return [self.keys[tile.name]]
            case "gate":
                return [self.channels[tile.name]]
            case "switch":
                return [self.channels[name] for name in tile.channels]
            case "portal" | "landing":
                return [self.portals[tile.name]]
        return []


def _lettered(names: list[str]) -> dict[str, str]:
    """A letter stands for itself; any other name takes a free letter of its own, or else a, b, ... a2, b2, ..."""
    used = set(_LETTERS.intersection(names))
    spare = (f"{letter}{lap if lap > 1 else ''}" for lap in count(1) for letter in ascii_lowercase)
    labels = {}
    for name in names:
        choices = chain(filter(_LETTERS.__contains__, name.lower()), spare)
        labels[name] = name if name in _LETTERS else next(label for label in choices if label not in used)
        used.add(labels[name])
    return labels


def _numbered(names: Iterable[str], first: int) -> dict[str, str]:
    return {name: str(number) for number, name in enumerate(sorted(names), first)}
