"""Portals, and the landings at the far end of those that go one way."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from keyturn.mechanics.tile import LevelFaultError, Tile
from keyturn.model.figures import Badge, Look, Outline, circle, label
from keyturn.model.grid import Position, describe
from keyturn.model.moves import Event, Happening
from keyturn.support.deadline import within
from keyturn.support.fields import NAME, FieldError, Fields, field

if TYPE_CHECKING:
    from keyturn.model.level import Level
    from keyturn.rules.game import Game
    from keyturn.task.builder import TileCode


def _ends_by_name(level: Level) -> dict[str, list[Position]]:
    ends = defaultdict(list)
    for at in within(level.find(lambda tile: isinstance(tile, Portal | Landing) and tile.name)):
        tile = level.tile(at)
        assert isinstance(tile, Portal | Landing) and tile.name
        ends[tile.name].append(at)
    return ends


class Portal(Tile):
    type = "portal"
    is_point = True
    name: str | None = field(NAME, default=None)
    to: str | None = field(NAME, default=None)

    @property
    def destination(self) -> str:
        return self.to or self.name or ""

    def check_fields(self, fields: Fields) -> None:
        if not self.destination:
            raise FieldError("name", "a portal needs the field 'name', which it shares with its partner, or 'to'")

    @classmethod
    def check_level(cls, level: Level) -> None:
        for char, tile in level.legend.items():
            if isinstance(tile, Portal):
                others = len(level.derived(_ends_by_name).get(tile.destination, ())) - (tile.name == tile.destination)
                if others != 1:
                    needed = "far end" if tile.to else "partner"
                    wanted = f"exactly one {needed}, a portal or a landing named {tile.destination!r}"
                    raise LevelFaultError.of_tile(level, char, f"needs {wanted}, and has {others or 'none'}")

    def suggested_characters(self) -> str:
        return "*$"

    def far_end(self, level: Level, at: Position) -> Position | None:
        return next(end for end in level.derived(_ends_by_name)[self.destination] if end != at)

    def compile(self, code: TileCode) -> None:
        code.teleports = True

    @property
    def names(self) -> tuple[tuple[str, str], ...]:
        return tuple(("portal", name) for name in dict.fromkeys([self.name, self.to]) if name)

    def look(self, badge: Badge, changed: bool) -> Look:
        """A portal with a `to` has its own label in the middle, and that of its far end on a signpost."""
        own, far = badge.parts[0], badge.parts[-1]
        rings = (Outline(circle(20, 20, 16), "floor", own.hue), Outline(circle(20, 20, 11.5), own.hue))
        face, signs = label(own.label, "paper", 15), ("◎" + own.label, "%" + own.label)
        if self.destination == self.name:
            return Look(own.title("portal"), (*rings, face), signs)
        signpost = (Outline("M1 27h14l6 6l-6 6H1z", far.hue, "floor", 1), label(far.label, "paper", 11.5, 9.5, 33))
        if self.name:
            return Look(own.title("portal"), (*rings, face, *signpost), signs, f"leads to {far.name}")
        arrow = Outline("M14 20h12m-5 -5l5 5l-5 5", stroke="paper", width=2.5)
        return Look(f"portal to {far.name}", (*rings, arrow, *signpost), ("»" + far.label, ">" + far.label))

    def describe_loss(self, game: Game, event: Event) -> str | None:
        if event.what is not Happening.TELEPORTED or event.to is None:
            return None
        return f"the portal at {describe(event.at)} leads to {describe(event.to)}, with no way back"


class Landing(Tile):
    type = "landing"
    is_ground = True
    is_point = True
    name: str = field(NAME)

    def suggested_characters(self) -> str:
        return "_,"

    def compile(self, code: TileCode) -> None:
        """It is always open, and does nothing."""

    @property
    def names(self) -> tuple[tuple[str, str], ...]:
        return (("portal", self.name),)

    def look(self, badge: Badge, changed: bool) -> Look:
        figure = (Outline("M20 4l16 16l-16 16l-16 -16z", "floor", badge.hue), label(badge.label, badge.hue, 15))
        return Look(badge.title("landing"), figure, ("◇" + badge.label, "," + badge.label))


SAMPLES = [
    [{"type": "portal", "name": "both"}, {"type": "portal", "name": "both"}],
    [{"type": "portal", "name": "there"}, {"type": "landing", "name": "there"}],
    [
        {"type": "portal", "to": "hub"},
        {"type": "portal", "to": "hub", "slide": True},
        {"type": "landing", "name": "hub"},
    ],
    [{"type": "portal", "name": "x", "to": "y", "slide": False}, {"type": "portal", "name": "y", "to": "x"}],
]
