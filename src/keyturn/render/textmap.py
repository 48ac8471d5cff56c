"""The map as characters. Each thing has a sign of its own, so it reads without colour, and in ASCII if need be."""

from collections import defaultdict
from itertools import groupby

from rich.text import Text

from keyturn import rules
from keyturn.level import Position
from keyturn.render.scene import Scene
from keyturn.render.theme import TERMINAL
from keyturn.tiles import Tile

_SIGNS = {  # in Unicode and in ASCII
    "wall": ("█", "#"),
    "unreached": ("░", "/"),
    "walker": ("@", "@"),
    "exit": ("★", "*"),
    "fault": ("✗", "!"),
    "turn": ("↻", "&"),
    "switch": ("¬", "$"),
    "plate": ("▫", "_"),
    "shut": ("≡", "="),
    "open": (":", ":"),
    "portal": ("◎", "%"),
    "landing": ("◇", ","),
    "up": ("▲", "^^"),
    "down": ("▼", "vv"),
    "left": ("◀", "<<"),
    "right": ("▶", ">>"),
    "both": ("╬", "+"),
    "none": ("□", "~"),
    "vertical": ("║", "|"),
    "horizontal": ("═", "-"),
}
_LINES = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"  # by the sides that they touch
_SIDES = {"U": 1, "D": 2, "L": 4, "R": 8}
_BACK = {"U": "D", "D": "U", "L": "R", "R": "L"}
UNICODE_NEEDED = _LINES + "".join(sign for sign, _ in _SIGNS.values())

_Ink = tuple[str, str]  # a character and its style


class TextMap:
    """A cell is `pitch` characters wide. Where there are rooms, a line between rows leaves space for the route."""

    def __init__(self, scene: Scene, columns: int, unicode: bool) -> None:
        self.scene = scene
        self.level = level = scene.level
        self.unicode = unicode
        self.signs = {name: signs[0 if unicode else 1] for name, signs in _SIGNS.items()}
        self.has_rooms = any(tile.type == "room" for tile in level.legend.values())
        start = rules.start(level)
        widest = max(len(self.sign(tile, start, (0, 0))) for tile in level.legend.values())
        self.least_pitch = max(widest, 2 if self.has_rooms else 1)
        self.pitch = max(min(5 if self.has_rooms else 3, columns // level.width), self.least_pitch)
        self.fits = self.pitch * level.width <= columns
        self.lines_per_row = 2 if self.has_rooms else 1
        self._blockers = set(scene.blockers)
        self._sides: defaultdict[Position, dict[str, str]] = defaultdict(dict)  # the route's style at each side
        self._turns: set[Position] = set()
        self._traced = self._leg = 0

    def trace(self, moves: int) -> None:
        """Extend the route's line to so many moves."""
        for index in range(self._traced, moves):
            step = self.scene.steps[index]
            self._leg += index == self.scene.legs[self._leg].stop
            style = TERMINAL[self.scene.legs[self._leg].colour]
            if step.letter in _SIDES:
                self._sides[step.origin][step.letter] = self._sides[step.entered][_BACK[step.letter]] = style
            elif step.letter == "T":
                self._turns.add(step.origin)
        self._traced = moves

    def sign(self, tile: Tile, state: rules.State, at: Position) -> str:
        label = self.scene.labels.label(tile)
        match tile.type:
            case "key":
                return "" if at in state.taken else label
            case "door":
                return "" if rules.lock_of(tile, at) in state.opened else label
            case "switch":
                return self.signs["plate" if tile.on_enter else "switch"] + label
            case "gate":
                return self.signs["open" if rules.gate_is_open(state, tile) else "shut"] + label
            case "portal" | "landing":
                return self.signs[tile.type] + label
            case "one-way":
                return self.signs[tile.direction]
            case "room":
                return self.signs[rules.opening_of(state, tile, at)]
        return ""

    def style(self, tile: Tile) -> str:
        if tile.type in ("room", "one-way"):
            return ""
        return f"bold {TERMINAL[self.scene.labels.hue(tile)]}" + (" reverse" if tile.type == "door" else "")

    def lines(self, state: rules.State, rows: range) -> list[Text]:
        lines = []
        for row in rows:
            cells = [(row, column) for column in range(self.level.width)]
            lines.append(_joined([ink for at in cells for ink in self._cell(state, at)]))
            if self.has_rooms and row < rows[-1]:
                lines.append(_joined([ink for at in cells for ink in self._below(at)]))
        return lines

    def _cell(self, state: rules.State, at: Position) -> list[_Ink]:
        tile, middle = self.level.tile(at), (self.pitch - 1) // 2
        inks = self._ground(at)
        for side, style in self._sides.get(at, {}).items():
            for index in {"L": range(middle), "R": range(middle + 1, self.pitch)}.get(side, ()):
                inks[index] = (self._line("LR"), style)
            inks[middle] = (self._line("".join(self._sides[at])), style)
        sign = [(char, self.style(tile)) for char in self.sign(tile, state, at)]
        if at in self._blockers and len(sign) + 2 <= self.pitch:
            sign = [("[", "bold red"), *sign, ("]", "bold red")]
        marks = self._marks(state, at)
        if len(marks) + len(sign) > self.pitch and (at in state.walkers or at == self.scene.fault or tile.exit):
            sign = sign[: max(self.pitch - len(marks), 0)]
        marks = marks[: self.pitch - len(sign)]
        shown = sign + marks
        first = max(min(middle - (len(sign) - 1) // 2 * bool(sign), self.pitch - len(shown)), 0)
        inks[first : first + len(shown)] = shown
        return inks

    def _marks(self, state: rules.State, at: Position) -> list[_Ink]:
        """What is in a cell besides its tile, the most telling first."""
        marks = [(self.signs["fault"], "bold red")] if at == self.scene.fault else []
        if at in state.walkers:
            number = str(state.walkers.index(at) + 1) if len(state.walkers) > 1 else ""
            marks += [(char, "bold") for char in self.signs["walker"] + number]
        if self.level.tile(at).exit and self.level.goal == "exit":
            marks.append((self.signs["exit"], "bold green"))
        if at in self._turns:
            marks.append((self.signs["turn"], f"bold {TERMINAL['route']}"))
        return marks

    def _ground(self, at: Position) -> list[_Ink]:
        reached = self.scene.reached
        if self.level.tile(at).type == "wall":
            return [(self.signs["wall"], TERMINAL["wall"])] * self.pitch
        if reached is not None and not reached[at[0] * self.level.width + at[1]]:
            return [(self.signs["unreached"], "dim")] * self.pitch
        return [(" ", "")] * self.pitch

    def _below(self, at: Position) -> list[_Ink]:
        inks = self._ground(at)
        if style := self._sides.get(at, {}).get("D"):
            inks[(self.pitch - 1) // 2] = (self._line("UD"), style)
        return inks

    def _line(self, sides: str) -> str:
        return _LINES[sum(_SIDES[side] for side in sides)] if self.unicode else "."


def _joined(inks: list[_Ink]) -> Text:
    line = Text()
    for style, run in groupby(inks, lambda ink: ink[1]):
        line.append("".join(char for char, _ in run), style)
    line.rstrip()
    return line
