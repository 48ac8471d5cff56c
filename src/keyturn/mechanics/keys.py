"""Keys, the doors that ask for them, the inventory, and the goals `all-keys` and `every-key`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from keyturn.mechanics.tile import Function, Goal, LevelFaultError, Tile
from keyturn.model.figures import Badge, Figure, Look, Outline, circle, label
from keyturn.model.grid import Direction, Position, describe
from keyturn.model.moves import Event, Happening
from keyturn.support.deadline import within
from keyturn.support.errors import counted, suggestion
from keyturn.support.fields import COUNT, FLAG, NAME, field

if TYPE_CHECKING:
    from keyturn.model.level import Level
    from keyturn.rules.game import Game
    from keyturn.task.builder import TaskBuilder, TileCode
    from keyturn.task.terms import Term, Variable


class Stock:
    """A level's keys and spending doors, by name."""

    def __init__(self, level: Level) -> None:
        self.inventory = Counter(dict(level.settings.inventory))
        self.on_map: Counter[str] = Counter()
        self.keys: defaultdict[str, list[str]] = defaultdict(list)  # the characters of each name
        # Key name -> (price, whether grouped) -> door character -> its group, or ''.
        self.spenders: defaultdict[str, dict[tuple[int, bool], dict[str, str]]] = defaultdict(dict)
        self.mentioned = set(self.inventory)
        for char, tile in within(level.legend.items()):
            self.mentioned.update(name for sort, name in tile.names if sort == "key")
            if isinstance(tile, Key):
                self.keys[tile.name].append(char)
                self.on_map[tile.name] += level.counts[char]
            elif isinstance(tile, Door) and tile.spends:
                self.spenders[tile.key].setdefault((tile.count, bool(tile.group)), {})[char] = tile.group or ""
        self.total = self.on_map.total()


def in_hand(game: Game, name: str) -> int:
    return game.level.derived(Stock).inventory[name] + game["picked", name] - game["spent", name]


def are_all_picked(game: Game, name: str) -> bool:
    return game["picked", name] == game.level.derived(Stock).on_map[name]


def taken_flags(task: TaskBuilder, name: str) -> Variable:
    return task.cell_flags(("taken", name), task.level.derived(Stock).keys.get(name, []))


def _opened_flags(task: TaskBuilder, name: str, price: int, are_grouped: bool) -> Variable:
    """Doors of one price share a variable, so the number of keys in hand is a short sum however many there are."""
    key, groups = ("opened", name, price, are_grouped), task.level.derived(Stock).spenders[name][price, are_grouped]
    return task.group_flags(key, groups) if are_grouped else task.cell_flags(key, groups)


def compile_in_hand(task: TaskBuilder, name: str) -> Term:
    """A sum of flags, not a counter, so that the analysis sees that keys only add and spending doors subtract."""

    def build() -> Term:
        stock = task.level.derived(Stock)
        hand = taken_flags(task, name).count() + stock.inventory[name]
        for price, are_grouped in within(stock.spenders.get(name, ())):
            opened = _opened_flags(task, name, price, are_grouped)
            hand -= opened.count() * min(price, stock.inventory[name] + stock.on_map[name] + 1)
        task.promise(hand >= 0)
        task.show("key", name, hand)
        return hand

    return task.once(("in hand", name), build)


def compile_all_picked(task: TaskBuilder, name: str) -> Term:
    taken = taken_flags(task, name)
    return taken.count() >= taken.size()


def describe_keys(count: int, name: str) -> str:
    return f"{counted(count, 'key')} named {name!r}"


def describe_shortage(level: Level, reached: Callable[[Position], bool], name: str, count: int) -> str:
    """Why the walker never has `count` such keys at a door, hazard or exit."""
    stock, needs = level.derived(Stock), f"needs {counted(count, 'key')} named {name}"
    if not stock.on_map[name] + stock.inventory[name]:
        return f"{needs}, and there is no such key"
    fetched = stock.inventory[name] + sum(map(reached, keys_named(level, name)))
    if fetched < count:
        return f"{needs}, and {f'only {fetched}' if fetched else 'none'} can be reached"
    return f"{needs}, and no route arrives there with enough in hand"


