"""A tile as a level file or an editor spells it, `{ type = "door", key = "small" }`, and back."""

from collections.abc import Mapping

from keyturn.errors import suggestion
from keyturn.tiles import EXIT, FLOOR, WALL, Tile

START = Tile("floor", "start")  # only while a level is read: `assemble` makes it a start on plain floor

FIELDS: dict[str, tuple[str, ...]] = {
    "wall": (),
    "floor": (),
    "start": (),
    "exit": (),
    "key": ("name",),
    "door": ("key", "count", "spends", "group"),
    "switch": ("name", "on", "once"),
    "gate": ("switch", "open"),
    "one-way": ("direction",),
    "portal": ("name",),
    "landing": ("name",),
    "room": ("open",),
}
_BARE = {"wall": WALL, "floor": FLOOR, "start": START, "exit": EXIT}


class FieldError(Exception):
    """What is wrong with a table, and in which of its fields; the caller knows the place."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field


class Fields:
    """A table whose values are checked as they are taken. `owner` names it in messages: "a door"."""

    def __init__(self, table: Mapping[str, object], owner: str) -> None:
        self.table = table
        self.owner = owner

    def allow(self, *known: str) -> None:
        for field in self.table:
            if field not in known:
                raise FieldError(field, f"{self.owner} has no field {field!r}; {suggestion(field, known)}")

    def get(self, field: str, default: object = None) -> object:
        value = self.table.get(field, default)
        if value is None:
            raise FieldError(field, f"{self.owner} needs the field {field!r}")
        return value

    def wrong(self, field: str, wanted: str, value: object) -> FieldError:
        return FieldError(field, f"the {field!r} of {self.owner} must be {wanted}, not {repr(value)[:60]}")

    def name(self, field: str) -> str:
        return self._name(field, self.get(field))

    def names(self, field: str) -> tuple[str, ...]:
        """One name, or a list of them."""
        value = self.get(field)
        return tuple(sorted({self._name(field, item) for item in (value if isinstance(value, list) else [value])}))

    def _name(self, field: str, value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int) or value == "":
            raise self.wrong(field, "a name in quotes", value)
        return str(value)

    def flag(self, field: str) -> bool:
        value = self.get(field, False)
        if not isinstance(value, bool):
            raise self.wrong(field, "true or false, without quotes", value)
        return value

    def number(self, field: str, least: int, default: int | None = None) -> int:
        value = self.get(field, default)
        if isinstance(value, bool) or not isinstance(value, int) or value < least:
            raise self.wrong(field, f"a whole number from {least} up", value)
        return value

    def choice(self, field: str, choices: tuple[str, ...], default: str | None = None) -> str:
        value = self.get(field, default)
        if not isinstance(value, str):
            raise self.wrong(field, "one of " + ", ".join(choices), value)
        if value not in choices:
            raise FieldError(field, f"unknown {field} {value!r} for {self.owner}; {suggestion(value, choices)}")
        return value

    def position(self, field: str, value: object) -> tuple[int, int]:
        match value:
            case [int() as row, int() as column] if not isinstance(row, bool) and not isinstance(column, bool):
                return row, column
        raise self.wrong(field, "[row, column]", value)

    def positions(self, field: str) -> list[tuple[int, int]]:
        value = self.get(field, [])
        if not isinstance(value, list) or not all(isinstance(item, list) for item in value):
            raise self.wrong(field, "a list of positions, [[row, column], ...]", value)
        return [self.position(field, item) for item in value]

    def check_format(self, newest: int) -> None:
        if "format" not in self.table:
            raise FieldError("format", f"{self.owner} must say which format it has: put `format = {newest}` at its top")
        if (number := self.number("format", 1)) > newest:
            raise FieldError("format", f"format {number} is newer than this keyturn, which reads {newest}: upgrade it")


def tile_from(table: Mapping[str, object]) -> Tile:
    """Raises `FieldError`."""
    if "type" not in table:
        Fields(table, "a tile").allow("type", *{field: None for known in FIELDS.values() for field in known})
    kind = Fields(table, "a tile").choice("type", tuple(FIELDS))
    fields = Fields(table, f"{'an' if kind == 'exit' else 'a'} {kind}")
    fields.allow("type", *FIELDS[kind])
    match kind:
        case "key" | "portal" | "landing":
            return Tile(kind, fields.name("name"))
        case "door":
            group = fields.name("group") if "group" in table else None
            return Tile("door", fields.name("key"), fields.number("count", 1, 1), fields.flag("spends"), group)
        case "switch":
            on_enter = fields.choice("on", ("press", "enter"), "press") == "enter"
            return Tile("switch", channels=fields.names("name"), on_enter=on_enter, once=fields.flag("once"))
        case "gate":
            return Tile("gate", fields.name("switch"), starts_open=fields.flag("open"))
        case "one-way":
            return Tile("one-way", direction=fields.choice("direction", ("up", "down", "left", "right")))
        case "room":
            return Tile("room", opening=fields.choice("open", ("both", "none", "vertical", "horizontal")))
    return _BARE[kind]


def fields_of(tile: Tile) -> dict[str, object]:
    """The table that `tile_from` reads as this tile, less the defaults. It cannot say that a room is an exit."""
    if tile.type == "floor":
        return {"type": "start" if tile == START else "exit" if tile.exit else "floor"}
    values: dict[str, object] = {
        "name": (tile.channels[0] if len(tile.channels) == 1 else list(tile.channels))
        if tile.type == "switch"
        else tile.name,
        "key": tile.name,
        "switch": tile.name,
        "count": tile.needs if tile.needs > 1 else None,
        "spends": tile.spends or None,
        "group": tile.group,
        "on": "enter" if tile.on_enter else None,
        "once": tile.once or None,
        "open": tile.opening or tile.starts_open or None,
        "direction": tile.direction,
    }
    return {"type": tile.type, **{field: values[field] for field in FIELDS[tile.type] if values[field] is not None}}
