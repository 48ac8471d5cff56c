"""Tables as a level file or an editor spells them, `{ type = "door", key = "small" }`, and typed records of them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Self, dataclass_transform

from keyturn.support.errors import suggestion


class FieldError(Exception):
    """What is wrong with a table, and in which of its fields; the caller knows the place."""

    def __init__(self, field: str, cause: str, *inner: str) -> None:
        super().__init__(cause)
        self.field = field
        self.inner = inner  # the keys below it, if the field holds a table


class Fields:
    """A table whose values are checked as they are taken. `owner` names it in messages: "a door"."""

    def __init__(self, table: Mapping[str, object], owner: str) -> None:
        self.table = table
        self.owner = owner

    def allow(self, *known: str) -> None:
        for field in self.table:
            if field not in known:
                raise FieldError(field, f"{self.owner} has no field {field!r}; {suggestion(str(field), known)}")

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

    def text(self, field: str, wanted: str) -> str:
        value = self.get(field)
        if not isinstance(value, str):
            raise self.wrong(field, wanted, value)
        return value

    def number(self, field: str, least: int, most: int | None = None) -> int:
        value = self.get(field)
        if isinstance(value, bool) or not isinstance(value, int) or value < least or value > (most or value):
            raise self.wrong(field, f"a whole number from {least} " + (f"to {most:,}" if most else "up"), value)
        return value

    def choice(self, field: str, choices: tuple[str, ...]) -> str:
        value = self.get(field)
        if not isinstance(value, str):
            raise self.wrong(field, "one of " + ", ".join(choices), value)
        if value not in choices:
            raise FieldError(field, f"unknown {field} {value!r} for {self.owner}; {suggestion(value, choices)}")
        return value

    @contextmanager
    def inner(self, field: str, owner: str) -> Iterator["Fields"]:
        """The table that a field holds."""
        table = self.get(field)
        if not isinstance(table, dict) or not all(isinstance(name, str) for name in table):
            raise self.wrong(field, "a table, { name = value }", table)
        try:
            yield Fields(table, owner)
        except FieldError as error:
            raise FieldError(field, str(error), error.field, *error.inner) from None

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


class FieldType:
    """The values that a field takes.

    `read` checks the value in a table, and `write` spells it again. `example` is any value that `read` accepts.
    `from_text` converts an editor's property, which is text unless the designer says otherwise.
    """

    def __init__(
        self,
        read: Callable[[Fields, str], object],
        example: object,
        from_text: Callable[[str], object] = str,
        write: Callable[[Any], object] = lambda value: value,
    ) -> None:
        self.read = read
        self.example = example
        self.from_text = from_text
        self.write = write


def flag_or_text(text: str) -> bool | str:
    return {"true": True, "false": False}.get(text.strip().lower(), text)


def number_or_word(text: str) -> int | str:
    word = text.strip().lower()
    return int(word) if word.isdecimal() and len(word) < 10 else word


def choice(*choices: str) -> FieldType:
    return FieldType(lambda fields, field: fields.choice(field, choices), choices[0], lambda text: text.strip().lower())


NAME = FieldType(Fields.name, "name")
NAMES = FieldType(Fields.names, "name", write=lambda names: names[0] if len(names) == 1 else list(names))
FLAG = FieldType(Fields.flag, False, flag_or_text)
COUNT = FieldType(lambda fields, field: fields.number(field, 1), 1, number_or_word)

_REQUIRED = object()


class Field:
    def __init__(self, type: FieldType | None, default: object) -> None:
        self.type = type
        self.default = default


def field(type: FieldType | None, *, default: object = _REQUIRED) -> Any:
    """Declares a field of a `Record`. One without a type is set by keyturn, and is neither read nor written."""
    return Field(type, default)


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
class Record:
    """An immutable value whose class declares its fields, so that readers, the writer and errors all follow from that.

    It stands in for a dataclass, since importing `dataclasses` would add a quarter to a command's start-up time.
    """

    TYPES: ClassVar[dict[str, FieldType]] = {}  # of the fields that files can state
    _defaults: ClassVar[dict[str, object]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Field)}
        inherited = {name: type for name, type in cls.TYPES.items() if name not in own}
        cls.TYPES = {name: field.type for name, field in own.items() if field.type} | inherited
        cls._defaults = cls._defaults | {name: field.default for name, field in own.items()}

    def __init__(self, **values: object) -> None:
        vars(self).update(self._defaults, **values)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash((type(self).__name__, *self._values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.table().items())})"

    def _values(self) -> tuple[object, ...]:
        return tuple(map(vars(self).__getitem__, self._defaults))

    def replace(self, **changes: object) -> Self:
        return type(self)(**dict(zip(self._defaults, self._values(), strict=True)) | changes)

    @classmethod
    def stated_in(cls, fields: Fields) -> dict[str, Any]:
        """The checked values of those fields that a table states, or must state. Raises `FieldError`."""
        return {
            name: type.read(fields, name)
            for name, type in cls.TYPES.items()
            if name in fields.table or cls._defaults[name] is _REQUIRED
        }

    def table(self) -> dict[str, object]:
        """The fields as a file states them, less the defaults."""
        return {
            name: type.write(value)
            for name, type in self.TYPES.items()
            if (value := getattr(self, name)) != self._defaults[name]
        }
