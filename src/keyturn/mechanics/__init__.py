"""One module for each mechanic, with all that is particular to it.

A module declares its tiles as subclasses of `tile.Tile`: their fields, plain rule, compiled form, look and wording.
It may also define goals, functions for expressions, and `SAMPLES`, which the property tests mix into their levels.
Nothing lists the modules: they are found here.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from types import ModuleType

from keyturn.mechanics.tile import FUNCTIONS, GOALS, TILE_TYPES, Function, Goal, Tile
from keyturn.support.fields import FieldError, Fields


@cache
def modules() -> list[ModuleType]:
    """All the mechanics. The letter formats import only their own, so that the command starts sooner."""
    from pkgutil import iter_modules

    return [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__) if found.name != "tile"]


def tile_types() -> dict[str, type[Tile]]:
    modules()
    return TILE_TYPES


def goal_named(name: str) -> Goal:
    if name not in GOALS:
        modules()
    return GOALS[name]


def function_named(name: str) -> Function:
    modules()
    return FUNCTIONS[name]


def tile_from(table: Mapping[str, object]) -> Tile:
    """The tile that a table of a file describes. Raises `FieldError`."""
    types = tile_types()
    if "type" not in table:
        Fields(table, "a tile").allow("type", *{field: None for type in types.values() for field in type.TYPES})
    type = types[Fields(table, "a tile").choice("type", tuple(sorted(types)))]
    fields = Fields(table, type.noun())
    fields.allow("type", *type.TYPES)
    tile = type(**type.stated_in(fields))
    tile.check_fields(fields)
    if tile.required_group is not None and not tile.required:
        raise FieldError("required_group", f"the 'required_group' of {fields.owner} needs `required = true`")
    return tile
