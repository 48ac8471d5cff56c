from keyturn.mechanics.tile import Tile
from keyturn.model.level import Level

__all__ = ["KEY_LETTERS", "level_of", "tidy_level"]

KEY_LETTERS: dict[str, Tile]

def tidy_level(text: str, name: str, format: str | None, split_start: bool) -> Level | None: ...
def level_of(cells: str, width: int, name: str, format: str | None, split_start: bool) -> Level | None: ...