def describe_unknown_key(level: Level, name: str | None) -> str | None:
    """The message for a key name that the level lacks, or None. A key that is declared may be missing on purpose."""
    stock = level.derived(Stock)
    if name is None or name in stock.on_map or name in stock.inventory or name in level.declared_keys:
        return None
    declared = (each for each in level.declared_keys if len(each) > 1)  # a level file declares all 26 letters
    advice = suggestion(name, sorted({*stock.on_map, *stock.inventory, *declared}))
    return f"names the key {name!r}, which no legend entry, inventory or mapping gives: {advice}"


def lock_badge(badge: Badge) -> Figure:
    """The label of the key that a tile needs, in its lower right corner."""
    return Outline(circle(31, 31, 8), badge.hue, "floor", 1.5), label(badge.label, "paper", 11, 31, 30.5)


def keys_named(level: Level, name: str) -> list[Position]:
    return level.find(lambda tile: isinstance(tile, Key) and tile.name == name)


def _named_key(name: str) -> str:
    """'small key', but never 'key key'."""
    return name if name.lower().split()[-1:] == ["key"] else f"{name} key"


def _initial(name: str) -> str:
    return name[0] if name[0].isascii() and name[0].isalpha() else "k"


class Key(Tile):
    type = "key"
    is_point = True
    name: str = field(NAME)

    def suggested_characters(self) -> str:
        return _initial(self.name).lower() + "k"

    def enter(self, game: Game, at: Position) -> Happening | None:
        if game["taken", at]:
            return None
        game["taken", at] = 1
        game["names found"] += not game["picked", self.name]
        game["keys found"] += 1
        game["picked", self.name] += 1
        return Happening.CHANGED

    def takes_block(self, game: Game, at: Position) -> bool:
        return game["taken", at] == 1

    def use_in_words(self) -> tuple[str, str]:
        return "picking up", self.type

    def compile(self, code: TileCode) -> None:
        taken = taken_flags(code.task, self.name)
        code.assign_on_entry(taken, 1)
        code.take_block_if(taken.read())
        code.changed = taken.read()
        compile_in_hand(code.task, self.name)  # so that the page shows it

    @property
    def names(self) -> tuple[tuple[str, str], ...]:
        return (("key", self.name),)

    def is_changed(self, game: Game, at: Position) -> bool:
        return game["taken", at] == 1

    def look(self, badge: Badge, changed: bool) -> Look:
        text, hue, title = badge.label, badge.hue, badge.title("key")
        if changed:
            trace = (Outline(circle(20, 20, 8), "floor", hue, 1), label(text, hue, 11, y=19.5))
            return Look(title, trace, overview="floor", is_terrain=True)
        blade = "M22 20H36v6M30.5 20v4.5"
        figure = (
            Outline(blade, stroke="floor", width=7),
            Outline(circle(14.5, 20, 12), hue, "floor", 1.5),
            Outline(blade, stroke=hue, width=4),
            label(text, "paper", 16, 14.5, 19),
        )
        return Look(title, figure, (text, text))

    def describe_loss(self, game: Game, event: Event) -> str | None:
        return f"picking up the {_named_key(self.name)} at {describe(event.at)} cannot be undone"


