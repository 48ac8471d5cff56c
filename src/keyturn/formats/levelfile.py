"""Reading keyturn's own level file, and the same fields given from Python."""

from collections.abc import Iterable, Mapping

from keyturn.formats.assembly import assemble
from keyturn.formats.letter_levels import KEY_LETTERS
from keyturn.formats.text import check_size
from keyturn.formats.tomltext import TomlText
from keyturn.mechanics import tile_from
from keyturn.mechanics.terrain import START
from keyturn.mechanics.tile import Tile
from keyturn.model.grid import Position, describe
from keyturn.model.level import Level
from keyturn.model.settings import Settings
from keyturn.support.errors import Place, counted
from keyturn.support.fields import Fields
from keyturn.support.scan import census

FORMAT = 1
LETTERS = {**KEY_LETTERS, "0": START, "@": START}
_FIELDS = ("format", "map", "legend", "start", "exits", *Settings.TYPES)
_BLANKS = " \t\xa0"


def read(text: str, source: str) -> Level:
    return _level_in(TomlText(text, source))


def from_rows(rows: Iterable[str], legend: Mapping[str, Mapping[str, object]], fields: Mapping[str, object]) -> Level:
    drawn = list(rows) if isinstance(rows, Iterable) and not isinstance(rows, str) else rows
    data = {"format": FORMAT, **fields, "map": drawn, "legend": legend}
    return _level_in(TomlText.of_data(data, "<rows>"))


def _level_in(file: TomlText) -> Level:
    with file.within(file.data) as table:
        fields = Fields(table, "a level file")
        if "match" in table and "map" not in table:
            raise file.place("match").error("this is a mapping file, not a level: give it with --mapping")
        fields.check_format(FORMAT)
        fields.allow(*_FIELDS)
        settings = Settings(**Settings.stated_in(fields))
        legend = {**LETTERS, **_legend(file)}
        drawing = _Drawing(file, fields, legend)
        exits_place = file.place("exits") if "exits" in table else Place(file.source)

        def locate(at: Position | None, field: str | None) -> Place:
            if at is None:
                return drawing.place if field is None else file.place(field)
            return drawing.locate(at) if field is None else file.place("legend", drawing.rows[at[0]][at[1]], field)

        return assemble(
            drawing.width,
            drawing.cells,
            legend,
            settings,
            name=file.source,
            locate=locate,
            start=(fields.position("start", table["start"]), file.place("start")) if "start" in table else None,
            exits=[(position, exits_place) for position in fields.positions("exits")],
        )


def _legend(file: TomlText) -> dict[str, Tile]:
    legend = {}
    with file.within(file.data.get("legend", {}), "legend") as entries:
        for char, entry in entries.items():
            if char in _FIELDS:
                raise file.place("legend", char).error(f"{char!r} is inside [legend] here: move it above that line")
            if not isinstance(char, str) or len(char) != 1 or char == "\n":
                raise file.place("legend", str(char)).error(f"a legend entry is for one character, not {char!r}")
            with file.within(entry, "legend", char) as table:
                legend[char] = tile_from(table)
    return legend


class _Drawing:
    """The map's rows, without blank lines, trailing blanks and indentation, unless the legend has the blank."""

    def __init__(self, file: TomlText, fields: Fields, legend: dict[str, Tile]) -> None:
        self.file = file
        self.place = file.place("map")
        drawn = fields.get("map")
        lines = drawn.split("\n") if isinstance(drawn, str) else drawn
        if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            raise fields.wrong("map", "rows of characters between ''' and '''", drawn)
        blanks = "".join(blank for blank in _BLANKS if blank not in legend)
        rows = [row for line in lines if (row := line.rstrip(blanks))]
        if not rows:
            raise self.place.error("the map is empty")
        indent = min(len(row) - len(row.lstrip(blanks)) for row in rows)
        self.rows = [row[indent:] for row in rows] if indent else rows
        self.width = len(self.rows[0])
        check_size(len(rows), self.width, self.place)
        self._check_rows()
        self.cells = "".join(self.rows)
        if unknown := [self.cells.index(char) for char in census(self.cells) if char not in legend]:
            char = self.cells[min(unknown)]
            at = divmod(min(unknown), self.width)
            raise self.locate(at).error(f"the character {char!r} has no legend entry, at {describe(at)}")

    def _check_rows(self) -> None:
        for number, row in enumerate(self.rows):
            if len(row) != self.width:
                cause = (
                    f"the map is ragged: row {number} has {counted(len(row), 'cell')}, and the first has {self.width}"
                )
                raise self.locate((number, min(len(row), self.width))).error(cause)

    def locate(self, position: Position) -> Place:
        """Searches the text for the rows. If they are written with escapes, it gives the place of `map`."""
        text = self.file.text
        end = text.find("=", self.file.offset("map"))
        for row in self.rows[: position[0] + 1]:
            begin = text.find(row, end + 1)
            if begin < 0:
                return self.place
            end = begin + len(row)
        return Place.at_offset(self.file.source, text, begin + position[1])
