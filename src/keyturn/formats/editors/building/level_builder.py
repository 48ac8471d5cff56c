"""Raw levels and a mapping -> a level."""

from collections.abc import Iterator
from itertools import islice

from keyturn.formats.assembly import Stated, assemble
from keyturn.formats.editors.building.agreement import require_agreement
from keyturn.formats.editors.building.classified import classify_levels, wall_grid
from keyturn.formats.editors.building.layout import Layout
from keyturn.formats.editors.building.level_fields import LevelFields
from keyturn.formats.editors.building.placer import Placer
from keyturn.formats.editors.building.portal_links import link_portals
from keyturn.formats.editors.building.wiring import wire
from keyturn.formats.editors.draft.remedies import remedy_for_clash, remedy_for_doubts
from keyturn.formats.editors.mapping.classifier import ADVICE
from keyturn.formats.editors.mapping.mapping_file import Endpoints, MappingFile
from keyturn.formats.editors.mapping.reading_log import ReadingLog
from keyturn.formats.editors.raw import shapes
from keyturn.formats.editors.raw.raw_level import LevelEntry, RawLevel, with_references
from keyturn.formats.options import Found
from keyturn.mechanics.exits import Exit
from keyturn.mechanics.keys import Key
from keyturn.mechanics.unsupported import Unsupported
from keyturn.model.assumptions import MAX_MARKED_CELLS, MAX_NAMED_THINGS, Meaningless, MissingMechanic, Refusal
from keyturn.model.grid import Position, describe
from keyturn.model.level import Level
from keyturn.support.errors import LevelError, Place


def build_level(
    name: str, entries: list[LevelEntry], mapping: MappingFile | None, given: Endpoints
) -> tuple[Found, ReadingLog]:
    """The level of one entry or of several that are joined, or what is wrong with it; and the log of its reading."""
    log = ReadingLog(name, [bool(mapping and mapping.accepts_unmatched(entry.aliases)) for entry in entries])
    raw_levels: list[RawLevel] = []
    try:
        raw_levels = with_references([entry.read() for entry in entries], mapping.links if mapping else ())
        level = LevelBuilder(entries, raw_levels, mapping, log, given).build()
    except LevelError as error:
        details = remedy_for_clash(error, raw_levels, mapping) or _unsettled_lines(log)
        return error.with_details(details), log
    assumptions = (*level.assumptions, *log.assumptions())
    things = tuple(each for each in assumptions if isinstance(each, Meaningless))
    return level.noting(
        assumptions=assumptions,
        is_strict=bool(mapping and mapping.is_strict),
        refusal=Refusal(things, remedy_for_doubts(log, raw_levels, mapping)) if things else None,
        declared_keys=level.declared_keys.union(mapping.key_names() if mapping else ()),
    ), log


def _unsettled_lines(log: ReadingLog) -> list[str]:
    """Lists the unmatched things, since one may be the cause of the error, as with an unmatched start."""
    lines = [f"  {words}" for words in islice(log.unsettled, MAX_NAMED_THINGS)]
    return ["It also holds things without a meaning:", *lines] if lines else []


