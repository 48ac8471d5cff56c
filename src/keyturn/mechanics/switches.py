"""Switches, which are pressed, stepped on or held down; their channels; and the gates that the channels control."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import reduce
from operator import and_, or_
from typing import TYPE_CHECKING

from keyturn.mechanics.tile import BLOCK, Function, LevelFaultError, Tile
from keyturn.model.figures import Badge, Figure, Look, Outline, circle, label, square
from keyturn.model.grid import Direction, Position, describe
from keyturn.model.moves import Event, Happening
from keyturn.support.deadline import within
from keyturn.support.fields import FLAG, NAMES, FieldError, Fields, choice, field

if TYPE_CHECKING:
    from keyturn.model.level import Level
    from keyturn.rules.game import Game
    from keyturn.task.builder import TaskBuilder, TileCode
    from keyturn.task.terms import Term, Variable


class Wiring:
    """The characters of each channel's switches."""

    def __init__(self, level: Level) -> None:
        self.held: defaultdict[str, list[str]] = defaultdict(list)
        self.flipped: defaultdict[str, list[str]] = defaultdict(list)
        for char, tile in level.legend.items():
            if isinstance(tile, Switch):
                for channel in tile.name:
                    (self.held if tile.on == "hold" else self.flipped)[channel].append(char)
        # Channels that the same switches flip always have the same value, and share a variable.
        numbers: dict[tuple[str, ...], int] = {}
        self.numbers = {name: numbers.setdefault(tuple(chars), len(numbers)) for name, chars in self.flipped.items()}

    def __contains__(self, channel: str) -> bool:
        return channel in self.held or channel in self.flipped


def is_on(game: Game, channel: str) -> bool:
    if plates := game.level.derived(Wiring).held.get(channel):
        return any(game.level.cells[game.level.index(at)] in plates for at in (*game.walkers, *game.blocks))
    return game["channel", channel] == 1


def _flag(task: TaskBuilder, channel: str) -> Variable:
    return task.variable(("channel", task.level.derived(Wiring).numbers[channel]))


def compile_is_on(task: TaskBuilder, channel: str) -> Term:
    def build() -> Term:
        plates = task.level.derived(Wiring).held.get(channel)
        term = task.weight_on(plates) >= 1 if plates else _flag(task, channel).read()
        task.show("channel", channel, term)
        return term

    return task.once(("is on", channel), build)


