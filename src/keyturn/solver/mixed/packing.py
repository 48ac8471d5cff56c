"""Deals out the bits of a mixed level's state, and writes its tiles as rules for the kernels."""

import sys
from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from keyturn import rules
from keyturn.level import Level, Position
from keyturn.tiles import Tile

WALL, FLOOR, KEY, DOOR, GATE, LEVER, ROOM, ONE_WAY, PORTAL, PLATE = range(10)  # as in rulebook.pxd
_NONE = -1
_WAYS = {"up": 1, "down": 2, "left": 4, "right": 8, "vertical": 3, "horizontal": 12, "both": 15, "none": 0}


class Rule(NamedTuple):
    """As in rulebook.pxd."""

    kind: int
    ways: int = 15
    wins: bool = False
    flag: bool = False
    bit: int = _NONE
    name: int = _NONE
    needs: int = 0
    mask: int = _NONE
    target: int = _NONE


class Packing:
    def __init__(self, level: Level) -> None:
        self.level = level
        self.height, self.width = level.height, level.width
        self.start = self._cell(level.starts[0])
        self.wants_all = level.goal == "all-keys"
        self.masks: list[int] = []
        self._bits: dict[Hashable, int] = {}
        self._terms: defaultdict[tuple[str, int], int] = defaultdict(int)  # (name, weight) -> bits
        doors = [tile for tile in level.legend.values() if tile.type == "door"]
        self._counted = {door.name for door in doors if door.spends or door.needs > 1}
        self._gated = {tile.name for tile in level.legend.values() if tile.type == "gate"}
        self.names = sorted(level.key_names())
        self._wanted = set(self.names) if self.wants_all else {door.name for door in doors}
        self._write_rules()
        turnable = level.turnable_lines()
        self.line_bits = [_NONE] * (self.height + self.width)
        for line in [*turnable[0], *(self.height + column for column in turnable[1])]:
            self.line_bits[line] = self._bit(("line", line))
        self.stock = [self._stock_of(name) for name in self.names]
        self.bits = len(self._bits)

    def _write_rules(self) -> None:
        """Tiles share a rule, except where each cell has its own bit or its own far end."""
        legend = self.level.legend
        numbered = self.level.cells.translate({ord(char): number for number, char in enumerate(legend)})
        self.cells = bytearray(numbered, f"utf-32-{sys.byteorder[0]}e", "surrogatepass")
        rule_of = memoryview(self.cells).cast("I")
        self.rules = [self._rule(tile, next(self.level.positions(char))) for char, tile in legend.items()]
        for char, tile in legend.items():
            if tile.type in ("key", "portal") or (tile.spends and tile.group is None):
                for position in self.level.positions(char):
                    rule_of[self._cell(position)] = len(self.rules)
                    self.rules.append(self._rule(tile, position))

    def _rule(self, tile: Tile, position: Position) -> Rule:
        wins = tile.exit and not self.wants_all
        match tile.type:
            case "key":
                return self._key(tile, position)
            case "door":
                return self._door(tile, position)
            case "gate":
                return Rule(GATE, flag=tile.starts_open, bit=self._bit(("channel", tile.name)))
            case "switch":  # a channel without gates changes nothing, so it needs no bit
                channels = sum(1 << self._bit(("channel", name)) for name in tile.channels if name in self._gated)
                return Rule(PLATE if tile.on_enter else LEVER, flag=tile.once, mask=self._mask(channels))
            case "one-way":
                return Rule(ONE_WAY, _WAYS[tile.direction])
            case "portal":
                return Rule(PORTAL, target=self._cell(rules.far_end(self.level, position)))
            case "room":
                return Rule(ROOM, _WAYS[tile.opening], wins)
        return Rule(WALL if tile.type == "wall" else FLOOR, wins=wins)

    def _key(self, key: Tile, position: Position) -> Rule:
        """Keys that nothing counts share one bit for their name, and those that nothing asks for have none."""
        bit = _NONE
        if key.name in self._wanted:
            bit = self._bit(("key", position if key.name in self._counted else key.name))
            self._terms[key.name, 1] |= 1 << bit
        return Rule(KEY, bit=bit, name=self.names.index(key.name))

    def _door(self, door: Tile, position: Position) -> Rule:
        if door.name not in self.names:
            return Rule(GATE)  # that never opens
        needs = min(door.needs, 1 << 16)  # either way, more than a level holds
        bit = _NONE
        if door.spends:
            bit = self._bit(("door", rules.lock_of(door, position)))
            self._terms[door.name, -needs] |= 1 << bit
        return Rule(DOOR, bit=bit, name=self.names.index(door.name), needs=needs)

    def _stock_of(self, name: str) -> list[tuple[int, int]]:
        spent = [(self._mask(bits), weight) for (of, weight), bits in self._terms.items() if of == name and weight < 0]
        return [(self._mask(self._terms.get((name, 1), 0)), 1), *spent]

    def _bit(self, thing: Hashable) -> int:
        return self._bits.setdefault(thing, len(self._bits))

    def _mask(self, bits: int) -> int:
        self.masks.append(bits)
        return len(self.masks) - 1

    def _cell(self, position: Position) -> int:
        return position[0] * self.width + position[1]
