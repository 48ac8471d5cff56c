"""Crumbling floor, which can be entered once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from keyturn.mechanics.tile import Tile
from keyturn.model.figures import Badge, Look, Outline, square
from keyturn.model.grid import Direction, Position, describe
from keyturn.model.moves import Event, Happening
from keyturn.support.fields import FLAG, field

if TYPE_CHECKING:
    from keyturn.rules.game import Game
    from keyturn.task.builder import TileCode


class Crumble(Tile):
    type = "crumble"
    is_ground = True
    deadly: bool = field(FLAG, default=False)

    def suggested_characters(self) -> str:
        return "%c"

    def bars_entering(self, game: Game, at: Position, direction: Direction) -> str | None:
        return f"the floor at {describe(at)} has crumbled" if game["crumbled", at] and not self.deadly else None

    def kills(self, game: Game, at: Position) -> str | None:
        return f"the walker falls through the crumbled floor at {describe(at)}" if game["crumbled", at] else None

    def enter(self, game: Game, at: Position) -> Happening | None:
        game["crumbled", at] = 1
        return Happening.CHANGED

    def compile(self, code: TileCode) -> None:
        crumbled = code.own_flag("crumbled")
        if self.deadly:
            code.safe_if(~crumbled.read(), "you would fall through the crumbled floor")
        else:
            code.enter_if(~crumbled.read(), "the floor there has crumbled")
        code.assign_on_entry(crumbled, 1)
        code.changed = crumbled.read()

    def is_changed(self, game: Game, at: Position) -> bool:
        return game["crumbled", at] == 1

    def look(self, badge: Badge, changed: bool) -> Look:
        rim = "bad" if self.deadly else "brown"
        if changed:
            gap = (Outline(square(3, 4), "room", rim, 1.5),)
            return Look("crumbled floor", gap, ("▓", '""'), overview="room", is_terrain=True)
        cracks = (
            Outline(square(3, 4), stroke=rim, width=1.5),
            Outline("M12 3l5 11l-6 8l7 6l-2 9M17 14l11 3l9 -6M28 17l-1 11l10 4", stroke=rim, width=1.5),
        )
        note = "entered once; a second time kills" if self.deadly else "entered once"
        return Look("crumbling floor", cracks, ("▒", '"'), note, overview=rim, is_terrain=True)

    def describe_loss(self, game: Game, event: Event) -> str | None:
        return f"stepping on the floor at {describe(event.at)} makes it crumble, and it cannot be crossed again"


SAMPLES = [
    [{"type": "crumble"}, {"type": "crumble"}],
    [{"type": "crumble", "deadly": True}, {"type": "crumble", "slide": True}],
]