class Switch(Tile):
    type = "switch"
    is_point = True
    name: tuple[str, ...] = field(NAMES)
    on: str = field(choice("press", "enter", "hold"), default="press")
    once: bool = field(FLAG, default=False)
    block: bool | str = field(BLOCK, default=False)

    def check_fields(self, fields: Fields) -> None:
        if self.once and self.on == "hold":
            raise FieldError("once", "a switch with on = \"hold\" cannot have 'once': it is on only while it is held")

    @classmethod
    def check_level(cls, level: Level) -> None:
        wiring = level.derived(Wiring)
        for channel, plates in wiring.held.items():
            if channel in wiring.flipped:
                other = describe(next(level.positions(wiring.flipped[channel][0])))
                cause = f"holds {channel!r}, which the one at {other} flips; a channel is held or flipped, never both"
                raise LevelFaultError.of_tile(level, plates[0], cause)

    def suggested_characters(self) -> str:
        return "_!?&" if self.on == "hold" else "!?&"

    def _flip(self, game: Game) -> bool:
        """Return whether any channel changed."""
        changing = [channel for channel in self.name if not (self.once and game["channel", channel])]
        for channel in changing:
            game["channel", channel] ^= 1
        return bool(changing)

    def enter(self, game: Game, at: Position) -> Happening | None:
        return Happening.CHANGED if self.on == "enter" and self._flip(game) else None

    def act(self, game: Game, at: Position, letter: str) -> bool:
        if letter != "P" or self.on != "press":
            return False
        self._flip(game)
        return True

    def takes_block(self, game: Game, at: Position) -> bool:
        return True

    def is_used_by(self, game: Game, what: Happening | None) -> bool:
        """A held switch is flipped by whatever comes onto it; any other, when it changes a channel."""
        if self.on == "press":
            return what is Happening.PRESSED and any(game.has_changed(("channel", each)) for each in self.name)
        return what is Happening.CHANGED if self.on == "enter" else what in (None, Happening.PUSHED)

    def forbid_use(self, code: TileCode) -> None:
        task = code.task
        if self.on == "hold":
            super().forbid_use(code)
            if any(tile.is_slippery(task.level) for tile in task.level.legend.values()):
                # To refuse a sliding block would stop it in a new place. So it is taken, and the game is then lost.
                code.swallow_once(touched := code.own_flag("touched"))
                task.goal.append(touched.count().equals(0))
            else:
                code.take_block_if(False)
        elif self.once:
            all_on = code.changed  # it then flips nothing, but its other fields still act, and a press passes time
            if self.on == "enter":
                code.safe_if(all_on, "the switch would be flipped")
            else:
                code.allow_only_if("P", all_on)
        elif self.name and self.on == "enter":
            super().forbid_use(code)
        elif self.name:
            del code.actions["P"]

    def use_in_words(self) -> tuple[str, str]:
        return "flipping", self.type

    def compile(self, code: TileCode) -> None:
        code.take_block_if(True)
        code.changed = reduce(
            and_, (compile_is_on(code.task, channel) for channel in within(self.name)), code.task.true
        )
        if self.on == "hold":
            return
        flags = dict.fromkeys(_flag(code.task, channel) for channel in self.name)
        flips = [(flag, 1 if self.once else ~flag.read()) for flag in flags]
        if self.on == "press":
            code.allow("P", flips)
        else:
            for flag, value in flips:
                code.assign_on_entry(flag, value)

    @property
    def names(self) -> tuple[tuple[str, str], ...]:
        return tuple(("channel", channel) for channel in self.name)

    def is_changed(self, game: Game, at: Position) -> bool:
        return all(is_on(game, channel) for channel in self.name)

    def look(self, badge: Badge, changed: bool) -> Look:
        text, hue = badge.label, badge.hue
        fill, ink = (hue, "paper") if changed else ("floor", hue)
        note = "only turns on" if self.once else "on while it is held down" if self.on == "hold" else ""
        if self.on == "press":
            tip = 30 if changed else 10
            lever = (Outline(f"M20 19L{tip} 8", stroke=hue, width=3), Outline(circle(tip, 8, 4), hue))
            base = Outline("M6 36V23q0 -5 5 -5h18q5 0 5 5V36z", fill, hue)
            figure: Figure = (*lever, base, label(text, ink, 15, y=27.5))
            return Look(badge.title("switch"), figure, ("¬" + text, "$" + text), note)
        button = circle(20, 20, 11.5) if self.on == "hold" else square(8.5, 2)
        figure = (Outline(square(4.5, 4), "floor", hue, 1.5), Outline(button, fill, hue), label(text, ink, 15))
        signs = ("◦" + text, f"_{text}_") if self.on == "hold" else ("▫" + text, "_" + text)
        return Look(badge.title("plate"), figure, signs, note)

    def describe_loss(self, game: Game, event: Event) -> str | None:
        if self.on == "hold" or (self.on == "enter" and event.what is Happening.PRESSED):
            return None
        doing = f"{'pressing' if event.what is Happening.PRESSED else 'stepping on'} the switch at {describe(event.at)}"
        shut = game.level.find(
            lambda tile: (
                isinstance(tile, Gate) and not set(self.name).isdisjoint(tile.switch) and not tile.is_open(game)
            )
        )
        if not shut:
            return f"{doing} cannot be undone"
        return f"{doing} shuts the gate at {describe(shut[0])}" + (f" and {len(shut) - 1} more" if shut[1:] else "")