class Door(Tile):
    type = "door"
    key: str = field(NAME)
    count: int = field(COUNT, default=1)
    spends: bool = field(FLAG, default=False)
    group: str | None = field(NAME, default=None)

    def is_basic(self) -> bool:
        return super().is_basic() and self.count == 1 and not self.spends

    @classmethod
    def check_level(cls, level: Level) -> None:
        grouped = {char: tile for char, tile in level.legend.items() if isinstance(tile, Door) and tile.group}
        stated = {(door.group, door.key, door.count, door.spends) for door in grouped.values()}
        if len(stated) == len({door.group for door in grouped.values()}):
            return
        firsts: dict[str | None, str] = {}
        for char in sorted(grouped, key=level.cells.index):
            door, first = grouped[char], firsts.setdefault(grouped[char].group, char)
            for name in ("key", "count", "spends"):
                if getattr(door, name) != getattr(grouped[first], name):
                    other = describe(next(level.positions(first)))
                    cause = f"disagrees on {name!r} with the one at {other}, though both are in group {door.group!r}"
                    raise LevelFaultError.of_tile(level, char, cause)

    def suggested_characters(self) -> str:
        return _initial(self.key).upper() + "D"

    def _is_opened(self, game: Game, at: Position) -> bool:
        return game["opened", self.group or at] == 1

    def bars_entering(self, game: Game, at: Position, direction: Direction) -> str | None:
        held = in_hand(game, self.key)
        if held >= self.count or self._is_opened(game, at):
            return None
        return f"the door at {describe(at)} needs {describe_keys(self.count, self.key)}, and the walker holds {held}"

    def enter(self, game: Game, at: Position) -> Happening | None:
        if not self.spends:
            return Happening.PASSED
        if self._is_opened(game, at):
            return None
        game["opened", self.group or at] = 1
        game["spent", self.key] += self.count
        return Happening.CHANGED

    def takes_block(self, game: Game, at: Position) -> bool:
        return self._is_opened(game, at)

    @property
    def usage_group(self) -> tuple[str, str] | None:
        return super().usage_group or (None if self.group is None else ("door", self.group))

    def compile(self, code: TileCode) -> None:
        is_open = code.changed = compile_in_hand(code.task, self.key) >= self.count
        if self.spends:
            opened = _opened_flags(code.task, self.key, self.count, bool(self.group))
            code.assign_on_entry(opened, 1)
            code.take_block_if(opened.read())
            is_open, code.changed = opened.read() | is_open, opened.read()
        code.enter_if(is_open, f"the door needs {describe_keys(self.count, self.key)}")

    @property
    def names(self) -> tuple[tuple[str, str], ...]:
        return (("key", self.key),)

    def is_changed(self, game: Game, at: Position) -> bool:
        return self._is_opened(game, at) if self.spends else in_hand(game, self.key) >= self.count

    def look(self, badge: Badge, changed: bool) -> Look:
        text, ink = badge.label.upper(), badge.hue if changed else "paper"
        title = f"door {text}" if badge.name.lower() in (badge.label, "key", "door") else badge.title("door")
        arch = Outline("M6 36V18a14 14 0 0 1 28 0V36z", "floor" if changed else badge.hue, badge.hue)
        sign = "" if changed and self.spends else text
        look = Look(title, signs=(sign, sign), is_barrier=True, is_open=changed, is_inverse=True)
        if not self.spends and self.count == 1:
            return look._replace(figure=(arch, label(text, ink, 18, y=22)))
        price = ("\N{MINUS SIGN}" if self.spends else "\N{MULTIPLICATION SIGN}") + str(self.count)
        figure = (arch, label(text, ink, 16, y=17), label(price, ink, 12, y=30.5))
        note = f"{'spends' if self.spends else 'needs'} {counted(self.count, 'key')}"
        return look._replace(figure=figure, note=note)

    def describe_loss(self, game: Game, event: Event) -> str | None:
        if not self.spends:
            return None
        left = in_hand(game, self.key)
        keys = _named_key(self.key) if self.count == 1 else f"{self.count} {_named_key(self.key)}s"
        spends = f"{'one ' if self.count == 1 else ''}{keys}, and leaves only {left}" if left else f"the last {keys}"
        return f"opening the door at {describe(event.at)} spends {spends}"

    def describe_obstacle(self, level: Level, reached: Callable[[Position], bool]) -> str | None:
        return describe_shortage(level, reached, self.key, self.count)


