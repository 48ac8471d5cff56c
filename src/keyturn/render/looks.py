"""How one level is drawn: a label and a hue for each name, the layers of each kind of cell, and the legend.

A tile gives its own look. The fields that any tile takes are added here, as are the marks that belong to no tile.
"""

from collections.abc import Iterator
from itertools import chain, count, cycle
from string import ascii_lowercase
from typing import NamedTuple

from keyturn.mechanics.blocks import block_look
from keyturn.mechanics.exits import EXIT_LOOK
from keyturn.mechanics.tile import Tile
from keyturn.model.figures import Badge, Figure, Look, Outline, Writing, circle, label, square, words_in
from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.render.theme import HUES, NAMED_HUES
from keyturn.rules.protocol import GameView
from keyturn.rules.replay import rules_of
from keyturn.support.deadline import check_deadline, within
from keyturn.support.errors import counted, printable
from keyturn.task.builder import TaskBuilder

CARRIED = "key"  # the sort of name that a walker has in hand. These get letters, and all other sorts get numbers.

_LETTERS = frozenset(ascii_lowercase)
_LONGEST_NAME, _LONGEST_CODE, _LONGEST_ASSUMPTION = 40, 300, 120
_MOST_ASSUMPTIONS = 8  # that are listed
_CODE_WORDS = {
    "enter_if": "open only if",
    "safe_if": "kills unless",
    "rest_if": "a move can end here only if",
    "on_enter": "entering runs",
    "on_press": "pressing runs",
}
_SIDES = {"up": "M0 0h40v4H0z", "down": "M0 36h40v4H0z", "left": "M0 0h4v40H0z", "right": "M36 0h4v40h-4z"}

_FRAME = Outline(square(0, 7), stroke="bad", width=3.5)
_CROSS = (Outline(circle(3, 3, 8), "bad", "paper", 1.5), Outline("M0 0l6 6m0 -6l-6 6", stroke="paper", width=2.2))
_HATCHING = Outline("M0 20L20 0M0 40L40 0M20 40L40 20", stroke="room", width=1.5)
_TURNING = (
    Outline(circle(20, 20, 9.5), "route", "floor", 1.5),
    Outline("M25.5 20a5.5 5.5 0 1 1 -2.5 -4.6", stroke="paper"),
    Outline("M26.5 12v5.5h-5.5z", "paper"),
)
_GLINTS = Outline("M4 12l8 -8M4 18l14 -14M28 36l8 -8", stroke="glint", width=1.5)
_GRIT = Outline("".join(circle(x, y, 1.25) for x in (5, 15, 25, 35) for y in (5, 15, 25, 35)), "amber")
_DASHES = "M3 9V3h6M17 3h6M31 3h6v6M37 17v6M37 31v6h-6M23 37h-6M9 37H3v-6M3 23v-6"
_QUERY = (
    Outline(square(1.5, 3), stroke="amber", width=1.5),
    Outline(circle(32, 8, 7), "amber"),
    label("?", "paper", 11, 32, 8),
)

FAULT = Look("", (_FRAME, *_CROSS), ("✗", "!"), overview="bad")
BLOCKER = Look("blocks the way", (_FRAME,), ("[ ]", "[ ]"), overview="bad")
_BREAKABLE = Look("breakable wall", (Outline("M2 2h36v36H2z", "wall"),), ("▓", "%"), overview="wall")
ASSUMED = Look("rests on an assumption", _QUERY, ("¿", "?"), overview="amber")
UNREACHED = Look("out of reach", (_HATCHING,), ("░", "/"), overview="faint", is_terrain=True)
TURN = Look("turn here (rooms are drawn unturned)", _TURNING, ("↻", "&"), overview="route")
SLIPPERY = Look("slippery", (_GLINTS,), ("~", "~"), ground="ice", overview="ice", is_terrain=True)
GLUE = Look("not slippery", (_GRIT,), ("∷", ";"), ground="glue", overview="glue", is_terrain=True)
THIN_WALL = Look("thin wall", (Outline(_SIDES["left"], "wall"),), ("┃", "|"), overview="ink")
_SLIPPERY_LEVEL = Look("the ground is slippery", ground="ice", overview="ice", is_terrain=True)
_BARE = Look(overview="floor", is_terrain=True)


def shown(name: str, most: int = _LONGEST_NAME) -> str:
    """Text from a level, safe to show and not too long."""
    return printable(name if len(name) <= most else name[: most - 3] + "...")


def caption(look: Look) -> str:
    """The words of a legend's entry."""
    return f"{look.title}: {look.note}" if look.note else look.title


def start_look(walker: int, walkers: int, hue: str = "ink") -> Look:
    middle = Writing(str(walker + 1), "ink", 13) if walkers > 1 else Outline(circle(20, 20, 4.5), hue)
    return Look("start", (Outline(circle(20, 20, 10), "floor", hue, 2.5), middle), ("@", "@"), overview=hue)