class LevelBuilder:
    def __init__(
        self,
        entries: list[LevelEntry],
        raw_levels: list[RawLevel],
        mapping: MappingFile | None,
        log: ReadingLog,
        given: Endpoints,
    ) -> None:
        self.raw_levels = raw_levels
        self.log = log
        self.mapping = mapping
        self.levels = classify_levels(raw_levels, mapping, log)
        self.layout = Layout(entries, raw_levels, wall_grid(self.levels) or min(each.cell for each in raw_levels))
        self.fields = LevelFields(entries, self.layout, mapping, log)
        self.ends, self.settings = self.fields.ends(given), self.fields.settings()
        self.placer = Placer(self.layout, self.ends, log)
        self.raster, self.placed_tiles = self.placer.raster, self.placer.placed_tiles

    def build(self) -> Level:
        self.placer.add_levels(self.levels, self.fields.tables)
        self._check_off_map()
        off_map_gates = [each for each in self.placer.off_map if each.type == "gate"]
        wire(self.placed_tiles + off_map_gates, self.raw_levels, self.log, self.settings.each_move is not None)
        link_portals(self.placed_tiles, self.layout)
        supported = [each for each in self.placed_tiles if each.type != "unsupported"]
        self.raster.lay(supported, self.ends, self.settings.wrap, self.log)
        hidden = tuple(self._lay_unsupported())
        level = self._assemble()
        if not self.log.unsettled:  # otherwise the level gets no answer anyway
            require_agreement(self.raster, self.placer.disputed_walls, self._assemble, self.raw_levels[0].node)
        return level.noting(assumptions=level.assumptions + hidden)

    def _check_off_map(self) -> None:
        """Nobody can reach a thing off the map, so leaving it out changes nothing, unless the goal counts it."""
        exits = (placed.tile for placed in self.placed_tiles if isinstance(placed.tile, Exit))
        goal, counted_keys = self.settings.goal, {exit.key for exit in exits if exit.count == "all"}
        for placed in self.placer.off_map:
            if isinstance(placed.tile, Key):
                is_counted = goal in ("all-keys", "every-key") or placed.tile.name in counted_keys
            else:
                is_counted = placed.type == "target" and goal == "all-targets"
            if is_counted:
                raise placed.error(f"{placed.label()} is off the map, and the goal needs it: move it or delete it")
            if placed.tile.required:
                raise placed.error(f"{placed.label()} is off the map, and is required: move it or delete it")
            self.log.about(placed.thing.node, f"{placed.label()} is off the map, and is left out")

    def _lay_unsupported(self) -> Iterator[MissingMechanic]:
        """Unsupported tiles take only free cells. One that gets none is yielded, so that the level still fails."""
        exits = {at for at, _ in self.ends.exits}
        for placed in self.placed_tiles:
            if isinstance(placed.tile, Unsupported) and not self.raster.lay_where_free(placed, exits):
                cells = islice(shapes.cells_of(placed.spans), MAX_MARKED_CELLS)
                yield MissingMechanic(placed.tile.describe_lack(), tuple(cells))

    def _assemble(self) -> Level:
        start = self.ends.start or self._drawn_start()
        cells, legend = self.raster.drawing(self.settings.wrap)
        if self.settings.goal == "exit" and not (self.ends.exits or any(tile.is_exit for tile in legend.values())):
            raise self._missing("exit", "`exits`")
        width, name, exits = self.raster.width, self.log.name, self.ends.exits
        return assemble(width, cells, legend, self.settings, name=name, locate=self._locate, start=start, exits=exits)

    def _locate(self, cell: Position | None, field: str | None) -> Place:
        """The place of a cell or a field: in the mapping if that states the field, or else in the map."""
        mapping, sharers = self.mapping, self.raster.placed_tiles.get(cell, []) if cell else []
        if mapping and field and cell is None:
            return self.fields.place_of(field)
        if not sharers:
            return self.raw_levels[0].node.place()
        placed = next((each for each in sharers if field in each.tile.table()), sharers[0])
        if mapping and field and placed.spec.match is not None:
            return mapping.place_of(placed.spec.match, field)
        return placed.thing.node.place()

    def _drawn_start(self) -> Stated:
        starts = dict(self.raster.marked("start"))
        if not starts:
            raise self._missing("start", "`start`")
        first, *others = starts
        if others:
            cause = f"there is a second start at {describe(others[0])}, after the one at {describe(first)}"
            raise starts[others[0]].error(f"{cause}: choose one with --start")
        return first, self.raw_levels[0].node.place()

    def _missing(self, what: str, field: str) -> LevelError:
        cure = f"give --{what} ROW,COLUMN, or {field} or a match for it in a mapping file ({ADVICE})"
        return self.raw_levels[0].node.error(f"there is no {what}: {cure}")