class Gate(Tile):
    type = "gate"
    switch: tuple[str, ...] = field(NAMES)
    open: bool = field(FLAG, default=False)
    needs: str = field(choice("all", "any"), default="all")

    def check_fields(self, fields: Fields) -> None:
        if not self.switch:
            raise fields.wrong("switch", "a name, or a list of at least one", [])

    @classmethod
    def check_level(cls, level: Level) -> None:
        for char, tile in level.legend.items():
            for channel in tile.switch if isinstance(tile, Gate) else ():
                if channel not in level.derived(Wiring):
                    cause = f"answers to {channel!r}, but no switch on the map has that name"
                    raise LevelFaultError.of_tile(level, char, cause)

    def suggested_characters(self) -> str:
        return "=%:"

    def is_open(self, game: Game) -> bool:
        return self.open != (all if self.needs == "all" else any)(is_on(game, channel) for channel in self.switch)

    def bars_entering(self, game: Game, at: Position, direction: Direction) -> str | None:
        return None if self.is_open(game) else f"the gate at {describe(at)} is shut"

    def takes_block(self, game: Game, at: Position) -> bool:
        return self.is_open(game)

    def compile(self, code: TileCode) -> None:
        channels = [compile_is_on(code.task, channel) for channel in within(self.switch)]
        code.changed = reduce(and_ if self.needs == "all" else or_, channels)
        is_open = ~code.changed if self.open else code.changed
        code.enter_if(is_open, "the gate is shut")
        code.take_block_if(is_open)

    @property
    def names(self) -> tuple[tuple[str, str], ...]:
        return tuple(("channel", channel) for channel in self.switch)

    def is_changed(self, game: Game, at: Position) -> bool:
        return self.is_open(game) != self.open

    def look(self, badge: Badge, changed: bool) -> Look:
        text, hue, title = badge.label, badge.hue, badge.title("gate")
        note = f"starts {'open' if self.open else 'shut'}" + (f", needs {self.needs}" if self.switch[1:] else "")
        if self.open != changed:
            posts = Outline("M4 11V4h7M29 4h7v7M36 29v7h-7M11 36H4v-7", stroke=hue, width=3)
            figure: Figure = (posts, Outline(circle(20, 20, 8), "floor"), label(text, hue, 14))
            return Look(title, figure, (":" + text, ":" + text), note, is_barrier=True, is_open=True)
        bars = (Outline(square(4, 1), "floor", hue, 3), Outline("M12 4v32M20 4v32M28 4v32", stroke=hue, width=3))
        figure = (*bars, Outline(circle(20, 20, 9.5), hue), label(text, "paper", 14))
        return Look(title, figure, ("≡" + text, "=" + text), note, is_barrier=True)

    def describe_obstacle(self, level: Level, reached: Callable[[Position], bool]) -> str | None:
        return "is shut whenever the walker gets there"


class ChannelIsOn(Function):
    name = "channel"
    missing = "no switch on the map has that name"

    def largest(self, level: Level, name: str) -> int | None:
        return 1 if name in level.derived(Wiring) else None

    def value(self, game: Game, name: str) -> int:
        return is_on(game, name)

    def compile(self, task: TaskBuilder, name: str) -> Term:
        return compile_is_on(task, name)


_RED, _BLUE = {"type": "switch", "name": "red"}, {"type": "switch", "name": "blue"}
_PLATE = {"type": "switch", "name": "held", "on": "hold"}
SAMPLES = [
    [_RED, {"type": "gate", "switch": "red"}],
    [_RED, {"type": "gate", "switch": "red"}, {"type": "gate", "switch": "red", "open": True}],
    [_RED | {"on": "enter"}, {"type": "gate", "switch": "red"}],
    [_BLUE | {"on": "enter", "once": True}, {"type": "gate", "switch": "blue", "open": True}],
    [_BLUE | {"once": True}, {"type": "gate", "switch": "blue"}],
    [_RED | {"name": ["red", "blue"]}, {"type": "gate", "switch": "red"}, {"type": "gate", "switch": "blue"}],
    [_RED, _BLUE, {"type": "gate", "switch": ["red", "blue"]}],
    [_RED, _BLUE, {"type": "gate", "switch": ["red", "blue"], "needs": "any", "open": True}],
    [_RED, {"type": "floor", "safe_if": "channel('red')"}],
    [_PLATE, {"type": "gate", "switch": "held"}],
    [_PLATE, {"type": "gate", "switch": "held"}, {"type": "block"}],
    [_PLATE | {"block": True}, {"type": "gate", "switch": "held", "open": True}],
]