class CellLook(NamedTuple):
    """All that is drawn in one kind of cell."""

    own: Look  # the tile's, with its colours settled
    under: Figure  # drawn under the route
    over: Figure  # enlarged where cells are tiny
    sides: Figure  # its thin walls
    surface: Look | None  # SLIPPERY or GLUE, where the cell differs from the level's default
    extras: tuple[Look, ...]  # an exit on terrain, and the tag of the designer's rules


class LevelLooks:
    """No two names share a label. `forms` has the first and the changed form for each character of the legend."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.rules = rules_of(level)
        self.start: GameView = self.rules.first_state()  # which no move may change
        self.task = TaskBuilder(level, is_for_play=True)
        self.assumed = frozenset(chain.from_iterable(assumption.cells for assumption in level.assumptions))
        self._wanted_blocks = {code.char: code.wants_block for code in self.task.tiles}
        self._pressable = {code.char for code in self.task.tiles if "P" in code.actions}
        labels = _labels(level, self.start)
        named = {name: hue for name in within(labels) if (hue := hue_named_in(name[1]))}
        hues = cycle(sorted(HUES, key=set(named.values()).__contains__))  # those that a name asks for come last
        self.badges = {
            name: Badge(text, named.get(name) or next(hues), _spelled(name[1], text))
            for name, text in within(labels.items())
        }
        codes = sorted({_code_of(tile) for tile in within(level.legend.values()) if tile not in level.breakable} - {""})
        self._rules = {words: _rule_look(number, next(hues), words) for number, words in enumerate(within(codes), 1)}
        self.forms = {
            char: (self._form(tile, False), self._form(tile, True)) for char, tile in within(level.legend.items())
        }
        self._changing = {char for char, (first, second) in within(self.forms.items()) if first != second}

    def char(self, at: Position) -> str:
        return self.level.cells[self.level.index(at)]

    def now(self, game: GameView, at: Position) -> CellLook:
        char = self.char(at)
        return self.forms[char][char in self._changing and game.is_changed(at)]

    def is_pressable(self, at: Position) -> bool:
        return self.char(at) in self._pressable

    def own(self, at: Position) -> Look:
        return self.forms[self.char(at)][0].own

    def badge(self, tile: Tile) -> Badge:
        parts = tuple(self.badges[name] for name in tile.names)
        if not parts:
            return Badge()
        text = "+".join(part.label for part in parts) if len(parts) <= 2 else parts[0].label + "+"
        name = " + ".join(part.name for part in parts[:3]) + " + ..." * (len(parts) > 3)
        return Badge(text, parts[0].hue, name, parts)

    def rule(self, tile: Tile) -> Look | None:
        return self._rules.get(_code_of(tile))

    def block(self, name: str, is_home: bool = False) -> Look:
        return block_look(self.badges["block", name] if name else Badge(), is_home)

    def is_home(self, name: str, at: Position) -> bool:
        return self._wanted_blocks[self.char(at)] in (True, name)

    def block_end(self, name: str) -> Look:
        """Marks where a route leaves a block."""
        hue, text = self.block(name).overview, self.badges["block", name].label if name else ""
        figure = (Outline(_DASHES, stroke=hue, width=2.5),)
        return Look(
            f"where {'' if name else 'a '}{self.block(name).title} ends",
            figure,
            ("▨" + text, f"{{{text}}}"),
            overview=hue,
        )

    def legend(self) -> list[Look]:
        """Keys and doors that are named by a single letter get one entry for each kind."""
        level, entries = self.level, dict[object, Look]()
        for char, tile in within(sorted(level.legend.items(), key=lambda item: self._rank(*item))):
            form, badge = self.forms[char][0], self.badge(tile)
            for look in (EXIT_LOOK,) * (EXIT_LOOK in form.extras) + (form.own,) * bool(form.own.title):
                is_lettered = badge.name == badge.label and badge.label in _LETTERS
                entries.setdefault((type(tile), look.note) if is_lettered else (caption(look), look.signs), look)
        blocks = {(name, self.is_home(name, at)) for at, name in self.start.blocks.items()}
        surfaces = {first.surface for first, _ in self.forms.values()}
        return [
            *entries.values(),
            *(self.block(*block) for block in sorted(blocks)),
            *[_SLIPPERY_LEVEL] * level.settings.slide,
            *(surface for surface in (SLIPPERY, GLUE) if surface in surfaces),
            *[THIN_WALL] * any(tile.closed for tile in level.legend.values()),
            *self._rules.values(),
            *[ASSUMED] * bool(self.assumed),
        ]

    def notes(self) -> Iterator[str]:
        """The settings of the level that no cell shows, and what its reader assumed."""
        settings, assumptions = self.level.settings, self.level.assumptions
        if settings.wrap:
            yield "Opposite edges join."
        if settings.wait:
            yield "W waits for one move."
        if held := [f"{counted(number, CARRIED)} named {shown(name)}" for name, number in settings.inventory]:
            yield f"In hand at the start: {shown(', '.join(held), _LONGEST_CODE)}."
        if values := [f"{shown(name)} is {start:,} (at most {most:,})" for name, start, most in settings.variables]:
            yield f"At the start, {shown(', '.join(values), _LONGEST_CODE)}."
        if settings.each_move is not None:
            yield f"Every move runs {shown(_in_one_line(settings.each_move.text), _LONGEST_CODE)}."
        for assumption in assumptions[:_MOST_ASSUMPTIONS]:
            words = shown(assumption.words.rstrip("."), _LONGEST_ASSUMPTION)
            yield f"Assumed: {words.removesuffix('.')}."
        if len(assumptions) > _MOST_ASSUMPTIONS:
            yield f"And {counted(len(assumptions) - _MOST_ASSUMPTIONS, 'more assumption')}."

    def _form(self, tile: Tile, changed: bool) -> CellLook:
        badge, slides = self.badge(tile), self.level.settings.slide
        look, extras = tile.look(badge, changed), []
        if tile in self.level.breakable:
            look = _BREAKABLE._replace(note=shown(_code_of(tile), 2 * _LONGEST_CODE))
        if tile.is_exit and look.is_terrain and self.task.needs_exit:
            extras.append(EXIT_LOOK)
        elif tile.is_exit and not look.is_terrain and not self.task.needs_exit:
            look = _BARE
        look = look._replace(overview=look.overview or badge.hue)
        if look.is_solid:
            return CellLook(look, look.figure, (), (), None, ())
        is_slippery = tile.is_slippery(self.level)
        surface = None if is_slippery == slides else SLIPPERY if is_slippery else GLUE
        if is_slippery or slides:
            look = _on_ground(look, (SLIPPERY if is_slippery else GLUE).ground)
        under, over = (look.figure, ()) if look.is_terrain else ((), look.figure)
        under += surface.figure if surface else ()
        over += EXIT_LOOK.figure if extras else ()
        if (rule := self.rule(tile)) is not None:
            extras.append(rule)
            over += _corner_tag(rule) if look.figure or tile.block else rule.figure
        sides = tuple(Outline(_SIDES[side], "wall") for side in tile.closed)
        return CellLook(look, under, over, sides, surface, tuple(extras))

    def _rank(self, char: str, tile: Tile) -> tuple[object, ...]:
        """Exits come first, then labelled tiles by their label, and a lock after what opens it."""
        check_deadline()
        parts, look = self.badge(tile).parts, self.forms[char][0].own
        text = parts[0].label if parts else ""
        return not tile.is_exit, not text, text.isdigit(), len(text), text, look.is_barrier, caption(look)


def _labels(level: Level, start: GameView) -> dict[tuple[str, str], str]:
    """For each name, with its sort."""
    names = {name for tile in level.legend.values() for name in tile.names}
    names.update((CARRIED, name) for name, _ in level.settings.inventory)
    names.update(("block", name) for name in start.blocks.values() if name)
    letters = _lettered(sorted(name for sort, name in names if sort == CARRIED))
    labels = {(CARRIED, name): letter for name, letter in letters.items()}
    return labels | {name: str(number) for number, name in enumerate(sorted(names - labels.keys()), 1)}


def hue_named_in(name: str) -> str | None:
    return next((NAMED_HUES[word] for word in words_in(name) if word in NAMED_HUES), None)


def _spelled(name: str, text: str) -> str:
    """A name that is one character, or is cut short, is followed by its label."""
    return shown(name) if name == text or 1 < len(name) <= _LONGEST_NAME else f"{shown(name)} ({text})"


def _lettered(names: list[str]) -> dict[str, str]:
    """A letter stands for itself; any other name takes a free letter of its own, or else a, b, ... a2, b2, ..."""
    used = set(_LETTERS.intersection(names))
    spare = (f"{letter}{lap if lap > 1 else ''}" for lap in count(1) for letter in ascii_lowercase)
    labels = {}
    for name in within(names):
        choices = chain(filter(_LETTERS.__contains__, name.lower()), spare)
        labels[name] = name if name in _LETTERS else next(text for text in choices if text not in used)
        used.add(labels[name])
    return labels


def _on_ground(look: Look, ground: str) -> Look:
    """With another colour wherever it has that of the floor."""

    def swap(colour: str) -> str:
        return ground if colour == "floor" else colour

    figure = tuple(
        shape._replace(fill=swap(shape.fill), stroke=swap(shape.stroke)) if isinstance(shape, Outline) else shape
        for shape in look.figure
    )
    return look._replace(figure=figure, ground=swap(look.ground), overview=swap(look.overview))


def _in_one_line(code: str) -> str:
    return "; ".join(filter(None, (" ".join(line.split()) for line in code.splitlines())))


def _code_of(tile: Tile) -> str:
    """The designer's expressions and assignments, in words."""
    return ", ".join(f"{_CODE_WORDS[field]} {_in_one_line(code.text)}" for field, code in tile.code())


def _rule_look(number: int, hue: str, words: str) -> Look:
    text = f"?{number}"
    figure = (Outline("M9 12h22v16H9z", "paper", hue, 1.5), label(text, hue, 16))
    return Look(f"cell {text}", figure, (text, text), shown(words, 2 * _LONGEST_CODE), overview=hue)


def _corner_tag(rule: Look) -> Figure:
    hue = rule.overview
    return Outline("M1 1h16v12H1z", "paper", hue, 1), label(rule.signs[0], hue, 11.5, 9, 7)