class KeysInHand(Function):
    name = "keys"
    missing = "the level has no key of that name, on the map or in its inventory"

    def largest(self, level: Level, name: str) -> int | None:
        stock = level.derived(Stock)
        return stock.inventory[name] + stock.on_map[name] if name in stock.mentioned else None

    def value(self, game: Game, name: str) -> int:
        return in_hand(game, name)

    def compile(self, task: TaskBuilder, name: str) -> Term:
        return compile_in_hand(task, name).max(0)  # which changes no value, but keeps its bounds those of `largest`


class AllKeys(Goal):
    name = "all-keys"
    instruction = "Collect a key of every name"
    predicate = "collects every key"

    def is_met(self, game: Game) -> bool:
        return game["names found"] == len(game.level.derived(Stock).on_map)

    def compile(self, task: TaskBuilder) -> None:
        for name in within(task.level.derived(Stock).on_map):
            taken = taken_flags(task, name)
            task.goal.append(taken.count() >= taken.size().min(1))

    def absent_subject(self, level: Level) -> str | None:
        return None if level.derived(Stock).total else "key"

    def describe_lack(self, game: Game) -> str:
        missing = sorted(name for name in game.level.derived(Stock).on_map if not game["picked", name])
        return f"with keys still to find: {', '.join(missing)}"

    def out_of_reach(self, level: Level, reached: Callable[[Position], bool]) -> tuple[str, list[Position]] | str:
        found = {tile.name for at in level.find(_is_key) if reached(at) and isinstance(tile := level.tile(at), Key)}
        if missing := sorted(level.derived(Stock).on_map.keys() - found):
            return f"key {missing[0]}", keys_named(level, missing[0])
        return _NO_ONE_ROUTE


class EveryKey(Goal):
    name = "every-key"
    instruction = "Pick up every key"
    predicate = "picks up every key"

    def is_met(self, game: Game) -> bool:
        return game["keys found"] == game.level.derived(Stock).total

    def compile(self, task: TaskBuilder) -> None:
        task.goal += [compile_all_picked(task, name) for name in within(task.level.derived(Stock).on_map)]

    def absent_subject(self, level: Level) -> str | None:
        return None if level.derived(Stock).total else "key"

    def describe_lack(self, game: Game) -> str:
        return f"with {counted(game.level.derived(Stock).total - game['keys found'], 'key')} still on the map"

    def out_of_reach(self, level: Level, reached: Callable[[Position], bool]) -> tuple[str, list[Position]] | str:
        at = next((at for at in level.find(_is_key) if not reached(at)), None)
        return _NO_ONE_ROUTE if at is None else (f"the key at {describe(at)}", [at])


def _is_key(tile: Tile) -> bool:
    return isinstance(tile, Key)


_NO_ONE_ROUTE = "every key can be reached, but no one route collects them all"

_SMALL = {"type": "key", "name": "small"}
_SPENDS = {"type": "door", "key": "small", "spends": True}
SAMPLES = [
    [{"type": "key", "name": "a"}, {"type": "door", "key": "a"}],
    [_SMALL, _SPENDS],
    [_SMALL, _SMALL, _SPENDS, _SPENDS],
    [_SMALL, _SMALL, _SPENDS | {"count": 2}],
    [_SMALL, _SPENDS | {"group": "wide"}, _SPENDS | {"group": "wide"}],
    [_SMALL, _SMALL, _SPENDS | {"group": "wide"}, _SPENDS | {"group": "wide"}, _SPENDS | {"group": "other"}],
    [_SMALL, _SPENDS | {"group": "wide"}, _SPENDS | {"group": "other", "slide": True}],
    [_SMALL, _SMALL, _SPENDS, _SPENDS | {"closed": ["left"]}],
    [_SMALL, _SMALL, {"type": "door", "key": "small", "count": 2}],
    [_SMALL, _SMALL, {"type": "door", "key": "small"}],
    [_SMALL, {"type": "floor", "enter_if": "keys('small') == 0"}],
]
